"""The whole flow against Open edX's own platform library. Only what ties it to the rest of Open edX is stubbed."""

import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
import jwt
import pytest
from joserfc.jwk import RSAKey
from lms_user import field, post, press
from running_site import PASSWORD, eventually, needs, submit
from strict_platform import COLUMN_SCOPE, SCORE_SCOPE


@pytest.fixture
def library(monkeypatch):
    spec, cache = needs("lti-consumer-xblock", find_spec("lti_consumer")), {}
    utils = SimpleNamespace(
        cache_lti_1p3_launch_data=lambda data: cache.update(hint=data) or "hint",
        get_data_from_cache=cache.get,
        check_token_claim=None,
    )
    monitoring = SimpleNamespace(function_trace=lambda name: lambda function: function)
    stubs = {"lti_consumer": module_from_spec(spec), "lti_consumer.utils": utils}
    for name, stub in (stubs | {"edx_django_utils.monitoring": monitoring}).items():
        monkeypatch.setitem(sys.modules, name, stub)
    consumer = import_module("lti_consumer.lti_1p3.consumer")
    monkeypatch.setattr(consumer, "settings", SimpleNamespace(PLATFORM_NAME="Open edX"))
    yield consumer
    for name in [name for name in sys.modules if name.startswith("lti_consumer.lti_1p3")]:
        del sys.modules[name]


class OpenEdx:
    """It is given our key as PEM, and it never names a link's column."""

    def __init__(self, library, site, may_create):
        self.site, self.library, self.may_create, self.scores = site, library, may_create, []
        self.key = RSAKey.generate_key(2048).as_pem(private=True).decode()
        self.pem = site.visitor().get("/lti/key.pem").text
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.address = f"http://localhost:{self.server.server_port}"
        self.columns = [] if may_create else [{"id": f"{self.address}/lti-ags/1", "resourceLinkId": "block-1"}]
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def consumer(self):
        login, launch = (f"{self.site.address}/lti/{step}" for step in ("login", "launch"))
        made = self.library.LtiAdvantageConsumer(
            self.address, login, launch, "edx", "1", self.key, "kid", [launch], tool_key=self.pem
        )
        made.enable_ags(f"{self.address}/lti-ags", allow_programmatic_grade_interaction=self.may_create)
        made.enable_deep_linking(launch, f"{self.address}/return")
        return made

    def launched(self, user, role, link=None):
        consumer, kind = self.consumer(), "LtiResourceLinkRequest" if link else "LtiDeepLinkingRequest"
        consumer.set_user_data(user, role)
        consumer.set_context_claim("course-v1:School+Stats+2027")
        consumer.set_resource_link_claim("block-1")
        consumer.set_dl_content_launch_parameters(custom=link and link["custom"])
        login = consumer.prepare_preflight_url(SimpleNamespace(external_user_id=user, message_type=kind))
        asked = dict(parse_qsl(urlsplit(httpx.get(login, trust_env=False).headers["Location"]).query))
        page = post(asked["redirect_uri"], **consumer.generate_launch_request(asked))
        return post(f"{self.site.address}/lti/continue", ticket=field(page, "ticket"))

    def answer(self, path, token, body):
        consumer = self.consumer()
        if path == "/keys":
            return consumer.get_public_keyset()
        if path == "/token":
            return consumer.access_token(dict(parse_qsl(body)))
        if path == "/lti-ags/1/scores":
            assert consumer.check_token(token, [SCORE_SCOPE])
            return self.scores.append(json.loads(body))
        assert consumer.check_token(token, [COLUMN_SCOPE] if body else [COLUMN_SCOPE, f"{COLUMN_SCOPE}.readonly"])
        if body:
            self.columns.append(json.loads(body) | {"id": f"{self.address}/lti-ags/1"})
        return self.columns[-1] if body else self.columns

    def _handler(self):
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                token = self.headers.get("Authorization", "").removeprefix("Bearer ")
                content = json.dumps(answer(urlsplit(self.path).path, token, body))
                self.send_response(200)
                self.end_headers()
                self.wfile.write(content.encode())

            def do_GET(self):
                self.do_POST()

        return Handler


@pytest.mark.parametrize("may_create", [True, False])
def test_open_edx_places_a_link_launches_it_and_takes_a_score(library, site, teacher, may_create):
    lms, _ = OpenEdx(library, site, may_create), teacher.assign()
    urls = [text for name in ("login", "token", "keys") for text in (f"--{name}-url", f"{lms.address}/{name}")]
    site.command("register", "--issuer", lms.address, "--client-id", "edx", "--deployment", "1", *urls)
    page = press(site, lms.launched("staff", "instructor"), username=teacher.username, password=PASSWORD)
    response = field(press(site, page, assignment=field(page, "assignment")), "JWT")
    assert jwt.decode(response, options={"verify_signature": False})["iat"] < time.time() - 30  # for a slow clock
    [link] = lms.consumer().check_and_decode_deep_linking_token(response)

    submit(site.address + lms.launched("u1", "student", link).headers["Location"], a="0.61")
    [score] = eventually(lambda: lms.scores)
    assert (score["userId"], score["scoreGiven"], score["scoreMaximum"], len(lms.columns)) == ("u1", 1, 5, 1)
    assert "Open the class report" in lms.launched("staff", "staff", link).text
    lms.server.shutdown()
