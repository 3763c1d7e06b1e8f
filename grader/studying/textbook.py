"""Checks answers about a student's own points. It gives verdicts and hints, but never the solution."""

from collections.abc import Callable
from itertools import permutations

from grader.documents.solution import Maths
from grader.documents.views import PartView, mark_view
from grader.errors import InputError, as_sentence, located
from grader.importing.points import Dataset, typed_dataset
from grader.marking.feedback import precision_rule
from grader.marking.marker import is_blank
from grader.marking.policy import Policy
from grader.maths import exact
from grader.problems.bank import Bank
from grader.problems.settings import number
from grader.solving import solver
from grader.studying.answering import clean
from grader.studying.page import Page, Posted

Points = frozenset[tuple[str, str]]  # each value as a problem stores it, such as ("2.5", "9")

MAX_POINTS = 50
_LONGEST = 4000  # characters of points
_PARTS = {
    "slope": "Slope",
    "intercept": "Intercept",
    "line": "Equation of the line",
    "r": "Correlation coefficient, r",
    "r2": "r²",
    "prediction_1": "Prediction",
}


def points_in(fingerprint: str) -> set[Points]:
    """Any two columns of a problem as points: in any order, either way round, however often repeated."""
    columns = [cells for column in fingerprint.split("|") if len(cells := column.split()) > 1]
    return {frozenset(zip(x, y, strict=False)) for x, y in permutations(columns, 2)}


def textbook_page(posted: Posted, is_set_now: Callable[[Points], bool]) -> Page:
    """`is_set_now` says whether a paper that can still be answered has these points."""
    typed = {name: clean(posted.get(name, "")) for name in (*_PARTS, "at")}
    typed["points"] = clean(posted.get("points", ""), _LONGEST + 1)
    points: list[tuple[str, str]] = []
    verdicts, error, wording = {}, "", Bank().wording
    try:
        if posted:
            dataset = _dataset(typed["points"])
            points = list(zip(*(map(exact.text, dataset.columns[name]) for name in "xy"), strict=True))
            if is_set_now(frozenset(points)):
                raise InputError(
                    "these points are in an assignment that is still open, so they cannot be checked here."
                )
            verdicts = _verdicts(dataset, typed)
    except InputError as failure:
        error = as_sentence(failure)
    values = {"parts": _PARTS, "typed": typed, "points": points, "verdicts": verdicts, "error": error}
    rule = precision_rule(Policy(), wording)
    return Page("textbook", {**values, "rule": rule, "words": wording["sheet"]}, 400 if error else 200)


def _dataset(text: str) -> Dataset:
    if len(text) > _LONGEST or len((dataset := typed_dataset(text, "xy")).columns["x"]) > MAX_POINTS:
        raise InputError(f"this page takes at most {MAX_POINTS} points, in {_LONGEST} characters.")
    return dataset


def _verdicts(dataset: Dataset, typed: Posted) -> dict[str, PartView]:
    answers = {name: typed[name] for name in _PARTS if not is_blank(typed[name])}
    if "prediction_1" in answers and not typed["at"]:
        raise InputError("say at which x your prediction is.")
    with located("the x of the prediction"):
        at = [number(typed["at"])] if typed["at"] else []
    solved = solver.solve(dataset, at=at)
    if not answers:
        raise InputError("fill in at least one answer to check.")
    problem = solver.asking(solved, list(answers))
    phrases = solved.assignment.bank.phrases(problem)
    return {
        part.label: PartView(
            _PARTS[part.label], "", 1, Maths(""), False, [], mark=mark_view(mark, problem, part, phrases, True)
        )
        for part, mark in zip(problem.parts, solved.assignment.mark(problem, answers), strict=True)
    }
