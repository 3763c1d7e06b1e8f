"""Parts that await the teacher, in a folder."""

import csv
import io
import json
import zipfile

import pytest
from support import run, table, write

from grader.grading import analysis
from grader.grading.papers import retries
from grader.grading.tally import tally_of
from grader.lms import autograder
from grader.lms.gradescope import autograder_zip
from grader.marking.feedback import tone, verdict_words
from grader.storing.folder import Folder

SPEC = """[[problems]]
kind = "line"
x = [1, -2, 3]
y = [1, -1, 2]
ask = ["slope", "comment"]
parts = [{name = "comment", prompt = "Comment on the fit.", answer = "The points lie close to the line."}]
"""
ANSWERS = [["id", "1a", "1b"], ["1", "23/38", "=good,\nI think"], ["2", "9", ""]]


@pytest.fixture
def folder(tmp_path):
    run("make", write(tmp_path / "s.toml", SPEC), "--copies", 3, "--format", "html", "--out", tmp_path / "w")
    run("grade", tmp_path / "w", write(tmp_path / "a.csv", table(*ANSWERS)))
    return tmp_path / "w"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(folder, *scores):
    marked = [row | {"1b score": score} for row, score in zip(rows(folder / "to-mark.csv"), scores, strict=True)]
    return write(folder / "to-mark.csv", table(marked[0], *(row.values() for row in marked)))


def cells(folder):
    return [(row["score"], row["status"], row["1b"]) for row in rows(folder / "results.csv")]


def test_an_awaiting_part_is_never_a_zero(folder):
    students = run("grade", folder, "--json").json["students"]
    assert [(s["score"], s["awaiting"]) for s in students] == [(1, ["1b"]), (0, ["1b"]), (None, [])]
    assert [(s["parts"][1]["status"], s["parts"][1]["score"]) for s in students[:2]] == [("awaiting", None)] * 2
    assert cells(folder) == [("1", "awaiting", "awaiting"), ("0", "awaiting", "awaiting"), ("", "absent", "")]
    assert "1 / 2 so far; awaiting 1b" in run("grade", folder).out
    record = Folder(folder).record()
    tallies = [tally_of(record.assignment, student) for student in record.marks.present]
    assert analysis.spread(tallies).mean == 50  # 1 of 1, and 0 of 1
    assert [part.is_marked for part in analysis.part_success(tallies)] == [True, False]
    assert [paper.key for paper in retries(record, "again").papers] == ["2", "3"]


def test_a_table_of_scores_is_one_entry_and_is_undone_in_one_step(folder):
    path, before = filled(folder, "0,5", "0"), cells(folder)
    typed = path.read_bytes()
    assert "Saved: 2" in run("scores", folder, path).out
    assert "Saved: 0" in run("scores", folder, path).out
    assert cells(folder)[:2] == [("1.5", "marked", "0.5"), ("0", "marked", "0")]
    assert [entry["kind"] for entry in run("history", folder, "--json").json] == ["upload", "ruling"]
    assert "0.5 → awaiting" in run("undo", folder).out
    assert (cells(folder), path.read_bytes()) == (before, typed)
    assert [row["1b score"] for row in rows(folder / "to-mark-2.csv")] == ["", ""]


def test_a_score_does_not_land_on_a_changed_answer(folder):
    path = filled(folder, "1", "0.5")
    run("grade", folder, write(folder / "late.csv", "id,1b\n1,It is poor\n"))
    assert "row 2, 1: not saved" in run("scores", folder, path).warnings
    assert [cell[2] for cell in cells(folder)] == ["awaiting", "0.5", ""]


def test_a_teachers_own_table_read_again_does_not_score_a_later_answer(folder):
    path = write(folder / "own.csv", "id,1b score\n1,1\n")
    run("scores", folder, path)
    run("grade", folder, write(folder / "late.csv", "id,1b\n1,It is poor\n"))
    assert "not saved" in run("scores", folder, path).warnings
    assert cells(folder)[0] == ("1", "awaiting", "awaiting")


@pytest.mark.parametrize(
    ("command", "text", "why"),
    [
        ("scores", "id,1b score\n1,1\n2,3\n", "row 3, 2: the score for part 1b must be from 0 to 1"),
        ("scores", "id,1b score\n1,1/2\n", "row 2, 1: '1/2' is not a score"),
        ("scores", "id,1b score\n1,0,5\n", "row 2: it has more cells"),
        ("scores", "id,1b score\n1,1\n1,0\n", "row 3, 1: an earlier row"),
        ("scores", "id,1b score\n9,1\n", "row 2: no student"),
        ("scores", "id,1b,1b [Score]\n1,Good,1\n", "no header row"),
        ("scores", "Timestamp,id,1b score\n2026-01-01 10:00,1,1\n", "a form's responses"),
        ("grade", "id,1a score\n1,1\n", "grader scores"),
        ("grade", "id,1b,1b comment\n1,Good,Well done\n", "grader scores"),
    ],
)
def test_unusable_tables_change_nothing(folder, command, text, why):
    before = cells(folder)
    assert why in run(command, folder, write(folder / "t.csv", text), fails=True).error
    assert cells(folder) == before


def test_an_override_says_that_the_teacher_set_it(folder):
    run("override", folder, "2", "1a", "--score", 1)
    part = run("grade", folder, "--json").json["students"][1]["parts"][0]
    assert (part["status"], part["score"], part["feedback"]) == ("incorrect", 1, "Your teacher set this mark.")
    record = Folder(folder).record()
    _, part, mark = next(record.student("2").parts())
    assert (verdict_words(mark, record.issued.bank.wording), tone(mark, part)) == ("Marked by your teacher", "correct")
    assert "You set 1a to 1" in (folder / "teacher/report.html").read_text()


def test_a_gradebook_waits_unless_asked(folder):
    run("override", folder, "2", "1b", "--score", 1)
    command = (
        "gradebook",
        folder,
        write(folder / "g.csv", "id,Quiz\n1,\n2,\n"),
        "--column",
        "Quiz",
        "--out",
        folder / "o.csv",
    )
    assert "Awaiting your marks" in run(*command).out
    assert [row["Quiz"] for row in rows(folder / "o.csv")] == ["", "1"]
    run(*command, "--incomplete")
    assert [row["Quiz"] for row in rows(folder / "o.csv")] == ["1", "1"]


def test_gradescope_gives_an_awaiting_part_no_score(folder):
    zipfile.ZipFile(io.BytesIO(autograder_zip(Folder(folder).record().assignment))).extractall(folder / "source")
    write(folder / "submission/a.txt", "id = 1\n1a = 23/38\n1b = Close\n")
    write(folder / "submission_metadata.json", json.dumps({"users": []}))
    results = autograder.results(folder)
    assert [test.get("score") for test in results["tests"]] == [1, None]
    assert "Awaiting your teacher: 1b" in results["output"]


@pytest.mark.parametrize("setting", ["", "solutions = true\n"])
def test_check_has_the_model_answer_only_if_the_spec_allows_it(tmp_path, setting):
    spec = write(tmp_path / "s.toml", setting + SPEC)
    run("make", spec, "--copies", 1, "--format", "html", "--self-check", "--out", tmp_path / "w")
    paper = tmp_path / "w/students/1.paper"
    said = run("check", paper, stdin="23/38\nClose\n").out
    assert "Score: 1 / 1\nAwaiting your teacher: 1b" in said
    assert ("lie close" in said) == ("lie close" in paper.read_text()) == bool(setting)
