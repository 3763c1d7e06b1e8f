"""The teacher's forms."""

from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from grader.classroom.students import MAX_FIELD, Student
from grader.errors import InputError
from grader.web.models import StoredAssignment


def _zone(name: str) -> str | None:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        return None


class ClassForm(forms.Form):
    name = forms.CharField(max_length=200, label="Name of the class")
    roster = forms.FileField(
        required=False,
        label="Class list",
        help_text="A spreadsheet with columns id and name, or your LMS's gradebook export. You can add it later.",
    )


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
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise InputError(f"{name}: {errors[0]}")
        typed = self.cleaned_data
        return student.edited(*(None if typed[n] == self.data.get(f"initial-{n}") else typed[n] for n in self.fields))


class RulesForm(forms.ModelForm):  # type: ignore[type-arg]
    attempts = forms.IntegerField(min_value=1, max_value=99, label="Attempts at each problem")
    due = forms.DateTimeField(
        required=False, label="Due date", widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    time_zone = forms.CharField(max_length=64, label="Time zone", help_text="Such as Europe/London.")

    class Meta:
        model = StoredAssignment
        fields = ("attempts", "due", "time_zone", "solutions")
        labels = {"solutions": "Show worked solutions"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.due:
            self.initial["due"] = self.instance.due.astimezone(ZoneInfo(self.instance.time_zone)).replace(tzinfo=None)
        elif self.instance.time_zone == "UTC":
            self.fields["time_zone"].widget.attrs["data-browser-zone"] = True

    def clean_time_zone(self) -> str:
        if zone := _zone(self.cleaned_data["time_zone"]):
            return zone
        raise forms.ValidationError("There is no such time zone.")

    def clean(self) -> dict[str, Any]:
        entered: dict[str, Any] = self.cleaned_data
        if entered.get("due") and "time_zone" in entered:
            if not 2000 <= entered["due"].year < 3000:
                raise forms.ValidationError({"due": "Check the year."})
            entered["due"] = entered["due"].replace(tzinfo=ZoneInfo(entered["time_zone"]))
        return entered
