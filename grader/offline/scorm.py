"""A SCORM 1.2 package: each learner gets one variant of the paper, and their score goes to the gradebook."""

from grader.classroom.assignment import Assignment
from grader.documents.rendering import Renderer
from grader.errors import InputError
from grader.grading.standing import Standing
from grader.lms.archive import zipped
from grader.lms.packages import Package
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.offline.bundle import shared_files
from grader.offline.drawing import KEYS_WARNING, Draws, page_file, paper_json, waiting_page
from grader.offline.runtime import Runtime
from grader.offline.saved import ROOM, room_needed
from grader.offline.tasks import OwnPaper
from grader.problems.bank import Bank
from grader.problems.problem import Problem
from grader.progress import Progress, quietly
from grader.setting.spec import Spec
from grader.studying.attempts import Release, Rules

MAX_BYTES = 10_000_000
ADVICE = f"""To use it: in your LMS, add a SCORM package, and upload this zip. Allow one attempt at the package, since
it counts its own, and grade it by its score, which is out of 100.
{KEYS_WARNING} They could also send any score."""


def scorm_package(
    spec: Spec,
    variants: int,
    attempts: int | None,
    seed: str | None,
    runtime: Runtime,
    issued: Assignment | None = None,
    progress: Progress = quietly,
) -> Package:
    """The variants are fresh: none has the numbers of an `issued` paper."""
    rules = Rules(attempts or Rules().attempts, Release.FINISHED if spec.solutions else Release.NEVER)
    _tasks(rules, Draws(spec, 1, seed, issued, quietly), 1)  # so that a paper that is too long is refused at once
    draws = Draws(spec, variants, seed, issued, progress)
    tasks, notes = _tasks(rules, draws, variants), draws.notes
    if labels := [
        part.label for first, *_ in draws.problems.values() for part in first.parts if part not in _marked(first).parts
    ]:
        notes.append(f"Written parts are left out, since no teacher would see them: {', '.join(labels)}.")
    files = {
        "index.html": page_file(waiting_page(spec.title), {}, stamp=draws.stamp, variants=len(tasks)),
        **{f"papers/{place}.txt": paper_json(task).encode() for place, task in enumerate(tasks)},
        **shared_files(runtime),
    }
    manifest = Renderer(Bank()).render("offline/imsmanifest.xml", title=spec.title, stamp=draws.stamp, files=files)
    content = zipped({"imsmanifest.xml": manifest.encode(), **files})
    if len(content) > MAX_BYTES:
        raise InputError(f"the package would be over {MAX_BYTES // 10**6} MB. Choose fewer variants.")
    return Package(content, ADVICE, notes)


def _marked(problem: Problem) -> Problem:
    return problem._replace(parts=tuple(p for p in problem.parts if type_of(problem, p).input is not Input.LINES))


def _tasks(rules: Rules, draws: Draws, variants: int) -> list[OwnPaper]:
    columns = [list(map(_marked, problems)) for problems in draws.problems.values() if _marked(problems[0]).parts]
    if not columns:
        raise InputError(
            "no problem is left to export: each has only written parts, or the numbers of an issued paper."
        )
    tasks = []
    for place in range(min(variants, max(map(len, columns)))):
        assignment = draws.holding(*(column[place % len(column)] for column in columns))
        paper = assignment.papers[0]
        if (needed := room_needed(paper, Standing())) > ROOM:
            raise InputError(
                f"SCORM keeps only 4,096 characters of a learner's work, and these {len(paper.parts)} parts need "
                f"{needed:,}. Split it into packages of about {len(paper.parts) * ROOM // needed // 10 * 10} parts."
            )
        tasks.append(OwnPaper(assignment, rules, is_scorm=True))
    return tasks
