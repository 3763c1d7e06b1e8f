"""Works out what is stored with each key: its index, and how many places the sheet should say to carry."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from grader.marking.examiner import carrying
from grader.marking.fairness import Fairness, Referee
from grader.marking.habits import coarse_habits, fine_habits
from grader.marking.policy import Policy
from grader.marking.routes import Routes
from grader.marking.slips import Slips
from grader.marking.standard import Standard
from grader.maths import exact
from grader.maths.calculator import Calculated, calculating, calculator_working, entered, read_off, shown, size, unit_of
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Precision
from grader.problems.kind import Choice, Method, components
from grader.problems.problem import Key, Problem

_NARROW = 2  # units of the last place within which rounding on the way must leave an answer
_MOST_CARRIED = 9


class Keys(NamedTuple):
    by_name: dict[str, Key]
    carry: int | None


@cache
def marked_quantities(method: Method, ask: tuple[str, ...]) -> dict[Quantity, frozenset[Quantity]]:
    """The quantities that need a key, in the order of marking, each with those that are marked before it."""
    earlier: dict[Quantity, frozenset[Quantity]] = {}
    for asked in sorted((method.named[name] for name in ask), key=method.order.__getitem__):
        for quantity in components(asked):
            earlier.setdefault(quantity, frozenset(earlier))
    return earlier


def work_out_keys(
    method: Method,
    working: Working,
    ask: tuple[str, ...],
    policy: Policy,
    counts: Collection[str] = (),
    fairness: Fairness = Fairness.ANY,
    is_crowded: bool = False,
) -> Keys:
    """Raises Unfair if the numbers fall short of `fairness`. `is_crowded`: routes and mistakes keep meeting."""
    marked = marked_quantities(method, ask)
    standards = {q: Standard.of(working[q], policy.precision_for(working[q]), q.predicts in counts) for q in marked}
    numbers = {quantity: standard for quantity, standard in standards.items() if not isinstance(quantity, Choice)}
    with calculating():
        calculator = calculator_working(working.givens)
        has_routes = policy.accepts_early_rounding and numbers
        magnifies = is_crowded or method.magnifies_rounding or any(q.is_blurred and not q.is_own for q in numbers)
        routes = Routes(calculator, tuple(numbers)) if has_routes and magnifies else None
        carry = _places_to_carry(routes, numbers, policy.precision) if routes else None
        precision = carrying(carry, policy)

        referee, slip_maker, slips = Referee(calculator, fairness), Slips(method, calculator, precision), {}
        for quantity, standard in standards.items():
            made = slip_maker.of(quantity, marked[quantity])
            slips[quantity] = list(referee.checked(quantity, standard, made) if quantity in numbers else made)
        referee.check_every_point_counts()

        reaches, roughs = dict[Quantity, int | None](), {q: set[int]() for q in standards}
        if precision and has_routes:
            routes = routes or Routes(calculator, tuple(numbers))
            for habit in routes.distinct(coarse_habits(precision, policy.precision)):
                for quantity, ends in routes.ends(habit).items():
                    roughs[quantity] |= numbers[quantity].slots(ends)
                    referee.check_clear_of(quantity, roughs[quantity])
            # A blurred quantity, such as a standard error, has far more routes than the rest, and needs no check.
            checked = tuple(quantity for quantity in numbers if not quantity.is_blurred)
            checked_routes = routes if len(checked) == len(numbers) else Routes(calculator, checked)
            for quantity in checked:
                referee.check_routes(quantity, numbers[quantity], checked_routes, precision)
            for quantity, standard in numbers.items():
                reach, key = routes.reach(precision)[quantity], shown(entered(standard.key))
                apart = max(size(shown(end - key)) for end in routes.unrounded[quantity])  # as a t from tables is
                reaches[quantity] = None if reach is None else _in_slots(reach + apart, standard)

        keys = {}
        for q, standard in standards.items():
            mistaken = standard.slots([value for slip in slips[q] for value in slip.values])
            listed = (" ".join(map(str, sorted(slots))) for slots in (roughs[q], mistaken))
            keys[q.name] = Key(exact.fraction_text(standard.key), reaches.get(q, 0), *listed)
    return Keys(keys, carry)


def _in_slots(reach: Calculated, standard: Standard) -> int:
    if not reach:
        return 0
    places = standard.places
    furthest = exact.absolute(standard.key) + read_off(reach)  # past a power of ten, an answer may need fewer places
    return int(exact.shifted(read_off(reach), places) + exact.shifted(2, places - standard.precision.places(furthest)))


def _places_to_carry(routes: Routes, standards: Mapping[Quantity, Standard], precision: Precision) -> int | None:
    """The fewest places that keep every answer close, or None if the sheet's own precision does."""

    def is_narrow(carried: Precision) -> bool:
        for habit in routes.distinct(fine_habits(carried)[0]):
            for quantity, ends in routes.ends(habit.tightened() if habit.is_loose else habit).items():
                centres, reach = routes.unrounded[quantity], _NARROW * unit_of(standards[quantity].places)
                if any(all(size(end - centre) > reach for centre in centres) for end in ends):
                    return False
        return True

    if is_narrow(precision):
        return None
    fewest = max(3, (precision.decimals or 0) + 1)
    return next((n for n in range(fewest, _MOST_CARRIED) if is_narrow(Precision(n, None))), max(fewest, _MOST_CARRIED))


def with_keys(problem: Problem) -> Problem:
    """A problem from a student's own file, with the keys that the file leaves out."""
    working = problem.working()
    marked = marked_quantities(problem.method, tuple(part.quantity for part in problem.parts))
    return problem._replace(keys={quantity.name: Key(exact.fraction_text(working[quantity])) for quantity in marked})
