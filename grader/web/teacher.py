"""What the teacher's pages share: whose class is whose, and the form that was sent. See also `actions`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404

from grader.documents.publishing import File
from grader.errors import InputError
from grader.progress import Progress
from grader.tables.reading import Upload, headings_in
from grader.web import jobs
from grader.web.jobs import Outcome, Question, Stop
from grader.web.models import Job, StoredAssignment, StoredClass

COLUMN = "column-"  # starts the name of a field that says which column is which


def own_class(request: HttpRequest | Sent, class_id: int) -> StoredClass:
    return get_object_or_404(StoredClass.taught_by(request.user.pk), pk=class_id)


def own_assignment(request: HttpRequest | Sent, assignment_id: int) -> StoredAssignment:
    taught = StoredAssignment.objects.filter(school_class__in=StoredClass.taught_by(request.user.pk))
    return get_object_or_404(taught.select_related("school_class"), pk=assignment_id)


class Sent:
    """A form as a teacher sent it. It may be read in another process, long after the request."""

    def __init__(self, job: Job, progress: Progress) -> None:
        self.job, self.progress, self.user, self.fields = job, progress, job.user, QueryDict(job.fields)

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def text(self, name: str, most: int = 1000) -> str:
        return str(self.fields.get(name, "")).replace("\x00", "").strip()[:most]

    def valid[Form: forms.BaseForm](self, kind: type[Form], **options: Any) -> Form:
        """The form, filled in. If it has errors, the teacher gets it back with them."""
        form = kind(self.fields, **options)
        if not form.is_valid():
            errors = {name.replace("__all__", ""): " ".join(map(str, own)) for name, own in form.errors.items()}
            raise Stop(Outcome(errors=errors))
        return form

    @cached_property
    def holder(self) -> Job | None:
        """The job that has the files: an earlier one, if the teacher has since been asked about them."""
        return Job.objects.filter(token=self.text("held") or self.job.token, user=self.user).first()

    def has_file(self, name: str) -> bool:
        return self.holder is not None and self.holder.pieces.filter(field=name).exists()

    def files(self, name: str) -> list[tuple[str, Iterator[bytes]]]:
        """The files of one field: each one's name, and its pieces."""
        if self.holder and (files := jobs.files_of(self.holder, name)):
            return files
        is_lost = "held" in self
        raise InputError("that file is no longer held here. Choose it again." if is_lost else "choose a file first.")

    def uploads(self, name: str) -> list[Upload]:
        """The same, as tables, with whatever the teacher has said about their columns."""
        named = {key.removeprefix(COLUMN): self.text(key) for key in self.fields if key.startswith(COLUMN)}
        columns = {role: title for role, title in named.items() if title}
        return [Upload(file, b"".join(pieces), self.text("encoding"), columns) for file, pieces in self.files(name)]

    def ask(self, question: Question, about: Upload | None = None) -> None:
        """Returns only if the teacher has agreed to these very changes. `about` has columns that can be named."""
        if not question.button or self.text("agreed") != question.digest or "again" in self:
            raise Stop(Outcome(question=question._replace(headings=_headings(about)) if about else question))

    def giving(self, file: File, message: str = "", notes: Sequence[str] = ()) -> Outcome:
        """The outcome of a job that makes a file to download."""
        jobs.forget_files(self.job.pieces.filter(field=jobs.RESULT))  # of a try that was cut short
        jobs.keep_file(self.job, jobs.RESULT, 0, file.name, jobs.in_pieces(file.content))
        return Outcome(message, notes=notes, file=file.name)


def _headings(file: Upload) -> list[str]:
    try:
        return headings_in(file)
    except InputError:  # the question says why
        return []
