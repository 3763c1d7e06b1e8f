"""Sends scores to the LMS from a queue in the database, so that none is lost to an outage or a restart."""

import json
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import count
from urllib.parse import urlsplit

import httpx
from django.contrib.sessions.models import Session
from django.db import close_old_connections, transaction
from django.utils import timezone

from grader.web import store
from grader.web.lti import tokens
from grader.web.models import Guess, Launch, Passback, Platform, StoredPaper

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_SENDERS = 4
_LEASE = timedelta(seconds=4 * tokens.TIMEOUT_SECONDS)  # after which another process may take over a send
_LONGEST_WAIT = 3600
_access_tokens: dict[int, tuple[float, str]] = {}


def _access_token(platform: Platform) -> str:
    expires, token = _access_tokens.get(platform.pk, (0, ""))
    if not token or time.monotonic() > expires:
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.audience or platform.token_url,
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": tokens.signed(assertion),
            "scope": SCORE_SCOPE,
        }
        granted = tokens.http_client().post(platform.token_url, data=form).raise_for_status().json()
        token = granted["access_token"]
        _access_tokens[platform.pk] = time.monotonic() + float(granted.get("expires_in", 300)) - 60, token
    return token


def _post(passback: Passback, score: float, stamp: datetime) -> None:
    body = {
        "userId": passback.subject,
        "timestamp": stamp.isoformat(timespec="milliseconds"),
        "scoreGiven": score,
        "scoreMaximum": store.paper_of(passback.paper).points,
        "activityProgress": "Submitted",
        # Canvas holds a pending score for review, and Moodle discards it.
        "gradingProgress": "PendingManual" if passback.paper.is_awaiting else "FullyGraded",
        # Or each update would use up one of the student's attempts in Canvas.
        "https://canvas.instructure.com/lti/submission": {"new_submission": False},
    }
    line_item = urlsplit(passback.line_item)
    response = tokens.http_client().post(
        line_item._replace(path=line_item.path.rstrip("/") + "/scores").geturl(),
        content=json.dumps(body),
        headers={
            "Authorization": f"Bearer {_access_token(passback.platform)}",
            "Content-Type": "application/vnd.ims.lis.v1.score+json",
        },
    )
    if response.status_code == httpx.codes.UNAUTHORIZED:
        _access_tokens.pop(passback.platform_id, None)
    response.raise_for_status()


def _send(number: int) -> None:
    close_old_connections()
    row, now = Passback.objects.filter(pk=number), timezone.now()
    if not row.filter(next_try__lte=now).update(next_try=now + _LEASE):  # another process has it
        return
    passback = row.select_related("paper", "platform").get()
    score, is_awaiting = outcome = passback.paper.score, passback.paper.is_awaiting
    if score is None and passback.sent_score is not None:  # all that gave it a mark was undone
        score = 0
    if score is not None and (score, is_awaiting) != (passback.sent_score, passback.sent_awaiting):
        # Moodle compares whole seconds, and every LMS wants each stamp later than the last.
        if passback.last_stamp and now < (earliest := passback.last_stamp + timedelta(seconds=1)):
            row.update(next_try=earliest)
            return
        row.update(last_stamp=now, sent_score=-1)  # until the LMS answers, what it holds is unknown
        try:
            _post(passback, score, now)
        except (httpx.HTTPError, ValueError, KeyError, TypeError) as error:
            reason = "The LMS could not be reached."
            if isinstance(error, httpx.HTTPStatusError):
                reason = f"The LMS answered {error.response.status_code}: {error.response.text[:200]}"
            wait = timedelta(seconds=min(_LONGEST_WAIT, 2 ** min(passback.failures + 1, 12)))
            row.update(failures=passback.failures + 1, error=reason.replace("\x00", ""), next_try=timezone.now() + wait)
            return
    with transaction.atomic():  # under the paper's lock, so that a score changed meanwhile is not missed
        latest = StoredPaper.objects.select_for_update().values_list("score", "is_awaiting").get(pk=passback.paper_id)
        row.update(
            sent_score=score,
            sent_awaiting=is_awaiting,
            failures=0,
            error="",
            next_try=None if latest == outcome else timezone.now(),
        )


def _tidy() -> None:
    now = timezone.now()
    Guess.objects.filter(expires__lt=now).delete()
    Launch.objects.filter(created__lt=now - timedelta(minutes=15)).delete()
    Session.objects.filter(expire_date__lt=now).delete()


def _run() -> None:
    with ThreadPoolExecutor(_SENDERS) as senders:
        for turn in count():
            try:
                close_old_connections()
                if turn % 600 == 0:
                    _tidy()
                due = Passback.objects.filter(next_try__lte=timezone.now()).order_by("next_try")
                list(senders.map(_send, list(due.values_list("pk", flat=True)[:200])))
            except Exception:  # the database may be away for a moment, and the queue must outlive that
                logging.getLogger(__name__).exception("Scores could not be sent this time")
            time.sleep(0.5)


def start() -> None:
    threading.Thread(target=_run, name="outbox", daemon=True).start()
