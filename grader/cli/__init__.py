"""The command line. Commands are thin and import late, so that --help and check start at once."""

import errno
import gc
import io
import sys

import typer

from grader.cli import banks, exporting, grading, history, making, scanning, serving, solving, students, studying
from grader.errors import InputError

app = typer.Typer(
    help="Least-squares worksheets with different numbers for every student, marked as an examiner would.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
for command in (
    making.demo,
    making.make,
    making.key,
    grading.grade,
    scanning.scan,
    grading.review,
    grading.settle,
    grading.override,
    grading.scores,
    history.history,
    history.undo,
    studying.check,
    studying.practice,
    exporting.export,
    exporting.gradebook,
    serving.serve,
    banks.kinds,
    banks.specs,
):
    app.command()(command)
app.command(context_settings={"ignore_unknown_options": True})(solving.solve)  # a point may start with a minus
bank_app = typer.Typer(
    help="Work on your own stories, wording and templates.", no_args_is_help=True, rich_markup_mode=None
)
bank_app.command("check")(banks.check)
app.add_typer(students.students_app, name="students")
app.add_typer(bank_app, name="bank")
app.add_typer(serving.site_app, name="site")


def _cause(error: OSError) -> str:
    reason = {
        errno.ENOENT: "there is no such file or folder",
        errno.EISDIR: "this is a folder, but a file is needed",
        errno.EACCES: "access is denied. If it is open in another program, close it",
        errno.ENOSPC: "the disk is full. Nothing that was stored before has changed",
    }.get(error.errno or 0, error.strerror or str(error))
    return f"{error.filename}: {reason}." if error.filename and error.errno != errno.ENOSPC else f"{reason}."


def main() -> None:
    for stream in (sys.stdout, sys.stderr, sys.stdin):  # a console's code page may lack Σ
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    gc.set_threshold(1_000_000, 20, 20)  # a class is millions of small objects, with no cycles among them
    try:
        app(prog_name="grader")
    except (InputError, OSError) as error:
        message = _cause(error) if isinstance(error, OSError) else str(error)
        sys.exit(f"Error: {message}")
    except MemoryError:
        sys.exit("Error: this computer ran out of memory. Close other programs, or give fewer or smaller files.")
    finally:
        gc.freeze()  # spares a last search of every object as Python exits
