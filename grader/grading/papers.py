"""Changes to a record that need new papers: late students, retries, and joining two copies."""

from grader.classroom.assignment import Assignment
from grader.errors import InputError
from grader.grading.events import ListChange, union
from grader.grading.record import Record
from grader.progress import Progress, quietly
from grader.setting.issuing import fingerprints, issue, new_assignment
from grader.setting.spec import read_spec


def with_list_change(record: Record, change: ListChange, progress: Progress = quietly) -> Record:
    """Everyone who joins gets a paper."""
    if not change.students:
        return record
    late = {one.key: one.after for one in change.students if one.is_new and one.after}
    return record.after(change, issue(record.issued, late, progress))


def with_late_retries(record: Record, retry: Assignment) -> Record:
    """A record of retries, with those papers of `retry` whose students have none yet."""
    issued = {paper.key for paper in record.issued.papers}
    late = (paper for paper in retry.papers if paper.key not in issued)
    return record.following(record.history, record.issued._replace(papers=(*record.issued.papers, *late)))


def joined(record: Record, other: Record) -> Record:
    """With the papers and events of another copy of the same assignment."""
    own = {paper.key: paper for paper in record.issued.papers}
    for paper in other.issued.papers:
        if [p.data for p in own.setdefault(paper.key, paper).problems] != [p.data for p in paper.problems]:
            raise InputError(f"the site and the folder have issued different papers to {paper.student.shown}.")
    return record.following(union(record.history, other.history), record.issued._replace(papers=tuple(own.values())))


def retries(record: Record, seed: str | None, progress: Progress = quietly) -> Assignment:
    """A paper for each student who lost marks: the problems that they missed, with fresh numbers."""
    assignment = record.issued
    missed = {
        student.paper.key: numbers
        for student in record.marks.students
        if (numbers := [int(problem.number) for problem in student.missed_problems()])
    }
    if not missed:
        why = "no marks are lost so far" if record.marks.awaiting else "every student has full marks"
        raise InputError(f"{why}, so there is nothing to retry.")
    spec = read_spec(assignment.spec, assignment.bank)
    problems = list({recipe.place: recipe.at_random for recipe in spec.recipes}.values())
    source = {**assignment.spec, "title": f"{assignment.title} (retry)", "problems": problems}
    source.pop("versions", None)  # each student missed different problems
    retry = new_assignment(read_spec(source, assignment.bank), seed or f"{assignment.seed} retry")
    return issue(retry, {key: record.papers[key].student for key in missed}, progress, missed, fingerprints(assignment))
