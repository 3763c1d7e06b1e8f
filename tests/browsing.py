"""Chromium at a phone's width, with axe-core."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from running_site import PASSWORD, chromium

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}


@contextmanager
def phone():
    executable = chromium()
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--test-third-party-cookie-phaseout"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        page, faults = browser.new_page(viewport={"width": 360, "height": 740}), []
        page.set_default_timeout(30_000)
        expect.set_options(timeout=30_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda r: re.match(r"file:|data:|http://(127\.0\.0\.1|localhost):", r.url) or faults.append(r.url),
        )
        yield page
        browser.close()
        assert not faults


def inspect(page, name):
    """Set GRADER_SCREENSHOTS to a folder to see each page."""
    if folder := os.environ.get("GRADER_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    violations = Axe().run(page, options=WCAG).response["violations"]
    assert not [(found["id"], found["nodes"][0]["html"]) for found in violations]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def tab_to(page, text):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name || document.activeElement.textContent").strip() == text:
            return
    raise AssertionError(f"the keyboard does not reach {text}")


def sign_in(page, teacher):
    page.get_by_label("Username").fill(teacher.username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
