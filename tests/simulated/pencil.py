"""A student's pencil. Every step passes through it, so one solution serves every habit, slip and mistake."""

from decimal import Decimal, localcontext
from fractions import Fraction as F
from math import floor
from random import Random
from typing import NamedTuple

PRECISIONS = {"default": (2, 2), "3sf": (None, 3), "4dp": (4, None)}  # decimal places, significant figures


class Stuck(Exception):
    """The student reached an impossible value, such as a negative Sxx, and would start again."""


class Habit(NamedTuple):
    """What a student rounds on the way, and how. Answers are always rounded properly."""

    rounds: tuple[str, ...] = ()  # of "step", "mean", "result" and "product"
    finer: int = 0
    cuts: bool = False
    places: int | None = None  # whatever the sheet says


STEPS = ("step", "mean", "result")
HABITS = {
    "unrounded": Habit(),
    "steps": Habit(STEPS),
    "steps+1": Habit(STEPS, finer=1),
    "steps+2": Habit(STEPS, finer=2),
    "products": Habit((*STEPS, "product")),
    "means": Habit(("mean",)),
    "cut+1": Habit(STEPS, finer=1, cuts=True),
    "as-written": Habit(("result",)),
}
COARSE = Habit(("mean",), places=1)


def data_of(problem):
    """A problem's data as Fractions: {"x": ("1", "k"), "at": "3"} gives {"x": [1, None], "at": 3}."""

    def number(cell):
        return None if cell == "k" else F(cell)

    def value(stored):
        return list(map(number, stored)) if isinstance(stored, tuple) else number(stored)

    return {name: value(stored) for name, stored in problem.data.items()}


def calculator(function, *values):
    """A function of Decimals, to 50 figures: calculator(Decimal.sqrt, F(9, 4)) is 3/2."""
    with localcontext(prec=50):
        return F(function(*(Decimal(value.numerator) / value.denominator for value in values)))


def root(value):
    if value < 0:
        raise Stuck
    return calculator(Decimal.sqrt, value)


def places_for(value, precision):
    """The decimal places that a sheet asks of a value: 1983 under "3sf" has -1."""
    decimals, figures = PRECISIONS[precision]
    if figures is None or not value:
        return decimals or 0
    for_figures = figures - 1 - (Decimal(value.numerator) / value.denominator).adjusted()
    return for_figures if decimals is None else max(decimals, for_figures)


def rounded(value, places, cuts=False):
    """A Decimal, rounded half away from zero or cut short: 5/8 to 2 places is 0.63."""
    units = floor(abs(value) * F(10) ** places + (0 if cuts else F(1, 2)))
    return Decimal(f"{units if value > 0 else -units}e{-places}")


def slipped(written, how, dice):
    """A written number after one slip: transposed, 1.47 may become 1.74."""
    if how == "sign":
        return -written
    if how == "misadded":
        return written + dice.choice((-10, -2, -1, 1, 2, 10))
    sign, digits, exponent = (written.normalize() if written % 1 else Decimal(int(written))).as_tuple()
    digits, at = list(digits), dice.randrange(len(digits))
    if how == "transposed" and at:
        digits[at - 1], digits[at] = digits[at], digits[at - 1]
    else:
        digits[at] = (digits[at] + dice.randint(1, 9)) % 10
    return Decimal((sign, tuple(digits), exponent))


SLIPS = ("digit", "transposed", "misadded", "sign")


class Pencil:
    """One attempt at one problem.

    `route` lists the option taken at each `way`. `mistake` is a (step, code) that an earlier attempt `offered`.
    `slips` maps an answered step to one of SLIPS.
    """

    def __init__(self, problem, precision, habit=HABITS["unrounded"], route=(), mistake=None, slips=(), seed=""):
        self.problem, self.precision, self.habit = problem, precision, habit
        self.data, self.variant = data_of(problem), problem.variant
        self.parts = {part.quantity: part for part in problem.parts}
        self.route, self.mistake, self.slips, self.dice = route, mistake, dict(slips), Random(seed)
        self.ways = {}  # the options at each fork, and the one taken
        self.offered = []  # every (step, code) that could have been the mistake
        self.values = {}  # each answered step before rounding, in the order worked
        self.written = {}  # each answered number, as a Decimal
        self.forms = {}  # each equation or choice, with a {name} for each number

    def way(self, *options):
        """One of the ways that textbooks teach. The same fork is always taken in the same way."""
        if options not in self.ways:
            self.ways[options] = options[self.route[len(self.ways)] if len(self.ways) < len(self.route) else 0]
        return self.ways[options]

    def part_of(self, name):
        """The part in which a step is first written, if any. A slope may be written only in its line."""
        line = name.replace("slope", "line").replace("intercept", "line")
        interval = name.removesuffix("_low").removesuffix("_high")
        return self.parts.get(interval) or self.parts.get(line)

    def errs(self, name, code):
        """Offer a mistake, and say whether this student makes it."""
        self.offered.append((name, code))
        return self.mistake == (name, code)

    def require(self, possible):
        if not possible and not self.mistake:
            raise Stuck

    def keep(self, value, role="step", is_answer=False):
        """The value that the student carries on with."""
        habit, carry = self.habit, getattr(self.problem, "carry", None)
        if role not in habit.rounds and not (is_answer and "result" in habit.rounds):
            return value
        places = places_for(value, self.precision) if carry is None or (is_answer and not habit.finer) else carry
        return F(rounded(value, habit.finer + places if habit.places is None else habit.places, habit.cuts))

    def product(self, value):
        """A product or quotient inside a step."""
        return self.keep(value, "product")

    def step(self, name, value, role="step", **mistakes):
        """A named value, written down if it is asked for. Each mistake is code=lambda: wrong value."""
        is_answer, right = bool(self.part_of(name)), value
        if is_answer:
            mistakes |= {"sign": lambda: -right, "decimal_point": lambda: right * self.dice.choice((10, F(1, 10)))}
        for code, wrong in mistakes.items():
            if self.errs(name, code.replace("_", "-")):
                value = wrong()
        if not is_answer:
            return self.keep(value, role)
        self.write(name, value)
        if name in self.slips:
            return self.slip(name)
        return self.keep(value, role, is_answer=True)

    def slip(self, name):
        self.written[name] = slipped(self.written[name], self.slips[name], self.dice)
        self.require(self.written[name])  # 0 would leave no work to do
        return F(self.written[name])

    def write(self, name, value):
        self.values[name], self.written[name] = value, rounded(value, places_for(value, self.precision))

    def total(self, name, terms, **mistakes):
        """A column's total. Its mistakes are made only where it is asked for."""
        return self.step(name, sum(terms), **(mistakes if self.part_of(name) else {}))

    def products(self, name, *columns, **mistakes):
        """The total of a column of products: products("sum_xy", x, y)."""
        rows = [F(1)] * len(columns[0])
        for column in columns:
            rows = [row * cell for row, cell in zip(rows, column, strict=True)]
        return self.total(name, map(self.product, rows), **mistakes)

    def swap(self, code, **pair):
        """Two results, which change places if that is the student's mistake."""
        (first, one), (second, other) = pair.items()
        if not self.errs(first, code):
            return one, other
        for name, value in ((first, other), (second, one)):
            if self.part_of(name):
                self.write(name, value)
        return other, one

    def rows(self, *columns):
        """The table as the student copied it."""
        if not self.errs("table", "dropped-point"):
            return columns
        lost = self.dice.randrange(len(columns[0]))
        return [column[:lost] + column[lost + 1 :] for column in columns]

    def line(self, suffix="", letters="yx"):
        slope, intercept = f"{{slope{suffix}}}{letters[1]}", f"{{intercept{suffix}}}"
        terms = (slope, intercept) if self.problem.notation == "mx+b" else (intercept, slope)
        self.forms[f"line{suffix}"] = f"{letters[0]} = {' + '.join(terms)}"

    def choose(self, name, place, *codes):
        """Pick an option by its place before shuffling. `codes` has the mistake, if any, behind each place."""
        if name not in self.parts:
            return
        for wrong in [other for other, code in enumerate(codes) if code and other != place]:
            if self.errs(f"{name} {wrong}", codes[wrong]):
                place = wrong
        printed = [option[0] for option in self.parts[name].options]
        letters = dict(zip(printed, "ABCDEFGH", strict=False))  # an option that is never right is not printed
        self.values[name], self.forms[name] = place, letters.get(place, "")

    def answers(self, **changed):
        """What is typed in each box, by label, with any written numbers `changed`."""
        texts = {name: f"{number:f}" for name, number in (self.written | changed).items()}
        return {
            part.label: self.forms.get(name, f"{{{name}}}").format_map(texts).replace("+ -", "- ")
            for name, part in self.parts.items()
        }
