"""The jobs on a folder: issuing papers into it, and changing its record. Each brings its files up to date."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, count, product
from pathlib import Path
from typing import NamedTuple

from grader import api
from grader.classroom.assignment import Assignment, Paper
from grader.classroom.students import Student
from grader.documents.publishing import File, Publisher
from grader.errors import InputError, located
from grader.grading import summaries
from grader.grading.class_list import Comparison
from grader.grading.events import Event, ListChange
from grader.grading.papers import with_late_retries, with_list_change
from grader.grading.record import Record
from grader.grading.scoring import scores_csv, to_mark_csv
from grader.problems.kind import Written
from grader.progress import Progress, quietly
from grader.setting.issuing import check_unchanged
from grader.setting.spec import Spec
from grader.storing import formats as stored
from grader.storing.folder import FEEDBACK, MARKS, PAPERS, RESULTS, STUDENTS, TEACHER, Folder, file_stem, write_durably

ANSWERS, SCORES, REPORT = "answers.csv", "scores.csv", f"{TEACHER}/report.html"
SELF_CHECK_SUFFIX = ".paper"
_EDITABLE = {"docx": ".docx", "latex": ".tex"}


class Done(NamedTuple):
    before: Record
    record: Record
    events: list[Event]  # those that the folder did not hold before
    warnings: list[str]
    comparison: Comparison | None = None  # of the class list that was given, with the class


class Handouts(NamedTuple):
    formats: Collection[str] = ("html", "pdf")
    self_check: bool = False

    @classmethod
    def of(cls, folder: Folder) -> Handouts:
        """The formats that the folder's worksheets were made in, going by the files that are there."""
        found = {path.suffix for path in folder.path.glob(f"{STUDENTS}/*")}
        has_pdf = any((folder.path / name).exists() for name in ("print.pdf", "print-feedback.pdf"))
        formats = ["html", *(["pdf"] if has_pdf else []), *(name for name, end in _EDITABLE.items() if end in found)]
        return cls(formats, SELF_CHECK_SUFFIX in found)


def make(
    folder: Folder,
    spec: Spec,
    students: Sequence[Student],
    seed: str | None = None,
    handouts: Handouts = Handouts(),  # noqa: B008
    progress: Progress = quietly,
) -> Done:
    """Issue papers into a new folder; or, in one that has them, apply the differences in the class list."""
    with folder.changing() as stage:
        if not folder.is_issued:
            return _Writer(folder, stage, progress).first(
                api.make(spec, students, seed=seed, progress=progress), handouts
            )
        before = folder.record(progress)
        with located(folder.path):
            check_unchanged(before.issued, spec, seed)
        comparison = before.class_list.compared_with(students)
        record = with_list_change(before, comparison.change, progress)
        return _Writer(folder, stage, progress).changed(before, record, handouts)._replace(comparison=comparison)


def make_retry(folder: Folder, retry: Assignment, handouts: Handouts, progress: Progress = quietly) -> Done:
    """Made again, it adds a paper for anyone who now needs one, and replaces none."""
    with folder.changing() as stage:
        if not folder.is_issued:
            return _Writer(folder, stage, progress).first(retry, handouts)
        before = folder.record(progress)
        if (before.issued.seed, before.issued.title) != (retry.seed, retry.title):
            raise InputError(f"{folder.path}: it holds issued papers, which are never replaced. Choose a new folder.")
        return _Writer(folder, stage, progress).changed(before, with_late_retries(before, retry), handouts)


def change(
    folder: Folder,
    act: Callable[[Record], Record],
    feedback_formats: Collection[str] | None = None,
    progress: Progress = quietly,
) -> Done:
    """Store what `act` makes of the record, then write the marks, feedback and report afresh."""
    folder.require_issued()
    with folder.changing() as stage:
        before = folder.record(progress)
        return _Writer(folder, stage, progress).changed(before, act(before), None, feedback_formats, is_grading=True)


def note(folder: Folder, act: Callable[[Record], Record]) -> None:
    """Store what `act` makes of the record, at once. The next `change` brings the other files up to date."""
    with folder.changing() as stage:
        write_durably(stage / RESULTS, stored.history_lines(act(folder.record()).history))


def _self_check_copy(assignment: Assignment, paper: Paper) -> Assignment:
    """A student holds it before handing in, so it has the model answers only if the spec says `solutions = true`."""
    copy = assignment.self_check_copy(paper)
    if not assignment.spec.get("solutions"):
        return copy
    problems = []
    for problem, bare in zip(paper.problems, copy.papers[0].problems, strict=True):
        pairs = zip(problem.parts, bare.parts, strict=True)
        parts = (whole if isinstance(problem.method.named[whole.quantity], Written) else part for whole, part in pairs)
        problems.append(bare._replace(parts=tuple(parts)))
    return copy._replace(papers=(copy.papers[0]._replace(problems=tuple(problems)),))


def to_mark_path(folder: Folder, table: bytes) -> Path:
    """The first of to-mark.csv, to-mark-2.csv and so on that holds just this table, or else the first that is free."""
    for path in sorted(folder.path.glob("to-mark*.csv"), key=lambda path: (len(path.name), path.name)):
        if re.fullmatch(r"to-mark(-\d+)?", path.stem) and table and path.read_bytes() == table:
            return path
    names = chain(["to-mark.csv"], (f"to-mark-{number}.csv" for number in count(2)))
    return next(folder.path / name for name in names if not (folder.path / name).exists())


class _Writer:
    """Writes into the staging folder, from which everything moves in at the end."""

    def __init__(self, folder: Folder, stage: Path, progress: Progress) -> None:
        self._folder, self._stage, self._progress = folder, stage, progress

    def first(self, assignment: Assignment, handouts: Handouts) -> Done:
        before, record = Record(assignment._replace(papers=())), Record(assignment)
        write_durably(self._stage / PAPERS, stored.assignment_lines(assignment))
        self._handouts(before, record, handouts)
        return Done(before, record, [], self._font_warnings(assignment, handouts.formats))

    def changed(
        self,
        before: Record,
        record: Record,
        handouts: Handouts | None,
        feedback_formats: Collection[str] | None = None,
        is_grading: bool = False,
    ) -> Done:
        folder, usual = self._folder, Handouts.of(self._folder)
        events = record.since(folder.history().events)
        if len(record.issued.papers) > len(before.issued.papers):
            write_durably(self._stage / PAPERS, stored.assignment_lines(record.issued))
        if events or is_grading:
            write_durably(self._stage / RESULTS, stored.history_lines(record.history))
        is_list_changed = record.assignment.students != before.assignment.students
        if handouts or is_list_changed:
            self._handouts(before, record, handouts or usual)
            if is_list_changed:
                self._remove_stale(f"{STUDENTS}/*", "print*.pdf", f"{TEACHER}/key*", before=before, record=record)
        has_answers = any(not isinstance(event.action, ListChange) for event in record.history)
        formats = feedback_formats or usual.formats
        if (is_grading and (has_answers or not events)) or (events and (folder.path / MARKS).exists()):
            self._marks(before, record, formats)
        return Done(
            before, record, events, self._font_warnings(record.assignment, (handouts or Handouts(formats)).formats)
        )

    def _write(self, files: Iterable[File]) -> None:
        folders: set[Path] = set()
        for name, content in files:
            path = self._stage / name
            if path.parent not in folders:
                folders.add(path.parent)
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def _handouts(self, before: Record, record: Record, handouts: Handouts) -> None:
        assignment, formats, here = record.assignment, handouts.formats, self._folder.path
        self._rename_sheets(before, record)
        for document in ("worksheets", "key") if assignment.papers else ():
            self._write(api.render(assignment, document, formats, progress=self._progress))
        if assignment.papers and _EDITABLE.keys() & set(formats):
            from grader.documents.editable import editable_files

            files = editable_files(assignment, formats, self._progress)
            # The teacher may have edited one.
            self._write(
                f for f in files if not (Path(f.name).suffix in _EDITABLE.values() and (here / f.name).exists())
            )
        for paper in assignment.papers if handouts.self_check else ():
            content = "\n".join(stored.assignment_lines(_self_check_copy(assignment, paper)))
            self._write([File(f"{STUDENTS}/{file_stem(paper.student.id)}{SELF_CHECK_SUFFIX}", content.encode())])
        self._empty_table(ANSWERS, summaries.answers_csv, before, record)
        self._empty_table(SCORES, scores_csv, before, record)

    def _empty_table(self, name: str, table_of: Callable[[Assignment], bytes], before: Record, record: Record) -> None:
        """Write answers.csv or scores.csv. If it has been typed in, late students go in answers-late-31.csv or such."""
        assignment, path = record.assignment, self._folder.path / name
        late = tuple(paper for paper in assignment.papers if paper.key not in before.papers)
        if not before.issued.papers or not path.exists() or path.read_bytes() == table_of(before.assignment):
            self._write([File(name, table_of(assignment))])
        elif late and not (path := path.with_stem(f"{path.stem}-late-{len(record.issued.papers)}")).exists():
            self._write([File(path.name, table_of(assignment._replace(papers=late)))])

    def _rename_sheets(self, before: Record, record: Record) -> None:
        """Give a renamed student's sheets their new name: "Ana Ruis (007).docx" becomes "Ana Ruiz (007).docx"."""
        folder = self._folder.path / STUDENTS
        for key in before.papers.keys() & record.papers.keys():
            was, now = before.papers[key].student, record.papers[key].student
            former = (file_stem(now.id, was.name), file_stem(now.id)) if was.id == now.id else ()
            for stem, suffix in product(former, (".html", ".pdf", *_EDITABLE.values())):
                old, new = folder / f"{stem}{suffix}", folder / f"{file_stem(now.id, now.name)}{suffix}"
                if old.exists() and not new.exists():
                    old.rename(new)

    def _marks(self, before: Record, record: Record, formats: Collection[str]) -> None:
        assignment, marks = record.assignment, record.marks
        self._write(
            [File(MARKS, summaries.marks_csv(assignment, marks)), *api.render(assignment, "report", marks=marks)]
        )
        self._to_mark(before, record)
        solutions, length = record.shows_solutions, record.feedback_length
        self._write(
            api.render(
                assignment,
                "feedback",
                formats,
                marks=marks,
                pictures=record.handwriting(self._folder.picture),
                solutions=solutions,
                feedback=length,
                progress=self._progress,
            )
        )
        self._remove_stale(f"{FEEDBACK}/*", "print-feedback*.pdf", before=before, record=record, is_feedback=True)

    def _to_mark(self, before: Record, record: Record) -> None:
        """Bring to-mark.csv up to date. If the teacher has typed in it, leave it and write to-mark-2.csv."""
        table, has_tables = to_mark_csv(record.marks), any(self._folder.path.glob("to-mark*.csv"))
        if table and to_mark_path(self._folder, table).exists():
            return
        path = to_mark_path(self._folder, to_mark_csv(before.marks) if has_tables else b"")
        if table:
            self._write([File(path.name, table)])
        else:
            path.unlink(missing_ok=True)

    def _remove_stale(self, *patterns: str, before: Record, record: Record, is_feedback: bool = False) -> None:
        """Delete our sheets that this run did not write again, which may show old marks or a held-back solution."""
        students = (*before.assignment.students, *record.assignment.students)
        stems = {file_stem(student.id, name) for student in students for name in (student.name, "")}
        for path in (path for pattern in patterns for path in self._folder.path.glob(pattern)):
            name = path.relative_to(self._folder.path)
            is_ours = (
                path.stem in stems
                if name.parts[0] in (STUDENTS, FEEDBACK)
                else is_feedback or "feedback" not in path.name
            )
            if is_ours and path.suffix in (".html", ".pdf", SELF_CHECK_SUFFIX) and not (self._stage / name).exists():
                path.unlink()

    def _font_warnings(self, assignment: Assignment, formats: Collection[str]) -> list[str]:
        return Publisher(assignment).font_warnings() if "pdf" in formats else []
