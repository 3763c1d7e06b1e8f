"""Finds faults in a class's versions of one problem: repeated numbers, a '+ -3', or an answer that can be guessed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.problems.problem import Part, Problem
from grader.problems.wording import plain

CLASS_SIZE = 40  # enough for a lopsided choice to show
_LEEWAY = 0.3  # above an option's fair share
_GIVEAWAY = re.compile(r"\b(always|never|must|exactly)\b", re.IGNORECASE)
_UNTIDY = re.compile(r"[+−-] [−-]\d|(?<![\d./])1[xt]\b|\b(\w+) \(\1\)", re.IGNORECASE)


def faults_in(problems: Sequence[Problem]) -> Iterator[str]:
    """What is wrong with these versions of one problem, if anything."""
    if len({problem.fingerprint for problem in problems}) < len(problems):
        yield "two students have the same numbers."
    for problem in problems:
        texts = [problem.text, *problem.headings.values()]
        texts += (
            text for part in problem.parts for text in (part.prompt, part.answer, *part.lettered_options.values())
        )
        if untidy := _UNTIDY.search(plain("\n".join(texts))):
            yield f"it prints '{untidy[0]}'."
            break
    for versions in zip(*(problem.parts for problem in problems), strict=True):
        if fault := _guessable(versions):
            yield f"the part '{versions[0].quantity}' can be guessed: {fault}"


def _guessable(versions: Sequence[Part]) -> str:
    answer, count = Counter(part.answer for part in versions).most_common(1)[0]
    share = count / len(versions)
    if not versions[0].options:
        return "its answer is usually 0." if answer == "0" and share > 0.5 else ""
    if share > 1 / len(versions[0].options) + _LEEWAY:
        return f"{answer} is right for {share:.0%} of a class."
    right = {part.lettered_options[part.answer] for part in versions}
    if len(right) == 1:
        return "the same sentence is right for everyone."
    wrong = {words for part in versions for words in part.lettered_options.values()} - right
    word = _GIVEAWAY.search("\n".join(sorted(wrong)))
    return f"only wrong options say '{word[0]}'." if word and not any(map(_GIVEAWAY.search, right)) else ""
