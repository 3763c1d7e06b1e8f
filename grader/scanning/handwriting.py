"""Reads one answer box: ink → blots → glyphs → what each may be → whole readings, weighed against each other."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.scanning.blots import Blot, blots_in, is_cut_off, pen_width
from grader.scanning.cuttings import Cutting, Handwriting
from grader.scanning.disorder import disorder
from grader.scanning.glyphs import UNREADABLE, Chances, Glyph, in_runs, lay_out
from grader.scanning.network import VIEWS, Network
from grader.scanning.shapes import Likeness, Shapes
from grader.scanning.spelling import Form, likeliest, pooled, readings, spell

__all__ = ["Form", "Reader", "is_empty"]

# How much a rival reading counts against the right one, by how often a student would write it.
SLIP = 1.5  # another sign or point, a digit more or fewer, or a last digit that is one out
COINCIDENCE = 0.3  # a wrong number that happens to look like the right one
TOGETHER = 0.2  # the weight of a row read as a whole, against 1 for its glyphs read one by one
_UNLIKELY = 0.01  # a reading with less of a chance is not worth marking
_PLAIN = 0.6  # and one with more is not called hard to read
MOST_BLOTS = 80


def is_empty(cutting: Cutting) -> bool:
    """Whether the box holds nothing but specks and remnants of its frame."""
    return not blots_in(cutting)


class Sight(NamedTuple):
    """What a box may say, with no favour to the key."""

    rivals: Chances  # the likeliest first
    doubt: str = ""  # that holds whatever it says

    def weighed(self, earns: Callable[[str], bool]) -> Handwriting:
        """Clear if the readings that earn full marks outweigh the rest. If not, it is the likeliest, right or not."""
        if not self.rivals:
            return Handwriting("", not self.doubt, self.doubt)
        legible = {text: chance for text, chance in self.rivals.items() if UNREADABLE not in text}
        first = next(iter(legible), likeliest(self.rivals))
        earning = {text: chance for text, chance in legible.items() if chance > _UNLIKELY and earns(text)}
        if earning and not self.doubt:
            best = likeliest(earning)
            against = (p * _weight(text, best) for text, p in self.rivals.items() if text not in earning)
            if sum(earning.values()) > sum(against):
                return Handwriting(best, True)
        doubt = self.doubt or ("not full marks" if self.rivals[first] > _PLAIN else "hard to read")
        return Handwriting(first, False, doubt)


def _weight(rival: str, right: str) -> float:
    if _outline(rival) != _outline(right) or _outline(right).count("0") == 1:  # any one digit is a likely answer
        return SLIP
    return SLIP if rival[:-1] == right[:-1] and abs(ord(rival[-1]) - ord(right[-1])) == 1 else COINCIDENCE


def _outline(text: str) -> str:
    """-3.14 is -0.00. A slash counts as a digit, since its rival is 1."""
    return re.sub(r"[\d/]", "0", text)


class _Opinion(NamedTuple):
    """What one way of dividing the ink into glyphs comes to. All but `readings` have an entry for each glyph."""

    seen: list[Chances]  # by the network
    likenesses: list[Likeness]
    spelt: list[Chances]
    readings: Chances


class Reader:
    """Loads the network once. Threads may share it."""

    def __init__(self) -> None:
        self._network, self._shapes = Network(), Shapes()

    def read(self, cutting: Cutting, form: Form, earns: Callable[[str], bool], expected: Sequence[str]) -> Handwriting:
        """`earns` says whether a text gets full marks. `expected`, the right answer, lends a line its letters."""
        return self.look(cutting, form, expected).weighed(earns)

    def look(self, cutting: Cutting, form: Form, expected: Sequence[str]) -> Sight:
        blots = blots_in(cutting)
        if not blots or len(blots) > MOST_BLOTS:
            return Sight({}, "too much writing" if blots else "")
        layout, pen = lay_out(blots), pen_width(blots)
        letters = "".join(c for c in "".join(expected) if c.isalpha())
        apart, together = (self._opinion(glyphs, form, letters, pen) for glyphs in (layout.glyphs, in_runs(layout)))
        doubt = disorder(layout, apart.seen, apart.likenesses, apart.spelt, pen) or _overflow(blots, cutting)
        return Sight(pooled((1, apart.readings), (TOGETHER, together.readings)), doubt)

    def _opinion(self, glyphs: Sequence[Glyph], form: Form, letters: str, pen: float) -> _Opinion:
        views = [self._network.read(glyphs, view, pen) for view in VIEWS]
        seen = [pooled(*((1, chances) for chances in each)) for each in zip(*views, strict=True)]
        likenesses = [self._shapes.read(glyph.blot) for glyph in glyphs]
        spelt = spell(glyphs, seen, likenesses, form, letters)
        return _Opinion(seen, likenesses, spelt, readings(glyphs, spelt, form))


def _overflow(blots: Sequence[Blot], cutting: Cutting) -> str:
    return "runs out of the box" if any(is_cut_off(blot, cutting) for blot in blots) else ""
