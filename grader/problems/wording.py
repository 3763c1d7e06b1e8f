"""Fills in the bank's wording. Maths goes between backticks, and values in {{ braces }}."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from grader.errors import InputError

# What backticks become, so that a backtick in a user's own text is never taken for one.
OPEN, CLOSE = "\ufdd0", "\ufdd1"

_MATHS = re.compile(r"`([^`]*)`")
_NAME = re.compile(r"\{\{\s*(\w+)\s*\}\}")


@lru_cache(maxsize=2048)
def _pieces(source: str) -> tuple[str, list[str] | None]:
    """The marked source and, if it uses nothing but names, its text and names in turn."""
    marked = _MATHS.sub(f"{OPEN}\\1{CLOSE}", source)
    pieces = _NAME.split(marked)
    return marked, None if re.search(r"\{[{%#]", "".join(pieces[::2])) else pieces


def fill(source: str, values: Mapping[str, Any]) -> str:
    """Wording with logic in it runs in jinja2's sandbox; the rest has no need to load jinja2."""
    marked, pieces = _pieces(source)
    if pieces is None:
        from grader.problems.sandbox import render_wording

        return render_wording(marked, values)
    try:
        return "".join([str(values[piece]) if index % 2 else piece for index, piece in enumerate(pieces)])
    except KeyError as error:
        raise InputError(f"the wording uses {error}, which has no value here.") from None


def plain(text: str) -> str:
    """Filled wording for a terminal or a spreadsheet."""
    if OPEN not in text:
        return text
    return re.sub(f"{OPEN}(.*?){CLOSE}", lambda match: match[1].replace("_", ""), text)
