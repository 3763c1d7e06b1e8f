"""Fills marks into an LMS's own gradebook export."""

import re
import unicodedata
from collections import Counter, defaultdict
from fractions import Fraction
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.classroom.students import Directory
from grader.errors import InputError, located
from grader.grading.record import ClassMarks
from grader.grading.standing import StudentMarks
from grader.importing.columns import Columns, check_roles, student_tables
from grader.importing.headings import find, means
from grader.importing.mark_columns import Layout, mark_column, mark_value
from grader.marking.feedback import explain
from grader.maths import exact
from grader.maths.exact import Exact
from grader.problems.wording import plain
from grader.tables.editing import with_cells
from grader.tables.reading import ColumnsNeeded, Row, Table, Upload, heading
from grader.tables.writing import inert


class Filled(NamedTuple):
    content: bytes
    layout: Layout
    column: str
    out_of: str  # empty where the file states no maximum, so that raw scores went in
    marked: int
    left: dict[str, list[str]]  # a description, and the people that it applies to

    @property
    def scaling(self) -> str:
        unscaled = "The file states no maximum, so they are raw scores."
        return f"They are scaled to {self.out_of}." if self.out_of else unscaled


def _student_of(
    row: Row, columns: Columns, own_id: int | None, directory: Directory, names: dict[str, str]
) -> str | None:
    """An LMS's internal id could be anyone's student id, so it counts last, and only if the names agree."""
    internal = row.get(own_id)
    found = directory.find([text for text in columns.identifiers(row) if text != internal], zeros_kept=False)
    if not found and internal:
        words = set(heading(columns.name(row)).split())
        found = [
            who
            for who in directory.find([internal])
            if not (names[who] and words) or words & set(heading(names[who]).split())
        ]
    elif len(found) > 1:
        found = directory.find(columns.identifiers(row), zeros_kept=True)
    return found[0] if len(found) == 1 else None


def _feedback(assignment: Assignment, student: StudentMarks) -> str:
    remarks = [f"{student.shown_score}."]
    for problem, part, mark in student.parts():
        ruling = student.rulings.get(part.label)
        if ruling and ruling.comment:
            remarks.append(f"{part.label}: {ruling.comment}")
        elif mark.falls_short(part):
            remarks.append(f"{part.label}: {plain(explain(mark, assignment.bank.phrases(problem)))}")
    return inert(" ".join(remarks).replace("<", "‹").replace(">", "›"))  # Moodle shows it as HTML


def fill_gradebook(
    assignment: Assignment,
    marks: ClassMarks,
    export: Upload,
    column: str,
    out_of: float | None = None,
    incomplete: bool = False,
) -> Filled:
    """A student with parts that await the teacher is left out, unless `incomplete` asks for their score so far."""
    if not marks.present:
        raise InputError("no marks are stored yet. Grade some answers first.")
    check_roles(export)
    table = student_tables(export)[0]
    with located(export.name):
        if table.layout is None:
            raise InputError("this is a workbook. Download the gradebook as a CSV or text file instead.")
        return _fill(assignment, marks, export, table, column, Fraction(str(out_of)) if out_of else None, incomplete)


def _decimal_point(table: Table) -> str:
    """The one that the file's own marks use; or, if it has none, a comma where semicolons part the columns."""
    points = Counter(m[1] for row in table.rows for cell in row.cells if (m := re.fullmatch(r"\d+([.,])\d{1,5}", cell)))
    return points.most_common(1)[0][0] if points else "," if table.layout and table.layout.separator == ";" else "."


def _scaled(student: StudentMarks, scale: Exact | None) -> str:
    """5 of 7 is 14.29 on a scale of 20, and 5 on none."""
    share = scale / Fraction(str(student.paper.points)) if scale else 1
    return exact.text(exact.rounded(Fraction(str(student.score)) * share, 2))


def _fill(
    assignment: Assignment,
    marks: ClassMarks,
    export: Upload,
    table: Table,
    wanted: str,
    out_of: Fraction | None,
    incomplete: bool,
) -> Filled:
    assert table.layout
    headings = [unicodedata.normalize("NFKC", cell).strip() for cell in table.header.cells]
    directory = Directory(assignment.students)
    layout, place, most, most_place = mark_column(table, wanted)
    columns = Columns.of(table, export.columns, directory, {place})
    if place in columns.known:
        raise InputError(f"'{headings[place]}' says who the students are, so it cannot take marks.")
    words = [heading(title) for title in headings]

    def at(*titles: str) -> int | None:
        return next((words.index(title) for title in titles if title in words), None)

    rows = columns.student_rows(table)
    unlocked = next(iter(find(headings, "worksheet unlocked")), None)
    feedback_place = at("feedback comments", heading(re.sub(r"\(\w+\)$", "(Feedback)", headings[place])))
    point = _decimal_point(table)

    by_id = {s.paper.student.id: s for s in marks.students}
    names = {student.id: student.name for student in assignment.students}
    owners = [
        _student_of(row, columns, at("id") if layout.name == "Canvas" else None, directory, names) for row in rows
    ]
    times_listed = Counter(owners)
    edits: dict[tuple[int, int], str] = {}
    left: dict[str, list[str]] = defaultdict(list)
    scale, count = out_of or most or (mark_value(rows[0].get(most_place)) if rows else None), 0
    for row, owner in zip(rows, owners, strict=True):
        student = by_id[owner] if owner and times_listed[owner] == 1 else None
        who = (
            student.paper.student.shown
            if student
            else f"{columns.name(row)} ({', '.join(columns.identifiers(row))})".strip()
        )
        is_locked = means(row.get(place), "excused") or means(row.get(unlocked), "no")
        if student is None:
            left["In the gradebook, but not matched to one paper"].append(who)
        elif is_locked:
            left["Excused or locked, so left as they were"].append(who)
        elif student.score is None:
            left["Absent, so left as they were"].append(who)
        elif student.awaiting and not incomplete:
            left["Awaiting your marks, so left as they were"].append(f"{who}: {', '.join(student.awaiting)}")
        else:
            if student.awaiting:
                left["Awaiting your marks, so given the score so far"].append(who)
            scale = out_of or most or mark_value(row.get(most_place))
            old, new = row.get(place), _scaled(student, scale).replace(".", point)
            edits[row.number, place] = new
            if heading(old) and not means(old, "ungraded") and mark_value(old) != mark_value(new):
                left["Had another mark, which is replaced"].append(f"{who}: {old} becomes {new}")
            if feedback_place is not None and feedback_place != place and not row.get(feedback_place):
                edits[row.number, feedback_place] = _feedback(assignment, student)
            count += 1
    if missing := [s.paper.student.shown for s in marks.present if s.paper.student.id not in times_listed]:
        left["Marked, but not found in the gradebook"] = missing
    if awaiting := [
        by_id[item.student].paper.student.shown if item.student else item.typed
        for item in marks.review
        if item.student or item.about == "row"
    ]:
        left["Still awaiting review, so the mark may change"] = list(dict.fromkeys(awaiting))
    if not any(owners):
        raise ColumnsNeeded(
            "none of its students is on these papers. They are matched by id, email or username; "
            "--id-column says which column holds those."
        )
    return Filled(
        with_cells(export.content, table.layout, edits),
        layout,
        headings[place],
        exact.text(scale) if scale else "",
        count,
        dict(left),
    )
