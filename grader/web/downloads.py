"""The files that a teacher downloads for an assignment. A worker makes each, and its page has any notes."""

from collections.abc import Iterable
from functools import partial

from django.http import Http404
from django.urls import reverse

from grader import api
from grader.classroom.assignment import FULL, SHORT, Assignment
from grader.documents.publishing import File, Publisher
from grader.documents.views import Link
from grader.errors import InputError
from grader.grading import summaries
from grader.grading.record import Record
from grader.grading.scoring import scores_csv, to_mark_csv
from grader.grading.standing import StudentMarks
from grader.lms import packages
from grader.lms.archive import zipped
from grader.lms.gradebooks import fill_gradebook
from grader.problems.problem import Problem
from grader.setting.spec import read_spec
from grader.studying.attempts import is_finished
from grader.tables.writing import csv_bytes
from grader.web import enrolment, serverless, store
from grader.web.actions import action
from grader.web.forms import GradebookForm, QuestionsForm
from grader.web.jobs import Outcome
from grader.web.models import StoredAssignment
from grader.web.teacher import Sent, own_assignment

_FEEDBACK = {"feedback": "", "feedback-short": SHORT, "feedback-full": FULL}


def links_csv(stored: StoredAssignment, address: str) -> bytes:
    rows = (
        [*paper.student[:2], paper.printed_code, address + reverse("paper", args=[paper.token])]
        for paper in store.present_papers(stored)
    )
    return csv_bytes([["id", "name", "code", "link"], *rows])


def links_of(stored: StoredAssignment, assignment: Assignment, address: str) -> dict[str, Link]:
    words = assignment.bank.wording["sheet"]
    return {
        paper.key: Link.to(address + reverse("paper", args=[paper.token]), address, paper.printed_code, words)
        for paper in store.present_papers(stored)
    }


def _one(name: str, files: Iterable[File]) -> File:
    """The file itself, or a zip where there are several."""
    made = dict(files)
    if not made:
        raise InputError("there is nothing to download yet.")
    return File(f"{name}.pdf", made.popitem()[1]) if len(made) == 1 else File(f"{name}.zip", zipped(made))


def _record(sent: Sent, stored: StoredAssignment) -> Record:
    enrolment.follow(stored, sent.progress)
    record = store.record_of(stored, sent.progress)
    if not record.papers:
        raise InputError("this class has no students yet. Add its class list first.")
    return record


def _printed(sent: Sent, name: str, stored: StoredAssignment, record: Record) -> File:
    assignment, progress = record.assignment, sent.progress
    if name == "key":
        return _one(name, api.render(assignment, name, ["pdf"], progress=progress))
    if name in _FEEDBACK:

        def solutions(student: StudentMarks, problem: Problem) -> bool:
            used = record.inbox.standing(student.paper.key).attempts.get(problem.number, 0)
            return stored.shows_solution(is_finished(stored.attempt_rules, problem, student, used))

        length = _FEEDBACK[name] or record.feedback_length
        files = api.render(
            assignment,
            "feedback",
            ["pdf"],
            marks=record.marks,
            solutions=solutions,
            feedback=length,
            pictures=record.handwriting(partial(store.picture_of, stored)),
            progress=progress,
        )
        return _one(name, (file for file in files if "/" not in file.name))
    links, formats = links_of(stored, assignment, sent.job.address), ["html", "pdf"] if name == "sheets" else ["pdf"]
    files = api.render(assignment, "worksheets", formats, links=links, progress=progress)
    if name == "sheets":
        return File("sheets.zip", zipped({file.name: file.content for file in files if "/" in file.name}))
    return _one(name, (file for file in files if "/" not in file.name))


def _table(sent: Sent, name: str, stored: StoredAssignment, record: Record) -> bytes:
    if name == "links":
        return links_csv(stored, sent.job.address)
    if name == "scores":
        return scores_csv(record.assignment)
    if name == "to-mark":
        if not record.marks.awaiting:
            raise InputError("nothing awaits your mark.")
        return to_mark_csv(record.marks)
    return (summaries.marks_csv if name == "marks" else summaries.answers_csv)(record.assignment, record.marks)


@action("assignment", long="Making your download", is_link=True)
def download(sent: Sent, assignment_id: int, name: str) -> Outcome:
    stored = own_assignment(sent, assignment_id)
    if name in ("worksheets", "sheets", "key", *_FEEDBACK):
        record = _record(sent, stored)
        return sent.giving(_printed(sent, name, stored, record), notes=Publisher(record.assignment).font_warnings())
    if name in ("links", "to-mark", "scores", "marks", "answers"):
        return sent.giving(File(f"{name}.csv", _table(sent, name, stored, _record(sent, stored))))
    if name in serverless.NAMES:
        package = serverless.package(name, stored, sent.progress)
    elif name == "gradescope":
        package = packages.autograder_package(_record(sent, stored).assignment, stored.attempts)
    elif name in ("questions", *packages.SUFFIXES):
        variants = None
        if name == "questions":
            chosen = sent.valid(QuestionsForm).cleaned_data
            name, variants = chosen["to"], chosen["variants"]
        heading = store.heading_of(stored)
        spec = read_spec({**heading.spec, "title": heading.title}, heading.bank)
        package = packages.question_package(name, spec, variants, None, sent.progress)
    else:
        raise Http404
    suffix = packages.SUFFIXES.get(name, ".zip")
    advice = "\n".join(" ".join(paragraph.split()) for paragraph in package.advice.split("\n\n"))
    return sent.giving(File(name + suffix, package.content), advice, package.notes)


@action("assignment", long="Filling your gradebook")
def gradebook(sent: Sent, assignment_id: int) -> Outcome:
    entered, export = sent.valid(GradebookForm).cleaned_data, sent.uploads("export")[0]
    record = _record(sent, own_assignment(sent, assignment_id))
    export = export._replace(columns={"id": entered["id_column"]} if entered["id_column"] else {})
    filled = fill_gradebook(
        record.assignment, record.marks, export, entered["column"], entered["out_of"], incomplete=entered["incomplete"]
    )
    message = f"Marks written in “{filled.column}”: {filled.marked}. {filled.scaling}\n{filled.layout.advice}"
    notes = [f"{description}: {', '.join(people)}" for description, people in filled.left.items()]
    return sent.giving(File(export.name, filled.content), message, notes)
