"""Reads a vector or a matrix. Its shape is known, and may settle what a comma or a space means.

array = {name LINK} value {LINK value}            x = (1/2, 2) = (0.5, 2)
value = [factor] "(" rows ")" ["^T"] [tail]       (1/89)(74, 179)ᵀ
      | rows | name "=" number {"," name "=" number}
rows  = row {";" row} | "(" row ")" {"(" row ")"}
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.answers import pieces
from grader.answers.characters import folded, plain_characters
from grader.answers.context import Context
from grader.answers.numbers import Reading
from grader.answers.pieces import COMMAS, LINK, ROWS
from grader.answers.unreadable import Unreadable

Grid = list[list[str]]

_SPACE = re.compile(r"(?<=[^-+*/^·=√,$£€ ]) (?=[-+]?[$£€]?(?:[\d(√]|\.\d|sqrt))")  # '7 -31' is two, '7 - 31' is one
_TRANSPOSED = re.compile(r"\^ ?\(?[Tt]\)?|T\b|'|transposed?")
_ANGLED = re.compile(r"<([^<>]*)>")
_WORDS_FIRST = re.compile(r"((?:[^\W\d]{2,} )+)(.*)", re.DOTALL)
_ENTRY_NAME = re.compile(r"(?:^|(?<=[\s,;(]))([^\W\d_][\u0300-\u036f]?_?\d{0,2}) ?=")
_AFTER_AN_ENTRY = re.compile(r"(?:[\s,;]|\band\b)+$")
_VALUE = re.compile(r"(?<![\w^-])(?<!\^\()-?\d")  # a digit that is no subscript or power
_FORMULA = re.compile(r"(?:[ATbepx\u0302]|[-^*·'() 1])+")  # the working in x = (AᵀA)⁻¹Aᵀb = (1, 2)
_OR = re.compile(r"\bor\b")
_TAIL = re.compile(r"/ ?\d+|[^\d(),;]*")  # a divisor, or a unit
_FACTOR = re.compile(r"[-+]?[\d.,/()√ ]*")


class Shape(NamedTuple):
    """What is asked for. A vector has no `width`, and may be typed as a row or as a column."""

    symbols: tuple[str, ...]  # of the entries, row by row
    width: int = 0

    def fits(self, grid: Grid) -> bool:
        size, widths = len(self.symbols), set(map(len, grid))
        is_a_list = len(grid) == 1 or widths == {1}
        return sum(map(len, grid)) == size and (is_a_list if self.width in (0, 1, size) else widths == {self.width})

    def refusal(self) -> Unreadable:
        size = len(self.symbols)
        if self.width:
            return Unreadable("matrix-shape", f"{size // self.width} × {self.width}")
        return Unreadable("vector-length", str(size))


def read_array(typed: str, shape: Shape, context: Context) -> tuple[Reading, ...]:
    """The entries, row by row."""
    text = _ANGLED.sub(r"(\1)", pieces.plain(typed))
    if pieces.outside_brackets(_OR, text):
        raise Unreadable("two-values")
    entries = _named_entries(text, shape, context) or _chain(text, shape, context)
    return tuple(pieces.number(entry, context) for entry in entries)


def _key(name: str) -> str:
    """The same for AᵀA, A^T A and A'A, and for x̂ and x-hat."""
    spelt = re.sub(r"(?<=[A-Z])'|transpose", "T", plain_characters(name))
    return re.sub(r"hat|[-\s^_*·()]", "", folded(spelt))


def _named_entries(text: str, shape: Shape, context: Context) -> list[str]:
    """'x2 = 5, x1 = 3' is (3, 5). Nothing, unless several entries are named."""
    before, *rest = _ENTRY_NAME.split(pieces.unbracketed(text))
    names, values = list(map(_key, rest[::2])), [_AFTER_AN_ENTRY.sub("", value) for value in rest[1::2]]
    if len(names) < 2 or shape.width > 1 or not all(values):
        return []
    pieces.check_wording(before.rstrip(": "), context)
    size = len(shape.symbols)
    if len(names) != size:
        raise shape.refusal()
    numbered = [[f"{letter}{place + 1}" for place in range(size)] for letter in (_key(context.symbol), "x")]
    own = list(map(_key, shape.symbols))
    unknowns = [list("xyz"[:size])] if "solution" in context.names else []
    for order in (own, *numbered, *unknowns):
        if sorted(order) == sorted(names) and len(set(order)) == size:
            return [values[names.index(name)] for name in order]
    raise Unreadable("entry-names")


def _chain(text: str, shape: Shape, context: Context) -> list[str]:
    """Each entry as a chain of its own, so that the grammar checks that the sides agree."""
    *earlier, last = pieces.split(LINK, text)
    is_named = False
    while earlier and not _VALUE.search(earlier[0]):
        name = earlier.pop(0)
        if not (is_named and _FORMULA.fullmatch(name)):
            _check_name(name, shape, context)
        is_named = True
    sides = [_entries(side, shape, context) for side in (*earlier, last)]
    return [" = ".join(entry) for entry in zip(*sides, strict=True)]


def _check_name(name: str, shape: Shape, context: Context) -> None:
    """The array's own symbol, its entries' symbols, anything that the prompt calls it, or words."""
    key = _key(name)
    listed = ",".join(f"{_key(context.symbol)}{place + 1}" for place in range(len(shape.symbols)))
    is_in_prompt = len(key) > 1 and key in map(_key, context.prompt.replace("=", " ").split())
    if key not in (_key(context.symbol), listed, ",".join(map(_key, shape.symbols))) and not is_in_prompt:
        pieces.check_wording(name, context)


def _entries(text: str, shape: Shape, context: Context) -> list[str]:
    if (worded := _WORDS_FIRST.fullmatch(text)) and "sqrt" not in worded[1]:
        pieces.check_wording(worded[1], context)
        text = worded[2]
    grid = next(filter(shape.fits, _grids(text)), None)
    if grid is None:
        raise shape.refusal()
    return [entry for row in grid for entry in row]


def _grids(text: str) -> Iterator[Grid]:
    """Each way to cut the text into rows of entries, the likeliest first."""
    for before, inside, after in pieces.groups(text):
        factor = before.rstrip("*· ")
        is_transposed = _TRANSPOSED.match(after)
        tail = after[is_transposed.end() :].strip() if is_transposed else after
        if _is_factor(factor) and _TAIL.fullmatch(tail):
            for grid in _rows(inside):
                rows = zip(*grid, strict=True) if is_transposed and len(set(map(len, grid))) == 1 else grid
                yield [[_scaled(factor, entry, tail) for entry in row] for row in rows]
    yield from _rows(text)


def _is_factor(text: str) -> bool:
    """One number or none, and not earlier entries: the '7,' of '7, (1/2)'."""
    is_whole = bool(_FACTOR.fullmatch(text)) and not text.endswith((",", "/"))
    return is_whole and all(len(row) == 1 for grid in _rows(text) for row in grid)


def _scaled(factor: str, entry: str, tail: str) -> str:
    """An entry with what stands outside the brackets: a factor, a divisor or a unit."""
    if factor or tail.startswith("/"):
        entry = f"({ {'': '1', '-': '-1', '+': '1'}.get(factor, factor) })*({entry})"
    return f"{entry} {tail}".strip()


def _rows(text: str) -> Iterator[Grid]:
    insides = [inside for _, inside, _ in pieces.groups(text)]
    is_nested = insides and not re.search(r"[^\s,;]", _without_groups(text))
    rows: Sequence[str] = insides if is_nested else [row.rstrip(",") for row in pieces.split(ROWS, text) if row]
    has_spaced_commas = any(pieces.outside_brackets(COMMAS[0], row) for row in rows)
    for between in (COMMAS[0], *([] if has_spaced_commas else [_SPACE]), COMMAS[1]):
        grid = [[pieces.unbracketed(entry) for entry in pieces.split(between, row)] for row in rows]
        if all(entry and not pieces.outside_brackets(ROWS, entry) for row in grid for entry in row):
            yield grid
    if is_nested and len(insides) == 1:
        yield from _rows(insides[0])


def _without_groups(text: str) -> str:
    return "".join(match[0] for match in pieces.outside_brackets(re.compile(r"[^()]"), text))
