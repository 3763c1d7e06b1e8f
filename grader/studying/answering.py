"""The answer form that practice and assignments share."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from grader.answers import MAX_LENGTH, Unreadable, read_cell
from grader.classroom.assignment import Assignment
from grader.documents.pictures import needs_table
from grader.documents.solution import Maths, cell_text, scratch_columns
from grader.errors import InputError
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.marking.answer_types.written import LONGEST_WRITTEN
from grader.marking.context import context_of
from grader.marking.feedback import why_unreadable
from grader.marking.marker import Mark, echo, is_blank
from grader.marking.policy import BLANK
from grader.maths import printing
from grader.maths.dialects import MATHML, PLAIN
from grader.maths.exact import Exact
from grader.maths.precision import Precision
from grader.problems.problem import Part, Problem
from grader.problems.wording import plain
from grader.studying.page import Posted


class Cell(NamedTuple):
    text: str
    name: str = ""  # of its input, if it is one to fill in
    description: str = ""
    is_wrong: bool = False


class Scratch(NamedTuple):
    """The optional working table."""

    headers: list[Maths]
    rows: list[list[Cell]]  # the last holds the totals

    @property
    def is_used(self) -> bool:
        return any(cell.name and cell.text for row in self.rows for cell in row)


def clean(text: str, most: int = MAX_LENGTH + 1) -> str:
    return text.replace("\x00", "").replace("\r\n", "\n").strip()[:most]


def posted_answers(problem: Problem, posted: Posted) -> dict[str, str]:
    def typed(part: Part) -> str:
        text = posted.get(part.label, "")
        return clean(text, LONGEST_WRITTEN) if type_of(problem, part).input is Input.LINES else clean(text)

    return {part.label: text for part in problem.parts if not is_blank(text := typed(part))}


def with_no_teacher(marks: list[Mark]) -> list[Mark]:
    """Where nobody marks on paper, a line that was not drawn is simply no answer."""
    return [mark if mark.typed else mark._replace(status=BLANK) for mark in marks]


def _reading(assignment: Assignment, problem: Problem, part: Part, typed: str) -> tuple[bool, str]:
    phrases = assignment.bank.phrases(problem)
    try:
        readings = echo(problem, part, typed, assignment.bank.vocabulary)
    except Unreadable as error:
        return False, plain(why_unreadable(error.cause, error.word, phrases))
    either = f" {phrases['sheet']['or']} ".join(readings).replace("-", "−")
    return True, f"{phrases['sheet']['read-as']} {either}" if either else ""


def unreadable_parts(assignment: Assignment, problem: Problem, typed: Mapping[str, str]) -> dict[str, str]:
    readings = {part.label: _reading(assignment, problem, part, typed.get(part.label, "")) for part in problem.parts}
    return {label: why for label, (is_readable, why) in readings.items() if not is_readable}


def live_reading(assignment: Assignment, problem: Problem, posted: Posted) -> dict[str, object]:
    """How one answer reads as it is being typed, to be sent as JSON. The key plays no part in this."""
    part = next((part for part in problem.parts if part.label == posted["read"]), None)
    if part is None:
        raise InputError("there is no such part.")
    typed, answer = clean(posted.get("text", "")), type_of(problem, part)
    is_readable, text = _reading(assignment, problem, part, typed)
    reading: dict[str, object] = {"readable": is_readable, "text": text}
    if answer.input is Input.GRID and is_readable and not is_blank(typed):  # so that the grid can show it
        context = partial(context_of, problem, part, assignment.bank.vocabulary)
        slope, intercept, _ = answer.read(typed, part, context)[0]
        if max(abs(slope), abs(intercept)) < 10**100:
            reading["line"] = float(slope), float(intercept)
    return reading


def _is_wrong(typed: str, value: Exact) -> bool:
    try:
        return not any(Precision().accepts(number, value) for number in read_cell(typed).values)
    except Unreadable:
        return True


def scratch_table(problem: Problem, posted: Posted, checked: bool = False) -> Scratch | None:
    columns = scratch_columns(problem)
    if not columns or not needs_table(problem):
        return None
    working = problem.working()

    def to_fill(place: int, row: str, description: str, value: Exact) -> Cell:
        name = f"table-{problem.number}-{place}-{row}"
        typed = clean(posted.get(name, ""))
        return Cell(typed, name, description, checked and bool(typed) and _is_wrong(typed, value))

    cells = []
    for place, (column, total) in enumerate(columns):
        symbol = printing.symbol(column.symbol, PLAIN)
        own = [
            to_fill(place, str(row), f"{symbol}, row {row}", value) if column.formula else Cell(cell_text(value))
            for row, value in enumerate(working[column], 1)
        ]
        cells.append([*own, to_fill(place, "total", f"Total of {symbol}", working[total]) if total else Cell("")])
    headers = [Maths(printing.symbol(column.symbol, MATHML)) for column, _ in columns]
    return Scratch(headers, list(map(list, zip(*cells, strict=True))))
