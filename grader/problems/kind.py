"""What a kind of problem declares. Keys, solutions, marking and exports all derive from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.answers.lines import Letters
from grader.maths.formula import Equation, Formula, Operand, Quantity, Stage, Value, Working, formula_of

if TYPE_CHECKING:
    from grader.problems.dice import Dice
    from grader.problems.stories import Story

DIFFICULTIES = ("easy", "medium", "hard")
NOTATIONS = ("mx+b", "a+bx", "ax+b")
ALTERNATIVES = ("two-sided", "greater", "less")
APPROACHES = ("formula", "normal-equations", "sxx")


class Style(NamedTuple):
    """How the course writes the line, and how it teaches students to find it."""

    notation: str = "mx+b"
    approach: str = "formula"

    @property
    def slope_first(self) -> bool:
        return self.notation != "a+bx"

    @property
    def letters(self) -> Letters:
        slope, intercept = {"a+bx": ("b", "a"), "ax+b": ("a", "b")}.get(self.notation, ("m", "b"))
        return Letters(slope=slope, intercept=intercept)

    @property
    def line_form(self) -> str:
        return f"y = {self.letters.slope}x + b" if self.slope_first else "ŷ = a + bx"


@dataclass(frozen=True, eq=False)
class LinearEquation(Equation):
    """An equation in two letters that can be asked for, such as a normal equation. Any multiple of it is right,
    so it is marked by the slope and intercept that it has when solved for the first letter."""

    slope: Quantity
    intercept: Quantity
    letters: Letters


@dataclass(frozen=True, eq=False)
class Line(LinearEquation):
    """A fitted line."""

    through: tuple[Quantity, Quantity] | None = None  # the point that point-slope form would use
    decoding: tuple[Quantity, Quantity] | None = None  # origin and unit, if the variable is coded


class Look(NamedTuple):
    """How random points are to look in a plot."""

    pattern: str = ""  # of the residuals: "even", "curved", "fanned" or "outlying"
    r: tuple[float, float] | None = None  # the least and the greatest size of r


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Quantity):
    """A question with options, worded in the bank. Its formula gives the place of the right one."""

    options: tuple[str, ...] = ()
    shuffled: bool = False
    about: tuple[Quantity, ...] = ()  # what its words refer to, which the givens must determine
    balanced: tuple[tuple[int, ...], ...] = ()  # groups of options, each to be right for as many students
    follows_scatter: bool = False  # so balancing it needs both tight and loose points
    looks: tuple[Look, ...] = ()  # of points that make it clear: one for each balanced group, or just one
    clarity: Formula | None = None  # above 0 if the data leave no doubt about the right option
    fewest_points: int = 0  # that can do so

    def is_clear(self, working: Working) -> bool:
        if self.fewest_points and len(working[self.about[0]]) < self.fewest_points:
            return False
        return self.clarity is None or bool(self.clarity.evaluate(working) > 0)


def choice(name: str, right: Operand, *options: str, **traits: Any) -> Choice:
    return Choice(name, "", formula_of(right), stage=Stage.KEPT, options=options, **traits)


@dataclass(frozen=True, eq=False)
class Compound:
    """An answer that is not one number, choice or equation. Each subclass has its class in marking/answer_types."""

    name: str
    quantities: tuple[Quantity, ...]  # the numbers in it that are marked
    symbol: str = ""
    shown_with: tuple[Quantity | Equation, ...] = ()  # what else a worked solution of it must include
    place: int = 1


@dataclass(frozen=True, eq=False)
class Array(Compound):
    """A vector; or a matrix, row by row, if it has a `width`."""

    width: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Interval(Compound):
    """Its quantities are its two ends. It may also be written as centre ± margin."""

    centre: Quantity
    margin: Quantity


class Written(Compound):
    """A part that the teacher marks."""


class Mistake(NamedTuple):
    """A wrong formula for a quantity. `code` is a key of [mistakes] in the bank's wording."""

    code: str
    quantity: Quantity
    formula: Formula
    unless_zero: Formula | None = None  # where this is 0, the mistake does no harm
    carries: bool = True  # whether later quantities can be worked out from the wrong value
    is_subtle: bool = False  # it may land near the key whatever the data, so a draw need not show it


def wrong_options(question: Choice, **codes: str) -> list[Mistake]:
    """Name the mistake behind each wrong option, as option="code"."""
    return [
        Mistake(code, question, formula_of(question.options.index(option)), carries=False)
        for option, code in codes.items()
    ]


class Figure(NamedTuple):
    """The plot in the worked solution. The first curve is the fit; any others are for comparison."""

    x: Quantity
    y: Quantity
    curves: tuple[Equation, ...]
    marked: tuple[Formula, Formula] | None = None
    residuals: str = "vertical"  # or "horizontal", "perpendicular", "none"
    read_at: tuple[Formula, Formula] | None = None  # marked too, in a problem that reads the line there


class Time(NamedTuple):
    """How a line's variable is coded from a column of years."""

    column: Quantity
    coded: Callable[[Formula], Formula]
    stride: Formula  # from one period to the next, once coded


class Basis(NamedTuple):
    """What a kind knows about its line, for the blocks to build on."""

    line: Line
    facts: Mapping[str, Quantity] = {}  # n, mean_x, s_xx, s_xy, s_yy, r, r2, s, se_slope; only of the ordinary line
    points: tuple[Quantity, Quantity] | None = None  # the columns that it is fitted to
    time: Time | None = None


class OwnPart(NamedTuple):
    """A part that a teacher defines. With no formula, the teacher marks it."""

    name: str
    formula: str = ""
    symbol: str = ""
    mistakes: tuple[tuple[str, str], ...] = ()  # a wrong formula, and what to tell the student
    hint: str = ""
    places: int | None = None  # to which the question asks for it, if not as the sheet says

    @property
    def mistake_codes(self) -> list[str]:
        return [f"{self.name}-{number}" for number in range(1, len(self.mistakes) + 1)]


class Extras(NamedTuple):
    """What a spec adds to a kind's method."""

    places: int = 1  # how many values of `at` there are
    rows: int = 0  # of the table, if a part has a number for each
    alternative: str = ALTERNATIVES[0]
    parts: tuple[OwnPart, ...] = ()
    has_both_lines: bool = False  # whether it asks for the line of x on y, or its slope


def suffix_of(place: int) -> str:
    """The second value of `at` is at_2, and its prediction is prediction_2."""
    return f"_{place}" if place > 1 else ""


Askable = Quantity | LinearEquation | Compound
Item = Quantity | Equation | Compound  # anything that has a place in the working


@dataclass(frozen=True, eq=False)
class Method:
    """The quantities of a problem, and the ways in which they go wrong."""

    askable: tuple[Askable, ...]
    mistakes: tuple[Mistake, ...]
    table: tuple[Quantity, ...] = ()  # the columns that the problem prints
    stated: tuple[Item, ...] = ()  # the other givens that it prints
    rows: tuple[Quantity, ...] = ()  # the columns from which a student could drop a point
    figure: Figure | None = None
    closing: tuple[Quantity | Equation, ...] = ()  # the worked solution shows these even if not asked
    magnifies_rounding: bool = False  # so the sheet may need to say how many places to carry
    first: tuple[Item, ...] = ()  # steps to take before those that `askable` leads to
    basis: Basis | None = None  # if it has a line, about which the blocks can ask
    mentioned: tuple[Quantity, ...] = ()  # others that wording may name
    wants: tuple[tuple[str, Formula], ...] = ()  # a part, and what should be above 0 in random data that asks it
    shown_as: str = ""  # "printout" or "plot", where the givens are not printed as a table and values

    @cached_property
    def named(self) -> dict[str, Askable]:
        return {asked.name: asked for asked in self.askable}

    @cached_property
    def order(self) -> dict[Item, int]:
        """Each step's place in the working and the marking: as listed, but after all that it needs.

        Listing only a line gives the totals, the slope, the intercept and then the line.
        """
        places: dict[Item, int] = {}

        def place(step: Item) -> None:
            if step not in places:
                for earlier in _needs(step):
                    place(earlier)
                places[step] = len(places)

        for step in (*self.table, *self.first, *self.askable, *self.closing, *self.stated, *self.mentioned):
            place(step)
        return places

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """Every quantity by name, whether or not it can be asked for."""
        roots = [
            q for asked in (*self.askable, *self.stated, *self.closing, *self.mentioned) for q in components(asked)
        ]
        everything = {*self.table, *roots}.union(*(root.ancestors for root in roots))
        return {quantity.name: quantity for quantity in sorted(everything, key=self.order.__getitem__) if quantity.name}

    def givens_for(self, name: str) -> frozenset[str]:
        """The givens from which the taught formulas reach this part."""
        asked = self.named[name]
        return frozenset[str]().union(*map(_givens, (*components(asked), *getattr(asked, "about", ()))))


@cache
def _givens(quantity: Quantity) -> frozenset[str]:
    if quantity.formula is None:
        return frozenset([quantity.name])
    return frozenset[str]().union(*map(_givens, quantity.formula.uses))


def components(asked: Item) -> tuple[Quantity, ...]:
    """The quantities that make up an answer."""
    if isinstance(asked, Interval):
        return (*asked.quantities, asked.centre, asked.margin)
    if isinstance(asked, Compound):
        return asked.quantities
    if isinstance(asked, LinearEquation):
        return asked.slope, asked.intercept
    return asked.uses if isinstance(asked, Equation) else (asked,)


def _needs(step: Item) -> tuple[Quantity | Equation, ...]:
    """What comes before a step: the equations shown with it, and what any route to it uses."""
    if isinstance(step, Compound):
        return (*step.shown_with, *step.quantities)
    if isinstance(step, Equation):
        return (*components(step), *step.uses)
    return (*step.shown_with, *(used for formula in step.formulas for used in formula.uses))


def wording_keys(asked: Item) -> tuple[str, ...]:
    """Where to look in the bank for a prompt or a hint, best first: ("sum_xy", "sum") for Σxy."""
    name = asked.name if isinstance(asked, Equation) else asked.name.removesuffix(suffix_of(asked.place))
    if not isinstance(asked, Quantity):
        return (name,)
    return (name, asked.family.value) if asked.family else (asked.topic or name,)


# The keyword arguments of a kind's `method`, where the data decides its formulas: {"hidden": "x", "row": 3}.
Variant = Mapping[str, str | int | bool]


def variant_text(variant: Variant) -> str:
    """A variant in words, such as "x 3" or "middle-even"."""
    own = ((name, value) for name, value in variant.items() if value is not False and name != "given")
    return " ".join(name if value is True else str(value) for name, value in own)


class Setup(NamedTuple):
    """One problem's data."""

    data: Mapping[str, Value]
    variant: Variant = {}
    spare: Mapping[str, Value] = {}  # more givens, each stated only if a part needs it
    labels: Mapping[str, tuple[str, ...]] = {}  # printed in place of a given's numbers, such as "2019 Q1"
    story: Story | None = None  # with the ranges of this data, where they are not those that the brief gave


Options = Mapping[str, str]  # the spec keys of a kind's own, such as {"coding": "middle"}


def _as_given(data: dict[str, Value], options: Options) -> Setup:
    return Setup(data)


class Brief(NamedTuple):
    """What a random problem must be like."""

    story: Story
    difficulty: str
    size: int
    options: Options = {}
    scatter: float = 0.2  # how far points stray from the trend, as a share of its whole rise
    look: Look | None = None  # in place of `scatter`, where a part is read from a plot


class Kind(NamedTuple):
    method: Callable[..., Method]  # of a Style, and the keywords of the Setup's variant
    draw: Callable[[Dice, Brief], Setup | None]  # None asks for another try
    columns: tuple[str, ...] = ("x", "y")  # the spec keys that hold a teacher's own data
    numbers: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # numbers that `prepare` can do without
    options: Mapping[str, tuple[str, ...]] = {}  # each one's values. The first is the default
    prepare: Callable[[dict[str, Value], Options], Setup] = _as_given  # checks a teacher's data and options
    placeholder: str = ""  # a letter that may stand in the table for a missing value
    spread: str = "x"  # the column whose values must not all be equal
    raw: tuple[str, ...] = ()  # keys of a teacher's data that `prepare` reads for itself, such as a matrix
    needs_columns: bool = True  # False if its numbers can stand in for them
    usual_size: Callable[[int, Options], int] = lambda size, options: size  # from the bank's size
    most_points: int = 12  # in a random problem

    @property
    def usual_options(self) -> Options:
        return {key: values[0] for key, values in self.options.items()}
