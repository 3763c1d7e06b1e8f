"""Turns a stack of scans into one event of the history."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader.classroom.assignment import Assignment
from grader.documents.views import Link
from grader.errors import InputError, lacking, needs_extra
from grader.grading.events import Scan, ScannedBox, ScannedPage, UnreadPage
from grader.grading.record import Record
from grader.grading.standing import HANDWRITTEN
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.maths import exact
from grader.parallel import ahead
from grader.problems.kind import LinearEquation
from grader.problems.problem import Part, Problem
from grader.progress import Progress, quietly
from grader.scanning.cuttings import Cutting, FoundPage, Handwriting, LostPage

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

Keep = Callable[[str, bytes], object]  # stores a picture under a name


def read_scans(
    record: Record,
    files: Sequence[tuple[str, Path]],
    keep: Keep,
    links: Mapping[str, Link] = {},
    progress: Progress = quietly,
) -> Scan:
    """Every page of these files, by name and path, that the record does not have already."""
    known = record.inbox.scanned
    with _naming_what_is_lacking():
        from grader.scanning.pages import read_pages

        cut = read_pages(files, record.assignment, links, progress, lambda digest: known.get(digest, False))
        pages = list(ahead(_Scanner(record, keep).page, cut, 2))
    name = files[0][0] if len(files) == 1 else f"{len(files)} files"
    found, unread = ([page for page in pages if isinstance(page, kind)] for kind in (ScannedPage, UnreadPage))
    return Scan(name, tuple(found), tuple(unread))  # type: ignore[arg-type]


@contextmanager
def _naming_what_is_lacking() -> Iterator[None]:
    try:
        yield
    except ImportError:
        if sys.version_info >= (3, 15):  # for which onnxruntime has no build
            raise InputError(
                'reading scans needs the "scan" extra, on Python 3.14. '
                "Install grader again as grader[scan], giving uv the option --python 3.14."
            ) from None
        raise needs_extra("reading scans", "scan") from None
    except Exception as error:
        if lacking(error) == "memory":
            raise MemoryError from error
        raise


class _Scanner:
    def __init__(self, record: Record, keep: Keep) -> None:
        from grader.scanning.handwriting import Reader

        self._record, self._keep, self._reader = record, keep, Reader()

    def page(self, found: tuple[str, FoundPage | LostPage]) -> ScannedPage | UnreadPage:
        digest, page = found
        if isinstance(page, LostPage):
            return UnreadPage(digest, page.source, page.cause, "" if page.picture is None else self._kept(page.picture))
        cuttings, boxes = {cutting.label: cutting for cutting in page.cuttings}, []
        typed = self._record.inbox.standing(page.paper).typed
        for problem in self._record.papers[page.paper].problems:
            for part in (part for part in problem.parts if part.label in cuttings):
                boxes.append(self._box(cuttings[part.label], problem, part, typed))
                typed[part.label] = boxes[-1].text  # so that the next part can follow through from it
        return ScannedPage(digest, page.source, page.paper, page.number, page.labels, tuple(boxes))

    def _box(self, cutting: Cutting, problem: Problem, part: Part, typed: Mapping[str, str]) -> ScannedBox:
        from grader.scanning.handwriting import is_empty

        entered, picture = type_of(problem, part).input, cutting.picture
        if is_empty(cutting):
            text, doubt = "", ""
        elif entered in (Input.LINES, Input.GRID):
            text, doubt = HANDWRITTEN, "for you to mark"
        else:
            text, is_clear, doubt = self._read(cutting, problem, part, typed)
            text, doubt = text or HANDWRITTEN, "" if is_clear and text else doubt or "to confirm"
        if entered is Input.GRID:  # just the grid, so that the right line can be laid over it
            left, top, width, height = cutting.frame
            picture = picture[top : top + height, left : left + width]
        elif cutting.surroundings is not None:
            text, picture, doubt = text or HANDWRITTEN, cutting.surroundings, "there is writing outside the box"
        return ScannedBox(part.label, text, self._kept(picture), doubt)

    def _read(self, cutting: Cutting, problem: Problem, part: Part, typed: Mapping[str, str]) -> Handwriting:
        from grader.scanning.handwriting import Form

        assignment, answer, place = self._record.issued, type_of(problem, part), problem.parts.index(part)

        def earns(text: str) -> bool:
            return assignment.mark(problem, {**typed, part.label: text})[place].score >= part.points

        if part.options:
            form = Form.CHOICE
        elif isinstance(answer.asked, LinearEquation):
            form = Form.LINE
        else:
            form = Form.NUMBER if answer.quantities == (answer.asked,) else Form.OTHER
        return self._reader.read(cutting, form, earns, _spellings(assignment, problem, part))

    def _kept(self, picture: Picture) -> str:
        from grader.scanning.pictures import encoded

        content = encoded(picture)
        name = hashlib.sha256(content).hexdigest()[:20] + ".jpg"
        self._keep(name, content)
        return name


def _spellings(assignment: Assignment, problem: Problem, part: Part) -> list[str]:
    """The usual ways to write the right answer: 23/38, 0.61, 0.605 and 0.6053."""
    if part.options or part.quantity not in problem.keys:
        return [part.answer]
    key = exact.parse(problem.keys[part.quantity].value)
    places = assignment.policy.precision_for(key).places(key)
    return list(dict.fromkeys([part.answer, *(exact.decimal_text(key, places + more) for more in range(3))]))
