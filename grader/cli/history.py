"""Commands about what has happened to a folder: history and undo."""

from datetime import datetime
from typing import Annotated

import typer

from grader.cli import reports
from grader.cli.grading import change
from grader.cli.terminal import FolderArgument, JsonOption, print_json, progress, quoted, say


def history(folder: FolderArgument, as_json: JsonOption = False) -> None:
    """List every upload, ruling and change to the class list, with the marks that it changed."""
    from grader.grading.journal import Journal
    from grader.storing.folder import Folder

    record = Folder(folder).record(progress)
    journal = Journal(record.history, record.class_list)
    if as_json:
        print_json(list(map(journal.entry_json, journal.entries())))
        return
    for entry in journal.entries():
        time = f"{datetime.fromisoformat(entry.time).astimezone():%Y-%m-%d %H:%M}" if entry.time else "(undated)"
        say(f"{entry.id}  {time:16}  {entry.summary}{'  [undone]' if entry.is_undone else ''}")
        for line in entry.details:
            say(f"{'':30}{line}")
    say(f"\nTo take one back:  grader undo {quoted(folder)} ID" if record.history else "Nothing has happened here yet.")


def undo(
    folder: FolderArgument,
    event: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="From `grader history`. Default: your latest.")
    ] = None,
) -> None:
    """Take back an upload, a ruling or a change to the class list."""
    done = change(folder, lambda record: record.undoing(event))
    say("Marks, feedback and the report are up to date.")
    reports.changes(done.record, done.events, folder, every=True)
