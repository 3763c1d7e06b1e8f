"""Getting Pyodide, from a stand-in for its distribution on loopback."""

import hashlib
import shutil
from pathlib import Path

import pytest
from support import run, write

from grader.errors import InputError
from grader.offline import runtime

PUBLISHED = {"pyodide.mjs": b"loader", "pyodide.asm.wasm": b"python"}


@pytest.fixture(autouse=True)
def _distribution(monkeypatch, host, tmp_path):
    for name, content in PUBLISHED.items():
        write(f"www/{name}", content)
    monkeypatch.setattr(runtime, "PUBLISHED", f"{host}/")
    monkeypatch.setattr(runtime, "SHA256", {name: hashlib.sha256(one).hexdigest() for name, one in PUBLISHED.items()})
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GRADER_RUNTIME", raising=False)


def test_it_is_downloaded_once_and_again_if_the_cache_is_damaged():
    assert runtime.load_runtime() == PUBLISHED
    write(runtime.cache_folder() / "pyodide.mjs", "load")
    assert runtime.load_runtime() == PUBLISHED
    shutil.rmtree("www")
    assert runtime.load_runtime() == PUBLISHED


def test_a_changed_file_is_refused_and_not_kept():
    write("www/pyodide.mjs", "something else")
    with pytest.raises(InputError, match="not the file that was published"):
        runtime.load_runtime()
    assert not Path("cache").exists()


def test_a_failed_download_says_how_to_get_a_copy(host):
    shutil.rmtree("www")
    error = run("export", "--to", "scorm", "--out", "package.zip", fails=True).error
    assert all(text in error for text in ("error 404", f"{host}/pyodide.asm.wasm", "npm install pyodide@", "--runtime"))


def test_a_local_copy_is_checked_too():
    assert runtime.load_runtime(Path("www")) == PUBLISHED
    write("www/pyodide.mjs", "older")
    assert "is not from Pyodide" in run("export", "--to", "web", "--out", "site", "--runtime", "www", fails=True).error
    assert "it has no pyodide.mjs" in run("export", "--to", "web", "--out", "site", "--runtime", ".", fails=True).error
