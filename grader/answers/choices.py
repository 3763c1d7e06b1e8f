"""Reads the option that a student chose, by its letter or its words."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from grader.answers.spelling import Unreadable, normalised

_LETTER = re.compile(r"(?:(?:option|answer|choice|it's|it is)(?: is)?:? )?\(?([a-z])(?:[).:]| -|$) ?(.*)")


def _words(text: str) -> str:
    return " ".join(re.findall(r"-?\d[\d./]*\d|-?\d|[^\W\d_]+", text))


def read_choice(typed: str, options: Sequence[str]) -> int:
    """The place of the chosen option in the list."""
    text = normalised(typed)
    spelt = [_words(normalised(option[:300])) for option in options]
    lettered = _LETTER.fullmatch(text)
    words = _words(lettered[2] if lettered else text)
    matches = [place for place, option in enumerate(spelt) if option == words] or [
        place
        for place, option in enumerate(spelt)
        if len(words) > 2
        and (f" {words}" in f" {option}" or (f" {option} " in f" {words} " and " not " not in f" {words} "))
    ]
    if lettered:
        place = ascii_lowercase.index(lettered[1])
        if place < len(options) and (not words or place in matches):
            return place
    elif len(matches) == 1:
        return matches[0]
    raise Unreadable("no-option")
