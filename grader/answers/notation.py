"""What the letters a, b, c and m stand for in one answer, which a calculator's `y=ax+b` settles."""

from itertools import groupby

from grader.answers.expressions import Expression
from grader.answers.grammar import Answer
from grader.answers.roles import Role

_BY_POWER = ("intercept", "slope", "curvature")
_BESIDE_M = {"m": "slope", "a": "intercept", "b": "intercept", "c": "intercept"}


def is_general_form(maths: Expression) -> bool:
    """Whether this is a formula with no numbers put in, such as ax + b or nb + mΣx."""
    tokens = maths.tokens
    has_numeral = any(token.is_numeral and tokens[place - 1].key != "^" for place, token in enumerate(tokens))
    return not has_numeral and len(maths.names) > 1 and any(name.quantities for name in maths.names)


def lettered(answer: Answer) -> set[str]:
    """The coefficient letters that are given values."""
    clauses = (clause for clause in answer.clauses if clause.has_value)
    return {name.key for clause in clauses for name in clause.names if name.is_coefficient}


def coefficients(answer: Answer) -> dict[str, str]:
    """{'a': 'slope', 'b': 'intercept'} after y=ax+b. Empty if the answer does not say."""
    for clause in answer.clauses:
        for maths in filter(is_general_form, clause.maths):
            if found := _polynomial(maths):
                return found
    letters = lettered(answer)
    return _BESIDE_M if "m" in letters and len(letters) == 2 else {}


def _polynomial(form: Expression) -> dict[str, str]:
    found = {}
    for is_plus, tokens in groupby(form.tokens, key=lambda token: token.key == "+"):
        term = [token for token in tokens if token.key not in ("*", "·", "(", ")")]
        if is_plus:
            continue
        is_squared = [token.key for token in term[2:]] == ["^", "2"]
        is_term = len(term) == 1 or (len(term) > 1 and term[1].has(Role.VARIABLE) and (len(term) == 2 or is_squared))
        if not is_term or not term[0].has(Role.COEFFICIENT):
            return {}
        found[term[0].key] = _BY_POWER[2 if is_squared else len(term) - 1]
    return found
