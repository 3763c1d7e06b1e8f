"""Reads one answer box: ink → blots → glyphs → what each may be → whole readings, weighed against each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from grader.scanning.blots import blots_in, pen_width
from grader.scanning.cuttings import Cutting, Handwriting
from grader.scanning.glyphs import UNREADABLE, Chances, Glyph, Layout, lay_out
from grader.scanning.network import VIEWS, Network
from grader.scanning.spelling import Form, likeliest, readings, spell

__all__ = ["Form", "Reader", "is_empty"]

CLEAR = 0.9  # the share of all readings that must earn full marks
MOST_BLOTS = 80


def is_empty(cutting: Cutting) -> bool:
    """Whether the box holds nothing but specks and remnants of its frame."""
    return not blots_in(cutting)


class Reader:
    """Loads the network once. Threads may share it."""

    def __init__(self) -> None:
        self._network = Network()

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
        spelt = spell(layout.glyphs, seen, form, "".join(c for c in "".join(expected) if c.isalpha()))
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
    blot = glyph.blot
    if glyph.sign:
        return False
    if len(blot.xs) / pen > 4.5 * blot.height * len(text):
        return True
    return blot.width > 1.3 * blot.height and blot.longest_line(pen, 50).width > 0.8 * blot.width
