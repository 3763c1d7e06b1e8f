"""The command that reads scans, and the page for checking them."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import reports
from grader.cli.terminal import FolderArgument, JsonOption, print_json, progress, say, warn
from grader.errors import InputError

_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".heic", ".heif", ".tif", ".tiff")


def _files(paths: list[Path]) -> list[tuple[str, Path]]:
    """Windows leaves *.jpg to the program, so a folder of photos can be given in its place."""
    files = []
    for path in paths:
        path.stat()
        inside = sorted(one for one in path.iterdir() if one.suffix.lower() in _SUFFIXES) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path}: there is no PDF or photo in this folder.")
        files += [(one.name, one) for one in inside]
    return files


def scan(
    folder: FolderArgument,
    files: Annotated[list[Path], typer.Argument(help="A copier's PDF, photos (JPEG, PNG, HEIC), or a folder of them.")],
    as_json: JsonOption = False,
) -> None:
    """Read handwritten answers from scans or photos of the worksheets, and mark them."""
    from grader.grading.journal import scan_lines
    from grader.grading.summaries import marks_json
    from grader.jobs import folders
    from grader.scanning.scanner import read_scans
    from grader.storing.folder import Folder

    own = Folder(folder)
    read = read_scans(own.record(progress), _files(files), own.keep_picture, progress=progress)
    done = folders.change(own, lambda record: record.scanning(read), progress=progress)
    summary, *notes = scan_lines(read, done.record.marks.review, done.record.assignment.students)
    warn([*done.warnings, *notes] if as_json else done.warnings)
    if as_json:
        print_json(marks_json(done.record, done.events))
        return
    reports.marks(done.record.marks, folder)
    reports.changes(done.record, done.events, folder)
    reports.marked_files(done.record.marks, folder)
    say("\n".join(["", summary, *notes]))


def check_in_browser(folder: Path, port: int) -> None:
    import webbrowser

    from grader.jobs import folders
    from grader.jobs.scan_page import ScanPage
    from grader.storing.folder import Folder

    own = Folder(folder)
    own.require_issued()
    page = ScanPage(own, port)
    print(
        f"Check the boxes at {page.address}\nEach is saved as you go. Press Finish there, or Ctrl+C here.", flush=True
    )
    webbrowser.open(page.address)
    with suppress(KeyboardInterrupt):
        while not page.finished.wait(0.5):  # on Windows, a wait with no end cannot be interrupted
            continue
    marks = folders.change(own, lambda record: record, progress=progress).record.marks
    reports.marks(marks, folder)
    reports.marked_files(marks, folder)
