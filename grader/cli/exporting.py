"""Commands for an LMS: export and gradebook."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import offline
from grader.cli.making import spec_from
from grader.cli.terminal import (
    BankOption,
    EncodingOption,
    FolderArgument,
    SeedOption,
    check_may_replace,
    counted,
    progress,
    say,
)
from grader.errors import InputError, unknown

OutOption = Annotated[Path, typer.Option(metavar="FILE", help="The file to write; for a web export, the folder.")]


def export(
    to: Annotated[str, typer.Option(help="moodle, canvas, blackboard, gradescope, web or scorm.")],
    out: OutOption,
    spec: Annotated[str | None, typer.Argument(help="A spec; for Gradescope, the folder of issued papers.")] = None,
    variants: Annotated[
        int | None, typer.Option(help="Versions of each problem: 20, or for Moodle as many of those as fit in 2 MB.")
    ] = None,
    attempts: Annotated[
        int | None, typer.Option(min=1, max=99, help="At each problem, for gradescope and scorm: 3 unless you say.")
    ] = None,
    seed: SeedOption = None,
    bank: BankOption = None,
    runtime: offline.RuntimeOption = None,
    url: offline.UrlOption = "",
) -> None:
    """Write questions or an autograder for your LMS to import."""
    from grader.lms import packages
    from grader.storing.folder import Folder, write_whole

    target = to.lower()
    if target in offline.TARGETS:
        return offline.export(target, spec, out, variants, attempts, seed, bank, runtime, url)
    if target not in packages.SUFFIXES:
        raise unknown("LMS", to, [*packages.SUFFIXES, *offline.TARGETS])
    check_may_replace(out, packages.SUFFIXES[target])
    if target == "blackboard" and out.suffix.lower() != ".zip":
        raise InputError("Blackboard takes a file for each part, so they come in a zip. End --out with .zip.")
    if attempts and target in ("moodle", "canvas", "blackboard"):
        raise InputError(f"--attempts does not reach {target.title()}. Set them in the quiz's own settings there.")
    if target != "gradescope":
        package = packages.question_package(target, spec_from(spec, {}, bank), variants, seed, progress)
    elif spec and Path(spec).is_dir():
        package = packages.autograder_package(Folder(Path(spec)).record().assignment, attempts)
    else:
        raise InputError("Gradescope marks issued papers, so give the folder that `grader make` wrote.")
    write_whole(out, package.content)
    say("\n".join([f"Wrote {out}.\n", package.advice, *package.notes]))


def gradebook(
    folder: FolderArgument,
    lms_export: Annotated[Path, typer.Argument(help="The gradebook, as your LMS exported it.")],
    column: Annotated[str, typer.Option(help="The assignment's name in the gradebook.")],
    out: OutOption,
    out_of: Annotated[float | None, typer.Option(min=0.01, max=1e6, help="Scale to this maximum.")] = None,
    id_column: Annotated[str, typer.Option(metavar="HEADING", help="The column of ids, emails or usernames.")] = "",
    incomplete: Annotated[
        bool, typer.Option("--incomplete", help="Fill in the score so far, where parts still await your mark.")
    ] = False,
    encoding: EncodingOption = "",
) -> None:
    """Fill the stored marks into your LMS's gradebook export."""
    from grader.lms.gradebooks import fill_gradebook
    from grader.storing.folder import Folder, write_whole
    from grader.tables.reading import Upload

    check_may_replace(out, lms_export.suffix, ".csv", ".txt")
    record = Folder(folder).record(progress)
    upload = Upload.of(lms_export, encoding, {"id": id_column} if id_column else {})
    filled = fill_gradebook(record.assignment, record.marks, upload, column, out_of, incomplete)
    write_whole(out, filled.content)
    say(f"Wrote {out}, with {counted(filled.marked, 'mark')} in '{filled.column}' ({filled.layout.name} layout).")
    say(filled.scaling + ("" if filled.out_of else " --out-of scales them."))
    for description, people in filled.left.items():
        say(f"\n{description}:\n  " + "\n  ".join(people))
    say(f"\n{filled.layout.advice}")
