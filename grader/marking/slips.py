"""Slips: the wrong values that the named mistakes give for one quantity of one problem."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from grader.maths.calculator import Calculated, Rounding, rounder, shown
from grader.maths.formula import Formula, Operation, Quantity, Stage, Value, Working
from grader.maths.precision import Precision
from grader.problems.kind import Method, Mistake
from grader.problems.points import BY_HAND

DROPPED_POINT = "dropped-point"
_MOST_ROWS = 30  # in a longer table, one dropped point cannot be told from another


class Slip(NamedTuple):
    code: str
    origin: Quantity | int  # the quantity at which the mistake is made, or the row that is dropped
    values: tuple[Calculated, ...]  # unrounded; then with each step rounded, or by another formula
    pins: Mapping[Quantity, Value]  # what it leaves wrong further back, for later parts to follow from
    rivals: int = 1  # how many values the same mistake can give: one for each row, if a point is dropped
    is_subtle: bool = False


class RoundedWorking(Working):
    """The working of a student who rounds every mean, spread and result, by the taught formulas."""

    __slots__ = ("_round", "_unrounded")

    def __init__(self, working: Working, precision: Precision) -> None:
        super().__init__(working.givens, working.arithmetic)
        self._unrounded = working
        self._round: Callable[[Value], Value] = rounder(Rounding(precision.in_figures))

    def __missing__(self, quantity: Quantity) -> Value:
        formula = quantity.formula
        is_moved = formula and quantity not in self._unrounded.pins and _follows_a_rounding(formula)
        value = formula.evaluate(self) if formula and is_moved else self._unrounded[quantity]
        self[quantity] = value = self._round(value) if quantity.stage >= Stage.MEAN else value
        return value


@cache
def _follows_a_rounding(formula: Formula) -> bool:
    return any(q.stage >= Stage.MEAN or (q.formula and _follows_a_rounding(q.formula)) for q in formula.uses)


@cache
def _sources(method: Method, quantity: Quantity, answered: frozenset[Quantity]) -> tuple[list[Mistake], bool]:
    """The mistakes that first show in this quantity, its own first, and whether a dropped point does."""
    unanswered: set[Quantity] = set()
    pending = [quantity]
    while pending:
        formula = pending.pop().formula
        if formula and not (isinstance(formula, Operation) and formula.name == "count"):
            found = set(formula.uses) - answered - unanswered
            unanswered |= found
            pending += found
    own = [mistake for mistake in method.mistakes if mistake.quantity is quantity]
    inherited = [mistake for mistake in method.mistakes if mistake.quantity in unanswered and mistake.carries]
    # A right total does not show that every point went into the formula.
    totals = {q.totalled for one in unanswered | {quantity} if one.formula for q in one.formula.uses}
    return own + inherited, not (unanswered | totals).isdisjoint(method.rows)


class Slips:
    """Works out slips on a calculator's working, sharing what one problem's quantities have in common."""

    def __init__(self, method: Method, working: Working, carrying: Precision | None) -> None:
        """`carrying` is the precision to which students may round on the way, if they may."""
        self._method, self._working, self._carrying = method, working, carrying
        self._workings: dict[Mistake | int | None, tuple[dict[Quantity, Value], Working, Working | None]] = {}

    def of(self, quantity: Quantity, answered: frozenset[Quantity]) -> Iterator[Slip]:
        """Each slip, the likeliest first. Mistakes in `answered` quantities are caught there instead."""
        assert quantity.formula
        mistakes, can_drop = _sources(self._method, quantity, answered)
        for mistake in mistakes:
            try:
                if mistake.unless_zero is None or shown(mistake.unless_zero.evaluate(self._working)):
                    is_own = mistake.quantity is quantity
                    made = self._made(mistake.formula, None) if is_own else self._made(quantity.formula, mistake)
                    yield Slip(
                        mistake.code,
                        mistake.quantity,
                        *made,
                        is_subtle=mistake.is_subtle or (quantity.is_blurred and not is_own),
                    )
            except (ArithmeticError, KeyError):  # undefined here, or needs a total that was not given
                continue
        rows = len(self._working[self._method.rows[0]]) if can_drop and not self._working.pins else 0
        for row in range(rows if rows <= _MOST_ROWS else 0):
            try:
                values, pins = self._made(quantity.formula, row)
                values += self._made(quantity.longhand, row)[0] if quantity.longhand else ()
                yield Slip(DROPPED_POINT, row, values, pins, rows, quantity.is_blurred or rows > BY_HAND)
            except ArithmeticError:
                continue

    def _made(
        self, formula: Formula, after: Mistake | int | None
    ) -> tuple[tuple[Calculated, ...], dict[Quantity, Value]]:
        """The formula's values after an earlier mistake or a dropped row, and what that left wrong."""
        if after not in self._workings:
            right, pins = self._working, {}
            if isinstance(after, int):
                pins = {column: right[column][:after] + right[column][after + 1 :] for column in self._method.rows}
            elif after:
                pins = {after.quantity: after.formula.evaluate(right)}
            working = right.pinned(pins) if pins else right
            self._workings[after] = pins, working, self._carrying and RoundedWorking(working, self._carrying)
        pins, working, rounded = self._workings[after]
        value = shown(formula.evaluate(working))
        if rounded is None or not _follows_a_rounding(formula):
            return (value,), pins
        try:
            after_rounding = shown(formula.evaluate(rounded))
        except ArithmeticError:
            after_rounding = value
        return (value,) if after_rounding == value else (value, after_rounding), pins
