"""What runs in the browser: it answers a page's requests as the site's views do, and keeps nothing."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, ModuleLoader

from grader.classroom.assignment import Assignment
from grader.grading.standing import Standing, mark_standing
from grader.marking.keys import with_keys
from grader.marking.marker import Mark
from grader.offline import pages
from grader.offline.saved import ROOM, room_needed, saved_text, standing_from
from grader.offline.tasks import OwnPaper, Practice, Task, Textbook
from grader.problems.problem import Problem
from grader.storing.codec import decode
from grader.studying.answering import live_reading, posted_answers, with_no_teacher
from grader.studying.desk import Desk
from grader.studying.page import Page, Posted
from grader.studying.practice import practice_page
from grader.studying.textbook import textbook_page
from grader.tables.writing import csv_bytes

TEMPLATES = "/app/templates"
_TOO_LONG = "Your LMS has no room for answers this long. Write just the result. No attempt was used."

Reply = dict[str, object]


@cache
def _templates() -> Environment:
    return pages.environment(ModuleLoader(TEMPLATES))


def _shown(page: Page) -> Reply:
    return {"status": page.status, "text": pages.html(_templates(), page, pages.SITE)}


class _Remembering(Assignment):
    """Sending one problem shows the whole paper's score, so the others' marks are not worked out again."""

    known: dict[tuple[str, ...], list[Mark]]
    has_teacher: bool

    def mark(self, problem: Problem, typed: Mapping[str, str]) -> list[Mark]:
        answers = (problem.number, *(typed.get(part.label, "") for part in problem.parts))
        if answers not in self.known:
            marks = super().mark(problem, typed)
            self.known[answers] = marks if self.has_teacher else with_no_teacher(marks)
        return self.known[answers]


class Sitting:
    """One student at their own paper. `saved` is their work so far, which the page keeps."""

    def __init__(self, task: OwnPaper) -> None:
        self.assignment = _Remembering(*task.assignment.opened())
        self.assignment.known, self.assignment.has_teacher = {}, not task.is_scorm
        paper = self.assignment.papers[0]
        self._paper = paper._replace(problems=tuple(one if one.keys else with_keys(one) for one in paper.problems))
        self._rules, self._is_scorm = task.rules, task.is_scorm

    def desk(self, standing: Standing) -> Desk:
        return Desk(self.assignment, self._paper, standing, self._rules)

    def reply(self, posted: Posted, saved: str) -> Reply:
        paper, standing = self._paper, standing_from(self._paper, saved)
        if "save" in posted:
            return {"text": self._answers_file(standing, posted)}
        if not posted:
            return self._with_standing(self.desk(standing).page(), standing)
        problem = next(one for one in paper.problems if one.number == posted["problem"])
        if "read" in posted:
            return {"status": 200, "text": json.dumps(live_reading(self.assignment, problem, posted))}
        sent = self.desk(standing).send(problem, posted)
        after = standing.after_attempt(sent.attempt) if sent.attempt else standing
        if self._is_scorm and room_needed(paper, after) > ROOM:
            sent, after = sent._replace(attempt=None, refusal=_TOO_LONG), standing
        return self._with_standing(self.desk(after).problem_page(sent), after)

    def _with_standing(self, page: Page, standing: Standing) -> Reply:
        score = mark_standing(self._paper, standing, self.assignment).score
        return {
            **_shown(page),
            "saved": saved_text(self._paper, standing),
            "percent": None if score is None else round(100 * score / (self._paper.points or 1), 4),
            "isFinished": self.desk(standing).is_finished,
        }

    def _answers_file(self, standing: Standing, posted: Posted) -> str:
        """A table for `grader grade`, with what is in the boxes now, whether it was checked or not."""
        typed, (student_id, name, *_) = standing.typed, self._paper.student
        for problem in self._paper.problems:
            typed |= posted_answers(problem, posted)
        labels = [part.label for part in self._paper.parts]
        row = [student_id, name, posted["save"], *map(typed.get, labels)]
        return csv_bytes([["id", "name", "timestamp", *labels], row]).decode()


@lru_cache(maxsize=1)
def _opened(task_json: str) -> Practice | Textbook | Sitting:
    task: Any = decode(Task, json.loads(task_json))  # type: ignore[arg-type]
    return Sitting(task) if isinstance(task, OwnPaper) else task


def answer(task_json: str, request_json: str) -> str:
    """A request has the posted `fields`, and on a paper what was `saved`. The reply has a `status` and a `text`."""
    task, request = _opened(task_json), json.loads(request_json)
    posted = request["fields"]
    if isinstance(task, Sitting):
        return json.dumps(task.reply(posted, request.get("saved", "")))
    if isinstance(task, Textbook):
        return json.dumps(_shown(textbook_page(posted, task.declines)))
    assignment, problem = task.assignment, task.assignment.papers[0].problems[0]
    if "read" in posted:
        return json.dumps({"status": 200, "text": json.dumps(live_reading(assignment, problem, posted))})
    return json.dumps(_shown(practice_page(task.exercise, task.ticket, assignment, problem, posted, task.topics)))


def warm_up(task_json: str) -> None:
    """Do the slow first steps of marking while the student is still reading the problem."""
    task = _opened(task_json)
    if isinstance(task, Textbook):
        fields = {"points": "(1, 1) (2, 3) (4, 4)", "slope": "0.17"}
    else:
        problem = task.assignment.papers[0].problems[0]
        fields = {"problem": problem.number, problem.parts[0].label: "A" if problem.parts[0].options else "0.17"}
    answer(task_json, json.dumps({"fields": fields}))
