"""The code and the corner marks by which a scanned worksheet page is known. templates/marks.typ draws them.

A pattern is a square of cells, given as a number for each row: 0b101 is black, white, black.
"""

import hashlib
import json
import re
from functools import cache
from typing import NamedTuple

from grader.classroom.assignment import Assignment, Paper

Pattern = tuple[int, ...]

# Clockwise from the top left: the first four of ArUco's 4x4 markers.
CORNER_MARKS: tuple[Pattern, ...] = (
    (63, 41, 53, 57, 59, 63),
    (63, 63, 33, 45, 43, 63),
    (63, 57, 57, 59, 37, 63),
    (63, 45, 45, 55, 51, 63),
)
_PAGE_BITS = 10  # a QR code keeps the last three digits in ten bits of their own


class PageCode(NamedTuple):
    """Its digits fill the smallest QR code. They are digests, so they tell nothing about the student."""

    assignment: str
    paper: str
    has_link: bool
    page: int = 0

    @classmethod
    def read(cls, text: str) -> "PageCode | None":
        found = re.fullmatch(r"([0-9]{8})([0-9]{15})([01])([0-9]{3})", text)
        return found and cls(found[1], found[2], found[3] == "1", int(found[4]))

    @property
    def pattern(self) -> Pattern:
        import segno

        text = f"{self.assignment}{self.paper}{self.has_link:d}{self.page:03}"
        code = segno.make_qr(text, error="q", version=1, mask=2)
        return tuple(int("".join(map(str, row)), 2) for row in code.matrix)


def _digits(count: int, *values: object) -> str:
    digest = hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).digest()
    return str(int.from_bytes(digest))[-count:]


def assignment_digits(assignment: Assignment) -> str:
    return _digits(8, assignment.seed, assignment.spec)


def paper_digits(assignment: Assignment, paper: Paper) -> str:
    return _digits(15, assignment.seed, paper.key, [dict(problem.data) for problem in paper.problems])


@cache
def page_flips() -> tuple[Pattern, ...]:
    """The cells that each bit of the page number flips, which are the same in every code with our mask.

    Only Typst knows how many pages a paper takes, so it makes each page's code from that of page 0.
    """
    zero = PageCode("0" * 8, "0" * 15, False)
    patterns = (zero._replace(page=1 << bit).pattern for bit in range(_PAGE_BITS))
    return tuple(tuple(a ^ b for a, b in zip(zero.pattern, pattern, strict=True)) for pattern in patterns)
