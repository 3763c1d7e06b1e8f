"""A Gradescope autograder: the issued papers, with the marker and the pure-Python libraries it needs."""

import json
from collections.abc import Iterable, Iterator
from importlib import metadata
from importlib.resources import files
from itertools import islice

from grader.classroom.assignment import Assignment
from grader.importing.headings import listed_headings
from grader.lms.archive import zipped
from grader.lms.sources import our_code
from grader.storing.formats import assignment_lines
from grader.studying.attempts import Rules

ADVICE = """To use it: in Gradescope, create a Programming Assignment, open Configure Autograder, and upload
this zip. It holds the keys, so give it to nobody else. Students upload a text file with a line for each
part, such as:  1a = 23/38

The full marker runs there, with fractions and follow-through. An answer that it cannot read goes back
to the student, and uses no attempt. A part that you mark yourself is listed with no score: turn on
manual grading there, and give it a question of its own."""

_LIBRARIES = ("chardet", "jinja2", "markupsafe", "python-dateutil")
_NOT_NEEDED = (".pyc", ".pyi", ".so", ".pyd", ".c", ".typed")
_SCRIPTS = ("setup.sh", "run_autograder")


def _our_code(kinds: Iterable[str]) -> dict[str, bytes]:
    return our_code("lms/autograder.py", *(f"problems/kinds/{kind.replace('-', '_')}.py" for kind in kinds))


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
