import re

import pytest
from support import BANK, SALES, SEVEN_POINTS, THREE_POINTS, assigned, marked, verdicts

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
    for intercept in ("-0.15", "-0.22"):  # from the slope as it was written, and unrounded
        typed = "113", "182", "3196", "1983", "1.62", intercept, f"y = 1.62x - {intercept[1:]}"
        assert verdicts(line, *typed) == [C, C, WRONG, C, FT, FT, FT]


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


FOUR_POINTS = {"kind": "line", "x": [1, 2, 4, 7], "y": [3, 8, 9, 15]}
EIGHT_POINTS = {"kind": "line", "x": [1, 3, 5, 6, 7, 8, 9, 10], "y": [14.6, 17.6, 30.9, 31.4, 30.3, 33.2, 41, 41.3]}
COSTS = {"kind": "predict", "x": [1, 2, 4, 5, 7, 9], "y": [5, 6, 10, 10, 15, 16], "at": 6}


def feedback(problem, *typed):
    return [plain(explain(mark, BANK.entry(problem["kind"]).phrases)) for mark in marked(problem, *typed)]


@pytest.mark.parametrize(
    "typed",
    [
        ["0", "0", "0", "0", "0", "0", "y = 0"],
        ["1", "1", "1", "1", "1", "0", "y = x"],
        ["5", "5", "5", "5", "5", "5", "y = 5x + 5"],
    ],
)
def test_a_constant_earns_nothing(typed):
    assert sum(mark.score for mark in marked(FOUR_POINTS, *typed)) == 0


@pytest.mark.parametrize(
    ("ask", "typed", "expected"),
    [
        (["r", "r2"], ["0.7", "0.49"], [WRONG, FT]),
        (["r", "r2"], ["1.5", "2.25"], [WRONG, WRONG]),  # no r is above 1
        (["sum_xx", "slope"], ["-69", "-0.33"], [WRONG, WRONG]),  # nor any Σx² below 0
        (["sum_x", "sum_y", "slope"], ["15", "36", "1.82"], [WRONG, WRONG, FT]),
        (["sum_x", "sum_y", "slope"], ["15", "36", "2.09"], [WRONG, WRONG, WRONG]),  # their Σx with the key's Σy
        (["slope", "intercept", "line"], ["40", "77", "y = 40x + 77"], [WRONG, WRONG, WRONG]),  # no sign of method
        (["slope", "intercept", "line"], ["1.97", "77", "y = 1.97x + 77"], [WRONG, WRONG, FT]),
    ],
)
def test_follow_through_is_for_slips(ask, typed, expected):
    assert verdicts(FOUR_POINTS | {"ask": ask}, *typed) == expected


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("3.04", C), ("3.06", C), ("3.07", "imprecise"), ("3.16", WRONG)],  # exact; means to 2 places; to 1 place
)
def test_the_slope_by_way_of_the_means(typed, verdict):
    assert verdicts(EIGHT_POINTS | {"ask": ["slope"]}, typed) == [verdict]


def test_rough_means_are_told_so_and_cost_marks_once():
    problem = SEVEN_POINTS | {"ask": ["slope", "intercept"]}
    assert verdicts(problem, "1.52", "1.53") == ["imprecise", FT]
    assert "rounded too roughly" in feedback(problem, "1.52", "1.53")[0]


@pytest.mark.parametrize(("typed", "verdict"), [("2", "imprecise"), ("1.9", "imprecise"), ("1", WRONG)])
def test_imprecise_needs_a_true_rounding_or_two_figures(typed, verdict):
    assert verdicts({"kind": "line", "x": [0, 40], "y": [0, 77], "ask": ["slope"]}, typed) == [verdict]


@pytest.mark.parametrize(
    ("unit", "typed", "verdict"), [("people", "12", C), ("people", "13", WRONG), ("kg", "12", "imprecise")]
)
def test_a_count_may_be_given_as_a_whole_number(unit, typed, verdict):
    assert verdicts(COSTS | {"y_unit": unit, "ask": ["prediction"]}, typed) == [verdict]


def test_a_sheet_of_logarithms_says_how_many_places_to_carry():
    growth = {"kind": "exponential", "x": [1, 2, 3, 4, 5], "y": [12, 19, 29, 47, 75], "ask": ["a"]}
    problem = assigned(growth).papers[0].problems[0]
    assert f"Keep at least {problem.carry} decimal places" in problem.text
    passing = [n for n in range(700, 821) if verdicts(growth, str(n / 100)) == [C]]
    assert 755 in passing
    assert max(passing) - min(passing) <= 4


def test_no_mistake_is_named_near_the_key_until_a_later_part_agrees():
    assert verdicts(COSTS | {"ask": ["r"]}, "0.99") == [WRONG]
    # Without (24, 37) the slope is 1.69.
    assert verdicts(BOTH, "1.69", "") == [WRONG, "blank"]
    assert verdicts(BOTH, "1.69", "-0.90") == ["dropped-point", FT]


def test_a_mistake_from_an_earlier_step_says_which_step():
    (sentence,) = feedback(SEVEN_POINTS | {"ask": ["intercept"]}, "0.064")
    assert sentence.startswith("This is what you get if the slope is taken as")
    assert sentence.endswith("check your m.")


def test_no_note_shows_the_value_of_a_part_that_is_still_wrong():
    problem = SEVEN_POINTS | {"kind": "predict", "at": 40, "ask": ["slope", "prediction"]}
    assert "1.56" in feedback(problem, "1.56", "63.22")[1]
    for slope in ("7", ""):
        assert verdicts(problem, slope, "63.22")[1] == C
        assert not re.search(r"\d", feedback(problem, slope, "63.22")[1])
