"""The teacher's forms."""

from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms

from grader.classroom.students import MAX_FIELD, Student
from grader.errors import InputError, located
from grader.problems.bank import Bank
from grader.problems.kind import DIFFICULTIES
from grader.problems.settings import parse_toml, read_toml
from grader.setting.catalogue import catalogue
from grader.setting.spec import MAX_PROBLEMS, PAPER_SIZES, Spec, read_spec, ready_specs
from grader.web.models import StoredAssignment, StoredClass

_PRECISIONS = {"2dp": "2 decimal places", "3dp": "3 decimal places", "3sf": "3 significant figures", "exact": "Exact"}


def _zone(name: str) -> str | None:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        return None


@cache
def _zones() -> list[str]:
    return sorted(
        name
        for name in available_timezones()
        if "/" in name and not name.startswith(("Etc/", "posix", "right", "SystemV"))
    )


def file_field(label: str, help_text: str, required: bool = True, **attributes: object) -> forms.FileField:
    """A job holds the file itself, and `Sent.uploads` reads it."""
    widget = forms.FileInput()
    widget.attrs |= {"required": required, **attributes}
    return forms.FileField(label=label, help_text=help_text, required=False, widget=widget)


class NameForm(forms.Form):
    name = forms.CharField(max_length=200, label="Name")


class ClassForm(forms.Form):
    name = forms.CharField(max_length=200, label="Name of the class")
    roster = file_field(
        "Class list",
        "A spreadsheet with columns id and name, or your LMS's gradebook export. You can add it later.",
        False,
    )


class RosterForm(forms.Form):
    roster = file_field("Class list", "You will see the differences before anything is saved.")


class PapersForm(forms.Form):
    papers = file_field("Papers file", "teacher/papers.json, from a folder that grader make wrote.")


class AnswersForm(forms.Form):
    answers = file_field("Answers", "CSV, Excel or ODS, with a column for each part.", multiple=True)


class ScoresForm(forms.Form):
    scores = file_field("Your scores", "A spreadsheet with columns such as id, 1c score and 1c comment.")


class GradebookForm(forms.Form):
    export = file_field("Gradebook export", "As your LMS or school system exports it.")
    column = forms.CharField(max_length=300, label="Column to fill")
    out_of = forms.FloatField(
        required=False, min_value=0.01, max_value=1e6, label="Out of", help_text="Only if the file does not say."
    )
    id_column = forms.CharField(
        required=False, max_length=300, label="Column of ids", help_text="Only if it is not found by itself."
    )
    incomplete = forms.BooleanField(required=False, label="Fill in the score so far, where parts await my mark")


class ColleagueForm(forms.Form):
    username = forms.CharField(max_length=150, label="Colleague's username")


class DeleteForm(forms.Form):
    name = forms.CharField(label="To be sure, type its name", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, *args: Any, wanted: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._wanted = wanted

    def clean_name(self) -> str:
        if self.cleaned_data["name"].split() != self._wanted.split():
            raise forms.ValidationError(f"Nothing was deleted. Type the name exactly: {self._wanted}")
        return self._wanted


class CopyForm(forms.Form):
    name = forms.CharField(max_length=200, label="Name of the copy")
    to = forms.TypedChoiceField(coerce=int, label="For the class")

    def __init__(self, *args: Any, user_id: int | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        taught = StoredClass.taught_by(user_id).order_by("name").values_list("pk", "name")
        self.fields["to"].choices = taught  # type: ignore[attr-defined]


class MeaningForm(forms.Form):
    meaning = forms.CharField(max_length=1000, required=False, widget=forms.TextInput({"autocomplete": "off"}))


class RulingForm(forms.Form):
    score = forms.CharField(max_length=20, required=False, widget=forms.TextInput({"inputmode": "decimal"}))
    read_as = forms.CharField(max_length=1000, required=False, label="Or read it as")
    comment = forms.CharField(max_length=1000, required=False)


class StudentForm(forms.Form):
    id = forms.CharField(max_length=MAX_FIELD)
    name = forms.CharField(max_length=MAX_FIELD, required=False)
    email = forms.CharField(max_length=MAX_FIELD, required=False)
    section = forms.CharField(max_length=MAX_FIELD, required=False)

    @classmethod
    def of(cls, student: Student) -> "StudentForm":
        """Each field also sends what it showed, so that a stale page changes only what was typed in it."""
        form = cls(initial={name: getattr(student, name) for name in cls.base_fields})
        for field in form.fields.values():
            field.show_hidden_initial = True
        return form

    def applied_to(self, student: Student) -> Student:
        typed = self.cleaned_data
        return student.edited(*(None if typed[n] == self.data.get(f"initial-{n}") else typed[n] for n in self.fields))


class AssignmentForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)
    ready = forms.ChoiceField(required=False, label="Start from a ready set")
    difficulty = forms.ChoiceField(required=False, choices=[("", "Standard"), *((d, d.title()) for d in DIFFICULTIES)])
    notation = forms.ChoiceField(
        required=False, choices=[("", "Standard"), ("mx+b", "y = mx + b"), ("a+bx", "ŷ = a + bx")]
    )
    precision = forms.ChoiceField(required=False, choices=[("", "Standard"), *_PRECISIONS.items()])
    paper = forms.ChoiceField(
        required=False, choices=[("", "Standard"), *((size, size.title()) for size in PAPER_SIZES)]
    )
    spec = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        label="Spec",
        help_text="For your own data, points or choice of parts. It takes the place of a ready set.",
    )

    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-browser-zone": True}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        titles = ((name, read_toml(path)["title"] + f" ({name})") for name, path in ready_specs().items())
        self.fields["ready"].choices = [("", "None: I will choose below"), *titles]  # type: ignore[attr-defined]
        for kind in catalogue():
            self.fields[f"kind-{kind.name}"] = forms.IntegerField(
                required=False, min_value=0, max_value=MAX_PROBLEMS, label=kind.title, help_text=kind.summary
            )

    def clean_time_zone(self) -> str:
        return _zone(self.cleaned_data["time_zone"]) or "UTC"

    def kind_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("kind-")]

    def read(self) -> Spec:
        """The spec that the form describes: a ready or typed one, then the kinds chosen, then the settings."""
        entered, source = self.cleaned_data, {}
        if entered["spec"]:
            with located("the spec"):
                source = parse_toml(entered["spec"].encode())
        elif entered["ready"]:
            source = read_toml(ready_specs()[entered["ready"]])
        if "bank" in source:
            raise InputError(
                "a bank folder works only on the command line. Issue the papers there, then publish them here."
            )
        chosen = [
            {"kind": name[5:], "count": count} for name, count in entered.items() if name.startswith("kind-") and count
        ]
        if not chosen and not source:
            raise InputError("choose a ready set, or say how many problems of some kind you want.")
        if isinstance(source.setdefault("problems", []), list):
            source["problems"] += chosen
        settings = {
            key: entered[key] for key in ("title", "difficulty", "notation", "precision", "paper") if entered[key]
        }
        return read_spec(source | settings, Bank())


class RulesForm(forms.Form):
    attempts = forms.IntegerField(min_value=1, max_value=99, label="Attempts at each problem")
    due = forms.DateTimeField(
        required=False, label="Due date", widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    time_zone = forms.ChoiceField(label="Time zone")
    solutions = forms.ChoiceField(choices=StoredAssignment.Solutions.choices, label="Show worked solutions")

    def __init__(self, *args: Any, stored: StoredAssignment, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {name: getattr(stored, name) for name in self.fields}
        self.initial["due"] = stored.due and stored.due.astimezone(ZoneInfo(stored.time_zone)).replace(tzinfo=None)
        zones = dict.fromkeys(("UTC", *_zones(), stored.time_zone))
        self.fields["time_zone"].choices = [(zone, zone.replace("_", " ")) for zone in zones]  # type: ignore[attr-defined]
        self.fields["time_zone"].widget.attrs["data-browser-zone"] = not stored.has_time_zone

    def clean(self) -> dict[str, Any]:
        entered: dict[str, Any] = self.cleaned_data
        if entered.get("due") and "time_zone" in entered:
            if not 2000 <= entered["due"].year < 3000:
                raise forms.ValidationError({"due": "Check the year."})
            entered["due"] = entered["due"].replace(tzinfo=ZoneInfo(entered["time_zone"]))
        return entered
