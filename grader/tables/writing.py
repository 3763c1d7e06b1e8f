"""Writes CSV that a spreadsheet opens correctly, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")


def inert(cell: object) -> str:
    """A cell that no spreadsheet will run as a formula."""
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8, marked as such for Excel where any character needs it."""
    output = io.StringIO()
    csv.writer(output).writerows(map(inert, row) for row in rows)
    text = output.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
