from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction as F
from random import Random

import pytest

from grader.errors import InputError
from grader.maths import exact
from grader.maths.precision import Number, Precision


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [
        (F(5, 8), 2, "0.63"),
        (F(-5, 8), 2, "-0.63"),
        (F(1, 8), 2, "0.13"),
        (F(5, 2), 0, "3"),
        (1250, -2, "1300"),
        (F(-1, 1000), 2, "0.00"),
    ],
)
def test_ties_round_away_from_zero(value, places, text):
    assert exact.decimal_text(value, places) == text


@pytest.mark.parametrize(
    ("value", "power"), [(1, 0), (F(1, 10), -1), (F(99, 1000), -2), (999, 2), (1000, 3), (F(-1, 250), -3)]
)
def test_magnitude(value, power):
    assert exact.magnitude(value) == power


def test_text_reads_back():
    draw = Random(1)
    for _ in range(2000):
        value = F(draw.randint(-(10**6), 10**6), draw.choice([1, 2, 8, 10, 1000, 4096, draw.randint(1, 999)]))
        assert exact.parse(exact.text(value)) == value


def test_roots_are_exact_where_they_can_be():
    assert exact.square_root(F(9, 100)) == F(3, 10)
    assert exact.settled(exact.square_root(2) ** 2) == 2
    assert exact.same(exact.square_root(12), 2 * exact.square_root(3))
    assert not exact.same(exact.square_root(2), F(14142135623730950, 10**16))


@pytest.mark.parametrize(
    ("name", "precision"), [("2dp", (2, None)), ("3 S.F.", (None, 3)), ("2dp+3sf", (2, 3)), ("exact", (None, None))]
)
def test_precision_names(name, precision):
    assert Precision.named(name) == precision


def test_an_unknown_precision_is_refused():
    with pytest.raises(InputError, match="2dp"):
        Precision.named("roughly")


def test_every_right_rounding_passes_and_no_neighbour_does():
    draw, precision = Random(2), Precision()
    for _ in range(2000):
        key = F(draw.randint(1, 10**5), draw.randint(1, 10**4)) * draw.choice((1, -1))
        decimal = Decimal(key.numerator) / key.denominator
        required = max(2, 1 - decimal.adjusted())  # 2 places and 2 figures
        roundings = [F(decimal.quantize(Decimal(10) ** -(required + more), ROUND_HALF_UP)) for more in range(4)]
        for places, typed in enumerate(roundings, required):
            assert precision.accepts(Number(typed, places), key)
        beyond = roundings[0] + F(1 if key > 0 else -1, 10**required)
        assert not precision.accepts(Number(beyond, required), key)
