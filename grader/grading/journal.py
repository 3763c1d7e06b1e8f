"""The history in words, for `grader history` and the site's page."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.classroom.students import Student
from grader.grading import events
from grader.grading.class_list import ClassList
from grader.grading.events import Event, MarkChange, StudentChange
from grader.grading.inbox import SCANNED, ReviewItem, code_of

UNDATED = "0001"  # the year of the events that format 1 kept without a time
_KINDS: dict[type, str] = {
    events.AnswerFile: "upload",
    events.Scan: "scan",
    events.Attempt: "online",
    events.Ruling: "ruling",
    events.Scores: "ruling",
    events.Settlement: "ruling",
    events.ListChange: "roster",
    events.Solutions: "solutions",
    events.FeedbackLength: "solutions",
    events.Upgrade: "upgrade",
    events.Undo: "undo",
}


class Entry(NamedTuple):
    id: str
    time: str  # UTC, or empty
    kind: str
    summary: str
    details: list[str]  # a line for each student or mark that it changed
    is_undone: bool
    changes: tuple[MarkChange, ...]


class Journal:
    def __init__(self, history: Sequence[Event], class_list: ClassList) -> None:
        self._events, self._undone = {event.id: event for event in history}, events.undone(history)
        self._students = class_list.everyone

    def entries(self) -> list[Entry]:
        return list(map(self.entry, self._events.values()))

    def entry(self, event: Event) -> Entry:
        action = event.action
        details = list(map(student_line, action.students)) if isinstance(action, events.ListChange) else []
        summary = details.pop() if len(details) == 1 else self._summary(event)
        if isinstance(action, events.Scores):
            details += (f"{self._student(r.paper).shown}, {r.label}: {_decision(r)}" for r in action.rulings)
        details += map(self.change_line, event.changes)
        time = "" if event.time.startswith(UNDATED) else event.time[:19] + "Z"
        return Entry(event.id, time, _KINDS[type(action)], summary, details, event.id in self._undone, event.changes)

    def change_line(self, change: MarkChange) -> str:
        """Such as: Ana Ruiz (s1): 2 → 1 (1a: '0.61' → '0.9', 1 → 0)"""
        parts = [
            f"{label}: "
            + (f"'{typed[0]}' → '{typed[1]}', " if typed[0] != typed[1] else "")
            + " → ".join("awaiting" if one is None else str(one) for one in score)
            for label, typed, score in change.parts
        ]
        before, after = ("no mark" if score is None else score for score in (change.before, change.after))
        return f"{self._student(change.paper).shown}: {before} → {after}" + (f" ({'; '.join(parts)})" if parts else "")

    def change_json(self, change: MarkChange) -> dict[str, Any]:
        parts = [{"label": part.label, "typed": part.typed, "score": part.score} for part in change.parts]
        return {
            "student": self._student(change.paper).id,
            "before": change.before,
            "after": change.after,
            "parts": parts,
        }

    def entry_json(self, entry: Entry) -> Mapping[str, Any]:
        fields = {name: getattr(entry, name) for name in ("id", "time", "kind", "summary", "details")}
        return fields | {"undone": entry.is_undone, "changes": list(map(self.change_json, entry.changes))}

    def _student(self, key: str) -> Student:
        return self._students.get(key) or Student(key)

    def _summary(self, event: Event) -> str:
        match event.action:
            case events.AnswerFile(name, rows):
                return f"Read {name}, {len(rows)} row{'s' * (len(rows) != 1)}"
            case events.Scan(name, pages):
                return f"Scanned {name}, {len(pages)} page{'s' * (len(pages) != 1)}"
            case events.Attempt(key, answers):
                return f"{self._student(key).shown} answered {', '.join(answers)} online"
            case events.Ruling(key, label, typed) as ruling:
                answer = f"'{typed}'" if typed else "no answer"
                return f"Ruled on {label} of {self._student(key).shown}, {answer}: {_decision(ruling)}"
            case events.Scores(source, rulings):
                labels, count = ", ".join(dict.fromkeys(r.label for r in rulings)), len({r.paper for r in rulings})
                return f"Marked {labels} for {count} student{'s' * (count != 1)}" + f", from {source}" * bool(source)
            case events.Settlement(code, _, summary):
                return summary or f"Settled the review item {code}"
            case events.ListChange(students):
                return f"Made {len(students)} changes to the class list"
            case events.Solutions(shown):
                return "Showed solutions on feedback" if shown else "Held solutions back from feedback"
            case events.FeedbackLength(length):
                return f"Chose {length} feedback"
            case events.Upgrade():
                return "This release of grader marks some answers differently"
            case events.Undo(target):
                return f"Undid {target}" + (f" ({self.entry(self._events[target]).summary})" * (target in self._events))


def scan_lines(scan: events.Scan, review: Sequence[ReviewItem], students: Sequence[Student]) -> list[str]:
    """What a scan came to, and then a line for each page that is missing, doubled or unread."""
    shown, digests = {one.id: one.shown for one in students}, (page[0] for page in (*scan.pages, *scan.unread))
    boxes, codes = sum(item.cause in SCANNED for item in review), set(map(code_of, digests))
    read = f"Pages read: {len(scan.pages)}." if codes else "There is no page here that was not read before."
    missing = dict.fromkeys((item.student, item.row) for item in review if item.cause == "missing-page")
    return [
        f"{read} Boxes that await you: {boxes}.",
        *(f"Page {number} of {shown[who]} is missing." for who, number in missing),
        *(f"{item.source}: {item.message}" for item in review if item.code in codes),
    ]


def _decision(ruling: events.Ruling) -> str:
    said = {
        f"score {ruling.score}": ruling.score is not None,
        f"read as '{ruling.read_as}'": ruling.read_as,
        "the mark stands": ruling.stands,
        f"comment '{ruling.comment}'": ruling.comment,
    }
    return ", ".join(words for words, is_said in said.items() if is_said) or "withdrew the ruling"


def student_line(change: StudentChange) -> str:
    _, before, after, is_new = change
    if before is None or after is None:
        verb = "Removed" if before else "Added" if is_new else "Restored"
        return f"{verb} {(before or after or Student(change.key)).shown}"
    fields = {
        "id": (before.id, after.id),
        "name": (before.name, after.name),
        "section": (before.section, after.section),
    }
    fields["email or login"] = (", ".join(before.aliases), ", ".join(after.aliases))
    differences = (f"{name} '{old}' → '{new}'" for name, (old, new) in fields.items() if old != new)
    return f"Changed {before.shown}: {', '.join(differences)}"
