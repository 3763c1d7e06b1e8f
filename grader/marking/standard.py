"""What one typed number is compared with: the key, and the precision that it must reach."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from grader.answers import Vocabulary
from grader.maths import exact
from grader.maths.calculator import Calculated, entered, once_each, read_off, shown, unit_of
from grader.maths.exact import Exact
from grader.maths.precision import Number, Precision
from grader.problems.problem import Data

_HALF, _OVER_HALF = Decimal("0.5"), Decimal("0.501")
_is_count = lru_cache(maxsize=1024)(Vocabulary.is_count)


def counts_things(column: str, headings: Mapping[str, str], data: Data, vocabulary: Vocabulary) -> bool:
    """Whether a column counts whole things, such as people."""
    return (
        column in headings
        and _is_count(vocabulary, headings[column])
        and {".", "/"}.isdisjoint("".join(data.get(column, "")))
    )


class Standard(NamedTuple):
    key: Exact
    precision: Precision
    places: int  # that the key needs
    is_count: bool  # so the nearest whole number passes too: 52 people for 51.70

    @classmethod
    def of(cls, key: Exact, precision: Precision, is_count: bool = False) -> "Standard":
        return cls(key, precision, precision.places(key), is_count)

    def accepts(self, typed: Number, value: Exact) -> bool:
        if self.precision.accepts(typed, value):
            return True
        return self.is_count and typed.value.denominator == 1 and 2 * exact.absolute(typed.value - value) <= 1

    def is_one_figure(self, typed: Number) -> bool:
        """Whether the answer is the key to a single figure. 0.60 for 23/38 is, whichever route may end there too."""
        return typed.value == exact.rounded(self.key, -exact.magnitude(self.key)) and not self.accepts(typed, self.key)

    def leeway(self, typed: Number) -> Calculated:
        """A value further than this from the typed number is not accepted."""
        return 1 if self.is_count and not typed.places else unit_of(self.precision.places(typed.value))

    def window(self, typed: Number) -> tuple[Calculated, Calculated]:
        """The typed number passes for no value outside these two."""
        centre, leeway = Decimal(entered(typed.value)), self.leeway(typed)
        low, high = centre - leeway, centre + leeway
        if self.is_count or low * high <= 0 or low.adjusted() != high.adjusted():
            return low, high  # the places that a value needs may change in between
        written = (centre / leeway).to_integral_value(ROUND_HALF_UP) * leeway
        around_written, around_centre = leeway * _OVER_HALF, min(leeway, unit_of(typed.places or 0)) * _OVER_HALF
        return (
            min(written - around_written, centre - around_centre),
            max(written + around_written, centre + around_centre),
        )

    def accepted(self, typed: Number, values: Iterable[Calculated]) -> Iterator[Calculated]:
        """Those of these values for which the typed number would pass."""
        low, high = self.window(typed)
        near = once_each([shown(value) for value in values if low <= value <= high])
        return (value for value in near if self.accepts(typed, read_off(value)))

    def first_accepted(self, typed: Number, values: Iterable[Calculated]) -> Calculated | None:
        return next(self.accepted(typed, values), None)

    def gap_to_new_slot(self, values: Iterable[Calculated]) -> Calculated:
        """How far one of these values must move, at least, to round to what none of them does."""
        unit = unit_of(self.places)
        scaled = [value / unit for value in values]
        if any(self.precision.places_at((unit * (abs(value) - 1)).adjusted()) != self.places for value in scaled):
            return 0  # slots change their size at a power of ten
        held = set(map(round, scaled))
        edges = [slot + side * _HALF for slot in held for side in (-1, 1) if slot + side not in held]
        return unit * min([abs(value - edge) for value in scaled for edge in edges], default=0)

    def slot(self, value: Exact) -> int:
        """Where a typed number falls in a key's index: 0.8163 is slot 82, if the key needs 2 places."""
        own = self.precision.places(value)
        return exact.units(value if own == self.places else exact.rounded(value, own), self.places)

    def slots(self, values: Iterable[Calculated]) -> set[int]:
        """Every slot that an accepted answer for one of these values could fall in, counts apart."""
        decimals, written = list(map(Decimal, values)), set[tuple[int, int]]()
        places = {power: self.precision.places_at(power) for power in set(map(Decimal.adjusted, decimals))}
        for value in decimals:
            own = places[value.adjusted()]
            tenths = round(value.scaleb(own + 1))
            written.update((((tenths + 4) // 10, own), ((tenths + 5) // 10, own)))  # these differ only near a tie
        return {units if own == self.places else self.slot(exact.shifted(units, -own)) for units, own in written}
