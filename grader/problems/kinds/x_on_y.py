"""The regression of x on y, and an estimate of x."""

from grader.maths.formula import column, given
from grader.problems.dice import Dice
from grader.problems.fit import fit_points, value_on
from grader.problems.kind import Brief, Figure, Kind, Method, Mistake, Setup, Style
from grader.problems.points import draw_points


def method(style: Style) -> Method:
    x, y, at = column("x"), column("y"), given("at", "y")
    fit = fit_points(y, x, style, names="yx")
    estimate, slips = value_on(fit.line, "estimate", at)
    mistakes = (
        *(mistake._replace(code="y-on-x") if mistake.code == "x-on-y" else mistake for mistake in fit.mistakes),
        Mistake("rearranged", fit.slope, fit.s_yy / fit.s_xy),
        *slips,
    )
    figure = Figure(x, y, (fit.line,), marked=(estimate, at), residuals="horizontal")
    return Method((*fit.askable, estimate), mistakes, (x, y), rows=(x, y), figure=figure)


def draw(dice: Dice, brief: Brief) -> Setup | None:
    story = brief.story
    stride = 5 if story.y.high - story.y.low >= 50 * story.y.step else 2
    turned = story._replace(x=story.y._replace(step=story.y.step * stride, measured=False), y=story.x)
    points = draw_points(dice, brief._replace(story=turned, scatter=0.45))
    if points is None:
        return None
    at = story.y.step * dice.integer(points.x[0] // story.y.step, points.x[-1] // story.y.step)
    is_new = at not in points.x and at * brief.size != sum(points.x)
    return Setup({"x": points.y, "y": points.x, "at": at}) if is_new and story.x.holds(points.fitted(at)) else None


KIND = Kind(method, draw, numbers=("at",), spread="y")
