"""What the teacher's pages share: ownership, uploads, and asking before a change that could do harm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from grader.errors import InputError
from grader.grading.journal import Entry
from grader.tables.reading import ENCODINGS, Upload, headings_in
from grader.web.models import StoredAssignment, StoredClass
from grader.web.pages import digest, page, sentence, upload_of

_COLUMN = "column-"


def own_class(request: HttpRequest, class_id: int) -> StoredClass:
    return get_object_or_404(StoredClass.taught_by(request.user.pk), pk=class_id)


def own_assignment(request: HttpRequest, assignment_id: int) -> StoredAssignment:
    return get_object_or_404(
        StoredAssignment, pk=assignment_id, school_class__in=StoredClass.taught_by(request.user.pk)
    )


def posted(request: HttpRequest, name: str) -> str:
    return request.POST.get(name, "").replace("\x00", "").strip()[:1000]


def uploads(request: HttpRequest, name: str, school_class: StoredClass) -> list[Upload]:
    """The files just sent, or those that were held while the teacher was asked, with what was said of them."""
    tokens = [token.replace("\x00", "") for token in request.POST.getlist("held")]
    held = [Upload(f.name, bytes(f.content)) for f in school_class.held_files.filter(token__in=tokens).order_by("pk")]
    files = [*map(upload_of, request.FILES.getlist(name)), *held]
    if not files:
        raise InputError("that file is no longer held here. Choose it again." if tokens else "choose a file first.")
    named = {key.removeprefix(_COLUMN): posted(request, key) for key in request.POST if key.startswith(_COLUMN)}
    columns = {role: title for role, title in named.items() if title}
    return [file._replace(encoding=posted(request, "encoding"), columns=columns) for file in files]


@dataclass
class Question(Exception):
    """Raised to take back all that a request did, and to show the teacher what it would do."""

    school_class: StoredClass
    heading: str
    lines: Sequence[str] = ()
    button: str = ""  # none where there is nothing yet to agree to
    warnings: Sequence[str] = ()
    files: Sequence[Upload] = ()
    roles: Mapping[str, str] = field(default_factory=dict)  # the columns that can be named, and their words
    removable: Sequence[str] = ()  # students that a class list leaves out

    @property
    def digest(self) -> str:
        return digest((self.lines, self.warnings, self.removable))

    def ask(self, request: HttpRequest) -> None:
        """Agreement holds only for the very changes that were shown."""
        if not self.button or posted(request, "agreed") != self.digest or "again" in request.POST:
            raise self

    def page(self, request: HttpRequest, action: str, back: str) -> HttpResponse:
        asked = ("csrfmiddlewaretoken", "agreed", "again", "encoding", "remove")
        fields = [(k, text) for k, texts in request.POST.lists() for text in texts if k not in asked]
        for file in self.files if request.FILES else ():
            held = self.school_class.held_files.create(name=file.name, content=file.content)
            fields.append(("held", held.token))
        return page(
            request,
            "question",
            question=self,
            action=action,
            back=back,
            fields=[(name, text) for name, text in fields if not name.startswith(_COLUMN)],
            headings={title: title for title in _headings(self.files[0])} if self.files else {},
            encodings=ENCODINGS,
        )


def _headings(file: Upload) -> list[str]:
    try:
        return headings_in(file)
    except InputError:  # the question says why
        return []


def history_page(request: HttpRequest, entries: Sequence[Entry], **values: Any) -> HttpResponse:
    return page(request, "history", entries=Paginator(entries[::-1], 100).get_page(request.GET.get("page")), **values)


def action(back_to: str) -> Callable[[Callable[..., str]], Callable[..., HttpResponse]]:
    """A teacher's POST, done whole or not at all. It goes back to a page and says what it did, or why not."""

    def decorate(act: Callable[..., str]) -> Callable[..., HttpResponse]:
        @login_required
        @wraps(act)
        def view(request: HttpRequest, **place: Any) -> HttpResponse:
            back = reverse(back_to, kwargs=place)
            if request.method != "POST":  # as after signing in again
                messages.error(
                    request, "That form was not sent, perhaps because your sign-in had ended. Please fill it in again."
                )
                return redirect(back)
            try:
                with transaction.atomic():
                    messages.success(request, act(request, **place))
            except Question as question:
                return question.page(request, request.path, back)
            except InputError as error:
                messages.error(request, sentence(error))
            return redirect(back)

        return view

    return decorate
