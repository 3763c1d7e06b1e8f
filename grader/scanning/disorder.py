"""Signs that a box holds more than one plain answer, whatever it reads as."""

import math
from collections.abc import Sequence

import numpy as np

from grader.scanning.glyphs import Chances, Glyph, Layout
from grader.scanning.shapes import Likeness
from grader.scanning.spelling import likeliest

MESSY = 0.97
WIDEST_GAP = 1.3  # within one answer, in digit heights
_MOST = {  # loops, and length of stroke in heights, that a digit usually has
    "0": (1, 2.7), "1": (0, 1.9), "2": (2, 2.9), "3": (0, 2.4), "4": (1, 2.2),
    "5": (0, 2.5), "6": (1, 2.5), "7": (0, 2.3), "8": (2, 3.0), "9": (1, 2.7),
}  # fmt: skip


def disorder(
    layout: Layout, seen: Sequence[Chances], likenesses: Sequence[Likeness], spelt: Sequence[Chances], pen: float
) -> str:
    """A few words for the teacher, or none."""
    for glyph, chances, likeness, text in zip(layout.glyphs, seen, likenesses, map(likeliest, spelt), strict=True):
        if not glyph.sign and (_is_struck(glyph, text, pen) or _is_messy(glyph, text, chances, likeness)):
            return "crossed out or written over"
    if layout.has_rows or any(glyph.gap > WIDEST_GAP for glyph in layout.glyphs):
        return "more than one answer"
    return ""


def _is_messy(glyph: Glyph, text: str, seen: Chances, likeness: Likeness) -> bool:
    """One digit that looks like two, has ink to spare, or puzzles the network."""
    puzzlement = 1 - max(seen.values())
    if len(text) > 1:  # characters that touch look messy anyway
        return likeness.mess > 0.5 and puzzlement > 0.45
    if text.isalpha() or text in "+=()[]%":
        return False
    holes, length = _MOST.get(text, (0, 2.0))
    spare = 0.2 * max(0, glyph.blot.holes - holes) + 0.25 * max(0, glyph.blot.length / glyph.blot.height - length)
    return likeness.mess + spare + 0.5 * math.sqrt(max(0, puzzlement)) > MESSY


def _is_struck(glyph: Glyph, text: str, pen: float) -> bool:
    """Far too much ink for its characters, or a straight stroke right across with ink on both sides."""
    blot = glyph.blot
    if blot.length > 5 * max(blot.height, glyph.height) * len(text):
        return True
    least = (0.85 if text.isupper() else 1.4) * glyph.height
    if blot.width < least or text in ("x", "+"):
        return False
    line = blot.longest_line(pen, 50)
    if line.width < max(least, 0.6 * blot.width):
        return False
    below = blot.ys - np.polyval(np.polyfit(line.xs, line.ys, 1), blot.xs)
    return bool(min(below.max(), -below.min()) > 0.22 * glyph.height)
