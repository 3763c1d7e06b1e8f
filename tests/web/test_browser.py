"""The student's, teacher's and LMS's paths in Chromium, 360 pixels wide, with axe-core on every page."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from browsing import inspect, tab_to
from playwright.sync_api import expect
from running_site import PASSWORD, ROSTER, eventually, submit
from support import pages, run, spec_text, write


def test_practice_by_keyboard(site, page):
    page.goto(site.address)
    inspect(page, "home")
    tab_to(page, "kind")  # Start
    page.keyboard.press("Enter")
    page.wait_for_url("**/practice/*?*")
    tab_to(page, "1a")
    page.keyboard.type("1 1/7")
    expect(page.locator("#reading-1a")).to_have_text("Read as 8/7")
    page.reload()
    expect(page.locator("#answer-1a")).to_have_value("1 1/7")
    page.get_by_text("Working table").click()
    inspect(page, "practice")
    page.locator("#answer-1a").press("Enter")
    expect(page.locator(".mark")).to_contain_text("Total the columns")
    inspect(page, "practice-checked")
    tab_to(page, "solution")
    page.keyboard.press("Enter")
    expect(page.locator(".plot")).to_be_visible()
    inspect(page, "practice-solution")

    page.goto(f"{site.address}/check")
    page.get_by_label("The points").fill("(2, 2) (-4, -2) (6, 4)")
    page.get_by_label("Slope").fill("9/14")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".mark")).to_contain_text("through the origin")
    inspect(page, "textbook")


def test_a_teacher_sets_work_and_a_student_answers_it(site, teacher, page):
    page.goto(f"{site.address}/teacher/")
    inspect(page, "sign-in")
    page.get_by_label("Username").fill(teacher.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Name of the class").fill("Year 12")
    page.get_by_label("Class list").set_input_files(write("class.csv", ROSTER))
    inspect(page, "classes")
    page.get_by_role("button", name="Make class").click()
    page.get_by_text("Wrong letters").click()
    inspect(page, "class-list-preview")
    page.get_by_role("button", name="Save the list").click()
    page.get_by_role("link", name="Bo Li").click()
    page.get_by_label("Section").fill("B")
    inspect(page, "student-details")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Changed Bo Li (s2): section '' → 'B'.")
    page.get_by_text("Add one student").click()
    inspect(page, "class")
    page.get_by_role("link", name="New assignment").click()
    page.get_by_label("Title").fill("Trend lines")
    for count, kind in enumerate(("slope", "predict"), 1):
        page.get_by_label("Add a problem").select_option(kind)
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator(".problem")).to_have_count(count)
    expect(page.locator(".problem")).to_have_count(2)
    inspect(page, "new-assignment")
    page.get_by_role("button", name="Issue papers").click()
    expect(page.get_by_role("link", name="2 Not started")).to_be_visible()
    page.get_by_label("Answers", exact=True).set_input_files(write("a.csv", "id,1a\ns2,3 or 4\n"))
    page.get_by_role("button", name="Mark", exact=True).click()
    page.get_by_role("link", name="Review (1)").click()
    page.get_by_label("What does it say?").fill("3")
    page.get_by_role("button", name="Settle").click()
    expect(page.get_by_role("status")).to_contain_text("Settled 1a for Bo Li")
    page.get_by_role("link", name="History").click()
    inspect(page, "history")
    page.get_by_role("button", name="Undo: Read a.csv").click()
    expect(page.get_by_text("Nothing has changed yet")).to_be_visible()
    inspect(page, "question")
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Overview").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Worksheets to print").click()
    assert "Ana Ruiz" in pages(download.value.path())[0]
    page.get_by_role("link", name="Back").click()
    page.get_by_role("link", name="Ana Ruiz").click()
    page.get_by_text("Override 1a").click()
    inspect(page, "student-for-teacher")
    code = page.locator("code").first.inner_text()
    page.goto(f"{site.address}/teacher/lms")
    inspect(page, "connect-lms")

    page.goto(site.address)
    page.get_by_label("The code on your worksheet").fill(code)
    page.keyboard.press("Enter")
    page.locator("#answer-2a").fill("y = 2x + 1")
    page.locator("#answer-1a").fill("987")
    page.get_by_role("button", name="Submit problem 1").dblclick()
    expect(page.locator("#problem-1")).to_contain_text("2 attempts left")
    page.reload()
    expect(page.locator("#answer-2a")).to_have_value("y = 2x + 1")
    expect(page.locator("#problem-1")).to_contain_text("2 attempts left")
    inspect(page, "paper")


@pytest.mark.parametrize("has_storage", [True, False])
def test_lti_in_a_frame_with_no_cookies(site, teacher, platform, page, has_storage):
    teacher.assign()
    frame = page.frame_locator("iframe")

    def open_tool(user, **options):
        login = platform.login_url(user, **options) + ("&lti_storage_target=_parent" if has_storage else "")
        page.goto(f"{platform.address}/course?{urlencode({'tool': login})}")
        if not has_storage:
            frame.get_by_role("button", name="Yes, continue").click()

    def without_cookies(route):  # as in Safari, which drops even a partitioned cookie
        page.context.clear_cookies()
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        route.fulfill(response=route.fetch(max_redirects=0, headers=form))

    page.route("**/lti/launch", without_cookies)
    open_tool("teacher", role="Instructor")
    frame.get_by_label("Username").fill(teacher.username)
    frame.get_by_label("Password").fill(PASSWORD)
    frame.get_by_role("button", name="Sign in").click()
    frame.get_by_role("radio").first.check()
    frame.get_by_role("button", name="Add to the course").click()
    expect(frame.locator("body")).to_have_text("Accepted")

    open_tool("learner", link=platform.links[-1])
    frame.locator("#answer-1a").fill("23/38")
    frame.locator("#answer-1b").fill("7")
    frame.get_by_role("button", name="Submit problem 1").click()
    expect(frame.locator("#score")).to_have_text("1")
    eventually(lambda: platform.score_of("learner") == 1)

    page.goto(platform.login_url("teacher", role="Instructor"))
    expect(page.get_by_role("heading")).to_have_text("Are you User teacher?")
    inspect(page, "lti-confirm")
    page.get_by_role("button", name="Yes, continue").click()
    inspect(page, "lti-choose")


def test_the_files_read_well_on_a_phone(page):
    run("demo", "--out", "shown")
    for name in ("students/Sample student 4 (s4)", "feedback/Sample student 4 (s4)", "teacher/report"):
        page.goto(Path(f"shown/{name}.html").absolute().as_uri())
        inspect(page, name.split("/")[0])


def test_a_phone_wastes_no_attempt_and_hides_no_datum(teacher, page):
    sales = {
        "kind": "forecast",
        "x": list(range(2015, 2023)),
        "y": [120, 190, 290, 370, 450, 460, 520, 610],
        "at": 2024,
    }
    link = teacher.rows(teacher.assign(spec=spec_text(sales | {"y_name": "yearly sales"})), "links")["s1"]["link"]
    page.goto(link)
    assert all(
        cell.bounding_box()["x"] + cell.bounding_box()["width"] <= 360 for cell in page.locator(".data td").all()
    )
    page.locator("#answer-1a").fill("5")
    page.keyboard.press("Enter")
    expect(page.locator("#answer-1b")).to_be_focused()
    page.get_by_role("button", name="Submit problem 1").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("You have not answered 1b, 1c")
    inspect(page, "long-table")
    assert "3 attempts left" in submit(link, a="-").text
    submit(link, a="68.69")  # from another device
    page.reload()
    expect(page.locator("#answer-1a")).to_have_value("68.69")
    expect(page.locator("#problem-1")).to_contain_text("2 attempts left")
