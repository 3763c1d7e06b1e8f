"""Scans among uploads, rulings and undos. The scans are events made by hand, so no picture is read."""

import pytest
from support import THREE_POINTS, assigned

from grader.grading.events import Attempt, Scan, ScannedBox, ScannedPage
from grader.grading.record import Record
from grader.grading.rulings import override
from grader.grading.scoring import reading_scores
from grader.grading.summaries import answers_csv
from grader.tables.reading import Upload

DRAWN = "(handwritten)"


@pytest.fixture(scope="module")
def empty():
    """1a is the slope, 23/38, and 1b is a drawing."""
    return Record(assigned(THREE_POINTS | {"ask": ["slope", "drawn_line"]}, students=["s1"]))


def scan(name, slope="0.81", doubt="hard to read"):
    boxes = ScannedBox("1a", slope, f"{name}-a.jpg", doubt), ScannedBox("1b", DRAWN, f"{name}-b.jpg", "for you to mark")
    return Scan(name, (ScannedPage(name, name, "s1", 1, (("1a", "1b"),), boxes),))


def scores(record):
    return [None if mark.is_awaiting else mark.score for mark in record.student("s1").marks.values()]


def test_a_score_for_one_drawing_does_not_pass_to_another(empty):
    marked = override(empty.scanning(scan("first")), "s1", "1b", 0)
    undone = marked.undoing(marked.history[0].id)
    other = undone.scanning(scan("second"))
    assert scores(other) == [None, None]
    assert scores(reading_scores(other, Upload("s.csv", b"id,1b score\ns1,0\n")).record) == [None, 0]
    assert scores(override(other, "s1", "1b", comment="Neat")) == [None, None]
    assert scores(undone.scanning(scan("first"))) == scores(undone.undoing(undone.history[-1].id)) == [None, 0]


def test_undoing_a_second_scan_takes_its_drawings_score_away(empty):
    marked = override(empty.scanning(scan("first")).scanning(scan("second")), "s1", "1b", 1)
    assert scores(marked) == [None, 1]
    assert scores(marked.undoing(marked.history[1].id)) == [None, None]


def test_a_drawing_that_comes_after_one_was_marked_is_listed(empty):
    again = override(empty.scanning(scan("first")), "s1", "1b", 0).scanning(scan("second"))
    assert scores(again) == [None, 0]
    assert ["of 1b is kept" in item.message for item in again.marks.review if item.cause == "doubled-page"] == [True]


def test_uploading_the_downloaded_answers_confirms_no_reading(empty):
    scanned = empty.scanning(scan("first"))
    table = answers_csv(scanned.assignment, scanned.marks)
    again = scanned.reading([Upload("answers.csv", table)])
    assert scores(again) == [None, None]
    assert [item.picture for item in again.marks.review] == ["first-a.jpg", "first-b.jpg"]
    assert scores(again.reading([Upload("answers.csv", table.replace(b"0.81", b"0.61"))])) == [1, None]


def test_a_page_that_sends_the_stand_in_back_keeps_the_drawing_and_its_score(empty):
    sent = override(empty.scanning(scan("first")), "s1", "1b", 1).after(Attempt("s1", {"1a": "0.61", "1b": DRAWN}))
    assert scores(sent) == [1, 1]
    assert sent.handwriting(str.encode)("s1", "1b") == b"first-b.jpg"


def test_a_box_that_replaces_a_typed_answer_says_what_was_typed(empty):
    record = empty.after(Attempt("s1", {"1a": "0.61"}))
    for name in ("first", "second"):
        record = record.scanning(scan(name, DRAWN, "there is writing outside the box"))
        assert "the typed answer '0.61'" in record.marks.review[0].message
