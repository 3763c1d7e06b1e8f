"""Linear equations: a fitted line such as y = 0.61x + 0.26, and a normal equation such as 3a + 6b = 9."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from grader.answers import Context, TypedLine, read_line
from grader.marking.answer_types.base import AnswerType, Gap, Input, Note, Verdict, printed
from grader.marking.examiner import Examiner
from grader.marking.policy import CORRECT, INCORRECT, RANK, RIGHT_METHOD
from grader.marking.script import Finding
from grader.maths import exact, printing
from grader.maths.dialects import HAT, TYPED
from grader.maths.exact import Exact
from grader.maths.formula import Working
from grader.maths.precision import Number, Precision
from grader.problems.kind import Line, LinearEquation
from grader.problems.problem import Part

Linear = TypeVar("Linear", bound=LinearEquation)


class EquationAnswer(AnswerType[Linear, tuple[TypedLine, ...]]):
    answers: ClassVar[type] = LinearEquation
    input = Input.WIDE_BOX

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> tuple[TypedLine, ...]:
        return read_line(typed, self.asked.letters, context)

    def echo(self, reading: tuple[TypedLine, ...]) -> Sequence[str]:
        return list(map(self._text, reading))

    def numbers(self, reading: tuple[TypedLine, ...]) -> Sequence[Exact]:
        return reading[0].slope.value, reading[0].intercept.value

    def judge(self, reading: tuple[TypedLine, ...], part: Part, examiner: Examiner) -> Verdict:
        typed = self._nearest(reading, examiner)
        slope = examiner.judge(self.asked.slope, typed.slope)
        return self._verdict(typed, slope, examiner.judge(self.asked.intercept, typed.intercept))

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        shown = Working(working.givens)
        shown.update({quantity: printed(working[quantity], precision) for quantity in self.asked.uses})
        return printing.equation_in_numbers(self.asked, shown, TYPED).replace(HAT, "")

    def gaps(self) -> Sequence[Gap]:
        return ()

    def _nearest(self, readings: Sequence[TypedLine], examiner: Examiner) -> TypedLine:
        if len(readings) == 1:
            return readings[0]
        slope, intercept = (examiner.standard(quantity).key for quantity in self.quantities)
        return min(
            readings,
            key=lambda one: exact.absolute(one.slope.value - slope) + exact.absolute(one.intercept.value - intercept),
        )

    def _verdict(self, typed: TypedLine, slope: Finding, intercept: Finding) -> Verdict:
        """The worse of the two halves decides."""
        worst = intercept if RANK[intercept.status] > RANK[slope.status] else slope
        halves = zip(self.quantities, (slope, intercept), strict=True)
        findings = {quantity: finding for quantity, finding in halves if finding.status is worst.status}
        mistake = "swapped" if intercept.mistake == "swapped" and slope.status is INCORRECT else worst.mistake
        return Verdict(self._text(typed), (typed.slope.value, typed.intercept.value), worst.status, mistake, findings)

    def _text(self, typed: TypedLine) -> str:
        letters, slope, intercept = self.asked.letters, str(typed.slope), str(typed.intercept)
        term = as_factor(slope) + letters.variable
        constant = f" - {intercept[1:]}" if intercept[0] == "-" else f" + {intercept}"
        return f"{letters.response} = {term}{constant if typed.intercept.value else ''}"


class LineAnswer(EquationAnswer[Line]):
    """A line may also be in point-slope form, or in calendar years where time is coded."""

    answers = Line

    def judge(self, reading: tuple[TypedLine, ...], part: Part, examiner: Examiner) -> Verdict:
        line = self.asked
        if line.decoding and reading[0].variable:
            origin, unit = (examiner.working[quantity] for quantity in line.decoding)
            reading += tuple(_recoded(one, origin, unit) for one in reading)
        typed = self._nearest(reading, examiner)
        slope = examiner.judge(line.slope, typed.slope, examiner.is_new(line.intercept))
        is_on_the_line = typed.point and self._passes_through(typed.point, examiner)
        intercept = (examiner.accept if is_on_the_line else examiner.judge)(line.intercept, typed.intercept)
        verdict = self._verdict(typed, slope, intercept)
        if verdict.status is INCORRECT and slope.status in RIGHT_METHOD:
            return verdict._replace(notes=(Note("slope-right" if slope.status is CORRECT else "check-intercept"),))
        if verdict.status is INCORRECT and intercept.status is CORRECT and not line.intercept.hidden:
            return verdict._replace(notes=(Note("intercept-right"),))
        return verdict

    def gaps(self) -> Sequence[Gap]:
        gaps = Gap(self.asked.slope, "slope"), Gap(self.asked.intercept, "intercept")
        return [gap for gap in gaps if not gap.quantity.hidden]

    def _passes_through(self, point: tuple[Number, Number], examiner: Examiner) -> bool:
        """Whether the point of point-slope form is on the right line, or is the mean point rounded."""
        line, working, (x, y) = self.asked, examiner.working, point
        precision = examiner.standard(line.intercept).precision
        if precision.accepts(y, working[line.slope] * x.value + working[line.intercept]):
            return True
        means = zip(point, line.through, strict=True) if line.through else None
        return means is not None and all(precision.accepts(typed, working[mean]) for typed, mean in means)


def as_factor(slope: str) -> str:
    """A slope as it stands before x: nothing for 1, - for -1, and (2/3) for 2/3."""
    return {"1": "", "-1": "-"}.get(slope, f"({slope})" if "/" in slope else slope)


def _recoded(typed: TypedLine, origin: Exact, unit: Exact) -> TypedLine:
    """The same line in coded time, if it was written in calendar years."""
    slope, intercept = typed.slope, typed.intercept
    height = intercept.value + slope.value * origin
    places = exact.decimal_places(height) if slope.places or intercept.places else None
    coded_slope = slope if unit == 1 else Number(slope.value * unit, slope.places and slope.places + 1)
    return TypedLine(coded_slope, Number(height, places))
