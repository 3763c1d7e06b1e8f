"""The solve command: an exact fit of the user's own points."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.studying import labelled_answers
from grader.cli.terminal import EncodingOption, JsonOption, print_json, say
from grader.errors import InputError, located

if TYPE_CHECKING:
    from grader.importing.points import Dataset
    from grader.solving.solver import Solved
    from grader.tables.reading import Upload

_WIDEST = 8  # columns of a table that are tried as a matrix, so that one too wide is refused for its width


def solve(
    data: Annotated[
        list[str], typer.Argument(metavar="FILE | POINTS...", help="A table, or points such as 1,2 3,5 4,6")
    ],
    model: Annotated[
        str,
        typer.Option(
            help="line, origin, x-on-y, weighted, polynomial, exponential, exponential-e, power, orthogonal, "
            "multiple or matrix."
        ),
    ] = "line",
    degree: Annotated[int | None, typer.Option(help="Of the polynomial. Default: 2.")] = None,
    at: Annotated[list[str] | None, typer.Option(metavar="X", help="Predict here. Can be repeated.")] = None,
    answer: Annotated[
        list[str] | None, typer.Option(metavar="NAME=ANSWER", help="Check your answer, such as slope=0.61, unspoilt.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the working to a .html or .pdf file.")
    ] = None,
    x: Annotated[str | None, typer.Option(metavar="HEADING", help="The column to use as x.")] = None,
    y: Annotated[str | None, typer.Option(metavar="HEADING", help="The column to use as y.")] = None,
    notation: Annotated[str, typer.Option(help="mx+b or a+bx.")] = "mx+b",
    encoding: EncodingOption = "",
    as_json: JsonOption = False,
) -> None:
    """Fit your own points exactly, with the working and a plot."""
    from grader import api
    from grader.importing import points
    from grader.problems.settings import number
    from grader.solving import models, solver
    from grader.tables.reading import Upload

    if option := next((word for word in data if word.startswith("--")), None):
        raise InputError(f"there is no option {option}. See `grader solve --help`.")
    if degree is not None and model not in ("line", "polynomial"):
        raise InputError("--degree goes with --model polynomial.")
    if out and out.suffix.lower() not in (".html", ".pdf"):
        raise InputError(f"{out}: the name must end in .html or .pdf.")
    model = "polynomial" if degree is not None else model.lower()
    has_pairs = len(models.model_named(model).predictors) > 1
    with located("--at"):
        inputs = [tuple(map(number, text.strip("() ").split(","))) if has_pairs else number(text) for text in at or ()]
    is_file = len(data) == 1 and not re.fullmatch(r"[\W\d]*,[\W\d]*", data[0])
    if is_file:
        chosen = {name: title for name, title in (("x", x), ("y", y)) if title}
        dataset = _from_file(Upload.of(Path(data[0]), encoding), model, chosen)
    else:
        first = re.split(r"[)\n]|(?<!,)[;\s]", " ".join(data).strip("( "))[0]
        dataset = points.typed_dataset(" ".join(data), models.columns_for(model, first.count(",") + 1))
    with located(data[0] if is_file else "the points"):
        solved = api.solve(dataset, model, degree=2 if degree is None else degree, at=inputs, notation=notation)

    if answer:
        _check(solved, labelled_answers(answer), as_json)
        return
    if out:
        from grader.documents.fit_page import fit_file
        from grader.storing.folder import write_whole

        write_whole(out, fit_file(solved, out.suffix.lower() == ".pdf"))
    if as_json:
        print_json(solver.fit_json(solved))
    else:
        _show(solved)


def _from_file(upload: Upload, model: str, chosen: dict[str, str]) -> Dataset:
    """A matrix takes as many columns as the table has."""
    from grader.importing.points import read_dataset
    from grader.solving.models import columns_for
    from grader.tables.reading import ColumnsNeeded

    *wider, narrowest = dict.fromkeys(columns_for(model, values) for values in range(_WIDEST, 1, -1))
    if "x" in chosen and "x" not in narrowest:
        raise InputError(f"--x does not go with --model {model}. Head the columns {narrowest[0]} and so on.")
    for names in wider:
        with suppress(ColumnsNeeded):
            return read_dataset(upload, names, chosen)
    return read_dataset(upload, narrowest, chosen)


def _show(solved: Solved) -> None:
    from grader.cli import tutor
    from grader.documents.fit_page import text_plot
    from grader.documents.plots import plot
    from grader.solving.solver import prediction_sentences

    tutor.show_solution(solved.assignment, solved.problem, solved.working)
    for sentence in prediction_sentences(solved):
        say(f"  {sentence}")
    if picture := plot(solved.problem, solved.working):
        say(f"\n{text_plot(picture)}")


def _check(solved: Solved, typed: dict[str, str], as_json: bool) -> None:
    from grader.cli import tutor
    from grader.solving.solver import asking

    letters = solved.problem.style.letters
    aliases = {"prediction": "prediction_1"}
    if "slope" in solved.coefficients:
        aliases |= {letters.slope: "slope", letters.intercept: "intercept", "y": "line"}
    typed = {aliases.get(name, name): text for name, text in typed.items()}
    problem = asking(solved, list(typed))
    if as_json:
        marks = solved.assignment.mark(problem, typed)
        print_json(
            {
                "parts": [
                    {key: getattr(mark, key) for key in ("label", "read_as", "status", "mistake")} for mark in marks
                ]
            }
        )
    else:
        tutor.mark_given(solved.assignment, problem, typed)
