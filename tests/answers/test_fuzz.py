"""Whatever is typed, the marker gives a verdict, and its echo means what was read."""

from random import Random

from support import SALES, THREE_POINTS, marked

from grader.answers.lines import Letters, read_line
from grader.answers.numbers import read_number
from grader.maths import exact

PIECES = [
    *"0123456789", *"0123456789", *"+-*/^()., =xyt%e", "0.61", "23/38", "1,000", "10^", "√", "sqrt(", "log", "ln(", "½", "²", "⁻",
    "−", "·", "'", ":", ";", "\\frac{", "}{", "}", "\\", "$", "million", " or ", " is ", "y=", "m=", "...", "\u0305", "٣", "𝟗", "①", "\n",
    "Mar", "2027-", "ŷ", "e99", "(3)", "⌟", "€", "_", "in 2020", "2dp", "\x00", "İ", "൵", "<",
]  # fmt: skip


def test_no_text_crashes_the_marker():
    draw, read = Random(7), 0
    problem = SALES | {"ask": ["slope", "line", "forecast"], "y_unit": "million dollars"}
    for _ in range(6000):
        text = "".join(draw.choices(PIECES, k=draw.choice((1, 2, 3, 4, 6, 9, 40))))
        number, line, _ = marked(problem, text, text, text)
        marked(THREE_POINTS | {"kind": "predict", "at": 9, "ask": ["reach"]}, text)
        if number.read_as and len(number.read_as) < 40:
            read += 1
            assert exact.parse(number.read_as) == read_number(number.read_as).values[0].value, text
        if line.read_as and len(line.read_as) < 40:
            assert read_line(line.read_as, Letters(variable="t")), text
    assert read > 500
