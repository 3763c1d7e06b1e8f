"""Limits on guessing. Only wrong guesses count, so a whole class behind one address is not slowed."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.http import HttpRequest
from django.utils import timezone

from grader.web.models import Guess


class Limit(NamedTuple):
    key: str
    most: int
    minutes: int


class TooManyGuesses(Exception):
    """Its argument is the number of minutes to wait."""


def code_limits(request: HttpRequest) -> list[Limit]:
    return [Limit(f"code {request.META['REMOTE_ADDR']}", 300, 5)]


def password_limits(request: HttpRequest, username: str) -> list[Limit]:
    address, name = request.META["REMOTE_ADDR"], username.casefold()
    return [
        Limit(f"account {address} {name}", 8, 15),
        Limit(f"address {address}", 100, 15),
        Limit(f"name {name}", 100, 15),
    ]


def guessed[T](limits: list[Limit], guess: Callable[[], T | None]) -> T | None:
    """The result of a guess, which counts against the limits if it is None."""
    now = timezone.now()
    keys = [hashlib.sha256(limit.key.encode()).hexdigest() for limit in limits]

    def check(allowance: int) -> None:
        for key, limit in zip(keys, limits, strict=True):
            if Guess.objects.filter(key=key, expires__gt=now).count() >= limit.most + allowance:
                raise TooManyGuesses(limit.minutes)

    check(0)
    # It is counted before it is tried, so that guesses made in parallel are counted too.
    rows = Guess.objects.bulk_create(
        Guess(key=key, expires=now + timedelta(minutes=limit.minutes)) for key, limit in zip(keys, limits, strict=True)
    )
    check(1)
    if (result := guess()) is not None:
        Guess.objects.filter(pk__in=[row.pk for row in rows]).delete()
    return result
