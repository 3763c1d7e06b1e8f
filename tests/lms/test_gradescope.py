"""Runs the autograder's own scripts in a scratch copy of Gradescope's layout, with no library installed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import run, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts need bash")


@pytest.fixture
def autograde(week):
    run("export", "week", "--to", "gradescope", "--out", "autograder.zip")
    with zipfile.ZipFile("autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall("autograder/source")
    shutil.copy("autograder/source/run_autograder", "autograder")
    python = os.environ.get("GRADESCOPE_PYTHON", sys.executable)  # 3.10, where .ci/run finds it
    write("bin/python3", f'#!/bin/sh\nexec "{python}" -S -E "$@"\n').chmod(0o755)
    environment = {"PATH": f"{Path('bin').absolute()}:/usr/bin:/bin"}
    subprocess.run(["bash", "autograder/source/setup.sh"], env=environment, check=True)

    def submit(content, name="answers.txt", **user):
        write("autograder/submission_metadata.json", json.dumps({"users": [{"id": 7, "name": "Someone", **user}]}))
        write(f"autograder/submission/{name}", content)
        subprocess.run(["bash", "autograder/run_autograder"], env=environment, check=True)
        return json.loads(Path("autograder/results/results.json").read_text())

    return submit


@pytest.mark.parametrize(
    "content",
    [
        "1a = 23/38\n1b: b = 0,26\n",
        "My answers\r\n1A) 23÷38\r\n1b 5⁄19".encode("utf-16"),
        "id,1a,1b\ns2,23/38,0.26\n",
        'part,answer\n1a,"0,61"\n1b,0.26\n',
    ],
    ids=range(4),
)
def test_right_answers_in_any_layout(autograde, content):
    assert autograde(content, email="BO@example.edu")["score"] == 2


def test_the_full_marker_runs_and_gives_no_answer_away(autograde):
    results = autograde("1a = 38/23\n1b = -0.43\n", email="other@elsewhere.org", sid="s2")
    assert [(test["score"], test["status"], test["output_format"]) for test in results["tests"]] == [
        (0, "failed", "text"),
        (1, "passed", "text"),
    ]
    assert "upside down" in results["tests"][0]["output"]
    assert "23/38" not in json.dumps(results)


def test_an_unknown_submitter_or_an_empty_file_is_told_why(autograde):
    assert "No paper was found" in autograde("id = 7\n1a = 0.61", email="other@elsewhere.org")["output"]
    assert "No answers were found" in autograde("hello", email="bo@example.edu")["output"]
