"""Exact values: rounding, and their text.

A value is an int or a Fraction. An irrational one is a Fraction good to DIGITS significant
figures, far more than any verdict can depend on.
"""

from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt, log10

Exact = int | Fraction

DIGITS = 50
_MOST_DIGITS, _MOST_BITS = 3000, 10_000
_CONTEXT = Context(prec=DIGITS)
_AGREEMENT = 10**36  # irrational values that agree to this many parts are the same value
_LONG = 10**24  # only an approximation has a denominator this large


def ratio(top: Exact, bottom: Exact) -> Exact:
    """top / bottom, as an int where it is whole, since ints are far quicker."""
    if type(top) is int and type(bottom) is int:
        return Fraction(top, bottom) if top % bottom else top // bottom
    value = top / bottom
    assert isinstance(value, Fraction)
    return value.numerator if value.denominator == 1 else value


def absolute(value: Exact) -> Exact:
    return -value if value.numerator < 0 else value


def _digits(whole: int) -> str:
    """str() refuses thousands of digits, which an exact polynomial fit can run to."""
    return str(whole) if whole.bit_length() < _MOST_BITS else f"{Decimal(whole):f}"


def _whole(digits: str) -> int:
    return int(digits) if len(digits) < _MOST_DIGITS else int(Decimal(digits))


def fraction_text(value: Exact) -> str:
    """Such as 23/38 or 7."""
    top, bottom = value.as_integer_ratio()
    return _digits(top) if bottom == 1 else f"{_digits(top)}/{_digits(bottom)}"


def parse(text: str) -> Exact:
    """Read text that this module wrote."""
    if "/" in text:
        top, bottom = text.split("/")
        return Fraction(_whole(top), _whole(bottom))
    if "." in text:
        return Fraction(int(text.replace(".", "")), 10 ** (len(text) - text.index(".") - 1))
    return _whole(text)


def shifted(value: Exact, places: int) -> Exact:
    """value × 10^places."""
    return ratio(*scaled(value, places))


def magnitude(value: Exact) -> int:
    """The power of ten of the first significant digit; 0 for zero."""
    top, bottom = value.as_integer_ratio()
    top = abs(top)
    if top == 0:
        return 0
    if top >= bottom:
        return len(_digits(top // bottom)) - 1
    return -len(_digits((bottom - 1) // top))


def scaled(value: Exact, places: int) -> tuple[int, int]:
    """The numerator and denominator of value × 10^places, unreduced."""
    top, bottom = value.as_integer_ratio()
    return (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)


def units(value: Exact, places: int) -> int:
    """The value in units of the last decimal place, rounded half away from zero."""
    top, bottom = value.as_integer_ratio()
    top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
    return (2 * top + bottom) // (2 * bottom) if top >= 0 else -((bottom - 2 * top) // (2 * bottom))


def rounded(value: Exact, places: int) -> Exact:
    if places >= 0 and 10**places % value.denominator == 0:
        return value
    return shifted(units(value, places), -places)


def decimal_places(value: Exact, most: int = 20) -> int | None:
    """The length of the value's decimal expansion, if it ends within `most` places."""
    bottom = value.denominator
    if 10**most % bottom:
        return None
    places = 0
    while 10**places % bottom:
        places += 1
    return places


def is_decimal(value: Exact) -> bool:
    return 10**20 % value.denominator == 0


def decimal_text(value: Exact, places: int) -> str:
    count = units(value, places)
    if places <= 0:
        return _digits(count * 10**-places)
    digits = _digits(abs(count)).zfill(places + 1)
    return f"{'-' if count < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def text(value: Exact) -> str:
    """The value exactly: a decimal where that ends soon enough, else a fraction."""
    if value.denominator == 1:
        return fraction_text(value)
    places = decimal_places(value)
    if places is None:
        return fraction_text(value)
    decimal = decimal_text(value, places)
    return decimal if places <= 8 or len(decimal) <= len(fraction_text(value)) else fraction_text(value)


def approximate_text(value: Exact, figures: int = 5, places: int = 2) -> str:
    """A decimal with at least so many significant figures and decimal places."""
    return decimal_text(value, max(places, figures - 1 - magnitude(value)))


def is_printable(value: Exact, largest_denominator: int = 10**4) -> bool:
    """Whether the exact value is short enough for a person to read."""
    return value.denominator < largest_denominator or decimal_places(value, 12) is not None


def is_approximation(value: Exact) -> bool:
    return value.denominator >= _LONG


def readable_text(value: Exact) -> str:
    """Exactly if that is short, as 23/38 is, or else to six figures or more: 1.41421."""
    return text(value) if is_printable(value) else approximate_text(value, 6)


def same(first: Exact, second: Exact) -> bool:
    """Equality that also holds between two approximations of one irrational value."""
    if first == second:
        return True
    if first.denominator < _LONG and second.denominator < _LONG:
        return False
    return absolute(first - second) * _AGREEMENT <= max(absolute(first), absolute(second))


def settled(value: Exact) -> Exact:
    """The rational that an approximation stands for, such as (√2)², or else the approximation."""
    if value.denominator < _LONG:
        return value
    simple = Fraction(value).limit_denominator(10**14)
    return ratio(simple, 1) if same(simple, value) else value


def _decimal(value: Exact) -> Decimal:
    return _CONTEXT.divide(value.numerator, value.denominator)


def in_decimals(function: Callable[[Decimal, Decimal], Decimal]) -> Callable[[Exact, Exact], Exact]:
    """A function of two Decimals, such as student_t.tail, as one of two exact values."""
    return lambda first, second: Fraction(_CONTEXT.plus(function(_decimal(first), _decimal(second))))


def square_root(value: Exact) -> Exact:
    top, bottom = value.as_integer_ratio()
    if top < 0:
        raise ArithmeticError("the root of a negative number")
    root = isqrt(top * bottom)
    return ratio(root, bottom) if root * root == top * bottom else Fraction(_CONTEXT.sqrt(_decimal(value)))


@lru_cache(maxsize=1024)
def logarithm(value: Exact) -> Exact:
    """The logarithm to base 10."""
    if value <= 0:
        raise ArithmeticError("the logarithm of a number that is not positive")
    return Fraction(_CONTEXT.log10(_decimal(value)))


def natural_logarithm(value: Exact) -> Exact:
    return ratio(logarithm(value), logarithm(E))


def exponential(value: Exact) -> Exact:
    return power(E, value)


def power(base: Exact, exponent: Exact) -> Exact:
    if base and abs(exponent * (log10(abs(base.numerator)) - log10(base.denominator))) > _MOST_DIGITS:
        raise OverflowError("a power too large to work with")
    if exponent.denominator == 1 and absolute(exponent) <= 100 and base.denominator < _LONG:
        return ratio(Fraction(base) ** exponent.numerator, 1)
    if exponent == Fraction(1, 2):
        return square_root(base)
    return Fraction(_CONTEXT.power(_decimal(base), _decimal(exponent)))


E = Fraction(_CONTEXT.exp(1))
