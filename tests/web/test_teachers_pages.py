"""A teacher's term in Chromium, at a phone's width."""

import pytest
from browsing import inspect, sign_in
from playwright.sync_api import expect
from running_site import submit

ROSTER = "id,name\ns1,Ana Ruiz\ns2,Bo Li\ns3,Cy Young\n"


@pytest.fixture
def opened(site, teacher, page):
    def open_page(path):
        page.goto(site.address + path)
        if "sign-in" in page.url:
            sign_in(page, teacher)
        page.wait_for_url(site.address + path)

    return open_page


def test_a_refused_form_keeps_what_was_typed_with_its_error_in_view(teacher, page, opened):
    opened(teacher.assign())
    page.get_by_text("Rename, copy or delete").click()
    page.get_by_label("To be sure").fill("Week three")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.get_by_label("To be sure")).to_have_value("Week three")
    expect(page.get_by_text("Type the name exactly: Week 3")).to_be_visible()
    inspect(page, "assignment-refused")
    opened(teacher.school_class)
    page.get_by_text("Add one student").click()
    page.get_by_label("Id", exact=True).fill("s1")
    page.get_by_label("Section").fill("B")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("has that id already")
    expect(page.get_by_label("Section")).to_have_value("B")
    inspect(page, "class-refused")


def test_the_browser_suggests_a_time_zone_only_until_one_is_saved(teacher, page, opened):
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    opened(teacher.assign())
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("Time zone").select_option("UTC")
    page.get_by_role("button", name="Save rules").click()
    expect(page.get_by_text("The rules are saved")).to_be_visible()
    expect(page.get_by_label("Time zone")).to_have_value("UTC")


def test_a_form_outlives_the_sign_in(teacher, page, opened):
    opened(teacher.assign())
    page.get_by_label("Attempts at each problem").fill("7")
    page.context.clear_cookies()
    page.keyboard.press("Enter")
    sign_in(page, teacher)
    inspect(page, "resend")
    page.get_by_role("button", name="Send it").click()
    expect(page.get_by_text("The rules are saved")).to_be_visible()
    expect(page.get_by_label("Attempts at each problem")).to_have_value("7")


def test_review_report_retry_and_term(teacher, page, opened):
    assignment = teacher.assign(ROSTER)
    opened(assignment)
    rows = "id,1a,1b,2a,9z\ns1,53.6 bilion,nicht 1,,4\ns2,-0.61,0.26,1,5\nS-3,0.61,0.26,2,6\n"
    page.get_by_label("Answers").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    page.get_by_role("button", name="Mark", exact=True).click()
    expect(page.get_by_text("To review: 4")).to_be_visible()
    page.get_by_role("link", name="1 Not started").click()
    expect(page.locator("#students tbody th")).to_have_text(["Cy Young (s3)"])
    inspect(page, "assignment")

    page.get_by_role("link", name="Review (4)").click()
    expect(page.locator(".cells").nth(1)).to_contain_text("0.61")
    expect(page.get_by_role("heading", name="Ana Ruiz (s1), 1a")).to_be_visible()
    inspect(page, "review")
    page.get_by_label("What does it say?").first.fill("0.61")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Settled 1a for Ana Ruiz (s1)")).to_be_visible()
    page.get_by_label("Whose row is it?").select_option(label="Cy Young (s3)")
    page.locator("form", has=page.get_by_label("Whose row is it?")).get_by_role("button", name="Settle").click()
    expect(page.get_by_role("link", name="Review (2)")).to_be_visible()
    page.get_by_role("button", name="Tick all").click()
    page.get_by_role("button", name="Leave those ticked").click()
    expect(page.get_by_text("There is nothing to review")).to_be_visible()
    assert teacher.scores(assignment) == {"s1": "1", "s2": "1", "s3": "2"}

    page.get_by_role("link", name="Report").click()
    expect(page.locator("details", has_text="Part-way")).to_contain_text("Ana Ruiz (s1)")
    inspect(page, "report")
    opened(assignment)
    page.get_by_text("Retry papers", exact=True).click()
    page.get_by_role("button", name="Make retry papers").click()
    expect(page.get_by_text("New retry papers: 3")).to_be_visible()
    retry = page.url.removeprefix(teacher.site.address)
    assert "New retry papers: 0" in teacher.post(assignment + "retry").text
    teacher.enrol(ROSTER + "s4,Late\n")
    assert list(teacher.scores(retry)) == ["s1", "s2", "s3"]

    copy = teacher.post(assignment + "copy", name="Week 4", to=teacher.class_id).url.path
    submit(teacher.rows(copy, "links")["s2"]["link"], a="-0.61")
    opened(teacher.school_class + "term")
    expect(page.get_by_role("row", name="Bo Li")).to_contain_text("10%")
    expect(page.get_by_text("Bo Li (2 assignments)")).to_be_visible()
    inspect(page, "term")
    assert "s2,Bo Li,,1,,0,10" in teacher.browser.get(teacher.school_class + "term.csv").text


def test_a_download_starts_by_itself_and_a_large_upload_is_stopped_at_once(teacher, page, opened):
    opened(teacher.assign())
    page.get_by_label("Answers").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"x" * 21_000_000})
    assert "limit is 20 MB" in page.get_by_label("Answers").evaluate("input => input.validationMessage")
    with page.expect_download() as download:
        page.get_by_role("link", name="Personal links").click()
    assert download.value.path().read_text().startswith("id,name,code,link\ns1,Ana Ruiz,")
    inspect(page, "download")
