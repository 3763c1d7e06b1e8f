"""The solver's method: any model's fit to a user's own table, with its residuals and predictions."""

from collections.abc import Iterable

from grader.maths.formula import (
    Equation,
    Formula,
    Quantity,
    Unknown,
    apply,
    column,
    count,
    given,
    step,
    sum_of,
    total,
    unknown,
    with_value,
)
from grader.maths.printing import superscript
from grader.problems import kinds
from grader.problems.kind import Figure, Kind, Line, Method, Mistake, Style


def power_sums(x: Quantity, y: Quantity, degree: int) -> tuple[list[Quantity], list[Quantity]]:
    """The totals in a polynomial's normal equations: Σxᵏ up to twice the degree, and Σxᵏy."""

    def power(exponent: int) -> tuple[str, Formula]:
        return ("x", x) if exponent == 1 else (f"x{superscript(exponent)}", x**exponent)

    left = [total(f"sum_x{k}", *power(k)) for k in range(1, 2 * degree + 1)]
    right = [
        total("sum_y", "y", y),
        *(total(f"sum_x{k}y", f"{power(k)[0]}y", power(k)[1] * y) for k in range(1, degree + 1)),
    ]
    return [count(y), *left], right


def _polynomial(degree: int) -> Method:
    """The coefficients are givens here: the solver gets them from the normal equations with sympy."""
    x, y, variable = column("x"), column("y"), unknown("x")
    left, right = power_sums(x, y, degree)
    letters = [unknown(f"c_{k}") for k in range(degree + 1)]
    normal = [
        Equation(f"normal_{row + 1}", right[row], sum_of([letter * left[row + k] for k, letter in enumerate(letters)]))
        for row in range(degree + 1)
    ]
    c = [step(f"c{k}", f"c_{k}", Quantity(f"solved_{k}", "")) for k in range(degree + 1)]
    terms = [c[0], *(c[k] * (variable**k if k > 1 else variable) for k in range(1, degree + 1))]
    curve = Equation("curve", unknown("y"), sum_of(terms))
    first: tuple[Quantity | Equation, ...] = (*left[1:], *right, *normal)
    closing = tuple(normal) if degree <= 3 else ()
    return Method(tuple(c), (), (x, y), figure=Figure(x, y, (curve,)), closing=closing, first=first)


def _plane(base: Method, predictions: int) -> Method:
    (plane,), (*predictors, y) = base.closing, base.table
    assert isinstance(plane, Equation)
    letters = [letter for letter in plane.right.uses if isinstance(letter, Unknown)]

    def height(values: Iterable[Formula]) -> Formula:
        formula = plane.right
        for letter, value in zip(letters, values, strict=True):
            formula = with_value(formula, letter, value)
        return formula

    residuals = step("residuals", "e", y - step("fitted", "ŷ", height(predictors)))
    sse = step("sse", "SSE", total("squares", "e²", residuals**2))
    values = [
        step(f"prediction_{k}", "ŷ", height(given(f"at_{k}_{x.name}", x.symbol) for x in predictors))
        for k in range(1, predictions + 1)
    ]
    kept = [asked for asked in base.askable if asked.name not in ("r2", "prediction")]
    askable = (*kept, sse, base.named["r2"], *values)
    return Method(askable, base.mistakes, base.table, closing=base.closing, first=(*kept, plane))


def method(style: Style, model: str, degree: int, predictions: int, **own_variant: object) -> Method:
    base = _polynomial(degree) if model == "polynomial" else kinds.load(model).method(style, **own_variant)
    if model == "multiple":
        return _plane(base, predictions)
    if model == "matrix":
        return base
    assert base.figure
    curve, x, y = base.figure.curves[0], base.figure.x, base.figure.y
    predictor, response = (y, x) if model == "x-on-y" else (x, y)
    fitted = step("fitted", response.symbol + "\u0302", with_value(curve.right, curve.variable, predictor))
    residuals = step("residuals", "e", response - fitted)
    weights = base.table[2] if model == "weighted" else None
    squares = total("squares", "we²", weights * residuals**2) if weights else total("squares", "e²", residuals**2)
    is_perpendicular = isinstance(curve, Line) and model == "orthogonal"
    sse = step("sse", "SSE", squares / (1 + curve.slope**2) if is_perpendicular else squares)  # type: ignore[attr-defined]
    r2 = step("r2", "r²", _explained(model, base, response, weights, sse))

    inputs = [given(f"at_{k}", predictor.symbol) for k in range(1, predictions + 1)]
    values = [
        step(f"prediction_{k}", fitted.symbol, with_value(curve.right, curve.variable, at))
        for k, at in enumerate(inputs, 1)
    ]
    kept = [asked for asked in base.askable if asked.name not in ("r2", "estimate", "prediction")]
    mistakes = [
        *base.mistakes,
        *(Mistake("r-for-r-squared", r2, abs(r)) for r in kept if isinstance(r, Quantity) and r.name == "r"),
    ]
    marked = None if not values else (values[0], inputs[0]) if model == "x-on-y" else (inputs[0], values[0])
    figure = base.figure._replace(marked=marked, read_at=None)
    askable, first, closing = (*kept, sse, r2, *values), (*base.order, curve), (*base.closing, curve)
    return Method(askable, tuple(mistakes), base.table, (), base.rows, figure, closing, first=first)


def _explained(model: str, base: Method, response: Quantity, weights: Quantity | None, sse: Quantity) -> Formula:
    """r², as each model's own textbooks and calculators define it."""
    named = base.quantities
    if model in ("exponential", "power"):  # of the line fitted to the logarithms
        s_xy, s_xx, s_yy = named["s_xy_log"], named["s_xx_log"], named["s_yy_log"]
    elif model == "orthogonal":
        s_xy, s_xx, s_yy = named["s_xy"], named["s_xx"], named["s_yy"]
    else:
        w = weights or response * 0 + 1
        spread = apply("sum", w * response**2)
        if model != "origin":  # a line through the origin is compared with y = 0, not with the mean
            spread = spread - apply("sum", w * response) ** 2 / apply("sum", w)
        return 1 - sse / step("sst", "SST", spread)
    return s_xy**2 / (s_xx * s_yy)


KIND = Kind(method, draw=lambda dice, brief: None)
