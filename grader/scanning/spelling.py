"""From what each glyph may be to what the whole answer may be. Nothing here knows the key's value."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from statistics import median
from string import ascii_letters, digits

from grader.scanning.blots import Blot
from grader.scanning.glyphs import UNREADABLE, Chances, Glyph
from grader.scanning.shapes import Likeness

READINGS_KEPT = 60
STRANGE = 0.1  # the weight of a character that has no place in such an answer
UNUSUAL = 0.2  # of a number such as 23138, 0161 or 0.3/5
MALFORMED = 0.02  # and of a reading such as 1//2


class Form(Enum):
    NUMBER = auto()
    LINE = auto()  # such as y = 0.61x + 0.26
    CHOICE = auto()  # a letter
    OTHER = auto()  # an interval, a vector or a matrix


def _alphabet(own: str, lookalikes: Mapping[str, str]) -> dict[str, str]:
    """What each of the network's characters stands for."""
    return {seen: meant for meant, alike in lookalikes.items() for seen in alike} | {c: c for c in own}


_DIGITS = {
    "0": "OoD〇°QОоΟο",
    "1": "lI|丨!iΛ∧Л",
    "2": "Zz乙dα∂",  # the last three for the looped, cursive form
    "3": "Зз了",
    "5": "Ss",
    "6": "bGб",
    "7": "ㄱ>",
    "8": "B&",
    "9": "gq",
}
_SIGNS = {"-": "一—–−_~", ".": "·、", "+": "十†T"}
_NUMBER = _alphabet(digits + ".,-+/", _DIGITS | _SIGNS)
_WORD = _alphabet(ascii_letters + digits + "%/$£€°Σ()-+.,=", {"Σ": "∑", "x": "×", "o": "0", "l": "1"})
_CHOICE = _alphabet("ABCDEFGH().", {letter: letter.lower() for letter in "ABCDEFGH"} | {"C": "cСс(", "B": "b8В"})
_OTHER = _NUMBER | _alphabet("()[];<=±", {})

_IDLE_SPACE = re.compile(r"(?<!\d) +| +(?!\d)")  # one between digits matters: 1 1/2
_SMUDGED_START = re.compile(r"^[\dy][-=]")  # a y like a 9, or an = whose bars have run together
_NUMERAL = r"(\d+([.,]\d+)?|[.,]\d+)"
_VALUE = rf"[-+]?(\d+ )?{_NUMERAL}(/-?{_NUMERAL})?"
_TERM = rf"(({_VALUE}|\({_VALUE}\))[a-zA-Z]?|-?[a-zA-Z])(/\d+)?"
_WELL_FORMED = {
    Form.NUMBER: re.compile(rf"(.+=)?{_VALUE}[^\d.,/+?-]*\.?"),
    Form.LINE: re.compile(rf"([a-zA-Z]=)?(?=.*[a-zA-Z]){_TERM}([-+]{_TERM})?\.?"),
    Form.CHOICE: re.compile(r"\(?[A-H]\)?\.?"),
    Form.OTHER: re.compile(r"[^?]+"),
}


def likeliest(chances: Chances) -> str:
    return max(chances, key=chances.__getitem__)


def spell(
    glyphs: Sequence[Glyph], seen: Sequence[Chances], likenesses: Sequence[Likeness], form: Form, letters: str
) -> list[Chances]:
    """What each glyph may be in an answer of this form. `letters` are the variables of a line, such as "yx"."""
    alphabets, spelt = _alphabets(glyphs, seen, form, letters), []
    for glyph, chances, likeness, alphabet in zip(glyphs, seen, likenesses, alphabets, strict=True):
        if glyph.sign:
            spelt.append(glyph.sign)
        elif alphabet is _WORD or alphabet is _CHOICE:
            spelt.append(_within(chances, alphabet))
        else:
            spelt.append(_with_shape(_within(chances, alphabet), glyph, likeness, alphabet))
    return list(_with_slashes(glyphs, spelt))


def readings(glyphs: Sequence[Glyph], spelt: Sequence[Chances], form: Form) -> Chances:
    """Whole answers, each with its chance times how plausible it is. Those too unlikely to list count as unreadable."""
    texts: dict[str, float] = {"": 1}
    least_space = 0.6 if "/" in map(likeliest, spelt) else 1.0
    usual_gap = median([glyph.gap for glyph in glyphs if glyph.gap] or [0])
    for glyph, chances in zip(glyphs, spelt, strict=True):
        space = " " * (glyph.gap > (0.4 if form is Form.OTHER else max(least_space, 2.2 * usual_gap)))
        longer: dict[str, float] = defaultdict(float)
        for text, chance in texts.items():
            for more, next_chance in chances.items():
                longer[text + space + more] += chance * next_chance
        texts = dict(sorted(longer.items(), key=lambda pair: -pair[1])[:READINGS_KEPT])
    weights = defaultdict(float, {UNREADABLE: max(0, 1 - sum(texts.values()))})
    for spaced, chance in texts.items():
        text = " ".join(spaced.split()) if form is Form.OTHER else _IDLE_SPACE.sub("", spaced)
        if form is Form.LINE and _plausibility(text, form) == MALFORMED:
            text = _SMUDGED_START.sub("y=", text)
        weights[text] += chance * _plausibility(text, form)
    return weights


def pooled(*opinions: tuple[float, Chances]) -> Chances:
    """Opinions, each with its weight, as chances that add up to 1. The likeliest comes first."""
    weights: dict[str, float] = defaultdict(float)
    for weight, chances in opinions:
        for text, chance in chances.items():
            weights[text] += weight * chance
    return _shares(dict(sorted(weights.items(), key=lambda pair: -pair[1])))


def _plausibility(text: str, form: Form) -> float:
    if not _WELL_FORMED[form].fullmatch(text):
        return MALFORMED
    return UNUSUAL if re.search(r"(?<![\d.,])(0\d|\d{5})|[.,]\d+/|/\d+[.,]\d", text) else 1


def _alphabets(glyphs: Sequence[Glyph], seen: Sequence[Chances], form: Form, letters: str) -> list[dict[str, str]]:
    if form in (Form.CHOICE, Form.OTHER):
        return [_CHOICE if form is Form.CHOICE else _OTHER] * len(glyphs)
    if form is Form.LINE:
        return [_NUMBER | _alphabet("()=xyt" + letters, {"x": "X×χхХκ≈*aα", "y": "YγучjJ"})] * len(glyphs)
    texts = [likeliest(glyph.sign or chances) for glyph, chances in zip(glyphs, seen, strict=True)]
    equals = next((place for place, text in enumerate(texts) if "=" in text), -1)
    is_letter = [any(c.isalpha() or c == "%" for c in text if c not in _NUMBER) for text in texts]
    # A word may start with a letter that could be a digit, as "days" does.
    for place in range(len(texts) - 1):
        is_letter[place] |= texts[place].isalpha() and is_letter[place + 1]
    is_named = equals >= 0 and re.search(r"[^\d.,/=+-]", "".join(texts[: equals + 1]))
    name = equals + 1 if is_named else 0
    units = (
        place
        for place in range(max(1, name), len(glyphs))
        if is_letter[place] and (texts[place] == "%" or glyphs[place].gap > (0.3 if place < len(glyphs) - 1 else 0.6))
    )
    unit = next(units, len(glyphs))
    return [_NUMBER | {"=": "="} if name <= place < unit else _WORD for place in range(len(glyphs))]


def _within(seen: Chances, alphabet: Mapping[str, str]) -> Chances:
    """Ink that is read as nothing is unreadable: no stroke may be passed over."""
    weights: dict[str, float] = defaultdict(float)
    for text, chance in seen.items():
        if text and all(character in alphabet for character in text):
            weights["".join(alphabet[character] for character in text)] += chance
    weights[UNREADABLE] = STRANGE * max(1e-6, 1 - sum(weights.values()))
    return _shares(weights)


def _shares(weights: Mapping[str, float]) -> Chances:
    total = sum(weights.values())
    return {text: weight / total for text, weight in weights.items()}


def _with_shape(chances: Chances, glyph: Glyph, likeness: Likeness, alphabet: Mapping[str, str]) -> Chances:
    """Multiplies the two opinions. The less a glyph is like any letterform, the more it may be something else."""
    shapes: dict[str, float] = defaultdict(float)
    for character, chance in likeness.chances.items():
        if character in alphabet:
            shapes[alphabet[character]] += chance
    shapes["/"] = shapes["1"]
    other = min(1, 0.03 * math.exp(35 * (0.9 - likeness.nearness)))
    several = max(other, 0.4 * (glyph.blot.width > 0.7 * glyph.blot.height))  # if it has room for them
    weights = {text: 0.003 for text in shapes if text != "/"}  # the network never quite rules a shape out
    for text, chance in chances.items():
        weights[text] = weights.get(text, 0) + chance
    return _shares({text: w * shapes.get(text, several if len(text) > 1 else other) for text, w in weights.items()})


def _with_slashes(glyphs: Sequence[Glyph], spelt: Sequence[Chances]) -> Iterator[Chances]:
    """The network takes / for 1. A slash is a straight stroke that leans further than the rest, or is taller."""
    ones = [g.blot for g, chances in zip(glyphs, spelt, strict=True) if likeliest(chances) == "1" and not g.sign]
    has_upstrokes = any(one.bend > 0.07 for one in ones)  # so a plain stroke is not this writer's 1
    for glyph, chances in zip(glyphs, spelt, strict=True):
        blot, stroke = glyph.blot, chances.get("1", 0) + chances.get("/", 0)
        if glyph.sign or blot.bend > 0.04 or not stroke:
            yield chances
            continue
        size = blot.height / glyph.height
        evidence = 14 * (blot.lean - 0.7 * glyph.lean - 0.24) + 12 * max(0, size - 1.03) + 3 * has_upstrokes
        evidence -= 2 * any(one is not blot and _are_alike(one, blot) for one in ones)  # a fraction has one slash
        slash = 1 / (1 + math.exp(-max(-6, min(6, evidence))))
        yield {**chances, "1": stroke * (1 - slash), "/": stroke * slash}


def _are_alike(one: Blot, other: Blot) -> bool:
    return one.bend <= 0.04 and abs(one.lean - other.lean) < 0.08 and abs(one.height / other.height - 1) < 0.1
