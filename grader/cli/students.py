"""The `students` group: correcting the class list of an issued folder."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import reports
from grader.cli.grading import change
from grader.cli.terminal import FolderArgument, JsonOption, print_json, print_table, progress, say

if TYPE_CHECKING:
    from grader.grading.class_list import ClassList
    from grader.grading.events import ListChange

WhoArgument = Annotated[str, typer.Argument(metavar="ID", help="The student's id, email or username.")]

students_app = typer.Typer(help="See and correct a folder's class list.", no_args_is_help=True, rich_markup_mode=None)


def _change(folder: Path, act: Callable[[ClassList], ListChange]) -> None:
    from grader.grading.papers import with_list_change

    done = change(folder, lambda record: with_list_change(record, act(record.class_list), progress))
    say("The worksheets, the key and any marks are up to date." if done.events else "That changes nothing.")
    reports.changes(done.record, done.events, folder)
    reports.late_sheets(done, folder)


@students_app.command("list")
def show(folder: FolderArgument, as_json: JsonOption = False) -> None:
    """List the class, and anyone who was removed."""
    from grader.storing.folder import Folder

    listed = Folder(folder).record().class_list
    rows = [
        (student.id, student.name, student.email, student.section, group is listed.removed)
        for group in (listed.present, listed.removed)
        for student in group.values()
    ]
    if as_json:
        print_json([dict(zip(("id", "name", "email", "section", "removed"), row, strict=True)) for row in rows])
    else:
        print_table(["ID", "Name", "Email", "Section", ""], [(*row[:4], "removed" if row[4] else "") for row in rows])


@students_app.command()
def add(
    folder: FolderArgument,
    student_id: Annotated[str, typer.Argument(metavar="ID")],
    name: str = "",
    email: str = "",
    section: str = "",
) -> None:
    """Add one student, with a paper."""
    from grader.classroom.students import Student

    _change(folder, lambda listed: listed.adding(Student(student_id).edited(student_id, name, email, section)))


@students_app.command()
def edit(
    folder: FolderArgument,
    who: WhoArgument,
    new_id: Annotated[str | None, typer.Option("--id")] = None,
    name: str | None = None,
    email: str | None = None,
    section: str | None = None,
) -> None:
    """Change a student's id, name, email or section. Their paper and marks stay theirs."""

    def act(listed: ClassList) -> ListChange:
        key = listed.one(who)
        return listed.editing(key, listed.present[key].edited(new_id, name, email, section))

    _change(folder, act)


@students_app.command()
def remove(folder: FolderArgument, who: WhoArgument) -> None:
    """Take a student off the list. Their paper and answers are kept, in case they come back."""
    _change(folder, lambda listed: listed.removing(listed.one(who)))


@students_app.command()
def restore(folder: FolderArgument, who: WhoArgument) -> None:
    """Bring back a student who was removed, with their paper and marks."""
    from grader.grading.class_list import ClassList

    _change(folder, lambda listed: listed.restoring(ClassList(listed.removed).one(who)))
