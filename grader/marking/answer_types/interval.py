"""An interval, such as (0.89, 1.92) or 1.40 ± 0.52. The two numbers that were written are those that are judged."""

from collections.abc import Callable, Sequence

from grader.answers import Context
from grader.answers.intervals import TypedInterval, read_interval
from grader.marking.answer_types.base import AnswerType, Gap, Input, Note, Verdict
from grader.marking.answer_types.entries import combined, each_way, judged, to_check
from grader.marking.examiner import Examiner
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Working
from grader.maths.precision import Precision
from grader.problems.kind import Interval
from grader.problems.problem import Part


class IntervalAnswer(AnswerType[Interval, TypedInterval]):
    answers = Interval
    input = Input.WIDE_BOX

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> TypedInterval:
        return read_interval(typed, context())

    def echo(self, reading: TypedInterval) -> Sequence[str]:
        return [_text(reading, numbers) for numbers in each_way(reading[:2])]

    def numbers(self, reading: TypedInterval) -> Sequence[Exact]:
        return reading.ends

    def judge(self, reading: TypedInterval, part: Part, examiner: Examiner) -> Verdict:
        asked, reading = self.asked, _in_order(reading, examiner.standard(self.asked.centre).key)
        if reading.has_margin:
            quantities, names = (asked.centre, asked.margin), ("centre", "margin")
        else:
            quantities, names = (asked.quantities[0], asked.quantities[1]), ("low", "high")
        entries = judged(quantities, reading[:2], examiner)
        examiner.skip(quantity for quantity in self.quantities if quantity not in quantities)
        notes = [Note(f"check-{names[place]}") for place in to_check(entries)]
        verdict = combined(entries, _text(reading, [str(entry.typed) for entry in entries]), notes, examiner)
        one, other = verdict.values
        low, high = (one - other, one + other) if reading.has_margin else (one, other)
        return verdict._replace(values=(low, high, exact.ratio(low + high, 2), exact.ratio(high - low, 2)))

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        ends = (working[end] for end in self.asked.quantities)
        return "({}, {})".format(*(exact.decimal_text(end, precision.places(end) + 2) for end in ends))

    def gaps(self) -> Sequence[Gap]:
        low, high = self.asked.quantities
        return Gap(low, "gap-low"), Gap(high, "gap-high")


def _in_order(reading: TypedInterval, centre: Exact) -> TypedInterval:
    """The lower end first. The 1,234 of (987, 1,234) is taken at its value that is nearer to the centre."""
    first, second = (
        min((one.value for one in (*end.values, *end.in_other_units)), key=lambda value: exact.absolute(value - centre))
        for end in reading[:2]
    )
    return reading if reading.has_margin or first <= second else TypedInterval(reading.second, reading.first)


def _text(reading: TypedInterval, numbers: Sequence[str]) -> str:
    return ("{} ± {}" if reading.has_margin else "({}, {})").format(*numbers)
