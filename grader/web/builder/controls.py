"""A form over a table of a spec. It writes only what was changed, so keys with no control are never lost."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms

from grader.web.builder.draft import Table

_AS_WRITTEN = "(as written)"


def as_number(text: str) -> object:
    """Any other number stays as its text, which the spec's own reader checks."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else text


def as_numbers(text: str) -> object:
    """18; 46 is a list, and 2019 Q1 is one value."""
    values = [as_number(cell.strip()) for cell in re.split(r"[;\t\n]|, ", text) if cell.strip()]
    return values[0] if len(values) == 1 else values


def as_column(text: str) -> list[object]:
    return [as_number(cell.strip(",")) for cell in text.replace(";", " ").split()]


def as_matrix(text: str) -> object:
    return [as_column(line) for line in text.splitlines() if line.strip()]


def as_flag(text: str) -> bool:
    return text == "true"


def shown(value: object) -> str:
    if isinstance(value, list):
        return ("\n" if any(isinstance(row, list) for row in value) else "; ").join(map(shown, value))
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


class Control(NamedTuple):
    """How one key is edited. Control("Size", read=as_number)"""

    label: str
    help: str = ""
    read: Callable[[str], object] = str
    choices: Mapping[str, str] | None = None
    rows: int = 1
    section: str = ""


def value_at(table: Any, path: str) -> Any:
    """A path is like parts.0.formula."""
    for step in path.split("."):
        if isinstance(table, list):
            table = dict(zip(map(str, range(len(table))), table, strict=True))
        table = table.get(step) if isinstance(table, dict) else None
    return table


def put(table: Any, path: str, value: object) -> None:
    """None removes the key, and any table that it leaves empty."""
    step, _, rest = path.partition(".")
    if isinstance(table, list):
        if int(step) >= len(table):
            table.append({})
        place = min(int(step), len(table) - 1)
        table[place] = table[place] if isinstance(table[place], dict) else {}
        put(table[place], rest, value)
        return
    if rest:
        empty: Any = [] if rest[0].isdigit() else {}
        inner = table[step] if type(table.get(step)) is type(empty) else empty
        put(inner, rest, value)
        value = inner or None
    if value is None:
        table.pop(step, None)
    else:
        table[step] = value


class TableForm(forms.Form):
    """`values` are shown in place of the table's own, for controls that are not simply a key."""

    def __init__(
        self,
        table: Table,
        controls: Mapping[str, Control],
        prefix: str,
        data: Any = None,
        values: Mapping[str, str] = {},
    ) -> None:
        super().__init__(data, prefix=prefix, use_required_attribute=False)
        self.controls = controls
        for path, control in controls.items():
            value = value_at(table, path)
            text = values.get(path, shown(value))
            widget: forms.Widget = forms.TextInput({"autocomplete": "off"})
            if control.choices is not None:
                choices = {"": "Standard", **control.choices}
                if text not in choices:
                    choices[_AS_WRITTEN], text = "Your own" if isinstance(value, dict) else text, _AS_WRITTEN
                widget = forms.Select({"autocomplete": "off"}, list(choices.items()))
            elif control.rows > 1 or "\n" in text:
                widget = forms.Textarea({"rows": max(control.rows, 2), "autocomplete": "off"})
            self.fields[path] = forms.CharField(
                required=False, label=control.label, help_text=control.help, initial=text, widget=widget, strip=False
            )

    def section(self, name: str) -> Sequence[forms.BoundField]:
        return [self[path] for path, control in self.controls.items() if control.section == name]

    def changes(self) -> dict[str, str]:
        """What was typed, by path, where it is not what was shown."""
        typed = {path: self.data.get(self.add_prefix(path)) for path in self.fields}
        plain = {
            path: re.sub("\r\n?", "\n", text.replace("\0", "")) for path, text in typed.items() if text is not None
        }
        return {path: text for path, text in plain.items() if text.strip() != self.fields[path].initial.strip()}

    def write(self, table: Table, changes: Mapping[str, str]) -> None:
        for path, text in changes.items():
            put(table, path, self.controls[path].read(text.strip()) if text.strip() else None)
