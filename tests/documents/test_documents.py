import io
import re
import sys
import threading
import zipfile
from pathlib import Path

import pypdfium2
import pytest
import typst
from PIL import Image
from support import THREE_POINTS, files_in, pages, run, spec_text, table, write

from grader.documents import pdf
from grader.problems import kinds

NASTY = '<b>#panic("x") $a$ `y` \\ {{ 7*7 }} &amp;'


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_paper_starts_a_fresh_sheet_and_no_problem_is_split(paper, size):
    run("make", "--seed", "pages", "--copies", 10, "--paper", paper, "--out", "set")
    printed = pages("set/print.pdf")
    starts = [number for number, text in enumerate(printed) if "Give exact answers" in text]
    assert len(starts) == 10
    assert all(start % 2 == 0 for start in starts)
    own = pages("set/students/10.pdf")
    assert own == printed[starts[-1] :][: len(own)]
    assert [sum(word in text for word in ("fit a line", "3a", "3g")) for text in own].count(3) == 1
    with pypdfium2.PdfDocument("set/print.pdf") as document:
        assert {tuple(map(round, page.get_size())) for page in document} == {size}


def test_the_key_shows_the_table_formula_substitution_and_plot(week):
    key = (week / "teacher/key.html").read_text(encoding="utf-8")
    text = re.sub(r"<style>.*</style>|<[^>]+>|\s", "", key, flags=re.DOTALL)
    assert "23/38" in text
    assert "Σ22914" in text
    assert "m=nΣxy−ΣxΣynΣx2−(Σx)2=3×9−2×23×14−22=2338≈0.6053" in text
    assert key.count("<svg") == 3


def test_pages_load_nothing_from_elsewhere():
    run("demo")
    for name, content in files_in("grader-demo").items():
        if name.endswith(".html"):
            assert not re.search(rb"<script|<link|src=|url\(|@import", content), name


def test_users_text_stays_text():
    write("roster.csv", table(["id", "name"], ["s1", NASTY], ["=1+1", "@SUM(A1)"]))
    write("spec.toml", spec_text(THREE_POINTS | {"ask": ["slope"], "text": NASTY, "y_name": NASTY}, title=NASTY))
    run("make", "spec.toml", "--roster", "roster.csv", "--out", "set")
    run("grade", "set", write("a.csv", table(["id", "1a"], ["s1", NASTY + "\x1b[2J"], ["'=1+1", "0.61"])))
    stem = "b panic x a y 7 7 amp (s1)"
    for name in (f"students/{stem}", f"feedback/{stem}", "teacher/key"):
        assert "".join(pages(f"set/{name}.pdf")).count(NASTY) >= 2
        page = Path(f"set/{name}.html").read_text(encoding="utf-8")
        assert "<b>#panic" not in page
        assert "&lt;b&gt;#panic" in page
    assert "<b>#panic" not in Path("set/teacher/report.html").read_text(encoding="utf-8")
    assert "'=1+1,'@SUM(A1),,1,1,marked" in Path("set/results.csv").read_text(encoding="utf-8")


def test_a_missing_font_is_named(monkeypatch):
    monkeypatch.setattr(pdf, "_THREAD", threading.local())
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    write("roster.csv", "id,name\n1,Иван Ñandú Ψ\n2,李明\n3,प्रिया\n")
    warnings = run("make", "--kinds", "slope", "--roster", "roster.csv", "--out", "set").warnings
    assert re.findall(r"Noto Sans \w+", warnings) == ["Noto Sans CJK", "Noto Sans Devanagari"]
    assert "Иван Ñandú" in pages("set/students/Иван Ñandú Ψ (1).pdf")[0]


def test_solutions_can_be_held_back_until_released(week):
    answers = write("a.csv", "id,1a\ns2,38/23\n")
    for options, is_shown in (([], True), (["--no-solutions"], False), ([], False), (["--solutions"], True)):
        run("grade", "week", answers, *options)
        sheet = (week / "feedback/Bo Li (s2).html").read_text(encoding="utf-8")
        assert "upside down" in sheet
        assert ("23/38" in sheet, "Worked solution" in sheet) == (is_shown, is_shown)


def test_the_report_ranks_mistakes_and_notes_answers_that_fit_another_paper():
    write("roster.csv", table(["id", "name", "section"], *([n, f"Student {n}", "AB"[n % 2]] for n in range(30))))
    run("make", "--roster", "roster.csv", "--seed", "report", "--out", "set", "--format", "html")
    keys = [
        {part["label"]: part["answer"] for p in paper["problems"] for part in p["parts"]}
        for paper in run("key", "set", "--json").json["papers"]
    ]
    typed = [key | ({"1a": f"-({key['1a']})"} if n < 4 else {"2a": "12345"}) for n, key in enumerate(keys)]
    typed[9] = keys[20]
    run("grade", "set", write("a.csv", table(["id", *keys[0]], *([n, *row.values()] for n, row in enumerate(typed)))))
    report = Path("set/teacher/report.html").read_text(encoding="utf-8")
    assert re.search(r"4&nbsp;of&nbsp;30.*\n.*a sign is lost.*Student 0 \(1a\); Student 1", report, re.DOTALL)
    assert re.findall(r"answers from (.*?) to .* issued to (.*?)\.", report) == [("Student 9 (9)", "Student 20 (20)")]
    assert "By section" in report


def test_every_kind_renders_in_every_format():
    run("make", "--kinds", ",".join(kinds.names()), "--copies", 1, "--out", "set", "--format", "html,pdf,docx,latex")
    assert f"({len(kinds.names())}a)" in "".join(pages("set/teacher/key.pdf"))
    for name in ("students/1", "teacher/key"):
        word = zipfile.ZipFile(io.BytesIO(Path(f"set/{name}.docx").read_bytes()))
        assert b"<m:oMath" in word.read("word/document.xml")
        assert any(member.endswith(".png") for member in word.namelist())
        latex = Path(f"set/{name}.tex").read_text(encoding="utf-8")
        assert r"\frac{" in latex
        figures = re.findall(r"figures/[\w-]+\.png", latex)
        assert {Image.open(Path("set", name).parent / figure).width for figure in figures} == {600}


def test_editable_output_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    assert "pip install" in run("make", "--copies", 1, "--out", "set", "--format", "docx", fails=True).error
    assert not Path("set").exists()
