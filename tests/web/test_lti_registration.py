"""Registering an LMS, by hand or by itself, and reaching one with its own clock and certificates."""

import re
import ssl
import time
from urllib.parse import urlencode

import httpx
import pytest
import trustme
from joserfc.jwk import RSAKey
from lms_user import authorised, launched, paper_of, placed, post
from running_site import eventually, submit, text_of
from strict_platform import COLUMN_SCOPE, LTI, SCORE_SCOPE, Platform


@pytest.fixture
def unregistered(site):
    lms = Platform(site.address)
    yield lms
    lms.server.shutdown()
    assert not lms.refused


def arrival(platform, **claims):
    launch = authorised(platform, "teacher", role="Instructor", claims=claims)
    return text_of(post(launch["launch_url"], state=launch["state"], id_token=launch["id_token"]))


def test_registering_again_erases_nothing(site):
    same = ("register", "--issuer", "https://lms.example", "--client-id", "again")
    urls = [text for name in ("login", "token", "keys") for text in (f"--{name}-url", f"https://lms.example/{name}")]
    site.command(*same, "--deployment", "one", *urls)
    said = " ".join(site.command(*same, "--deployment", "two").split())
    assert "Deployments: one, two. Authentication URL: https://lms.example/login" in said


def test_urls_are_filled_in_only_on_evidence(site, unregistered):
    said = site.command("register", "--issuer", f"{unregistered.address}/learn", "--client-id", "1", fails=True)
    assert "did not answer as Moodle does" in " ".join(said.split()) and "404" in said
    said = site.command("register", "--issuer", "https://canvas.beta.instructure.com", "--client-id", "1")
    assert "https://sso.beta.canvaslms.com/api/lti/authorize_redirect" in said


def test_a_refusal_names_its_cause_and_an_edit_puts_it_right(site, teacher, platform):
    second = {f"{LTI}deployment_id": "7:abc"}
    assert "deployment ID, '7:abc', is not registered" in arrival(platform, **second)
    path = re.search(rf'href="([^"]+)">{platform.address} ', teacher.browser.get("/teacher/lms").text)[1]
    assert "7:abc" in teacher.browser.get(path).text
    fields = {"issuer": platform.address, "client_id": platform.client_id, "deployments": "7:abc"}
    refused = teacher.post(path + "change", **fields, login_url="ftp://typed")
    assert 'value="ftp://typed"' in refused.text and "starts with https" in refused.text
    assert "is saved" in teacher.post(path + "change", **fields).text
    assert "Are you" in arrival(platform, **second) and "not registered" in arrival(platform)
    teacher.post(path + "change", **fields, any_deployment="on")
    assert "Are you" in arrival(platform)

    login = site.visitor().get("/lti/login", params={"iss": platform.address, "client_id": "other", "login_hint": 1})
    assert "client ID 'other' is not registered" in text_of(login)
    other = teacher.colleague("not-the-first")
    other.post(path + "change", **fields)
    assert other.browser.get(path).status_code == 403 and "Are you" in arrival(platform)
    assert "is removed" in teacher.send(teacher.browser.get(path), containing="Remove").text


def test_clocks_may_differ_by_a_few_minutes(platform):
    now = int(time.time())
    assert "Are you" in arrival(platform, iat=now + 200, exp=now + 260)
    assert "Are you" in arrival(platform, iat=now - 260, exp=now - 200)
    assert "20 minutes in the future. Check the clocks" in arrival(platform, iat=now + 1200, exp=now + 1260)


def test_an_lms_registers_itself_with_a_link_that_works_once(site, teacher, unregistered):
    lms = unregistered
    link = re.search(r"http\S+/lti/join/[\w-]+", teacher.post("/teacher/lms/link").text)[0]
    assert "This link is for your LMS" in site.visitor().get(link).text
    link += "?" + urlencode({"openid_configuration": f"{lms.address}/configuration", "registration_token": "once"})
    assert "Register localhost?" in site.visitor().get(link).text and not lms.registered
    for lms.offers, reason in (({"issuer": "https://lms.example"}, "another site"), ({"jwks_uri": 7}, "jwks_uri")):
        assert reason in post(link).text and not lms.registered
    lms.offers = {}
    assert "localhost is registered" in post(link).text
    assert "no longer works" in post(link).text
    assert [asked["scope"] for asked in lms.registered] == [f"{SCORE_SCOPE} {COLUMN_SCOPE}"]
    submit(paper_of(site, lms, "u1", placed(site, teacher, lms)[1]), a="0.61")
    eventually(lambda: lms.score_of("u1") == 1)


def test_canvass_configuration_and_the_pem_lead_to_our_key(site):
    canvas = site.visitor().get("/lti/canvas.json").json()
    assert {"title", "description", "oidc_initiation_url", "target_link_uri"} <= canvas.keys()
    assert SCORE_SCOPE in canvas["scopes"] and canvas["extensions"][0]["privacy_level"] == "public"
    published = httpx.get(canvas["public_jwk_url"], trust_env=False).json()["keys"][0]
    for pem in (site.visitor().get("/lti/key.pem").text, site.command("register", "--pem")):
        key = RSAKey.import_key(pem)
        assert key.as_dict()["n"] == published["n"] and not key.is_private


def test_a_schools_own_certificate_authority(own_site, tmp_path, monkeypatch):
    authority, tls, site = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), own_site()
    authority.issue_cert("localhost").configure_cert(tls)
    lms = Platform(site.address, tls)
    register = ("register", "--issuer", lms.address, "--client-id", lms.client_id, "--deployment", lms.deployment)
    assert "certificate of localhost is not trusted" in " ".join(site.command(*register, fails=True).split())

    authority.cert_pem.write_to_path(tmp_path / "school.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "school.pem"))
    site.command(*register)
    assert "certificate of localhost is not trusted" in arrival(lms)
    site.kill()
    site.start()
    assert "Link your account" in launched(site, lms, "teacher", role="Instructor").text
    lms.server.shutdown()
