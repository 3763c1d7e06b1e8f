"""Whether a problem's numbers let each named mistake be seen, and told from the others."""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from itertools import product, starmap
from operator import sub

from grader.marking.diagnosis import UNITS_PER_RIVAL, is_telling
from grader.marking.routes import Routes
from grader.marking.slips import Slip
from grader.marking.standard import Standard
from grader.maths import exact
from grader.maths.calculator import Calculated, Rounding, entered, once_each, read_off, rounder, shown, size, unit_of
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Number, Precision


class Fairness(IntEnum):
    """How much a draw must satisfy."""

    ANY = 0
    MISTAKES_SHOW = 1  # every named mistake loses marks
    POINTS_SHOW = 2  # none lands too near the key to be named, and no dropped point rounds to the key
    ALL_SHOW = 3  # nor does a dropped point meet a route that rounds on the way


class Unfair(Exception):
    """With these numbers a named mistake would earn marks, or look like another."""


class Referee:
    """Checks one draw, cheap checks first, so that an unfair one is dropped early."""

    def __init__(self, calculator: Working, fairness: Fairness) -> None:
        self._calculator, self._fairness = calculator, fairness
        self._harmful: dict[Quantity, list[Calculated]] = {}
        self._slots: dict[Quantity, set[int]] = {}
        self._rows_shown: dict[int, bool] = {}

    def checked(self, quantity: Quantity, standard: Standard, slips: Iterable[Slip]) -> Iterator[Slip]:
        """Yields the slips. Raises Unfair at one that would pass for the key, or that gives what another does."""
        key, write = shown(entered(standard.key)), rounder(Rounding(standard.precision.in_figures))
        unit, seen = unit_of(standard.places), dict[Calculated, Slip]()
        harmful, is_strict = self._harmful.setdefault(quantity, []), self._fairness is Fairness.ALL_SHOW
        key_size, tens = size(key), 10 * unit

        def is_within(value: Calculated, reach: Calculated) -> bool:
            """A quick test that spares most slips an exact one. A value that is written shorter reaches further."""
            gap = size(value - key)
            return gap <= reach or (gap <= key_size and not value % tens)

        passing, confusing = 1 if standard.is_count else 2 * unit, (UNITS_PER_RIVAL + 1) * unit
        for slip in slips:
            if not slip.is_subtle and self._must_show(slip, is_harmless=slip.values[0] == key):
                written = list(map(write, slip.values))
                harmful += written if slip.rivals == 1 or is_strict else ()
                for value in written:
                    if is_within(value, passing) and _earns_marks(value, standard):
                        raise Unfair
                if (
                    slip.origin is quantity
                    and self._fairness >= Fairness.POINTS_SHOW
                    and is_within(written[0], confusing)
                    and _is_near(written[0], standard)
                ):
                    raise Unfair
                twin = seen.setdefault(written[0], slip)
                if twin.code != slip.code and twin.origin is quantity and (slip.origin is quantity or slip.rivals > 1):
                    raise Unfair
            yield slip
        self._slots[quantity] = standard.slots(harmful)

    def _must_show(self, slip: Slip, is_harmless: bool) -> bool:
        """Whether this slip must lose marks here. It `is_harmless` if it gives the key.

        A dropped point must show in the first answer that it changes. Any other mistake must show, unless it
        was made earlier and cancels out here: where Σt = 0, a wrong slope leaves the intercept right.
        """
        if isinstance(slip.origin, int):
            if self._fairness < Fairness.POINTS_SHOW or self._rows_shown.get(slip.origin):
                return False
            self._rows_shown[slip.origin] = not is_harmless
            return not is_harmless
        right = self._calculator
        is_cancelled = is_harmless and any(shown(value) != shown(right[q]) for q, value in slip.pins.items())
        return self._fairness >= Fairness.MISTAKES_SHOW and not is_cancelled

    def check_every_point_counts(self) -> None:
        if not all(self._rows_shown.values()):
            raise Unfair

    def check_clear_of(self, quantity: Quantity, reached: Collection[int]) -> None:
        """No mistake may end in a slot that rough rounding has `reached`, where it would earn part marks."""
        if not self._slots[quantity].isdisjoint(reached):
            raise Unfair

    def check_routes(self, quantity: Quantity, standard: Standard, routes: Routes, precision: Precision) -> None:
        """No right route may end on a mistake, or on the key to one figure, which would be marked imprecise."""
        reach, key = routes.reach(precision)[quantity], entered(standard.key)
        if not self._fairness or reach == 0:
            return
        one_figure = exact.rounded(standard.key, -exact.magnitude(standard.key))
        avoided = [entered(one_figure)] if standard.is_one_figure(Number(one_figure, 0)) else []
        avoided += self._harmful[quantity]
        unit = unit_of(standard.places)
        avoided = once_each([value for value in avoided if not reach or size(value - key) <= reach + unit])

        def clearance(ends: list[Calculated]) -> Calculated:
            """How far the nearest end is from rounding to an avoided value."""
            return min(map(abs, starmap(sub, product(ends, avoided))), default=unit) - unit / 2

        for habit in routes.fine(precision, quantity, lambda ends: max(clearance(ends), unit / 10)) if avoided else ():
            if clearance(routes.ends(habit)[quantity]) <= 0:
                raise Unfair


def _as_typed(written: Calculated) -> Number:
    value = read_off(written)
    return Number(value, exact.decimal_places(value) or 0)  # with its trailing zeros dropped


def _is_near(written: Calculated, standard: Standard) -> bool:
    key = entered(standard.key)
    return size(written - key) <= size(key) and not is_telling(_as_typed(written), standard.key, standard.precision)


def _earns_marks(written: Calculated, standard: Standard) -> bool:
    typed = _as_typed(written)
    if standard.is_count and exact.rounded(typed.value, 0) == exact.rounded(standard.key, 0):
        return True
    return standard.accepts(typed, standard.key) or standard.precision.is_coarse(typed, standard.key)
