"""Reads any linear equation, or a bare right-hand side, as a slope and an intercept."""

import re
from typing import NamedTuple

from grader.answers.grammar import WORKED, Linear, Parser, added, agree, decimal, finished, negated, over
from grader.answers.numbers import PRECISION_REMARK, read_number, without_unit
from grader.answers.spelling import Unreadable, normalised, readings
from grader.maths import exact
from grader.maths.precision import Number


class Letters(NamedTuple):
    """The letters that a problem uses in response = slope × variable + intercept."""

    response: str = "y"
    variable: str = "x"
    slope: str = "m"
    intercept: str = "b"


class TypedLine(NamedTuple):
    slope: Number
    intercept: Number
    point: tuple[Number, Number] | None = None  # if it was typed in point-slope form
    variable: str = ""  # the letter or word typed, where it is not the problem's own


_ZERO = Number(0, 0)
_DECIMAL = r"[0-9]{1,12}(?:\.[0-9]{1,20})?"
_PLAIN = re.compile(rf"([a-z]) ?= ?(-?{_DECIMAL})([a-z]?) ?([-+]) ?({_DECIMAL})([a-z]?)")
_LETTER = r"[^\W\d_]"
_WORDS = rf"{_LETTER}{{2,}}(?:[ '-]{_LETTER}{{2,}})*"
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[,;]? ?\(?\b(?:where|with|origin|taking|approx\w*\.?\)?$|r\^?2 ?=).*", ""),
        (r"\b(slope|gradient|intercept) (?=[-.\d])", r"\1 = "),
        (r"^.*(?:\b(?:is|be)\b|:(?!\d)) ?|^\(?\d{0,2}[a-z]\) ", ""),
        (rf"^{_WORDS}[ ,]+(?=[a-z](?:-? ?hat)? ?[-+=(])", ""),
        (r"\bhat ?\(?([a-z])\b\)?|\b([a-z])(?:[-_ ]?(?:hat|cap|pred|est)\b|\(hat\)|\^(?= ?[-+=])|')|^\^([a-z])",
         r"\1\2\3"),
        (r"\by_?\(?[ceit1]\)?(?= ?=)|\b[fgy] ?\([a-z]\)", "y"),
        (r"\bx_?i\b", "x"),
    ]
]  # fmt: skip
_STATEMENTS = re.compile(r";|, |,(?=[a-z])|\b(?:and|or|so)\b")
_GENERAL_FORM = re.compile(r"[a-z] ?\*? ?[a-z] ?\+ ?[abc]|[ab] ?\+ ?[a-z] ?\*? ?[a-z]")


def read_line(typed: str, letters: Letters, unit: str = "") -> tuple[TypedLine, ...]:
    """Each possible reading of the text. Raises Unreadable unless it is one straight line."""
    if plain := _PLAIN.fullmatch(typed):
        response, first, first_letter, sign, second, second_letter = plain.groups()
        if response == letters.response and first_letter + second_letter == letters.variable:
            terms = decimal(first), decimal(sign + second)
            return (TypedLine(*terms) if first_letter else TypedLine(terms[1], terms[0]),)
    text = PRECISION_REMARK.sub("", normalised(typed))
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    statements = [statement for part in _STATEMENTS.split(text) if (statement := part.strip())]
    if not re.search(r"[\d=]", text) and text.strip("-") != letters.variable:
        raise Unreadable("no-line")
    named = _named_coefficients(statements, letters)
    equations = [statement for statement in statements if _coefficient(statement, letters) is None]
    chain = [link for equation in equations for link in _read_equation(equation, letters, unit)] or named
    if not chain:
        raise Unreadable("no-line")
    best = max(chain, key=lambda link: sum(99 if n.places is None else n.places for n in link[0][:2]))
    lines = tuple(line for line in best if all(any(_agree(line, other) for other in link) for link in chain))
    if not lines:
        raise Unreadable("contradiction")
    return lines


def _agree(first: TypedLine, second: TypedLine) -> bool:
    if first.point or second.point:  # multiplying out rounded numbers moves the intercept
        return agree(first.slope, second.slope)
    return agree(first.slope, second.slope) and agree(first.intercept, second.intercept)


def _coefficient(statement: str, letters: Letters) -> str | None:
    """Which coefficient a statement such as 'm = 0.61' gives, if any."""
    name = statement.partition("=")[0].strip()
    if name in (letters.response, letters.variable) or "=" not in statement:
        return None
    if name in (letters.slope, "slope", "gradient"):
        return "slope"
    return "intercept" if name in (letters.intercept, "c", "intercept", "y-intercept") else None


def _named_coefficients(statements: list[str], letters: Letters) -> list[tuple[TypedLine, ...]]:
    named = {_coefficient(statement, letters): statement for statement in statements}
    if "slope" not in named or "intercept" not in named:
        return []
    slopes, intercepts = (read_number(named[name]).values for name in ("slope", "intercept"))
    return [tuple(TypedLine(slope, intercept) for slope in slopes for intercept in intercepts)]


def _read_equation(text: str, letters: Letters, unit: str) -> list[tuple[TypedLine, ...]]:
    """The readings of each link of y = this = that."""
    response, variable = letters.response, letters.variable
    sides = [side.strip() for side in text.split("=") if not _GENERAL_FORM.fullmatch(side.strip())]
    if len(sides) == 1:
        sides.insert(0, response)
    if len(sides) < 2:
        raise Unreadable("no-line")
    if sides[-1] == response or re.fullmatch(_WORDS, sides[-1]):
        sides.reverse()
    if re.fullmatch(rf"{_WORDS}(?: {response})?", sides[0]):  # predicted mark = 30 + 5(hours)
        sides[0] = response
    links = []
    for side in sides[1:]:
        if term := re.search(rf"(?<!{_LETTER})[x{variable}](?!{_LETTER})", side):  # any unit comes after it
            rest = side[term.end() :]
            side = side[: term.end()] + without_unit(re.sub(rf"(?<=\d) {_WORDS}$", "", rest), unit)
        both = f"{sides[0]}={side}"
        words = set(re.findall(_WORDS, both)) - {"log", "ln"}
        others = set(re.findall(rf"(?<!{_LETTER})[xt](?!{_LETTER})", both)) - {response, variable}
        aliases = words | others
        if len(aliases) > 1 or (aliases and re.search(rf"(?<!{_LETTER}){variable}(?!{_LETTER})", both)):
            raise Unreadable("not-maths")
        alias = aliases.pop() if aliases else ""
        if alias:
            both = both.replace(alias, variable)
        if "y" not in (response, variable):
            both = both.replace("y", response)
        links.append(tuple(_solved(reading, letters, alias) for reading in readings(both)))
    return links


def _solved(equation: str, letters: Letters, alias: str) -> TypedLine:
    response, variable = letters.response, letters.variable
    parsers = [Parser(side, (response, variable)) for side in equation.split("=")]
    left, right = (parser.parse() for parser in parsers)
    if left.keys() == {response} and response in right:
        raise Unreadable("no-line")
    terms: Linear = added(right, negated(left))
    divisor = negated(terms).get(response, _ZERO)
    if not divisor.value:
        raise Unreadable("no-line")
    slope, intercept = (over(terms.get(letter, _ZERO), divisor) for letter in (variable, ""))
    point = None
    if (at := parsers[0].shifts.get(variable) or parsers[1].shifts.get(variable)) is not None:
        height = intercept.value + slope.value * at.value
        point = at, finished(Number(height, WORKED if "." in equation else None))
    return TypedLine(_coefficient_of(slope), _coefficient_of(intercept), point, alias)


def _coefficient_of(number: Number) -> Number:
    """Dividing an equation through keeps its decimals decimal."""
    done = finished(number)
    return Number(exact.rounded(number.value, 6), 6) if number.places and done.places is None else done
