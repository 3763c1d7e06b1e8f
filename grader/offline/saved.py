"""A student's answers and attempts as short plain text, since SCORM 1.2 keeps only 4,096 characters.

For a paper with the parts 1a, 1b and 2a, "2,0:23/38;%E2%88%920.26;" is two attempts at problem 1, and none at 2.
"""

from urllib.parse import quote, unquote

from grader.classroom.assignment import Paper
from grader.grading.standing import ONLINE, Answer, Standing

ROOM = 4096 - 16  # scorm.js puts the package's stamp in front
_LEAST_ROOM = 24  # for one answer, as in "y = -12.345x + 1234.567"


def _escaped(text: str) -> str:
    """With no quote, backslash, bracket of HTML or letter outside ASCII, which an LMS might change."""
    return quote(text, safe=" ()[]/,=+*^")


def saved_text(paper: Paper, standing: Standing) -> str:
    attempts, typed = (standing.attempts.get(problem.number, 0) for problem in paper.problems), standing.typed
    return ",".join(map(str, attempts)) + ":" + ";".join(_escaped(typed.get(part.label, "")) for part in paper.parts)


def standing_from(paper: Paper, saved: str) -> Standing:
    """Raises ValueError if the text was cut short."""
    if not saved:
        return Standing()
    attempts, answers = saved.split(":")
    typed = zip(paper.parts, answers.split(";"), strict=True)
    return Standing(
        {part.label: Answer(unquote(text), ONLINE) for part, text in typed if text},
        attempts={one.number: int(used) for one, used in zip(paper.problems, attempts.split(","), strict=True)},
    )


def room_needed(paper: Paper, standing: Standing) -> int:
    """Room is kept for every part, so that a long answer never crowds out a later one."""
    typed = standing.typed
    spare = (
        (1 if part.options else max(_LEAST_ROOM, len(_escaped(part.answer)))) - len(_escaped(typed.get(part.label, "")))
        for part in paper.parts
    )
    return len(saved_text(paper, standing)) + sum(max(0, room) for room in spare)
