"""Reads an interval, as its two ends or as a centre and a margin.

interval = form {LINK form}                       1.40 ± 0.52 = (0.88, 1.92)
form     = {wording} "(" end "," end ")" {wording}
         | end "<" name "<" end | centre "±" margin
         | ["between"] end ("to" | "and" | "," | dash) end | "lower" end "upper" end
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.answers import pieces
from grader.answers.context import Context
from grader.answers.numbers import Reading
from grader.answers.pieces import COMMAS, LINK, MARGIN, ROWS
from grader.answers.roles import Role
from grader.answers.unreadable import Unreadable
from grader.answers.words import is_known
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.precision import Number

Pair = tuple[str, str]

_LEVEL = re.compile(
    r"(?<![\d.,])(\d\d(?:[.,]\d+)?) ?% ?(?=c\.? ?i|p\.? ?i|conf|pred|interval|level|sure|certain)", re.I
)
_RESTATED = re.compile(r"=+>?|;|\n|,? (?:or|so|i\.e\.|which is|giving) ", re.I)
_BETWEEN = re.compile(r"\b(?:(?:lies|falls) )?between\b", re.I)
_TO = re.compile(r"(?<![^\W\d])to(?![^\W\d])|\.\.\.?", re.I)
_DASH = re.compile(r"(?<=[\d%])(?: - |- ?)(?=[-$£€\d.])")
_PI = re.compile(r"\bP\.?I\b\.?")  # in capitals, it is not π
_SPACE = re.compile(r"(?<=\d) (?=[\d.])")
_SPACE_AND_MINUS = re.compile(r"(?<=\d) (?=-[\d.])")
_PLACES = re.compile(r" ?\d ?(?:d\.?p|s\.?f|dec|sig)")  # after the 'to' of 'to 2 d.p.'
_LOWER, _UPPER = (
    re.compile(rf"\b(?:{word}(?: (?:end|limit|bound))?|{letter}(?= ?=))\b", re.I)
    for word, letter in (("lower", "L"), ("upper", "U"))
)


class TypedInterval(NamedTuple):
    first: Reading
    second: Reading
    has_margin: bool = False  # so they are the centre and the margin, and not the ends

    @property
    def ends(self) -> list[Exact]:
        """As they are likeliest to be meant, the lower first."""
        first, second = self.first.values[0].value, self.second.values[0].value
        return sorted((first - second, first + second) if self.has_margin else (first, second))


def read_interval(typed: str, context: Context) -> TypedInterval:
    """Where it is written twice, the two must agree and the last is the answer."""
    text = _without_level(pieces.plain(typed), context)
    for link in pieces.outside_brackets(_RESTATED, text):
        before, after = text[: link.start()].rstrip(", "), text[link.end() :].strip()
        if _is_formula(before, context):
            return read_interval(after, context)
        if (
            (first := _if_clear(before, context))
            and any(map(str.isdecimal, after))
            and _starts_with_interval(after, context)
        ):
            last = read_interval(after, context)
            if not _agree(first, last):
                raise Unreadable("two-values" if "or" in link[0].lower() else "contradiction")
            return last
    return _form(text, context)


def _without_level(text: str, context: Context) -> str:
    """Takes out the 95% of '95% CI', which must be the level that the prompt names."""
    asked = re.findall(r"([\d.]+) ?%", context.prompt)
    for level in _LEVEL.finditer(text):
        if asked and level[1].replace(",", ".") not in asked:
            raise Unreadable("other-level", level[0].strip())
    return _PI.sub("prediction interval", _LEVEL.sub("", text))


def _is_formula(text: str, context: Context) -> bool:
    """Such as b ± t* × SE."""
    words = pieces.words_of(text, context)
    is_maths = all(is_known(word) and not word.is_numeral and not word.has(Role.REFUSED) for word in words)
    return is_maths and bool(MARGIN.search(text))


def _if_clear(text: str, context: Context) -> TypedInterval | None:
    try:
        return _form(text, context)
    except Unreadable:
        return None


def _starts_with_interval(text: str, context: Context) -> bool:
    return any(_if_clear(side, context) for side in (text, pieces.split(_RESTATED, text)[0]))


def _agree(first: TypedInterval, second: TypedInterval) -> bool:
    """To within the rounding of the numbers that were written."""
    numbers = [reading.values[0] for one in (first, second) for reading in one[:2]]
    slack = sum(map(_last_place, numbers))
    return all(exact.absolute(one - other) <= slack for one, other in zip(first.ends, second.ends, strict=True))


def _last_place(number: Number) -> Exact:
    return exact.shifted(1, -number.places) if number.places else exact.shifted(5, -1) * (number.places == 0)


def _form(text: str, context: Context) -> TypedInterval:
    refusals = []
    for one, other, has_margin in _cuts(text):
        try:
            return _centred(one, other, context) if has_margin else _ends(one, other, context)
        except Unreadable as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else Unreadable("no-interval")


def _cuts(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to make two answers of the text, the likeliest first, and whether the second is a margin."""
    if MARGIN.search(text):
        sides = pieces.split(MARGIN, text)
        inner = [f"{head} {inside} {tail}" for head, inside, tail in pieces.groups(text) if MARGIN.search(inside)]
        sides = pieces.split(MARGIN, inner[0]) if len(sides) == 1 and inner else sides
        if len(sides) == 2:
            yield sides[0], sides[1], True
        return
    pairs = [*_bracketed(text), *_inequality(text)] or _labelled(text) or _listed(_BETWEEN.sub(" ", text))
    yield from ((one, other, False) for one, other in pairs)


def _bracketed(text: str) -> Iterator[Pair]:
    """The words round the brackets belong to both ends."""
    for head, inside, tail in pieces.groups(text):
        if not re.search(r"[-+*/^√]$", head) and not re.match(r"[-+*/^(\d]", tail):
            for ends in _listed(inside, in_brackets=True):
                one, other = (f"{_BETWEEN.sub(' ', head)} {end} {tail}" for end in ends)
                yield one, other


def _inequality(text: str) -> Iterator[Pair]:
    for sign in "<>":
        sides = pieces.split(re.compile(sign), pieces.unbracketed(text))
        if len(sides) == 3 and (name := sides[1].replace("μ", "mean ").strip()):
            *head, first = pieces.split(LINK, sides[0])
            yield " = ".join([*head, name, first]), " = ".join([*head, name, sides[2]])


def _labelled(text: str) -> list[Pair]:
    """'lower limit = 0.89, upper limit = 1.92'."""
    labels = [*_LOWER.finditer(text), *_UPPER.finditer(text)]
    if len(labels) != 2 or labels[0].re is labels[1].re:
        return []
    first, second = sorted(labels, key=re.Match.start)
    head, ends = text[: first.start()], (text[first.end() : second.start()], text[second.end() :])
    return [(f"{head} {ends[0]}", f"{head} {ends[1]}")]


def _listed(text: str, in_brackets: bool = False) -> list[Pair]:
    """Cuts in two at one separator. Outside brackets, 1,5 and 1 500 are each one number."""
    has_two_points = text.count(".") == 2
    separators = [ROWS, _TO, COMMAS[0], *((COMMAS[1], _SPACE) if in_brackets or has_two_points else ())]
    if text.lstrip().startswith("-"):
        separators.append(_SPACE_AND_MINUS)
    for separator in separators:
        pairs = _pairs(separator, text)
        # Of several, the earlier belong to the wording: 'when x = 10, 24 and 35'.
        if pairs and (len(pairs) == 1 or separator is _TO or text.lstrip()[0].isalpha()):
            return pairs if separator is _TO else pairs[-1:]
    pairs = _pairs(_DASH, text)
    return pairs if len(pairs) == 1 and _is_range(*pairs[0], text) else []


def _pairs(separator: re.Pattern[str], text: str) -> list[Pair]:
    cuts = ((text[: cut.start()], text[cut.end() :]) for cut in pieces.outside_brackets(separator, text))
    return [cut for cut in cuts if all(re.search(r"\d", side) for side in cut) and not _PLACES.match(cut[1])]


def _is_range(one: str, other: str, text: str) -> bool:
    """'0.89 - 1.92' is. '1.40 - 0.52' is a subtraction, and the dash of '-3-1' may be a minus sign."""
    low, high = (re.findall(r"-?[$£€]?\d*[.,]?\d+", side) for side in (one, other))
    first, second = (float(re.sub("[$£€]", "", end).replace(",", ".")) for end in (low[-1], high[0]))
    return first < second and not re.search("[+*/^]", text) and (first >= 0 or second < 0 or " - " in text)


def _ends(one: str, other: str, context: Context) -> TypedInterval:
    """In 'falls by 1.2 to 1.9 million', both ends fall and both are millions."""
    if not _having(other, context, Role.DIRECTION):
        other = f"{_having(one, context, Role.DIRECTION)} {other}"
    elif not _having(one, context, Role.DIRECTION):
        one = f"{one} {_having(other, context, Role.DIRECTION)}"
    return TypedInterval(pieces.number(_with_scale(one, other, context), context), pieces.number(other, context))


def _centred(centre: str, margin: str, context: Context) -> TypedInterval:
    typed = TypedInterval(
        pieces.number(_with_scale(centre, margin, context), context), pieces.number(margin, context), has_margin=True
    )
    if typed.second.values[0].value < 0:
        raise Unreadable("no-interval")
    return typed


def _with_scale(piece: str, later: str, context: Context) -> str:
    scales = (Role.SCALE, Role.SHORT_SCALE)
    return piece if _having(piece, context, *scales) else f"{piece} {_having(later, context, *scales)}"


def _having(piece: str, context: Context, *roles: Role) -> str:
    """Those of its words that have one of these roles."""
    return " ".join(word.text for word in pieces.words_of(piece, context) if word.has(*roles))
