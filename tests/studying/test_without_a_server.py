"""A student's pages work with jinja2 alone, as they must in a browser."""

import subprocess
import sys

from support import THREE_POINTS

import grader
from grader.problems import kinds
from grader.storing.formats import assignment_lines
from grader.studying.topics import topics

SCRIPT = """
import json, sys
sys.modules.update(dict.fromkeys(["django", "sympy", "typst", "python_calamine", "chardet", "segno", "dateutil"]))
from jinja2 import Environment, PackageLoader, StrictUndefined
from grader.documents.rendering import add_filters
from grader.grading.standing import Standing
from grader.storing.formats import assignment_from
from grader.studying import attempts, desk, practice, textbook, topics

pages = add_filters(Environment(loader=PackageLoader("grader.templates", ""), undefined=StrictUndefined, autoescape=True))
pages.globals["url"] = lambda name, *more: name
def html(page):
    return pages.get_template(f"web/{page.name}.html").render(page.values)

assignment = assignment_from(json.load(sys.stdin))
paper, rules, posted = assignment.papers[0], attempts.Rules(), {"1a": "23/38"}
sent = desk.Desk(assignment, paper, Standing(), rules).send(paper.problems[0], posted)
after = desk.Desk(assignment, paper, Standing().after_attempt(sent.attempt), rules)
assert "Problem 1: 1 / 1" in html(after.problem_page(sent)) and "Worked solution" in html(after.page())
assert "All correct" in html(practice.practice_page(practice.Exercise(), "t", assignment, paper.problems[0], posted))
assert "Correct" in html(textbook.textbook_page({"points": "(1, 1) (2, 3)", "slope": "2"}, lambda points: False))
assert "Fit a line" in html(topics.front_page())
"""


def test_every_page_is_made_without_django_or_sympy():
    assignment = grader.make({"problems": [THREE_POINTS | {"ask": ["slope"]}]}, seed="1")
    stored = "\n".join(assignment_lines(assignment))
    done = subprocess.run([sys.executable, "-c", SCRIPT], input=stored, capture_output=True, text=True)
    assert not done.returncode, done.stderr


def test_every_kind_is_a_topic_with_a_picture():
    assert all(topics()[name].picture for name in kinds.names())
