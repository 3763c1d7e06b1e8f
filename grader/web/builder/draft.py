"""A spec in the making. It may be wrong in any way, and it keeps whatever was typed."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

import tomlkit

from grader.errors import InputError
from grader.problems.settings import parse_toml
from grader.setting.recipe import expanded

Table = dict[str, Any]

MAX_TEXT = 50_000  # bytes of TOML. A page sends it up to three times, within the site's limit for a form
PASTED = "pasted-data"  # the key under which a problem keeps a paste that could not be read
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")


def read_text(text: str) -> Table:
    if len(text.encode()) > MAX_TEXT:
        raise InputError(f"the builder takes a spec of up to {MAX_TEXT // 1000} kB.")
    source: Table = json.loads(json.dumps(parse_toml(text.encode()), default=str))
    problems = source.get("problems", [])
    if not isinstance(problems, list) or not all(isinstance(table, dict) for table in problems):
        raise InputError("each problem must start with a line [[problems]].")
    return source


def _for_toml(value: Any) -> Any:
    """parse_toml keeps 1.70 as its text, which is written without quotes again."""
    if isinstance(value, dict):
        return {key: _for_toml(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_for_toml, value))
    return tomlkit.value(value) if isinstance(value, str) and _DECIMAL.fullmatch(value) else value


@dataclass
class Draft:
    source: Table = field(default_factory=dict)
    text: str = ""  # as last opened or typed, with its comments
    text_fault: str = ""  # why that text is not yet the source
    is_text_view: bool = False
    editing: int | None = None  # the place of the problem whose controls are shown

    @classmethod
    def loads(cls, content: str) -> Draft:
        try:
            draft = cls(**json.loads(content))
            if not all(isinstance(table, dict) for table in draft.problems):
                raise TypeError
            if draft.editing not in (None, *range(len(draft.problems))):
                raise ValueError
        except ValueError, TypeError, AttributeError:
            raise InputError("that page could not be read. Reload it.") from None
        return draft

    def dumps(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @property
    def problems(self) -> list[Table]:
        return self.source.setdefault("problems", [])  # type: ignore[no-any-return]

    @property
    def is_all_read(self) -> bool:
        """Whether the source holds all that was typed."""
        return not self.text_fault and not any(PASTED in table for table in self.problems)

    def take_text(self, text: str) -> None:
        self.text, self.text_fault, self.editing = text.replace("\r\n", "\n"), "", None
        try:
            self.source = read_text(self.text)
        except InputError as error:
            self.text_fault, self.is_text_view = str(error), True

    def toml(self) -> str:
        problems = [{key: value for key, value in table.items() if key != PASTED} for table in self.problems]
        with suppress(InputError):
            if self.text_fault or {"problems": []} | read_text(self.text) == self.source:
                return self.text
        paper = {key: value for key, value in self.source.items() if key != "problems"}
        return tomlkit.dumps(_for_toml(paper | ({"problems": problems} if problems else {})))

    def whole(self, place: int) -> Table | None:
        """A copy of a problem's keys, with those of its named kind. None if it has no known kind."""
        named = self.source.get("kinds")
        try:
            table: Table = json.loads(
                json.dumps(expanded(self.problems[place], named if isinstance(named, dict) else {}))
            )
        except InputError:
            return None
        return table
