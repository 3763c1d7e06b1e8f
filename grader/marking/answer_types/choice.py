"""One of a list of options, given by its letter or its words."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from grader.answers import Context
from grader.answers.choices import read_choice
from grader.marking.answer_types.base import AnswerType, Gap, Input, Verdict
from grader.marking.examiner import Examiner
from grader.maths.exact import Exact
from grader.maths.formula import Working
from grader.maths.precision import Number, Precision
from grader.problems.dice import Dice
from grader.problems.kind import Choice
from grader.problems.problem import Part
from grader.problems.wording import plain


class ChoiceAnswer(AnswerType[Choice, int]):
    """A reading is the option's place as printed, so 1 is B."""

    answers = Choice
    input = Input.OPTIONS
    has_one_try = True  # three tries at three options would test nothing

    def options(self, worded: Callable[[str], str], dice: Dice) -> tuple[tuple[int, str], ...]:
        listed = list(enumerate(map(worded, self.asked.options)))
        return tuple(dice.shuffled(listed) if self.asked.shuffled else listed)

    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> int:
        return read_choice(typed, [plain(words) for _, words in part.options], context)

    def echo(self, reading: int) -> Sequence[str]:
        return (ascii_uppercase[reading],)

    def numbers(self, reading: int) -> Sequence[Exact]:
        return ()

    def judge(self, reading: int, part: Part, examiner: Examiner) -> Verdict:
        chosen = part.options[reading][0]
        finding = examiner.judge(self.asked, Number(chosen))
        return Verdict(ascii_uppercase[reading], (chosen,), finding.status, finding.mistake, {self.asked: finding})

    def written(self, working: Working, part: Part, precision: Precision) -> str:
        """Blank if wrong working leads to an option that is never right, and so is not printed."""
        letters = {place: letter for (place, _), letter in zip(part.options, ascii_uppercase, strict=False)}
        return letters.get(working[self.asked], "")

    def gaps(self) -> Sequence[Gap]:
        return (Gap(self.asked),)
