"""The login and launch that an LMS drives, and Deep Linking. No step depends on a cookie."""

import hashlib
import json
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from grader.classroom.students import Student
from grader.grading.class_list import ClassList
from grader.setting.spec import read_spec
from grader.web import enrolment, store
from grader.web.accounts import SignInForm
from grader.web.lti import tokens
from grader.web.lti.outbox import SCORE_SCOPE
from grader.web.lti.tokens import DEEP_LINKING, LTI, Refused, claim
from grader.web.models import Launch, LinkedTeacher, Passback, Platform, StoredAssignment, StoredPaper, new_token
from grader.web.pages import cookieless, page, site_address

LOGIN_LIFETIME = timedelta(minutes=10)
_CHOOSING_SECONDS = 3600
_GRADE_SERVICE = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Only roles in this course count: an instructor elsewhere in the school may be a learner here.
_TEACHING = {"Instructor", "ContentDeveloper", "Administrator"}


def _course_roles(claims: dict[str, Any]) -> set[str]:
    roles = (str(role) for role in claims[f"{LTI}roles"])
    return {role.removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0] for role in roles}


def _storage(launch: Launch) -> dict[str, str]:
    """What the page's script needs to keep or check the state in the LMS's own storage."""
    parts = urlsplit(launch.platform.login_url)
    return {"frame": launch.storage_frame, "origin": f"{parts.scheme}://{parts.netloc}", "state": launch.state}


def public_keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [tokens.own_key().as_dict(private=False)]})


@cookieless
def login(request: HttpRequest) -> HttpResponse:
    sent = request.POST if request.method == "POST" else request.GET
    asked: dict[str, str] = {name: str(text).replace("\x00", "") for name, text in sent.dict().items()}
    platforms = Platform.objects.filter(issuer=asked.get("iss", ""))
    found = list(platforms.filter(client_id=asked["client_id"]) if asked.get("client_id") else platforms)
    if len(found) != 1 or not asked.get("login_hint"):
        raise Refused("this LMS is not registered here, or did not say which user and client it means")
    begun = Launch.objects.create(platform=found[0], storage_frame=asked.get("lti_storage_target", "")[:200])
    query: dict[str, str] = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": found[0].client_id,
        "redirect_uri": site_address(request) + reverse("lti-launch"),
        "state": begun.state,
        "nonce": begun.nonce,
    }
    query |= {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    onward = found[0].login_url + ("&" if "?" in found[0].login_url else "?") + urlencode(query)
    response = (
        page(request, "lti-login", onward=onward, storage=_storage(begun)) if begun.storage_frame else redirect(onward)
    )
    # Django's own cookies cannot be marked Partitioned, which lets this one through in most frames.
    response.headers["Set-Cookie"] = (
        f"lti-{begun.state}=1; Max-Age=600; Path=/lti/; HttpOnly; Secure; SameSite=None; Partitioned"
    )
    return response


def _recent_launches() -> Any:
    return Launch.objects.select_related("platform").filter(created__gt=timezone.now() - LOGIN_LIFETIME)


@cookieless
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    waiting = _recent_launches().filter(state=request.POST.get("state", "").replace("\x00", ""), ticket="")
    begun, ticket = waiting.first(), new_token()
    if begun is None:
        raise Refused("it is too old, or has been used before")
    claims = tokens.validated(request.POST.get("id_token", ""), begun.platform, begun.nonce)
    if not waiting.update(ticket=ticket, claims=json.dumps(claims)):  # a replay won the race
        raise Refused("it has been used before")
    if f"lti-{begun.state}" in request.COOKIES:
        return _enter(request, ticket)
    # With no cookie, nothing yet shows that this browser began the login. The LMS's storage can; failing
    # that the user confirms who they are, so that nobody is slipped into another person's paper.
    return page(
        request, "lti-confirm", ticket=ticket, name=claims.get("name") or claims.get("email"), storage=_storage(begun)
    )


@cookieless
@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    return _enter(request, request.POST.get("ticket", "").replace("\x00", ""))


def _enter(request: HttpRequest, ticket: str) -> HttpResponse:
    validated = _recent_launches().filter(ticket=ticket).exclude(ticket="")
    begun = validated.first()
    if begun is None or not validated.delete()[0]:
        raise Refused("it is too old, or has been used before")
    platform, claims = begun.platform, json.loads(begun.claims)
    roles = _course_roles(claims)
    if claims[f"{LTI}message_type"] == tokens.DEEP_LINK:
        if not roles & _TEACHING:
            raise PermissionDenied("Only a teacher of this course can choose an assignment.")
        settings = claims[f"{DEEP_LINKING}deep_linking_settings"]
        choosing = {
            "platform": platform.pk,
            "subject": claims["sub"],
            "deployment": claims[f"{LTI}deployment_id"],
            "return_url": settings["deep_link_return_url"],
            "data": settings.get("data"),
        }
        return _choosing_page(request, choosing)

    assignment = platform.assignments.filter(key=str(claim(claims, f"{LTI}custom", "assignment"))).first()
    if assignment is None:
        raise Refused("this activity has no assignment chosen, or its class was deleted")
    if "Learner" in roles:
        return redirect("paper", _paper_for(platform, claims, assignment).token)
    if not roles & _TEACHING:
        raise PermissionDenied("This activity is for the students and teachers of the course.")
    return page(request, "lti-teacher", assignment=assignment)


def _member(platform: Platform, claims: dict[str, Any], assignment: StoredAssignment) -> str:
    """The user's key in the class: the one they had before, their own on its list, or a new one."""
    school_class, subject = assignment.school_class, claims["sub"]
    holds = Passback.objects.filter(paper__assignment__school_class=school_class)
    if held := holds.filter(platform=platform, subject=subject).values_list("paper__member", flat=True).first():
        return held
    stated = (claims.get("email"), claim(claims, f"{LTI}lis", "person_sourcedid"))
    identifiers = tuple(text[:200] for text in stated if isinstance(text, str) and text and text.isprintable())
    listed = enrolment.class_list(school_class)
    found = listed.find(identifiers, zeros_kept=True) or ClassList(listed.removed).find(identifiers, zeros_kept=True)
    rivals = holds.filter(Q(platform=platform) | Q(paper__assignment=assignment))
    if len(found) == 1 and not rivals.filter(paper__member=found[0]).exists():
        return found[0]
    own_id = "lms-" + hashlib.sha256(f"{platform.pk} {subject}".encode()).hexdigest()[:10]
    name = " ".join("".join(c if c.isprintable() else " " for c in str(claims.get("name") or "")).split())[:200]
    change = listed.adding(Student(own_id, name, "", () if found else identifiers))
    enrolment.change(school_class, lambda _: change)
    enrolment.follow(assignment)
    return change.students[0].key


def _paper_for(platform: Platform, claims: dict[str, Any], assignment: StoredAssignment) -> StoredPaper:
    subject, papers = claims["sub"], assignment.papers.only("token")
    paper = papers.filter(passbacks__platform=platform, passbacks__subject=subject).first()
    paper = paper or papers.filter(member=_member(platform, claims, assignment)).first()
    if paper is None:
        raise PermissionDenied(enrolment.NOT_IN_CLASS)
    line_item, scopes = (claim(claims, _GRADE_SERVICE, "lineitem"), claim(claims, _GRADE_SERVICE, "scope") or ())
    takes_scores = tokens.is_safe_url(line_item) and len(line_item) <= 1000 and SCORE_SCOPE in scopes
    passback, is_new = Passback.objects.get_or_create(
        platform=platform, subject=subject, paper=paper, line_item=line_item if takes_scores else ""
    )
    if is_new:
        store.queue_scores(Passback.objects.filter(pk=passback.pk))
    return paper


def _teacher_assignments(choosing: dict[str, Any]) -> Any:
    """The assignments of the account that this LMS user has linked, or None if they have linked none."""
    linked = LinkedTeacher.objects.filter(platform=choosing["platform"], subject=choosing["subject"]).first()
    return (
        StoredAssignment.objects.filter(school_class__owner=linked.user_id)
        .select_related("school_class")
        .order_by("-pk")
        if linked
        else None
    )


def _choosing_page(request: HttpRequest, choosing: dict[str, Any], form: SignInForm | None = None) -> HttpResponse:
    token = signing.dumps(choosing, salt="deep-link")
    return page(
        request, "lti-choose", token=token, assignments=_teacher_assignments(choosing), form=form or SignInForm(request)
    )


@cookieless
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    try:
        choosing = signing.loads(request.POST.get("token", ""), salt="deep-link", max_age=_CHOOSING_SECONDS)
    except signing.BadSignature:
        raise Refused("it is too old") from None
    platform, assignments = get_object_or_404(Platform, pk=choosing["platform"]), _teacher_assignments(choosing)
    if assignments is None or "assignment" not in request.POST:
        form = SignInForm(request, request.POST)
        if assignments is None and form.is_valid():
            LinkedTeacher.objects.get_or_create(
                platform=platform, subject=choosing["subject"], defaults={"user": form.get_user()}
            )
        return _choosing_page(request, choosing, form)

    assignment = get_object_or_404(assignments, key=request.POST["assignment"].replace("\x00", ""))
    platform.assignments.add(assignment)
    heading = store.heading_of(assignment)
    points = sum(sum(recipe.points.values()) for recipe in read_spec(heading.spec, heading.bank).recipes)
    link = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": site_address(request) + reverse("lti-launch"),
        "custom": {"assignment": assignment.key},
        "lineItem": {"scoreMaximum": points, "label": assignment.title},
    }
    response = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": new_token(),
        f"{LTI}deployment_id": choosing["deployment"],
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": tokens.VERSION,
        f"{DEEP_LINKING}content_items": [link],
        **({} if choosing["data"] is None else {f"{DEEP_LINKING}data": choosing["data"]}),
    }
    return page(request, "lti-return", return_url=choosing["return_url"], jwt=tokens.signed(response))
