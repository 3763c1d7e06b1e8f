"""What every type of answer provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from grader.answers import Context
from grader.marking.examiner import Examiner
from grader.marking.policy import Status
from grader.marking.script import Finding
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Working
from grader.maths.precision import Precision
from grader.problems.dice import Dice
from grader.problems.kind import Askable, components
from grader.problems.problem import Part

Asked = TypeVar("Asked", bound=Askable)
Read = TypeVar("Read")

_LONGEST_EXACT = 24  # characters in a value that a key prints exactly


class Input(Enum):
    """How an answer is entered, on paper and on a page."""

    BOX = "box"
    WIDE_BOX = "wide-box"
    OPTIONS = "options"
    LINES = "lines"  # for sentences
    GRID = "grid"  # to draw on


class Note(NamedTuple):
    """Something to tell the student: a key of [feedback] in the bank's wording, and a value for it."""

    code: str
    value: str = ""


class Verdict(NamedTuple):
    read_as: str
    values: tuple[Exact, ...]  # one for each of the answer's quantities
    status: Status
    mistake: str | None
    findings: Mapping[Quantity, Finding]  # those that decided the status
    notes: tuple[Note, ...] = ()


class Gap(NamedTuple):
    """One number or choice that an LMS can ask for. `word` is a key of [sheet], if the prompt needs more."""

    quantity: Quantity
    word: str = ""


TYPES: dict[type, type["AnswerType[Any, Any]"]] = {}  # by what each answers


class AnswerType(ABC, Generic[Asked, Read]):
    answers: ClassVar[type]
    input: ClassVar[Input] = Input.BOX
    has_one_try: ClassVar[bool] = False
    is_marked_on_paper: ClassVar[bool] = False  # so with nothing typed it awaits the teacher

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        TYPES[cls.answers] = cls

    def __init__(self, asked: Asked) -> None:
        self.asked = asked
        self.quantities = components(asked)

    @property
    def symbol(self) -> str:
        """What stands before the box, as the m of "m =", if anything does."""
        return ""

    def options(self, worded: Callable[[str], str], dice: Dice) -> tuple[tuple[int, str], ...]:
        """What a new part offers to choose from, if anything. `worded` fills in a key of [options]."""
        return ()

    @abstractmethod
    def read(self, typed: str, part: Part, context: Callable[[], Context]) -> Read:
        """Raises Unreadable unless the text is one clear answer. No key is consulted."""

    @abstractmethod
    def echo(self, reading: Read) -> Sequence[str]:
        """Each way in which the text was read. Raises Unreadable if only a key could settle it."""

    @abstractmethod
    def numbers(self, reading: Read) -> Sequence[Exact]:
        """The likeliest value of each quantity, if the student wrote numbers."""

    @abstractmethod
    def judge(self, reading: Read, part: Part, examiner: Examiner) -> Verdict:
        """Raises Unreadable if the text is doubtful and no reading of it earns marks."""

    @abstractmethod
    def written(self, working: Working, part: Part, precision: Precision) -> str:
        """What to type for these values: the model answer, if they are the keys."""

    @abstractmethod
    def gaps(self) -> Sequence[Gap]:
        """The form that this takes in an LMS, which is none if an LMS cannot mark it."""


def printed(value: Exact, precision: Precision) -> Exact:
    """The value itself if it is short enough to write, or else rounded with two places to spare."""
    is_short = not exact.is_approximation(value) and len(exact.text(value)) <= _LONGEST_EXACT
    return value if is_short else precision.round(value, 2)


def model_text(value: Exact, precision: Precision) -> str:
    """One number of a model answer: 23/38 as it is, but √2 as 1.4142 where 2 places are asked for."""
    if (shorter := printed(value, precision)) == value:
        return exact.text(value)
    return exact.decimal_text(shorter, precision.places(value) + 2)
