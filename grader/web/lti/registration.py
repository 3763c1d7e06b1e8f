"""Registers an LMS, from the form or the command line."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from grader.web.accounts import require_administrator
from grader.web.lti.tokens import is_safe_url
from grader.web.models import Platform
from grader.web.pages import page, site_address

_URL_FIELDS = ("login_url", "token_url", "keys_url")
_CANVAS_PATHS = ("/api/lti/authorize_redirect", "/login/oauth2/token", "/api/lti/security/jwks")
_MOODLE_PATHS = ("/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php")


def tool_urls(address: str) -> dict[str, str]:
    """What the LMS's administrator is asked for."""
    launch = address + reverse("lti-launch")
    return {
        "Tool URL (target link)": launch,
        "Login initiation URL": address + reverse("lti-login"),
        "Redirect URI": launch,
        "Deep Linking (content selection) URL": launch,
        "Public keyset URL": address + reverse("lti-keys"),
    }


class PlatformForm(forms.Form):
    issuer = forms.CharField(max_length=255, help_text="Moodle's Platform ID, or https://canvas.instructure.com")
    client_id = forms.CharField(max_length=255, label="Client ID")
    deployments = forms.CharField(max_length=2000, label="Deployment IDs", help_text="Separated by spaces.")
    login_url = forms.CharField(
        max_length=500,
        required=False,
        label="Authentication URL",
        help_text="Leave the three URLs empty for Moodle or hosted Canvas.",
    )
    token_url = forms.CharField(max_length=500, required=False, label="Access token URL")
    keys_url = forms.CharField(max_length=500, required=False, label="Public keyset URL")
    audience = forms.CharField(
        max_length=500,
        required=False,
        label="Token audience",
        help_text="Only if the LMS gives one, as Brightspace does.",
    )

    def clean(self) -> dict[str, Any]:
        entered: dict[str, Any] = self.cleaned_data
        if self.errors:
            return entered
        if not any(entered[name] for name in _URL_FIELDS):
            is_canvas = entered["issuer"] == "https://canvas.instructure.com"
            host, paths = (
                ("https://sso.canvaslms.com", _CANVAS_PATHS)
                if is_canvas
                else (entered["issuer"].rstrip("/"), _MOODLE_PATHS)
            )
            entered.update(zip(_URL_FIELDS, (host + path for path in paths), strict=True))
        for name in _URL_FIELDS:
            if not is_safe_url(entered.get(name)):
                self.add_error(name, "This must be an address that starts with https://")
        return entered

    def save(self) -> None:
        """Registering the same issuer and client again updates it."""
        fields = {**self.cleaned_data, "deployments": self.cleaned_data["deployments"].replace(",", " ").split()}
        Platform.objects.update_or_create(
            issuer=fields.pop("issuer"), client_id=fields.pop("client_id"), defaults=fields
        )


@login_required
def platforms(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    if request.POST.get("remove", "").isdecimal():
        Platform.objects.filter(pk=request.POST["remove"][:18]).delete()
        messages.success(request, "The LMS is removed.")
        return redirect("platforms")
    form = PlatformForm(request.POST or None)
    if form.is_valid():
        form.save()
        messages.success(request, "The LMS is registered.")
        return redirect("platforms")
    return page(
        request,
        "platforms",
        form=form,
        platforms=Platform.objects.order_by("pk"),
        urls=tool_urls(site_address(request)),
    )
