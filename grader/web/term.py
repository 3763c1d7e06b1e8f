"""A class's term: every student's score on every assignment, and the mistakes that keep coming back."""

import json
from collections import defaultdict
from io import BytesIO
from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse

from grader.classroom.assignment import tidy_score
from grader.classroom.students import Student
from grader.grading.tally import Stage
from grader.tables.writing import csv_bytes
from grader.web import enrolment
from grader.web.models import StoredAssignment, StoredClass, StoredPaper
from grader.web.pages import page
from grader.web.teacher import own_class

_ON_A_PAGE = 100


class _Cell(NamedTuple):
    paper_id: int
    score: float | None
    points: float
    stage: str
    is_awaiting: bool

    @property
    def shown(self) -> str:
        return "" if self.score is None else f"{tidy_score(self.score)} / {tidy_score(self.points)}"

    @property
    def note(self) -> str:
        stage = "" if self.stage == Stage.FINISHED else self.stage.replace("not-", "not ")
        return "awaiting you" if self.is_awaiting else stage


class _Row(NamedTuple):
    student: Student
    cells: dict[int, _Cell]  # by assignment

    @property
    def percentage(self) -> int | None:
        """Of the papers that were handed in and are wholly marked."""
        marked = [cell for cell in self.cells.values() if cell.score is not None and not cell.is_awaiting]
        points = sum(cell.points for cell in marked)
        return round(100 * sum(cell.score or 0 for cell in marked) / points) if points else None


class _Recurring(NamedTuple):
    sentence: str
    assignments: int  # in how many anyone made it
    students: list[tuple[Student, int]]  # those who made it in more than one, and in how many


def _term(own: StoredClass) -> tuple[list[StoredAssignment], list[_Row], list[_Recurring]]:
    students = enrolment.class_list(own).present
    rows = {member: _Row(student, {}) for member, student in students.items()}
    made: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    sentences: dict[str, str] = {}
    papers = StoredPaper.objects.filter(assignment__school_class=own, is_present=True)
    for member, assignment, mistakes, *cell in papers.values_list(
        "member", "assignment", "mistakes", "pk", *_Cell._fields[1:]
    ):
        if member in rows:
            rows[member].cells[assignment] = _Cell(*cell)
            for code, sentence in json.loads(mistakes).items():
                made[code][member].add(assignment)
                sentences[code] = sentence
    recurring = [
        _Recurring(
            sentences[code],
            len(set[int]().union(*who.values())),
            [(students[member], len(where)) for member, where in who.items() if len(where) > 1],
        )
        for code, who in made.items()
    ]
    recurring.sort(key=lambda one: (-len(one.students), -one.assignments))
    assignments = list(own.assignments.only("title", "school_class").order_by("pk"))
    return assignments, list(rows.values()), [one for one in recurring if one.assignments > 1]


@login_required
def term(request: HttpRequest, class_id: int) -> HttpResponse:
    own = own_class(request, class_id)
    assignments, rows, recurring = _term(own)
    shown = Paginator(rows, _ON_A_PAGE).get_page(request.GET.get("page"))
    return page(request, "term", school_class=own, assignments=assignments, rows=shown, recurring=recurring)


@login_required
def table(request: HttpRequest, class_id: int) -> FileResponse:
    assignments, rows, _ = _term(own_class(request, class_id))

    def score(cell: _Cell | None) -> object:
        if cell is None or cell.score is None:
            return None
        return "awaiting" if cell.is_awaiting else tidy_score(cell.score)

    lines = ([*row.student[:3], *(score(row.cells.get(one.pk)) for one in assignments), row.percentage] for row in rows)
    content = csv_bytes([["id", "name", "section", *(one.title for one in assignments), "percent"], *lines])
    return FileResponse(BytesIO(content), as_attachment=True, filename="term.csv")
