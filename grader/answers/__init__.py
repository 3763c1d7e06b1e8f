"""Typed text to a number or a line. `grammar` says what is read; `choices`, `intervals` and `arrays` build on it."""

from grader.answers.context import Coding, Context
from grader.answers.lines import Letters, TypedLine, read_line
from grader.answers.numbers import Reading, read_cell, read_number
from grader.answers.own_words import Variable
from grader.answers.unreadable import MAX_LENGTH, Unreadable
from grader.answers.vocabulary import Vocabulary

__all__ = [
    "MAX_LENGTH", "Coding", "Context", "Letters", "Reading", "TypedLine", "Unreadable", "Variable", "Vocabulary",
    "read_cell", "read_line", "read_number",
]  # fmt: skip
