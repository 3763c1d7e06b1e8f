"""Helpers that many tests share."""

import csv
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pypdfium2

import grader
from grader.cli import main
from grader.problems.bank import Bank
from grader.setting.spec import read_spec

ROOT = Path(__file__).parent.parent
BANK = Bank()
GRADER = [sys.executable, "-m", "grader"]

THREE_POINTS = {"kind": "line", "x": [1, -2, 3], "y": [1, -1, 2]}  # y = (23/38)x + 5/19
SEVEN_POINTS = {"kind": "line", "x": [10, 11, 13, 16, 19, 20, 24], "y": [17, 16, 23, 24, 31, 34, 37]}
SALES = {"kind": "forecast", "x": [2015, 2016, 2017, 2018, 2019], "y": [12, 19, 29, 37, 45], "at": 2020}


def assigned(*problems, students=1, seed="test", **settings):
    spec = read_spec({"problems": list(problems), **settings}, BANK)
    return grader.make(spec, students, seed=seed)


@cache
def _fixed(problem, settings):
    return assigned(json.loads(problem), **json.loads(settings))


def marked(problem, *typed, **settings):
    """The marks for answers typed to a problem's parts, in order."""
    assignment = _fixed(json.dumps(problem), json.dumps(settings))
    own = assignment.papers[0].problems[0]
    answers = {part.label: text for part, text in zip(own.parts, typed, strict=True)}
    return assignment.mark(own, answers)


def verdicts(problem, *typed, **settings):
    """Each part's status, or the name of its mistake."""
    return [
        m.mistake if m.status == "incorrect" and m.mistake else m.status for m in marked(problem, *typed, **settings)
    ]


def answers_of(problem, **settings):
    return [part.answer for part in assigned(problem, **settings).papers[0].parts]


def pages(pdf):
    """The text of each page of a PDF, given as its path or its bytes."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


class Ran(NamedTuple):
    out: str
    error: str  # empty unless the command failed
    warnings: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments, stdin="", fails=False):
    """Run the command line in this process. Any traceback fails the test."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["grader", *map(str, arguments)]),
        patch.object(sys, "stdin", io.StringIO(stdin)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code
    assert bool(status) == fails, (status, out.getvalue(), err.getvalue())
    return Ran(out.getvalue(), f"{status} {err.getvalue()}" if status else "", err.getvalue())


def spec_text(*problems, **settings):
    def lines(table):
        return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())

    return lines(settings) + "".join(f"[[problems]]\n{lines(problem)}" for problem in problems)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def files_in(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes()
        for p in Path(folder).rglob("*")
        if p.is_file() and p.name != ".lock"
    }
