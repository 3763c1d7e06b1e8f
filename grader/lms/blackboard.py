"""Blackboard's "Upload Questions" files: one for each part, with a tab-separated row for each variant."""

import html
import re

from grader.classroom.assignment import tidy_score
from grader.errors import InputError
from grader.lms.archive import zipped
from grader.lms.variants import Gap, QuestionBank, Variant, by_gap, decimal
from grader.maths import exact
from grader.maths.dialects import PLAIN
from grader.maths.exact import Exact
from grader.maths.precision import Precision
from grader.problems.blocks.pictures import PlotChoice
from grader.problems.wording import plain

ADVICE = """To import it: unzip it. Each file holds the variants of one part. In Original, build a pool for each
file, with Upload Questions; then give a test a random block of one question from each pool. In Ultra,
upload each file to a hidden test of its own, and add a question pool that draws one question from it.
Set the points yourself: each file's name gives them.

Blackboard cannot do all that grader does. It takes one decimal a question, in one range, so each part
comes with its own data, and students are told not to round until the last step. It gives no
follow-through, no half marks, no named mistakes and no solutions."""

MAX_ROWS = 250  # in a file, as Blackboard recommends
_NOT_IN_A_NAME = re.compile(r"[^\w()-]+")


def _field(markup: str) -> str:
    """HTML on one line, in ASCII so that no encoding is guessed. Blackboard takes $$ to start maths."""
    return " ".join(markup.split()).replace("$", "&#36;").encode("ascii", "xmlcharrefreplace").decode()


def _text(wording: str) -> str:
    return _field(html.escape(plain(wording)))


def _answer_and_tolerance(key: Exact, precision: Precision) -> tuple[str, str]:
    """0.61 ± 0.0050001 for 23/38. The last digit keeps floating point from refusing 0.605.

    A key that is half-way, such as 0.625, stays as it is, so that either neighbour passes.
    """
    places, shown = precision.places(key), precision.round(key)
    is_tie = 2 * exact.absolute(key - shown) == exact.shifted(1, -places)
    return decimal(key if is_tie else shown), decimal(exact.shifted(50001, -places - 5))


def _row(bank: QuestionBank, variant: Variant, gap: Gap) -> list[str]:
    page = bank.publisher.page("lms/blackboard.html", problem=variant.view, gap=gap, lms_rule=bank.rule, plain=plain)
    if gap.quantity is None:
        return ["ESS", _field(page), *filter(None, [_text(gap.part.answer)])]
    key = exact.parse(variant.problem.keys[gap.name].value)
    if gap.part.options:
        options = ((_text(words), "correct" if place == key else "incorrect") for place, words in gap.part.options)
        return ["MC", _field(page), *(field for option in options for field in option)]
    return ["NUM", _field(page), *_answer_and_tolerance(key, bank.assignment.policy.precision)]


def _needs_a_plot(variant: Variant, gap: Gap) -> bool:
    return variant.problem.method.shown_as == "plot" or isinstance(gap.quantity, PlotChoice)


def question_files(bank: QuestionBank) -> bytes:
    if bank.count > MAX_ROWS:
        raise InputError(f"the limit for Blackboard is {MAX_ROWS} variants, which is what it takes in one file.")
    files = {}
    for name, variants in bank.problems(PLAIN):
        for title, group in by_gap(name, variants).items():
            first, gap = group[0]
            if _needs_a_plot(first, gap):
                bank.leave_out(first.problem, gap.part, "it needs a plot, and Blackboard's file holds no pictures")
                continue
            points = tidy_score(gap.points)
            stem = f"{_NOT_IN_A_NAME.sub(' ', title).strip()}, {points} point{'' if points == 1 else 's'}"
            files[f"{stem}.txt"] = "\r\n".join("\t".join(_row(bank, *one)) for one in group).encode()
    if not files:
        raise bank.nothing_to_export()
    return zipped(files)
