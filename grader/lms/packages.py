"""The packages that an LMS can import, by name."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.lms import canvas, gradescope, moodle
from grader.lms.variants import QuestionBank
from grader.progress import Progress, quietly
from grader.setting.spec import Spec

SUFFIXES = {"moodle": ".xml", "canvas": ".zip", "gradescope": ".zip"}
DEFAULT_VARIANTS = 20


class Package(NamedTuple):
    content: bytes
    advice: str  # on how to import it
    notes: Sequence[str] = ()  # on what was left out or changed


def question_package(target: str, spec: Spec, variants: int, seed: str | None, progress: Progress = quietly) -> Package:
    """Fresh variants of each problem, for Moodle or Canvas."""
    write, advice = (moodle.moodle_xml, moodle.ADVICE) if target == "moodle" else (canvas.qti_package, canvas.ADVICE)
    bank = QuestionBank(spec, variants, seed, progress)
    return Package(write(bank), advice, bank.notes)


def autograder_package(assignment: Assignment) -> Package:
    return Package(gradescope.autograder_zip(assignment), gradescope.ADVICE)
