"""Slips: the wrong values that the named mistakes give for one quantity of one problem."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from grader.marking.routes import RoundedWorking
from grader.maths.exact import Exact
from grader.maths.formula import Formula, Operation, Quantity, Value, Working
from grader.maths.precision import Precision
from grader.problems.kind import Method, Mistake

DROPPED_POINT = "dropped-point"
BILLION = 10**9
_MOST_ROWS = 30  # in a longer table, one dropped point cannot be told from another


class Slip(NamedTuple):
    code: str
    origin: str  # the quantity at which the mistake is made, or the row that is dropped
    nth: int  # which formula, where the quantity has several for this code
    value: Exact


@cache
def _sources(
    method: Method, quantity: Quantity, answered: frozenset[Quantity]
) -> tuple[list[tuple[int, Mistake]], bool]:
    """The mistakes that first show in this quantity, and whether a dropped point does."""
    unanswered: set[Quantity] = set()
    pending = [quantity]
    while pending:
        formula = pending.pop().formula
        if formula and not (isinstance(formula, Operation) and formula.name == "count"):
            found = set(formula.uses) - answered - unanswered
            unanswered |= found
            pending += found
    numbered = [
        (sum(earlier[:2] == mistake[:2] for earlier in method.mistakes[:place]), mistake)
        for place, mistake in enumerate(method.mistakes)
    ]
    own = [entry for entry in numbered if entry[1].quantity is quantity]
    inherited = [entry for entry in numbered if entry[1].quantity in unanswered and entry[1].carries]
    # A right total does not show that every point went into the formula.
    totals = {q.totalled for one in unanswered | {quantity} if one.formula for q in one.formula.uses}
    return own + inherited, not (unanswered | totals).isdisjoint(method.rows)


class Attempt(NamedTuple):
    """A mistaken way to a quantity: evaluate `formula` in `working`."""

    formula: Formula
    working: Working
    pins: dict[Quantity, Value]  # what the student goes on to believe


def _attempt(quantity: Quantity, mistake: Mistake, working: Working) -> Attempt:
    if mistake.quantity is quantity:
        return Attempt(mistake.formula, working, {})
    assert quantity.formula
    pins = {mistake.quantity: mistake.formula.evaluate(working)}
    return Attempt(quantity.formula, working.pinned(pins), pins)


def _without_row(method: Method, working: Working, row: int) -> tuple[Working, dict[Quantity, Value]]:
    pins = {column: working[column][:row] + working[column][row + 1 :] for column in method.rows}
    return working.pinned(pins), pins


class Foresight:
    """Works out the slips of one problem's quantities, sharing what they have in common."""

    def __init__(self, method: Method, working: Working) -> None:
        self._method, self._working = method, working
        self._dropped: dict[int, tuple[Working, dict[Quantity, Value]]] = {}

    def slips(self, quantity: Quantity, answered: frozenset[Quantity]) -> Iterator[tuple[Slip, Attempt]]:
        """Each slip, the likeliest first. Mistakes in `answered` quantities are caught there instead."""
        assert quantity.formula
        working = self._working
        mistakes, can_drop = _sources(self._method, quantity, answered)
        for nth, mistake in mistakes:
            try:
                if mistake.unless_zero is None or mistake.unless_zero.evaluate(working):
                    attempt = _attempt(quantity, mistake, working)
                    value = attempt.formula.evaluate(attempt.working)
                    yield Slip(mistake.code, mistake.quantity.name, nth, value), attempt
            except (ArithmeticError, KeyError):  # undefined here, or needs a total that was not given
                continue
        rows = len(working[self._method.rows[0]]) if can_drop else 0
        for row in range(rows if rows <= _MOST_ROWS else 0):
            if row not in self._dropped:
                self._dropped[row] = _without_row(self._method, working, row)
            without, pins = self._dropped[row]
            try:
                yield (Slip(DROPPED_POINT, str(row), 0, without[quantity]), Attempt(quantity.formula, without, pins))
            except ArithmeticError:
                continue

    def attempt(self, quantity: Quantity, slip: Slip) -> Attempt | None:
        """The way to a slip that was worked out when the paper was issued."""
        assert quantity.formula
        if slip.code == DROPPED_POINT:
            return Attempt(quantity.formula, *_without_row(self._method, self._working, int(slip.origin)))
        named = [m for m in self._method.mistakes if (m.code, m.quantity.name) == (slip.code, slip.origin)]
        return _attempt(quantity, named[slip.nth], self._working) if slip.nth < len(named) else None


def drift(slip: Slip, attempt: Attempt, precision: Precision) -> Exact:
    """How far the slip moves if the student also rounds each step."""
    try:
        gap: Exact = abs(attempt.formula.evaluate(RoundedWorking(attempt.working, precision)) - slip.value)
    except ArithmeticError:
        return 0
    return gap


def billionths(value: Exact) -> int:
    return -(-value.numerator * BILLION // value.denominator)


def pack(slips: Iterable[tuple[Slip, Exact]], precision: Precision) -> str:
    """Slips and their drifts as one short text, since a class has thousands and few are ever read."""
    records = []
    for slip, moved in slips:
        unit = 10 ** max(0, 9 - precision.places(slip.value))
        top, bottom = slip.value.as_integer_ratio()
        records.append(
            f"{top},{bottom},{unit + 2 * billionths(moved)},{int(moved > 0)},{slip.code},{slip.origin},{slip.nth}"
        )
    return " ".join(records)


def _unpacked(record: str) -> tuple[Slip, bool]:
    top, bottom, _, drifts, code, origin, nth = record.split(",")
    return Slip(code, origin, int(nth), Fraction(int(top), int(bottom))), drifts == "1"


def unpack(packed: str) -> list[tuple[Slip, bool]]:
    """Each slip, and whether early rounding moves it."""
    return list(map(_unpacked, packed.split()))


def near(packed: str, value: Exact) -> Iterator[tuple[Slip, bool]]:
    """Those of the packed slips that could explain this value."""
    top, bottom = value.as_integer_ratio()
    for record in packed.split():
        slip_top, slip_bottom, reach, _ = record.split(",", 3)
        denominator = int(slip_bottom)
        if abs(top * denominator - int(slip_top) * bottom) * BILLION <= int(reach) * denominator * bottom:
            yield _unpacked(record)
