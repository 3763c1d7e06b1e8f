"""How students fit and use straight lines."""

from decimal import Decimal
from fractions import Fraction as F

from simulated.fitting import (
    Sums,
    correlate,
    fit,
    means,
    moment,
    plain_slope,
    read_off,
    slope_way,
    solve_pair,
    spread,
    tabulate,
)
from simulated.inference import infer
from simulated.pencil import root
from simulated.solutions import solves


@solves("slope", "intercept", "line")
def line(p, x, y, at=None, confidence=None):
    sums = tabulate(p, *p.rows(x, y))
    found = fit(p, sums)
    if p.part_of("s"):
        infer(p, sums, found, at, confidence)


@solves("seasonal")
def seasonal(p, t, y, t_at, **_):
    m, b, *_ = fit(p, tabulate(p, t, y), letters="yt")
    average = {"percent": 100, "ratio": 1, "additive": 0}[p.variant["indices"]]
    trend = [p.keep(p.product(m * time) + b) for time in t]
    p.require(min(trend) > 0)
    gaps = [p.keep(average * cell / level if average else cell - level) for cell, level in zip(y, trend, strict=True)]
    raw = [p.keep(sum(gaps[quarter::4]) / (len(y) // 4), "mean") for quarter in range(4)]
    whole = p.keep(sum(raw))
    correction = 4 * average / whole if average else whole / 4
    if p.way("in-one-step", "correction-first") == "correction-first":
        correction = p.keep(correction)
    indices = [
        p.step(
            f"index_{quarter + 1}",
            mean * correction if average else mean - correction,
            "result",
            trend_over_value=lambda mean=mean: average**2 / (mean * correction) if average else correction - mean,
            not_averaged=lambda mean=mean: mean * (len(y) // 4),
        )
        for quarter, mean in enumerate(raw)
    ]
    level, index = p.step("trend_forecast", p.product(m * t_at) + b, "result"), indices[int(t_at - 1) % 4]
    p.step(
        "forecast",
        p.product(level * index) / average if average else level + index,
        season_left_out=lambda: level,
        season_removed=lambda: average * level / index if average else level - index,
    )


@solves("correlation")
def correlation(p, x, y):
    s = tabulate(p, *p.rows(x, y))
    centre, way = means(p, s), slope_way(p, s)
    correlate(p, s, way, centre, *(moment(p, s, way, name, centre) for name in ("xy", "xx")))


@solves("predict")
def predict(p, x, y, at):
    m, b, *_ = found = fit(p, tabulate(p, *p.rows(x, y)))
    read_off(p, "prediction", found, at, solved_for_x=lambda: (at - b) / m)
    p.choose("reach", 0 if min(x) <= at <= max(x) else 1, "range-of-data", "range-of-data")


@solves("forecast")
def forecast(p, x, y, at):
    origin = x[0] if p.variant["coding"] == "first" else (x[0] + x[-1]) / 2
    unit = F(1, 2) if p.variant["coding"] == "middle-even" else 1
    m, b, *_ = found = fit(p, tabulate(p, *p.rows([(year - origin) / unit for year in x], y)), letters="yt")
    t = (at - origin) / unit
    read_off(p, "forecast", found, t, uncoded_year=lambda: m * at + b, off_by_one=lambda: m * (t + 1 / F(unit)) + b)


@solves("x-on-y")
def x_on_y(p, x, y, at):
    rearranged = {"rearranged": lambda: 1 / plain_slope(x, y)}
    read_off(p, "estimate", fit(p, tabulate(p, *p.rows(y, x)), letters="xy", for_slope=rearranged), at)


@solves("outlier")
def outlier(p, x, y, outlier):
    before = fit(p, tabulate(p, x, y)).slope
    rest = tabulate(p, *([cell for at, cell in zip(x, column, strict=True) if at != outlier] for column in (x, y)))
    rest = rest._replace(n=rest.n + p.errs("n_without", "n-kept"))
    if p.errs("table", "outlier-kept"):
        rest = tabulate(p, x, y)
    change = abs(fit(p, rest, "_without").slope) - abs(before)
    p.choose("change", 0 if change > 0 else 1 if change < 0 else 2, *["size-of-slope"] * 3)


@solves("weighted")
def weighted(p, x, y, w):
    s = tabulate(p, x, y, None if p.errs("table", "unweighted") else w)
    by_count = {"n_for_weights": lambda: (s.y - p.values["slope"] * s.x) / len(x)}
    fit(p, s, only=("upside_down", "added_slope_term", "swapped"), for_intercept=by_count)


@solves("from-sums")
def from_sums(p, n, sum_x, sum_y, sum_xx, sum_xy):
    m, b = "mb" if p.problem.notation == "mx+b" else "ba"

    def equation(name, left, of_b, of_m):
        """Givens are copied in full, unless the left side is miscopied."""
        p.written[name] = copied(left)
        p.values[name], p.forms[name] = (of_b, of_m), f"{{{name}}} = {copied(of_b):f}{b} + {copied(of_m):f}{m}"
        return p.slip(name) if name in p.slips else left

    def copied(value):
        return Decimal(value.numerator) / value.denominator

    sum_y = equation("normal_1", sum_y, F(1) if p.errs("normal_1", "missing-n") else n, sum_x)
    sum_xy = equation("normal_2", sum_xy, sum_x, sum_x**2 if p.errs("normal_2", "square-confusion") else sum_xx)
    fit(p, Sums(n, sum_x, sum_y, sum_xy, sum_xx))


@solves("corrected-sums")
def corrected_sums(p, n, sum_x, sum_y, sum_xx, sum_xy, wrong_x, wrong_y, right_x, right_y):
    def correct(name, total, wrong, right, **more):
        return p.step(
            f"sum_{name}_corrected",
            total - p.product(wrong) + p.product(right),
            wrong_pair_kept=lambda: total + right,
            right_pair_missing=lambda: total - wrong,
            correction_reversed=lambda: total + wrong - right,
            **more,
        )

    dx, dy = right_x - wrong_x, right_y - wrong_y
    x, y = correct("x", sum_x, wrong_x, right_x), correct("y", sum_y, wrong_y, right_y)
    xy = correct("xy", sum_xy, wrong_x * wrong_y, right_x * right_y, changes_multiplied=lambda: sum_xy + dx * dy)
    xx = correct("xx", sum_xx, wrong_x**2, right_x**2, changes_multiplied=lambda: sum_xx + dx**2)
    fit(p, Sums(n, sum_x, sum_y, sum_xy, sum_xx) if p.errs("slope", "uncorrected") else Sums(n, x, y, xy, xx))


@solves("from-moments")
def from_moments(p, mean_x, mean_y, covariance=None, variance=None, r=None, sd_x=None, sd_y=None):
    if variance:
        value = covariance / variance
        mistakes = {"upside_down": lambda: 1 / value, "variance_squared": lambda: value / variance}
    else:
        by_ratio = p.way("product-first", "ratio-first") == "ratio-first"
        value = r * p.product(sd_y / sd_x) if by_ratio else p.product(r * sd_y) / sd_x
        mistakes = {"deviations_swapped": lambda: r * sd_x / sd_y, "r_left_out": lambda: sd_y / sd_x}
    m = p.step("slope", value, "result", **mistakes)
    p.require(m)
    b = p.step(
        "intercept",
        mean_y - p.product(m * mean_x),
        added_slope_term=lambda: mean_y + m * mean_x,
        mean_only=lambda: mean_y,
        means_swapped=lambda: mean_x - m * mean_y,
    )
    p.swap("swapped", slope=m, intercept=b)
    p.line()


@solves("coded-data")
def coded_data(p, x, y, x_origin, x_scale, y_origin, y_scale):
    u, v = [(cell - x_origin) / x_scale for cell in x], [(cell - y_origin) / y_scale for cell in y]
    coded = fit(p, tabulate(p, u, v), "_coded", "vu")
    m = p.step(
        "slope",
        p.product(y_scale * coded.slope) / x_scale,
        not_decoded=lambda: coded.slope,
        scales_swapped=lambda: x_scale * coded.slope / y_scale,
    )
    p.require(m)
    unshifted = y_origin + p.product(y_scale * coded.intercept)
    mean_x, mean_y = (
        p.keep(start + scale * mean, "mean")
        for start, scale, mean in ((x_origin, x_scale, coded.mean_x), (y_origin, y_scale, coded.mean_y))
    )
    ways = {
        "decoded-slope": unshifted - p.product(m * x_origin),
        "multiplied-out": y_origin + y_scale * (coded.intercept - p.product(coded.slope * x_origin / x_scale)),
        "decoded-means": mean_y - p.product(m * mean_x),
    }
    b = p.step(
        "intercept",
        ways[p.way(*ways)],
        not_decoded=lambda: coded.intercept,
        shift_left_out=lambda: unshifted,
        added_slope_term=lambda: unshifted + m * x_origin,
    )
    p.swap("swapped", slope=m, intercept=b)


@solves("origin")
def origin(p, x, y):
    s = tabulate(p, x, y)
    p.require(s.xx > 0 and s.xy)
    p.step(
        "slope",
        s.xy / s.xx,
        with_intercept=lambda: plain_slope(x, y),
        ratio_of_totals=lambda: s.y / s.x,
        upside_down=lambda: s.xx / s.xy,
    )


@solves("orthogonal")
def orthogonal(p, x, y):
    s = tabulate(p, x, y)
    centre, way = means(p, s), p.way("sxx", "n-means", "deviations")
    xx, yy, xy = (spread(p, s, way, name, centre) for name in ("xx", "yy", "xy"))
    p.require(xy**2 <= xx * yy)
    best = (yy - xx + p.keep(root(p.product((yy - xx) ** 2) + p.product(4 * xy**2)))) / (2 * xy)
    mistakes = {"vertical_distances": lambda: xy / xx, "worst_line": lambda: -1 / best, "upside_down": lambda: 1 / best}
    m = p.step("slope", best, **mistakes)
    p.require(m)
    by_totals = p.way("b-totals", "b-means") == "b-totals"
    value = (s.y - p.product(m * s.x)) / s.n if by_totals else centre[1] - p.product(m * centre[0])
    p.swap("swapped", slope=m, intercept=p.step("intercept", value, added_slope_term=lambda: (s.y + m * s.x) / s.n))


@solves("missing-k")
def missing_k(p, x, y, slope, intercept):
    n, by_totals = len(x), p.way("totals", "means") == "totals"
    gapped, complete = (x, y) if None in x else (y, x)
    partner, whole, rest = complete[gapped.index(None)], sum(complete), sum(cell or 0 for cell in gapped)

    def across(known, count=1):
        """From one variable to the other along the line, for a total of `count` points."""
        if gapped is y:
            return p.product(slope * known) + p.product(count * intercept)
        return (known - p.product(count * intercept)) / slope

    total = p.keep(across(whole, n)) if by_totals else p.product(n * p.keep(across(p.keep(whole / n, "mean")), "mean"))
    mistakes = {
        "point_on_line": lambda: across(partner),
        "intercept_once": lambda: across(whole) - rest,
        "total_not_k": lambda: total,
    }
    if gapped is x:  # the slope alone gives a quadratic in k, and this is the sum of its roots
        roots = (2 * slope * rest + n * partner - whole) / (slope * (n - 1))
        mistakes["other_root"] = lambda: roots - (total - rest)
    p.step("k", total - rest, **mistakes)


@solves("two-lines")
def two_lines(p, a1, b1, c1, a2, b2, c2):
    mean_x, mean_y = solve_pair(p, ("mean_x", "mean_y"), (a1, b1, c1), (a2, b2, c2))
    p.swap("means-swapped", mean_x=mean_x, mean_y=mean_y)
    slopes = [(-a1 / b1, -b2 / a2), (-a2 / b2, -b1 / a1)]  # y on x and x on y, each way round
    which = 0 if slopes[0][0] * slopes[0][1] < 1 else 1
    p.choose("which", which, "wrong-way-round", "wrong-way-round")
    b_yx, b_xy = (p.keep(slope, "result") for slope in slopes[which])
    sign, square = (1 if b_yx > 0 else -1), p.product(b_yx * b_xy)
    r = p.step(
        "r",
        sign * root(square),
        wrong_way_round=lambda: sign / root(square),
        no_root=lambda: sign * square,
        averaged=lambda: (b_yx + b_xy) / 2,
    )
    p.require(abs(r) <= 1)


@solves("residuals")
def residuals(p, x, y, at, slope, intercept, other_slope, other_intercept):
    def errors(m, b):
        return [p.keep(cell - p.keep(p.product(m * place) + b)) for place, cell in zip(x, y, strict=True)]

    def squares(name, e):
        total = p.products(name, e, e, not_squared=lambda: sum(map(abs, e)), squared_total=lambda: sum(e) ** 2)
        p.require(total >= 0)
        return total

    e, row = errors(slope, intercept), x.index(at)
    own = p.step("residual", e[row], reversed_residual=lambda: -e[row], fitted_value=lambda: y[row] - e[row])
    if p.way("table-afresh", "residual-reused") == "residual-reused":
        e[row] = own
    p.total("residual_sum", e, signs_dropped=lambda: sum(map(abs, e)))
    gap = squares("sse", e) - squares("other_sse", errors(other_slope, other_intercept))
    p.choose("better", 0 if gap < 0 else 1 if gap > 0 else 2, "larger-is-better", "larger-is-better")


@solves("interpret")
def interpret(p, slope, intercept):
    for name in ("slope_meaning", "intercept_meaning"):
        p.choose(name, 0, None, "roles-reversed", "too-certain", "swapped")
    p.choose("cause", 0, None, "cause-assumed", "cause-assumed", "trend-ignored")
    p.choose("distance", 0, None, "wrong-distance", "wrong-distance", "not-squared")
