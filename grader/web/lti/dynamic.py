"""Dynamic Registration: an LMS registers itself, through a link that works once."""

from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from grader.web.lti import calls, configuration
from grader.web.lti.calls import LmsError
from grader.web.lti.claims import claim, one_line
from grader.web.lti.models import Platform, RegistrationLink
from grader.web.lti.registration import CANVAS_HOSTS, PlatformForm
from grader.web.pages import cookieless, notice, page, site_address

_ENDPOINTS = {"login_url": "authorization_endpoint", "token_url": "token_endpoint", "keys_url": "jwks_uri"}


def unused_links() -> QuerySet[RegistrationLink]:
    return RegistrationLink.objects.filter(created__gt=timezone.now() - RegistrationLink.LIFETIME).order_by("pk")


def link_url(address: str, link: RegistrationLink) -> str:
    return address + reverse("lti-register", args=[link.token])


def _register(address: str, configuration_url: str, token: str) -> Platform:
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    offered = calls.json_of(calls.request("GET", configuration_url, headers=headers), dict)
    for name in ("issuer", "registration_endpoint", *_ENDPOINTS.values()):
        if not calls.is_safe_url(offered.get(name)):
            raise LmsError(f"The LMS's configuration has no https address for '{name}'")
    issuer, host = offered["issuer"], urlsplit(configuration_url).hostname
    is_canvas = issuer in CANVAS_HOSTS  # which has one issuer, whatever the school's own address
    if not (is_canvas or f".{host}".endswith(f".{urlsplit(issuer).hostname}")):
        raise LmsError(f"The configuration is at {host}, but names another site, {issuer}, as its issuer")
    supported = offered.get("scopes_supported")
    scopes = [scope for scope in configuration.SCOPES if not isinstance(supported, list) or scope in supported]
    asked = configuration.client_registration(address, scopes, is_canvas)
    granted = calls.json_of(calls.request("POST", offered["registration_endpoint"], json=asked, headers=headers), dict)
    identity = {"issuer": issuer, "client_id": one_line(granted.get("client_id"), 255)}
    if Platform.objects.filter(**identity).exists():
        raise LmsError("This issuer and client ID are registered already. Change them under Connect an LMS")
    deployment = one_line(claim(granted, configuration.TOOL, "deployment_id") or granted.get("deployment_id"), 255)
    form = PlatformForm(
        identity
        | {field: offered[name] for field, name in _ENDPOINTS.items()}
        | {"deployments": deployment, "audience": one_line(offered.get("authorization_server"), 500)}
        | {"any_deployment": is_canvas or not deployment}  # each later installation has an ID of its own
    )
    if not form.is_valid():
        raise LmsError(f"The LMS's answer cannot be used. {form.complaints.rstrip('.')}")
    return form.save()


@cookieless
def register(request: HttpRequest, token: str) -> HttpResponse:
    links, configuration_url = unused_links().filter(token=token), request.GET.get("openid_configuration")
    link = links.first()
    if link and not calls.is_safe_url(configuration_url):
        text = "Paste it into your LMS, where it asks for a tool's registration URL. The LMS must use HTTPS."
        return notice(request, "This link is for your LMS", text, 400)
    if link and request.method != "POST":
        return page(request, "lti-register", host=urlsplit(str(configuration_url)).hostname, error="", done=False)
    if link is None or not links.delete()[0]:
        text = (
            "It has been used, or is over a week old. The site's first teacher can make another under Connect an LMS."
        )
        return notice(request, "This registration link no longer works", text, 404)
    host = urlsplit(str(configuration_url)).hostname
    try:
        _register(site_address(request), str(configuration_url), request.GET.get("registration_token", ""))
    except LmsError as error:
        link.save()  # for another try
        return page(request, "lti-register", 400, host=host, error=f"{error}.", done=False)
    return page(request, "lti-register", host=host, error="", done=True)
