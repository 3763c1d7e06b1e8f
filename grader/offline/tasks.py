"""What a page carries for the marker: one of these, as JSON."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.studying.attempts import Rules
from grader.studying.practice import Exercise
from grader.studying.textbook import Points
from grader.studying.topics import Topic


class Practice(NamedTuple):
    assignment: Assignment  # with one paper of one problem
    exercise: Exercise
    ticket: str
    topics: Mapping[str, Topic]  # its own, and the next


class Textbook(NamedTuple):
    """It knows the points of the issued papers only by their digests."""

    salt: str
    declined: str

    def digest(self, points: Points) -> str:
        return hashlib.sha256(f"{self.salt}{sorted(points)}".encode()).hexdigest()[:12]

    def declines(self, points: Points) -> bool:
        return self.digest(points) in self.declined.split()


class OwnPaper(NamedTuple):
    assignment: Assignment  # with one paper
    rules: Rules
    is_scorm: bool = False  # then no teacher sees the answers, and room for them is short


Task = Practice | Textbook | OwnPaper
