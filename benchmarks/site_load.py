"""300 students submit to the real site on loopback within ten seconds; then the same, with a kill -9 half-way.

python benchmarks/site_load.py [--database URL]
"""

import csv
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

STUDENTS, SECONDS = 300, 10
GRADER = [sys.executable, "-m", "grader"]


def grader(*arguments: str) -> None:
    subprocess.run(
        [*GRADER, *arguments],
        check=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"GRADER_PASSWORD": "only for a benchmark"},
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
    except (OSError, HTTPException):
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
        waits = [1000 * wait for wait in rush(port, paths, {"problem": "3", **line}) if wait is not None]
        slow = quantiles(waits, n=20)[-1]
        print(f"{STUDENTS - len(waits)} errors; median {median(waits):.0f} ms; 95th percentile {slow:.0f} ms")
        threading.Timer(SECONDS / 2, server.kill).start()
        outcomes = rush(port, paths, {"problem": "1", "1a": "123.456"})
        acknowledged = [path for path, wait in zip(paths, outcomes, strict=True) if wait is not None]
        server, port = serve()
        kept = sum("123.456" in (request(port, path) or "") for path in acknowledged)
        print(f"After kill -9: {kept} of {len(acknowledged)} acknowledged answers are there")
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
