"""A number, such as 23/38 or "about 0.61 dollars per hour"."""

from collections.abc import Callable, Sequence

from grader.answers import Context, Reading, Unreadable, read_number
from grader.marking.answer_types.base import AnswerType, Gap, Note, Verdict, model_text
from grader.marking.answer_types.entries import meant
from grader.marking.examiner import Examiner
from grader.marking.policy import INCORRECT
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Number, Precision
from grader.problems.problem import Part

_COEFFICIENT_LETTERS = ("a", "b", "c", "m")


class NumberAnswer(AnswerType[Quantity, Reading]):
    answers = Quantity

    @property
    def symbol(self) -> str:
        return self.asked.symbol

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> Reading:
        return read_number(typed, context, part.unit)

    def echo(self, reading: Reading) -> Sequence[str]:
        if reading.doubt:
            raise Unreadable(reading.doubt)
        return list(map(str, reading.values))

    def numbers(self, reading: Reading) -> Sequence[Exact]:
        return (reading.values[0].value,)

    def judge(self, reading: Reading, part: Part, examiner: Examiner) -> Verdict:
        number = meant(self.asked, reading, examiner)
        notes = _how_it_was_read(reading, number)
        finding = examiner.judge(self.asked, number)
        if reading.name and finding.status is not INCORRECT and self._is_mislabelled(reading.name):
            notes += (Note("mislabelled", self.symbol),)
        return Verdict(str(number), (number.value,), finding.status, finding.mistake, {self.asked: finding}, notes)

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        return model_text(working[self.asked], precision)

    def gaps(self) -> Sequence[Gap]:
        return (Gap(self.asked),)

    def _is_mislabelled(self, name: str) -> bool:
        """Whether a coefficient has the letter of another course's notation, such as b for m."""
        return name != self.symbol and name in _COEFFICIENT_LETTERS and self.symbol in _COEFFICIENT_LETTERS


def _how_it_was_read(reading: Reading, number: Number) -> tuple[Note, ...]:
    """A note if the number was recovered from a date, or if the text could have meant one of quite another size."""
    if reading.doubt == "date":
        return (Note("from-date", str(number)),)
    if reading.values == (number,):
        return ()
    size = exact.magnitude(number.value)
    is_far_apart = any(abs(exact.magnitude(other.value) - size) > 1 for other in reading.values)
    return (Note("two-readings", str(number)),) if is_far_apart else ()
