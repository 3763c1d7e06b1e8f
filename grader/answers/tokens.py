"""Cuts text into numerals, words and symbols. What they mean is added later, by `words`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from enum import Enum
from types import MappingProxyType
from typing import NamedTuple

from grader.answers.characters import BAR, folded, plain_characters
from grader.answers.latex import from_latex
from grader.answers.numerals import NUMERAL
from grader.answers.roles import Role

# What a word can mean. In a role that is a table, the meanings are its keys: {Role.SCALE: ("6",)}.
Senses = Mapping[Role, tuple[str, ...]]


class Shape(Enum):
    NUMERAL = "numeral"
    WORD = "word"
    SYMBOL = "symbol"
    END = "end"


class Token(NamedTuple):
    shape: Shape
    text: str = ""  # as typed
    key: str = ""  # as looked up
    gap: str = ""  # what stood before it: nothing, a space, or the - or _ that joins two words
    senses: Senses = MappingProxyType({})

    def has(self, *roles: Role) -> bool:
        return not self.senses.keys().isdisjoint(roles)

    def means(self, role: Role, meaning: str) -> bool:
        return meaning in self.senses.get(role, ())

    def meaning(self, role: Role) -> str:
        return self.senses.get(role, ("",))[0]

    @property
    def says_negative(self) -> bool:
        """Such as 'negative' or 'falls'."""
        return self.means(Role.SIGN, "negative") or self.means(Role.DIRECTION, "down")

    @property
    def is_spaced(self) -> bool:
        return self.gap.endswith((" ", "-"))

    @property
    def is_numeral(self) -> bool:
        return self.shape is Shape.NUMERAL

    @property
    def is_whole(self) -> bool:
        return self.is_numeral and self.key.isdecimal()

    @property
    def is_letter(self) -> bool:
        return self.shape is Shape.WORD and len(self.key) == 1


END = Token(Shape.END)

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # each is a token, since no spaces come between them
_LETTER = rf"[^\W\d_{_IDEOGRAPHS}]"
_ACCENTS = "\u0300-\u0337\u064b-\u065f\u0900-\u0dff\u0e31-\u0e4e"
_TOKEN = rf"""(?x)(?P<numeral>{NUMERAL})
    | (?P<word>[{_IDEOGRAPHS}] | {_LETTER}(?:'?{_LETTER}|[{_ACCENTS}])*)
    | (?P<symbol>!= | [-=]+> | =+ | \*\* | \+/- | \.{{2,}} | \n | \S)"""  # compiled when first used, as it is slow to
_PLAIN_WORDS = re.compile("[a-zA-Z ]*")
_BOLD = re.compile(r"\*\*(.+)\*\*")
_BARRED = re.compile("(?<=[\u0304\u0305])")


def scan(typed: str) -> list[Token]:
    """'ŷ=2x' gives ŷ, =, 2 and x. Primes, underscores and the points of abbreviations are left in the gaps."""
    if _PLAIN_WORDS.fullmatch(typed):  # most of a vocabulary
        words = enumerate(typed.split())
        return [Token(Shape.WORD, word, folded(word), " " if place else "") for place, word in words]
    text = plain_characters(from_latex(typed)).strip()
    text = bold[1] if (bold := _BOLD.fullmatch(text)) else text
    tokens: list[Token] = []
    matches, end = list(re.finditer(_TOKEN, text)), 0
    for place, match in enumerate(matches):
        shape, gap, piece = Shape(match.lastgroup), text[end : match.start()], match[0]
        before = tokens[-1] if tokens and not gap else END
        if piece in "_'" or _is_joint(before, piece, text[match.end() :], matches[place + 1 : place + 2]):
            continue
        gap, end = _tidy(gap), match.end()
        if shape is Shape.WORD:
            tokens += _words(piece, gap)
        else:
            tokens.append(Token(shape, piece, piece, gap))
    return tokens


def _is_joint(before: Token, piece: str, after: str, following: Sequence[re.Match[str]]) -> bool:
    """Whether this is the point of 'approx.' or '0.61.x', or the hyphen of 'y-hat'."""
    word_after = following[0]["word"] or "" if after[:1].isalpha() else ""
    if piece == ".":
        return before.shape is Shape.WORD or bool(word_after)
    return (
        piece == "-" and before.shape is Shape.WORD and bool(word_after) and max(len(before.key), len(word_after)) > 2
    )


def _tidy(gap: str) -> str:
    if any(character.isspace() or character == "." for character in gap):
        return " "
    return gap.replace("'", "")[:1]


def _words(piece: str, gap: str) -> list[Token]:
    """One word, unless it is letters with bars over them: x̄ is x and a bar."""
    is_short = len(folded(piece)) <= 3
    parts = [part for part in _BARRED.split(piece) if part] if is_short else [piece]
    tokens: list[Token] = []
    for part in parts:
        is_barred = is_short and part[-1] in "\u0304\u0305"
        text = unicodedata.normalize("NFC", part[:-1] if is_barred else part)
        tokens.append(Token(Shape.WORD, text, folded(part), "" if tokens else gap))
        tokens += [Token(Shape.SYMBOL, BAR, BAR)] if is_barred else []
    return tokens


def text_of(tokens: Sequence[Token]) -> str:
    return unicodedata.normalize("NFC", "".join(token.gap + token.text for token in tokens)).strip(" -_")


def joined(key: str, before: Token, token: Token) -> str:
    """The key of a phrase with one more token. A space counts only between words and numerals."""
    is_apart = token.is_spaced and Shape.SYMBOL not in (before.shape, token.shape)
    return f"{key} {token.key}" if is_apart else key + token.key


def keys_of(tokens: Sequence[Token]) -> list[str]:
    """The key of each start of a phrase: 'per', then 'per cent'."""
    keys = [token.key for token in tokens[:1]]
    for place in range(1, len(tokens)):
        keys.append(joined(keys[-1], tokens[place - 1], tokens[place]))
    return keys
