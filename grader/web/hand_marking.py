"""Marking by hand: one part for the whole class on a page, or scores from a spreadsheet."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse

from grader.documents.views import PartView, Viewer
from grader.errors import InputError
from grader.grading import scoring
from grader.grading.record import Record
from grader.grading.standing import StudentMarks
from grader.maths.dialects import MATHML
from grader.web import store
from grader.web.actions import action, refusal_of
from grader.web.changing import change
from grader.web.jobs import Outcome
from grader.web.pages import page, sentence
from grader.web.teacher import Sent, own_assignment

_ROWS_ON_A_PAGE = 25


class _Boxes(NamedTuple):
    score: str = ""
    comment: str = ""

    @classmethod
    def among(cls, fields: QueryDict, number: int, prefix: str = "") -> "_Boxes":
        texts = (str(fields.get(f"{prefix}{name}-{number}", "")).replace("\x00", "")[:1000] for name in cls._fields)
        return cls(*(" ".join(text.split()) for text in texts))


class _Row(NamedTuple):
    number: int  # the stored paper's, which names the row's fields
    student: StudentMarks
    part: PartView
    seen: str
    saved: _Boxes
    refused: _Boxes | None  # what was typed, to offer again, unless it was meant for another answer


@action("mark-part")
def save_column(sent: Sent, assignment_id: int, label: str) -> Outcome:
    """Only the boxes that were changed count, so an old page takes back nothing that was saved since."""
    own, rulings, errors = own_assignment(sent, assignment_id), {}, {}
    heading = store.heading_of(own)
    numbers = [name[5:] for name in sent.fields if name.startswith("seen-") and name[5:].isdecimal() and len(name) < 20]
    for found in store.present_papers(own).filter(pk__in=numbers[:_ROWS_ON_A_PAGE]):
        typed, shown = _Boxes.among(sent.fields, found.pk), _Boxes.among(sent.fields, found.pk, "was-")
        if typed == shown:
            continue
        stored = store.locked(found)
        student = store.marks_of(stored, heading, store.paper_of(stored))
        try:
            if label not in student.marks or sent.text(f"seen-{stored.pk}") != scoring.check_code(student, label):
                meant = ", ".join(f"'{text}'" for text in typed if text) or "nothing"
                raise InputError(f"the answer has changed since you opened the page. You had typed {meant}.")
            score, comment = (None if new == old else new for new, old in zip(typed, shown, strict=True))
            ruling = scoring.typed_ruling(heading, student, label, score, comment)
        except InputError as error:
            errors[str(stored.pk)] = f"Not saved for {stored.student.shown}. {sentence(error)}"
            continue
        if store.standing_of(stored).is_changed_by(ruling):
            rulings[stored] = ruling
    if rulings:
        store.append_scores(heading, rulings)
    awaiting = sum(count for _, count in store.parts_of(own).values())
    following = QueryDict(sent.text("next")).urlencode() if "next" in sent and not errors else ""
    to = following and f"{reverse('mark-part', args=[own.pk, label])}?{following}"
    return Outcome(f"Saved: {len(rulings)}. Still awaiting you: {awaiting}.", to, errors=errors)


@login_required
def column(request: HttpRequest, assignment_id: int, label: str) -> HttpResponse:
    own, refusal = own_assignment(request, assignment_id), refusal_of(request)
    parts, papers, heading = store.parts_of(own), store.present_papers(own), store.heading_of(own)
    if label not in parts:
        raise Http404
    papers = papers.filter(tally__contains=f'"label": "{label}"') if own.is_retry else papers
    shown, viewer = (
        Paginator(papers.defer(None), _ROWS_ON_A_PAGE).get_page(request.GET.get("page")),
        Viewer(heading, MATHML),
    )
    rows = []
    for stored in shown:
        student = store.marks_of(stored, heading, store.paper_of(stored))
        for problem in (problem for problem, part, _ in student.parts() if part.label == label):
            view = viewer.marked(problem, [student.marks[part.label] for part in problem.parts], solutions=True)
            ruling, seen = student.rulings.get(label), scoring.check_code(student, label)
            saved = _Boxes("" if ruling.score is None else str(ruling.score), ruling.comment) if ruling else _Boxes()
            is_refused = refusal and str(stored.pk) in refusal.errors and refusal.typed.get(f"seen-{stored.pk}") == seen
            refused = _Boxes.among(refusal.typed, stored.pk) if refusal and is_refused else None
            rows.append(_Row(stored.pk, student, next(p for p in view.parts if p.label == label), seen, saved, refused))
    return page(
        request,
        "mark-part",
        **viewer.heading,
        assignment=own,
        label=label,
        part_title=parts[label][0],
        awaiting=parts[label][1],
        pages=shown,
        rows=rows,
        is_alike=len({(row.part.prompt, row.part.answer, *row.part.options) for row in rows}) == 1,
    )


@action("assignment", long="Reading scores")
def upload_scores(sent: Sent, assignment_id: int) -> Outcome:
    own, file, outcomes = own_assignment(sent, assignment_id), sent.uploads("scores")[0], []

    def act(record: Record) -> Record:
        outcomes.append(scoring.reading_scores(record, file))
        return outcomes[-1].record

    change(sent, own, act, file, lambda record: {"id": "Student's id or email"})
    return Outcome(outcomes[-1].summary, notes=outcomes[-1].stale)
