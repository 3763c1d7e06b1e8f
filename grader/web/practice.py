"""Pages that need no account: the front page, practice, and checking a textbook problem."""

import secrets
from functools import lru_cache

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from grader.classroom.assignment import Assignment
from grader.problems.bank import Bank
from grader.problems.problem import Problem
from grader.setting.catalogue import catalogue
from grader.setting.issuing import new_assignment
from grader.setting.setter import Setter
from grader.setting.spec import read_spec
from grader.studying.answering import live_reading
from grader.studying.page import Page
from grader.studying.practice import Exercise, practice_page
from grader.studying.textbook import Points, points_in, textbook_page
from grader.studying.topics import front_page
from grader.web.models import StoredAssignment, StoredPaper
from grader.web.pages import cookieless, page

_BANK = Bank()


def shown(request: HttpRequest, made: Page) -> HttpResponse:
    return page(request, made.name, made.status, **made.values)


def _exercise(request: HttpRequest) -> Exercise:
    exercise = Exercise.asked(request.GET.dict())
    if exercise is None:
        raise Http404
    return exercise


@lru_cache(maxsize=1024)
def _problem(exercise: Exercise, ticket: str) -> tuple[Assignment, Problem]:
    """The address holds the ticket, so a problem survives a reload with nothing stored."""
    spec, seed = read_spec(exercise.spec, _BANK), salted_hmac("practice", ticket).hexdigest()
    return new_assignment(spec, seed), Setter(spec, seed).problem(1)


def warm_up() -> None:
    """Load what the first visitor would otherwise wait for."""
    from django.template.loader import get_template

    reverse("home")
    catalogue()
    _problem(Exercise("line"), "")
    for name in ("web/base.html", "web/paper.html", "web/answer.html", "web/paper-problem.html", "problem.html"):
        get_template(name)


@cookieless
def home(request: HttpRequest, code_error: str = "", status: int = 200) -> HttpResponse:
    return shown(request, front_page(request.POST.get("code", ""), code_error, status))


@cookieless
def another(request: HttpRequest) -> HttpResponse:
    exercise = _exercise(request)
    last = _problem(exercise, request.GET["after"][:32])[1].fingerprint if "after" in request.GET else None
    while _problem(exercise, ticket := secrets.token_hex(6))[1].fingerprint == last:
        continue
    return redirect(f"{reverse('practice', args=[ticket])}?{exercise.query()}")


@cookieless
def practice(request: HttpRequest, ticket: str) -> HttpResponse:
    exercise, posted = _exercise(request), request.POST.dict()
    assignment, problem = _problem(exercise, ticket[:32])
    if "read" in posted:
        return JsonResponse(live_reading(assignment, problem, posted))
    return shown(request, practice_page(exercise, ticket, assignment, problem, posted))


@cookieless
def textbook(request: HttpRequest) -> HttpResponse:
    return shown(request, textbook_page(request.POST.dict(), is_set_now))


def is_set_now(points: Points) -> bool:
    """Whether a paper that can still be answered has these points."""
    is_closed = Q(assignment__due__lt=timezone.now()) | Q(assignment__solutions=StoredAssignment.Solutions.NOW)
    has_values = (Q(fingerprints__contains=value) for value in {value for point in points for value in point})
    candidates = StoredPaper.objects.exclude(is_closed).filter(*has_values).values_list("fingerprints", flat=True)
    return any(points in points_in(line) for lines in candidates.iterator() for line in lines.split("\n"))
