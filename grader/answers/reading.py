"""Takes text through the grammar: refuses any word that is not known, and tries each way to parse the rest."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from grader.answers import remarks
from grader.answers.compound_units import labelled_with_unit
from grader.answers.context import Context
from grader.answers.cursor import Cursor, Fork
from grader.answers.grammar import Answer, parse
from grader.answers.own_words import COPIED_PROMPT
from grader.answers.roles import Role
from grader.answers.tokens import END, Shape, Token, scan, text_of
from grader.answers.unreadable import Unreadable, check_length
from grader.answers.words import is_known

T = TypeVar("T")

_SPACE = Token(Shape.END, gap=" ")


def tokens_of(typed: str) -> list[Token]:
    check_length(typed)
    return scan(typed)


def each_reading(typed: str, context: Context, read: Callable[[Answer], T], wants_line: bool = False) -> list[T]:
    """What `read` makes of each way to parse the text, the likeliest first. Most text has one."""
    tokens = _labelled(typed, context, wants_line)
    unknown = [token for token in tokens if not is_known(token)]
    if not unknown:
        return _readings(tokens, context, read, wants_line)
    if any(token.shape is Shape.SYMBOL and _may_be_maths(token.key) for token in unknown):
        raise Unreadable("not-maths")
    kept = text_of([_SPACE if token in unknown else token for token in tokens])
    likely = " ".join(kept.replace("\n", "; ").split()).replace("( )", "").strip(" ,;")
    raise Unreadable("unknown-word", unknown[0].text, likely if _is_clear(likely, context, read, wants_line) else "")


def _may_be_maths(symbol: str) -> bool:
    """Such as < or the stroke of ≠, which must not be left out of the likely reading."""
    return symbol.isascii() or symbol == "\u0338" or unicodedata.category(symbol[0]) == "Sm"


def _prompt_as_a_name(tokens: list[Token], context: Context) -> list[Token]:
    """A prompt that is copied out before a link is one name, whatever numbers and words it holds."""
    prompt, keys = context.prompt_keys, tuple(token.key for token in tokens)
    has_filler = bool(prompt) and Role.FILLER in context.lexicon.senses(prompt[0])
    for copied in (prompt, prompt[has_filler:]):
        length = len(copied)
        if keys[:length] == copied and any(token.is_spaced for token in tokens[1:length]):
            rest = tokens[length + (keys[length : length + 1] == (",",)) :]
            if rest and Role.LINK in context.lexicon.senses(rest[0].key):
                return [Token(Shape.WORD, text_of(tokens[:length]), COPIED_PROMPT), *rest]
    return tokens


def _labelled(typed: str, context: Context, wants_line: bool) -> list[Token]:
    tokens = _prompt_as_a_name(tokens_of(typed), context)
    tokens = context.lexicon.label(tokens) if wants_line else labelled_with_unit(tokens, context)
    cursor = Cursor(tokens, context, wants_line)
    remarks.label(cursor)
    tokens = cursor.tokens[cursor.place :]
    if not any(token.is_numeral or (wants_line and token.has(Role.VARIABLE)) for token in tokens):
        raise Unreadable("no-line" if wants_line else "no-value")
    for before, token in pairwise([END, *tokens]):
        is_own_unit = (before.has(Role.PER) or before.key == "/") and token.key in context.unit.below  # per quarter
        if token.has(Role.REFUSED) and not token.has(Role.VARIABLE, Role.FILLER) and not is_own_unit:
            raise Unreadable("words", token.text)
    return tokens


def _is_clear(text: str, context: Context, read: Callable[[Answer], T], wants_line: bool) -> bool:
    def doubt_of(answer: Answer) -> str:
        read(answer)
        return answer.doubt

    try:
        tokens = _labelled(text, context, wants_line)
        return all(map(is_known, tokens)) and not any(_readings(tokens, context, doubt_of, wants_line))
    except Unreadable:
        return False


def _readings(tokens: Sequence[Token], context: Context, read: Callable[[Answer], T], wants_line: bool) -> list[T]:
    results: list[T] = []
    refusals: list[Unreadable] = []
    forks: list[Fork | None] = [None]
    for fork in forks:
        cursor = Cursor(tokens, context, wants_line, fork)
        try:
            results.append(read(parse(cursor)))
        except Unreadable as refusal:
            refusals.append(refusal)
        forks += [met for met in cursor.forks_met if met not in forks]
    if not results:
        raise refusals[0]
    return results
