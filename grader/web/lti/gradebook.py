"""Assignment and Grade Services: finds a link's column in the LMS's gradebook, and posts a score to it."""

import json
import threading
import time
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from grader.web import store
from grader.web.lti import calls, tokens
from grader.web.lti.calls import LmsError
from grader.web.lti.claims import COLUMN_SCOPE, SCORE_SCOPE, column_url
from grader.web.lti.models import Passback, Platform

_MOST_PAGES = 5
_access_tokens: dict[tuple[str, ...], tuple[float, str]] = {}
_finding = threading.Lock()  # or two students' first scores would each make a column


def _granted(platform: Platform, scope: str) -> tuple[float, str]:
    """When the access token expires, and the token."""
    assertion = {"iss": platform.client_id, "sub": platform.client_id, "aud": platform.audience or platform.token_url}
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": tokens.signed(assertion),
        "scope": scope,
    }
    try:
        granted = calls.json_of(calls.request("POST", platform.token_url, data=form), dict)
        return time.monotonic() + float(granted.get("expires_in", 300)) - 60, granted["access_token"]
    except KeyError, TypeError, ValueError:
        raise LmsError(f"The LMS gave no access token at {platform.token_url}") from None
    except LmsError as error:
        if error.status not in (httpx.codes.BAD_REQUEST, httpx.codes.UNAUTHORIZED):
            raise
        raise LmsError(
            f"{error}. Check the client ID and token audience, and that the LMS can fetch this site's public keys"
        ) from None


def _call(platform: Platform, scope: str, url: str, media: str, body: dict[str, Any] | None = None) -> httpx.Response:
    """A POST if there is a body, and otherwise a GET."""
    name = (platform.token_url, platform.client_id, platform.audience, scope)
    expires, token = _access_tokens.get(name, (0, ""))
    if not token or time.monotonic() > expires:
        _, token = _access_tokens[name] = _granted(platform, scope)
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type" if body else "Accept": f"application/vnd.ims.lis.{media}+json",
    }
    try:
        return calls.request(
            "POST" if body else "GET", url, headers=headers, content=json.dumps(body) if body else None
        )
    except LmsError as error:
        if error.status == httpx.codes.UNAUTHORIZED:
            _access_tokens.pop(name, None)
        raise


def _listed_column(passback: Passback) -> dict[str, Any] | None:
    url = str(httpx.URL(passback.line_item).copy_merge_params({"resource_link_id": passback.resource_link}))
    for _ in range(_MOST_PAGES):
        response = _call(passback.platform, passback.lookup_scope, url, "v2.lineitemcontainer")
        for column in calls.json_of(response, list):
            if isinstance(column, dict) and str(column.get("resourceLinkId")) == passback.resource_link:
                return column
        if "next" not in response.links:
            return None
        url = response.links["next"]["url"]
    raise LmsError(f"This activity's column is not on the first {_MOST_PAGES} pages of the LMS's gradebook")


def _column(passback: Passback, points: float) -> str:
    if not passback.resource_link:
        return passback.line_item
    if passback.found_item and not passback.failures:  # after a failure, it may have been deleted
        return passback.found_item
    with _finding:
        column = _listed_column(passback)
        if column is None and passback.lookup_scope == COLUMN_SCOPE:
            new = {
                "scoreMaximum": points,
                "label": passback.paper.assignment.title,
                "resourceLinkId": passback.resource_link,
            }
            column = calls.json_of(_call(passback.platform, COLUMN_SCOPE, passback.line_item, "v2.lineitem", new), dict)
    if not (found := column_url((column or {}).get("id"))):
        raise LmsError(
            "The LMS has no gradebook column for this activity, and does not let this site make one. "
            "Make the activity a graded one in the LMS"
        )
    Passback.objects.filter(pk=passback.pk).update(found_item=found)
    return found


def post_score(passback: Passback, score: float, stamp: datetime) -> None:
    points = store.paper_of(passback.paper).points
    column = urlsplit(_column(passback, points))
    url = column._replace(path=column.path.rstrip("/") + "/scores").geturl()

    def post(is_new: bool) -> None:
        body = {
            "userId": passback.subject,
            "timestamp": stamp.isoformat(timespec="milliseconds"),
            "scoreGiven": score,
            "scoreMaximum": points,
            "activityProgress": "Submitted",
            # Canvas holds a pending score for review, and Moodle discards it.
            "gradingProgress": "PendingManual" if passback.paper.is_awaiting else "FullyGraded",
            # Canvas records a submission only for a new one, and each of those uses up one of its attempts.
            "https://canvas.instructure.com/lti/submission": {"new_submission": is_new},
        }
        _call(passback.platform, SCORE_SCOPE, url, "v1.score", body)

    try:
        post(is_new=not passback.has_submitted)
    except LmsError as error:
        if passback.has_submitted or error.status != httpx.codes.UNPROCESSABLE_ENTITY:
            raise
        post(is_new=False)  # no attempt is left, as when the answer to an earlier post was lost
    Passback.objects.filter(pk=passback.pk).update(has_submitted=True)
