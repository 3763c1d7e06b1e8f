"""A recipe: one problem of a spec, checked key by key."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import InputError, located, unknown
from grader.maths import exact
from grader.maths.exact import Exact
from grader.problems import kinds
from grader.problems.bank import Bank, Entry
from grader.problems.kind import (
    ALTERNATIVES,
    APPROACHES,
    DIFFICULTIES,
    NOTATIONS,
    Extras,
    Kind,
    Method,
    Options,
    Setup,
    Style,
    suffix_of,
)
from grader.problems.periods import read_period
from grader.problems.settings import Settings, number
from grader.problems.stories import Axis, Story, read_story
from grader.setting.own_data import data_keys, read_own_data
from grader.setting.own_parts import PER_PLACE, WordedPart, read_own_parts

MAX_PARTS = 26
MAX_PLACES = 6
SHARED_KEYS = ("notation", "approach", "difficulty", "story")  # a problem's own value wins
WHERE = ("any", "inside", "outside", "data")  # for a random value of `at`
_LABEL_KEYS = ("x_name", "x_unit", "y_name", "y_unit")
_ABOUT_OWN_DATA = ("text", "question", "observed", "x_min", "x_max", *_LABEL_KEYS)
_KEYS = (
    "kind", "count", "ask", "points", "size", "grid", "parts", "prompts", "at", "at_y", "confidence",
    "significance", "alternative", *_ABOUT_OWN_DATA, *SHARED_KEYS,
)  # fmt: skip
_FOR_EACH_ROW = {"fitted", "residuals"}


class Recipe(NamedTuple):
    """How to set one numbered problem."""

    kind: str
    style: Style
    ask: tuple[str, ...]
    points: Mapping[str, float]
    difficulty: str
    size: int
    options: Options
    extras: Extras
    stated: Mapping[str, Exact]  # what any problem may state: at, observed, confidence, x_min and x_max
    where: tuple[str, ...]  # for each value of `at`: one of WHERE, or empty if it is stated or left to the kind
    stories: tuple[Story, ...]  # to choose from, if the teacher narrowed them
    own_words: Story  # whatever the teacher wrote in place of a story's words
    question: str | None  # in place of the bank's
    prompts: Mapping[str, str]
    own_parts: Mapping[str, WordedPart]
    grid: bool
    fixed: Setup | None  # the teacher's own data
    at_random: Mapping[str, Any]  # its table in the spec, without that data
    place: str  # where the spec asks for it, for error messages

    def extras_for(self, setup: Setup) -> Extras:
        rows = 0 if _FOR_EACH_ROW.isdisjoint(self.ask) else len(setup.data.get("y", ()))
        return self.extras._replace(rows=rows, has_both_lines="b_xy" in self.ask or "line_x_on_y" in self.ask)

    def method(self, setup: Setup) -> Method:
        method = kinds.method(self.kind, *self.style, setup.variant, self.extras_for(setup))
        for name in self.ask:
            if name not in method.named:
                raise _cannot_ask(name, method)
        return method


def _cannot_ask(name: str, method: Method) -> InputError:
    if name in method.quantities and method.quantities[name].formula is None:
        return InputError(f"'{name}' cannot be asked, since the problem gives it.")
    if method.basis and name in kinds.method("line", *Style(), {}).named:
        return InputError(
            f"'{name}' cannot be found from what this problem gives. It can ask {', '.join(method.named)}."
        )
    return unknown("quantity in 'ask':", name, method.named)


def problem_keys(kind: Kind) -> tuple[str, ...]:
    return (*_KEYS, *data_keys(kind), *kind.options)


def read_style(settings: Settings) -> Style:
    notation = settings.one_of("notation", NOTATIONS)
    usual = "normal-equations" if notation == "a+bx" else "formula"
    return Style(notation, settings.one_of("approach", APPROACHES, usual))


def kind_name(table: Mapping[str, Any]) -> str:
    return str(table["kind"]).strip().lower().replace("_", "-")


def expanded(table: object, own_kinds: Mapping[str, Any]) -> Mapping[str, Any]:
    """A problem's table with the keys of any teacher's kind that it names. The problem's own keys win."""
    if not isinstance(table, Mapping) or "kind" not in table:
        Settings(table, (*_KEYS, "x", "y")).require("kind")
    assert isinstance(table, Mapping)
    name = kind_name(table)
    if name in kinds.names():
        return table
    named = {key.lower().replace("_", "-"): keys for key, keys in own_kinds.items()}
    if name not in named:
        raise unknown("kind", name, [*kinds.names(), *named])
    with located(f"kind '{name}'"):
        base = expanded(named.pop(name), named)
    inherited = {key: value for key, value in base.items() if key not in ("title", "summary")}
    if "ask" in table and not isinstance(inherited.get("points", {}), int | str):
        inherited.pop("points", None)  # they were for other parts
    return {**inherited, **table, "kind": base["kind"]}


def read_recipes(
    source: object, shared: Mapping[str, Any], own_kinds: Mapping[str, Any], bank: Bank, place: str, most: int
) -> list[Recipe]:
    table = expanded(source, own_kinds)
    name = kind_name(table)
    kind, entry = kinds.load(name), bank.entry(name)
    settings = Settings({**shared, **table}, problem_keys(kind))
    options = {
        key: settings.one_of(key, [*filter(None, values)]) if key in settings else values[0]
        for key, values in kind.options.items()
    }
    difficulty = settings.one_of("difficulty", DIFFICULTIES, "medium")
    if difficulty not in entry.size:
        difficulty = "medium"
    stated, where = _stated(settings)
    fixed = read_own_data(settings, kind, options, stated)
    if fixed and any(where):
        raise InputError("with your own data, 'at' must be a number or a list of numbers.")
    with located("'parts'"):
        own_parts = read_own_parts(settings.get("parts", list[Any]()), len(where))
    names = settings.names("ask", (*entry.ask, *own_parts))
    unasked = [name for name, parts in own_parts.items() if name not in names and not parts[0].part.formula]
    if unasked and isinstance(source, Mapping) and "parts" in source:
        raise InputError(f"the part '{unasked[0]}' is not in 'ask', so it would not be printed. Add it there.")
    copies = {
        name: [copy.part.name for copy in own_parts[name]]
        if name in own_parts
        else [name + suffix_of(k) for k in range(1, len(where) + 1 if name in PER_PLACE else 2)]
        for name in names
    }
    ask = tuple(copy for name in names for copy in copies[name])
    if not 0 < len(ask) == len(set(ask)) <= MAX_PARTS:
        raise InputError(f"'ask' must name at least one quantity, none twice, and give at most {MAX_PARTS} parts.")
    points = _points(settings, entry, copies, {name: parts[0].points for name, parts in own_parts.items()})
    x_name, x_unit, y_name, y_unit = (settings.get(key, "") for key in _LABEL_KEYS)
    worded = {copy.part.name: copy for parts in own_parts.values() for copy in parts}
    with located("'prompts'"):
        prompts = Settings(settings.get("prompts", {}), names)
    recipe = Recipe(
        kind=name,
        style=read_style(settings),
        ask=ask,
        points=points,
        difficulty=difficulty,
        size=settings.whole("size", kind.usual_size(entry.size[difficulty], options), 3, kind.most_points),
        options=options,
        extras=Extras(
            len(where), 0, settings.one_of("alternative", ALTERNATIVES), tuple(w.part for w in worded.values())
        ),
        stated=stated,
        where=where,
        stories=_stories(settings, name, bank, "story" in table),
        own_words=Story("", settings.get("text", ""), _axis(x_name, x_unit), _axis(y_name, y_unit)),
        question=settings.get("question", "") if "question" in settings else None,
        prompts={copy: prompts.get(name, "") for name in prompts.table for copy in copies[name]},
        own_parts=worded,
        grid=settings.get("grid", entry.grid and "line" in ask),
        fixed=fixed,
        at_random=_at_random(table, kind, fixed, len(where)) if fixed else table,
        place=place,
    )
    return [recipe] * settings.whole("count", 1, 1, most)


def _axis(name: str, unit: str) -> Axis:
    """With the unit's singular, where dropping an s is safe: "month" for "months", but "m/s" for "m/s"."""
    return Axis(name, unit, unit[:-1] if re.fullmatch(r"[a-z]{2,}[^su]s", unit) else unit)


def _at_random(table: Mapping[str, Any], kind: Kind, fixed: Setup, places: int) -> dict[str, Any]:
    kept = {key: value for key, value in table.items() if key not in (*data_keys(kind), *_ABOUT_OWN_DATA, "at")}
    given = {"given": fixed.variant["given"]} if "given" in fixed.variant else {}
    return {
        **kept,
        **given,
        **({"at": ["any"] * places} if places > 1 and kind.method(Style(), **fixed.variant).basis else {}),
    }


def _stories(settings: Settings, kind: str, bank: Bank, is_own_key: bool) -> tuple[Story, ...]:
    if isinstance(inline := settings.table.get("story"), Mapping):
        with located("'story'"):
            return (read_story("your story", inline),)
    wanted = settings.names("story")
    stories = bank.stories_for(kind, wanted) if wanted else []
    if wanted and not stories and is_own_key:
        raise InputError(f"that story does not suit '{kind}', which needs one of shape '{bank.entry(kind).shape}'.")
    return tuple(stories)


def _listed(settings: Settings, key: str) -> list[Any]:
    value = settings.table.get(key, [])
    return value if isinstance(value, list) else [value]


def _stated(settings: Settings) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A quarter or a month stays as it was written, since only the table can say what time it is."""
    places, observed = _listed(settings, "at"), _listed(settings, "observed")
    if len(places) > MAX_PLACES:
        raise InputError(f"'at' can have at most {MAX_PLACES} values.")
    if observed and len(observed) != len(places):
        raise InputError("'observed' needs one value for each value of 'at'.")
    where = tuple(word if (word := str(value).strip().lower()) in WHERE else "" for value in places) or ("",)
    stated: dict[str, Any] = {key: settings.number(key) for key in ("x_min", "x_max", "at_y") if key in settings}
    for key, values in (("at", places), ("observed", observed)):
        with located(f"'{key}'"):
            numbers = ((k, value) for k, value in enumerate(values, 1) if key != "at" or not where[k - 1])
            stated |= {key + suffix_of(k): v if key == "at" and read_period(v) else number(v) for k, v in numbers}
    if "confidence" in settings and "significance" in settings:
        raise InputError("give 'confidence' or 'significance', not both: each is 1 minus the other.")
    for key in settings.table.keys() & {"confidence", "significance"}:
        with located(f"'{key}'"):
            text = str(settings.table[key]).strip()
            share = number(text.removesuffix("%"))
            share = exact.ratio(share, 100) if share >= 1 or text.endswith("%") else share
            stated["confidence"] = share if key == "confidence" else 1 - share
            if not Fraction(1, 2) < stated["confidence"] <= Fraction(9999, 10000):
                raise InputError(f"write it like {0.95 if key == 'confidence' else 0.05}.")
    return stated, where


def _points(
    settings: Settings, entry: Entry, copies: Mapping[str, Sequence[str]], own: Mapping[str, object]
) -> dict[str, float]:
    """One number for every part, a list in the order of `ask` or of the parts, or a table by quantity."""
    stated, parts = settings.table.get("points", {}), [copy for names in copies.values() for copy in names]
    with located("'points'"):
        if isinstance(stated, list):
            if len(stated) not in (len(copies), len(parts)):
                raise InputError(f"there are {len(parts)} parts but {len(stated)} values.")
            stated = dict(zip(parts if len(stated) == len(parts) else copies, stated, strict=True))
        stated = Settings(stated, parts).table if isinstance(stated, Mapping) else dict.fromkeys(parts, stated)
        usual = {**entry.points, **own, **stated}
        points = {copy: number(stated.get(copy, usual.get(name, 1))) for name in copies for copy in copies[name]}
        if not all(0 < value <= 1000 for value in points.values()):
            raise InputError("a part must be worth more than 0 and at most 1000.")
    return {name: value if isinstance(value, int) else float(value) for name, value in points.items()}
