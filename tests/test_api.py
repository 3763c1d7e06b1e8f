"""The Python API."""

import inspect
import re
import subprocess
import sys
from copy import deepcopy

import pytest
from support import ROOT, SALES, THREE_POINTS

import grader

SPEC = {"problems": [THREE_POINTS | {"ask": ["slope"]}]}


def test_the_manuals_example_runs_in_a_fresh_interpreter_without_the_command_line(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    check = "import sys; assert not {'grader.cli', 'django'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", example + check], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.iterdir())


def test_no_argument_is_changed():
    given = {"problems": [SALES, {"kind": "interpret"}]}, ["s1"], {"1a": "8.4"}, [[1, 2], [2, 3], [4, 4]]
    spec, students, answers, points = arguments = deepcopy(given)
    assignment = grader.make(spec, students)
    papers = deepcopy(assignment.papers)
    marked = grader.mark(assignment, "s1", answers)
    grader.solve(points)
    for document in ("worksheets", "key", "feedback", "report"):
        assert list(grader.render(assignment, document, marks=[marked]))
    assert (arguments, assignment.papers) == (given, papers)


def test_an_assignment_does_not_follow_later_changes_to_its_spec():
    spec = deepcopy(SPEC)
    assignment = grader.make(spec)
    spec["problems"].clear()
    assert assignment.spec["problems"] == SPEC["problems"]


@pytest.mark.parametrize(("typed", "status"), [(0.61, "correct"), (0, "incorrect"), (None, "blank"), (" ", "blank")])
def test_an_answer_need_not_be_text(typed, status):
    marked = grader.mark(grader.make(SPEC), "1", {"1a": typed})
    assert (marked.marks["1a"].status, marked.absent) == (status, status == "blank")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: grader.make(SPEC, ["s1", "S1"]), "same id"),
        (lambda: grader.make(SPEC, ["s1", "s1"]), "same id"),
        (lambda: grader.make(SPEC, [grader.Student("s1")] * 2), "same id"),
        (lambda: grader.make(SPEC, "s1"), "list"),
        (lambda: grader.mark(grader.make(SPEC), "s9", {}), "s9"),
        (lambda: grader.mark(grader.make(SPEC), "1", {"7c": "1"}), "7c"),
        (lambda: grader.solve([(1, 2), (3,)]), "2 values"),
        (lambda: grader.render(grader.make(SPEC), "poster"), "poster"),
        (lambda: grader.render(grader.make(SPEC), "key", ["png"]), "png"),
    ],
)
def test_unusable_input_names_its_cause(call, cause):
    with pytest.raises(grader.InputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("name", "first"), [("make", "spec"), ("mark", "assignment"), ("solve", "points"), ("render", "assignment")]
)
def test_a_signature_can_be_inspected(name, first):
    assert next(iter(inspect.signature(getattr(grader, name)).parameters)) == first
