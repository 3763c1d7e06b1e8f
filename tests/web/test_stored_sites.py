"""Databases that earlier releases made open whole, in SQLite and in PostgreSQL."""

import re
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import psycopg
import pytest
from running_site import Teacher, submit, text_of
from support import GRADER, ROOT

ASSIGNMENT = "/teacher/assignments/1/"
AT_FIRST_MIGRATION = """
import sys, django, dj_database_url
from django.conf import settings
from django.core.management import call_command
from grader.web.settings import INSTALLED_APPS
settings.configure(INSTALLED_APPS=INSTALLED_APPS, DATABASES={"default": dj_database_url.parse(sys.argv[1])})
django.setup()
call_command("migrate", "auth")
call_command("migrate", "web", "0001")
"""


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/fixtures/format-1/site.zip") as archive:
        archive.extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/site.sqlite3")) as database:
        yield database


def copy_to_postgres(stored, url):
    subprocess.run([GRADER[0], "-c", AT_FIRST_MIGRATION, url], check=True, capture_output=True)
    with psycopg.connect(url) as database:
        for table in ("auth_user", "web_course", "web_task", "web_sheet", "web_attempt"):
            rows = stored.execute(f"SELECT * FROM {table}")
            with database.cursor().copy(
                f"COPY {table} ({', '.join(c[0] for c in rows.description)}) FROM STDIN"
            ) as copy:
                for row in rows:
                    copy.write_row(row)
            database.execute(f"SELECT setval('{table}_id_seq', (SELECT max(id) FROM {table}))")


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_format_1_keeps_its_links_answers_and_rulings_and_takes_a_late_student(stored, own_site, engine, request):
    tokens = dict(stored.execute("SELECT student, token FROM web_sheet"))
    options = ("--database", request.getfixturevalue("postgres")) if engine == "postgres" else ()
    if options:
        copy_to_postgres(stored, options[1])
    site = own_site(*options)
    teacher = Teacher(site)
    teacher.sign_in("first")
    assert teacher.scores(ASSIGNMENT) == {"s1": "2.5", "s2": "0.5"}
    assert "marks some answers differently" not in teacher.browser.get(ASSIGNMENT).text
    assert "2 attempts left" in site.visitor().get(f"/p/{tokens['s2']}").text
    assert 'id="score">2.5<' in site.visitor().get(f"/p/{tokens['s1']}").text
    teacher.post("/teacher/classes/1/student/add", id="s9")
    submit(teacher.rows(ASSIGNMENT, "links")["s9"]["link"], a="0.61")
    assert teacher.scores(ASSIGNMENT) == {"s1": "2.5", "s2": "0.5", "s9": "1"}


def test_a_score_that_the_upgrade_changes_is_listed_once(stored, own_site):
    with stored:
        stored.execute("UPDATE web_sheet SET score = 1.5 WHERE student = 's1'")
    own_site().kill()
    teacher = Teacher(own_site())
    teacher.sign_in("first")
    assert "1 mark has changed" in teacher.browser.get(ASSIGNMENT).text
    assert text_of(teacher.browser.get(ASSIGNMENT + "history")).count("(s1): 1.5 → 2.5") == 1


def test_format_2_keeps_its_answers_attempts_and_scans(tmp_path, own_site):
    with zipfile.ZipFile(ROOT / "tests/fixtures/format-2/site.zip") as archive:
        archive.extractall(tmp_path / "data")
    site = own_site()
    teacher = Teacher(site)
    teacher.sign_in("first")
    assert teacher.scores(ASSIGNMENT) == {"s1": "2", "s2": "0.5", "s3": "1", "s4": "1"}
    assert "2 attempts left" in site.visitor().get(teacher.rows(ASSIGNMENT, "links")["s4"]["link"]).text
    boxes = teacher.browser.get(ASSIGNMENT + "scans")
    assert teacher.browser.get(re.search(r'<img class="handwriting" src="([^"]+)', boxes.text)[1]).status_code == 200
    teacher.send(boxes, reading="0.61")
    assert teacher.scores(ASSIGNMENT)["s2"] == "1.5"
