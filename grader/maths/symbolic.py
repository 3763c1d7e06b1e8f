"""Formulas read with sympy, for exact keys and normal equations. Importing this module is slow."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache

import sympy
from sympy.polys.matrices import DomainMatrix

from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import FRACTIONS, Arithmetic, Quantity, Value, Working

_FIGURES = exact.DIGITS + 10
_AGREEMENT = 10**20  # parts to which two workings of an irrational value must agree, after any cancellation


def _divide(top: Value, bottom: Value) -> Value:
    if bottom == 0:  # sympy would return complex infinity
        raise ZeroDivisionError
    return sympy.S(top) / bottom


def _power(base: Value, exponent: Value) -> Value:
    """Only small whole powers and square roots stay exact: sympy would work out 12^(999999/7) in full."""
    exponent = sympy.S(exponent)
    if exponent.is_Rational and exponent.q <= 2 and abs(exponent) <= 100:
        return sympy.Pow(base, exponent)
    return sympy.Pow(sympy.N(base, _FIGURES), exponent if exponent.is_Integer else sympy.N(exponent, _FIGURES))


@lru_cache(maxsize=1024)
def _log(value: Value, *base: int) -> Value:
    """In figures unless it is rational, since a formula in many logarithms is slow to evaluate."""
    logarithm = sympy.log(value, *base)
    return logarithm if logarithm.is_Rational else logarithm.evalf(2 * _FIGURES)


def _t_tail(t: Value, degrees: Value) -> Value:
    half = sympy.S.Half
    beyond = sympy.betainc_regularized(
        degrees * half, half, 0, sympy.N(degrees / (degrees + sympy.S(t) ** 2), _FIGURES)
    )
    return beyond.evalf(_FIGURES) / 2 if t >= 0 else 1 - beyond.evalf(_FIGURES) / 2


@cache
def _t_critical(chance: Value, degrees: Value) -> Value:
    """By the secant method, from the few figures that a table would give."""
    start = exact.rounded(FRACTIONS.t_critical(to_exact(chance), to_exact(degrees)), 6)
    points = [sympy.N(_to_sympy(start + shift), _FIGURES) for shift in (0, Fraction(1, 10**6))]
    errors = [_t_tail(t, degrees) - chance for t in points]
    while abs(points[-1] - points[-2]) > 1e-40 and errors[-1] != errors[-2]:
        points.append(points[-1] - errors[-1] * (points[-1] - points[-2]) / (errors[-1] - errors[-2]))
        errors.append(_t_tail(points[-1], degrees) - chance)
    return points[-1]


SYMPY = Arithmetic(
    divide=_divide,
    sqrt=sympy.sqrt,
    log=lambda value: _log(value, 10),
    ln=_log,
    exp=lambda value: sympy.exp(sympy.N(value, _FIGURES)),  # or it would turn exp(k ln 12) into a power
    power=_power,
    settle=lambda value: value,
    t_tail=_t_tail,
    t_critical=_t_critical,
    rounded=lambda value, places: _to_sympy(exact.rounded(to_exact(value), places)),
)


def _to_sympy(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(_to_sympy, value))
    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def to_exact(value: Value) -> Exact:
    if isinstance(value, int):
        return value
    if value.is_Rational:
        return exact.ratio(value.p, value.q)
    return exact.settled(Fraction(str(value.evalf(exact.DIGITS))))


class Exactly(Working):
    """sympy's value of each quantity. `fractions` is the working that pages print, so the two must agree."""

    __slots__ = ("_fractions", "_sympy")

    def __init__(self, fractions: Working) -> None:
        super().__init__(fractions.givens)
        self._fractions = fractions
        self._sympy = Working({name: _to_sympy(value) for name, value in fractions.givens.items()}, SYMPY)

    def __missing__(self, quantity: Quantity) -> Exact:
        value, other = to_exact(self._sympy[quantity]), self._fractions[quantity]
        is_noise = quantity.may_be_irrational and abs(value - other) * _AGREEMENT <= max(exact.absolute(value), 1)
        if value != other and not is_noise:
            raise RuntimeError(f"sympy makes {quantity.name} {value}, but the printed working makes it {other}")
        self[quantity] = value
        return value

    def surd_text(self, asked: object) -> str | None:
        """An irrational value as a student could type it, where it is a short sum of square roots."""
        if not isinstance(asked, Quantity) or not asked.may_be_irrational or not exact.is_approximation(self[asked]):
            return None
        value = self._sympy[asked]
        if value.has(sympy.exp, sympy.Float) or any(abs(p.exp) != sympy.S.Half for p in value.atoms(sympy.Pow)):
            return None
        written = str(sympy.together(sympy.expand(value)))
        return written if len(written) <= 32 and "**" not in written else None


def solve_linear(rows: Sequence[Sequence[Exact]], right: Sequence[Exact]) -> list[Exact]:
    """The one solution of a square system that is not singular."""

    def matrix(entries: Sequence[Sequence[Exact]]) -> DomainMatrix:
        return DomainMatrix.from_list([[v.as_integer_ratio() for v in row] for row in entries], sympy.QQ)

    solution = matrix(rows).lu_solve(matrix([[value] for value in right]))
    return [to_exact(value) for value in solution.to_Matrix()]
