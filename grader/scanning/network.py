"""Asks PP-OCR, the text-line network in rapidocr's wheel, what each glyph is.

The glyphs are set out afresh, level and well apart, so each has its own stretch of the network's output.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import distribution
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray

from grader.scanning.glyphs import Chances, Glyph

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
ROW_HEIGHT, STEP = 48, 8  # pixels: the network gives one guess for each step
SPELLINGS_KEPT = 24


class View(NamedTuple):
    """One way to set the glyphs out. A doubtful glyph is seldom read alike in all."""

    height: int  # of a digit, in pixels
    stretch: float
    pen: float  # its width, in pixels
    straightening: float  # how much of the writer's lean is taken out


VIEWS = (View(32, 1.0, 2.8, 0.0), View(24, 0.9, 1.8, 0.8), View(36, 0.75, 2.8, 0.4))


class Network:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # rows differ in width
        path = str(distribution("rapidocr").locate_file(MODEL))
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        listed = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._characters = ["", *map(_plain, listed), " "]

    def read(self, glyphs: Sequence[Glyph], view: View, pen: float) -> list[Chances]:
        """What each glyph may be, among all the characters that the network knows."""
        cells = [_cell(glyph, view, pen) for glyph in glyphs]
        margin = np.zeros((ROW_HEIGHT, STEP), np.float32)
        steps = self._guesses(np.hstack([margin, *cells, margin]))
        edges = 1 + np.cumsum([0, *(cell.shape[1] // STEP for cell in cells)])
        edges[0], edges[-1] = 0, len(steps)
        return [_spellings(steps[start:end]) for start, end in pairwise(edges)]

    def _guesses(self, row: NDArray[np.float32]) -> list[Chances]:
        (output,) = self._session.run(None, {"x": np.tile(1 - 2 * row, (1, 3, 1, 1))})
        steps: list[Chances] = []
        for step in output[0]:
            chances: dict[str, float] = defaultdict(float)
            for index in np.flatnonzero(step > 3e-4):
                chances[self._characters[index].strip()] += float(step[index])
            steps.append(chances)
        return steps


def _plain(character: str) -> str:
    """Without accent or width: ŷ is y."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c))
    return bare if len(bare) == 1 and character != "≠" else character


def _spellings(steps: Sequence[Chances]) -> Chances:
    """Sums the paths that spell the same thing (CTC): "7", "7", "" and "", "7", "" are both 7."""
    paths: dict[tuple[str, str], float] = {("", ""): 1}
    for step in steps:
        longer: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), chance in sorted(paths.items(), key=lambda path: -path[1])[:SPELLINGS_KEPT]:
            for character, next_chance in step.items():
                longer[text if character == last else text + character, character] += chance * next_chance
        paths = longer
    spellings: dict[str, float] = defaultdict(float)
    for (text, _), chance in paths.items():
        spellings[text] += chance
    return spellings


def _cell(glyph: Glyph, view: View, pen: float) -> NDArray[np.float32]:
    """One glyph, from 0 for paper to 1 for ink, in a whole number of steps."""
    if glyph.sign:
        return _printed(max(glyph.sign, key=glyph.sign.__getitem__), view)
    blot, fine = glyph.blot, 3  # drawn this many times too large, to set the pen's width finely
    is_tall = blot.height > 0.7 * glyph.height
    scale = fine * view.height / (blot.height if is_tall else glyph.height)
    shear = view.straightening * float(np.clip(glyph.lean, -0.3, 0.6))
    across = blot.xs - blot.left + shear * (blot.ys - blot.top)
    width = (np.ptp(across) + 1) * scale * view.stretch / fine
    steps = int(np.clip(np.ceil((width + 5) / STEP), 3, 60))
    middle = fine * (ROW_HEIGHT / 2 + (0 if is_tall else view.height * 0.1))
    wide = scale * view.stretch
    shift = fine * steps * STEP / 2 - wide * ((across.min() + across.max()) / 2 + 1 + shear)
    placing = np.array([[wide, wide * shear, shift], [0, scale, middle - scale * (blot.height + 1) / 2]])
    large = cv2.warpAffine(blot.mask.astype(np.float32), placing, (fine * steps * STEP, fine * ROW_HEIGHT))
    inked = (large > 0.5).astype(np.uint8)
    depth = cv2.distanceTransform(inked, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - inked, cv2.DIST_L2, 3)
    thinning = min((pen * scale - fine * view.pen) / 2, pen * scale / 5)
    redrawn = np.clip(depth - thinning + 0.5, 0, 1)
    return cv2.resize(redrawn, (steps * STEP, ROW_HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)


_STROKES: dict[
    str, list[tuple[float, float, float, float]]
] = {  # across in steps, and down in digit heights from the middle
    ".": [(1, 0.42, 1, 0.46)],
    ",": [(1.1, 0.4, 0.8, 0.62)],
    "-": [(0.6, 0, 2.4, 0)],
    "=": [(0.6, -0.14, 2.4, -0.14), (0.6, 0.16, 2.4, 0.16)],
    "/": [(2.4, -0.6, 0.6, 0.6)],
}


def _printed(sign: str, view: View) -> NDArray[np.float32]:
    """A sign that is already known, drawn only so that the network sees the others in context."""
    cell = np.zeros((ROW_HEIGHT, STEP * (3 if sign in ("-", "=", "/") else 2)), np.uint8)
    for x0, y0, x1, y1 in _STROKES.get(sign, []):
        ends = [(round(x * STEP), round(ROW_HEIGHT / 2 + y * view.height)) for x, y in ((x0, y0), (x1, y1))]
        cv2.line(cell, ends[0], ends[1], 255, 3 if sign == "." else 2, cv2.LINE_AA)
    return (cell / 255).astype(np.float32)
