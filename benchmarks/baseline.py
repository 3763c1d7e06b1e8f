"""The plain sympy way to do the two main jobs, against which grader is timed.

    baseline.py make N      set N line problems: solve each with sympy, and render it with jinja2
    baseline.py mark FILE   compare pairs of texts, [[key, typed], ...], by parsing both with sympy

It draws no plot, writes no PDF and diagnoses nothing. sympy evaluates what it parses, so give it
only text that the benchmark wrote.
"""

import json
import sys
from pathlib import Path
from random import Random

from sympy import Eq, Matrix, Symbol, latex, solve
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

x, y, slope, intercept = map(Symbol, ("x", "y", "m", "b"))
SYNTAX = (*standard_transformations, implicit_multiplication)


def make(count: int) -> int:
    from jinja2 import Template

    template, draw = Template("{% for row in rows %}{{ row }} {% endfor %}{{ steps }}: {{ line }}"), Random(0)
    pages = []
    for _ in range(count):
        rows = [(across, 3 * across + draw.randrange(10)) for across in draw.sample(range(1, 13), 5)]
        squares = Matrix([sum((slope * across + intercept - up) ** 2 for across, up in rows)])
        equations = list(squares.jacobian([slope, intercept]))
        best = solve(equations, slope, intercept)
        line = Eq(y, best[slope] * x + best[intercept])
        pages.append(template.render(rows=rows, steps=latex(equations), line=latex(line)))
    return len(pages)


def values(text: str) -> list[float]:
    expression = parse_expr(text.removeprefix("y = "), transformations=SYNTAX)
    return [float(c) for c in expression.as_poly(x).all_coeffs()] if "x" in text else [float(expression)]


def mark(pairs: list[list[str]]) -> int:
    gaps = ([abs(a - b) for a, b in zip(values(key), values(typed), strict=False)] for key, typed in pairs)
    return sum(max(gap) < 0.0051 for gap in gaps)


if __name__ == "__main__":
    job, argument = sys.argv[1:]
    print(make(int(argument)) if job == "make" else mark(json.loads(Path(argument).read_text())))
