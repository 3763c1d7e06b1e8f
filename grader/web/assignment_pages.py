"""The teacher's pages about an assignment as a whole: how it stands, its report, its rules and its copies."""

from urllib.parse import urlsplit

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from grader.grading.analysis import analyse
from grader.grading.tally import Stage
from grader.web import enrolment, forms, review, store
from grader.web.actions import action
from grader.web.jobs import Outcome, Question, outcome_of
from grader.web.lti.class_page import unsent
from grader.web.models import StoredAssignment
from grader.web.pages import page, site_address
from grader.web.settings import LOOPBACK
from grader.web.teacher import Sent, own_assignment, own_class

_ON_A_PAGE = 100
_GROUPS = {
    "Not started": Q(stage=Stage.NOT_STARTED.value),
    "Part-way": Q(stage=Stage.PART_WAY.value),
    "Finished": Q(stage=Stage.FINISHED.value),
    "Awaiting you": Q(is_awaiting=True),
}


@login_required
def assignment(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    group, search = request.GET.get("show", ""), request.GET.get("find", "")
    papers = store.present_papers(own)
    counts = papers.aggregate(
        all=Count("pk"), **{str(n): Count("pk", filter=q) for n, q in enumerate(_GROUPS.values())}
    )
    listed = papers.filter(_GROUPS.get(group, Q()))
    if wanted := search.strip().casefold():
        listed = listed.filter(
            pk__in=[p.pk for p in listed.only("assignment", "details") if wanted in p.student.shown.casefold()]
        )
    return page(
        request,
        "assignment",
        assignment=own,
        to_review=review.count(own),
        size=counts.pop("all"),
        groups=dict(zip(_GROUPS, counts.values(), strict=True)),
        papers=Paginator(listed, _ON_A_PAGE).get_page(request.GET.get("page")),
        parts=store.parts_of(own),
        unsent=unsent(own.school_class, own),
        upgraded=_upgraded(own),
        failure=_why_behind(own),
        is_private=urlsplit(site_address(request)).hostname in LOOPBACK,
        rules=forms.RulesForm(stored=own),
        answers=forms.AnswersForm(),
        scans=forms.ScansForm(),
        has_scans=own.pictures.exists(),
        scores=forms.ScoresForm(),
        gradebook=forms.GradebookForm(initial={"column": own.title}),
        questions=forms.QuestionsForm(auto_id="questions-%s"),
        rename=forms.NameForm(initial={"name": own.title}, auto_id="rename-%s"),
        copy=forms.CopyForm(
            initial={"name": own.title, "to": own.school_class_id}, user_id=request.user.pk, auto_id="copy-%s"
        ),
        delete=forms.DeleteForm(auto_id="delete-%s"),
    )


def _why_behind(own: StoredAssignment) -> str:
    """Why its papers could not follow the class's list, if the last try failed."""
    last = own.school_class.jobs.filter(path=reverse("follow", args=[own.pk])).order_by("-pk").first()
    return " ".join(outcome_of(last).errors.values()) if last else ""


def _upgraded(own: StoredAssignment) -> int:
    """How many marks a new release changed, if the teacher has done nothing since."""
    latest = own.events.exclude(kind__in=("Attempt", "ListChange")).order_by("-time").only("kind").first()
    return (
        len(store.history_of(own.events.filter(pk=latest.pk))[0].changes) if latest and latest.kind == "Upgrade" else 0
    )


@login_required
def report(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    return page(request, "report", assignment=own, **analyse(store.tallies_of(own), review.count(own)))


@action("assignment")
def set_rules(sent: Sent, assignment_id: int) -> str:
    own = own_assignment(sent, assignment_id)
    was_hidden = not own.shows_solution(is_finished=False)
    entered = sent.valid(forms.RulesForm, stored=own).cleaned_data
    vars(own).update(entered, has_time_zone=True)
    if was_hidden and own.shows_solution(is_finished=False) and own.solutions != own.Solutions.NOW:
        lines = ["The due date has passed, so every student would see the worked solutions at once."]
        sent.ask(Question("Show the solutions now?", lines, "Save the rules"))
    own.save(update_fields=[*entered, "has_time_zone"])
    return "The rules are saved."


@action("assignment", long="Setting papers")
def follow(sent: Sent, assignment_id: int) -> str:
    enrolment.follow(own_assignment(sent, assignment_id), sent.progress)
    return "Everyone has a paper."


@action("assignment")
def rename(sent: Sent, assignment_id: int) -> str:
    store.rename(own_assignment(sent, assignment_id), sent.valid(forms.NameForm).cleaned_data["name"])
    return "It is renamed."


@action("assignment")
def copy(sent: Sent, assignment_id: int) -> Outcome:
    entered = sent.valid(forms.CopyForm, user_id=sent.user.pk).cleaned_data
    made = enrolment.copy(own_assignment(sent, assignment_id), own_class(sent, entered["to"]), entered["name"])
    return Outcome("This is the copy. It has fresh numbers and no due date.", reverse("assignment", args=[made.pk]))


@action("assignment", long="Setting retry papers")
def retry(sent: Sent, assignment_id: int) -> Outcome:
    own = own_assignment(sent, assignment_id)
    enrolment.follow(own, sent.progress)
    made, count = enrolment.retry(own, sent.progress)
    message = f"New retry papers: {count}. Each has the problems on which that student lost marks, with fresh numbers."
    return Outcome(message, reverse("assignment", args=[made.pk]))


@action("assignment")
def delete(sent: Sent, assignment_id: int) -> Outcome:
    own = own_assignment(sent, assignment_id)
    sent.valid(forms.DeleteForm, wanted=own.title)
    about_it = own.school_class.jobs.filter(path__startswith=reverse("assignment", args=[own.pk]))
    about_it.exclude(pk=sent.job.pk).delete()
    own.delete()
    return Outcome(
        f"'{own.title}' is deleted, with its answers and marks.", reverse("class", args=[own.school_class_id])
    )
