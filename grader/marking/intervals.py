"""The marker's verdicts as intervals of decimals, which is all that an LMS can compare.

No rule is restated here. The examiner says where the verdict might change, and is then asked there.
"""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from grader.marking.diagnosis import careless_values
from grader.marking.examiner import Examiner
from grader.marking.policy import CORRECT, INCORRECT, Status
from grader.marking.standard import Standard
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity
from grader.maths.precision import Number

_MOST_SHIFTED = 2  # places by which a slipped decimal point is looked for
_Verdict = tuple[Status, str | None]
_PLAIN_WRONG: _Verdict = INCORRECT, None


class Interval(NamedTuple):
    """Both ends are included."""

    low: Exact
    high: Exact
    status: Status
    mistake: str | None = None

    @property
    def centre(self) -> Exact:
        return exact.ratio(self.low + self.high, 2)

    @property
    def margin(self) -> Exact:
        return exact.ratio(self.high - self.low, 2)


def intervals(examiner: Examiner, quantity: Quantity) -> list[Interval]:
    """Where the verdict is other than plain wrong. The first interval that holds a number decides it."""
    standard = examiner.standard(quantity)
    precision, places = standard.precision, standard.places

    def verdict(value: Exact) -> _Verdict:
        finding = examiner.try_out(quantity, Number(value, exact.decimal_places(value, 60) or 0))
        return finding.status, finding.mistake

    marked = (standard.key, *examiner.landmarks(quantity), *careless_values(standard.key, _MOST_SHIFTED))
    notable = (
        value + side * exact.shifted(1, -precision.places(value) - 2)
        for value in marked
        for side in ((-1, 1) if value else (0,))
    )
    bands: list[Interval] = []
    points = set(_shortened(standard))
    for centre in sorted(set(map(precision.round, notable))):
        step = exact.shifted(1, -precision.places(centre) - 2)  # an LMS is told about two more places
        points.update((centre, centre - 50 * step, centre + 50 * step))
        found = verdict(centre + 11 * step)
        # The end further from zero belongs to the next rounding. A right answer may be typed in full, as 0.6149962.
        half, short = 50 * step, exact.shifted(step, -3) if found[0] is CORRECT else step
        low, high = centre - half + (0 if centre > 0 else short), centre + half - (0 if centre < 0 else short)
        if bands and bands[-1][2:] == found and low - bands[-1].high <= step:
            bands[-1] = bands[-1]._replace(high=high)
        elif found != _PLAIN_WRONG:
            bands.append(Interval(low, high, *found))
    points.update(precision.round(standard.key) + exact.shifted(side, -places) for side in (-1, 1))

    def banded(value: Exact) -> _Verdict:
        place = bisect_left(bands, value, key=attrgetter("high"))
        return bands[place][2:] if place < len(bands) and bands[place].low <= value else _PLAIN_WRONG

    exceptions = [Interval(p, p, *found) for p in sorted(points) if (found := verdict(p))[0] is not banded(p)[0]]
    return exceptions + bands


def _shortened(standard: Standard) -> Iterator[Exact]:
    """The key with fewer places than are asked for, rounded down and up."""
    key = standard.key
    for places in range(standard.places, min(0, -exact.magnitude(key)) - 2, -1):
        below = exact.shifted(key, places) // 1
        yield from (exact.shifted(below, -places), exact.shifted(below + 1, -places))
