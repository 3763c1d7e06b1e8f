"""Marking a column at a time on the site."""

import re

from lms_user import paper_of, placed
from running_site import eventually, submit, text_of

SPEC = """[[problems]]
kind = "line"
x = [1, -2, 3]
y = [1, -1, 2]
ask = ["slope", "comment"]
parts = [{name = "comment", prompt = "Comment on the fit.", answer = "The points lie close to the line."}]
"""


def scores(teacher, assignment):
    return [row["1b"] for row in teacher.rows(assignment, "marks").values()]


def test_a_written_answer_costs_no_attempt_and_does_not_keep_a_problem_open(teacher):
    link = teacher.rows(teacher.assign(spec=SPEC), "links")["s1"]["link"]
    assert "3 attempts left" in submit(link, b="Close").text
    assert "2 attempts left" in submit(link, a="9", b="Close").text
    assert "2 attempts left" in submit(link, a="9", b="Very close").text
    assert "Submit problem" not in submit(link, a="23/38", b="Very close").text


def test_a_stale_row_is_refused_by_name_and_the_rest_are_one_entry(teacher):
    assignment = teacher.assign(spec=SPEC)
    teacher.upload(assignment, "id,1a,1b\ns1,9,Close\ns2,9,Far\n")
    assert "Mark 1b 2 awaiting" in text_of(teacher.browser.get(assignment))
    page = teacher.browser.get(assignment + "parts/1b")
    assert "The points lie close" in page.text
    ana, bo = re.findall(r' name="(score-\d+)"', page.text)
    submit(teacher.rows(assignment, "links")["s2"]["link"], b="Near")
    for _ in range(2):
        sent = text_of(teacher.send(page, **{ana: "0.5", bo: "1"}))
        assert "Saved: 1." in sent and "Not saved for Bo Li (s2)" in sent
    assert scores(teacher, assignment) == ["0.5", "awaiting"]
    page = teacher.browser.get(assignment + "parts/1b")
    assert 'value="7"' in teacher.send(page, **{ana: "0.5", bo: "7"}).text
    teacher.send(page, **{ana: "1", bo: "0"})
    assert scores(teacher, assignment) == ["1", "0"]
    asked = teacher.send(teacher.browser.get(assignment + "history"), containing="Undo: Marked 1b for 2 students")
    teacher.send(asked)
    assert scores(teacher, assignment) == ["0.5", "awaiting"]


def test_scores_from_a_spreadsheet(teacher):
    assignment = teacher.assign(spec=SPEC)
    teacher.upload(assignment, "id,1a,1b\ns1,9,Close\n")
    table = teacher.download(assignment, "to-mark").text.replace("Close,,", "Close,1,Good")
    assert "is for your marking" in teacher.upload(assignment, table).text
    assert "Saved: 1" in teacher.upload(assignment, table, field="scores").text
    asked = teacher.upload(assignment, table.replace(",1,", ",0,"), field="scores")
    assert scores(teacher, assignment) == ["1", ""]
    teacher.send(asked)
    assert scores(teacher, assignment) == ["0", ""]


def test_an_lms_is_told_that_a_score_is_pending_and_then_that_it_is_final(site, teacher, platform, monkeypatch):
    sent, assign = [], teacher.assign
    monkeypatch.setattr(teacher, "assign", lambda: assign(spec='title = "Week 3"\n' + SPEC))
    monkeypatch.setattr(
        platform, "score", lambda _, __, body: sent.append((body["scoreGiven"], body["gradingProgress"]))
    )
    assignment, link = placed(site, teacher, platform)
    submit(paper_of(site, platform, "u1", link, email="ana@example.edu"), a="23/38", b="Close")
    eventually(lambda: sent)
    teacher.upload(assignment, "id,1b score\ns1,0\n", field="scores")
    eventually(lambda: len(sent) > 1)
    assert sent == [(1, "PendingManual"), (1, "FullyGraded")]


def test_a_written_answer_keeps_its_length_and_its_lines(teacher):
    assignment, written = teacher.assign(spec=SPEC), "a" * 999 + "\n" + "b" * 1000
    submit(teacher.rows(assignment, "links")["s1"]["link"], b=written.replace("\n", "\r\n"))
    assert teacher.rows(assignment, "answers")["s1"]["1b"] == written
