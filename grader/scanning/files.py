"""Opens scans and photos, a page at a time."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pillow_heif
import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

from grader.documents.pdf import PDFIUM
from grader.errors import InputError
from grader.scanning.pictures import shrunk

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

MAX_PAGES = 2000  # at a time
MAX_PIXELS = 65_000_000  # on a page
_PDF_SIDE, _PHOTO_SIDE = 2800, 4100  # pixels that are worth reading. A photo shows the desk too
_FORMATS = ("JPEG", "PNG", "HEIF", "TIFF")
_TOO_LARGE = f"It has more than {MAX_PIXELS // 10**6} million pixels. Scan it at 200 or 300 dots an inch."
_DAMAGED = "The file is damaged. Scan it again."

pillow_heif.register_heif_opener()


class Unusable(Exception):
    """The cause for which a page is lost, as a sentence for the teacher."""


class Side(NamedTuple):
    """One page of a file, not yet read."""

    source: str
    digest: str
    path: Path
    place: int  # in the file, from 0

    def picture(self) -> Picture:
        with _opened(self.path) as file:
            return _photo(file, self.place) if isinstance(file, Image.Image) else _pdf_page(file, self.place)


def sides_of(files: Sequence[tuple[str, Path]]) -> list[Side]:
    """A file that cannot be opened has one side, whose picture says why. A file given twice counts once."""
    sides: dict[str, Side] = {}
    for name, path in files:
        try:
            with _opened(path) as file:
                count = max(1, _page_count(file))
        except Unusable:
            count = 1
        if len(sides) + count > MAX_PAGES:
            raise InputError(f"the limit is {MAX_PAGES:,} pages at a time. Scan the rest afterwards.")
        content = _digest(name, path)
        for place in range(count):
            digest = hashlib.sha256(f"{content} {place}".encode()).hexdigest()[:16]
            sides.setdefault(digest, Side(f"{name}, page {place + 1}" if count > 1 else name, digest, path, place))
    return list(sides.values())


def _digest(name: str, path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ascii(name)


def _page_count(file: Image.Image | pypdfium2.PdfDocument) -> int:
    """A phone's photo may hold more pictures, such as a depth map, which are not pages."""
    if isinstance(file, Image.Image):
        return getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
    return len(file)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image | pypdfium2.PdfDocument]:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise Unusable(f"The file cannot be opened: {(error.strerror or 'no cause is given').lower()}.") from None
    try:
        if b"%PDF-" in start:
            with PDFIUM, pypdfium2.PdfDocument(path) as document:
                yield document
        else:
            with Image.open(path, formats=_FORMATS) as image:
                yield image
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise Unusable("The PDF needs a password. Save a copy without one." if is_locked else _DAMAGED) from None
    except UnidentifiedImageError:
        raise Unusable("The file is not a PDF, JPEG, PNG, HEIC or TIFF, or it is damaged.") from None
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise Unusable(_TOO_LARGE) from None
    except OSError, ValueError, TypeError, KeyError, SyntaxError, EOFError, RuntimeError:  # as each decoder words it
        raise Unusable(_DAMAGED) from None


def _pdf_page(document: pypdfium2.PdfDocument, place: int) -> Picture:
    page = document[place]
    for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = image.get_px_size()
        if width * height > MAX_PIXELS:
            raise Unusable(_TOO_LARGE)
    return rendered(page, _PDF_SIDE / max(*page.get_size(), 1))


def rendered(page: pypdfium2.PdfPage, pixels_a_point: float) -> Picture:
    """The caller holds PDFIUM."""
    bitmap = page.render(scale=pixels_a_point, grayscale=True)
    picture: Picture = bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()
    bitmap.close()
    return picture


def _photo(image: Image.Image, place: int) -> Picture:
    if place:
        image.seek(place)
    if image.width * image.height > MAX_PIXELS:
        raise Unusable(_TOO_LARGE)
    image.draft("L", (_PHOTO_SIDE // 2, _PHOTO_SIDE // 2))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits
        return shrunk((np.asarray(image) >> 8).astype(np.uint8), _PHOTO_SIDE)
    if image.has_transparency_data:
        clear, image = image if image.mode == "RGBA" else image.convert("RGBA"), Image.new("L", image.size, "white")
        image.paste(clear.convert("L"), mask=clear.getchannel("A"))
    return shrunk(np.asarray(image.convert("L")), _PHOTO_SIDE)
