"""The controls for the whole paper and for one problem, which follow from the keys that a spec may have."""

from contextlib import suppress
from typing import Any, NamedTuple

from django import forms

from grader.errors import InputError
from grader.problems import kinds
from grader.problems.kind import Kind, suffix_of
from grader.setting.catalogue import catalogue
from grader.setting.own_data import data_keys
from grader.setting.recipe import MAX_PLACES, kind_name, problem_keys
from grader.setting.spec import SPEC_KEYS, with_problem, without_problems
from grader.web.builder.controls import Control, TableForm, as_number, put, shown, value_at
from grader.web.builder.draft import PASTED, Draft, Table
from grader.web.builder.pasting import as_pasted, read_pasted
from grader.web.builder.words import BANK, CONTROLS, MISTAKE, OWN_PART, OWN_STORY, name_of, named, stories_for

_DATA = Control(
    "Your data",
    "Paste {} from a spreadsheet, with or without headings. Leave it empty to give each student their own numbers.",
    rows=6,
    section="data",
)


def paper_form(draft: Draft, data: Any = None) -> TableForm:
    controls = {path: control for path, control in CONTROLS.items() if path.split(".")[0] in SPEC_KEYS}
    story = Control("Stories", choices=stories_for(None), section="more")
    return TableForm(draft.source, {**controls, "story": story}, "paper", data)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _key_controls(kind: Kind) -> dict[str, Control]:
    controls = {key: CONTROLS[key] for key in problem_keys(kind) if key in CONTROLS}
    for key in data_keys(kind):
        if key not in (*kind.columns, *controls):
            section = "numbers" if kind.needs_columns or key in kind.numbers else "summary"
            controls[key] = Control(name_of(key), read=as_number, section=section)
    for key, values in kind.options.items():
        controls[key] = controls.get(key, Control(name_of(key)))._replace(choices=named(values), section="top")
    return controls


def _copies(part: str, places: int) -> set[str]:
    """Its names at the further values of `at`."""
    return {part + suffix_of(place) for place in range(2, places + 1)}


class PartRow(NamedTuple):
    name: str
    label: str
    is_asked: bool
    points: forms.BoundField


class ProblemForm(TableForm):
    def __init__(self, draft: Draft, table: Table, data: Any = None) -> None:
        """`table` is the form's own copy, which its methods change."""
        name = kind_name(table)
        self.table, self.kind, self._entry = table, kinds.load(name), BANK.entry(name)
        self.own_parts = [str(value_at(part, "name")) for part in _listed(table.get("parts"))]
        self.asked = list(map(str, _listed(table.get("ask", [*self._entry.ask, *self.own_parts]))))
        listing = next(listing for listing in catalogue() if listing.name == name)
        turned = ["estimate"] * ("line_x_on_y" in listing.quantities)
        self._offered = list(dict.fromkeys((*self.asked, *self.own_parts, *listing.quantities, *turned)))
        self._points = self._stated_points(draft)
        controls = {"story": Control("Story", choices=stories_for(name), section="top"), **_key_controls(self.kind)}
        values = {f"points.{part}": shown(self._points.get(part, self._usual_points(part))) for part in self._offered}
        controls |= {path: Control("Points") for path in values}
        if self.kind.columns:
            controls[PASTED] = _DATA._replace(help=_DATA.help.format(" and ".join(self.kind.columns)))
            values[PASTED] = str(table.get(PASTED, as_pasted(table, self.kind)))
        for part in self.asked:
            if part not in self.own_parts:
                controls[f"prompts.{part}"] = Control(f"Wording of “{name_of(part)}”", section="prompts")
        if isinstance(table.get("story"), dict):
            controls |= {f"story.{path}": control._replace(section="story") for path, control in OWN_STORY.items()}
        super().__init__(table, controls | self._own_part_controls(), "problem", data, values)

    def _own_part_controls(self) -> dict[str, Control]:
        controls: dict[str, Control] = {}
        for place in range(len(self.own_parts)):
            start = f"parts.{place}"
            controls |= {f"{start}.{key}": c._replace(section=start + c.section) for key, c in OWN_PART.items()}
            for row in range(len(_listed(value_at(self.table, f"{start}.mistakes"))) + 1):
                controls |= {
                    f"{start}.mistakes.{row}.{k}": c._replace(section=f"{start}more") for k, c in MISTAKE.items()
                }
        return controls

    def _usual_points(self, part: str) -> object:
        own = value_at(self.table, f"parts.{self.own_parts.index(part)}.points") if part in self.own_parts else None
        return own or self._entry.points.get(part, 1)

    def _stated_points(self, draft: Draft) -> Table:
        """By part, in whichever way the spec gives them."""
        stated = self.table.get("points", {})
        if not isinstance(stated, list):
            return dict(stated) if isinstance(stated, dict) else dict.fromkeys(self._offered, stated)
        parts = self.asked
        if len(stated) != len(parts):  # then there is one for each value of `at`
            with suppress(InputError):
                parts = list(with_problem(without_problems(draft.source, BANK), self.table, "").recipes[0].ask)
        return dict(zip(parts, stated, strict=False))

    def rows(self) -> list[PartRow]:
        labels = part_labels(self.table)
        return [PartRow(p, labels.get(p, name_of(p)), p in self.asked, self[f"points.{p}"]) for p in self._offered]

    def apply(self) -> None:
        changes = self.changes()
        if (pasted := changes.pop(PASTED, None)) is not None:
            self._paste(pasted)
        points = {path[7:]: changes.pop(path).strip() for path in list(changes) if path.startswith("points.")}
        if "story" in changes:  # another story takes the place of the teacher's own
            changes = {path: text for path, text in changes.items() if not path.startswith("story.")}
        self.write(self.table, changes)
        for place in range(len(self.own_parts)):
            if {} in (mistakes := _listed(value_at(self.table, path := f"parts.{place}.mistakes"))):
                put(self.table, path, list(filter(None, mistakes)) or None)
        ticked = self.data.getlist("ask") if "ask-shown" in self.data else self.asked  # type: ignore[attr-defined]
        if points or set(ticked) != set(self.asked) or ("at" in changes and "points" in self.table):
            for part, text in points.items():
                for copy in _copies(part, MAX_PLACES) - set(self._offered):
                    self._points.pop(copy, None)
                self._points[part] = as_number(text) if text else self._usual_points(part)
            self._ask([part for part in self._offered if part in ticked])

    def _paste(self, text: str) -> None:
        for key in (*self.kind.columns, PASTED):
            self.table.pop(key, None)
        try:
            for key, value in read_pasted(text, self.kind).items() if text.strip() else ():
                put(self.table, key, value or None)
        except InputError:
            self.table[PASTED] = text

    def _ask(self, parts: list[str]) -> None:
        """Points and prompts go with their parts."""
        self.table["ask"] = self.asked = parts
        points = {
            part: self._points[part] for part in parts if self._points.get(part) not in (None, self._usual_points(part))
        }
        places = len(_listed(self.table.get("at")))
        copies = {copy for part in parts for copy in _copies(part, places)} - set(self._offered)
        points |= {copy: value for copy, value in self._points.items() if copy in copies}
        put(self.table, "points", points or None)
        if isinstance(prompts := self.table.get("prompts"), dict):
            put(self.table, "prompts", {part: text for part, text in prompts.items() if part in parts} or None)

    def add_part(self) -> None:
        name = next(name for k in range(1, len(self._offered) + 2) if (name := f"own{k}") not in self._offered)
        self._ask([*self.asked, name])
        self.table["parts"] = [*_listed(self.table.get("parts")), {"name": name}]

    def remove_part(self, name: str) -> None:
        self._ask([part for part in self.asked if part != name])
        kept = [part for part in _listed(self.table.get("parts")) if str(value_at(part, "name")) != name]
        put(self.table, "parts", kept or None)

    def raise_part(self, name: str) -> None:
        if name in self.asked[1:]:
            place, parts = self.asked.index(name), list(self.asked)
            parts.insert(place - 1, parts.pop(place))
            self._ask(parts)


def part_labels(table: Table) -> dict[str, str]:
    """Of the parts that a problem names."""
    own = enumerate(_listed(table.get("parts")), 1)
    labels = {str(value_at(part, "name")): f"Your own part {number}" for number, part in own}
    return named(map(str, _listed(table.get("ask")))) | labels
