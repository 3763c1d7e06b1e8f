"""The verdicts, and the teacher's settings for marking."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from grader.maths.precision import Precision

BLANK = "blank"
UNREADABLE = "unreadable"
CORRECT = "correct"
FOLLOW_THROUGH = "follow-through"
IMPRECISE = "imprecise"
INCORRECT = "incorrect"


class Policy(NamedTuple):
    precision: Precision = Precision()
    early_rounding: bool = True
    follow_through: float = 1  # the share of a part's points that each verdict earns
    imprecise: float = 0.5

    @property
    def accepts_early_rounding(self) -> bool:
        return self.early_rounding and not self.precision.is_exact

    def credit(self, status: str) -> float:
        if status == CORRECT:
            return 1
        return self.follow_through if status == FOLLOW_THROUGH else self.imprecise if status == IMPRECISE else 0

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "precision": self.precision._asdict()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Policy":
        return cls(**{**stored, "precision": Precision(**stored["precision"])})
