"""Jobs: keeping what a teacher sent, and running it once, here or in a worker. `actions` has their pages."""

import json
import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from itertools import groupby
from typing import Any, NamedTuple

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.http import Http404
from django.tasks import task
from django.urls import resolve
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from grader.errors import InputError, lacking
from grader.progress import Progress, quietly
from grader.storing.codec import decode, encode
from grader.web.models import Job, JobFile, StoredClass
from grader.web.pages import digest, sentence

RESULT = "result"  # the field of the file that a job makes
PIECE = 1_000_000
_SILENCE = timedelta(seconds=15)  # after which a running job's worker is taken to have died
_MOST_TRIES = 3
_GONE = "What that form was about is no longer here, so nothing was done."
_FAILED = {
    "memory": "The server ran out of memory. Nothing that was saved is lost. Try again with less at a time.",
    "disk": "The server's disk is full. Nothing that was saved is lost. Ask whoever runs the site to make room.",
    "": "Something went wrong here. It is not your fault, and nothing that was saved is lost. Please try again.",
}


class Question(NamedTuple):
    """What a form would do, for the teacher to agree to."""

    heading: str
    lines: Sequence[str] = ()
    button: str = ""  # none where there is nothing yet to agree to
    warnings: Sequence[str] = ()
    roles: Mapping[str, str] = {}  # the columns of the upload that can be named, and their words
    headings: Sequence[str] = ()  # of those columns
    removable: Sequence[str] = ()  # students that a class list leaves out

    @property
    def digest(self) -> str:
        return digest([list(self.lines), list(self.warnings), list(self.removable)])


class Outcome(NamedTuple):
    message: str = ""
    to: str = ""  # the page to show next, if not the form's own
    notes: Sequence[str] = ()  # what else the teacher should know
    errors: Mapping[str, str] = {}  # by field; "" is the form as a whole
    question: Question | None = None
    file: str = ""  # the name of one that it made


class Stop(Exception):
    """Ends a job without doing it. Its argument is an Outcome with errors or a question."""


def outcome_of(job: Job) -> Outcome:
    return decode(Outcome, json.loads(job.outcome))


def keep_file(job: Job, field: str, number: int, name: str, pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        JobFile.objects.create(job=job, field=field, number=number, name=name, content=piece)


def in_pieces(content: bytes) -> Iterator[bytes]:
    return (content[start : start + PIECE] for start in range(0, len(content) or 1, PIECE))


def files_of(job: Job, field: str) -> list[tuple[str, Iterator[bytes]]]:
    """Each file's name, and its pieces, which are read as they are needed."""
    pieces = job.pieces.filter(field=field).order_by("number", "pk").values_list("number", "name", "pk")

    def read(numbers: list[int]) -> Iterator[bytes]:
        return (bytes(JobFile.objects.get(pk=number).content) for number in numbers)

    return [(name, read([row[2] for row in rows])) for (_, name), rows in groupby(pieces, lambda row: row[:2])]


def queue(job: Job, priority: int = 0) -> None:
    with transaction.atomic():
        Job.objects.filter(pk=job.pk).update(state=Job.State.WAITING, step="", share=None, touched=timezone.now())
        _run_queued.using(priority=priority).enqueue(job.pk)


def start_own(school_class: StoredClass, path: str, title: str) -> None:
    """A job that the site sets itself, unless the same one is waiting. What a teacher waits for goes first."""
    if not school_class.jobs.filter(path=path, state=Job.State.WAITING).exists():
        queue(school_class.jobs.create(user_id=school_class.owner_id, path=path, title=title), priority=-10)


@task()
def _run_queued(number: int) -> None:
    waiting = Job.objects.filter(pk=number, state=Job.State.WAITING)
    if waiting.update(state=Job.State.RUNNING, tries=F("tries") + 1, touched=timezone.now()):
        job = Job.objects.get(pk=number)
        with _reporting(job) as progress:
            try:
                run(job, progress)
            except Exception as error:
                if Job.objects.filter(pk=number).exists():  # otherwise its class was deleted under it
                    logging.getLogger(__name__).exception("A job failed")
                    finish(job, Job.State.REFUSED, Outcome(errors={"": _FAILED[lacking(error)]}))


def run(job: Job, progress: Progress = quietly, guard: Callable[[], Any] = nullcontext) -> None:
    """Do what the job's form asks, inside `guard`, and store the outcome."""
    match = resolve(job.path)
    try:
        with guard():
            state, outcome = Job.State.DONE, match.func.act(job, progress, **match.kwargs)  # type: ignore[attr-defined]
    except Stop as stop:
        outcome = stop.args[0]
        state = Job.State.ASKING if outcome.question else Job.State.REFUSED
    except (InputError, PermissionDenied) as error:
        state, outcome = Job.State.REFUSED, Outcome(errors={"": sentence(error)})
    except Http404, ObjectDoesNotExist:
        state, outcome = Job.State.REFUSED, Outcome(errors={"": _GONE})
    finish(job, state, outcome)


def finish(job: Job, state: str, outcome: Outcome) -> None:
    job.state, job.outcome = state, json.dumps(encode(Outcome, outcome))
    Job.objects.filter(pk=job.pk, tries=job.tries).update(state=state, outcome=job.outcome, touched=timezone.now())
    if state == Job.State.DONE:
        forget_files(job.pieces.exclude(field=RESULT))


def forget_files(pieces: Any) -> None:
    for number in list(pieces.values_list("pk", flat=True)):
        JobFile.objects.filter(pk=number).delete()


@contextmanager
def _reporting(job: Job) -> Iterator[Progress]:
    """Stores the job's progress every second, which also shows that its worker is alive."""
    latest: dict[str, object] = {}
    is_over = threading.Event()

    def progress(items: Sequence[Any], step: str) -> Iterator[Any]:
        for done, item in enumerate(items):
            latest.update(step=step, share=done / len(items))
            yield item

    def report() -> None:
        while not is_over.wait(1):
            with suppress(DatabaseError):
                Job.objects.filter(pk=job.pk, tries=job.tries).update(touched=timezone.now(), **latest.copy())
        connection.close()

    threading.Thread(target=report, daemon=True).start()
    try:
        yield Progress(progress)
    finally:
        is_over.set()


def sweep() -> None:
    """Queue again each job whose worker has died, and forget those that are old."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, touched__lt=now - _SILENCE):
        if job.tries < _MOST_TRIES:
            queue(job)
        else:
            finish(job, Job.State.REFUSED, Outcome(errors={"": "That was too much for this server to finish."}))
    for job in Job.objects.filter(state=Job.State.ARRIVING, touched__lt=now - 20 * _SILENCE):
        finish(job, Job.State.REFUSED, Outcome(errors={"": "That was cut short on its way here. Send it again."}))
    # A worker may also die after taking a task, but before it starts the job.
    waiting = Job.objects.filter(state=Job.State.WAITING, touched__lt=now - _SILENCE)
    if waiting.exists() and not DBTaskResult.objects.ready().exists():
        for job in waiting:
            queue(job)
    for job in Job.objects.filter(touched__lt=now - Job.LIFETIME).exclude(state__in=Job.UNFINISHED)[:20]:
        forget_files(job.pieces)
        job.delete()
    if (old := DBTaskResult.objects.filter(finished_at__lt=now - Job.LIFETIME)).exists():
        old.delete()
