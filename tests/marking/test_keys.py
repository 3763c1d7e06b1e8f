"""Where keys come from, and that their index only ever saves time."""

from fractions import Fraction
from random import Random

import pytest
import sympy
from support import THREE_POINTS, assigned

from grader.maths import exact, symbolic
from grader.problems import kinds
from grader.problems.problem import Key


@pytest.mark.parametrize("ask", ["slope", "line", "normal_2", "r"])
def test_a_key_on_which_sympy_disagrees_stops_the_run(ask, monkeypatch):
    def slightly_off(top, bottom):
        return sympy.S(top) / bottom + sympy.Rational(1, 10**12)

    monkeypatch.setattr(symbolic, "SYMPY", symbolic.SYMPY._replace(divide=slightly_off))
    with pytest.raises(RuntimeError, match="sympy makes"):
        assigned(THREE_POINTS | {"ask": [ask]})


def test_keys_and_model_answers_are_sympys_values(monkeypatch):
    monkeypatch.setattr(symbolic.Exactly, "__missing__", lambda self, quantity: Fraction(7, 3))
    (problem,) = assigned(THREE_POINTS | {"ask": ["slope", "line"]}).papers[0].problems
    assert [part.answer for part in problem.parts] == ["7/3", "y = (7/3)x + 7/3"]
    assert {key.value for key in problem.keys.values()} == {"7/3"}


@pytest.mark.parametrize("kind", kinds.names())
@pytest.mark.parametrize("settings", [{}, {"precision": "3sf", "difficulty": "hard"}], ids=["default", "3sf"])
def test_the_index_changes_no_verdict(kind, settings):
    assignment, draw = assigned({"kind": kind}, **settings), Random(kind)
    (problem,) = assignment.papers[0].problems
    bare = problem._replace(keys={name: Key(key.value) for name, key in problem.keys.items()})
    for _ in range(8):
        typed = {part.label: part.answer for part in problem.parts}
        part = draw.choice(problem.parts)
        if (key := problem.keys.get(part.quantity)) and not part.options:
            value = exact.parse(key.value)
            places = assignment.policy.precision.places(value)
            edge = exact.units(value, places) + draw.choice((-1, 1)) * ((key.reach or 0) + draw.randint(-1, 2))
            slot = draw.choice((edge, edge, *(int(draw.choice(slots.split() or [edge])) for slots in key[2:])))
            typed[part.label] = exact.decimal_text(exact.shifted(slot, -places), places)
        assert assignment.mark(problem, typed) == assignment.mark(bare, typed), (problem.data, typed)
