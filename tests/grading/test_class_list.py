"""Correcting the class list of a folder, and making into it again."""

from pathlib import Path

from conftest import ROSTER
from support import files_in, run, spec_text, write


def scores(*rows):
    files = [write("a.csv", "\n".join(["id,1a,1b", *rows]))] if rows else []
    return {student["id"]: student["score"] for student in run("grade", "week", *files, "--json").json["students"]}


def listed():
    return {student["id"]: student for student in run("students", "list", "week", "--json").json}


def make_again(roster, *more, **options):
    return run(
        "make", "week", "--roster", write("new.csv", roster), "--out", "week", "--format", "html", *more, **options
    )


def test_an_edited_student_keeps_their_marks_and_their_old_id_still_finds_them(week):
    scores("s2,0.61,")
    run(
        "students",
        "edit",
        "week",
        "s2",
        "--id",
        "t2",
        "--name",
        "Bo Lee",
        "--email",
        "lee@example.edu",
        "--section",
        "C",
    )
    assert listed()["t2"] == {
        "id": "t2",
        "name": "Bo Lee",
        "email": "lee@example.edu",
        "section": "C",
        "removed": False,
    }
    assert "Bo Lee" in (week / "feedback/Bo Lee (t2).html").read_text(encoding="utf-8")
    assert not list(week.rglob("s2.*"))
    assert scores("s2,0.61,0.26")["t2"] == 2
    run("undo", "week", run("history", "week", "--json").json[1]["id"])
    assert (listed()["s2"]["name"], scores()["s2"]) == ("Bo Li", 2)


def test_the_printed_id_outlives_the_undoing_of_one_of_two_changes(week):
    run("students", "edit", "week", "s2", "--id", "t2")
    run("students", "edit", "week", "t2", "--id", "u2")
    run("undo", "week", run("history", "week", "--json").json[0]["id"])
    assert scores("s2,0.61,")["u2"] == 1


def test_two_students_cannot_share_an_id(week):
    assert "same id" in run("students", "edit", "week", "s2", "--id", "S3", fails=True).error
    assert "already" in run("students", "add", "week", "s3", fails=True).error


def test_an_added_student_gets_a_paper_and_the_row_that_was_waiting(week):
    scores("s4,0.61,")
    run("students", "add", "week", "s4", "--name", "Di Wu")
    assert (week / "students/Di Wu (s4).html").exists()
    assert scores()["s4"] == 1


def test_a_removed_student_comes_back_with_their_marks(week):
    scores("s2,9,8", "s3,9,")
    run("grade", "week", write("b.csv", "id,1a,1b\ns2,0.61,0.26"))
    assert "2 → no mark" in run("students", "remove", "week", "s2").out
    assert "removed" in run("students", "list", "week").out
    assert scores("s2,9,8", "s3,0.61,") == {"007": None, "s3": 1}
    run("students", "restore", "week", "bo@example.edu")
    assert scores()["s2"] == 2


def test_a_changed_list_is_shown_and_applied_but_removes_nobody(week):
    made = make_again("id,name,section\n7,Ana Ruiz,B\ns2,Zed Quill,A\ns4,Di Wu,A\n")
    for line in ("section 'A' → 'B'", "Added Di Wu (s4)", "still in the class: Cy Oke (s3)"):
        assert line in made.out
    assert "The id s2 was Bo Li's, but this list gives it to Zed Quill" in made.warnings
    assert list(listed()) == ["007", "s2", "s3", "s4"]
    run("undo", "week")
    assert (listed()["s2"]["name"], list(scores())) == ("Bo Li", ["007", "s2", "s3"])


def test_a_late_sibling_who_shares_an_email_gets_a_paper(week):
    make_again("id,name,email\ns4,Di Li,bo@example.edu\n")
    make_again(ROSTER + "s5,Ed Li,bo@example.edu,A\n")
    assert [paper["name"] for paper in run("key", "week", "--json").json["papers"]][1:] == [
        "Bo Li",
        "Cy Oke",
        "Di Li",
        "Ed Li",
    ]


def test_making_from_a_folder_uses_the_bank_that_is_given(week):
    write("mine/wording.toml", '[sheet]\nname = "Nombre"\n')
    run("make", "week", "--bank", "mine", "--copies", 1, "--out", "new", "--format", "html")
    assert "Nombre" in Path("new/students/1.html").read_text(encoding="utf-8")
    assert "different spec or bank" in make_again(ROSTER, "--bank", "mine", fails=True).error


def test_a_retry_with_choice_parts_can_be_made_again():
    run("make", write("spec.toml", spec_text({"kind": "interpret"})), "--copies", 2, "--out", "set", "--format", "html")
    retry = ("make", "--retry", "set", "--out", "retry", "--format", "html")
    run(*retry)
    before = files_in("retry")
    assert b"options" in before["teacher/papers.json"]
    run(*retry)
    assert files_in("retry") == before
    run("students", "add", "set", "3")
    run(*retry)
    assert files_in("retry/students").keys() == {"1.html", "2.html", "3.html"}
