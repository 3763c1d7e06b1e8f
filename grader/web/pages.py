"""What every page shares: the template environment, headers, static files and error pages."""

import hashlib
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.csrf import csrf_exempt
from jinja2 import Environment, StrictUndefined

from grader.documents.rendering import add_filters
from grader.errors import InputError, as_sentence
from grader.studying.page import site_file
from grader.tables.reading import ColumnsNeeded

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'"
)
_STATIC_TYPES = {"site.css": "text/css", "site.js": "text/javascript"}


def digest(shown: object) -> str:
    """Stands in a form for what its page showed, so that a stale page can be told from a fresh one."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:24]


def most_bytes(path: str) -> int:
    """That can be sent to an address."""
    return int(settings.MAX_SCAN_BYTES if path.endswith("/scan") else settings.MAX_REQUEST_BYTES)


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    from grader.web import actions  # which has pages of its own

    made = Environment(**options)
    made.globals.update({one.__name__: one for one in actions.FOR_TEMPLATES}, most_bytes=most_bytes)
    made.globals.update(url=lambda name, *args: reverse(name, args=args), get_messages=get_messages, digest=digest)
    return add_filters(made)


def page(request: HttpRequest, name: str, status: int = 200, /, **values: Any) -> HttpResponse:
    return render(request, f"web/{name}.html", values, status=status)


def notice(request: HttpRequest, heading: str, text: str, status: int) -> HttpResponse:
    return page(request, "notice", status, heading=heading, text=text)


def site_address(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def sentence(error: Exception) -> str:
    """An error's message for a page."""
    text = str(error)
    if isinstance(error, ColumnsNeeded):  # the page has its own way to name them
        text = re.sub(r"[.;] [^.;]*--[a-z].*", ".", text)
    return as_sentence(text)


def cookieless[View: Callable[..., HttpResponse]](view: View) -> View:
    """For a page that trusts no cookie: it needs no CSRF token, and an LMS may show it in a frame."""

    @wraps(view)
    def marked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        request.META["grader.may_be_framed"] = True
        return view(request, *args, **kwargs)

    return cast(View, csrf_exempt(marked))


def protective_headers(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return bad_request(request)
        is_too_large = int(request.META.get("CONTENT_LENGTH") or 0) > most_bytes(request.path)
        response = too_large(request) if is_too_large else get_response(request)
        framing = "" if request.META.get("grader.may_be_framed") else "; frame-ancestors 'none'"
        response.headers["Content-Security-Policy"] = _POLICY + framing
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class InputErrorPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return (
            notice(request, "That did not work", sentence(exception), 400)
            if isinstance(exception, InputError)
            else None
        )


def static(request: HttpRequest, name: str) -> HttpResponse:
    kind = f"{_STATIC_TYPES[name]}; charset=utf-8"
    return HttpResponse(site_file(name), kind, headers={"Cache-Control": "max-age=600"})


def too_large(request: HttpRequest) -> HttpResponse:
    advice = (
        f"The limit is {most_bytes(request.path) // 10**6} MB at a time, and nothing was changed. Go back, and check "
        "that you chose the right file. Save a spreadsheet as CSV, or send several files one by one."
    )
    return notice(request, "That upload is too large", advice, 413)


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return notice(
        request,
        "That request was refused",
        "It is too large or malformed, or it used an address that this site does not answer to.",
        400,
    )


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return notice(request, "That is not allowed", str(exception or "") or "This page is not for your account.", 403)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return notice(request, "There is no such page", "Check the link, or ask your teacher for a new one.", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    return notice(
        request,
        "Something went wrong here",
        "It is not your fault, and nothing that was saved is lost. Please try again.",
        500,
    )
