"""Signs that a box holds more than one plain answer, whatever it reads as."""

import math
from collections.abc import Sequence

import numpy as np

from grader.scanning.blots import Blot, pen_width
from grader.scanning.glyphs import Chances, Glyph, Layout
from grader.scanning.shapes import Likeness
from grader.scanning.spelling import likeliest

MESSY = 0.97
WIDEST_GAP = 1.3  # within one answer, in digit heights
THICKEST_BAR = 1.4  # along its thicker half, in widths of the pen
_BARLESS = set("0235689")  # digits with no stroke that juts out on both sides
_MOST = {  # loops, and length of stroke in heights, that a digit usually has
    "0": (1, 2.7), "1": (0, 1.9), "2": (2, 2.9), "3": (0, 2.4), "4": (1, 2.2),
    "5": (0, 2.5), "6": (1, 2.5), "7": (0, 2.3), "8": (2, 3.0), "9": (1, 2.7),
}  # fmt: skip


def disorder(
    layout: Layout, seen: Sequence[Chances], likenesses: Sequence[Likeness], spelt: Sequence[Chances], pen: float
) -> str:
    """A few words for the teacher, or none."""
    texts = list(map(likeliest, spelt))
    for glyph, chances, likeness, text in zip(layout.glyphs, seen, likenesses, texts, strict=True):
        is_name = glyph is layout.glyphs[0] and texts[1:2] == ["="]  # a y has many flourishes
        if not (glyph.sign or is_name) and (_is_struck(glyph, text, pen) or _is_messy(glyph, text, chances, likeness)):
            return "crossed out or written over"
    if any(_is_doubled(bar, layout) for bar in layout.bars):
        return "crossed out or written over"
    if layout.has_rows or any(glyph.gap > WIDEST_GAP for glyph in layout.glyphs):
        return "more than one answer"
    return ""


def _is_doubled(bar: Blot, layout: Layout) -> bool:
    """A line through a stacked fraction misses its digits, but thickens the bar or runs beside it."""
    digits = [glyph for glyph in layout.glyphs if not glyph.sign]
    if not digits:
        return False
    ink, pen = layout.ink, pen_width([digit.blot for digit in digits])
    off = np.abs(ink.ys - np.polyval(np.polyfit(bar.xs, bar.ys, 1), ink.xs))
    thickness = np.bincount(ink.xs[off < 1.6 * pen], minlength=bar.right)[bar.left : bar.right]
    if np.sort(thickness)[bar.width // 2 :].mean() > THICKEST_BAR * pen:
        return True
    beside = ink.pieces((off > pen) & (off < 0.5 * np.median([digit.height for digit in digits])))
    lines = (piece.longest_line(pen, 14) for piece in beside if piece.overlap(bar) > 0.5)
    return any(line.width > 0.75 * bar.width for line in lines)


def _is_messy(glyph: Glyph, text: str, seen: Chances, likeness: Likeness) -> bool:
    """One digit that looks like two, has ink to spare, or puzzles the network."""
    puzzlement = 1 - max(seen.values())
    if len(text) > 1:  # characters that touch look messy anyway
        return likeness.mess > 0.5 and puzzlement > 0.45
    if text.isalpha() or text in "+-=()[]%":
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
    if text in ("x", "+") or blot.width < (0.7 * glyph.height if text in _BARLESS else least):
        return False
    line = blot.longest_line(pen, 50)
    if line.width < 0.6 * blot.width:
        return False
    below = blot.ys - np.polyval(np.polyfit(line.xs, line.ys, 1), blot.xs)
    if min(below.max(), -below.min()) <= 0.22 * glyph.height:
        return False
    rest = blot.xs[np.abs(below) > min(1.5 * pen, 0.2 * glyph.height)]
    juts = min(rest.min() - line.left, line.right - 1 - rest.max()) > pen
    return line.width >= least or (text in _BARLESS and bool(juts))
