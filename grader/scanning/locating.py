"""Finds a page's code and corner marks in a picture, and from them roughly where the page lies."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from grader.documents.boxes import Box
from grader.documents.codes import CORNER_MARKS, PageCode
from grader.scanning.files import Unusable
from grader.scanning.pictures import darkness, grey, shrunk

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

Points = NDArray[Any]  # rows of x and y

_SEARCH_SIDES = (1400, 2800)  # pixels. The larger is for a page that is small in its photo
_AROUND_CODE = 40  # points


class Located(NamedTuple):
    code: PageCode
    perspective: NDArray[Any]  # from points on the page to pixels of the picture


def locate(picture: Picture, marks: Mapping[str, Box]) -> Located:
    """`marks` says where the code and the corner marks are printed."""
    for side in _SEARCH_SIDES:
        seen = _corner_marks(picture, side)
        if len(seen) >= 3:
            break
    is_one_page = len(seen) >= 3 and all(len(found) == 1 for found in seen.values())
    codes = _codes_between(picture, {name: found[0] for name, found in seen.items()}, marks) if is_one_page else {}
    codes = codes or _codes(picture)
    if len(codes) > 1:
        raise Unusable("It shows more than one page. Scan or photograph each page by itself.")
    if not codes:
        if len(seen) < 2:
            raise Unusable("No page code was found. It may be the back of a sheet, or other paper.")
        raise Unusable("The code at the top of the page cannot be read. It may be covered, or the picture blurred.")
    if len(seen) < 2:
        raise Unusable("The corner marks cannot be seen. The picture must be sharp, and show the whole page.")
    ((code, corners),) = codes.items()
    # Another sheet's corner may show too. The code says which is this page's.
    rough = cv2.estimateAffine2D(_corners(marks["code"]), corners, ransacReprojThreshold=50)[0]
    chosen = {"code": corners}
    for name, found in seen.items():
        expected = cv2.transform(_corners(marks[name])[None], rough)[0]
        chosen[name] = found[int(np.argmin([np.linalg.norm(one - expected) for one in found]))]
    return Located(code, _perspective(chosen, marks))


def moved(points: Points, perspective: NDArray[Any]) -> Points:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float32), perspective).reshape(points.shape)


def _corners(box: Box) -> Points:
    return np.array(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * box[3:] + box[1:3], np.float32)


def _perspective(seen: Mapping[str, Points], marks: Mapping[str, Box]) -> NDArray[Any]:
    printed = np.concatenate([_corners(marks[name]) for name in seen])
    perspective: NDArray[Any] | None = cv2.findHomography(printed, np.concatenate(list(seen.values())))[0]
    if perspective is None:
        raise Unusable("The corner marks are not where they should be.")
    return perspective


def _corner_marks(picture: Picture, side: int) -> dict[str, list[Points]]:
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 0.025, 0.3
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = side // 60 | 1
    settings.adaptiveThreshConstant, settings.minDistanceToBorder, settings.polygonalApproxAccuracyRate = 12, 1, 0.05
    small = shrunk(picture, side)
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), settings)
    corners, numbers, _ = detector.detectMarkers(small)
    seen: dict[str, list[Points]] = {}
    for found, number in zip(corners, np.ravel(numbers), strict=False):
        if number < len(CORNER_MARKS):
            seen.setdefault(str(number), []).append((found.reshape(4, 2) + 0.5) * max(picture.shape) / max(small.shape))
    return seen


def _codes(picture: Picture) -> dict[PageCode, Points]:
    codes = {}
    for found in zxingcpp.read_barcodes(picture, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)):
        if code := PageCode.read(found.text):
            at = found.position
            corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            codes[code] = np.array([(corner.x, corner.y) for corner in corners], np.float32)
    return codes


def _codes_between(picture: Picture, seen: Mapping[str, Points], marks: Mapping[str, Box]) -> dict[PageCode, Points]:
    """Looks only where the corner marks say, straightened and enlarged; then sharpened, for a blurred photo."""
    box, scale = marks["code"], 4
    view = [[1 / scale, 0, box.left - _AROUND_CODE], [0, 1 / scale, box.top - _AROUND_CODE], [0, 0, 1]]
    to_picture, side = _perspective(seen, marks) @ view, round((box.width + 2 * _AROUND_CODE) * scale)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    near = grey(cv2.warpPerspective(picture, to_picture, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE))
    near = 255 - darkness(near, scale)
    for sharpening in (0, 1, 3):
        sharp = cv2.addWeighted(near, 1 + sharpening, cv2.GaussianBlur(near, (0, 0), scale), -sharpening, 0)
        if codes := _codes(grey(sharp)):
            return {code: moved(corners, to_picture) for code, corners in codes.items()}
    return {}
