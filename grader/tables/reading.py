"""Reads CSV, TSV, xlsx, xls and ods files, and finds the table in each."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from grader.errors import InputError, located
from grader.tables.decoding import ENCODINGS as ENCODINGS
from grader.tables.decoding import decoded as decoded

MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
MAX_CELLS = 5_000_000
MAX_COLUMNS = 2000
_HEADER_WITHIN = 40  # rows from the top, to leave room for titles
_CONTENT = re.compile(r"[^\W_]")
_SEPARATORS = ",;\t| "


class ColumnsNeeded(InputError):
    """A file that could be read if the teacher said which column is which."""


class Upload(NamedTuple):
    """A file's name and contents, from the disk or from a browser, and what the teacher says about it.

    Upload("class.csv", content, encoding="cp1250", columns={"id": "Numer albumu", "1a": "Slope"})
    """

    name: str
    content: bytes
    encoding: str = ""
    columns: Mapping[str, str] = MappingProxyType({})  # a role or a part's label, and its heading

    @classmethod
    def of(cls, path: Path, encoding: str = "", columns: Mapping[str, str] | None = None) -> "Upload":
        with path.open("rb") as file:
            return cls(path.name, file.read(MAX_BYTES + 1), encoding, columns or {})


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def get(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    def is_wider_than(self, header: "Row") -> bool:
        """Whether it has text past the last heading, as 0,61 without quotes gives in a CSV file."""
        return bool("".join(self.cells[len(header.cells) :]).strip())


class TextLayout(NamedTuple):
    text: str
    encoding: str
    separator: str


class Table(NamedTuple):
    source: str
    header: Row
    rows: list[Row]  # below the header, without the empty ones
    layout: TextLayout | None  # None for a workbook
    above: list[Row]


def heading(cell: str) -> str:
    """A header cell as bare lower-case words, so that Student_ID and ' student id: ' are alike."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", cell).casefold()))


def _nonempty(rows: Iterator[list[str]] | Sequence[list[str]]) -> Iterator[Row]:
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row)
        if number > MAX_ROWS or cells > MAX_CELLS:
            raise InputError(f"it has more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
        if len(row) > MAX_COLUMNS and any(row[MAX_COLUMNS:]):
            raise InputError(f"row {number} has more than the limit of {MAX_COLUMNS:,} columns.")
        if _CONTENT.search("".join(row)):  # a ruled line or a fence is as empty as nothing
            yield Row(number, row[:MAX_COLUMNS] if len(row) > MAX_COLUMNS else row)


def parse_text(layout: TextLayout) -> Iterator[list[str]]:
    """The rows of a text file."""
    lines = io.StringIO(layout.text, newline="")
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=layout.separator == " ")
    try:
        yield from reader
    except csv.Error:
        raise InputError(f"line {reader.line_num} cannot be read. Look for a quotation mark left open.") from None


def read_tables(upload: Upload, header_score: Callable[[list[str]], float], wanted: str) -> list[Table]:
    """The table on each sheet that has one.

    Its header is the row that `header_score` rates highest, which also settles the separator.
    `wanted` describes that header, for the error when no row scores above 0.
    """

    @cache
    def score_of(*cells: str) -> float:
        """Cached, since a title with no comma, semicolon or tab is the same row under each separator."""
        return header_score(list(cells))

    def rated(rows: Iterator[Row]) -> tuple[float, Row | None]:
        scored = ((score_of(*row.cells), row) for row in islice(rows, _HEADER_WITHIN))
        return max(scored, key=lambda pair: pair[0], default=(0, None))

    def likeliest(start: TextLayout) -> TextLayout:
        """With the separator that gives the best header. Spaces separate columns only where nothing else does."""

        def merit(layout: TextLayout) -> tuple[float, int]:
            score, row = rated(Row(0, cells[:MAX_COLUMNS]) for cells in parse_text(layout) if any(cells))
            return score, len(row.cells) if row else 0

        *marked, spaced = (start._replace(separator=separator) for separator in _SEPARATORS)
        merits = {layout: merit(layout) for layout in marked}
        best = max(merits, key=merits.__getitem__)
        return best if merits[best][0] or not merit(spaced)[0] else spaced

    with located(upload.name):
        if len(upload.content) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB.")
        if not upload.content.strip():
            raise InputError("the file is empty.")
        sheets: list[tuple[str, list[Row], TextLayout | None]]
        if upload.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from grader.tables.workbooks import read_sheets

            read = read_sheets(upload.content, MAX_CELLS)
            sheets = [
                (upload.name + (f" [{name}]" if len(read) > 1 else ""), list(_nonempty(rows)), None)
                for name, rows in read.items()
            ]
        else:
            text, encoding = decoded(upload.content, upload.encoding)
            layout = likeliest(TextLayout(text[:100_000], encoding, ""))._replace(text=text)
            parsed = list(_nonempty(parse_text(layout)))
            if parsed and "\n" in parsed[-1].cells[-1] and not text.rstrip().endswith('"'):
                raise InputError(f"row {parsed[-1].number} has a quotation mark left open, which hides the rows below.")
            sheets = [(upload.name, parsed, layout)]

        tables = []
        for source, rows, text_layout in sheets:
            score, header = rated(iter(rows))
            if score and header:
                place = rows.index(header)
                has_words = any(cell.strip().isalpha() for cell in header.cells)  # so it may recur on each page
                body = [row for row in rows[place + 1 :] if not (has_words and row.cells == header.cells)]
                tables.append(Table(source, header, body, text_layout, rows[:place]))
        if not tables:
            raise ColumnsNeeded(f"no header row was found. It needs {wanted}.")
        return tables


def likeliest_table(upload: Upload) -> Table:
    """The first table, when none of its headings is known: they are in the first row with the most words."""

    def words(cells: list[str]) -> int:
        return sum(any(map(str.isalpha, cell)) for cell in cells)

    table = read_tables(upload, words, "a row of headings")[0]
    rows = [*table.above, table.header, *table.rows]
    enough = words(table.header.cells)
    place = next(at for at, row in enumerate(rows) if sum(bool(cell.strip()) for cell in row.cells) >= enough)
    return table._replace(above=rows[:place], header=rows[place], rows=rows[place + 1 :])


def headings_in(upload: Upload) -> list[str]:
    """The cells of the likeliest header row, for a teacher to choose from."""
    try:
        cells = likeliest_table(upload).header.cells
    except ColumnsNeeded:
        return []
    return list(dict.fromkeys(" ".join(cell.split()) for cell in cells if cell.strip()))
