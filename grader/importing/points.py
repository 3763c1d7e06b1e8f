"""Reads a user's own points, from a table or as typed."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from grader.errors import InputError, located
from grader.importing.headings import means
from grader.importing.values import is_value, read_values
from grader.maths.exact import Exact
from grader.tables.reading import ColumnsNeeded, Row, Table, Upload, heading, read_tables

_LIKE_A_VALUE = re.compile(r"\W{0,2}\d[\d\W]*")  # also 2019-01 and 0-10, so that the error can name them
_UNSPLIT = re.compile(r".*\d[;\t|].*|.*[;\t|]\W?\d.*|[-\d.]+ +[-\d.]+")  # the mark of a wrong separator
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_POINT_NAME = re.compile(
    r"(?<![\w.])[^\W\d]\w{0,2}['′]?\s*[=:]?\s*(?=\()"
)  # the A of A(1, 2), or the P1 = of P1 = (1, 2)
_SERIES = re.compile(r"(?P<name>[^\W\d](?:\w|\s(?=[^\W\d]))*(?:\s*\([^\W\d][^()]*\))?)?[\s:=|,;]*(?P<values>.*)")


class Dataset(NamedTuple):
    columns: dict[str, tuple[Exact, ...]]
    headings: dict[str, str]


def _is_numeric(cell: str) -> bool:
    return is_value(cell) or bool(_LIKE_A_VALUE.fullmatch(cell.strip()))


def _is_point(cells: Sequence[str]) -> bool:
    is_unsplit = any(_UNSPLIT.fullmatch(cell[:100].strip()) and not is_value(cell) for cell in cells)
    return sum(map(_is_numeric, cells)) > 1 and not is_unsplit


def _named_places(cells: Sequence[str], names: Sequence[str], chosen: dict[str, str]) -> dict[str, int]:
    """By the chosen heading; or else x is under 'x', 'Price (x)' or 'x in cm', in that order."""
    words = [heading(cell[:100]) for cell in cells]
    places = {name: words.index(heading(title)) for name, title in chosen.items() if heading(title) in words}
    for name in (name for name in names if name not in chosen):
        found = [
            *(at for at, word in enumerate(words) if word in (("w", "weight", "weights") if name == "w" else (name,))),
            *(at for at, cell in enumerate(cells) if re.search(rf"[(\[] ?{name} ?[)\]]|[,:] {name}$", cell.lower())),
            *(at for at, word in enumerate(words) if name != "w" and word.startswith(f"{name} ")),
        ]
        if free := [at for at in found if at not in places.values()]:
            places[name] = free[0]
    return places


def read_dataset(upload: Upload, names: Sequence[str], chosen: dict[str, str] | None = None) -> Dataset:
    """The columns headed by `names` or by the `chosen` headings; or else the columns of numbers, in order."""
    chosen = chosen or {}

    def header_score(cells: list[str]) -> int:
        return 2 if {"x", "y"} <= _named_places(cells, names, chosen).keys() else int(_is_point(cells))

    wanted = "columns headed " + " and ".join(chosen.get(name, name) for name in names)
    table = read_tables(upload, header_score, f"{wanted}, or two columns of numbers")[0]
    with located(table.source):
        header, rows = (table.header, table.rows) if header_score(table.header.cells) == 2 else _split(table)
        words = "row", "column"
        if header is None and _runs_across(rows):
            across = enumerate(zip_longest(*(row.cells for row in rows), fillvalue=""), 1)
            header, *rows = (Row(number, list(cells)) for number, cells in across if "".join(cells).strip())
            words = "column", "row"
        rows = _without_footer(rows)
        for row in rows:
            if row.is_wider_than(header or table.header):
                raise InputError(f"row {row.number} has more cells than the first. Look for a comma inside a number.")
        places = _places(header or Row(0, []), rows, names, chosen, wanted)
        headings = {
            name: text for name, place in places.items() if header and heading(text := header.get(place)) != name
        }
        return Dataset(read_values(rows, places, words, table.layout.separator if table.layout else ""), headings)


def _split(table: Table) -> tuple[Row | None, list[Row]]:
    """The headings, if any, and the rows, of a table that was found by its first row of numbers."""
    first = table.header
    filled = [place for place, cell in enumerate(first.cells) if _is_numeric(cell)]

    def worded(row: Row) -> int:
        return sum(any(map(str.isalpha, row.get(place))) for place in filled)

    if table.rows and worded(first) == len(filled) and not worded(table.rows[0]):  # 2019 sales, 2020 sales
        return first, table.rows
    # A row above with a number in it is a faulty point, not a heading.
    wide = [row for row in table.above if len(row.cells) > filled[-1]]
    faulty = [row for row in wide if any(_LIKE_A_VALUE.fullmatch(row.get(place)) for place in filled)]
    header = next((row for row in reversed(wide) if row not in faulty and all(map(row.get, filled[-2:]))), None)
    return header, [*(row for row in faulty if not header or row.number > header.number), first, *table.rows]


def _without_footer(rows: list[Row]) -> list[Row]:
    """Totals, and a note such as the source, are not points."""

    def is_footer(row: Row) -> bool:
        first, *others = (cell for cell in row.cells if cell.strip())
        return means(first, "summary") or not (others or _is_numeric(first))

    end = len(rows)
    while end and is_footer(rows[end - 1]):
        end -= 1
    return rows[:end]


def _runs_across(rows: list[Row]) -> bool:
    """Whether each row is a series with its name first, as in: Year, 2015, 2016, 2017."""
    used = [at for at in range(len(rows[0].cells)) if any(row.get(at) for row in rows[:50])]
    return len(rows) < len(used) and not any(_is_numeric(row.get(used[0])) for row in rows)


def _places(header: Row, rows: list[Row], names: Sequence[str], chosen: dict[str, str], wanted: str) -> dict[str, int]:
    named = _named_places(header.cells, names, chosen)
    if named.keys() >= set(names):
        return {name: named[name] for name in names}
    if chosen.keys() - named.keys() or {"x", "y"} <= named.keys():
        raise ColumnsNeeded(f"this model needs {wanted}.")
    sample = rows[:50]
    width = max((len(row.cells) for row in sample), default=0)
    numeric = [at for at in range(width) if 2 * sum(_is_numeric(row.get(at)) for row in sample) >= len(sample)]
    counting = [str(count) for count in range(1, len(sample) + 1)]
    dates = {at for at in numeric if not any(is_value(row.get(at)) for row in sample)}
    serials = {at for at in numeric if means(header.get(at), "serial") and [row.get(at) for row in sample] == counting}
    for spare in (dates, serials):
        if len(kept := [at for at in numeric if at not in spare]) >= len(names):
            numeric = kept
    fixed = {name: at for name, at in named.items() if name in chosen or heading(header.get(at)) == name}
    free, unnamed = [at for at in numeric if at not in fixed.values()], [name for name in names if name not in fixed]
    if len(free) != len(unnamed):
        raise ColumnsNeeded(
            f"it has {len(numeric)} columns of numbers, so it needs {wanted}; or name them with --x and --y."
        )
    places = fixed | dict(zip(unnamed, free, strict=True))
    for name in named.keys() - {"w"}:
        if named[name] != places[name]:  # Age (y) may be in years
            raise ColumnsNeeded(f"'{header.get(named[name])}' may or may not be {name}. Name both with --x and --y.")
    return {name: places[name] for name in names}


def typed_dataset(text: str, names: Sequence[str]) -> Dataset:
    """Points such as (1, 2) (3, 4); {A(1, 2), B(3, 4)}; 1,2 3,4; one a line; or a row of x over a row of y."""
    lines = [bare for line in text.splitlines() if (bare := line.strip().strip("|").strip()).strip("-:| ")]
    points = _from_series(lines, names) or list(map(_cells, _typed_points("\n".join(lines), names)))
    for number, cells in enumerate(points, 1):
        if len(cells) != len(names):
            typed = ", ".join(cells)[:40]
            raise InputError(f"point {number}, '{typed}', should have {len(names)} values: {', '.join(names)}.")
    rows = [Row(number, cells) for number, cells in enumerate(points, 1)]
    return Dataset(read_values(rows, {name: place for place, name in enumerate(names)}, ("point", "column")), {})


def _cells(text: str) -> list[str]:
    text = text.strip()
    return re.split(r"\s*[;\t|]\s*" if re.search(r"[;\t|]", text) else r"\s*,\s+|\s+,?" if " " in text else ",", text)


def _typed_points(text: str, names: Sequence[str]) -> list[str]:
    if points := _BRACKETED.findall(text):
        if re.sub(r"and|[\s,;.&{}()\[\]]", "", _BRACKETED.sub("", _POINT_NAME.sub("", text))):
            raise InputError("put every point in brackets, or none.")
        return points
    lines = [line for line in text.splitlines() if heading(line) != " ".join(names)]
    return re.split(r"[;\s]+", re.sub(r",\s+", ",", lines[0]).strip("; ")) if len(lines) == 1 else lines


def _from_series(lines: Sequence[str], names: Sequence[str]) -> list[list[str]]:
    """The points of a table that runs across, as "x: 1, 2, 3" over "y: 4, 6, 7" does. No points if it does not."""
    if len(lines) == 1:
        lines = re.split(r"[;,\s]\s*(?=[^\W\d]\w?\s*[=:])", lines[0], maxsplit=len(names))
    found = [match for line in lines if (match := _SERIES.fullmatch(line))]
    if len(found) != len(names):
        return []
    titles = [match["name"] or "" for match in found]
    texts = [re.sub(r"^[(\[{]([^()\[\]]*)[)\]}]$", r"\1", match["values"].rstrip(" ,;.")) for match in found]
    series, places = list(map(_cells, texts)), _named_places(titles, names, {})
    is_named = len(places) == len(names)
    if any(_BRACKETED.search(text) for text in texts):
        return []
    # Rows with no names could be points instead: "1 2" over "3 4", or "1,2 3,4 5,6" over "7,8 9,9 10,11".
    is_short, has_commas = min(map(len, series)) <= len(names), any("," in cell for row in series for cell in row)
    if not is_named and (is_short or (has_commas and not all(titles))):
        return []
    rest = iter(at for at in range(len(names)) if at not in places.values())
    series = [series[places[name] if name in places else next(rest)] for name in names]
    for name, row in zip(names, series, strict=True):
        if len(row) != len(series[0]):
            raise InputError(f"the row of {names[0]} has {len(series[0])} values, but that of {name} has {len(row)}.")
    return list(map(list, zip(*series, strict=True)))
