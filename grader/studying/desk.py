"""A student's own paper: what sending a problem does, and the page that shows where the paper stands.

To answer a form: `sent = desk.send(problem, posted)`. If it has an attempt, store that, and make a new Desk
from the standing that follows. Then show `desk.page(sent)` or `desk.problem_page(sent)`.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from grader.classroom.assignment import Assignment, Paper, tidy_score
from grader.documents.views import Viewer
from grader.grading.events import Attempt
from grader.grading.standing import Standing, StudentMarks, mark_standing
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.maths.dialects import MATHML
from grader.problems.problem import Problem
from grader.studying import answering
from grader.studying.attempts import Rules, is_finished, spent_parts
from grader.studying.page import Page, Posted

_NOT_MARKED = "Nothing was marked, and no attempt was used."


class Receipt(NamedTuple):
    """What came of sending a problem. With no attempt and no refusal, it only repeated what is stored."""

    problem: Problem
    posted: Posted
    answers: Mapping[str, str]
    attempt: Attempt | None = None
    refusal: str = ""
    errors: Mapping[str, str] = {}  # why each unreadable part is so


class ProblemState(NamedTuple):
    """Where one problem stands."""

    number: str
    score: float
    out_of: float
    left: int  # attempts; none once it takes no more answers
    is_started: bool
    shows_solution: bool


class Desk:
    """One student's paper, as it stands."""

    def __init__(self, assignment: Assignment, paper: Paper, standing: Standing, rules: Rules) -> None:
        self._assignment, self._paper, self._standing, self._rules = assignment, paper, standing, rules
        self._viewer = Viewer(assignment, MATHML)

    @cached_property
    def _student(self) -> StudentMarks:
        return mark_standing(self._paper, self._standing, self._assignment)

    @property
    def is_finished(self) -> bool:
        return not any(self._state(problem).left for problem in self._paper.problems)

    def send(self, problem: Problem, posted: Posted) -> Receipt:
        """A repeat, as from a double click, is no attempt. Nor is a change to written answers alone."""
        stored, spent = self._standing.typed, spent_parts(problem, self._student)
        # A box that was left as the page showed it gives way to an answer sent since, from another device.
        answers = {
            label: stored.get(label, text) if text.split() == posted.get(f"was-{label}", "").split() else text
            for label, text in answering.posted_answers(problem, posted).items()
        }
        sent = Receipt(problem, posted, answers)
        if not answers:
            return sent._replace(refusal=f"There is no answer to send. {_NOT_MARKED}")
        answers = {label: text for label, text in answers.items() if label not in spent}
        changed = {label: text for label, text in answers.items() if stored.get(label) != text}
        if not changed:
            return sent
        if not self._state(problem).left:
            why = "This assignment is closed." if self._rules.is_closed else "This problem takes no more answers."
            lost = "; ".join(f"{label}: {text}" for label, text in changed.items())
            return sent._replace(refusal=f"{why} What you just sent was not saved ({lost}).")
        # Nothing is marked until every part can be read, or an unreadable part would buy a free try.
        if errors := answering.unreadable_parts(self._assignment, problem, answers):
            return sent._replace(refusal=f"{', '.join(errors)} could not be read. {_NOT_MARKED}", errors=errors)
        is_free = all(type_of(problem, part).input is Input.LINES for part in problem.parts if part.label in changed)
        attempt = Attempt(self._paper.key, changed if is_free else answers, self._rules.clock, is_free)
        return sent._replace(attempt=attempt)

    def page(self, sent: Receipt | None = None) -> Page:
        entries = [self._entry(one, sent if sent and sent.problem is one else None) for one in self._paper.problems]
        return Page("paper", {**self._values, "entries": entries}, _status(sent))

    def problem_page(self, sent: Receipt) -> Page:
        """Just the problem that was sent, and the paper's totals, for a script to put in place."""
        return Page("paper-problem", {**self._values, "entry": self._entry(sent.problem, sent)}, _status(sent))

    @property
    def _values(self) -> dict[str, object]:
        return {
            **self._viewer.heading,
            "student": self._paper.student,
            "score": self._student.score or 0,
            "out_of": self._paper.points,
            "teachers_parts": self._teachers_parts,
            "rules": self._rules,
            "overview": list(map(self._state, self._paper.problems)),
        }

    @property
    def _teachers_parts(self) -> list[str]:
        """Those that the score leaves out, and those that will join them once anything is handed in."""
        return [
            part.label
            for problem, part, mark in self._student.parts()
            if mark.is_awaiting or (self._student.absent and type_of(problem, part).input is Input.LINES)
        ]

    def _state(self, problem: Problem) -> ProblemState:
        rules, student = self._rules, self._student
        used = self._standing.attempts.get(problem.number, 0) if rules.counts_attempts else 0
        marks, is_over = [student.marks[p.label] for p in problem.parts], is_finished(rules, problem, student, used)
        return ProblemState(
            problem.number,
            tidy_score(sum(mark.score for mark in marks)),
            tidy_score(problem.points),
            0 if is_over or rules.is_closed else rules.attempts - used,
            any(mark.typed or mark.label in student.rulings for mark in marks),
            rules.shows_solution(is_over),
        )

    def _entry(self, problem: Problem, sent: Receipt | None) -> dict[str, object]:
        student, progress = self._student, self._state(problem)
        if progress.shows_solution or progress.is_started:
            marks = [student.marks[part.label] for part in problem.parts]
            comments = {label: ruling.comment for label, ruling in student.rulings.items()}
            view = self._viewer.marked(problem, marks, progress.shows_solution, comments)
        else:
            view = self._viewer.question(problem)
        spent, stored = spent_parts(problem, student), self._standing.typed
        refused = sent.answers if sent and sent.refusal else {}
        return {
            "problem": view,
            "progress": progress,
            "stored": stored,
            "typed": {**stored, **refused, **{label: student.marks[label].read_as for label in spent}},
            "spent": spent,
            "sent": sent,
            "scratch": answering.scratch_table(problem, sent.posted if sent else {}) if progress.left else None,
        }


def _status(sent: Receipt | None) -> int:
    return 422 if sent and sent.refusal else 200
