"""An LMS's registration, as it is typed on the site, given on the command line, or sent by the LMS itself."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import IntegrityError, transaction

from grader.errors import InputError
from grader.web.lti import outbox, tokens
from grader.web.lti.calls import LmsError, is_safe_url
from grader.web.lti.models import Passback, Platform

CANVAS_HOSTS = {
    "https://canvas.instructure.com": "https://sso.canvaslms.com",
    "https://canvas.beta.instructure.com": "https://sso.beta.canvaslms.com",
    "https://canvas.test.instructure.com": "https://sso.test.canvaslms.com",
}
_URL_FIELDS = ("login_url", "token_url", "keys_url")
_CANVAS_PATHS = ("/api/lti/authorize_redirect", "/login/oauth2/token", "/api/lti/security/jwks")
_MOODLE_PATHS = ("/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php")


def _usual_urls(issuer: str) -> list[str]:
    """Those of hosted Canvas; or Moodle's, if the issuer is called Moodle or has keys where Moodle keeps them."""
    if issuer.rstrip("/") in CANVAS_HOSTS:
        return [CANVAS_HOSTS[issuer.rstrip("/")] + path for path in _CANVAS_PATHS]
    if not is_safe_url(issuer):
        raise LmsError("It does not start with https://")
    urls = [issuer.rstrip("/") + path for path in _MOODLE_PATHS]
    if "moodle" not in issuer.casefold():
        tokens.key_set(urls[-1])
    return urls


class PlatformForm(forms.Form):
    """With a platform, it replaces that one's details. With none, it adds to any with the same issuer and client."""

    issuer = forms.CharField(max_length=255, help_text="Moodle's Platform ID, or https://canvas.instructure.com")
    client_id = forms.CharField(max_length=255, label="Client ID")
    deployments = forms.CharField(
        max_length=20_000,
        required=False,
        label="Deployment IDs",
        help_text="Separated by spaces. Canvas shows one only after the tool is installed, so you can add it later.",
    )
    any_deployment = forms.BooleanField(required=False, label="Accept every deployment of this client ID")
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

    def __init__(self, data: Mapping[str, Any] | None = None, platform: Platform | None = None) -> None:
        initial = {name: getattr(platform, name) for name in self.base_fields} if platform else {}
        super().__init__(data, initial=initial | {"deployments": " ".join(initial.get("deployments", ()))})
        self._platform = platform

    def clean_deployments(self) -> list[str]:
        return list(dict.fromkeys(self.cleaned_data["deployments"].replace(",", " ").split()))

    def clean(self) -> dict[str, Any]:
        entered: dict[str, Any] = self.cleaned_data
        if self.errors:
            return entered
        same = Platform.objects.filter(issuer=entered["issuer"], client_id=entered["client_id"]).first()
        if same and self._platform is None:
            self._platform = same
            entered["deployments"] = list(dict.fromkeys([*same.deployments, *entered["deployments"]]))
            entered.update({name: getattr(same, name) for name, value in entered.items() if not value})
        elif same and same != self._platform:
            raise forms.ValidationError("Another registration has this issuer and client ID.")
        if not any(entered[name] for name in _URL_FIELDS):
            try:
                entered.update(zip(_URL_FIELDS, _usual_urls(entered["issuer"]), strict=True))
            except LmsError as error:
                raise forms.ValidationError(
                    "This issuer is not hosted Canvas, and did not answer as Moodle does, so give its "
                    f"authentication, access token and keyset URLs. {error}."
                ) from None
        for name in _URL_FIELDS:
            if not is_safe_url(entered[name]):
                self.add_error(name, "This must be an address that starts with https://")
        return entered

    @property
    def complaints(self) -> str:
        labels = {field.name: f"{field.label}: " for field in self}
        return " ".join(f"{labels.get(name, '')}{errors[0]}" for name, errors in self.errors.items())

    def save(self) -> Platform:
        platform = self._platform or Platform()
        vars(platform).update(self.cleaned_data, refusal="")
        try:
            with transaction.atomic():
                platform.save()
        except IntegrityError:
            raise InputError("this issuer and client ID have just been registered.") from None
        outbox.retry_now(Passback.objects.filter(platform=platform))
        return platform
