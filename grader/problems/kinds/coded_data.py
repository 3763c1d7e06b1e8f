"""A fit on shifted and scaled data, then decoded."""

from grader.errors import InputError
from grader.maths.formula import Stage, Value, column, given, on_the_way, step
from grader.problems.dice import Dice
from grader.problems.fit import definition, fit_points, line_of, swapped
from grader.problems.kind import Basis, Brief, Figure, Kind, Method, Mistake, Options, Setup, Style
from grader.problems.points import draw_points
from grader.problems.stories import Axis


def method(style: Style) -> Method:
    x, y = column("x"), column("y")
    x_0, h, y_0, k = (given("x_origin", "x_0"), given("x_scale", "h"), given("y_origin", "y_0"), given("y_scale", "k"))
    u, v = step("u", "u", (x - x_0) / h), step("v", "v", (y - y_0) / k)
    coded = fit_points(u, v, style, names="uv", suffix="_coded", mark="′")
    slope = step("slope", style.letters.slope, k * coded.slope / h, zero_removes_work=True, shown_with=(coded.line,))
    mean_x, mean_y = (on_the_way(mean, stage=Stage.MEAN) for mean in (x_0 + h * coded.mean_x, y_0 + k * coded.mean_y))
    intercept = step(
        "intercept",
        style.letters.intercept,
        y_0 + k * coded.intercept - slope * x_0,
        y_0 + k * (coded.intercept - coded.slope * x_0 / h),
        y_0 + k * coded.mean_y - slope * (x_0 + h * coded.mean_x),
        mean_y - slope * mean_x,
    )
    line = line_of("line", slope, intercept, style, style.letters)
    mistakes = (
        Mistake("not-decoded", slope, coded.slope, unless_zero=k - h),
        Mistake("scales-swapped", slope, h * coded.slope / k, unless_zero=k - h),
        Mistake("not-decoded", intercept, coded.intercept),
        Mistake("shift-left-out", intercept, y_0 + k * coded.intercept, unless_zero=x_0),
        Mistake("added-slope-term", intercept, y_0 + k * coded.intercept + slope * x_0, unless_zero=x_0),
        *swapped(slope, intercept),
        *coded.mistakes,
    )
    askable = (*coded.totals[:4], coded.slope, coded.intercept, coded.line, slope, intercept, line)
    coding, figure = (definition(u), definition(v)), Figure(x, y, (line,))
    return Method(
        askable, mistakes, (x, y), coding, (u, v), figure, magnifies_rounding=True, basis=Basis(line, points=(x, y))
    )


def prepare(data: dict[str, Value], options: Options) -> Setup:
    data = {"x_origin": 0, "x_scale": 1, "y_origin": 0, "y_scale": 1} | data
    if not data["x_scale"] or not data["y_scale"]:
        raise InputError("a scale cannot be 0.")
    return Setup(data)


def draw(dice: Dice, brief: Brief) -> Setup | None:
    points = draw_points(dice, brief)
    h, k = dice.choice((2, 5, 10, 20)), dice.choice((2, 5, 10, 50))
    if points is None or h == k:
        return None
    x_0, y_0 = 5 * h * dice.integer(2, 8), 10 * k * dice.integer(2, 8)
    x, y = tuple(x_0 + h * u for u in points.x), tuple(y_0 + k * v for v in points.y)
    story = brief.story._replace(x=_decoded(brief.story.x, x_0, h), y=_decoded(brief.story.y, y_0, k))
    return Setup({"x": x, "y": y, "x_origin": x_0, "x_scale": h, "y_origin": y_0, "y_scale": k}, story=story)


def _decoded(axis: Axis, origin: int, scale: int) -> Axis:
    """The story's range is that of the coded values."""
    return axis._replace(low=origin + scale * axis.low, high=origin + scale * axis.high, step=scale * axis.step)


KIND = Kind(method, draw, optional=("x_origin", "x_scale", "y_origin", "y_scale"), prepare=prepare)
