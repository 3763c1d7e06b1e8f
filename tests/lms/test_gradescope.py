"""Runs the autograder's own scripts in a scratch copy of Gradescope's layout, with no library installed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import THREE_POINTS, run, spec_text, write

from grader.problems import kinds

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts need bash")


def installed(folder, *options):
    """A function that submits a file, after all those that it has submitted before."""
    run("export", folder, "--to", "gradescope", "--out", "autograder.zip", *options)
    with zipfile.ZipFile("autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall("autograder/source")
    shutil.copy("autograder/source/run_autograder", "autograder")
    python = os.environ.get("GRADESCOPE_PYTHON", sys.executable)  # 3.10, where .ci/run finds it
    write("bin/python3", f'#!/bin/sh\nexec "{python}" -S -E "$@"\n').chmod(0o755)
    environment = {"PATH": f"{Path('bin').absolute()}:/usr/bin:/bin"}
    subprocess.run(["bash", "autograder/source/setup.sh"], env=environment, check=True)

    previous = [{"score": 0, "results": None}]  # one on which the autograder never finished

    def submit(content, name="answers.txt", **user):
        metadata = {"users": [{"id": 7, "name": "Someone", **user}], "previous_submissions": previous[::-1]}
        write("autograder/submission_metadata.json", json.dumps(metadata))
        write(f"autograder/submission/{name}", content)
        subprocess.run(["bash", "autograder/run_autograder"], env=environment, check=True)
        results = json.loads(Path("autograder/results/results.json").read_text())
        previous.append({"score": results["score"], "results": results})
        return results

    return submit


@pytest.fixture
def autograde(week):
    return installed("week")


@pytest.mark.parametrize(
    "content",
    [
        "1a = 23/38\n1b: b = 0,26\n",
        "My answers\r\n1A) 23÷38\r\n1b 5⁄19".encode("utf-16"),
        "id,1a,1b\ns2,23/38,0.26\n",
        'part,answer\n1a,"0,61"\n1b,0.26\n',
        "Timestamp,id,1a,1b\n13/1/2026 9:05 PM,s2,23/38,0.26\n",  # which needs the bundled dateutil
    ],
    ids=range(5),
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


def test_only_a_new_readable_answer_uses_one_of_three_attempts(autograde):
    def sent(text):
        results = autograde(text, email="bo@example.edu")
        return results["score"], results["output"]

    for text in ("1a = 23/38\n1b = 9", "1a = 23/38\n1b = 9", "1b = banana", "hello", "x" * 200_000):
        score, said = sent(text)
        assert score == 1 and "2 of 3 attempts left" in said, text[:20]
    assert "1 of 3 attempts left" in sent("1b = 8")[1]
    assert "finished" in sent("1b = 7")[1]
    score, said = sent("1b = 5/19")
    assert score == 1 and "takes no more answers" in said


def test_an_unreadable_part_buys_no_verdict_on_the_others(autograde):
    results = autograde("1a = 23/38\n1b = banana", email="bo@example.edu")
    assert results["score"] == 0 and "1b could not be read" in results["output"]
    assert "3 of 3 attempts left" in results["output"]


def test_the_limit_can_be_set_and_each_problem_has_its_own():
    slope = THREE_POINTS | {"ask": ["slope"]}
    run("make", write("s.toml", spec_text(slope, slope)), "--copies", 1, "--format", "html", "--out", "set")
    submit = installed("set", "--attempts", 1)
    assert submit("id = 1\n1a = 5")["score"] == 0
    assert [test["score"] for test in submit("id = 1\n1a = 23/38\n2a = 23/38")["tests"]] == [0, 1]
    assert submit("no id, and no answers")["score"] == 1


def test_every_kind_runs_there_and_a_choice_has_one_try():
    own = {"name": "root", "prompt": "Where is y 0?", "formula": "-b / m"}
    spec = spec_text(*({"kind": kind} for kind in kinds.names()), {"kind": "line", "ask": ["slope", "root"]})
    spec += "\n[[problems.parts]]\n" + "".join(f'{key} = "{text}"\n' for key, text in own.items())
    run("make", write("s.toml", spec), "--copies", 1, "--format", "html", "--seed", "s", "--out", "set")
    parts = [part for one in run("key", "set", "--json").json["papers"][0]["problems"] for part in one["parts"]]
    choice = next(part for part in parts if part["answer"] in ("A", "B"))
    submit = installed("set")
    submit(f"id = 1\n{choice['label']} = {'B' if choice['answer'] == 'A' else 'A'}")
    results = submit("id = 1\n" + "\n".join(f"{part['label']} = {part['answer']}" for part in parts))
    assert [test["number"] for test in results["tests"] if test["status"] == "failed"] == [choice["label"]]
    assert "one try" in results["output"]


def test_the_zip_holds_only_what_is_imported_there(autograde):
    source = Path("autograder/source")
    ours = [path.relative_to(source).with_suffix("") for path in source.glob("grader/**/*.py")]
    names = [".".join(path.parts).removesuffix(".__init__") for path in ours]
    script = f"import importlib; [importlib.import_module(name) for name in {names}]"
    subprocess.run([Path("bin/python3").absolute(), "-c", script], cwd=source, check=True)
    assert not {"grader.maths.symbolic", "grader.storing.folder", "grader.problems.kinds.seasonal"} & set(names)
