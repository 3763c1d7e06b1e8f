"""The page on which a teacher checks scanned boxes, a part at a time. The site and a folder both serve it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.classroom.assignment import Assignment, in_order
from grader.documents.plots import Point, Scale
from grader.documents.views import PartView, Viewer
from grader.errors import InputError
from grader.grading.events import Ruling
from grader.grading.inbox import SCANNED, ReviewItem, code_of
from grader.grading.rulings import EVERYTHING, checked
from grader.grading.scoring import typed_ruling
from grader.grading.standing import HANDWRITTEN, Answer, Standing, StudentMarks, mark_paper, mark_standing
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.marking.feedback import verdict_words
from grader.marking.marker import is_blank
from grader.maths.dialects import MATHML
from grader.problems.problem import Part, Problem

ON_A_PAGE = 30


class Box(NamedTuple):
    which: str  # names the paper in a form
    who: str
    answer: Answer
    seen: str  # stands for the answer, so that a stale page settles nothing
    part: PartView  # with the verdict on its reading
    reading: str
    score: str  # that the teacher set
    is_scored: bool  # by the teacher, not read
    right_line: tuple[Point, Point] | None = None  # to lay over a drawing, in the grid's own coordinates


def waiting_parts(items: Iterable[ReviewItem]) -> dict[str, int]:
    """How many boxes await the teacher, by label."""
    counts = Counter(item.label for item in items if item.cause in SCANNED)
    return {label: counts[label] for label in in_order(counts)}


def part_to_show(waiting: Mapping[str, int], labels: Sequence[str], query: Mapping[str, str]) -> tuple[str, bool]:
    """The part asked for, or the first that has boxes waiting; and whether to show its settled boxes too."""
    shows_all, asked = "all" in query, query.get("part", "")
    offered = list(labels if shows_all or not waiting else waiting)
    return asked if asked in offered else next(iter(offered), ""), shows_all


def _place(student: StudentMarks, label: str) -> tuple[Problem, Part]:
    return next((problem, part) for problem, part, _ in student.parts() if part.label == label)


def _is_scored(problem: Problem, part: Part) -> bool:
    return type_of(problem, part).input in (Input.LINES, Input.GRID)


def box_of(assignment: Assignment, student: StudentMarks, standing: Standing, label: str, which: str) -> Box:
    (problem, part), answer, ruling = _place(student, label), standing.answers[label], student.rulings.get(label)
    as_read = mark_paper(student.paper, standing.typed, assignment, standing.current_rulings)
    view = Viewer(assignment, MATHML).marked(problem, [as_read.marks[one.label] for one in problem.parts], True)
    shown = view.parts[problem.parts.index(part)]
    reading = ruling.read_as if ruling and ruling.read_as else "" if answer.text == HANDWRITTEN else answer.text
    score = "" if ruling is None or ruling.score is None else str(ruling.score)
    box = Box(
        which, student.paper.student.shown, answer, code_of(answer), shown, reading, score, _is_scored(problem, part)
    )
    if shown.board is None:
        return box
    line, working = type_of(problem, part).asked.line, problem.working()
    x, y = (Scale(**shown.board.layout[axis]) for axis in "xy")  # type: ignore[arg-type]
    slope, intercept = float(working[line.slope]), float(working[line.intercept])
    left, right = ((x.place(at), y.place(slope * at + intercept)) for at in (x.low, x.high))
    return box._replace(right_line=(left, right))


def decided(
    assignment: Assignment, student: StudentMarks, standing: Standing, label: str, seen: str, reading: str, score: str
) -> tuple[Ruling, str]:
    """The ruling that the teacher's entry makes, and a sentence that says how it is marked."""
    answer = standing.answers.get(label)
    if answer is None or code_of(answer) != seen:
        raise InputError("nothing was saved: that answer has changed since you opened the page. Look again.")
    problem, part = _place(student, label)
    if score:
        ruling = typed_ruling(assignment, student, label, score, None)
    elif _is_scored(problem, part):
        raise InputError(f"give a score from 0 to {part.points}.")
    elif not reading and answer.text == HANDWRITTEN:
        raise InputError("type what it says, or - if there is no answer; or give a score.")
    else:
        meant = "-" if is_blank(reading) else reading
        ruling = checked(Ruling(student.paper.key, label, answer.text, read_as=meant), student.paper, assignment)
        ruling = ruling._replace(read_as="", stands=True) if reading == answer.text else ruling
    ruling = standing.with_picture(ruling)._replace(clears=tuple(name for name in EVERYTHING if name != "comment"))
    mark = mark_standing(student.paper, standing.after_ruling(ruling), assignment).marks[label]
    said = [] if score else [mark.read_as, verdict_words(mark, assignment.bank.phrases(problem))]
    outcome = " · ".join(filter(None, [*said, f"{mark.score:g} / {part.points}"]))
    return ruling, f"{student.paper.student.shown}, {label}: {outcome}"
