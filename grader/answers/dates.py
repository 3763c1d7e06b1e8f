"""Recovers the fraction or decimal that a spreadsheet turned into a date or a time."""

import re
from fractions import Fraction

from grader.answers.grammar import decimal
from grader.maths.precision import Number

# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|ene|gen", "f[eé][bv]", "m[aä]r|mrz|mrt", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]",
)  # fmt: skip
_NAME = r"(?P<name>" + "|".join(_MONTHS) + r")(?:[ut]ary|ruary|ch|il|[eiyltsz]|ust|ober|t?ember|[vr]r?|o)?\.?"
_GAP = r"[-./ ]{1,2}"
_YEAR = r"(?:[-./, ]{1,2}(?P<year>\d{4}|\d\d))?"
_CLOCK = r"(?:[ t]0?0:00(?::00)?| 12:00(?::00)? am)?"
_DATES = [
    re.compile(pattern + _CLOCK)
    for pattern in [
        r"(?P<year>(?:19|20)\d\d)([-./])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<day>\d\d?)([-./])(?P<month>\d\d?)\2(?P<year>(?:19|20)\d\d|\d\d)",
        rf"(?P<day>\d\d?){_GAP}{_NAME}{_YEAR}",
        rf"{_NAME}{_GAP}(?P<day>\d\d?){_YEAR}",
        r"(?:(?P<year>\d{4})[年년] ?)?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
    ]
]
_TIME = re.compile(r"(\d\d?):(\d\d):00")


def before_the_spreadsheet(text: str) -> list[Number] | None:
    """What could have been typed to give this date, or None if the text is not a date."""
    text = text.strip().lower()
    if match := _TIME.fullmatch(text):
        return [Number(Fraction(int(match[1]), int(match[2]) or 1))]
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return None
    found = match.groupdict()
    day, year = int(found["day"]), int(found["year"] or 0) % 100
    if name := found.get("name"):
        month = next(number for number, start in enumerate(_MONTHS, 1) if re.fullmatch(start, name))
    else:
        month = int(found["month"])
    if not day or not month:
        return None
    pairs = [(month, day), (day, month)]
    if year and 1 in (day, month):  # 5/38 becomes the first of May 1938
        pairs.append((day * month, year))
    numbers = [Number(Fraction(top, bottom)) for top, bottom in pairs]
    if year:  # 8 2/5 may have been read as day, month and year
        numbers += [Number(top + Fraction(bottom, year)) for top, bottom in pairs[:2] if bottom < year]
    # Where dates are written with points, 1.5 and 1.05 both become the first of May.
    return numbers + [decimal(f"{top}.{bottom:0{width}}") for top, bottom in pairs[1:] for width in (1, 2)]
