"""Sends scores to the LMS from a queue in the database, so that none is lost to an outage or a restart."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count

from django.contrib.sessions.models import Session
from django.db import close_old_connections, transaction
from django.db.models import QuerySet
from django.utils import timezone

from grader.web.lti import calls, gradebook
from grader.web.lti.models import Launch, Passback, RegistrationLink
from grader.web.models import Guess, StoredPaper

_SENDERS = 4
_LEASE = timedelta(seconds=12 * calls.TIMEOUT_SECONDS)  # after which another process may take over a send
_LONGEST_WAIT = 3600


def _send(number: int) -> None:
    close_old_connections()
    row, now = Passback.objects.filter(pk=number), timezone.now()
    if not row.filter(next_try__lte=now).update(next_try=now + _LEASE, error=""):  # another process has it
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
            gradebook.post_score(passback, score, now)
        except calls.LmsError as error:
            wait = timedelta(seconds=min(_LONGEST_WAIT, 2 ** min(passback.failures + 1, 12)))
            row.update(failures=passback.failures + 1, error=f"{error}.", next_try=timezone.now() + wait)
            return
    with transaction.atomic():  # under the paper's lock, so that a score changed meanwhile is not missed
        latest = StoredPaper.objects.select_for_update().values_list("score", "is_awaiting").get(pk=passback.paper_id)
        row.update(
            sent_score=score,
            sent_awaiting=is_awaiting,
            failures=0,
            error="",
            next_try=None if latest == outcome and row.filter(paper=passback.paper_id).exists() else timezone.now(),
        )


def retry_now(passbacks: QuerySet[Passback]) -> int:
    """Cut short the wait of those that failed. One with no error is being sent at this moment."""
    now = timezone.now()
    return passbacks.exclude(error="").update(next_try=now)


def _tidy() -> None:
    now = timezone.now()
    Guess.objects.filter(expires__lt=now).delete()
    Launch.objects.filter(created__lt=now - timedelta(minutes=15)).delete()
    RegistrationLink.objects.filter(created__lt=now - RegistrationLink.LIFETIME).delete()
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
