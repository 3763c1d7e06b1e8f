"""Drawing a line in Chromium, 360 pixels wide."""

import numpy as np
from browsing import inspect
from playwright.sync_api import expect
from support import spec_text

POINTS = {"kind": "line", "x": [1, 2, 3, 4, 5], "y": [4, 4, 7, 8, 12], "given": "plot"}  # y = 2x + 1


def test_practice_shows_the_squares_of_a_typed_line(site, page):
    page.goto(f"{site.address}/practice/ticket?kind=line")
    expect(page.locator(".squares b")).to_have_text("–")
    x, y = (np.array(row.locator("td").all_inner_texts(), float) for row in page.locator(".data tr").all())
    slope, intercept = np.round(np.polyfit(x, y, 1), 2)
    page.locator("#answer-1h").fill(f"y = {slope}x + {intercept}")
    expect(page.locator(".squares b")).to_have_text(f"{((y - slope * x - intercept) ** 2).sum():.4g}")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".mark").last).to_contain_text("Correct")
    page.get_by_role("slider").first.press("PageUp")
    inspect(page, "drawing-practice")


def test_a_line_is_drawn_by_mouse_touch_and_keyboard(site, teacher, page):
    own = 'parts = [{ name = "why", prompt = "Does a line suit?" }]'
    assignment = teacher.assign(spec=spec_text(POINTS | {"ask": ["drawn_line", "why"]}) + own)
    page.goto(teacher.rows(assignment, "links")["s1"]["link"])
    answer, (left, right) = page.locator("[name='1a']"), page.get_by_role("slider").all()
    expect(answer).to_have_value("")
    expect(page.locator(".squares")).to_have_count(0)

    def centre(handle):
        handle.scroll_into_view_if_needed()
        box = handle.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    x, y = centre(right)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 60)
    page.mouse.up()
    after_mouse = float(right.get_attribute("aria-valuenow"))
    assert after_mouse > 5

    (x, y), touch = centre(right), page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [y]), ("touchMove", [y - 20]), ("touchMove", [y - 40]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at} for at in points]})
    assert float(right.get_attribute("aria-valuenow")) > after_mouse

    for key in ("End", "PageDown", *["ArrowDown"] * 10):
        right.press(key)
    left.press("ArrowUp")
    expect(answer).to_have_value("(1, 3.1), (5, 11)")
    page.locator("textarea[name='1b']").fill("The points lie near a line. " * 15)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".mark.correct")).to_contain_text("1 / 1")
    expect(page.locator(".mark.awaiting")).to_contain_text("– / 1")
    inspect(page, "drawing-assignment")
