"""The teacher's pages about an assignment: its marks, uploads, rulings and history."""

from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from grader.documents.publishing import Publisher
from grader.documents.views import Viewer
from grader.errors import InputError
from grader.grading import rulings
from grader.grading.class_list import ClassList
from grader.grading.events import Attempt, ListChange, Ruling, Upgrade, to_undo
from grader.grading.journal import Journal
from grader.grading.record import Record
from grader.maths.dialects import MATHML
from grader.problems.settings import number
from grader.tables.reading import ColumnsNeeded, Upload
from grader.web import store
from grader.web.forms import RulesForm
from grader.web.models import Passback, StoredAssignment
from grader.web.pages import digest, page, sentence, site_address
from grader.web.settings import LOOPBACK
from grader.web.teacher import Question, action, history_page, own_assignment, posted, uploads


@login_required
def assignment(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    was_hidden, form = not own.shows_solution(is_finished=False), RulesForm(request.POST or None, instance=own)
    if form.is_valid():
        if was_hidden and own.shows_solution(is_finished=False) and own.solutions != own.Solutions.NOW:
            lines = ["The due date has passed, so every student would see the worked solutions at once."]
            try:
                Question(own.school_class, "Show the solutions now?", lines, "Save the rules").ask(request)
            except Question as question:
                return question.page(request, request.path, request.path)
        own.save(update_fields=RulesForm.Meta.fields)
        messages.success(request, "The rules are saved.")
        return redirect("assignment", assignment_id)
    record = store.record_of(own)
    latest = next((e for e in reversed(record.history) if not isinstance(e.action, Attempt | ListChange)), None)
    unsent = Passback.objects.filter(paper__assignment=own, failures__gt=0).select_related("paper")
    return page(
        request,
        "assignment",
        assignment=own,
        form=form,
        labels=record.assignment.labels,
        stored_papers={paper.key: paper for paper in store.present_papers(own)},
        unsent=unsent[:10],
        upgraded=len(latest.changes) if latest and isinstance(latest.action, Upgrade) else 0,
        is_private=urlsplit(site_address(request)).hostname in LOOPBACK,
        **Publisher(record.assignment).report_values(record.marks),
    )


def _roles(record: Record) -> dict[str, str]:
    return {"id": "Student's id or email", **{label: f"Part {label}" for label in record.assignment.labels}}


def _change(
    request: HttpRequest, own: StoredAssignment, act: Callable[[Record], Record], files: Sequence[Upload] = ()
) -> tuple[Record, int]:
    """Asks first if an answer would be replaced or a mark lowered. Returns the record, and how many marks changed."""
    before, record = store.change(own, act)
    changes, journal = before.changes_to(record), Journal(record.history, record.class_list)
    if lines := [journal.change_line(change) for change in changes if change.needs_a_look]:
        heading = "This would replace answers or lower marks"
        Question(own.school_class, heading, lines, "Make these changes", (), files, _roles(record)).ask(request)
    return record, len(changes)


@action("assignment")
def upload_answers(request: HttpRequest, assignment_id: int) -> str:
    own = own_assignment(request, assignment_id)
    files = uploads(request, "answers", own.school_class)

    def reading(record: Record) -> Record:
        if not record.papers:
            raise InputError("this class has no students yet. Add its class list first.")
        try:
            return record.reading(files)
        except ColumnsNeeded as error:
            warnings = [sentence(error)]
            raise Question(
                own.school_class, "Which column is which?", (), "", warnings, files, _roles(record)
            ) from None

    record, changed = _change(request, own, reading, files)
    marks = record.marks
    return (
        f"Marked. Handed in: {len(marks.present)} of {len(marks.students)}. "
        f"Marks changed: {changed}. To review: {len(marks.review)}."
        + f" Awaiting you: {marks.awaiting.total()}."
        * bool(marks.awaiting)
    )


@action("assignment")
def settle(request: HttpRequest, assignment_id: int) -> str:
    own, code = own_assignment(request, assignment_id), posted(request, "code")
    meaning = None if "ignore" in request.POST else posted(request, "meaning")
    if meaning == "":
        raise InputError("say what was meant, or choose to leave it out.")
    record = _change(request, own, lambda record: rulings.settle(record, code, meaning))[0]
    entry = Journal(record.history, record.class_list).entry(record.history[-1])
    return " ".join(f"{line}." for line in ("Settled", entry.summary, *entry.details[:3]))


@login_required
def paper(request: HttpRequest, assignment_id: int, paper_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    stored, heading = get_object_or_404(own.papers, pk=paper_id, is_present=True), store.heading_of(own)
    viewer, student = Viewer(heading, MATHML), store.marks_of(stored, heading, store.paper_of(stored))
    view = viewer.feedback(student, solutions=True)
    return page(request, "marked-paper", **viewer.heading, assignment=own, stored=stored, paper=view, student=student)


@action("marked-paper")
def override(request: HttpRequest, assignment_id: int, paper_id: int) -> str:
    own = own_assignment(request, assignment_id)
    found = get_object_or_404(own.papers, pk=paper_id, is_present=True)
    stored, heading, issued = store.locked(found), store.heading_of(own), store.paper_of(found)
    label = rulings.one_label(posted(request, "label"), [part.label for part in issued.parts])
    typed = store.standing_of(stored).typed.get(label, "")
    if posted(request, "seen") != digest(typed):
        raise InputError(f"nothing was saved: the answer to {label} has changed since you opened the page. Look again.")
    score, read_as, comment = (
        "" if "undo" in request.POST else posted(request, name) for name in ("score", "read_as", "comment")
    )
    points = float(number(score)) if score else None
    ruling = Ruling(issued.key, label, typed, points, read_as, comment, clears=rulings.EVERYTHING)
    event = store.append(stored, heading, issued, rulings.checked(ruling, issued, heading))
    lines = list(map(Journal((), ClassList({issued.key: issued.student})).change_line, event.changes))
    if any(part.label != label for change in event.changes for part in change.parts):
        Question(own.school_class, "This would lower the mark for another part", lines, "Save it").ask(request)
    return " ".join([f"Part {label} is updated.", *lines])


@login_required
def history(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    record = store.record_of(own)
    entries = Journal(record.history, record.class_list).entries()
    shown = [entry for entry in entries if entry.kind != "online" or "online" in request.GET]
    return history_page(request, shown, school_class=own.school_class, assignment=own)


@action("history")
def undo(request: HttpRequest, assignment_id: int) -> str:
    own, event_id = own_assignment(request, assignment_id), posted(request, "event")

    def undoing(record: Record) -> Record:
        undone = record.undoing(to_undo(record.history, event_id).id)
        if undone.class_list.present != record.class_list.present:
            raise InputError("that would change the class list. Undo it in the history of the class.")
        return undone

    record, changed = _change(request, own, undoing)
    return f"{Journal(record.history, record.class_list).entry(record.history[-1]).summary}. Marks changed: {changed}."
