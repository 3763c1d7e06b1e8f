"""How often the handwriting reader settles a right answer, and how often it credits a near miss or spoilt work.

    python benchmarks/handwriting.py STROKES.json [--quarter 0|1|2|3] [--each 24]

The file has "writers", each a map from a character to its samples, and "numerals", each with "text" and "strokes".
A sample is a list of strokes [x, y, x, y, ...], with digits 100 high and y downward.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from grader.scanning.cuttings import Handwriting
from grader.scanning.handwriting import Form, Reader, Sight
from tests.pen import CROSSINGS, Strokes, crossed_out, cutting_of, moved, written


def answers(dice: random.Random) -> tuple[str, str]:
    """A sort of answer, and one of that sort as `written` takes it."""
    sign = dice.choice(["", "", "-"])
    top, bottom = dice.randint(1, 199), dice.randint(2, 99)
    decimal = f"{dice.uniform(0, dice.choice([1, 10, 50])):.{dice.choice([2, 2, 4])}f}"
    return dice.choice(
        [
            *[("whole", f"{sign}{dice.randint(0, dice.choice([20, 500]))}")] * 3,
            *[("decimal", sign + decimal)] * 4,
            ("slashed", f"{sign}{top}/{bottom}"),
            ("stacked", f"{sign}{{{top}/{bottom}}}"),
            ("line", f"y={sign}{dice.uniform(0, 5):.2f}x{dice.choice('+-')}{dice.uniform(0, 20):.1f}"),
        ]
    )


def near_misses(text: str) -> set[str]:
    """Keys that this text just misses: by any one digit, changed, added or dropped, by its point, or by a sign."""
    places = range(len(text))
    bare = text.replace(".", "")
    misses = {text[:i] + digit + text[i + 1 :] for i in places if text[i].isdigit() for digit in "0123456789"}
    misses |= {text[:i] + text[i + 1 :] for i in places} | {text[:i] + "1" + text[i:] for i in places}
    misses |= {bare[:i] + "." + bare[i:] for i in range(1, len(bare))}
    return (misses | {"-" + text, text.replace("+", "-"), text.replace("/", "1")}) - {text}


def sample_of(hand: dict, character: str, dice: random.Random) -> Strokes:
    return [np.reshape(stroke, (-1, 2)) for stroke in dice.choice(hand[character])]


def cases(data: dict, quarter: int, each: int) -> Iterator[tuple[str, str, Strokes]]:
    spare = {c: [sample for hand in data["writers"][quarter::4] for sample in hand.get(c, [])] for c in ".-/+=xy"}
    for number, writer in list(enumerate(data["writers"]))[quarter::4]:
        dice, spoiling, font = random.Random(number), random.Random(-number), partial(sample_of, spare | writer)
        for sort, text in (answers(dice) for _ in range(each)):
            strokes, plain = written(text, dice, font), text.replace("{", "").replace("}", "")
            yield sort, plain, strokes
            if sort in ("whole", "decimal") and text[0].isdigit():  # these should not settle
                yield "crossed out", plain, crossed_out(strokes, spoiling.choice(CROSSINGS), spoiling)
                other = written(spoiling.choice("0123456789".replace(text[0], "")), spoiling, font)
                yield "written over", plain, strokes + moved(other, -6, 5)
    for numeral in data["numerals"][quarter::4]:
        yield f"real {numeral['form']}", numeral["text"], [np.reshape(s, (-1, 2)) for s in numeral["strokes"]]


def weighed(sight: Sight, key: str) -> Handwriting:
    return sight.weighed(lambda read: read.replace(",", ".") == key)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path)
    parser.add_argument(
        "--quarter", type=int, choices=range(4), default=3, help="develop on any but 3, which is held out"
    )
    parser.add_argument("--each", type=int, default=24, help="answers for each writer")
    options = parser.parse_args()
    reader, tallies = Reader(), defaultdict(Counter)
    for seed, (sort, text, strokes) in enumerate(
        cases(json.loads(options.strokes.read_text()), options.quarter, options.each)
    ):
        cutting = cutting_of(strokes, seed, shade=(20, 50, 110)[seed % 3], is_photo=seed % 2 == 1)
        form, misses = Form.LINE if sort == "line" else Form.NUMBER, near_misses(text)
        start = time.process_time()
        sight = reader.look(cutting, form, [text])
        seconds = time.process_time() - start
        likeliest, settled = weighed(sight, "").text.replace(",", "."), weighed(sight, text).is_clear
        fooled = sum(weighed(sight, miss).is_clear for miss in misses)
        tallies[sort].update(
            boxes=1, read=likeliest == text, settled=settled, misses=len(misses), fooled=fooled, seconds=seconds
        )
    for sort, tally in sorted(tallies.items()):
        print(
            f"{sort:14} {tally['boxes']:4} boxes: {tally['read'] / tally['boxes']:6.1%} read, "
            f"{tally['settled'] / tally['boxes']:6.1%} settled, "
            f"{tally['fooled']} of {tally['misses']} near misses credited, "
            f"{1000 * tally['seconds'] / tally['boxes']:.0f} ms each"
        )


if __name__ == "__main__":
    main()
