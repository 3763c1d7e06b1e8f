"""Answers that are given on a plot: a choice made by eye, and a line drawn on a grid."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.answers import Context, Letters, TypedLine, Unreadable, read_cell, read_line
from grader.answers.unreadable import check_length
from grader.errors import InputError
from grader.marking.answer_types.base import AnswerType, Gap, Input, Verdict
from grader.marking.answer_types.choice import ChoiceAnswer
from grader.marking.answer_types.line import as_factor
from grader.marking.examiner import Examiner
from grader.marking.policy import CORRECT, FOLLOW_THROUGH, INCORRECT, Status
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Working
from grader.maths.precision import Precision
from grader.problems.blocks.pictures import DrawnLine, PlotChoice
from grader.problems.problem import Part

# A small square of a grid is at most this share of the height that the points and their line take up.
_SQUARE = Fraction(1, 14)
_TWO_POINTS = re.compile(
    r"(?:from|through)?\s*\(([^()]*[,;][^()]*)\)\s*[,;]?\s*(?:and|to|&)?\s*\(([^()]*[,;][^()]*)\)\.?", re.IGNORECASE
)


class PlotChoiceAnswer(ChoiceAnswer):
    answers = PlotChoice

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        """Raises InputError if the plot leaves room for doubt, since no option is then the model answer."""
        if not self.asked.is_clear(Working(working.givens)):
            raise InputError(
                f"'{self.asked.name}' has no clear-cut answer in a plot of these points, so a fair answer could be "
                "marked wrong. Ask it as a written part instead: in 'parts', give a name, a prompt and no formula."
            )
        return super().written(working, part, precision)


class Stroke(NamedTuple):
    """A straight line on the grid, and how it was given."""

    slope: Exact
    intercept: Exact
    text: str = ""

    def heights(self, ends: Sequence[Exact]) -> tuple[Exact, ...]:
        return tuple(self.slope * x + self.intercept for x in ends)


class DrawnLineAnswer(AnswerType[DrawnLine, tuple[Stroke, ...]]):
    """Two points, as in (1, 2.5), (6, 9), or an equation. It is judged by its heights at each end of the data."""

    answers = DrawnLine
    input = Input.GRID
    is_marked_on_paper = True

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> tuple[Stroke, ...]:
        check_length(typed)
        if match := _TWO_POINTS.fullmatch(typed):
            (x, y), (to_x, to_y) = points = [_point(inside) for inside in match.groups()]
            if x == to_x:
                raise Unreadable("same-x")
            slope = exact.ratio(to_y - y, to_x - x)
            return (Stroke(slope, y - slope * x, _points_text(points)),)
        letters = self.asked.line.letters
        try:
            lines = read_line(typed, letters, context)
        except Unreadable as error:
            raise Unreadable("no-drawing") if error.cause in ("no-line", "not-maths", "no-value") else error from None
        return tuple(Stroke(line.slope.value, line.intercept.value, _equation_text(line, letters)) for line in lines)

    def echo(self, reading: tuple[Stroke, ...]) -> Sequence[str]:
        return [stroke.text for stroke in reading]

    def numbers(self, reading: tuple[Stroke, ...]) -> Sequence[Exact]:
        return ()

    def judge(self, reading: tuple[Stroke, ...], part: Part, examiner: Examiner) -> Verdict:
        ends, tolerance = self.ends(examiner.working), self._tolerance(examiner.working, examiner.method.shown_as)
        for target, status in self._targets(examiner):
            for stroke in reading:
                pairs = zip(stroke.heights(ends), target.heights(ends), strict=True)
                if all(exact.absolute(drawn - wanted) <= tolerance for drawn, wanted in pairs):
                    return Verdict(stroke.text, stroke.heights(ends), status, None, {})
        return Verdict(reading[0].text, reading[0].heights(ends), INCORRECT, "misdrawn", {})

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        places = max(0, 1 - exact.magnitude(self._tolerance(Working(working.givens)) or 1))
        heights = (exact.rounded(working[height], places) for height in self.quantities)
        return _points_text(list(zip(self.ends(working), heights, strict=True)))

    def gaps(self) -> Sequence[Gap]:
        return ()

    def ends(self, working: Working) -> tuple[Exact, Exact]:
        across = Working(working.givens)[self.asked.points[0]]
        return min(across), max(across)

    def _tolerance(self, working: Working, shown_as: str = "") -> Exact:
        """A small square. A line that is fitted by eye may be out by the mean residual, but must show the trend."""
        x, y = (working[column] for column in self.asked.points)
        left, right = (working[height] for height in self.quantities)
        square: Exact = _SQUARE * (max(*y, left, right) - min(*y, left, right))
        if shown_as != "plot":
            return square
        residuals = (abs(up - fitted) for up, fitted in zip(y, self._line_of(working).heights(x), strict=True))
        return max(square, min(exact.ratio(sum(residuals), len(y)), exact.ratio(abs(right - left), 4)))

    def _line_of(self, working: Working) -> Stroke:
        return Stroke(working[self.asked.line.slope], working[self.asked.line.intercept])

    def _targets(self, examiner: Examiner) -> Iterator[tuple[Stroke, Status]]:
        """The right line; then the student's own, from their equation and from their slope and intercept."""
        yield self._line_of(examiner.working), CORRECT
        line, script = self.asked.line, examiner.script
        answers = [answer for answer in script.answers if answer.quantity in (line.slope, line.intercept)]
        for order in (answers, answers[::-1]):  # an equation is marked after the separate parts
            own = {answer.quantity: answer for answer in order}
            if own and all(map(script.can_carry, own.values())):
                working = examiner.working.pinned({quantity: one.typed.value for quantity, one in own.items()})
                is_right = all(answer.finding.status is CORRECT for answer in own.values())
                yield self._line_of(working), CORRECT if is_right else FOLLOW_THROUGH


def _point(inside: str) -> tuple[Exact, Exact]:
    """From "1, 2.5" or "1,2.5"; or, with decimal commas, "1; 2,5" or "1, 2,5"."""
    cells = next(inside.split(mark) for mark in (";", ", ", ",") if mark in inside)
    readings = [read_cell(cell.strip()) for cell in cells] if len(cells) == 2 else []
    if not readings or any(reading.doubt or len(reading.values) != 1 for reading in readings):
        raise Unreadable("two-ways")
    return readings[0].values[0].value, readings[1].values[0].value


def _points_text(points: Sequence[tuple[Exact, Exact]]) -> str:
    def text(value: Exact) -> str:
        return exact.text(value) if exact.is_printable(value) else exact.approximate_text(value, 8)

    return ", ".join(f"({text(x)}, {text(y)})" for x, y in points)


def _equation_text(line: TypedLine, letters: Letters) -> str:
    text = f"{letters.response} = {as_factor(str(line.slope))}{letters.variable} + {line.intercept}"
    return text.replace("+ -", "- ")
