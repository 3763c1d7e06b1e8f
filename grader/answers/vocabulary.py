"""The words that an answer may hold, by role. They are data: see problem_bank/vocabulary.toml."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from grader.answers.characters import BAR
from grader.answers.roles import TABLES, Role
from grader.answers.tokens import Senses, Token, keys_of, scan
from grader.errors import InputError, located, unknown

MAX_PHRASE = 60

# Symbols are the same in every language, so every vocabulary has them.
_SYMBOLS: Mapping[str, Any] = {
    "fillers": ["?", "!"],
    "links": ["=", "==", ":"],
    "margin": ["±", "+/-"],
    "total": ["∑"],
    "separators": {"and": [","], "so": [";", ".", "->", "-->", "=>", "==>"]},
    "operators": {
        "plus": ["+"],
        "minus": ["-", "(-)"],
        "times": ["*", "·"],
        "over": ["/", "⌟"],
        "power": ["^", "**"],
    },
    "functions": {"root": ["√"]},
    "units": {"percent": ["%"]},
}
_UNSCANNABLE: Mapping[str, Senses] = {
    "\n": {Role.SEPARATOR: ("so",)},
    BAR: {Role.MEAN: ("",)},
}


class Phrases:
    """A table from a word or a run of words to its senses."""

    def __init__(self) -> None:
        self.senses: dict[str, Senses] = {}
        self.starts: set[str] = set()  # the keys that a longer phrase begins with

    def add(self, tokens: Sequence[Token], role: Role, meaning: str = "") -> None:
        """A phrase is also known with its spaces left out: 'percent' for 'per cent'."""
        spaced = keys_of(tokens)
        tight = [key.replace(" ", "") for key in spaced]
        for keys in filter(None, [spaced] if tight == spaced else [spaced, tight]):
            self.starts.update(keys[:-1])
            self.senses[keys[-1]] = merged(self.senses.get(keys[-1], {}), {role: (meaning,)})


def merged(first: Senses, second: Senses) -> Senses:
    if not first or not second:
        return first or second
    return {role: tuple(dict.fromkeys(first.get(role, ()) + second.get(role, ()))) for role in {**first, **second}}


class Vocabulary:
    """`read` gives the contents of vocabulary.toml files. Each adds its words to those before it."""

    def __init__(self, read: Callable[[], Sequence[Mapping[str, Any]]]) -> None:
        self._read = read

    @cached_property
    def files(self) -> Sequence[Mapping[str, Any]]:
        """Read when first needed, since a plain number needs no words."""
        return self._read()

    @cached_property
    def phrases(self) -> Phrases:
        return self._phrases(set(Role) - {Role.ENDING, Role.MONTH, Role.COUNTED})  # these are never an answer's tokens

    def _phrases(self, roles: Container[Role]) -> Phrases:
        phrases = Phrases()
        phrases.senses.update(_UNSCANNABLE)
        for role, meaning, phrase in self._entries():
            if role in roles:
                phrases.add(scan(phrase), role, meaning)
                if role is Role.CURRENCY:
                    phrases.add(scan(phrase), Role.UNIT, meaning)
        return phrases

    def spellings(self, thing: str) -> list[str]:
        """The ways to write one of the units or currencies."""
        tables = (file.get(role.value, {}) for file in self.files for role in (Role.UNIT, Role.CURRENCY))
        return [spelling for table in tables for spelling in table.get(thing, ())]

    @cached_property
    def months(self) -> dict[str, int]:
        return {_key(phrase): int(month) for role, month, phrase in self._entries() if role is Role.MONTH}

    @cached_property
    def _endings(self) -> list[str]:
        return [_key(phrase) for role, _, phrase in self._entries() if role is Role.ENDING]

    @cached_property
    def _counted(self) -> set[str]:
        return {stem for role, _, noun in self._entries() if role is Role.COUNTED for stem in self.stems(_key(noun))}

    def _entries(self) -> Iterator[tuple[Role, str, str]]:
        for file in (_SYMBOLS, *self.files):
            for key, words in file.items():
                role = Role(key)
                for meaning, phrases in words.items() if role in TABLES else [("", words)]:
                    yield from ((role, meaning, phrase) for phrase in phrases)

    def stems(self, key: str) -> list[str]:
        """A word, then what is left of it without each ending: 'studied' and 'studying' share 'stud'."""
        shorter = (key.removesuffix(ending) for ending in self._endings if key.endswith(ending))
        return [key, *(stem for stem in shorter if len(stem) > 2)]

    def is_count(self, heading: str) -> bool:
        """Whether a column counts whole things. 'Audience (people)' does; 'Loans (thousand books)' does not."""
        name, unit = name_and_unit(heading)
        words = unit or name
        last_two = keys_of(words[-2:])[-1:] + keys_of(words[-1:])
        opening = [] if unit else keys_of(name[:2])[1:]  # "number of"
        if not any(stem in self._counted for key in last_two + opening for stem in self.stems(key)):
            return False
        senses = self._measuring.senses
        if any(role in senses.get(token.key, {}) for token in (*name, *unit) for role in (Role.SCALE, Role.MEAN)):
            return False
        return not any(
            token.is_numeral or token.key in "/%" or Role.PER in senses.get(token.key, {}) for token in words
        )

    @cached_property
    def _measuring(self) -> Phrases:
        """Words such as thousand, mean and per, which make a measure of a count."""
        return self._phrases({Role.SCALE, Role.MEAN, Role.PER})


def _key(phrase: str) -> str:
    return "".join(keys_of(scan(phrase))[-1:])


def name_and_unit(heading: str) -> tuple[list[Token], list[Token]]:
    """The two halves of a heading such as 'Test score (points)'."""
    name, _, unit = heading.partition(" (") if heading.endswith(")") else (heading, "", "")
    return scan(name), scan(unit[:-1])


def check_vocabulary(file: Mapping[str, Any]) -> None:
    """Raises InputError, naming the key, unless this is fit to be a vocabulary.toml."""
    roles = {role.value: role for role in Role}
    for key, words in file.items():
        if key not in roles:
            raise unknown("key", key, roles)
        if roles[key] not in TABLES:
            _check_phrases(key, words)
            continue
        if not isinstance(words, Mapping):
            raise InputError(f"'{key}' must be a table, headed [{key}].")
        with located(f"[{key}]"):
            for meaning, phrases in words.items():
                if meaning in roles and meaning not in (TABLES[roles[key]] or ()) and roles[meaning] not in TABLES:
                    raise InputError(f"'{meaning}' must come before the first heading in square brackets.")
                if meaning not in (allowed := TABLES[roles[key]] or (meaning,)):
                    raise unknown("key", meaning, allowed)
                _check_phrases(meaning, phrases)


def _check_phrases(key: str, phrases: object) -> None:
    if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
        raise InputError(f"'{key}' must be a list of words in quotes.")
    for phrase in phrases:
        if len(phrase) > MAX_PHRASE:
            raise InputError(f"'{key}' has a phrase longer than the limit of {MAX_PHRASE} characters.")
        if "\\" in phrase or "{" in phrase or not _is_wording(scan(phrase)):
            raise InputError(f"'{key}' has '{phrase}', which is not a word.")


def _is_wording(tokens: Sequence[Token]) -> bool:
    """A phrase of nothing but numerals and maths would change what the maths means."""
    return any(not token.is_numeral and token.key not in "+-*/^()=.,:;·√" for token in tokens)
