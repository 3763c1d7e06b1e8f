"""Units whose letters are also symbols, and the other names that a part may go by."""

import pytest
from support import verdicts

LINE = {"kind": "line", "x": [1, 2, 3, 4], "y": [2, 5, 6, 9]}  # y = 2.2x


def check(problem, right, refused, **settings):
    got = {typed: verdicts(problem, typed, **settings)[0] for typed in (*right, *refused)}
    assert got == {**dict.fromkeys(right, "correct"), **dict.fromkeys(refused, "unreadable")}


def own(**part):
    return {**LINE, "parts": [{"name": "z", **part}], "ask": ["z"]}


@pytest.mark.parametrize(
    ("y_unit", "x_unit", "right", "refused"),
    [
        ("m", "s", ["2.2 m/s", "m = 2.2m/s", "11/5 m/s = 2.2 m/s", "2.2 m s^-1"], ["2.2 s/m", "2.2 m/s^2", "2.2 km/s"]),
        ("N", "m", ["2.2 N/m", "2.2 N/m (1 d.p.)"], ["2.2 m/N", "2.2 N/cm", "2.2 N/m^2"]),
        ("kg", "m", ["2.2 kg/m"], ["2.2 g/m"]),
        ("s²", "m", ["2.2 s²/m", "2.2 s^2/m"], ["2.2 m/s²"]),
        ("m/s", "s", ["2.2 m/s^2", "2.2 m/s²", "2.2 m/s/s"], ["2.2 m/s^3"]),
    ],
)
def test_a_slope_in_its_own_unit(y_unit, x_unit, right, refused):
    check({**LINE, "ask": ["slope"], "x_unit": x_unit, "y_unit": y_unit}, right, refused)


def test_an_own_part_in_its_own_unit():
    problem = own(prompt="Find the stiffness.", formula="slope + 144.8", symbol="k", unit="N/m")
    check(problem, ["147 N/m", "k = 147 N/m"], ["147 N/mm", "147 m/N"])


@pytest.mark.parametrize("symbol", [{}, {"symbol": "x"}])
def test_an_own_part_may_be_called_x(symbol):
    problem = own(prompt="Find x when y = 7.", formula="(7-intercept)/slope", **symbol)
    check(problem, ["x = 3.18", "y = 7, x = 3.18"], ["y = 3.18", "y = 7"])


def test_an_own_part_may_be_called_y():
    check(own(prompt="Find y when x = 7.", formula="7*slope+intercept"), ["y = 15.4"], ["x = 15.4"])


def test_an_uncertainty():
    right = ["± 0.28", "+/-0.28", "uncertainty = 0.28", "uncertainty = ±0.28"]
    check({**LINE, "ask": ["se_slope"]}, right, ["slope = ±0.28"])
    check({**LINE, "ask": ["slope"]}, [], ["± 2.2", "uncertainty = 2.2"])


def test_the_unknowns_of_a_system_may_be_x_and_y():
    problem = {"kind": "matrix", "a": [[1, 0], [0, 1], [1, 1]], "b": [1, 2, 6], "ask": ["solution"]}
    check(problem, ["x = 2, y = 3", "y = 3, x = 2"], ["x = 2, z = 3"])


def test_the_sheets_own_letters_give_the_line_of_x_on_y():
    problem = {**LINE, "ask": ["line_x_on_y"], "notation": "ax+b"}
    check(problem, ["a = 0.44, b = 0.08", "b = 0.08, a = 0.44"], [])
