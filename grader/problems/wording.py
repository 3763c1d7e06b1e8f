"""Fills in the bank's wording. Maths goes between backticks, and values in {{ braces }}."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

# What backticks become, so that a backtick in a user's own text is never taken for one.
OPEN, CLOSE = "\ufdd0", "\ufdd1"

_MATHS = re.compile(r"`([^`]*)`")
_ONE_VALUE = re.compile(r"([^{\r]*)\{\{ (\w+) }}([^{\r]*)")  # as in most sentences of feedback


@lru_cache(maxsize=2048)
def _marked(source: str) -> str:
    return _MATHS.sub(f"{OPEN}\\1{CLOSE}", source)


def fill(source: str, values: Mapping[str, Any]) -> str:
    """Wording with its values put in, by jinja2's sandbox: "{{ points }} points" gives "2 points"."""
    if "{" not in source:
        return _marked(source)
    if (match := _ONE_VALUE.fullmatch(_marked(source))) and (value := values.get(match[2])) is not None:
        return f"{match[1]}{value}{match[3]}"
    from grader.problems.sandbox import render_wording  # jinja2 is slow to load, and most marking needs none

    return render_wording(_marked(source), values)


def plain(text: str) -> str:
    """Filled wording for a terminal or a spreadsheet."""
    if OPEN not in text:
        return text
    return re.sub(f"{OPEN}(.*?){CLOSE}", lambda match: match[1].replace("_", ""), text)
