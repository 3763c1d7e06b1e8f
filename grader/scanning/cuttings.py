"""What `pages` cuts out of a scan, and what `handwriting` makes of it."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Picture = NDArray[np.uint8]  # grey, upright and evenly lit: the paper is 255

PIXELS_A_POINT = 4


class Cutting(NamedTuple):
    """One part's answer box, with a margin around it."""

    label: str
    picture: Picture  # as scanned
    ink: Picture  # the same, with all that was printed taken out. Pencil stays as pale as it was
    frame: tuple[int, int, int, int]  # the box within them: left, top, width, height
    surroundings: Picture | None = None  # a wider view, if there is writing outside that could be the answer


class FoundPage(NamedTuple):
    source: str  # such as "copier.pdf, page 3"
    paper: str  # its key
    number: int  # from 1
    labels: tuple[tuple[str, ...], ...]  # the parts on each page of this paper
    cuttings: tuple[Cutting, ...]


class LostPage(NamedTuple):
    source: str
    cause: str  # a sentence for the teacher
    picture: Picture | None = None  # a small one of the whole page


class Handwriting(NamedTuple):
    """The likeliest reading of a box, as a student would have typed it. An empty box is "", and clear."""

    text: str
    is_clear: bool
    doubt: str = ""  # why it is not, in a few words, such as "crossed out"
