"""What a teacher does with a finished spec: issues it, saves it, or deletes a saved one."""

from zoneinfo import available_timezones

from django.db import transaction
from django.urls import reverse

from grader import api
from grader.errors import InputError, located
from grader.problems.settings import parse_toml
from grader.setting.spec import DEFAULT_TITLE, read_spec
from grader.web import enrolment, saving
from grader.web.actions import action
from grader.web.builder.draft import read_text
from grader.web.builder.models import SavedSpec, StoredDraft
from grader.web.builder.preview import refuse_bank
from grader.web.builder.words import BANK
from grader.web.jobs import Outcome, Question
from grader.web.pages import digest
from grader.web.teacher import Sent, own_class


def _spec_text(sent: Sent) -> str:
    """The builder sends none while the draft has a fault."""
    if not (text := str(sent.fields.get("spec", "")).replace("\r\n", "\n").replace("\0", "")).strip():
        raise InputError("the paper needs a problem, and anything marked in red must be put right first.")
    return text


@action("new-assignment", long="Issuing papers")
def issue(sent: Sent, class_id: int) -> Outcome:
    """A preview's seed brings its stories. It serves one assignment, or two would share their numbers."""
    own, text, seed, zone = own_class(sent, class_id), _spec_text(sent), sent.text("seed"), sent.text("time_zone")
    with located("the spec"):
        source = parse_toml(text.encode())
    refuse_bank(source)
    assignment = api.make(read_spec(source, BANK), ["sample"], seed=seed or digest(sent.job.token))._replace(papers=())
    zone = zone if zone in available_timezones() else "UTC"
    with transaction.atomic():
        saving.lock(own.pk)
        issued = enrolment.copies_of(assignment, own.assignments.all())
        if seed and not issued and not StoredDraft.objects.filter(school_class=own, seed=seed).delete()[0]:
            raise InputError("that page was out of date, so nothing was issued. Check the sheet, and try again.")
        stored = issued[0] if issued else enrolment.assign(own, assignment, zone)
    return Outcome(to=reverse("assignment", args=[stored.pk]))


@action("new-assignment")
def save(sent: Sent, class_id: int) -> str:
    text = _spec_text(sent)
    title = str(read_text(text).get("title", DEFAULT_TITLE)).replace("\0", "")[:200]
    spec, _ = SavedSpec.objects.get_or_create(owner=sent.user, title=title, defaults={"text": text})
    if spec.text != text:
        lines = [f"You have a saved spec called {title}. To keep both, go back and change the title."]
        sent.ask(Question("Replace the saved spec?", lines, "Replace it"))
        spec.text = text
        spec.save()
    return f"Saved as {title}. You can start from it in any of your classes."


@action("new-assignment")
def delete(sent: Sent, class_id: int) -> str:
    if spec := SavedSpec.of(sent.user.pk).get(sent.text("which")):
        lines = [f"{spec.title} will be deleted. Assignments that were issued from it stay."]
        sent.ask(Question("Delete the saved spec?", lines, "Delete it"))
        spec.delete()
    return "The saved spec is deleted."
