"""Starts the real site on loopback, and drives it as a browser would."""

import csv
import html
import io
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from support import GRADER, THREE_POINTS, spec_text

PASSWORD = "correct horse battery"
ROSTER = "id,name,email\ns1,Ana Ruiz,ana@example.edu\ns2,Bo Li,bo@example.edu\n"
SPEC = spec_text(THREE_POINTS | {"ask": ["slope", "intercept"]}, {"kind": "predict"}, title="Week 3")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def needs(what, found):
    """Skip without it, except where .ci/run has promised it."""
    if not found:
        assert not os.environ.get("GRADER_TEST_EVERYTHING"), f"{what} is missing"
        pytest.skip(f"{what} is not available")
    return found


def chromium():
    return needs("Chromium", shutil.which("chromium") or shutil.which("chromium-browser"))


def submit(link, **answers):
    data = {"problem": "1", **{f"1{letter}": text for letter, text in answers.items()}}
    return httpx.post(link, data=data, headers={"X-Fragment": "1"}, timeout=60, trust_env=False)


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Site:
    def __init__(self, data, *options):
        self.data, self.port, self.options = data, free_port(), options
        self.address = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        self.log = self.data.parent / f"server-{self.port}.log"
        with self.log.open("w") as log:
            command = [*GRADER, "serve", "--data", self.data, "--port", str(self.port), "--workers", "1", *self.options]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        eventually(lambda: "The site is at" in self.log.read_text() or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def command(self, *arguments, fails=False):
        environment = os.environ | {
            "GRADER_PASSWORD": PASSWORD,
            "GRADER_DATA": str(self.data),
            "GRADER_URL": self.address,
        }
        done = subprocess.run([*GRADER, "site", *map(str, arguments)], env=environment, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def worker(self, *options):
        with subprocess.Popen([*GRADER, "site", "worker", *options], stdout=subprocess.DEVNULL) as process:
            try:
                yield
            finally:
                process.kill()

    def visitor(self):
        return httpx.Client(base_url=self.address, follow_redirects=True, timeout=60, trust_env=False)

    def first_teacher(self):
        return Teacher(self).join(re.search(r"/teacher/join/\S+", self.log.read_text())[0], "first")


class Teacher:
    def __init__(self, site):
        self.site, self.browser = site, site.visitor()

    def post(self, path, files=None, **data):
        token = self.browser.cookies.get("csrftoken") or self.browser.get("/teacher/sign-in").cookies["csrftoken"]
        return self.waited(self.browser.post(path, data={"csrfmiddlewaretoken": token, **data}, files=files))

    def waited(self, page):
        """The page that a browser ends on, once the site has finished whatever it is doing for this teacher."""
        while busy := re.search(r'data-busy="([^"]+)"', page.text if "html" in page.headers["content-type"] else ""):
            eventually(lambda: self.browser.get(busy[1]).status_code == 204, 120)
            if "/jobs/" not in page.url.path:
                break
            page = self.browser.get(page.url)
        return page

    def file_from(self, page):
        link = re.search(r'href="([^"]+/file)"', page.text)
        return self.browser.get(link[1]) if link else page

    def download(self, assignment, name):
        return self.file_from(self.waited(self.browser.get(f"{assignment}download/{name}")))

    def send(self, page, button=None, containing="", **changes):
        """Submit one of the page's forms, with its hidden fields, as a browser would."""
        forms = re.findall(r'<form[^>]* action="([^"]+)".*?>(.*?)</form>', page.text.partition("<main")[2], re.S)
        path, body = next(form for form in forms if containing in html.unescape(form[1]))
        fields = {}
        for name, value in re.findall(r'<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?', body):
            fields.setdefault(name, []).append(html.unescape(value))
        return self.post(path, **fields | changes | ({button: ""} if button else {}))

    def upload(self, path, text, name="a.csv", field="answers"):
        return self.post(path + field, {field: (name, text if isinstance(text, bytes) else text.encode())})

    def enrol(self, roster, **changes):
        return self.send(self.upload(self.school_class, roster, field="roster"), **changes)

    def marked_paper(self, assignment, who):
        listed = self.browser.get(assignment).text
        return self.browser.get(re.search(rf'href="([^"]+/sheets/\d+/)">[^<]*{who}', listed)[1])

    def override(self, assignment, who, label, **fields):
        return self.send(self.marked_paper(assignment, who), containing=f"Save {label}", **fields)

    def scores(self, assignment):
        return {who: row["score"] for who, row in self.rows(assignment, "marks").items()}

    @property
    def class_id(self):
        return self.school_class.split("/")[-2]

    def join(self, link, username):
        self.username = username
        assert "Your classes" in self.post(link, username=username, password1=PASSWORD, password2=PASSWORD).text
        return self

    def sign_in(self, username, password=PASSWORD):
        return self.post("/teacher/sign-in", username=username, password=password)

    def colleague(self, username):
        return Teacher(self.site).join(
            re.search(r"/teacher/join/[\w-]+", self.post("/teacher/invite").text)[0], username
        )

    def assign(self, roster=ROSTER, spec=SPEC, name="Stats 1", **rules):
        """A new class with one assignment. Returns the assignment's path."""
        self.school_class = self.send(
            self.post("/teacher/new-class", {"roster": ("class.csv", roster.encode())}, name=name)
        ).url.path
        assignment = self.post(self.school_class + "new", spec=spec).url.path
        if rules:
            self.set_rules(assignment, **rules)
        return assignment

    def set_rules(self, assignment, **rules):
        page = self.post(assignment + "rules", **{"attempts": 3, "time_zone": "UTC", "solutions": "after-due", **rules})
        assert "saved" in (self.send(page) if "Show the solutions now?" in page.text else page).text

    def rows(self, assignment, name):
        return {row["id"]: row for row in csv.DictReader(io.StringIO(self.download(assignment, name).text))}
