"""What a teacher sees inside the LMS. A signed token carries the launch from page to page, in place of a cookie."""

from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from grader.setting.spec import read_spec
from grader.web import store
from grader.web.accounts import SignInForm
from grader.web.lti import courses, tokens
from grader.web.lti.claims import DEEP_LINKING, LTI, Visit
from grader.web.lti.models import LinkedTeacher, Placement, Platform
from grader.web.models import StoredAssignment, StoredClass, new_token
from grader.web.pages import cookieless, page, site_address

_TOKEN_SECONDS = 3600
_SALT = "lti-teacher"


class FreshClassForm(forms.Form):
    name = forms.CharField(max_length=200, label="Name of the new class")


class _Teacher:
    """One launch by someone who teaches the course, and whatever they have just sent."""

    def __init__(self, request: HttpRequest, platform: Platform, visit: Visit, sent: Any) -> None:
        self._request, self._platform, self._visit, self._sent = request, platform, visit, sent
        self._course = courses.course_of(platform, visit)

    def _page(self, name: str, **values: Any) -> HttpResponse:
        token = signing.dumps([self._platform.pk, *self._visit], salt=_SALT, compress=True)
        return page(self._request, name, token=token, **values)

    def respond(self) -> HttpResponse:
        own = {"platform": self._platform, "subject": self._visit.subject}
        placement = None if self._visit.return_url else courses.placement_for(self._platform, self._visit)
        linked = LinkedTeacher.objects.filter(**own).first()
        if linked is None:
            form = SignInForm(self._request, self._sent if "username" in self._sent else None)
            if not form.is_valid():
                return self._page("lti-sign-in", form=form)
            linked, _ = LinkedTeacher.objects.get_or_create(**own, defaults={"user": form.get_user()})
        if self._visit.return_url:
            return self._choosing(linked.user_id)
        return self._activity(placement, linked.user_id) if placement else self._copied(linked.user_id)

    def _activity(self, placement: Placement, user_id: int) -> HttpResponse:
        school_class, taught = placement.assignment.school_class, StoredClass.taught_by(user_id)
        if "join" in self._sent and self._visit.may_teach and school_class.owner_id != user_id:
            school_class.colleagues.add(user_id)
        return self._page(
            "lti-teacher",
            assignment=placement.assignment,
            teaches=taught.filter(pk=school_class.pk).exists(),
            may_join=self._visit.may_teach,
            takes_scores=bool(self._visit.column["line_item"]),
        )

    def _copied(self, user_id: int) -> HttpResponse:
        placed = courses.originals(self._platform, self._visit.key)
        own = placed.filter(assignment__school_class__in=StoredClass.taught_by(user_id)).first()
        original, course = (own or placed[0]).assignment, self._course
        name = course.fresh_class.name if course.fresh_class else course.title or original.school_class.name
        form = FreshClassForm(self._sent if "copy" in self._sent else None, initial={"name": name}, label_suffix="")
        form.fields["name"].disabled = course.fresh_class is not None
        if "share" in self._sent:
            if not own:
                raise PermissionDenied("Only a teacher of that class can let another course into it.")
            courses.share(course, original.school_class)
        elif form.is_valid() and self._visit.may_teach:
            courses.copy_afresh(course, original.school_class, user_id, form.cleaned_data["name"])
        else:
            return self._page(
                "lti-copied", original=original, form=form, may_share=bool(own), may_copy=self._visit.may_teach
            )
        return self._activity(placed.get(course=course), user_id)

    def _choosing(self, user_id: int) -> HttpResponse:
        assignments = StoredAssignment.objects.filter(school_class__in=StoredClass.taught_by(user_id), trial_of=None)
        if "assignment" in self._sent:
            return self._returning(get_object_or_404(assignments, key=self._sent["assignment"].replace("\x00", "")))
        by_class: dict[StoredClass, list[StoredAssignment]] = {}
        for assignment in assignments.select_related("school_class").defer("heading").order_by("-pk"):
            by_class.setdefault(assignment.school_class, []).append(assignment)
        groups = [(one, listed, list(courses.courses_of(one))) for one, listed in by_class.items()]
        groups.sort(key=lambda group: (self._course not in group[2], bool(group[2])))
        return self._page("lti-choose", groups=groups, course=self._course)

    def _returning(self, assignment: StoredAssignment) -> HttpResponse:
        heading, visit = store.heading_of(assignment), self._visit
        points = sum(sum(recipe.points.values()) for recipe in read_spec(heading.spec, heading.bank).recipes)
        link = {
            "type": "ltiResourceLink",
            "title": assignment.title,
            "url": site_address(self._request) + reverse("lti-launch"),
            "custom": {"assignment": courses.place(self._course, assignment).key},
            "lineItem": {"scoreMaximum": points, "label": assignment.title},
        }
        response = {
            "iss": self._platform.client_id,
            "aud": self._platform.issuer,
            "nonce": new_token(),
            f"{LTI}deployment_id": visit.deployment,
            f"{LTI}message_type": "LtiDeepLinkingResponse",
            f"{LTI}version": tokens.VERSION,
            f"{DEEP_LINKING}content_items": [link],
            **({} if visit.return_data is None else {f"{DEEP_LINKING}data": visit.return_data}),
        }
        return page(self._request, "lti-return", return_url=visit.return_url, jwt=tokens.signed(response))


def opening_page(request: HttpRequest, platform: Platform, visit: Visit) -> HttpResponse:
    return _Teacher(request, platform, visit, {}).respond()


@cookieless
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    try:
        platform, *visit = signing.loads(request.POST.get("token", ""), salt=_SALT, max_age=_TOKEN_SECONDS)
    except signing.BadSignature:
        raise tokens.Refused("it is too old") from None
    return _Teacher(request, get_object_or_404(Platform, pk=platform), Visit(*visit), request.POST).respond()
