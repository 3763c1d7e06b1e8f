"""Parses normalised text as a linear expression, by recursive descent.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/" | nothing) signed)*       so 23/38x is (23/38)x
signed  = ("+" | "-") signed | atom ["%"] ["^" signed]
atom    = numeral | letter | "(" sum ")" | ("√" | "log" | "ln") atom
"""

import re
from collections.abc import Callable, Collection
from fractions import Fraction

from grader.answers.spelling import MAX_NESTING, Unreadable
from grader.maths import exact
from grader.maths.precision import Number

MAX_EXPONENT = 100
_MAX_BITS = 1200
WORKED = 12  # the places of a value that was calculated from typed decimals

# Each letter's coefficient, with the constant term under "".
Linear = dict[str, Number]

_TOKEN = re.compile(
    r"(?P<whole>\d+) (?P<top>\d+) ?/ ?(?P<bottom>\d+)(?![.\d])"
    r"|(?P<before>\d*\.\d*)\((?P<repeats>\d+)\)"
    r"|(?P<digits>\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e(?P<exponent>[-+]?\d+))?(?:\.{2,})?"
    r"|(?P<other>log|ln|\S)"
)
_FUNCTIONS: dict[str, Callable[[exact.Exact], exact.Exact]] = {
    "√": exact.square_root,
    "log": exact.logarithm,
    "ln": lambda value: exact.ratio(exact.logarithm(value), exact.logarithm(exact.E)),
}
_ONE = Number(1)


def decimal(digits: str) -> Number:
    """A decimal numeral, cleaned of the noise that a binary float leaves in its last digits."""
    whole, _, decimals = digits.partition(".")
    if not decimals:
        return Number(int(whole), 0)
    value, places = Fraction(int(whole + decimals), 10 ** len(decimals)), len(decimals)
    if len(digits) > 15:
        clean = exact.rounded(value, 13 - exact.magnitude(value))
        if (fewer := exact.decimal_places(clean, 8)) is not None:
            return Number(clean, fewer)
    return Number(value, places)


def _token(match: re.Match[str]) -> Number | str:
    if match["other"]:
        return match["other"]
    if match["digits"]:
        exponent = int(match["exponent"] or 0)
        if abs(exponent) > MAX_EXPONENT:
            raise Unreadable("too-large")
        return decimal(match["digits"]).shifted(exponent) if exponent else decimal(match["digits"])
    if match["repeats"]:
        start = decimal("0" + match["before"])
        period = Fraction(int(match["repeats"]), 10 ** len(match["repeats"]) - 1)
        return Number(start.value + exact.shifted(period, -len(match["before"].partition(".")[2])))
    whole, top, bottom = int(match["whole"]), int(match["top"]), int(match["bottom"])
    if top >= bottom:
        raise Unreadable("two-values")
    return Number(whole + Fraction(top, bottom))


def _worked(value: exact.Exact, *operands: Number) -> Number:
    if value.numerator.bit_length() + value.denominator.bit_length() > _MAX_BITS:
        raise Unreadable("too-large")
    return Number(value, WORKED if any(operand.places for operand in operands) else None)


def times(first: Number, second: Number) -> Number:
    """A product. Multiplying by ±1 leaves a number as it was typed."""
    for number, factor in ((first, second), (second, first)):
        if not factor.places and factor.value in (1, -1):
            return number if factor.value == 1 else Number(-number.value, number.places)
    return _worked(first.value * second.value, first, second)


def over(top: Number, bottom: Number) -> Number:
    if not bottom.value:
        raise Unreadable("division-by-zero")
    if bottom.value in (1, -1):
        return times(top, Number(bottom.value))
    return _worked(exact.ratio(top.value, bottom.value), top, bottom)


def negated(linear: Linear) -> Linear:
    return {letter: Number(-number.value, number.places) for letter, number in linear.items()}


def added(first: Linear, second: Linear) -> Linear:
    result = dict(first)
    for letter, number in second.items():
        other = result.get(letter)
        if other is None or not other.value:
            result[letter] = number
        elif number.value:
            result[letter] = _worked(other.value + number.value, other, number)
    return result


def _constant(linear: Linear) -> Number:
    if len(linear) != 1 or "" not in linear:
        raise Unreadable("not-linear")
    return linear[""]


class Parser:
    """Reads one expression. `shifts` collects the a of each bracket (letter − a)."""

    def __init__(self, text: str, letters: Collection[str] = ()) -> None:
        self._tokens: list[Number | str] = ["", *map(_token, reversed(list(_TOKEN.finditer(text))))]
        self._letters = letters
        self._depth = 0
        self.shifts: Linear = {}

    def parse(self) -> Linear:
        try:
            result = self._sum()
        except OverflowError:
            raise Unreadable("too-large") from None
        except ArithmeticError:
            raise Unreadable("undefined") from None
        if self._tokens[-1]:
            raise Unreadable("not-maths")
        return result

    def _sum(self) -> Linear:
        result = self._product()
        while self._tokens[-1] in ("+", "-"):
            result = added(result, self._product())
        return result

    def _product(self) -> Linear:
        tokens = self._tokens
        result = self._signed()
        while True:
            token = tokens[-1]
            if token in ("/", ":"):
                tokens.pop()
                divisor = _constant(self._signed())
                result = {letter: over(number, divisor) for letter, number in result.items()}
                continue
            if token in ("*", "·"):
                tokens.pop()
            elif isinstance(token, Number):
                raise Unreadable("two-values")
            elif token != "(" and token not in _FUNCTIONS and token not in self._letters:
                return result
            other = self._signed()
            if len(other) > 1 or "" not in other:
                result, other = other, result
            factor = _constant(other)
            result = {letter: times(number, factor) for letter, number in result.items()}

    def _signed(self) -> Linear:
        tokens = self._tokens
        negative = False
        while tokens[-1] in ("+", "-"):
            negative ^= tokens.pop() == "-"
        result = self._atom()
        if tokens[-1] == "%":
            tokens.pop()
            result = {"": _constant(result).shifted(-2)}
        if tokens[-1] == "^":
            tokens.pop()
            self._descend()
            base, exponent = _constant(result), _constant(self._signed())
            self._depth -= 1
            if exact.absolute(exponent.value) > MAX_EXPONENT:
                raise Unreadable("too-large")
            result = {"": _worked(exact.power(base.value, exponent.value), base, exponent)}
        return negated(result) if negative else result

    def _atom(self) -> Linear:
        token = self._tokens.pop()
        if isinstance(token, Number):
            return {"": token}
        if token in self._letters:
            return {token: _ONE}
        if token == "e" and self._tokens[-1] == "^":
            return {"": Number(exact.E)}
        if token != "(" and token not in _FUNCTIONS:
            raise Unreadable("not-maths")
        self._descend()
        if token == "(":
            result = self._sum()
            if self._tokens[-1] and self._tokens.pop() != ")":  # a calculator closes the last bracket
                raise Unreadable("not-maths")
            if len(result) == 2 and "" in result and result.get(letter := max(result)) == _ONE:
                self.shifts[letter] = negated(result)[""]
        else:
            argument = _constant(self._atom())
            result = {"": _worked(_FUNCTIONS[token](argument.value), argument)}
        self._depth -= 1
        return result

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Unreadable("too-deep")


def finished(number: Number) -> Number:
    """A calculated value as an answer: a decimal if it comes out as one, else exact."""
    if number.places == WORKED and (places := exact.decimal_places(number.value, WORKED)) != WORKED:
        return Number(exact.settled(number.value), places)
    return number if number.places is not None else Number(exact.settled(number.value))


def agree(first: Number, second: Number) -> bool:
    """Whether one is the other, or the other rounded or truncated."""
    typed = [number.places for number in (first, second) if number.places is not None]
    if not typed:
        return exact.same(first.value, second.value)
    return exact.absolute(exact.shifted(first.value - second.value, min(typed))) < 1
