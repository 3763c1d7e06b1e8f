"""Copied courses, colleagues, test students, gradebook columns, and who is who."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from lms_user import launched, paper_of, placed, press
from running_site import PASSWORD, eventually, submit, text_of
from strict_platform import COLUMN_SCOPE, SCORE_SCOPE, SUBMISSION

ASSISTANT = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def report_of(page):
    return re.search(r"/teacher/assignments/\d+/", page.text)[0]


def option(page, text):
    return next(
        value
        for value, shown in re.findall(r'<option value="([^"]+)">([^<]*)', page.text)
        if text in html.unescape(shown)
    )


def test_a_copied_course_gets_a_fresh_copy_and_none_of_last_terms_work(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    old = paper_of(site, platform, "repeats", link)
    submit(old, a="0.61")
    eventually(lambda: platform.score_of("repeats") == 1)
    for user in ("repeats", "new"):
        assert "not ready yet" in launched(site, platform, user, link=link, course="spring").text

    page = launched(site, platform, "teacher", role="Instructor", link=link, course="spring")
    assert "required" in text_of(press(site, page, copy="", name=" "))
    copy, again = (report_of(press(site, page, copy="", name="Spring")) for _ in range(2))
    assert copy == again != assignment
    fresh = paper_of(site, platform, "repeats", link, course="spring")
    assert fresh != old == paper_of(site, platform, "repeats", link)
    assert list(teacher.scores(copy).values()) == [""]
    submit(fresh, a="0.6")
    eventually(lambda: platform.score_of("repeats", "spring") == 0.5)
    assert [one["scoreGiven"] for one in platform.scores] == [1, 0.5]
    assert len(teacher.scores(assignment)) == 3

    page = launched(site, platform, "teacher", role="Instructor", link=link, course="summer")
    assert report_of(press(site, page, copy="", name="Summer")) not in (copy, assignment)


def test_a_second_section_can_share_the_class_and_be_disconnected(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    page = launched(site, platform, "teacher", role="Instructor", link=link, course="evening")
    assert report_of(press(site, page, share="")) == assignment
    assert paper_of(site, platform, "u1", link, course="evening") == paper_of(site, platform, "u1", link)
    listed = teacher.browser.get(teacher.school_class + "lms/")
    assert "is disconnected" in teacher.send(listed, containing="Disconnect Statistics, evening").text
    assert "not ready yet" in launched(site, platform, "u1", link=link, course="evening").text
    assert "Disconnect" not in teacher.browser.get(teacher.school_class + "lms/").text


@pytest.mark.parametrize("was_used", [True, False])
def test_a_link_with_no_stored_course_serves_its_own_and_no_copy(site, teacher, platform, was_used):
    _, link = placed(site, teacher, platform, course=None)
    if was_used:  # so its column shows which course is its own, even if the copy comes first
        paper_of(site, platform, "u1", link, course=None)
        assert launched(site, platform, "u1", link=link, course="spring").status_code == 403
    assert launched(site, platform, "u2", link=link).status_code == 302
    assert launched(site, platform, "u2", link=link, course="spring").status_code == 403


def test_a_wrong_guess_at_a_links_course_can_be_taken_back(site, teacher, platform):
    _, link = placed(site, teacher, platform, course=None)
    paper_of(site, platform, "u1", link, course="spring")
    teacher.send(teacher.browser.get(teacher.school_class + "lms/"), containing="Disconnect")
    statuses = [launched(site, platform, "u1", link=link, course=one).status_code for one in ("spring", "autumn")]
    assert statuses == [403, 302]


def test_a_class_that_arrives_at_once_gets_one_paper_each(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    with ThreadPoolExecutor(4) as browsers:
        papers = list(browsers.map(lambda n: paper_of(site, platform, f"u{n // 2}", link), range(12)))
    assert papers[::2] == papers[1::2] and len(set(papers)) == 6
    assert len(teacher.scores(assignment)) == 8


def test_an_assistant_joins_from_the_classs_own_course_only(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    helper = teacher.colleague("assistant")
    page = launched(site, platform, "ta", role=ASSISTANT, link=link, course="spring")
    refused = press(site, page, username="assistant", password="wrong")
    assert 'value="assistant"' in refused.text
    page = press(site, refused, username="assistant", password=PASSWORD)
    assert "Use the same class" not in page.text and press(site, page, share="").status_code == 403
    press(site, page, join="")
    press(site, launched(site, platform, "ta", role="ContentDeveloper", link=link), join="")
    assert helper.browser.get(assignment).status_code == 404
    assert report_of(press(site, launched(site, platform, "ta", role=ASSISTANT, link=link), join="")) == assignment
    assert helper.browser.get(assignment).status_code == 200


def test_a_test_students_paper_counts_for_nothing(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    trial = paper_of(site, platform, "test", link, role=f"Learner {TEST_USER}", email="ana@example.edu")
    assert trial == paper_of(site, platform, "test", link, role=TEST_USER)
    submit(trial, a="0.61")
    submit(paper_of(site, platform, "teacher", link), a="0.61")  # as after Moodle's "Switch role to Student"
    eventually(lambda: platform.score_of("test") == 1)
    assert teacher.scores(assignment) == {"s1": "", "s2": ""}
    assert platform.score_of("teacher") is None


def test_with_only_a_list_of_columns_one_is_made_once(site, teacher, platform):
    _, link = placed(site, teacher, platform)
    platform.columns.append({"id": f"{platform.address}/other/items/1?type_id=3", "resourceLinkId": "another"})
    for paper in [paper_of(site, platform, user, link, grades={"lineitem": None}) for user in ("u1", "u2")]:
        submit(paper, a="0.61")
    eventually(lambda: platform.score_of("u1") == platform.score_of("u2") == 1)
    assert [(one["resourceLinkId"], one["scoreMaximum"]) for one in platform.columns[1:]] == [("link-1", 5)]


@pytest.mark.parametrize(
    ("scopes", "reason"),
    [([SCORE_SCOPE], "offered no gradebook column"), ([SCORE_SCOPE, f"{COLUMN_SCOPE}.readonly"], "make one")],
)
def test_the_teacher_is_told_when_a_score_has_nowhere_to_go(site, teacher, platform, scopes, reason):
    _, link = placed(site, teacher, platform)
    submit(paper_of(site, platform, "u1", link, grades={"lineitem": None, "scope": scopes}), a="0.61")
    eventually(lambda: reason in teacher.browser.get(teacher.school_class + "lms/").text)
    paper_of(site, platform, "u1", link)
    eventually(lambda: platform.score_of("u1") == 1)
    assert "not reached" not in teacher.browser.get(teacher.school_class + "lms/").text


def test_a_score_arrives_when_canvas_has_no_attempt_left(site, teacher, platform):
    platform.attempts_used.add("u1")
    submit(paper_of(site, platform, "u1", placed(site, teacher, platform)[1]), a="0.61")
    assert eventually(lambda: platform.scores)[0][SUBMISSION] == {"new_submission": False}


@pytest.mark.parametrize("keep", ["list", "lms"])
def test_a_match_and_its_undoing_lose_no_work(site, teacher, platform, keep):
    assignment, link = placed(site, teacher, platform)
    lms, listed = teacher.school_class + "lms/", teacher.rows(assignment, "links")["s1"]["link"]
    own = paper_of(site, platform, "u1", link)
    submit(own, a="0.6")
    submit(listed, a="0.61")
    before, page = teacher.scores(assignment), teacher.browser.get(lms)
    chosen = {"learner": option(page, "User u1"), "member": "s1"}
    refused = teacher.post(lms + "match", **chosen)
    assert "say whose papers to keep" in refused.text and '"s1" selected' in refused.text

    page = teacher.post(lms + "match", **chosen, keep=keep)
    paper, score = (listed, 1) if keep == "list" else (own, 0.5)
    assert paper_of(site, platform, "u1", link) == paper
    eventually(lambda: teacher.scores(assignment) == {"s1": str(score), "s2": ""})
    eventually(lambda: platform.score_of("u1") == score)
    assert "meanwhile" in teacher.post(lms + "match", **chosen | {"member": "s2"}, keep=keep).text

    teacher.post(lms + "unmatch", matched=option(page, "User u1 is Ana Ruiz"))
    assert paper_of(site, platform, "u1", link) == own
    eventually(lambda: teacher.scores(assignment) == before)
    eventually(lambda: platform.score_of("u1") == 0.5)


def test_a_wrong_match_by_email_can_be_undone(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    lms, listed = teacher.school_class + "lms/", paper_of(site, platform, "u1", link, email="ana@example.edu")
    teacher.post(lms + "unmatch", matched=option(teacher.browser.get(lms), "is Ana Ruiz"))
    assert paper_of(site, platform, "u1", link, email="ana@example.edu") != listed
    assert paper_of(site, platform, "u2", link, email="ana@example.edu") == listed
    assert len(teacher.scores(assignment)) == 3
