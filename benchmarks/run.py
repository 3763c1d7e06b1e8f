"""Times each job through the interface that users call, as a ratio to plain sympy in the same run.

    python benchmarks/run.py [make] [mark] [start] [export] [api] [solve] [scale] [--baseline SCRIPT]

With no job named, it runs them all. Peak memory is measured with os.wait4, so this needs Linux or macOS.
"""

import argparse
import csv
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import grader
from grader.storing.folder import Folder

GRADER = [sys.executable, "-m", "grader"]
EIGHT = "slope,intercept,line,missing-k,forecast,slope,line,forecast"
ONE_PART_EACH = {"slope": "slope", "intercept": "intercept", "missing-k": "k", "forecast": "forecast"}
baseline_script = Path(__file__).with_name("baseline.py").absolute()


class Timing(NamedTuple):
    seconds: float
    megabytes: int


def timed(*command: object, runs: int = 3, fresh: str = "") -> Timing:
    """The quickest of a few runs of a whole process. `fresh` is a folder to remove before each."""
    timings = []
    for _ in range(runs):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        peak = usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
        is_inherited = usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # from this process
        timings.append(Timing(time.perf_counter() - start, 0 if is_inherited else peak))
    return min(timings)


@cache
def baseline(*arguments: object) -> float:
    return timed(sys.executable, baseline_script, *arguments, runs=2).seconds


def show(job: str, timing: Timing, against: float | None = None) -> None:
    ratio = f"{against / timing.seconds:.1f}× ({against:.2f} s)" if against else ""
    print(f"| {job} | {timing.seconds:.2f} s | {timing.megabytes or ''} | {ratio} |", flush=True)


def timed_make(students: int, formats: str, *more: object, runs: int = 3) -> Timing:
    options = more or ("--kinds", EIGHT)
    return timed(
        *GRADER, "make", *options, "--copies", students, "--format", formats, "--out", "set", runs=runs, fresh="set"
    )


def write_spec(*problems: dict[str, object]) -> str:
    tables = ("[[problems]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in p.items()) for p in problems)
    Path("spec.toml").write_text("".join(tables))
    return "spec.toml"


def write_answers() -> None:
    """Answers to the folder `set`, at two decimal places. Half are wrong, by anything from a slip to a blunder."""
    draw, pairs = Random(4), []
    papers = json.loads(subprocess.check_output([*GRADER, "key", "set", "--json"]))["papers"]
    with Path("answers.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        for place, paper in enumerate(papers):
            parts = [part for problem in paper["problems"] for part in problem["parts"]]
            if not place:
                writer.writerow(["id", *(part["label"] for part in parts)])
            typed = [typed_for(part["answer"], draw) for part in parts]
            writer.writerow([paper["student"], *typed])
            pairs += zip((part["answer"] for part in parts), typed, strict=True)
    Path("pairs.json").write_text(json.dumps(pairs))


def typed_for(key: str, draw: Random) -> str:
    error = draw.choice((-1, 1)) * draw.uniform(0.1, 5) if draw.random() < 0.5 else 0
    if "x" not in key:
        return f"{float(Fraction(key)) + error:.2f}"
    slope, _, intercept = key.removeprefix("y = ").replace(" ", "").partition("x")
    slope = {"": "1", "-": "-1"}.get(slope, slope.strip("()"))
    return f"y = {float(Fraction(slope)) + error:.2f}x + {float(Fraction(intercept or 0)):.2f}".replace("+ -", "- ")


def make() -> None:
    show("`make`, 90 × 8, HTML", timed_make(90, "html"), baseline("make", 720))
    show("`make`, 90 × 8, PDF", timed_make(90, "pdf"), baseline("make", 720))
    show("`make`, 1 × 8, HTML and PDF", timed_make(1, "html,pdf"))


def mark() -> None:
    grade = (*GRADER, "grade", "set", "answers.csv", "--json", "--dry-run")
    timed_make(
        2500,
        "html",
        write_spec(*({"kind": kind, "ask": [ask], "count": 2} for kind, ask in ONE_PART_EACH.items())),
        runs=1,
    )
    write_answers()
    against = timed(sys.executable, baseline_script, "mark", "pairs.json", runs=2).seconds
    show("`grade`, 20,000 numbers", timed(*grade), against)

    assignment = Folder(Path("set")).record().assignment
    problems = [problem for paper in assignment.papers for problem in paper.problems]
    texts = (typed for _, typed in json.loads(Path("pairs.json").read_text()))
    jobs = [(problem, {problem.parts[0].label: text}) for problem, text in zip(problems, texts, strict=True)]
    start = time.perf_counter()
    for problem, typed in jobs:
        assignment.mark(problem, typed)
    show("The marker alone, the same numbers", Timing(time.perf_counter() - start, 0), against)

    chained = {"kind": "line", "ask": ["sum_x", "sum_y", "sum_xy", "sum_xx", "slope", "intercept"]}
    timed_make(1667, "html", write_spec(chained, {"kind": "forecast", "count": 2}), runs=1)
    write_answers()
    show("`grade`, 20,000 numbers that follow from one another", timed(*grade), against)

    timed_make(500, "html", write_spec({"kind": "line", "ask": ["line"], "count": 8}), runs=1)
    write_answers()
    show(
        "`grade`, 4,000 lines",
        timed(*grade),
        timed(sys.executable, baseline_script, "mark", "pairs.json", runs=2).seconds,
    )


def start() -> None:
    importing = timed(sys.executable, "-c", "import sympy", runs=7).seconds
    timed_make(1, "html", "--self-check", runs=1)
    show("`--help`, against `import sympy`", timed(*GRADER, "--help", runs=7), importing)
    show(
        "`check`, against `import sympy`",
        timed(*GRADER, "check", "set/students/1.paper", "1a=1", "5c=2", runs=7),
        importing,
    )


def timed_export(kind: str, target: str, variants: int, runs: int = 3) -> Timing:
    out = "package.xml" if target == "moodle" else "package.zip"
    command = ("export", write_spec({"kind": kind}), "--to", target, "--variants", variants, "--out", out)
    return timed(*GRADER, *command, runs=runs)


def export() -> None:
    show("`export` to canvas, 100 × `line`", timed_export("line", "canvas", 100))
    for kind, runs in (("line", 3), ("exponential", 3), ("power", 1), ("seasonal", 1)):
        show(f"`export` to moodle, 100 × `{kind}`", timed_export(kind, "moodle", 100, runs))


def api() -> None:
    def clocked(job: str, work: Callable[[], object]) -> Any:
        start, result = time.perf_counter(), work()
        show(job, Timing(time.perf_counter() - start, 0))
        return result

    def a_class(size: int) -> None:
        made = clocked(f"`grader.make`, {size} × 8", lambda: grader.make(spec, size))
        typed = {p.key: {part.label: typed_for(part.answer, draw) for part in p.parts} for p in made.papers}
        marks = clocked("`grader.mark`, each", lambda: [grader.mark(made, *pair) for pair in typed.items()])
        clocked("`grader.render`, worksheets as HTML", lambda: list(grader.render(made)))
        clocked("`grader.render`, feedback as HTML", lambda: list(grader.render(made, "feedback", marks=marks)))

    spec, draw = {"problems": [{"kind": kind} for kind in EIGHT.split(",")]}, Random(3)
    grader.make(spec, 1)  # so that imports are not timed
    a_class(30)
    a_class(300)


def solve() -> None:
    draw = Random(2)
    for count in (10_000, 100_000):
        Path("points.csv").write_text(
            "x,y\n" + "".join(f"{n / 100},{n / 50 + draw.random():.3f}\n" for n in range(count))
        )
        show(f"`solve`, {count:,} points", timed(*GRADER, "solve", "points.csv", "--json", runs=1))


def scale() -> None:
    show("`export` to moodle, 1,000 × `line`", timed_export("line", "moodle", 1000, runs=1))
    show("`make`, 900 × 8, PDF", timed_make(900, "pdf", runs=1))
    show("`make`, 900 × 8, HTML", timed_make(900, "html", runs=1))
    write_answers()
    show("`grade` with feedback and report, 900 × 8", timed(*GRADER, "grade", "set", "answers.csv", runs=1))


JOBS: dict[str, Callable[[], None]] = {job.__name__: job for job in (make, mark, start, export, api, solve, scale)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=", ".join(JOBS))
    parser.add_argument("--baseline", type=Path, default=baseline_script)
    chosen = parser.parse_args()
    baseline_script = chosen.baseline.absolute()
    print("| Job | Time | Peak MB | Speed against the baseline |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in chosen.jobs or JOBS:
            JOBS[name]()
