"""Evaluates a formula's operations. One that is not listed here, such as "sqrt", is a field of Arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Callable
from itertools import repeat
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.maths.formula import Operation, Value, Working

_ELEMENTWISE: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "raise": operator.pow,
    "abs": abs,
    "sign": lambda value: 1 if value > 0 else -1 if value < 0 else 0,
    "if_less": lambda left, right, then, otherwise: then if left < right else otherwise,
}
COLUMN_TO_NUMBER: dict[str, Callable[..., Value]] = {
    "total": sum,  # shown at the foot of its column
    "sum": sum,  # shown as a step, with no table
    "count": len,
    "least": min,
    "greatest": max,
    "item": operator.getitem,
}
_COLUMN_TO_COLUMN: dict[str, Callable[..., Value]] = {
    "without": lambda column, row: column[:row] + column[row + 1 :],
    "replaced": lambda column, row, value: (*column[:row], value, *column[row + 1 :]),
}


def compiled(operation: Operation) -> Callable[[Working], Value]:
    """A function from a working to the operation's value. It is made once, and marking calls it many times."""
    name = operation.name
    operands = [operand.evaluate for operand in operation.operands]
    fixed = _ELEMENTWISE.get(name) or COLUMN_TO_NUMBER.get(name) or _COLUMN_TO_COLUMN.get(name)
    if operation.is_column and name not in _COLUMN_TO_COLUMN:
        rows = [o.evaluate if o.is_column else _repeated(o.evaluate) for o in operation.operands]
        return lambda w: tuple(map(fixed or getattr(w.arithmetic, name), *[row(w) for row in rows]))
    if len(operands) == 2:  # most nodes, so they are worth a call with no list
        left, right = operands
        if name == "divide":
            return lambda w: w.arithmetic.divide(left(w), right(w))
        if fixed:
            return lambda w: fixed(left(w), right(w))
    if len(operands) == 1:
        only = operands[0]
        return (lambda w: fixed(only(w))) if fixed else lambda w: getattr(w.arithmetic, name)(only(w))
    return lambda w: (fixed or getattr(w.arithmetic, name))(*[operand(w) for operand in operands])


def _repeated(evaluate: Callable[[Working], Value]) -> Callable[[Working], Value]:
    return lambda working: repeat(evaluate(working))
