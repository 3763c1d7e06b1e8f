"""Signs our tokens, and validates a platform's."""

import secrets
import time
from functools import cache
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from joserfc import jwt
from joserfc.errors import InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet, RSAKey
from joserfc.jws import JWSRegistry

from grader.web.lti import calls
from grader.web.lti.calls import LmsError, is_safe_url
from grader.web.lti.claims import DEEP_LINKING, LTI, claim, one_line
from grader.web.lti.models import Platform
from grader.web.models import Secret

RESOURCE_LINK, DEEP_LINK = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
VERSION = "1.3.0"

_CLOCK_SKEW = 300
_BACKDATED = 60  # Open edX refuses a token that is dated even a second ahead of its own clock
_OLDEST_TOKEN = 3600
_KEYS_KEPT, _KEYS_REFRESHED_AFTER = 3600, 5
_platform_keys: dict[str, tuple[float, KeySet]] = {}


class Refused(PermissionDenied):
    def __init__(self, reason: str) -> None:
        super().__init__(f"This launch was refused: {reason}. Open the activity from your LMS again.")


@cache
def own_key() -> RSAKey:
    pem = Secret.kept("lti", lambda: RSAKey.generate_key(2048).as_pem(private=True).decode())
    key = RSAKey.import_key(pem, {"use": "sig", "alg": "RS256"})
    key.ensure_kid()
    return key


def signed(claims: dict[str, Any]) -> str:
    now, key = int(time.time()), own_key()
    return jwt.encode(
        {"alg": "RS256", "kid": key.kid},
        {"iat": now - _BACKDATED, "exp": now + 300, "jti": secrets.token_hex(16), **claims},
        key,
    )


def key_set(url: str) -> KeySet:
    try:
        return KeySet.import_key_set(calls.json_of(calls.request("GET", url), dict))  # type: ignore[arg-type]
    except ValueError, KeyError, TypeError, JoseError:
        raise LmsError(f"{url} holds no key set") from None


def _keys(platform: Platform, longest_kept: float) -> KeySet:
    fetched, keys = _platform_keys.get(platform.keys_url, (0, None))
    if keys is None or time.monotonic() - fetched > longest_kept:
        try:
            keys = key_set(platform.keys_url)
        except LmsError as error:
            raise Refused(f"the LMS's public keys could not be fetched. {error}") from None
        _platform_keys[platform.keys_url] = time.monotonic(), keys
    return keys


def _verified(token: str, platform: Platform) -> dict[str, Any]:
    registry = JWSRegistry(algorithms=["RS256"], strict_check_header=False)
    try:
        try:
            return jwt.decode(token, _keys(platform, _KEYS_KEPT), registry=registry).claims
        except InvalidKeyIdError:  # the platform may have rotated its keys
            return jwt.decode(token, _keys(platform, _KEYS_REFRESHED_AFTER), registry=registry).claims
    except JoseError, ValueError:
        raise Refused(f"its signature matches none of the LMS's keys at {platform.keys_url}") from None


def validated(token: str, platform: Platform, nonce: str) -> dict[str, Any]:
    claims, now = _verified(token, platform), time.time()
    audience, kind, subject = claims.get("aud"), claims.get(f"{LTI}message_type"), claims.get("sub")
    expires, issued, starts = claims.get("exp"), claims.get("iat"), claims.get("nbf", 0)
    if not (isinstance(expires, int | float) and isinstance(issued, int | float) and isinstance(starts, int | float)):
        raise Refused("it does not say when it was issued and when it expires")
    issuer, deployment = claims.get("iss"), claims.get(f"{LTI}deployment_id")
    clocks = "Check the clocks of the LMS and of this site"
    checks = {
        f"it is from another issuer, '{one_line(issuer)}', not '{platform.issuer}'": issuer == platform.issuer,
        f"it is meant for another audience than the client ID '{platform.client_id}'": audience
        in (platform.client_id, [platform.client_id]),
        "it was issued to another party": claims.get("azp", platform.client_id) == platform.client_id,
        f"it has expired, being dated {(now - issued) / 60:.0f} minutes ago. {clocks}": now - _CLOCK_SKEW < expires
        and now - _OLDEST_TOKEN < issued,
        f"it is dated {(max(issued, starts) - now) / 60:.0f} minutes in the future. {clocks}": max(issued, starts)
        < now + _CLOCK_SKEW,
        "its nonce is not that of this login": claims.get("nonce") == nonce,
        f"its deployment ID, '{one_line(deployment)}', is not registered. This site's first teacher can add it under "
        "Connect an LMS": deployment in platform.deployments or (platform.any_deployment and one_line(deployment)),
        f"it is not LTI {VERSION}": claims.get(f"{LTI}version") == VERSION,
        "its message type is not supported": kind in (RESOURCE_LINK, DEEP_LINK),
        "it does not say who the user is": isinstance(subject, str)
        and 0 < len(subject) <= 255
        and subject.isprintable(),
        "it has no roles": isinstance(claims.get(f"{LTI}roles"), list),
        "it names no resource link": kind != RESOURCE_LINK or claim(claims, f"{LTI}resource_link", "id"),
        "it has no target link": kind != RESOURCE_LINK or claims.get(f"{LTI}target_link_uri"),
        "it has no safe return address": kind != DEEP_LINK
        or is_safe_url(claim(claims, f"{DEEP_LINKING}deep_linking_settings", "deep_link_return_url")),
    }
    for reason, holds in checks.items():
        if not holds:
            Platform.objects.filter(pk=platform.pk).update(refusal=f"{timezone.now():%d %B %Y, %H:%M} UTC: {reason}.")
            raise Refused(reason)
    return claims
