"""What there is to practise, and the front page that offers it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from grader.problems import kinds
from grader.problems.bank import Bank, built_in_folder
from grader.problems.kind import DIFFICULTIES, NOTATIONS, Style
from grader.problems.settings import read_toml
from grader.studying.page import Page


class Topic(NamedTuple):
    name: str
    unit: str  # the stretch of a course that it belongs to
    title: str
    summary: str
    difficulties: list[str]
    recipe: Mapping[str, Any]  # one of a spec's [[problems]]
    picture: Mapping[str, str]


@cache
def topics() -> dict[str, Topic]:
    """By name, in the order of a course. A kind that topics.toml does not place comes last."""
    bank, listed = Bank(), read_toml(built_in_folder() / "topics.toml")
    placed = {name: (unit, table) for unit, tables in listed.items() for name, table in tables.items()}
    placed |= {name: ("More", {}) for name in kinds.names() if name not in placed}

    def topic(name: str, unit: str, table: Mapping[str, Any]) -> Topic:
        recipe = table.get("problem", {"kind": name})
        entry = bank.entry(recipe["kind"])
        title, summary = table.get("title", entry.title), table.get("summary", entry.summary)
        return Topic(name, unit, title, summary, list(entry.size), recipe, table.get("picture", {}))

    return {name: topic(name, *where) for name, where in placed.items()}


def front_page(
    code: str = "", code_error: str = "", status: int = 200, offered: Mapping[str, Topic] | None = None
) -> Page:
    """`offered` is a teacher's own choice of topics, whose difficulty and notation are settled."""
    units: dict[str, list[Topic]] = {}
    for topic in (topics() if offered is None else offered).values():
        units.setdefault(topic.unit, []).append(topic)
    notations = {notation: Style(notation).line_form for notation in NOTATIONS}
    values = {"units": units, "difficulties": DIFFICULTIES if offered is None else (), "notations": notations}
    return Page("home", {**values, "code": code, "code_error": code_error}, status)
