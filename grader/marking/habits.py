"""Habits: the ways in which students round as they work."""

from decimal import ROUND_DOWN, ROUND_HALF_EVEN
from enum import IntFlag
from functools import cache
from typing import NamedTuple

from grader.maths.calculator import Rounding
from grader.maths.formula import Stage
from grader.maths.precision import Precision

_MOST_EXTRA_PLACES = 5


class Inside(IntFlag):
    """What is rounded inside a formula such as (Σxy − n·x̄·ȳ)/(Σx² − n·x̄²)."""

    NOTHING = 0
    TERMS = 1  # n·x̄², and any root
    FACTORS = 2  # x̄², before it is multiplied
    SUMS = 4  # the top and the bottom, which matters only in significant figures
    EVERYTHING = 7


class Habit(NamedTuple):
    """Round the steps of these stages, and carry each result on in any of these forms (None is unrounded)."""

    rounding: Rounding | None = None
    stages: frozenset[Stage] = frozenset()
    results: tuple[Rounding | None, ...] = (None,)
    inside: Inside = Inside.NOTHING
    is_loose: bool = False  # it may carry a result unrounded, although the steps behind it were rounded

    def tightened(self) -> "Habit":
        """The same habit, but with every result rounded before it is carried on."""
        return self._replace(results=self.results[:-1], is_loose=False)


UNROUNDED = Habit()

_MEANS = frozenset({Stage.MEAN})
_CELLS = frozenset({Stage.CELL})
_AFTER_THE_TABLE = frozenset({Stage.MEAN, Stage.SPREAD})
_EVERY_STEP = _AFTER_THE_TABLE | {Stage.CELL, Stage.TOTAL}


def _habits(rounding: Rounding, written: Rounding) -> list[Habit]:
    results = tuple(dict.fromkeys((rounding, written, None)))
    stages = (_EVERY_STEP, frozenset[Stage](), _MEANS, _AFTER_THE_TABLE, _EVERY_STEP - _CELLS, _CELLS)
    habits = [Habit(rounding, some, results, is_loose=bool(some)) for some in stages]
    if rounding.mode != ROUND_HALF_EVEN:
        with_sums = (Inside.SUMS, Inside.EVERYTHING) if rounding.precision.decimals is None else ()
        for inside in (Inside.TERMS, Inside.TERMS | Inside.FACTORS, *with_sums):
            habits += (Habit(rounding, some, results, inside, True) for some in (_EVERY_STEP, _AFTER_THE_TABLE))
    return habits


@cache
def fine_habits(precision: Precision) -> list[list[Habit]]:
    """Those that earn full marks, in groups: to the precision, one place finer or cut short there, and so on."""
    written = Rounding(precision)
    groups = [
        [written, Rounding(precision, 0, ROUND_HALF_EVEN)],
        [Rounding(precision, 1), Rounding(precision, 1, ROUND_DOWN)],
        *([Rounding(precision, extra)] for extra in range(2, _MOST_EXTRA_PLACES + 1)),
    ]
    if precision.decimals is None:  # told to give 3 figures, most still keep 1983 whole, and many a mean as 30.04
        groups[0] += (Rounding(precision._replace(decimals=places)) for places in (0, 2))
    return [[habit for rounding in group for habit in _habits(rounding, written)] for group in groups]


def finer_roundings(precision: Precision) -> list[Rounding]:
    return [Rounding(precision, 1), Rounding(precision, 1, ROUND_DOWN), Rounding(precision, 2), Rounding(precision, 3)]


@cache
def coarse_habits(carrying: Precision, sheet: Precision) -> list[Habit]:
    """Those that keep too few places: the means to 1 place, and anything to fewer places than it should have.

    That goes down to 1 place or 2 figures; or, where the sheet says to carry more, to the sheet's own precision.
    """
    if carrying.decimals is None:
        coarser = [Precision(None, figures) for figures in range((carrying.figures or 0) - 1, 1, -1)]
    else:
        fewest = 1 if carrying == sheet else sheet.decimals or 2
        coarser = [Precision(places, 1) for places in range(carrying.decimals - 1, fewest - 1, -1)]
        coarser += [sheet] if sheet.decimals is None and sheet.figures else []
    habits = [Habit(Rounding(means), _MEANS, (Rounding(sheet), None)) for means in (*coarser, Precision(1, 1))]
    for rounding in map(Rounding, coarser):
        habits += (
            Habit(rounding, _CELLS),
            *(Habit(rounding, some, (rounding,)) for some in (frozenset(), _EVERY_STEP, _EVERY_STEP - _CELLS)),
        )
        if rounding.precision == sheet:  # what would have been right, had the sheet not asked for more
            habits.append(Habit(rounding, _EVERY_STEP, (rounding,), Inside.TERMS))
    return habits
