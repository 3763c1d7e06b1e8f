"""The real site on loopback. 300 students submit within ten seconds: alone; while another class takes in 300 students
for 20 assignments and eight downloads are made; and with a kill -9 half-way. Then a class of 2,000 is opened.

python benchmarks/site_load.py [--database URL]
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

import httpx

PASSWORD = "only for a benchmark"
STUDENTS, SECONDS = 300, 10
FOUR_PROBLEMS = "".join(f'[[problems]]\nkind = "{kind}"\n' for kind in ("slope", "intercept", "line", "forecast"))
GRADER = [sys.executable, "-m", "grader"]


def grader(*arguments: str) -> None:
    subprocess.run(
        [*GRADER, *arguments],
        check=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"GRADER_PASSWORD": PASSWORD},
    )


def serve() -> tuple[subprocess.Popen[str], int]:
    server = subprocess.Popen([*GRADER, "serve", "--port", "0", *sys.argv[1:]], stdout=subprocess.PIPE, text=True)
    assert server.stdout
    return server, urlsplit(server.stdout.readline().split()[4]).port or 0


def request(port: int, path: str, form: dict[str, str] | None = None) -> str | None:
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    headers = {"Content-Type": "application/x-www-form-urlencoded", "X-Fragment": "1"}
    try:
        connection.request("POST" if form else "GET", path, urlencode(form or {}), headers)
        response = connection.getresponse()
        return response.read().decode() if response.status == 200 else None
    except OSError, HTTPException:
        return None
    finally:
        connection.close()


def rush(port: int, paths: list[str], answers: dict[str, str]) -> list[float | None]:
    """Each student's wait for their marks, or None if the site did not give them."""
    draw, start = Random(1), time.perf_counter()
    moments = sorted(draw.uniform(0, SECONDS) for _ in paths)

    def submit(path: str, moment: float) -> float | None:
        time.sleep(max(0, start + moment - time.perf_counter()))
        return time.perf_counter() - start - moment if request(port, path, answers) else None

    with ThreadPoolExecutor(STUDENTS) as students:
        return list(students.map(submit, paths, moments))


class Teacher:
    def __init__(self, port: int) -> None:
        self.browser = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=120, trust_env=False
        )
        self.browser.get("/teacher/sign-in")
        self.post("/teacher/sign-in", username="teacher", password=PASSWORD)

    def post(self, path: str, files: dict[str, tuple[str, str]] | None = None, **fields: str) -> httpx.Response:
        page = self.browser.post(
            path, data={"csrfmiddlewaretoken": self.browser.cookies["csrftoken"], **fields}, files=files
        )
        while "/jobs/" in page.url.path and "data-busy" in page.text and "One moment" in page.text:
            time.sleep(0.3)
            page = self.browser.get(page.url)
        return page

    def enrol(self, school_class: str, count: int) -> None:
        roster = "id,name\n" + "".join(f"s{number},Student {number}\n" for number in range(count))
        asked = self.post(school_class + "roster", {"roster": ("class.csv", roster)})
        agreed = dict(re.findall(r'name="(held|agreed)" value="([^"]+)"', asked.text))
        self.post(school_class + "roster", **agreed)

    def wait(self) -> None:
        while self.browser.get("/teacher/progress").status_code != 204:
            time.sleep(1)

    def timed(self, what: str, send: Callable[[], httpx.Response]) -> None:
        print(f"{what}: {1000 * min(send().raise_for_status().elapsed.total_seconds() for _ in range(3)):.0f} ms")


def report(what: str, outcomes: list[float | None]) -> None:
    waits = [1000 * wait for wait in outcomes if wait is not None]
    slow = quantiles(waits, n=20)[-1]
    print(f"{what}: {STUDENTS - len(waits)} errors; median {median(waits):.0f} ms; 95th percentile {slow:.0f} ms")


def keep_busy(teacher: Teacher) -> str:
    """Start the long jobs. Returns the class that has the 20 assignments."""
    school_class = teacher.post("/teacher/new-class", name="Busy").url.path
    for _ in range(20):
        teacher.post(school_class + "new", spec=FOUR_PROBLEMS)
    teacher.enrol(school_class, STUDENTS)
    for name in ("worksheets", "sheets", "key", "feedback", "moodle", "canvas", "gradescope", "marks"):
        teacher.browser.get(f"/teacher/assignments/1/download/{name}")
    return school_class


def large_class(teacher: Teacher) -> None:
    school_class = teacher.post("/teacher/new-class", name="Large").url.path
    teacher.enrol(school_class, 2000)
    assignment = teacher.post(school_class + "new", spec=FOUR_PROBLEMS).url.path
    draw = Random(3)
    rows = (f"s{number}," + ",".join(f"{draw.uniform(-9, 9):.2f}" for _ in range(4)) for number in range(2000))
    teacher.wait()
    teacher.post(assignment + "answers", {"answers": ("a.csv", "id,1a,2a,3a,4a\n" + "\n".join(rows))})
    for name in ("", "review", "report", "history", "parts/1a"):
        teacher.timed(f"2,000 students, /{name}", partial(teacher.browser.get, assignment + name))
    teacher.timed("2,000 students, the term", partial(teacher.browser.get, school_class + "term"))
    sheet = re.findall(r'href="([^"]+/sheets/\d+/)"', teacher.browser.get(assignment).text)[0]
    seen, start = re.findall(r'name="seen" value="(\w+)"', teacher.browser.get(sheet).text)[0], time.perf_counter()
    assert "is updated" in teacher.post(sheet + "override", which="1a", seen=seen, score="1").text
    print(f"2,000 students, one ruling and its page: {1000 * (time.perf_counter() - start):.0f} ms")


def main() -> None:
    grader("make", "--copies", str(STUDENTS), "--format", "html", "--out", "set")
    grader("site", "password", "teacher", *sys.argv[1:])
    grader("site", "publish", "set", "--class", "Load", *sys.argv[1:])
    with Path("set/teacher/links.csv").open() as file:
        paths = [urlsplit(row["link"]).path for row in csv.DictReader(file)]
    line = dict(
        zip(
            ("3a", "3b", "3c", "3d", "3e", "3f", "3g"),
            ("30", "150", "990", "250", "2.5", "15", "y = 2.5x + 15"),
            strict=True,
        )
    )
    server, port = serve()
    try:
        report("Alone", rush(port, paths, {"problem": "3", **line}))
        busy = keep_busy(Teacher(port))
        report("Beside the long jobs", rush(port, paths, {"problem": "3", **line, "3a": "31"}))
        threading.Timer(SECONDS / 2, server.kill).start()
        outcomes = rush(port, paths, {"problem": "1", "1a": "123.456"})
        acknowledged = [path for path, wait in zip(paths, outcomes, strict=True) if wait is not None]
        server, port = serve()
        kept = sum("123.456" in (request(port, path) or "") for path in acknowledged)
        print(f"After kill -9: {kept} of {len(acknowledged)} acknowledged answers are there")
        teacher = Teacher(port)
        teacher.post(busy + "delete", name="Busy")
        large_class(teacher)
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
