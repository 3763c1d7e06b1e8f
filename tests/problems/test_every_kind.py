"""Properties of every kind. A new kind is picked up here by its name."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest
from support import BANK, assigned

from grader.documents.answer_sheet import shown_answer
from grader.documents.views import Viewer
from grader.grading.sample import answers_with
from grader.marking.examiner import Examiner
from grader.maths import exact
from grader.maths.calculator import read_off
from grader.maths.dialects import MATHML
from grader.problems import kinds
from grader.problems.kind import Array, Choice, components
from grader.setting.editing import CLASS_SIZE, faults_in
from grader.setting.issuing import new_assignment
from grader.setting.setter import Setter
from grader.setting.spec import read_spec

STYLES = [{}, {"notation": "a+bx"}, {"notation": "a+bx", "approach": "sxx", "precision": "3sf"}]
EVERY = [(kind, difficulty) for kind in kinds.names() for difficulty in BANK.entry(kind).size]
CORE = ["slope", "intercept", "line", "missing-k", "forecast"]


@pytest.mark.parametrize("kind", kinds.names())
def test_each_step_comes_after_those_it_is_worked_out_from(kind):
    for style in STYLES:
        method = assigned({"kind": kind}, **style).papers[0].problems[0].method
        for asked in method.askable:
            for quantity in components(asked):
                assert method.order[quantity] <= method.order[asked]
                assert all(method.order[earlier] < method.order[quantity] for earlier in quantity.ancestors)


@pytest.mark.parametrize(("kind", "difficulty"), EVERY)
def test_a_drawn_problem_is_sound(kind, difficulty):
    for style in STYLES:
        spec = read_spec({"problems": [{"kind": kind}], "difficulty": difficulty, **style}, BANK)
        assignment, setter = new_assignment(spec), Setter(spec, str(style))
        policy, phrases = assignment.policy, BANK.entry(kind).phrases
        for problem in (setter.problem(1, student) for student in range(5)):
            # Only three figures on hard data can be too coarse to show every dropped point.
            assert not setter.lowered or ("precision" in style and difficulty == "hard")
            working = problem.working()

            def statuses(typed, problem=problem, assignment=assignment):
                return {mark.status for mark in assignment.mark(problem, typed)}

            assert statuses({part.label: part.answer for part in problem.parts}) == {"correct"}
            shown = {part.label: shown_answer(problem, part, policy) for part in problem.parts}
            assert statuses({label: answer.written for label, answer in shown.items()}) == {"correct"}
            assert statuses({label: answer.exactly for label, answer in shown.items()}) <= {"correct", "blank"}
            rounded = answers_with(problem, policy.precision)
            assert statuses(rounded) == {"correct"}, (problem.data, rounded)
            for part in problem.parts:
                asked = problem.method.named[part.quantity]
                for quantity in components(asked):  # sympy and Fraction read the formulas alike
                    assert exact.same(exact.parse(problem.keys[quantity.name].value), working[quantity])
                for slip in (
                    Examiner(problem, policy, BANK.vocabulary).slips(asked) if asked.name in problem.keys else ()
                ):
                    assert slip.code in phrases["mistakes"]
                    value = read_off(slip.values[0])
                    if slip.origin is asked and not slip.is_subtle and not isinstance(asked, Choice):
                        typed = exact.decimal_text(value, policy.precision.places(value))
                        (mark,) = (m for m in assignment.mark(problem, {part.label: typed}) if m.typed)
                        assert mark.score == 0, (problem.data, slip, mark)
            steps = Viewer(assignment, MATHML).solved(problem).steps
            assert {result.label for step in steps for result in step.results} >= {part.label for part in problem.parts}
            for piece in (piece for step in steps for result in step.results for piece in result.pieces):
                ElementTree.fromstring(f"<math>{piece}</math>")


@pytest.mark.parametrize("kind", kinds.names())
def test_every_kind_names_mistakes_and_follows_them_through(kind):
    assignment = assigned({"kind": kind}, students=3)
    named = 0
    for (problem,) in (paper.problems for paper in assignment.papers):
        asked = [problem.method.named[part.quantity] for part in problem.parts]
        for mistake in problem.method.mistakes:
            if mistake.quantity not in {q for part in asked for q in components(part)} or mistake.quantity.hidden:
                continue
            arrays = (one.quantities for one in asked if isinstance(one, Array))
            entries = next((entries for entries in arrays if mistake.quantity in entries), ())
            alike = [one for one in problem.method.mistakes if one.code == mistake.code and one.quantity in entries]
            try:
                wrong = mistake.formula.evaluate(problem.working())
                typed = answers_with(problem, assignment.policy.precision, *(alike or [mistake]))
            except ArithmeticError, KeyError:
                continue
            lost = [mark for mark in assignment.mark(problem, typed) if mark.typed and mark.score < 1]
            assert len(lost) <= 1 or not wrong, (problem.data, mistake.code, lost)
            named += any(mark.mistake == mistake.code for mark in lost)
    assert named


@pytest.mark.parametrize("kind", kinds.names())
def test_drawn_data_can_be_given_as_a_teachers_own(kind):
    drawn = assigned({"kind": kind}).papers[0].problems[0]
    data = {name: list(text) if isinstance(text, tuple) else text for name, text in drawn.data.items()}
    if "period" in drawn.labels:
        data = {"x": list(drawn.labels["period"]), "y": data["y"], "at": drawn.labels["at"][0]}
    if kind == "matrix":
        columns = [drawn.data[name] for name in drawn.data if name.startswith("a")]
        data = {"a": [list(row) for row in zip(*columns, strict=True)], "b": data["b"]}
    own = assigned({"kind": kind, **data}).papers[0].problems[0]
    assert own.keys == drawn.keys


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize("kind", CORE)
def test_500_papers_have_no_repeat_and_nothing_degenerate(kind, difficulty):
    setter = Setter(read_spec({"problems": [{"kind": kind}], "difficulty": difficulty}, BANK), "five hundred")
    problems, story = [setter.problem(1, student) for student in range(500)], setter.story(1)
    assert len({problem.fingerprint for problem in problems}) == 500
    assert not setter.lowered
    for problem in problems:
        x, y = ([Fraction(problem.parts[0].answer if c == "k" else c) for c in problem.data[name]] for name in "xy")
        n, mean_x, mean_y = len(x), sum(x) / len(x), sum(y) / len(y)
        s_xy = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y, strict=True))
        s_xx, s_yy = sum((a - mean_x) ** 2 for a in x), sum((b - mean_y) ** 2 for b in y)
        assert n == len(set(x)) == BANK.entry(kind).size[difficulty]
        assert 0 < s_xy**2 < s_xx * s_yy
        assert all(map(story.y.holds, y))
        if kind == "forecast":
            assert story.y.holds(Fraction(problem.parts[-1].answer))
        if difficulty == "easy":
            assert all("/" not in part.answer for part in problem.parts)
    assert any("." in "".join(problem.data["y"]) for problem in problems) == (difficulty == "hard")


@pytest.mark.parametrize("kind", kinds.names())
def test_no_kind_can_be_guessed_or_is_untidy(kind):
    papers = assigned({"kind": kind}, students=CLASS_SIZE).papers
    assert list(faults_in([paper.problems[0] for paper in papers])) == []


def test_the_bank_has_enough_stories():
    stories = [story for story in BANK.stories.values() if story.setting and story.y.unit]
    assert len(stories) >= 30
    assert {story.field for story in stories} == {"business", "science", "sport", "everyday"}
