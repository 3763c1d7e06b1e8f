"""A class's list, and the papers that follow it: everyone in the class has one for each assignment.

The class has a history of its own. Each change to it is repeated in every assignment's history, so that
an assignment's record is whole without the class, as it must be in a folder. A change to the list is stored at once,
and each assignment then catches up with it in a job of its own.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import transaction
from django.urls import reverse

from grader.classroom.assignment import Assignment
from grader.errors import InputError
from grader.grading.class_list import ClassList, with_edit
from grader.grading.events import AnswerFile, History, ListChange, StudentChange, Undo, new_event
from grader.grading.papers import joined, retries, with_late_retries, with_list_change
from grader.grading.record import Record
from grader.marking.policy import RULES
from grader.progress import Progress, quietly
from grader.setting.issuing import fingerprints, issue, new_assignment
from grader.setting.spec import read_spec
from grader.storing.formats import paper_from
from grader.web import jobs, saving, store
from grader.web.models import StoredAssignment, StoredClass

MAX_CLASS_SIZE = 2000
_BATCH = 100  # new papers in one write
NOT_IN_CLASS = "You are no longer on this class's list. If that is a mistake, your teacher can restore you."


def history_of(school_class: StoredClass) -> History:
    return store.history_of(school_class.events.filter(assignment=None))


def class_list(school_class: StoredClass) -> ClassList:
    return ClassList.now({}, history_of(school_class))


@transaction.atomic
def change(school_class: StoredClass, decide: Callable[[ClassList], ListChange | Undo]) -> ListChange | Undo:
    """Apply what `decide` makes of the list. Each assignment follows soon."""
    saving.lock(school_class.pk)
    history = history_of(school_class)
    action = decide(ClassList.now({}, history))
    _record(school_class, history, action)
    return action


def _record(school_class: StoredClass, history: History, action: ListChange | Undo) -> None:
    if action != ListChange(()):
        history = (*history, new_event(action, history[-1].time if history else ""))
        saving.add_events(school_class.pk, None, history[-1:])
        for stored in school_class.assignments.order_by("-pk"):
            _follow_soon(stored)
    listed = ClassList.now({}, history)
    listed.check()
    if len(listed.present) > MAX_CLASS_SIZE:
        raise InputError(f"a class on the site can have at most {MAX_CLASS_SIZE:,} students. Split it into sections.")


def papers_list(stored: StoredAssignment) -> tuple[ClassList, dict[str, str]]:
    """The assignment's own list, and the key in the class's list of each paper that has one."""
    papers = list(stored.papers.only("assignment", "key", "member", "details", "is_present").order_by("pk"))
    present, removed = ({p.key: p.student for p in papers if p.is_present is wanted} for wanted in (True, False))
    return ClassList(present, removed), {paper.key: paper.member for paper in papers if paper.member}


def _differences(before: ClassList, after: ClassList, own: ClassList, keys: dict[str, str]) -> list[StudentChange]:
    """What `own` needs to follow another list from `before` to `after`. `keys` gives each one's key in that list."""
    old, new, changes = before.everyone, after.everyone, []
    for key, student in own.everyone.items():
        if (theirs := keys.get(key)) is None or theirs not in new:
            continue
        if (edited := with_edit(student, old.get(theirs, new[theirs]), new[theirs])) != student:
            changes.append(StudentChange(key, student, edited))
        if (is_present := theirs in after.present) != (key in own.present):
            changes.append(StudentChange(key, None, edited) if is_present else StudentChange(key, edited, None))
    return changes


def _joining(listed: ClassList, own: ClassList, with_paper: set[str]) -> tuple[list[StudentChange], dict[str, str]]:
    """What adds to `own` those of the class who have no paper, and the key in the class's list of each new paper."""
    changes: list[StudentChange] = []
    members, taken = {}, set[str]()
    for member, student in listed.present.items():
        if member not in with_paper:
            changes += own.joining(student, taken)
            members[changes[-1].key] = member
    return changes, members


def _follow_soon(stored: StoredAssignment) -> None:
    jobs.start_own(stored.school_class, reverse("follow", args=[stored.pk]), f"Papers for {stored.title}")


def follow(stored: StoredAssignment, progress: Progress = quietly) -> None:
    """Catch up with the class's list: draw the missing papers, and repeat its corrections and removals."""
    while saving.persistently(lambda: _follow_a_step(stored, progress)):
        continue


def _follow_a_step(stored: StoredAssignment, progress: Progress) -> bool:
    """Whether there was anything to do."""
    seen, events = saving.event_numbers(stored), stored.school_class.events.filter(assignment=None)
    stored.refresh_from_db(fields=("followed",))
    latest = events.order_by("-pk").values_list("pk", flat=True).first() or 0
    if stored.followed is None or stored.followed >= latest:
        return False
    before, after = (ClassList.now({}, store.history_of(events.filter(pk__lte=pk))) for pk in (stored.followed, latest))
    own, members = papers_list(stored)
    joining, new_members = ([], {}) if stored.is_retry else _joining(after, own, set(members.values()))
    changes = _differences(before, after, own, members) + joining

    def caught_up() -> None:
        _set_members(stored, {key: member for key, member in new_members.items() if key in own.removed})
        StoredAssignment.objects.filter(pk=stored.pk, followed__lt=latest).update(followed=latest)

    def changed(record: Record) -> Record:
        if record.class_list.present != own.present:
            raise _Outrun
        return with_list_change(record, ListChange(tuple(changes)), progress)

    if not changes:
        caught_up()
    elif all(one.is_new for one in changes) and not stored.events.filter(kind=AnswerFile.__name__).exists():
        _add_newcomers(stored, seen, changes, new_members, progress)
    else:
        with suppress(_Outrun):
            saving.change(stored, changed, progress, new_members, caught_up)
    return True


class _Outrun(Exception):
    """Another process has followed the list meanwhile."""


def _add_newcomers(
    stored: StoredAssignment,
    seen: set[int],
    changes: list[StudentChange],
    members: Mapping[str, str],
    progress: Progress,
) -> None:
    """A batch at a time, so that each write is short. No stored row can be a newcomer's, so none is read."""
    heading, batches = store.heading_of(stored), range(0, len(changes), _BATCH)
    taken = [line for lines in stored.papers.values_list("fingerprints", flat=True) for line in lines.split("\n")]
    for start in batches if len(batches) == 1 else progress(batches, "Setting papers"):
        batch = changes[start : start + _BATCH]
        newcomers = {one.key: one.after for one in batch if one.after}
        last_round = tuple(map(store.paper_of, stored.papers.order_by("-pk")[: heading.versions]))[::-1]
        issued = issue(
            heading._replace(papers=last_round), newcomers, progress if len(batches) == 1 else quietly, avoiding=taken
        )
        issued = issued._replace(papers=issued.papers[len(last_round) :])
        saving.add_newcomers(stored, seen, ListChange(tuple(batch)), issued, members)
        seen, taken = saving.event_numbers(stored), taken + fingerprints(issued)


def _set_members(stored: StoredAssignment, members: dict[str, str]) -> None:
    papers = [paper for paper in stored.papers.only("assignment", "key") if paper.key in members]
    for paper in papers:
        paper.member = members[paper.key]
    stored.papers.bulk_update(papers, ["member"], batch_size=200)


def _adopt(stored: StoredAssignment, was: ClassList) -> list[str]:
    """Bring the class into line with papers that came from elsewhere. Returns warnings about who is who."""
    school_class, (own, members) = stored.school_class, papers_list(stored)
    listed = ClassList.now({}, history := history_of(school_class))
    changes = _differences(was, own, listed, {member: key for key, member in members.items()})
    strangers, taken = {k: student for k, student in own.present.items() if k not in members}, set(members.values())
    free = ClassList({member: student for member, student in listed.present.items() if member not in taken})
    found, ids = {}, {student.id for student in listed.after(ListChange(tuple(changes))).present.values()}
    for (key, student), member in zip(strangers.items(), free.matching(list(strangers.values())), strict=True):
        if member is None:
            changes += listed.joining(student._replace(id=f"{student.id}+") if student.id in ids else student, taken)
        found[key] = member or changes[-1].key
    _set_members(stored, found)
    _record(school_class, history, ListChange(tuple(changes)))
    return free.compared_with(list(strangers.values())).warnings


@transaction.atomic
def assign(school_class: StoredClass, assignment: Assignment, time_zone: str, **rules: Any) -> StoredAssignment:
    """Its papers follow soon."""
    rules = {"has_time_zone": time_zone != "UTC", **rules}
    stored = store.create(school_class, assignment, time_zone=time_zone, **rules)
    _follow_soon(stored)
    return stored


def copy(stored: StoredAssignment, school_class: StoredClass, title: str = "") -> StoredAssignment:
    """The same questions and rules, with fresh numbers and no due date. It starts open, with its solutions hidden."""
    heading, shown = store.heading_of(stored), StoredAssignment.Solutions
    fresh = new_assignment(read_spec(heading.spec, heading.bank))._replace(title=title or heading.title)
    rules = {"attempts": stored.attempts, "has_time_zone": stored.has_time_zone}
    solutions = {} if stored.solutions == shown.NOW else {"solutions": stored.solutions}
    return assign(school_class, fresh, stored.time_zone, **rules, **solutions)


def retry(stored: StoredAssignment, progress: Progress = quietly) -> tuple[StoredAssignment, int]:
    """The assignment's retry papers, and how many are new. Made again, it adds those now needed and replaces none."""
    papers, school_class = retries(store.record_of(stored, progress), None, progress), stored.school_class
    with transaction.atomic():
        saving.lock(school_class.pk)
        rules = {name: getattr(stored, name) for name in ("attempts", "time_zone", "has_time_zone")}
        made = [one for one in school_class.assignments.all() if store.heading_of(one).seed == papers.seed]
        again = made[0] if made else store.create(school_class, papers, is_retry=True, **rules)
    members = papers_list(stored)[1]
    before, after = saving.change(again, lambda record: with_late_retries(record, papers), progress, members)
    return again, len(after.issued.papers) - len(before.issued.papers)


def copies_of(assignment: Assignment, among: Iterable[StoredAssignment]) -> list[StoredAssignment]:
    wanted = assignment.seed, assignment.spec
    return [stored for stored in among if ((own := store.heading_of(stored)).seed, own.spec) == wanted]


class Published(NamedTuple):
    stored: StoredAssignment
    before: Record
    record: Record
    warnings: list[str]


def publish(school_class: StoredClass, record: Record, progress: Progress = quietly) -> Published:
    """Put a folder's papers and history on the site, or what is new in them."""
    with transaction.atomic():
        saving.lock(school_class.pk)
        copies = copies_of(record.issued, school_class.assignments.all())
        stored = copies[0] if copies else store.create(school_class, record.issued, followed=None)
    follow(stored, progress)
    was, warnings = papers_list(stored)[0], list[str]()

    def adopt() -> None:
        warnings.extend(_adopt(stored, was))
        StoredAssignment.objects.filter(pk=stored.pk, followed=None).update(followed=0)

    try:
        before, after = saving.change(stored, lambda own: joined(own, record), progress, also=adopt)
    finally:
        StoredAssignment.objects.filter(pk=stored.pk, followed=None).delete()
    follow(stored, progress)
    return Published(stored, before, after, warnings)


def upgrade() -> None:
    """Mark again whatever an earlier release marked, and list each score that changes in the history."""
    for school_class in StoredClass.objects.filter(assignments__rules__lt=RULES).distinct():
        with transaction.atomic():
            old = {stored: dict(stored.papers.values_list("key", "score")) for stored in school_class.assignments.all()}
            for stored in old:
                _adopt(stored, saving.change(stored, lambda record: record)[1].class_list)
                for paper in stored.papers.only("assignment", "content"):
                    paper.fingerprints = store.fingerprint_lines(paper_from(json.loads(paper.content)))
                    paper.save(update_fields=["fingerprints"])
                stored.rules = RULES
                stored.save(update_fields=["rules"])
            for stored, scores in old.items():
                follow(stored)
                saving.change(stored, lambda record: record.upgraded(scores))  # noqa: B023
