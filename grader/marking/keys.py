"""Works out a problem's keys: each right value, how far early rounding can move it, and its slips."""

from functools import cache

from grader.marking import routes, slips
from grader.marking.fairness import Fairness, Referee
from grader.marking.policy import Policy
from grader.marking.slips import Attempt, Foresight, Slip
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Precision
from grader.problems.kind import Choice, Line, Method, components
from grader.problems.problem import Key, Problem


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
    method: Method, working: Working, ask: tuple[str, ...], policy: Policy, fairness: Fairness = Fairness.ANY
) -> dict[str, Key]:
    """Raises Unfair if the numbers fall short of `fairness`."""
    keyed, answered = marked_quantities(method, ask)
    foresight = Foresight(method, working)
    found: list[tuple[Quantity, Precision, Exact, list[tuple[Slip, Attempt]]]] = []
    for quantity in keyed:
        value, is_number = working[quantity], not isinstance(quantity, Choice)
        precision = precision_for(value, policy)
        referee = Referee(quantity, value, precision, fairness if is_number else Fairness.ANY)
        foreseen = []
        for slip, attempt in foresight.slips(quantity, answered):
            referee.check(slip)
            if slip.value != value:
                foreseen.append((slip, attempt))
        slack: Exact = 0
        if policy.accepts_early_rounding and is_number:
            slack = routes.slack(quantity.formulas, working, precision)
            if slack or not precision.decimals:
                usual = routes.all_rounded_values(quantity.formulas, working, precision)
                referee.check_clear_of_early_rounding(slack, usual)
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


def with_keys(problem: Problem, policy: Policy) -> Problem:
    """A problem from a student's own file, with the keys that the file leaves out."""
    ask = tuple(part.quantity for part in problem.parts)
    return problem._replace(keys=work_out_keys(problem.method, problem.working(), ask, policy))
