"""Recognises a gradebook's layout, and finds an assignment's column and its maximum."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.errors import InputError, unknown
from grader.importing.headings import find, means
from grader.tables.reading import Table, heading


class Layout(NamedTuple):
    name: str
    sign: str  # the shape of a heading that gives it away, where one does
    column: str  # the shape of a column that takes marks, capturing its plain name and any maximum
    advice: str


_ANY = r"(?P<name>.+)"
_IMPORT = "Import it where your LMS takes a file of grades."
_SHAPED = (
    Layout(
        "Brightspace",
        r"End-of-Line Indicator|OrgDefinedId|.* Points Grade\b.*",
        r"(?P<name>.*) Points Grade(?: <.*?MaxPoints:(?P<most>[\d.,]+).*>| <.*>)?",
        "In Brightspace, open Grades > Enter Grades > Import.",
    ),
    Layout(
        "Blackboard",
        r".*\|\s*\d+",
        r"(?P<name>.*?)(?: ?\[[^\d\[\]]*(?P<most>\d[\d.,]*)?[^\[\]]*\])? ?\|\s*\d+",
        "In Blackboard, open the Grade Center or Gradebook and choose Upload.",
    ),
    Layout(
        "Sakai",
        r"[^*#].* \[\d[\d.,]*\]",
        r"(?P<name>[^*#].*) \[(?P<most>\d[\d.,]*)\]",
        "In Sakai, open Gradebook > Import / Export.",
    ),
    Layout(
        "Schoology",
        r"Unique User ID|.* \(Max Points: .*\)",
        r"(?P<name>.+?)(?: \(Max Points: (?P<most>\d+(?:[.,]\d+)?).*\))?",
        "In Schoology, open the Gradebook and choose Import.",
    ),
    Layout("Gradescope", r".* - Max Points", _ANY, _IMPORT),
    Layout("Canvas", r"SIS (?:User|Login) ID|.* \(\d+\)", r"(?P<name>.*) \(\d+\)", "In Canvas, open Grades > Import."),
)
_WORKSHEET = Layout(
    "Moodle grading worksheet",
    "",
    _ANY,
    'In the Moodle assignment, open Submissions and choose "Upload grading worksheet".',
)
_MOODLE = Layout(
    "Moodle gradebook",
    "",
    r"(?P<name>.*) \((?P<shown>[^()\d]+)\)",
    "In Moodle, open Grades > Import > CSV file, and map the column to its grade item.",
)
_POWERSCHOOL = Layout("PowerSchool", "", _ANY, "In PowerTeacher Pro, open the assignment and choose Import Scores.")
_PLAIN = Layout("plain", "", _ANY, _IMPORT)


class MarkColumn(NamedTuple):
    layout: Layout
    place: int
    most: Fraction | None
    most_place: int | None  # the column that states a maximum in each row


def mark_value(text: str) -> Fraction | None:
    """A mark or a maximum as a gradebook writes it: 7.5, 10,00 or 1,000."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", text):
        text = text.replace(",", "")
    elif "," in text:
        text = text.replace(".", "").replace(",", ".")
    return Fraction(text) if re.fullmatch(r"-?\d{1,12}(?:\.\d{1,20})?(?:[eE][-+]?\d\d?)?", text) else None


def _shown_as(title: str) -> str:
    """'Real', for Moodle's 'Quiz: Week 3 (Real)'."""
    match = re.fullmatch(_MOODLE.column, title)
    return match["shown"] if match else ""


def _layout(table: Table, headings: Sequence[str]) -> Layout:
    if find(headings, "worksheet maximum", "worksheet unlocked", "worksheet modified"):
        return _WORKSHEET
    if find(headings, "downloaded") or any(
        _shown_as(title) in ("Real", "Percentage") or (": " in title and means(_shown_as(title), "real", "not points"))
        for title in headings
    ):
        return _MOODLE
    if any(heading(row.get(0)) == "assignment name" for row in table.above):
        return _POWERSCHOOL
    return next((one for one in _SHAPED if any(re.fullmatch(one.sign, title) for title in headings)), _PLAIN)


def _places(table: Table, headings: Sequence[str], layout: Layout, wanted: str) -> list[int]:
    """The columns that go by this name."""
    name = " ".join(unicodedata.normalize("NFKC", wanted).casefold().split())
    if layout is _WORKSHEET and (found := find(headings, "worksheet grade")):
        return found  # it is about one assignment, whatever that is called
    if layout is _POWERSCHOOL and any(row.get(1).casefold() == name for row in table.above):
        name = "score"
    names = {place: m["name"] for place, title in enumerate(headings) if (m := re.fullmatch(layout.column, title))}
    found = [place for place, own in names.items() if name in (own.casefold(), own.casefold().partition(": ")[2])]
    found = [place for place, title in enumerate(headings) if title.casefold() == name] or found
    if not found and not names:
        raise InputError(f"there is no column '{wanted}'. Create the assignment in your LMS, then export again.")
    if not found or not name:
        raise unknown("column", wanted, names.values())
    return found


def _in_points(table: Table, headings: Sequence[str], found: list[int]) -> list[int]:
    """Moodle imports every number as points, whatever its column shows."""
    found = [place for place in found if heading(_shown_as(headings[place])) != "feedback"] or found
    points = [
        place
        for place in found
        if not means(_shown_as(headings[place]), "not points")
        and not any(row.get(place).endswith("%") for row in table.rows)
    ]
    if not points:
        raise InputError(
            f"'{headings[found[0]]}' shows percentages or letters, but Moodle imports every number as points, so the "
            'grades would be wrong. Export again with only Real ticked under "Grade export display types".'
        )
    return [place for place in points if means(_shown_as(headings[place]), "real")] or points


def mark_column(table: Table, wanted: str) -> MarkColumn:
    """The column for the assignment with this name, or this whole heading."""
    headings = [" ".join(unicodedata.normalize("NFKC", cell).split()) for cell in table.header.cells]
    layout = _layout(table, headings)
    found = _places(table, headings, layout, wanted)
    if layout is _MOODLE:
        found = _in_points(table, headings, found)
    if len(found) > 1:
        raise InputError(
            f"'{wanted}' could be {' or '.join(repr(headings[p]) for p in found)}. Give the whole heading."
        )
    place = found[0]
    match = re.fullmatch(layout.column, headings[place])
    stated = [
        (match.groupdict().get("most") if match else None) or "",
        *(row.get(place) for row in table.rows if find(row.cells, "maximum row")),
        *(row.get(1) for row in table.above if layout is _POWERSCHOOL and means(row.get(0), "maximum row")),
    ]
    beside = [heading(f"{headings[place]} max points"), "max points"]
    maxima = [at for word in beside for at, title in enumerate(headings) if heading(title) == word]
    most = next(filter(None, map(mark_value, stated)), None)
    return MarkColumn(layout, place, most, next(iter(maxima + find(headings, "worksheet maximum")), None))
