import logging
import re
from pathlib import Path

import pypdfium2
from running_site import SPEC, submit
from support import run, spec_text

from grader.web.settings import LOGGING

KEY = re.compile(r"23/38|<mn>38")
RULES = {"attempts": 3, "time_zone": "UTC", "solutions": "after-due"}


def link_of(teacher, assignment):
    return teacher.rows(assignment, "links")["s1"]["link"]


def test_a_spec_that_holds_solutions_back_is_obeyed(teacher):
    assert '"never" selected' in teacher.browser.get(teacher.assign(spec="solutions = false\n" + SPEC)).text


def test_a_due_date_in_the_past_asks_first(site, teacher):
    assignment = teacher.assign()
    asked = teacher.post(assignment + "rules", **RULES, due="2001-01-01T00:00")
    assert not KEY.search(site.visitor().get(link_of(teacher, assignment)).text)
    teacher.send(asked)
    assert KEY.search(site.visitor().get(link_of(teacher, assignment)).text)


def test_the_textbook_check_declines_the_numbers_of_an_open_assignment(site, teacher):
    assignment = teacher.assign(spec=spec_text({"kind": "slope", "x": [1, 2.5, 71], "y": [4, 9, 83]}))

    def check(points):
        return site.visitor().post("/check", data={"points": points, "slope": "1"}).text

    assert "still open" in check("(71, 83) (1, 4) (2.50, 9)")
    assert "still open" not in check("(1, 4) (2.5, 9) (71, 8)")
    teacher.set_rules(assignment, solutions="now")
    assert "still open" not in check("(1, 4) (2.5, 9) (71, 83)")


def test_fetched_feedback_hides_what_the_site_hides(site, teacher, week):
    place = ["week", "--class", "Hidden", "--teacher", teacher.username]
    site.command("publish", *place)
    submit(re.search(r"s2,.*,(\S+)", (week / "teacher/links.csv").read_text())[1], a="5")
    site.command("fetch", *place)
    assert not KEY.search(Path("week/feedback/Bo Li (s2).html").read_text())
    run("grade", "week", "--solutions")
    assert KEY.search(Path("week/feedback/Bo Li (s2).html").read_text())


def test_no_personal_link_reaches_the_log():
    record = logging.makeLogRecord({"msg": "Internal Server Error: %s", "args": ("/p/aB3-x_9",)})
    assert all(keep(record) for keep in LOGGING["handlers"]["console"]["filters"])
    assert record.getMessage() == "Internal Server Error: /p/…"


def test_downloaded_feedback_has_just_the_solutions_that_the_page_shows(teacher):
    assignment = teacher.assign(attempts=1, solutions="finished")
    submit(link_of(teacher, assignment), a="5")
    pages = pypdfium2.PdfDocument(teacher.download(assignment, "feedback").content)
    assert "".join(page.get_textpage().get_text_range() for page in pages).count("Worked solution") == 1
