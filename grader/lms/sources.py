"""Our own source files, for a package that runs the marker somewhere else."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_IMPORTED_LATE = ("marking/answer_types/*.py", "problems/own_parts.py", "problems/sandbox.py")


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


def our_code(*starts: str) -> dict[str, bytes]:
    """The files that match, such as "lms/autograder.py", with all that they and the marker import."""
    pending, needed = {path for pattern in (*starts, *_IMPORTED_LATE) for path in _ROOT.glob(pattern)}, set[Path]()
    while pending:
        needed |= pending
        pending = {path for module in pending for path in _imported_by(module)} - needed
    return {f"grader/{path.relative_to(_ROOT).as_posix()}": path.read_bytes() for path in sorted(needed)}
