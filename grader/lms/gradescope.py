"""A Gradescope autograder: the issued papers, with the marker and the pure-Python libraries it needs."""

import ast
import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.resources import files
from itertools import islice
from pathlib import Path

from grader.classroom.assignment import Assignment
from grader.importing.headings import listed_headings
from grader.lms.archive import zipped
from grader.storing.formats import assignment_lines
from grader.studying.attempts import Rules

ADVICE = """To use it: in Gradescope, create a Programming Assignment, open Configure Autograder, and upload
this zip. It holds the keys, so give it to nobody else. Students upload a text file with a line for each
part, such as:  1a = 23/38

The full marker runs there, with fractions and follow-through. An answer that it cannot read goes back
to the student, and uses no attempt. A part that you mark yourself is listed with no score: turn on
manual grading there, and give it a question of its own."""

_ROOT = Path(__file__).parent.parent
# The autograder, and the modules that are imported late or found by name. What they import comes with them.
_STARTS = ("lms/autograder.py", "marking/answer_types/*.py", "problems/own_parts.py", "problems/sandbox.py")
_LIBRARIES = ("chardet", "jinja2", "markupsafe", "python-dateutil", "six")
_NOT_NEEDED = (".pyc", ".pyi", ".so", ".pyd", ".c", ".typed", ".gz")  # the last is dateutil's copy of the time zones
_SCRIPTS = ("setup.sh", "run_autograder")


@cache
def _sources() -> frozenset[Path]:
    return frozenset(_ROOT.rglob("*.py"))


def _imported_by(module: Path) -> Iterator[Path]:
    """Our own files that are run when this one is imported."""
    names = [".".join(("grader", *module.relative_to(_ROOT).parent.parts))]
    for statement in ast.parse(module.read_bytes()).body:
        if isinstance(statement, ast.ImportFrom):
            names += [statement.module or "", *(f"{statement.module}.{one.name}" for one in statement.names)]
    for top, *rest in (name.split(".") for name in names):
        for length in range(len(rest) + 1) if top == "grader" else ():
            path = _ROOT.joinpath(*rest[:length])
            yield from _sources() & {path / "__init__.py", path.with_name(f"{path.name}.py")}


def _our_code(kinds: Iterable[str]) -> dict[str, bytes]:
    starts = (*_STARTS, *(f"problems/kinds/{kind.replace('-', '_')}.py" for kind in kinds))
    pending, needed = {path for pattern in starts for path in _ROOT.glob(pattern)}, set[Path]()
    while pending:
        needed |= pending
        pending = {path for module in pending for path in _imported_by(module)} - needed
    return {f"grader/{path.relative_to(_ROOT).as_posix()}": path.read_bytes() for path in sorted(needed)}


def _libraries() -> Iterator[tuple[str, bytes]]:
    for name in _LIBRARIES:
        for library in islice(metadata.distributions(name=name), 1):
            for file in library.files or ():
                if file.parts[0] != ".." and file.suffix not in _NOT_NEEDED and file.name != "RECORD":
                    yield file.as_posix(), file.read_binary()


def autograder_zip(assignment: Assignment, attempts: int = Rules().attempts) -> bytes:
    kinds = sorted({problem.kind for paper in assignment.papers for problem in paper.problems})
    bank = assignment.bank
    phrases = {kind: bank.entry(kind).phrases for kind in kinds}
    words = {"wording": bank.wording, "vocabulary": bank.vocabulary.files, "phrases": phrases}
    templates = files("grader.templates") / "lms"
    contents = {
        **{name: (templates / name).read_text(encoding="utf-8").encode() for name in _SCRIPTS},
        "grader/importing/headings.json": json.dumps(listed_headings()).encode(),
        "papers.json": "\n".join(assignment_lines(assignment._replace(seed=""))).encode(),
        "rules.json": json.dumps({"attempts": attempts}).encode(),
        "words.json": json.dumps(words).encode(),
    }
    return zipped(contents | _our_code(kinds) | dict(_libraries()), _SCRIPTS)
