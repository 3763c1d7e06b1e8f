"""The one grammar of a typed answer. CAPITALS are roles in problem_bank/vocabulary.toml.

    answer  = [label] clause {SEPARATOR clause}       m = 0.61, b = 0.26
    clause  = side {LINK side}                        the slope is 23/38 ≈ 0.61
    side    = {wording} [sum | point] {wording}       cost falls by $1.47 per hour
    point   = "(" sum "," sum ")"                     (6, 12.29)                in points.py
    wording = FILLER | DIRECTION | SIGN | name | measure | per | remark | MARGIN sum | "(" answer ")"

    sum     = product {("+" | "-") product}                                     in expressions.py
    product = signed {["*" | "/"] signed}             23/38x is (23/38)x
    signed  = {"+" | "-" | UNIT} atom ["%"] ["^" signed]
    atom    = literal | name | "(" sum ")" | FUNCTION atom
    literal = numeral | mixed number | recurring decimal                        in literals.py

    name    = NAME | (TOTAL | MEAN) variable... | variable [MARK] ["(" place ")"]   in names.py
    measure = SCALE | UNIT                                                      in measures.py
    per     = PER ["1"] {FILLER | UNIT | variable}    for each extra hour
    remark  = digit PRECISION | WHEN place | WHEN level | ORIGIN year | STEP length | variable ON variable
                                                                                in remarks.py

A name that is given a value begins a new clause by itself, so a calculator's `a=1.47 b=3.47` is two.
Every token must be taken by a rule, or the answer is unreadable. The grammar only says what was
written: `numbers` and `lines` decide what it answers, and a reader of another type of answer would
do the same, through `reading.each_reading`.
"""

from dataclasses import dataclass, field
from itertools import takewhile

from grader.answers import measures, remarks
from grader.answers.cursor import Cursor
from grader.answers.expressions import Expression, expression, starts_expression
from grader.answers.names import Name, name, starts_name
from grader.answers.points import point
from grader.answers.roles import Role
from grader.answers.tokens import END, Shape, Token
from grader.answers.unreadable import Unreadable


@dataclass
class Side:
    names: list[Name] = field(default_factory=list)  # those that stand alone, before any maths
    maths: Expression | None = None
    scale: int | None = None  # the power of ten of the scale words after the maths


@dataclass
class Clause:
    separator: str = ""  # what came before it: "and", "or" or "so"
    sides: list[Side] = field(default_factory=lambda: [Side()])
    later_names: list[Name] = field(default_factory=list)  # the 'correlation' of '0.98, a strong correlation'
    directions: list[Token] = field(default_factory=list)  # before the maths: falls by 1.47
    later_directions: list[Token] = field(default_factory=list)  # after it: 1.47 less
    may_be_aside: bool = False  # its value may only describe something: the 4 of 't for 4 df is 2.776'

    @property
    def maths(self) -> list[Expression]:
        return [side.maths for side in self.sides if side.maths]

    @property
    def names(self) -> list[Name]:
        return [one for side in self.sides for one in side.names]

    @property
    def has_value(self) -> bool:
        """'m = 0.61' has one, and 'y = 2x' has not."""
        return any(maths.value for maths in self.maths)

    @property
    def is_complete(self) -> bool:
        return bool(self.maths) or sum(bool(side.names) for side in self.sides) > 1


@dataclass
class Answer:
    clauses: list[Clause] = field(default_factory=lambda: [Clause()])
    scale: int | None = None  # of a scale word that follows no maths: 'in thousands, 53.6'
    signs: list[Token] = field(default_factory=list)  # what is said of the sign: 'a negative correlation'
    has_per: bool = False
    has_unit: bool = False
    doubt: str = ""


def parse(cursor: Cursor) -> Answer:
    return _Parser(cursor).parse()


class _Parser:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._answer = cursor, Answer()
        self._brackets: list[bool] = []  # for each open bracket, whether it holds a clause of its own

    @property
    def _clause(self) -> Clause:
        return self._answer.clauses[-1]

    @property
    def _side(self) -> Side:
        return self._clause.sides[-1]

    def parse(self) -> Answer:
        cursor, answer = self._cursor, self._answer
        while cursor.peek() is not END:
            self._next()
        if len(answer.clauses) > 1 and not self._clause.is_complete:  # it only says more of the one before
            last = answer.clauses.pop()
            if last.separator == "or":
                raise Unreadable("two-values")
            self._clause.later_names += last.names
            answer.signs += last.directions
        keys = [token.key for token in cursor.tokens]
        is_bracketed = keys[::2] == ["(", ")"] and len(keys) == 3 and cursor.tokens[1].is_numeral
        answer.doubt = cursor.doubt or ("brackets" if is_bracketed else "")  # as accountants write a negative
        return answer

    def _next(self) -> None:
        cursor, token = self._cursor, self._cursor.peek()
        is_own_word = token.has(Role.VARIABLE) and cursor.peek(1).has(Role.LINK)
        if remarks.remark(cursor):
            return
        if remarks.rise_in_predictor(cursor):
            self._answer.has_per = True
        elif measures.starts_per(cursor) and not is_own_word:
            measures.per(cursor)
            self._answer.has_per = True
        elif token.has(Role.SEPARATOR):
            is_first = cursor.peek(-1) is END or cursor.peek(-1).has(Role.LINK, Role.SEPARATOR)
            if is_first and token.key in ".," and cursor.peek(1).is_whole:  # '. 61' may be 0.61
                raise Unreadable("two-ways")
            self._separate(cursor.take().meaning(Role.SEPARATOR))
        elif token.has(Role.LINK):
            cursor.take()
            self._clause.sides.append(Side())
        elif self._side.maths and measures.is_measure(cursor) and not self._is_only_wording():
            self._measure()
        elif token.has(Role.DIRECTION) and not is_own_word:
            self._direction()
        elif token.has(Role.MARGIN) and self._side.maths and cursor.peek(1).is_numeral and not cursor.wants_line:
            cursor.take()
            if expression(cursor).value is None:
                raise Unreadable("not-a-number")
        elif token.has(Role.MARGIN) and cursor.context.is_uncertainty and self._opens_a_value():
            cursor.take()
        elif not self._side.maths and (height := point(cursor)):
            self._side.maths = height
            self._brackets.append(False)
        else:
            self._maths_or_wording()

    def _opens_a_value(self) -> bool:
        """The ± of '± 0.28' or 'SE = ± 0.28', but not that of '2.2, ± 0.28'."""
        return self._cursor.peek(1).is_numeral and not any(clause.maths for clause in self._answer.clauses)

    def _is_only_wording(self) -> bool:
        """The 'points' of '0.98 for these points', which is no unit."""
        return self._cursor.peek().has(Role.FILLER) and self._cursor.peek(-1).has(Role.FILLER)

    def _maths_or_wording(self) -> None:
        cursor, token = self._cursor, self._cursor.peek()
        is_measure = measures.is_measure(cursor) and not cursor.peek(1).is_numeral and not token.is_letter
        if is_measure and measures.scale_of(cursor, token) is not None:
            self._measure()
        elif starts_expression(cursor):
            self._maths()
        elif token.key in ("(", ")"):
            self._bracket()
        elif token.has(Role.SIGN):
            self._answer.signs.append(cursor.take())
        elif token.is_letter and not token.is_spaced and cursor.peek(-1).is_numeral and not token.has(Role.UNIT):
            raise Unreadable("not-a-number")
        elif token.has(Role.FILLER) or token.key.startswith(".."):
            cursor.take()
        elif token.has(Role.UNIT):
            self._loose_unit()
        elif token.shape is Shape.WORD:
            raise Unreadable("words", token.text)
        else:
            raise Unreadable("not-maths")

    def _separate(self, separator: str) -> None:
        if self._clause.is_complete:
            self._answer.clauses.append(Clause(separator))
        elif separator == "or" and (self._clause.names or len(self._answer.clauses) == 1):
            raise Unreadable("two-values")
        elif self._clause.separator != "or":
            self._clause.separator = separator

    def _bracket(self) -> None:
        cursor = self._cursor
        if cursor.peek().key == "(":
            self._brackets.append(any(token.is_numeral or token.has(Role.LINK) for token in cursor.bracketed()))
            is_a_clause = self._brackets[-1]
        elif self._brackets:
            is_a_clause = self._brackets.pop()
        else:
            raise Unreadable("not-maths")
        cursor.take()
        if is_a_clause:
            self._separate("so")

    def _measure(self) -> None:
        cursor, side, answer = self._cursor, self._side, self._answer
        scale = measures.scale_of(cursor, cursor.peek())
        if scale is None:
            measures.take_unit(cursor)
            answer.has_unit = True
            return
        cursor.take()
        if side.maths:
            side.scale = (side.scale or 0) + scale
        else:
            answer.scale = scale + (answer.scale or 0) * cursor.peek(-2).has(Role.SCALE)

    def _loose_unit(self) -> None:
        """A unit that follows no value may be the story's, as in 'this month', or else must be the answer's."""
        context = self._cursor.context
        if (context.story_units | context.heading_units).isdisjoint(self._cursor.peek().senses[Role.UNIT]):
            self._measure()
        else:
            self._cursor.take()

    def _direction(self) -> None:
        token, clause = self._cursor.take(), self._clause
        (clause.later_directions if clause.maths else clause.directions).append(token)
        if token.has(Role.VARIABLE):  # where y is a loss, 'a loss of 12' may be 12
            self._cursor.doubt = "two-ways"

    def _maths(self) -> None:
        cursor, start = self._cursor, self._cursor.place
        if self._side.maths and (stated_by := self._starts_clause()):
            self._clause.may_be_aside |= stated_by is Role.LINK and len(self._clause.sides) == 1
            self._separate("so")
        before, clause, side = cursor.peek(-1), self._clause, self._side
        maths = expression(cursor, follows_link=len(clause.sides) > 1 or bool(side.names))
        if lone := maths.lone_name:
            is_stated = cursor.peek().has(Role.LINK) or cursor.peek().is_numeral
            is_bare_summary = lone.key in (Role.TOTAL.value, Role.MEAN.value) and not is_stated
            if not is_bare_summary or lone.quantities & cursor.context.asked:  # 'in total' names nothing
                (clause.later_names if side.maths else side.names).append(lone)
            return
        if side.maths:
            if cursor.tokens[start].key != "(":
                raise Unreadable("two-values")
            clause.sides.append(side := Side())
        is_dash = maths.tokens[0].key == "-" and maths.tokens[1].is_spaced
        if is_dash and before.shape is Shape.WORD and not before.has(Role.LINK):
            cursor.doubt = "dash"
        side.maths = maths
        clause.may_be_aside |= len(clause.sides) == 1 and not clause.directions and self._follows_when(start)
        self._answer.has_unit |= any(token.has(Role.UNIT) for token in maths.tokens)

    def _follows_when(self, place: int) -> bool:
        """Whether the wording just before this place has a word such as 'for' or 'at'."""
        wording = takewhile(lambda token: token.has(Role.FILLER), reversed(self._cursor.tokens[:place]))
        return any(token.has(Role.WHEN) for token in wording)

    def _starts_clause(self) -> Role | None:
        """LINK for 'b = 3', and NUMBER for 'b 3'."""
        cursor, start = self._cursor, self._cursor.place
        if not starts_name(cursor):
            return None
        name(cursor)
        ahead = cursor.count(Role.FILLER)
        has_link = cursor.peek(ahead).has(Role.LINK)
        has_number = cursor.peek(ahead + (cursor.peek().key == "-")).is_numeral
        cursor.place = start
        return Role.LINK if has_link else Role.NUMBER if has_number else None
