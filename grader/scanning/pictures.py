"""Small jobs on grey pictures."""

from typing import TYPE_CHECKING, cast

import cv2
import numpy as np

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

_KEPT_SIDE = 1000  # pixels
_LARGEST_BLOT = 21  # points. Anything dark that is wider both ways is taken for shadow
_PAPER = 0.95  # of the brightest nearby, since paper has grain


def grey(array: object) -> Picture:
    return cast("Picture", array)


def shrunk(picture: Picture, side: float) -> Picture:
    """With its longer side no longer than this."""
    scale = side / max(picture.shape)
    if scale >= 1:
        return picture
    size = [max(1, round(length * scale)) for length in picture.shape[::-1]]
    return grey(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def spread(picture: Picture, reach: float) -> Picture:
    """Each pixel as the greatest within this many pixels of it."""
    return grey(cv2.dilate(picture, np.ones((2 * round(reach) + 1,) * 2, np.uint8)))


def darkness(picture: Picture, pixels_a_point: float) -> Picture:
    """0 for paper, even in shadow, up to 255 for black."""
    blot = np.ones((round(_LARGEST_BLOT * pixels_a_point) | 1,) * 2, np.uint8)
    light = cv2.morphologyEx(cv2.blur(picture, (3, 3)), cv2.MORPH_CLOSE, blot)
    return grey(255 - cv2.divide(picture, light, scale=255 / _PAPER))


def encoded(picture: Picture) -> bytes:
    """A small grey JPEG, for keeping."""
    options = [cv2.IMWRITE_JPEG_QUALITY, 70, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", shrunk(picture, _KEPT_SIDE), options)[1].tobytes()
