import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import SALES, pages, run, spec_text, table, write

from grader.problems import kinds


def test_the_demo_runs_the_whole_loop_and_can_be_run_again():
    first = run("demo", "--out", "shown").out
    assert "square-confusion" in first
    assert "absent" in first
    for name in ("print.pdf", "teacher/key.pdf", "feedback/Sample student 3 (s3).pdf", "print-feedback.pdf"):
        assert "Sample student 3" in " ".join(pages(Path("shown", name))), name
    assert "s3,Sample student 3," in Path("shown/results.csv").read_text(encoding="utf-8")
    assert "Sample student 3" in Path("shown/teacher/report.html").read_text(encoding="utf-8")
    assert "13 / 13" in run("demo", "--out", "shown").out


def test_the_json_of_key_and_grade():
    hidden = {"kind": "missing-k", "x": [-1, 0, 1, "k"], "y": [0, 2, 4, 5], "slope": 1.7, "intercept": 1.9}
    run(
        "make",
        write("s.toml", spec_text(hidden, SALES | {"ask": ["forecast"]})),
        "--copies",
        1,
        "--out",
        "set",
        "--format",
        "html",
    )
    first, second = run("key", "set", "--json").json["papers"][0]["problems"]
    assert first.items() >= {
        "kind": "missing-k", "x": ["-1", "0", "1", "k"], "y": ["0", "2", "4", "5"], "given": {"slope": "17/10", "intercept": "19/10"},
        "parts": [{"label": "1a", "quantity": "k", "answer": "2", "points": 1}],
    }.items()  # fmt: skip
    assert (second["x"][0], second["given"]) == ("2015", {"at": "2020"})
    assert Path("set/answers.csv").read_bytes() == b"id,1a,2a\r\n1,,\r\n"
    (student,) = run("grade", "set", write("a.csv", "id,1a,2a\n1,k = 2,62\n"), "--json").json["students"]
    assert (student["score"], student["out_of"]) == (1, 2)
    assert (
        student["parts"][1].items()
        >= {
            "label": "2a",
            "typed": "62",
            "read_as": "62",
            "status": "incorrect",
            "score": 0,
            "mistake": "off-by-one",
        }.items()
    )


def test_a_retry_has_fresh_numbers_for_just_the_problems_missed():
    run(
        "make",
        write("s.toml", spec_text({"kind": "slope"}, SALES | {"ask": ["forecast"]})),
        "--copies",
        3,
        "--out",
        "set",
        "--format",
        "html",
    )
    slopes = [paper["problems"][0]["parts"][0]["answer"] for paper in run("key", "set", "--json").json["papers"]]
    run("grade", "set", write("a.csv", table(["id", "1a", "2a"], [1, slopes[0], "53.6"], [2, slopes[1], "9"])))
    run("make", "--retry", "set", "--out", "again", "--format", "html")
    papers = run("key", "again", "--json").json["papers"]
    assert {paper["student"]: [p["kind"] for p in paper["problems"]] for paper in papers} == {
        "2": ["forecast"],
        "3": ["slope", "forecast"],
    }
    assert papers[0]["problems"][0]["y"] != list(map(str, SALES["y"]))
    answer = papers[0]["problems"][0]["parts"][0]["answer"]
    assert run("grade", "again", write("b.csv", f"id,2a\n2,{answer}\n"), "--json").json["students"][0]["score"] == 1
    assert "never replaced" in run("make", "--retry", "set", "--out", "set", fails=True).error


@pytest.fixture
def own_paper(week):
    run("make", "week", "--roster", "roster.csv", "--out", "week", "--format", "html", "--self-check")
    return week / "students/s2.paper"


def test_check_names_the_mistake_without_giving_the_answer(own_paper):
    out = run("check", own_paper, "1a=38/23", "1B=b = -0.43").out
    assert all(
        text in out for text in ("Read as 38/23", "upside down", "follows from your earlier answer", "Score: 1 / 2")
    )
    assert "23/38" not in out
    assert "Score: 2 / 2" in run("check", own_paper, stdin="what\n0.7\n0.61\n0.26\n").out


def test_check_and_help_do_not_load_the_slow_libraries(own_paper):
    for arguments in (["--help"], ["check", str(own_paper), "1a=0.61"], ["grade", "week", "--dry-run", "--json"]):
        imports = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "grader", *arguments], capture_output=True, text=True, check=True
        ).stderr
        assert not {"sympy", "django", "typst", "jinja2"} & {
            line.split("|")[-1].strip() for line in imports.splitlines()
        }


def test_practice_offers_a_hint_another_try_and_the_solution():
    out = run("practice", "slope", "--seed", "p", stdin="1 or 2\n9876\n9877\n\n").out
    assert all(
        text in out
        for text in ("more than one value", "Read as 9876", "Hint", "Try again", "Worked solution", "Score: 0 / 1")
    )
    assert out.count("Find the slope m") == 2


def test_kinds_lists_every_kind():
    assert sorted(kind["name"] for kind in run("kinds", "--json").json) == kinds.names()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("make nothing.toml --copies 1 --out x", "nothing.toml: there is no such file"),
        ("make --roster nothing.csv --out x", "nothing.csv: there is no such file"),
        ("make --out x", "--roster"),
        ("make --copies 999999 --out x", "20,000"),
        ("make --copies 1 --out x --format rtf", "unknown format"),
        ("grade x", "no issued papers"),
        ("practice slop", "Did you mean 'slope'?"),
        ("export --to sakai --out x", "unknown LMS"),
    ],
)
def test_unusable_input(arguments, message):
    assert message in run(*arguments.split(), fails=True).error
    assert not list(Path().iterdir())


def test_a_suggested_command_can_be_pasted_when_the_folder_has_a_space():
    made = run("make", "--kinds", "slope", "--copies", 1, "--format", "html", "--out", "week 1").out
    assert shlex.split(made.partition("answers are in:")[2])[:3] == ["grader", "grade", "week 1"]
    added = run("students", "add", "week 1", "7", "--name", "Late Comer").out
    assert f"To print for Late Comer (7):  {Path('week 1/students/Late Comer (7).html')}" in added
    _, *undo = shlex.split(added.partition("To take that back:")[2].splitlines()[0])
    run(*undo)
    assert [row["removed"] for row in run("students", "list", "week 1", "--json").json] == [False, True]
