"""The history of an assignment: an append-only log of events, the same in a folder and on the site.

Marks are worked out from the events that stand. Undoing is one more event, and two copies sync by union.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from grader.classroom.students import Student
from grader.classroom.submission import Submission
from grader.errors import InputError

ID_LENGTH = 12  # hex digits. The first four or more are enough to name an event
IGNORE = ""  # the decision to leave a row or column out


class AnswerFile(NamedTuple):
    """A table of answers, whole. What is new in it is worked out with the marks."""

    name: str
    rows: tuple[Submission, ...]
    is_all_new: bool = False  # as in format 1, which had already merged its files


class ScannedBox(NamedTuple):
    label: str
    text: str  # the likeliest reading
    picture: str  # its name among the assignment's pictures
    doubt: str = ""  # why the teacher must look, unless it was empty or clearly earned full marks


class ScannedPage(NamedTuple):
    digest: str  # the same for the same page of the same file
    source: str
    paper: str
    number: int
    labels: tuple[tuple[str, ...], ...]  # the parts on each page of the paper
    boxes: tuple[ScannedBox, ...]


class UnreadPage(NamedTuple):
    digest: str
    source: str
    cause: str
    picture: str = ""


class Scan(NamedTuple):
    name: str
    pages: tuple[ScannedPage, ...]
    unread: tuple[UnreadPage, ...] = ()


class Attempt(NamedTuple):
    """One problem's answers, sent from a student's own page."""

    paper: str  # its key
    answers: Mapping[str, str]
    when: str = ""  # by the class's own clock, to compare with the times in a form's export
    is_free: bool = False  # it only saves written answers, so it uses up no attempt


class Ruling(NamedTuple):
    """The teacher's word on one answer. It adds to any earlier ruling on that answer, less what it `clears`."""

    paper: str
    label: str
    typed: str  # the answer that the teacher saw. The ruling holds for no other
    score: float | None = None
    read_as: str = ""
    comment: str = ""
    stands: bool = False  # the teacher has looked, and the mark stands
    clears: tuple[str, ...] = ()  # names of fields
    picture: str = ""  # the one that the teacher saw, where a scanned box has no reading to tell it by

    @property
    def sets_the_mark(self) -> bool:
        return self.score is not None or bool(self.read_as)

    @property
    def settles(self) -> bool:
        """Whether it is more than a comment."""
        return self.sets_the_mark or self.stands


class Scores(NamedTuple):
    """Rulings that were made together, and so are undone together."""

    source: str  # the file's name, or nothing for the site's page
    rulings: tuple[Ruling, ...]


class Settlement(NamedTuple):
    """Whose a row is, or which part a column is."""

    code: str  # of the review item
    meaning: str  # a paper's key, a label, or IGNORE
    summary: str = ""


class StudentChange(NamedTuple):
    """`before` is None for one who joins or comes back, and `after` for one who is removed."""

    key: str
    before: Student | None
    after: Student | None
    is_new: bool = False


class ListChange(NamedTuple):
    students: tuple[StudentChange, ...]


class Solutions(NamedTuple):
    """Whether feedback sheets show them, where the teacher overrules the spec."""

    shown: bool


class FeedbackLength(NamedTuple):
    """Short or full, where the teacher overrules the spec."""

    length: str


class Upgrade(NamedTuple):
    """A new release marked the stored answers differently."""

    rules: int


class Undo(NamedTuple):
    target: str


Action = (
    AnswerFile
    | Scan
    | Attempt
    | Ruling
    | Scores
    | Settlement
    | ListChange
    | Solutions
    | FeedbackLength
    | Upgrade
    | Undo
)


class PartChange(NamedTuple):
    label: str
    typed: tuple[str, str]  # before and after
    score: tuple[float | None, float | None]  # None is awaiting


class MarkChange(NamedTuple):
    paper: str
    before: float | None  # None is absent
    after: float | None
    parts: tuple[PartChange, ...] = ()  # those whose answer was replaced, or whose score fell

    @property
    def needs_a_look(self) -> bool:
        """Whether anything that the student had was replaced or lowered."""
        return bool(self.parts) or (self.before is not None and (self.after is None or self.after < self.before))


class Event(NamedTuple):
    time: str  # UTC, in ISO 8601. Events count in this order
    id: str
    action: Action
    changes: tuple[MarkChange, ...] = ()  # as they were when it happened


History = tuple[Event, ...]


def new_event(action: Action, last_time: str = "") -> Event:
    """An event that comes after all that we know of, even if another computer's clock was ahead."""
    time = datetime.now(timezone.utc).replace(tzinfo=None)
    if last_time:
        time = max(time, datetime.fromisoformat(last_time) + timedelta(microseconds=1))
    return Event(time.isoformat(timespec="microseconds"), secrets.token_hex(ID_LENGTH // 2), action)


def union(*histories: Iterable[Event]) -> History:
    """Every event once. Events of format 1 may have one id but two times, and then take the earlier."""
    events: dict[str, Event] = {}
    for event in sorted((event for history in histories for event in history), key=lambda event: event[:2]):
        events.setdefault(event.id, event)
    return tuple(events.values())


def undone(history: Sequence[Event]) -> set[str]:
    """The ids of the events that were taken back. An undo can be taken back too."""
    ids: set[str] = set()
    for event in reversed(history):
        if isinstance(event.action, Undo) and event.id not in ids:
            ids.add(event.action.target)
    return ids


def standing_actions(history: Sequence[Event]) -> list[Action]:
    ids = undone(history)
    return [event.action for event in history if event.id not in ids]


def to_undo(history: Sequence[Event], wanted: str | None = None) -> Event:
    """The event with this id, or else the teacher's latest that still stands."""
    ids = undone(history)
    if wanted is None:
        own = (AnswerFile, Scan, Ruling, Scores, Settlement, ListChange)
        latest = next((e for e in reversed(history) if isinstance(e.action, own) and e.id not in ids), None)
        if latest is None:
            raise InputError("there is nothing to undo.")
        return latest
    start = wanted.strip().lower()
    found = [event for event in history if len(start) >= 4 and event.id.startswith(start)]
    if len(found) != 1:
        raise InputError(f"{'more than one thing' if found else 'nothing'} in the history has the id '{wanted}'.")
    event = found[0]
    if isinstance(event.action, Upgrade):
        raise InputError("an upgrade cannot be undone. To keep an old mark, override it.")
    if event.id in ids:
        raise InputError(f"{event.id} has been undone already.")
    return event
