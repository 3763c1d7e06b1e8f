from fractions import Fraction
from random import Random

import numpy as np
import pytest
from support import run, table, write

X, Y = [1, 2, 4, 5, 7], [2, 3.5, 4, 8.25, 9]


def solved(content, *options):
    return run("solve", write("data.csv", content), *options, "--json").json


def floats(texts):
    return [float(Fraction(text)) for text in texts]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("line", np.polyfit(X, Y, 1)[::-1]),
        ("origin", [0, np.dot(X, Y) / np.dot(X, X)]),
        ("x-on-y", np.polyfit(Y, X, 1)[::-1]),
        ("weighted", np.polyfit(X, Y, 1, w=np.sqrt(X))[::-1]),
        ("polynomial", np.polyfit(X, Y, 2)[::-1]),
        ("exponential", np.exp(np.polyfit(X, np.log(Y), 1))[::-1]),
    ],
)
def test_each_model(model, expected):
    content = table(["x", "y", "w"], *zip(X, Y, X, strict=True))
    fit = solved(content, "--model", model)
    assert floats(fit["coefficients"]) == pytest.approx(expected, rel=1e-11)
    across, up = np.array((Y, X) if model == "x-on-y" else (X, Y))
    fitted = expected[0] * expected[1] ** across if model == "exponential" else np.polyval(expected[::-1], across)
    assert floats(fit["residuals"]) == pytest.approx(up - fitted)
    weights = X if model == "weighted" else 1
    assert floats([fit["sse"]]) == pytest.approx([np.sum((up - fitted) ** 2 * weights)])
    assert "SSE" in run("solve", "data.csv", "--model", model, "--at", "3", "--out", "fit.pdf").out


def test_an_irrational_value_has_at_least_15_figures():
    fit = solved("x,y\n0,0\n1,0\n1,1\n", "--model", "orthogonal")
    assert fit["slope"] == "1"
    assert solved("x,y\n0,0\n1,0\n2,1\n5,1\n", "--model", "orthogonal")["slope"].startswith("0.21963684387939")
    assert len(solved("x,y\n2015,1\n2016,3\n2017,4\n", "--model", "exponential")["coefficients"][0].strip("0.")) >= 15


def test_a_polynomial_of_high_degree_is_exact():
    points = [(x, sum(x**k for k in range(11))) for x in range(-6, 9)]
    fit = solved(table(["x", "y"], *points), "--model", "polynomial", "--degree", 10)
    assert (fit["coefficients"], fit["sse"], fit["r2"]) == (["1"] * 11, "0", "1")


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1,1.5\n2,2\n3,4.25\n",
        "My data\n\nY;X\n1,5;1\n2;2\n\n4,250;3\n",
        "1\t1.5\n2\t2\n3\t4.25",
        "1 1.5\n2  2\n3 4.25\n",
        "Hours,Mark\n1,1.5\n2,2\n3,4.25\n",
        "id,x (cm),y (kg)\na,1,3/2\nb,2,2\nc,3,4.25\n",
    ],
)
def test_any_layout_of_a_table(content):
    assert solved(content)["slope"] == "1.375"


def test_a_bracketed_number_is_negative():
    assert solved("x,y\n0,(2.5)\n1,0\n")["slope"] == "2.5"


@pytest.mark.parametrize("points", [["1,1", "-2,-1", "3,2"], ["(1, 1) (−2, −1), (3, 2)"], ["1, 1; -2, -1; 3, 2"]])
def test_typed_points_and_predictions(points):
    fit = run("solve", *points, "--at", "2", "--at", "-5", "--json").json
    assert fit["predictions"] == [
        {"x": "2", "y": "28/19", "extrapolation": False},
        {"x": "-5", "y": "-105/38", "extrapolation": True},
    ]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,y\n1,2\n", [], "at least 2 points"),
        ("x,y\n1,2\n1,3\n", [], "all the x values are equal"),
        ("x,y\n1,2\n2,0\n", ["--model", "exponential"], "point 2 has y = 0"),
        ("x,y\n1,2\n2,abc\n3,4\n", [], "row 3, column y: 'abc' is not a number"),
        ("1,abc\n2,3\n3,4\n", [], "row 1, column y"),
        ("x,y\n1,2\n2,\n3,4\n", [], "row 3, column y: the cell is empty"),
        ("x;y\n1;2,345\n2;3\n", [], "could be 2.345 or 2345"),
        ("x,y\n1,2\n2,3\n", ["--degree", "2"], "too few points"),
        ("x,y\n1,2\n2,3\n", ["--model", "weighted"], "columns headed x and y and w"),
        pytest.param("x,y\n" + "".join(f"1/{n},1\n" for n in range(1, 200)), [], "common denominator", id="fractions"),
        ("a,b,c\n1,2,3\n2,3,5\n", [], "--x and --y"),
    ],
)
def test_unusable_data_names_the_cause(content, options, message):
    error = run("solve", write("data.csv", content), *options, fails=True).error
    assert "data.csv" in error
    assert message in error


def test_an_answer_gets_a_verdict_and_hint_but_no_solution():
    out = run("solve", "1,1", "-2,-1", "3,2", "--answer", "m=9/14", "--answer", "intercept=0.24").out
    assert "through the origin" in out
    assert "follows from your earlier answer" in out
    assert "Hint" in out
    assert "23/38" not in out


def test_long_working_is_abbreviated():
    draw = Random(1)
    out = run(
        "solve", write("data.csv", table(["x", "y"], *((x, 2 * x + draw.randint(0, 9)) for x in range(3000))))
    ).out
    assert "⋮" in out
    assert out.count("\n") < 100


@pytest.mark.parametrize(
    ("content", "slope"),
    [
        ("Jahr;Umsatz\n2015;1.200,5\n2016;1.900,25\n2017;2.900,75\n2018;3.700\n", "849.9"),
        ("Sales (y),Price (x)\n10,1\n8,2\n5,3\n", "-2.5"),
        ("Year,2015,2016,2017,2018,2019\nSales (Rs. lakh),12,19,29,37,45\n", "8.4"),
        ('Year,Sales\n2015,"$1,200"\n2016,"$1,900"\n2017,"$2,900"\n', "850"),
        ('Year,Sales\n2015,"Rs. 1,20,000"\n2016,"Rs. 1,90,000"\n2017,"Rs. 2,90,000"\n', "85000"),
        ("year,sales,Remarks\n2015,12,checked\n2016,19,checked\n2017,29,checked\n", "8.5"),
        ("x,1,2,3\ny,2,4,6\n", "2"),
        ("Mass,Length\n1 kg,12 cm\n2 kg,14 cm\n", "2"),
        ("x;y\n1;950\n2;1.950\n", "1000"),
        ("x;y\n1;1 200,5 €\n2;1 300,5 €\n", "100"),
        ("x;y\n0,5;1.5\n1,5;2.125\n", "0.625"),
        ("x,y\n1,10%\n2,15%\n", "0.05"),
        (",2015,2016,2017\nSales,1,3,5\n", "2"),
        ("x,y\n1,1½\n2,2 1/2\n", "1"),
        ("No.,Name,Hours,Mark\n1,Ana,2,10\n2,Bo,4,20\nTotal,,6,30\nSource: class 7\n", "5"),
        ("Day,Hours,Mark\n2026-01-05,2,10\n2026-01-06,4,20\n", "5"),
        ("2019 sales,2020 sales\n1,2\n2,5\n", "3"),
        ("1,5;2,5\n2,5;4,5\n", "2"),
    ],
)
def test_data_as_people_keep_it(content, slope):
    assert Fraction(solved(content)["slope"]) == Fraction(slope)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Month,Sales\n2019-01,12\n2019-02,19\n2019-03,29\n2019-04,37\n", "'2019-01' is not a number"),
        ("Income,Families\n0-10,12\n10-20,19\n20-40,29\n", "'0-10' is not a number"),
        ("Ozone,Temp\n41,67\n36,72\nNA,56\n18,62\n28,66\n", "row 4, column x: 'NA'"),
        ("x,y\n2019/20,1\n2020/21,2\n", "'2019/20' is not"),
        ("x,y\n1,5 kg\n2,500 g\n", "different units"),
        ("x,y\n1,9\n2,1O\n", "different units"),
        ("x;y\n1;1.200\n2;1.900\n", "could be 1.2 or 1200"),
        ("Age (y),Height\n1,70\n2,85\n", "--x and --y"),
        ("Year,2015,2016,2017\nSales,1,-,3\n", "column 3, row y"),
    ],
)
def test_a_cell_is_never_guessed_at(content, message):
    assert message in run("solve", write("data.csv", content), fails=True).error
