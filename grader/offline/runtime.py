"""Pyodide, the Python that runs in a browser: downloaded once, checked against its hashes, and kept."""

import hashlib
import os
import ssl
from pathlib import Path

from platformdirs import user_cache_path

from grader.errors import InputError
from grader.progress import Progress, quietly
from grader.storing.folder import write_whole

VERSION = "314.0.8"
PUBLISHED = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
_MOST_BYTES = 20_000_000
_TIMEOUT_SECONDS = 30

Runtime = dict[str, bytes]  # each of those files, by name


def cache_folder() -> Path:
    return Path(os.environ.get("GRADER_CACHE") or user_cache_path("grader", appauthor=False)) / f"pyodide-{VERSION}"


def load_runtime(folder: Path | None = None, progress: Progress = quietly) -> Runtime:
    """From `folder`, or the one that GRADER_RUNTIME names; or else from the cache, downloading what it lacks."""
    if local := folder or os.environ.get("GRADER_RUNTIME"):
        return {name: _local(Path(local) / name) for name in SHA256}
    cache = cache_folder()
    found = {name: (cache / name).read_bytes() for name in SHA256 if (cache / name).is_file()}
    if missing := [name for name in SHA256 if not _is_pinned(name, found.get(name, b""))]:
        for name in progress(missing, "Downloading Pyodide, once"):
            found[name] = _downloaded(name)
            write_whole(cache / name, found[name])
    return found


def _is_pinned(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == SHA256[name]


def _how_to_get_it() -> str:
    return (
        "To get it yourself, save these files in one folder:\n"
        + "".join(f"  {PUBLISHED}{name}\n" for name in SHA256)
        + f"or run `npm install pyodide@{VERSION}`, which puts them in node_modules/pyodide. "
        "Then give that folder as --runtime, or in the environment variable GRADER_RUNTIME."
    )


def _local(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path.parent}: this is not a copy of Pyodide: it has no {path.name}. {_how_to_get_it()}")
    if not _is_pinned(path.name, content := path.read_bytes()):
        raise InputError(f"{path}: this is damaged, or is not from Pyodide {VERSION}. {_how_to_get_it()}")
    return content


def _downloaded(name: str) -> bytes:
    import httpx
    import truststore

    content, trusted = bytearray(), truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with httpx.stream("GET", PUBLISHED + name, timeout=_TIMEOUT_SECONDS, verify=trusted) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _MOST_BYTES:
                    break
        if _is_pinned(name, bytes(content)):
            return bytes(content)
        cause = "it is not the file that was published" if response.is_success else f"error {response.status_code}"
    except httpx.HTTPError as error:
        cause = str(error) or "no answer came"
    raise InputError(
        f"Pyodide, which runs the marker in a browser, could not be downloaded ({name}: {cause}). {_how_to_get_it()}"
    )
