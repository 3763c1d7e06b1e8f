"""An assignment's folder on disk. Every file appears whole or not at all."""

import csv
import hashlib
import os
import re
import secrets
import shutil
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.classroom.assignment import tidy_score
from grader.errors import InputError
from grader.grading.record import Record
from grader.marking.policy import RULES
from grader.progress import Progress, quietly
from grader.storing.formats import StoredHistory, assignment_from, history_from, read_stored
from grader.tables.writing import inert

STUDENTS, TEACHER, FEEDBACK = "students", "teacher", "feedback"
PAPERS, RESULTS = f"{TEACHER}/papers.json", f"{TEACHER}/results.json"
MARKS, PICTURES = "results.csv", f"{TEACHER}/scans"
PICTURE_NAME = re.compile(r"[0-9a-f]{20}\.(?:jpg|png)")
_STAGING = ".writing-"
_WAIT_SECONDS = 600
_SURELY_ABANDONED_SECONDS = 6 * 3600
_STEM_BYTES = 100  # a name is cut to fit, since Windows limits a whole path to 260 characters
_SAFE_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w@.+-]{0,58}\w)?", re.IGNORECASE)


def file_stem(student_id: str, name: str = "") -> str:
    """A file name that is safe on any system, and different for each id: "Ana Ruiz (007)", or with no name "007"."""
    stem = student_id
    if not _SAFE_NAME.fullmatch(student_id):
        stem = (
            re.sub(r"\W+", "-", student_id)[:40].strip("-") + "_" + hashlib.sha256(student_id.encode()).hexdigest()[:8]
        )
    letters = (
        c if unicodedata.category(c)[0] in "LMN" or c in "-'" else " " for c in unicodedata.normalize("NFC", name)
    )
    room = max(0, _STEM_BYTES - len(stem.encode()))
    words = " ".join("".join(letters).split()).encode()[:room].decode(errors="ignore").strip(" -'")
    return f"{words} ({stem})" if words else stem


def write_durably(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Write one file so that a crash leaves either the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{_STAGING}{secrets.token_hex(4)}")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def is_issued(self) -> bool:
        return (self.path / PAPERS).is_file()

    def require_issued(self) -> None:
        if not self.is_issued:
            raise InputError(f"{self.path}: there are no issued papers here. Give the folder that `grader make` wrote.")

    def history(self) -> StoredHistory:
        path = self.path / RESULTS
        return read_stored(path, path.read_bytes(), history_from) if path.exists() else StoredHistory()

    def record(self, progress: Progress = quietly) -> Record:
        """If another release wrote the marks, the record ends with an event that lists those that now differ."""
        self.require_issued()
        events, rules = self.history()  # first, since another run stores late papers before their events
        record = Record(
            read_stored(self.path / PAPERS, (self.path / PAPERS).read_bytes(), assignment_from), events, progress
        )
        return record if rules == RULES else record.upgraded(self._written_scores(record))

    def keep_picture(self, name: str, content: bytes) -> None:
        if PICTURE_NAME.fullmatch(name) and not (self.path / PICTURES / name).exists():
            write_whole(self.path / PICTURES / name, content)

    def picture(self, name: str) -> bytes | None:
        path = self.path / PICTURES / name
        return path.read_bytes() if PICTURE_NAME.fullmatch(name) and path.is_file() else None

    def _written_scores(self, record: Record) -> dict[str, float | None]:
        """The scores in results.csv, by key, as far as they can still be read."""
        keys, scores = {inert(paper.student.id): key for key, paper in record.papers.items()}, dict[str, float | None]()
        with (
            suppress(OSError, ValueError, KeyError, csv.Error),
            (self.path / MARKS).open(encoding="utf-8-sig", newline="") as file,
        ):
            for row in csv.DictReader(file):
                if row["id"] in keys:
                    scores[keys[row["id"]]] = tidy_score(float(row["score"])) if row["score"] else None
        return scores

    @contextmanager
    def changing(self) -> Iterator[Path]:
        """Hold the folder against other runs, and give a staging folder whose files move in at the end.

        A new folder arrives in one rename. In an old one the stored data moves first, since every
        other file can be made again from it.
        """
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: this is a file, but a folder is needed.")
        if not self.path.exists():
            self.path.absolute().parent.mkdir(parents=True, exist_ok=True)
            _clear_abandoned(self.path.absolute().parent, _SURELY_ABANDONED_SECONDS)
            with _staging(self.path.absolute().parent) as stage:
                yield stage
                if self.path.exists():
                    raise InputError(f"{self.path}: another run made this folder first. Run the command again.")
                stage.rename(self.path)
            return
        with self._locked():
            _clear_abandoned(self.path / TEACHER, 0)
            with _staging(self.path / TEACHER) as stage:
                yield stage
                self._move_in(stage)

    def _move_in(self, stage: Path) -> None:
        names = [path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()]
        if not self.is_issued and (clash := next((name for name in names if (self.path / name).exists()), None)):
            raise InputError(f"{self.path / clash} is already there, and would be lost. Choose another folder.")
        in_use = []
        for name in sorted(names, key=lambda name: (name != PAPERS, name != RESULTS)):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                (stage / name).replace(self.path / name)
            except PermissionError:  # Windows, while Excel or a PDF reader has the file open
                if name in (PAPERS, RESULTS):
                    raise
                in_use.append(name)
        if in_use:
            raise InputError(
                f"{self.path / in_use[0]} is open in another program. Papers and marks are saved; "
                "close it and run the command again to bring it up to date."
            )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        teacher = self.path / TEACHER
        teacher.mkdir(exist_ok=True)
        try:
            with FileLock(teacher / ".lock", timeout=_WAIT_SECONDS):
                yield
        except Timeout:
            raise InputError(f"{self.path}: another run of grader is still using this folder.") from None
        finally:
            if not self.is_issued and {path.name for path in teacher.iterdir()} <= {".lock"}:
                shutil.rmtree(teacher, ignore_errors=True)


def _clear_abandoned(parent: Path, seconds: float) -> None:
    """Remove what a killed run left behind, if it is at least this old."""
    for stage in parent.glob(f"{_STAGING}*"):
        with suppress(OSError):
            if not seconds or time.time() - stage.stat().st_mtime > seconds:
                shutil.rmtree(stage)


@contextmanager
def _staging(parent: Path) -> Iterator[Path]:
    stage = parent / f"{_STAGING}{secrets.token_hex(4)}"
    stage.mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)
