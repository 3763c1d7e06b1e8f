"""Issues papers, to a class or to late students."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase

from grader.classroom.assignment import Assignment, Paper
from grader.classroom.students import MAX_STUDENTS, Student
from grader.errors import InputError
from grader.progress import Progress, quietly
from grader.setting.setter import Order, Setter
from grader.setting.spec import Spec, read_spec

MAX_PROBLEMS_IN_ALL = 200_000


def new_assignment(spec: Spec, seed: str | None = None) -> Assignment:
    """An assignment with no papers yet. The seed is a secret unless one is chosen."""
    return Assignment(
        spec.title,
        spec.instructions,
        spec.paper,
        spec.policy,
        spec.solutions,
        spec.bank,
        json.loads(json.dumps(spec.source)),  # as it will be stored, and the caller's own no longer
        seed or secrets.token_hex(16),
        feedback=spec.feedback,
        versions=spec.versions,
    )


def check_unchanged(issued: Assignment, spec: Spec, seed: str | None) -> None:
    """Refuse anything that would give a student a different paper from the one that they hold."""
    if json.loads(json.dumps([spec.source, spec.bank.own])) != [issued.spec, issued.bank.own]:
        raise InputError(
            "it holds papers issued from a different spec or bank, and issued papers are never replaced. "
            "Choose a new folder; or, to add students, give this folder in place of the spec."
        )
    if seed and seed != issued.seed:
        raise InputError("it holds papers issued with a different seed, and they are never replaced.")


def fingerprints(assignment: Assignment) -> list[str]:
    return [problem.fingerprint for paper in assignment.papers for problem in paper.problems]


def issue(
    assignment: Assignment,
    students: Mapping[str, Student],
    progress: Progress = quietly,
    numbers: Mapping[str, Sequence[int]] | None = None,
    avoiding: Iterable[str] = (),
    spec: Spec | None = None,
) -> Assignment:
    """Add a paper for each student, by key, who has none. `numbers` narrows a student's to certain problems."""
    issued = {paper.key for paper in assignment.papers}
    late = [key for key in students if key not in issued]
    if not late:
        return assignment
    spec = spec or read_spec(assignment.spec, assignment.bank)
    size = len(assignment.papers) + len(late)
    if size > MAX_STUDENTS or size * len(spec.recipes) > MAX_PROBLEMS_IN_ALL:
        raise InputError(f"the limit is {MAX_STUDENTS:,} papers, and {MAX_PROBLEMS_IN_ALL:,} problems in all.")
    if assignment.versions:
        return _dealt(assignment, {key: students[key] for key in late}, spec)
    setter = Setter(spec, assignment.seed, [*avoiding, *fingerprints(assignment)])
    every = range(1, len(spec.recipes) + 1)
    orders = [Order((numbers or {}).get(key, every), (key,)) for key in late]
    drawn = setter.problems(orders, progress, "Setting papers")
    papers = [Paper(key, students[key], problems) for key, problems in zip(late, drawn, strict=True)]
    return assignment._replace(papers=(*assignment.papers, *papers))


def _dealt(assignment: Assignment, students: Mapping[str, Student], spec: Spec) -> Assignment:
    """A, B, C, A, B..., going on from the last paper. A version that was issued is copied, and never drawn again."""
    letters = ascii_uppercase[: assignment.versions]
    start = letters.index(assignment.papers[-1].version) + 1 if assignment.papers else 0
    dealt = {key: letters[turn % len(letters)] for turn, key in enumerate(students, start)}
    problems = {paper.version: paper.problems for paper in assignment.papers}
    if missing := set(dealt.values()) - problems.keys():
        setter, numbers = Setter(spec, assignment.seed), range(1, len(spec.recipes) + 1)
        for letter in letters[: letters.index(max(missing)) + 1]:  # each avoids the numbers of those before it
            problems.setdefault(letter, tuple(setter.problem(number, "version", letter) for number in numbers))
    papers = (Paper(key, students[key], problems[letter], letter) for key, letter in dealt.items())
    return assignment._replace(papers=(*assignment.papers, *papers))
