"""Intervals and vectors are judged number by number, against SciPy's values."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from support import BANK, answers_of, marked, run, spec_text, verdicts, write

from grader.marking.feedback import explain

X, Y = [3, 6, 7, 18, 19, 22, 25, 26], [13, 34, 24, 40, 42, 46, 49, 54]
LINE = {"kind": "line", "x": X, "y": Y, "confidence": 0.95}
INTERVAL, RESIDUALS = LINE | {"ask": ["slope_interval"]}, LINE | {"ask": ["residuals"]}
FIT, T = stats.linregress(X, Y), stats.t.ppf(0.975, 6)
GAPS = np.array(Y) - FIT.slope * np.array(X) - FIT.intercept


def interval(t=T, slope=FIT.slope, error=FIT.stderr):
    return f"({slope - t * error:.4f}, {slope + t * error:.4f})"


def listed(values):
    return ", ".join(f"{value:.2f}" for value in values)


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (interval(), "correct"),
        (interval(2.447), "correct"),
        ("1.40 ± 0.52", "correct"),
        ("1.92 to 0.89", "correct"),
        ("1.40 ± 0.52 = (0.88, 1.92)", "correct"),
        ("(0.9, 1.9)", "imprecise"),
        ("1.40 ± 0.5", "imprecise"),
        (interval(1.96), "z-for-t"),
        ("1.40 ± 0.41", "z-for-t"),
        (interval(1), "no-t"),
        ("(0.89, 2.50)", "incorrect"),
        ("1.70 ± 0.52", "incorrect"),
    ],
)
def test_an_interval(typed, verdict):
    assert verdicts(INTERVAL, typed) == [verdict]


@pytest.mark.parametrize("typed", [interval(error=0.25), f"1.40 ± {T * 0.25:.2f}"])
def test_an_interval_follows_through(typed):
    assert verdicts(LINE | {"ask": ["se_slope", "slope_interval"]}, "0.25", typed)[1] == "follow-through"


def test_the_wrong_degrees_of_freedom():
    assert verdicts(INTERVAL | {"confidence": 0.99}, interval(stats.t.ppf(0.995, 7))) == ["wrong-df"]


def test_a_centre_that_the_problem_states():
    printout = {"kind": "line", "given": "printout", "n": 14, "slope": 0.84, "intercept": 12.5, "se_slope": 0.328}
    problem = printout | {"confidence": 0.9, "ask": ["slope_interval"]}
    assert verdicts(problem, "0.84 ± 0.58") + verdicts(problem, "0.94 ± 0.58") == ["correct", "incorrect"]


def test_an_end_with_a_thousands_comma_keeps_its_place():
    thousands = INTERVAL | {"y": [1000 * y for y in Y]}
    low, high = (1000 * (FIT.slope + side * T * FIT.stderr) for side in (-1, 1))
    assert verdicts(thousands, f"{low:.2f} to {high:,.2f}") == ["correct"]
    assert marked(thousands, "886.31 to 1,921")[0].read_as == "(886.31, 1921)"


def test_residuals_and_their_model_answer():
    assert verdicts(RESIDUALS, listed(GAPS)) == verdicts(RESIDUALS, *answers_of(RESIDUALS)) == ["correct"]
    assert verdicts(RESIDUALS, listed(-GAPS)) == ["reversed-residual"]


def test_feedback_says_where_to_look_and_gives_no_value():
    one_wrong = listed([*GAPS[:2], 5, *GAPS[3:]])
    said = [explain(marked(*case)[0], BANK.wording) for case in ((RESIDUALS, one_wrong), (INTERVAL, "(0.89, 2.50)"))]
    assert said == ["This is not the right value. Check entry 3.", "This is not the right value. Check the upper end."]


@pytest.mark.parametrize(
    ("name", "typed", "verdict"),
    [
        ("s", "s = 5.09", "correct"),
        ("se_slope", "SE = 0.21", "correct"),
        ("se_slope", "SE_m = 0.21", "correct"),
        ("se_slope", "slope = 0.21", "unreadable"),
        ("t", "t = 6.64", "correct"),
        ("p", "p-value = 0.000564", "correct"),
        ("p", "p < 0.05", "unreadable"),
        ("df", "6 degrees of freedom", "correct"),
        ("t_star", "t = 2.447", "correct"),
        ("r_critical", "critical value = 0.707", "correct"),
    ],
)
def test_the_names_of_statistics(name, typed, verdict):
    assert verdicts(LINE | {"ask": [name]}, typed) == [verdict]


def test_an_lms_has_a_gap_for_each_number_and_an_essay_for_words():
    own = '\nparts = [{name = "comment", prompt = "Is a line a good model?"}]\n'
    write("spec.toml", spec_text(LINE | {"ask": ["slope_interval", "residuals", "comment"]}) + own)
    ran = run("export", "spec.toml", "--to", "moodle", "--out", "bank.xml")
    run("export", "spec.toml", "--to", "canvas", "--out", "bank.zip")
    with zipfile.ZipFile("bank.zip") as package:
        canvas = "".join(package.read(name).decode() for name in package.namelist() if name.endswith(".xml"))
    moodle = Path("bank.xml").read_text(encoding="utf-8")
    assert moodle.count(":NUMERICAL:") == 2 + len(X)
    assert all(label in text for label in ("lower end", "upper end", "entry 8") for text in (moodle, canvas))
    assert "for you to mark" in ran.out + ran.warnings
