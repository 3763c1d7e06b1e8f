"""A script: what a student has written so far for one problem, and what may be carried on from it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.marking.policy import CORRECT, FOLLOW_THROUGH, INCORRECT, Status
from grader.marking.slips import Slip
from grader.marking.standard import Standard
from grader.maths import exact
from grader.maths.calculator import Calculated, Rounding, entered, once_each, rounder
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Value
from grader.maths.precision import Number
from grader.problems.kind import Choice


class Finding(NamedTuple):
    """The examiner's verdict on one number."""

    status: Status
    value: Exact  # what the student probably had before rounding it
    mistake: str | None = None
    carried: Callable[[], Mapping[Quantity, Exact]] | None = None  # finds the values rounded on the way, if any were
    slips: tuple[Slip, ...] = ()  # those that give this number, even if it is too near the key to name one
    alike: Sequence[Calculated] = ()  # other values that the student may have had
    expected: Sequence[Exact] = ()  # for a plain wrong answer: the key, and what would have followed through


class Answer(NamedTuple):
    quantity: Quantity
    typed: Number
    standard: Standard
    finding: Finding


def _fillers_among(written: Iterable[tuple[Quantity, Exact]], right: Collection[Quantity]) -> set[tuple[int, int]]:
    """Numbers that only fill boxes, as ratios: a 5 that is wrong in three parts, or in both of two."""
    places: dict[tuple[int, int], set[Quantity]] = {}
    for quantity, value in written:
        if not quantity.hidden:
            places.setdefault(value.as_integer_ratio(), set()).add(quantity)
    enough = min(3, max(2, len({quantity for some in places.values() for quantity in some})))
    return {value for value, quantities in places.items() if len(quantities.difference(right)) >= enough}


class Script:
    __slots__ = ("_fillers", "_written", "answers", "skipped")

    def __init__(self, written: Collection[tuple[Quantity, Exact]]) -> None:
        """`written` is every number that the student gave for the problem, judged yet or not."""
        self._written = written
        self._fillers: set[tuple[int, int]] | None = None
        self.answers: list[Answer] = []
        self.skipped: list[Quantity] = []

    def bears_on(self, quantity: Quantity) -> bool:
        """Whether anything written or skipped so far could change the verdict on this quantity."""
        return any(
            answer.quantity is quantity or answer.quantity in quantity.ancestors or answer.finding.slips
            for answer in self.answers
        ) or not quantity.ancestors.isdisjoint(self.skipped)

    def behind(self, quantity: Quantity) -> list[Answer]:
        """The answers from which this quantity is worked out."""
        ancestors = quantity.ancestors
        return [answer for answer in self.answers if answer.quantity in ancestors]

    def can_carry(self, answer: Answer) -> bool:
        """A wrong value is carried only if it is possible, leaves work to do, and is not typed everywhere."""
        quantity, value, status = answer.quantity, answer.typed.value, answer.finding.status
        if status is CORRECT:
            return True
        if not value and (status is not FOLLOW_THROUGH or quantity.zero_removes_work):
            return False
        is_possible = (quantity.least is None or quantity.least <= value) and (
            quantity.greatest is None or value <= quantity.greatest
        )
        if self._fillers is None:
            right = [one.quantity for one in self.answers if one.finding.status is CORRECT]
            self._fillers = _fillers_among(self._written, right)
        return is_possible and value.as_integer_ratio() not in self._fillers

    def wrote(self, answers: Iterable[Answer], roundings: Sequence[Rounding] = ()) -> dict[Quantity, list[Value]]:
        """The values with which the student can have carried on: 0.61 as typed, then the 23/38 behind it.

        A wrong answer that cannot be carried gives no values. The key never stands in for it.
        """
        values: dict[Quantity, list[Calculated]] = {}
        for answer in answers:
            own = []
            if self.can_carry(answer):
                unrounded = entered(answer.finding.value)
                own = [
                    entered(answer.typed.value),
                    unrounded,
                    *answer.finding.alike,
                    *(rounder(way)(unrounded) for way in roundings),
                ]
            values[answer.quantity] = once_each([*own, *values.get(answer.quantity, ())])
        return values

    def typed_for(self, name: str) -> list[Value]:
        return [entered(value) for quantity, value in self._written if quantity.name == name]

    def shows_method(self) -> bool:
        """Whether anything so far earned marks, or looks like a slip rather than a guess."""
        return any(
            finding.status is not INCORRECT
            or finding.mistake
            or finding.slips
            or any(_resembles(typed, value) for value in finding.expected)
            for quantity, typed, _, finding in self.answers
            if not quantity.hidden and not isinstance(quantity, Choice)
        )


def _resembles(typed: Number, key: Exact) -> bool:
    """Within a quarter of the key, or the key with one digit wrong or two swapped: 8.56 or 5.36 for 3.56."""
    if 4 * exact.absolute(typed.value - key) <= exact.absolute(key):
        return True
    if typed.places is None:
        return False
    digits, right = (str(abs(exact.units(value, typed.places))) for value in (typed.value, key))
    if len(digits) != len(right) or len(right) < 2:
        return False
    differing = sum(one != other for one, other in zip(digits, right, strict=True))
    return differing == 1 or (differing == 2 and sorted(digits) == sorted(right))
