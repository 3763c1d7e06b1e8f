"""The sample class of `grader demo`, and simulated students who make a given mistake."""

from collections.abc import Mapping

from grader.classroom.assignment import Assignment
from grader.classroom.roster import Student
from grader.marking.routes import RoundedWorking
from grader.maths import exact, printing
from grader.maths.dialects import TYPED
from grader.maths.formula import Quantity, Value, Working
from grader.maths.precision import Precision
from grader.problems.kind import Choice, Line, components
from grader.problems.problem import Problem
from grader.tables.writing import csv_bytes

STUDENTS = [Student(f"s{number}", f"Sample student {number}", "AB"[number % 2]) for number in range(1, 9)]
_HABITS = {"s3": "square-confusion", "s4": "added-slope-term", "s5": "square-confusion", "s6": "uncoded-year"}


def answers_from(problem: Problem, working: Working, precision: Precision) -> dict[str, str]:
    """What a student with this working writes down, rounded to the precision."""
    typed = {}
    for part in problem.parts:
        asked = problem.method.named[part.quantity]
        rounded = {q: precision.round(working[q]) for q in components(asked)}
        if isinstance(asked, Line):
            shown = Working(working.givens)
            shown.update({q: working[q] for q in asked.uses} | rounded)
            typed[part.label] = printing.equation_in_numbers(asked, shown, TYPED)
        elif isinstance(asked, Choice):
            typed[part.label] = "ABCDEFGH"[[place for place, _ in part.options].index(working[asked])]
        else:
            typed[part.label] = exact.decimal_text(rounded[asked], exact.decimal_places(rounded[asked]) or 0)
    return typed


def _mistaken(problem: Problem, code: str) -> Mapping[Quantity, Value]:
    mistake = next((m for m in problem.method.mistakes if m.code == code), None)
    return {mistake.quantity: mistake.formula.evaluate(problem.working())} if mistake else {}


def answers_csv(assignment: Assignment) -> bytes:
    """One student is exact, one rounds early, four slip, one hedges, and one is absent."""
    precision, labels = assignment.policy.precision, assignment.labels
    rows = [["id", *labels]]
    for paper in assignment.papers[:-1]:
        who, typed = paper.student.id, {part.label: part.answer for part in paper.parts}
        for problem in paper.problems if who != "s1" else ():
            working = problem.working().pinned(_mistaken(problem, _HABITS.get(who, "")))
            typed |= answers_from(problem, RoundedWorking(working, precision), precision)
        if who == "s7":
            typed |= {"1a": f"m = {typed['1a'].replace('.', ',')}", "2a": "3 or 4", "4a": ""}
        rows.append([who, *(typed[label] for label in labels)])
    return csv_bytes(rows)
