"""Every answer case gets the same page in Chromium as natively, and so the same verdicts as on the command line."""

import json
from pathlib import Path

import pytest
from support import ROOT, assigned, run, spec_text, write

from grader.offline.drawing import task_json
from grader.offline.tasks import OwnPaper, Practice
from grader.problems import kinds
from grader.studying.attempts import Release, Rules
from grader.studying.practice import Exercise
from grader.studying.topics import topics

pytestmark = pytest.mark.usefixtures("runtime")
FILES = [ROOT / "tests/answers/cases.json", *sorted(ROOT.parent.glob("shared/cases/answers*.json"))]

# Each part's verdict and all that is said of it, from the page that the marker makes.
ASK = """async ([task, requests]) => Promise.all(requests.map(async (fields) => {
  const { text } = await marker.ask(task, { fields });
  return [text, [...new DOMParser().parseFromString(text, "text/html").querySelectorAll(".outcome .chips a")].map((link) => link.className)];
}))"""


@pytest.fixture
def browser(page, host):
    write("spec.toml", spec_text({"kind": "slope"}))
    run("export", "spec.toml", "--to", "web", "--out", "www", "--variants", "1")
    page.goto(f"{host}/index.html")
    return lambda task, requests: page.evaluate(ASK, [task_json(task), requests])


def native_page(task, fields):
    from grader.offline import drawing, pages
    from grader.studying.practice import practice_page

    made = practice_page(
        task.exercise, "1", task.assignment, task.assignment.papers[0].problems[0], fields, task.topics
    )
    return pages.html(drawing.templates(), made, pages.SITE)


def practice(assignment):
    return Practice(assignment, Exercise(), "1", {"slope": topics()["slope"]})


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_answer_cases(browser, file):
    for group in json.loads(Path(file).read_text(encoding="utf-8")):
        assignment = assigned(group["problem"], **group.get("spec", {}))
        problem, task = assignment.papers[0].problems[0], practice(assignment)
        cases = [case["typed"] if isinstance(case, dict) else case[0] for case in group["cases"]]
        requests = [{part.label: text for part, text in zip(problem.parts, case, strict=False)} for case in cases]
        for fields, (text, statuses) in zip(requests, browser(task, requests), strict=True):
            assert text == native_page(task, fields), fields
            marks = assignment.mark(problem, fields)
            is_right = all(mark.score == part.points for mark, part in zip(marks, problem.parts, strict=True))
            assert "All correct" in text if is_right else statuses == [mark.status for mark in marks], fields


def test_every_kind_runs_from_the_bundle_and_from_a_sealed_copy(browser):
    own_part = {
        "kind": "line",
        "parts": [{"name": "zero", "prompt": "Where is y = 0?", "formula": "-intercept / slope"}],
    }
    for recipe in (*(topic.recipe for topic in topics().values()), own_part):
        assignment = assigned(dict(recipe))
        paper, task = assignment.papers[0], practice(assignment)
        right, wrong = ({part.label: text or part.answer for part in paper.parts} for text in ("", "1.23"))
        requests = [right, wrong | {"solution": "1"}]
        assert [text for text, _ in browser(task, requests)] == [native_page(task, one) for one in requests], recipe
        sealed = OwnPaper(assignment.self_check_copy(paper), Rules(release=Release.NEVER))
        statuses = [mark.status for mark in assignment.mark(paper.problems[0], right)]
        assert browser(sealed, [right | {"problem": "1"}])[0][1] == statuses, recipe
    assert set(kinds.names()) <= set(topics())
