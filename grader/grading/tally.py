"""A tally: one student's marks, boiled down to what a report needs, so that it can do without their paper."""

from enum import Enum
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.classroom.students import Student
from grader.grading.standing import StudentMarks
from grader.marking.answer_types import type_of
from grader.marking.marker import Mark
from grader.marking.policy import AWAITING, BLANK, FOLLOW_THROUGH, INCORRECT, TEACHER_MARKED, Status
from grader.maths import exact
from grader.problems.kind import wording_keys
from grader.problems.problem import Part, Problem
from grader.problems.wording import CLOSE, OPEN, fill


class Stage(str, Enum):
    NOT_STARTED = "not-started"
    PART_WAY = "part-way"  # some problem has no answer at all
    FINISHED = "finished"


class PartTally(NamedTuple):
    label: str
    title: str
    key: str  # rounded, to compare with other students' wrong answers
    status: Status = BLANK  # a score that the teacher set counts only as that
    score: float = 0
    points: float = 1
    wrong: str = ""  # the answer, rounded like a key, if it is not this paper's
    is_explained: bool = False  # by a named mistake or an earlier slip
    mistake: tuple[str, ...] = ()  # the code and the sentence of one that cost marks


class Tally(NamedTuple):
    student: Student
    stage: Stage
    parts: tuple[PartTally, ...]
    version: str = ""

    @property
    def percentage(self) -> float | None:
        """Of the points that have been marked."""
        points = sum([part.points for part in self.parts if part.status is not AWAITING])
        return 100 * sum([part.score for part in self.parts]) / points if points else None


def part_title(assignment: Assignment, problem: Problem, part: Part) -> str:
    """What a part asks for, in words that are the same on every paper."""
    answer, titles = type_of(problem, part), assignment.bank.wording["titles"]
    name = wording_keys(answer.asked)[0]
    if name in titles and all(own.name != name for own in problem.extras.parts):
        words = fill(titles[name], {})
    else:
        words = f"{OPEN}{answer.symbol}{CLOSE}" if answer.symbol else part.quantity.replace("_", " ")
    return f"{assignment.bank.entry(problem.kind).title}: {words}"


def tally_of(assignment: Assignment, marks: StudentMarks) -> Tally:
    def is_begun(problem: Problem) -> bool:
        return any(marks.marks[part.label].typed or marks.marks[part.label].is_teachers for part in problem.parts)

    stage = Stage.FINISHED if all(map(is_begun, marks.paper.problems)) else Stage.PART_WAY
    parts = tuple(_part_tally(assignment, *entry) for entry in marks.parts())
    return Tally(marks.paper.student, Stage.NOT_STARTED if marks.absent else stage, parts, marks.paper.version)


def _part_tally(assignment: Assignment, problem: Problem, part: Part, mark: Mark) -> PartTally:
    rounded = assignment.policy.precision.round
    keys = (exact.parse(problem.keys[quantity.name].value) for quantity in type_of(problem, part).quantities)
    is_wrong = mark.status in (INCORRECT, FOLLOW_THROUGH) and not part.options
    code = mark.mistake if mark.status is INCORRECT and mark.falls_short(part) else None
    return PartTally(
        part.label,
        part_title(assignment, problem, part),
        " ".join(exact.fraction_text(rounded(key)) for key in keys),
        TEACHER_MARKED if mark.is_teachers else mark.status,
        mark.score,
        part.points,
        " ".join(exact.fraction_text(rounded(value)) for value in mark.values) if is_wrong else "",
        is_wrong and (bool(mark.mistake) or mark.status is FOLLOW_THROUGH),
        (code, fill(assignment.bank.phrases(problem)["mistakes"].get(code, ""), {})) if code else (),
    )
