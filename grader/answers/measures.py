"""The rules of the grammar for units: `measure` ('million dollars') and `per` ('for each extra hour')."""

from grader.answers.cursor import Cursor
from grader.answers.names import variables_of
from grader.answers.roles import PREDICTOR, RESPONSE, Role
from grader.answers.tokens import Shape, Token
from grader.answers.unreadable import Unreadable


def _things(token: Token) -> set[str]:
    return set(token.senses.get(Role.UNIT, ()))


def is_own_unit(cursor: Cursor, token: Token) -> bool:
    return bool(_things(token) & cursor.context.unit.above)


def _fits(cursor: Cursor, token: Token) -> bool:
    """Whether the answer can be in this unit. Where the problem gives none, any will do."""
    context = cursor.context
    if context.unit.above:
        return is_own_unit(cursor, token)
    if context.unit.scale:  # just 'thousands', so of things
        return context.vocabulary.is_count(token.text)
    if context.unit_text or context.is_rate or RESPONSE in context.asked:  # so it is not in the predictor's unit
        return not _things(token) & context.predictor_unit.above
    return not context.heading_units or bool(_things(token) & context.heading_units)


def scale_of(cursor: Cursor, token: Token) -> int | None:
    """The power of ten of 'million'. A short form such as m counts only where the answer's unit has a scale."""
    own = cursor.context.unit.scale
    if token.means(Role.SHORT_SCALE, str(own)):
        return own
    if is_own_unit(cursor, token):
        return None
    if token.has(Role.SHORT_SCALE) and own:
        return int(token.senses[Role.SHORT_SCALE][-1])
    return int(token.meaning(Role.SCALE)) if token.has(Role.SCALE) else None


def is_measure(cursor: Cursor) -> bool:
    """Whether the token, coming after a value, says what the value is in. The m of '2m' may be a name instead."""
    token = cursor.peek()
    is_a_name = token.is_letter and token.has(Role.NAME, Role.COEFFICIENT, Role.VARIABLE)
    if is_a_name and token.is_spaced and cursor.peek(1).has(Role.LINK):
        return False
    if cursor.wants_line and (PREDICTOR in variables_of(cursor, token) or token.has(Role.COEFFICIENT)):
        return cursor.context.unit.has_part(token) and not token.is_letter
    return scale_of(cursor, token) is not None or is_own_unit(cursor, token) or (token.has(Role.UNIT) and not is_a_name)


def take_unit(cursor: Cursor) -> None:
    token = cursor.take()
    if not _fits(cursor, token):
        raise Unreadable("other-unit", token.text)


def starts_per(cursor: Cursor) -> bool:
    token, after = cursor.peek(), cursor.peek(1)
    if token.has(Role.ARTICLE):  # 1.47 an hour
        word = cursor.peek(1 + cursor.count(Role.FILLER, start=1))
        follows_value = cursor.peek(-1).is_numeral or cursor.peek(-1).has(Role.UNIT, Role.SCALE)
        return (follows_value and after.has(Role.UNIT)) or (word.has(Role.UNIT) and _fits_below(cursor, word))
    if token.key == "/":  # 1.47 $/h, but not 1.47/x or Σx/n
        is_symbol = after.has(Role.NAME, Role.COEFFICIENT) or after.key in cursor.context.lexicon.letters
        is_word = PREDICTOR in variables_of(cursor, after) and not after.is_letter
        is_unit = after.has(Role.UNIT) and not (after.is_letter and is_symbol)
        return (is_word or is_unit) and not cursor.peek(2).is_numeral
    if token.key == "1" and cursor.context.is_rate and cursor.numeral_count > 1:  # 1 more hour costs 1.47
        word = cursor.peek(1 + cursor.count(Role.FILLER, Role.DIRECTION, start=1))
        return PREDICTOR in variables_of(cursor, word) and not word.is_letter and not is_own_unit(cursor, word)
    return token.has(Role.PER)


def per(cursor: Cursor) -> None:
    """Checks that this is per one of the predictor's units, or per a unit that the story mentions."""
    start, scale = cursor.place, cursor.context.unit.scale_below
    if not cursor.peek().has(Role.UNIT) and not cursor.peek().is_numeral:  # 'hourly' is its own unit
        cursor.take()
    is_named = False
    while True:
        token = cursor.peek()
        if is_named and (token.is_numeral or (token.has(Role.UNIT, Role.WHEN) and cursor.peek(1).is_numeral)):
            return
        if token.is_numeral:
            is_right = cursor.value_ahead() in (1, 10**scale)
        elif token.has(Role.SCALE) and not token.is_letter:
            is_right = token.means(Role.SCALE, str(scale))
        elif token.has(Role.UNIT, Role.VARIABLE) and _fits_below(cursor, token):
            is_right, is_named = True, not cursor.peek(1).is_numeral or not is_price(cursor)
        elif token.has(Role.FILLER) or token.means(Role.DIRECTION, "up"):
            is_right, is_named = True, is_named or token.has(Role.STEP)  # per unit
        elif token.has(Role.UNIT, Role.VARIABLE) and not is_named:
            is_right = False
        else:
            return
        cursor.take()
        if not is_right:
            raise Unreadable("other-unit", cursor.text_from(start))


def is_price(cursor: Cursor, ahead: int = 0) -> bool:
    """Whether this is a unit that comes before its number, as in $5, Rs. 5 and $-5."""
    token, after = cursor.peek(ahead), cursor.peek(ahead + 1)
    if not token.has(Role.CURRENCY):
        return False
    return after.is_numeral or (token.shape is Shape.SYMBOL and after.key == "-" and cursor.peek(ahead + 2).is_numeral)


def skip_inner(cursor: Cursor) -> None:
    """Passes the answer's own unit in the middle of a sum: 3.47 dollars + 1.47 dollars per hour × time."""
    if cursor.peek(-1).has(Role.NAME, Role.VARIABLE, Role.COEFFICIENT):
        return
    while is_measure(cursor) and cursor.context.unit.has_part(cursor.peek()):
        cursor.take()
    unit = cursor.peek(1)
    if cursor.wants_line and starts_per(cursor) and unit.has(Role.UNIT) and PREDICTOR in variables_of(cursor, unit):
        cursor.place += 2


def _fits_below(cursor: Cursor, token: Token) -> bool:
    context, things = cursor.context, _things(token)
    is_rate = context.is_rate or cursor.wants_line
    predictor_things = context.predictor_unit.above | context.predictor_unit.below
    if things & (context.unit.below | (context.story_units - predictor_things)):
        return True
    if is_rate and (things & predictor_things or PREDICTOR in variables_of(cursor, token)):
        return True
    return is_rate and bool(things) and not context.predictor.heading and not is_own_unit(cursor, token)
