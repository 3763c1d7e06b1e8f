"""How students go on from a line to its standard errors, tests and intervals."""

from fractions import Fraction as F

from scipy import stats

from simulated.fitting import spread
from simulated.pencil import root, rounded


def infer(p, sums, line, at, confidence):
    m, b, *centre = line
    x, y, _ = sums.table
    degrees, way = sums.n - 2, p.way("residual-table", "from-spreads", "from-slope")
    xx, xy, yy = (spread(p, sums, "sxx", name, centre) for name in ("xx", "xy", "yy"))
    if way == "residual-table":
        errors = [p.keep(cell - p.keep(p.product(m * place) + b)) for place, cell in zip(x, y, strict=True)]
        squares = p.products("sum_ee", errors, errors)
    else:
        squares = yy - p.product(xy**2 / xx if way == "from-spreads" else m * xy)
    sse = p.step("sse", squares, "result")
    p.require(sse > 0)
    s = p.step("s", root(p.product(sse / degrees)), "result")
    p.require(s > 0)
    error = p.step("se_slope", s / p.product(root(xx)), "result", no_root_sxx=lambda: s / xx)
    p.require(error > 0)
    if p.part_of("t"):
        t = p.step("t", m / error, "result", t_upside_down=lambda: error / m)
        p.step("p", F(2 * stats.t.sf(abs(float(t)), int(degrees))))
    if confidence:
        critical = F(stats.t.isf(float(1 - confidence) / 2, int(degrees)))
        critical = F(rounded(critical, 3)) if p.way("t-from-tables", "t-in-full") == "t-from-tables" else critical
        interval(p, "slope_interval", m, critical * error)
        height = p.step("prediction", p.product(m * at) + b, "result")
        leverage = p.product(1 / sums.n) + p.product((at - centre[0]) ** 2 / xx)
        interval(p, "prediction_interval", height, critical * p.keep(s * p.product(root(1 + leverage)), "result"))


def interval(p, name, centre, margin):
    margin = p.keep(margin, "result")
    p.write(f"{name}_low", centre - margin)
    p.write(f"{name}_high", centre + margin)
    p.forms[name] = f"({{{name}_low}}, {{{name}_high}})"
