import pytest
from support import BANK, SALES, SEVEN_POINTS, THREE_POINTS, marked, verdicts

from grader.marking.feedback import explain
from grader.problems.wording import plain

BOTH = SEVEN_POINTS | {"ask": ["slope", "intercept"]}
TREND = SALES | {"ask": ["slope", "intercept", "line", "forecast"]}
C, FT, WRONG = "correct", "follow-through", "incorrect"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["217/139", "111/139"], [C, C]),
        (["1.56", "0.8"], [C, C]),
        (["1.56", "0.82"], [C, C]),
        (["1.558", "0.85"], [C, C]),  # 1.558 passes, and 0.85 follows from it
        (["1.56", "0.85"], [C, WRONG]),
        (["1.7", "-1.44"], [WRONG, FT]),
        (["1.7", "0.80"], [WRONG, C]),
        (["1.7", "-1.4"], [WRONG, "imprecise"]),
        (["1.6", "0.17"], ["imprecise", FT]),
        (["0", "26"], [WRONG, "mean-only"]),
        (["1.56", "51.2"], [C, "added-slope-term"]),
        (["1.56", "51.18"], [C, "added-slope-term"]),
        (["1.7", "53.44"], [WRONG, "added-slope-term"]),
        (["0.80", "1.56"], ["swapped", "swapped"]),
        (["", "16.09"], ["blank", "x-on-y"]),
    ],
)
def test_early_rounding_and_follow_through(typed, expected):
    assert verdicts(BOTH, *typed) == expected


def test_early_rounding_needs_no_earlier_part_and_is_explained():
    (mark,) = marked(SEVEN_POINTS | {"ask": ["intercept"]}, "0.82")
    assert mark.status == C
    assert "m ≈ 1.56" in plain(explain(mark, BANK.entry("line").phrases))


def test_a_wrong_total_costs_one_part():
    line = SEVEN_POINTS | {"ask": ["sum_x", "sum_y", "sum_xy", "sum_xx", "slope", "intercept", "line"]}
    assert verdicts(line, "113", "182", "3196", "1983", "1.62", "-0.15", "y = 1.62x - 0.15") == [
        C,
        C,
        WRONG,
        C,
        FT,
        FT,
        FT,
    ]
    assert verdicts(line, "113", "182", "3196", "1983", "1.62", "-0.22", "y = 1.62x - 0.22") == [
        C,
        C,
        WRONG,
        C,
        FT,
        FT,
        FT,
    ]


def test_no_follow_through_from_a_value_that_leaves_the_formula_undefined():
    problem = {"kind": "line", "x": [1, 2, 3], "y": [1, 3, 4], "ask": ["sum_xx", "slope"]}
    assert verdicts(problem, "12", "7") == [WRONG, WRONG]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["9", "10.4", "y = 9t + 10.4", "55.4"], [WRONG, FT, FT, FT]),
        (["8.4", "13", "y = 8.4t + 13", "55"], [C, WRONG, FT, FT]),
        (["8.4", "11.6", "y = 8.4t + 13", "55"], [C, C, WRONG, FT]),
        (["", "", "", "16979.6"], ["blank", "blank", "blank", "uncoded-year"]),
        (["8.4", "11.6", "y = 8.4t + 11.6", "45.2"], [C, C, C, "off-by-one"]),
    ],
)
def test_follow_through_reaches_the_forecast(typed, expected):
    assert verdicts(TREND, *typed) == expected


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [
        ("1736/2828", "x-on-y"), ("139/217", "upside-down"), ("3186/1983", "no-centring"), ("17380/10786", "missing-n"),
        ("1736/11898", "square-confusion"), ("1736/76614", "square-confusion"), ("20/14", "two-points"),
        ("-1.56", "sign"), ("156.1", "decimal-point"), ("0.156", "decimal-point"), ("1101/689", "dropped-point"),
    ],
)  # fmt: skip
def test_named_mistakes_in_the_slope(typed, mistake):
    assert verdicts(SEVEN_POINTS | {"ask": ["slope"]}, typed) == [mistake]


@pytest.mark.parametrize(
    ("settings", "typed", "verdict"),
    [
        ({"precision": "3sf"}, "0.799", C),
        ({"precision": "3sf"}, "0.817", C),
        ({"precision": "3sf"}, "0.80", "imprecise"),
        ({"precision": "1dp"}, "0.8", C),
        ({"precision": "exact"}, "111/139", C),
        ({"precision": "exact"}, "0.798561151079137", C),
        ({"precision": "exact"}, "0.80", "imprecise"),
        ({"early_rounding": False}, "0.82", WRONG),
    ],
)
def test_settings(settings, typed, verdict):
    assert verdicts(SEVEN_POINTS | {"ask": ["intercept"]}, typed, **settings) == [verdict]


def test_credits_and_points():
    marks = marked(BOTH | {"points": [2, 4]}, "1.6", "0.17", credit={"imprecise": 0.25, "follow_through": 0.5})
    assert [mark.score for mark in marks] == [0.5, 2]


def test_the_other_root_of_a_missing_value_is_named():
    problem = {"kind": "missing-k", "x": [-1, 0, 1, "k"], "y": [0, 2, 4, 5], "slope": 1.7, "intercept": 1.9}
    assert [verdicts(problem, typed)[0] for typed in ("k=2.0", "3.4/1.7", "-4/17")] == [C, C, "other-root"]


def test_a_choice_follows_through():
    problem = THREE_POINTS | {"kind": "residuals", "ask": ["sse", "other_sse", "better"]}
    assert verdicts(problem, "99", "0.04", "B") == [WRONG, C, FT]


def test_a_wrong_normal_equation_follows_through():
    problem = {"kind": "from-sums", "n": 3, "sum_x": 6, "sum_y": 9, "sum_xx": 14, "sum_xy": 22}
    typed = ["3a + 6b = 9", "6a + 14b = 24", "3", "-3", "y = 3x - 3"]
    assert verdicts(problem, *typed, notation="a+bx") == [C, WRONG, FT, FT, FT]
