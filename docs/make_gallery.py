"""Writes gallery.md and its pictures from the problem bank:  python docs/make_gallery.py"""

from io import BytesIO
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

import grader
from grader.problems.settings import parse_toml
from grader.setting.catalogue import Listing, catalogue

HERE = Path(__file__).parent
INTRODUCTION = """# Gallery

Each picture is a question as it is printed, under the lines of the spec that make it. Every student gets
other numbers. [Specs](specs.md) explains the keys, and lists the parts that any straight line can ask.
`python docs/make_gallery.py` writes this page.
"""
QUESTIONS = {
    "One data set, many parts": 'kind = "line"\nask = ["drawn_line", "r", "line", "prediction", "residual"]',
    "A printout": 'kind = "line"\ngiven = "printout"\nask = ["line", "t", "p", "slope_interval", "conclusion"]',
    "A test of r": 'kind = "line"\ngiven = "spreads"\nsize = 10\nask = ["r", "r_critical", "r_conclusion"]',
    "A scatter plot": 'kind = "line"\ngiven = "plot"\nask = ["r_estimate", "which_line"]',
    "A residual plot": 'kind = "line"\ngiven = "plot"\nask = ["model_fit"]',
    "Both regression lines": 'kind = "line"\ngiven = "sums"\nask = ["b_yx", "b_xy", "r", "line_x_on_y", "estimate"]',
    "Parts of your own": (
        'kind = "slope"\nparts = [\n'
        '  { name = "zero", prompt = "Where is `y = 0`?", formula = "-intercept / slope" },\n'
        '  { name = "why", prompt = "Does that make sense here? Explain." },\n]'
    ),
}
_HEADING, _FOOT = 0.153, 0.94  # shares of a page's height, between which the question lies


def coded(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def file_name(title: str) -> str:
    return "gallery/" + "-".join(title.lower().replace(",", "").split()) + ".png"


def specs() -> dict[str, tuple[str, str, str]]:
    """By title: the picture's file, the spec, and what else there is to say."""
    listings = catalogue()
    common = set(next(listing for listing in listings if listing.name == "line").quantities)
    shown = {title: (file_name(title), keys, "") for title, keys in QUESTIONS.items()}
    return shown | {one.title: (file_name(one.name), f'kind = "{one.name}"', facts(one, common)) for one in listings}


def facts(listing: Listing, common: set[str]) -> str:
    has_blocks = "slope_meaning" in listing.quantities
    others = [name for name in listing.quantities if name not in listing.ask and not (has_blocks and name in common)]
    lines = {
        "Asks": coded(listing.ask),
        "Can also ask": ", and ".join(filter(None, (coded(others), "a line's parts" * has_blocks))),
        "Your own data": coded(listing.own_data),
        **{f"`{key}`": coded(values) for key, values in listing.options.items()},
    }
    return f"{listing.summary}\n\n" + "".join(f"- {name}: {text}\n" for name, text in lines.items() if text) + "\n"


def gallery() -> str:
    return INTRODUCTION + "".join(
        f"\n## {title}\n\n{more}```toml\n[[problems]]\n{keys}\n```\n\n"
        f'<img src="{file}" width="620" alt="{title}, as printed">\n'
        for title, (file, keys, more) in specs().items()
    )


def picture(keys: str) -> bytes:
    assignment = grader.make(parse_toml(f"[[problems]]\n{keys}".encode()), 1, seed=keys)
    pdf = next(file.content for file in grader.render(assignment, "worksheets", "pdf"))
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=1.4).to_pil().convert("L")
    body = page.crop((0, round(page.height * _HEADING), page.width, round(page.height * _FOOT)))
    picture, saved = ImageOps.expand(body.crop(ImageOps.invert(body).getbbox()), 12, "white"), BytesIO()
    picture.quantize(16, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(saved, "png", optimize=True, bits=4)
    return saved.getvalue()


if __name__ == "__main__":
    (HERE / "gallery").mkdir(exist_ok=True)
    for file, keys, _ in specs().values():
        (HERE / file).write_bytes(picture(keys))
    (HERE / "gallery.md").write_text(gallery(), encoding="utf-8", newline="\n")
