"""Scrambles whatever in a problem could be read as an answer, for a file that a student holds.

An option's place (0 is often the right one), a variant ("y_on_x": "first") and a teacher's formula all could.
This hides them from a reader. It is no lock: the program that unscrambles them can also work out every key.
"""

import base64
import hashlib
import json

from grader.errors import InputError
from grader.problems.kind import OwnPart
from grader.problems.problem import Problem

_BLOCK = 512  # the text is padded to a multiple of this, so that its length does not tell "first" from "second"
_CHECK = 12  # bytes


def _check(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()[:_CHECK]


def _scrambled(text: bytes, check: bytes) -> bytes:
    """Doing it twice gives the text back."""
    return bytes(a ^ b for a, b in zip(text, hashlib.shake_256(check).digest(len(text)), strict=True))


def sealed(problem: Problem) -> Problem:
    """With no keys, and with only its question and prompts left to read."""
    hidden = dict(problem.variant), dict(problem.data), [part.options for part in problem.parts], problem.extras.parts
    text = json.dumps(hidden).encode()
    text += b" " * (-len(text) % _BLOCK)
    bare = problem.without_keys()
    return bare._replace(
        variant={},
        data={},
        parts=tuple(part._replace(options=()) for part in bare.parts),
        extras=problem.extras._replace(parts=()),
        seal=base64.urlsafe_b64encode(_check(text) + _scrambled(text, _check(text))).decode(),
    )


def unsealed(problem: Problem) -> Problem:
    """A problem with no seal, as in a file of format 1, is left as it is."""
    if not problem.seal:
        return problem
    try:
        packed = base64.urlsafe_b64decode(problem.seal)
    except (ValueError, TypeError):
        packed = b""
    text = _scrambled(packed[_CHECK:], packed[:_CHECK])
    if _check(text) != packed[:_CHECK]:
        raise InputError("this file is damaged. Ask your teacher for another copy.")
    variant, data, options, own_parts = json.loads(text)
    own = (OwnPart(*fields) for fields in own_parts)
    return problem._replace(
        variant=variant,
        data={name: value if isinstance(value, str) else tuple(value) for name, value in data.items()},
        parts=tuple(p._replace(options=tuple(map(tuple, o))) for p, o in zip(problem.parts, options, strict=True)),
        extras=problem.extras._replace(parts=tuple(p._replace(mistakes=tuple(map(tuple, p.mistakes))) for p in own)),  # type: ignore[arg-type]
        seal="",
    )
