"""The LMS pages in Chromium, 360 pixels wide."""

from urllib.parse import urlencode

from browsing import inspect, sign_in
from lms_user import paper_of, placed
from playwright.sync_api import expect
from running_site import submit
from strict_platform import SCORE_SCOPE, Platform


def test_registering_and_editing(site, teacher, page):
    lms = Platform(site.address)
    page.goto(f"{site.address}/teacher/")
    sign_in(page, teacher)
    page.wait_for_url(f"{site.address}/teacher/")
    page.get_by_role("link", name="Connect an LMS").click()
    page.get_by_label("Issuer").fill(f"{lms.address}/learn")
    page.get_by_label("Client ID", exact=True).fill("typed")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not answer as Moodle does", timeout=30_000)
    expect(page.get_by_label("Client ID", exact=True)).to_have_value("typed")
    inspect(page, "lti-platforms")
    page.get_by_role("button", name="link").click()
    query = urlencode({"openid_configuration": f"{lms.address}/configuration", "registration_token": "once"})
    link = f"{page.locator('code', has_text='/lti/join/').inner_text()}?{query}"
    page.goto(link)
    inspect(page, "lti-register")

    page.goto(f"{lms.address}/course?{urlencode({'tool': link})}")
    page.evaluate("addEventListener('message', ({data}) => { document.title = data.subject; })")
    page.frame_locator("iframe").get_by_role("button", name="Register").click()
    expect(page.frame_locator("iframe").get_by_role("heading")).to_have_text("localhost is registered")
    page.frames[1].wait_for_load_state()
    page.frame_locator("iframe").get_by_role("button", name="Finish").click()
    expect(page).to_have_title("org.imsglobal.lti.close")
    page.goto(f"{site.address}/teacher/lms")
    page.get_by_role("link", name=f"{lms.address} ").click()
    expect(page.get_by_label("Deployment IDs")).to_have_value(lms.deployment)
    inspect(page, "lti-platform")
    lms.server.shutdown()


def test_a_copied_course_and_a_match(site, teacher, platform, page):
    _, link = placed(site, teacher, platform)
    submit(paper_of(site, platform, "u1", link, grades={"lineitem": None, "scope": [SCORE_SCOPE]}), a="0.61")
    page.goto(platform.login_url("teacher", role="Instructor", link=link, course="spring"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Set up this course")
    inspect(page, "lti-copied")
    page.get_by_label("Name of the new class").press("Enter")
    expect(page.get_by_role("link", name="Open the class report")).to_be_visible()
    inspect(page, "lti-teacher")
    page.goto(platform.login_url("teacher", role="Instructor", course="spring"))
    expect(page.get_by_role("group").first).to_contain_text("Statistics, spring")
    inspect(page, "lti-choose")

    page.goto(f"{site.address}/teacher/")
    sign_in(page, teacher)
    page.wait_for_url(f"{site.address}/teacher/")
    page.goto(f"{site.address}{teacher.school_class}lms/")
    page.get_by_label("LMS user").select_option(label="User u1")
    page.get_by_label("is this student").select_option("s2")
    page.get_by_role("button", name="Match").click()
    expect(page.get_by_text("say whose papers to keep")).to_be_visible(timeout=30_000)
    inspect(page, "lti-class")
    page.get_by_label("Papers to keep").select_option("lms")
    page.get_by_role("button", name="Match").click()
    expect(page.get_by_label("Match to undo")).to_contain_text("User u1 is Bo Li (s2)", timeout=30_000)
