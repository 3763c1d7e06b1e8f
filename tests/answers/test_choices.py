"""An option that is copied out, with or without a letter."""

import pytest
from support import assigned, marked

from grader.problems.wording import plain

POINTS = {"kind": "line", "x": [1, 2, 3, 4, 5], "y": [4, 3, 7, 11, 10]}  # y = 2x + 1
WHICH_LINE = POINTS | {"ask": ["which_line"]}


def letters_of(problem):
    """Each option's letter, by its words."""
    options = assigned(problem).papers[0].parts[0].lettered_options
    return {plain(words): letter for letter, words in options.items()}


@pytest.mark.parametrize("typed", ["y = 2x + 1", "y=2x+1", "Y = 2X + 1.", "it is y = 2x + 1", "{}) y = 2x + 1"])
def test_a_copied_equation_is_read_however_it_is_spaced(typed):
    letter = letters_of(WHICH_LINE)["y = 2x + 1"]
    (mark,) = marked(WHICH_LINE, typed.format(letter))
    assert (mark.status, mark.read_as) == ("correct", letter)


def test_a_letter_with_another_options_equation_is_refused():
    """Every token of y = 2x + 1 is also in y = −2x + 1, in order."""
    letters = letters_of(WHICH_LINE)
    for letter in letters.values():
        for words, own_letter in letters.items():
            (mark,) = marked(WHICH_LINE, f"{letter}) {words}")
            assert mark.read_as == (letter if letter == own_letter else ""), (letter, words)


@pytest.mark.parametrize("spelling", [str, str.upper, lambda words: words.rstrip("."), "{}.".format])
@pytest.mark.parametrize("name", ["r2_meaning", "intercept_meaning"])
def test_a_copied_sentence_may_hold_symbols(name, spelling):
    problem = POINTS | {"ask": [name, "intercept"]}  # so the options have b in place of its value
    for words, letter in letters_of(problem).items():
        assert marked(problem, spelling(words), "")[0].read_as == letter, words
