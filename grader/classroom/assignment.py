"""An assignment: the papers that were issued, frozen so that no later release can change them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from grader.classroom.students import Student
from grader.errors import unknown
from grader.marking.marker import Mark, mark_problem
from grader.marking.policy import Policy
from grader.problems.bank import Bank
from grader.problems.problem import Part, Problem
from grader.problems.sealing import sealed, unsealed

LAYOUTS = ("roomy", "compact")
SHORT, FULL = FEEDBACK_LENGTHS = ("short", "full")  # with working where marks were lost, or for every problem
_TELLING = ("options", "notes")  # sections of wording that show which option is right, and that checking never uses


class Paper(NamedTuple):
    key: str  # the student's id when it was issued. It names the paper for good, whatever the id becomes
    student: Student
    problems: tuple[Problem, ...]
    version: str = ""  # its letter, where several students have the same problems

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def points(self) -> float:
        return tidy_score(sum([part.points for part in self.parts]))


def tidy_score(score: float) -> float:
    """A score without binary noise, and without a decimal point if it is whole."""
    return int(score) if score == int(score) else round(score, 6)


def in_order(labels: Iterable[str]) -> list[str]:
    """As on the paper: 2a, 2b, 10a."""
    return sorted(labels, key=lambda label: (len(label), label))


def feedback_length(typed: str) -> str:
    if (length := typed.strip().lower()) not in FEEDBACK_LENGTHS:
        raise unknown("feedback", typed, FEEDBACK_LENGTHS)
    return length


class Assignment(NamedTuple):
    title: str
    instructions: str
    paper_size: str
    policy: Policy
    solutions: bool
    bank: Bank
    spec: Mapping[str, Any] = {}  # with the seed, all that is needed to set a late student's paper
    seed: str = ""
    papers: tuple[Paper, ...] = ()
    feedback: str = SHORT
    versions: int = 0  # none gives each student their own numbers

    @property
    def layout(self) -> str:
        return str(self.spec.get("layout", LAYOUTS[0]))

    @property
    def students(self) -> list[Student]:
        return [paper.student for paper in self.papers]

    @property
    def labels(self) -> list[str]:
        """Every part's label. Retry papers differ in which of them they have."""
        found = {part.label for paper in self.papers for problem in paper.problems for part in problem.parts}
        return in_order(found)

    def mark(self, problem: Problem, typed: Mapping[str, str]) -> list[Mark]:
        """A mark for each part of one of its problems. `typed` is by label, as in {"1a": "0.61"}."""
        return mark_problem(problem, typed, self.policy, self.bank.vocabulary)

    def self_check_copy(self, paper: Paper) -> "Assignment":
        """What one student may hold: their own problems, sealed, with no key, seed or spec."""
        problems = tuple(map(sealed, paper.problems))
        words = {
            n: {key: value for key, value in table.items() if key not in _TELLING or n == "vocabulary.toml"}
            for n, table in self.bank.own.items()
            if n.startswith(("wording", "vocabulary", "kinds/")) and "kind" not in table
        }  # a named kind has model answers
        own = Paper(paper.student.id, Student(paper.student.id, paper.student.name), problems, paper.version)
        return self._replace(bank=Bank(words), spec={}, seed="", papers=(own,))

    def opened(self) -> "Assignment":
        """A self-check copy, ready to be posed and marked."""
        papers = (paper._replace(problems=tuple(map(unsealed, paper.problems))) for paper in self.papers)
        return self._replace(papers=tuple(papers))
