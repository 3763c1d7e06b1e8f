"""Times the static site in Chromium: `python benchmarks/no_server.py`. Set GRADER_RUNTIME to use a local Pyodide.

Beside each wait is the processor time of the marker's thread, which a busy machine changes far less (Linux only).
"""

import csv
import os
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from browsing import phone
from static_host import hosting, wait_for_marker

from grader.offline.bundle import packed

TYPED = ("0.61", "23/38", "-4.5", "1234")
TIMED = """async (typed) => {
  const times = [];
  for (const form of document.querySelectorAll("form[data-answers]")) for (const text of typed) {
    const fields = new URLSearchParams(new FormData(form));
    for (const box of form.querySelectorAll("[data-reading]")) {
      fields.set(box.name, /equation/i.test(box.labels[0].textContent) ? `y = ${text}x + 1` : text);
    }
    const start = performance.now();
    await askGrader(fields);
    times.push(performance.now() - start);
  }
  return times;
}"""


def marker_seconds(process: int) -> float:
    """Of the newest worker thread under this process."""

    def workers(pid: str) -> list[Path]:
        threads = list(Path(f"/proc/{pid}/task").glob("*"))
        children = [child for thread in threads for child in read(thread / "children").split()]
        return [one for one in threads if "Dedicated" in read(one / "comm")] + sum(map(workers, children), [])  # noqa: RUF017

    def read(path: Path) -> str:
        try:
            return path.read_text()
        except OSError:  # it has just ended
            return ""

    found = workers(str(process))
    return int(read(max(found, key=lambda one: int(one.name)) / "schedstat").split()[0]) / 1e9 if found else 0


def visit(address: str, name: str, pages: list[str]) -> None:
    verdicts, work = [], 0.0
    with phone() as page:
        for place, file in enumerate(pages):
            page.goto(f"{address}/{file}")
            page.wait_for_selector("form[data-answers]")
            shown = page.evaluate("performance.now()") / 1000
            wait_for_marker(page)
            ready, used = page.evaluate("performance.now()") / 1000, marker_seconds(os.getpid())
            if place < 2:
                which = ("first", "later")[place]
                print(f"{name}, {which} page: takes typing at {shown:.2f} s; ready at {ready:.1f} s ({used:.1f} s)")
            page.wait_for_timeout(1000)
            used = marker_seconds(os.getpid())
            verdicts += page.evaluate(TIMED, TYPED)
            work += marker_seconds(os.getpid()) - used
    middle, mean = statistics.median(verdicts), 1000 * work / len(verdicts)
    print(
        f"{name}, {len(verdicts)} verdicts: median {middle:.0f} ms, slowest {max(verdicts):.0f} ms (mean {mean:.0f} ms)"
    )


def grader(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "grader", *arguments], check=True, capture_output=True)


def main() -> None:
    with TemporaryDirectory() as folder, hosting(folder) as address:
        week = f"{folder}/week"
        grader("make", "core", "--copies", "2", "--seed", "1", "--self-check", "--format", "html", "--out", week)
        grader("export", week, "--to", "scorm", "--out", f"{folder}/scorm.zip")
        grader("export", week, "--to", "web", "--out", f"{folder}/site")
        print(f"SCORM package: {Path(folder, 'scorm.zip').stat().st_size / 1e6:.1f} MB")
        pages = sorted(path.name for path in Path(folder).glob("site/practice-*-1.html"))
        visit(f"{address}/site", "Practice", pages)
        rows = csv.DictReader(Path(week, "online/codes.csv").read_text().splitlines())
        visit(f"{address}/site", "Own paper", [f"paper.html?code={row['code']}" for row in rows])
        Path(folder, "site/runtime/compiled.bin").write_bytes(packed({}))
        visit(f"{address}/site", "Practice, exported without Node.js", pages[:2])


if __name__ == "__main__":
    main()
