"""The grid of scores, versions and the choice of feedback, on the site."""

import re

import pypdfium2
from browsing import inspect, sign_in
from running_site import SPEC, submit, text_of


def boxes(page):
    """By what a screen reader calls each: {"1a for Bo Li (s2)": "score-12-1a"}."""
    return {
        label: name for name, label in re.findall(r'<input name="(score-[^"]+)"[^>]* aria-label="([^"]+)"', page.text)
    }


def send(teacher, page, scores):
    shown = dict(re.findall(r'<input name="(score-[^"]+)" value="([^"]*)"', page.text))
    return teacher.send(page, **shown | {boxes(page)[label]: score for label, score in scores.items()})


def test_a_page_of_scores_is_one_entry_and_a_stale_box_is_refused(teacher):
    assignment = teacher.assign()
    first, second = (teacher.browser.get(assignment + "grid") for _ in range(2))
    submit(teacher.rows(assignment, "links")["s2"]["link"], a="9", b="9")
    scores = {"1a for Ana Ruiz (s1)": "1", "1b for Ana Ruiz (s1)": "0,5", "2a for Ana Ruiz (s1)": "7"}
    sent = send(teacher, first, scores | {"1a for Bo Li (s2)": "1"})
    assert "Saved: 2." in text_of(sent) and "the answer to 1a has changed" in text_of(sent).lower()
    assert 'value="7"' in sent.text
    assert teacher.scores(assignment) == {"s1": "1.5", "s2": "0"}
    sent = send(teacher, second, {"1a for Ana Ruiz (s1)": "0"})
    assert "1a was given 1" in text_of(sent) and teacher.scores(assignment)["s1"] == "1.5"
    history = teacher.browser.get(assignment + "history")
    teacher.send(teacher.send(history, containing="Undo: Marked 1a, 1b for 1 student"))
    assert teacher.scores(assignment)["s1"] == ""


def test_enter_moves_on_through_the_grid_and_its_pages(site, teacher, page):
    assignment = teacher.assign("id\n" + "".join(f"p{number}\n" for number in range(26)))
    page.goto(site.address + assignment + "grid")
    sign_in(page, teacher)
    page.get_by_label("1a for p0").focus()
    page.keyboard.type("1\n0.5\n1\n\n\n1")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("0")
    inspect(page, "score-grid")
    page.get_by_label("2c for p24").focus()
    page.keyboard.type("1\n\n")
    page.get_by_label("1a for p25").wait_for()
    assert {who: score for who, score in teacher.scores(assignment).items() if score} == {
        "p0": "2.5",
        "p1": "1",
        "p2": "0",
        "p24": "1",
    }


def test_a_late_student_gets_the_next_version(teacher):
    assignment = teacher.assign(spec="versions = 3\n" + SPEC)
    teacher.enrol("id,name\ns3,Cy\ns4,Di\n")
    with pypdfium2.PdfDocument(teacher.download(assignment, "worksheets").content) as printed:
        sheets = [text for page in printed if "Version" in (text := page.get_textpage().get_text_range())]
    assert [re.search(r"Version (\w)", text)[1] for text in sheets] == list("ABCA")
    questions = [
        text.partition("significant figures")[2].split("Week 3")[0].partition("code")[2][16:] for text in sheets
    ]
    assert questions[0] == questions[3] != questions[1]


def test_the_download_offers_every_solution_once_they_are_released(teacher):
    assignment = teacher.assign()
    teacher.upload(assignment, "id,1a,1b,2a\ns1,23/38,5/19,98765\n")

    def solutions(name):
        with pypdfium2.PdfDocument(teacher.download(assignment, name).content) as printed:
            return sum(page.get_textpage().get_text_range().count("Worked solution") for page in printed)

    assert solutions("feedback-full") == 0
    teacher.set_rules(assignment, solutions="now")
    assert [solutions(name) for name in ("feedback", "feedback-short", "feedback-full")] == [1, 1, 2]
    assert list(teacher.rows(assignment, "scores")["s1"])[2:5] == ["1a score", "1b score", "2a score"]
