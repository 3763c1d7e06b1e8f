"""The teacher's pages about an assignment's answers: uploads, one student's paper, and the history."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from grader.documents.views import Viewer
from grader.errors import InputError
from grader.grading import rulings
from grader.grading.class_list import ClassList
from grader.grading.events import Ruling, Undo, to_undo, union
from grader.grading.journal import Journal
from grader.grading.record import Record
from grader.maths.dialects import MATHML
from grader.problems.settings import number
from grader.tables.reading import ColumnsNeeded
from grader.web import enrolment, review, saving, store
from grader.web.actions import action
from grader.web.changing import append_ruling, change
from grader.web.forms import RulingForm
from grader.web.jobs import Question
from grader.web.models import StoredEvent
from grader.web.pages import digest, page, sentence
from grader.web.teacher import Sent, own_assignment

_ON_A_PAGE = 100


@action("assignment", long="Marking")
def upload_answers(sent: Sent, assignment_id: int) -> str:
    own, files = own_assignment(sent, assignment_id), sent.uploads("answers")

    def reading(record: Record) -> Record:
        if not record.papers:
            raise InputError("this class has no students yet. Add its class list first.")
        try:
            return record.reading(files)
        except ColumnsNeeded as error:
            sent.ask(Question("Which column is which?", warnings=[sentence(error)], roles=_roles(record)), files[0])
            raise

    record, changed = change(sent, own, reading, files[0], _roles)
    marks = record.marks
    return (
        f"Marked. Handed in: {len(marks.present)} of {len(marks.students)}. "
        f"Marks changed: {changed}. To review: {len(marks.review)}."
    ) + (f" Awaiting you: {marks.awaiting.total()}." if marks.awaiting else "")


def _roles(record: Record) -> dict[str, str]:
    return {"id": "Student's id or email", **{label: f"Part {label}" for label in record.assignment.labels}}


@login_required
def paper(request: HttpRequest, assignment_id: int, paper_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    stored, heading = get_object_or_404(own.papers, pk=paper_id, is_present=True), store.heading_of(own)
    viewer, student = Viewer(heading, MATHML), store.marks_of(stored, heading, store.paper_of(stored))
    standing, load = store.standing_of(stored), partial(store.picture_of, own)
    rulings = {label: ruling._asdict() for label, ruling in student.rulings.items()}
    return page(
        request,
        "marked-paper",
        **viewer.heading,
        assignment=own,
        stored=stored,
        paper=viewer.feedback(student, True, pictures=lambda _, label: standing.handwriting(label, load)),
        student=student,
        forms={label: RulingForm(initial=rulings.get(label), auto_id=f"%s-{label}") for label in student.marks},
    )


@action("marked-paper")
def override(sent: Sent, assignment_id: int, paper_id: int) -> str:
    own, entered = own_assignment(sent, assignment_id), sent.valid(RulingForm).cleaned_data
    stored, heading = saving.locked(get_object_or_404(own.papers, pk=paper_id, is_present=True)), store.heading_of(own)
    issued = store.paper_of(stored)
    label = rulings.one_label(sent.text("which"), [part.label for part in issued.parts])
    typed = store.standing_of(stored).typed.get(label, "")
    if sent.text("seen") != digest(typed):
        raise InputError(f"nothing was saved: the answer to {label} has changed since you opened the page. Look again.")
    score, read_as, comment = ("" if "undo" in sent else entered[name] for name in ("score", "read_as", "comment"))
    points = float(number(score)) if score else None
    ruling = Ruling(issued.key, label, typed, points, read_as, comment, clears=rulings.EVERYTHING)
    lines = append_ruling(sent, stored, heading, rulings.checked(ruling, issued, heading))
    return " ".join([f"Part {label} is updated.", *lines])


def history_page(
    request: HttpRequest, events: QuerySet[StoredEvent], shown: Q, listed: ClassList, **values: Any
) -> HttpResponse:
    """One page of events is read, with all that say whether those were undone."""
    pages = Paginator(events.filter(shown).order_by("-time", "-pk").values_list("pk", flat=True), _ON_A_PAGE)
    own = pages.get_page(request.GET.get("page"))
    on_page, undos = (store.history_of(events.filter(q)) for q in (Q(pk__in=list(own)), Q(kind=Undo.__name__)))
    targets = Q(pk__in=())
    for event in on_page:
        targets |= Q(content__contains=f'"id": "{event.action.target}"') if isinstance(event.action, Undo) else Q()
    journal = Journal(union(on_page, undos, store.history_of(events.filter(targets))), listed)
    return page(request, "history", pages=own, entries=list(map(journal.entry, reversed(on_page))), **values)


@login_required
def history(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    shown, listed = Q() if "online" in request.GET else ~Q(kind="Attempt"), enrolment.papers_list(own)[0]
    values = {"school_class": own.school_class, "assignment": own, "to_review": review.count(own)}
    return history_page(request, own.events.all(), shown, listed, **values)


@action("history", long="Undoing")
def undo(sent: Sent, assignment_id: int) -> str:
    def undoing(record: Record) -> Record:
        undone = record.undoing(to_undo(record.history, sent.text("which")).id)
        if undone.class_list.present != record.class_list.present:
            raise InputError("that would change the class list. Undo it in the history of the class.")
        return undone

    record, changed = change(sent, own_assignment(sent, assignment_id), undoing)
    return f"{Journal(record.history, record.class_list).entry(record.history[-1]).summary}. Marks changed: {changed}."
