"""A teacher's changes to marks. Each asks first if it would replace an answer, or lower a mark unbidden."""

from collections.abc import Callable, Mapping

from grader.classroom.assignment import Assignment
from grader.grading.class_list import ClassList
from grader.grading.events import Ruling
from grader.grading.journal import Journal
from grader.grading.record import Record
from grader.tables.reading import Upload
from grader.web import enrolment, saving, store
from grader.web.jobs import Question
from grader.web.models import StoredAssignment, StoredPaper
from grader.web.teacher import Sent


def change(
    sent: Sent,
    own: StoredAssignment,
    act: Callable[[Record], Record],
    upload: Upload | None = None,
    roles: Callable[[Record], Mapping[str, str]] = lambda record: {},
) -> tuple[Record, int]:
    """A change to the whole record, for a long action. Returns the record, and how many marks changed."""
    changed = 0

    def agreed(before: Record) -> Record:
        nonlocal changed
        record = act(before)
        changes, journal = before.changes_to(record), Journal(record.history, record.class_list)
        if lines := [journal.change_line(one) for one in changes if one.needs_a_look]:
            heading = "This would replace answers or lower marks"
            sent.ask(Question(heading, lines, "Make these changes", roles=roles(record) if upload else {}), upload)
        changed = len(changes)
        return record

    enrolment.follow(own, sent.progress)
    return saving.change(own, agreed, sent.progress)[1], changed


def append_ruling(sent: Sent, stored: StoredPaper, heading: Assignment, ruling: Ruling) -> list[str]:
    """A ruling on a locked paper, for a short action. Returns a line if the mark changed."""
    paper = store.paper_of(stored)
    event = saving.append(stored, heading, paper, ruling)
    lines = list(map(Journal((), ClassList({paper.key: paper.student})).change_line, event.changes))
    if any(part.label != ruling.label for one in event.changes for part in one.parts):
        sent.ask(Question("This would lower the mark for another part", lines, "Save it"))
    return lines
