"""Requests to an LMS, with failures in words that say what to put right."""

import os
import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx
import truststore

from grader.web.settings import LOOPBACK

TIMEOUT_SECONDS = 10


class LmsError(Exception):
    """A sentence with no full stop, and the HTTP status if the LMS answered."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


def is_safe_url(url: object) -> bool:
    """HTTPS, or HTTP on this computer alone."""
    try:
        parts = urlsplit(url) if isinstance(url, str) and url.isprintable() else None
    except ValueError:
        return False
    return bool(
        parts
        and parts.hostname
        and (parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK))
    )


@cache
def _client() -> httpx.Client:
    """Trusts what the operating system trusts, which is where a school installs its own authority."""
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if extra := os.environ.get("SSL_CERT_FILE"):
        try:
            trusted.load_verify_locations(extra)
        except OSError:
            raise LmsError("SSL_CERT_FILE, on this site's computer, does not name a file of certificates") from None
    return httpx.Client(timeout=TIMEOUT_SECONDS, verify=trusted)


def _why(error: BaseException, host: str | None) -> str:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return (
            f"The certificate of {host} is not trusted ({getattr(cause, 'verify_message', cause)}). If the school has "
            "its own certificate authority, install it on this site's computer, or name its file in SSL_CERT_FILE"
        )
    if isinstance(error, httpx.TimeoutException):
        return f"The LMS at {host} did not answer within {TIMEOUT_SECONDS} seconds"
    return f"The LMS at {host} could not be reached ({error})"


def request(method: str, url: str, **options: Any) -> httpx.Response:
    if not is_safe_url(url):
        raise LmsError("The LMS gave an address that does not start with https://")
    try:
        response = _client().request(method, url, **options)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise LmsError(_why(error, urlsplit(url).hostname)) from None
    if not response.is_success:
        said = "" if "html" in response.headers.get("Content-Type", "") else response.text[:200].replace("\x00", "")
        reason = f"The LMS answered {response.status_code} at {response.url.copy_with(query=None)}"
        raise LmsError(f"{reason}: {said}" if said else reason, response.status_code)
    return response


def json_of[Shape: (dict[str, Any], list[Any])](response: httpx.Response, shape: type[Shape]) -> Shape:
    try:
        content = response.json()
    except ValueError:
        content = None
    if not isinstance(content, shape):
        raise LmsError(f"The LMS did not answer with the expected JSON at {response.url.copy_with(query=None)}")
    return content
