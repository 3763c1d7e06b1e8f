"""Coded time, seasonal indices and both regression lines, against NumPy."""

from fractions import Fraction

import numpy as np
import pytest

import grader

QUARTERS = [f"{year} Q{q}" for year in (2019, 2020) for q in (1, 2, 3, 4)]
SALES = [31, 44, 58, 37, 38, 52, 69, 43]
BOTH = ["b_yx", "b_xy", "line", "line_x_on_y", "prediction", "estimate"]


def made(problem, students=1):
    assignment = grader.make({"problems": [problem]}, students, seed="time")
    return assignment, [paper.problems[0] for paper in assignment.papers]


def floats(problem, name):
    value = problem.data[name]
    return np.array([float(Fraction(cell)) for cell in value]) if isinstance(value, tuple) else float(Fraction(value))


def key(problem, name):
    return float(problem.working()[problem.method.quantities[name]])


def marks(assignment, problem, *typed):
    answers = {part.label: text for part, text in zip(problem.parts, typed, strict=True)}
    return [mark.mistake or mark.status for mark in assignment.mark(problem, answers)]


def keys_earn_full_marks(assignment, problem):
    return set(marks(assignment, problem, *(part.answer for part in problem.parts))) == {"correct"}


@pytest.mark.parametrize(
    ("keys", "t", "t_at"),
    [
        ({"x": [2011, 2012, 2013, 2014], "coding": "one", "at": 2016}, [1, 2, 3, 4], 6),
        ({"x": [2000, 2005, 2010, 2015], "coding": "one", "at": 2025}, [1, 2, 3, 4], 6),
        ({"x": [2014, 2015, 2016, 2017], "origin": 2015, "unit": 0.5, "at": 2019}, [-2, 0, 2, 4], 8),
        (
            {"x": ["Nov 2019", "Dec 2019", "Jan 2020", "Feb 2020"], "coding": "middle", "at": "April 2020"},
            [-3, -1, 1, 3],
            7,
        ),
        ({"x": ["Nov", "Dec", "Jan", "Feb"], "coding": "one", "at": "May"}, [1, 2, 3, 4], 7),
        ({"x": QUARTERS[:4], "at": 6}, [0, 1, 2, 3], 5),
        ({"x": QUARTERS[:4], "origin": "Q2 2019", "at": "2020-Q3"}, [-1, 0, 1, 2], 5),
    ],
)
def test_a_teachers_coding(keys, t, t_at):
    assignment, (problem,) = made({"kind": "forecast", "y": [13, 24, 22, 40], "ask": ["line", "forecast"], **keys})
    slope, intercept = np.polyfit(t, [13, 24, 22, 40], 1)
    typed = f"y = {intercept:.3f} + {slope:.3f}t", f"{intercept + slope * t_at:.3f}"
    assert marks(assignment, problem, *typed) == ["correct", "correct"]


@pytest.mark.parametrize("period", ["year", "quarter", "month"])
@pytest.mark.parametrize("coding", ["one", "middle", "stated"])
def test_a_random_forecast_does_not_depend_on_the_coding(period, coding):
    assignment, problems = made({"kind": "forecast", "period": period, "coding": coding}, 2)
    for problem in problems:
        x = floats(problem, "x")
        line = np.polyfit(x - x[0], floats(problem, "y"), 1)
        assert key(problem, "forecast") == pytest.approx(np.polyval(line, floats(problem, "at") - x[0]))
        assert keys_earn_full_marks(assignment, problem)


@pytest.mark.parametrize("keys", [{"at": "Jan 2021"}, {"at": 2021}, {"unit": 2}, {"x": ["2019 Q1", 2020] * 4}])
def test_periods_that_do_not_go_together_are_refused(keys):
    with pytest.raises(grader.InputError):
        made({"kind": "forecast", "x": QUARTERS, "y": SALES, "at": 9, **keys})


@pytest.mark.parametrize("indices", ["percent", "ratio", "additive"])
@pytest.mark.parametrize("data", [{}, {"x": QUARTERS, "y": SALES, "at": "2021 Q3"}])
def test_seasonal_indices(indices, data):
    assignment, (problem,) = made({"kind": "seasonal", "indices": indices, **data})
    y, t_at = floats(problem, "y"), round(4 * (floats(problem, "at") - floats(problem, "x")[0])) + 1
    t = np.arange(1, len(y) + 1)
    line = np.polyfit(t, y, 1)
    trend, ahead = np.polyval(line, t), np.polyval(line, t_at)
    if indices == "additive":
        means = (y - trend).reshape(-1, 4).mean(axis=0)
        expected = means - means.mean()
        forecast = ahead + expected[(t_at - 1) % 4]
    else:
        means = (y / trend).reshape(-1, 4).mean(axis=0)
        expected = means / means.mean() * (100 if indices == "percent" else 1)
        forecast = ahead * means[(t_at - 1) % 4] / means.mean()
    typed = [f"y = {line[0]:.3f}t + {line[1]:.3f}", *(f"{index:.3f}" for index in expected)]
    assert set(marks(assignment, problem, *typed, f"{forecast:.3f}")) == {"correct"}
    assert marks(assignment, problem, *typed, f"{ahead:.3f}")[-1] == "season-left-out"


@pytest.mark.parametrize("given", ["table", "sums", "spreads"])
def test_both_lines(given):
    x, y = [1, 2, 4, 5, 8], [3, 7, 6, 12, 13]
    assignment, (problem,) = made({"kind": "line", "given": given, "x": x, "y": y, "at": 3, "at_y": 10, "ask": BOTH})
    (m, b), (d, c) = np.polyfit(x, y, 1), np.polyfit(y, x, 1)
    typed = [f"{m:.3f}", f"{d:.3f}", f"y = {m:.3f}x + {b:.3f}", f"x = {d:.3f}y + {c:.3f}", f"y = {3 * m + b:.3f}"]
    assert set(marks(assignment, problem, *typed, f"x = {10 * d + c:.3f}")) == {"correct"}
    assert marks(assignment, problem, "", f"{1 / m:.3f}", "", "", "", "")[1] == "rearranged"
    assert marks(assignment, problem, "", "", "", "x = 0.9y + 2", "", "11")[-1] == "follow-through"


@pytest.mark.parametrize(
    "keys",
    [
        {"kind": "line"},
        {"kind": "from-sums"},
        *({"kind": "from-moments", "given": g} for g in ("covariance", "correlation")),
    ],
)
def test_both_lines_from_random_data(keys):
    assignment, problems = made({**keys, "ask": [*BOTH, "r2"]}, 2)
    for problem in problems:
        if "x" in problem.data:
            assert key(problem, "b_xy") == pytest.approx(np.polyfit(floats(problem, "y"), floats(problem, "x"), 1)[0])
        assert key(problem, "b_yx") * key(problem, "b_xy") == pytest.approx(key(problem, "r2"))
        assert keys_earn_full_marks(assignment, problem)


@pytest.mark.parametrize(
    "moments",
    [
        {"r": 0.8, "sd_x": 3, "sd_y": 4},
        {"r": 0.8, "variance": 9, "variance_y": 16},
        {"covariance": 9.6, "sd_x": 3, "variance_y": 16},
    ],
)
def test_both_lines_from_moments(moments):
    keys = {
        "kind": "from-moments",
        "mean_x": 10,
        "mean_y": 20,
        "at_y": 25,
        "ask": ["line", "line_x_on_y", "estimate", "r2"],
    }
    assignment, (problem,) = made(keys | moments)
    assert set(marks(assignment, problem, "y = 1.067x + 9.333", "x - 10 = 0.6(y - 20)", "13", "0.64")) == {"correct"}


@pytest.mark.parametrize("spread", [{"variance": 9}, {"sd_x": 3}])
def test_the_spread_of_y_from_two_lines(spread):
    lines = {"a1": 8, "b1": -10, "c1": -66, "a2": 40, "b2": -18, "c2": 214}
    assignment, (problem,) = made({"kind": "two-lines", **lines, **spread, "ask": ["r", "sd_y", "variance_y"]})
    assert marks(assignment, problem, "0.6", "4", "16") == ["correct"] * 3
    assignment, (problem,) = made({"kind": "two-lines", "spread": next(iter(spread)), "ask": ["r", "sd_y"]})
    assert key(problem, "r") * key(problem, "sd_y") / key(problem, "sd_x") == pytest.approx(key(problem, "b_yx"))


def test_r_follows_from_the_two_coefficients():
    x, y = [1, 2, 4, 5, 8], [13, 12, 6, 7, 3]
    assignment, (problem,) = made({"kind": "line", "x": x, "y": y, "ask": ["b_yx", "b_xy", "r"]})
    assert key(problem, "r") == pytest.approx(np.corrcoef(x, y)[0, 1])
    assert marks(assignment, problem, "-1.6", "-0.4", "-0.8")[-1] == "follow-through"


@pytest.mark.parametrize("kind", ["forecast", "seasonal"])
def test_trend_values(kind):
    assignment, (problem,) = made({"kind": kind, "x": QUARTERS, "y": SALES, "ask": ["fitted"]})
    trend = np.polyval(np.polyfit(range(8), SALES, 1), range(8))
    assert marks(assignment, problem, ", ".join(f"{value:.2f}" for value in trend)) == ["correct"]


def test_a_point_dropped_from_centred_time_is_named_by_either_formula():
    y = [6.6, 21.9, 18.3, 26.1, 23.4, 30.1, 31.3, 33.4]
    keys = {"kind": "forecast", "coding": "middle", "x": list(range(2017, 2025)), "y": y, "at": 2027, "ask": ["slope"]}
    assignment, (problem,) = made(keys)
    t = np.arange(-5, 8, 2)
    for slope in (t @ y[1:] / (t @ t), np.polyfit(t, y[1:], 1)[0]):
        assert marks(assignment, problem, f"{slope:.4f}") == ["dropped-point"]
