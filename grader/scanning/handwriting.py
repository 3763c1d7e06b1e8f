"""Reads one answer box: ink → blots → glyphs → what each may be → whole readings, weighed against each other."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from grader.scanning.blots import blots_in, pen_width
from grader.scanning.cuttings import Cutting, Handwriting
from grader.scanning.glyphs import UNREADABLE, Chances, Glyph, Layout, lay_out
from grader.scanning.network import VIEWS, Network
from grader.scanning.shapes import Shapes
from grader.scanning.spelling import Form, likeliest, readings, spell

__all__ = ["Form", "Reader", "is_empty"]

CLEAR = 0.75  # the share of all readings that must earn full marks
MOST_BLOTS = 80


def is_empty(cutting: Cutting) -> bool:
    """Whether the box holds nothing but specks and remnants of its frame."""
    return not blots_in(cutting)


class Reader:
    """Loads the network once. Threads may share it."""

    def __init__(self) -> None:
        self._network, self._shapes = Network(), Shapes()

    def read(self, cutting: Cutting, form: Form, earns: Callable[[str], bool], expected: Sequence[str]) -> Handwriting:
        """The likeliest reading, which is clear if it and nearly all its rivals earn full marks.

        `earns` says whether a text does. `expected` spells the right answer, and lends a line its letters.
        """
        blots = blots_in(cutting)
        if not blots:
            return Handwriting("", True)
        if len(blots) > MOST_BLOTS:
            return Handwriting("", False, "too much writing")
        layout, pen = lay_out(blots), pen_width(blots)
        seen = _averaged([self._network.read(layout.glyphs, view, pen) for view in VIEWS])
        likenesses = [self._shapes.read(glyph.blot) for glyph in layout.glyphs]
        spelt = spell(layout.glyphs, seen, likenesses, form, "".join(c for c in "".join(expected) if c.isalpha()))
        rivals = readings(spelt, form)
        text = next((text for text in rivals if UNREADABLE not in text), likeliest(rivals))
        doubt = _disorder(layout, spelt, pen) or _doubt(text, rivals, earns)
        return Handwriting(text, not doubt, doubt)


def _averaged(views: Sequence[Sequence[Chances]]) -> list[Chances]:
    means: list[Chances] = []
    for opinions in zip(*views, strict=True):
        mean: dict[str, float] = defaultdict(float)
        for chances in opinions:
            for text, chance in chances.items():
                mean[text] += chance / len(views)
        means.append(mean)
    return means


def _doubt(text: str, rivals: Chances, earns: Callable[[str], bool]) -> str:
    if not earns(text):
        return "not full marks" if rivals[text] >= CLEAR else "hard to read"
    earning = failing = 0.0
    for rival, chance in rivals.items():
        if UNREADABLE not in rival and earns(rival):
            earning += chance
        else:
            failing += chance
        if earning >= CLEAR:
            return ""
        if failing > 1 - CLEAR:
            break
    return "hard to read"


def _disorder(layout: Layout, spelt: Sequence[Chances], pen: float) -> str:
    texts = [likeliest(chances) for chances in spelt]
    if any(_is_crossed_out(glyph, text, pen) for glyph, text in zip(layout.glyphs, texts, strict=True)):
        return "crossed out or written over"
    if layout.has_rows or any(glyph.gap > 1.3 for glyph in layout.glyphs):
        return "more than one answer"
    return ""


def _is_crossed_out(glyph: Glyph, text: str, pen: float) -> bool:
    """Far too much ink for its characters, or a long straight stroke with ink on both sides."""
    blot = glyph.blot
    if glyph.sign or text in ("x", "+"):
        return False
    if blot.length > 4.5 * max(blot.height, glyph.height) * len(text):
        return True
    line = blot.longest_line(pen, 60)
    if math.hypot(line.width, line.height) < 1.25 * glyph.height or line.width < 0.9 * glyph.height:
        return False
    below = blot.ys - np.polyval(np.polyfit(line.xs, line.ys, 1), blot.xs)
    return bool(min(below.max(), -below.min()) > 0.22 * glyph.height)
