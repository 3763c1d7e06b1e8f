"""The line that minimises the squares of the perpendicular distances."""

from collections.abc import Callable
from functools import partial

from grader.errors import InputError
from grader.maths.formula import Formula, Quantity, Stage, Value, Working, column, on_the_way, sqrt, step
from grader.problems.dice import Dice
from grader.problems.fit import Spreads, fit_points, line_of, swapped
from grader.problems.kind import Basis, Brief, Figure, Kind, Method, Mistake, Options, Setup, Style
from grader.problems.points import draw_points


def method(style: Style, level: bool = False) -> Method:
    """The line is `level` for data with no correlation, where the usual formula is 0/0."""
    x, y = column("x"), column("y")
    usual = fit_points(x, y, style)
    s_xy, s_xx, s_yy = usual.s_xy, usual.s_xx, usual.s_yy

    def best(spreads: Spreads, named: Callable[[Formula], Quantity]) -> Formula:
        xy, xx, yy = spreads
        root = named(sqrt((yy - xx) ** 2 + 4 * xy**2))
        return 2 * xy / (xx - yy + root) if level else (yy - xx + root) / (2 * xy)

    formula = best(Spreads(s_xy, s_xx, s_yy), partial(step, "root", "D", stage=Stage.SPREAD))
    routes = (best(spreads, on_the_way) for spreads in usual.other_spreads)
    slope = step("slope", style.letters.slope, formula, *routes, zero_removes_work=True)
    totals = usual.totals
    intercept = step(
        "intercept",
        style.letters.intercept,
        (totals.y - slope * totals.x) / totals.n,
        usual.mean_y - slope * usual.mean_x,
    )
    line = line_of("line", slope, intercept, style, style.letters, through=(usual.mean_x, usual.mean_y))
    mistakes = (
        Mistake("vertical-distances", slope, s_xy / s_xx),
        Mistake("worst-line", slope, -1 / slope),
        Mistake("upside-down", slope, 1 / slope),
        Mistake("added-slope-term", intercept, (totals.y + slope * totals.x) / totals.n, unless_zero=totals.x),
        *swapped(slope, intercept),
    )
    figure = Figure(x, y, (line,), residuals="perpendicular")
    askable = (*totals[:5], s_xx, s_yy, s_xy, slope, intercept, line)
    return Method(
        askable,
        mistakes,
        (x, y),
        figure=figure,
        first=(*totals, usual.mean_x, usual.mean_y, s_xy),
        basis=Basis(line, points=(x, y)),
    )


def prepare(data: dict[str, Value], options: Options) -> Setup:
    fit, working = fit_points(column("x"), column("y"), Style()), Working(data)
    if not working[fit.s_xy] and working[fit.s_xx] <= working[fit.s_yy]:
        raise InputError("x and y are uncorrelated, and the closest line is vertical or not unique.")
    return Setup(data, {} if working[fit.s_xy] else {"level": True})


def draw(dice: Dice, brief: Brief) -> Setup | None:
    square = brief.story._replace(y=brief.story.x._replace(high=brief.story.x.high + 4))  # distances need like scales
    points = draw_points(dice, brief._replace(story=square, scatter=0.3))
    return points.setup() if points else None


KIND = Kind(method, draw, prepare=prepare)
