"""What rounding on the way can reach, and what it cannot."""

from fractions import Fraction
from random import Random

import pytest
from simulated.pencil import HABITS
from simulated.solutions import attempt
from support import assigned, verdicts

from grader.marking.examiner import carrying
from grader.marking.habits import fine_habits
from grader.marking.keys import marked_quantities
from grader.marking.routes import Routes
from grader.marking.standard import Standard
from grader.maths import spans
from grader.maths.calculator import calculating, calculator_working, entered, read_off
from grader.maths.formula import Stage, column, given, item, step
from grader.maths.precision import Number, Precision
from grader.problems.kind import Choice


@pytest.mark.parametrize("kind", ["line", "forecast", "correlation", "exponential", "coded-data"])
@pytest.mark.parametrize("precision", ["default", "3sf"])
def test_no_fine_habit_ends_beyond_the_reach(kind, precision):
    assignment = assigned({"kind": kind}, students=2, precision=precision, difficulty="hard")
    for paper in assignment.papers:
        (problem,) = paper.problems
        carried = carrying(problem.carry, assignment.policy)
        marked = marked_quantities(problem.method, tuple(part.quantity for part in problem.parts))
        with calculating():
            numbers = tuple(quantity for quantity in marked if not isinstance(quantity, Choice))
            routes = Routes(calculator_working(problem.working().givens), numbers)
            for habit in (habit for group in fine_habits(carried)[:3] for habit in group):
                for quantity, ends in routes.ends(habit).items():
                    reach, centres = routes.reach(carried)[quantity], routes.unrounded[quantity]
                    gaps = [min(abs(end - centre) for centre in centres) for end in ends]
                    assert reach is None or max(gaps, default=0) <= reach + entered(Fraction(1, 10**30))


@pytest.mark.parametrize(
    ("value", "is_worst_case", "low", "high"),
    [("2.913", False, "2.91", "2.914"), ("2.915", False, "2.91", "2.92"), ("2.913", True, "2.908", "2.918")],
)
def test_a_span_holds_each_way_of_rounding_a_value(value, is_worst_case, low, high):
    with calculating():
        span = spans.span_arithmetic(Precision(), is_worst_case).settle(entered(Fraction(value)))
    assert list(map(read_off, spans.ends(span))) == [Fraction(low), Fraction(high)]


def test_nobody_rounds_the_year_from_which_time_is_counted():
    years = {"x": [2016, 2017, 2018, 2019, 2020], "y": [65, 59, 56, 47, 36], "at": 2022}
    problem = {"kind": "forecast", "coding": "middle", "ask": ["forecast"], **years}
    assert verdicts(problem, "24.6", precision="3sf") == ["correct"]
    for typed in ("-14.1", "38.6"):  # as if t were 0 in 2020, which is 2018 to 3 figures
        assert verdicts(problem, typed, precision="3sf")[0] not in ("correct", "imprecise")


def test_the_slope_through_the_ends_of_what_an_outlier_leaves_is_named():
    problem = {"kind": "outlier", "x": [1, 2, 3, 4, 6], "y": [20, 3, 9, 4, 11], "outlier": 1, "ask": ["slope_without"]}
    assert verdicts(problem, "2.00") == ["two-points"]  # (11 − 3)/(6 − 2)


@pytest.mark.parametrize("name", ["default", "3sf", "0dp"])
def test_a_typed_number_passes_for_nothing_outside_its_window(name):
    precision, draw, passed = Precision.named(name), Random(name), 0
    for _ in range(1500):
        near = draw.choice((0, Fraction(1, 10), Fraction(37, 10), -10, 1000))
        places = precision.places(near) + draw.randint(0, 2)
        typed = Number(near + draw.randint(-60, 60) * Fraction(10) ** -places, places)
        standard = Standard.of(near, precision)
        with calculating():
            leeway = read_off(standard.leeway(typed))
            low, high = map(read_off, standard.window(typed))
        value = typed.value + leeway * Fraction(draw.randint(-200, 200), 200)
        if standard.accepts(typed, value):
            passed += 1
            assert low <= value <= high, (typed, value)
    assert passed > 300


def test_the_line_without_an_outlier_may_come_from_a_new_table():
    x, y = [3.3, 4.3, 4.6, 4.9, 6.8, 7.1, 7.5, 9.5], [33.7, 34.2, 33.5, 30.3, 26.4, 26.2, 26.6, 29]
    problem = {"kind": "outlier", "x": x, "y": y, "outlier": 9.5, "ask": ["line_without"]}
    assert verdicts(problem, "y = -1.99x + 41.0", precision="3sf") == ["correct"]  # with every step to 3 figures


def test_means_of_one_column_come_from_one_way_of_filling_it_in():
    rate, x = given("rate", stage=Stage.RESULT), column("x")
    scaled = step("scaled", "", rate * x)
    first, last = (step(f"mean_{row}", "", item(scaled, row) / 2, stage=Stage.MEAN) for row in (0, 1))
    gap = step("gap", "", last - first)
    with calculating():
        routes = Routes(calculator_working({"x": (2, 6)}), (gap,), {rate: [10, 11]})
    assert routes.unrounded[gap] == [20, 22]  # and not 33 − 10 or 30 − 11


def test_routes_that_share_their_trails_end_where_they_would_alone():
    (problem,) = assigned({"kind": "seasonal"}).papers[0].problems
    quantities, trails = [problem.method.quantities[name] for name in ("forecast", "index_2", "slope")], {}
    with calculating():
        working = calculator_working(problem.working().givens)
        for quantity in quantities:
            alone, shared = Routes(working, (quantity,)), Routes(working, (quantity,), trails=trails)
            assert all(alone.ends(habit) == shared.ends(habit) for habit in fine_habits(Precision())[0])


def test_where_routes_crowd_out_mistakes_the_sheet_says_how_many_places_to_carry():
    assignment = assigned({"kind": "intercept", "difficulty": "hard"}, students=3, precision="3sf")
    problems = [paper.problems[0] for paper in assignment.papers if paper.problems[0].carry]
    assert problems
    for problem in problems:
        assert f"Keep at least {problem.carry} decimal places" in problem.text
        rounded = attempt(problem._replace(carry=None), "3sf", habit=HABITS["means"], route=(2, 1)).answers()
        assert assignment.mark(problem, rounded)[0].status in ("correct", "imprecise")
        for seed in range(10):
            dropped = attempt(problem, "3sf", mistake=("table", "dropped-point"), seed=seed).answers()
            assert assignment.mark(problem, dropped)[0].score == 0


@pytest.mark.parametrize(("values", "gap"), [(["2.341"], "0.004"), (["2.341", "2.348"], "0.006"), (["1.001"], "0")])
def test_how_far_a_value_is_from_rounding_to_something_new(values, gap):
    standard = Standard.of(Fraction(values[0]), Precision.named("3sf"))
    with calculating():
        assert read_off(standard.gap_to_new_slot([entered(Fraction(value)) for value in values])) == Fraction(gap)
