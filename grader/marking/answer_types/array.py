"""A vector or a matrix, such as (7, 31) or [[6, 1], [1, 15]]. It is judged entry by entry."""

from collections.abc import Callable, Sequence

from grader.answers import Context, Reading
from grader.answers.arrays import Shape, read_array
from grader.marking.answer_types.base import AnswerType, Gap, Input, Note, Verdict, model_text
from grader.marking.answer_types.entries import combined, each_way, judged, to_check
from grader.marking.examiner import Examiner
from grader.maths import exact, printing
from grader.maths.dialects import TYPED
from grader.maths.exact import Exact
from grader.maths.formula import Working
from grader.maths.precision import Precision
from grader.problems.kind import Array
from grader.problems.problem import Part

_LONGEST_EXACT = 70  # characters
_MOST_POINTED_OUT = 2  # wrong entries that a note names


class ArrayAnswer(AnswerType[Array, tuple[Reading, ...]]):
    answers = Array
    input = Input.WIDE_BOX

    @property
    def symbol(self) -> str:
        return self.asked.symbol

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> tuple[Reading, ...]:
        return read_array(typed, Shape(tuple(one.symbol for one in self.quantities), self.asked.width), context())

    def echo(self, reading: tuple[Reading, ...]) -> Sequence[str]:
        return list(map(self._text, each_way(reading)))

    def numbers(self, reading: tuple[Reading, ...]) -> Sequence[Exact]:
        return [entry.values[0].value for entry in reading]

    def judge(self, reading: tuple[Reading, ...], part: Part, examiner: Examiner) -> Verdict:
        entries = judged(self.quantities, reading, examiner)
        wrong = to_check(entries)
        notes = [Note(*self._place("check", place)) for place in wrong] if len(wrong) <= _MOST_POINTED_OUT else []
        return combined(entries, self._text([str(entry.typed) for entry in entries]), notes, examiner)

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        """Exactly, unless that would be long: then each entry that is no short decimal is rounded."""
        values = [working[quantity] for quantity in self.quantities]
        exactly = self._text([model_text(value, precision) for value in values])
        if precision.is_exact or len(exactly) <= _LONGEST_EXACT:
            return exactly
        return self._text([exact.text(precision.round(value, 1)) for value in values])

    def gaps(self) -> Sequence[Gap]:
        return [Gap(quantity, " ".join(self._place("gap", place))) for place, quantity in enumerate(self.quantities)]

    def _place(self, use: str, place: int) -> tuple[str, str]:
        """A key of the wording, and the value that says which entry is meant."""
        if not self.asked.width:
            return f"{use}-entry", str(place + 1)
        row, column = divmod(place, self.asked.width)
        return f"{use}-cell", f"{row + 1},{column + 1}"

    def _text(self, entries: Sequence[str]) -> str:
        return printing.array(entries, self.asked.width, TYPED)
