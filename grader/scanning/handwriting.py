"""Reads one answer box: ink → blots → glyphs → what each may be → whole readings, weighed against each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from grader.scanning.blots import Blot, blots_in, is_cut_off, pen_width
from grader.scanning.cuttings import Cutting, Handwriting
from grader.scanning.disorder import disorder
from grader.scanning.glyphs import UNREADABLE, Chances, lay_out
from grader.scanning.network import VIEWS, Network
from grader.scanning.shapes import Shapes
from grader.scanning.spelling import Form, likeliest, readings, spell

__all__ = ["Form", "Reader", "is_empty"]

CLEAR = 0.6  # the share of all readings that must earn full marks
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
        rivals = readings(layout.glyphs, spelt, form)
        text = next((text for text in rivals if UNREADABLE not in text), likeliest(rivals))
        doubt = (
            disorder(layout, seen, likenesses, spelt, pen) or _overflow(blots, cutting) or _doubt(text, rivals, earns)
        )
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


def _overflow(blots: Sequence[Blot], cutting: Cutting) -> str:
    return "runs out of the box" if any(is_cut_off(blot, cutting) for blot in blots) else ""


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
