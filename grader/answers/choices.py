"""Reads the option that a student chose.

    choice = {wording} [letter] [words of the option] [BECAUSE reason]

Wording is a filler, a link, punctuation, or a harmless word of the problem. Every other word must be
in the option, in order, so 'not extrapolation' chooses nothing.
"""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

from grader.answers.context import Context
from grader.answers.reading import tokens_of
from grader.answers.roles import Role
from grader.answers.tokens import END, Shape, Token, scan, text_of
from grader.answers.unreadable import Unreadable

_MEANINGFUL = (Role.REFUSED, Role.DIRECTION, Role.SIGN, Role.POWER, Role.ORDINAL, Role.ON)
_PUNCTUATION = ("(", ")", ",", ".", ":", ";", "=", "?", "!", "...", "\n")
_SHORTEST_TELLING = 4
_SHARED_START = 6  # 'extrapolating' is 'extrapolation'


def read_choice(typed: str, options: Sequence[str], context: Callable[[], Context]) -> int:
    """The place of the chosen option, from 0: 'B', 'option b' and the second option's own words all give 1."""
    if len(typed) == 1 and 0 <= (place := ascii_lowercase.find(typed.lower())) < len(options):
        return place
    if options.count(typed) == 1:  # as a form's table of responses has it
        return options.index(typed)
    known = context()
    tokens = _labelled(tokens_of(typed), known)
    spelt = [_labelled(scan(option), known) for option in options]
    try:
        return _chosen(tokens, spelt, known)
    except Unreadable:
        printed = {token.key for option in spelt for token in option}
        words = [token for token in tokens if token.shape is Shape.WORD and len(token.key) > 1]
        unknown = [word for word in words if not word.senses and not any(_is_alike(word.key, key) for key in printed)]
        if not unknown:
            raise
    likely = text_of([token for token in tokens if token not in unknown])
    try:
        place = _chosen(_labelled(scan(likely), known), spelt, known)
    except Unreadable:
        raise Unreadable("no-option") from None
    raise Unreadable("unknown-word", unknown[0].text, ascii_lowercase[place].upper())


def _labelled(tokens: Sequence[Token], context: Context) -> list[Token]:
    """Word by word, since an option's phrases are its own. 'Second' and 'two' are both 2."""
    labelled: list[Token] = []
    for token in tokens:
        pieces = context.lexicon.label([token])
        senses = context.lexicon.senses(token.key) or (pieces[0].senses if len(pieces) == 1 else {})
        number = senses.get(Role.ORDINAL) or senses.get(Role.NUMBER)
        is_pronoun = Role.NUMBER in senses and labelled and labelled[-1].has(Role.ORDINAL)  # the second one
        if not is_pronoun:
            labelled.append(token._replace(key=number[0] if number else token.key, senses=senses))
    return labelled


def _chosen(tokens: Sequence[Token], options: Sequence[Sequence[Token]], context: Context) -> int:
    if len(copied := [place for place, option in enumerate(options) if _is_a_copy(tokens, option, place)]) == 1:
        return copied[0]
    printed = {token.key for option in options for token in option}
    spelt = [_content(option, printed) for option in options]
    becauses = (place for place, token in enumerate(tokens) if token.has(Role.BECAUSE) and token.key not in printed)
    cut = next(becauses, len(tokens))
    tokens, reason = _without_prompt(tokens[:cut], context), tokens[cut + 1 :]
    letter, rest = _letter(tokens, len(options), printed)
    words = _content(rest, printed)
    matches = _matches(words, spelt)
    if not matches:  # 'the first line fits' is 'Line 1', though 'line' and 'fit' are words of the options
        words = _content([token for token in rest if not token.has(Role.FILLER) or token.has(*_MEANINGFUL)], printed)
        matches = _matches(words, spelt)
    if letter is not None and (not words or letter in matches):
        matches = [letter]
    elif letter is not None:
        matches = []
    if len(matches) != 1 or not _is_a_reason_for(reason, matches[0], spelt):
        raise Unreadable("no-option")
    return matches[0]


def _is_a_copy(tokens: Sequence[Token], option: Sequence[Token], place: int) -> bool:
    """Whether this is an option of several tokens in full, perhaps after its own letter: 'B) y = 2x + 1'."""
    typed, words = ([token.key for token in one if token.key.strip(".")] for one in (tokens, option))
    lead = [key for key in typed[: -len(words)] if key not in _PUNCTUATION]
    return len(words) > 1 and typed[-len(words) :] == words and lead in ([], [ascii_lowercase[place]])


def _without_prompt(tokens: Sequence[Token], context: Context) -> list[Token]:
    """Leaves out 'y on x' where the prompt says it, but not 'x on y'."""
    kept, prompt = list(tokens), " ".join(context.prompt_keys)
    for place in range(len(tokens) - 2, 0, -1):
        if tokens[place].has(Role.ON) and " ".join(token.key for token in tokens[place - 1 : place + 2]) in prompt:
            del kept[place - 1 : place + 2]
    return kept


def _letter(tokens: Sequence[Token], count: int, printed: set[str]) -> tuple[int | None, Sequence[Token]]:
    """The option's letter, if there is one, and the other tokens. The b of 'the area is b' is one of the words."""
    for place, token in enumerate(tokens):
        after = tokens[place + 1] if place + 1 < len(tokens) else END
        is_article = token.has(Role.ARTICLE) and token.text.islower() and after.shape is Shape.WORD
        is_set_off = after.key == ")" or (not place and after.key in (",", ":", "-"))
        is_a_word = token.key in printed and token.text.islower() and not is_set_off
        if is_a_word and _content([*tokens[:place], *tokens[place + 1 :]], printed):
            continue
        if token.is_letter and token.key in ascii_lowercase[:count] and not is_article:
            rest = tokens[place + 1 + (after.key == "-" and after.is_spaced) :]
            return ascii_lowercase.index(token.key), [*tokens[:place], *rest]
    return None, tokens


def _content(tokens: Sequence[Token], printed: set[str]) -> list[str]:
    def is_wording(token: Token) -> bool:
        if token.has(*_MEANINGFUL) or token.means(Role.SEPARATOR, "or"):
            return False
        if token.is_letter and token.key not in printed:
            return token.has(Role.FILLER) and (token.text.islower() or not token.has(Role.ARTICLE))
        if token.key in _PUNCTUATION or token.has(Role.LINK, Role.SEPARATOR):
            return True
        is_printed = any(_is_alike(token.key, key) for key in printed)
        if is_printed and len(token.key) >= _SHORTEST_TELLING:  # 'predicted' and 'exactly' tell options apart
            return False
        return token.has(Role.FILLER) or (not is_printed and token.has(Role.NAME, Role.VARIABLE))

    return [token.key for token in tokens if not is_wording(token)]


def _is_alike(typed: str, printed: str) -> bool:
    if not typed.isalpha():
        return typed == printed
    is_abbreviation = len(typed) >= _SHORTEST_TELLING and printed.startswith(typed[:_SHARED_START])
    return is_abbreviation or typed.removesuffix("s") == printed.removesuffix("s")


def _matches(words: Sequence[str], options: Sequence[Sequence[str]]) -> list[int]:
    """The options that are exactly these words, or else those that hold them in order."""

    def holds(option: Sequence[str]) -> bool:
        rest = iter(option)
        return all(any(_is_alike(word, printed) for printed in rest) for word in words)

    same = [place for place, option in enumerate(options) if list(option) == list(words)]
    return same or [place for place, option in enumerate(options) if holds(option)]


def _is_a_reason_for(reason: Sequence[Token], chosen: int, options: Sequence[Sequence[str]]) -> bool:
    """A reason holds only known words, and none that belongs to one other option alone."""
    for token in reason:
        holders = [place for place, option in enumerate(options) if any(_is_alike(token.key, key) for key in option)]
        is_a_letter = token.is_letter and token.text.isupper() and token.key in ascii_lowercase[: len(options)]
        if (len(holders) == 1 and holders != [chosen] and not token.is_numeral) or is_a_letter:
            return False
        if token.shape is Shape.WORD and not token.senses and not holders:
            return False
    return True
