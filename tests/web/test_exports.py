"""The card from which a teacher exports to their LMS."""

import io
import json
import zipfile

from browsing import inspect, sign_in
from playwright.sync_api import expect


def test_the_teacher_chooses_the_lms_and_the_number_of_variants(site, teacher, page):
    assignment = teacher.assign(spec='[[problems]]\nkind = "slope"\n')
    page.goto(site.address + assignment)
    sign_in(page, teacher)
    page.get_by_text("For your LMS").click()
    page.get_by_label("Questions for").select_option("blackboard")
    page.get_by_label("Variants of each problem").fill("300")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("250 variants")
    expect(page.get_by_label("Variants of each problem")).to_be_visible()
    inspect(page, "export-refused")
    page.get_by_label("Questions for").select_option("moodle")
    page.get_by_label("Variants of each problem").fill("3")
    page.keyboard.press("Enter")
    link = page.get_by_role("link", name="Download moodle.xml").get_attribute("href")
    inspect(page, "export-ready")
    assert teacher.browser.get(link).text.count('type="cloze"') == 3


def test_the_autograder_has_the_assignments_attempts(teacher):
    with zipfile.ZipFile(io.BytesIO(teacher.download(teacher.assign(), "gradescope").content)) as archive:
        assert json.loads(archive.read("rules.json")) == {"attempts": 3}
