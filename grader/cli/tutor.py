"""Poses a problem in the terminal, marks each answer, and shows the working."""

from collections.abc import Collection, Mapping, Sequence

import typer

from grader.classroom.assignment import Assignment, tidy_score
from grader.cli.terminal import print_table, say
from grader.marking.answer_types import type_of
from grader.marking.feedback import explain, hint_after
from grader.marking.marker import Mark
from grader.marking.policy import AWAITING, BLANK, CORRECT, FOLLOW_THROUGH, UNREADABLE
from grader.maths import printing
from grader.maths.dialects import PLAIN
from grader.maths.formula import Working
from grader.problems.problem import Part, Problem
from grader.problems.wording import fill, plain

TRIES = 2
_QUIT = ("q", "quit", "exit")


class Quit(Exception):
    """The student has finished."""


def ask(prompt: str) -> str:
    try:
        typed = input(f"{prompt}: ")
    except EOFError, KeyboardInterrupt:
        say()
        raise Quit from None
    if typed.strip().lower() in _QUIT:
        raise Quit
    return typed


def pose(problem: Problem) -> None:
    method, working = problem.method, problem.working()
    say(f"\n{plain(problem.text)}\n")
    rows = []
    for column in method.table:
        heading = problem.headings.get(column.name, "")
        name = heading if heading.lower() == column.symbol else f"{heading}, {column.symbol}".lstrip(", ")
        rows.append([name.replace("_", ""), *problem.column(column.name)])
    if rows:
        print_table([""] * len(rows[0]), rows, numeric=True)
    if method.stated:
        say("\n" + ",   ".join(printing.stated(item, working, PLAIN) for item in method.stated))
    say()


def tell(assignment: Assignment, problem: Problem, mark: Mark) -> None:
    """How an answer was read and marked, with a hint if it was wrong."""
    phrases = assignment.bank.phrases(problem)
    is_right = mark.status in (CORRECT, FOLLOW_THROUGH)
    read_as = f"{phrases['sheet']['read-as']} {mark.read_as}. " if mark.read_as else ""
    typer.secho(f"  {mark.label}  {read_as}{plain(explain(mark, phrases))}", fg="green" if is_right else "yellow")
    part = next(part for part in problem.parts if part.label == mark.label)
    if hint := hint_after(mark, problem, part, phrases):
        say(f"      {phrases['sheet']['hint']}: {plain(hint)}")


def show_model_answers(assignment: Assignment, problem: Problem, labels: Collection[str]) -> None:
    """For those of these parts that only a teacher can mark."""
    for part in problem.parts:
        if part.label in labels and part.answer and type_of(problem, part).is_marked_on_paper:
            say(f"  {part.label}  {assignment.bank.wording['sheet']['model-answer']}: {plain(part.answer)}")


def mark_given(assignment: Assignment, problem: Problem, typed: Mapping[str, str]) -> list[Mark]:
    marks = [mark for mark in assignment.mark(problem, typed) if mark.label in typed]
    for mark in marks:
        tell(assignment, problem, mark)
    return marks


def question(assignment: Assignment, problem: Problem) -> list[Mark]:
    """Ask for each part in turn. An unreadable answer costs no try, and an empty one moves on."""
    pose(problem)
    typed: dict[str, str] = {}
    for place, part in enumerate(problem.parts):
        prompt = f"{part.label}  {plain(part.prompt)}"
        if part.options:
            say(prompt)
            for letter, words in part.lettered_options.items():
                say(f"    {letter}. {plain(words)}")
            prompt = part.label
        tries = 1 if type_of(problem, part).has_one_try else TRIES
        while tries and (text := ask(prompt)).strip():
            typed[part.label] = text
            mark = assignment.mark(problem, typed)[place]
            tell(assignment, problem, mark)
            if mark.status in (CORRECT, FOLLOW_THROUGH, BLANK, AWAITING):
                break
            tries -= mark.status != UNREADABLE
            prompt = f"{part.label}  {assignment.bank.wording['sheet']['try-again']}"
    return assignment.mark(problem, typed)


def show_solution(assignment: Assignment, problem: Problem, working: Working) -> None:
    from grader.documents.solution import worked_solution

    phrases = assignment.bank.phrases(problem)
    say(f"\n{phrases['sheet']['solution']}")
    for step in worked_solution(problem, working, phrases, assignment.policy.precision, PLAIN):
        say(f"\n{plain(step.note)}".rstrip())
        if table := step.table:
            totals = [["Σ", *table.totals]] if table.totals else []
            print_table(["", *table.headers], [*(["", *row] for row in table.rows), *totals], numeric=True)
        for result in step.results:
            say("  " + "".join(result.pieces) + plain(result.words))


def show_score(assignment: Assignment, marked: Sequence[tuple[Part, Mark]]) -> None:
    """Out of the points that could be marked here."""
    out_of = tidy_score(sum(part.points for part, mark in marked if not mark.is_awaiting))
    say(f"\nScore: {tidy_score(sum(mark.score for _, mark in marked))} / {out_of}" if out_of or not marked else "")
    if labels := ", ".join(dict.fromkeys(mark.label for _, mark in marked if mark.is_awaiting)):
        say(plain(fill(assignment.bank.wording["sheet"]["still-awaiting"], {"labels": labels})))
