"""The Python API: make, mark, solve and render. The command line and the site use it too.

>>> import grader
>>> assignment = grader.make({"problems": [{"kind": "slope", "x": [1, -2, 3], "y": [1, -1, 2]}]}, ["s1"])
>>> grader.mark(assignment, "s1", {"1a": "m = 0.61"}).score
1

Unusable input raises grader.InputError, whose message names the cause. No argument is ever changed.
"""

from __future__ import annotations  # or inspect.signature would look for the names that are imported late

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.classroom.assignment import Assignment, feedback_length
from grader.classroom.students import Student, copies
from grader.errors import InputError, unknown
from grader.grading.class_list import ClassList
from grader.grading.standing import StudentMarks, mark_paper
from grader.marking.keys import with_keys
from grader.progress import Progress, quietly

if TYPE_CHECKING:  # these load jinja2 or sympy, which marking can do without
    from grader.documents.publishing import File
    from grader.documents.views import Link, Pictures, Shown
    from grader.grading.record import ClassMarks
    from grader.importing.points import Dataset
    from grader.setting.spec import Spec
    from grader.solving.solver import Solved

DOCUMENTS = ("worksheets", "key", "feedback", "report")


def make(
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    students: int | Iterable[str | Student] = 1,
    *,
    seed: str | None = None,
    progress: Progress = quietly,
) -> Assignment:
    """A paper for each student, with its keys. `spec` is a file, a ready spec's name, or a spec as a dict."""
    from grader.problems.bank import Bank
    from grader.setting.issuing import issue, new_assignment
    from grader.setting.spec import Spec, load_spec, read_spec

    if not isinstance(spec, Spec):
        spec = read_spec(spec, Bank()) if isinstance(spec, Mapping) else load_spec(spec)
    if isinstance(students, str):
        raise InputError(f"give the students as a list, such as ['{students}'].")
    listed = (
        copies(students) if isinstance(students, int) else [Student(s) if isinstance(s, str) else s for s in students]
    )
    ClassList({str(place): student for place, student in enumerate(listed)}).check()
    return issue(new_assignment(spec, seed), {student.id: student for student in listed}, progress, spec=spec)


def mark(assignment: Assignment, student: str, answers: Mapping[str, object]) -> StudentMarks:
    """One student's marks. `answers` is what they typed, by label; a part that is left out is blank."""
    papers = {paper.key: paper for paper in assignment.papers}
    paper = papers[ClassList({key: paper.student for key, paper in papers.items()}).one(student)]
    labels = [part.label for part in paper.parts]
    for label in answers.keys() - labels:
        raise unknown("part", label, labels)
    paper = paper._replace(problems=tuple(one if one.keys else with_keys(one) for one in paper.problems))
    typed = {label: str(text) for label, text in answers.items() if text is not None and str(text).strip()}
    return mark_paper(paper, typed, assignment)


def solve(
    points: Iterable[Sequence[object]] | Dataset,
    model: str = "line",
    *,
    degree: int = 2,
    at: Iterable[object] = (),
    notation: str = "mx+b",
) -> Solved:
    """The exact fit of points such as [(1, 2), (3, 5)]. A float counts as the decimal that it prints as.

    For "multiple" a point is (x1, x2, y), and each of `at` is (x1, x2). For "matrix" it is a row of A, then b's entry.
    """
    from grader.importing.points import Dataset
    from grader.problems.settings import Settings, number
    from grader.setting.recipe import read_style
    from grader.solving import models, solver

    def place(value: object) -> Any:
        return tuple(map(place, value)) if isinstance(value, tuple | list) else number(str(value))

    if not isinstance(points, Dataset):
        rows = [tuple(number(str(value)) for value in point) for point in points]
        names = models.columns_for(model, len(rows[0]) if rows else 0)
        if any(len(row) != len(names) for row in rows):
            raise InputError(f"each point needs {len(names)} values: {', '.join(names)}.")
        points = Dataset({name: tuple(row[place] for row in rows) for place, name in enumerate(names)}, {})
    style = read_style(Settings({"notation": notation}, ["notation"]))
    return solver.solve(points, model, degree, list(map(place, at)), style)


def render(
    assignment: Assignment,
    document: str = "worksheets",
    formats: str | Collection[str] = "html",
    *,
    marks: ClassMarks | Iterable[StudentMarks] = (),
    solutions: Shown | None = None,
    feedback: str | None = None,
    pictures: Pictures | None = None,
    links: Mapping[str, Link] | None = None,
    progress: Progress = quietly,
) -> Iterator[File]:
    """Each file of a document, as its name and its bytes. Feedback and the report need `marks`.

    `feedback` is "short" or "full". `pictures` gives the handwriting for a paper's key and a label, as a JPEG or PNG.
    """
    from grader.documents.publishing import Publisher, read_formats
    from grader.grading.record import ClassMarks

    if document not in DOCUMENTS:
        raise unknown("document", document, DOCUMENTS)
    wanted = read_formats(formats if isinstance(formats, str) else ",".join(formats))
    publisher = Publisher(assignment, progress, links or {}, pictures=pictures)
    if document in ("worksheets", "key"):
        return publisher.worksheets(wanted) if document == "worksheets" else publisher.keys(wanted)
    marks = marks if isinstance(marks, ClassMarks) else ClassMarks(list(marks), [])
    if document == "report":
        return iter([publisher.report(marks)])
    solutions = assignment.solutions if solutions is None else solutions
    return publisher.feedback(marks, wanted, solutions, feedback_length(feedback or assignment.feedback))
