"""The least-squares line as quantities and mistakes, for any kind to build on."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.answers.lines import Letters
from grader.maths.exact import Exact
from grader.maths.formula import (
    Equation,
    Family,
    Formula,
    Quantity,
    Stage,
    Working,
    apply,
    column,
    count,
    given,
    item,
    on_the_way,
    sqrt,
    step,
    total,
    unknown,
)
from grader.problems.kind import Askable, Basis, Line, LinearEquation, Mistake, Style


class Totals(NamedTuple):
    x: Quantity
    y: Quantity
    xy: Quantity
    xx: Quantity
    yy: Quantity
    n: Quantity

    @property
    def stated(self) -> tuple[Quantity, ...]:
        """Those that the line needs, in the order that a problem gives them."""
        return self.n, self.x, self.y, self.xx, self.xy


class Spreads(NamedTuple):
    xy: Quantity
    xx: Quantity
    yy: Quantity


class Fit(NamedTuple):
    totals: Totals
    mean_x: Quantity
    mean_y: Quantity
    s_xy: Quantity
    s_xx: Quantity
    s_yy: Quantity
    slope: Quantity
    intercept: Quantity
    line: Line
    r: Quantity
    r2: Quantity
    normal_equations: tuple[LinearEquation, LinearEquation]
    mistakes: tuple[Mistake, ...]
    other_spreads: Sequence[Spreads]  # by the ways that round differently

    @property
    def askable(self) -> tuple[Askable, ...]:
        sums = (quantity for quantity in self.totals[:5] if quantity.formula)
        spreads = (self.mean_x, self.mean_y, self.s_xy, self.s_xx, self.s_yy)
        return (*sums, *spreads, *self.normal_equations, self.slope, self.intercept, self.line, self.r, self.r2)

    def basis(self, points: tuple[Quantity, Quantity] | None = None) -> Basis:
        facts = {name: getattr(self, name) for name in ("mean_x", "s_xx", "s_xy", "s_yy", "r", "r2")}
        return Basis(self.line, {"n": self.totals.n, **facts}, points)

    def mistakes_named(self, *codes: str) -> list[Mistake]:
        return [mistake for mistake in self.mistakes if mistake.code in codes]


def totals_of(x: Quantity, y: Quantity, names: str = "xy") -> Totals:
    """The column totals, named sum_x, sum_xy and so on after the two letters of `names`."""
    first, second = names[0], names[1]
    product = "".join(sorted((x.symbol, y.symbol), key=str.lower))
    return Totals(
        total(f"sum_{first}", x.symbol, x),
        total(f"sum_{second}", y.symbol, y),
        total(f"sum_{''.join(sorted(names))}", product, x * y),
        total(f"sum_{first * 2}", f"{x.symbol}²", x**2),
        total(f"sum_{second * 2}", f"{y.symbol}²", y**2),
        count(y),
    )


def line_of(name: str, slope: Quantity, intercept: Quantity, style: Style, letters: Letters, **more: object) -> Line:
    """The line's equation, written in the course's notation."""
    variable = unknown(letters.variable)
    response = unknown(letters.response + ("" if style.slope_first else "\u0302"))
    right = slope * variable + intercept if style.slope_first else intercept + slope * variable
    return Line(name, response, right, slope, intercept, letters, **more)  # type: ignore[arg-type]


def _normal_equations(totals: Totals, letters: Letters, suffix: str) -> tuple[LinearEquation, LinearEquation]:
    sum_x, sum_y, sum_xy, sum_xx, _, n = totals
    a, b = unknown(letters.intercept), unknown(letters.slope)

    def equation(
        name: str, left: Quantity, right: Formula, solved: Letters, other: Quantity, by: Quantity
    ) -> LinearEquation:
        slope = step(f"{name}_slope", "", -other / by, hidden=True, stage=Stage.KEPT)
        intercept = step(f"{name}_intercept", "", left / by, hidden=True, stage=Stage.KEPT)
        return LinearEquation(name, left, right, slope, intercept, solved)

    return (
        equation(f"normal_1{suffix}", sum_y, n * a + b * sum_x, Letters(a.name, b.name, "", ""), sum_x, n),
        equation(f"normal_2{suffix}", sum_xy, a * sum_x + b * sum_xx, Letters(b.name, a.name, "", ""), sum_x, sum_xx),
    )


class _OtherWays(NamedTuple):
    sums: list[Spreads]  # Sxy, Sxx and Syy: as Σx² − n·x̄², and from a table of deviations
    moments: Spreads  # the covariance and the variances


def _other_spreads(
    totals: Totals, mean_x: Quantity, mean_y: Quantity, columns: tuple[Quantity, Quantity] | None
) -> _OtherWays:
    """The ways to the spreads that pass through the means, and so round differently."""
    n = totals.n
    pairs = ((totals.xy, mean_x * mean_y), (totals.xx, mean_x**2), (totals.yy, mean_y**2))
    sums = [Spreads(*(on_the_way(total - n * means) for total, means in pairs))]
    if columns:
        u, v = (on_the_way(values - mean) for values, mean in zip(columns, (mean_x, mean_y), strict=True))
        cells = (on_the_way(term) for term in (u * v, u**2, v**2))
        sums.append(Spreads(*(on_the_way(apply("sum", column)) for column in cells)))
    return _OtherWays(sums, Spreads(*(on_the_way(total / n - means) for total, means in pairs)))


def fit_totals(
    totals: Totals,
    style: Style,
    letters: Letters | None = None,
    suffix: str = "",
    mark: str = "",
    decoding: tuple[Quantity, Quantity] | None = None,
    columns: tuple[Quantity, Quantity] | None = None,
    names: Sequence[str] = "xy",
    is_centred: bool = False,
    afresh: Fit | None = None,
) -> Fit:
    """The line from its totals. A second fit in one problem needs a `suffix` and a `mark` such as ′.

    The means and spreads are called after the two `names`: "uv" gives mean_u, mean_v, s_uu and s_vv.
    Where Σx = 0 the fit `is_centred`, and is worked by the short formulas Σxy/Σx² and Σy/n.
    `afresh` is the same line from totals that were found in another way, whose routes count too.
    """
    letters = letters or style.letters
    sum_x, sum_y, sum_xy, sum_xx, sum_yy, n = totals
    x, y = letters.variable, letters.response
    x_name, y_name = names
    mean_x = step(f"mean_{x_name}{suffix}", f"{x}\u0304{mark}", sum_x / n, stage=Stage.MEAN, family=Family.MEAN)
    mean_y = step(f"mean_{y_name}{suffix}", f"{y}\u0304{mark}", sum_y / n, stage=Stage.MEAN, family=Family.MEAN)
    ways = _other_spreads(totals, mean_x, mean_y, columns)

    def spread(field: str, name: str, symbol: str, formula: Formula) -> Quantity:
        routes = (getattr(way, field) for way in ways.sums)
        traits = {"stage": Stage.SPREAD, "family": Family.SPREAD, "least": None if field == "xy" else 0}
        return step(f"s_{name}{suffix}", f"S{mark}_{symbol}", formula, *routes, **traits)

    s_xy = spread("xy", "xy", "".join(sorted(x + y.lower())), sum_xy - sum_x * sum_y / n)
    s_xx = spread("xx", x_name * 2, x * 2, sum_xx - sum_x**2 / n)
    s_yy = spread("yy", y_name * 2, y.lower() * 2, sum_yy - sum_y**2 / n)
    others = (*ways.sums, ways.moments)
    normal_equations = _normal_equations(totals, letters, suffix)

    def taught_first(from_totals: Formula, from_spreads: Formula) -> tuple[Formula, Formula]:
        return (from_spreads, from_totals) if style.approach == "sxx" else (from_totals, from_spreads)

    top, bottom, y_bottom = n * sum_xy - sum_x * sum_y, n * sum_xx - sum_x**2, n * sum_yy - sum_y**2
    by_normal_equations = style.approach == "normal-equations"
    first, second = normal_equations
    eliminated = (second.intercept + second.slope * first.intercept) / (1 - first.slope * second.slope)
    slope = step(
        f"slope{suffix}",
        letters.slope + mark,
        *([sum_xy / sum_xx] if is_centred else []),
        *taught_first(top / bottom, s_xy / s_xx),
        *(way.xy / way.xx for way in others),
        on_the_way(sum_xy - sum_x * mean_y) / on_the_way(sum_xx - sum_x * mean_x),  # by substituting the intercept
        *([eliminated] if by_normal_equations else []),
        *(afresh.slope.formulas if afresh else ()),
        zero_removes_work=True,
        longhand=top / bottom if is_centred else None,
        shown_with=normal_equations if by_normal_equations else (),
    )
    by_elimination = (sum_y * sum_xx - sum_x * sum_xy) / bottom
    intercept = step(
        f"intercept{suffix}",
        letters.intercept + mark,
        *([sum_y / n] if is_centred else []),
        *taught_first((sum_y - slope * sum_x) / n, mean_y - slope * mean_x),
        (sum_xy - slope * sum_xx) / sum_x,
        by_elimination,
        *(afresh.intercept.formulas if afresh else ()),
        *(
            [first.intercept + first.slope * slope, (slope - second.intercept) / second.slope]
            if by_normal_equations
            else []
        ),
        longhand=by_elimination if is_centred else None,
    )
    line = line_of(f"line{suffix}", slope, intercept, style, letters, through=(mean_x, mean_y), decoding=decoding)
    r = step(
        f"r{suffix}",
        "r",
        *taught_first(top / sqrt(bottom * y_bottom), s_xy / sqrt(s_xx * s_yy)),
        s_xy / (sqrt(s_xx) * sqrt(s_yy)),
        *(way.xy / sqrt(way.xx * way.yy) for way in others),
        ways.moments.xy / (on_the_way(sqrt(ways.moments.xx)) * on_the_way(sqrt(ways.moments.yy))),
        least=-1,
        greatest=1,
    )
    r2_routes = (way.xy**2 / (way.xx * way.yy) for way in (Spreads(s_xy, s_xx, s_yy), *others))
    r2 = step(f"r2{suffix}", "r²", r**2, *r2_routes, least=0, greatest=1)
    mistakes = (
        Mistake("x-on-y", slope, top / y_bottom),
        Mistake("upside-down", slope, 1 / slope),
        Mistake("no-centring", slope, sum_xy / sum_xx, unless_zero=sum_x),
        Mistake("missing-n", slope, (sum_xy - sum_x * sum_y) / (sum_xx - sum_x**2), unless_zero=sum_x),
        Mistake("square-confusion", slope, top / (n * sum_xx - sum_xx)),
        Mistake("square-confusion", slope, top / (n * sum_x**2 - sum_x**2)),
        Mistake("square-confusion", slope, top / (n * sum_x**2 - sum_xx)),
        Mistake("square-confusion", sum_xx, sum_x**2, carries=False),
        Mistake("square-confusion", s_xx, sum_xx - sum_xx / n, carries=False),
        Mistake("product-of-totals", sum_xy, sum_x * sum_y, carries=False),
        Mistake("missing-n", s_xy, sum_xy - sum_x * sum_y, unless_zero=sum_x, carries=False),
        Mistake("missing-n", s_xx, sum_xx - sum_x**2, unless_zero=sum_x, carries=False),
        Mistake("missing-n", first.slope, -sum_x, unless_zero=sum_x, carries=False),
        Mistake("square-confusion", second.slope, -sum_x / sum_x**2, carries=False),
        Mistake("added-slope-term", intercept, (sum_y + slope * sum_x) / n, unless_zero=sum_x),
        Mistake("not-divided", intercept, sum_y - slope * sum_x),
        Mistake("mean-only", intercept, sum_y / n, unless_zero=sum_x),
        *swapped(slope, intercept),
        Mistake("no-root", r, top / (bottom * y_bottom), carries=False),
        Mistake("r-squared-for-r", r, r**2, carries=False),
        Mistake("r-for-r-squared", r2, abs(r)),
    )
    return Fit(
        totals, mean_x, mean_y, s_xy, s_xx, s_yy, slope, intercept, line, r, r2, normal_equations, mistakes, ways.sums
    )


def swapped(slope: Quantity, intercept: Quantity) -> tuple[Mistake, Mistake]:
    return Mistake("swapped", slope, intercept, carries=False), Mistake("swapped", intercept, slope, carries=False)


def fit_points(
    x: Quantity,
    y: Quantity,
    style: Style,
    letters: Letters | None = None,
    names: str = "xy",
    suffix: str = "",
    mark: str = "",
    decoding: tuple[Quantity, Quantity] | None = None,
    is_centred: bool = False,
) -> Fit:
    """The line of column y on column x."""
    letters = letters or style.letters._replace(response=y.symbol, variable=x.symbol)
    fit = fit_totals(totals_of(x, y, names), style, letters, suffix, mark, decoding, (x, y), names, is_centred)
    return with_two_points(fit, x, y)


def with_two_points(fit: Fit, x: Formula, y: Formula) -> Fit:
    """With the mistake of taking the slope through the first and last of these points."""
    two_points = Mistake("two-points", fit.slope, (item(y, -1) - item(y, 0)) / (item(x, -1) - item(x, 0)))
    place = [mistake.code for mistake in fit.mistakes].index("added-slope-term")
    return fit._replace(mistakes=(*fit.mistakes[:place], two_points, *fit.mistakes[place:]))


def given_totals() -> Totals:
    """Totals that a problem states in place of a table."""
    symbols = {"sum_x": "Σx", "sum_y": "Σy", "sum_xy": "Σxy", "sum_xx": "Σx²", "sum_yy": "Σy²", "n": "n"}
    return Totals(
        *(given(name, symbol, Stage.KEPT if name == "n" else Stage.TOTAL) for name, symbol in symbols.items())
    )


def totals_data(x: Sequence[Exact], y: Sequence[Exact]) -> dict[str, Exact]:
    """The values for given_totals."""
    working = Working({"x": x, "y": y})
    return {quantity.name: working[quantity] for quantity in _STATED_TOTALS}


_STATED_TOTALS = totals_of(column("x"), column("y")).stated


def value_on(line: Line, name: str, at: Formula, place: int = 1) -> tuple[Quantity, list[Mistake]]:
    """The line's value at a point, and the mistakes made in reading it off."""
    slope, intercept = line.slope, line.intercept
    slope_first = line.right.uses[0] is slope
    formula = slope * at + intercept if slope_first else intercept + slope * at
    from_the_means = [line.through[1] + slope * (at - line.through[0])] if line.through else []
    response = line.letters.response
    value = step(
        name, response + "\u0302", formula, *from_the_means, shown_with=(line,), predicts=response, place=place
    )
    return value, [
        Mistake("swapped", value, intercept * at + slope, unless_zero=at - 1),
        Mistake("no-intercept", value, slope * at),
    ]


def definition(quantity: Quantity) -> Equation:
    """A coded column's formula as an equation to print, such as t = year − 2015."""
    assert quantity.formula
    return Equation(quantity.name, unknown(quantity.symbol), quantity.formula)
