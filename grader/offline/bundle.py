"""The files that every export has: the scripts, Pyodide, and one archive of all the Python that runs in it."""

import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from importlib import metadata
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from jinja2 import ModuleLoader, PackageLoader, meta

from grader.lms.sources import our_code
from grader.offline import pages
from grader.offline.compiling import compiled
from grader.offline.marker import TEMPLATES
from grader.offline.runtime import VERSION, Runtime
from grader.problems.bank import built_in_folder
from grader.studying.page import site_file

_LIBRARIES = ("jinja2", "markupsafe")
_BANK = ("*.toml", "blocks/*.toml", "kinds/*.toml")
_PAGES = ("web/practice.html", "web/textbook.html", "web/paper.html")
_SCRIPTS = ("start.js", "paper.js", "scorm.js", "worker.js", "python.js")
_STANDARD_LIBRARY = "/lib/python3.14"
_NEVER_IMPORTED = (
    "_pydatetime", "_pydecimal", "_pyio", "_pyrepl", "ctypes", "dbm", "doctest", "email", "http", "imaplib", "mailbox",
    "multiprocessing", "optparse", "pdb", "pickletools", "pydoc", "smtplib", "sqlite3", "unittest", "wsgiref", "xml",
)  # fmt: skip


def shared_files(runtime: Runtime) -> dict[str, bytes]:
    """No name ends in .mjs or .wasm, which an LMS may serve with a type that a browser refuses."""
    own, sources = files("grader.templates") / "offline", packed(dict(_python_files(runtime)))
    return {
        **{name: site_file(name).encode() for name in ("site.css", "site.js")},
        **{name: (own / name).read_bytes() for name in _SCRIPTS},
        "runtime/pyodide.js": runtime["pyodide.mjs"],
        "runtime/pyodide.asm.js": runtime["pyodide.asm.mjs"],
        "runtime/pyodide.bin": gzip.compress(runtime["pyodide.asm.wasm"], 6, mtime=0),
        "runtime/python.bin": sources,
        "runtime/compiled.bin": compiled(runtime, sources) or packed({}),
        "runtime/NOTICE.txt": (own / "NOTICE.txt").read_bytes().replace(b"VERSION", VERSION.encode()),
    }


def packed(contents: Mapping[str, bytes]) -> bytes:
    """Gzip of a line of JSON, with each file's size and checksum by its path, and then the files, for python.js."""
    sizes = json.dumps({path: [len(content), zlib.crc32(content) >> 1] for path, content in contents.items()})
    return gzip.compress(b"".join([sizes.encode(), b"\n", *contents.values()]), 6, mtime=0)


def _python_files(runtime: Runtime) -> Iterator[tuple[str, bytes]]:
    # From a zip, Python would compile each module twice, and could keep neither result.
    with zipfile.ZipFile(io.BytesIO(runtime["python_stdlib.zip"])) as library:
        for name in library.namelist():
            if not name.endswith("/") and not name.startswith(_NEVER_IMPORTED):
                yield f"{_STANDARD_LIBRARY}/{name}", library.read(name)
    yield from ((f"/app/{name}", code) for name, code in our_code("offline/marker.py", "problems/kinds/*.py").items())
    for name in _LIBRARIES:
        for path in sorted(Path(find_spec(name).origin).parent.glob("*.py")):  # type: ignore[union-attr, arg-type]
            yield f"/app/{name}/{path.name}", path.read_bytes()
        licences = (file for file in metadata.files(name) or () if file.name.startswith("LICENSE"))
        yield from ((f"/app/licenses/{name}.txt", file.read_binary()) for file in licences)
    for path in sorted(path for pattern in ("__init__.py", *_BANK) for path in built_in_folder().glob(pattern)):
        yield f"/app/grader/problem_bank/{path.relative_to(built_in_folder()).as_posix()}", path.read_bytes()
    yield from _compiled_templates()


def _compiled_templates() -> Iterator[tuple[str, bytes]]:
    """The student's pages and all that they use, as Python."""
    loader, names = PackageLoader("grader.templates", ""), list(_PAGES)
    templates = pages.environment(loader)
    for name in names:
        parsed = templates.parse(loader.get_source(templates, name)[0])
        names += sorted({used for used in meta.find_referenced_templates(parsed) if used and used not in names})
        code = templates.compile(parsed, name, raw=True, defer_init=True)
        yield f"{TEMPLATES}/{ModuleLoader.get_module_filename(name)}", code.encode()
