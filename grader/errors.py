"""The teacher's errors. A student's error is a verdict, and ours is any other exception."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_NO_MEMORY = "bad.alloc|Insufficient memory|Failed to allocate|can't start new thread"


class InputError(Exception):
    """Input that cannot be used. The message names the cause and the remedy."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix any InputError raised inside with the file or place that it concerns."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def as_sentence(message: object) -> str:
    """A message with a capital, to stand alone on a page. One that starts with a file's name keeps its case."""
    text = str(message)
    return text if "." in text.split(" ")[0] else text[:1].upper() + text[1:]


def lacking(error: BaseException) -> str:
    """What ran out, if anything: "memory" or "disk". Each library has an exception and a wording of its own."""
    if isinstance(error, MemoryError) or re.search(_NO_MEMORY, str(error)):
        return "memory"
    return "disk" if re.search("disk is full|No space left", str(error)) else ""


def unknown(what: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    from difflib import get_close_matches

    choices = list(valid)
    nearest = get_close_matches(str(name).lower(), choices, n=1)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else f"Use one of: {', '.join(choices)}."
    return InputError(f"unknown {what} '{name}'. {advice}")


def needs_extra(what: str, extra: str) -> InputError:
    """The error for a job whose libraries are not installed."""
    from importlib.metadata import requires

    wanted = (line.split(";")[0].strip() for line in requires("grader") or () if f'extra == "{extra}"' in line)
    packages = " ".join(f'"{package}"' for package in wanted)
    return InputError(
        f'{what} needs the "{extra}" extra. Install grader again as grader[{extra}], or run:  pip install {packages}'
    )
