"""Routes: the values at which right methods end, when a student rounds on the way.

An intercept's key may be 0.7986, while a route that carries the slope as 1.56 ends at 0.817.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from grader.marking.habits import UNROUNDED, Habit, Inside, fine_habits
from grader.marking.trails import Trail, rounded_inside, steps_to
from grader.maths import spans
from grader.maths.calculator import Calculated, Rounding, calculating, once_each, read_off, rounder, shown, size
from grader.maths.exact import Exact
from grader.maths.formula import Arithmetic, Quantity, Stage, Value, Working
from grader.maths.precision import Precision
from grader.maths.spans import UnboundedError, covering, span_arithmetic

# The share of the worst case that is left with so many more places. Cutting short errs twice as much as rounding.
_FINER = {extra: Decimal(2).scaleb(-extra) for extra in range(1, 10)}
_CLOSE = Decimal("0.05")

Ends = dict[Quantity, list[Calculated]]


def is_close(value: Calculated, centre: Calculated) -> bool:
    """Within 5%."""
    return size(value - centre) <= size(centre) * _CLOSE


def gap_to(low: Calculated, high: Calculated, ends: list[Calculated]) -> Calculated:
    """How far the nearest end is from the window between `low` and `high`."""
    return min([low - end if end < low else end - high for end in ends], default=0)


class Routes:
    """The routes to some quantities, from the givens and from any values that the student `wrote`.

    Routes that start from the same values may share `trails`, so that no step is followed twice.
    """

    def __init__(
        self,
        working: Working,
        targets: tuple[Quantity, ...],
        wrote: Mapping[Quantity, Sequence[Value]] = {},
        trails: dict[Habit, Trail] | None = None,
    ) -> None:
        self._givens, self._targets, self._wrote = working.givens, targets, wrote
        self._pinned = frozenset(wrote)
        self._trails = {} if trails is None else trails
        self._ends: dict[Habit, Ends] = {}
        self._roughness: dict[Rounding, dict[Stage, int]] = {}
        self._roundings: list[list[Calculated]] = []  # what each rounding made of each stage
        self._groups: dict[int, list[Habit]] = {}
        self._reach: dict[bool, dict[Quantity, Calculated | None]] = {}
        self._strayed: set[Habit] = set()
        self.unrounded = self.ends(UNROUNDED)
        self._values = self._trails[UNROUNDED].forms

    def ends(self, habit: Habit) -> Ends:
        """The values, before their last rounding, that this habit gives for each target."""
        if (ends := self._ends.get(habit)) is None:
            ends = self._follow(habit)
            ends = self._ends[habit] = self._without_strays(habit, ends) if habit.is_loose else ends
        return ends

    def carried(self, habit: Habit, target: Quantity, end: Calculated) -> dict[Quantity, Exact]:
        """The rounded values that went into the last step of a route: {m: 1.56} for an intercept."""
        trail = self._trails[habit]
        with calculating():
            for formula in target.formulas:
                if end in map(shown, trail.values_of(rounded_inside(formula, habit.inside))):
                    numbers = (q for q in formula.uses if not q.is_column)
                    return {q: read_off(trail[q]) for q in numbers if trail[q] != self._values[q][0]}
        return {}

    def distinct(self, habits: Sequence[Habit]) -> Iterator[Habit]:
        """The habits, without those that must end as another does because these numbers need no rounding."""
        seen: set[object] = set()
        for habit in habits:
            assert habit.rounding
            rough = self._rough(habit.rounding)
            stages = habit.stages if not habit.stages.isdisjoint(rough) or habit.inside else ()
            steps = frozenset([(one, rough.get(one)) for one in stages if one in rough or one is Stage.SPREAD])
            moves_results = Stage.RESULT in self._stages and (steps or Stage.RESULT in rough)
            outcome = steps, habit.inside and (habit.inside, habit.rounding), moves_results and habit.results
            if any(outcome) and outcome not in seen:
                seen.add(outcome)
                yield habit

    def fine(
        self, precision: Precision, target: Quantity, gap: Callable[[list[Calculated]], Calculated]
    ) -> Iterator[Habit]:
        """The habits that earn full marks, the commonest first, while they could still close a gap.

        `gap` says how far the nearest of some ends would have to move to be of interest.
        """
        reach, ends = self.reach(precision, is_worst_case=True)[target], list(self.unrounded[target])
        for extra, group in enumerate(fine_habits(precision)):
            if extra <= 1:  # only the first group adds to the ends
                least = max(0, gap(ends))
            if reach is not None and reach * _FINER.get(extra, 1) <= least:
                return
            if extra not in self._groups:
                self._groups[extra] = list(self.distinct(group))
            for habit in self._groups[extra]:
                own = self.ends(habit)[target]
                ends += () if extra else own  # finer habits end near these
                yield habit
                if habit in self._strayed:
                    yield habit.tightened()

    def reach(self, precision: Precision, is_worst_case: bool = False) -> Mapping[Quantity, Calculated | None]:
        """How far, at most, a fine habit can move each target; None if there is no telling.

        It only saves a search, and grants no tolerance. The worst case ignores which way these numbers happen to round.
        """
        if is_worst_case not in self._reach:
            self._reach[is_worst_case] = dict.fromkeys(self._targets)
            with suppress(UnboundedError):
                self._reach[is_worst_case].update(self._reaches(span_arithmetic(precision, is_worst_case)))
        return self._reach[is_worst_case]

    def _reaches(self, arithmetic: Arithmetic) -> Iterator[tuple[Quantity, Calculated]]:
        trail = Trail(arithmetic, {})
        settle = trail.arithmetic.settle
        for quantity, stage, formulas, _, is_used, _ in steps_to(self._targets, self._pinned, Inside.EVERYTHING):
            values = trail.all_values(formulas) if formulas else self._start(quantity)
            if quantity in self._targets:
                centres = self.unrounded[quantity]
                yield quantity, max([_furthest(spans.ends(value), centres) for value in values], default=0)
            if values and is_used:
                value = values[0] if len(values) == 1 else covering(values)
                if stage is not Stage.KEPT:
                    value = tuple(map(settle, value)) if quantity.is_column else settle(value)
                trail[quantity] = value

    def _without_strays(self, habit: Habit, ends: Ends) -> Ends:
        """A result carried unrounded after rounded steps looks more precise than it is, so it counts only if
        it ends within 5% of the value. Otherwise 0.85 would pass for 0.7986."""
        near = {}
        for target, own in ends.items():
            centres = self.unrounded[target] or [0]
            low, high = min(centres), max(centres)
            low, high = low - size(low) * _CLOSE, high + size(high) * _CLOSE
            near[target] = [end for end in own if low <= end <= high]
        if near != ends:
            self._strayed.add(habit)
        return near

    def _rough(self, rounding: Rounding) -> dict[Stage, int]:
        """An id for each stage that this rounding changes. Two roundings that give the same values share an id."""
        if rounding not in self._roughness:
            carry = rounder(rounding)
            changed: dict[Stage, list[Calculated]] = {}
            for stage, values in self._stages.items():
                try:
                    if (rounded := list(map(carry, values))) != values:
                        changed[stage] = rounded
                except ArithmeticError:  # too large to round
                    continue
            self._roundings += changed.values()
            self._roughness[rounding] = {stage: self._roundings.index(values) for stage, values in changed.items()}
        return self._roughness[rounding]

    @cached_property
    def _stages(self) -> dict[Stage, list[Calculated]]:
        """The unrounded values that go into later steps, by stage."""
        stages: dict[Stage, list[Calculated]] = {}
        for quantity, stage, _, _, is_used, _ in steps_to(self._targets, self._pinned, Inside.NOTHING):
            if is_used and stage is not Stage.KEPT:
                for value in self._values.get(quantity, ()):
                    stages.setdefault(stage, []).extend(map(shown, value if quantity.is_column else (value,)))
        return stages

    def _follow(self, habit: Habit) -> Ends:
        trail = self._trails[habit] = self._trails[habit] if habit in self._trails else Trail.of(habit)
        unrounded, ends = self._trails[UNROUNDED].forms, Ends()
        is_first = trail.forms is unrounded
        for step in steps_to(self._targets, self._pinned, habit.inside):
            quantity, stage, formulas, uses, is_used, rounds_inside = step
            if quantity in self._targets:
                # One with no formula has a slip that showed first in a part that was worked out from it.
                values = trail.all_values(formulas) if formulas else self._start(quantity)
                if is_first or not formulas or (is_used and stage is Stage.RESULT):
                    values = once_each([*map(shown, values)])
                ends[quantity] = values
                if not is_used or quantity in trail.forms:
                    continue
                values = trail.all_values(formulas[:1]) if formulas and stage is not Stage.RESULT else values
            elif quantity in trail.forms:
                continue
            elif not is_first and not rounds_inside and trail.moved.isdisjoint(uses):
                values = unrounded[quantity]
            elif not formulas:
                values = self._start(quantity)
            else:
                values = trail.all_values(formulas)
                values = once_each([*map(shown, values)]) if stage is Stage.RESULT else values
            trail.carry(step, values, values if is_first else unrounded[quantity], self._wrote.get(quantity, ())[:1])
        return ends

    def _start(self, quantity: Quantity) -> list[Value]:
        if quantity in self._wrote:
            return list(self._wrote[quantity])
        return [self._givens[quantity.name]] if quantity.name in self._givens else []


def _furthest(span: tuple[Calculated, Calculated], centres: list[Calculated]) -> Calculated:
    """How far a value in the span can be from the nearest centre."""
    low, high = span
    return min([max(high - centre, centre - low) for centre in centres], default=0) if low != high else 0
