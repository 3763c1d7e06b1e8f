"""Early rounding: the values that a right method reaches when earlier results are rounded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, product
from math import prod
from typing import NamedTuple

from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Formula, Quantity, Value, Working
from grader.maths.precision import Number, Precision

# How many places beyond the required precision each result may keep; None leaves it unrounded.
Levels = tuple[int | None, ...]

_PASSES: tuple[Levels, ...] = ((0,), (1,), (2,), (3,), (None, 0), (None, 1), (None, 0, 1, 2, 3, 4, 5))
_MAX_OPTIONS = 45  # values tried for one earlier result
_MAX_COMBINATIONS = 2000  # of those, in one formula
_MARGIN = Fraction(3, 2)  # on the first-order estimate of how far rounding can move a value
_UNBOUNDED = 10**9


class Route(NamedTuple):
    value: Exact
    carried: Mapping[Quantity, Value]  # the rounded values that went into the last step


def _is_start(quantity: Quantity, working: Working) -> bool:
    return quantity.formula is None or quantity in working.pins


def _rounded(
    quantity: Quantity, value: Value, precision: Precision, extra: int, total_places: int | None = None
) -> Value:
    """The value as a student might carry it on.

    Significant figures would round a total such as 1983 to 1980. Hardly anyone does that, and mixing it
    freely with other roundings would let near misses through. So it is tried only for a student who
    rounds every step, and who keeps at least `total_places` decimal places in a total.
    """
    if quantity.never_rounded:
        return value
    by_figures = precision.decimals is None
    if quantity.is_column:
        if quantity.formula is None:
            return value
        return tuple(
            [cell if by_figures and exact.is_decimal(cell) else precision.round(cell, extra) for cell in value]
        )
    if by_figures and quantity.totalled and total_places is not None:
        return exact.rounded(value, max(total_places, precision.places(value)))
    is_kept = quantity.formula is None or (by_figures and quantity.totalled)
    return value if is_kept and exact.is_decimal(value) else precision.round(value, extra)


class RoundedWorking(Working):
    """The working of a student who rounds every result to the required precision."""

    __slots__ = ("_exact", "_precision", "_total_places")

    def __init__(self, working: Working, precision: Precision, total_places: int = -_UNBOUNDED) -> None:
        super().__init__(working.givens)
        self._exact, self._precision, self._total_places = working, precision, total_places

    def __missing__(self, quantity: Quantity) -> Value:
        formula, unrounded = quantity.formula, self._exact
        if formula is None or quantity in unrounded.pins or all(self[q] is unrounded[q] for q in formula.uses):
            value = unrounded[quantity]
        else:
            value = formula.evaluate(self)
        carried = _rounded(quantity, value, self._precision, 0, self._total_places)
        self[quantity] = carried = value if carried is value or carried == value else carried
        return carried


def slack(formulas: Sequence[Formula], working: Working, precision: Precision) -> Exact:
    """How far early rounding could move the result. It only saves a search; it grants no tolerance."""
    errors: dict[Quantity, Exact] = {}

    def error(quantity: Quantity) -> Exact:
        if quantity not in errors:
            value = working[quantity]
            drift = 0 if _is_start(quantity, working) else max(map(spread, quantity.formulas))
            if (drift and not quantity.never_rounded) or _rounded(quantity, value, precision, 0) != value:
                size = max(map(abs, value)) if quantity.is_column else value
                drift += exact.shifted(5, -precision.places(size) - 1)
            errors[quantity] = drift
        return errors[quantity]

    def spread(formula: Formula) -> Exact:
        try:
            moving = [parent for parent in formula.uses if error(parent)]
            centre = formula.evaluate(working) if moving else 0
        except ArithmeticError:  # a route that this data rules out
            return 0
        return sum(_moved(formula, centre, working, parent, errors[parent]) for parent in moving)

    return _MARGIN * widest if (widest := max(map(spread, formulas))) else 0


def _moved(formula: Formula, centre: Value, working: Working, parent: Quantity, error: Exact) -> Exact:
    value = working[parent]
    working[parent] = tuple([cell + error for cell in value]) if parent.is_column else value + error
    try:
        moved = formula.evaluate(working)
    except ArithmeticError:
        return _UNBOUNDED
    finally:
        working[parent] = value
    gap: Exact = (
        max(abs(a - b) for a, b in zip(moved, centre, strict=True)) if formula.is_column else abs(moved - centre)
    )
    return exact.rounded(gap, 15) if exact.is_approximation(gap) else gap


def _first_different(values: Iterable[Value]) -> list[Value]:
    found: dict[Value, None] = {}
    for value in values:
        found[value] = None
        if len(found) == _MAX_OPTIONS:
            break
    return list(found)


def _first_few(options: list[list[Value]]) -> list[list[Value]]:
    """Shorten the longest lists, whose ends are the least likely, until few combinations remain."""
    while prod(map(len, options)) > _MAX_COMBINATIONS:
        longest = max(range(len(options)), key=lambda index: len(options[index]))
        options[longest] = options[longest][: len(options[longest]) * 4 // 5]
    return options


def _routes(formulas: Sequence[Formula], working: Working, precision: Precision, levels: Levels) -> Iterator[Route]:
    known: dict[Quantity, list[Value]] = {}
    trial = Working(working.givens)

    def carried(quantity: Quantity) -> list[Value]:
        if quantity not in known:
            if _is_start(quantity, working):
                values = [working[quantity]]
            else:
                values = _first_different(route.value for route in results(quantity.formulas))
            # A column worked from a rounded column is rounded alike or not at all.
            is_derived = quantity.is_column and len(values) > 1 and len(levels) > 2
            options = (
                value if level is None else _rounded(quantity, value, precision, level)
                for value in values
                for level in ((None,) if is_derived else levels)
            )
            known[quantity] = _first_different(options)
        return known[quantity]

    def results(formulas: Sequence[Formula]) -> Iterator[Route]:
        for formula in formulas:
            try:
                options = [carried(parent) for parent in formula.uses]
            except ArithmeticError:  # a route that this data rules out
                continue
            for values in product(*_first_few(options)):
                inputs = dict(zip(formula.uses, values, strict=True))
                trial.update(inputs)
                try:
                    yield Route(formula.evaluate(trial), inputs)
                except ArithmeticError:
                    continue

    return results(formulas)


def _all_rounded(formulas: Sequence[Formula], working: Working, precision: Precision) -> Iterator[Route]:
    for total_places in (-_UNBOUNDED,) if precision.decimals is not None else (-_UNBOUNDED, 0):
        rounded = RoundedWorking(working, precision, total_places)
        for formula in formulas:
            try:
                yield Route(formula.evaluate(rounded), {parent: rounded[parent] for parent in formula.uses})
            except ArithmeticError:
                continue


def all_rounded_values(formulas: Sequence[Formula], working: Working, precision: Precision) -> list[Exact]:
    return [route.value for route in _all_rounded(formulas, working, precision)]


def early_routes(formulas: Sequence[Formula], working: Working, precision: Precision) -> Iterator[Route]:
    """Every route that the marker tries, the commonest first."""
    yield from _all_rounded(formulas, working, precision)
    for levels in _PASSES:
        yield from _routes(formulas, working, precision, levels)


def _ending_in(typed: Number, routes: Iterable[Route], working: Working, precision: Precision) -> Route | None:
    for value, inputs in routes:
        if precision.accepts(typed, value):
            return Route(value, {q: v for q, v in inputs.items() if not q.is_column and v != working[q]})
    return None


def usual_route_to(
    typed: Number, formulas: Sequence[Formula], working: Working, precision: Precision, finer: bool = False
) -> Route | None:
    """The route that rounds every step alike, if it ends in the typed value. This is the quick search."""
    alike = (route for levels in _PASSES[1:3] if finer for route in _routes(formulas, working, precision, levels))
    return _ending_in(typed, chain(_all_rounded(formulas, working, precision), alike), working, precision)


def route_to(typed: Number, formulas: Sequence[Formula], working: Working, precision: Precision) -> Route | None:
    """Any route, rounding early, that ends in the typed value."""
    reach = slack(formulas, working, precision)
    for formula in formulas:
        with suppress(ArithmeticError):
            centre = formula.evaluate(working)
            if abs(typed.value - centre) <= reach + exact.shifted(1, -precision.places(centre)):
                return _ending_in(typed, early_routes(formulas, working, precision), working, precision)
    return usual_route_to(typed, formulas, working, precision)
