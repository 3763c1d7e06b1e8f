"""Commands that issue papers: demo, make and key."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grader.cli import reports
from grader.cli.terminal import (
    BankOption,
    ColumnOption,
    EncodingOption,
    FolderArgument,
    JsonOption,
    SeedOption,
    counted,
    named_columns,
    print_files,
    print_json,
    print_table,
    progress,
    quoted,
    say,
    warn,
)
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.jobs.folders import Done
    from grader.setting.spec import Spec


def spec_from(name: str | None, changes: dict[str, Any], bank: Path | None = None) -> Spec:
    """A spec file, a ready spec, or the spec of an issued folder."""
    from grader.problems.bank import Bank
    from grader.setting.spec import load_spec, read_spec
    from grader.storing.folder import Folder

    changes = {key: value for key, value in changes.items() if value is not None}
    if name and Folder(Path(name)).is_issued:
        issued = Folder(Path(name)).record().issued
        return read_spec({**issued.spec, **changes}, Bank.from_folder(bank) if bank else issued.bank)
    return load_spec(name, changes, bank)


def make(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    spec: Annotated[str | None, typer.Argument(help="A spec file, or a name from `grader specs`.")] = None,
    roster: Annotated[Path | None, typer.Option(help="Your class list, or your LMS's gradebook export.")] = None,
    copies: Annotated[int | None, typer.Option(help="Make this many papers, with the ids 1, 2, 3...")] = None,
    retry: Annotated[Path | None, typer.Option(metavar="DIR", help="Set the problems missed in DIR again.")] = None,
    kinds: Annotated[str | None, typer.Option(help="Kinds in place of a spec, such as slope,forecast.")] = None,
    seed: SeedOption = None,
    formats: Annotated[str, typer.Option("--format", help="Any of html, pdf, docx and latex.")] = "html,pdf",
    self_check: Annotated[bool, typer.Option("--self-check", help="Add a file for `grader check`.")] = False,
    title: Annotated[str | None, typer.Option(help="The title of the sheet.")] = None,
    difficulty: Annotated[str | None, typer.Option(help="easy, medium or hard.")] = None,
    notation: Annotated[str | None, typer.Option(help="mx+b or a+bx.")] = None,
    precision: Annotated[str | None, typer.Option(help="Such as 2dp, 3sf or exact.")] = None,
    paper: Annotated[str | None, typer.Option(help="a4 or letter.")] = None,
    layout: Annotated[str | None, typer.Option(help="roomy, or compact: no room for working.")] = None,
    versions: Annotated[int | None, typer.Option(help="Deal this many papers, A, B, C..., across the class.")] = None,
    bank: BankOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = "",
) -> None:
    """Make a different worksheet for each student, and the key."""
    from grader.classroom.students import copies as numbered
    from grader.documents.publishing import read_formats
    from grader.grading.papers import retries
    from grader.importing import roster as rosters
    from grader.jobs import folders
    from grader.storing.folder import Folder
    from grader.tables.reading import Upload

    if sum(option is not None for option in (roster, copies, retry)) != 1:
        raise InputError("say who the papers are for, with one of --roster FILE, --copies N or --retry DIR.")
    if (column or encoding) and not roster:
        raise InputError("--column and --encoding describe the class list, so they go with --roster.")
    if spec and kinds:
        raise InputError("give a spec or --kinds, not both.")
    changes: dict[str, Any] = dict(
        title=title, difficulty=difficulty, notation=notation, precision=precision, paper=paper, layout=layout
    )
    changes["versions"] = versions
    if kinds is not None:
        changes["problems"] = [{"kind": kind} for kind in kinds.split(",") if kind.strip()]
    wanted = read_formats(formats)
    handouts = folders.Handouts(wanted, self_check)
    if retry:
        if spec or bank or any(value is not None for value in changes.values()):
            raise InputError("a retry keeps the first paper's spec, so it takes no spec or settings.")
        first = Folder(retry).record(progress)
        papers = retries(first, seed, progress)
        if labels := ", ".join(first.marks.awaiting):
            warn([f"answers to {labels} still await your marks, and do not count as missed."])
        made = folders.make_retry(Folder(out), papers, handouts, progress)
    else:
        chosen = spec_from(spec, changes, bank)
        upload = Upload.of(roster, encoding, named_columns(column)) if roster else None
        students = rosters.read_roster(upload) if upload else numbered(copies or 0)
        made = folders.make(Folder(out), chosen, students, seed, handouts, progress)
    _report_made(made, out, wanted)
    say(f"\nWhen the answers are in:  grader grade {quoted(out)} {quoted(out / folders.ANSWERS)}")
    if "pdf" in wanted:
        say(f"Or scan the sheets:       grader scan {quoted(out)} scans.pdf")


def _report_made(made: Done, out: Path, formats: tuple[str, ...]) -> None:
    kept = len(made.before.issued.papers)
    added = len(made.record.issued.papers) - kept
    say(f"Issued {counted(added, 'paper')}" + (f"; the {kept} issued before are unchanged." if kept else "."))
    key = {"latex": "tex"}.get(suffix := "pdf" if "pdf" in formats else formats[0], suffix)
    rows = [
        *([(out / "print.pdf", "the whole class, ready to print")] if "pdf" in formats else []),
        (out / "students", "a file for each student: give each one only their own"),
        (out / "teacher" / f"key.{key}", "the answers and worked solutions"),
        (out / "answers.csv", "an empty table for the students' answers"),
        (out / "scores.csv", "an empty table for your scores, if you mark by hand"),
    ]
    print_files(rows)
    warn(made.warnings)
    reports.changes(made.record, made.events, out)
    if kept:
        reports.late_sheets(made, out)
    if made.comparison:
        reports.comparison(made.comparison, made.record, out)


def key(folder: FolderArgument, as_json: JsonOption = False) -> None:
    """Show every paper's exact answers."""
    from grader.grading.summaries import key_json
    from grader.storing.folder import STUDENTS, Folder

    assignment = Folder(folder).record().assignment
    if as_json:
        from grader.documents.boxes import boxes_of

        has_pdfs = (folder / "print.pdf").exists() or any(folder.glob(f"{STUDENTS}/*.pdf"))
        print_json(key_json(assignment, boxes_of(assignment) if has_pdfs else {}))
        return
    rows = [
        (
            paper.student.shown + f", version {paper.version}" * bool(paper.version) if place == 0 else "",
            "   ".join(f"{part.label}: {part.answer}" for part in problem.parts),
        )
        for paper in assignment.papers
        for place, problem in enumerate(paper.problems)
    ]
    print_table(["Student", "Answers"], rows)


def demo(out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path("grader-demo")) -> None:
    """Try the whole loop on a sample class."""
    from grader.grading import sample
    from grader.jobs import folders
    from grader.setting.spec import load_spec
    from grader.storing.folder import Folder, write_whole
    from grader.tables.reading import Upload

    made = folders.make(
        Folder(out), load_spec(None), sample.STUDENTS, "demo", folders.Handouts(self_check=True), progress
    )
    _report_made(made, out, ("html", "pdf"))
    answers = Upload("sample-answers.csv", sample.answers_csv(made.record.assignment))
    write_whole(out / answers.name, answers.content)
    say(f"\nMarking {out / answers.name}, which has typical slips in it:\n")
    marks = folders.change(Folder(out), lambda record: record.reading([answers])).record.marks
    reports.marks(marks, out)
    reports.marked_files(marks, out)
    say(f"\nOpen {out / 'print.pdf'} and {out / folders.REPORT} first.")
    export = f"grader export {quoted(out)} --to web --out {quoted(out / 'web')}"
    say(f"To see the students' site, which needs no server:  {export}")
    say("For your own class:  grader make --roster class.csv --out week1")
