"""Lays a scan over its blank page. The print itself shows how the sheet is bent."""

from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from grader.documents.boxes import Box
from grader.scanning.cuttings import PIXELS_A_POINT
from grader.scanning.locating import Points, moved
from grader.scanning.pictures import darkness, grey, shrunk

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

COARSE = 2  # pixels a point, for work on the whole page
_PASSES = ((1, 26), (1, 10), (COARSE, 4))  # pixels a point, and how many points away to look
_PATCH = 20  # points each way from a landmark
_SQUARE = 44  # points between landmarks
_LEAST_LIKENESS, _LEAST_LEAD = 0.55, 0.03
_STIFFNESS = 150  # points over which paper bends
_MESH = 8  # points


class Bend(NamedTuple):
    """A smooth field of shifts along one axis, as a sum of bells."""

    axis: int  # 0 is across
    centres: Points
    weights: NDArray[Any]

    def on(self, across: NDArray[Any], down: NDArray[Any]) -> NDArray[Any]:
        """At every crossing of these columns and rows."""
        rows, columns = _bell(down, self.centres[:, 1]) * self.weights, _bell(across, self.centres[:, 0])
        return np.asarray(np.einsum("dc,ac->da", rows, columns))  # `@` would start threads that only get in the way


class Overlay(NamedTuple):
    """A scan, and the way from a point on the page to its pixels."""

    scan: Picture
    perspective: NDArray[Any]
    bends: tuple[Bend, ...] = ()

    def view(self, box: Box, scale: int) -> Picture:
        """The darkness of this part of the page, at `scale` pixels a point."""
        across = box.left + (np.arange(-1, box.width // _MESH + 2) + 0.5) * _MESH
        down = box.top + (np.arange(-1, box.height // _MESH + 2) + 0.5) * _MESH
        points = np.stack(np.meshgrid(across, down), -1)
        for bend in self.bends:
            points[..., bend.axis] += bend.on(across, down)
        mesh = moved(points, self.perspective) - 0.5
        step = _MESH * scale
        pixels = cv2.resize(mesh, None, fx=step, fy=step)[step:, step:]
        pixels = pixels[: round(box.height * scale), : round(box.width * scale)]
        straight = cv2.remap(self.scan, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return darkness(grey(straight), scale)

    def reduced(self, page: Box, scale: int) -> Overlay:
        """With no more pixels than views at this scale need, so that they miss no thin line."""
        ends = moved(np.array([[0, 0], [page.width, page.height]]), self.perspective)
        wanted = scale * np.hypot(page.width, page.height) / max(float(np.linalg.norm(ends[1] - ends[0])), 1)
        small = shrunk(self.scan, 1.2 * wanted * max(self.scan.shape))
        ratio = max(small.shape) / max(self.scan.shape)
        return self._replace(scan=small, perspective=np.diag([ratio, ratio, 1]) @ self.perspective)


def printed_darkness(blank: Picture, scale: int) -> Picture:
    """The blank page as `Overlay.view` would show a perfect scan of it."""
    ratio = scale / PIXELS_A_POINT
    return darkness(grey(cv2.resize(blank, None, fx=ratio, fy=ratio, interpolation=cv2.INTER_AREA)), scale)


def aligned(overlay: Overlay, printed: Picture) -> tuple[Overlay, Picture]:
    """The overlay bent to fit, and the whole page's darkness. That and `printed` are at COARSE pixels a point."""
    page = Box(1, 0, 0, printed.shape[1] / COARSE, printed.shape[0] / COARSE)
    small = overlay.reduced(page, COARSE)
    prints = {COARSE: printed, 1: grey(cv2.resize(printed, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))}
    landmarks = _landmarks(prints[1])
    for scale, reach in _PASSES:
        shifts = _shifts(small.view(page, scale), prints[scale], landmarks, scale, reach)
        bends = (_fitted(axis, landmarks, shifts[:, axis]) for axis in (0, 1) if np.isfinite(shifts[:, axis]).any())
        small = small._replace(bends=(*small.bends, *bends))
    return overlay._replace(bends=small.bends), small.view(page, COARSE)


def _landmarks(printed: Picture) -> Points:
    """The middle of the print in each square of the page that has any. `printed` is at a pixel a point."""
    landmarks = []
    for top, left in product(*(range(0, length, _SQUARE) for length in printed.shape)):
        down, across = np.nonzero(printed[top : top + _SQUARE, left : left + _SQUARE] > 30)
        if len(down) >= _SQUARE / 2:
            landmarks.append((left + round(across.mean()), top + round(down.mean())))
    return np.array(landmarks)


def _shifts(seen: Picture, printed: Picture, landmarks: Points, scale: int, reach: int) -> Points:
    """How far each landmark has strayed along each axis, or NaN: a ruled line, say, tells only of up and down."""
    half, far = _PATCH * scale, reach * scale
    seen, printed = (grey(cv2.GaussianBlur(np.pad(one, half + far), (0, 0), 1)) for one in (seen, printed))
    shifts = np.full(landmarks.shape, np.nan)
    for shift, (x, y) in zip(shifts, landmarks * scale, strict=True):
        patch = printed[y + far : y + far + 2 * half, x + far : x + far + 2 * half]
        window = seen[y : y + 2 * (half + far), x : x + 2 * (half + far)]
        likeness = cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (across, down) = cv2.minMaxLoc(likeness)
        if best > _LEAST_LIKENESS:
            shift[:] = (_peak(likeness.max(0), across) - far) / scale, (_peak(likeness.max(1), down) - far) / scale
    return shifts


def _peak(likeness: NDArray[Any], at: int) -> float:
    """Between pixels, by a parabola. NaN if somewhere else is nearly as good."""
    rivals = np.concatenate([likeness[: max(at - 2, 0)], likeness[at + 3 :]])
    if not 0 < at < len(likeness) - 1 or rivals.max() > likeness[at] - _LEAST_LEAD:
        return np.nan
    before, middle, after = map(float, likeness[at - 1 : at + 2])
    return at + (after - before) / (2 * max(2 * middle - before - after, 1e-6))


def _bell(places: NDArray[Any], centres: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.exp(np.subtract.outer(places, centres) ** 2 / (-2 * _STIFFNESS**2)))


def _fitted(axis: int, landmarks: Points, shifts: NDArray[Any]) -> Bend:
    """A landmark that disagrees with its neighbours is a false match, and is trusted less each time round."""
    landmarks, shifts = landmarks[np.isfinite(shifts)], shifts[np.isfinite(shifts)]
    across, down = landmarks.T
    bells, doubt = _bell(across, across) * _bell(down, down), np.full(len(shifts), 0.1)
    for _ in range(5):
        weights = cv2.solve(bells + np.diag(doubt), shifts[:, None], flags=cv2.DECOMP_CHOLESKY)[1].ravel()
        misses = np.abs(shifts - bells @ weights)
        doubt = 0.005 * (1 + (misses / max(0.5, 3 * float(np.median(misses)))) ** 2) ** 2
    return Bend(axis, landmarks, weights)
