"""Moodle XML: a category for each problem, and a cloze question for each variant."""

import base64
import hashlib
import html
from bisect import bisect_right
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from grader.lms.variants import Gap, QuestionBank, Variant, by_gap, decimal
from grader.marking.answer_types import type_of
from grader.marking.examiner import Examiner
from grader.marking.feedback import explain, hint
from grader.marking.intervals import Interval
from grader.marking.marker import Mark
from grader.marking.policy import CORRECT, INCORRECT, Status
from grader.maths import exact
from grader.maths.formula import Quantity
from grader.maths.precision import Number
from grader.problems.bank import Phrases
from grader.problems.kind import Compound
from grader.problems.wording import plain

ADVICE = """To import it: in your course, open More > Question bank > Import, choose Moodle XML format, and
leave "Get category from file" ticked. Then in a quiz, choose Add > a random question, once from each
problem's category.

Moodle cannot do all that grader does. It gives no follow-through marks, and it reads 23/38 as 23, so
these questions ask for decimals, for a line as its slope and intercept, and for an interval or a matrix
one number at a time."""

_GAP_SYNTAX = {ord(character): f"&#{ord(character)};" for character in '{}~#\\/"@'}
_TEXT_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}@"}
_GAP_MARKER = "\ufdd2"  # stands for each gap until the rest of the text has been escaped
_LONGEST_IN_A_MENU = 40
_LONGEST_TITLE = 200  # a category's name holds 255 characters
_PICTURE = "plot.svg"  # a sixth of the size of a PNG
MAX_BYTES = 2_000_000  # a little under what PHP takes unless its administrator says otherwise


class Question(NamedTuple):
    text: str
    mark: float
    solution: str
    picture: str = ""  # in base64
    is_essay: bool = False


def _in_gap(wording: str) -> str:
    """Moodle decodes a gap's entities once and then shows it as HTML, so text is escaped twice."""
    text = " ".join(plain(wording).split())
    return html.escape(html.escape(text, quote=False), quote=False).translate(_GAP_SYNTAX)


def _feedback(status: Status, mistake: str | None, phrases: Phrases) -> str:
    return _in_gap(explain(Mark("", "", "", status, 0, mistake), phrases))


def _numerical(bank: QuestionBank, variant: Variant, gap: Gap, quantity: Quantity, phrases: Phrases) -> str:
    problem, policy = variant.problem, bank.assignment.policy
    # Moodle shows the first alternative as the right answer.
    shown = policy.precision.round(exact.parse(problem.keys[quantity.name].value), 2)
    intervals = [Interval(shown, shown, CORRECT), *variant.intervals[gap.name]]
    alternatives = [
        ("=" if one.status == CORRECT else f"%{round(100 * policy.credit(one.status))}%")
        + f"{decimal(one.centre)}:{decimal(one.margin)}#{_feedback(one.status, one.mistake, phrases)}"
        for one in intervals
    ]
    whole = problem.method.named[gap.part.quantity]
    asked = whole if isinstance(whole, Compound) else quantity
    otherwise = f"%0%*#{_feedback(INCORRECT, None, phrases)} {_in_gap(hint(asked, phrases))}"
    return "NUMERICAL:" + "~".join([*alternatives, otherwise])


def _multichoice(bank: QuestionBank, variant: Variant, gap: Gap, quantity: Quantity, phrases: Phrases) -> str:
    examiner, alternatives = Examiner(variant.problem, bank.assignment.policy, bank.assignment.bank.vocabulary), []
    for place, words in gap.part.options:
        status, _, mistake, *_ = examiner.try_out(quantity, Number(place))
        alternatives.append(
            f"{'=' if status is CORRECT else '%0%'}{_in_gap(words)}#{_feedback(status, mistake, phrases)}"
        )
    is_long = max(len(words) for _, words in gap.part.options) > _LONGEST_IN_A_MENU
    return f"MULTICHOICE{'_V' if is_long else ''}:" + "~".join(alternatives)


def _weights(gaps: list[Gap]) -> list[int]:
    """Cloze weights are whole numbers, so the points are scaled up in proportion where need be."""
    shares = [Fraction(gap.points).limit_denominator(200) for gap in gaps]
    scale = lcm(*(share.denominator for share in shares))
    return [max(1, int(share * scale)) for share in shares]


def _cloze(bank: QuestionBank, variant: Variant) -> Question:
    problem, gaps = variant.problem, [gap for gap in variant.gaps if gap.quantity]
    phrases, weights = bank.assignment.bank.phrases(problem), _weights(gaps)
    text, *after_gaps = bank.question(variant, gaps, _GAP_MARKER).translate(_TEXT_SYNTAX).split(_GAP_MARKER)
    for gap, weight, after in zip(gaps, weights, after_gaps, strict=True):
        assert gap.quantity
        body = (_multichoice if gap.part.options else _numerical)(bank, variant, gap, gap.quantity, phrases)
        text += f"{{{weight}:{body}}}{after}"
    drawing = bank.drawing(problem)
    steps = bank.steps(problem, [part for part in problem.parts if not type_of(problem, part).is_marked_on_paper])
    solution = bank.solution(steps, drawing and f"@@PLUGINFILE@@/{_PICTURE}")
    return Question(text, sum(weights), solution, base64.b64encode(drawing.strip().encode()).decode())


def _essay(bank: QuestionBank, variant: Variant, gap: Gap) -> Question:
    solution = bank.solution(bank.steps(variant.problem, [gap.part]), "")
    return Question(bank.question(variant, [gap]).translate(_TEXT_SYNTAX), gap.points, solution, is_essay=True)


def _categories(bank: QuestionBank) -> dict[str, list[Question]]:
    """A cloze question cannot hold an essay, so each essay has a category of its own."""
    categories = {}
    for name, variants in bank.problems():
        if any(gap.quantity for gap in variants[0].gaps):
            categories[name] = [_cloze(bank, variant) for variant in bank.with_intervals(variants)]
        for title, group in by_gap(name, variants).items():
            if not group[0][1].quantity:
                categories[title] = [_essay(bank, *one) for one in group]
    if not categories:
        raise bank.nothing_to_export()
    return categories


def moodle_xml(bank: QuestionBank) -> bytes:
    categories = _categories(bank)
    # Moodle adds to any category of the same name, so other questions must come with another name.
    code = hashlib.sha256(repr(categories).encode()).hexdigest()[:6]
    top = f"{bank.assignment.title[:_LONGEST_TITLE].strip('/')} ({code})"
    bank.note(f"The categories are under '{top}'.")

    def written(count: int) -> bytes:
        values = {"categories": categories, "top": top, "count": count, "picture_name": _PICTURE}
        return bank.publisher.page("lms/moodle.xml", **values).encode()

    whole = written(bank.count)
    if len(whole) <= MAX_BYTES:
        return whole
    fit = bisect_right(range(1, bank.count), MAX_BYTES, key=lambda count: len(written(count)))
    if fit and not bank.is_count_chosen:
        bank.note(f"Variants of each problem: {fit}, which is as many as fit in the 2 MB that many Moodle sites take.")
        return written(fit)
    remedy = f"export it again with fewer variants: about {fit} fit" if fit else "export fewer problems at a time"
    bank.note(
        f"This file is {len(whole) / 10**6:.1f} MB, and many Moodle sites take only 2 MB. "
        f"The import page shows your limit. If it is too low, {remedy}."
    )
    return whole
