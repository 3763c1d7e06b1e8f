"""A practice problem, which can be checked any number of times. Nothing is stored."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from grader.classroom.assignment import Assignment
from grader.documents.views import Viewer
from grader.maths.dialects import MATHML
from grader.problems.kind import DIFFICULTIES, NOTATIONS
from grader.problems.problem import Problem
from grader.studying import answering
from grader.studying.page import Page, Posted
from grader.studying.topics import Topic, topics


class Exercise(NamedTuple):
    """What a student chose to practise, as it stands in the page's address."""

    kind: str = "slope"  # a topic's name
    difficulty: str = "easy"
    notation: str = NOTATIONS[0]

    @classmethod
    def asked(cls, query: Mapping[str, str]) -> "Exercise | None":
        """None if there is no such thing. A topic without that difficulty comes at its nearest."""
        kind, difficulty, notation = (query.get(name, usual) for name, usual in cls._field_defaults.items())
        if kind not in topics() or difficulty not in DIFFICULTIES or notation not in NOTATIONS:
            return None
        level = DIFFICULTIES.index
        return cls(kind, min(topics()[kind].difficulties, key=lambda d: abs(level(d) - level(difficulty))), notation)

    @property
    def spec(self) -> dict[str, Any]:
        return {"problems": [{**topics()[self.kind].recipe, "difficulty": self.difficulty, "notation": self.notation}]}

    def query(self, **more: str) -> str:
        return urlencode(self._asdict() | more)


def practice_page(
    exercise: Exercise,
    ticket: str,
    assignment: Assignment,
    problem: Problem,
    posted: Posted,
    offered: Mapping[str, Topic] | None = None,
) -> Page:
    """`ticket` names this draw of the exercise, so that the next can differ from it. `offered`: see front_page."""
    offered = offered or topics()
    viewer, typed = Viewer(assignment, MATHML), answering.posted_answers(problem, posted)
    marks = answering.with_no_teacher(assignment.mark(problem, typed))
    right = sum(mark.score == part.points for mark, part in zip(marks, problem.parts, strict=True))
    is_right, names = right == len(marks), list(offered)
    following = next(iter(names[names.index(exercise.kind) + 1 :]), None)
    values = {
        "topic": offered[exercise.kind],
        "next_topic": following and offered[following],
        "exercise": exercise,
        "ticket": ticket,
        "problem": viewer.marked(problem, marks, "solution" in posted or is_right)
        if posted
        else viewer.question(problem),
        "typed": typed,
        "scratch": answering.scratch_table(problem, posted, checked=True),
        "right": right,
        "is_right": is_right,
        "was_checked": bool(posted),
    }
    return Page("practice", {**viewer.heading, **values})
