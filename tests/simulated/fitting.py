"""The steps that solutions share: a table, a line, and a pair of equations."""

from fractions import Fraction as F
from typing import NamedTuple

from simulated.pencil import root


class Sums(NamedTuple):
    n: F
    x: F
    y: F
    xy: F
    xx: F
    yy: F | None = None
    table: tuple = ()  # x, y and the weights, where the student has them


class Fit(NamedTuple):
    slope: F
    intercept: F
    mean_x: F
    mean_y: F


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def plain_slope(x, y):
    return (len(x) * dot(x, y) - sum(x) * sum(y)) / (len(x) * dot(x, x) - sum(x) ** 2)


def tabulate(p, x, y, w=None):
    w = w or [F(1)] * len(x)
    sum_x, sum_y = p.total("sum_x", [dot(w, x)]), p.total("sum_y", [dot(w, y)])
    sum_xy = p.products("sum_xy", w, x, y, product_of_totals=lambda: sum_x * sum_y)
    sum_xx = p.products("sum_xx", w, x, x, square_confusion=lambda: sum_x**2)
    return Sums(sum(w), sum_x, sum_y, sum_xy, sum_xx, p.products("sum_yy", w, y, y), (x, y, w))


def means(p, s):
    return p.step("mean_x", s.x / s.n, "mean"), p.step("mean_y", s.y / s.n, "mean")


def spread(p, s, way, name, centre):
    """Sxx, Sxy or Syy: from the totals, from the means, or from a table of deviations."""
    i, j = ("xy".index(letter) for letter in name)
    raw, one, other = getattr(s, name), (s.x, s.y)[i], (s.x, s.y)[j]
    if way == "deviations":
        left, right = ([p.keep(cell - centre[k]) for cell in s.table[k]] for k in (i, j))
        terms = [p.product(w * a * b) for w, a, b in zip(s.table[2], left, right, strict=True)]
    else:
        terms = [raw, -p.product(s.n * centre[i] * centre[j] if way == "n-means" else one * other / s.n)]
    is_named = p.problem.kind != "orthogonal" and name != "yy"
    value = p.total(f"s_{name}", terms, **({"missing_n": lambda: raw - one * other} if is_named else {}))
    p.require(i != j or value > 0)
    return value


def slope_way(p, s, *more):
    return p.way("totals", "sxx", "n-means", *(["deviations"] if s.table else []), "covariance", *more)


def moment(p, s, way, name, centre):
    """The top or bottom of the slope's fraction: a multiple of Sxx, Sxy or Syy that depends on the way."""
    i, j = ("xy".index(letter) for letter in name)
    raw, one, other = getattr(s, name), (s.x, s.y)[i], (s.x, s.y)[j]
    if way in ("sxx", "n-means", "deviations"):
        return spread(p, s, way, name, centre)
    if p.part_of(f"s_{name}"):
        spread(p, s, "sxx", name, centre)
    if way == "covariance":
        value = p.keep(p.product(raw / s.n) - p.product(centre[i] * centre[j]))
    elif way == "substitution":  # of ȳ − m·x̄ for the intercept, in the second normal equation
        value = p.keep(raw - p.product(one * centre[j]))
    else:
        value = p.product(s.n * raw) - p.product(one * other)
        value = p.keep(value) if way == "elimination" else value
    p.require(i != j or value > 0)
    return value


def correlate(p, s, way, centre, xy, xx):
    yy = moment(p, s, way, "yy", centre)
    divisor = p.keep(root(xx)) * p.keep(root(yy)) if way == "covariance" else root(p.product(xx * yy))
    mistakes = {"no_root": lambda: xy / (xx * yy), "r_squared_for_r": lambda: xy**2 / (xx * yy)}
    r = p.step("r", xy / p.product(divisor), **mistakes)
    p.require(abs(r) <= 1)
    if p.part_of("r2"):
        square = r**2 if p.way("r-squared", "r2-direct") == "r-squared" else p.product(xy**2) / p.product(xx * yy)
        p.require(0 <= p.step("r2", square, r_for_r_squared=lambda: abs(r)) <= 1)


def fit(p, s, suffix="", letters="yx", only=None, for_slope=(), for_intercept=()):
    """The least-squares line, and r if it is asked for. `only` limits the usual mistakes; `for_...` adds others."""

    def named(extra, **usual):
        return {code: wrong for code, wrong in usual.items() if only is None or code in only} | dict(extra)

    centre = mean_x, mean_y = means(p, s)
    way = slope_way(p, s, "elimination", "substitution")
    xx, xy = (moment(p, s, way, name, centre) for name in ("xx", "xy"))
    top, bottom = s.n * s.xy - s.x * s.y, s.n * s.xx - s.x**2
    mistakes = named(
        for_slope,
        upside_down=lambda: bottom / top,
        no_centring=lambda: s.xy / s.xx,
        missing_n=lambda: (s.xy - s.x * s.y) / (s.xx - s.x**2),
        square_confusion=lambda: top / (s.n * s.xx - s.xx),
    )
    if s.table:
        x, y, _ = s.table
        turned = {"y_on_x" if letters == "xy" else "x_on_y": lambda: top / (s.n * s.yy - s.y**2)}
        mistakes |= named((), two_points=lambda: (y[-1] - y[0]) / (x[-1] - x[0]), **turned)
    m = p.step(f"slope{suffix}", xy / xx, "result", **mistakes)
    p.require(m)
    ways = {
        "b-totals": lambda: (s.y - p.product(m * s.x)) / s.n,
        "b-means": lambda: mean_y - p.product(m * mean_x),
    }
    if way == "elimination":
        ways["b-eliminated"] = lambda: p.keep(p.product(s.y * s.xx) - p.product(s.x * s.xy)) / xx
        ways["b-second-equation"] = lambda: (s.xy - p.product(m * s.xx)) / s.x if s.x else s.y / s.n
    mistakes = named(
        for_intercept,
        added_slope_term=lambda: (s.y + m * s.x) / s.n,
        not_divided=lambda: s.y - m * s.x,
        mean_only=lambda: s.y / s.n,
    )
    b = p.step(f"intercept{suffix}", ways[p.way(*ways)](), "result", **mistakes)
    if only is None or "swapped" in only:
        m, b = p.swap("swapped", **{f"slope{suffix}": m, f"intercept{suffix}": b})
    p.line(suffix, letters)
    if p.part_of("r"):
        correlate(p, s, way, centre, xy, xx)
    return Fit(m, b, mean_x, mean_y)


def read_off(p, name, line, at, **mistakes):
    m, b, mean_x, mean_y = line
    by_line = p.way("by-line", "by-mean-point") == "by-line"
    value = p.product(m * at) + b if by_line else mean_y + p.product(m * (at - mean_x))
    p.step(name, value, no_intercept=lambda: m * at, swapped=lambda: b * at + m, **mistakes)


def solve_pair(p, names, first, second, mistakes=({}, {})):
    """Two unknowns from two equations, where (a, b, c) means a·one + b·other = c."""
    (a, b, c), (d, e, f) = first, second

    def cross(w, x, y, z):
        return p.keep(p.product(w * x) - p.product(y * z))

    def step(which, value):
        return p.step(names[which], value, "result", **mistakes[which])

    way = p.way("back-into-first", "back-into-second", "determinants", "other-first")
    if way == "other-first":
        other = step(1, cross(a, f, c, d) / cross(a, e, b, d))
        return step(0, (c - p.product(b * other)) / a), other
    one = step(0, cross(c, e, b, f) / cross(a, e, b, d))
    if way == "determinants":
        return one, step(1, cross(a, f, c, d) / cross(a, e, b, d))
    return one, step(1, (c - p.product(a * one)) / b if way == "back-into-first" else (f - p.product(d * one)) / e)
