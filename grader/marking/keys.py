"""Works out a problem's keys, and whether its numbers let every named mistake be told apart."""

from collections.abc import Iterable, Sequence
from functools import cache

from grader.marking import routes, slips
from grader.marking.policy import Policy
from grader.marking.slips import DROPPED_POINT, Attempt, Foresight, Slip
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Number, Precision
from grader.problems.kind import Choice, Line, Method, components
from grader.problems.problem import Key, Problem


class Unfair(Exception):
    """With these numbers a named mistake would earn marks, or look like another."""


# How much work_out_keys insists on: nothing; that every named mistake shows; that a dropped point does too.
ANY, MISTAKES_SHOW, ALL_SHOW = range(3)


def precision_for(value: Exact, policy: Policy) -> Precision:
    """An irrational key cannot always be typed exactly, so it keeps the default precision."""
    return Precision() if policy.precision.is_exact and exact.is_approximation(value) else policy.precision


@cache
def marked_quantities(method: Method, ask: tuple[str, ...]) -> tuple[tuple[Quantity, ...], frozenset[Quantity]]:
    """The quantities that need a key, and those whose own mistakes are caught where they are typed."""
    asked = [method.named[name] for name in ask]
    keyed = tuple(dict.fromkeys(quantity for part in asked for quantity in components(part)))
    lines_last = {part.slope for part in asked if isinstance(part, Line) and part.intercept in asked}
    return keyed, frozenset(keyed) - (lines_last - set(asked))


def work_out_keys(
    method: Method, working: Working, ask: tuple[str, ...], policy: Policy, fairness: int = ANY
) -> dict[str, Key]:
    keyed, answered = marked_quantities(method, ask)
    foresight = Foresight(method, working)
    found: list[tuple[Quantity, Precision, Exact, list[tuple[Slip, Attempt]]]] = []
    for quantity in keyed:
        value = working[quantity]
        precision = precision_for(value, policy)
        is_judged = fairness != ANY and not isinstance(quantity, Choice)
        foreseen, judged, twins = [], [], dict[tuple[int, int], Slip]()
        for entry in foresight.slips(quantity, answered):
            slip = entry[0]
            is_harmless = slip.value == value
            if not is_harmless:
                foreseen.append(entry)
            # An inherited mistake that changes nothing is harmless by the layout; the quantity's own is unfair.
            if (
                is_judged
                and (slip.origin == quantity.name or not is_harmless)
                and (fairness == ALL_SHOW or slip.code != DROPPED_POINT)
            ):
                _check_distinct(quantity, value, slip, precision, twins)
                judged.append(slip)
        slack: Exact = 0
        if policy.accepts_early_rounding and quantity.formula and not isinstance(quantity, Choice):
            slack = routes.slack(quantity.formulas, working, precision)
            usual = (
                routes.all_rounded_values(quantity.formulas, working, precision)
                if slack or not precision.decimals
                else []
            )
            if is_judged and (slack or usual):
                _check_apart(value, slack, usual, judged, precision)
            slack = max([slack, *(abs(other - value) for other in usual)])
        found.append((quantity, precision, slack, foreseen))

    keys = {}
    for quantity, precision, slack, foreseen in found:
        can_drift = policy.accepts_early_rounding and follows_a_result(quantity)
        drifts = [(slip, slips.drift(slip, attempt, precision) if can_drift else 0) for slip, attempt in foreseen]
        keys[quantity.name] = Key(str(working[quantity]), slips.billionths(slack), slips.pack(drifts, precision))
    return keys


@cache
def follows_a_result(quantity: Quantity) -> bool:
    """Whether the taught way to this quantity passes through anything that a student would round."""
    return quantity.formula is not None and any(
        parent.may_be_irrational
        or follows_a_result(parent)
        or not (parent.is_column or parent.totalled or parent.never_rounded)
        for parent in quantity.formula.uses
    )


def _check_distinct(
    quantity: Quantity, value: Exact, slip: Slip, precision: Precision, seen: dict[tuple[int, int], Slip]
) -> None:
    """A slip must earn nothing, and must not look like one of the quantity's own with another name."""
    places, slip_places = precision.places(value), precision.places(slip.value)
    units = exact.units(slip.value, slip_places)
    gap = abs((units if places == slip_places else exact.units(slip.value, places)) - exact.units(value, places))
    if gap <= 1 or (units % 10 == 0 and gap < 10**places) or not precision.decimals:
        rounded = exact.shifted(units, -slip_places)
        typed = Number(rounded, exact.decimal_places(rounded) or 0)  # with its trailing zeros dropped
        if not gap or precision.accepts(typed, value) or precision.is_coarse(typed, value):
            raise Unfair
    twin = seen.setdefault((units, slip_places), slip)
    if (
        twin.code != slip.code
        and twin.origin == quantity.name
        and (slip.origin == quantity.name or slip.code == DROPPED_POINT)
    ):
        raise Unfair


def _check_apart(
    value: Exact, slack: Exact, usual: Sequence[Exact], foreseen: Iterable[Slip], precision: Precision
) -> None:
    """No slip may lie where early rounding could lead."""
    places = precision.places(value)
    low, high = exact.units(value - slack, places), exact.units(value + slack, places)
    rounded = [exact.units(other, places) for other in usual]
    for slip in foreseen:
        units = exact.units(slip.value, places)
        if low <= units <= high or units in rounded:
            raise Unfair


def with_keys(problem: Problem, policy: Policy) -> Problem:
    """A problem from a student's own file, with the keys that the file leaves out."""
    ask = tuple(part.quantity for part in problem.parts)
    return problem._replace(keys=work_out_keys(problem.method, problem.working(), ask, policy))
