"""The packages that an LMS can import, by name."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.lms import blackboard, canvas, gradescope, moodle
from grader.lms.variants import QuestionBank
from grader.progress import Progress, quietly
from grader.setting.spec import Spec
from grader.studying.attempts import Rules

_WRITERS = {
    "moodle": (moodle.moodle_xml, moodle.ADVICE),
    "canvas": (canvas.qti_package, canvas.ADVICE),
    "blackboard": (blackboard.question_files, blackboard.ADVICE),
}
SUFFIXES = {"moodle": ".xml", "canvas": ".zip", "blackboard": ".zip", "gradescope": ".zip"}


class Package(NamedTuple):
    content: bytes
    advice: str  # on how to import it
    notes: Sequence[str] = ()  # on what was left out or changed


def question_package(
    target: str, spec: Spec, variants: int | None, seed: str | None, progress: Progress = quietly
) -> Package:
    """Fresh variants of each problem, for Moodle, Canvas or Blackboard."""
    write, advice = _WRITERS[target]
    if target == "blackboard":  # its one range cannot hold the scattered values that early rounding gives
        spec = spec._replace(policy=spec.policy._replace(early_rounding=False))
    bank = QuestionBank(spec, variants, seed, progress)
    return Package(write(bank), advice, bank.notes)


def autograder_package(assignment: Assignment, attempts: int | None = None) -> Package:
    rules = Rules() if attempts is None else Rules(attempts)
    note = f"Attempts at each problem: {rules.attempts}. A choice has one try."
    return Package(gradescope.autograder_zip(assignment, rules.attempts), gradescope.ADVICE, [note])
