"""Keeps an assignment's record in the database."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from grader.classroom.assignment import Assignment, Paper
from grader.classroom.students import Student
from grader.errors import InputError
from grader.grading.events import (
    Action,
    Attempt,
    Event,
    History,
    ListChange,
    MarkChange,
    Ruling,
    Scores,
    new_event,
    union,
)
from grader.grading.inbox import ReviewItem, code_of
from grader.grading.record import Record, answers_to_review
from grader.grading.standing import Standing, StudentMarks, mark_change, mark_standing
from grader.grading.tally import Tally, tally_of
from grader.marking.policy import AWAITING, RULES
from grader.problems.bank import Bank
from grader.progress import Progress, quietly
from grader.storing import formats
from grader.storing.codec import decode, encode
from grader.web.models import Passback, StoredAssignment, StoredClass, StoredEvent, StoredPaper

T = TypeVar("T")
Review = tuple[ReviewItem, ...]

_FROM_EVENTS = (
    "details", "is_present", "standing", "score", "is_awaiting", "points", "stage", "tally", "mistakes", "review"
)  # fmt: skip
_MOST_TRIES = 10


def _text(kind: Any, value: object) -> str:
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


def _record(stored: StoredAssignment, history: History, progress: Progress) -> Record:
    """The history is read first, since a paper is stored no later than any event about it."""
    contents = list(stored.papers.order_by("pk").values_list("content", flat=True))
    papers = tuple(formats.paper_from(json.loads(text)) for text in progress(contents, "Reading papers"))
    return Record(heading_of(stored)._replace(papers=papers), history, progress)


def record_of(stored: StoredAssignment, progress: Progress = quietly) -> Record:
    return _record(stored, history_of(stored.events.all()), progress)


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
    return {label: (titles[label], awaiting[label]) for label in sorted(titles, key=lambda label: (len(label), label))}


def review_of(stored: StoredAssignment | StoredPaper) -> Review:
    return decode(Review, json.loads(stored.review))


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


def _outcome(
    assignment: Assignment, marks: StudentMarks, standing: Standing, settled: Container[str]
) -> dict[str, Any]:
    """The fields of a paper's row that follow from its standing."""
    tally = tally_of(assignment, marks)
    return {
        "details": _text(Student, marks.paper.student),
        "standing": _text(Standing, standing),
        "score": marks.score,
        "is_awaiting": bool(marks.awaiting),
        "points": marks.paper.points,
        "stage": tally.stage.value,
        "tally": _text(Tally, tally),
        "mistakes": json.dumps({part.mistake[0]: part.mistake[1] for part in tally.parts if part.mistake}),
        "review": _text(Review, tuple(answers_to_review(marks, standing, assignment, settled))),
    }


def _row(stored: StoredAssignment, record: Record, paper: Paper, member: str | None) -> StoredPaper:
    """A paper's row as the record has it. One that is stored already has no `member`, and needs no content."""
    key, standing, is_present = paper.key, record.inbox.standing(paper.key), paper.key in record.papers
    paper = paper._replace(student=record.class_list.everyone[key]) if not is_present else paper
    marks = record.student(key) if is_present else mark_standing(paper, standing, record.issued)
    outcome = _outcome(record.issued, marks, standing, record.inbox.settled)
    row = StoredPaper(assignment=stored, key=key, is_present=is_present, **outcome)
    if member is not None:
        row.member, row.fingerprints = member, fingerprint_lines(paper)
        row.content = json.dumps(formats.paper_json(paper))
    return row


def add_events(class_id: int, stored: StoredAssignment | None, events: Sequence[Event]) -> None:
    StoredEvent.objects.bulk_create(_event_rows(class_id, stored, events))


def _event_rows(class_id: int, stored: StoredAssignment | None, events: Sequence[Event]) -> list[StoredEvent]:
    return [
        StoredEvent(
            school_class_id=class_id,
            assignment=stored,
            time=event.time,
            kind=type(event.action).__name__,
            content=_text(Event, event),
        )
        for event in events
    ]


def next_event(stored: StoredAssignment, action: Action) -> Event:
    return new_event(action, stored.events.order_by("-time").values_list("time", flat=True).first() or "")


def lock(class_id: int) -> None:
    """Changes to a class take turns. A student's answer needs only the lock on their own paper."""
    StoredClass.objects.select_for_update(no_key=True).only("pk").get(pk=class_id)


class Overtaken(Exception):
    """Something was stored while a change was being worked out, so it must be worked out again."""


def persistently(work: Callable[[], T]) -> T:
    for _ in range(_MOST_TRIES):
        with suppress(Overtaken):
            return work()
    raise InputError("nothing was changed, since these students' answers kept changing. Try again when they stop.")


def event_numbers(stored: StoredAssignment) -> set[int]:
    return set(stored.events.values_list("pk", flat=True))


def _commit(
    stored: StoredAssignment,
    seen: set[int],
    rows: Sequence[StoredPaper],
    events: Sequence[Event],
    also: Callable[[], object],
) -> None:
    """The one short write of a change. Raises Overtaken if an event that was not `seen` bears on it."""
    event_rows, keys = _event_rows(stored.school_class_id, stored, events), {row.key for row in rows}
    with transaction.atomic():
        lock(stored.school_class_id)
        held = stored.papers.select_for_update().order_by("pk").values_list("key", "pk", "score", "is_awaiting")
        was = {key: rest for key, *rest in held}
        for event in history_of(stored.events.filter(pk__in=event_numbers(stored) - seen)):
            if not isinstance(event.action, Attempt | Ruling) or event.action.paper in keys:
                raise Overtaken
        if any(row.content and row.key in was for row in rows):
            raise Overtaken
        StoredPaper.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=("assignment", "key"), update_fields=_FROM_EVENTS
        )
        StoredEvent.objects.bulk_create(event_rows)
        moved = [was[r.key][0] for r in rows if r.key in was and was[r.key][1:] != [r.score, r.is_awaiting]]
        queue_scores(Passback.objects.filter(paper__in=moved))
        also()


def change(
    stored: StoredAssignment,
    act: Callable[[Record], Record],
    progress: Progress = quietly,
    members: Mapping[str, str] = {},
    also: Callable[[], object] = lambda: None,
) -> tuple[Record, Record]:
    """Store what `act` makes of the record, and bring each student's page and LMS score into line with it.

    No lock is held meanwhile, so `act` is run again if it is overtaken. `members` has the class's key for any new
    paper, and `also` is run as part of the write. Returns the record as it was, and as it is.
    """

    def attempt() -> tuple[Record, Record]:
        seen = event_numbers(stored)
        before = _record(stored, history_of(stored.events.all()), progress)
        record, held = act(before), {paper.key for paper in before.issued.papers}
        was, now = _states(before), _states(record)
        differing = [paper for paper in record.issued.papers if stored.rules < RULES or was(paper) != now(paper)]
        rows = [
            _row(stored, record, paper, None if paper.key in held else members.get(paper.key, ""))
            for paper in progress(differing, "Saving")
        ]
        known, review = {event[:2] for event in before.history}, _text(Review, tuple(record.inbox.review.values()))

        def finish() -> None:
            StoredAssignment.objects.filter(pk=stored.pk).update(review=review)
            also()

        _commit(stored, seen, rows, [event for event in record.history if event[:2] not in known], finish)
        return before, record

    return persistently(attempt)


def _states(record: Record) -> Callable[[Paper], object]:
    """All that a paper's row depends on."""
    everyone = record.class_list.everyone

    def state(paper: Paper) -> object:
        standing = record.inbox.standing(paper.key)
        codes = (code_of(paper.key, label, text) for label, text in standing.typed.items() if record.inbox.settled)
        return everyone.get(paper.key), paper.key in record.papers, standing, record.inbox.settled.keys() & codes

    return state


def add_newcomers(
    stored: StoredAssignment, seen: set[int], action: ListChange, issued: Assignment, members: Mapping[str, str]
) -> None:
    """New papers, where no stored answer could be theirs, so that the rest of the record is not read."""
    record = Record(issued)
    rows = [_row(stored, record, paper, members[paper.key]) for paper in issued.papers]
    _commit(stored, seen, rows, [next_event(stored, action)], lambda: None)


def append(stored: StoredPaper, assignment: Assignment, paper: Paper, action: Attempt | Ruling) -> Event:
    """An event about one paper, whose row the caller has locked. The rest of the record is not read."""
    return _appended(stored.assignment, action, [_step(stored, assignment, paper, [action])])


def append_scores(assignment: Assignment, rulings: Mapping[StoredPaper, Sequence[Ruling]]) -> Event:
    """The same, for rulings on each of several papers."""
    changes = [_step(stored, assignment, paper_of(stored), own) for stored, own in rulings.items()]
    return _appended(next(iter(rulings)).assignment, Scores("", tuple(chain(*rulings.values()))), changes)


def _appended(stored: StoredAssignment, action: Action, changes: Iterable[MarkChange | None]) -> Event:
    event = next_event(stored, action)._replace(changes=tuple(filter(None, changes)))
    add_events(stored.school_class_id, stored, [event])
    return event


def _step(
    stored: StoredPaper, assignment: Assignment, paper: Paper, actions: Iterable[Attempt | Ruling]
) -> MarkChange | None:
    before, was = standing_of(stored), (stored.score, stored.is_awaiting)
    after = before
    for action in actions:
        after = after.after_attempt(action) if isinstance(action, Attempt) else after.after_ruling(action)
    old, new = (mark_standing(paper, standing, assignment) for standing in (before, after))
    # An item that is not listed now, though its answer has not changed, has been settled.
    listed = {item.code for item in review_of(stored)}
    settled = {item.code for item in answers_to_review(old, before, assignment, ())} - listed
    outcome = _outcome(assignment, new, after, settled)
    vars(stored).update(outcome)
    stored.save(update_fields=list(outcome))
    if was != (stored.score, stored.is_awaiting):
        queue_scores(stored.passbacks.all())
    return mark_change(paper.key, old, new)


def locked(stored: StoredPaper) -> StoredPaper:
    """The paper as it is now, which nothing else can change until the transaction ends."""
    fresh = StoredPaper.objects.select_for_update().defer("fingerprints", "tally").get(pk=stored.pk)
    fresh.assignment = stored.assignment
    return fresh


def queue_scores(passbacks: QuerySet[Passback]) -> None:
    """One that is already waiting will send whatever the score is when its turn comes."""
    passbacks.exclude(line_item="").filter(next_try=None).update(next_try=timezone.now())
