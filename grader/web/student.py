"""A student's own paper, reached by its personal link or its short code."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from grader.studying.answering import live_reading
from grader.studying.attempts import Rules
from grader.studying.codes import UNKNOWN_CODE, typed_code
from grader.studying.desk import Desk, Receipt
from grader.web import enrolment, saving, store, throttle
from grader.web.models import StoredAssignment, StoredPaper
from grader.web.pages import cookieless, notice
from grader.web.practice import home, shown


@cookieless
def enter_code(request: HttpRequest) -> HttpResponse:
    code = typed_code(request.POST.get("code", ""))
    if not code:
        return redirect("home")
    try:
        stored = throttle.guessed(
            throttle.code_limits(request), StoredPaper.objects.filter(code=code).only("token").first
        )
    except throttle.TooManyGuesses as wait:
        return home(
            request, f"Too many wrong codes have been tried from here. Scan your QR code, or wait {wait} minutes.", 429
        )
    return redirect("paper", stored.token) if stored else home(request, UNKNOWN_CODE, 404)


def _rules(stored: StoredAssignment) -> Rules:
    zone, now = ZoneInfo(stored.time_zone), timezone.now()
    due = stored.due.astimezone(zone).strftime("%d %B %Y, %H:%M %Z").lstrip("0") if stored.due else ""
    # With no time zone set, the earliest time on Earth: no row of a form is then taken as older by mistake.
    local = now - timedelta(hours=12) if stored.time_zone == "UTC" else now.astimezone(zone)
    clock = local.replace(tzinfo=None).isoformat(timespec="seconds")
    return stored.attempt_rules._replace(due=due, clock=clock)


@cookieless
def paper(request: HttpRequest, token: str) -> HttpResponse:
    stored = get_object_or_404(StoredPaper.objects.select_related("assignment"), token=token)
    if not stored.is_present:
        return notice(request, "This paper is not in use", enrolment.NOT_IN_CLASS, 403)
    assignment, own, rules = store.heading_of(stored.assignment), store.paper_of(stored), _rules(stored.assignment)

    def desk(row: StoredPaper) -> Desk:
        return Desk(assignment, own, store.standing_of(row), rules)

    if request.method != "POST":
        return shown(request, desk(stored).page())
    posted = request.POST.dict()
    problem = next((one for one in own.problems if one.number == posted.get("problem")), None)
    if problem is None:
        raise Http404
    if "read" in posted:
        return JsonResponse(live_reading(assignment, problem, posted))

    def send() -> Receipt:
        stored.refresh_from_db(fields=("standing", "details", "score", "is_awaiting", "review"))
        sent = desk(stored).send(problem, posted)
        if sent.attempt:
            saving.append(stored, assignment, store.paper_of(stored), sent.attempt)
        return sent

    sent = saving.persistently(send)
    if "X-Fragment" in request.headers:
        return shown(request, desk(stored).problem_page(sent))
    if sent.refusal:
        return shown(request, desk(stored).page(sent))
    return redirect(f"{reverse('paper', args=[token])}#outcome-{problem.number}")
