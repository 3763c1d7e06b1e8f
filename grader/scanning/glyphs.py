"""Puts blots in reading order. Points, dashes and fraction bars are known by shape and place alone."""

from collections.abc import Mapping, Sequence
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

import numpy as np

from grader.scanning.blots import Blot, joined, lean_of, pen_width

Chances = Mapping[str, float]  # such as {"1": 0.9, "7": 0.1}
UNREADABLE = "?"


class Glyph(NamedTuple):
    """One character, or several that touch."""

    blot: Blot
    height: float  # of the digits in its row
    sign: Chances | None = None  # what its shape says, if the network is not needed
    gap: float = 0.0  # before it, in heights
    lean: float = 0.0  # of the rest of its row


class Layout(NamedTuple):
    glyphs: list[Glyph]
    has_rows: bool  # there is writing above other writing, with no bar between
    bars: list[Blot]  # of stacked fractions
    ink: Blot  # all of it, with the scraps that belong to no glyph


class _Fraction(NamedTuple):
    bar: Blot
    above: list[Blot]
    below: list[Blot]


def lay_out(blots: Sequence[Blot]) -> Layout:
    """A stacked fraction comes out as its numerator, a slash and its denominator."""
    pen, rest = pen_width(blots), list(blots)
    fractions = []
    while found := _take_fraction(rest, pen):
        fraction, rest = found
        fractions.append(fraction)
    stacked = [blot for fraction in fractions for blot in (*fraction.above, *fraction.below)]
    height = _digit_height([*rest, *stacked], pen)
    bars = [fraction.bar for fraction in fractions]
    groups = [[glyph] for glyph in _row(rest, height, pen, bars)]
    places = [group[0].blot for group in groups]
    rows = [rest]
    for bar, above, below in fractions:
        top, bottom = (_spaced(_row(half, _digit_height(half, pen), pen)) for half in (above, below))
        space = Glyph(bar, height, {" ": 1})  # as in the mixed number 1 1/2
        groups.append(
            [
                space,
                *_hidden_minus(bar, joined(above + below), height),
                *_bracketed(top),
                Glyph(bar, height, {"/": 1}),
                *_bracketed(bottom),
                space,
            ]
        )
        places.append(bar)
        rows += [above, below]
    glyphs: list[Glyph] = []
    before = None
    for place, group in sorted(zip(places, groups, strict=True), key=lambda pair: pair[0].x):
        glyphs += [group[0]._replace(gap=(place.left - before.right) / height if before else 0), *group[1:]]
        before = place
    return Layout(glyphs, any(_has_rows(row, height) for row in rows), bars, joined(blots))


def in_runs(layout: Layout) -> list[Glyph]:
    """Each row as one glyph, for the network to take apart: a second opinion on where characters begin and end."""

    def is_written(glyph: Glyph) -> bool:
        return glyph.blot not in layout.bars and glyph.sign not in ({"(": 1}, {")": 1}, {UNREADABLE: 1})

    runs = []
    for is_run, neighbours in groupby(layout.glyphs, is_written):
        run = list(neighbours)
        if is_run and len(run) > 1:
            blot, tall = joined([glyph.blot for glyph in run]), [glyph.blot for glyph in run if not glyph.sign]
            run = [Glyph(blot, run[0].height, gap=run[0].gap, lean=lean_of(tall))]
        runs += run
    return runs


def _hidden_minus(bar: Blot, digits: Blot, height: float) -> list[Glyph]:
    """A bar that juts out only to the left, far or with a kink, may have a minus run into it."""
    jut = (digits.left - bar.left - abs(bar.right - digits.right)) / height
    return [Glyph(bar, height, {"": 0.55, "-": 0.45})] if jut > (0.35 if bar.bend > 0.016 else 0.75) else []


def _spaced(row: list[Glyph]) -> list[Glyph]:
    return row[:1] + [now._replace(gap=(now.blot.left - last.blot.right) / now.height) for last, now in pairwise(row)]


def _bracketed(half: list[Glyph]) -> list[Glyph]:
    """A bar holds a difference together, as in (5 - 2)/3."""
    if any(glyph.sign and "-" in glyph.sign for glyph in half[1:]):
        return [half[0]._replace(sign={"(": 1}), *half, half[-1]._replace(sign={")": 1})]
    return half


def _has_rows(row: Sequence[Blot], height: float) -> bool:
    tall = [blot for blot in row if blot.height > 0.6 * height]
    return any(a.overlap(b) > -0.5 and max(a.top, b.top) > min(a.bottom, b.bottom) for a, b in combinations(tall, 2))


def _digit_height(blots: Sequence[Blot], pen: float) -> float:
    tallest = max(blot.height for blot in blots)
    return max(3.5 * pen, float(np.median([blot.height for blot in blots if blot.height > 0.45 * tallest])))


def _is_dash(blot: Blot, pen: float) -> bool:
    is_one_stroke = max(blot.length, len(blot.xs) / pen / 1.4) < 1.3 * blot.width + 1.5 * pen
    return blot.width > 1.4 * blot.height and is_one_stroke and (blot.height < 2.8 * pen or blot.bend < 0.075)


def _take_fraction(blots: list[Blot], pen: float) -> tuple[_Fraction, list[Blot]] | None:
    """The widest bar that has writing above and below it, and the blots that are left.

    A plain dash goes before a slightly wider digit, or the foot of a 2 would pass for the bar.
    """
    for blot in sorted(blots, key=lambda blot: -blot.width * (1.5 if _is_dash(blot, pen) else 1)):
        others = [other for other in blots if other is not blot]
        if not any(o.height > 3 * pen and o.overlap(blot) > 0.5 and not blot.top < o.y < blot.bottom for o in others):
            continue
        bar = blot
        if not _is_dash(blot, pen):  # perhaps a digit touches the bar
            bar = blot.longest_line(pen, 14)
            if bar.width < 0.85 * blot.width:
                continue
            off = np.abs(blot.ys - np.polyval(np.polyfit(bar.xs, bar.ys, 1), blot.xs))
            others += [piece for piece in blot.pieces(off > pen / 2 + 1) if piece.height > 2 * pen]
        if bar.width < 2.5 * pen:  # a point
            continue
        level = np.polyfit(bar.xs, bar.ys, 1)
        within = [other for other in others if other.overlap(bar) > 0.3]
        above = [other for other in within if other.y < np.polyval(level, other.x)]
        below = [other for other in within if other not in above]
        heights = [max((other.height for other in half), default=0) for half in (above, below)]
        is_curve = bar is not blot and bar.width < 0.85 * max(heights)  # as in the tail of a 9
        if min(heights) > max(2.5 * pen, 0.3 * max(heights)) and not is_curve:
            for other in others:  # a digit that sticks out past the end of the bar
                clearance = abs(other.y - np.polyval(level, other.x))
                if (
                    other not in within
                    and other.overlap(bar) > -0.6
                    and clearance > max(other.height / 2, min(heights) / 2)
                ):
                    (above if other.y < bar.y else below).append(other)
            return _Fraction(bar, above, below), [other for other in others if other not in above + below]
    return None


def _row(blots: Sequence[Blot], height: float, pen: float, bars: Sequence[Blot] = ()) -> list[Glyph]:
    tall = [blot for blot in blots if blot.height > 0.6 * height]

    def rise(blot: Blot) -> float:
        guides = [guide for guide in (*tall, *bars) if guide is not blot] or [blot]
        nearest = sorted(guides, key=lambda guide: abs(guide.x - blot.x))[:2]
        return (float(np.mean([guide.y for guide in nearest])) - blot.y) / height

    points = {blot: sign for blot in blots if (sign := _point(blot, rise(blot), height, pen))}
    glyphs = [Glyph(blot, height, sign) for blot, sign in points.items()]
    for group in _characters({blot: rise(blot) for blot in blots if blot not in points}, height):
        blot = joined(group)
        lean = lean_of([other for other in tall if other not in group and other not in points])
        glyphs.append(Glyph(blot, height, _sign(group, rise(blot), height, pen), lean=lean))
    glyphs.sort(key=lambda glyph: glyph.blot.x)
    if len(glyphs) > 1 and glyphs[0].blot in points and glyphs[1].blot.left - glyphs[0].blot.right > 0.4 * height:
        glyphs[0] = glyphs[0]._replace(sign={"": 0.4, "-": 0.3, ".": 0.3})  # a speck, a stubby minus or a point
    if len(glyphs) > 1 and glyphs[-1].blot in points and _is_under(glyphs[-1].blot, glyphs[-2].blot, pen):
        glyphs[-1] = glyphs[-1]._replace(sign={UNREADABLE: 1})  # the dot of a question mark
    return glyphs


def _is_under(dot: Blot, stroke: Blot, pen: float) -> bool:
    """Below it and clear of it, unlike the end of a pencil stroke that has come away."""
    return dot.overlap(stroke) > 0.9 and dot.top - stroke.bottom > pen / 2


def _point(blot: Blot, rise: float, height: float, pen: float) -> Chances | None:
    """A dot, or a comma, which starts low and hangs below the line."""
    if blot.size < max(2 * pen, 0.22 * height):
        if rise < -0.2:
            return {".": 1}
        return None if rise > 0.25 or blot.width > 1.25 * blot.height else {".": 0.55, "-": 0.45}
    top = rise + blot.height / 2 / height
    is_low = top < 0 or (top < 0.15 and rise < -0.4 and blot.bend < 0.08)
    if is_low and rise < -0.2 and blot.width < max(0.33 * height, 0.9 * blot.height) and blot.height < 1.2 * height:
        return {"," if blot.height > max(blot.width, 0.3 * height) else ".": 1}
    return None


def _sign(strokes: Sequence[Blot], rise: float, height: float, pen: float) -> Chances | None:
    blot = joined(strokes)
    if len(strokes) == 2 and all(_is_dash(stroke, pen) for stroke in strokes):
        overhang = abs(strokes[0].right - strokes[1].right)
        return {"=": 0.5, "=-": 0.5} if overhang > 0.35 * height else {"=": 1}  # a minus may have run into it
    if blot.height < 0.8 * height and rise > 0.55 and not _is_dash(blot, pen):  # such as a power
        return {UNREADABLE: 1}
    if len(strokes) == 1 and (_is_dash(blot, pen) or blot.size < 0.25 * height):
        point = 0 if blot.width > 0.4 * height else 0.15 if rise > -0.2 else 0.5  # British points are raised
        return {"-": 1 - point, ".": point}
    return None


def _characters(rises: Mapping[Blot, float], height: float) -> list[list[Blot]]:
    """Gathers the strokes of each character, such as a 5 and its top, or the two bars of =."""
    groups = [[blot] for blot in rises]
    for blot, rise in rises.items():
        others = [other for other in rises if other is not blot]
        kin = [other for other in others if _kinship(blot, other, height) > 0.5]
        if not kin and rise > 0.25 and blot.height < max(0.5 * height, 0.6 * blot.width):
            kin = [
                o for o in others if o.height > 0.5 * height and o.x < blot.x and blot.left - o.right < 0.25 * height
            ]
        if kin:
            nearest = min(kin, key=lambda other: abs(other.x - blot.x))
            first, second = (next(group for group in groups if one in group) for one in (blot, nearest))
            if first is not second:
                first += second
                groups.remove(second)
    return groups


def _kinship(one: Blot, other: Blot, height: float) -> float:
    """Above 0.5 for strokes of one character. Tall neighbours may lean over each other, as in 1/2."""
    short, tall = sorted((one, other), key=lambda blot: blot.height)
    is_slash = tall.bend < 0.04 and tall.lean > 0.3 and tall.height > 1.3 * short.height > 0.6 * height
    if short.height > 0.72 * height or is_slash:
        return 0
    are_halves = short.height > 0.35 * height and tall.height < 0.72 * height  # of an x written as two c's
    return one.overlap(other) + 0.65 * are_halves
