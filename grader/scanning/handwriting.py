"""Reads one answer box: ink → blots → glyphs → what each may be → whole readings, weighed against each other."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.scanning.blots import Blot, blots_in, is_cut_off, pen_width
from grader.scanning.cuttings import Cutting, Handwriting
from grader.scanning.disorder import disorder
from grader.scanning.glyphs import UNREADABLE, Chances, lay_out
from grader.scanning.network import VIEWS, Network
from grader.scanning.shapes import Shapes
from grader.scanning.spelling import Form, likeliest, readings, spell

__all__ = ["Form", "Reader", "is_empty"]

# The share of all readings that must earn full marks. It can be under a half because students write the right answer
# far more often than any one wrong digit. benchmarks/handwriting.py gives what it costs.
CLEAR = 0.3
# But a lost sign or point is a common slip, so this share must agree about those, or else earn full marks too.
SURE = 0.6
_UNLIKELY = 0.01  # a reading with less of a chance is not worth marking
MOST_BLOTS = 80


def is_empty(cutting: Cutting) -> bool:
    """Whether the box holds nothing but specks and remnants of its frame."""
    return not blots_in(cutting)


class Sight(NamedTuple):
    """What a box may say, with no favour to the key."""

    rivals: Chances  # the likeliest first
    doubt: str = ""  # that holds whatever it says

    def weighed(self, earns: Callable[[str], bool]) -> Handwriting:
        """Clear if enough of the readings earn full marks. Otherwise it is the likeliest, right or not."""
        if not self.rivals:
            return Handwriting("", not self.doubt, self.doubt)
        legible = {text: chance for text, chance in self.rivals.items() if UNREADABLE not in text}
        first = next(iter(legible), likeliest(self.rivals))
        earning = {text: chance for text, chance in legible.items() if chance > _UNLIKELY and earns(text)}
        outlines = set(map(_outline, earning))
        alike = sum(chance for text, chance in legible.items() if _outline(text) in outlines)
        if not self.doubt and sum(earning.values()) >= CLEAR and alike >= SURE:
            return Handwriting(likeliest(earning), True)
        return Handwriting(
            first, False, self.doubt or ("not full marks" if self.rivals[first] > SURE else "hard to read")
        )


def _outline(text: str) -> str:
    """-3.14 is -0.00. A slash counts as a digit, since its rival is 1."""
    return re.sub(r"[\d/]", "0", text)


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
        seen = _averaged([self._network.read(layout.glyphs, view, pen) for view in VIEWS])
        likenesses = [self._shapes.read(glyph.blot) for glyph in layout.glyphs]
        spelt = spell(layout.glyphs, seen, likenesses, form, "".join(c for c in "".join(expected) if c.isalpha()))
        doubt = disorder(layout, seen, likenesses, spelt, pen) or _overflow(blots, cutting)
        return Sight(readings(layout.glyphs, spelt, form), doubt)


def _averaged(views: Sequence[Sequence[Chances]]) -> list[Chances]:
    means: list[Chances] = []
    for opinions in zip(*views, strict=True):
        mean: dict[str, float] = defaultdict(float)
        for chances in opinions:
            for text, chance in chances.items():
                mean[text] += chance / len(views)
        means.append(mean)
    return means


def _overflow(blots: Sequence[Blot], cutting: Cutting) -> str:
    return "runs out of the box" if any(is_cut_off(blot, cutting) for blot in blots) else ""
