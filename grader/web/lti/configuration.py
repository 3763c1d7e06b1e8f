"""How this site describes itself to an LMS."""

from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from grader.web.lti import tokens
from grader.web.lti.claims import COLUMN_SCOPE, READ_COLUMN_SCOPE, SCORE_SCOPE
from grader.web.pages import site_address

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SCOPES = (SCORE_SCOPE, COLUMN_SCOPE, READ_COLUMN_SCOPE)
_NAME = "grader"
_DESCRIPTION = "Least-squares exercises with different numbers for every student"
_CANVAS_PLACEMENTS = ("assignment_selection", "link_selection")


def tool_urls(address: str) -> dict[str, str]:
    """What the LMS's administrator is asked for."""
    launch = address + reverse("lti-launch")
    return {
        "Tool URL (target link)": launch,
        "Login initiation URL": address + reverse("lti-login"),
        "Redirect URI": launch,
        "Deep Linking (content selection) URL": launch,
        "Public keyset URL": address + reverse("lti-keys"),
        "Public key as PEM": address + reverse("lti-pem"),
        "Canvas JSON URL": address + reverse("lti-canvas"),
    }


def public_pem() -> str:
    return tokens.own_key().as_pem(private=False).decode()


def pem(request: HttpRequest) -> HttpResponse:
    return HttpResponse(public_pem(), "text/plain")


def public_keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [tokens.own_key().as_dict(private=False)]})


def canvas(request: HttpRequest) -> HttpResponse:
    address = site_address(request)
    launch = address + reverse("lti-launch")
    choosing = {"message_type": tokens.DEEP_LINK, "target_link_uri": launch}
    extension = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(address).netloc,
        "privacy_level": "public",
        "settings": {"text": _NAME, "placements": [{"placement": name, **choosing} for name in _CANVAS_PLACEMENTS]},
    }
    return JsonResponse(
        {
            "title": _NAME,
            "description": _DESCRIPTION,
            "oidc_initiation_url": address + reverse("lti-login"),
            "target_link_uri": launch,
            "public_jwk_url": address + reverse("lti-keys"),
            "scopes": SCOPES,
            "extensions": [extension],
        }
    )


def client_registration(address: str, scopes: list[str], is_canvas: bool) -> dict[str, Any]:
    """The request of Dynamic Registration."""
    launch = address + reverse("lti-launch")
    choosing: dict[str, Any] = {"type": tokens.DEEP_LINK, "target_link_uri": launch, "label": _NAME}
    tool = {
        "domain": urlsplit(address).netloc,
        "description": _DESCRIPTION,
        "target_link_uri": launch,
        "claims": ["iss", "sub", "name", "email"],
        "messages": [choosing],
    }
    if is_canvas:
        choosing["placements"] = _CANVAS_PLACEMENTS
        tool["https://canvas.instructure.com/lti/privacy_level"] = "public"
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "initiate_login_uri": address + reverse("lti-login"),
        "redirect_uris": [launch],
        "client_name": _NAME,
        "jwks_uri": address + reverse("lti-keys"),
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scopes),
        TOOL: tool,
    }
