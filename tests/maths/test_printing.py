from fractions import Fraction as F
from xml.etree import ElementTree

import pytest

from grader.maths import printing
from grader.maths.dialects import MATHML, PLAIN
from grader.maths.formula import Equation, Working, column, given, total, unknown

m, b = given("m"), given("b")
LINE = Equation("line", unknown("y"), m * unknown("x") + b)


@pytest.mark.parametrize(
    ("slope", "intercept", "printed"),
    [
        (2, -3, "y = 2x - 3"),
        (1, 0, "y = x"),
        (-1, 4, "y = -x + 4"),
        (0, 5, "y = 5"),
        (F(-23, 38), F(1, 2), "y = (-23/38)x + 0.5"),
    ],
)
def test_lines_print_as_a_person_writes_them(slope, intercept, printed):
    assert printing.equation_in_numbers(LINE, Working({"m": slope, "b": intercept}), PLAIN) == printed


def test_the_square_of_a_total_differs_from_the_total_of_squares():
    x = column("x")
    formula = total("sum_xx", "x²", x**2) - total("sum_x", "x", x) ** 2
    assert printing.in_symbols(formula, PLAIN) == "Σx² - (Σx)²"


def test_substituted_numbers_keep_their_signs_and_times_signs():
    working = Working({"m": 3, "b": -9})
    assert printing.substituted(m * b - b**2, working, PLAIN) == "3 × (-9) - (-9)²"
    markup = ElementTree.fromstring(f"<math>{printing.substituted(m * m, working, MATHML)}</math>")
    assert "".join(markup.itertext()) == "3×3"
