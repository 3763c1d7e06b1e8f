"""Turns what is pasted from a spreadsheet into a problem's columns, and back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest

from grader.errors import InputError
from grader.importing.points import Dataset, read_dataset, typed_dataset
from grader.maths import exact
from grader.problems.kind import Kind
from grader.problems.periods import read_period
from grader.tables.reading import ColumnsNeeded, Upload
from grader.web.builder.draft import Table

MAX_PASTE = 10_000
_NAME = "Your data"
_STAND_IN = 987_654_321_000
_MAYBE_LABEL = re.compile(
    r"\b(?:\d{4}[ -]?Q\d|[^\W\d_]+\.?[ -]\d{4}|Q\d[ -]\d{4}|\d{4}-\d\d|[^\W\d_])\b", re.IGNORECASE
)
_NAME_AND_UNIT = re.compile(r"(.*?)\s*(?:[(\[](.*)[)\]])?", re.DOTALL)


def as_pasted(table: Table, kind: Kind) -> str:
    columns = [value if isinstance(value := table.get(name, []), list) else [value] for name in kind.columns]
    rows = [kind.columns, *zip_longest(*columns, fillvalue="")] if any(columns) else []
    return "\n".join("\t".join(map(str, row)) for row in rows)


def read_pasted(text: str, kind: Kind) -> Table:
    """The columns by their keys; and from a heading such as Mass (kg), a name and a unit."""
    if len(text) > MAX_PASTE:
        raise InputError(f"{_NAME}: that is far more than a sheet can print. Copy only the cells that you need.")
    labels: dict[exact.Exact, str] = {}

    def stand_in(match: re.Match[str]) -> str:
        """A quarter, a month or the missing k passes through the reader of numbers as a number."""
        if match[0].lower() != kind.placeholder and not ("x" in kind.raw and read_period(match[0])):
            return match[0]
        labels[number := _STAND_IN + len(labels)] = match[0]
        return str(number)

    dataset = _dataset(_MAYBE_LABEL.sub(stand_in, text), kind.columns)
    table: Table = {
        name: [labels.get(value) or (int(value) if value == int(value) else exact.text(value)) for value in values]
        for name, values in dataset.columns.items()
    }
    for letter in dataset.headings.keys() & {"x", "y"}:
        heading = re.sub(r"\d+", lambda digits: labels.get(int(digits[0][:20]), digits[0]), dataset.headings[letter])
        match = _NAME_AND_UNIT.fullmatch(heading)
        assert match
        table |= {f"{letter}_name": match[1], f"{letter}_unit": "" if match[2] == letter else match[2] or ""}
    return table


def _read(text: str, names: Sequence[str]) -> Dataset:
    return read_dataset(Upload(_NAME, text.encode(), "utf-8"), names)


def _dataset(text: str, names: Sequence[str]) -> Dataset:
    if text.lstrip().startswith("(") and "\t" not in text:
        return typed_dataset(text, names)
    try:
        return _read(text, names)
    except ColumnsNeeded:
        rows = [line.split("\t" if "\t" in text else ";" if ";" in text else None) for line in text.strip().split("\n")]
        if len(rows) == len(names) < len(rows[0]):  # a row for each, with no headings
            return _read(
                "\n".join("\t".join(c.strip(" ,") for c in cells) for cells in zip_longest(*rows, fillvalue="")), names
            )
        wanted = " and ".join(names)
        raise InputError(
            f"{_NAME}: paste just {len(names)} columns of numbers, or head the right ones {wanted}."
        ) from None
    except InputError:
        with suppress(InputError):  # as when a point is typed, with a space, under pasted ones
            return typed_dataset(text, names)
        raise
