"""Reads a class list."""

from collections.abc import Iterable

from grader.classroom.students import MAX_FIELD, MAX_STUDENTS, Student, folded
from grader.errors import InputError, located
from grader.importing.columns import Columns, check_roles, student_tables
from grader.tables.reading import ColumnsNeeded, Table, Upload


def read_roster(upload: Upload) -> list[Student]:
    students: dict[str, tuple[Student, int]] = {}
    check_roles(upload)
    tables = []
    for table in student_tables(upload):
        with located(table.source):
            tables.append((table, Columns.of(table, upload.columns)))
    for table, columns in [pair for pair in tables if pair[1].identifying] or tables:
        with located(table.source):
            for student, row in _students(table, columns):
                _, first_row = students.setdefault(folded(student.id), (student, row))
                if students[folded(student.id)][0] is not student:
                    raise InputError(f"rows {first_row} and {row} have the same id, '{student.id}'.")
                if len(students) > MAX_STUDENTS:
                    raise InputError(f"it lists more than the limit of {MAX_STUDENTS:,} students.")
    if not students:
        raise InputError(f"{upload.name}: it lists no students below its header.")
    return [student for student, _ in students.values()]


def _students(table: Table, columns: Columns) -> Iterable[tuple[Student, int]]:
    if not columns.identifying:
        raise ColumnsNeeded(
            "it needs a column headed id, email or username, since names can repeat. "
            "Or say which column holds the ids: --column id=HEADING."
        )
    for row in columns.student_rows(table):
        identifiers, name = columns.identifiers(row), columns.name(row)
        if not identifiers:
            raise InputError(f"row {row.number} ({name}) has no id.")
        if row.is_wider_than(table.header):
            raise InputError(f"row {row.number} has more cells than the header. Put quotes around a name with a comma.")
        student = Student(identifiers[0], name, columns.first("section", row), tuple(identifiers[1:]))
        if max(map(len, (*identifiers, name, student.section))) > MAX_FIELD or not student.id.isprintable():
            raise InputError(f"row {row.number} has an id or name that spans lines or is over {MAX_FIELD} characters.")
        yield student, row.number
