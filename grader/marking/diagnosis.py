"""Names the mistake that a wrong answer shows, unless the match could be chance."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from grader.marking.policy import INCORRECT
from grader.marking.script import Finding
from grader.marking.slips import Slip
from grader.marking.standard import Standard
from grader.maths import exact
from grader.maths.calculator import entered, read_off, unit_of
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Stage
from grader.maths.precision import Number, Precision, is_within_double
from grader.problems.kind import Choice

_MOST_SHIFTED = 6  # places by which a decimal point is taken to have slipped
UNITS_PER_RIVAL = 12
_FAR = Fraction(12, 100)


def named_mistake(
    quantity: Quantity, typed: Number, standard: Standard, right: list[Exact], matches: list[Slip]
) -> Finding:
    """The finding for a wrong answer. `right` is the key and what would follow through; `matches` give this answer.

    A mistake in this step explains it best, then a careless sign or point, then an earlier mistake.
    """
    is_choice = isinstance(quantity, Choice)
    telling = [slip for slip in matches if is_choice or _is_no_chance(slip, quantity, typed, standard, right)]
    if not is_choice and not (telling and telling[0].origin is quantity):
        for value in right:
            if careless := careless_slip(typed, value, standard):
                return Finding(INCORRECT, careless[1], careless[0], slips=tuple(matches))
    if not matches:
        return Finding(INCORRECT, typed.value, expected=right)
    slip = (telling or matches)[0]
    unrounded = read_off(standard.first_accepted(typed, slip.values) or 0)
    return Finding(
        INCORRECT,
        unrounded,
        slip.code if telling else None,
        slips=(slip, *(s for s in matches if s is not slip)),
    )


def _is_no_chance(slip: Slip, quantity: Quantity, typed: Number, standard: Standard, right: list[Exact]) -> bool:
    """Whether a slip that gives the typed number may be named as its cause."""
    if slip.origin is quantity and quantity.stage is Stage.KEPT:  # such as n − 2, with no arithmetic to slip in
        return True
    return spells_out(typed, standard, [slip]) or all(
        is_telling(typed, value, standard.precision, slip.rivals) for value in right
    )


def spells_out(typed: Number, standard: Standard, slips: Iterable[Slip]) -> bool:
    """Whether a slip gives the typed number to two more places than were asked for, which chance would not."""
    if typed.places is None or typed.places < standard.places + 2:
        return False
    centre, unit = entered(typed.value), unit_of(typed.places)
    low, high = centre - unit, centre + unit
    near = [value for slip in slips for value in slip.values if low <= value <= high]
    return any(exact.rounded(read_off(value), typed.places) == typed.value for value in near)


def is_telling(typed: Number, right: Exact, precision: Precision, rivals: int = 1) -> bool:
    """Whether an answer is too far from the right value to match a mistake by chance. 0.99 for 0.984 is not.

    Small slips of arithmetic land all around the right value, so the more values a mistake can give
    (`rivals`), the further away a match must be.
    """
    if typed.places is None or not is_within_double(typed.value, right):
        return True
    places = precision.places(right)
    shown = max(typed.places, exact.decimal_places(right, max(0, places)) or 0) if exact.is_decimal(right) else places
    gap = exact.absolute(typed.value - right)
    top, bottom = exact.scaled(gap, places)  # in units of the last place
    if top <= max(6, 3 * 10 ** max(0, places - shown)) * bottom:
        return False
    return top > UNITS_PER_RIVAL * rivals * bottom or gap > _FAR * exact.absolute(right)


def careless_values(right: Exact, most_shifted: int) -> Iterator[Exact]:
    """The right value with its sign lost, and with its decimal point moved."""
    yield -right
    for places in range(1, most_shifted + 1):
        yield from (exact.shifted(right, places), exact.shifted(right, -places))


def careless_slip(typed: Number, right: Exact, standard: Standard) -> tuple[str, Exact] | None:
    """The mistake's code and value, if the answer is right but for its sign or its decimal point."""
    top, bottom = typed.value.as_integer_ratio()
    right_top, right_bottom = right.as_integer_ratio()
    if not top or not right_top:
        return None
    if (top < 0) != (right_top < 0):
        return ("sign", -right) if standard.accepts(typed, -right) else None
    size, right_size = abs(top) * right_bottom, abs(right_top) * bottom
    larger, smaller = max(size, right_size), min(size, right_size)
    places = exact.magnitude(2 * larger // smaller)
    if not 0 < places <= _MOST_SHIFTED or abs(larger - smaller * 10**places) * 10 > larger:
        return None
    places = places if size > right_size else -places
    wrong, precision = exact.shifted(right, places), standard.precision
    is_shifted = precision.accepts(typed, wrong) or precision.accepts(typed.shifted(-places), right)
    return ("decimal-point", wrong) if is_shifted else None
