"""The rules for answers that are sent from a student's own page."""

from enum import Enum
from typing import NamedTuple

from grader.grading.standing import StudentMarks
from grader.marking.answer_types import type_of
from grader.marking.marker import Mark
from grader.marking.policy import TEACHER_MARKED
from grader.problems.problem import Part, Problem


class Release(str, Enum):
    """When solutions are shown."""

    AFTER_DUE = "after-due"
    FINISHED = "finished"  # once the problem is
    NEVER = "never"
    NOW = "now"


class Rules(NamedTuple):
    """As they stand at this moment."""

    attempts: int = 3  # at each problem
    release: Release = Release.FINISHED
    is_closed: bool = False
    due: str = ""  # as the student reads it
    clock: str = ""  # the class's own time, in ISO 8601, with which an attempt is dated
    counts_attempts: bool = True  # a self-check paper can be checked any number of times

    def shows_solution(self, is_finished: bool) -> bool:
        if self.release is Release.NEVER:
            return False
        return self.is_closed or (is_finished and self.release is Release.FINISHED)


def is_finished(rules: Rules, problem: Problem, student: StudentMarks, used: int) -> bool:
    """Whether the problem is out of attempts, or has no part left that another attempt could improve."""
    spent = spent_parts(problem, student)
    return used >= rules.attempts or all(p.label in spent or _is_done(p, student.marks[p.label]) for p in problem.parts)


def _is_done(part: Part, mark: Mark) -> bool:
    """A part for the teacher is done once it is handed in, whatever score it then gets."""
    return mark.score >= part.points or mark.status is TEACHER_MARKED or (mark.is_awaiting and bool(mark.typed))


def spent_parts(problem: Problem, student: StudentMarks) -> list[str]:
    """The labels of the parts that have had their one try."""
    return [p.label for p in problem.parts if type_of(problem, p).has_one_try and student.marks[p.label].values]
