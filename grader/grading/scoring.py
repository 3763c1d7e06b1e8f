"""Marking by hand, many students at a time: the table to fill in, and scores from it or from the site."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.classroom.students import Directory
from grader.errors import InputError, located
from grader.grading.events import Ruling, Scores
from grader.grading.inbox import code_of
from grader.grading.record import ClassMarks, Record
from grader.grading.rereading import spelling
from grader.grading.rulings import checked, one_label
from grader.grading.standing import StudentMarks
from grader.importing.scores import NOT_NEEDED, ROLES, SCORE, ScoreCells, read_scores
from grader.tables.reading import Upload
from grader.tables.writing import csv_bytes, inert

_SCORE = re.compile(r"-?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")  # a spreadsheet may save 1 as 1.00E+00


class Scored(NamedTuple):
    record: Record
    saved: int  # how many rulings changed anything
    stale: list[str]  # a sentence for each score that was left out

    @property
    def summary(self) -> str:
        return f"Saved: {self.saved}. Still awaiting you: {self.record.marks.awaiting.total()}."


def check_code(student: StudentMarks, label: str) -> str:
    """Stands for one student's answer to one question. The letter keeps a spreadsheet from taking it for a number."""
    problem = next(problem for problem, part, _ in student.parts() if part.label == label)
    return "k" + code_of(student.paper.key, problem.fingerprint, label, student.marks[label].typed)


def to_mark_csv(marks: ClassMarks) -> bytes:
    """A row for each student who awaits a mark. It is empty if nobody does."""
    labels = marks.awaiting
    rows = [["id", "name", *(f"{label} {role}" for label in labels for role in ROLES)]]
    for student in (one for one in marks.students if one.awaiting):
        row = [student.paper.student.id, student.paper.student.name]
        for label in labels:
            mark = student.marks.get(label)
            score = "" if mark and mark.is_awaiting else NOT_NEEDED
            row += [mark.typed, score, "", check_code(student, label)] if mark else ["", score, "", ""]
        rows.append(row)
    return csv_bytes(rows) if labels else b""


def scores_csv(assignment: Assignment) -> bytes:
    """An empty grid of students by parts. Its headings keep it from being taken for a table of answers."""
    labels = assignment.labels
    rows = [["id", "name", *(f"{label} {SCORE}" for label in labels)]]
    for paper in assignment.papers:
        own = {part.label for part in paper.parts}
        rows.append([paper.student.id, paper.student.name, *("" if label in own else NOT_NEEDED for label in labels)])
    return csv_bytes(rows)


def typed_ruling(
    assignment: Assignment, student: StudentMarks, label: str, score: str | None, comment: str | None
) -> Ruling:
    """On the answer that counts now. None leaves a score or comment as it is, and "" withdraws it."""
    one_label(label, list(student.marks))
    if score and not _SCORE.fullmatch(score):
        raise InputError(f"'{score}' is not a score for part {label}. Give a number, such as 1 or 0.5.")
    points = float(score.replace(",", ".")) if score else None
    clears = tuple(name for name, text in (("score", score), ("comment", comment)) if text == "")
    ruling = Ruling(student.paper.key, label, student.marks[label].typed, points, comment=comment or "", clears=clears)
    return checked(ruling, student.paper, assignment)


def with_scores(record: Record, rulings: Iterable[Ruling], source: str = "") -> Scored:
    """One event for all the rulings that change anything, and none if none does."""
    new = tuple(ruling for ruling in rulings if record.inbox.standing(ruling.paper).is_changed_by(ruling))
    return Scored(record.after(Scores(source, new)) if new else record, len(new), [])


def reading_scores(record: Record, upload: Upload) -> Scored:
    """One unusable cell refuses the whole table. An empty cell changes nothing."""
    assignment = record.assignment
    if not assignment.papers:
        raise InputError("this class has no students yet. Add its class list first.")
    keys = {paper.student.id: key for key, paper in record.papers.items()}
    rulings, stale = dict[tuple[str, str], Ruling](), []
    for cells in read_scores(upload, assignment.labels, Directory(assignment.students)):
        key = keys[cells.student]
        place = f"{cells.place}, {record.papers[key].student.shown}"
        with located(place):
            ruling = typed_ruling(
                assignment, record.student(key), cells.label, cells.score or None, cells.comment or None
            )
            if not _is_about(cells, ruling, record):
                stale.append(f"{place}: not saved, since the table was made for another answer to {cells.label}.")
            elif rulings.setdefault((key, cells.label), ruling) != ruling:
                raise InputError(f"an earlier row marks {cells.label} differently. Keep one of them.")
    return with_scores(record, rulings.values(), upload.name)._replace(stale=stale)


def _is_about(cells: ScoreCells, ruling: Ruling, record: Record) -> bool:
    """Whether the teacher was looking at the answer that counts now."""
    student = record.student(ruling.paper)
    if cells.check:
        return cells.check == check_code(student, ruling.label)
    if cells.answer is not None:
        return _as_a_cell(cells.answer) in (_as_a_cell(ruling.typed), _as_a_cell(inert(ruling.typed)))
    # The table does not say, but one that is read again repeats what it gave to an earlier answer.
    given = (one for one in record.inbox.standing(ruling.paper).rulings if one.label == ruling.label)
    like = [one for one in given if ruling.score in (None, one.score) and ruling.comment in ("", one.comment)]
    return not like or any(one.typed == ruling.typed for one in like)


def _as_a_cell(text: str) -> str:
    return spelling(" ".join(text.split()))
