"""A trail: every value that one habit of rounding can carry at each step. `routes` compares their ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, product
from typing import NamedTuple

from grader.marking.habits import Habit, Inside
from grader.maths.calculator import CALCULATOR, Calculated, Rounding, once_each, rounder, shown
from grader.maths.formula import Arithmetic, Formula, Operation, Quantity, Stage, Value, apply

_MOST_COMBINATIONS = 400  # of earlier values, in one formula
_MOST_COLUMNS = 32  # ways in which one column is filled in
_MOST_FORMS = 16  # in which a value beyond the residuals is carried on
_SUMS = {"add", "subtract"}
_PRODUCTS = {"multiply", "divide", "raise", "power", "sqrt", "log", "ln", "exp"}


def _role(operation: str, within: str) -> Inside:
    if operation in _SUMS:
        return Inside.NOTHING if within in _SUMS else Inside.SUMS
    if operation not in _PRODUCTS:
        return Inside.NOTHING
    return Inside.TERMS if within in _SUMS or "sqrt" in (operation, within) else Inside.FACTORS


@cache
def rounded_inside(formula: Formula, inside: Inside) -> Formula:
    """The formula with `settle`, which a habit makes a rounding, around the pieces that it rounds."""
    if inside is Inside.NOTHING or not isinstance(formula, Operation):
        return formula
    operands = []
    for operand in formula.operands:
        inner = rounded_inside(operand, inside)
        is_rounded = isinstance(operand, Operation) and _role(operand.name, formula.name) & inside
        operands.append(apply("settle", inner) if is_rounded else inner)
    return formula if tuple(operands) == formula.operands else apply(formula.name, *operands)


class Step(NamedTuple):
    quantity: Quantity
    stage: Stage
    formulas: tuple[Formula, ...]  # none if it is given, or if the student wrote it
    uses: frozenset[Quantity]
    is_used: bool  # by a later step
    rounds_inside: bool  # so it can move although nothing that it uses has


@cache
def steps_to(targets: tuple[Quantity, ...], pinned: frozenset[Quantity], inside: Inside) -> list[Step]:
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
        rounded = own if quantity.stage is Stage.KEPT else tuple(rounded_inside(f, inside) for f in own)
        uses = frozenset(q for f in own for q in f.uses)
        steps.append(Step(quantity, quantity.stage, rounded, uses, quantity in used, rounded != own))
    return steps


class Trail(dict[Quantity, Value]):
    """Formulas read it as a working. Where a quantity has several forms, it holds each in turn."""

    __slots__ = ("_carriers", "_several", "_tables", "arithmetic", "forms", "moved")

    def __init__(self, arithmetic: Arithmetic, carriers: dict[Stage, list[Callable[[Value], Value]]]) -> None:
        self.arithmetic, self._carriers = arithmetic, carriers
        self.forms: dict[Quantity, list[Value]] = {}  # in which each step is carried on
        self.moved: set[Quantity] = set()  # from their unrounded values
        self._several: dict[Quantity, list[tuple[Quantity, Value]]] = {}
        # A student fills in a column once. So what is found from it alone has one form for each of the column's,
        # and four means from one column are never taken from four ways of filling it in.
        self._tables: dict[Quantity, Quantity] = {}

    @classmethod
    def of(cls, habit: Habit) -> "Trail":
        return cls(_arithmetic(habit.rounding), _carriers(habit))

    def values_of(self, formula: Formula) -> Iterator[Value]:
        """The formula's value for each combination of its inputs, which the trail holds as each is yielded."""
        most = _MOST_COLUMNS if formula.is_column else _MOST_COMBINATIONS
        for inputs in islice(self._combinations(formula.uses), most):
            self.update(inputs)
            try:
                yield formula.evaluate(self)  # type: ignore[arg-type]
            except (ArithmeticError, KeyError):  # undefined here, or needs a total that was not given
                continue

    def all_values(self, formulas: Sequence[Formula]) -> list[Value]:
        values: list[Value] = []
        for formula in formulas:
            if self._several and not self._several.keys().isdisjoint(formula.uses):
                values += self.values_of(formula)
                continue
            try:  # the usual case, which is worth a path of its own
                values.append(formula.evaluate(self))  # type: ignore[arg-type]
            except (ArithmeticError, KeyError):
                continue
        return values

    def carry(self, step: Step, values: list[Value], unrounded: list[Value], as_written: Sequence[Value]) -> None:
        """Round a step's values as the habit does, for later steps to use. A result may also go on `as_written`."""
        quantity, forms = step.quantity, values
        table = self._table_behind(step, values) if self._tables and len(values) > 1 else None
        if carriers := self._carriers.get(step.stage):
            forms = _rounded(values, carriers, quantity.is_column)
            if not table and not quantity.is_column:
                forms = once_each([*as_written, *forms] if step.stage is Stage.RESULT else forms)
        if len(forms) > _MOST_FORMS and quantity.is_blurred and not table:
            forms = forms[:: -(-len(forms) // _MOST_FORMS)]
        if forms is not unrounded and forms != unrounded:
            self.moved.add(quantity)
        self.forms[quantity] = forms
        if forms:
            self[quantity] = forms[0]
        if len(forms) > 1:
            self._several[quantity] = [(quantity, form) for form in forms]
            if table or quantity.is_column:
                self._tables[quantity] = table or quantity

    def _table_behind(self, step: Step, values: list[Value]) -> Quantity | None:
        """The column whose forms these values follow one for one, if there is one."""
        tables = {self._tables.get(quantity) for quantity in step.uses if quantity in self._several}
        table = tables.pop() if len(tables) == 1 and step.stage is not Stage.RESULT else None
        return table if table and len(values) == len(self.forms[table]) else None

    def _combinations(self, uses: Sequence[Quantity]) -> Iterator[Iterable[tuple[Quantity, Value]]]:
        if self._tables.keys().isdisjoint(uses):
            return product(*filter(None, map(self._several.get, uses)))
        together: dict[Quantity, list[list[tuple[Quantity, Value]]]] = {}
        for quantity in filter(self._several.__contains__, uses):
            together.setdefault(self._tables.get(quantity, quantity), []).append(self._several[quantity])
        return map(chain.from_iterable, product(*(zip(*forms, strict=True) for forms in together.values())))


@cache
def _arithmetic(rounding: Rounding | None) -> Arithmetic:
    return CALCULATOR._replace(settle=rounder(rounding)) if rounding else CALCULATOR


@cache
def _carriers(habit: Habit) -> dict[Stage, list[Callable[[Calculated], Calculated]]]:
    carriers = {stage: [rounder(habit.rounding)] for stage in habit.stages if habit.rounding}
    if habit.results != (None,):
        carriers[Stage.RESULT] = [rounder(rounding) if rounding else shown for rounding in habit.results]
    return carriers


def _rounded(values: list[Value], carriers: list[Callable[[Calculated], Calculated]], is_column: bool) -> list[Value]:
    try:
        if is_column:
            return [tuple(map(carriers[0], column)) for column in values]
        return [carry(value) for carry in carriers for value in values]
    except ArithmeticError:  # too large to round
        return values
