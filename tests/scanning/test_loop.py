"""From the copier to the marks: the command, the history, and the page for checking boxes."""

import errno
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from unittest.mock import patch
from urllib.request import urlopen

import numpy as np
import pytest
from browsing import inspect, phone, sign_in
from pen import written
from playwright.sync_api import expect
from running_site import Site
from scanned import Printout, copied, photographed, saved
from support import GRADER, THREE_POINTS, run, spec_text, write

from grader.documents.views import Link
from grader.grading.events import ScannedBox, ScannedPage
from grader.grading.scans import with_page
from grader.grading.standing import Answer, Standing
from grader.jobs.scan_page import ScanPage
from grader.storing.folder import Folder

ROSTER = "id,name\ns1,Ana Ruiz\ns2,Bo Li\ns3,Cy Young\n"
SPEC = spec_text(THREE_POINTS | {"ask": ["slope", "intercept"]}, THREE_POINTS | {"ask": ["drawn_line", "why"]})
SPEC += '[[problems.parts]]\nname = "why"\nprompt = "Is it a good fit?"\nanswer = "Yes: the points lie close."\n'


def issued(spec=SPEC):
    run("make", write("spec.toml", spec), "--roster", write("class.csv", ROSTER), "--seed", "loop", "--out", "set")
    return Folder(Path("set")).record().assignment


def filled_in(assignment, links=None):
    """Ana is right, and leaves problem 2. Bo slips on the slope, draws and explains. Cy hands in nothing."""
    ana, bo = (Printout(assignment, paper, links) for paper in assignment.papers[:2])
    for printout, label, text in ((ana, "1a", "0.61"), (ana, "1b", "0.26"), (bo, "1a", "0.81")):
        for stroke in written(text, Random(label)):
            printout.stroke(label, *(stroke * 0.13 + 10))
    bo.stroke("2a", (60, 170), (290, 40))
    bo.write("2b", "Very close", at=(10, 18))
    dice = np.random.default_rng(1)
    stack = saved(Path("copier.pdf"), *(copied(page, dice) for page in reversed(ana.pages)), resolution=200)
    return [stack[1], *(saved(Path(f"bo-{n}.jpg"), photographed(page, dice))[1] for n, page in enumerate(bo.pages))]


def statuses(result, who):
    return [part["status"] for student in result["students"] if student["id"] == who for part in student["parts"]]


def test_only_right_and_empty_boxes_settle_and_a_scan_counts_once():
    files = filled_in(issued())
    result = run("scan", "set", *files, "--json").json
    assert statuses(result, "s1") == ["correct", "correct", "blank", "blank"]
    assert statuses(result, "s2") == ["awaiting", "blank", "awaiting", "awaiting"]
    assert [(item["student"], item["label"], item["likely"]) for item in result["review"]] == [
        ("s2", "1a", "0.81"),
        ("s2", "2a", ""),
        ("s2", "2b", ""),
    ]
    assert result["students"][2]["absent"]
    assert "no page here that was not read before" in run("scan", "set", *files).out
    assert [entry["kind"] for entry in run("history", "set", "--json").json] == ["scan"]
    run("settle", "set", result["review"][0]["code"], "--ignore")
    assert statuses(run("grade", "set", "--json").json, "s2")[0] == "incorrect"
    assert "data:image/" in next(Path("set/feedback").glob("*s2*.html")).read_text()
    run("undo", "set")
    run("undo", "set")
    assert all(student["absent"] for student in run("grade", "set", "--json").json["students"])


def test_missing_doubled_and_foreign_pages_are_named():
    assignment = issued(SPEC + '[[problems]]\nkind = "slope"\ncount = 2\n')
    pages, dice = Printout(assignment, assignment.papers[0]).pages, np.random.default_rng(2)
    other = assignment._replace(seed="another")
    stack = [pages[0], pages[0], Printout(other, other.papers[0]).pages[0]]
    assert len(pages) == 2
    saved(Path("stack.pdf"), *(copied(page, dice) for page in stack), resolution=200)
    said = run("scan", "set", "stack.pdf").out
    assert "Page 2 of Ana Ruiz (s1) is missing" in said
    assert "stack.pdf, page 2: Page 1 of Ana Ruiz (s1) came twice" in said
    assert re.search(r"stack.pdf, page 3: .*another assignment", said)
    assert "awaiting" in statuses(run("grade", "set", "--json").json, "s1")
    saved(Path("late.png"), copied(pages[1], dice))
    result = run("scan", "set", "late.png", "--json").json
    assert set(statuses(result, "s1")) == {"blank"} and result["students"][0]["absent"]


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    issued()
    monkeypatch.setitem(sys.modules, "grader.scanning.pages", None)
    assert '"scan" extra' in run("scan", "set", "set/print.pdf", fails=True).error


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("Exception during initialization: std::bad_alloc")])
def test_running_out_of_memory_is_named(error, week):
    with patch("grader.scanning.handwriting.Reader", side_effect=error):
        assert "ran out of memory" in run("scan", week, write("a.png", "unread"), fails=True).error


def test_a_box_that_a_full_disk_cannot_take_is_not_said_to_be_saved(week):
    page, full = ScanPage(Folder(week), 0), OSError(errno.ENOSPC, "No space left on device")
    with patch("grader.jobs.folders.note", side_effect=full), urlopen(page.address, b"which=s2&label=1a") as response:
        assert "Nothing was saved. No space left" in response.read().decode()


@pytest.mark.parametrize(
    ("old", "text", "doubt", "kept"),
    [
        (Answer("0.61", "online"), "", "", "0.61"),
        (Answer("0.5", "online"), "0.61", "", "0.61"),
        (Answer("0.61", "a.pdf", 1, (), True, "a.jpg"), "0.67", "to confirm", "0.61"),
        (Answer("0.67", "a.pdf", 1, (), True, "a.jpg", "to confirm"), "0.61", "", "0.61"),
        (Answer("", "a.pdf", 1, (), True, "a.jpg"), "0.9", "to confirm", "0.9"),
    ],
)
def test_a_later_scan_loses_nothing(old, text, doubt, kept):
    page = ScannedPage("digest", "b.pdf", "s1", 1, (("1a",),), (ScannedBox("1a", text, "b.jpg", doubt),))
    assert with_page(Standing({"1a": old}), page)[0].typed == {"1a": kept}


def check_the_boxes(page, name):
    expect(page.get_by_label("It says")).to_have_value("0.81")
    expect(page.locator(".mark")).to_contain_text("Not right")
    expect(page.locator(".handwriting").first).not_to_have_js_property("naturalWidth", 0)
    inspect(page, f"{name}-reading")
    page.keyboard.type("nonsense")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be read")
    expect(page.get_by_label("It says")).to_have_value("nonsense")
    page.get_by_label("It says").fill("0.61")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("1 / 1")
    expect(page.get_by_role("img", name="The right line")).to_be_visible()
    inspect(page, f"{name}-drawing")
    page.keyboard.type("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Yes: the points lie close.")).to_be_visible()
    inspect(page, f"{name}-sentences")
    page.keyboard.type("0,5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No scanned box awaits you")).to_be_visible()
    page.get_by_role("link", name="Show the settled boxes too").click()
    expect(page.locator(".scanned")).to_have_count(2)


def test_a_folders_boxes_are_checked_with_one_command_and_no_account(monkeypatch):
    run("scan", "set", *filled_in(issued()))
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" -c pass %s')
    with subprocess.Popen([*GRADER, "review", "set", "--open"], stdout=subprocess.PIPE, text=True) as command:
        try:
            address = command.stdout.readline().split()[-1]
            with phone() as page:
                assert page.goto(address.rsplit("/", 2)[0] + "/guess/").status == 404
                page.goto(address)
                check_the_boxes(page, "folder")
                page.get_by_role("button", name="Finish").click()
                expect(page.get_by_role("heading", name="Finished")).to_be_visible()
            assert command.wait(120) == 0
        finally:
            command.kill()
    assert "s2,Bo Li,,2.5,4,marked" in Path("set/results.csv").read_text()


def test_the_site_reads_its_own_sheets_and_forgets_the_pictures_with_the_class(tmp_path):
    assignment, site = issued(), Site(tmp_path / "data")
    try:
        teacher = site.first_teacher()
        site.command("publish", "set", "--class", "Stats")
        path, words = "/teacher/assignments/1/", assignment.bank.wording["sheet"]
        links = {
            k: Link.to(row["link"], site.address, row["code"], words) for k, row in teacher.rows(path, "links").items()
        }
        with phone() as page:
            page.goto(site.address + path)
            sign_in(page, teacher)
            page.get_by_label("Scans").set_input_files(filled_in(assignment, links))
            page.get_by_role("button", name="Read scans").click()
            expect(page.get_by_text("Boxes that await you: 3")).to_be_visible(timeout=180_000)
            picture = page.locator(".handwriting").first.get_attribute("src")
            check_the_boxes(page, "site")
        assert teacher.scores(path) == {"s1": "2", "s2": "2.5", "s3": ""}
        assert site.visitor().get(picture).url.path == "/teacher/sign-in"
        site.command("fetch", "set")
        assert Folder(Path("set")).picture(picture.rpartition("/")[2]) == teacher.browser.get(picture).content
        teacher.post("/teacher/classes/1/delete", name="Stats")
        with closing(sqlite3.connect(site.data / "site.sqlite3")) as database:
            assert not database.execute("SELECT 1 FROM web_picture UNION SELECT 1 FROM web_jobfile").fetchall()
    finally:
        site.kill()
