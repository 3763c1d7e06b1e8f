"""The precision rule: whether a typed number is a right rounding of a value."""

import re
from typing import NamedTuple

from grader.errors import InputError
from grader.maths import exact
from grader.maths.exact import Exact

FULL_FIGURES = 10  # what a calculator or spreadsheet shows of a value that it did not round


class Number(NamedTuple):
    """A typed value. A decimal has `places`; a fraction or surd has none and gets no tolerance."""

    value: Exact
    places: int | None = None

    def __str__(self) -> str:
        if self.places is not None:
            return exact.decimal_text(self.value, self.places)
        return str(self.value) if exact.is_printable(self.value, 10**7) else exact.approximate_text(self.value, 8)

    def shifted(self, places: int) -> "Number":
        moved = None if self.places is None else self.places - places
        return Number(exact.shifted(self.value, places), moved)


def is_rounding(typed: Exact, value: Exact, places: int) -> bool:
    """Whether `typed` is within half a unit of the last place, so that at a tie either neighbour is."""
    top, bottom = typed.as_integer_ratio()
    value_top, value_bottom = value.as_integer_ratio()
    gap, scale = 2 * abs(top * value_bottom - value_top * bottom), bottom * value_bottom
    return bool(gap * 10**places <= scale if places >= 0 else gap <= scale * 10**-places)


def is_within_double(typed: Exact, value: Exact) -> bool:
    """Whether `typed` is from half the value to twice it, and not 0."""
    top, bottom = typed.as_integer_ratio()
    value_top, value_bottom = value.as_integer_ratio()
    size, value_size = top * value_bottom, value_top * bottom
    return size * value_size > 0 and abs(value_size) <= 2 * abs(size) <= 4 * abs(value_size)


class Precision(NamedTuple):
    """At least so many decimal places and significant figures. With neither, answers are exact."""

    decimals: int | None = 2
    figures: int | None = 2

    @classmethod
    def named(cls, name: str) -> "Precision":
        compact = re.sub(r"[\s.]", "", name.lower())
        if compact in ("default", "exact"):
            return cls() if compact == "default" else cls(None, None)
        match = re.fullmatch(r"(?:(\d)dp)?[,+]?(?:([1-9])sf)?", compact)
        if not compact or not match:
            raise InputError(f"'{name}' is not a precision. Write it like 2dp, 3sf, 2dp+3sf or exact.")
        return cls(*(None if digits is None else int(digits) for digits in match.groups()))

    @property
    def is_exact(self) -> bool:
        return self.decimals is None and self.figures is None

    @property
    def in_figures(self) -> "Precision":
        """The same, but with "exact" as the figures that a decimal then needs."""
        return Precision(None, FULL_FIGURES) if self.is_exact else self

    def places(self, value: Exact) -> int:
        """The fewest decimal places that an answer for this value must be right to."""
        decimals, figures = self
        if figures is None:
            return FULL_FIGURES - 1 - exact.magnitude(value) if decimals is None else decimals
        top, bottom = value.as_integer_ratio()
        if decimals is not None and decimals >= figures and 10 * abs(top) >= bottom:  # the usual case
            return decimals
        return self.places_at(exact.magnitude(value))

    def places_at(self, magnitude: int) -> int:
        """The same, for a value whose first digit is worth 10 to this power."""
        decimals, figures = self if self.figures or self.decimals is not None else self.in_figures
        if figures is None:
            return decimals or 0
        return figures - 1 - magnitude if decimals is None else max(decimals, figures - 1 - magnitude)

    def round(self, value: Exact, extra: int = 0) -> Exact:
        if value.denominator == 1 and self.decimals is not None:
            return value
        return exact.rounded(value, self.places(value) + extra)

    def accepts(self, typed: Number, value: Exact) -> bool:
        """Whether `typed` is the value or a rounding of it. For 23/38, 0.61, 0.605 and 0.609 are; 0.6 is not."""
        if typed.places is None:
            return exact.same(typed.value, value)
        required = self.places(value)
        top, bottom = typed.value.as_integer_ratio()
        value_top, value_bottom = value.as_integer_ratio()
        gap, scale = abs(top * value_bottom - value_top * bottom), bottom * value_bottom
        if not gap:
            return True
        if gap * 10**required > scale if required >= 0 else gap > scale * 10**-required:  # over a unit away
            return False
        typed_units = exact.units(typed.value, required)
        if typed_units == exact.units(value, required) or is_rounding(typed.value, value, max(typed.places, required)):
            return True
        # The lower neighbour at a tie, written with trailing zeros.
        return exact.shifted(typed_units, -required) == typed.value and is_rounding(typed.value, value, required)

    def is_coarse(self, typed: Number, value: Exact) -> bool:
        """Whether `typed` is the value rounded too roughly, or cut short after two figures or more.

        For 1.925, `2` and `1.9` are, and `1` is not.
        """
        if typed.places is None or (typed.places > 0 and not is_rounding(typed.value, value, typed.places - 1)):
            return False
        if not is_within_double(typed.value, value):
            return False
        places, first = typed.places, exact.magnitude(value)
        if self.decimals is None and self.figures is not None:  # 1200 may be two figures of 1234
            while places <= 0 and -places < first - 1 and typed.value % 10 ** (1 - places) == 0:
                places -= 1
        if places < -first:  # no significant figure is left, unless the first rounds up to ten
            return typed.value == exact.rounded(value, -first)
        if is_rounding(typed.value, value, places):
            return True
        top, bottom = exact.scaled(exact.absolute(value), places)
        return abs(exact.units(typed.value, places)) == top // bottom >= 10
