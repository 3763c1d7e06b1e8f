"""A self-check file shows no key to someone who opens it in an editor, and still marks."""

import json
from pathlib import Path

import pytest
from support import run, spec_text, write

import grader
from grader.errors import InputError
from grader.problems.sealing import sealed, unsealed
from grader.storing.formats import assignment_from

OWN = {"name": "doubled", "prompt": "Twice the slope", "formula": "2 * slope"}


def test_a_file_holds_only_the_questions_in_the_clear_and_still_marks():
    write("spec.toml", spec_text({"kind": "interpret"}, {"kind": "two-lines"}))
    run(
        "make",
        "spec.toml",
        "--roster",
        write("class.csv", "id\ns1\n"),
        "--out",
        "set",
        "--self-check",
        "--format",
        "html",
    )
    for problem in json.loads(Path("set/students/s1.paper").read_text())["papers"][0]["problems"]:
        assert not (problem["variant"] or problem["data"] or problem.get("keys"))
        assert all(part.keys() <= {"label", "quantity", "prompt", "points", "unit"} for part in problem["parts"])
    paper = assignment_from(json.loads(Path("set/teacher/papers.json").read_text())).papers[0]
    right = [f"{part.label}={part.answer}" for part in paper.parts]
    assert f"Score: {paper.points} / {paper.points}" in run("check", "set/students/s1.paper", *right).out
    wrong = "B" if paper.parts[0].answer == "A" else "A"
    assert "Score: 0 / 1" in run("check", "set/students/s1.paper", f"1a={wrong}").out


def test_a_seal_gives_back_the_problem_and_notices_damage():
    spec = {"problems": [{"kind": "line", "ask": ["slope", "doubled", "cause"], "parts": [OWN]}, {"kind": "missing-k"}]}
    for problem in grader.make(spec, seed="1").papers[0].problems:
        closed = sealed(problem)
        assert "2 * slope" not in repr(closed)
        assert unsealed(closed) == problem.without_keys()
        with pytest.raises(InputError, match="damaged"):
            unsealed(closed._replace(seal=closed.seal[:-8]))
