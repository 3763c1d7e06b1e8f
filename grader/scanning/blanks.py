"""The pages as they were printed, typeset again."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2

from grader.classroom.assignment import Assignment
from grader.documents import pdf
from grader.documents.boxes import Box, Plan, Typesetter, plans_in
from grader.documents.codes import PageCode, assignment_digits, paper_digits
from grader.documents.views import Link
from grader.errors import InputError
from grader.scanning.cuttings import PIXELS_A_POINT
from grader.scanning.files import Unusable, rendered

if TYPE_CHECKING:
    from grader.scanning.cuttings import Picture

_PAPERS_KEPT = 200  # about 50 kB each
MISMATCH = (
    "The print does not match this paper. The page may be folded, blurred or partly hidden, "
    "or its template may have changed since it was printed."
)


class Blank(NamedTuple):
    paper: str  # its key
    number: int
    labels: tuple[tuple[str, ...], ...]  # on each page of the paper
    picture: Picture
    boxes: dict[str, Box]  # on this page, by label
    areas: dict[str, Box]  # by label: all of this page that belongs to the part's problem


class Blanks:
    def __init__(self, assignment: Assignment, links: Mapping[str, Link]) -> None:
        if not assignment.papers:
            raise InputError("the class is empty, so there are no papers to scan.")
        self._assignment, self._links, self._typesetter = assignment, links, Typesetter(assignment)
        self._papers = {paper_digits(assignment, paper): paper for paper in assignment.papers}
        self._typeset = lru_cache(_PAPERS_KEPT)(self._typeset_afresh)
        self.marks = self._typeset(next(iter(self._papers)), False)[1].marks

    def _typeset_afresh(self, digits: str, has_link: bool) -> tuple[bytes, Plan]:
        paper = self._papers[digits]
        # Every link takes the same room, so the site's sheets can be read where their links are not known.
        link = self._links.get(paper.key) or Link.to(digits, "", "", self._assignment.bank.wording["sheet"])
        source = self._typesetter.source([paper], {paper.key: link} if has_link else {})
        plans = plans_in(source)
        if not plans or "code" not in plans[0].marks or plans[0].boxes.keys() != {part.label for part in paper.parts}:
            raise InputError(
                "your own templates/worksheet.typ does not print the code, corner marks and answer boxes that "
                "scanning needs. Type these answers in. For the next paper, start from the built-in template."
            )
        return pdf.compile_pdf(source), plans[0]

    def page(self, code: PageCode) -> Blank:
        if code.assignment != assignment_digits(self._assignment):
            raise Unusable("It is a page of another assignment.")
        if code.paper not in self._papers:
            raise Unusable("It is the paper of a student who is not in the class now.")
        paper, (content, plan) = self._papers[code.paper], self._typeset(code.paper, code.has_link)
        with pdf.PDFIUM, pypdfium2.PdfDocument(content) as document:
            if not 1 <= code.page <= (count := len(document)):
                raise Unusable(MISMATCH)
            picture, (width, height) = rendered(document[code.page - 1], PIXELS_A_POINT), document.get_page_size(0)
        labels = tuple(
            tuple(part.label for part in paper.parts if plan.boxes[part.label].page == page + 1)
            for page in range(count)
        )
        boxes = {label: plan.boxes[label] for label in labels[code.page - 1]}
        starts = {number: box.top for number, box in plan.problems.items() if box.page == code.page}
        areas: dict[str, Box] = {}
        for problem in paper.problems:
            top = starts.get(problem.number, 0)
            bottom = min((start for start in starts.values() if start > top), default=height)
            area = Box(code.page, 0, top, width, bottom - top)
            areas |= {part.label: area for part in problem.parts if part.label in boxes}
        return Blank(paper.key, code.page, labels, picture, boxes, areas)
