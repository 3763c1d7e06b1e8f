"""Changes some cells of a text table, and leaves every other byte as it was."""

import codecs
import re
from collections.abc import Mapping

from grader.errors import InputError
from grader.tables.reading import TextLayout


def _encoded(text: str, layout: TextLayout, original: bytes) -> bytes:
    if original.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.removeprefix("\ufeff").encode("utf-16-be")
    return text.encode("utf-8" if layout.encoding == "ascii" else layout.encoding, errors="replace")


def with_cells(original: bytes, layout: TextLayout, edits: Mapping[tuple[int, int], str]) -> bytes:
    """`edits` are by row number, from 1, and column, from 0."""
    if _encoded(layout.text, layout, original) != original:
        raise InputError("its text encoding is mixed or damaged. Download it again from your LMS.")
    separator, by_row = layout.separator, dict[int, dict[int, str]]()
    for (row, column), text in edits.items():
        by_row.setdefault(row, {})[column] = text
    cell = rf'(?:"[^"]*")*[^{re.escape(separator)}\r\n]*'
    records = re.finditer(rf"({cell}(?:{re.escape(separator)}{cell})*)(\r\n|\n|\r|\Z)", layout.text)
    lines = []
    for number, (line, ending) in enumerate((record.groups() for record in records), 1):
        if number in by_row:
            cells = re.findall(rf"({cell}){re.escape(separator)}", line + separator)
            quotes_all = all(old.startswith('"') for old in cells if old)
            cells += [""] * (max(by_row[number]) + 1 - len(cells))
            for column, text in by_row[number].items():
                needs_quotes = (
                    quotes_all or cells[column].startswith('"') or re.search(rf'["\r\n{re.escape(separator)}]', text)
                )
                cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
            line = separator.join(cells)
        lines.append(line + ending)
    return _encoded("".join(lines), layout, original)
