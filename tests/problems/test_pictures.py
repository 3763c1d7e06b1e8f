"""Parts that are read from a plot, and the drawn line, against NumPy."""

import base64
import re
from collections import Counter

import numpy as np
import pytest
from support import THREE_POINTS, assigned, marked, run, spec_text, verdicts, write

from grader.documents.views import Viewer
from grader.errors import InputError
from grader.maths.dialects import MATHML
from grader.problems.wording import plain

# y = 2x + 1, and a small square is 9/14.
DRAWN = {"kind": "line", "x": [1, 2, 3, 4, 5], "y": [4, 4, 7, 8, 12], "ask": ["drawn_line"]}
AFTER_WORK = DRAWN | {"ask": ["slope", "intercept", "line", "drawn_line"]}


def drawn_for(name, **keys):
    """Each student's x, y and right option's words, and then all the options."""
    for paper in assigned({"kind": "line", "given": "plot", "ask": [name], **keys}, students=18).papers:
        problem = paper.problems[0]
        options = {
            letter: plain(words).replace("−", "-") for letter, words in problem.parts[0].lettered_options.items()
        }
        x, y = (np.array(problem.column(column), float) for column in "xy")
        yield x, y, options[problem.parts[0].answer], list(options.values())


def sse(x, y, degree=1):
    return ((y - np.polyval(np.polyfit(x, y, degree), x)) ** 2).sum()


def test_the_estimate_of_r_is_near_r_and_each_strength_occurs():
    sizes = set()
    for x, y, right, _ in drawn_for("r_estimate"):
        assert abs(np.corrcoef(x, y)[0, 1] - float(right)) < 0.12
        sizes.add(abs(float(right)))
    assert sizes == {0, 0.6, 0.95}


@pytest.mark.parametrize("notation", ["mx+b", "a+bx"])
def test_the_right_line_fits_far_better_than_the_others(notation):
    for x, y, right, options in drawn_for("which_line", notation=notation):
        misfits = {}
        for option in options:
            terms = re.findall(r"-?[\d.]*x|-?[\d.]+", option.split("=")[1].replace(" ", ""))
            slope, intercept = sorted(terms, key=lambda term: "x" not in term)
            slope = {"x": "1", "-x": "-1"}.get(slope, slope[:-1])
            misfits[option] = ((y - float(slope) * x - float(intercept)) ** 2).sum()
        assert misfits[right] < 1.2 * sse(x, y)
        assert sorted(misfits.values())[1] > 3 * misfits[right]


def test_each_residual_pattern_is_what_the_key_says():
    seen = Counter()
    for x, y, right, _ in drawn_for("model_fit"):
        sizes = abs(y - np.polyval(np.polyfit(x, y, 1), x))
        is_curved, is_fanned = sse(x, y, 2) < 0.25 * sse(x, y), sizes[-5:].mean() > 2.5 * sizes[:5].mean()
        assert ("bend" in right, "fan" in right) == (is_curved, is_fanned)
        seen[right] += 1
    assert len(seen) == 3
    assert min(seen.values()) >= 3


def test_the_outlier_is_the_point_whose_removal_helps_most():
    for x, y, right, options in drawn_for("outlier_point"):
        without = [sse(np.delete(x, row), np.delete(y, row)) for row in range(len(x))]
        row = np.argmin(without)
        assert tuple(map(float, right.strip("()").split(","))) == (x[row], y[row])
        assert without[row] < sse(x, y) / 3
        assert len(set(options)) == 4


@pytest.mark.parametrize("name", ["model_fit", "outlier_point"])
def test_a_doubtful_plot_is_refused(name):
    with pytest.raises(InputError, match="written part"):
        assigned(DRAWN | {"ask": [name]})
    with pytest.raises(InputError, match="'size' of"):
        assigned({"kind": "line", "size": 4, "ask": [name]})


def test_a_teachers_own_curve_is_seen():
    x = list(range(12))
    part = assigned({"kind": "line", "x": x, "y": [k * k for k in x], "ask": ["model_fit"]}).papers[0].parts[0]
    assert "bend" in part.lettered_options[part.answer]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("(1, 3), (5, 11)", "correct"),
        ("(0,1) and (10,21)", "correct"),
        ("(1; 3,6) (5; 10,4)", "correct"),
        ("(5, 11), (−1, −1)", "correct"),
        ("y = 2.1x + 0.7", "correct"),
        ("(1, 3), (5, 11.7)", "misdrawn"),
        ("(1, 2.3), (5, 11)", "misdrawn"),
        ("y = 7", "misdrawn"),
        ("(1, 3), (1, 5)", "unreadable"),
        ("(1, 3)", "unreadable"),
        ("(1,2,3), (5,11)", "unreadable"),
        ("", "awaiting"),
    ],
)
def test_a_line_is_judged_at_each_end_of_the_data(typed, verdict):
    assert verdicts(DRAWN, typed) == [verdict]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (("2.5", "-0.5", "", "(1, 2), (5, 12)"), "follow-through"),
        (("", "", "y = 3x - 2", "(1, 1), (5, 13)"), "follow-through"),
        (("3", "-2", "y = 2x + 1", "(1, 1), (5, 13)"), "follow-through"),
        (("", "", "y = 3x - 2", "(1, 3), (5, 11)"), "correct"),
        (("2", "1", "y = 2x + 1", "(1, 1), (5, 13)"), "misdrawn"),
        (("0", "7", "", "(1, 7), (5, 7)"), "misdrawn"),
    ],
)
def test_a_drawing_follows_from_the_students_own_line(typed, verdict):
    assert verdicts(AFTER_WORK, *typed)[-1] == verdict


def test_a_line_fitted_by_eye_has_more_room():
    assert verdicts(DRAWN | {"given": "plot"}, "(1, 3), (5, 11.7)") == ["correct"]  # the mean residual is 0.8
    assert verdicts(DRAWN | {"given": "plot"}, "(1, 3), (5, 11.9)") == ["misdrawn"]


@pytest.mark.parametrize(("ask", "has_table"), [("drawn_line", False), ("slope", True)])
def test_a_plot_replaces_the_table_unless_a_part_is_worked_from_it(ask, has_table):
    assignment = assigned(DRAWN | {"given": "plot", "ask": [ask]})
    view = Viewer(assignment, MATHML).question(assignment.papers[0].problems[0])
    assert bool(view.tables) == has_table
    assert "(1, 4), (2, 4), (3, 7), (4, 8), (5, 12)" in view.pictures[0].description


@pytest.mark.parametrize(
    ("typed", "note"),
    [("y = x + 6", "dotted"), ("y = x - 60", "dotted"), ("y = x + 600", "above"), ("y = x - 600", "below")],
)
def test_a_students_line_beyond_the_points_is_shown_or_placed(typed, note):
    problem = THREE_POINTS | {"ask": ["line"]}
    assignment = assigned(problem)
    view = Viewer(assignment, MATHML).marked(assignment.papers[0].problems[0], marked(problem, typed), True)
    assert note in view.own_line_note
    assert bool(view.plot.own_line) == (note == "dotted")


def test_an_lms_question_holds_its_plot(tmp_path):
    spec = write(tmp_path / "spec.toml", spec_text({"kind": "line", "given": "plot", "ask": ["r_estimate"]}))
    run("export", spec, "--to", "moodle", "--variants", 1, "--out", tmp_path / "bank.xml")
    text = (tmp_path / "bank.xml").read_text(encoding="utf-8")
    assert base64.b64decode(re.search(r"svg\+xml;base64,([\w+/=]+)", text)[1]).count(b"<circle") == 15
    assert "from left to right" in text
