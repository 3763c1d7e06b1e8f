"""Where the answer boxes are on a printed worksheet. Nothing is stored: Typst lays the paper out again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.classroom.assignment import Assignment, Paper
from grader.documents import pdf
from grader.documents.publishing import Publisher
from grader.documents.views import Link, Viewer
from grader.maths.dialects import TYPST

_PAPERS_PER_QUERY = 8
# The bookmarks that start the papers, and the corners that `spot` in templates/marks.typ leaves.
_QUERY = """(
  query(heading.where(level: 1)).map(one => one.location().page()),
  query(<spot>).map(one => { let at = one.location().position(); (..one.value, at.page, at.x.pt(), at.y.pt()) }),
)"""


class Box(NamedTuple):
    """In points from the top left of a paper's page, the first of which is 1."""

    page: int
    left: float
    top: float
    width: float
    height: float


class Plan(NamedTuple):
    """Where things are on one paper."""

    boxes: dict[str, Box]  # by label
    problems: dict[str, Box]  # by number: the statement, with which each problem starts
    marks: dict[str, Box]  # "0" to "3" for the corners, and "code". They are the same on every page


class Typesetter:
    def __init__(self, assignment: Assignment) -> None:
        self._publisher, self._viewer = Publisher(assignment), Viewer(assignment, TYPST)

    def source(self, papers: Sequence[Paper], links: Mapping[str, Link] = {}) -> str:
        views = [self._viewer.worksheet(paper, links.get(paper.key)) for paper in papers]
        return self._publisher.page("worksheet.typ", papers=views)


def plans_in(source: str) -> list[Plan]:
    """One for each paper. It is empty if a teacher's own template marks no spots."""
    starts, corners = pdf.evaluate(source, _QUERY)
    plans = []
    for start, end in zip(starts, [*starts[1:], float("inf")], strict=False):
        plan, opened = Plan({}, {}, {}), dict[tuple[str, str], tuple[float, float]]()
        for group, name, page, x, y in (corner for corner in corners if start <= corner[2] < end):
            if (group, name) in opened:
                left, top = opened.pop((group, name))
                lengths = (round(length, 2) for length in (left, top, x - left, y - top))
                getattr(plan, group)[name] = Box(page - start + 1, *lengths)
            else:
                opened[group, name] = x, y
        plans.append(plan)
    return plans


def boxes_of(assignment: Assignment) -> dict[str, dict[str, Box]]:
    """By the paper's key, then by label."""
    typesetter, boxes = Typesetter(assignment), {}
    for start in range(0, len(assignment.papers), _PAPERS_PER_QUERY):
        papers = assignment.papers[start : start + _PAPERS_PER_QUERY]
        for paper, plan in zip(papers, plans_in(typesetter.source(papers)), strict=False):
            boxes[paper.key] = plan.boxes
    return boxes
