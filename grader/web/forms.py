"""The teacher's forms."""

from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms

from grader.classroom.students import MAX_FIELD, Student
from grader.lms.variants import DEFAULT_VARIANTS, MAX_VARIANTS
from grader.web.models import StoredAssignment, StoredClass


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


class ScansForm(forms.Form):
    scans = file_field("Scans", "A copier's PDF, or photos of the pages, in any order and any way up.", multiple=True)


class BoxForm(forms.Form):
    reading = forms.CharField(max_length=300, required=False)
    score = forms.CharField(max_length=12, required=False)


class ScoresForm(forms.Form):
    scores = file_field("Your scores", "A spreadsheet with columns such as id, 1a, 1c score and 1c comment.")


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


class QuestionsForm(forms.Form):
    to = forms.ChoiceField(
        label="Questions for", choices=[(name, name.title()) for name in ("moodle", "canvas", "blackboard")]
    )
    variants = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_VARIANTS,
        label="Variants of each problem",
        help_text=f"Leave it empty for {DEFAULT_VARIANTS}, or for as many of those as fit in Moodle's usual 2 MB.",
    )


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
    def of(cls, student: Student) -> StudentForm:
        """Each field also sends what it showed, so that a stale page changes only what was typed in it."""
        form = cls(initial={name: getattr(student, name) for name in cls.base_fields})
        for field in form.fields.values():
            field.show_hidden_initial = True
        return form

    def applied_to(self, student: Student) -> Student:
        typed = self.cleaned_data
        return student.edited(*(None if typed[n] == self.data.get(f"initial-{n}") else typed[n] for n in self.fields))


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
