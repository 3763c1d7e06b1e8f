"""A second opinion on a glyph: which letterform its edges are most like.

The network knows few continental hands. It takes a 1 with an upstroke for a 7, and a hooked 9 for a 3.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from grader.scanning.blots import Blot
from grader.scanning.glyphs import Chances
from grader.scanning.letterforms import LETTERFORMS, SCRATCHES, strokes_of

SAMPLES = 20  # of each letterform
MESSY_SAMPLES = 1400
SIDE, ZONES, DIRECTIONS = 32, 7, 8
WIDTH, SHARPNESS = 2.5, 9
STRAIGHTENING = 0.6  # not all of the slant, which helps to tell 7 from 1
RIDGE, MESS_RIDGE = 0.1, 0.03

_CENTRES = np.linspace(2.5, SIDE - 3.5, ZONES)
_POOLING = np.exp(-(((np.arange(SIDE) - _CENTRES[:, None]) / 2.3) ** 2) / 2).astype(np.float32)
_ANGLES = np.arange(DIRECTIONS, dtype=np.float32)[:, None, None]


class Likeness(NamedTuple):
    chances: Chances
    nearness: float  # to the nearest sample, up to 1
    mess: float  # about 0 for one character, and 1 for one that is struck out or written over


class Shapes:
    """Kernel ridge regression, fitted to wobbly copies of the letterforms as it starts."""

    def __init__(self) -> None:
        dice = np.random.default_rng(0)
        drawn = [(c, drawing) for c, drawings in LETTERFORMS.items() for drawing in drawings] * SAMPLES
        samples = [_hasty(drawing, dice) for _, drawing in drawn] + [_messy(dice) for _ in range(MESSY_SAMPLES)]
        self._samples = np.array([_edges(sample) for sample in samples])
        self._neat = slice(len(drawn))
        kernel = _kernel(self._samples @ self._samples.T)
        truth = np.array([[c == character for character in LETTERFORMS] for c, _ in drawn], np.float32)
        self._characters = _solved(kernel[self._neat, self._neat], truth, RIDGE)
        self._mess = _solved(kernel, (np.arange(len(samples))[:, None] >= len(drawn)).astype(np.float32), MESS_RIDGE)

    def read(self, blot: Blot) -> Likeness:
        nearness = self._samples @ _edges(blot.mask)
        kernel = _kernel(nearness)
        odds = np.exp(SHARPNESS * kernel[self._neat] @ self._characters)
        chances = dict(zip(LETTERFORMS, (odds / odds.sum()).tolist(), strict=True))
        return Likeness(chances, float(nearness[self._neat].max()), (kernel @ self._mess).item())


def _solved(kernel: NDArray[np.float32], truth: NDArray[np.float32], ridge: float) -> NDArray[np.float32]:
    ridged = kernel + ridge * np.eye(len(kernel), dtype=np.float32)
    return np.asarray(cv2.solve(ridged, truth, flags=cv2.DECOMP_CHOLESKY)[1], np.float32)


def _kernel(nearness: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.exp(2 * WIDTH * (nearness - 1)), np.float32)


def _hasty(drawing: str, dice: np.random.Generator) -> NDArray[np.uint8]:
    return _sample([[_ended(_ended(stroke[::-1], dice), dice) for stroke in strokes_of(drawing, dice, 4)]], dice)


def _messy(dice: np.random.Generator) -> NDArray[np.uint8]:
    under, over = (dice.choice(LETTERFORMS[str(digit)]) for digit in dice.choice(10, 2, replace=False))
    drawings = under, dice.choice(SCRATCHES) if dice.random() < 0.45 else over
    return _sample([strokes_of(drawing, dice, 3) for drawing in drawings], dice)


def _sample(characters: Sequence[Sequence[NDArray[np.float64]]], dice: np.random.Generator) -> NDArray[np.uint8]:
    """The strokes of one on top of another's, each bent, leant and stretched."""
    mask, thickness = np.zeros((96, 128), np.uint8), int(dice.integers(2, 6))
    for character in characters:
        turn = np.array([[np.exp(dice.normal(0, 0.22)), dice.normal(0, 0.12)], [dice.normal(-0.08, 0.18), 1]])
        waves, phases = dice.normal(0, 0.03, (2, 2)), dice.uniform(0, 2 * np.pi, 2)
        strokes = [(s + 8 * np.sin(s @ waves + phases) - (35, 50)) @ turn for s in character]
        paths = [np.round(0.45 * stroke + (64, 48)).astype(np.int32) for stroke in strokes]
        cv2.polylines(mask, paths, isClosed=False, color=1, thickness=thickness)
    return mask


def _ended(stroke: NDArray[np.float64], dice: np.random.Generator) -> NDArray[np.float64]:
    """The pen lifts early, runs on, or leaves a hook."""
    if dice.random() < 0.2:
        return np.vstack([stroke, stroke[-1] + dice.normal(0, 8, 2)])
    steps, more = np.diff(stroke, axis=0), dice.normal(0, 7)
    lengths = np.hypot(*steps.T)
    if more > 0:
        return np.vstack([stroke, stroke[-1] + more * steps[-1] / lengths[-1]])
    return stroke[: max(4, 2 + np.searchsorted(lengths.cumsum(), lengths.sum() + more))]


def _edges(mask: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How much edge faces each way in each zone, and where the loops are.

    The glyph's moments centre it, size it and straighten it.
    """
    moments = cv2.moments(mask)
    area = moments["m00"]
    slant = STRAIGHTENING * np.clip(moments["mu11"] / (moments["mu02"] + area), -0.8, 0.8)
    across = np.sqrt((moments["mu20"] - 2 * slant * moments["mu11"] + slant**2 * moments["mu02"]) / area + 1)
    down = np.sqrt(moments["mu02"] / area + 1)
    wide, high = (0.24 * SIDE / (spread**0.65 * max(across, down) ** 0.35) for spread in (across, down))
    x, y, middle = moments["m10"] / area, moments["m01"] / area, SIDE / 2 - 0.5
    placing = np.array([[wide, -wide * slant, middle - wide * (x - slant * y)], [0, high, middle - high * y]])
    large = cv2.warpAffine(mask.astype(np.float32), 2 * placing, (2 * SIDE, 2 * SIDE))
    picture = cv2.GaussianBlur(cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    strength, angle = cv2.cartToPolar(cv2.Sobel(picture, -1, 1, 0), cv2.Sobel(picture, -1, 0, 1))
    apart = np.abs(angle * (DIRECTIONS / 2 / np.pi) - _ANGLES)
    planes = strength * np.maximum(0, 1 - np.minimum(apart, DIRECTIONS - apart))
    _, spaces = cv2.connectedComponents(np.pad(large < 0.5, 1, constant_values=True).astype(np.uint8), connectivity=4)
    loops = cv2.dilate((spaces[1:-1, 1:-1] > 1).astype(np.float32), np.ones((5, 5)))[::2, ::2]
    edges = np.sqrt(_POOLING @ np.concatenate([planes, 0.7 * loops[None]]) @ _POOLING.T).ravel()
    return np.asarray(edges / np.linalg.norm(edges), np.float32)
