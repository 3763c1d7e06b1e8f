"""What both exports share: problems drawn in advance, and pages rendered in advance."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader

from grader.classroom.assignment import Assignment, Paper
from grader.classroom.students import Student
from grader.errors import InputError
from grader.grading.standing import Standing
from grader.offline import pages
from grader.offline.marker import Sitting
from grader.offline.tasks import OwnPaper, Task
from grader.problems.bank import Bank
from grader.problems.problem import Problem
from grader.progress import Progress
from grader.setting.issuing import fingerprints, new_assignment
from grader.setting.setter import Setter
from grader.setting.spec import Spec
from grader.storing.codec import encode
from grader.studying.page import Page

MAX_VARIANTS = 200
MAX_PROBLEMS = 2000
KEYS_WARNING = "Marking happens in the student's browser, so a determined student can read the keys."


class Draws:
    """Variants of a spec's problems. They show their solutions, so none has the numbers of an `issued` paper."""

    def __init__(self, spec: Spec, count: int, seed: str | None, issued: Assignment | None, progress: Progress) -> None:
        if not 1 <= count <= MAX_VARIANTS or count * len(spec.recipes) > MAX_PROBLEMS:
            raise InputError(f"the limit is 1 to {MAX_VARIANTS} variants, and {MAX_PROBLEMS:,} problems in all.")
        self._assignment, taken = new_assignment(spec, seed), set(fingerprints(issued) if issued else ())
        setter = Setter(spec, self._assignment.seed, taken)
        self.problems: dict[int, list[Problem]] = {}  # by number
        self.notes: list[str] = []
        for number, recipe in enumerate(spec.recipes, 1):
            drawn = setter.variants(number, count, progress)
            if fresh := [one for one in drawn if one.fingerprint not in taken and not (issued and recipe.fixed)]:
                self.problems[number] = fresh
            else:
                self.notes.append(f"Problem {number} is not among the variants: it has the numbers of an issued paper.")

    def holding(self, *problems: Problem) -> Assignment:
        """One paper of these, with the teacher's wording, but no seed, spec, story or template."""
        own = self._assignment.bank.own.items()
        words = {n: t for n, t in own if n.startswith(("wording", "vocabulary", "kinds/")) and "kind" not in t}
        return self._assignment._replace(bank=Bank(words), spec={}, seed="", papers=(Paper("", Student(""), problems),))

    @property
    def stamp(self) -> str:
        """Differs if any problem does, so that old answers are never marked against new numbers."""
        posed = [(one.fingerprint, one.parts) for variants in self.problems.values() for one in variants]
        return hashlib.sha256(repr(posed).encode()).hexdigest()[:8]


@cache
def templates() -> Environment:
    return pages.environment(PackageLoader("grader.templates", ""))


def task_json(task: Task) -> str:
    return json.dumps(encode(Task, task), separators=(",", ":"))


def page_file(page: Page, addresses: Mapping[str, str], **settings: object) -> bytes:
    """The site's own page, with `settings` for start.js."""
    values = {**page.values, "extended": page.name, "settings": settings}
    return pages.html(templates(), Page("page", values), addresses, "offline").encode()


def paper_json(task: OwnPaper, **more: str) -> str:
    """A paper that nobody has started, as paper.js takes it."""
    page = Sitting(task).desk(Standing()).page()
    return json.dumps({"html": pages.html(templates(), page, {}), "task": task_json(task), **more})


def waiting_page(title: str) -> Page:
    return Page("notice", {"heading": title, "text": "Opening…"})
