"""A teacher's own data, however awkward, gives a usable paper or a clear refusal."""

from fractions import Fraction
from random import Random

import pytest
from support import BANK, assigned

from grader.documents.answer_sheet import shown_answer
from grader.documents.views import Viewer
from grader.errors import InputError
from grader.maths.dialects import MATHML
from grader.problems import kinds

LONGEST_KEY = 80
NEED_A_PICTURE = {"r_estimate", "which_line", "model_fit", "outlier_point", "drawn_line"}
WRONG = ["0", "1", "-1", "0.5", "2015", "-7/3", "1e30", "0.000000001", "y = 0", "y = 2x + 1", "B"]

COLUMNS = {
    "small": lambda dice, n: [dice.randint(-3, 3) for _ in range(n)],
    "positive": lambda dice, n: [dice.randint(1, 80) for _ in range(n)],
    "counting": lambda dice, n: list(range(1, n + 1)),
    "years": lambda dice, n: list(range(2015, 2015 + n)),
    "negative": lambda dice, n: dice.sample(range(-20, 0), n),
    "repeated": lambda dice, n: [2] * (n - 1) + [5],
    "symmetric": lambda dice, n: [2 * place - n + 1 for place in range(n)],
    "huge": lambda dice, n: [dice.randint(1, 999) * 10**9 + dice.randint(0, 9) for _ in range(n)],
    "tiny": lambda dice, n: [f"0.000000{dice.randint(1, 999):03}" for _ in range(n)],
    "decimals": lambda dice, n: [f"{dice.uniform(0, 50):.4f}" for _ in range(n)],
    "fractions": lambda dice, n: [f"{dice.randint(1, 30)}/{dice.choice((3, 7, 11, 13))}" for _ in range(n)],
    "constant": lambda dice, n: [4] * n,
    "zeros": lambda dice, n: [0] * n,
}


def awkward(name, shape, dice):
    """A problem's spec whose first column, or whose numbers, have one of the shapes in COLUMNS."""
    kind, size = kinds.load(name), dice.choice((2, 3, 3, 4, 5, 8))

    def values(count):
        return COLUMNS[dice.choice(("small", "positive", "counting", shape, dice.choice(list(COLUMNS))))](dice, count)

    x = COLUMNS[shape](dice, size)
    y = [str(2 * Fraction(cell) + 1) for cell in x] if dice.random() < 0.2 else values(size)
    spec = dict(zip(kind.columns, (x, y, values(size)), strict=False))
    optional = [(), kind.optional][dice.random() < 0.5]
    if name == "from-moments":
        optional = dice.choice((("covariance", "variance"), ("r", "sd_x", "sd_y")))
    spec |= {key: dice.choice(values(3)) for key in (*kind.numbers, *optional)}
    if not kind.needs_columns:  # its numbers stand in for the points
        spec = {key: value for key, value in spec.items() if key in kind.columns}
    if name in ("predict", "forecast"):
        spec["at"] = dice.choice(values(3))
    spec |= {key: dice.choice(list(filter(None, choices))) for key, choices in kind.options.items()}
    if dice.random() < 0.85:
        spec |= consistent(name, spec, x, y, dice)
    return {"kind": name, **spec}


def consistent(name, spec, x, y, dice):
    """Values for the keys that must agree with the points, which would nearly always be refused if drawn apart."""
    a, b, n = [Fraction(cell) for cell in x], [Fraction(cell) for cell in y], len(x)
    xx, xy = sum(u * u for u in a), sum(u * v for u, v in zip(a, b, strict=True))
    if "sum_xx" in spec:
        pair = {"wrong_x": x[0], "wrong_y": y[0]} if "wrong_x" in spec else {}
        return {"n": n, "sum_x": str(sum(a)), "sum_y": str(sum(b)), "sum_xx": str(xx), "sum_xy": str(xy), **pair}
    if name == "missing-k" and len(set(a)) > 1:
        slope, hidden = (n * xy - sum(a) * sum(b)) / (n * xx - sum(a) ** 2), dice.choice("xy")
        return {hidden: ["k", *spec[hidden][1:]], "slope": str(slope), "intercept": str((sum(b) - slope * sum(a)) / n)}
    if name == "matrix":
        columns = [x, [1] * n, [str(u * u) for u in a]][: dice.randint(1, 3)]
        return {"a": [list(row) for row in zip(*columns, strict=True)], "b": y}
    if name == "seasonal":
        size = dice.choice((8, 9, 12))
        return {"x": [f"{2019 + k // 4} Q{k % 4 + 1}" for k in range(1, size + 1)], "y": (x * size)[:size]}
    if "r" in spec:
        return {"r": dice.choice((-1, 0, 1, "0.999", "-1/3"))}
    return {key: dice.choice(x) for key in {"outlier": ["outlier"], "residuals": ["at"]}.get(name, ())}


def check_paper(assignment, dice):
    problem = assignment.papers[0].problems[0]
    for printed in (lambda part: part.answer, lambda part: shown_answer(problem, part, assignment.policy).written):
        keys = {part.label: printed(part) for part in problem.parts}
        for part, mark in zip(problem.parts, assignment.mark(problem, keys), strict=True):
            key = keys[part.label]
            assert len(key) <= LONGEST_KEY * max(1, key.count(",")), (
                f"a key is too long: {part.quantity} has {len(key)} characters"
            )
            assert mark.status == "correct", f"a key is {mark.status}: {part.quantity} = {key}"
    viewer = Viewer(assignment, MATHML)
    assert viewer.question(problem).parts
    assert viewer.solved(problem).steps
    for _ in range(2):
        typed = {part.label: dice.choice(WRONG) for part in problem.parts}
        assert all(mark.status for mark in assignment.mark(problem, typed))


def outcome(spec, dice):
    """Whether a spec is "refused" or "usable". Anything else is described."""
    try:
        try:
            assignment = assigned(spec)
        except InputError as refusal:
            assert 10 < len(str(refusal)) < 400, f"the refusal is not clear: {refusal}"
            result = "refused"
        else:
            check_paper(assignment, dice)
            result = "usable"
    except Exception as error:
        return f"{type(error).__name__}: {str(error).splitlines()[0][:150] if str(error) else ''}"
    return result


def every_part(spec):
    problem = assigned(spec).papers[0].problems[0]
    method, givens = problem.method, {*problem.data, "confidence"}
    possible = [name for name in method.named if method.givens_for(name) <= givens and name not in NEED_A_PICTURE]
    return {**spec, "ask": Random(str(spec)).sample(possible, min(12, len(possible)))}


@pytest.mark.parametrize("name", kinds.names())
def test_awkward_data_gives_a_usable_paper_or_a_refusal(name):
    outcomes = []
    for shape in COLUMNS:
        dice = Random(f"{name} {shape}")
        spec = awkward(name, shape, dice)
        outcomes.append((outcome(spec, dice), spec))
        if outcomes[-1][0] == "usable" and set((full := every_part(spec))["ask"]) != set(BANK.entry(name).ask):
            outcomes.append((outcome(full, dice), full))
    faults = [f"{result}\n    {spec}" for result, spec in outcomes if result not in ("usable", "refused")]
    assert not faults, "\n".join(faults)
    assert any(result == "usable" for result, _ in outcomes), "everything was refused"


EXAMPLES = {
    "growth over calendar years": {"kind": "exponential", "x": [2015, 2016, 2017, 2018, 2019], "y": [12, 19, 29, 47, 75]},
    "a step to a negative base": {"kind": "gauss-newton", "x": [-1, 1, -2], "y": [2, 3, 3], "start_a": 3, "start_b": 3},
    "correlation with constant y": {"kind": "correlation", "x": [1, 2, 3], "y": [4, 4, 4]},
    "one x left without the outlier": {"kind": "outlier", "x": [2, 2, 5], "y": [1, 3, 9], "outlier": 5},
    "parallel regression lines": {"kind": "two-lines", "a1": 1, "b1": 2, "c1": 3, "a2": 2, "b2": 4, "c2": 5},
    "a parabola on two x values": {"kind": "parabola", "x": [1, 1, 2, 2], "y": [1, 2, 3, 5]},
    "predictors that say nothing": {"kind": "partial", "x1": [1, 2, 3], "x2": [2, 4, 6], "y": [1, 0, 1]},
    "a printout of a perfect fit": {"kind": "line", "x": [1, 2, 3], "y": [3, 5, 7], "given": "printout"},
    "a start at right angles": {"kind": "alternating", "row_1": [1, 1, 0], "row_2": [2, 2, 0], "start": [1, -1, 0]},
}  # fmt: skip


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_known_awkward_case(name):
    expected = "usable" if name == "a step to a negative base" else "refused"
    assert outcome(EXAMPLES[name], Random(name)) == expected
