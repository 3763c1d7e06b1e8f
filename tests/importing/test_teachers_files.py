"""Rosters and answers as people really save them give the same marks as clean ones."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from support import ROOT, run, table, write

from grader.classroom.students import Directory, Student
from grader.errors import InputError
from grader.importing.roster import read_roster
from grader.tables.reading import Upload

CLEAN = [["id", "1a", "1b"], ["007", "23/38", "0.26"], ["s2", "0,61", "5"]]
SCORES = {"007": 2, "s2": 1, "s3": None}


def graded(*contents, name="answers.csv", dry_run=True):
    files = [write(f"{place}/{name}", content) for place, content in enumerate(contents)]
    return run("grade", "week", *files, "--json", *(["--dry-run"] if dry_run else [])).json


def scores(result):
    return {student["id"]: student["score"] for student in result["students"]}


def workbook(*rows, percent=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Notes"
    book.active.append(["Nothing to see here"])
    sheet = book.create_sheet("Answers")
    for row in rows:
        sheet.append(row)
    if percent:
        sheet[percent].number_format = "0%"
    book.save(content)
    return content.getvalue()


FORMS = {
    "clean": table(*CLEAN),
    "semicolons": table(*CLEAN, separator=";"),
    "tabs in UTF-16": table(*CLEAN, separator="\t").encode("utf-16"),
    "byte-order mark and sep line": ("sep=;\r\n" + table(*CLEAN, separator=";")).encode("utf-8-sig"),
    "Windows-1252": table(["id", "Name", "1a", "1b"], ["007", "Ana Muñoz Peña", "23÷38", "0.26"], ["s2", "Zoë", "0,61", "5"]).encode("cp1252"),
    "titles and empty rows": table(["Week 3, class 1a"], [], ["", "", ""], *CLEAN[:2], [], CLEAN[2], ["", "", ""]),
    "headers": table([" Student_ID ", "Q1(a)", "1B. The intercept", "Comments"], ["7", "23/38", "0.26", "2 late"], ["S2", "0,61", "5", ""]),
    "email": table(["E-mail", "1a", "1b"], ["ANA@example.edu", *CLEAN[1][1:]], ["bo@example.edu", *CLEAN[2][1:]]),
    "unknown id header": table(["Öğrenci", "1a", "1b"], *CLEAN[1:]),
    "a row an answer": table(["id", "part", "answer"], ["007", "1a", "23/38"], ["s2", "1A", "0,61"], ["007", "1b", "0.26"], ["s2", "1b", "5"]),
    "Google Forms": table(
        ["Timestamp", "Username", "Total score", "1a Slope?", "1a Slope? [Score]", "1a Slope? [Feedback]", "1b", "1b [Score]"],
        ["2027/01/02 11:49:31 AM GMT+8", "ana@example.edu", "0.00 / 2", "23/38", "-- / 1", "", "0.26", "0.00 / 1"],
        ["2027/01/02 1:02:03 PM GMT+8", "bo@example.edu", "0.00 / 2", "0,61", "-- / 1", "", "5", "0.00 / 1"],
    ),
    "Microsoft Forms": workbook(
        ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "1a Slope", "Points - 1a Slope", "1b Intercept"],
        [1, datetime.datetime(2027, 1, 2, 9), datetime.datetime(2027, 1, 2, 10), "bo@example.edu", "Bo", 0, 0.6100000000000001, 0, 5],
        [7, datetime.datetime(2027, 1, 2, 9), datetime.datetime(2027, 1, 2, 10), "ana@example.edu", "Ana", 0, 23 / 38, 0, datetime.date(2027, 5, 19)],
    ),
    "Microsoft Forms in German": table(
        ["ID", "Startzeit", "Fertigstellungszeit", "E-Mail", "1a", "1b"],
        ["7", "02.01.27 09:00:00", "02.01.27 09:10:00", "bo@example.edu", "0,61", "5"],
        ["8", "02.01.27 09:00:00", "02.01.27 09:20:00", "ana@example.edu", "23/38", "0,26"],
    ),
    "numbers for ids, and a percent cell": workbook(["id", "1a", "1b"], [7, 0.605, 0.26], ["s2", 0.61, 5], percent="B2"),
    "xls": (ROOT / "tests/fixtures/answers.xls").read_bytes(),
    "ods": (ROOT / "tests/fixtures/answers.ods").read_bytes(),
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gets_the_same_marks(week, form):
    result = graded(FORMS[form])
    assert (scores(result), result["review"]) == (SCORES, [])


def test_several_files_and_later_runs_add_up(week):
    first, second = (
        table(["id", "1a"], ["007", "0.61"], ["s2", "0.61"]),
        table(["id", "1a", "1b"], ["007", "", "0.26"]),
    )
    assert scores(graded(first, second)) == SCORES
    graded(first, dry_run=False)
    assert scores(graded(second, dry_run=False)) == SCORES
    again = graded(second, dry_run=False)
    assert (scores(again), again["students"][0]["submissions"]) == (SCORES, 1)


@pytest.mark.parametrize(
    ("late", "early"),
    [
        ("2027-01-10 09:00", "2027-01-02 09:00"),
        ("46389.5", "46389.25"),
        ("1/13/2027 9:00:00", "1/2/2027 21:00:00"),
        ("13/01/2027 09:00", "02/01/2027 09:00"),
        ("01.02.2027 09:00", "02.01.2027 09:00"),
        ("1/2/2027 1:00 PM", "1/2/2027 11:00 AM"),
    ],
)
def test_the_latest_submission_counts_whatever_the_order_of_rows(week, late, early):
    result = graded(table(["Timestamp", "id", "1a"], [late, "s2", "0.61"], [early, "s2", "9"]), dry_run=False)
    assert (scores(result)["s2"], result["students"][1]["submissions"]) == (1, 2)
    assert "the latest answer to each part counts" in (week / "teacher/report.html").read_text(encoding="utf-8")


def test_dates_that_could_decide_either_way_are_refused(week):
    rows = [["3/4/2027", "s2", "1"], ["4/3/2027", "s2", "2"], ["1/1/2027", "s3", "3"]]
    assert (
        "day or the month first"
        in run("grade", "week", write("a.csv", table(["Timestamp", "id", "1a"], *rows)), fails=True).error
    )


def test_what_cannot_be_marked_is_listed_and_the_rest_is_marked(week):
    result = graded("id,1a,1b,9z\n007,0.61,1 or 2,3\nnobody,1,2,\ns2,0,61,0,26\n")
    assert scores(result) == {"007": 1, "s2": None, "s3": None}
    assert {(item["cause"], item["row"]) for item in result["review"]} == {
        ("unmatched-column", 2), ("unreadable", 2), ("unknown-student", 3), ("too-many-cells", 4)
    }  # fmt: skip


def test_settling_and_overriding_survive_regrading(week):
    answers = "id,1a,1b?,Intercept\n007,0.61 or 0.16,,0.26\nS-2,0.61,,\n".replace("1b?", "note")
    codes = {item["cause"]: item["code"] for item in graded(answers, dry_run=False)["review"]}
    run("settle", "week", codes["unknown-student"], "--as", "s2")
    run("settle", "week", codes["unmatched-column"], "--as", "1b")
    run("settle", "week", codes["unreadable"], "--as", "0.61")
    run("override", "week", "bo@example.edu", "1b", "--score", "0.5", "--comment", "Seen on <paper>")
    result = graded(answers, dry_run=False)
    assert (scores(result), result["review"]) == ({"007": 2, "s2": 1.5, "s3": None}, [])
    assert "Seen on &lt;paper&gt;" in (week / "feedback/Bo Li (s2).html").read_text(encoding="utf-8")
    changed = graded("id,1b\ns2,0.26\n")
    assert (scores(changed)["s2"], changed["review"]) == (2, [])
    run("override", "week", "s2", "1b", "--undo")
    assert scores(graded(answers))["s2"] == 1


def test_correcting_an_id_in_the_file_clears_its_review_item(week):
    assert graded("id,1a\nS-2,0.61\n", dry_run=False)["review"]
    result = graded("id,1a\ns2,0.61\n", dry_run=False)
    assert (scores(result)["s2"], result["review"]) == (1, [])


def test_two_students_are_never_guessed_between():
    directory = Directory([Student("007"), Student("7"), Student("a", aliases=["x@y.z"]), Student("b")])
    assert directory.find(["7"]) == ["007", "7"]
    assert directory.find(["7"], zeros_kept=True) == ["7"]
    assert directory.find(["b", "X@y.z"]) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\ns1,A\nS1,B\n", "rows 2 and 3 have the same id"),
        ("name\nAna\n", "id, email or username"),
        ("id,name\n,Ana\n", "row 2"),
        ("id,name\n", "no students"),
        ("", "empty"),
        ('id,name\ns1,"Ana\ns2,Bo\n', "row 2 has a quotation mark left open"),
        pytest.param("id" + ",x" * 3000, "2,000 columns", id="wide"),
        pytest.param("id\n" + "a\n" * 500_001, "500,000 rows", id="long"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a spreadsheet"),
    ],
)
def test_a_bad_roster_names_the_cause(content, message):
    with pytest.raises(InputError, match=f"class.csv.*{message}"):
        read_roster(Upload("class.csv", content if isinstance(content, bytes) else content.encode()))


def test_a_workbook_that_would_fill_the_memory_is_refused():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "id", 1
    book.save(content)
    with pytest.raises(InputError, match="stray cell"):
        read_roster(Upload("far.xlsx", content.getvalue()))
    bomb = io.BytesIO()
    with (
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(21):
            member.write(bytes(10**7))
    with pytest.raises(InputError, match="unpacks to more"):
        read_roster(Upload("bomb.xlsx", bomb.getvalue()))
