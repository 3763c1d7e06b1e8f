"""The blocks, against SciPy and against students who work on paper."""

from decimal import Decimal
from fractions import Fraction
from math import sqrt

import numpy as np
import pytest
from scipy import stats
from support import assigned, marked, verdicts

from grader.errors import InputError
from grader.maths import student_t
from grader.problems.wording import plain
from grader.setting.editing import CLASS_SIZE, faults_in

X, Y = [3, 6, 7, 18, 19, 22, 25, 26], [13, 34, 24, 40, 42, 46, 49, 54]
DATA = {"kind": "line", "x": X, "y": Y}
PRINTOUT = {"kind": "line", "given": "printout", "n": 14, "slope": 0.84, "intercept": 12.5, "se_slope": 0.328}
NUMBERS = ["r", "prediction", "residual", "sse", "s", "se_slope", "se_intercept", "t", "p", "t_r", "r_critical"]
INTERVALS = ["slope_interval", "mean_interval", "prediction_interval"]


@pytest.mark.parametrize("degrees", [1, 2, 3, 6, 17, 38, 500])
def test_the_t_distribution(degrees):
    for t in ("-3.2", "0.01", "0.9", "2.447", "9.5", "40"):
        assert float(student_t.tail(Decimal(t), degrees)) == pytest.approx(stats.t.sf(float(t), degrees), rel=1e-9)
    for chance in ("0.25", "0.025", "0.00005"):
        assert float(student_t.critical(Decimal(chance), degrees)) == pytest.approx(stats.t.isf(float(chance), degrees))
    assert float(student_t.critical(Decimal("0.025"), student_t.NORMAL)) == pytest.approx(stats.norm.isf(0.025))


def by_scipy(x, y, at, observed, confidence):
    x, y, n, fit = np.array(x), np.array(y), len(x), stats.linregress(x, y)
    sse, t_star = sum((y - fit.intercept - fit.slope * x) ** 2), stats.t.isf((1 - confidence) / 2, n - 2)
    s, height = sqrt(sse / (n - 2)), fit.intercept + fit.slope * at
    leverage = 1 / n + (at - x.mean()) ** 2 / sum((x - x.mean()) ** 2)
    t, critical = fit.slope / fit.stderr, stats.beta.isf(1 - confidence, 0.5, n / 2 - 1) ** 0.5
    numbers = (
        fit.rvalue,
        height,
        observed - height,
        sse,
        s,
        fit.stderr,
        fit.intercept_stderr,
        t,
        fit.pvalue,
        t,
        critical,
    )
    values = dict(zip(NUMBERS, numbers, strict=True))
    spreads = ((fit.slope, fit.stderr), (height, s * sqrt(leverage)), (height, s * sqrt(1 + leverage)))
    for name, (centre, error) in zip(INTERVALS, spreads, strict=True):
        values |= {f"{name}_low": centre - t_star * error, f"{name}_high": centre + t_star * error}
    return values


@pytest.mark.parametrize("size", [5, 20])
def test_keys_agree_with_scipy_from_a_table_and_from_its_totals(size):
    ask = {"ask": NUMBERS + INTERVALS, "confidence": "90%"}
    for (problem,) in (paper.problems for paper in assigned({"kind": "line", "size": size, **ask}, students=2).papers):
        x, y = ([float(cell) for cell in problem.data[name]] for name in "xy")
        place = {name: problem.data[name] for name in ("at", "observed")}
        expected = by_scipy(x, y, *map(float, place.values()), 0.9)
        totals = assigned({"kind": "line", "x": x, "y": y, "given": "sums", **place, **ask}).papers[0].problems[0]
        assert "x" not in totals.data
        for one in (problem, totals):
            assert {name: float(Fraction(one.keys[name].value)) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ask", "typed", "expected"),
    [
        (["s"], ["4.71"], ["wrong-df"]),  # n − 1
        (["s", "se_slope", "t"], ["5.09", "0.21", "6.68"], ["correct"] * 3),  # 1.4038 / 0.21
        (["s", "se_slope", "t"], ["5.09", "0.21", "6.67"], ["correct", "correct", "imprecise"]),  # 1.40 / 0.21
        (["slope", "se_slope", "t"], ["1.40", "0.21", "6.67"], ["correct"] * 3),
        (["sse"], ["155.3"], ["incorrect"]),  # for 155.5116
        (["s", "se_slope", "t"], ["6.20", "0.26", "5.45"], ["incorrect", "follow-through", "follow-through"]),
        (["t_star"], ["1.96"], ["z-for-t"]),
        (["df", "t_star"], ["7", "2.365"], ["wrong-df", "follow-through"]),
        (["slope_interval"], ["(0.99, 1.82)"], ["z-for-t"]),
        (["slope_interval"], ["(0.9037, 1.9039)"], ["wrong-df"]),
        (["slope_interval"], ["1.40 ± 0.52"], ["correct"]),
        (["t", "p"], ["1.50", "0.18"], ["incorrect", "follow-through"]),
        (["r_critical"], ["0.7067"], ["correct"]),
        (["r_critical"], ["0.6215"], ["wrong-tails"]),
    ],
)
def test_slips_are_named_and_followed_through(ask, typed, expected):
    assert verdicts(DATA | {"ask": ask}, *typed) == expected


def test_zero_earns_nothing_where_rounding_would_cancel_everything():
    assert marked({"kind": "line", "x": [1, 2, 3, 4], "y": [10, 20.1, 30, 40], "ask": ["sse"]}, "0")[0].score == 0


def test_a_constant_earns_nothing_where_rounding_would_cancel_everything():
    problem = {"kind": "line", "x": [1, 2, 4, 5], "y": [20, 28, 32, 41], "ask": ["line", "s"]}
    assert [mark.score for mark in marked(problem, "y = 0", "0", precision="3sf")] == [0, 0]


def test_a_t_from_tables_passes_at_any_precision():
    assert verdicts(DATA | {"ask": ["t_star"]}, "2.447", precision="5dp") == ["correct"]


def test_a_conclusion_follows_the_students_own_p_value():
    problem = PRINTOUT | {"ask": ["t", "p", "conclusion"]}
    assert (
        verdicts(problem, "2.56", "0.025", "There is enough evidence of a linear relationship between x and y.")[2]
        == "correct"
    )
    no = "There is not enough evidence of a linear relationship between x and y."
    assert verdicts(problem, "2.56", "0.025", no)[2] == "test-reversed"
    assert verdicts(problem, "0.39", "0.70", no) == ["t-upside-down", "follow-through", "follow-through"]
    assert verdicts(problem | {"alternative": "greater"}, "2.56", "0.012", "")[1] == "correct"
    assert [mark.score for mark in marked(problem, "0", "1", no)] == [0, 0, 0]


@pytest.mark.parametrize(
    "problem",
    [
        {"ask": ["r_meaning", "slope_meaning", "intercept_meaning", "r2_meaning", "reach"]},
        {"given": "printout", "ask": ["conclusion", "cause"]},
        {"given": "spreads", "size": 10, "ask": ["r_conclusion"]},
    ],
)
def test_no_choice_can_be_guessed(problem):
    papers = assigned({"kind": "line", **problem}, students=CLASS_SIZE).papers
    assert list(faults_in([paper.problems[0] for paper in papers])) == []


def test_an_option_never_shows_a_value_that_is_asked_for():
    for given in ({}, {"given": "printout"}):
        problem = assigned(DATA | given | {"ask": ["line", "slope_meaning", "intercept_meaning", "distance"]})
        options = " ".join(words for part in problem.papers[0].parts for _, words in part.options)
        assert "1.40" not in options
        assert "15.6" not in options


def test_the_text_follows_from_the_parts():
    def text(*ask):
        return plain(assigned({"kind": "from-sums", "ask": list(ask)}).papers[0].problems[0].text)

    assert "normal equations" in text("normal_1", "line")
    assert "normal equations" not in text("s_xx", "s_xy", "line")
    assert "fit a line" not in text("s_xx", "r")


def test_random_places_lie_where_the_spec_says():
    for paper in assigned({"kind": "line", "at": ["inside", "outside"], "ask": ["reach"]}, students=8).papers:
        assert [part.answer for part in paper.parts] == ["A", "B"]


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (DATA | {"ask": ["prediction"]}, "'prediction' needs 'at'"),
        (DATA | {"at": 4, "ask": ["residual"]}, "no single point at that x"),
        ({"kind": "line", "slope": 2, "intercept": 1, "ask": ["slope"]}, "since the problem gives it"),
        ({"kind": "line", "slope": 2, "intercept": 1, "ask": ["s_xx"]}, "cannot be found from"),
        ({"kind": "line", "s_xx": 4, "s_xy": 3, "ask": ["r"]}, "'r' needs 's_yy'"),
        ({"kind": "line", "s_xx": 4, "s_xy": 9, "s_yy": 1, "ask": ["r"]}, "outside −1 to 1"),
        (DATA | {"slope": 2}, "either the points or 'slope'"),
        (DATA | {"confidence": 5}, "write it like 0.95"),
        ({"kind": "line", "x": [1, 2], "y": [1, 3], "ask": ["s"]}, "'s' has no value"),
    ],
)
def test_what_the_givens_do_not_determine_is_refused(problem, cause):
    with pytest.raises(InputError, match=cause):
        assigned(problem)


def test_two_points_have_no_critical_value():
    with pytest.raises(InputError, match="t_star"):
        assigned({"kind": "line", "x": [0, 1], "y": [47, 44], "ask": ["t_star"]})


def test_a_slip_in_the_slope_costs_once_when_the_intercept_is_asked_first():
    slope = 1 / stats.linregress(X, Y).slope
    intercept = f"{np.mean(Y) - slope * np.mean(X):.2f}"
    typed = intercept, f"y = {slope:.2f}x + {intercept}"
    assert verdicts(DATA | {"ask": ["intercept", "line"]}, *typed) == ["upside-down", "follow-through"]


@pytest.mark.parametrize(("unit", "one"), [("dollars", "dollar"), ("degrees Celsius", "degrees Celsius")])
def test_one_of_a_teachers_unit_is_spelt_rightly(unit, one):
    problem = {"kind": "interpret", "slope": 2, "intercept": 5, "y_name": "size", "y_unit": unit}
    (part,) = assigned(problem | {"ask": ["slope_meaning"]}).papers[0].parts
    assert f"the size goes up by 1 {one}," in " ".join(part.lettered_options.values())
