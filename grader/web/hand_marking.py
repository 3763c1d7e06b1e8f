"""Marking by hand: one part for the whole class, a grid of students by parts, or scores from a spreadsheet."""

import re
from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse

from grader.classroom.assignment import Assignment
from grader.documents.views import PartView, Viewer
from grader.errors import InputError
from grader.grading import scoring
from grader.grading.events import Ruling
from grader.grading.record import Record
from grader.grading.standing import StudentMarks
from grader.maths.dialects import MATHML
from grader.web import saving, store
from grader.web.actions import action, refusal_of
from grader.web.changing import change
from grader.web.jobs import Outcome
from grader.web.models import StoredAssignment, StoredPaper
from grader.web.pages import page, sentence
from grader.web.teacher import Sent, own_assignment

_ROWS_ON_A_PAGE = 25
_CELLS_ON_A_PAGE = 320  # each is three fields, and a form may have a thousand
_PARTS_ON_A_PAGE = 80
_SEEN = re.compile(r"seen-(([0-9]{1,14})(?:-([0-9]{1,2}[a-z]))?)")


class _Boxes(NamedTuple):
    score: str = ""
    comment: str = ""

    @classmethod
    def among(cls, fields: QueryDict, name: str, prefix: str = "") -> _Boxes:
        texts = (str(fields.get(f"{prefix}{box}-{name}", "")).replace("\x00", "")[:1000] for box in cls._fields)
        return cls(*(" ".join(text.split()) for text in texts))

    @classmethod
    def saved(cls, student: StudentMarks, label: str) -> _Boxes:
        ruling = student.rulings.get(label)
        return cls("" if ruling.score is None else str(ruling.score), ruling.comment) if ruling else cls()


class _Cell(NamedTuple):
    """The boxes for one part of one paper."""

    name: str  # of its fields: the stored paper's number, and in a grid the label too, as in 12-1a
    seen: str
    saved: _Boxes
    refused: _Boxes | None  # what was typed, to offer again, unless it was meant for another answer

    @classmethod
    def of(cls, request: HttpRequest, name: str, student: StudentMarks, label: str) -> _Cell:
        refusal, seen = refusal_of(request), scoring.check_code(student, label)
        is_refused = refusal and name in refusal.errors and refusal.typed.get(f"seen-{name}") == seen
        refused = _Boxes.among(refusal.typed, name) if refusal and is_refused else None
        return cls(name, seen, _Boxes.saved(student, label), refused)


class _Row(NamedTuple):
    student: StudentMarks
    part: PartView
    cell: _Cell


def _ruling(sent: Sent, name: str, heading: Assignment, student: StudentMarks, label: str) -> Ruling:
    typed, shown = _Boxes.among(sent.fields, name), _Boxes.among(sent.fields, name, "was-")
    if label not in student.marks or sent.text(f"seen-{name}") != scoring.check_code(student, label):
        meant = ", ".join(f"'{text}'" for text in typed if text) or "nothing"
        raise InputError(f"the answer to {label} has changed since you opened the page. You had typed {meant}.")
    score, comment = (None if new == old else new for new, old in zip(typed, shown, strict=True))
    if score is not None and (saved := _Boxes.saved(student, label).score) not in (shown.score, score):
        raise InputError(
            f"since you opened the page, {label} was given {saved or 'no score'}. Save again to replace that."
        )
    return scoring.typed_ruling(heading, student, label, score, comment)


def _save(sent: Sent, own: StoredAssignment, here: str, label: str = "") -> Outcome:
    """Only the boxes that were changed count, so an old page takes back nothing that was saved since."""
    changed: dict[int, dict[str, str]] = {}  # for each stored paper, its cells' labels by name
    for match in filter(None, map(_SEEN.fullmatch, sent.fields)):
        if _Boxes.among(sent.fields, match[1]) != _Boxes.among(sent.fields, match[1], "was-"):
            changed.setdefault(int(match[2]), {})[match[1]] = match[3] or label
    heading, rulings, errors = store.heading_of(own), dict[StoredPaper, list[Ruling]](), {}
    for found in store.present_papers(own).filter(pk__in=list(changed)[:_ROWS_ON_A_PAGE]):
        stored = saving.locked(found)
        student, standing = store.marks_of(stored, heading, store.paper_of(stored)), store.standing_of(stored)
        for name, part in changed.pop(stored.pk).items():
            try:
                if standing.is_changed_by(ruling := _ruling(sent, name, heading, student, part)):
                    rulings.setdefault(stored, []).append(ruling)
            except InputError as error:
                errors[name] = f"Not saved for {stored.student.shown}. {sentence(error)}"
    if rulings:
        saving.append_scores(heading, rulings)
    saved, awaiting = sum(map(len, rulings.values())), sum(count for _, count in store.parts_of(own).values())
    notes = ["Nothing was saved for students who have since left the class."] if changed else []
    following = QueryDict(sent.text("next")).urlencode() if "next" in sent and not errors else ""
    to = following and f"{here}?{following}"
    return Outcome(f"Saved: {saved}. Still awaiting you: {awaiting}.", to, notes=notes, errors=errors)


@action("mark-part")
def save_column(sent: Sent, assignment_id: int, label: str) -> Outcome:
    return _save(sent, own_assignment(sent, assignment_id), reverse("mark-part", args=[assignment_id, label]), label)


@action("score-grid")
def save_grid(sent: Sent, assignment_id: int) -> Outcome:
    return _save(sent, own_assignment(sent, assignment_id), reverse("score-grid", args=[assignment_id]))


@login_required
def grid(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    heading = store.heading_of(own)
    labels = Paginator(list(store.parts_of(own)), _PARTS_ON_A_PAGE).get_page(request.GET.get("parts"))
    size = min(_ROWS_ON_A_PAGE, _CELLS_ON_A_PAGE // max(1, len(labels)))
    shown = Paginator(store.present_papers(own).defer(None), size).get_page(request.GET.get("page"))
    rows, points = [], dict[str, float]()
    for stored in shown:
        student = store.marks_of(stored, heading, store.paper_of(stored))
        points |= {part.label: part.points for part in student.paper.parts}
        cells = {k: _Cell.of(request, f"{stored.pk}-{k}", student, k) for k in labels if k in student.marks}
        rows.append((student, cells))
    return page(request, "score-grid", assignment=own, labels=labels, points=points, pages=shown, rows=rows)


@login_required
def column(request: HttpRequest, assignment_id: int, label: str) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    parts, papers, heading = store.parts_of(own), store.present_papers(own), store.heading_of(own)
    if label not in parts:
        raise Http404
    papers = papers.filter(tally__contains=f'"label": "{label}"') if own.is_retry else papers
    shown = Paginator(papers.defer(None), _ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    viewer, rows = Viewer(heading, MATHML), []
    for stored in shown:
        student = store.marks_of(stored, heading, store.paper_of(stored))
        for problem in (problem for problem, part, _ in student.parts() if part.label == label):
            view = viewer.marked(problem, [student.marks[part.label] for part in problem.parts], solutions=True)
            part = next(part for part in view.parts if part.label == label)
            rows.append(_Row(student, part, _Cell.of(request, str(stored.pk), student, label)))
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
