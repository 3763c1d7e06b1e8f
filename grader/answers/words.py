"""Gives each token its senses, from the vocabulary and from the problem's own words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from grader.answers.roles import Role
from grader.answers.tokens import END, Senses, Shape, Token, joined, text_of
from grader.answers.vocabulary import Phrases, Vocabulary, merged

_STRUCTURE = ("(", ")", "e", "..", "...", "....")
_MOST_GLUED = 4


class Lexicon(NamedTuple):
    """Every word that one answer may hold."""

    vocabulary: Vocabulary
    own: Phrases
    stems: dict[str, str]  # the stems and abbreviations of the problem's words, and the word for each
    letters: frozenset[str]  # of the problem's symbols

    def senses(self, key: str) -> Senses:
        return merged(self.own.senses.get(key, {}), self.vocabulary.phrases.senses.get(key, {}))

    def label(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens with their senses, each known phrase as one token. An unknown word has no senses."""
        labelled: list[Token] = []
        place = 0
        while place < len(tokens):
            token, length = self._longest_phrase(tokens, place)
            labelled += self._by_its_parts(token) if token.shape is Shape.WORD and not token.senses else [token]
            place += length
        return [_by_its_neighbour(token, after) for token, after in zip(labelled, [*labelled[1:], END], strict=False)]

    def _longest_phrase(self, tokens: Sequence[Token], start: int) -> tuple[Token, int]:
        first = tokens[start]
        key, found = first.key, (first._replace(senses=self.senses(first.key)), 1)
        for end in range(start + 1, len(tokens)):
            if key not in self.own.starts and key not in self.vocabulary.phrases.starts:
                break
            key = joined(key, tokens[end - 1], tokens[end])
            if (senses := self.senses(key)) and not _cuts_into_maths(tokens, end):
                shape = Shape.SYMBOL if key == "(-)" else Shape.WORD
                found = Token(shape, text_of(tokens[start : end + 1]) or key, key, first.gap, senses), end + 1 - start
        return found

    def _by_its_parts(self, token: Token) -> list[Token]:
        """Another form of a known word ('costs', 'temp'), or symbols run together ('mx', 'yhat', 'sumxy')."""
        for stem in self.vocabulary.stems(token.key):
            if stem in self.stems:
                return [token._replace(senses=self.senses(self.stems[stem]))]
        if len(token.key) > 3 and token.key.endswith("s") and (senses := self.senses(token.key[:-1])):
            return [token._replace(senses=senses)]
        pieces = self._pieces(token.key)
        texts = pieces if len(token.text) != len(token.key) else _cut_like(token.text, pieces)
        gaps = [token.gap, *[""] * len(pieces)]
        return [
            Token(Shape.WORD, text, piece, gap, self.senses(piece))
            for text, piece, gap in zip(texts, pieces, gaps, strict=False)
        ] or [token]

    def _pieces(self, key: str) -> list[str]:
        pieces: list[str] = []
        rest = key
        while rest and len(pieces) < _MOST_GLUED:
            starts = (rest[:length] for length in range(min(len(rest), 9), 0, -1))
            piece = next((start for start in starts if self._can_follow(pieces, start, len(key))), "")
            if not piece:
                break
            pieces.append(piece)
            rest = rest[len(piece) :]
        return [] if rest else pieces

    def _can_follow(self, pieces: Sequence[str], piece: str, length: int) -> bool:
        senses = self.senses(piece)
        if Role.TOTAL in senses or Role.MEAN in senses or (pieces and Role.MARK in senses):
            return True
        is_sigma = piece == "e" and not pieces  # Exy, where Σ cannot be typed
        return is_sigma or piece in self.letters or (Role.COEFFICIENT in senses and (length == 2 or not pieces))


def _cuts_into_maths(tokens: Sequence[Token], end: int) -> bool:
    """The '/-' of 'Rs 536/-' is a phrase, but not that of '23/-38'."""
    return tokens[end].key == "-" and end + 1 < len(tokens) and tokens[end + 1].key not in ".,;)"


def _cut_like(text: str, pieces: Sequence[str]) -> list[str]:
    return [text[start:end] for start, end in pairwise(accumulate(map(len, pieces), initial=0))]


def _by_its_neighbour(token: Token, after: Token) -> Token:
    """A number word becomes a numeral. 'a' is an article before a word, and otherwise a letter."""
    if token.has(Role.NUMBER):
        return Token(Shape.NUMERAL, token.text, token.meaning(Role.NUMBER), token.gap)
    if not token.is_letter or not token.has(Role.ARTICLE):
        return token
    is_word_next = after.shape is Shape.WORD and not after.is_letter and not after.has(Role.LINK, Role.OPERATOR)
    is_article = after.is_spaced and (is_word_next or after.is_numeral)
    wording = (Role.ARTICLE, Role.FILLER)
    return token._replace(senses={role: of for role, of in token.senses.items() if (role in wording) == is_article})


def is_known(token: Token) -> bool:
    """Whether a token can be part of a number or a line."""
    return token.is_numeral or token.key in _STRUCTURE or bool(token.senses.keys() - {Role.REASON, Role.BECAUSE})


def vocabulary_only(vocabulary: Vocabulary) -> Lexicon:
    return Lexicon(vocabulary, Phrases(), {}, frozenset())
