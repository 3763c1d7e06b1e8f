"""Formulas read with sympy, for exact keys and normal equations. Importing this module is slow."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import sympy
from sympy.polys.matrices import DomainMatrix

from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Arithmetic, Value, Working


def _divide(top: Value, bottom: Value) -> Value:
    if bottom == 0:  # sympy would return complex infinity
        raise ZeroDivisionError
    return sympy.S(top) / bottom


SYMPY = Arithmetic(_divide, sympy.sqrt, lambda value: sympy.log(value, 10), sympy.Pow, lambda value: value)


def _to_sympy(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(_to_sympy, value))
    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def sympy_working(givens: Mapping[str, Value]) -> Working:
    return Working({name: _to_sympy(value) for name, value in givens.items()}, SYMPY)


def to_exact(value: Value) -> Exact:
    if isinstance(value, int):
        return value
    if value.is_Rational:
        return exact.ratio(value.p, value.q)
    return exact.settled(Fraction(str(value.evalf(exact.DIGITS))))


def surd_text(value: Value) -> str | None:
    """An irrational value as a student could type it, where it is a short sum of square roots."""
    if value.has(sympy.log) or any(abs(power.exp) != sympy.S.Half for power in value.atoms(sympy.Pow)):
        return None
    written = str(sympy.together(sympy.expand(value)))
    return written if len(written) <= 32 and "**" not in written else None


def solve_linear(rows: Sequence[Sequence[Exact]], right: Sequence[Exact]) -> list[Exact]:
    """The one solution of a square system that is not singular."""

    def matrix(entries: Sequence[Sequence[Exact]]) -> DomainMatrix:
        return DomainMatrix.from_list([[v.as_integer_ratio() for v in row] for row in entries], sympy.QQ)

    solution = matrix(rows).lu_solve(matrix([[value] for value in right]))
    return [to_exact(value) for value in solution.to_Matrix()]
