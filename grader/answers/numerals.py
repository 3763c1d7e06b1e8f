"""The values that a run of digits, points and commas can have."""

import re
from fractions import Fraction
from functools import lru_cache

from grader.answers.characters import OVER_A_DIGIT
from grader.answers.unreadable import MAX_EXPONENT, Unreadable
from grader.maths import exact
from grader.maths.precision import Number

NUMERAL = rf"""
    \d*[.,]\d+[{OVER_A_DIGIT}](?:\d+[{OVER_A_DIGIT}])*   # 0.3̅
  | \d+[.,](?=\(\d+\))                                   # the start of 0.(3)
  | \d{{1,3}}\.[ ]\d+(?![.,]?\d) | (?<![^-+])0,[ ]\d+$   # a phone's space after the point
  | \d+·\d+(?![.,]?\d)
  | (?: \d+ | \.\d+ | (?<![^-+=( ]),\d+ )
    (?: [.,']\d+ | [ ]\d{{3}}(?![\d/]) )*                # decimals, and groups of thousands
    (?: [ ]?[eE][ ]?[-+]?\d+(?![.,]?\d) )?
"""
PLAIN_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,20}|/[1-9][0-9]{0,14})?"  # needs no grammar
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[,.' ])(?:\d\d(?P=mark))*\d{3}(?:(?P=mark)\d{3})*")
_SPACED_DECIMALS = re.compile(r"\d+[.,](?:\d{3}(?: \d{3})+| \d+)")
_MARKED = re.compile(rf"(.*?)(\d[{OVER_A_DIGIT}].*)")
_REPEATED = re.compile(r"(\d*\.\d*?)(\d+?)\2*")
_SEEN_TO_REPEAT = re.compile(r"(\d*\.\d*?)(\d+)\2+\d?")
_FLOAT_NOISE = re.compile(r"(?:0{5}|9{5})\d{1,3}$")


def decimal(digits: str) -> Number:
    """A decimal numeral, cleaned of the noise that a binary float leaves in its last digits."""
    whole, _, decimals = digits.partition(".")
    if not decimals:
        return Number(int(whole), 0)
    value, places = Fraction(int(whole + decimals), 10 ** len(decimals)), len(decimals)
    if len(digits) > 15 and _FLOAT_NOISE.search(decimals):
        clean = exact.rounded(value, 13 - exact.magnitude(value))
        if (fewer := exact.decimal_places(clean, 8)) is not None:
            return Number(clean, fewer)
    return Number(value, places)


@lru_cache(maxsize=8192)
def plain_number(text: str) -> Number:
    """A decimal or a fraction that PLAIN_NUMBER matches, with any sign."""
    top, _, bottom = text.partition("/")
    return Number(Fraction(int(top), int(bottom))) if bottom else decimal(text)


def values_of(numeral: str) -> list[Number]:
    """The likeliest first: '3,145' is 3.145 or 3145, and '0.6.1' has none."""
    if marked := _MARKED.fullmatch(numeral):
        return [recurring(marked[1], _digits(marked[2]))]
    digits, _, exponent = numeral.lower().partition("e")
    values = [decimal(spelling) for spelling in _with_a_point(digits.strip())]
    return [times_ten_to(value, int(exponent.replace(" ", ""))) for value in values] if exponent else values


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _with_a_point(numeral: str) -> list[str]:
    marks = [character for character in numeral if not character.isdecimal()]
    if marks in ([], ["."]):
        return [numeral]
    if _SPACED_DECIMALS.fullmatch(numeral):
        return [numeral.replace(" ", "").replace(",", ".")]
    spellings = []
    whole, point, decimals = numeral.rpartition(marks[-1])
    if point != " " and point not in whole and (len(marks) == 1 or _GROUPED.fullmatch(whole)):
        spellings.append(f"{_digits(whole)}.{decimals}")
    if _GROUPED.fullmatch(numeral):
        spellings.append(_digits(numeral))
    if marks == ["·"] and int(whole):
        spellings.append(str(int(whole) * int(decimals)))
    return spellings


def times_ten_to(number: Number, exponent: int) -> Number:
    if abs(exponent) > MAX_EXPONENT:
        raise Unreadable("too-large")
    return number.shifted(exponent)


def recurring(start: str, period: str) -> Number:
    """'0.1' and '6' give 1/6."""
    whole, _, decimals = start.replace(",", ".").partition(".")
    tail = Fraction(int(period), 10 ** len(period) - 1)
    return Number(exact.shifted(int(f"0{whole}{decimals}") + tail, -len(decimals)))


def said_to_recur(numeral: str) -> list[Number]:
    """'0.16 recurring' is 0.1616… or 0.1666…"""
    match = _REPEATED.fullmatch(numeral.replace(",", "."))
    return [recurring(match[1], match[2]), recurring(numeral[:-1], numeral[-1])] if match else []


def trailing_off(numeral: str) -> list[Number]:
    """'0.66...' may go on as it began."""
    match = _SEEN_TO_REPEAT.fullmatch(numeral.replace(",", "."))
    return [decimal(match[1] + match[2] * 6)] if match else []
