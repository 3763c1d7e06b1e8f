"""A student's calculator: decimal arithmetic to 60 figures, for retracing rounded working quickly.

Keys never come from here. Run any use of it inside `with calculating():`.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache, lru_cache
from typing import NamedTuple

from grader.maths import exact, student_t
from grader.maths.exact import Exact
from grader.maths.formula import Arithmetic, Value, Working
from grader.maths.precision import Precision

Calculated = int | Decimal

_WORKED = Context(prec=60, Emax=3000, Emin=-3000)
_SHOWN = Context(prec=45)  # the other figures are guard digits, so that 1/3 × 3 is 1
_FUNCTIONS = Context(prec=40, Emax=3000, Emin=-3000)
_FEW = 100
_SMALLEST = -36  # a power of ten below which a result is what cancellation left of 0


def calculating() -> AbstractContextManager[Context]:
    return localcontext(_WORKED)


def entered(value: Exact) -> Calculated:
    """An exact value as the calculator holds it: 1/4 is 0.25."""
    return value if type(value) is int else _WORKED.divide(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def read_off(value: Calculated) -> Exact:
    """The reverse of `entered`: 0.25 is 1/4."""
    return exact.ratio(*value.as_integer_ratio())


@lru_cache(maxsize=256)
def unit_of(places: int) -> Decimal:
    """0.01, for 2 places."""
    return Decimal(1).scaleb(-places)


def size(value: Calculated) -> Calculated:
    """The absolute value."""
    return -value if value < 0 else value


def shown(value: Calculated) -> Calculated:
    """Without the guard digits, so that 1/3 × 3 is 1 and 1/3 × 3 − 1 is 0."""
    if isinstance(value, int):
        return value
    return _SHOWN.plus(value) if value.adjusted() > _SMALLEST else 0


def once_each(values: list[Calculated]) -> list[Calculated]:
    """Without repeats, in order. A long decimal is slow to hash, so a few values are compared instead."""
    if len(values) > _FEW:
        return list(dict.fromkeys(values))
    kept: list[Calculated] = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return kept


@lru_cache(maxsize=1024)
def _ln(value: Calculated) -> Decimal:
    if value <= 0:
        raise ArithmeticError("the logarithm of a number that is not positive")
    return _FUNCTIONS.ln(value)


@lru_cache(maxsize=1024)
def _exp(value: Calculated) -> Decimal:
    return _FUNCTIONS.exp(value)


def _power(base: Calculated, exponent: Calculated) -> Calculated:
    if exponent == int(exponent):
        return _WORKED.power(base, exponent) if exponent else 1
    return _exp(exponent * _ln(base))


CALCULATOR = Arithmetic(
    divide=_WORKED.divide,
    sqrt=_WORKED.sqrt,
    log=lambda value: _FUNCTIONS.divide(_ln(value), _ln(10)),
    ln=_ln,
    exp=_exp,
    power=_power,
    settle=shown,
    t_tail=student_t.tail,
    t_critical=student_t.critical,
    rounded=lambda value, places: Decimal(shown(value)).quantize(unit_of(places), ROUND_HALF_UP, _WORKED),
)


def calculator_working(givens: Mapping[str, Value]) -> Working:
    converted = {
        name: tuple(map(entered, value)) if isinstance(value, tuple) else entered(value)
        for name, value in givens.items()
    }
    return Working(converted, CALCULATOR)


class Rounding(NamedTuple):
    """How a student shortens a value. Rounding(Precision(), 1, ROUND_DOWN) makes 0.6059 into 0.605."""

    precision: Precision
    extra: int = 0  # places beyond the precision
    mode: str = ROUND_HALF_UP


@cache
def rounder(rounding: Rounding) -> Callable[[Calculated], Calculated]:
    precision, extra, mode = rounding
    show, keeps_whole = _SHOWN.plus, precision.decimals is not None
    units = {power: unit_of(precision.places_at(power) + extra) for power in range(_SMALLEST, -_SMALLEST)}

    def rounded(value: Calculated) -> Calculated:
        if keeps_whole and type(value) is int:
            return value
        value = show(value)
        unit = units.get(value.adjusted())
        return value.quantize(unit, mode, _WORKED) if unit else shown(value)

    return rounded
