"""A teacher's own parts, words, stories and kinds."""

from fractions import Fraction
from math import pi
from pathlib import Path

import pytest
from support import THREE_POINTS, assigned, run, verdicts, write

from grader.errors import InputError
from grader.problems.wording import plain

ZERO = {
    "name": "zero",
    "prompt": "Where does the line cross the x axis?",
    "formula": "-intercept / slope",
    "hint": "Put `y = 0`.",
    "mistakes": [{"formula": "slope / intercept", "message": "That is upside down."}],
}


def with_formula(formula, **more):
    return THREE_POINTS | {"ask": ["z"], "parts": [{"name": "z", "prompt": "Z", "formula": formula}], **more}


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-b/m", -10 / 23),
        ("4 × π² ÷ slope", 4 * pi**2 * 38 / 23),
        ("sum((y - mean(y))^2) / (n - 1)", 7 / 3),
        ("max(x) - min(x) + 1e-1", 5.1),
        ("exp(ln(8) / 3) + log(100) + sqrt(abs(-9))", 7),
        ("2^-2 + 2^sum_x", 4.25),
    ],
)
def test_a_formula_gives_the_key(formula, value):
    key = assigned(with_formula(formula)).papers[0].problems[0].keys["z"].value
    assert float(Fraction(key)) == pytest.approx(value)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("-intercept / slpoe", "character 14 .* Did you mean 'slope'"),
        ("4π²/slope", r"character 2 .* put \* here"),
        ("(slope + 1", "character 1 .* no partner"),
        ("slope +", "character 8"),
        ("1,5 * slope", "character 2 .* decimal point"),
        ("x - mean_x", "whole column"),
        ("sum(slope)", "needs a column"),
        ("sin(slope)", "unknown function"),
        ("__import__('os')", "no meaning"),
        ("slope.real", "only numbers"),
        ("slope if n else 1", "only numbers"),
        ("((slope^9)^9)^9", "limit of 60"),
        ("9^9^9^9", "too large|limit"),
        ("1+" * 200 + "1", "limit of 300"),
        ("1 / (slope - slope)", "divides by zero"),
        ("sqrt(-slope)", "does not exist"),
    ],
)
def test_a_slip_in_a_formula_is_pointed_at(formula, message):
    with pytest.raises(InputError, match=message):
        assigned(with_formula(formula))


def test_an_own_part_is_marked_like_any_other():
    problem = THREE_POINTS | {"ask": ["slope", "intercept", "zero"], "parts": [ZERO]}
    assert verdicts(problem, "0.61", "0.26", "-0.43") == ["correct"] * 3
    assert verdicts(problem, "0.90", "0.07", "-0.078") == ["incorrect", "follow-through", "follow-through"]
    assert verdicts(problem, "0.61", "0.26", "2.3")[2] == "zero-1"


def test_a_formula_that_uses_at_gives_a_part_for_each_value():
    parts = [{"name": "double", "prompt": "Twice the height at {{ at }}", "formula": "2 * prediction"}]
    paper = assigned(THREE_POINTS | {"at": [38, 76], "ask": ["double"], "parts": parts}).papers[0]
    assert [(part.prompt[-2:], part.answer) for part in paper.parts] == [("38", "884/19"), ("76", "1758/19")]


def test_a_part_can_ask_for_the_nearest_whole_number():
    problem = with_formula("64 * slope")  # 38.74
    problem["parts"][0]["places"] = 0
    assert [verdicts(problem, typed)[0] for typed in ("39", "38.74", "37")] == ["correct", "correct", "incorrect"]


def test_a_formula_over_time_uses_the_coded_time():
    years = {"kind": "forecast", "x": [2018, 2019, 2020, 2021, 2022], "y": [12, 19, 29, 37, 45]}
    for formula in ("mean(abs(y - intercept - slope * x))", "mean(abs(residuals))", "mean(abs(y - b - m * t))"):
        assert assigned(with_formula(formula, **years)).papers[0].parts[0].answer == "0.48"


def test_own_words_and_an_inline_story():
    story = {"x": {"name": "depth", "unit": "m", "min": 5, "max": 30}, "y": {"name": "light", "min": 100, "max": 160}}
    words = {"question": "Use `x = {{ at }}`.", "prompts": {"prediction": "How light is it?"}}
    spec = {"kind": "line", "story": story | {"trend": "down"}, "ask": ["slope", "prediction"], **words}
    for (problem,) in (paper.problems for paper in assigned(spec, students=5).papers):
        assert plain(problem.text) == f"Use x = {problem.data['at']}."
        assert problem.parts[1].prompt == "How light is it?"
        assert Fraction(problem.parts[0].answer) < 0
        assert all(100 <= int(cell) <= 160 for cell in problem.data["y"])


def test_a_named_kind_in_a_bank_is_frozen_with_the_papers_and_exports():
    write(
        "mine/kinds/crossing.toml",
        'kind = "line"\nask = ["line", "zero"]\n[[parts]]\nname = "zero"\nprompt = "Where is y 0?"\n'
        'formula = "-b / m"\npoints = 2\nmistakes = [{ formula = "1000 + m", message = "Far too large." }]\n',
    )
    write("spec.toml", 'bank = "mine"\n[[problems]]\nkind = "crossing"\nx = [1, -2, 3]\ny = [1, -1, 2]\n')
    run("make", "spec.toml", "--copies", 1, "--format", "html", "--out", "set")
    run("export", "spec.toml", "--to", "moodle", "--out", "quiz.xml")
    assert "Where is y 0?" in Path("quiz.xml").read_text(encoding="utf-8")
    Path("mine/kinds/crossing.toml").unlink()
    run("grade", "set", write("a.csv", "id,1b\n1,1000.61\n"))
    assert "Far too large." in Path("set/feedback/1.html").read_text(encoding="utf-8")
    run("make", "--retry", "set", "--format", "html", "--out", "again")
    parts = run("key", "again", "--json").json["papers"][0]["problems"][0]["parts"]
    assert [part["points"] for part in parts] == [1, 2]


def test_named_kinds_in_a_spec_cannot_loop():
    with pytest.raises(InputError, match="unknown kind 'one'"):
        assigned({"kind": "one"}, kinds={"one": {"kind": "two"}, "two": {"kind": "one"}})
