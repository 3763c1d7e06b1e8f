"""An LMS on loopback: lti1p3platform does the protocol, and the checks around it are as strict as Moodle's."""

import json
import re
import threading
from datetime import datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
from joserfc.jwk import RSAKey
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMN_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
SUBMISSION = "https://canvas.instructure.com/lti/submission"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
# The page of a course, which keeps a framed tool's data as Canvas does.
COURSE_PAGE = """<!doctype html><title>Course</title><script>const kept = {};
addEventListener("message", ({data, source, origin}) => {
  if (data.subject === "lti.put_data") kept[data.key] = data.value;
  source.postMessage({...data, subject: data.subject + ".response", value: kept[data.key]}, origin);
});</script><iframe name="tool" title="Tool" width="700" height="900" src="%s"></iframe>"""


class _Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **kwargs):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **kwargs):
        return launch_data


class Platform:
    client_id, deployment = "tool-1", "deployment-1"

    def __init__(self, tool, tls=None):
        self.scores, self.refused, self.links, self.is_down = [], [], [], False
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.columns, self.registered, self.attempts_used, self.offers = [], [], set(), {}
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        # A different site from the tool's 127.0.0.1.
        self.address = f"{'https' if tls else 'http'}://localhost:{self.server.server_port}"
        key = RSAKey.generate_key(2048)
        self.registration = (
            Registration()
            .set_iss(self.address)
            .set_client_id(self.client_id)
            .set_deployment_id(self.deployment)
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{tool}/lti/keys")
            .set_platform_public_key(key.as_pem(private=False).decode())
            .set_platform_private_key(key.as_pem(private=True).decode())
        )
        self.config = _Config(registration=self.registration)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def login_url(self, user, role="Learner", link=None, **more):
        """Where a launch starts. With no link it is a Deep Linking request."""
        login = _Login(None, self.config)
        login.set_lti_message_hint(json.dumps({"role": role, "link": link, **more}))
        return login.initiate_login(user)

    def authorise(self, query):
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        assert query.items() >= {**fixed, "redirect_uri": self.registration.get_launch_url()}.items()
        hint, user = json.loads(query["lti_message_hint"]), query["login_hint"]
        launch = _Launch(SimpleNamespace(get_data=query), self.config)
        roles = [role if ":" in role else ROLE + role for role in hint["role"].split()]
        launch.set_user_data(user, roles, f"User {user}", hint.get("email"))
        course = hint.get("course", "autumn")
        changes = {f"{LTI}context": course and {"id": course, "title": f"Statistics, {course}"}}
        if hint["link"]:
            launch.set_resource_link_claim("link-1")
            launch.set_custom_parameters_claim(hint["link"]["custom"])
            items = f"{self.address}/{course or 'autumn'}/items"
            service = {"lineitems": f"{items}?type_id=3", "lineitem": f"{items}/1?type_id=3"}
            changes[GRADES] = {"scope": [SCORE_SCOPE, COLUMN_SCOPE], **service, **hint.get("grades", {})}
        else:
            launch.set_dl(f"{self.address}/return")
            launch._deep_linking_launch_data[f"{DEEP_LINKING}deep_linking_settings"]["data"] = "opaque"
        made = launch.lti_launch()
        return made | {"id_token": self.resigned(made["id_token"], changes | hint.get("claims", {}))}

    def configuration(self, headers):
        assert headers["Authorization"] == "Bearer once"
        return {
            "issuer": self.address,
            "authorization_endpoint": f"{self.address}/mod/lti/auth.php",
            "token_endpoint": f"{self.address}/mod/lti/token.php",
            "jwks_uri": f"{self.address}/mod/lti/certs.php",
            "registration_endpoint": f"{self.address}/register",
            "scopes_supported": ["openid", SCORE_SCOPE, COLUMN_SCOPE],
            **self.offers,
        }

    def register(self, headers, asked):
        """What Moodle's registration_helper requires."""
        assert (headers["Authorization"], asked["token_endpoint_auth_method"]) == ("Bearer once", "private_key_jwt")
        assert "id_token" in asked["response_types"] and asked["client_name"] and asked[TOOL]["domain"]
        assert asked["redirect_uris"] == [asked[TOOL]["target_link_uri"]] == [self.registration.get_launch_url()]
        assert asked["initiate_login_uri"] == self.registration.get_oidc_login_url()
        assert asked["jwks_uri"] == self.registration.get_tool_key_set_url()
        assert [message["type"] for message in asked[TOOL]["messages"]] == ["LtiDeepLinkingRequest"]
        self.registered.append(asked)
        return asked | {"client_id": self.client_id, TOOL: asked[TOOL] | {"deployment_id": self.deployment}}

    def add_column(self, path, headers, column):
        assert headers["Content-Type"] == "application/vnd.ims.lis.v2.lineitem+json"
        assert column["label"] and column["scoreMaximum"] > 0
        self.columns.append(column | {"id": self.address + path.replace("?", "/1?")})
        return self.columns[-1]

    def resigned(self, token, changes, key=None):
        claims = jwt.decode(token, options={"verify_signature": False}) | changes
        kept = {name: value for name, value in claims.items() if value is not None}
        key = jwt.Key.load(key or self.registration.get_platform_private_key(), "RS256")
        return jwt.encode(kept, key, "RS256", jwt.get_unverified_header(token))

    def token(self, form):
        claims = self.config.tool_validate_and_decode(form["client_assertion"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == (
            self.client_id,
            self.client_id,
            f"{self.address}/mod/lti/token.php",
        )
        assert claims["jti"]
        return self.config.get_access_token(form)

    def deep_link(self, form):
        claims = self.config.tool_validate_and_decode(form["JWT"])
        assert (claims["iss"], claims["aud"], claims[f"{LTI}deployment_id"]) == (
            self.client_id,
            self.address,
            self.deployment,
        )
        assert claims[f"{DEEP_LINKING}data"] == "opaque"
        self.links += self.config.validate_deeplinking_resp(form)

    def score(self, path, headers, body):
        course = re.fullmatch(r"/(\w+)/items/1/scores\?type_id=3", path)
        assert course
        assert headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        assert self.config.validate_token(headers["Authorization"].removeprefix("Bearer "), [SCORE_SCOPE])
        assert (body["activityProgress"], body["gradingProgress"]) == ("Submitted", "FullyGraded")
        body["course"] = course[1]
        seconds = [
            int(datetime.fromisoformat(s["timestamp"]).timestamp())
            for s in (*self.scores, body)
            if (s["userId"], s["course"]) == (body["userId"], body["course"])
        ]
        assert all(earlier < seconds[-1] for earlier in seconds[:-1])
        self.scores.append(body)

    def score_of(self, user, course="autumn"):
        own = (score for score in reversed(self.scores) if (score["userId"], score["course"]) == (user, course))
        return next((score["scoreGiven"] for score in own), None)


def _handler(platform):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def reply(self, content, status=200):
            is_page = isinstance(content, str)
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if is_page else "application/json")
            self.end_headers()
            self.wfile.write((content if is_page else json.dumps(content)).encode())

        def do_GET(self):
            path, query = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
            if path == "/mod/lti/auth.php":
                launch = platform.authorise(query)
                fields = "".join(
                    f'<input type="hidden" name="{name}" value="{launch[name]}">' for name in ("state", "id_token")
                )
                self.reply(
                    f'<form method="post" action="{launch["launch_url"]}">{fields}</form><script>document.forms[0].submit()</script>'
                )
            elif path == "/course":
                self.reply(COURSE_PAGE % escape(query["tool"]))
            elif path == "/mod/lti/certs.php":
                self.reply(platform.config.get_jwks())
            elif path == "/configuration":
                self.reply(platform.configuration(self.headers))
            elif path.endswith("/items") and query["type_id"] == "3":
                self.reply(platform.columns)  # unfiltered, as an LMS may give it
            else:
                self.reply("No such page", 404)

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            if platform.is_down:
                return self.reply("down", 503)
            try:
                if self.path == "/mod/lti/token.php":
                    return self.reply(platform.token(dict(parse_qsl(body))))
                if self.path == "/register":
                    return self.reply(platform.register(self.headers, json.loads(body)))
                if "/items?" in self.path:
                    return self.reply(platform.add_column(self.path, self.headers, json.loads(body)))
                if self.path == "/return":
                    platform.deep_link(dict(parse_qsl(body)))
                elif (sent := json.loads(body))[SUBMISSION]["new_submission"] and sent[
                    "userId"
                ] in platform.attempts_used:
                    return self.reply({"errors": "No attempt is left"}, 422)
                else:
                    platform.score(self.path, self.headers, json.loads(body))
                return self.reply("Accepted")
            except AssertionError as refusal:
                platform.refused.append(refusal)
                return self.reply("refused", 400)

    return Handler
