"""Forms that are sent twice, refused or sent too late; and long work, which a restart must not lose."""

import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from running_site import PASSWORD, SPEC, Teacher, eventually, submit, text_of
from support import GRADER


def roster_of(size):
    return "id,name\n" + "".join(f"n{number},Student {number}\n" for number in range(size))


def test_a_form_sent_twice_at_once_is_run_once(teacher):
    assignment = teacher.assign()
    page = teacher.browser.get(assignment)
    with ThreadPoolExecutor(4) as clicks:
        ends = list(
            clicks.map(
                lambda _: teacher.send(page, containing="Name of the copy", name="Twin", to=teacher.class_id), range(4)
            )
        )
    assert len({end.url.path for end in ends}) == 1
    assert teacher.browser.get(teacher.school_class).text.count(">Twin<") == 1


def test_a_copy_has_fresh_numbers_and_hides_its_solutions(site, teacher):
    assignment = teacher.assign(attempts=2, solutions="now")
    copy = teacher.post(assignment + "copy", name="Again", to=teacher.class_id).url.path
    old, new = (site.visitor().get(teacher.rows(one, "links")["s1"]["link"]).text for one in (assignment, copy))
    assert "2 attempts left" in new and "Again" in new
    assert re.findall("<td>(.*?)</td>", old)[:20] != re.findall("<td>(.*?)</td>", new)[:20]


def test_an_assignment_is_renamed_and_deleted(site, teacher):
    assignment = teacher.assign()
    link = teacher.rows(assignment, "links")["s1"]["link"]
    teacher.post(assignment + "rename", name="Week <4>")
    assert "Week &lt;4&gt;" in site.visitor().get(link).text
    assert "Nothing was deleted" in teacher.post(assignment + "delete", name="Week 3").text
    assert "is deleted" in teacher.post(assignment + "delete", name="Week <4>").text
    assert site.visitor().get(link).status_code == 404


def test_a_form_sent_after_the_sign_in_has_ended_is_kept_with_its_file(site, teacher):
    assignment, tab = teacher.assign(), Teacher(site)
    tab.sign_in(teacher.username)
    page = tab.browser.get(assignment)
    tab.browser.cookies.delete("sessionid")
    signing_in = tab.send(page, containing="a column for each part", files={"answers": ("a.csv", b"id,1a\ns1,0.61\n")})
    assert signing_in.url.path == "/teacher/sign-in"
    stranger = teacher.colleague("stranger")
    assert "not for this account" in stranger.browser.get(signing_in.url.params["next"]).text
    asked = tab.post(str(signing_in.url), username=teacher.username, password=PASSWORD)
    assert "Send your form now?" in asked.text and teacher.scores(assignment)["s1"] == ""
    assert "Marked" in tab.send(asked).text
    assert teacher.scores(assignment)["s1"] == "1"


def test_a_form_with_no_ticket_is_not_kept(site, teacher):
    assignment = teacher.assign()
    assert Teacher(site).post(assignment + "rename", name="Theirs", ticket="forged").url.params["next"] == assignment


def test_a_shared_class_can_be_taught_but_not_deleted(teacher):
    assignment, other = teacher.assign(), teacher.colleague("demonstrator")
    assert "nobody has the username" in teacher.post(teacher.school_class + "share", username="asistant").text.lower()
    teacher.post(teacher.school_class + "share", username="Demonstrator")
    other.upload(assignment, "id,1a\ns1,0.61\n")
    assert teacher.scores(assignment)["s1"] == "1"
    assert "Only first" in other.post(teacher.school_class + "delete", name="Stats 1").text
    teacher.post(teacher.school_class + "share", username="demonstrator", stop="")
    assert other.browser.get(assignment).status_code == 404


def test_a_forgotten_password_is_set_by_a_link_that_works_once(site, teacher):
    teacher.colleague("forgetful")
    link = re.search(r"/teacher/reset/[\w/-]+", teacher.post("/teacher/reset-link", username="forgetful").text)[0]
    new = "a new and longer phrase"
    assert "Your classes" in Teacher(site).post(link, new_password1=new, new_password2=new).text
    assert "has been used" in site.visitor().get(link).text
    assert "Your classes" in Teacher(site).sign_in("forgetful", new).text


def test_an_oversized_upload_gets_a_page(teacher):
    refused = teacher.upload(teacher.assign(), b"x" * 21_000_000)
    assert refused.status_code == 413 and "The limit is 20 MB" in refused.text


def test_a_download_shows_its_notes(teacher):
    spec = SPEC + '[[problems.parts]]\nname = "why"\nprompt = "Say why."\n'
    ready = teacher.waited(teacher.browser.get(teacher.assign(spec=spec) + "download/moodle"))
    assert "for you to mark" in text_of(ready) and "data-starts" not in ready.text


def stored_papers(site):
    with closing(sqlite3.connect(site.data / "site.sqlite3")) as database:
        return database.execute("SELECT count(*) FROM web_storedpaper").fetchone()[0]


def test_papers_are_finished_after_a_kill_and_students_answer_meanwhile(own_site):
    site = own_site()
    teacher = site.first_teacher()
    assignment = teacher.assign(spec=SPEC + '[[problems]]\nkind = "line"\ncount = 2\n')
    link = teacher.rows(assignment, "links")["s1"]["link"]
    asked = teacher.upload(teacher.school_class, roster_of(600), field="roster")
    teacher.waited = lambda page: page
    teacher.send(asked)
    del teacher.waited
    eventually(lambda: stored_papers(site) > 2, 60)  # the first of six batches
    assert submit(link, a="0.61").status_code == 200
    site.kill()
    assert stored_papers(site) < 602
    site.start()
    assert "Papers for Week 3" in teacher.browser.get("/teacher/progress").text
    teacher.waited(teacher.browser.get(assignment))
    scores = teacher.scores(assignment)
    assert len(scores) == 602 and scores["s1"] == "1"


def test_an_upload_and_online_answers_at_once_lose_nothing(teacher):
    assignment = teacher.assign(roster=roster_of(30), attempts=9)
    links = {who: row["link"] for who, row in teacher.rows(assignment, "links").items()}
    with ThreadPoolExecutor(2) as both:
        upload = both.submit(teacher.upload, assignment, "id,1b\n" + "".join(f"{who},0.26\n" for who in links))
        assert all(submit(link, a="0.61").status_code == 200 for link in links.values())
    if "kept changing" in upload.result().text:
        teacher.upload(assignment, "id,1b\n" + "".join(f"{who},0.26\n" for who in links))
    assert set(teacher.scores(assignment).values()) == {"2"}
    assert text_of(teacher.browser.get(assignment)).count(" 2 / 5 ") == 30


def test_a_worker_on_its_own_serves_postgres(own_site, postgres):
    site = own_site("--database", postgres, "--workers", "0")
    teacher = site.first_teacher()
    with site.worker("--database", postgres):
        assignment = teacher.assign()
        teacher.upload(assignment, "id,1a\ns1,0.61\n")
        assert teacher.scores(assignment) == {"s1": "1", "s2": ""}


def test_a_running_job_stores_its_step():
    script = """
import pathlib; from grader.web.startup import open_site; open_site(pathlib.Path("data"))
import time; from django.contrib.auth import get_user_model; from grader.web import jobs, models
job = models.Job.objects.create(user=get_user_model().objects.create(username="a"))
with jobs._reporting(job) as progress:
    for item in progress("abcd", "Setting papers"):
        while item == "b" and not job.share:
            time.sleep(0.05); job.refresh_from_db()
print(job.step, job.share)
"""
    assert subprocess.check_output([GRADER[0], "-c", script], text=True, timeout=60) == "Setting papers 0.25\n"
