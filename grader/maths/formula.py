"""Formulas: written once with Python's operators, then evaluated or printed.

x = column("x")
mean = step("mean_x", "x̄", total("sum_x", "x", x) / count(x))
Working({"x": (1, 2, 6)})[mean]  # 3
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property, reduce
from typing import Any, NamedTuple

from grader.maths import exact, operations, student_t
from grader.maths.exact import Exact

# A number, or a tuple of numbers for a column. The number type is the Arithmetic's.
Value = Any


class Arithmetic(NamedTuple):
    """The operations that differ between number types."""

    divide: Callable[[Value, Value], Value]
    sqrt: Callable[[Value], Value]
    log: Callable[[Value], Value]
    ln: Callable[[Value], Value]
    exp: Callable[[Value], Value]
    power: Callable[[Value, Value], Value]
    settle: Callable[[Value], Value]  # tidies a value before it is carried on: 1.999… from (√2)² becomes 2
    t_tail: Callable[[Value, Value], Value]
    t_critical: Callable[[Value, Value], Value]
    rounded: Callable[[Value, Value], Value]  # to so many places


FRACTIONS = Arithmetic(
    exact.ratio,
    exact.square_root,
    exact.logarithm,
    exact.natural_logarithm,
    exact.exponential,
    exact.power,
    exact.settled,
    exact.in_decimals(student_t.tail),
    exact.in_decimals(student_t.critical),
    exact.rounded,
)


class Stage(IntEnum):
    """Where a quantity stands in the working, which decides the habits that round it."""

    KEPT = 0  # data, a count or a year: nobody rounds it
    CELL = 1  # a column of the worked table
    TOTAL = 2
    MEAN = 3
    SPREAD = 4  # Sxx, a variance, and the like
    RESULT = 5


class Family(Enum):
    """Quantities that share wording. The value is their key in the bank: Σx and Σxy both use [prompts] sum."""

    SUM = "sum"
    MEAN = "mean"
    SPREAD = "s"
    FACTOR = "v"  # an entry of a rank-one fit's row vector


class Formula:
    """An expression in quantities. Arithmetic on a column acts on each of its rows."""

    is_column: bool = False

    @cached_property
    def evaluate(self) -> Callable[[Working], Value]:
        return self._compiled()

    @cached_property
    def uses(self) -> tuple[Quantity, ...]:
        """The quantities that appear in the formula, left to right."""
        return tuple(dict.fromkeys(node for node in self.nodes() if isinstance(node, Quantity)))

    def nodes(self) -> Iterator[Formula]:
        yield self

    def _compiled(self) -> Callable[[Working], Value]:
        raise NotImplementedError

    def __add__(self, other: Operand) -> Formula:
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> Formula:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Formula:
        return apply("subtract", self, other)

    def __rsub__(self, other: Operand) -> Formula:
        return apply("subtract", other, self)

    def __mul__(self, other: Operand) -> Formula:
        return apply("multiply", self, other)

    def __rmul__(self, other: Operand) -> Formula:
        return apply("multiply", other, self)

    def __truediv__(self, other: Operand) -> Formula:
        return apply("divide", self, other)

    def __rtruediv__(self, other: Operand) -> Formula:
        return apply("divide", other, self)

    def __neg__(self) -> Formula:
        return apply("negate", self)

    def __abs__(self) -> Formula:
        return apply("abs", self)

    def __pow__(self, other: Operand) -> Formula:
        return apply("raise" if isinstance(other, int) and other > 0 else "power", self, other)

    def __rpow__(self, other: Operand) -> Formula:
        return apply("power", other, self)


Operand = Formula | Exact


@dataclass(frozen=True, eq=False)
class Constant(Formula):
    value: Exact

    def _compiled(self) -> Callable[[Working], Value]:
        top, bottom = self.value.as_integer_ratio()
        return (lambda working: top) if bottom == 1 else lambda working: working.arithmetic.divide(top, bottom)


@dataclass(frozen=True, eq=False)
class Operation(Formula):
    name: str
    operands: tuple[Formula, ...]
    is_column: bool = False

    def nodes(self) -> Iterator[Formula]:
        yield self
        for operand in self.operands:
            yield from operand.nodes()

    def _compiled(self) -> Callable[[Working], Value]:
        return operations.compiled(self)


@dataclass(frozen=True, eq=False, repr=False)
class Quantity(Formula):
    """A named value: given, or defined by a formula over earlier quantities."""

    name: str
    symbol: str
    formula: Formula | None = None
    routes: tuple[Formula, ...] = ()  # other right ways to it, which round differently
    is_column: bool = False
    stage: Stage = Stage.KEPT
    longhand: Formula | None = None  # if `formula` is a short cut that a dropped point spoils, as Σty/Σt² is
    family: Family | None = None  # whose prompt and hint it takes, if the bank has none under its name
    least: Exact | None = None  # an answer outside these bounds is impossible, so it earns no follow-through
    greatest: Exact | None = None
    zero_removes_work: bool = False  # nor does 0, even if it follows from an earlier slip
    stands_for: str = ""  # the later quantity that this is, on a route that finds it first
    predicts: str = ""  # the column of which this is a predicted value
    hidden: bool = False  # left out of the worked solution
    shown_with: tuple[Equation, ...] = ()  # equations that a worked solution of it must include
    topic: str = ""  # its key in the bank's wording, if that is not its name
    place: int = 1  # which of the problem's values of `at` it is about
    is_own: bool = False  # defined by the teacher
    blurs_slips: bool = False  # from here on, an earlier mistake may land near the key whatever the data

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        return (self.formula, *self.routes) if self.formula else ()

    @cached_property
    def ancestors(self) -> frozenset[Quantity]:
        """Every quantity that this one is worked out from, by any route."""
        parents = {parent for formula in self.formulas for parent in formula.uses}
        return frozenset(parents).union(*(parent.ancestors for parent in parents))

    @cached_property
    def is_blurred(self) -> bool:
        """Whether this or an ancestor `blurs_slips`. A standard error is, by way of the SSE."""
        return any(quantity.blurs_slips for quantity in (self, *self.ancestors))

    @cached_property
    def may_be_irrational(self) -> bool:
        return self.formula is not None and any(
            node.may_be_irrational
            if isinstance(node, Quantity)
            else isinstance(node, Operation)
            and node.name in ("sqrt", "log", "ln", "exp", "power", "t_tail", "t_critical")
            for node in self.formula.nodes()
        )

    @cached_property
    def totalled(self) -> Quantity | None:
        """The column that this quantity is the total of, if it is a total."""
        is_total = isinstance(self.formula, Operation) and self.formula.name == "total"
        return self.formula.uses[0] if self.formula and is_total else None

    def _compiled(self) -> Callable[[Working], Value]:
        return operator.itemgetter(self)


class Unknown(Quantity):
    """A letter that stays a letter in an equation, such as the x of y = mx + b."""


@dataclass(frozen=True, eq=False)
class Equation:
    name: str
    left: Formula
    right: Formula

    @cached_property
    def variable(self) -> Unknown:
        """The letter on the right of a curve such as y = a·bˣ."""
        return next(quantity for quantity in self.right.uses if isinstance(quantity, Unknown))

    @cached_property
    def uses(self) -> tuple[Quantity, ...]:
        return tuple(q for q in (*self.left.uses, *self.right.uses) if not isinstance(q, Unknown))


class Working(dict[Quantity, Value]):
    """The value of each quantity for one set of givens, worked out when first asked for."""

    __slots__ = ("arithmetic", "givens", "pins")

    def __init__(self, givens: Mapping[str, Value], arithmetic: Arithmetic = FRACTIONS) -> None:
        self.givens = givens
        self.arithmetic = arithmetic
        self.pins: frozenset[Quantity] = frozenset()

    def __missing__(self, quantity: Quantity) -> Value:
        if quantity.formula is None:
            value = self.givens[quantity.name]
        else:
            value = quantity.formula.evaluate(self)
            if quantity.may_be_irrational and not quantity.is_column:
                value = self.arithmetic.settle(value)
        self[quantity] = value
        return value

    def pinned(self, pins: Mapping[Quantity, Value]) -> Working:
        """This working with some values replaced, and all that follows from them to be redone."""
        other = Working(self.givens, self.arithmetic)
        changed = frozenset(pins)
        other.pins = self.pins | changed
        other.update({q: v for q, v in self.items() if q in self.pins or changed.isdisjoint(q.ancestors)})
        other.update(pins)
        return other


def formula_of(operand: Operand) -> Formula:
    return operand if isinstance(operand, Formula) else Constant(operand)


def apply(name: str, *operands: Operand) -> Formula:
    """An operation that Python has no operator for: apply("greatest", x) is the largest value in the column x."""
    formulas = tuple(map(formula_of, operands))
    is_column = name not in operations.COLUMN_TO_NUMBER and any(formula.is_column for formula in formulas)
    return Operation(name, formulas, is_column)


def with_value(formula: Formula, letter: Unknown, value: Formula) -> Formula:
    """The formula with something put in place of one of its letters."""
    if isinstance(formula, Operation):
        return apply(formula.name, *(with_value(operand, letter, value) for operand in formula.operands))
    return value if formula is letter else formula


def given(name: str, symbol: str = "", stage: Stage = Stage.KEPT) -> Quantity:
    return Quantity(name, symbol or name, stage=stage)


def column(name: str, symbol: str = "") -> Quantity:
    """A given column of the data table."""
    return Quantity(name, symbol or name, is_column=True)


def unknown(letter: str) -> Unknown:
    return Unknown(letter, letter)


def step(name: str, symbol: str, formula: Operand, *routes: Formula, **traits: Any) -> Quantity:
    """A quantity that is worked out. `traits` are the optional fields of Quantity."""
    formula = formula_of(formula)
    traits.setdefault("stage", Stage.CELL if formula.is_column else Stage.RESULT)
    return Quantity(name, symbol, formula, routes, formula.is_column, **traits)


def on_the_way(formula: Formula, *routes: Formula, **traits: Any) -> Quantity:
    """A value that a student may round on another textbook's route, such as Σx² − n·x̄². It is never asked or shown."""
    return step("", "", formula, *routes, **{"stage": Stage.SPREAD, "hidden": True, **traits})


def total(name: str, symbol: str, term: Formula, *routes: Formula) -> Quantity:
    """The total of `term` over the rows. The term becomes a column of the worked table."""
    terms = term if isinstance(term, Quantity) else step(f"{name}_terms", symbol, term)
    power = term.operands[1] if isinstance(term, Operation) and term.name == "raise" else None
    is_square = isinstance(power, Constant) and power.value % 2 == 0
    least = 0 if is_square else None
    return step(name, f"Σ{symbol}", apply("total", terms), *routes, stage=Stage.TOTAL, family=Family.SUM, least=least)


def count(rows: Quantity) -> Quantity:
    return step("n", "n", apply("count", rows), stage=Stage.KEPT)


def sum_of(terms: Iterable[Formula]) -> Formula:
    """a + b + c, without the 0 that the built-in sum would print first."""
    return reduce(operator.add, terms)


def item(rows: Formula, row: int) -> Formula:
    return apply("item", rows, row)


def sqrt(value: Operand) -> Formula:
    return apply("sqrt", value)


def log(value: Operand) -> Formula:
    return apply("log", value)


def ln(value: Operand) -> Formula:
    return apply("ln", value)


def exp(value: Operand) -> Formula:
    return apply("exp", value)


def if_less(left: Operand, right: Operand, then: Operand, otherwise: Operand) -> Formula:
    return apply("if_less", left, right, then, otherwise)
