"""Students: reading a class list, and recognising a student in any other table."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from grader.errors import InputError, located
from grader.tables.reading import Row, Table, Upload, heading, read_tables

MAX_STUDENTS = 20_000
_MAX_FIELD = 200

# Header words for each thing that a table can say about a student, the most trusted first.
_ROLES = {
    "id": (
        r"(?:sis user|student|pupil|learner|candidate|org ?defined|your(?: student)?) ?(?:id|number|no|nr)(?: number)?",
        r"id number|(?:roll|reg|registration|admission|enrol+ment|index|matric(?:ulation)?) (?:no|number|id)",
        r"id|sid|user ?id|matrikelnummer|id nummer|matricula|matrícula|matricule|学号|学籍番号",
    ),
    "username": (r"user ?name|(?:sis )?login(?: id)?|net ?id|benutzername|anmeldename|nombre de usuario",),
    "email": (r"(?:(?:student|your|school) )?e ?mail(?: address| id| adresse)?|adresse (?:e mail|de courriel)"
              r"|(?:dirección de )?correo(?: electrónico)?|courriel",),
    "other": (r"identifier|integration id",),
    "name": (r"(?:(?:full|student|student s|pupil|your) )?name|student|nom|nombre|nome|vollständiger name|姓名|氏名",),
    "first": (r"first ?name|given name|forename|vorname|prénom",),
    "last": (r"last ?name|surname|family name|nachname|apellidos?(?: s)?",),
    "section": (r"sections?|class|groups?|period|set|klasse|grupo|groupe",),
}  # fmt: skip
_IDENTIFYING = ("id", "username", "email", "other")
_CONTROL = re.compile("[\x00-\x1f\ufdd0-\ufdef]")
_NOT_STUDENTS = re.compile(r"points possible|student test|test student|.*previewuser")


class Student(NamedTuple):
    id: str
    name: str = ""
    section: str = ""
    aliases: Sequence[str] = ()  # email, username and any other id

    @property
    def shown(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Columns:
    """Where a table says who each row is about."""

    def __init__(self, header: Sequence[str], numbers_responses: bool = False) -> None:
        """`numbers_responses`: a first column headed ID counts the rows, as in Microsoft Forms."""
        words = [heading(cell) if len(cell) < 100 else "" for cell in header]
        self.roles = {
            role: [place for pattern in patterns for place, word in enumerate(words) if re.fullmatch(pattern, word)]
            for role, patterns in _ROLES.items()
        }
        if numbers_responses:
            self.roles["id"] = [place for place in self.roles["id"] if (place, words[place]) != (0, "id")]
        self.identifying = [place for role in _IDENTIFYING for place in self.roles[role]]
        self.known = {place for places in self.roles.values() for place in places}

    def identifiers(self, row: Row) -> list[str]:
        found = (row.get(place).lstrip("#'") for place in self.identifying)
        return list(dict.fromkeys(text for text in found if text and text.lower() != "anonymous"))

    def first(self, role: str, row: Row) -> str:
        return " ".join(_CONTROL.sub(" ", next(filter(None, map(row.get, self.roles[role])), "")).split())

    def name(self, row: Row) -> str:
        first, last, whole = (self.first(role, row) for role in ("first", "last", "name"))
        return f"{first} {last or whole}".strip() if first else f"{whole} {last}".strip()

    def is_placeholder(self, row: Row) -> bool:
        """Whether the row is an LMS's own: its maximum points, its posting policy or its test student."""
        name = self.name(row)
        return any(_NOT_STUDENTS.fullmatch(heading(text)) for text in (name, *self.identifiers(row))) or not (
            name or self.identifiers(row)
        )


def header_score(cells: list[str]) -> int:
    columns = Columns(cells)
    return len(columns.known) if columns.identifying or columns.roles["name"] else 0


def copies(count: int) -> list[Student]:
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(f"the number of copies must be from 1 to {MAX_STUDENTS:,}.")
    return [Student(str(number)) for number in range(1, count + 1)]


def read_roster(upload: Upload) -> list[Student]:
    students: dict[str, tuple[Student, int]] = {}
    tables = read_tables(upload, header_score, "a column headed id, email or username")
    for table in [table for table in tables if Columns(table.header.cells).identifying] or tables:
        with located(table.source):
            for student, row in _students(table):
                _, first_row = students.setdefault(folded(student.id), (student, row))
                if students[folded(student.id)][0] is not student:
                    raise InputError(f"rows {first_row} and {row} have the same id, '{student.id}'.")
                if len(students) > MAX_STUDENTS:
                    raise InputError(f"it lists more than the limit of {MAX_STUDENTS:,} students.")
    if not students:
        raise InputError(f"{upload.name}: it lists no students below its header.")
    return [student for student, _ in students.values()]


def _students(table: Table) -> Iterable[tuple[Student, int]]:
    columns = Columns(table.header.cells)
    if not columns.identifying:
        raise InputError("it needs a column headed id, email or username, since names can repeat.")
    for row in table.rows:
        if columns.is_placeholder(row):
            continue
        identifiers, name = columns.identifiers(row), columns.name(row)
        if not identifiers:
            raise InputError(f"row {row.number} ({name}) has no id.")
        if "".join(row.cells[len(table.header.cells) :]).strip():
            raise InputError(f"row {row.number} has more cells than the header. Put quotes around a name with a comma.")
        student = Student(identifiers[0], name, columns.first("section", row), tuple(identifiers[1:]))
        if max(map(len, (*identifiers, name, student.section))) > _MAX_FIELD or not student.id.isprintable():
            raise InputError(f"row {row.number} has an id or name that spans lines or is over {_MAX_FIELD} characters.")
        yield student, row.number


def folded(identifier: str) -> str:
    return unicodedata.normalize("NFKC", identifier).strip().casefold()


def _without_zeros(identifier: str) -> str:
    """An id as a spreadsheet leaves it after taking it for a number."""
    digits = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", identifier)
    return digits[1] if digits else identifier


class Directory:
    """Finds students by id, email or username. It never guesses between two."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._students = list(students)
        self._ids = {folded(student.id): student.id for student in self._students}
        self._unpadded: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        for student in self._students:
            for identifier in (student.id, *student.aliases):
                text = folded(identifier)
                self._aliases[text].add(student.id)
                if text.startswith("0"):
                    self._unpadded[_without_zeros(text)].add(student.id)

    @cached_property
    def _without_email(self) -> set[str]:
        return {s.id for s in self._students if not any("@" in text for text in (s.id, *s.aliases))}

    def _candidates(self, identifier: str, zeros_kept: bool) -> set[str]:
        text = folded(identifier)
        found = {self._ids[text]} if text in self._ids else self._aliases.get(text, set())
        if found and (zeros_kept or text not in self._unpadded):
            return found
        bare = _without_zeros(text)
        found = found | self._aliases.get(bare, set()) | self._unpadded.get(bare, set())
        if not found and "@" in text:  # a school address, for a roster of usernames
            found = self._aliases.get(text.partition("@")[0], set()) & self._without_email
        return found

    def find(self, identifiers: Sequence[str], zeros_kept: bool = False) -> list[str]:
        """The ids of the students that these could mean. `zeros_kept`: the table has leading zeros."""
        matches = [found for text in identifiers if (found := self._candidates(text, zeros_kept))]
        return sorted(set.intersection(*matches) or set.union(*matches)) if matches else []


def newcomers(enrolled: Sequence[Student], roster: Sequence[Student]) -> list[Student]:
    """Those who are new. A roster saved again may have lost its leading zeros, or name the same people by email."""
    known, listed = Directory(enrolled), {folded(student.id) for student in roster}
    return [
        student
        for student in roster
        if not any(
            folded(found) == folded(student.id) or folded(found) not in listed
            for found in known.find([student.id, *(alias for alias in student.aliases if "@" in alias)])
        )
    ]
