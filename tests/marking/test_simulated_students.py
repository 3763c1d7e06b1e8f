"""Simulated students hold the marker to docs/marking.md. benchmarks/fairness.py runs larger classes."""

from functools import cache

import pytest
from simulated.measures import LIMITS, classes, measure
from simulated.solutions import SOLUTIONS, routes

from grader.problems import kinds


@cache
def sheets():
    return list(classes(students=1))


@cache
def tallies(name):
    return measure(name, sheets(), most=2)


def report(tally):
    worst = "\n".join(f"{failed}/{tried} {group}" for failed, tried, group in tally.by("kind", "habit")[:8] if failed)
    return f"{tally.failed.total()} of {tally.tried.total()}\n{worst}\n{tally.examples(4)}"


def test_every_kind_has_a_simulated_student():
    assert sorted(SOLUTIONS) == kinds.names()


def test_every_route_can_be_finished():
    for sheet in sheets():
        assert all(sheet.attempt(route=route) for route in routes(sheet.problem, sheet.precision)), sheet.problem


@pytest.mark.parametrize("count", LIMITS)
def test_the_marker_is_fair(count):
    tally = tallies(count.split(":")[0])[count]
    assert tally.tried.total() >= 200
    assert tally.share <= LIMITS[count], report(tally)


@pytest.mark.parametrize("field", ["kind", "route", "habit"])
def test_no_way_of_working_is_singled_out(field):
    """A small group is allowed two losses more than its share, which chance can bring."""
    count = "routes: a mark is lost"
    tally = tallies("routes")[count]
    unfair = [(group, failed, tried) for failed, tried, group in tally.by(field) if failed > 2 + LIMITS[count] * tried]
    assert not unfair, report(tally)
