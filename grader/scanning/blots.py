"""The connected pieces of ink in a box, and their shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from grader.scanning.cuttings import PIXELS_A_POINT, Cutting

LEANS = np.linspace(-0.2, 0.7, 10)
FAINTEST_INK = 22  # grey levels below the paper's
LARGEST_SPECK = 2.2 * PIXELS_A_POINT
FRAME_REACH = 1.2 * PIXELS_A_POINT  # how far from the printed frame its remnants lie


@dataclass(frozen=True, eq=False)
class Blot:
    """Inked pixels, by their places in the cutting."""

    xs: NDArray[np.intp]
    ys: NDArray[np.intp]

    @cached_property
    def left(self) -> int:
        return int(self.xs.min())

    @cached_property
    def right(self) -> int:
        return int(self.xs.max()) + 1

    @cached_property
    def top(self) -> int:
        return int(self.ys.min())

    @cached_property
    def bottom(self) -> int:
        return int(self.ys.max()) + 1

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @cached_property
    def mask(self) -> NDArray[np.uint8]:
        """1 for ink, with a border of one pixel."""
        mask = np.zeros((self.height + 2, self.width + 2), np.uint8)
        mask[self.ys - self.top + 1, self.xs - self.left + 1] = 1
        return mask

    @cached_property
    def length(self) -> float:
        """How far the pen went: half the way round its edges."""
        edges, _ = cv2.findContours(self.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        return max(1.0, sum(cv2.arcLength(edge, True) for edge in edges) / 2)

    @cached_property
    def bend(self) -> float:
        """How far it is from one straight stroke: about 0.02 for a slash, and 0.1 or more for a 7."""
        along, across = (self.xs, self.ys) if self.width > self.height else (self.ys, self.xs)
        if self.size < 3:
            return 0.0
        astray = across - np.polyval(np.polyfit(along, across, 1), along)
        return float(np.sqrt(max(0, astray.var() - (len(along) / self.length) ** 2 / 8))) / self.size

    @cached_property
    def lean(self) -> float:
        """0 for an upright stroke, and 1 for a slash at 45 degrees."""
        return -float(np.polyfit(self.ys, self.xs, 1)[0]) if self.height > 1 else 0.0

    @cached_property
    def uprightness(self) -> NDArray[np.float64]:
        """For each of LEANS, how much of its ink lies in long strokes that lean so."""
        columns = (np.round(self.xs + lean * self.ys).astype(int) for lean in LEANS)
        return np.array([(np.bincount(column - column.min()) ** 3.0).sum() for column in columns])

    @cached_property
    def holes(self) -> int:
        return cv2.connectedComponents(1 - self.mask, connectivity=4)[0] - 2

    def overlap(self, other: Blot) -> float:
        """How much of the narrower one is straight above or below the other, up to 1."""
        return (min(self.right, other.right) - max(self.left, other.left)) / min(self.width, other.width)

    def pieces(self, kept: NDArray[np.bool_]) -> list[Blot]:
        """What it falls into when only some pixels are kept."""
        xs, ys = self.xs[kept], self.ys[kept]
        mask = np.zeros((self.height, self.width), np.uint8)
        mask[ys - self.top, xs - self.left] = 1
        count, labels = cv2.connectedComponents(mask)
        owners = labels[ys - self.top, xs - self.left]
        return [Blot(xs[owners == label], ys[owners == label]) for label in range(1, count)]

    def longest_line(self, pen: float, steepest: int) -> Blot:
        """The longest unbroken straight stroke in it that is within `steepest` degrees of level."""
        best, longest = np.ones(len(self.xs), bool), 0
        for angle in np.radians(np.arange(-steepest, steepest + 1, 2)):
            across = self.ys * np.cos(angle) - self.xs * np.sin(angle)
            along = self.xs * np.cos(angle) + self.ys * np.sin(angle)
            rows, steps = (across - across.min()).astype(int), ((along - along.min()) / 2).astype(int)
            row = int(np.convolve(np.bincount(rows), np.ones(max(1, round(pen))), "same").argmax())
            near = np.abs(rows - row) <= pen / 2 + 0.5
            inked = np.unique(steps[near])
            run = max(np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1), key=len)
            if len(run):
                line = near & (steps >= run[0]) & (steps <= run[-1])
                if line.sum() > longest:
                    best, longest = line, line.sum()
        return Blot(self.xs[best], self.ys[best])


def joined(blots: Sequence[Blot]) -> Blot:
    if len(blots) == 1:
        return blots[0]
    return Blot(np.concatenate([blot.xs for blot in blots]), np.concatenate([blot.ys for blot in blots]))


def lean_of(blots: Sequence[Blot]) -> float:
    """The lean of a hand, by its downstrokes."""
    if not blots:
        return 0.1
    votes = sum((blot.uprightness / blot.uprightness.mean() for blot in blots), np.zeros(len(LEANS))) / len(blots)
    return float(np.average(LEANS, weights=votes**8))


def pen_width(blots: Sequence[Blot]) -> float:
    return sum(len(blot.xs) for blot in blots) / sum(blot.length for blot in blots)


def blots_in(cutting: Cutting) -> list[Blot]:
    """All that was written, down to the points. A box with nothing but specks has none."""
    darkness = 255 - cv2.GaussianBlur(cutting.ink, (0, 0), 0.7).astype(np.float32)
    darkness -= min(float(np.percentile(darkness, 40)), FAINTEST_INK)  # the grain of the paper
    count, labels = cv2.connectedComponents((darkness > FAINTEST_INK).astype(np.uint8))
    ys, xs = np.nonzero(labels)
    owners = labels[ys, xs]
    blots = []
    for label in range(1, count):
        haze = Blot(xs[owners == label], ys[owners == label])
        shades = darkness[haze.ys, haze.xs]
        full = float(np.percentile(shades, 90))  # each has its own, so that pencil survives beside pen
        for blot in haze.pieces(shades > 0.45 * full):
            blots += _sign_apart(blot, darkness[blot.ys, blot.xs] > 0.72 * full)
    blots = [blot for blot in blots if _is_answer(blot, cutting)]
    strokes = [blot for blot in blots if blot.size > LARGEST_SPECK]
    if not strokes:
        return []
    writing, pen = joined(strokes), pen_width(strokes)
    shade = np.median(darkness[writing.ys, writing.xs])
    reach = max(stroke.height for stroke in strokes)

    def could_be_point(blot: Blot) -> bool:
        is_near = writing.left - reach < blot.x < writing.right + reach / 2
        is_level = writing.top - reach / 5 < blot.y < writing.bottom + reach / 3
        return is_near and is_level and len(blot.xs) > 0.3 * pen**2 and darkness[blot.ys, blot.xs].max() > 0.35 * shade

    return [blot for blot in blots if blot.size > LARGEST_SPECK or could_be_point(blot)]


def _sign_apart(blot: Blot, is_dark: NDArray[np.bool_]) -> list[Blot]:
    """Frees a point or comma at its foot, or a minus on its left, that only a blur joins to it."""
    cores, pen = blot.pieces(is_dark), pen_width([blot])
    if not 2 <= len(cores) <= 3:  # a grainy pencil has many, which mean nothing
        return [blot]
    for core in cores:
        is_point = core.width < 2.5 * pen < blot.height / 2 and core.top > blot.top + 0.62 * blot.height
        is_minus = core.width > 2 * max(pen, core.height) and all(core.right <= o.left for o in cores if o is not core)
        is_midway = blot.height < 4 * pen or abs(core.y - blot.y) < 0.2 * blot.height
        if (is_point or (is_minus and is_midway)) and len(core.xs) > 0.4 * pen**2:
            reach = np.maximum(
                np.abs(blot.xs + 0.5 - core.x) - core.width / 2, np.abs(blot.ys + 0.5 - core.y) - core.height / 2
            )
            return [*blot.pieces(reach < 1), *(piece for piece in blot.pieces(reach >= 1) if piece.size > 2 * pen)]
    return [blot]


def is_cut_off(blot: Blot, cutting: Cutting) -> bool:
    height, width = cutting.ink.shape
    return min(blot.left, blot.top, width - blot.right, height - blot.bottom) <= 0


def _is_answer(blot: Blot, cutting: Cutting) -> bool:
    """Not a remnant of the frame, nor the edge of something written nearby."""
    left, top, width, height = cutting.frame
    outside = np.maximum(
        np.abs(blot.xs - left - width / 2) - width / 2, np.abs(blot.ys - top - height / 2) - height / 2
    )
    return bool(np.abs(outside).max() > FRAME_REACH and not (outside.min() > 0 and is_cut_off(blot, cutting)))
