"""Keys and marks as data, for scripts and spreadsheets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from grader.classroom.assignment import Assignment
from grader.classroom.students import Student
from grader.grading.events import Event, Upgrade
from grader.grading.journal import Journal
from grader.grading.record import ClassMarks, Record
from grader.grading.standing import StudentMarks, score_of
from grader.marking.feedback import explain
from grader.marking.policy import AWAITING, INCORRECT
from grader.maths import exact
from grader.problems.kind import variant_text
from grader.problems.problem import Problem
from grader.problems.wording import plain
from grader.tables.writing import csv_bytes


def key_json(assignment: Assignment, boxes: Mapping[str, Mapping[str, Sequence[float]]] = {}) -> dict[str, Any]:
    """`boxes` are by the paper's key, then by label."""
    papers = [
        {
            "student": paper.student.id,
            "name": paper.student.name,
            "problems": [_problem_json(problem, boxes.get(paper.key, {})) for problem in paper.problems],
        }
        | ({"version": paper.version} if paper.version else {})
        for paper in assignment.papers
    ]
    return {"title": assignment.title, "papers": papers}


def _problem_json(problem: Problem, boxes: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    return {
        "kind": problem.kind,
        "variant": variant_text(problem.variant),
        "text": plain(problem.text),
        **{name: list(cells) for name, cells in problem.data.items() if isinstance(cells, tuple)},
        "given": {name: str(exact.parse(text)) for name, text in problem.data.items() if isinstance(text, str)},
        "parts": [
            {"label": part.label, "quantity": part.quantity, "answer": part.answer, "points": part.points}
            | ({"options": [plain(words) for _, words in part.options]} if part.options else {})
            | ({"box": list(boxes[part.label])} if part.label in boxes else {})
            for part in problem.parts
        ],
    }


class _Feedback(dict[tuple[Any, ...], str]):
    """Plain feedback for a mark. A class has thousands of marks but few different sentences."""

    def __init__(self, assignment: Assignment) -> None:
        self._bank = assignment.bank

    def parts(self, student: StudentMarks) -> Iterator[dict[str, Any]]:
        for problem, _, mark in student.parts():
            label, typed, read_as, status, _, mistake, notes, _, word, _ = mark
            cause = (problem.kind, status, mistake, notes, word)
            if (feedback := self.get(cause)) is None:
                feedback = self[cause] = plain(explain(mark, self._bank.phrases(problem)))
            described = {
                "label": label,
                "typed": typed,
                "read_as": read_as,
                "status": status,
                "score": score_of(mark),
                "mistake": mistake if status is INCORRECT else None,
                "feedback": feedback,
            }
            if (ruling := student.rulings.get(label)) and (ruling.sets_the_mark or ruling.comment):
                described |= {"overridden": True, "comment": ruling.comment}
            yield described


def marks_json(record: Record, events: Iterable[Event] = ()) -> dict[str, Any]:
    """`events` are those that just happened."""
    marks, feedback, journal = record.marks, _Feedback(record.issued), Journal(record.history, record.class_list)
    changes = [
        journal.change_json(change) | {"event": event.id}
        for event in events
        for change in event.changes
        if change.needs_a_look or isinstance(event.action, Upgrade)
    ]
    students = [
        {
            "id": student.paper.student.id,
            "name": student.paper.student.name,
            "absent": student.absent,
            "submissions": 0 if student.absent else student.submissions,
            "score": student.score,
            "out_of": student.paper.points,
            "awaiting": student.awaiting,
            "awaiting_points": student.awaiting_points,
            "parts": list(feedback.parts(student)),
        }
        for student in marks.students
    ]
    return {"students": students, "review": [item._asdict() for item in marks.review], "changes": changes}


def marks_csv(assignment: Assignment, marks: ClassMarks) -> bytes:
    labels = assignment.labels
    in_review = {item.student for item in marks.review}
    rows: list[list[object]] = [["id", "name", "section", "score", "out_of", "status", *labels]]
    for student in marks.students:
        who = student.paper.student
        status = "absent" if student.absent else AWAITING if student.awaiting else "marked"
        status = "review" if who.id in in_review else status
        scores = (
            {} if student.absent else {k: AWAITING if m.is_awaiting else score_of(m) for k, m in student.marks.items()}
        )
        rows.append(
            [who.id, who.name, who.section, student.score, student.paper.points, status, *map(scores.get, labels)]
        )
    return csv_bytes(rows)


def answers_csv(assignment: Assignment, marks: ClassMarks | None = None) -> bytes:
    """The table of answers that `grade` reads: empty, or with what each student typed."""
    labels = assignment.labels
    typed = {
        s.paper.student.id: {label: mark.typed for label, mark in s.marks.items()}
        for s in (marks.students if marks else ())
    }
    who = Student._fields[: 1 + any(student.name for student in assignment.students)]
    rows = ([*one[: len(who)], *map(typed.get(one.id, {}).get, labels)] for one in assignment.students)
    return csv_bytes([[*who, *labels], *rows])
