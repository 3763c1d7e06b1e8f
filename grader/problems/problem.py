"""A problem as it was issued. Values are held as the text that is stored, and read when needed."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import NamedTuple

from grader.maths import exact
from grader.maths.formula import Value, Working
from grader.problems import kinds
from grader.problems.kind import Extras, Method, Setup, Style, Variant

# Each given as it is printed: a number such as "1.7", or a column of them.
Data = Mapping[str, str | tuple[str, ...]]


class Part(NamedTuple):
    label: str
    quantity: str
    prompt: str = ""
    points: float = 1
    unit: str = ""
    options: tuple[tuple[int, str], ...] = ()  # as printed: each one's place in its Choice, and its words
    answer: str = ""  # text that earns full marks

    @property
    def lettered_options(self) -> dict[str, str]:
        """The options as a student sees them: {"A": "Steeper", "B": "Flatter"}."""
        return {letter: words for letter, (_, words) in zip(ascii_uppercase, self.options, strict=False)}


class Key(NamedTuple):
    """The right value of a quantity, with an index of the other numbers that are worth a search.

    The index only saves time: without it, the marker searches for every wrong answer. See Standard.slot.
    """

    value: str
    reach: int | None = None  # how many slots from the key a right method can end, if it rounds on the way
    rough: str | None = None  # where it ends if it rounds too roughly, as in "2435 2450"; text loads quickest
    mistaken: str | None = None  # where named mistakes end

    def may_be_rough(self, slot: int) -> bool:
        return self.rough is None or f" {slot} " in f" {self.rough} "

    def may_be_mistaken(self, slot: int) -> bool:
        return self.mistaken is None or f" {slot} " in f" {self.mistaken} "


class Problem(NamedTuple):
    kind: str
    notation: str
    approach: str
    variant: Variant
    data: Data
    text: str
    headings: Mapping[str, str]  # what each column measures
    parts: tuple[Part, ...]
    keys: Mapping[str, Key] = {}  # by quantity; empty in a file that is handed to a student
    grid: bool = False  # whether the sheet has a grid to plot on
    carry: int | None = None  # the decimal places that the sheet says to keep in the working, if it says
    extras: Extras = Extras()
    labels: Mapping[str, tuple[str, ...]] = {}  # printed in place of a given's numbers
    seal: str = ""  # in a file that is handed to a student: see sealing.py

    @property
    def style(self) -> Style:
        return Style(self.notation, self.approach)

    @property
    def method(self) -> Method:
        return kinds.method(self.kind, self.notation, self.approach, self.variant, self.extras)

    @property
    def number(self) -> str:
        return self.parts[0].label[:-1]

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.data)

    def working(self) -> Working:
        return Working(givens_of(self.data))

    def without_index(self) -> "Problem":
        return self._replace(keys={name: Key(key.value) for name, key in self.keys.items()})

    def without_keys(self) -> "Problem":
        return self._replace(keys={}, parts=tuple(part._replace(answer="") for part in self.parts))

    def column(self, name: str) -> tuple[str, ...]:
        """The cells of a column, if the problem has one of that name."""
        cells = self.data.get(name, ())
        return cells if isinstance(cells, tuple) else ()


def fingerprint_of(data: Data) -> str:
    """The same for two problems only if they have the same numbers."""
    return "|".join(" ".join(value) if isinstance(value, tuple) else value for value in data.values())


def data_of(setup: Setup) -> Data:
    def written(value: Value) -> str:
        return value if isinstance(value, str) else exact.text(value)

    return {
        name: tuple(map(written, value)) if isinstance(value, tuple) else written(value)
        for name, value in setup.data.items()
    }


def givens_of(data: Data) -> dict[str, Value]:
    """The data as numbers. A placeholder such as k counts as 0 until it is found."""
    return {
        name: tuple([0 if cell.isalpha() else exact.parse(cell) for cell in value])
        if isinstance(value, tuple)
        else exact.parse(value)
        for name, value in data.items()
    }
