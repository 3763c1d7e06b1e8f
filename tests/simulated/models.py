"""How students fit curves, and models with several unknowns."""

from decimal import Decimal
from fractions import Fraction as F

from simulated.fitting import dot, fit, solve_pair, tabulate
from simulated.pencil import calculator
from simulated.solutions import solves

E = calculator(Decimal.exp, F(1))


def _logs(p, *columns):
    """Each column's logarithms; then the base that the student chose, and the other."""
    is_common = p.way("log10", "ln") == "log10"
    logs = [[p.keep(calculator(Decimal.log10 if is_common else Decimal.ln, F(c))) for c in cells] for cells in columns]
    return *logs, *((F(10), E) if is_common else (E, F(10)))


def _antilog(p, name, log, base, other_base):
    mistakes = {"no_antilog": lambda: log, "wrong_base": lambda: calculator(pow, other_base, log)}
    return p.step(name, calculator(pow, base, log), **mistakes)


@solves("exponential")
def exponential(p, x, y):
    logs, base, other_base = _logs(p, y)
    found = fit(p, tabulate(p, x, logs), "_log", only=("added_slope_term",))
    a = _antilog(p, "a", found.intercept, base, other_base)
    if is_rate := p.variant.get("form") == "e":
        rate = found.slope * calculator(Decimal.ln, base)
        b = p.step(
            "b",
            rate,
            common_slope=lambda: rate / calculator(Decimal.ln, F(10)),
            factor_for_rate=lambda: calculator(Decimal.exp, rate),
        )
    else:
        b = _antilog(p, "b", found.slope, base, other_base)
    a, b = p.swap("a-and-b-swapped", a=a, b=b)
    p.require(a > 0 and (is_rate or b > 0))


@solves("power")
def power(p, x, y):
    across, up, base, other_base = _logs(p, x, y)
    found = fit(p, tabulate(p, across, up), "_log", only=("added_slope_term",))
    b = p.step("b", found.slope, antilog_of_exponent=lambda: calculator(pow, base, found.slope))
    p.swap("a-and-b-swapped", a=_antilog(p, "a", found.intercept, base, other_base), b=b)


@solves("multiple")
def multiple(p, x1, x2, y):
    n, by_totals = len(y), p.way("totals", "n-means") == "totals"

    def mean(values):
        return p.keep(F(sum(values), n), "mean")

    def spread(one, other):
        correction = F(sum(one) * sum(other), n) if by_totals else n * mean(one) * mean(other)
        return p.keep(sum(u * v for u, v in zip(one, other, strict=True)) - p.product(correction))

    first, second = ([spread(x, other) for other in (x1, x2, y)] for x in (x1, x2))
    alone = {"one_predictor": lambda: first[2] / first[0]}, {"one_predictor": lambda: second[2] / second[1]}
    b1, b2 = solve_pair(p, ("b1", "b2"), first, second, alone)
    terms = p.product(b1 * mean(x1)) + p.product(b2 * mean(x2))
    p.step("b0", mean(y) - terms, mean_only=lambda: mean(y), added_slope_term=lambda: mean(y) + terms)


@solves("matrix")
def matrix(p, b, **columns):
    """By elimination in fractions, rounding only in the substitution back."""
    a = list(columns.values())

    def written(name, value):
        """An entry is no part of its own, so it is not left for the measures to change."""
        p.write(name, value)
        del p.values[name]
        return f"{p.written.pop(name):f}"

    rows = [[F(sum(u * v for u, v in zip(one, other, strict=True))) for other in (*a, b)] for one in a]
    gram = (", ".join(written(f"g{i}{j}", v) for j, v in enumerate(row[:-1])) for i, row in enumerate(rows))
    p.forms["ata"] = "[[" + "], [".join(gram) + "]]"
    p.forms["atb"] = "(" + ", ".join(written(f"c{i}", row[-1]) for i, row in enumerate(rows)) + ")"
    for k, top in enumerate(rows):
        for row in rows[k + 1 :]:
            row[:] = [value - above * row[k] / top[k] for value, above in zip(row, top, strict=True)]
    x, texts = {}, []
    for k, row in reversed(list(enumerate(rows))):
        value = (row[-1] - sum(p.product(row[j] * known) for j, known in x.items())) / row[k]
        texts.insert(0, written(f"x{k}", value))
        x[k] = p.keep(value, "result", is_answer=True)
    p.forms["solution"] = "(" + ", ".join(texts) + ")"


@solves("parabola")
def parabola(p, x, y):
    n, sum_y = len(x), p.total("sum_y", y)
    x1, x2, x3, x4 = (p.products(f"sum_{'x' * power}", *[x] * power) for power in (1, 2, 3, 4))
    xy, xxy = p.products("sum_xy", x, y), p.products("sum_xxy", x, x, y)
    divides = p.way("cross-multiplied", "divided-by-n") == "divided-by-n"

    def without_a(total, one, other):
        return p.keep(total - p.product(one * other / n) if divides else p.product(n * total) - p.product(one * other))

    bb, bc, cc = without_a(x2, x1, x1), without_a(x3, x1, x2), without_a(x4, x2, x2)
    by, cy = without_a(xy, x1, sum_y), without_a(xxy, x2, sum_y)
    mistakes = {"b_left_out": lambda: cy / cc}, {"c_left_out": lambda: by / bb}
    c, b = solve_pair(p, "cb", (bc, bb, by), (cc, bc, cy), mistakes)
    left = sum_y - p.product(b * x1) - p.product(c * x2)
    a = p.step("a", left / n, c_left_out=lambda: (sum_y - b * x1) / n, not_divided=lambda: left)
    p.swap("ends-swapped", a=a, c=c)


@solves("gauss-newton")
def gauss_newton(p, x, y, start_a, start_b):
    by_a = [p.keep(start_b**cell) for cell in x]
    by_b = [p.keep(start_a * cell * start_b ** (cell - 1)) for cell in x]
    e = [p.keep(cell - p.product(start_a * power)) for cell, power in zip(y, by_a, strict=True)]
    pp, pq, qq = p.products("sum_pp", by_a, by_a), p.products("sum_pq", by_a, by_b), p.products("sum_qq", by_b, by_b)
    pe, qe = p.products("sum_pe", by_a, e), p.products("sum_qe", by_b, e)
    mistakes = {"solved_apart": lambda: pe / pp}, {"solved_apart": lambda: qe / qq}
    delta_a, delta_b = solve_pair(p, ("delta_a", "delta_b"), (pp, pq, pe), (pq, qq, qe), mistakes)
    p.step("a", start_a + delta_a, step_subtracted=lambda: start_a - delta_a, step_only=lambda: delta_a)
    p.step("b", start_b + delta_b, step_subtracted=lambda: start_b - delta_b, step_only=lambda: delta_b)


@solves("alternating")
def alternating(p, row_1, row_2, start):
    def through_origin(name, known, cells):
        top, bottom = p.products("top", known, cells), p.products("bottom", known, known)
        return p.step(name, top / bottom, no_divisor=lambda: top, divisor_not_squared=lambda: top / sum(known))

    u = through_origin("u_1", start, row_1), through_origin("u_2", start, row_2)
    p.require(all(u))
    for place, cells in enumerate(zip(row_1, row_2, strict=True), 1):
        through_origin(f"v_{place}", u, cells)


@solves("partial")
def partial(p, x1, x2, y):
    mean_1, mean_2, mean_y = centre = [p.keep(sum(column) / len(y), "mean") for column in (x1, x2, y)]
    u1, u2, v = ([p.keep(cell - mean) for cell in column] for column, mean in zip((x1, x2, y), centre, strict=True))
    w1 = p.products("w1", u1, v, not_centred=lambda: dot(x1, y))
    w2 = p.products("w2", u2, v, not_centred=lambda: dot(x2, y))
    t = [p.keep(p.product(w1 * one) + p.product(w2 * other)) for one, other in zip(u1, u2, strict=True)]
    q = p.step("q", p.products("sum_tv", t, v) / p.products("sum_tt", t, t), "result")
    p.require(q and w1 and w2 if p.slips else q)
    b1 = p.step("b1", q * w1, weight_only=lambda: w1, one_predictor=lambda: w1 / dot(u1, u1))
    b2 = p.step("b2", q * w2, weight_only=lambda: w2, one_predictor=lambda: w2 / dot(u2, u2))
    terms = p.product(b1 * mean_1) + p.product(b2 * mean_2)
    p.step("b0", mean_y - terms, mean_only=lambda: mean_y, added_slope_term=lambda: mean_y + terms)
