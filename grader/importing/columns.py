"""Finds the columns that say who a row is about: as the teacher names them, by heading, or by what they hold."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import takewhile

from grader.classroom.students import Directory
from grader.errors import InputError, located, unknown
from grader.importing.headings import find, means, mentions, subject
from grader.tables.reading import (
    ColumnsNeeded,
    Row,
    Table,
    Upload,
    heading,
    headings_in,
    likeliest_table,
    read_tables,
)

ROLES = ("id", "name", "first", "last", "email", "section")  # those that a teacher can name
_IDENTIFYING = ("id", "username", "email", "other")  # the most trusted first
_SAMPLE = 50  # rows
_CONTROL = re.compile("[\x00-\x1f\ufdd0-\ufdef]")
_EMAIL = re.compile(r"[^@\s,;]{1,64}@[^@\s,;.]+\.[^@\s,;]+")
_FULL_NAME = re.compile(r"[^\W\d_][^\d@_ ]*(?: [^\d@_ ]+){1,4}")
_SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


def check_roles(upload: Upload, labels: Collection[str] = ()) -> None:
    for role in upload.columns:
        if role not in ROLES and role not in labels:
            with located(upload.name):
                raise unknown("column role", role, [*ROLES, *sorted(labels)])


def has_leading_zeros(rows: Iterable[Sequence[str]]) -> bool:
    """Whether any row has an id such as 007, which shows that no spreadsheet has turned the ids into numbers."""
    return any(re.match(r"0\d", text) for identifiers in rows for text in identifiers)


def named_places(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    """Where the headings that the teacher named are: as spelt, or else whatever their case and punctuation."""
    places = {}
    for role, title in named.items():
        found = [at for at, cell in enumerate(header) if cell.split() == title.split()] or [
            at for at, cell in enumerate(header) if heading(cell) == heading(title) != ""
        ]
        if found:
            places[role] = found[0]
    return places


class Columns:
    """Where a table says who each row is about."""

    def __init__(self, header: Sequence[str], named: Mapping[str, str]) -> None:
        """By the headings alone."""
        subjects = [subject(cell) for cell in header]
        self.roles = {"id": find(subjects, "student id", "id number", "id")} | {
            role: find(subjects, role) for role in ("username", "email", "other", "name", "first", "last", "section")
        }
        if find(header, "worksheet maximum") and find(header, "worksheet unlocked"):
            self._give("other", 0)  # Moodle's participant numbers change with each assignment
        chosen = named_places(header, named)
        if "name" in chosen:
            self.roles |= {"first": [], "last": []}
        for role, place in chosen.items():
            self._give(role, place)

    @classmethod
    def of(
        cls,
        table: Table,
        named: Mapping[str, str],
        directory: Directory | None = None,
        taken: Collection[int] = (),
        counts_rows: bool = False,
    ) -> "Columns":
        """By the headings, and then by the contents of the columns that are not `taken`.

        `counts_rows`: a first column headed ID counts the rows, as in Microsoft Forms.
        """
        header, sample = table.header.cells, table.rows[:_SAMPLE]
        for role in named.keys() - named_places(header, named).keys():
            listed = ", ".join(filter(None, map(str.strip, header[:30])))
            raise ColumnsNeeded(f"it has no column '{named[role]}'. Its headings are: {listed}.")
        columns = cls(header, named)
        if counts_rows and "id" not in named and means(header[0], "id"):
            columns._give("", 0)
            taken = {0, *taken}

        def free() -> dict[int, list[str]]:
            places = [at for at in range(len(header)) if at not in taken and at not in columns.known]
            held = {at: [row.get(at) for row in sample if row.get(at)] for at in places}
            return {at: cells for at, cells in held.items() if cells and not mentions(header[at], "someone else")}

        def varied(cells: list[str]) -> bool:
            return 2 * len(set(cells)) > len(cells)

        is_unknown = not columns.identifying
        if not columns.roles["email"]:
            emails = [at for at, cells in free().items() if all(map(_EMAIL.fullmatch, cells)) and varied(cells)]
            columns.roles["email"] = emails if len(emails) == 1 else []
        given = [columns.identifiers(row) for row in sample]
        if directory and "id" not in named and not any(map(directory.find, given)):
            ids = [
                at
                for at, cells in free().items()
                if 2 * sum(bool(directory.find([cell])) for cell in cells) > len(cells)
                # Small numbers could be anything, so they need a heading or the lack of any other id.
                and (is_unknown or mentions(header[at], "about an id") or max(map(len, cells)) > 3 or not any(given))
            ]
            if len(ids) > 1:
                ids = [at for at in ids if mentions(header[at], "about an id")]
            columns.roles["id"][:0] = ids if len(ids) == 1 else []
        if is_unknown and not directory and not any(columns.roles[role] for role in ("name", "first", "last")):
            names = [at for at, cells in free().items() if all(map(_FULL_NAME.fullmatch, cells)) and varied(cells)]
            columns.roles["name"] = names if len(names) == 1 else []
        return columns

    def _give(self, role: str, place: int) -> None:
        """Make this the role's one column, and no other role's."""
        self.roles = {own: [at for at in places if at != place] for own, places in self.roles.items()}
        if role in self.roles:
            self.roles[role] = [place]

    @property
    def identifying(self) -> list[int]:
        return [place for role in _IDENTIFYING for place in self.roles[role]]

    @property
    def known(self) -> set[int]:
        return {place for places in self.roles.values() for place in places}

    def identifiers(self, row: Row) -> list[str]:
        found = [text for place in self.identifying if (text := row.get(place).lstrip("#'"))]
        if shortened := next(filter(_SHORTENED.fullmatch, found), None):
            raise InputError(
                f"row {row.number} has the id {shortened}, which a spreadsheet has shortened, so digits are lost. "
                "Use the file as it was downloaded, or format the column as Text and enter the ids again."
            )
        return list(dict.fromkeys(text for text in found if not means(text, "anonymous")))

    def first(self, role: str, row: Row) -> str:
        text = next(filter(None, map(row.get, self.roles[role])), "")
        return text and " ".join(_CONTROL.sub(" ", text).split())

    def name(self, row: Row) -> str:
        first, last, whole = (self.first(role, row) for role in ("first", "last", "name"))
        if first and last:
            return f"{first} {last}"
        is_complete = f" {first or last} " in f" {whole.replace(',', ' ')} " and whole != (first or last)
        return whole if is_complete else " ".join(filter(None, (first, whole, last)))

    def is_summary(self, row: Row) -> bool:
        """Whether the row holds totals, dates or maxima, with a word such as Average in place of a student."""
        texts = [text for place in self.known if (text := row.get(place))] or [row.get(0)]
        return len(texts) == 1 and means(texts[0], "summary", "date", "maximum row")

    def student_rows(self, table: Table) -> list[Row]:
        """Without an LMS's own rows: its dates, maximum points, averages, posting policy and test student."""

        def is_preamble(row: Row) -> bool:  # Google Classroom's, in any language
            only_first = [place for place in self.known if row.get(place)] == [0] and not self.identifiers(row)
            return only_first and bool(self.roles["first"]) and bool(re.search(r"\d", "".join(row.cells[1:])))

        def is_student(row: Row) -> bool:
            texts = list(filter(None, (self.name(row), *self.identifiers(row))))
            is_test = any(means(text, "test student") or text.endswith("previewuser") for text in texts)
            return bool(texts) and not is_test and not self.is_summary(row)

        return list(filter(is_student, table.rows[len(list(takewhile(is_preamble, table.rows[:3]))) :]))


def student_tables(upload: Upload) -> list[Table]:
    """The tables with a row for each student: a class list or a gradebook."""

    def header_score(cells: list[str]) -> int:
        columns = Columns(cells, upload.columns)
        score = len(columns.known) + 100 * len(named_places(cells, upload.columns))
        has_names = columns.known.difference(columns.roles["section"]) and "@" not in "".join(cells)
        return score if columns.identifying or has_names else 0

    try:
        tables = read_tables(upload, header_score, "a column headed id, email or username")
    except ColumnsNeeded:
        if not headings_in(upload):
            raise
        tables = [likeliest_table(upload)]
    tables = [t for t in tables if len(named_places(t.header.cells, upload.columns)) == len(upload.columns)] or tables
    with located(tables[0].source):
        if any(_EMAIL.fullmatch(cell.strip()) for cell in tables[0].header.cells):
            raise InputError("it has no header row. Add one at the top, with a column headed id, email or username.")
    return tables
