"""Lays out a problem's plot. Floats are fine here: a picture decides no mark."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.maths.formula import FRACTIONS, Equation, Quantity, Working
from grader.problems.kind import Figure, Line
from grader.problems.problem import Problem

LEFT, RIGHT, TOP, BOTTOM = 44, 290, 10, 184  # the frame, within the 300 × 220 of templates/plot.svg
_MOST_POINTS = 600  # a larger table is drawn as an even sample
_CURVE_STEPS = 48
_MOST_WIDENING = 100  # times the points' own height, to bring a student's line into view
_FLOATS = FRACTIONS._replace(
    divide=operator.truediv, sqrt=math.sqrt, log=math.log10, ln=math.log, exp=math.exp, power=math.pow, settle=float
)

Point = tuple[float, float]


class Tick(NamedTuple):
    at: float
    text: str


class Plot(NamedTuple):
    """Everything is in the picture's own coordinates, with y running down."""

    x_label: str
    y_label: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    points: Sequence[Point] = ()
    curves: Sequence[Sequence[Point]] = ()
    residuals: Sequence[tuple[Point, Point]] = ()
    marked: Point | None = None
    own_line: Sequence[Point] = ()  # the student's
    fine_lines: tuple[Sequence[float], Sequence[float]] = ((), ())  # between the ticks of a grid to draw on
    zero: float | None = None  # the level of 0, in a residual plot
    own_line_is: str = ""  # "above" or "below", if the student's line is too far off to show

    @property
    def is_blank(self) -> bool:
        return not self.points


def _step_for(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / 7))
    return next((power * factor for factor in (1, 2, 5) if span / (power * factor) <= 7), power * 10)


class Scale(NamedTuple):
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        low, high = min(values), max(values)
        extra = 0 if high > low else abs(high) / 10 or 1
        low, high = low - extra, high + extra
        step = _step_for(high - low)
        first = math.floor(low / step - 0.1) if low else 0
        return cls(first * step, math.ceil(high / step + 0.1) * step, step, start, end)

    def stretched(self, span: float) -> "Scale":
        return self._replace(high=self.low + span, step=max(self.step, _step_for(span / 2)))

    def place(self, value: float) -> float:
        return round(self.start + (value - self.low) * (self.end - self.start) / (self.high - self.low), 1)

    def fine_lines(self) -> list[float]:
        parts = 4 if f"{self.step:e}".startswith("2") else 5  # so that each is a round amount
        return [
            self.place(self.low + k * self.step / parts)
            for k in range(round(parts * (self.high - self.low) / self.step))
        ]

    def ticks(self) -> list[Tick]:
        values = [self.low + index * self.step for index in range(round((self.high - self.low) / self.step) + 1)]
        texts = [f"{round(value / self.step) * self.step:.10g}".replace("-", "−") for value in values]
        if max(map(len, texts)) > 6:
            texts = [f"{value:.3g}".replace("-", "−") if index % 2 else "" for index, value in enumerate(values)]
        return [Tick(self.place(value), text) for value, text in zip(values, texts, strict=True)]


def axis_label(problem: Problem, column: Quantity) -> str:
    heading = problem.headings.get(column.name if column.formula is None else column.symbol)
    return f"{heading}, {column.symbol}" if heading else column.symbol


def _function(curve: Equation, working: Working) -> Callable[[float], float]:
    if isinstance(curve, Line):
        slope, intercept = float(working[curve.slope]), float(working[curve.intercept])
        return lambda x: slope * x + intercept
    floats = Working({}, _FLOATS)
    floats.update({quantity: float(working[quantity]) for quantity in curve.uses})

    def height(x: float) -> float:
        floats[curve.variable] = x
        return float(curve.right.evaluate(floats))

    return height


def _clipped(slope: float, intercept: float, across: Scale, up: Scale) -> list[Point]:
    """The part of a line that lies inside the frame."""
    low, high = across.low, across.high
    if slope:
        enters, leaves = sorted((edge - intercept) / slope for edge in (up.low, up.high))
        low, high = max(low, enters), min(high, leaves)
    elif not up.low <= intercept <= up.high:
        return []
    return [(x, slope * x + intercept) for x in (low, high)] if low < high else []


def _trace(curve: Equation, working: Working, figure: Figure, x: Scale, y: Scale) -> list[Point]:
    if isinstance(curve, Line):
        coefficients = float(working[curve.slope]), float(working[curve.intercept])
        if curve.letters.variable == figure.y.symbol:
            return [point[::-1] for point in _clipped(*coefficients, y, x)]
        return _clipped(*coefficients, x, y)
    height = _function(curve, working)
    points = []
    for index in range(_CURVE_STEPS + 1):
        at = x.low + (x.high - x.low) * index / _CURVE_STEPS
        try:
            points.append((at, height(at)))
        except (ArithmeticError, ValueError):  # a negative base has no curve between whole numbers
            continue
    return [point for point in points if y.low <= point[1] <= y.high]


def _feet(figure: Figure, working: Working, points: list[Point]) -> list[Point]:
    """Where each point's residual meets the fitted curve."""
    if figure.residuals == "none" or len(points) > 60:
        return []
    fitted = _function(figure.curves[0], working)
    if figure.residuals == "horizontal":
        return [(fitted(y), y) for _, y in points]
    if figure.residuals == "vertical":
        return [(x, fitted(x)) for x, _ in points]
    slope = fitted(1) - fitted(0)
    along = [x + slope * (y - fitted(x)) / (1 + slope**2) for x, y in points]
    return [(x, fitted(x)) for x in along]


def _reaching(own_line: Point, xs: Sequence[float], ys: Sequence[float]) -> list[float]:
    """The heights that a plot must take in to show a student's line beside the points, within reason."""
    low, high, room = min(ys), max(ys), _MOST_WIDENING * (max(ys) - min(ys))
    lower, upper = sorted(own_line[0] * x + own_line[1] for x in (min(xs), max(xs)))
    if upper < low - room or lower > high + room:
        return []
    middle = (lower + upper) / 2
    return [] if low <= middle <= high else [min(max(height, low - room), high + room) for height in (lower, upper)]


def scatter(points: Sequence[Point], x: Scale, y: Scale, x_label: str, y_label: str) -> Plot:
    return Plot(x_label, y_label, x.ticks(), y.ticks(), [(x.place(across), y.place(up)) for across, up in points])


def plot(
    problem: Problem, working: Working, blank: bool = False, own_line: Point | None = None, squared: bool = False
) -> Plot | None:
    """The points, curves and residuals; or, if `blank`, just a grid on which the points will fit.

    A `squared` plot has the fine lines of a grid, against which to check a drawing.
    """
    figure = problem.method.figure
    if figure is None:
        return None
    try:
        stride = 1 + len(working[figure.x]) // _MOST_POINTS
        columns = (map(float, working[column][::stride]) for column in (figure.x, figure.y))
        points = list(zip(*columns, strict=True))
        feet = [] if blank else _feet(figure, working, points)
        spot = figure.marked or (figure.read_at if "at" in problem.data else None)
        marked = [] if blank or not spot else [tuple(float(f.evaluate(working)) for f in spot)]
        xs, ys = zip(*points, *feet, *marked, strict=True)
        own_line = None if figure.residuals == "horizontal" else own_line
        reached = _reaching(own_line, xs, ys) if own_line else []
        x, y = Scale.covering(xs, LEFT, RIGHT), Scale.covering([*ys, *reached], BOTTOM, TOP)
        if figure.residuals == "perpendicular":  # right angles look right only at equal scales
            unit = max((x.high - x.low) / (RIGHT - LEFT), (y.high - y.low) / (BOTTOM - TOP))
            x = x.stretched(unit * (RIGHT - LEFT))
            y = y.stretched(unit * (BOTTOM - TOP))
        curves = [] if blank else [_trace(curve, working, figure, x, y) for curve in figure.curves]
    except (ArithmeticError, ValueError):  # the teacher's own data has no such curve, or is beyond a float's range
        return None

    def placed(pairs: Sequence[Sequence[float]]) -> list[Point]:
        return [(x.place(across), y.place(up)) for across, up in pairs]

    x_ticks = [tick for tick in x.ticks() if tick.at <= RIGHT]
    y_ticks = [tick for tick in y.ticks() if tick.at >= TOP]
    frame = Plot(axis_label(problem, figure.x), axis_label(problem, figure.y), x_ticks, y_ticks)
    if blank or squared:
        frame = frame._replace(fine_lines=(x.fine_lines(), y.fine_lines()))
    if blank:
        return frame
    dots, own = placed(points), placed(_clipped(*own_line, x, y)) if own_line else []
    if own_line and not own:
        frame = frame._replace(own_line_is="above" if own_line[0] * xs[0] + own_line[1] > y.high else "below")
    return frame._replace(
        points=dots,
        curves=[placed(curve) for curve in curves],
        residuals=list(zip(dots, placed(feet), strict=False)),
        marked=placed(marked)[0] if marked else None,
        own_line=own,
    )
