import html
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pypdfium2
import pytest
from running_site import PASSWORD, ROSTER, SPEC, Teacher, submit, text_of
from support import GRADER, run


def first_link(teacher, assignment):
    return teacher.rows(assignment, "links")["s1"]["link"]


def test_practice_shows_no_key_until_asked_and_never_repeats(site):
    browser = site.visitor()
    page = browser.get("/practice/", params={"kind": "slope", "difficulty": "medium"})
    assert browser.get(page.url).text == page.text
    checked = browser.post(page.url, data={"1a": "9876", "table-1-2-1": "-5"})
    assert "Read as 9876" in text_of(checked)
    assert "✗" in checked.text
    assert "Worked solution" not in checked.text
    assert "The dotted line is yours" in browser.post(page.url, data={"1a": "0.5", "solution": "1"}).text
    following = browser.get(html.unescape(re.search(r'href="([^"]+)">Try another', page.text)[1]))
    assert re.findall(r"<td>\d+", following.text) != re.findall(r"<td>\d+", page.text)


def test_a_textbook_problem_gets_a_verdict_but_no_solution(own_site):
    site = own_site()  # with no assignment on these points
    page = site.visitor().post(
        "/check",
        data={"points": "3 2\n1 1\n-2 -1", "slope": "38/23", "intercept": "-0.43", "at": "2", "prediction_1": "2.87"},
    )
    assert "upside down" in page.text
    assert page.text.count("follows from your earlier answer") == 2
    assert "23/38" not in page.text
    assert "x values are equal" in site.visitor().post("/check", data={"points": "(1, 1) (1, 2)", "slope": "1"}).text


def test_attempts_are_counted_fairly(teacher):
    assignment = teacher.assign(attempts=2)
    link = first_link(teacher, assignment)
    unreadable = submit(link, a="0.61", b="1 or 2")
    assert (unreadable.status_code, "Correct" in unreadable.text, "2 attempts left" in unreadable.text) == (
        422,
        False,
        True,
    )
    with ThreadPoolExecutor(4) as clicks:
        assert all("1 attempt left" in page.text for page in clicks.map(lambda _: submit(link, a="38/23"), range(4)))
    assert "follows from" in submit(link, a="38/23", b="-0.43").text
    assert "takes no more answers" in submit(link, a="23/38").text
    assert {who: row["score"] for who, row in teacher.rows(assignment, "marks").items()} == {"s1": "1", "s2": ""}


@pytest.mark.parametrize(
    ("rules", "before", "after"),
    [
        ({}, False, False),
        ({"solutions": "finished", "attempts": 1}, False, True),
        ({"solutions": "never", "due": "2001-01-01T00:00"}, False, False),
        ({"due": "2001-01-01T00:00"}, True, True),
    ],
)
def test_no_key_reaches_the_browser_before_the_rules_allow(site, teacher, rules, before, after):
    link = first_link(teacher, teacher.assign(**rules))

    def shows_key():
        return bool(re.search(r"23/38|0\.605|<mn>38", site.visitor().get(link).text))

    assert shows_key() == before
    assert ("closed" in submit(link, a="5").text) == ("due" in rules)
    assert shows_key() == after


def test_a_due_date_is_in_the_teachers_time_zone(site, teacher):
    assignment = teacher.assign(due="2099-07-01T17:00", time_zone="Asia/Kolkata")
    assert "1 July 2099, 17:00 IST" in site.visitor().get(first_link(teacher, assignment)).text
    assert 'value="2099-07-01T17:00"' in teacher.browser.get(assignment).text


def test_the_printed_code_opens_the_paper(site, teacher):
    assignment = teacher.assign()
    code = teacher.rows(assignment, "links")["s2"]["code"]
    assert "Bo Li" in site.visitor().post("/code", data={"code": f" {code.lower().replace('0', 'o')}"}).text
    with pypdfium2.PdfDocument(teacher.download(assignment, "worksheets").content) as printed:
        assert any(code in page.get_textpage().get_text_range() for page in printed)


def test_uploads_rulings_and_online_answers_meet(site, teacher):
    assignment = teacher.assign()
    link = first_link(teacher, assignment)
    submit(link, a="0.61")
    teacher.post(assignment + "answers", {"answers": ("a.csv", b"id,1b\ns1,0.26\nS-2,0.26\n")})
    teacher.send(teacher.browser.get(assignment + "review"), meaning="s2")
    teacher.override(assignment, "s1", "2b", score="0,5", comment="<i>Nice</i>")
    teacher.enrol(ROSTER + "s3,Late,l@example.edu\n")
    assert {who: row["score"] for who, row in teacher.rows(assignment, "marks").items()} == {
        "s1": "2.5",
        "s2": "1",
        "s3": "",
    }
    assert "&lt;i&gt;Nice" in site.visitor().get(link).text
    filled = teacher.post(
        assignment + "gradebook",
        {"export": ("g.csv", b"Username,Week 3 [Total Pts: 10 Score] |1\ns1,\n")},
        column="Week 3",
    )
    assert teacher.file_from(filled).content.endswith(b"s1,5\n")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("key", b"%PDF"),
        ("feedback", b"%PDF"),
        ("sheets", b"PK"),
        ("moodle", b"<?xml"),
        ("canvas", b"PK"),
        ("gradescope", b"PK"),
        ("answers", b"id,name,1a"),
    ],
)
def test_downloads(teacher, name, start):
    assignment = teacher.assign()
    submit(first_link(teacher, assignment), a="1")
    assert teacher.download(assignment, f"{name}").content.startswith(start)


@pytest.mark.parametrize("name", ["worksheets", "sheets", "key"])
def test_a_download_for_an_empty_class_asks_for_its_list(teacher, name):
    school_class = teacher.post("/teacher/new-class", name="Empty").url.path
    assignment = teacher.post(school_class + "new", spec=SPEC).url.path
    assert "has no students yet" in teacher.download(assignment, f"{name}").text


def test_a_teacher_sees_only_their_own_classes(site, teacher):
    assignment = teacher.assign()
    sheet = re.search(r'href="([^"]+/sheets/\d+/)"', teacher.browser.get(assignment).text)[1]
    other = teacher.colleague("other")
    pages = [teacher.school_class, teacher.school_class + "new", assignment, assignment + "download/key", sheet]
    pages += [teacher.school_class + "history", teacher.school_class + "student?key=s1", assignment + "history"]
    pages += [
        teacher.school_class + "term",
        teacher.school_class + "term.csv",
        assignment + "review",
        assignment + "report",
    ]
    actions = (
        [
            teacher.school_class + name
            for name in ("roster", "papers", "delete", "student/add", "student/change", "undo", "share", "rename")
        ]
        + [
            assignment + name
            for name in ("answers", "settle", "gradebook", "undo", "rules", "copy", "rename", "retry", "delete")
        ]
        + [sheet + "override"]
    )
    assert {other.browser.get(path).status_code for path in pages} == {404}
    assert {other.post(path, name="Stats 1").status_code for path in actions} == {404}
    assert {site.visitor().get(path).url.path for path in pages} == {"/teacher/sign-in"}
    assert other.browser.get("/teacher/lms").status_code == 403
    assert "/join/" not in other.post("/teacher/invite").text
    assert "/reset/" not in other.post("/teacher/reset-link", username="first").text
    assert (
        teacher.browser.post(teacher.school_class + "delete", data={"name": "Stats 1"}).status_code == 403
    )  # no CSRF token


def test_deleting_a_class_deletes_its_data(site, teacher):
    assignment = teacher.assign(ROSTER.replace("Ana Ruiz", "Only Here"))
    link = first_link(teacher, assignment)
    submit(link, a="12345.678")
    assert "is deleted" in teacher.post(teacher.school_class + "delete", name="Stats 1").text
    assert site.visitor().get(link).status_code == 404
    site.command("backup", "copy.sqlite3")
    assert not re.search(rb"Only Here|12345\.678", Path("copy.sqlite3").read_bytes())


def test_an_issued_folder_goes_to_the_site_and_its_results_come_back(site, teacher, week):
    run("override", "week", "s3", "1a", "--score", 1)
    site.command("publish", "week", "--class", "From a folder", "--teacher", teacher.username)
    submit(re.search(r"s2,.*,(\S+)", (week / "teacher/links.csv").read_text())[1], a="0.61", b="0.26")
    for _ in range(2):
        site.command("fetch", "week", "--teacher", teacher.username)
    assert [(s["score"], s["submissions"]) for s in run("grade", "week", "--json").json["students"]] == [
        (None, 0),
        (2, 1),
        (1, 1),
    ]
    teacher.assign()
    stored = (week / "teacher/papers.json").read_bytes()
    assert "is published" in teacher.post(teacher.school_class + "papers", {"papers": ("papers.json", stored)}).text
    assert (
        "have been changed"
        in teacher.post(
            teacher.school_class + "papers",
            {"papers": ("papers.json", stored.replace(b'"kind":"line"', b'"kind":"os"'))},
        ).text
    )


def test_requests_are_limited_and_pages_load_nothing_from_elsewhere(site):
    browser = site.visitor()
    assert browser.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert browser.post("/check", data={"points": "1" * 300_000}).status_code == 400
    assert "default-src 'none'" in browser.get("/").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in browser.get("/teacher/sign-in").headers["Content-Security-Policy"]
    with socket.create_connection(("127.0.0.1", site.port)) as connection:
        connection.sendall(b"POST /check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 990000000\r\n\r\n")
        assert b" 413 " in connection.recv(100)


def test_guessing_is_limited_but_a_classroom_is_not(own_site):
    site = own_site()
    teacher, browser = site.first_teacher(), site.visitor()
    assert browser.get(re.search(r"/teacher/join/\S+", site.log.read_text())[0]).status_code == 410
    code = teacher.rows(teacher.assign(), "links")["s1"]["code"]
    assert {browser.post("/code", data={"code": text}).status_code for _ in range(150) for text in ("WRONG", code)} == {
        404,
        200,
    }
    assert [browser.post("/code", data={"code": f"X{n}"}).status_code for n in range(152)][-3:] == [404, 429, 429]
    guesser = Teacher(site)
    assert [guesser.sign_in("first", f"guess {n}").status_code for n in range(9)] == [200] * 8 + [429]
    assert guesser.sign_in("first", PASSWORD).status_code == 429


def test_every_acknowledged_answer_survives_a_kill(own_site):
    site = own_site()
    teacher = site.first_teacher()
    assignment = teacher.assign("id\n" + "".join(f"s{n}\n" for n in range(120)))
    links, acknowledged = teacher.rows(assignment, "links"), []

    def answer(who):
        try:
            if submit(links[who]["link"], a="0.61").status_code == 200:
                acknowledged.append(who)
                if len(acknowledged) >= 30:
                    site.process.kill()  # while the other students' answers are on their way
        except httpx.TransportError:
            pass

    with ThreadPoolExecutor(12) as students:
        list(students.map(answer, links))
    site.kill()
    site.start()
    marks = teacher.rows(assignment, "marks")
    assert 30 <= len(acknowledged) < len(links)
    assert all(marks[who]["score"] == "1" for who in acknowledged)


def test_the_migrations_match_the_models(tmp_path):
    script = (
        "import pathlib; from grader.web.startup import open_site; open_site(pathlib.Path('data'));"
        "from django.core.management import call_command; call_command('makemigrations', check=True, dry_run=True)"
    )
    assert subprocess.run([GRADER[0], "-c", script]).returncode == 0


def test_behind_an_https_proxy(own_site):
    site = own_site("--url", "https://maths.example.edu")
    headers = {"Host": "maths.example.edu", "X-Forwarded-For": "203.0.113.9"}
    page = httpx.get(f"{site.address}/teacher/sign-in", headers=headers, trust_env=False)
    assert (page.status_code, "Secure" in page.headers["Set-Cookie"]) == (200, True)
    assert "https://maths.example.edu/teacher/join/" in site.log.read_text()


def test_two_processes_serve_one_school_from_postgres(postgres, own_site, tmp_path):
    sites = [own_site("--database", postgres) for _ in range(2)]
    teacher = sites[1].first_teacher()
    assignment = teacher.assign()
    path = httpx.URL(first_link(teacher, assignment)).path
    with ThreadPoolExecutor(6) as clicks:
        assert all(
            "2 attempts left" in page.text
            for page in clicks.map(lambda site: submit(site.address + path, a="0.61"), sites * 3)
        )
    teacher.post(assignment + "answers", {"answers": ("a.csv", b"id,1b\ns1,0.26\n")})
    teacher.browser.base_url = sites[0].address  # the session is shared too
    assert teacher.rows(assignment, "marks")["s1"]["score"] == "2"
    assert not (tmp_path / "data").exists()
