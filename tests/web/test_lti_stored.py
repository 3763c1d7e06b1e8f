"""Links that release 0.1.0 placed, which stored no course."""

import psycopg
import pytest
import running_site
from lms_user import launched, paper_of
from running_site import Teacher, eventually, submit
from strict_platform import Platform

from .test_stored_sites import copy_to_postgres, stored  # noqa: F401

ROWS = """
INSERT INTO web_platform (id, issuer, client_id, deployments, login_url, token_url, keys_url, audience)
  VALUES (1, '{0}', 'tool-1', '["deployment-1"]', '{0}/mod/lti/auth.php', '{0}/mod/lti/token.php', '{0}/mod/lti/certs.php', '');
INSERT INTO web_platform_tasks (platform_id, task_id) VALUES (1, 1);
INSERT INTO web_passback (subject, line_item, sent_score, failures, error, platform_id, sheet_id)
  SELECT 'u2', '{0}/autumn/items/1?type_id=3', score, 0, '', 1, id FROM web_sheet WHERE student = 's2'
"""


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_an_old_link_serves_its_own_course_and_no_copy(stored, own_site, engine, request, monkeypatch):  # noqa: F811
    options = ("--database", request.getfixturevalue("postgres")) if engine == "postgres" else ()
    port = running_site.free_port()
    monkeypatch.setattr(running_site, "free_port", lambda: port)
    lms = Platform(f"http://127.0.0.1:{port}")
    link = {"custom": {"assignment": stored.execute("SELECT key FROM web_task").fetchone()[0]}}
    tokens = dict(stored.execute("SELECT student, token FROM web_sheet"))
    if options:
        copy_to_postgres(stored, options[1])
        with psycopg.connect(options[1]) as database:
            database.execute(ROWS.format(lms.address))
    else:
        stored.executescript(ROWS.format(lms.address))
    site = own_site(*options)

    assert "not ready yet" in launched(site, lms, "u2", link=link, course="spring").text
    assert launched(site, lms, "new", link=link).status_code == 302
    paper = paper_of(site, lms, "u2", link)
    assert paper.endswith(tokens["s2"])
    assert "not ready yet" in launched(site, lms, "new", link=link, course="spring").text
    submit(paper, a="0.61")
    eventually(lambda: (lms.score_of("u2") or 0) > 0.5)
    teacher = Teacher(site)
    teacher.sign_in("first")
    assert "User u2 is" in teacher.browser.get("/teacher/classes/1/lms/").text
    lms.server.shutdown()
