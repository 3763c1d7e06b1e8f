"""A class's LMS page: its courses, who is who, and why scores are not arriving."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from grader.errors import InputError
from grader.web import enrolment
from grader.web.actions import action
from grader.web.lti import courses, learners, outbox
from grader.web.lti.models import Passback
from grader.web.models import StoredAssignment, StoredClass
from grader.web.pages import page
from grader.web.teacher import Sent, own_class

_NO_COLUMN = (
    "The LMS offered no gradebook column. Make the activity a graded one, and turn on grade services for this tool. "
    "Each student's score is sent when they next open it."
)


def unsent(school_class: StoredClass, assignment: StoredAssignment | None = None) -> dict[str, list[str]]:
    """For lti-unsent.html: each reason why scores have not reached the LMS, and whose they are."""
    place = {"paper__assignment": assignment} if assignment else {"paper__assignment__school_class": school_class}
    passbacks = Passback.objects.filter(**place, paper__is_present=True)
    graded = passbacks.exclude(line_item="").values("paper")
    stuck = passbacks.exclude(error="") | passbacks.exclude(paper__in=graded).exclude(paper__score=None)
    reasons = defaultdict(list)
    for one in stuck.select_related("paper__assignment").only("error", "paper__details", "paper__assignment__title"):
        reason = f"{one.error} It will be tried again." if one.error else _NO_COLUMN
        reasons[reason if assignment else f"{one.paper.assignment.title}: {reason}"].append(one.paper.student.shown)
    return dict(reasons)


class MatchForm(forms.Form):
    learner = forms.ChoiceField(label="LMS user")
    member = forms.ChoiceField(label="is this student on the list")
    keep = forms.ChoiceField(
        label="Papers to keep",
        required=False,
        help_text="The two have different numbers. The other papers stop counting in every assignment, until you undo "
        "this. If you keep the LMS user's, do not upload answers to sheets that were printed for the listed student.",
        choices=[
            ("", "Ask if there are marks"),
            ("list", "Those of the student on the list"),
            ("lms", "Those of the LMS user"),
        ],
    )

    def __init__(self, data: Any = None, *, school_class: StoredClass) -> None:
        super().__init__(data)
        self._class, present = school_class, enrolment.class_list(school_class).present
        known = list(learners.learners_of(school_class))
        taken = {one.member for one in known}
        self.strangers = [
            (one.pk, one.shown) for one in known if not learners.is_matched(one) and one.member in present
        ]
        free = [(key, student.shown) for key, student in present.items() if key not in taken]
        for name, choices in (("learner", self.strangers), ("member", free)):
            field: Any = self.fields[name]
            field.choices = [("", "Choose…"), *sorted(choices, key=lambda choice: choice[1].casefold())]
            field.error_messages["invalid_choice"] = "They have been matched or removed meanwhile. Choose again."

    def clean(self) -> dict[str, Any]:
        entered: dict[str, Any] = self.cleaned_data
        if not self.errors:
            learner = entered["learner"] = self._class.learners.get(pk=entered["learner"])
            if not entered["keep"] and learners.has_marks(self._class, learner.member):
                self.add_error("keep", f"{learner.shown} has marks already, so say whose papers to keep.")
        return entered


class UnmatchForm(forms.Form):
    matched = forms.ChoiceField(label="Match to undo", error_messages={"invalid_choice": "That is undone already."})

    def __init__(self, data: Any = None, *, school_class: StoredClass) -> None:
        super().__init__(data)
        everyone = enrolment.class_list(school_class).everyone
        matched = filter(learners.is_matched, learners.learners_of(school_class).order_by("name"))
        self.matches = [
            (one.pk, f"{one.shown} is {everyone[one.member].shown}") for one in matched if one.member in everyone
        ]
        field: Any = self.fields["matched"]
        field.choices = [("", "Choose…"), *self.matches]


@login_required
def class_lms(request: HttpRequest, class_id: int) -> HttpResponse:
    own = own_class(request, class_id)
    return page(
        request,
        "lti-class",
        school_class=own,
        courses={course: courses.can_disconnect(course, own) for course in courses.courses_of(own)},
        unsent=unsent(own),
        can_resend=Passback.objects.filter(paper__assignment__school_class=own).exclude(error="").exists(),
        match_form=MatchForm(school_class=own),
        unmatch_form=UnmatchForm(school_class=own),
    )


@action("class-lms", long="Matching a student")
def match(sent: Sent, class_id: int) -> str:
    entered = sent.valid(MatchForm, school_class=own_class(sent, class_id)).cleaned_data
    learners.match(entered["learner"], entered["member"], keeps_own_papers=entered["keep"] == "lms")
    return f"{entered['learner'].shown} is matched."


@action("class-lms", long="Undoing a match")
def unmatch(sent: Sent, class_id: int) -> str:
    own = own_class(sent, class_id)
    learner = own.learners.get(pk=sent.valid(UnmatchForm, school_class=own).cleaned_data["matched"])
    learners.unmatch(learner)
    return f"{learner.shown} now has their own entry in the class's list."


@action("class-lms")
def resend(sent: Sent, class_id: int) -> str:
    outbox.retry_now(Passback.objects.filter(paper__assignment__school_class=own_class(sent, class_id)))
    return "The scores are being sent again. Reload this page in a moment to see how that went."


@action("class-lms")
def disconnect(sent: Sent, class_id: int) -> str:
    own, number = own_class(sent, class_id), sent.text("course", 18)
    course = get_object_or_404(courses.courses_of(own), pk=number if number.isdecimal() else 0)
    if not courses.can_disconnect(course, own):
        raise InputError("that course has links that no other has. Delete those activities in the LMS instead.")
    courses.disconnect(course, own)
    return f"{course.shown} is disconnected. Its teacher will be asked what its links should open."
