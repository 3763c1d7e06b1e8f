"""Marks the typed answers to a problem."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from grader.answers import Unreadable, Vocabulary
from grader.marking.answer_types import answer_type, type_of
from grader.marking.answer_types.base import AnswerType, Note, Verdict
from grader.marking.context import context_of
from grader.marking.examiner import Examiner
from grader.marking.policy import (
    AWAITING,
    BLANK,
    IMPRECISE,
    INCORRECT,
    RIGHT_METHOD,
    TEACHER_MARKED,
    UNREADABLE,
    Policy,
    Status,
)
from grader.marking.script import Finding
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity
from grader.problems.kind import Method
from grader.problems.problem import Part, Problem

_NO_ANSWER = {"", "-", "–", "—"}
TEACHERS_SCORE = Note("teacher-set")


class Mark(NamedTuple):
    label: str
    typed: str
    read_as: str
    status: Status
    score: float
    mistake: str | None = None  # for an unreadable answer, the cause
    notes: tuple[Note, ...] = ()
    values: tuple[Exact, ...] = ()  # as read: a line's are its slope and its intercept
    word: str = ""  # what made an unreadable answer so
    likely: str = ""  # what it probably says

    @property
    def is_awaiting(self) -> bool:
        """If so, it has no score yet, and adds nothing to a total."""
        return self.status is AWAITING

    @property
    def is_teachers(self) -> bool:
        return TEACHERS_SCORE in self.notes

    def falls_short(self, part: Part) -> bool:
        return self.score < part.points and self.status is not AWAITING

    def with_teachers_score(self, score: float) -> "Mark":
        """The marker's verdict is kept, where it gave one."""
        status = TEACHER_MARKED if self.is_awaiting else self.status
        return self._replace(status=status, score=score, notes=(TEACHERS_SCORE,))


def is_blank(typed: str) -> bool:
    return typed.strip() in _NO_ANSWER


def mark_problem(problem: Problem, typed: Mapping[str, str], policy: Policy, vocabulary: Vocabulary) -> list[Mark]:
    """One mark a part, in the order printed. `typed` is by label; a missing label is blank."""
    parts = problem.parts
    marks: dict[str, Mark] = {}
    written: list[tuple[Quantity, Exact]] = []
    read = []
    for place, answer in _in_marking_order(problem.method, *[part.quantity for part in parts]):
        part, reading = parts[place], None
        text = typed.get(part.label, "")
        try:
            if (bare := text.strip()) in _NO_ANSWER:
                marks[part.label] = Mark(part.label, text, "", AWAITING if answer.is_marked_on_paper else BLANK, 0)
            else:
                reading = answer.read(bare, part, partial(context_of, problem, part, vocabulary))
                written += zip(answer.quantities, answer.numbers(reading), strict=False)
        except Unreadable as error:
            marks[part.label] = _unreadable(part, text, error)
        read.append((part, answer, reading))

    examiner, verdicts = Examiner(problem, policy, vocabulary, written), []
    for part, answer, reading in read:
        try:
            if reading is not None:
                verdicts.append((part, answer.judge(reading, part, examiner)))
                continue
        except Unreadable as error:
            marks[part.label] = _unreadable(part, typed[part.label], error)
        examiner.skip(answer.quantities)

    is_answered = not marks
    for part, verdict in verdicts:
        read_as, values, status, mistake, findings, notes = verdict
        if status is not INCORRECT:
            if rounded := [finding for finding in findings.values() if finding.carried is not None]:
                is_finished = is_answered and all(other.status in RIGHT_METHOD for _, other in verdicts)
                notes += (_rounding_note(status, rounded, is_finished),)
        elif mistake or examiner.confirmed:
            mistake = mistake or next(filter(None, map(examiner.confirmed.get, findings)), None)
            notes = _earlier_step(verdict, mistake) + notes
        score = part.points * policy.credit(status)
        marks[part.label] = Mark(part.label, typed[part.label], read_as, status, score, mistake, notes, values)
    return [marks[part.label] for part in parts]


@lru_cache(maxsize=1024)
def _in_marking_order(method: Method, *ask: str) -> list[tuple[int, AnswerType[Any, Any]]]:
    """Each part's place and type, with every part after those that it is worked out from."""
    asked = sorted(enumerate(map(method.named.__getitem__, ask)), key=lambda pair: method.order[pair[1]])
    return [(place, answer_type(one)) for place, one in asked]


def _unreadable(part: Part, typed: str, error: Unreadable) -> Mark:
    return Mark(part.label, typed, "", UNREADABLE, 0, error.cause, word=error.word, likely=error.likely)


def _rounding_note(status: Status, rounded: list[Finding], is_finished: bool) -> Note:
    """The values that were carried could give another part away, so they are shown only once all are right."""
    if status is IMPRECISE:
        return Note("rounded-roughly")
    carried = {q.symbol: value for one in rounded if one.carried for q, value in one.carried().items() if q.symbol}
    shown = ", ".join(f"{symbol} ≈ {exact.readable_text(value)}" for symbol, value in carried.items())
    return Note("rounded-early", shown) if shown and is_finished else Note("rounded-on-the-way")


def _earlier_step(verdict: Verdict, mistake: str | None) -> tuple[Note, ...]:
    """Where to look, if the mistake was made before this part: in m, for an intercept."""
    slips = [s for finding in verdict.findings.values() for s in finding.slips if s.code == mistake]
    origin = next((slip.origin for slip in slips), None)
    if isinstance(origin, Quantity) and origin not in verdict.findings and origin.symbol:
        return (Note("earlier-step", origin.symbol),)
    return ()


def echo(problem: Problem, part: Part, typed: str, vocabulary: Vocabulary) -> list[str]:
    """Each way in which an answer reads, without consulting the key; none if it is blank. Raises Unreadable."""
    if is_blank(typed):
        return []
    answer = type_of(problem, part)
    reading = answer.read(typed.strip(), part, partial(context_of, problem, part, vocabulary))
    return list(dict.fromkeys(answer.echo(reading)))
