"""Cuts an answer that holds several numbers into pieces, each of which the one grammar then reads.

The cutting is done on the text, since the tokenizer takes the comma of (7,31) for a decimal point.
"""

import re
from collections.abc import Iterator

from grader.answers.characters import plain_characters
from grader.answers.context import Context
from grader.answers.latex import from_latex
from grader.answers.numbers import Reading, read_number
from grader.answers.roles import Role
from grader.answers.tokens import Token, scan
from grader.answers.unreadable import MAX_NESTING, Unreadable, check_length

MARGIN = re.compile(r"±|\+ ?/ ?-|\+-|\bplus(?: or |/)minus\b", re.IGNORECASE)
# The ways to part the numbers of a list, the likeliest first. A comma with no space after it may be a decimal point.
COMMAS = (re.compile(r",? +and +|, +| ,"), re.compile(r",? +and +|,"))
ROWS = re.compile(r"\s*[;\n]\s*")
LINK = re.compile(r"=+>?|:")

_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\begin\{[pb]?matrix\}|\\langle|\\\{|[⟨〈]", "("),
        (r"\\end\{[pb]?matrix\}|\\rangle|\\\}|[⟩〉]", ")"),
        (r"\\(?:leq?|lt)\b|<=|[≤⩽]", "<"),
        (r"\\(?:geq?|gt)\b|>=|[≥⩾]", ">"),
        (r"\\in\b|∈", "="),
        (r"\\top\b|⊤", "T"),
        (r"[^\S\n]*&[^\S\n]*", ", "),
        (r"\r\n?", "\n"),
    )
]


def plain(typed: str) -> str:
    """The text with one kind of bracket, and no LaTeX: '{{6,1},{1,15}}' becomes '((6,1),(1,15))'."""
    check_length(typed)
    for pattern, spelling in _SPELLINGS:
        typed = pattern.sub(spelling, typed)
    text = re.sub(r"[^\S\n]+", " ", plain_characters(from_latex(typed))).strip().removesuffix(".")
    depths = _depths(text)
    if text.count("(") != text.count(")") or min(depths, default=0) < 0:
        raise Unreadable("not-maths")
    if max(depths, default=0) > MAX_NESTING:
        raise Unreadable("too-deep")
    if not any(map(str.isdecimal, text)):
        raise Unreadable("no-value")
    return text


def _depths(text: str) -> list[int]:
    """How many brackets are round each character. A bracket is not inside itself."""
    depths, depth = [], 0
    for character in text:
        depth -= character == ")"
        depths.append(depth)
        depth += character == "("
    return depths


def outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    depths = _depths(text)
    return [match for match in pattern.finditer(text) if not depths[match.start()]]


def split(pattern: re.Pattern[str], text: str) -> list[str]:
    """Cuts at each match that is outside all brackets."""
    edges = [0, *(edge for match in outside_brackets(pattern, text) for edge in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def groups(text: str) -> Iterator[tuple[str, str, str]]:
    """What is before, inside and after each outermost pair of brackets."""
    places = [match.start() for match in outside_brackets(re.compile("[()]"), text)]
    for start, end in zip(places[::2], places[1::2], strict=True):
        yield text[:start].strip(), text[start + 1 : end].strip(), text[end + 1 :].strip()


def unbracketed(text: str) -> str:
    before, inside, after = next(groups(text), ("", text, ""))
    return text if before or after or inside == text else unbracketed(inside)


def words_of(text: str, context: Context) -> list[Token]:
    return context.lexicon.label(scan(text))


def number(piece: str, context: Context) -> Reading:
    """One of the numbers. What would be doubtful alone is refused here."""
    if MARGIN.search(piece):
        raise Unreadable("not-a-number")
    reading = read_number(piece.strip(), lambda: context, context.unit_text)
    if reading.doubt:
        raise Unreadable(reading.doubt)
    return reading


def check_wording(text: str, context: Context) -> None:
    """Refuses text that is not just a way to name what is asked for, such as 'the residuals are'."""
    for token in words_of(text, context):
        is_its_name = not context.asked.isdisjoint(token.senses.get(Role.NAME, ()))
        is_idle = token.has(Role.FILLER, Role.LINK) or token.key in context.prompt_keys
        if not is_its_name and (not is_idle or token.has(Role.REFUSED) or not token.key[0].isalpha()):
            raise Unreadable("other-name", text.strip()) if token.senses else Unreadable("unknown-word", token.text)
