"""Draws believable points whose least-squares line is as tidy as the difficulty asks.

The search runs on whole steps of each axis, so it needs only small integers.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import gcd, sqrt
from operator import mul, sub
from typing import NamedTuple

from grader.maths import exact
from grader.maths.exact import Exact
from grader.problems.dice import Dice
from grader.problems.kind import Brief, Look, Setup, Variant
from grader.problems.stories import Axis

_TRIES = 40
_WIDEST = 13  # easy and medium x values lie within this many steps
_MEDIUM_DENOMINATOR = 40
_WIDEST_SCATTER = 0.45  # beyond this the trend is flattened, so that the points stay in the story's range
_TIDY_PLOT = 8  # the most points that can have both a given look and a tidy line
_USUAL_R = (0.85, 0.95)
BY_HAND = 12  # the most points that anyone works without a calculator's own regression


class Points(NamedTuple):
    x: tuple[Exact, ...]
    y: tuple[Exact, ...]
    slope: Exact
    intercept: Exact

    def fitted(self, x: Exact) -> Exact:
        return self.slope * x + self.intercept

    def setup(self, variant: Variant | None = None, **more: object) -> Setup:
        return Setup({"x": self.x, "y": self.y, **more}, variant or {})


@cache
def _spacings(width: int, size: int, difficulty: str) -> list[tuple[int, ...]]:
    """Sets of x steps, counted from 0, whose spread keeps the slope's denominator small."""

    def is_tidy(steps: tuple[int, ...]) -> bool:
        spread = size * sum(map(mul, steps, steps)) - sum(steps) ** 2
        if size > 3 and 5 * max(map(sub, steps[1:], steps)) > 3 * steps[-1]:  # one point far from the rest
            return False
        if difficulty == "easy":
            return 400 % spread == 0 or (sum(steps) % size == 0 and 200 * size % spread == 0)
        return sum(steps) % size == 0 or spread <= 120

    every = [(0, *rest) for rest in combinations(range(1, width), size - 1)]
    return [steps for steps in every if is_tidy(steps)] or every


def draw_steps(dice: Dice, axis: Axis, size: int, difficulty: str) -> tuple[int, ...]:
    """Different x values, as steps of the axis. Fewer than `size` if the axis has too few."""
    low, high = axis.steps
    if difficulty == "hard" or size > min(high - low + 1, _WIDEST):
        return dice.ascending(low, high, size)
    spacing = dice.choice(_spacings(min(high - low + 1, _WIDEST), size, difficulty))
    stride = dice.integer(1, 2) if high - low >= 3 * spacing[-1] else 1
    start = dice.integer(low, high - stride * spacing[-1])
    return tuple(start + stride * step for step in spacing)


def draw_points(dice: Dice, brief: Brief) -> Points | None:
    """Points for the story, close to a line but with none on it."""
    if brief.size > (_TIDY_PLOT if brief.look else BY_HAND):
        return _draw_many(dice, brief._replace(difficulty="hard"))
    axis = brief.story.x.at(brief.difficulty)
    steps = draw_steps(dice, axis, brief.size, brief.difficulty)
    # A total of 0, or a point with no pull on the intercept, would hide a mistake.
    if len(steps) < brief.size or not sum(steps) or sum(map(mul, steps, steps)) / sum(steps) in steps:
        return None
    low, high = axis.steps
    reach = max(2, (steps[-1] - steps[0]) // 2)
    across = max(low, steps[0] - reach), min(high, steps[-1] + reach)
    return draw_heights(dice, brief, steps, axis.step, across)


def _draw_many(dice: Dice, brief: Brief) -> Points | None:
    """Some x values may repeat, as they do in real data."""
    axis = brief.story.x.at(brief.difficulty)
    low, high = axis.steps
    if brief.look:  # a gap could hide the pattern, so each point has its own strip of the plot
        steps = [
            low + int((high - low + 1) * (row + dice.between(0.15, 0.85)) / brief.size) for row in range(brief.size)
        ]
    else:
        steps = sorted(dice.integer(low, high) for _ in range(brief.size))
    return draw_heights(dice, brief, steps, axis.step, axis.steps) if len(set(steps)) > 4 else None


def draw_tidy_points(dice: Dice, brief: Brief) -> Points | None:
    """Points whose line is short enough to print. Only their number and decimals follow the difficulty."""
    story = brief.story._replace(y=brief.story.y.at(brief.difficulty))
    return draw_points(dice, brief._replace(story=story, difficulty="easy", size=min(brief.size, 8)))


def _is_tidy(slope: Exact, intercept: Exact, difficulty: str) -> bool:
    if difficulty == "easy":
        return 100 % slope.denominator == 0 and 100 % intercept.denominator == 0
    return difficulty == "hard" or intercept.denominator <= 2 * _MEDIUM_DENOMINATOR


def _standardised(values: Sequence[float]) -> list[float]:
    mean = sum(values) / len(values)
    deviation = sqrt(sum((value - mean) * (value - mean) for value in values) / len(values)) or 1
    return [(value - mean) / deviation for value in values]


def _residuals(dice: Dice, pattern: str, across: Sequence[float]) -> list[float]:
    """How far each point is from the trend, on any scale. `across` is x, standardised."""
    if pattern == "curved":
        side = dice.choice((-1, 1))
        return [side * x * x + dice.between(-0.35, 0.35) for x in across]
    if pattern == "outlying":
        strays = [dice.between(-1, 1) for _ in across]
        strays[dice.integer(1, len(across) - 2)] = dice.choice((-1, 1)) * (3 + sqrt(len(across)))
        return strays
    # Each pair of neighbours has one point on either side, so that no run of them looks like a bend.
    sides = [side for _ in across[::2] for side in dice.shuffled((-1, 1))]
    if pattern == "fanned":
        return [side * (x - across[0] + 0.1) * dice.between(0.55, 1) for side, x in zip(sides, across, strict=False)]
    return [side * dice.between(0.15, 1) for side in sides[: len(across)]]


def _with_look(dice: Dice, look: Look, trend: Sequence[float], steps: Sequence[int]) -> list[int]:
    """Heights with the mean and the spread of `trend`, which are shared between a line and the look's pattern."""
    size, across, along = len(steps), _standardised(steps), _standardised(trend)
    strays, r = _residuals(dice, look.pattern, across), dice.between(*(look.r or _USUAL_R))
    tilt = sum(map(mul, strays, across)) / size
    strays = _standardised([stray - tilt * x for stray, x in zip(strays, across, strict=True)])
    mean, spread = sum(trend) / size, sum(map(mul, trend, along)) / size
    return [round(mean + spread * (r * on + sqrt(1 - r * r) * off)) for on, off in zip(along, strays, strict=True)]


def draw_heights(
    dice: Dice, brief: Brief, steps: Sequence[int], x_step: Exact, across: tuple[int, int]
) -> Points | None:
    """A y for each x step, following a trend that stays in the story's range over `across`."""
    axis, scatter = brief.story.y.at(brief.difficulty), brief.scatter
    low, high = axis.steps
    size, sum_x = len(steps), sum(steps)
    deviations = [size * step - sum_x for step in steps]
    spread = sum(map(mul, deviations, steps))
    for _ in range(_TRIES):
        start, end = low + (high - low) * dice.between(0.05, 0.3), low + (high - low) * dice.between(0.6, 0.92)
        if brief.story.trend == "down" or (brief.story.trend == "either" and dice.fraction() < 0.4):
            start, end = end, start
        if scatter > _WIDEST_SCATTER and not brief.look:
            start, end = (
                (low + high) / 2 + (one - (low + high) / 2) * _WIDEST_SCATTER / scatter for one in (start, end)
            )
        rise = (end - start) / (across[1] - across[0])
        noise = max(1.6, scatter * abs(rise) * (steps[-1] - steps[0]))
        trend = [start + rise * (step - across[0]) for step in steps]
        if brief.look:
            heights = _with_look(dice, brief.look, trend, steps)
        else:
            heights = [round(height + dice.between(-noise, noise)) for height in trend]
        covariation, sum_y = sum(map(mul, deviations, heights)), sum(heights)
        if covariation * rise <= 0 or min(heights) < low or max(heights) > high:
            continue
        denominator = spread // gcd(spread, covariation)
        if brief.difficulty == "easy" and 20 % denominator:
            continue
        if brief.difficulty == "medium" and not 1 < denominator <= _MEDIUM_DENOMINATOR:
            continue
        explained = 100 * covariation**2 // (spread * (size * sum(map(mul, heights, heights)) - sum_y**2))
        on_line = any(
            (size * height - sum_y) * spread == covariation * deviation
            for height, deviation in zip(heights, deviations, strict=True)
        )
        if (on_line and size <= (_TIDY_PLOT if brief.look else BY_HAND)) or not (
            brief.look or max(5, 100 - 175 * scatter) <= explained <= 96
        ):
            continue
        slope = exact.ratio(covariation * axis.step, spread * x_step)
        intercept = exact.ratio((sum_y * spread - covariation * sum_x) * axis.step, size * spread)
        if intercept and _is_tidy(slope, intercept, brief.difficulty):
            x = tuple(map(Axis(step=x_step).value, steps))
            return Points(x, tuple(map(axis.value, heights)), slope, intercept)
    return None
