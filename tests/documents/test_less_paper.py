"""Short feedback, versions, the key's strips, the names of files, and scores from a grid."""

import base64
import io
import re
import shutil
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from support import ROOT, THREE_POINTS, assigned, files_in, pages, run, spec_text, table, write

import grader
from grader.setting.spec import ready_specs
from grader.storing.folder import file_stem

SECOND = {"kind": "line", "x": [1, 2, 4], "y": [2, 3, 8], "ask": ["slope"]}  # the slope is 29/14
TWO = (THREE_POINTS | {"ask": ["slope", "intercept"]}, SECOND)
RIGHT = {"1a": "23/38", "1b": "5/19", "2a": "29/14"}


def picture(kind):
    content = io.BytesIO()
    Image.new("L", (700, 200), 200).save(content, kind)
    return content.getvalue()


def feedback(assignment, *answers, **options):
    marks = [grader.mark(assignment, str(number), typed) for number, typed in enumerate(answers, 1)]
    return dict(grader.render(assignment, "feedback", "html,pdf", marks=marks, **options))


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def keys_of(folder):
    papers = run("key", folder, "--json").json["papers"]
    return [(p.get("version"), {k["label"]: k["answer"] for q in p["problems"] for k in q["parts"]}) for p in papers]


@pytest.mark.parametrize("spec", ready_specs())
def test_one_slip_takes_two_pages_at_most(spec):
    assignment, scan = grader.make(spec, 1, seed="slip"), picture("JPEG")
    (paper,) = assignment.papers
    right = {part.label: part.answer for part in paper.parts}
    marks = [grader.mark(assignment, "1", right | {one.parts[0].label: "98765"}) for one in paper.problems]
    *sheets, _ = grader.render(assignment, "feedback", "pdf", marks=marks, pictures=lambda key, label: scan)
    assert len(sheets) == len(paper.problems)
    assert max(len(pages(sheet.content)) for sheet in sheets) <= 2


def test_working_is_only_for_problems_that_lost_marks():
    assignment, slip = assigned(*TWO), RIGHT | {"2a": "7"}
    for options, solutions in (({}, 1), ({"feedback": "full"}, 2), ({"feedback": "full", "solutions": False}, 0)):
        files = feedback(assignment, slip, **options)
        for text in (files["feedback/1.html"].decode(), "".join(pages(files["feedback/1.pdf"]))):
            assert (text.count("Worked solution"), "29/14" in text) == (solutions, bool(solutions))
        assert "1a 1 / 1 1b 1 / 1 2a 0 / 1" in pages(files["feedback/1.pdf"])[0]
    assert feedback(assigned(*TWO, feedback="full"), RIGHT)["feedback/1.html"].count(b"Worked solution") == 2


def test_full_marks_share_sheets_whose_backs_are_blank():
    printed = pages(feedback(assigned(*TWO, students=15), *[RIGHT] * 14, RIGHT | {"2a": "7"})["print-feedback.pdf"])
    assert [bool(text) for text in printed] == [True, False] * 3
    assert re.findall(r"ID (\d+) 3 / 3", " ".join(printed[2:])) == [str(number) for number in range(1, 15)]


def test_the_length_is_remembered_and_a_comment_is_never_left_out(week):
    answers = write("a.csv", "id,1a,1b\ns2,23/38,5/19\n")
    for options, is_full in (([], False), (["--feedback", "full"], True), ([], True), (["--feedback", "short"], False)):
        run("grade", "week", answers, *options)
        assert (b"Worked solution" in (week / "feedback/Bo Li (s2).html").read_bytes()) == is_full
    assert "short" in run("grade", "week", "--feedback", "long", fails=True).error
    run("override", "week", "s2", "1a", "--comment", "Neat work")
    run("grade", "week", "--format", "pdf")
    assert "Neat work" in pages(week / "print-feedback.pdf")[0]


def test_a_score_that_awaits_the_teacher_says_so_far():
    written = {"ask": ["slope", "why"], "parts": [{"name": "why", "prompt": "Why?", "answer": "The model answer."}]}
    files = feedback(assigned(THREE_POINTS | written), {"1a": "23/38", "1b": "Because"})
    for text in (
        files["feedback/1.html"].decode(),
        *pages(files["feedback/1.pdf"]),
        pages(files["print-feedback.pdf"])[0],
    ):
        assert "1 / 2 so far" in text and "The model answer." not in text


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_handwriting_stands_beside_its_reading(kind):
    scans = {("1", "2a"): picture(kind)}
    files = feedback(assigned(*TWO), {"2a": "7"}, pictures=lambda *place: scans.get(place))
    page = files["feedback/1.html"].decode()
    assert re.findall(r'src="data:image/(\w+);base64,([^"]+)"', page) == [
        (kind.lower(), base64.b64encode(picture(kind)).decode())
    ]
    assert "You typed" not in page
    assert "You wrote Read as 7" in " ".join(pages(files["feedback/1.pdf"]))
    with pypdfium2.PdfDocument(files["feedback/1.pdf"]) as document:
        drawn = [one for page in document for one in page.get_objects() if isinstance(one, pypdfium2.PdfImage)]
        assert [one.get_px_size() for one in drawn] == [(700, 200)]


def test_versions_are_dealt_in_turn_and_a_late_student_gets_the_next():
    run("make", "--kinds", "slope,forecast", "--copies", 2, "--versions", 3, "--seed", "deal", "--out", "set")
    run("make", "set", "--copies", 7, "--out", "set")
    keys = keys_of("set")
    assert "".join(letter for letter, _ in keys) == "ABCABCA"
    assert keys[:4] == keys[3:] and len({str(key) for _, key in keys}) == 3
    run("make", "--kinds", "slope,forecast", "--copies", 7, "--versions", 3, "--seed", "deal", "--out", "same")
    assert keys_of("same") == keys
    assert "Version B" in pages("set/students/5.pdf")[0] and b"Version B" in Path("set/students/5.html").read_bytes()
    strips, *solutions = pages("set/teacher/key.pdf")
    assert re.findall(r"Version (\w) 1a", strips) == list("ABC") and "Version A: 1, 4, 7" in strips
    assert re.findall(r"^Version (\w) Teacher", "\n".join(solutions), re.MULTILINE) == list("ABC")
    assert Path("set/teacher/key.html").read_bytes().count(b"<article") == 3
    for count in (0, 27):
        assert "from 1 to 26" in run("make", "--copies", 2, "--versions", count, "--out", "bad", fails=True).error


def test_the_report_names_a_version_and_a_retry_has_none():
    run("make", "--copies", 60, "--versions", 3, "--seed", "deal", "--out", "set", "--format", "html")
    typed = [key for _, key in keys_of("set")]
    typed[0] = typed[3] = typed[1]
    run("grade", "set", write("a.csv", table(["id", *typed[0]], *([n, *t.values()] for n, t in enumerate(typed, 1)))))
    report = Path("set/teacher/report.html").read_text(encoding="utf-8")
    assert re.findall(r"answers from (\d+) to .* fit (version \w)", report) == [("1", "version B"), ("4", "version B")]
    run("make", "--retry", "set", "--out", "again", "--format", "html")
    first, second = keys_of("again")
    assert first[0] is None and first != second


def test_the_key_starts_with_a_strip_for_each_student():
    (key,) = grader.render(assigned(*TWO, students=["p", "q"]), "key", "pdf")
    strip = "1a 0.61 (23/38) 1b 0.26 (5/19) 2a 2.07 (29/14)"
    assert pages(key.content)[0].endswith(f"p {strip} q {strip}")


def test_a_name_is_safe_in_a_file_name():
    assert file_stem("007", "Ruiz, Ana") == "Ruiz Ana (007)"
    assert file_stem("1", "प्रिया O'Neil") == "प्रिया O'Neil (1)"
    assert file_stem("1", '../\\:*?"<>|') == "1"
    assert len(file_stem("1", "李" * 200).encode()) < 110
    assert file_stem("1", "Ana") != file_stem("Ana (1)")


def test_files_follow_a_name_and_none_is_doubled_or_lost():
    write("roster.csv", "id,name\n1,Ana\n2,\n")
    run("make", "--kinds", "slope", "--roster", "roster.csv", "--out", "set", "--format", "html", "--self-check")
    run("grade", "set", write("a.csv", "id,1a\n1,5\n"))
    for folder in ("students", "feedback"):
        Path("set", folder, "Ana (1).html").rename(Path("set", folder, "1.html"))
    write("set/students/1.docx", "edited")
    run("students", "edit", "set", "1", "--name", "Anna")
    run("students", "edit", "set", "1", "--name", "Hannah")
    assert [name for name in names_in("set/students") if "1" in name] == [
        "1.paper",
        "Hannah (1).docx",
        "Hannah (1).html",
    ]
    assert Path("set/students/Hannah (1).docx").read_text() == "edited"
    assert names_in("set/feedback") == ["Hannah (1).html"]


def test_a_folder_of_the_first_format_gets_no_second_copy():
    shutil.copytree(next((ROOT / "tests/fixtures/format-1").glob("*/teacher")).parent, "old")
    run("students", "edit", "old", "1", "--name", "Ana")
    assert "students/Ana (1).html" in files_in("old")
    assert not {"students/1.html", "feedback/1.html"} & files_in("old").keys()


@pytest.fixture
def issued():
    run("make", write("spec.toml", spec_text(*TWO)), "--copies", 2, "--out", "set", "--format", "html")


@pytest.mark.usefixtures("issued")
@pytest.mark.parametrize(
    "grid",
    [
        "id,1a,1b,2a\n1,1,0.5,0\n2,1,1,1\n",
        "Marks for Friday\nid,Q1(a),Q1(b),Q1,Q2,Total\n1,1,0.5,1.5,0,1.5\n2,1,1,2,1,3\n",
        "id,1a,1b,2a\n1,1.00E+00,5.00E-01,0\n2,1,1,1\n",
        "id;1a;1b;2 total\n1;1;0,5;0\n2;1;1;1\n",
    ],
)
def test_scores_from_a_plain_grid(grid):
    assert "Saved: 6." in run("scores", "set", write("grid.csv", grid)).out
    assert [student["score"] for student in run("grade", "set", "--json").json["students"]] == [1.5, 3]


@pytest.mark.usefixtures("issued")
def test_the_empty_grid_is_only_for_scores_and_is_never_overwritten():
    filled = write("set/scores.csv", Path("set/scores.csv").read_bytes().replace(b"1,,,,", b"1,,1,0,1")).read_bytes()
    assert "is for your marking" in run("grade", "set", "set/scores.csv", fails=True).error
    assert "Saved: 3." in run("scores", "set", "set/scores.csv").out
    run("students", "add", "set", "3")
    assert Path("set/scores.csv").read_bytes() == filled and Path("set/scores-late-3.csv").exists()
    assert "grader wrote" in run("scores", "set", "set/results.csv", fails=True).error
    for grid, cause in (
        ("id,1,2\n1,1,1\n", "1a, 1b"),
        ("id,1a\n1,23/38\n", "not a score"),
        ("id,1a,9z\n1,1,1\n", "9z"),
    ):
        assert cause in run("scores", "set", write("grid.csv", grid), fails=True).error
