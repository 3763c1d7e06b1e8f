"""What each of a student's pages takes and gives."""

from collections.abc import Mapping
from typing import NamedTuple

Posted = Mapping[str, str]  # a form's fields, by name. Empty when a page is only opened


class Page(NamedTuple):
    """Page("paper", values) is templates/web/paper.html. Beyond its values, it needs only url() and our filters."""

    name: str
    values: Mapping[str, object]
    status: int = 200
