"""Each export comes back byte for byte, apart from the marks."""

import re
from pathlib import Path

import pytest
from support import run, write

from grader.importing.roster import read_roster
from grader.tables.reading import Upload

# <empty|filled> marks each cell that changes.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (51),Week 30 (52),Final Score\r\n"
    ",,,,,Manual Posting,,\r\n"
    "    Points Possible,,,,,10.00,5.00,(read only)\r\n"
    '"Ruiz, Ana",101,007,ana@example.edu,A,<|10>,1.00,5\r\n'
    '"Li, Bo",102,s2,bo@example.edu,A,<3.00|7.5>,,\r\n'
    '"Oke, Cy",103,s3,cy@example.edu,B,4.00,,\r\n'
    '"Else, Someone",7,x9,x@example.edu,B,,,\r\n'
    '"Student, Test",104,,abc123,A,,,\r\n'
)
EXPORTS = {
    "Canvas": (CANVAS, "utf-8"),
    "Canvas with semicolons": (
        "Student;ID;SIS User ID;Section;Week 3 (51)\n    Points Possible;;;;10,00\nRuiz, Aña;101;007;A;EX\nLi, Bo;102;s2;A;<|7,5>\n",
        "utf-8-sig",
    ),
    "Moodle gradebook": (
        '"First name","Last name","ID number","Email address","Assignment: Week 3 (Real)","Course total (Real)"\n'
        "Ana,Ruiz,,ana@example.edu,<-|2>,-\nBo,Li,,BO@example.edu,<-|1.5>,-\nCy,Oke,,cy@example.edu,-,-",
        "utf-8",
    ),
    "Moodle worksheet": (
        'Identifier,"Full name","Email address",Grade,"Maximum grade","Grade can be changed","Last modified (grade)","Feedback comments"\n'
        '"Participant 11","Ana Ruiz",ana@example.edu,<|100>,100.00,Yes,-,<|2 / 2.>\n'
        '"Participant 12","Bo Li",bo@example.edu,<|75>,100.00,Yes,-,'
        '<|"1.5 / 2. 1b: This is the right value, but it is rounded too roughly or cut short.">\n',
        "utf-8-sig",
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Week 3 [Total Pts: 20 Score] |123456"\r\n'
        '"Ruiz"\t"Aña"\t"ana"\t"007"\t"<|20>"\r\n"Li"\t"Bo"\t"bo"\t"s2"\t"<Needs Grading|15>"\r\n',
        "utf-16",
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Week 3 Points Grade \x01Numeric MaxPoints:3 Weight:10\x02,End-of-Line Indicator\r\n"
        "#007,#ana,<|3>,#\r\n#s2,#bo,<|2.25>,#\r\n",
        "cp1252",
    ),
    "Blackboard with two spaces": (
        "Username\tWeek 3  [Total Pts: 1,000 Score] |5\n007\t<|1000>\ns2\t<|750>\n",
        "utf-8",
    ),
    "Moodle worksheet in German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
        'Teilnehmer/in1,Ana Ruiz,ana@example.edu,,"10,00",Nein\nTeilnehmer/in2,Bo Li,bo@example.edu,<|"7,5">,"10,00",Ja\n',
        "utf-8",
    ),
    "Moodle gradebook in French": (
        "Prénom,Nom,Adresse de courriel,Devoir\xa0: Week 3 (Brut),Devoir\xa0: Week 3 (Pourcentage)\n"
        "Ana,Ruiz,ana@example.edu,<-|2>,-\nBo,Li,bo@example.edu,<-|1.5>,-\n",
        "utf-8",
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Week 3\nDate,,,15 May 2026\nPoints,,,50\n"
        "Ruiz,Ana,ana@example.edu,<|50>\nLi,Bo,bo@example.edu,<|37.5>\n",
        "utf-8",
    ),
    "PowerSchool": (
        "Assignment Name:,Week 3,\nPoints Possible:,10.0,\nStudent Num,Student Name,Score\n007,Ana Ruiz,<|10>\ns2,Bo Li,<|7.5>\n",
        "utf-8",
    ),
    "Sakai": ("Student ID;Name;Week 3 [10,0];* Week 3\n007;Ana Ruiz;<|10>;\ns2;Bo Li;<|7,5>;\n", "utf-8"),
    "Schoology": ('Unique User ID,"Week 3 (Max Points: 4, Grading Category: Homework)"\n007,<|4>\ns2,<|3>\n', "utf-8"),
    "Gradescope": ("Name,SID,Week 3,Week 3 - Max Points\nAna Ruiz,007,<|8>,8.0\nBo Li,s2,<|6>,8.0\n", "utf-8"),
}


def form(template, encoding, side):
    return (
        re.sub(r"<([^|>]*)\|([^>]*)>", lambda match: match[side], template).translate({1: "<", 2: ">"}).encode(encoding)
    )


@pytest.fixture
def graded(week):
    run("grade", "week", write("a.csv", "id,1a,1b\n007,0.61,0.26\ns2,0.61,0.3\n"))


@pytest.mark.parametrize("name", EXPORTS)
def test_only_the_marks_change(graded, name):
    run("gradebook", "week", write("export.csv", form(*EXPORTS[name], 1)), "--column", "week 3", "--out", "filled.csv")
    assert Path("filled.csv").read_bytes() == form(*EXPORTS[name], 2)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_works_as_a_roster(name):
    students = read_roster(Upload("export.csv", form(*EXPORTS[name], 1)))
    assert students[1].id.lower() in ("s2", "bo@example.edu")
    assert not any("Test" in student.name or "Points" in student.name for student in students)


def test_whoever_is_left_out_is_listed(graded):
    run("grade", "week", write("b.csv", "id,1a\n007,1 or 2\n"))
    out = run(
        "gradebook", "week", write("export.csv", form(CANVAS, "utf-8", 1)), "--column", "Week 3", "--out", "filled.csv"
    ).out
    assert "not matched to one paper:\n  Else, Someone" in out
    assert "Absent, so left as they were:\n  Cy Oke" in out
    assert "awaiting review, so the mark may change:\n  Ana Ruiz" in out


def test_a_column_that_is_not_there(graded):
    error = run(
        "gradebook",
        "week",
        write("export.csv", form(CANVAS, "utf-8", 1)),
        "--column",
        "Weak 3",
        "--out",
        "filled.csv",
        fails=True,
    ).error
    assert "Did you mean 'Week 3'?" in error
    assert not Path("filled.csv").exists()


def fill(text, *options, fails=False):
    return run(
        "gradebook",
        "week",
        write("export.csv", text),
        "--column",
        "Week 3",
        "--out",
        "filled.csv",
        *options,
        fails=fails,
    )


@pytest.mark.parametrize("shown", ["Percentage", "Prozent", "Letter"])
def test_moodle_takes_only_points(graded, shown):
    assert "only Real ticked" in fill(f"ID number,Quiz: Week 3 ({shown})\n007,-\n", fails=True).error


def test_a_mark_that_is_replaced_is_listed(graded):
    out = fill("id,Week 3\n007,2.00\ns2,2\n").out
    assert "which is replaced:\n  Bo Li (s2): 2 becomes 1.5\n\n" in out


@pytest.mark.parametrize("options", [[], ["--id-column", "Kod"]])
def test_ids_under_an_unknown_heading(graded, options):
    fill("Kod,Week 3\n007,\ns2,\n", *options)
    assert Path("filled.csv").read_bytes() == b"Kod,Week 3\n007,2\ns2,1.5\n"


@pytest.mark.parametrize(
    "command",
    [
        ["export", "week", "--to", "moodle", "--out", "roster.csv"],
        ["export", "spec.toml", "--to", "canvas", "--out", "spec.toml"],
        ["export", "spec.toml", "--to", "scorm", "--out", "roster.csv"],
        ["gradebook", "week", "roster.csv", "--column", "section", "--out", "week/teacher/papers.json"],
    ],
)
def test_out_never_replaces_a_file_of_another_sort(graded, command):
    before = Path(command[-1]).read_bytes()
    assert "would be lost" in run(*command, fails=True).error
    assert Path(command[-1]).read_bytes() == before


def test_the_maximum_is_stated_even_if_no_mark_goes_in(graded):
    write("canvas.csv", 'Student,ID,SIS User ID,Week 3 (51)\n    Points Possible,,,20.00\n"Ruiz, Ana",1,007,EX\n')
    told = run("gradebook", "week", "canvas.csv", "--column", "Week 3", "--out", "filled.csv").out
    assert "with 0 marks" in told and "scaled to 20" in told


def test_the_row_of_maxima_is_found_whichever_side_its_label_is(graded):
    assert "scaled to 20" in fill("Week 3,id,Student\n20,,Points Possible\n,007,Ana Ruiz\n").out
    assert Path("filled.csv").read_text(encoding="utf-8").splitlines()[1:] == ["20,,Points Possible", "20,007,Ana Ruiz"]
