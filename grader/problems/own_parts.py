"""A teacher's own parts. A formula is parsed into the problem's own quantities, and is never run as code."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.errors import InputError, located, unknown
from grader.maths import exact, student_t
from grader.maths.formula import Constant, Formula, Operation, Quantity, Stage, apply, step, total
from grader.problems.kind import Choice, Method, Mistake, OwnPart, Written

MAX_FORMULA = 300  # characters
_MOST_POWER = 60  # the degree of a formula, which bounds the digits in its exact value
_SPELLINGS = {
    "^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "**2", "³": "**3", "π": "pi", "√": "sqrt",
}  # fmt: skip
_OPERATORS: dict[type, Callable[[Formula, Formula], Formula]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_OF_A_NUMBER = ("sqrt", "abs", "ln", "log", "exp")
_OF_A_COLUMN = {"sum": "sum", "mean": "sum", "min": "least", "max": "greatest", "count": "count"}
_PI = step("pi", "π", Fraction(student_t.PI), hidden=True)


class _Parser:
    def __init__(self, text: str, known: Mapping[str, Quantity], name: str) -> None:
        self._text, self._known, self._name = " ".join(text.split()), known, name
        pieces = [_SPELLINGS.get(letter, letter) for letter in self._text]
        self._source = "".join(pieces)
        self._places = [place for place, piece in enumerate(pieces) for _ in piece.encode()] + [len(self._text)]

    def formula(self) -> Formula:
        if len(self._text) > MAX_FORMULA:
            raise InputError(f"the formula is longer than the limit of {MAX_FORMULA} characters.")
        if stray := re.search(r"[^A-Za-z0-9_.+\-*/() ]", self._source):
            offset = len(self._source[: stray.start()].encode())
            raise self._fault(
                offset, f"'{stray[0]}' has no meaning in a formula." + " Use a decimal point." * (stray[0] == ",")
            )
        if joined := re.search(r"(?<![\w.])[\d.]+ ?(?=(?![eE][-+]?\d)[A-Za-z(])|\) ?(?=[\w(])", self._source):
            raise self._fault(joined.end(), "put * here, to multiply.")
        try:
            tree = ast.parse(self._source, mode="eval").body
        except SyntaxError as error:
            cause = "a bracket has no partner." if re.search("closed|unmatched", error.msg) else "this cannot be read."
            raise self._fault((error.offset or len(self._source) + 1) - 1, cause) from None
        formula = self._read(tree)
        if formula.is_column:
            raise self._fault(0, "this is a whole column. Put it inside sum(), mean(), min() or max().")
        if _degree(formula) > _MOST_POWER:
            raise self._fault(0, f"its powers come to more than the limit of {_MOST_POWER}.")
        return formula

    def _fault(self, offset: int, cause: object) -> InputError:
        place = self._places[min(offset, len(self._places) - 1)]
        return InputError(f"at character {place + 1} of the formula: {cause}\n    {self._text}\n    {' ' * place}^")

    def _read(self, node: ast.expr) -> Formula:
        match node:
            case ast.Constant(int() | float()) if re.fullmatch(
                r"[\d.]+(e-?\d\d?)?", digits := self._segment(node).lower()
            ):
                return Constant(exact.ratio(Fraction(digits), 1))
            case ast.Name(name):
                if name not in self._known:
                    raise self._fault(node.col_offset, unknown("quantity", name, self._known))
                return self._known[name]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return -self._read(operand) if isinstance(sign, ast.USub) else self._read(operand)
            case ast.BinOp(left, ast.Pow(), right):
                exponent = self._read(right)
                return self._read(left) ** (exponent.value if isinstance(exponent, Constant) else exponent)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._read(left), self._read(right))
            case ast.Call(ast.Name(name), [argument], []):
                return self._called(name, argument, node.col_offset)
        raise self._fault(node.col_offset, "a formula can have only numbers, quantities, + - * / ^ and functions.")

    def _segment(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset]

    def _called(self, name: str, argument: ast.expr, offset: int) -> Formula:
        if name in self._known:
            raise self._fault(offset + len(name), "put * here, to multiply.")
        if name not in (*_OF_A_NUMBER, *_OF_A_COLUMN):
            raise self._fault(offset, unknown("function", name, (*_OF_A_NUMBER, *_OF_A_COLUMN)))
        value = self._read(argument)
        if name in _OF_A_NUMBER:
            return apply(name, value)
        if not value.is_column:
            raise self._fault(argument.col_offset, f"{name}() needs a column, such as x or x*y.")
        if _OF_A_COLUMN[name] != "sum":
            return apply(_OF_A_COLUMN[name], value)
        symbol = self._segment(argument).replace("**2", "²").replace("**", "^").replace("*", "·")
        is_loose = isinstance(argument, ast.BinOp) and isinstance(argument.op, ast.Add | ast.Sub)
        added = total(f"{self._name}_sum_{offset}", f"({symbol})" if is_loose else symbol, value)
        return added if name == "sum" else added / step("n", "n", apply("count", value), stage=Stage.KEPT, hidden=True)


def _degree(formula: Formula) -> float:
    """1 for a quantity of the problem, 2 for a product of two, and so on."""
    if isinstance(formula, Quantity):
        return _degree(formula.formula) if formula.formula and (formula.is_own or formula.totalled) else 1
    if not isinstance(formula, Operation):
        return 1
    degrees, last = list(map(_degree, formula.operands)), formula.operands[-1]
    if formula.name in ("raise", "power") and isinstance(last, Constant):
        return degrees[0] * max(1, float(min(exact.absolute(last.value), 1000)))
    return sum(degrees) if formula.name in ("multiply", "divide") else max(degrees)


def _quantity(part: OwnPart, formula: Formula) -> Quantity:
    """Where the question asks for so many places, the unrounded value is right too."""
    if part.places is None:
        return step(part.name, part.symbol, formula, is_own=True, blurs_slips=True)
    value = step(f"{part.name}_unrounded", part.symbol, formula, is_own=True, blurs_slips=True)
    return step(part.name, part.symbol, apply("rounded", value, part.places), value, is_own=True)


def with_own_parts(method: Method, parts: Sequence[OwnPart]) -> Method:
    """A formula may use any number of the problem by its name, a coefficient by its letter, and earlier own parts."""
    known = {name: q for name, q in method.quantities.items() if not isinstance(q, Choice)}
    letters = {q.symbol: q for name, q in known.items() if name in ("slope", "intercept") and q.symbol.isalpha()}
    known = {"pi": _PI, **letters, **known}
    known |= {name: known[own] for name, own in (("fitted", "fitted_terms"), ("residuals", "e")) if own in known}
    if (basis := method.basis) and basis.time and basis.points:  # the slope and intercept are in coded time
        known |= {"year": basis.time.column, **dict.fromkeys("xt", basis.points[0])}
    askable, mistakes = dict(method.named), list(method.mistakes)
    for part in parts:
        with located(f"part '{part.name}'"):
            if part.name in askable or part.name in method.quantities:
                raise InputError("the problem has a quantity of that name already. Choose another.")
            if not part.formula:
                askable[part.name] = Written(part.name, ())
                continue
            own = _quantity(part, _Parser(part.formula, known, part.name).formula())
            for code, (formula, _) in zip(part.mistake_codes, part.mistakes, strict=True):
                with located("mistakes"):
                    wrong = _Parser(formula, {**known, part.name: own}, part.name).formula()
                    mistakes.append(Mistake(code, own, wrong, is_subtle=True))
            askable[part.name] = known[part.name] = own
    return replace(method, askable=tuple(askable.values()), mistakes=tuple(mistakes))
