"""The line with and without one point, and what changed."""

from grader.errors import InputError
from grader.maths import exact
from grader.maths.formula import Stage, Value, apply, column, if_less, item, on_the_way, step
from grader.problems.dice import Dice
from grader.problems.fit import Totals, fit_points, fit_totals, with_two_points
from grader.problems.kind import Brief, Figure, Kind, Method, Mistake, Options, Setup, Style, choice, wrong_options
from grader.problems.points import draw_points


def method(style: Style, row: int) -> Method:
    x, y = column("x"), column("y")
    every = fit_points(x, y, style)
    x_0, y_0 = (step(f"outlier_{c.name}", f"{c.name}_0", item(c, row), stage=Stage.KEPT) for c in (x, y))
    shares = (x_0, y_0, x_0 * y_0, x_0**2, y_0**2)
    sums = [
        step(f"{t.name}_without", f"Σ′{t.symbol[1:]}", t - share, stage=Stage.TOTAL)
        for t, share in zip(every.totals, shares, strict=False)
    ]
    totals = Totals(*sums, step("n_without", "n′", every.totals.n - 1, stage=Stage.KEPT))  # type: ignore[call-arg]
    # Some students start a new table, and so round its totals only once.
    u, v = (on_the_way(apply("without", c, row), stage=Stage.KEPT) for c in (x, y))
    terms = (u, v, *(on_the_way(term, stage=Stage.CELL) for term in (u * v, u**2, v**2)))
    recounted = Totals(*(on_the_way(apply("sum", term), stage=Stage.TOTAL) for term in terms), totals.n)  # type: ignore[call-arg]
    afresh = fit_totals(recounted, style, suffix="_afresh", mark="′")
    rest = with_two_points(fit_totals(totals, style, suffix="_without", mark="′", afresh=afresh), u, v)
    before, after = abs(every.slope), abs(rest.slope)
    change = choice(
        "change",
        if_less(before, after, 0, if_less(after, before, 1, 2)),
        "steeper",
        "flatter",
        "same",
        balanced=((0,), (1,)),
    )
    mistakes = (
        *every.mistakes,
        Mistake("outlier-kept", rest.slope, every.slope),
        Mistake("n-kept", totals.n, every.totals.n),
        *rest.mistakes,
        *wrong_options(change, steeper="size-of-slope", flatter="size-of-slope", same="size-of-slope"),
    )
    figure = Figure(x, y, (every.line, rest.line), marked=(x_0, y_0))
    askable = (*every.askable, rest.slope, rest.intercept, rest.line, rest.r, change)
    first = (*every.askable, x_0, y_0, *totals, *rest.askable)
    return Method(askable, mistakes, (x, y), figure=figure, first=first, basis=every.basis((x, y)))


def prepare(data: dict[str, Value], options: Options) -> Setup:
    if data["x"].count(data["outlier"]) != 1:
        raise InputError("'outlier' must be the x value of exactly one point.")
    return Setup(data, {"row": data["x"].index(data["outlier"])})


def draw(dice: Dice, brief: Brief) -> Setup | None:
    points = draw_points(dice, brief._replace(size=brief.size - 1))
    if points is None:
        return None
    x_axis, y_axis = brief.story.x, brief.story.y
    end = points.x[-1] if dice.fraction() < 0.5 else points.x[0]
    at = end + x_axis.step * dice.signed(1, 2)
    height = y_axis.value(dice.integer(*y_axis.steps))
    scatter = max(exact.absolute(y - points.fitted(x)) for x, y in zip(points.x, points.y, strict=True))
    if at in points.x or not x_axis.holds(at) or exact.absolute(height - points.fitted(at)) < 3 * scatter:
        return None
    x, y = zip(*sorted([*zip(points.x, points.y, strict=True), (at, height)]), strict=True)
    return prepare({"x": x, "y": y, "outlier": at}, {})


KIND = Kind(method, draw, numbers=("outlier",), prepare=prepare)
