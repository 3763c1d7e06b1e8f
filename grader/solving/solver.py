"""Fits a model to a user's own points, exactly, and checks a student's answers about that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from grader.classroom.assignment import Assignment
from grader.errors import InputError, unknown
from grader.importing.points import Dataset
from grader.marking.keys import with_keys
from grader.marking.policy import Policy
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Value, Working, column
from grader.problems import kinds
from grader.problems.bank import KIND_SECTIONS, Bank
from grader.problems.kind import Array, Setup, Style, components
from grader.problems.kinds import matrix, power
from grader.problems.kinds.own_table import power_sums
from grader.problems.problem import Part, Problem, data_of
from grader.setting.own_data import own_setup
from grader.solving.models import MODELS, Model, model_named

MAX_DEGREE = 12
MAX_PREDICTIONS = 100
_IRRATIONAL_FIGURES = 20


class Prediction(NamedTuple):
    at: Exact | tuple[Exact, ...]
    value: Exact
    extrapolates: bool


@dataclass(frozen=True)
class Solved:
    model: str
    problem: Problem
    working: Working
    assignment: Assignment  # the wording and precision with which to explain and mark it
    predictions: list[Prediction]

    def quantity(self, name: str) -> Quantity:
        return self.problem.method.quantities[name]

    def __getitem__(self, name: str) -> Value:
        """A quantity's exact value, such as solved["slope"]. A vector is a tuple, and a matrix a tuple of rows."""
        array = self.problem.method.named.get(name)
        if isinstance(array, Array):
            values, width = tuple(self.working[entry] for entry in array.quantities), array.width
            return tuple(values[k : k + width] for k in range(0, len(values), width)) if width else values
        if name not in self.problem.method.quantities:
            raise unknown("quantity", name, self.problem.method.quantities)
        return self.working[self.quantity(name)]

    @property
    def coefficients(self) -> list[str]:
        """Their names, in ascending powers."""
        if self.model == "polynomial":
            return [f"c{power}" for power in range(int(self.problem.variant["degree"]) + 1)]
        if self.model == "matrix":
            return [entry.name for entry in components(self.problem.method.named["solution"])]
        return list(MODELS[self.model].coefficients)


def _polynomial(columns: dict[str, Value], degree: int) -> Setup:
    from grader.maths.symbolic import solve_linear

    if not 1 <= degree <= MAX_DEGREE:
        raise InputError(f"the degree must be from 1 to {MAX_DEGREE}.")
    own_setup(kinds.load("line"), columns)
    if (different := len(set(columns["x"]))) <= degree:
        raise InputError(
            f"too few points: degree {degree} needs {degree + 1} different x values, but there are {different}."
        )
    working = Working(columns)
    left, right = ([working[total] for total in totals] for totals in power_sums(column("x"), column("y"), degree))
    solution = solve_linear([left[row : row + degree + 1] for row in range(degree + 1)], right)
    return Setup(columns | {f"solved_{power}": value for power, value in enumerate(solution)})


def _bank(model: str) -> Bank:
    """The solver's wording, laid over that of the model's own kind."""
    base = Bank()
    common, own = base.wording, base.entry(kinds.OWN_TABLE).phrases
    theirs = base.entry("line" if model == "polynomial" else model).phrases
    sections = {s: {**theirs[s], **{k: v for k, v in own[s].items() if v != common[s].get(k)}} for s in KIND_SECTIONS}
    return Bank({f"kinds/{kinds.OWN_TABLE}.toml": sections})


def _setup(columns: dict[str, Value], model: Model, degree: int) -> Setup:
    if model.kind == "polynomial":
        return _polynomial(columns, degree)
    if model.kind == "matrix":
        *a, b = columns.values()
        return matrix.of_columns(a, b)
    return own_setup(kinds.load(model.kind), columns, model.options)


def _places(at: Sequence[Sequence[Exact]], model: Model) -> dict[str, Exact]:
    """The givens at_1, at_2 and so on; or at_1_x1 and at_1_x2 where there are two predictors."""
    names = model.predictors
    if len(at) > MAX_PREDICTIONS:
        raise InputError(f"the limit is {MAX_PREDICTIONS} predictions.")
    if any(len(values) != len(names) for values in at):
        raise InputError(f"a prediction needs just {' and '.join(names)}." if names else "a matrix has no predictions.")
    if model.kind == "power":
        power.check_places(values[0] for values in at)
    return {
        f"at_{k}_{name}" if len(names) > 1 else f"at_{k}": value
        for k, values in enumerate(at, 1)
        for name, value in zip(names, values, strict=True)
    }


def solve(
    dataset: Dataset,
    name: str = "line",
    degree: int = 2,
    at: Sequence[Exact | tuple[Exact, ...]] = (),
    style: Style | None = None,
) -> Solved:
    model, places = model_named(name), [one if isinstance(one, tuple) else (one,) for one in at]
    columns: dict[str, Value] = dict(dataset.columns)
    givens, setup = _places(places, model), _setup(columns, model, degree)
    variant = {"model": model.kind, "degree": degree, "predictions": len(at), **setup.variant}
    setup = Setup({**setup.data, **givens}, variant)
    problem = Problem(kinds.OWN_TABLE, *(style or Style()), setup.variant, data_of(setup), "", dataset.headings, (), {})
    working, predicted = Working(setup.data), [f"prediction_{k}" for k in range(1, len(at) + 1)]
    shown = tuple(problem.method.named) if model.kind == "matrix" else ("sse", "r2", *predicted)
    try:
        values = [working[problem.method.quantities[name]] for name in predicted]
        working[components(problem.method.named[shown[0]])[0]]  # so that an overflow shows now, and not on a page
    except OverflowError:
        raise InputError("the curve's values are too large to work with. Use smaller x values.") from None
    ranges = [(min(columns[name]), max(columns[name])) for name in model.predictors]
    predictions = [
        Prediction(one, value, not all(low <= x <= high for x, (low, high) in zip(place, ranges, strict=True)))
        for one, place, value in zip(at, places, values, strict=True)
    ]
    problem = problem._replace(parts=tuple(Part("", name) for name in shown))
    assignment = Assignment("Least-squares fit", "", "a4", Policy(), True, _bank(model.kind))
    return Solved(name, problem, working, assignment, predictions)


def asking(solved: Solved, names: Sequence[str]) -> Problem:
    """The fit as a problem whose parts are these quantities, each labelled by its own name."""
    named = solved.problem.method.named
    for name in names:
        if name not in named:
            raise unknown("quantity", name, named)
        try:
            [solved.working[quantity] for quantity in components(named[name])]
        except ArithmeticError:
            raise InputError(f"'{name}' has no value for these points.") from None
    return with_keys(solved.problem._replace(parts=tuple(Part(name, name) for name in names)))


def _text(value: Exact, quantity: Quantity) -> str:
    if quantity.may_be_irrational and exact.is_approximation(value):
        return exact.approximate_text(value, _IRRATIONAL_FIGURES)
    return exact.text(value)


def fit_json(solved: Solved) -> Mapping[str, Any]:
    def written(name: str) -> str | None:
        try:
            return _text(solved.working[solved.quantity(name)], solved.quantity(name))
        except ArithmeticError:  # r² where y never varies
            return None

    if solved.model == "matrix":
        return _matrix_json(solved)
    residuals, response = solved.quantity("residuals"), MODELS[solved.model].response
    fit: dict[str, Any] = {"model": solved.model, "n": len(solved.working[residuals])}
    if "slope" in solved.coefficients:
        fit |= {"slope": written("slope"), "intercept": written("intercept")}
    return fit | {
        "coefficients": list(map(written, solved.coefficients)),
        "r2": written("r2"),
        "sse": written("sse"),
        "residuals": [_text(value, residuals) for value in solved.working[residuals]],
        "predictions": [
            {**_place(solved, one), response: written(f"prediction_{k}"), "extrapolation": one.extrapolates}
            for k, one in enumerate(solved.predictions, 1)
        ],
    }


def _matrix_json(solved: Solved) -> dict[str, Any]:
    def written(value: Value) -> object:
        return list(map(written, value)) if isinstance(value, tuple) else exact.text(value)

    return {
        "model": solved.model,
        "n": len(solved["b"]),
        "coefficients": written(solved["solution"]),
        **{name: written(solved[name]) for name in ("ata", "atb", "projection", "error")},
        "error_norm": _text(solved["error_norm"], solved.quantity("error_norm")),
    }


def _place(solved: Solved, prediction: Prediction) -> dict[str, str]:
    """Where a prediction is made: {"x": "3"}."""
    values = prediction.at if isinstance(prediction.at, tuple) else (prediction.at,)
    return dict(zip(MODELS[solved.model].predictors, map(exact.text, values), strict=True))


def prediction_sentences(solved: Solved) -> list[str]:
    return [
        f"At {' and '.join(map(' = '.join, _place(solved, one).items()))}, "
        f"the predicted {MODELS[solved.model].response} is {exact.approximate_text(one.value, 6, 0)}. "
        + ("This is an extrapolation: it lies outside the data." if one.extrapolates else "This lies within the data.")
        for one in solved.predictions
    ]
