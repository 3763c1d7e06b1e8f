"""Reads the one value that a part asks for, from among whatever else the answer says."""

import re
import unicodedata
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from grader.answers import notation
from grader.answers.arithmetic import WORKED, agree, finished, negative
from grader.answers.characters import BAR
from grader.answers.context import Context
from grader.answers.dates import before_the_spreadsheet
from grader.answers.expressions import Expression
from grader.answers.grammar import Answer, Clause
from grader.answers.names import Name
from grader.answers.numerals import PLAIN_NUMBER, plain_number
from grader.answers.reading import each_reading
from grader.answers.roles import RESPONSE, Role
from grader.answers.tokens import text_of
from grader.answers.unreadable import Unreadable
from grader.answers.vocabulary import Vocabulary
from grader.maths import exact
from grader.maths.precision import Number


class Reading(NamedTuple):
    """What was typed. Of several values, the marker takes one that earns marks, or else the nearest."""

    values: tuple[Number, ...]
    name: str = ""  # the coefficient letter: the m of "m = 0.61"
    doubt: str = ""  # why a teacher must look, if no value earns marks
    in_other_units: tuple[Number, ...] = ()  # taken only if it earns marks


class _Fit(Enum):
    """How well a clause's names suit the part."""

    ASKED = auto()
    UNNAMED = auto()
    LETTER = auto()  # a letter from another notation, which will do if nothing else does
    OTHER = auto()


class _Value(NamedTuple):
    number: Number
    in_other_units: tuple[Number, ...]

    def agrees_with(self, other: "_Value") -> bool:
        pairs = [(self.number, one) for one in (other.number, *other.in_other_units)]
        pairs += [(one, other.number) for one in self.in_other_units]
        return any(agree(finished(first), finished(second)) for first, second in pairs)


_PLAIN = re.compile(f"-?{PLAIN_NUMBER}")
_COEFFICIENTS = frozenset(("slope", "intercept", "curvature", "start", "growth"))
_CELL = Context(Vocabulary(lambda: [{"functions": {"root": ["sqrt"], "log": ["log"], "ln": ["ln"]}}]))


def read_number(typed: str, context: Callable[[], Context], unit: str = "") -> Reading:
    """Raises Unreadable unless the text gives one value for what is asked.

    A plain number needs no context, unless the part has a `unit` and the number could be in another,
    as 53600000 is for million dollars and 0.536 for %.
    """
    if _PLAIN.fullmatch(typed):
        number = plain_number(typed)
        is_percent = "%" in unit or "cent" in unit
        may_convert = unit and (is_percent or abs(number.value.numerator) >= 100 * number.value.denominator)
        return Reading((number,), "", "", _in_other_units(number, context()) if may_convert else ())
    known = context()
    if (recovered := before_the_spreadsheet(typed, known.vocabulary.months)) is not None:
        return Reading(tuple(recovered), doubt="date")
    readings = each_reading(typed, known, partial(_reading, known))
    return readings[0]._replace(
        values=tuple(dict.fromkeys(value for reading in readings for value in reading.values)),
        in_other_units=tuple(value for reading in readings for value in reading.in_other_units),
    )


def read_cell(typed: str) -> Reading:
    """A number with no words, as in a teacher's data or a table of working: 17/10, 1,5 or $12."""
    bare = "".join(" " if unicodedata.category(character) == "Sc" else character for character in typed).strip()
    return read_number(bare, lambda: _CELL)


def _reading(context: Context, answer: Answer) -> Reading:
    clauses = _about_what_is_asked(answer, context)
    chains = [_values(clause, answer, context) for clause in clauses]
    values = [value for chain in chains for value in chain]
    best = max(values, key=lambda value: _precision(value.number))
    for clause, chain in zip(clauses[1:], chains[1:], strict=True):
        if clause.separator != "so" and not _is_restated(chains[0][-1], chain[0]):
            raise Unreadable("two-values")
    if not all(best.agrees_with(value) for value in values):
        raise Unreadable("contradiction")
    for word in answer.signs:
        if best.number.value and word.says_negative != (best.number.value < 0):
            raise Unreadable("words", word.text)
    letter = next((name.key for clause in clauses for name in clause.names if name.is_coefficient), "")
    return Reading((finished(best.number),), letter, answer.doubt, tuple(map(finished, best.in_other_units)))


def _precision(number: Number) -> int:
    """The most precise value of a chain is the answer. Working with decimals in it only supports it."""
    return 1000 if number.places is None else -1000 if number.places == WORKED else number.places


def _is_restated(first: _Value, second: _Value) -> bool:
    """'23/38 or 0.61' is one value twice, but '0.6 or 0.61' is a hedge."""
    numbers = [finished(one) for value in (first, second) for one in (value.number, *value.in_other_units)]
    is_same = len({number.value for number in numbers}) < len(numbers)
    return is_same or (any(number.places is None for number in numbers) and first.agrees_with(second))


def _about_what_is_asked(answer: Answer, context: Context) -> list[Clause]:
    """The clauses that give the answer. The rest must give other quantities, or be equations."""
    valued = [clause for clause in answer.clauses if clause.has_value]
    for clause in answer.clauses:
        is_equation = sum(bool(side.names or side.maths) for side in clause.sides) > 1
        if clause not in valued and not (is_equation and valued and clause.separator != "or"):
            raise Unreadable("not-a-number" if clause.maths else "no-value")
    bound = notation.coefficients(answer)
    fits = [_fit(clause, answer, context, bound) for clause in valued]
    wanted = (_Fit.ASKED, _Fit.UNNAMED) if _Fit.ASKED in fits or _Fit.UNNAMED in fits else (_Fit.LETTER,)
    chosen = [clause for clause, fit in zip(valued, fits, strict=True) if fit in wanted]
    if wanted == (_Fit.LETTER,) and len(valued) > 1:  # beside others, a letter of the sheet keeps its meaning
        chosen = [clause for clause in chosen if not any(name.key in context.symbols for name in clause.names)]
    if not chosen:
        raise Unreadable("other-name", _subject(valued[0], context))
    is_unsure = any(clause.separator == "or" for clause in valued) or any(clause.may_be_aside for clause in chosen)
    if len(chosen) < len(valued) and is_unsure:
        raise Unreadable("two-values")
    if not bound and notation.lettered(answer) == {"a", "b"} and "a" not in map(str.lower, context.symbols):
        # Calculators differ over which is the slope, and the sheet has no a to settle it.
        answer.doubt = "two-ways"
    return chosen


def _fit(clause: Clause, answer: Answer, context: Context, bound: dict[str, str]) -> _Fit:
    def fit_of(name: Name) -> _Fit:
        if name.key in bound:
            return _Fit.ASKED if bound[name.key] in context.asked else _Fit.OTHER
        if name.quantities & context.asked:
            return _Fit.ASKED
        is_spare = name.is_coefficient and context.asked & _COEFFICIENTS
        return _Fit.LETTER if is_spare or name.variables & context.asked else _Fit.OTHER

    def is_quantity(name: Name) -> bool:
        is_a_word_of_a_heading = name.variables and not name.is_symbol and not name.quantities & context.asked
        return bool(name.quantities) and not is_a_word_of_a_heading

    quantities = [name for name in clause.names if is_quantity(name)]
    if any(fit_of(name) is not _Fit.OTHER for name in quantities):  # the ȳ of 'a = ȳ = 28.4' is working
        quantities = [name for name in quantities if not name.key.startswith(BAR) or fit_of(name) is _Fit.ASKED]
    fits = [fit_of(name) for name in quantities]
    variables = [name for name in clause.names if not is_quantity(name)]
    if not fits and variables:
        is_rate = context.is_rate and (answer.has_per or clause.directions or clause.later_directions)
        is_asked = variables[0].variables & (context.asked | {RESPONSE} if is_rate else context.asked)
        is_its_symbol = variables[0].key in context.asked  # the statistic t, where time is t too
        fits = [_Fit.ASKED if is_asked or is_its_symbol else _Fit.OTHER]
    formulas = [maths for maths in clause.maths if maths.names]
    if _Fit.ASKED not in fits and not all(_is_working(formula, context) for formula in formulas):
        return _Fit.OTHER
    fits = fits or [fit_of(name) for name in clause.later_names if is_quantity(name)][:1]
    return next((fit for fit in (_Fit.OTHER, _Fit.ASKED, _Fit.LETTER) if fit in fits), _Fit.UNNAMED)


def _is_working(formula: Expression, context: Context) -> bool:
    """Whether a formula can stand in for the name of what is asked, as Sxy/Sxx can and 2m or log y cannot."""
    names = formula.names
    is_of_others = not any(name.quantities & context.asked for name in names)
    has_operator = any(token.has(Role.OPERATOR) and token.key != "^" for token in formula.tokens)
    has_several = len({name.key for name in names}) > 1 and any(name.quantities for name in names)
    return is_of_others and has_operator and has_several


def _subject(clause: Clause, context: Context) -> str:
    """What a clause gives a value for, as typed."""
    others = [name for name in clause.names if not name.quantities & context.asked]
    named = [name.text for name in sorted(others, key=lambda name: not name.quantities)]
    formulas = [text_of(maths.tokens) for maths in clause.maths if maths.names]
    return (named + formulas + [name.text for name in (*clause.later_names, *clause.names)])[0]


def _values(clause: Clause, answer: Answer, context: Context) -> list[_Value]:
    values = []
    for side in clause.sides:
        if side.maths and (number := side.maths.value):
            number = _directed(number, clause, answer, context)
            scale = answer.scale if side.scale is None else side.scale
            if scale is not None:
                answer.doubt = answer.doubt if context.unit.scale else "scale"
                values.append(_Value(number.shifted(scale - context.unit.scale), ()))
            elif any(token.means(Role.UNIT, "percent") for token in side.maths.tokens):
                values.append(_Value(number, ()))
            else:
                values.append(_Value(number, _in_other_units(number, context, answer.has_unit)))
    return values


def _directed(number: Number, clause: Clause, answer: Answer, context: Context) -> Number:
    """'Falls by 1.47' and '1.47 less' are −1.47, for a slope."""
    words = clause.directions + clause.later_directions
    downs = [word for word in words if word.means(Role.DIRECTION, "down")]
    if not context.is_rate and clause.directions:
        raise Unreadable("words", clause.directions[0].text)
    if not context.is_rate or (number.value < 0 and not clause.directions):
        answer.signs += words
        return number
    if downs and (len(words) > 1 or number.value < 0):
        raise Unreadable("words", downs[-1].text)
    return negative(number) if downs else number


def _in_other_units(number: Number, context: Context, has_unit: bool = False) -> tuple[Number, ...]:
    """What a number means if it was written out in full, or as a proportion."""
    unit, size = context.unit, exact.absolute(number.value)
    if unit.scale and (has_unit or size >= 10**unit.scale):
        return (number.shifted(-unit.scale),)
    if "percent" in unit.above and number.places and size <= 1:
        return (number.shifted(2),)
    return ()
