"""The types of answer. Each is one class, which owns how it is read, judged, written, entered and exported.

A class in any module here is found by what it `answers`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from grader.marking.answer_types.base import TYPES, AnswerType
from grader.problems.kind import Askable
from grader.problems.problem import Part, Problem


@cache
def answer_type(asked: Askable) -> AnswerType[Any, Any]:
    """Modules are loaded only until one has the type, since most papers ask for nothing but numbers and lines."""
    for name in ("number", "line", *(module.name for module in iter_modules(__path__))):
        module = import_module(f"{__name__}.{name}")
        if (found := TYPES.get(type(asked))) and found.__module__ == module.__name__:
            return found(asked)
    raise LookupError(f"no answer type answers {type(asked).__name__}")


def type_of(problem: Problem, part: Part) -> AnswerType[Any, Any]:
    return answer_type(problem.method.named[part.quantity])
