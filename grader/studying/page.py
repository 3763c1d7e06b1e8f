"""What each of a student's pages takes and gives."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

Posted = Mapping[str, str]  # a form's fields, by name. Empty when a page is only opened


class Page(NamedTuple):
    """Page("paper", values) is templates/web/paper.html. Beyond its values, it needs only url() and our filters."""

    name: str
    values: Mapping[str, object]
    status: int = 200


@cache
def site_file(name: str) -> str:
    """Every script in templates/web as one; or the sheet's styles, the site's, and then each page's."""
    folder, suffix = files("grader.templates"), name.removeprefix("site")
    own = sorted((folder / "web").iterdir(), key=lambda file: (file.name != name, file.name))
    parts = (file for file in (folder / "sheet.css", *own) if file.name.endswith(suffix))
    return "\n".join(file.read_text(encoding="utf-8") for file in parts)
