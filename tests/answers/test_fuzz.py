"""Whatever is typed, the reader answers or refuses, with bounded work, and what it offers as likely can be read."""

import sys
from random import Random

import pytest
from support import BANK, SALES, assigned

from grader.answers import MAX_LENGTH, Unreadable, read_cell, read_line, read_number
from grader.answers.choices import read_choice
from grader.marking.context import context_of
from grader.maths import exact
from grader.problems.kind import Choice, Line
from grader.problems.wording import plain

MATHS = [
    *"0123456789", *"0123456789", *"+-*/^()., =xyt%eabm_{", "0.61", "23/38", "1,000", "10^", "√", "sqrt(", "log", "ln(", "½",
    "²", "⁻", "−", "·", "'", ":", ";", "\\frac{", "}{", "}", "\\", "$", "y=", "m=", "...", "\u0305", "\u0304", "\u0301", "٣", "𝟗", "①",
    "\n", "Mar", "2027-", "ŷ", "e99", "(3)", "⌟", "€", "2dp", "\x00", "İ", "൵", "<", "Σ", "±", "2020", "2015", "\\sum_", "\\bar",
]  # fmt: skip
MOST_CALLS = 400_000  # about three times what the worst of these answers takes
WORDS = sorted(BANK.vocabulary.phrases.senses)
OWN = [
    "sales",
    "year",
    "cost",
    "time",
    "hours",
    "dollars",
    "million",
    "is",
    "per",
    "when",
    "in",
    "6",
    "1",
    "zork",
    "or",
]
PROBLEMS = [
    SALES | {"ask": ["slope", "line", "forecast", "normal_1"], "y_name": "sales", "y_unit": "million dollars"},
    {"kind": "predict", "x": [1, 2, 4], "y": [5, 6, 10], "at": 6, "x_name": "time", "x_unit": "hours", "y_name": "cost",
     "ask": ["intercept", "line", "sum_xy", "reach"]},
]  # fmt: skip
PARTS = [(problem, part) for problem in assigned(*PROBLEMS).papers[0].problems for part in problem.parts]


def read(problem, part, text):
    asked, context = problem.method.named[part.quantity], context_of(problem, part, BANK.vocabulary)
    if isinstance(asked, Line):
        return read_line(text, asked.letters, lambda: context)
    if isinstance(asked, Choice):
        return read_choice(text, [plain(words) for _, words in part.options], lambda: context)
    return read_number(text, lambda: context, part.unit)


def random_text(draw):
    size = draw.choice((1, 2, 3, 4, 6, 9, 30))
    if draw.random() < 0.5:
        return "".join(draw.choices(MATHS, k=size))
    return " ".join(draw.choice(draw.choice((MATHS, MATHS, WORDS, OWN))) for _ in range(size))


def test_no_text_crashes_the_reader(seed=7, texts=1500):
    draw, read_count, likely_count = Random(seed), 0, 0
    for _ in range(texts):
        text = random_text(draw)
        for problem, part in PARTS:
            try:
                reading = read(problem, part, text)
            except Unreadable as refusal:
                assert refusal.cause in BANK.wording["unreadable"], text
                if refusal.likely:
                    likely_count += 1
                    assert not getattr(read(problem, part, refusal.likely), "doubt", ""), text
                continue
            read_count += 1
            for number in getattr(reading, "values", ()):
                assert isinstance(number.value, exact.Exact), text
                assert len(echo := str(number)) > 40 or read_cell(echo).values[0].value == exact.parse(echo), text
    assert read_count > 400
    assert likely_count > 20


def calls_to_read(problem, part, text):
    """How many functions are called. Unlike a time, that is the same on a busy machine."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event == "call"

    sys.setprofile(count)
    try:
        read(problem, part, text)
    except Unreadable as refusal:
        assert refusal.cause != "too-long"
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "piece",
    ["(", "-", "1,", "1 ", "9^", "√", "\\frac", "{", "x", "a ", "the ", "(1)", "(x", "1=", "y=x,", "1.", "when x=", "Σ", "$",
     "-(", "in ", "9e99*", "log", "2^0.1*", "(a ", "hours ", "1\u0305", "3,145+", "11"],
)  # fmt: skip
def test_the_longest_answers_take_bounded_work(piece):
    for ending in ("1", " zork 1", "..."):
        text = ("0." * (piece == "11") + piece * MAX_LENGTH)[: MAX_LENGTH - 8] + ending
        assert 0 < max(calls_to_read(problem, part, text) for problem, part in PARTS) < MOST_CALLS
