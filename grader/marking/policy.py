"""The verdicts, and the teacher's settings for marking."""

from enum import Enum
from typing import NamedTuple

from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.precision import Precision

# Raise this whenever a verdict could change. Teachers are then told of changed marks, and keys' indexes are remade.
RULES = 2


class Status(str, Enum):
    """The verdicts, the best first."""

    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    IMPRECISE = "imprecise"
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"
    BLANK = "blank"
    AWAITING = "awaiting"  # the teacher's mark
    TEACHER_MARKED = "teacher-marked"  # it was awaiting

    __str__ = str.__str__


CORRECT, FOLLOW_THROUGH, IMPRECISE, INCORRECT, UNREADABLE, BLANK, AWAITING, TEACHER_MARKED = Status
RIGHT_METHOD = frozenset({CORRECT, FOLLOW_THROUGH})
RANK = {status: rank for rank, status in enumerate(Status)}  # the worse a verdict, the higher

_EXACT = Precision(None, None)


class Policy(NamedTuple):
    precision: Precision = Precision()
    early_rounding: bool = True
    follow_through: float = 1  # the share of a part's points that each verdict earns
    imprecise: float = 0.5

    @property
    def accepts_early_rounding(self) -> bool:
        return self.early_rounding and not self.precision.is_exact

    def precision_for(self, key: Exact) -> Precision:
        """An irrational key cannot always be typed exactly, so it keeps the default precision."""
        return Precision() if self.precision == _EXACT and exact.is_approximation(key) else self.precision

    def credit(self, status: Status) -> float:
        if status is CORRECT:
            return 1
        return self.follow_through if status is FOLLOW_THROUGH else self.imprecise if status is IMPRECISE else 0
