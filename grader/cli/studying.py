"""Commands for students: check and practice."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.terminal import BankOption, SeedOption, say
from grader.errors import InputError


def labelled_answers(pairs: list[str]) -> dict[str, str]:
    typed = {}
    for pair in pairs:
        label, equals, answer = pair.partition("=")
        if not equals:
            raise InputError(f"write each answer as LABEL=ANSWER, in quotes if it has spaces; '{pair}' has no label.")
        typed[label.strip().lower()] = answer
    return typed


def check(
    paper: Annotated[Path, typer.Argument(help="The .paper file from your teacher.")],
    answers: Annotated[list[str] | None, typer.Argument(metavar="[LABEL=ANSWER]...", help="Such as 1a=0.61")] = None,
) -> None:
    """Check your own answers to a self-check paper."""
    from contextlib import suppress

    from grader import api
    from grader.cli import tutor
    from grader.marking.feedback import precision_rule
    from grader.marking.keys import with_keys
    from grader.storing.formats import assignment_from, read_stored

    assignment = read_stored(paper, paper.read_bytes(), lambda stored: assignment_from(stored).opened())
    if len(assignment.papers) != 1:
        raise InputError(f"{paper}: this holds a whole class's papers. Give one student's .paper file.")
    own, typed = assignment.papers[0], labelled_answers(answers or [])
    marks = []
    if typed:
        for problem, part, mark in api.mark(assignment, own.student.id, typed).parts():
            if part.label in typed:
                tutor.tell(assignment, problem, mark)
                marks.append((part, mark))
    else:
        say(f"{assignment.title}\n{precision_rule(assignment.policy, assignment.bank.wording)}")
        say("Press Enter to skip a part, or type q to stop.")
        with suppress(tutor.Quit):
            for problem in own.problems:
                marks += zip(problem.parts, tutor.question(assignment, with_keys(problem)), strict=True)
    awaiting = [mark.label for _, mark in marks if mark.is_awaiting]
    for problem in own.problems if awaiting and assignment.solutions else ():
        tutor.show_model_answers(assignment, problem, awaiting)
    tutor.show_score(assignment, marks)


def practice(
    kind: Annotated[
        str | None, typer.Argument(help="A name from `grader kinds`. Default: the core kinds in turn.")
    ] = None,
    difficulty: Annotated[str, typer.Option(help="easy, medium or hard.")] = "easy",
    notation: Annotated[str, typer.Option(help="mx+b or a+bx.")] = "mx+b",
    seed: SeedOption = None,
    bank: BankOption = None,
) -> None:
    """Practise in the terminal, with hints and worked solutions."""
    from contextlib import suppress
    from itertools import count

    from grader.cli import tutor
    from grader.marking.feedback import precision_rule
    from grader.marking.marker import Mark
    from grader.problems.problem import Part, Problem
    from grader.setting.issuing import new_assignment
    from grader.setting.setter import Setter
    from grader.setting.spec import load_spec

    problems = {"problems": [{"kind": kind}]} if kind else {}
    spec = load_spec(None, {"difficulty": difficulty, "notation": notation, **problems}, bank)
    assignment, marks = new_assignment(spec, seed), list[tuple[Part, Mark]]()
    posed: list[Problem] = []
    say(f"{precision_rule(spec.policy, spec.bank.wording)}\nPress Enter to skip a part, or type q to stop.")
    with suppress(tutor.Quit):
        for turn in count():
            problem = Setter(spec, f"{assignment.seed} {turn}", [one.fingerprint for one in posed]).problem(
                1 + turn % len(spec.recipes)
            )
            marks += zip(problem.parts, tutor.question(assignment, problem), strict=True)
            posed.append(problem)
            tutor.show_solution(assignment, problem, problem.working())
            if tutor.ask("\nAnother problem? [Y/n]").strip().lower() in ("n", "no"):
                break
    tutor.show_score(assignment, marks)
