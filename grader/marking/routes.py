"""Routes: the values at which right methods end, when a student rounds on the way.

An intercept's key may be 0.7986, while a route that carries the slope as 1.56 ends at 0.817.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice, product
from typing import NamedTuple

from grader.marking.habits import UNROUNDED, Habit, Inside, fine_habits
from grader.maths import spans
from grader.maths.calculator import CALCULATOR, Calculated, Rounding, once_each, rounder, shown, size
from grader.maths.formula import Arithmetic, Formula, Operation, Quantity, Stage, Value, Working, apply
from grader.maths.precision import Precision
from grader.maths.spans import UnboundedError, covering, span_arithmetic

_MOST_COMBINATIONS = 400  # of earlier values, in one formula
_MOST_COLUMNS = 32  # ways in which one column is filled in
_MOST_FORMS = 16  # in which a value beyond the residuals is carried on
# The share of the worst case that is left with so many more places. Cutting short errs twice as much as rounding.
_FINER = {extra: Decimal(2).scaleb(-extra) for extra in range(1, 10)}
_CLOSE = Decimal("0.05")
_SUMS = {"add", "subtract"}
_PRODUCTS = {"multiply", "divide", "raise", "power", "sqrt", "log", "ln", "exp"}

Ends = dict[Quantity, list[Calculated]]


def is_close(value: Calculated, centre: Calculated) -> bool:
    """Within 5%."""
    return size(value - centre) <= size(centre) * _CLOSE


def _role(operation: str, within: str) -> Inside:
    if operation in _SUMS:
        return Inside.NOTHING if within in _SUMS else Inside.SUMS
    if operation not in _PRODUCTS:
        return Inside.NOTHING
    return Inside.TERMS if within in _SUMS or "sqrt" in (operation, within) else Inside.FACTORS


@cache
def _rounded_inside(formula: Formula, inside: Inside) -> Formula:
    """The formula with `settle`, which a habit makes a rounding, around the pieces that it rounds."""
    if inside is Inside.NOTHING or not isinstance(formula, Operation):
        return formula
    operands = []
    for operand in formula.operands:
        inner = _rounded_inside(operand, inside)
        is_rounded = isinstance(operand, Operation) and _role(operand.name, formula.name) & inside
        operands.append(apply("settle", inner) if is_rounded else inner)
    return formula if tuple(operands) == formula.operands else apply(formula.name, *operands)


class _Step(NamedTuple):
    quantity: Quantity
    stage: Stage
    formulas: tuple[Formula, ...]  # none if it is given, or if the student wrote it
    uses: frozenset[Quantity]
    is_used: bool  # by a later step
    rounds_inside: bool  # so it can move although nothing that it uses has


@cache
def _steps(targets: tuple[Quantity, ...], pinned: frozenset[Quantity], inside: Inside) -> list[_Step]:
    """Each quantity on any way to the targets, after those that it uses.

    A result is reached by any of its formulas. A step of the working has one formula unless it is a target.
    """
    formulas: dict[Quantity, tuple[Formula, ...]] = {}

    def visit(quantity: Quantity) -> None:
        if quantity not in formulas:
            own = quantity.formulas if quantity.stage is Stage.RESULT or quantity in targets else quantity.formulas[:1]
            own = () if quantity in pinned else own
            for formula in own:
                for parent in formula.uses:
                    visit(parent)
            formulas[quantity] = own

    for target in targets:
        visit(target)
    used = {parent for own in formulas.values() for formula in own for parent in formula.uses}
    steps = []
    for quantity, own in formulas.items():
        rounded = own if quantity.stage is Stage.KEPT else tuple(_rounded_inside(f, inside) for f in own)
        uses = frozenset(q for f in own for q in f.uses)
        steps.append(_Step(quantity, quantity.stage, rounded, uses, quantity in used, rounded != own))
    return steps


class _Page(dict[Quantity, Value]):
    """The values that one habit has carried so far. `several` has an entry for each form, where there are several."""

    __slots__ = ("arithmetic", "several")

    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic = arithmetic
        self.several: dict[Quantity, list[tuple[Quantity, Value]]] = {}

    def values_of(self, formula: Formula) -> Iterator[Value]:
        """The formula's value for each combination of its inputs, which the page holds as each is yielded."""
        most = _MOST_COLUMNS if formula.is_column else _MOST_COMBINATIONS
        for inputs in islice(product(*filter(None, map(self.several.get, formula.uses))), most):
            self.update(inputs)
            try:
                yield formula.evaluate(self)  # type: ignore[arg-type]
            except (ArithmeticError, KeyError):  # undefined here, or needs a total that was not given
                continue

    def all_values(self, formulas: Sequence[Formula]) -> list[Value]:
        values: list[Value] = []
        for formula in formulas:
            if self.several and not self.several.keys().isdisjoint(formula.uses):
                values += self.values_of(formula)
                continue
            try:  # the usual case, which is worth a path of its own
                values.append(formula.evaluate(self))  # type: ignore[arg-type]
            except (ArithmeticError, KeyError):
                continue
        return values


@cache
def _arithmetic(rounding: Rounding | None) -> Arithmetic:
    return CALCULATOR._replace(settle=rounder(rounding)) if rounding else CALCULATOR


@cache
def _carriers(habit: Habit) -> dict[Stage, list[Callable[[Calculated], Calculated]]]:
    carriers = {stage: [rounder(habit.rounding)] for stage in habit.stages if habit.rounding}
    if habit.results != (None,):
        carriers[Stage.RESULT] = [rounder(rounding) if rounding else shown for rounding in habit.results]
    return carriers


class Routes:
    """The routes to some quantities, from the givens and from any values that the student `wrote`."""

    def __init__(
        self, working: Working, targets: tuple[Quantity, ...], wrote: Mapping[Quantity, Sequence[Value]] = {}
    ) -> None:
        self._givens, self._targets, self._wrote = working.givens, targets, wrote
        self._pinned = frozenset(wrote)
        self._followed: dict[Habit, tuple[Ends, _Page]] = {}
        self._roughness: dict[Rounding, dict[Stage, int]] = {}
        self._roundings: list[list[Calculated]] = []  # what each rounding made of each stage
        self._groups: dict[int, list[Habit]] = {}
        self._reach: dict[bool, dict[Quantity, Calculated | None]] = {}
        self._strayed: set[Habit] = set()
        self._values: dict[Quantity, list[Value]] = {}  # unrounded
        self.unrounded = self.ends(UNROUNDED)

    def ends(self, habit: Habit) -> Ends:
        """The values, before their last rounding, that this habit gives for each target."""
        if not (followed := self._followed.get(habit)):
            ends, page = self._follow(habit)
            followed = self._followed[habit] = (self._without_strays(habit, ends) if habit.is_loose else ends), page
        return followed[0]

    def carried(self, habit: Habit, target: Quantity, end: Calculated) -> dict[Quantity, Calculated]:
        """The rounded values that went into the last step of a route: {m: 1.56} for an intercept."""
        page = self._followed[habit][1]
        for formula in target.formulas:
            if end in map(shown, page.values_of(_rounded_inside(formula, habit.inside))):
                return {q: page[q] for q in formula.uses if not q.is_column and page[q] != self._values[q][0]}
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
            if reach is not None and reach * _FINER.get(extra, 1) <= gap(ends):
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
        page = _Page(arithmetic)
        settle = page.arithmetic.settle
        for quantity, stage, formulas, _, is_used, _ in _steps(self._targets, self._pinned, Inside.EVERYTHING):
            values = page.all_values(formulas) if formulas else self._start(quantity)
            if quantity in self._targets:
                centres = self.unrounded[quantity]
                yield quantity, max([_furthest(spans.ends(value), centres) for value in values], default=0)
            if values and is_used:
                value = values[0] if len(values) == 1 else covering(values)
                if stage is not Stage.KEPT:
                    value = tuple(map(settle, value)) if quantity.is_column else settle(value)
                page[quantity] = value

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
        for quantity, stage, _, _, is_used, _ in _steps(self._targets, self._pinned, Inside.NOTHING):
            if is_used and stage is not Stage.KEPT:
                for value in self._values.get(quantity, ()):
                    stages.setdefault(stage, []).extend(map(shown, value if quantity.is_column else (value,)))
        return stages

    def _follow(self, habit: Habit) -> tuple[Ends, _Page]:
        page, carriers, ends = _Page(_arithmetic(habit.rounding)), _carriers(habit), Ends()
        unrounded, is_first = self._values, not self._values
        moved: set[Quantity] = set()
        steps = _steps(self._targets, self._pinned, habit.inside)
        for quantity, stage, formulas, uses, is_used, rounds_inside in steps:
            is_target = quantity in self._targets
            if not is_first and not is_target and (not formulas or (not rounds_inside and moved.isdisjoint(uses))):
                options = unrounded[quantity]
            elif not formulas:
                options = self._start(quantity)
                if is_target:  # a slip in it showed first in a part that was worked out from it
                    ends[quantity] = [*map(shown, options)]
            else:
                options = page.all_values(formulas)
                if (is_target and is_first) or (is_used and stage is Stage.RESULT):
                    options = once_each([*map(shown, options)])
                if is_target:
                    ends[quantity] = options
                    options = options if stage is Stage.RESULT else page.all_values(formulas[:1])
            if not is_used:
                continue
            if is_first:
                unrounded[quantity] = options
            if stage in carriers:
                options = _carried(options, carriers[stage], quantity.is_column)
                if stage is Stage.RESULT and quantity in self._wrote:
                    options = once_each([*self._wrote[quantity][:1], *options])
            if len(options) > _MOST_FORMS and quantity.is_blurred:
                options = options[:: -(-len(options) // _MOST_FORMS)]
            if options is not unrounded[quantity] and options != unrounded[quantity]:
                moved.add(quantity)
            if options:
                page[quantity] = options[0]
                if len(options) > 1:
                    page.several[quantity] = [(quantity, option) for option in options]
        return ends, page

    def _start(self, quantity: Quantity) -> list[Value]:
        if quantity in self._wrote:
            return list(self._wrote[quantity])
        return [self._givens[quantity.name]] if quantity.name in self._givens else []


def _furthest(span: tuple[Calculated, Calculated], centres: list[Calculated]) -> Calculated:
    """How far a value in the span can be from the nearest centre."""
    low, high = span
    return min([max(high - centre, centre - low) for centre in centres], default=0) if low != high else 0


def _carried(values: list[Value], carriers: list[Callable[[Calculated], Calculated]], is_column: bool) -> list[Value]:
    try:
        if is_column:
            return [tuple(map(carriers[0], column)) for column in values]
        return once_each([carry(value) for carry in carriers for value in values])
    except ArithmeticError:  # too large to round
        return values
