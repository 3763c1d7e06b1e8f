"""Reads any linear equation, or a bare right-hand side, as a slope and an intercept."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from grader.answers import notation
from grader.answers.arithmetic import (
    CONSTANT,
    CURVED,
    ONE,
    WORKED,
    ZERO,
    Terms,
    added,
    agree,
    finished,
    negated,
    negative,
    over,
)
from grader.answers.context import Context
from grader.answers.expressions import Expression
from grader.answers.grammar import Answer, Clause, Side
from grader.answers.names import Name
from grader.answers.numerals import PLAIN_NUMBER, plain_number
from grader.answers.own_words import ASKED
from grader.answers.reading import each_reading
from grader.answers.roles import PREDICTOR, RESPONSE, Role
from grader.answers.tokens import text_of
from grader.answers.unreadable import Unreadable
from grader.maths import exact
from grader.maths.precision import Number


class Letters(NamedTuple):
    """The letters that a problem uses in response = slope × variable + intercept.

    A normal equation is a line in the two coefficients, and has no letters for a slope and an intercept.
    """

    response: str = "y"
    variable: str = "x"
    slope: str = "m"
    intercept: str = "b"


class TypedLine(NamedTuple):
    slope: Number
    intercept: Number
    point: tuple[Number, Number] | None = None  # if it was typed in point-slope form
    variable: str = ""  # the letter or word typed, where it is not the problem's own


Ways = tuple[TypedLine, ...]  # the lines that one equation can mean

_TERM = rf"(?:(-?{PLAIN_NUMBER})|\((-?{PLAIN_NUMBER})\))([a-z]?)"
_PLAIN = re.compile(rf"([a-z]) ?= ?{_TERM} ?([-+]) ?{_TERM}")


def read_line(typed: str, letters: Letters, context: Callable[[], Context]) -> tuple[TypedLine, ...]:
    """Each possible reading of the text. Raises Unreadable unless it is one straight line."""
    if plain := _PLAIN.fullmatch(typed):
        response, first, first_bracketed, first_letter, sign, second, second_bracketed, second_letter = plain.groups()
        if response == letters.response and first_letter + second_letter == letters.variable:
            one, other = plain_number(first or first_bracketed), plain_number(second or second_bracketed)
            other = negative(other) if sign == "-" else other
            return (TypedLine(one, other) if first_letter else TypedLine(other, one),)
    known = context()
    readings = each_reading(typed, known, partial(_line, letters, known), wants_line=True)
    return tuple(dict.fromkeys(line for ways in readings for line in ways))


def _line(letters: Letters, context: Context, answer: Answer) -> Ways:
    scales = [answer.scale, *(side.scale for clause in answer.clauses for side in clause.sides)]
    if any(scale not in (None, context.unit.scale) for scale in scales):
        raise Unreadable("scale")
    if answer.doubt:
        raise Unreadable(answer.doubt)
    stated = [clause for clause in answer.clauses if letters.slope and _gives_a_quantity(clause)]
    if stated and any(clause.separator == "or" for clause in answer.clauses):
        raise Unreadable("two-values")
    equations = [clause for clause in answer.clauses if clause not in stated]
    chain = [ways for clause in equations for ways in _equations(clause, letters, context)]
    chain += _from_coefficients(stated, answer, letters, is_all=not chain)
    if not chain:
        raise Unreadable("no-line")
    best = max(chain, key=lambda ways: sum(99 if n.places is None else n.places for n in ways[0][:2]))
    lines = tuple(line for line in best if all(any(_agree(line, other) for other in ways) for ways in chain))
    if not lines:
        raise Unreadable("contradiction")
    directions = [word for clause in answer.clauses for word in clause.directions + clause.later_directions]
    for word in answer.signs + directions:
        if word.says_negative != (lines[0].slope.value < 0):
            raise Unreadable("words", word.text)
    if any(word.means(Role.DIRECTION, "down") for word in directions):  # it may have been meant as a minus sign
        raise Unreadable("words", directions[0].text)
    return lines


def _agree(first: TypedLine, second: TypedLine) -> bool:
    if first.point or second.point:  # multiplying out rounded numbers moves the intercept
        reach = max(exact.absolute(line.point[0].value) for line in (first, second) if line.point)
        places = min([n.places for n in (*first[:2], *second[:2]) if n.places] or [0])
        slack = exact.shifted(1 + reach, -places) if places else 0
        return (
            agree(first.slope, second.slope) and exact.absolute(first.intercept.value - second.intercept.value) <= slack
        )
    return agree(first.slope, second.slope) and agree(first.intercept, second.intercept)


def _gives_a_quantity(clause: Clause) -> bool:
    """Whether a clause is like 'm = 0.61' or 'r² = 0.97'."""
    names = clause.names or clause.later_names
    quantities = [name for name in names if name.quantities and (name.is_symbol or not name.variables)]
    return not all(map(_is_the_line, quantities)) and clause.has_value


def _is_the_line(name: Name) -> bool:
    return bool(name.quantities & {ASKED, "prediction"})


def _from_coefficients(stated: Sequence[Clause], answer: Answer, letters: Letters, is_all: bool) -> list[Ways]:
    """The line that 'm = 0.61, b = 0.26' gives."""
    bound = notation.coefficients(answer)
    if not bound and notation.lettered(answer) == {"a", "b"} and "a" not in (letters.slope, letters.intercept):
        if is_all:  # calculators differ over which is the slope
            raise Unreadable("two-ways")
        return []
    bound = bound or {"c": "intercept", letters.slope: "slope", letters.intercept: "intercept"}
    given: dict[str, list[Number]] = {"slope": [], "intercept": []}
    for clause in stated:
        names = clause.names or clause.later_names
        meanings = [
            meaning for name in names for meaning in (*name.quantities, bound.get(name.key)) if meaning in given
        ]
        if meanings:
            given[meanings[0]] += [finished(maths.value) for maths in clause.maths if maths.value]
    return [(TypedLine(slope, intercept),) for slope in given["slope"] for intercept in given["intercept"]]


def _as_maths(side: Side) -> Expression | None:
    """A side's maths, or else the one variable that it names. A title such as 'cost against time' has neither."""
    for name in side.names:
        if not name.variables and not _is_the_line(name) and (side.maths or not name.is_coefficient):
            raise Unreadable("other-name", name.text)
    if side.maths:
        return None if notation.is_general_form(side.maths) else side.maths
    names = [name for name in side.names if name.variables or name.is_coefficient]
    if not names or (len(names) > 1 and not frozenset.intersection(*(name.variables for name in names))):
        return None
    return _alone(names[-1])


def _alone(name: Name) -> Expression:
    return Expression((), {name.key: ONE}, (name,), {})


def _lone_variables(maths: Expression) -> frozenset[str]:
    return maths.names[0].variables if not maths.tokens else frozenset()


def _equations(clause: Clause, letters: Letters, context: Context) -> list[Ways]:
    """The lines of each link of y = this = that."""
    has_numeral = any(token.is_numeral for maths in clause.maths for token in maths.tokens)
    if not has_numeral and any(map(notation.is_general_form, clause.maths)):
        return []
    if not letters.slope:  # the Σy of 'Σy = 20 = 5b + 15m' only names the side after it
        written = [side for side in clause.sides if side.maths or any(name.is_coefficient for name in side.names)]
        sides = [maths for side in written if (maths := _as_maths(side))]
        return [_normal_equation(sides[0], side, letters) for side in sides[1:]]
    sides = [maths for side in clause.sides if (maths := _as_maths(side))]
    while len(sides) > 1 and len(_lone_variables(sides[0]) & _lone_variables(sides[1])) == 1:
        del sides[0]  # x is time; cost: y = ...
    is_all_there_is = len(clause.names) == 1 and not clause.maths and not clause.separator  # x, for y = x
    if not sides or (len(sides) == 1 and not sides[0].tokens and not is_all_there_is):
        return []
    if len(sides) == 1:
        sides.insert(0, _alone(Name(letters.response, letters.response, variables=frozenset([RESPONSE]))))
    elif _lone_variables(sides[-1]) == {RESPONSE} and not _lone_variables(sides[0]):
        sides.reverse()
    if _is_coding(sides[0], sides[1], context):
        return []
    return [(_line_of(sides[0], side, letters),) for side in sides[1:]]


def _is_coding(left: Expression, right: Expression, context: Context) -> bool:
    """Whether this says t = year − 2015. It must then be the problem's coding."""
    is_of_time = [name.variables for name in right.names] == [_lone_variables(left)] == [{PREDICTOR}]
    if not context.coding or not is_of_time:
        return False
    origin, step = context.coding
    rate, start = (right.terms.get(key, ZERO).value for key in (right.names[0].key, CONSTANT))
    if (rate * step, start * step) != (1, -origin):
        raise Unreadable("other-origin")
    return True


def _line_of(left: Expression, right: Expression, letters: Letters) -> TypedLine:
    meanings: dict[str, str] = {}
    for maths, likelier in ((left, RESPONSE), (right, PREDICTOR)):
        for name in maths.names:
            if not name.variables:
                raise Unreadable("not-maths") if name.is_coefficient else Unreadable("other-name", name.text)
            meanings.setdefault(name.key, likelier if likelier in name.variables else min(name.variables))
    if CURVED in left.terms and left.tokens[0].has(Role.FUNCTION):  # log y
        raise Unreadable("other-name", text_of(left.tokens))
    if len(set(meanings.values())) < len(meanings):  # one variable under two names
        raise Unreadable("not-maths")
    right_has_response = any(meanings[name.key] == RESPONSE for name in right.names)
    if not left.tokens and right_has_response:
        raise Unreadable("wrong-way-round" if meanings[left.names[0].key] == PREDICTOR else "no-line")
    is_a_sum = any(token.key in ("+", "-") for token in right.tokens[1:])
    if PREDICTOR not in meanings.values() and is_a_sum:  # the x was left out
        raise Unreadable("no-line")
    typed = next((name for name in left.names + right.names if meanings[name.key] == PREDICTOR), None)
    is_other = typed and typed.key != letters.variable
    return _solved(left, right, meanings)._replace(variable=typed.text if typed and is_other else "")


def _normal_equation(left: Expression, right: Expression, letters: Letters) -> Ways:
    """One letter may come from another notation: 80 = 5c + 30m, where the sheet has b for c."""
    meanings = {letters.response: RESPONSE, letters.variable: PREDICTOR}
    for name in left.names + right.names:
        if not name.is_coefficient and name.key not in meanings:
            raise Unreadable("other-name", name.text)
    typed = {name.key for name in left.names + right.names}
    foreign, unused = typed - meanings.keys(), meanings.keys() - typed
    if not foreign:
        return (_solved(left, right, meanings),)
    if len(foreign) > 1 or len(unused) > 1 or not unused:
        raise Unreadable("not-maths")
    meanings[foreign.pop()] = meanings.pop(unused.pop())
    ways = [meanings]
    if "b" in typed:  # b is the slope in some notations and the intercept in others
        first, second = meanings
        ways.append({first: meanings[second], second: meanings[first]})
    return tuple(_solved(left, right, way) for way in ways)


def _solved(left: Expression, right: Expression, meanings: Mapping[str, str]) -> TypedLine:
    if CURVED in left.terms or CURVED in right.terms:
        raise Unreadable("not-linear")
    terms: Terms = {meanings.get(key, key): number for key, number in added(right.terms, negated(left.terms)).items()}
    divisor = negated(terms).get(RESPONSE, ZERO)
    if not divisor.value:
        raise Unreadable("no-line")
    slope, intercept = (over(terms.get(key, ZERO), divisor) for key in (PREDICTOR, CONSTANT))
    point = None
    for key, at in {**right.shifts, **left.shifts}.items():
        if meanings.get(key) == PREDICTOR:
            has_decimals = any(token.is_numeral and not token.is_whole for token in left.tokens + right.tokens)
            point = at, finished(Number(intercept.value + slope.value * at.value, WORKED if has_decimals else None))
    return TypedLine(_coefficient(slope), _coefficient(intercept), point)


def _coefficient(number: Number) -> Number:
    """Dividing an equation through keeps its decimals decimal."""
    done = finished(number)
    places = max(6, 6 - exact.magnitude(number.value))
    return Number(exact.rounded(number.value, places), places) if number.places and done.places is None else done
