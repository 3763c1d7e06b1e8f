"""Randomness that is the same on every machine and in every version of Python."""

import hmac
import time  # a browser's Python has no thread_time to import by name
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(Exception):
    """The dice were thrown after their time limit."""


class Dice:
    """A stream keyed by a secret seed and a place, such as (student, problem).

    Everything is built on random(), the only method whose sequence Python promises to keep.
    """

    def __init__(self, seed: str, *place: object) -> None:
        digest = hmac.digest(seed.encode(), "\0".join(map(str, place)).encode(), "sha256")
        self.fraction = Random(int.from_bytes(digest, "big")).random

    def limit_to(self, seconds: float) -> None:
        """Raise OutOfTime at any throw after so much of the processor's time. The throws stay the same."""
        throw, end = self.fraction, time.thread_time() + seconds

        def fraction() -> float:
            if time.thread_time() > end:
                raise OutOfTime
            return throw()

        self.fraction = fraction

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def integer(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def signed(self, low: int, high: int) -> int:
        """A whole number of that size, positive or negative."""
        return self.integer(low, high) * self.choice((-1, 1))

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self.fraction() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())

    def ascending(self, low: int, high: int, count: int) -> tuple[int, ...]:
        """So many different whole numbers in that range, smallest first."""
        chosen: set[int] = set()
        while len(chosen) < min(count, high - low + 1):
            chosen.add(self.integer(low, high))
        return tuple(sorted(chosen))
