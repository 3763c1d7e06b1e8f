"""Whether a problem's numbers let each named mistake be seen, and told from the others."""

from collections.abc import Sequence
from enum import IntEnum

from grader.marking.slips import DROPPED_POINT, Slip
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity
from grader.maths.precision import Number, Precision


class Fairness(IntEnum):
    """How much a draw must satisfy."""

    ANY = 0
    MISTAKES_SHOW = 1  # every named mistake loses marks
    ALL_SHOW = 2  # so does dropping any one point


class Unfair(Exception):
    """With these numbers a named mistake would earn marks, or look like another."""


class Referee:
    """Checks one quantity's slips as they are worked out, so that an unfair draw is dropped early."""

    def __init__(self, quantity: Quantity, key: Exact, precision: Precision, fairness: Fairness) -> None:
        self._name, self._key, self._precision, self._fairness = quantity.name, key, precision, fairness
        self._places = precision.places(key)
        self._key_units = exact.units(key, self._places)
        self._seen: dict[tuple[int, int], Slip] = {}
        self._slip_units: list[int] = []

    def check(self, slip: Slip) -> None:
        is_own, is_dropped = slip.origin == self._name, slip.code == DROPPED_POINT
        if self._fairness < (Fairness.ALL_SHOW if is_dropped else Fairness.MISTAKES_SHOW):
            return
        if not is_own and slip.value == self._key:  # the layout makes an earlier mistake harmless here
            return
        precision, places = self._precision, self._precision.places(slip.value)
        units = exact.units(slip.value, places)
        self._slip_units.append(units if places == self._places else exact.units(slip.value, self._places))
        gap = abs(self._slip_units[-1] - self._key_units)
        if gap <= 1 or (units % 10 == 0 and gap < 10**self._places) or not precision.decimals:
            rounded = exact.shifted(units, -places)
            typed = Number(rounded, exact.decimal_places(rounded) or 0)  # with its trailing zeros dropped
            if not gap or precision.accepts(typed, self._key) or precision.is_coarse(typed, self._key):
                raise Unfair
        twin = self._seen.setdefault((units, places), slip)
        if twin.code != slip.code and twin.origin == self._name and (is_own or is_dropped):
            raise Unfair

    def check_clear_of_early_rounding(self, slack: Exact, usual: Sequence[Exact]) -> None:
        low, high = (exact.units(end, self._places) for end in (self._key - slack, self._key + slack))
        reached = [exact.units(value, self._places) for value in usual]
        for top, bottom in (exact.scaled(value, self._places) for value in usual):
            if 2 * (top % bottom) == bottom:  # at a tie, either neighbour passes
                reached += (top // bottom, top // bottom + 1)
        if any(low <= units <= high or units in reached for units in self._slip_units):
            raise Unfair
