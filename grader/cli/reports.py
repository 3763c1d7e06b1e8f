"""What the commands print about a folder: its marks, its review list, and what just changed."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.terminal import counted, print_files, print_table, quoted, say, warn

if TYPE_CHECKING:
    from grader.grading.class_list import Comparison
    from grader.grading.events import Event
    from grader.grading.inbox import ReviewItem
    from grader.grading.record import ClassMarks, Record
    from grader.jobs.folders import Done
    from grader.marking.marker import Mark

_MOST_NAMED = 10  # students in one message


def _why_lost(mark: Mark) -> str:
    if mark.is_teachers:
        return "set by you"
    return mark.mistake if mark.status == "incorrect" and mark.mistake else mark.status


def marks(class_marks: ClassMarks, folder: Path) -> None:
    rows = []
    for student in class_marks.students:
        lost = [
            f"{part.label} {_why_lost(mark)}"
            for _, part, mark in student.parts()
            if mark.falls_short(part) and not student.absent
        ]
        notes = ", ".join(lost[:5]) + (f" and {len(lost) - 5} more" if len(lost) > 5 else "")
        if student.submissions > 1:
            notes += f" (submitted {student.submissions} times; the latest counts)"
        rows.append((student.paper.student.shown, student.shown_score, notes.strip()))
    print_table(["Student", "Score", "Marks lost"], rows)
    if class_marks.review:
        say(f"\n{counted(len(class_marks.review), 'item')} to review:")
        review(class_marks.review, folder)


def review(items: Sequence[ReviewItem], folder: Path) -> None:
    from grader.grading.inbox import PAGE, SCANNED

    if boxes := sum(item.cause in SCANNED for item in items):
        say(f"To check the scanned boxes ({boxes}):  grader review {quoted(folder)} --open")
    if not (items := [item for item in items if item.cause not in SCANNED]):
        return
    rows = [
        (
            item.code,
            f"{item.source}, row {item.row}" if item.row else item.source,
            f"{item.student} {item.label}".strip()[:40],
            item.typed[:40],
            item.message + (f" It may mean {item.likely}." if item.likely else ""),
        )
        for item in items
    ]
    print_table(["Code", "Where", "Whose", "Typed", "Cause"], rows)
    meant = items[0].likely if re.fullmatch(r"[\w ./=+()-]+", items[0].likely) else "..."  # safe in any shell
    if items[0].about == PAGE:
        say("\nScan the page again, if it belongs here.")
    else:
        settle = f'grader settle {quoted(folder)} {items[0].code} --as "{meant}"'
        say(f"\nSay which student, part or answer was meant:  {settle}")
    say(f"Or leave it out:  grader settle {quoted(folder)} {items[0].code} --ignore")


def marked_files(class_marks: ClassMarks, folder: Path) -> None:
    from grader.jobs import folders
    from grader.storing.folder import MARKS

    rows = [(folder / MARKS, "the marks"), (folder / folders.REPORT, "the class report")]
    if class_marks.present:
        rows.append((folder / "feedback", "a sheet for each student"))
    if (folder / "print-feedback.pdf").exists():
        rows.append((folder / "print-feedback.pdf", "all the sheets, ready to print"))
    say()
    print_files(rows)
    awaiting(class_marks, folder)


def awaiting(class_marks: ClassMarks, folder: Path) -> None:
    from grader.grading.inbox import SCANNED
    from grader.grading.scoring import to_mark_csv
    from grader.jobs.folders import to_mark_path
    from grader.storing.folder import Folder

    scanned = Counter(item.label for item in class_marks.review if item.cause in SCANNED)
    if counts := class_marks.awaiting - scanned:
        points = {part.label: part.points for student in class_marks.present for part in student.paper.parts}
        parts = (f"{label} ({counted(count, 'student')}, out of {points[label]})" for label, count in counts.items())
        path = to_mark_path(Folder(folder), to_mark_csv(class_marks))
        say(f"\nAwaiting your marks: {', '.join(parts)}.")
        say(f"Type the scores into {path}, then:  grader scores {quoted(folder)} {quoted(path)}")


def changes(record: Record, events: Sequence[Event], folder: Path, every: bool = False, can_undo: bool = True) -> None:
    """List whatever these events replaced or lowered; or, with `every`, all that they did."""
    from grader.grading.events import ListChange, Undo, Upgrade
    from grader.grading.journal import Journal

    journal = Journal(record.history, record.class_list)
    for event in events:
        entry, is_upgrade = journal.entry(event), isinstance(event.action, Upgrade)
        if every or is_upgrade or isinstance(event.action, ListChange):
            heading, lines = entry.summary, entry.details
        elif lines := [journal.change_line(change) for change in event.changes if change.needs_a_look]:
            heading = f"{entry.summary}. It replaced or lowered these"
        else:
            continue
        say(f"\n{heading}{':' if lines else '.'}" + "".join(f"\n  {line}" for line in lines))
        if can_undo and not is_upgrade:
            verb = "bring it back" if isinstance(event.action, Undo) else "take that back"
            say(f"To {verb}:  grader undo {quoted(folder)} {event.id}")


def late_sheets(done: Done, folder: Path) -> None:
    """Name the late students' own files, so that the whole class need not be printed again."""
    from grader.storing.folder import STUDENTS, file_stem

    issued = {paper.key for paper in done.before.issued.papers}
    late = [paper.student for key, paper in done.record.papers.items() if key not in issued]
    for student in late if len(late) <= _MOST_NAMED else ():
        sheets = (folder / STUDENTS / f"{file_stem(student.id, student.name)}{end}" for end in (".pdf", ".html"))
        if sheet := next(filter(Path.exists, sheets), None):
            say(f"To print for {student.shown}:  {sheet}")


def comparison(compared: Comparison, record: Record, folder: Path) -> None:
    warn(compared.warnings)
    if kept := [record.papers[key].student for key in compared.missing]:
        shown = ", ".join(student.shown for student in kept[:_MOST_NAMED])
        shown += f" and {len(kept) - _MOST_NAMED} more" if len(kept) > _MOST_NAMED else ""
        say(f"\nNot on this list, but still in the class: {shown}.")
        say(f"To remove one:  grader students remove {quoted(folder)} ID")
