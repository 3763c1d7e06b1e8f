"""The review list: rows and columns that fit nobody, and answers that need the teacher's eye."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from grader.documents.views import PartView, ProblemView, Viewer
from grader.errors import InputError
from grader.grading import rulings
from grader.grading.inbox import ANSWER, COLUMN, ROW, SCANNED, ReviewItem
from grader.grading.journal import Journal
from grader.grading.record import Record
from grader.maths.dialects import MATHML
from grader.web import saving, store
from grader.web.actions import action
from grader.web.changing import append_ruling, change
from grader.web.forms import MeaningForm
from grader.web.models import StoredAssignment, StoredPaper
from grader.web.pages import page
from grader.web.teacher import Sent, own_assignment

_ON_A_PAGE = 20
_ASKS = {ROW: "Whose row is it?", COLUMN: "Which part is it?", ANSWER: "What does it say?"}


class _Entry(NamedTuple):
    item: ReviewItem
    form: MeaningForm
    paper: StoredPaper | None = None
    problem: ProblemView | None = None
    part: PartView | None = None


def answer_items(own: StoredAssignment) -> list[tuple[int, ReviewItem]]:
    """Each with the number of its stored paper."""
    papers = store.present_papers(own).exclude(review="[]").only("assignment", "review")
    return [(paper.pk, item) for paper in papers for item in store.review_of(paper)]


def count(own: StoredAssignment) -> int:
    texts = store.present_papers(own).exclude(review="[]").values_list("review", flat=True)
    return sum(len(json.loads(text)) for text in (own.review, *texts))


def _form(item: ReviewItem, choices: Mapping[str, str] | None = None) -> MeaningForm:
    form = MeaningForm(initial={"meaning": item.likely}, auto_id=f"%s-{item.code}")
    form.fields["meaning"].label = _ASKS.get(item.about, "")
    if choices is not None:
        form.fields["meaning"].widget = forms.Select(choices=[("", "Choose…"), *choices.items()])
    return form


@login_required
def review(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    answers, unplaced = answer_items(own), store.review_of(own)
    typed = [(number, item) for number, item in answers if item.cause not in SCANNED]  # boxes have their own page
    listed: list[tuple[int | None, ReviewItem]] = [*((None, item) for item in unplaced), *typed]
    shown = Paginator(listed, _ON_A_PAGE).get_page(request.GET.get("page"))
    viewer = Viewer(store.heading_of(own), MATHML)
    choices, entries = _choices(own) if unplaced else {}, []
    for number, item in shown:
        if number is None:
            entries.append(_Entry(item, _form(item, choices.get(item.about))))
            continue
        stored = own.papers.get(pk=number)
        view = next(viewer.question(p) for p in store.paper_of(stored).problems if p.number == item.label[:-1])
        entries.append(_Entry(item, _form(item), stored, view, next(p for p in view.parts if p.label == item.label)))
    values = {"to_review": len(unplaced) + len(answers), "boxes": len(answers) - len(typed)}
    return page(request, "review", **viewer.heading, **values, assignment=own, pages=shown, entries=entries)


def _choices(own: StoredAssignment) -> dict[str, dict[str, str]]:
    """The students, those with no answers yet first; and the parts."""
    papers = store.present_papers(own).only("assignment", "details", "score")
    students = sorted((paper.score is not None, paper.student.shown.casefold(), paper.student) for paper in papers)
    return {
        ROW: {one.id: one.shown + (": has answers" if has_answers else "") for has_answers, _, one in students},
        COLUMN: {label: label for label in store.parts_of(own)},
    }


def _meaning(sent: Sent) -> str | None:
    meaning = None if "ignore" in sent else str(sent.valid(MeaningForm).cleaned_data["meaning"])
    if meaning == "":
        raise InputError("say what was meant, or choose to leave it as it is.")
    return meaning


@action("review")
def settle_answer(sent: Sent, assignment_id: int, paper_id: int) -> str:
    own = own_assignment(sent, assignment_id)
    stored, heading = saving.locked(get_object_or_404(own.papers, pk=paper_id, is_present=True)), store.heading_of(own)
    item = rulings.open_item(store.review_of(stored), sent.text("which"))
    ruling = rulings.ruling_on(item, store.paper_of(stored), heading, _meaning(sent))
    return " ".join(
        [f"Settled {item.label} for {stored.student.shown}.", *append_ruling(sent, stored, heading, ruling)]
    )


@action("review", long="Settling")
def settle(sent: Sent, assignment_id: int) -> str:
    """One item, or all that are ticked: each of those is left as it is, or takes its likely reading."""
    ticked, own = sent.fields.getlist("ticked"), own_assignment(sent, assignment_id)
    if not sent.text("which") and not ticked:
        raise InputError("tick at least one item first.")

    def settling(record: Record) -> Record:
        if not ticked:
            return rulings.settle(record, sent.text("which"), _meaning(sent))
        items = [rulings.open_item(record.marks.review, code) for code in ticked]
        if "ignore" not in sent and not all(item.likely for item in items):
            raise InputError("nothing was settled, since not every ticked item has a likely reading.")
        return rulings.settle_many(record, {item.code: None if "ignore" in sent else item.likely for item in items})

    record, changed = change(sent, own, settling)
    if ticked:
        return f"Settled: {len(ticked)}. Marks changed: {changed}."
    entry = Journal(record.history, record.class_list).entry(record.history[-1])
    return " ".join(f"{line}." for line in ("Settled", entry.summary, *entry.details[:3]))
