"""Stores changes to an assignment's record. Each is worked out with no lock held, and then written at once."""

import json
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from grader.classroom.assignment import Assignment, Paper
from grader.classroom.students import Student
from grader.errors import InputError
from grader.grading.events import (
    Action,
    Attempt,
    Event,
    ListChange,
    MarkChange,
    Ruling,
    Scores,
    new_event,
)
from grader.grading.inbox import code_of
from grader.grading.record import Record, answers_to_review
from grader.grading.standing import Standing, StudentMarks, mark_change, mark_standing
from grader.grading.tally import Tally, tally_of
from grader.marking.policy import RULES
from grader.progress import Progress, quietly
from grader.storing import formats
from grader.web.models import Passback, StoredAssignment, StoredClass, StoredEvent, StoredPaper
from grader.web.store import (
    Review,
    fingerprint_lines,
    history_of,
    paper_of,
    record_with,
    review_of,
    standing_of,
    text_of,
)

_FROM_EVENTS = (
    "details", "is_present", "standing", "score", "is_awaiting", "points", "stage", "tally", "mistakes", "review"
)  # fmt: skip
_MOST_TRIES = 10


def _outcome(
    assignment: Assignment, marks: StudentMarks, standing: Standing, settled: Container[str]
) -> dict[str, Any]:
    """The fields of a paper's row that follow from its standing."""
    tally = tally_of(assignment, marks)
    return {
        "details": text_of(Student, marks.paper.student),
        "standing": text_of(Standing, standing),
        "score": marks.score,
        "is_awaiting": bool(marks.awaiting),
        "points": marks.paper.points,
        "stage": tally.stage.value,
        "tally": text_of(Tally, tally),
        "mistakes": json.dumps({part.mistake[0]: part.mistake[1] for part in tally.parts if part.mistake}),
        "review": text_of(Review, tuple(answers_to_review(marks, standing, assignment, settled))),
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
            content=text_of(Event, event),
        )
        for event in events
    ]


def next_event(stored: StoredAssignment, action: Action) -> Event:
    return new_event(action, stored.events.order_by("-time").values_list("time", flat=True).first() or "")


def lock(class_id: int) -> None:
    """Changes to a class take turns. A student's answer needs no turn: it checks that their own paper is unchanged."""
    StoredClass.objects.select_for_update(no_key=True).only("pk").get(pk=class_id)


class Overtaken(Exception):
    """Something was stored while a change was being worked out, so it must be worked out again."""


def persistently[T](work: Callable[[], T]) -> T:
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
        was = {key: (number, score, is_awaiting) for key, number, score, is_awaiting in held}
        for event in history_of(stored.events.filter(pk__in=event_numbers(stored) - seen)):
            if not isinstance(event.action, Attempt | Ruling) or event.action.paper in keys:
                raise Overtaken
        if any(row.content and row.key in was for row in rows):
            raise Overtaken
        StoredPaper.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=("assignment", "key"), update_fields=_FROM_EVENTS
        )
        StoredEvent.objects.bulk_create(event_rows)
        moved = [was[r.key][0] for r in rows if r.key in was and was[r.key][1:] != (r.score, r.is_awaiting)]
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
        before = record_with(stored, history_of(stored.events.all()), progress)
        record, held = act(before), {paper.key for paper in before.issued.papers}
        was, now = _states(before), _states(record)
        differing = [paper for paper in record.issued.papers if stored.rules < RULES or was(paper) != now(paper)]
        rows = [
            _row(stored, record, paper, None if paper.key in held else members.get(paper.key, ""))
            for paper in progress(differing, "Saving")
        ]
        known, review = {event[:2] for event in before.history}, text_of(Review, tuple(record.inbox.review.values()))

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
    """An event about one paper. The rest of the record is not read.

    Raises Overtaken if the row has changed since it was read, which it cannot have if it is `locked`.
    """
    action = standing_of(stored).with_picture(action) if isinstance(action, Ruling) else action
    return _appended(stored.assignment, action, [_step(stored, assignment, paper, [action])])


def append_scores(assignment: Assignment, rulings: Mapping[StoredPaper, Sequence[Ruling]]) -> Event:
    """The same, for rulings on each of several papers."""
    rulings = {stored: list(map(standing_of(stored).with_picture, own)) for stored, own in rulings.items()}
    steps = [_step(stored, assignment, paper_of(stored), own) for stored, own in rulings.items()]
    return _appended(next(iter(rulings)).assignment, Scores("", tuple(chain(*rulings.values()))), steps)


class _Step(NamedTuple):
    stored: StoredPaper
    outcome: dict[str, Any]
    change: MarkChange | None


def _step(stored: StoredPaper, assignment: Assignment, paper: Paper, actions: Sequence[Attempt | Ruling]) -> _Step:
    after = before = standing_of(stored)
    for action in actions:
        after = after.after_attempt(action) if isinstance(action, Attempt) else after.after_ruling(action)
    old, new = (mark_standing(paper, standing, assignment) for standing in (before, after))
    # An item that is not listed now, though its answer has not changed, has been settled.
    listed = {item.code for item in review_of(stored)}
    settled = {item.code for item in answers_to_review(old, before, assignment, ())} - listed
    return _Step(stored, _outcome(assignment, new, after, settled), mark_change(paper.key, old, new))


@transaction.atomic
def _appended(own: StoredAssignment, action: Action, steps: Sequence[_Step]) -> Event:
    for stored, outcome, _ in steps:
        unchanged = StoredPaper.objects.filter(pk=stored.pk, standing=stored.standing, details=stored.details)
        if not unchanged.update(**outcome):
            raise Overtaken
        if (stored.score, stored.is_awaiting) != (outcome["score"], outcome["is_awaiting"]):
            queue_scores(stored.passbacks.all())
        vars(stored).update(outcome)
    event = next_event(own, action)._replace(changes=tuple(step.change for step in steps if step.change))
    add_events(own.school_class_id, own, [event])
    return event


def locked(stored: StoredPaper) -> StoredPaper:
    """The paper as it is now, which nothing else can change until the transaction ends."""
    fresh = StoredPaper.objects.select_for_update().defer("fingerprints", "tally").get(pk=stored.pk)
    fresh.assignment = stored.assignment
    return fresh


def queue_scores(passbacks: QuerySet[Passback]) -> None:
    """One that is already waiting will send whatever the score is when its turn comes."""
    passbacks.exclude(line_item="").filter(next_try=None).update(next_try=timezone.now())
