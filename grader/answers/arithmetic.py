"""Exact arithmetic on typed numbers, which remembers how precisely they were typed."""

from collections.abc import Callable, Mapping

from grader.answers.unreadable import MAX_EXPONENT, Unreadable
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.precision import Number

WORKED = 12  # the places of a value that was calculated from typed decimals
_MAX_BITS = 1200

# Each name's coefficient: 2x + 3 is {"x": 2, CONSTANT: 3}. Whatever is not linear, such as xy, is CURVED.
Terms = Mapping[str, Number]
CONSTANT, CURVED = "", "?"

ZERO, ONE = Number(0, 0), Number(1)
_CURVE: Terms = {CURVED: ONE}
_FUNCTIONS: Mapping[str, Callable[[Exact], Exact]] = {
    "root": exact.square_root,
    "log": exact.logarithm,
    "ln": exact.natural_logarithm,
    "antilog": lambda value: _power(10, value),
    "exp": lambda value: _power(exact.E, value),
}


def _power(base: Exact, exponent: Exact) -> Exact:
    if exact.absolute(exponent) > MAX_EXPONENT:
        raise Unreadable("too-large")
    return exact.power(base, exponent)


def _worked(value: Exact, *operands: Number) -> Number:
    if value.numerator.bit_length() + value.denominator.bit_length() > _MAX_BITS:
        raise Unreadable("too-large")
    return Number(value, WORKED if any(operand.places for operand in operands) else None)


def _calculated(function: Callable[..., Exact], *arguments: Terms) -> Terms:
    numbers = [number for terms in arguments if (number := constant(terms)) is not None]
    if len(numbers) < len(arguments):
        return _CURVE
    try:
        return {CONSTANT: _worked(function(*(number.value for number in numbers)), *numbers)}
    except OverflowError:
        raise Unreadable("too-large") from None
    except ArithmeticError:
        raise Unreadable("undefined") from None


def constant(terms: Terms) -> Number | None:
    return terms.get(CONSTANT) if len(terms) == 1 else None


def negative(number: Number) -> Number:
    return Number(-number.value, number.places)


def times(first: Number, second: Number) -> Number:
    """A product. Multiplying by ±1 leaves a number as it was typed."""
    for number, factor in ((first, second), (second, first)):
        if not factor.places and factor.value in (1, -1):
            return number if factor.value == 1 else negative(number)
    return _worked(first.value * second.value, first, second)


def over(top: Number, bottom: Number) -> Number:
    if not bottom.value:
        raise Unreadable("division-by-zero")
    if bottom.value in (1, -1):
        return times(top, Number(bottom.value))
    return _worked(exact.ratio(top.value, bottom.value), top, bottom)


def negated(terms: Terms) -> Terms:
    return {name: negative(number) for name, number in terms.items()}


def added(first: Terms, second: Terms) -> Terms:
    result = dict(first)
    for name, number in second.items():
        other = result.get(name)
        if other is None or not other.value:
            result[name] = number
        elif number.value:
            result[name] = _worked(other.value + number.value, other, number)
    return result


def multiplied(first: Terms, second: Terms) -> Terms:
    for terms, other in ((first, second), (second, first)):
        if (factor := constant(other)) is not None:
            return {name: times(number, factor) for name, number in terms.items()}
    return _CURVE


def divided(top: Terms, bottom: Terms) -> Terms:
    divisor = constant(bottom)
    return _CURVE if divisor is None else {name: over(number, divisor) for name, number in top.items()}


def raised(base: Terms, exponent: Terms) -> Terms:
    return _calculated(_power, base, exponent)


def applied(function: str, argument: Terms) -> Terms:
    """`function` is a key of [functions] in the vocabulary."""
    return _calculated(_FUNCTIONS[function], argument)


def finished(number: Number) -> Number:
    """A calculated value as an answer: a decimal if it comes out as one, else exact."""
    if number.places == WORKED and (places := exact.decimal_places(number.value, WORKED)) != WORKED:
        return Number(exact.settled(number.value), places)
    return number if number.places is not None else Number(exact.settled(number.value))


def agree(first: Number, second: Number) -> bool:
    """Whether one is the other, or the other rounded or cut short: 23/38 agrees with 0.61 and with 0.60."""
    typed = [number.places for number in (first, second) if number.places is not None]
    if not typed:
        return exact.same(first.value, second.value)
    return exact.absolute(exact.shifted(first.value - second.value, min(typed))) < 1
