"""Commands that mark: grade, review, settle, override and scores."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import reports
from grader.cli.scanning import check_in_browser
from grader.cli.terminal import (
    ColumnOption,
    EncodingOption,
    FolderArgument,
    JsonOption,
    counted,
    leave_to_the_system,
    named_columns,
    print_json,
    progress,
    say,
    warn,
)
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.grading.record import Record
    from grader.grading.scoring import Scored
    from grader.jobs.folders import Done

CommentOption = Annotated[str, typer.Option(help="Shown on the student's feedback sheet.")]


def change(folder: Path, act: Callable[[Record], Record], formats: tuple[str, ...] | None = None) -> Done:
    from grader.jobs import folders
    from grader.storing.folder import Folder

    done = folders.change(Folder(folder), act, formats, progress)
    warn(done.warnings)
    return done


def grade(
    folder: FolderArgument,
    answers: Annotated[list[Path] | None, typer.Argument(help="Tables of answers: CSV, TSV, xlsx, xls or ods.")] = None,
    as_json: JsonOption = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the marks, but write nothing.")] = False,
    solutions: Annotated[
        bool | None, typer.Option(help="Show worked solutions on feedback, or hold them back.")
    ] = None,
    feedback: Annotated[
        str | None, typer.Option(help="short: working only where marks were lost. full: every solution. Remembered.")
    ] = None,
    formats: Annotated[str | None, typer.Option("--format", help="html, pdf or both. Default: as the papers.")] = None,
    column: ColumnOption = None,
    encoding: EncodingOption = "",
) -> None:
    """Mark answers, and write feedback sheets and the class report."""
    from grader.classroom.assignment import feedback_length
    from grader.grading.events import FeedbackLength, Solutions
    from grader.grading.summaries import marks_json
    from grader.storing.folder import Folder
    from grader.tables.reading import Upload

    uploads = [Upload.of(path, encoding, named_columns(column)) for path in answers or ()]

    def act(record: Record) -> Record:
        if solutions is not None and solutions != record.shows_solutions:
            record = record.after(Solutions(solutions))
        if feedback is not None and (length := feedback_length(feedback)) != record.feedback_length:
            record = record.after(FeedbackLength(length))
        return record.reading(uploads)

    if dry_run:
        record = act(Folder(folder).record(progress))
        events = record.since(Folder(folder).history().events)
    else:
        from grader.documents.publishing import read_formats

        wanted = read_formats(formats) if formats else None
        if set(wanted or ()) - {"html", "pdf"}:
            raise InputError("feedback sheets come as html or pdf.")
        _, record, events, *_ = change(folder, act, wanted)
    leave_to_the_system(record)
    if as_json:
        print_json(marks_json(record, events))
        return
    reports.marks(record.marks, folder)
    reports.changes(record, events, folder, can_undo=not dry_run)
    if dry_run:
        say("\nThis was a dry run, so nothing was written.")
    else:
        reports.marked_files(record.marks, folder)


def review(
    folder: FolderArgument,
    as_json: JsonOption = False,
    in_browser: Annotated[bool, typer.Option("--open", help="Check the scanned boxes in your browser.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --open. 0 picks any free port.")] = 0,
) -> None:
    """List the rows, answers and scanned boxes that need your decision."""
    from grader.storing.folder import Folder

    if in_browser:
        check_in_browser(folder, port)
        return
    items = Folder(folder).record(progress).marks.review
    if as_json:
        print_json([item._asdict() for item in items])
    elif items:
        reports.review(items, folder)
    else:
        say("There is nothing to review.")


def settle(
    folder: FolderArgument,
    code: Annotated[str, typer.Argument(help="The item's code, from `grader review`.")],
    meaning: Annotated[str | None, typer.Option("--as", help="The student's id, the part or the answer meant.")] = None,
    ignore: Annotated[bool, typer.Option("--ignore", help="Leave it out, or let the mark stand.")] = False,
    comment: CommentOption = "",
) -> None:
    """Settle one item on the review list."""
    from grader.grading import rulings

    if bool(meaning) == ignore:
        raise InputError("say what was meant with --as, or leave the item out with --ignore.")
    done = change(folder, lambda record: rulings.settle(record, code, meaning, comment))
    say(f"Settled, with {counted(len(done.record.marks.review), 'item')} left. Marks and feedback are up to date.")
    reports.changes(done.record, done.events, folder, every=True)


def override(
    folder: FolderArgument,
    student: Annotated[str, typer.Argument(help="The student's id, email or username.")],
    part: Annotated[str, typer.Argument(help="The part's label, such as 2a.")],
    score: Annotated[float | None, typer.Option(help="The points to give.")] = None,
    read_as: Annotated[str, typer.Option(help="Mark this in place of what was typed.")] = "",
    comment: CommentOption = "",
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw your ruling.")] = False,
) -> None:
    """Rule on one answer. Your ruling holds for as long as that answer does."""
    from grader.grading import rulings

    if undo == (score is not None or bool(read_as or comment)):
        raise InputError("give --score, --read-as or --comment; or --undo alone.")
    done = change(folder, lambda record: rulings.override(record, student, part, score, read_as, comment))
    say("Done. Marks, feedback and the report are up to date.")
    reports.changes(done.record, done.events, folder, every=True)


def scores(
    folder: FolderArgument,
    table: Annotated[Path, typer.Argument(help="With columns such as id, 1a, '1c score' and '1c comment'.")],
    column: ColumnOption = None,
    encoding: EncodingOption = "",
) -> None:
    """Read your own scores and comments from a table, such as scores.csv or to-mark.csv."""
    from grader.grading.scoring import reading_scores
    from grader.tables.reading import Upload

    upload = Upload.of(table, encoding, named_columns(column))
    read: list[Scored] = []

    def act(record: Record) -> Record:
        read.append(reading_scores(record, upload))
        return read[0].record

    done = change(folder, act)
    warn(read[0].stale)
    say(f"{read[0].summary} Marks, feedback and the report are up to date.")
    reports.changes(done.record, done.events, folder, every=True)
    reports.awaiting(done.record.marks, folder)
