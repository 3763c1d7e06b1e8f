"""Reads an assignment's record from the database, and keeps what is not part of it. `saving` changes it."""

import json
from collections import Counter
from typing import Any

from django.db.models import Q, QuerySet

from grader.classroom.assignment import Assignment, Paper, in_order
from grader.grading.events import (
    Event,
    History,
    union,
)
from grader.grading.inbox import ReviewItem
from grader.grading.record import Record
from grader.grading.standing import Standing, StudentMarks, mark_standing
from grader.grading.tally import Tally
from grader.marking.policy import AWAITING, RULES
from grader.problems.bank import Bank
from grader.progress import Progress, quietly
from grader.storing import formats
from grader.storing.codec import decode, encode
from grader.web.models import StoredAssignment, StoredClass, StoredEvent, StoredPaper

Review = tuple[ReviewItem, ...]


def text_of(kind: Any, value: object) -> str:
    return json.dumps(encode(kind, value))


def heading_of(stored: StoredAssignment) -> Assignment:
    """The assignment without its papers."""
    return formats.assignment_from(json.loads(stored.heading))


def paper_of(stored: StoredPaper) -> Paper:
    return formats.paper_from(json.loads(stored.content))._replace(student=stored.student)


def standing_of(stored: StoredPaper) -> Standing:
    return decode(Standing, json.loads(stored.standing))


def marks_of(stored: StoredPaper, assignment: Assignment, paper: Paper) -> StudentMarks:
    return mark_standing(paper, standing_of(stored), assignment)


def present_papers(stored: StoredAssignment) -> QuerySet[StoredPaper]:
    return stored.papers.filter(is_present=True).defer("content", "fingerprints", "standing", "tally").order_by("pk")


def history_of(events: QuerySet[StoredEvent]) -> History:
    return union(decode(Event, json.loads(text)) for text in events.values_list("content", flat=True))


def record_with(stored: StoredAssignment, history: History, progress: Progress) -> Record:
    """The history is read first, since a paper is stored no later than any event about it."""
    contents = list(stored.papers.order_by("pk").values_list("content", flat=True))
    papers = tuple(formats.paper_from(json.loads(text)) for text in progress(contents, "Reading papers"))
    return Record(heading_of(stored)._replace(papers=papers), history, progress)


def record_of(stored: StoredAssignment, progress: Progress = quietly) -> Record:
    return record_with(stored, history_of(stored.events.all()), progress)


def tallies_of(stored: StoredAssignment) -> list[Tally]:
    return [decode(Tally, json.loads(text)) for text in present_papers(stored).values_list("tally", flat=True)]


def parts_of(stored: StoredAssignment) -> dict[str, tuple[str, int]]:
    """By label, each part's title and how many students await the teacher's mark for it."""
    papers, titles, awaiting = present_papers(stored), dict[str, str](), Counter[str]()
    telling = papers if stored.is_retry else papers.filter(Q(is_awaiting=True) | Q(pk__in=papers.values("pk")[:1]))
    for text in telling.values_list("tally", flat=True):
        for part in json.loads(text)["parts"]:
            titles[part["label"]] = part["title"]
            awaiting[part["label"]] += part.get("status") == AWAITING
    return {label: (titles[label], awaiting[label]) for label in in_order(titles)}


def review_of(stored: StoredAssignment | StoredPaper) -> Review:
    return decode(Review, json.loads(stored.review))


def keep_picture(stored: StoredAssignment, name: str, content: bytes) -> None:
    stored.pictures.get_or_create(name=name, defaults={"content": content})


def picture_of(stored: StoredAssignment, name: str) -> bytes | None:
    content = stored.pictures.filter(name=name).values_list("content", flat=True).first()
    return None if content is None else bytes(content)


def create(school_class: StoredClass, assignment: Assignment, **rules: Any) -> StoredAssignment:
    """With no papers yet. Templates are left behind: the site runs nobody's but its own."""
    bank = Bank({name: table for name, table in assignment.bank.own.items() if not name.startswith("templates/")})
    heading = json.dumps(formats.heading_json(assignment._replace(bank=bank)))
    solutions = StoredAssignment.Solutions.AFTER_DUE if assignment.solutions else StoredAssignment.Solutions.NEVER
    rules = {"solutions": solutions, **rules}
    return school_class.assignments.create(title=assignment.title, heading=heading, rules=RULES, **rules)


def rename(stored: StoredAssignment, title: str) -> None:
    stored.title, stored.heading = title, json.dumps(formats.heading_json(heading_of(stored)._replace(title=title)))
    stored.save(update_fields=("title", "heading"))


def fingerprint_lines(paper: Paper) -> str:
    return "\n".join(problem.fingerprint for problem in paper.problems)
