"""A student's pages in Chromium, 360 pixels wide: what they say after a submit, and what they keep."""

import os
import re
from pathlib import Path

import numpy as np
from browsing import inspect
from playwright.sync_api import expect
from running_site import submit
from support import spec_text

from grader.studying.topics import topics

# The text of each datum, formula or plot that is cut off by the screen or by whatever scrolls around it.
CUT_OFF = """(selector) => [...document.querySelectorAll(selector)].filter((one) => {
  const box = one.getBoundingClientRect(), frame = (one.closest(".scroll") || one.closest(".problem")).getBoundingClientRect();
  return box.right > Math.min(innerWidth, frame.right) + 1 || box.left < frame.left - 1 || one.scrollWidth > one.clientWidth + 2 && one.matches("td");
}).map((one) => one.textContent)"""
DATA = ".data td, .data th, .stated math, .stated mn, .lead math, .parts math, .plot"


def link_of(teacher, **options):
    return teacher.rows(teacher.assign(**options), "links")["s1"]["link"]


def fill(page, answers):
    for label, text in answers.items():
        page.locator(f"#answer-{label}").fill(text)


def send(page):
    page.get_by_role("button", name="Submit problem 1").click()


def test_a_submit_says_where_the_problem_and_the_paper_stand(teacher, page):
    page.goto(link_of(teacher, due="2099-07-01T17:00"))
    fill(page, {"2a": "5", "1a": "23/38", "1b": "1 or 2"})
    expect(page.locator("#totals")).to_contain_text("Typed but not sent: 1a, 1b, 2a.")
    send(page)
    expect(page.locator(".message")).to_contain_text("1b could not be read")
    expect(page.locator(".message")).to_be_in_viewport()
    page.reload()
    expect(page.locator("#answer-1b")).to_have_value("1 or 2")
    fill(page, {"1b": "7"})
    send(page)
    outcome = page.locator("#outcome-1")
    for said in (
        "Saved.",
        "Problem 1: 1 / 2",
        "2 attempts left",
        "1b Not right",
        "Whole paper: 1 / ",
        "not sent: 2a.",
        "after 1 July 2099",
    ):
        expect(outcome).to_contain_text(said)
    expect(outcome).to_be_in_viewport(ratio=1)
    expect(page.locator("#score")).to_be_in_viewport()
    inspect(page, "paper-sent")
    fill(page, {"1b": "5/19"})
    expect(page.locator("#part-1b")).to_have_class("edited")
    page.keyboard.press("Enter")
    expect(outcome).to_contain_text("Problem 1: 2 / 2 · finished")
    expect(page.locator("#totals")).to_contain_text("1 of 2 still open")


def test_a_slow_or_lost_reply_is_told_truthfully(teacher, page):
    link, held = link_of(teacher), []
    page.clock.install()
    page.goto(link)
    fill(page, {"1a": "9", "1b": "8"})
    notice = page.locator("#problem-1 .sending")
    page.context.set_offline(True)
    send(page)
    expect(notice).to_contain_text("offline, so nothing was sent")
    page.context.set_offline(False)

    page.route(link, lambda route: route.continue_() if "read=" in route.request.post_data else held.append(route))
    send(page)
    expect(notice).to_have_text("Sending…")
    page.clock.fast_forward(5000)
    expect(notice).to_contain_text("Still waiting")
    submit(link, a="9", b="8")  # it arrives, and its reply is lost
    page.clock.fast_forward(30_000)
    expect(notice).to_contain_text("it may have arrived")
    expect(page.locator("#totals")).to_contain_text("Sent, with no reply: 1a, 1b.")
    inspect(page, "paper-no-reply")

    with page.expect_request(lambda request: "was-1a" in (request.post_data or "")):
        send(page)
    fill(page, {"1b": "77"})  # typed while it is on its way
    held[-1].continue_()
    expect(page.locator("#outcome-1")).to_contain_text("used no attempt")
    expect(page.locator("#outcome-1")).to_contain_text("2 attempts left")
    expect(page.locator("#answer-1b")).to_have_value("77")
    expect(page.locator("#answer-1b")).to_be_focused()


def test_a_stale_page_does_not_undo_a_newer_answer(teacher, page):
    link = link_of(teacher, attempts=5)
    submit(link, a="9", b="8")
    page.goto(link)
    submit(link, a="23/38", b="8")  # from a laptop
    fill(page, {"1b": "5/19"})
    send(page)
    expect(page.locator("#outcome-1")).to_contain_text("2 / 2")


def test_both_lines_and_a_teachers_mark_are_shown(teacher, page):
    assignment = teacher.assign(attempts=1, solutions="finished")
    page.goto(teacher.rows(assignment, "links")["s1"]["link"])
    fill(page, {"1a": "23/38", "1b": "5"})
    send(page)
    expect(page.locator("#problem-1 .plot polyline")).to_have_count(2)
    expect(page.locator("#problem-1")).to_contain_text("dotted line is yours")
    teacher.override(assignment, "s1", "1b", score="1")
    page.reload()
    expect(page.locator("#part-1b")).to_contain_text("Marked by your teacher · 1 / 1")
    inspect(page, "paper-solution")


def test_practice_keeps_its_verdicts_and_the_front_page_its_progress(site, page):
    page.goto(site.address)
    page.get_by_label("Medium").check()
    page.get_by_role("button", name=re.compile("^Slope")).click()
    fill(page, {"1a": "9876"})
    page.keyboard.press("Enter")
    expect(page.locator(".mark")).to_contain_text("Not right")
    fill(page, {"1a": "12"})
    page.reload()
    expect(page.locator(".edited .mark")).to_contain_text("9876")
    expect(page.locator("#answer-1a")).to_have_value("12")

    page.goto(site.address)
    expect(page.get_by_label("Medium")).to_be_checked()
    page.get_by_role("link", name="Carry on: Slope").click()
    expect(page.locator(".mark")).to_be_visible()
    x, y = (
        np.array([c.replace("−", "-") for c in row.locator("td").all_inner_texts()], float)
        for row in page.locator(".data tr").all()
    )
    fill(page, {"1a": f"{np.polyfit(x, y, 1)[0]:.5f}"})
    page.keyboard.press("Enter")
    expect(page.locator(".outcome")).to_have_text("All correct.")
    page.reload()
    expect(page.locator(".outcome")).to_have_text("All correct.")
    inspect(page, "practice-right")

    page.goto(site.address)
    expect(page.locator(".topic.solved")).to_contain_text("1 solved of 1 tried")
    expect(page.locator("#start")).to_have_text("Next: Intercept")
    inspect(page, "home-progress")
    page.locator("#forget").click()
    page.locator("#forget").press("Enter")
    page.reload()
    expect(page.locator(".topic.solved")).to_have_count(0)


def test_the_textbook_check_reads_a_books_table_and_clears(site, page):
    page.goto(f"{site.address}/check")
    expect(page.locator(".rule")).to_contain_text("2 decimal places")
    page.get_by_label("The points").fill("x: 11, 12, 13\ny: 5, 7, 9")
    page.get_by_label("Slope").fill("2")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".outcome")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".outcome")).to_have_text("Slope Correct")
    expect(page.locator(".reading")).to_contain_text("3 points: (11, 5) (12, 7) (13, 9)")
    inspect(page, "textbook-table")
    page.get_by_role("link", name="Clear").click()
    expect(page.get_by_label("The points")).to_have_value("")
    page.reload()
    expect(page.get_by_label("Slope")).to_have_value("")
    expect(page.locator(".mark")).to_have_count(0)


def test_an_open_assignments_points_are_declined_in_any_order(site, teacher):
    teacher.assign(spec=spec_text({"kind": "slope", "x": [52, 17, 33], "y": [4, 9, 83]}))
    for points in ("(17, 9) (33, 83) (52, 4)", "(9, 17) (4, 52) (83, 33)", "(33, 83) (33, 83) (17, 9) (52, 4)"):
        assert "still open" in site.visitor().post("/check", data={"points": points, "slope": "1"}).text
    assert "still open" not in site.visitor().post("/check", data={"points": "(17, 4) (33, 83) (52, 9)"}).text


def test_no_datum_of_any_topic_is_off_the_screen(site, page):
    cut_off = {}
    for name in topics():
        page.goto(f"{site.address}/practice/ticket?kind={name}&difficulty=hard")
        expect(page.locator("#practice")).to_be_visible()
        if folder := os.environ.get("GRADER_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"topic-{name}.png"))
        page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
        cut_off[name] = page.evaluate(CUT_OFF, DATA)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    assert not {name: cut for name, cut in cut_off.items() if cut}


def test_no_datum_of_a_teachers_wide_tables_is_off_the_screen(teacher, page):
    wide = [[10_000 * row**column + 0.125 for column in range(3)] for row in range(1, 7)]
    long = {"kind": "slope", "x": list(range(1981, 2021)), "y": [1234567.25 + 31 * k * k for k in range(40)]}
    matrix = {"kind": "matrix", "a": wide, "b": [3, 1, 4, 1, 5, 9], "ask": ["atb"]}
    page.goto(link_of(teacher, spec=spec_text(long | {"y_name": "Telecommunications expenditure"}, matrix)))
    inspect(page, "wide-tables")
    assert not page.evaluate(CUT_OFF, DATA)


def test_enter_alone_uses_no_attempt(teacher, page):
    link = link_of(teacher, spec=spec_text({"kind": "line"}))
    page.goto(link)
    page.locator("#answer-1a").focus()
    page.keyboard.type("12\n-\n" + "\n" * 5)
    expect(page.locator(".sending")).to_contain_text("You have not answered 1c, 1d")
    assert "3 attempts left" in page.request.get(link).text()


def test_a_paper_is_answered_with_no_script(teacher, page):
    plain = page.context.browser.new_page(java_script_enabled=False)
    plain.goto(link_of(teacher))
    fill(plain, {"1a": "23/38"})
    send(plain)
    expect(plain.locator("#outcome-1")).to_contain_text("1 / 2 · 2 attempts left")
    expect(plain.locator("#outcome-1")).to_be_in_viewport()


def test_every_request_goes_through_a_function_that_a_page_can_replace(site, page):
    address, posts = f"{site.address}/practice/ticket", []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.expose_function("relay", lambda fields: site.visitor().post(address, data=fields).text)
    page.add_init_script(
        "askGrader = async (fields) => ({ status: 200, text: await relay(Object.fromEntries(fields)) })"
    )
    page.goto(address)
    fill(page, {"1a": "9876"})
    expect(page.locator("#reading-1a")).to_have_text("Read as 9876")
    page.keyboard.press("Enter")
    expect(page.locator(".mark")).to_contain_text("Not right")
    assert not posts
