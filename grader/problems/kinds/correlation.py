"""The correlation coefficient r, and r²."""

from grader.problems.dice import Dice
from grader.problems.kind import Brief, Kind, Setup
from grader.problems.kinds.line import method
from grader.problems.points import draw_points


def draw(dice: Dice, brief: Brief) -> Setup | None:
    points = draw_points(dice, brief, scatter=0.45)  # near 1, every mistake would round to the same r
    return points.setup() if points else None


KIND = Kind(method, draw)
