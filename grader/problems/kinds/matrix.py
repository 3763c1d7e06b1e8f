"""The least-squares solution of Ax = b, by the normal equations AᵀAx = Aᵀb."""

from collections.abc import Sequence
from operator import mul

from grader.errors import InputError, located
from grader.maths.exact import Exact
from grader.maths.formula import (
    Equation,
    Formula,
    Quantity,
    Stage,
    Value,
    apply,
    column,
    item,
    on_the_way,
    sqrt,
    step,
    sum_of,
    unknown,
)
from grader.problems.dice import Dice
from grader.problems.kind import Array, Brief, Kind, Method, Mistake, Options, Setup, Style
from grader.problems.pairs import PairEquation, solved_pair
from grader.problems.settings import number
from grader.problems.vectors import gram_determinant, perpendicular

MAX_ROWS = 10
WIDTHS = ("one", "two", "three")
_LARGEST_DETERMINANT = {"easy": 100, "medium": 100, "hard": 400}
_LARGEST_ERROR = 4

Square = Sequence[Sequence[Quantity]]


def _solved(gram: Square, right: Sequence[Quantity], normal: tuple[Equation, ...]) -> tuple[Quantity, ...]:
    """Every entry has its own place in the formulas, so that they follow a student's matrix even if it is lopsided."""
    names = [(f"x{k}", f"x\u0302_{k}") for k in range(1, len(right) + 1)]
    if len(right) == 1:
        return (step(*names[0], right[0] / gram[0][0], shown_with=normal),)
    rows = [(*row, value) for row, value in zip(gram, right, strict=True)]
    if len(right) == 2:
        upper, lower = (PairEquation(*row) for row in rows)
        return solved_pair((names[0], names[1]), upper, lower, substitutes=False, shown_with=normal)
    top = rows[0]

    def without_the_first(row: Sequence[Quantity], letters: str) -> PairEquation:
        terms = (top[0] * row[k] - row[0] * top[k] for k in (1, 2, 3))
        steps = zip(letters, letters, terms, strict=True)
        return PairEquation(*(step(*one, stage=Stage.SPREAD, shown_with=normal) for one in steps))

    upper, lower = without_the_first(rows[1], "PQU"), without_the_first(rows[2], "RSV")
    reduced = tuple(
        Equation(f"reduced_{k}", one * unknown("x_2") + two * unknown("x_3"), value)
        for k, (one, two, value) in enumerate((upper, lower), 1)
    )
    x_2, x_3 = solved_pair((names[1], names[2]), upper, lower, substitutes=False, shown_with=reduced)
    return step(*names[0], *((row[3] - row[1] * x_2 - row[2] * x_3) / row[0] for row in rows)), x_2, x_3


def _stated(symbol: str, columns: Sequence[Quantity], rows: int, width: int = 0) -> Array:
    entries = (on_the_way(item(one, row), stage=Stage.KEPT) for row in range(rows) for one in columns)
    return Array(f"given_{symbol}", tuple(entries), symbol, width=width)


def method(style: Style, rows: int, width: int) -> Method:
    a, b = [column(f"a{k}", f"a_{k}") for k in range(1, width + 1)], column("b")
    mistakes: list[Mistake] = []

    def slip(code: str, entry: Quantity, formula: Formula) -> None:
        """It need not show in every entry."""
        mistakes.append(Mistake(code, entry, formula, carries=False, is_subtle=True))

    def dot(one: Quantity, other: Quantity, symbol: str, hidden: bool = False) -> Quantity:
        formula = sum_of(item(one, row) * item(other, row) for row in range(rows))
        least = 0 if one is other else None
        traits = {"stage": Stage.TOTAL, "hidden": hidden, "least": least}
        entry = step(f"{one.name}_dot_{other.name}", symbol, formula, **traits)
        slip("columns-totalled", entry, apply("sum", one) * apply("sum", other))
        return entry

    gram = [[dot(one, other, f"G_{i}{j}", j < i) for j, other in enumerate(a, 1)] for i, one in enumerate(a, 1)]
    right = [dot(one, b, f"c_{i}") for i, one in enumerate(a, 1)]
    letters = [unknown(f"x_{k}") for k in range(1, width + 1)]
    normal = tuple(Equation(f"normal_{k + 1}", sum_of(map(mul, gram[k], letters)), right[k]) for k in range(width))
    x = _solved(gram, right, normal)
    for k in range(width if width > 1 else 0):
        slip("diagonal-only", x[k], right[k] / gram[k][k])
        slip("reversed-order", x[k], x[-1 - k])
    for k in range(width):
        slip("not-inverted", x[k], sum_of(map(mul, gram[k], right)))
    heights = (sum_of(item(one, row) * weight for one, weight in zip(a, x, strict=True)) for row in range(rows))
    projection = [step(f"p{k}", f"p_{k}", height, blurs_slips=True) for k, height in enumerate(heights, 1)]
    error = [step(f"e{row + 1}", f"e_{row + 1}", item(b, row) - projection[row]) for row in range(rows)]
    for p, e in zip(projection, error, strict=True):
        slip("error-for-projection", p, e)
        slip("reversed-error", e, -e)
        slip("projection-for-error", e, p)
    squares = sum_of(e**2 for e in error)
    by_pythagoras = sqrt(abs(apply("sum", b**2) - sum_of(map(mul, x, right))))
    norm = step("error_norm", "‖e‖", sqrt(squares), by_pythagoras, least=0)
    mistakes += [Mistake("norm-squared", norm, squares), Mistake("sizes-added", norm, sum_of(map(abs, error)))]
    askable = (
        Array("ata", tuple(entry for row in gram for entry in row), "A^T A", width=width),
        Array("atb", tuple(right), "A^T b"),
        Array("solution", x, "x\u0302"),
        Array("projection", tuple(projection), "p"),
        Array("error", tuple(error), "e"),
        norm,
    )
    stated = _stated("A", a, rows, width), _stated("b", [b], rows)
    return Method(askable, tuple(mistakes), stated=stated, magnifies_rounding=True)


def of_columns(a: Sequence[Sequence[Exact]], b: Sequence[Exact]) -> Setup:
    if not 1 <= len(a) <= len(WIDTHS):
        raise InputError(f"A must have from 1 to {len(WIDTHS)} columns, but it has {len(a)}.")
    if not max(2, len(a)) <= len(b) <= MAX_ROWS:
        raise InputError(f"A must have from {max(2, len(a))} to {MAX_ROWS} rows, but it has {len(b)}.")
    if not gram_determinant(a):
        raise InputError("the columns of A are linearly dependent, so there is no single least-squares solution.")
    data = {f"a{k}": tuple(values) for k, values in enumerate(a, 1)}
    return Setup({**data, "b": tuple(b)}, {"rows": len(b), "width": len(a)})


def prepare(data: dict[str, Value], options: Options) -> Setup:
    a, b = data.get("a"), data.get("b")
    if not isinstance(a, list) or not a or not all(isinstance(row, list) for row in a):
        raise InputError("'a' must be a list of rows, such as [[1, 0], [1, 1], [1, 2]].")
    if not isinstance(b, list):
        raise InputError("'b' must be a list of numbers, one for each row of 'a'.")
    for place, row in enumerate(a, 1):
        if len(row) != len(a[0]):
            raise InputError(f"the rows of 'a' differ in length: row 1 has {len(a[0])} and row {place} has {len(row)}.")
    if len(a) != len(b):
        raise InputError(f"'a' has {len(a)} rows but 'b' has {len(b)} values.")
    with located("'a'"):
        columns = [list(map(number, values)) for values in zip(*a, strict=True)]
    with located("'b'"):
        right = list(map(number, b))
    return of_columns(columns, right)


def draw(dice: Dice, brief: Brief) -> Setup | None:
    """At easy the solution is whole. No two columns are at right angles, which would uncouple the equations."""
    size, wanted = brief.size, brief.options["columns"]
    width = WIDTHS.index(wanted) + 1 if wanted else 3 if brief.difficulty == "hard" and size > 3 else 2
    a = [[dice.integer(-2, 3 if width < 3 else 2) for _ in range(size)] for _ in range(width)]
    is_coupled = all(sum(map(mul, one, other)) for one in a for other in a)
    if not is_coupled or not all(map(any, zip(*a, strict=True))):
        return None
    if not 1 < gram_determinant(a) <= _LARGEST_DETERMINANT[brief.difficulty] * max(1, size - 3):
        return None
    x = [dice.signed(1, 4) for _ in a]
    error = perpendicular(dice, a) if brief.difficulty == "easy" else [dice.signed(1, 3) for _ in range(size)]
    b = [sum(map(mul, row, x)) + e for *row, e in zip(*a, error, strict=True)]
    is_fair = max(map(abs, error)) <= _LARGEST_ERROR and len(set(x)) == width and gram_determinant([*a, b])
    return of_columns(a, b) if is_fair else None


KIND = Kind(
    method, draw, columns=(), options={"columns": ("", *WIDTHS)}, prepare=prepare, raw=("a", "b"), most_points=8
)
