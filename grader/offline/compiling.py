"""Compiles the browser's Python in advance, which halves a first visit's wait.

Only Pyodide's own Python can do it, and only Node.js can run that here. Without Node.js, each browser compiles
the code at its first visit, and keeps the result.
"""

import gzip
import hashlib
import shutil
import subprocess
import zipfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.offline.runtime import Runtime, cache_folder
from grader.storing.folder import write_whole

_TIMEOUT_SECONDS = 180


def compiled(runtime: Runtime, sources: bytes) -> bytes | None:
    """An archive of compiled files for an archive of `sources`. The latest is cached."""
    kept = cache_folder() / f"compiled-{hashlib.sha256(sources).hexdigest()[:16]}.bin"
    with suppress(OSError):
        return kept.read_bytes()
    archive = _compile(runtime, sources)
    if archive:
        with suppress(OSError):  # the cache only saves time
            for old in kept.parent.glob("compiled-*.bin"):
                old.unlink()
            write_whole(kept, archive)
    return archive


def _compile(runtime: Runtime, sources: bytes) -> bytes | None:
    node, scripts = shutil.which("node"), files("grader.templates") / "offline"
    if not node:
        return None
    own = {"compile.mjs": (scripts / "compile.mjs").read_bytes(), "python.mjs": (scripts / "python.js").read_bytes()}
    with TemporaryDirectory() as folder:
        for name, content in {**runtime, **own, "python.bin": sources}.items():
            Path(folder, name).write_bytes(content)
        zipfile.ZipFile(Path(folder, "empty.zip"), "w").close()
        try:
            subprocess.run([node, "compile.mjs"], cwd=folder, capture_output=True, timeout=_TIMEOUT_SECONDS, check=True)
            return gzip.compress(Path(folder, "compiled").read_bytes(), 6, mtime=0)
        except OSError, subprocess.SubprocessError:  # such as a Node.js that is too old
            return None
