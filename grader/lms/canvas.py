"""A QTI 1.2 package for Canvas: a pick-one group of self-contained items for each number, choice or essay."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from grader.classroom.assignment import tidy_score
from grader.documents import pdf
from grader.lms.archive import zipped
from grader.lms.variants import Gap, QuestionBank, Variant, by_gap, decimal
from grader.marking.policy import CORRECT
from grader.maths import exact
from grader.maths.dialects import PLAIN
from grader.problems.wording import plain

ADVICE = """To import it: in your course, open Settings > Import Course Content, choose "QTI .zip file", and
tick "Import existing quizzes as New Quizzes" if you use them. The quiz appears unpublished under Quizzes.

Canvas cannot do all that grader does. It takes one decimal a question, so it reads no fractions, and
each part comes with its own data. It gives no follow-through, no half marks and no named mistakes."""

_ENTRY_PLACES = 4  # Canvas rounds what a student types to this many
# Canvas imports longer text, but then refuses to save the question after an edit. Its limits are 5,120 and
# 16,384 characters, and it lengthens the address of a picture.
_LONGEST_FEEDBACK = 4700
_LONGEST_QUESTION = 16_000


class Item(NamedTuple):
    kind: str  # Canvas's name for it
    text: str
    solution: str
    options: tuple[tuple[int, str], ...] = ()
    right_option: int = 0
    key: tuple[str, str, str] = ("", "", "")  # the value that Canvas shows, and bounds equally far from it
    ranges: tuple[tuple[str, str], ...] = ()


def _solutions(bank: QuestionBank, variant: Variant, gap: Gap, picture: str) -> Iterator[str]:
    """The working for one part, ever shorter: typeset, as text, without its tables, then without its first steps."""
    yield bank.solution(bank.steps(variant.problem, [gap.part]), picture)
    steps = bank.steps(variant.problem, [gap.part], PLAIN)
    yield bank.solution(steps, picture, is_plain=True)
    bank.note(f"Problem {variant.problem.number} has some solutions cut down, to the length that Canvas can save.")
    steps = [step._replace(table=None) for step in steps]
    for first in range(len(steps) + 1):
        yield bank.solution(steps[first:], picture, is_plain=True)


def _item(bank: QuestionBank, variant: Variant, gap: Gap, picture: str) -> Item | None:
    """None if the answer needs more decimal places than Canvas keeps."""
    text = bank.question(variant, [gap])
    if len(text) > _LONGEST_QUESTION:
        bank.note(f"Problem {variant.problem.number} is so long that Canvas will import it, but not save an edit.")
    solution = next((one for one in _solutions(bank, variant, gap, picture) if len(one) <= _LONGEST_FEEDBACK), "")
    if gap.quantity is None:
        return Item("essay_question", text, solution)
    key, policy = exact.parse(variant.problem.keys[gap.name].value), bank.assignment.policy
    if gap.part.options:
        options = tuple((place, plain(words)) for place, words in gap.part.options)
        return Item("multiple_choice_question", text, solution, options, int(key))
    shown = policy.precision.round(key)
    if exact.decimal_places(shown, _ENTRY_PLACES) is None:
        return None
    margin = exact.shifted(49, -policy.precision.places(key) - 2)
    # Canvas counts every imported value as fully right, so no mistake's value may go in.
    right = [one for one in variant.intervals[gap.name] if one.status is CORRECT]
    ranges = tuple((decimal(one.low), decimal(one.high)) for one in right)
    bounds = decimal(shown), decimal(shown - margin), decimal(shown + margin)
    return Item("numerical_question", text, solution, key=bounds, ranges=ranges)


def _groups(bank: QuestionBank, drawings: dict[str, str]) -> Iterator[tuple[str, float, list[Item]]]:
    """Each group's title, points and items. The solutions' plots are put in `drawings`, by their paths."""
    for name, variants in bank.problems():
        variants, sources = bank.with_intervals(variants), {}
        for variant in variants:
            if drawing := bank.drawing(variant.problem):
                path = f"images/{hashlib.sha256(drawing.encode()).hexdigest()[:16]}.png"
                drawings[path], sources[id(variant)] = drawing, f"%24IMS-CC-FILEBASE%24/{path}"
        for title, group in by_gap(name, variants).items():
            made = (_item(bank, variant, gap, sources.get(id(variant), "")) for variant, gap in group)
            items, why = list(filter(None, made)), f"more than the {_ENTRY_PLACES} decimal places that Canvas keeps"
            if not items:
                bank.note(f"'{title}' is left out: it needs {why}.")
                continue
            if len(items) < len(group):
                bank.note(f"'{title}' has {len(items)} of {len(group)} variants: the others need {why}.")
            yield title, tidy_score(group[0][1].points), items


def qti_package(bank: QuestionBank) -> bytes:
    drawings: dict[str, str] = {}
    groups = list(_groups(bank, drawings))
    if not groups:
        raise bank.nothing_to_export()
    pictures = dict(zip(drawings, pdf.svgs_to_png(list(drawings.values())), strict=True))
    # Canvas overwrites anything imported before with the same identifier.
    quiz = "g" + hashlib.sha256(repr((bank.assignment.title, groups)).encode()).hexdigest()[:31]
    values = {
        "quiz": quiz,
        "groups": groups,
        "pictures": list(pictures),
        "points": tidy_score(sum(g[1] for g in groups)),
    }
    names = {"imsmanifest.xml": "manifest", f"{quiz}/assessment_meta.xml": "meta", f"{quiz}/{quiz}.xml": "quiz"}
    pages = {path: bank.publisher.page(f"lms/canvas-{name}.xml", **values).encode() for path, name in names.items()}
    return zipped(pages | pictures)
