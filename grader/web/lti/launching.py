"""The login and launch that an LMS drives. No step depends on a cookie."""

import json
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from grader.web.lti import courses, learners, teaching, tokens
from grader.web.lti.claims import Visit, one_line
from grader.web.lti.models import Launch, Platform
from grader.web.lti.tokens import Refused
from grader.web.models import new_token
from grader.web.pages import cookieless, notice, page, site_address

LOGIN_LIFETIME = timedelta(minutes=10)


def _storage(launch: Launch) -> dict[str, str]:
    """What the page's script needs to keep or check the state in the LMS's own storage."""
    parts = urlsplit(launch.platform.login_url)
    return {"frame": launch.storage_frame, "origin": f"{parts.scheme}://{parts.netloc}", "state": launch.state}


def _platform(issuer: str, client_id: str) -> Platform:
    platforms = Platform.objects.filter(issuer=issuer)
    found = list(platforms.filter(client_id=client_id) if client_id else platforms)
    if not platforms.exists():
        raise Refused(f"no LMS is registered here with the issuer '{one_line(issuer)}'")
    if not found:
        raise Refused(f"the client ID '{one_line(client_id)}' is not registered here for {issuer}")
    if len(found) > 1:
        raise Refused(f"{issuer} is registered here more than once, and did not say which client ID it means")
    return found[0]


@cookieless
def login(request: HttpRequest) -> HttpResponse:
    sent = request.POST if request.method == "POST" else request.GET
    asked: dict[str, str] = {name: str(text).replace("\x00", "") for name, text in sent.dict().items()}
    platform = _platform(asked.get("iss", ""), asked.get("client_id", ""))
    if not asked.get("login_hint"):
        raise Refused("the LMS sent no login_hint to say who the user is")
    begun = Launch.objects.create(platform=platform, storage_frame=asked.get("lti_storage_target", "")[:200])
    query: dict[str, str] = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": site_address(request) + reverse("lti-launch"),
        "state": begun.state,
        "nonce": begun.nonce,
    }
    query |= {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    onward = platform.login_url + ("&" if "?" in platform.login_url else "?") + urlencode(query)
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
    if "error" in request.POST:
        said = " ".join(one_line(request.POST.get(name)) for name in ("error", "error_description")).strip()
        raise Refused(f"the LMS would not sign you in ({said})")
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
    visit = Visit.of(claims)
    if visit.return_url:
        if not visit.may_edit:
            raise PermissionDenied("Only a teacher of this course can choose an assignment.")
        return teaching.opening_page(request, platform, visit)
    if not (visit.is_learner or visit.may_edit):
        raise PermissionDenied("This activity is for the students and teachers of the course.")
    if not visit.is_learner:
        return teaching.opening_page(request, platform, visit)
    placement = courses.placement_for(platform, visit)
    if placement is None:
        text = "It was copied from another course. Your teacher needs to open it once, to set it up for this one."
        return notice(request, "This activity is not ready yet", text, 403)
    return redirect("paper", learners.paper_for(placement, visit).token)
