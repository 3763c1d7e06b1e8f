"""Scans on the site: the upload, and the page on which the teacher checks the boxes."""

import mimetypes
import tempfile
from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from grader.grading.inbox import PAGE, SCANNED
from grader.grading.journal import scan_lines
from grader.scanning import checking
from grader.scanning.scanner import read_scans
from grader.web import downloads, enrolment, review, saving, store
from grader.web.actions import action
from grader.web.changing import change
from grader.web.forms import BoxForm
from grader.web.jobs import Outcome
from grader.web.pages import page
from grader.web.teacher import Sent, own_assignment


@action("assignment", long="Reading your scans")
def upload(sent: Sent, assignment_id: int) -> Outcome:
    own, scans = own_assignment(sent, assignment_id), sent.files("scans")
    enrolment.follow(own, sent.progress)
    record = store.record_of(own, sent.progress)
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        files = []
        for number, (name, pieces) in enumerate(scans):
            files.append((name, Path(scratch, str(number))))
            with files[-1][1].open("wb") as file:
                file.writelines(pieces)
        pictures = Path(scratch, "pictures")  # the scanner's threads have no connection to the database
        pictures.mkdir()
        links = downloads.links_of(own, record.assignment, sent.job.address)
        scan = read_scans(
            record, files, lambda name, picture: (pictures / name).write_bytes(picture), links, sent.progress
        )
        for path in pictures.iterdir():
            store.keep_picture(own, path.name, path.read_bytes())
    record, _ = change(sent, own, lambda record: record.scanning(scan))
    summary, *notes = scan_lines(scan, record.marks.review, record.assignment.students)
    return Outcome(summary, reverse("scans", args=[own.pk]), notes)


@login_required
def boxes(request: HttpRequest, assignment_id: int) -> HttpResponse:
    own = own_assignment(request, assignment_id)
    heading, items, labels = store.heading_of(own), review.answer_items(own), list(store.parts_of(own))
    waiting = checking.waiting_parts(item for _, item in items)
    label, shows_all = checking.part_to_show(waiting, labels, request.GET.dict())
    papers = store.present_papers(own).defer(None)
    if shows_all:
        papers = papers.filter(standing__contains='"picture"')
    else:
        papers = papers.filter(pk__in=[pk for pk, item in items if item.cause in SCANNED and item.label == label])
    shown, found = Paginator(papers, checking.ON_A_PAGE).get_page(request.GET.get("page")), []
    for stored in shown:
        if label in (standing := store.standing_of(stored)).answers and standing.answers[label].is_scanned:
            student = store.marks_of(stored, heading, store.paper_of(stored))
            found.append(checking.box_of(heading, student, standing, label, str(stored.pk)))
    return page(
        request,
        "scans",
        assignment=own,
        labels=labels,
        waiting=waiting,
        label=label,
        shows_all=shows_all,
        boxes=found,
        forms={box.which: BoxForm(initial=box._asdict()) for box in found},
        shown=shown,
        pages=[item for item in store.review_of(own) if item.about == PAGE],
    )


@action("scans")
def save(sent: Sent, assignment_id: int, paper_id: int) -> str:
    own, entered = own_assignment(sent, assignment_id), sent.valid(BoxForm).cleaned_data
    stored, heading = saving.locked(get_object_or_404(own.papers, pk=paper_id, is_present=True)), store.heading_of(own)
    paper, standing = store.paper_of(stored), store.standing_of(stored)
    student = store.marks_of(stored, heading, paper)
    ruling, sentence = checking.decided(heading, student, standing, sent.text("label"), sent.text("seen"), **entered)
    if standing.is_changed_by(ruling):
        saving.append(stored, heading, paper, ruling)
    return sentence


@login_required
def picture(request: HttpRequest, assignment_id: int, name: str) -> HttpResponse:
    content = store.picture_of(own_assignment(request, assignment_id), name)
    if content is None:
        raise Http404
    return HttpResponse(content, mimetypes.guess_type(name)[0], headers={"Cache-Control": "private, max-age=3600"})
