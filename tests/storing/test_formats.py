"""The codec, and the files of each stored format."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import pytest
from support import ROOT, SALES, assigned, files_in, run, write

from grader.classroom.students import Student
from grader.classroom.submission import Submission
from grader.grading import events
from grader.storing.codec import decode, encode
from grader.storing.folder import Folder
from grader.storing.formats import assignment_from, assignment_lines

FIXTURE = ROOT / "tests/fixtures/format-1/folder"
ACTIONS = [
    events.AnswerFile("a.csv", (Submission("a.csv", 2, ("s1",), "Zoë", ("2026-03-05T10:00:00",), {"1a": "½"}),)),
    events.Attempt("s1", {"1a": "2"}),
    events.Ruling("s1", "1a", "", score=0, clears=("read_as",)),
    events.Settlement("d13a7d", events.IGNORE),
    events.ListChange((events.StudentChange("s1", None, Student("s1", aliases=("a@example.edu",)), True),)),
    events.Solutions(False),
    events.Upgrade(2),
    events.Undo("3fa2"),
]


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: type(action).__name__)
def test_an_event_comes_back_with_its_types(action):
    change = events.MarkChange("s1", None, 0, (events.PartChange("1a", ("2", "3"), (1, 0)),))
    event = events.new_event(action)._replace(changes=(change,))
    assert repr(decode(events.Event, json.loads(json.dumps(encode(events.Event, event))))) == repr(event)


def test_papers_come_back_and_loading_changes_nothing_that_it_is_given():
    assignment = assigned(SALES, {"kind": "interpret"}, students=2)
    stored = json.loads("".join(assignment_lines(assignment)))
    untouched = deepcopy(stored)
    assert assignment_from(stored).papers == assignment.papers
    assert stored == untouched


@pytest.fixture
def old():
    return Path(shutil.copytree(FIXTURE, "old"))


def test_format_1_opens_with_the_same_papers_and_reading_writes_nothing(old):
    def contents(papers):
        return [
            [(p["kind"], p["variant"], [part["answer"] for part in p["parts"]]) for p in one["problems"]]
            for one in papers
        ]

    stored = json.loads((old / "teacher/papers.json").read_bytes())["papers"]
    assert contents(run("key", old, "--json").json["papers"]) == contents(stored)
    assert "(undated)" in run("history", old).out
    assert files_in(old) == files_in(FIXTURE)


def test_a_paper_file_of_format_1_is_the_folders_paper(old):
    (own,) = assignment_from(json.loads((old / "students/1.paper").read_bytes())).papers
    assert [p.data for p in own.problems] == [p.data for p in Folder(old).record().papers["1"].problems]


def test_answers_and_rulings_of_format_1_outlive_a_late_student(old):
    stored = json.loads((old / "teacher/results.json").read_bytes())
    run("students", "add", old, "4")
    record = Folder(old).record()
    assert list(record.papers) == ["1", "2", "3", "4"]
    for key, row in zip("123", stored["submissions"], strict=True):
        assert record.inbox.standing(key).typed == row["answers"]
    for key, rulings in stored["overrides"].items():
        for label, ruling in rulings.items():
            assert ruling.items() <= record.student(key).rulings[label]._asdict().items()
    assert record.student("2").marks["1a"].score == 0.5


def test_marks_that_a_new_release_changes_are_listed_once(old):
    one, two = (Folder(old).record().student(key).score for key in "12")
    write(old / "results.csv", f"id,score\n1,{one}\n2,{two + 1}\n")
    (change,) = run("grade", old, "--json").json["changes"]
    assert (change["student"], change["before"], change["after"]) == ("2", two + 1, two)
    assert run("grade", old, "--json").json["changes"] == []
    assert "cannot be undone" in run("undo", old, change["event"], fails=True).error


@pytest.mark.parametrize(("settled", "score", "causes"), [({}, 0, ["answer-changed"]), ({"0937ff": ""}, 0.5, [])])
def test_a_ruling_of_format_1_holds_for_a_later_answer_only_if_the_teacher_let_it_stand(old, settled, score, causes):
    stored = json.loads((old / "teacher/results.json").read_bytes())
    stored["submissions"].append(stored["submissions"][1] | {"source": "b.csv", "answers": {"1a": "99"}})
    stored["settled"] |= settled
    write(old / "teacher/results.json", json.dumps(stored))
    record = Folder(old).record()
    assert record.student("2").marks["1a"].score == score
    assert [item.cause for item in record.marks.review if item.typed == "99"] == causes


def test_format_2_opens_with_the_same_marks_pictures_and_self_check_files():
    fixture = ROOT / "tests/fixtures/format-2"
    folder = Folder(Path(shutil.copytree(fixture / "folder", "kept")))
    students = run("grade", "kept", "--json", "--dry-run").json["students"]
    marks = {s["id"]: {p["label"]: [p["typed"], p["status"], p["score"]] for p in s["parts"]} for s in students}
    assert marks == json.loads((fixture / "marks.json").read_text())
    assert [item["typed"] for item in run("review", "kept", "--json").json] == ["zz", "0.81", "(handwritten)"]
    assert all(map(folder.picture, folder.record().picture_names()))
    assert "Correct" in run("check", "kept/students/s1.paper", "1a=23/38").out
    run("students", "add", "kept", "s5")
    assert list(folder.record().papers) == ["s1", "s2", "s3", "s4", "s5"]
