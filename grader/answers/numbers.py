"""Reads one value from what a student typed, with the words, name and unit around it."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from grader.answers.dates import before_the_spreadsheet
from grader.answers.grammar import WORKED, Parser, agree, decimal, finished
from grader.answers.spelling import Unreadable, normalised, readings
from grader.maths import exact
from grader.maths.precision import Number


class Reading(NamedTuple):
    """What was typed. Where it has several possible values, the marker takes the nearest to the key."""

    values: tuple[Number, ...]
    name: str = ""  # the m of "m = 0.61"
    doubt: str = ""  # why a teacher must look, if this reading does not earn full marks
    in_other_units: tuple[Number, ...] = ()  # taken only if it earns marks


_PLAIN = re.compile(r"(-?)(?:([0-9]{1,15}(?:\.[0-9]{1,20})?)|([0-9]{1,15})/([1-9][0-9]{0,14}))")
_LETTER = r"[^\W\d_]"
_SCALES = {
    word: power
    for power, words in {
        2: "hundred hundreds",
        3: "thousand thousands k tausend mille тыс 千",
        4: "万 萬",
        5: "lakh lakhs lac lacs",
        6: "million millions mn mln mill mio millionen millon millones milhoes milioni млн",
        7: "crore crores cr",
        8: "亿 億",
        9: "billion billions bn bln milliard milliards milliarden mrd млрд",
        12: "trillion trillions tn",
    }.items()
    for word in words.split()
}
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# Words that change or hedge the value, so that dropping them would misread the answer.
_MEANINGFUL = re.compile(
    r"\b(?:not|isn't|or|than|between|least|most|above|below|under|over|half|halves|twice|double|triple"
    r"|squared|cubed|(?:third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth|hundredth)s?|dozen"
    r"|pi|sin|cos|tan|exp|abs|inverse|reciprocal|less|fewer|down|loss|(?:decreas|drop|fall|declin)\w*"
    rf"|{'|'.join(_SMALL_NUMBERS)})\b|π"
)
PRECISION_REMARK = re.compile(
    r"[,;]? ?\(?\b(?:(?:rounded|correct) )?(?:to )?(?<![.\d])(?:\d|one|two|three|four) ?"
    r"(?:d\.? ?p|s\.? ?f|dec(?:imal)?s?\.?(?: places?)?|sig(?:nificant)?\.? ?(?:fig(?:ure)?s?|digits))\b\.?\)?"
)
_PART_LABEL = re.compile(r"^(?:\(?\d{0,2}[a-z]\)|\d{1,2}[a-z][.:]) ")
_CONTEXT = re.compile(
    r"\(?\b(?:in|for|by|at|when|if) (?:the )?(?:year )?(?:[a-z] ?= ?)?-?\d+(?:\.\d+)?(?![/\d])\)?,?"
    r"|^(?:19|20)\d\d ?[:;] |(?<= )\((?:19|20)\d\d\)$|^[tx] ?= ?-?\d+, "
    r"|\((?:using|from) [^()]*\)$|\bper (?:1 |one )(?=[a-z])"
)
_RECURRING = re.compile(r"(\.\d*?)(\d+?)\2* ?(?:recurring|repeating|rec|r)\b")
_LINKS = re.compile(r"=|;|:(?!\d)|(?<!\d):|\b(?:is|are|equals?|will be|so|i\.e\.|or about|or approx\w*)(?!\w)")
_NAMED_AT = re.compile(rf"(?<={_LETTER})(?: ?\( ?(?:\w ?= ?)?-?[\d.]+ ?\)|_?\(?\d+\)?)(?= ?[=:]| is)")
_VALUE = re.compile(
    rf"(?P<before>(?:[^\d√(.+-]|(?<={_LETTER}{_LETTER})\.|(?<={_LETTER})-(?={_LETTER})|\({_LETTER}+\))*?)"
    r"(?P<value>(?:[-+(√ €£¥₹]|log|ln|e\^)*[.,]?\d(?:.*\d)?(?:[) %]|\.{2,})*)"
    r"(?P<after>\D*)"
)
_NAME = re.compile(rf"(?![-+\d])(?=.*{_LETTER})(?:\D|(?<=[\^_σs])\d|(?<={_LETTER})\d+)*")
_AFTER = re.compile(rf"(?:{_LETTER}|[ .,'()/°€£¥₹%-])*")


class _Unit(NamedTuple):
    pattern: re.Pattern[str] | None  # the unit's own words, less its scale word
    scale: int
    is_percent: bool


@lru_cache(maxsize=256)
def _unit(written: str) -> _Unit:
    text = normalised(written[:100])
    words = text.split(" per ")[0].split()
    scale = sum(_SCALES.get(word, 0) for word in words if word != "k")
    own = [re.escape(word) for word in re.split(r"[ ()]+", text) if word and (word == "k" or word not in _SCALES)]
    own += [word.replace(r"\^", "") for word in own]  # m2 for m²
    own += ["(?<=\\d )t$"] if "tonnes" in words else []
    pattern = re.compile(rf"(?:(?<=\d)| )(?:{'|'.join(own)})(?![\w^])(?= ?\D|$)") if own else None
    return _Unit(pattern, scale, "%" in words)


def without_unit(text: str, unit: str) -> str:
    pattern = _unit(unit).pattern
    return pattern.sub(" ", text).strip() if pattern else text


def read_number(typed: str, unit: str = "") -> Reading:
    """Raises Unreadable unless the text holds exactly one value."""
    known = _unit(unit)
    if plain := _PLAIN.fullmatch(typed):
        sign, digits, top, bottom = plain.groups()
        number = decimal(sign + digits) if digits else Number(Fraction(int(sign + top), int(bottom)))
        return Reading((number,), "", "", _in_other_units(number, known))
    text = normalised(typed)
    if (recovered := before_the_spreadsheet(typed)) is not None:
        return Reading(tuple(recovered), doubt="date")
    links = _links(text, unit)
    names = [link for link in links if not _VALUE.fullmatch(link) or _is_name(link)]
    if not all(_is_name(name) and not _MEANINGFUL.search(name.replace("squared", "")) for name in names):
        raise Unreadable("not-maths" if re.search(r"\d", text) else "no-value")
    chain = [_read_link(link, known) for link in links if link not in names]
    if not chain:
        raise Unreadable("no-value")
    # The most precise link is the answer; working with decimals in it only supports it.
    best = max(chain, key=lambda link: _precision(link.values[0]))
    values = [
        value
        for value in best.values
        if all(any(agree(finished(value), finished(other)) for other in link.values) for link in chain)
    ]
    if not values:
        raise Unreadable("contradiction")
    name = names[0] if names else best.name
    values = list(dict.fromkeys(map(finished, values)))
    is_bare = "%" not in text and not _SCALES.keys() & set(re.findall(rf"{_LETTER}+", text))
    doubt = "brackets" if re.fullmatch(r"\([\d.,]+\)", text) else best.doubt
    return Reading(tuple(values), name, doubt, _in_other_units(values[0], known) if is_bare else ())


def _precision(number: Number) -> int:
    return 1000 if number.places is None else -1000 if number.places == WORKED else number.places


def _is_name(link: str) -> bool:
    return bool(_NAME.fullmatch(link)) and not re.fullmatch(r"(?:log|ln|e\^|rs|usd|about)[\d.]+", link)


def _links(text: str, unit: str) -> list[str]:
    """The names and values of a chain such as m = 23/38 = 0.61, without the remarks around them."""
    for remark in (_PART_LABEL, PRECISION_REMARK, _NAMED_AT, _CONTEXT):
        shorter = remark.sub(" ", text).strip()
        if re.search(r"\d", shorter):
            text = shorter
    text = _RECURRING.sub(r"\1(\2)", without_unit(text, unit))
    text = re.sub(r"(/ ?\d+) \((?:=|about|approx\w*\.?|or)? ?(-?\d*[.,]\d+)\)$", r"\1 = \2", text)  # 23/38 (0.605)
    text = re.sub(r"\(0(?:[,;] |,(?=-|\d+[./]))([^(),]+)\)$", r"\1", text)  # an intercept as a point
    text = re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text)
    links = [link for part in _LINKS.split(text) if (link := part.strip().rstrip(" ,").removeprefix(", "))]
    return [str(_SMALL_NUMBERS.index(link)) if link in _SMALL_NUMBERS else link for link in links]


def _read_link(link: str, unit: _Unit) -> Reading:
    match = _VALUE.fullmatch(link)
    assert match
    before, value, after = match["before"], match["value"].strip(), match["after"].strip()
    if re.search(rf"\d.*(?:, |\b(?:or|and|to)\b|{_LETTER}{{4}}).*\d", value):
        return _either(value, unit)
    words = re.findall(rf"{_LETTER}+", f"{before} {after}")
    joint = before + match["value"][:2].rstrip("0123456789.")
    is_term = re.match(r"[eijxyt]\b", after) or re.search(
        rf"\b{_LETTER}(?: ?\+| ?- |[-(])$|\b[xyt]$", joint
    )  # 2x, or k + 2
    if is_term or after[:1] == "-" or not _AFTER.fullmatch(after) or not _AFTER.fullmatch(before):
        raise Unreadable("not-a-number")
    if _MEANINGFUL.search(f"{before} {after}"):
        raise Unreadable("words")

    if value.count(")") > value.count("(") and "(" in before:
        value = value.rstrip(") ")
    numbers = [Parser(re.sub("[€£¥₹]", "", text)).parse()[""] for text in readings(value)]
    short_scales = {"m": 6, "mm": 6, "b": 9, "mil": unit.scale} if unit.scale else {}
    scale = sum(_SCALES.get(word) or short_scales.get(word, 0) for word in _quantity_words(after))
    scale = scale or sum(_SCALES.get(word, 0) for word in words if len(word) > 4 and word not in after)
    doubt = "dash" if words and before and value.startswith("- ") else ""
    if scale:
        numbers = [number.shifted(scale - unit.scale) for number in numbers]
        doubt = "scale" if scale != unit.scale and not unit.scale else doubt
    return Reading(tuple(numbers), before.strip(), doubt)


def _quantity_words(after: str) -> list[str]:
    """The words of a unit that say how much, as opposed to per what."""
    return re.findall(rf"{_LETTER}+", re.split(r"\bper\b|/|\bfor\b", after)[0])


def _either(value: str, unit: _Unit) -> Reading:
    """'23/38 or 0.61' is one value twice. Anything else with two numbers in it is two answers."""
    options = [option.strip() for option in re.split(r",? or |, ", value)]
    if len(options) > 1 and all(_VALUE.fullmatch(option) for option in options):
        read = sorted(
            (_read_link(option, unit) for option in options), key=lambda reading: -_precision(reading.values[0])
        )
        first, *others = (finished(reading.values[0]) for reading in read)
        if all(other == first or (first.places is None and agree(first, other)) for other in others):
            return read[0]
    raise Unreadable("two-values")


def _in_other_units(number: Number, unit: _Unit) -> tuple[Number, ...]:
    """What a bare number means if it was written out in full or as a proportion."""
    if unit.scale and abs(number.value) >= 10**unit.scale:
        return (number.shifted(-unit.scale),)
    if unit.is_percent and number.places and exact.absolute(number.value) <= 1:
        return (number.shifted(2),)
    return ()
