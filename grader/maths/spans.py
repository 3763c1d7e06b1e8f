"""Interval arithmetic on the calculator, to bound how far rounding on the way can move a value.

A value that no rounding can have moved stays a plain number, which is far quicker.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache

from grader.maths.calculator import CALCULATOR, Calculated, Rounding, rounder, unit_of
from grader.maths.formula import Arithmetic, Value
from grader.maths.precision import Precision

_AT_A_TIE = Decimal("1e-9")  # enough to tip it, since a tie may be rounded either way


class UnboundedError(Exception):
    """Rounding could make a divisor 0, so there is no telling where the value ends."""


class Span:
    """Any number from `low` to `high`."""

    __slots__ = ("high", "low")

    def __init__(self, low: Calculated, high: Calculated) -> None:
        self.low, self.high = low, high

    def __add__(self, other: Value) -> Span:
        if type(other) is Span:
            return Span(self.low + other.low, self.high + other.high)
        return Span(self.low + other, self.high + other)

    def __sub__(self, other: Value) -> Span:
        low, high = ends(other)
        return Span(self.low - high, self.high - low)

    def __rsub__(self, other: Calculated) -> Span:
        return Span(other - self.high, other - self.low)

    def __mul__(self, other: Value) -> Span:
        if type(other) is not Span:
            return (
                Span(self.low * other, self.high * other) if other >= 0 else Span(self.high * other, self.low * other)
            )
        corners = self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high
        return Span(min(corners), max(corners))

    def __neg__(self) -> Span:
        return Span(-self.high, -self.low)

    def __abs__(self) -> Span:
        return self if self.low >= 0 else -self if self.high <= 0 else Span(0, max(-self.low, self.high))

    def __pow__(self, exponent: int) -> Span:
        base = self if exponent % 2 else abs(self)
        return Span(base.low**exponent, base.high**exponent)

    __radd__, __rmul__ = __add__, __mul__


def ends(value: Value) -> tuple[Calculated, Calculated]:
    return (value.low, value.high) if type(value) is Span else (value, value)


def covering(values: Iterable[Value]) -> Value:
    """The least span that holds them all."""
    lows, highs = zip(*map(ends, values), strict=True)
    low, high = min(lows), max(highs)
    return low if low == high else Span(low, high)


def _at_the_corners(function: Callable[..., Calculated]) -> Callable[..., Value]:
    """For a function that only rises or only falls with each argument."""

    def spanned(first: Value, *second: Value) -> Value:
        if type(first) is not Span and not (second and type(second[0]) is Span):
            return function(first, *second)
        try:
            if second:
                return covering([function(one, two) for one in ends(first) for two in ends(second[0])])
            return covering(map(function, ends(first)))
        except ArithmeticError:
            raise UnboundedError from None

    return spanned


def _divide(top: Value, bottom: Value) -> Value:
    if type(top) is not Span and type(bottom) is not Span:
        return CALCULATOR.divide(top, bottom)
    low, high = ends(bottom)
    if low <= 0 <= high:
        raise UnboundedError
    quotient = top * Span(CALCULATOR.divide(1, high), CALCULATOR.divide(1, low))
    return quotient if top else 0


@cache
def span_arithmetic(precision: Precision, is_worst_case: bool) -> Arithmetic:
    """Its `settle` widens a value to hold any rounding of it, to this precision or finer, or cut short finer.

    To 2 places, 2.913 becomes 2.910 to 2.914. In the worst case, whatever its digits, it is 2.908 to 2.918.
    """
    rounded = rounder(Rounding(precision))
    tenths = cache(lambda power: unit_of(precision.places_at(power) + 1))

    def settle(value: Value) -> Value:
        if type(value) is not Span and rounded(value) == value:
            return value
        low, high = ends(value)
        tenth = tenths(Decimal(max(-low, high)).adjusted())
        if is_worst_case:
            return Span(low - 5 * tenth, high + 5 * tenth)
        nudge = tenth * _AT_A_TIE
        return Span(min(low - tenth, rounded(low - nudge)), max(high + tenth, rounded(high + nudge)))

    names = ("sqrt", "log", "ln", "exp", "power", "t_tail", "t_critical", "rounded")
    return Arithmetic(_divide, settle=settle, **{name: _at_the_corners(getattr(CALCULATOR, name)) for name in names})
