"""A small stroke font with seeded wobble, and answer boxes written in it as a scanner would see them."""

import io
import random
import re
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from grader.scanning.cuttings import PIXELS_A_POINT, Cutting
from grader.scanning.letterforms import strokes_of

Strokes = list[np.ndarray]  # each is rows of x and y. A digit runs from y = 0 down to 100
MARGIN = 4 * PIXELS_A_POINT

FONT = {  # "|" lifts the pen, and ";" is a corner
    "0": "28,0 6,18 0,55 10,92 30,100 50,80 55,40 45,8 26,0",
    "1": "4,0 0,100",
    "2": "2,22 14,3 36,2 49,22 36,55 0,100; 56,98",
    "3": "3,12 24,0 45,12 42,35 19,47; 46,57 51,80 29,100 0,90",
    "4": "30,0 0,66; 60,66|44,22 43,100",
    "5": "50,0 10,1; 5,45; 29,38 50,55 48,85 24,100 0,90",
    "6": "43,0 16,22 1,62 10,94 34,99 51,76 40,53 18,54 3,70",
    "7": "0,2 55,0; 20,100",
    "8": "45,12 26,0 6,14 13,37 42,60 50,84 27,100 3,86 11,62 39,36 45,12",
    "9": "48,14 28,0 5,12 3,36 24,47 44,34 49,10; 46,60 38,100",
    ".": "0,0 1,1",
    ",": "9,0 8,16 0,34",
    "-": "0,1 42,0",
    "+": "0,26 50,25|25,0 25,52",
    "=": "0,0 46,1|0,26 46,25",
    "/": "52,0 0,120",
    "(": "24,0 4,32 3,88 24,124",
    ")": "0,0 21,34 21,90 0,124",
    "x": "0,0 48,60|48,0 0,60",
    "y": "0,0 25,56|50,0 10,104",
    "ŷ": "0,36 25,92|50,36 10,140|8,18 25,0; 42,18",
    "t": "16,0 15,70 24,90 42,84|0,30 40,29",
    "m": "0,0 0,60; 4,16 20,0 34,14 35,60; 39,16 55,0 69,14 70,60",
    "c": "42,8 23,0 2,18 3,45 23,60 44,52",
    "k": "0,0 0,100|40,42 2,72; 44,100",
    "g": "44,8 22,0 2,16 5,42 26,46 45,22; 45,0; 44,78 26,102 2,90",
    "[": "22,0 0,0; 0,124; 22,124",
    "]": "0,0 22,0; 22,124; 0,124",
    "?": "2,20 14,2 38,2 48,22 26,50 24,72|24,99 25,100",
    "b": "0,0 0,100; 3,62 24,44 44,62 38,94 18,100 0,92",
    "a": "44,8 22,0 2,20 4,54 26,58 44,30; 45,0; 45,50 54,60",
    "A": "0,100 35,0; 70,100|13,64 58,63",
    "B": "0,0 0,100|0,0 36,3 47,24 34,43 5,48; 42,54 55,76 40,97 0,100",
    "C": "64,14 40,0 10,18 0,55 14,90 42,100 66,86",
    "D": "0,0 0,100|0,0 40,8 62,48 44,90 0,100",
}
TOPS = {".": 96, ",": 88, "x": 40, "y": 40, "ŷ": 4, "m": 40, "a": 40, "c": 40, "g": 40}  # the others are centred


def wobbly(character: str, dice: random.Random) -> Strokes:
    return strokes_of(FONT[character], np.random.default_rng(dice.getrandbits(32)), 0 if character == "." else 1.6)


def moved(strokes: Strokes, x: float, y: float) -> Strokes:
    return [stroke + np.array([x, y]) for stroke in strokes]


def width_of(strokes: Strokes) -> float:
    return float(np.concatenate(strokes)[:, 0].max())


def written(text: str, dice: random.Random, font: Callable[[str, random.Random], Strokes] = wobbly) -> Strokes:
    """Braces stack a fraction: {23/38}."""
    strokes, x = [], 0.0
    for piece in re.findall(r"\{.*?\}|.", text):
        if piece == " ":
            x += 45
            continue
        if len(piece) > 1:
            above, below = (written(half, dice, font) for half in piece[1:-1].split("/"))
            width = max(width_of(above), width_of(below)) + 24
            bar = np.array([[0, dice.uniform(45, 55)], [width, dice.uniform(45, 55)]])
            glyph = [
                *moved(above, (width - width_of(above)) / 2, -75),
                bar,
                *moved(below, (width - width_of(below)) / 2, 75),
            ]
        else:
            glyph = font(piece, dice)
            glyph = moved(glyph, 0, TOPS.get(piece, 50 - np.concatenate(glyph)[:, 1].max() / 2) + dice.uniform(-5, 5))
        strokes += moved(glyph, x, 0)
        x += width_of(glyph) + dice.uniform(14, 34)
    return strokes


def cutting_of(strokes: Strokes, seed: int = 0, shade: int = 30, is_photo: bool = False) -> Cutting:
    """A box of 190 by 32 points, copied at 200 dpi or photographed. A `shade` of 110 is pencil."""
    dice, width, height = random.Random(seed), 190 * PIXELS_A_POINT, 32 * PIXELS_A_POINT
    page = Image.new("L", (width + 2 * MARGIN, height + 2 * MARGIN), 255)
    if strokes:
        points = np.concatenate(strokes)
        low, size = points.min(0), np.maximum(np.ptp(points, axis=0), 1)
        scale = min(dice.uniform(0.10, 0.14) * PIXELS_A_POINT, 0.85 * width / size[0], 0.9 * height / size[1])
        corner = MARGIN + np.array([dice.uniform(0.1, 0.6), 0.5]) * ((width, height) - size * scale)
        pen = ImageDraw.Draw(page)
        for stroke in strokes:
            path = [tuple(point) for point in (stroke - low) * scale + corner]
            pen.line(path, fill=shade, width=4, joint="curve")
            for x, y in (path[0], path[-1]):
                pen.ellipse([x - 2.5, y - 2.5, x + 2.5, y + 2.5], fill=shade)
    scanned = page.resize([round(side * (0.85 if is_photo else 0.7)) for side in page.size], Image.LANCZOS)
    if is_photo:
        grain = np.random.default_rng(seed).normal(0, 4, scanned.size[::-1])
        dim = np.asarray(scanned.filter(ImageFilter.GaussianBlur(1))) * 0.8 + grain
        Image.fromarray(dim.clip(0, 255).astype("uint8")).save(file := io.BytesIO(), "JPEG", quality=80)
        scanned = Image.open(file).point(lambda grey: min(255, round(grey / 0.8)))
    picture = np.array(scanned.resize(page.size, Image.BILINEAR))
    return Cutting("1a", picture, picture, (MARGIN, MARGIN, width, height))


CROSSINGS = ("line", "two lines", "slant", "cross", "zigzag", "loops")


def crossed_out(strokes: Strokes, how: str, dice: random.Random) -> Strokes:
    points = np.concatenate(strokes)
    low, high = points.min(0) - (dice.uniform(10, 30), 0), points.max(0) + np.array([dice.uniform(10, 30), 0])
    turns = max(3, round((high - low)[0] / 45))
    along = np.linspace(0, 1, 20 * turns)

    def line(start: float, end: float) -> np.ndarray:
        bow = dice.uniform(-0.05, 0.05) * np.sin(np.pi * along)
        return np.stack([along, start + (end - start) * along + dice.uniform(-0.05, 0.05) + bow], 1)

    marks = {
        "line": [line(0.55, 0.45)],
        "two lines": [line(0.4, 0.33), line(0.68, 0.6)],
        "slant": [line(0.95, 0.05)],
        "cross": [line(1, 0), line(0, 1)],
        "zigzag": [np.stack([np.linspace(0, 1, 2 * turns), np.resize([0.1, 0.9], 2 * turns)], 1)],
        "loops": [np.stack([along + np.cos(6.3 * turns * along) / turns, 0.5 + 0.4 * np.sin(6.3 * turns * along)], 1)],
    }
    return [*strokes, *(low + mark * (high - low) for mark in marks[how])]
