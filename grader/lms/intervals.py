"""The marker's verdicts as intervals of decimals, which is all that an LMS can compare."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from grader.marking import routes, slips
from grader.marking.policy import CORRECT, IMPRECISE, INCORRECT, Policy
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Number, Precision
from grader.problems.problem import Problem


class Interval(NamedTuple):
    """Both ends are included."""

    low: Exact
    high: Exact
    status: str
    mistake: str | None = None

    @property
    def centre(self) -> Exact:
        return exact.ratio(self.low + self.high, 2)

    @property
    def margin(self) -> Exact:
        return exact.ratio(self.high - self.low, 2)


def decimal(value: Exact) -> str:
    return exact.decimal_text(value, exact.decimal_places(value, 60) or 0)


def _accepted(values: Iterable[Exact], precision: Precision) -> list[tuple[Exact, Exact]]:
    """The decimals that pass as a rounding of any of these values, as few intervals as possible."""
    reaches_edge: dict[tuple[int, int], bool] = {}
    ties = set()
    for value in values:
        places = precision.places(value)
        count, finer = exact.units(value, places), abs(exact.units(value, places + 1))
        reaches_edge[count, places] = finer == 10 * abs(count) + 5 or reaches_edge.get((count, places), False)
        if finer == 10 * abs(count) - 5 and exact.rounded(value, places + 1) == value:
            ties.add(exact.shifted(count - (1 if count > 0 else -1), -places))
    spans: list[tuple[Exact, Exact, Exact]] = [(tie, tie, 0) for tie in ties]  # the nearer neighbour passes too
    for (count, places), at_edge in reaches_edge.items():
        # The end further from zero belongs to the next rounding, unless a value rounds to that very end.
        outer = 50 if at_edge else 49
        low, high = 100 * count - (50 if count > 0 else outer), 100 * count + (50 if count < 0 else outer)
        spans.append((exact.shifted(low, -places - 2), exact.shifted(high, -places - 2), exact.shifted(1, -places - 2)))
    merged: list[tuple[Exact, Exact]] = []
    for start, end, gap in sorted(spans):
        if merged and start - merged[-1][1] <= gap:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def right_intervals(problem: Problem, quantity: Quantity, working: Working, policy: Policy) -> list[Interval]:
    """Every right rounding and early-rounding route. The one that holds the key comes first."""
    key = problem.keys[quantity.name]
    values = [exact.parse(key.value)]
    if key.slack:
        values += (route.value for route in routes.early_routes(quantity.formulas, working, policy.precision))
    spans = _accepted(values, policy.precision)
    return sorted((Interval(*span, CORRECT) for span in spans), key=lambda i: not i.low <= values[0] <= i.high)


def _coarse_values(value: Exact, precision: Precision) -> Iterator[Exact]:
    for places in range(precision.places(value), -exact.magnitude(value) - 1, -1):
        truncated = exact.shifted(int(exact.shifted(value, places)), -places)
        for candidate in (exact.rounded(value, places), truncated):
            if precision.is_coarse(Number(candidate, exact.decimal_places(candidate) or 0), value):
                yield candidate


def wrong_intervals(
    problem: Problem, quantity: Quantity, working: Working, policy: Policy, right: list[Interval]
) -> list[Interval]:
    """Imprecise answers and named mistakes, in the marker's order, each clear of all before it."""
    key, precision = problem.keys[quantity.name], policy.precision
    value, foreseen = exact.parse(key.value), slips.unpack(key.slips)
    foresight = slips.Foresight(problem.method, working)

    def slip_values(slip: slips.Slip, drifts: bool) -> tuple[str, list[Exact]]:
        attempt = foresight.attempt(quantity, slip) if drifts else None
        rounded = routes.all_rounded_values([attempt.formula], attempt.working, precision) if attempt else []
        return slip.code, [slip.value, *rounded]

    mistakes = [
        *(slip_values(slip, drifts) for slip, drifts in foreseen if slip.origin == quantity.name),
        ("sign", [-value]),
        ("decimal-point", [value * factor for factor in (10, Fraction(1, 10), 100, Fraction(1, 100))]),
        *(slip_values(slip, drifts) for slip, drifts in foreseen if slip.origin != quantity.name),
    ]
    candidates = [Interval(coarse, coarse, IMPRECISE) for coarse in _coarse_values(value, precision)]
    candidates += (
        Interval(*span, INCORRECT, code) for code, values in mistakes for span in _accepted(values, precision)
    )
    kept = list(right)
    for candidate in candidates:
        if all(candidate.high < other.low or other.high < candidate.low for other in kept):
            kept.append(candidate)
    return kept[len(right) :]
