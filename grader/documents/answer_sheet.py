"""Right answers as a key prints them: in the form that students write, with the exact value beside it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.classroom.assignment import Paper
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.marking.policy import Policy
from grader.maths import exact
from grader.problems.problem import Part, Problem
from grader.problems.wording import fill

_LONGEST_EXACT = 9  # characters in a fraction or a root that is worth reading
_FRACTION = re.compile(r"(?:(?<!\w)(?=\(-?\d+/\d+\)[^\W\d])(\())?(-?\d+/\d+)(?(1)\))")


class ShownAnswer(NamedTuple):
    written: str  # 0.61
    exactly: str = ""  # 23/38

    def __str__(self) -> str:
        return f"{self.written} ({self.exactly})" if self.exactly else self.written


class AnswerTable(NamedTuple):
    """A strip is a table of one row. Teachers' own key templates, frozen with their papers, read this shape."""

    labels: list[str]
    rows: list[tuple[str, list[tuple[str, str]]]]  # a student, and each answer in its two forms


def short_root(answer: str) -> str:
    """Such as √3/2, or nothing if it is too long to be worth reading."""
    text = _with_signs(answer)
    return text if len(text) <= _LONGEST_EXACT else ""


def _with_signs(answer: str) -> str:
    return re.sub(r"\*?sqrt\((\d+)\)", r"√\1", answer).replace("-", "−")


def shown_answer(problem: Problem, part: Part, policy: Policy) -> ShownAnswer:
    def decimal(text: str) -> str:
        value = exact.parse(text)
        return exact.decimal_text(value, policy.precision_for(value).places(value))

    answer = part.answer
    if type_of(problem, part).input is Input.LINES:
        return ShownAnswer(answer)
    if "sqrt" in answer:
        return ShownAnswer(_with_signs(decimal(problem.keys[part.quantity].value)), short_root(answer))
    fractions = [match[2] for match in _FRACTION.finditer(answer)]
    if not fractions or policy.precision.is_exact:
        return ShownAnswer(_with_signs(answer))
    written = _FRACTION.sub(lambda match: decimal(match[2]), answer)
    is_short = len(fractions) <= 4 and max(map(len, fractions)) <= _LONGEST_EXACT
    return ShownAnswer(_with_signs(written), _with_signs(answer) if is_short else "")


def version_name(paper: Paper, words: Mapping[str, str]) -> str:
    return paper.version and fill(words["version"], {"letter": paper.version})


def different_papers(papers: Sequence[Paper]) -> list[Paper]:
    """Those that need a key: one of each version, or else all."""
    versions = {paper.version: paper for paper in papers if paper.version}
    return [versions[letter] for letter in sorted(versions)] or list(papers)


def holders(papers: Sequence[Paper], words: Mapping[str, str]) -> list[tuple[str, str]]:
    """Who has each version: ("Version A", "Ana (1), Di (4)")."""
    return [
        (version_name(one, words), ", ".join(paper.student.shown for paper in papers if paper.version == one.version))
        for one in different_papers(papers)
        if one.version
    ]


def strip(paper: Paper, policy: Policy, words: Mapping[str, str]) -> AnswerTable:
    """All of one paper's answers together, to lay beside it. Sentences are left to the solutions."""
    answers = {
        part.label: ShownAnswer("…")
        if type_of(problem, part).input is Input.LINES
        else shown_answer(problem, part, policy)
        for problem in paper.problems
        for part in problem.parts
    }
    who = version_name(paper, words) or paper.student.shown
    return AnswerTable(list(answers), [(who, [answer[:] for answer in answers.values()])])
