"""Tells handwriting from print on an aligned page, and cuts out the boxes. Pictures here hold darkness: paper is 0."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from grader.documents.boxes import Box
from grader.scanning.aligning import COARSE, Overlay, aligned, printed_darkness
from grader.scanning.blanks import MISMATCH, Blank
from grader.scanning.cuttings import PIXELS_A_POINT, Cutting
from grader.scanning.files import Unusable
from grader.scanning.pictures import darkness, grey, shrunk, spread

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

# Darkness
_FAINTEST_WRITING, _FIRM_PRINT = 40, 80
_FAINTEST_PRINT = 36  # where print comes out paler, pencil could be missed
# Points
_MARGIN = 10  # of a cutting
_OVERSHOOT = 6  # how far an answer may run over its frame, and be read as it is
_BESIDE = (12, 12, 40, 12)  # left, above, right and below. Working is done on the left
_PAGE_EDGE = 20
_SPECK, _LEAST_WRITING = 2.5, 7  # in square points
_LEAST_PRINT = 0.8  # the share of it that must be seen
_A4_HEIGHT = 842


def cuttings_of(overlay: Overlay, blank: Blank) -> tuple[Cutting, ...]:
    printed = printed_darkness(blank.picture, COARSE)
    overlay, seen = aligned(overlay, printed)
    _check_print(seen, printed, blank)
    writing = _writing(seen, printed)
    loose = writing.copy()
    for box in blank.boxes.values():
        _within(loose, _grown(box, _OVERSHOOT))[:] = 0
    cuttings = []
    for label, box in blank.boxes.items():
        is_empty = not _has_writing(_within(writing, box))
        wider = None
        if is_empty and _has_writing(_within(loose, blank.areas[label])):
            wider = blank.areas[label]
        elif _has_writing(_within(loose, _grown(box, *_BESIDE))):
            wider = _grown(box, 120, 45, 60, 45)
        cuttings.append(_cutting(overlay, blank, label)._replace(surroundings=wider and 255 - _within(seen, wider)))
    return tuple(cuttings)


def is_bare(picture: Picture) -> bool:
    """Whether it is an empty side of a sheet, but for dust, and for holes and staples in its margins."""
    small = shrunk(picture, _A4_HEIGHT * COARSE)
    down, across = (length // 11 for length in small.shape)
    seen = darkness(small, COARSE)[down : small.shape[0] - down, across : small.shape[1] - across]
    return float(small.mean()) > 128 and not _has_writing(_without_specks(seen > _FAINTEST_WRITING, _LEAST_WRITING))


def _grown(box: Box, *lengths: float) -> Box:
    """By one length all round, or by those on the left, above, on the right and below."""
    left, above, right, below = lengths * (4 // len(lengths))
    return Box(box.page, box.left - left, box.top - above, box.width + left + right, box.height + above + below)


def _within(picture: Picture, box: Box, scale: int = COARSE) -> Picture:
    left, top, width, height = (round(length * scale) for length in box[1:])
    return picture[max(top, 0) : top + height, max(left, 0) : left + width]


def _check_print(seen: Picture, printed: Picture, blank: Blank) -> None:
    """Only the problems are compared, since a name or a link above them may have changed."""
    firm = grey(printed > _FIRM_PRINT)
    found = grey(firm & (spread(seen, 1) > _FAINTEST_PRINT))

    def is_seen(*boxes: Box) -> bool:
        there, due = (sum(np.count_nonzero(_within(one, box)) for box in boxes) for one in (found, firm))
        return bool(there >= _LEAST_PRINT * due)

    if not is_seen(*set(blank.areas.values())):
        raise Unusable(MISMATCH)
    if hidden := [label for label, box in blank.boxes.items() if not is_seen(_grown(box, 2))]:
        raise Unusable(
            f"The box for {', '.join(hidden)} cannot all be seen. Scan the page again, sharp, flat and uncovered."
        )


def _without_specks(marked: object, speck: float) -> Picture:
    _, blots, measures, _ = cv2.connectedComponentsWithStats(grey(marked).view(np.uint8))
    is_kept = measures[:, cv2.CC_STAT_AREA] >= speck * COARSE**2
    is_kept[0] = False
    return grey(is_kept.view(np.uint8).take(np.asarray(blots, np.int32)))


def _writing(seen: Picture, printed: Picture) -> Picture:
    """1 where there is handwriting clear of the print."""
    darkest = cv2.convertScaleAbs(spread(printed, 1.5 * COARSE), alpha=6)  # a copier can turn pale print black
    marked = cv2.subtract(seen, darkest) > _FAINTEST_WRITING
    edge = _PAGE_EDGE * COARSE
    return _without_specks(np.pad(marked[edge:-edge, edge:-edge], edge), _SPECK)


def _has_writing(writing: Picture) -> bool:
    return bool(np.count_nonzero(writing) >= _LEAST_WRITING * COARSE**2)


def _cutting(overlay: Overlay, blank: Blank, label: str) -> Cutting:
    scale, slack = PIXELS_A_POINT, 2
    box = Box(blank.number, *(round(length * scale) / scale for length in blank.boxes[label][1:]))
    printed = darkness(_within(blank.picture, _grown(box, _MARGIN), scale), scale)
    around = overlay.view(_grown(box, _MARGIN + slack), scale)
    left, top = cv2.minMaxLoc(cv2.matchTemplate(around, printed, cv2.TM_CCORR))[3]
    seen = around[top : top + printed.shape[0], left : left + printed.shape[1]]
    frame = (_MARGIN * scale, _MARGIN * scale, round(box.width * scale), round(box.height * scale))
    return Cutting(label, 255 - seen, 255 - _without_print(seen, printed), frame)


def _without_print(seen: Picture, printed: Picture) -> Picture:
    """Firm print is blanked out, and strokes that run in and out of it are joined up. Pale print is subtracted."""
    near = spread(printed, PIXELS_A_POINT)
    is_covered = near > _FIRM_PRINT
    clear = grey(np.where(is_covered, 0, cv2.subtract(seen, near)))
    joined, reach = clear, 3 * PIXELS_A_POINT
    for angle in np.arange(8) * np.pi / 8:
        across, down = round(reach * np.cos(angle)), round(reach * np.sin(angle))
        line = np.zeros((2 * reach + 1,) * 2, np.uint8)
        cv2.line(line, (reach - across, reach - down), (reach + across, reach + down), (1,))
        joined = np.maximum(joined, grey(cv2.morphologyEx(clear, cv2.MORPH_CLOSE, line)))
    return grey(np.where(is_covered, np.minimum(joined, seen), clear))
