"""The one way in which a teacher's form is run.

    @action("assignment")  # the page that has the form; add long="Marking" to run it in a worker
    def rename(sent: Sent, assignment_id: int) -> str | Outcome: ...

Each form carries a ticket, from the `post` macro of fields.html. So one that is sent twice is run once, and one that
is sent after the sign-in has ended is kept. If it is refused, by InputError or `sent.valid`, its page shows it again
as it was typed. `sent.ask` puts a question first. A short action is one transaction. A long one must be safe to run
again, since a restart may cut it short.
"""

import hashlib
import secrets
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import NoReverseMatch, resolve, reverse
from django.utils.http import content_disposition_header

from grader.errors import InputError
from grader.progress import Progress
from grader.tables.reading import ENCODINGS
from grader.web import jobs
from grader.web.jobs import Outcome, Question
from grader.web.models import Job, JobFile, StoredClass
from grader.web.pages import notice, page, site_address
from grader.web.teacher import COLUMN, Sent, own_assignment, own_class

MAX_UNFINISHED = 30  # long jobs of one teacher's at a time
_MAX_KEPT = 20  # forms that wait for their teacher to sign in
_TICKET_LIFETIME = timedelta(days=7)
_NOT_KEPT = ("csrfmiddlewaretoken", "ticket")
_RESEND = Question(
    "Send your form now?",
    warnings=["Your sign-in had ended when you sent it, so it was kept for you, just as you had filled it in."],
    button="Send it",
)

Act = Callable[..., str | Outcome]
View = Callable[..., HttpResponse]


def ticket(request: HttpRequest) -> str:
    return signing.dumps([request.user.pk, secrets.token_hex(8)], salt="ticket")


def action(back_to: str, long: str = "", is_link: bool = False) -> Callable[[Act], View]:
    """`long` says what the worker is doing. `is_link` is for a download, which changes nothing and has no form."""

    def decorate(act: Act) -> View:
        @wraps(act)
        def view(request: HttpRequest, **place: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return keep_for_later(request) or redirect_to_login(request.path if is_link else back(place))
            school_class = _class_of(request, place)
            if request.method != "POST" and not is_link:
                return redirect(back(place))
            if long:
                return _shown(request, *_start(request, school_class, long))
            with transaction.atomic():
                job, is_new = _job(request, request.user.pk, school_class)
                if is_new:
                    jobs.run(job, guard=transaction.atomic)
            return _shown(request, job, is_new)

        def run(job: Job, progress: Progress, **place: Any) -> Outcome:
            done = act(Sent(job, progress), **place)
            return Outcome(done) if isinstance(done, str) else done

        def back(place: dict[str, Any]) -> str:
            """The page takes as much of the action's own address as it needs."""
            values = list(place.values())
            while True:
                try:
                    return reverse(back_to, args=values)
                except NoReverseMatch:
                    values.pop()

        vars(view).update(act=run, back=back)
        return view

    return decorate


def _class_of(request: HttpRequest, place: dict[str, Any]) -> StoredClass | None:
    if "assignment_id" in place:
        return own_assignment(request, place["assignment_id"]).school_class
    return own_class(request, place["class_id"]) if "class_id" in place else None


def _job(request: HttpRequest, user_id: Any, school_class: StoredClass | None, title: str = "") -> tuple[Job, bool]:
    """The job for this form, and whether it is new. A form that came to nothing may be tried again."""
    fields = (request.POST if request.method == "POST" else request.GET).copy()
    stamp = fields.get("ticket") or ("" if request.method == "GET" else secrets.token_hex())
    for name in _NOT_KEPT:
        fields.pop(name, None)
    contents = hashlib.sha256(repr((user_id, stamp, request.path, fields.urlencode())).encode())
    files = [(name, place, file) for name, own in request.FILES.lists() for place, file in enumerate(own)]
    for piece in (piece for _, _, file in files for piece in file.chunks()):
        contents.update(piece)
    identity, lasting = contents.hexdigest()[:32], (*Job.UNFINISHED, *([Job.State.DONE] if stamp else []))
    Job.objects.filter(identity=identity).exclude(state__in=lasting).update(identity=secrets.token_hex(16))
    known = dict(user_id=user_id, school_class=school_class, path=request.path, fields=fields.urlencode())
    known |= dict(title=title, address=site_address(request))
    job, is_new = Job.objects.get_or_create(identity=identity, defaults=known)
    for name, place, file in files if is_new else ():
        pieces = (piece for chunk in file.chunks(jobs.PIECE) for piece in jobs.in_pieces(chunk))
        jobs.keep_file(job, name[:40], place, file.name or "the file", pieces if file.size else [b""])
    return job, is_new


def _start(request: HttpRequest, school_class: StoredClass | None, title: str) -> tuple[Job, bool]:
    own = Job.objects.filter(user=request.user.pk, state__in=Job.UNFINISHED).exclude(address="")
    if own.count() >= MAX_UNFINISHED:
        raise InputError(f"you have {MAX_UNFINISHED} jobs waiting, which is the limit. Let some of them finish first.")
    job, is_new = _job(request, request.user.pk, school_class, title)
    if is_new:
        jobs.queue(job)
    return job, is_new


def hand_on(sent: Sent, school_class: StoredClass, path: str, title: str) -> Outcome:
    """Send a short action's files on to a long one."""
    job = school_class.jobs.create(user=sent.user, path=path, title=title, address=sent.job.address)
    JobFile.objects.filter(job=sent.holder).update(job=job)
    jobs.queue(job)
    return Outcome(to=reverse("job", args=[job.token]))


def keep_for_later(request: HttpRequest) -> HttpResponse | None:
    """Keep a form whose ticket shows that it was made for a teacher, until they have signed in and agreed."""
    if not request.resolver_match or not hasattr(request.resolver_match.func, "act"):
        return None
    try:
        user_id = signing.loads(request.POST.get("ticket", ""), salt="ticket", max_age=_TICKET_LIFETIME)[0]
    except signing.BadSignature:
        return None
    if Job.objects.filter(user=user_id, school_class=None, state=Job.State.ASKING).count() >= _MAX_KEPT:
        return None
    job, is_new = _job(request, user_id, None)
    if is_new:
        jobs.finish(job, Job.State.ASKING, Outcome(question=_RESEND))
    return redirect("job", job.token)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and try again. Cookies must be allowed."
    return keep_for_later(request) or notice(request, "That form has expired", advice, 403)


def _own_job(request: HttpRequest, token: str) -> Job:
    job = Job.objects.filter(token=token, user=request.user.pk).first()
    if job is None:
        raise InputError("that is no longer held here, or not for this account. A download or a question lasts a day.")
    return job


@login_required
def job_page(request: HttpRequest, token: str) -> HttpResponse:
    return _shown(request, _own_job(request, token))


def _shown(request: HttpRequest, job: Job, is_new: bool = True) -> HttpResponse:
    match, outcome, here = resolve(job.path), jobs.outcome_of(job), reverse("job", args=[job.token])
    back = match.func.back(match.kwargs)  # type: ignore[attr-defined]
    if job.state in Job.UNFINISHED or outcome.file:
        return page(request, "job", job=job, outcome=outcome, back=back) if request.path == here else redirect(here)
    if outcome.question:
        return _question_page(request, job, outcome.question, back)
    if outcome.message:
        messages.success(request, outcome.message if is_new else f"You had already sent that. {outcome.message}")
    for note in outcome.notes:
        messages.warning(request, note)
    if outcome.errors:
        request.session["refused"] = job.token
    query = QueryDict(job.fields).get("back", "")
    return redirect(outcome.to or (f"{back}?{QueryDict(query).urlencode()}" if query else back))


def _question_page(request: HttpRequest, job: Job, question: Question, back: str) -> HttpResponse:
    sent = QueryDict(job.fields)
    is_resend = question.heading == _RESEND.heading  # then any earlier agreement goes with it
    asked = () if is_resend else ("agreed", "again", "encoding", "remove", COLUMN)
    fields = [(name, text) for name, texts in sent.lists() for text in texts if not name.startswith(asked)]
    fields += [("held", job.token)] if job.pieces.exists() else []
    fields += [] if is_resend else [("agreed", question.digest)]
    return page(
        request, "question", job=job, question=question, sent=sent, fields=fields, back=back, encodings=ENCODINGS
    )


@login_required
def progress(request: HttpRequest) -> HttpResponse:
    """Of one job, or of all in this teacher's classes. It has no content once they are finished."""
    own = [_own_job(request, request.GET["job"])] if "job" in request.GET else unfinished_jobs(request)
    unfinished = [job for job in own if job.state in Job.UNFINISHED]
    return page(request, "progress", jobs=unfinished) if unfinished else HttpResponse(status=204)


@login_required
def job_file(request: HttpRequest, token: str) -> HttpResponseBase:
    job = get_object_or_404(Job, pk=_own_job(request, token).pk, state=Job.State.DONE)
    for name, pieces in jobs.files_of(job, jobs.RESULT):
        headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
        return StreamingHttpResponse(pieces, content_type="application/octet-stream", headers=headers)
    raise Http404


class Refusal(NamedTuple):
    path: str
    typed: QueryDict
    errors: dict[str, str]


def refusal_of(request: HttpRequest) -> Refusal | None:
    """The form that was just refused, until something on the page has shown it."""
    if not hasattr(request, "refusal"):
        job = Job.objects.filter(token=request.session.pop("refused", ""), user=request.user.pk).first()
        vars(request)["refusal"] = job and Refusal(job.path, QueryDict(job.fields), dict(jobs.outcome_of(job).errors))
    refusal: Refusal | None = vars(request)["refusal"]
    return refusal


def refill(request: HttpRequest, path: str, form: forms.BaseForm | None, which: str = "") -> str:
    """If this form was just refused, put back what was typed in it, with its errors. Returns the main one."""
    refusal = refusal_of(request)
    if refusal is None or (refusal.path, refusal.typed.get("which", "")) != (path, which):
        return ""
    vars(request)["refusal"] = None
    shown = {name: text for name, text in refusal.errors.items() if form and name in form.fields}
    if form:
        form.is_bound, form.data = True, refusal.typed
        form.errors.clear()
        for name, text in shown.items():
            form.add_error(name, text)
    others = [text for name, text in refusal.errors.items() if name not in shown]
    return " ".join(others) or "That was not saved. See below for what to correct."


def unfinished_jobs(request: HttpRequest) -> list[Job]:
    """Those of this teacher's classes, the running ones first."""
    taught = Job.objects.filter(state__in=Job.UNFINISHED, school_class__in=StoredClass.taught_by(request.user.pk))
    return list(taught.defer("fields", "outcome").order_by("state", "pk"))


FOR_TEMPLATES = (ticket, refill, refusal_of, unfinished_jobs)
