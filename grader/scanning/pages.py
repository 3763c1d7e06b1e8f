"""From scans and photos to the answer boxes on them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.classroom.assignment import Assignment
from grader.documents.views import Link
from grader.parallel import CORES, ahead
from grader.progress import Progress, quietly
from grader.scanning.aligning import Overlay
from grader.scanning.blanks import Blanks
from grader.scanning.cuttings import FoundPage, LostPage
from grader.scanning.files import Side, Unusable, sides_of
from grader.scanning.ink import cuttings_of, is_bare
from grader.scanning.locating import locate
from grader.scanning.pictures import shrunk

_WORKERS = min(4, CORES)
_THUMBNAIL_SIDE = 900  # pixels


def read_pages(
    files: Sequence[tuple[str, Path]],
    assignment: Assignment,
    links: Mapping[str, Link],
    progress: Progress = quietly,
    skip: Callable[[str], bool] = lambda digest: False,
) -> Iterator[tuple[str, FoundPage | LostPage]]:
    """Each page in order, with a digest of its file's content and its place there. Empty backs are left out.

    `files` are pairs of a name to show and a path. `links` are by the paper's key.
    """
    sides = [side for side in sides_of(files) if not skip(side.digest)]
    if not sides:
        return
    blanks = Blanks(assignment, links)
    pages = ahead(lambda side: _read(side, blanks), sides, _WORKERS)
    for side, page in zip(progress(sides, "Reading pages"), pages, strict=True):
        if page:
            yield side.digest, page


def _read(side: Side, blanks: Blanks) -> FoundPage | LostPage | None:
    picture = None
    try:
        picture = side.picture()
        located = locate(picture, blanks.marks)
        blank = blanks.page(located.code)
        cuttings = cuttings_of(Overlay(picture, located.perspective), blank)
        return FoundPage(side.source, blank.paper, blank.number, blank.labels, cuttings)
    except Unusable as cause:
        if picture is None:
            return LostPage(side.source, str(cause))
        return None if is_bare(picture) else LostPage(side.source, str(cause), shrunk(picture, _THUMBNAIL_SIDE))
