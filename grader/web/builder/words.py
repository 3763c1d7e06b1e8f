"""What the builder calls a spec's keys, values and parts. Most of a kind's own go by their names."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from grader.classroom.assignment import FULL, LAYOUTS, SHORT
from grader.errors import as_sentence
from grader.problems import kinds
from grader.problems.bank import Bank
from grader.problems.kind import ALTERNATIVES, APPROACHES, DIFFICULTIES, NOTATIONS, Style
from grader.setting.spec import PAPER_SIZES
from grader.web.builder.controls import Control, as_column, as_flag, as_matrix, as_number, as_numbers

BANK = Bank()
_SIGNS = {
    "sum_x": "Σx", "sum_y": "Σy", "sum_xx": "Σx²", "sum_xy": "Σxy", "sum_yy": "Σy²", "s_xx": "Sxx", "s_xy": "Sxy",
    "s_yy": "Syy", "r2": "r²", "sse": "Sum of squared residuals", "df": "Degrees of freedom", "t_star": "Critical t",
    "b_xy": "Slope of x on y", "b_yx": "Slope of y on x", "t_r": "t for r", "r_critical": "Critical r", "ata": "AᵀA",
    "atb": "Aᵀb", "s": "Residual standard deviation, s", "t": "t for the slope", "p": "p-value", "sxx": "Sxy / Sxx",
    "reach": "Interpolation or extrapolation", "cause": "Correlation and cause",
    "distance": "What least squares minimises", "fitted": "Fitted values", "residuals": "All the residuals",
    "drawn_line": "Draw the line", "a4": "A4", "r_estimate": "Estimate r from a plot",
    "which_line": "Pick the line on a plot", "model_fit": "Read a residual plot", "outlier_point": "Spot the outlier",
    "estimate": "Estimate of x", "normal_1": "First normal equation", "normal_2": "Second normal equation",
    "conclusion": "Conclusion about the slope", "r_conclusion": "Conclusion about r",
}  # fmt: skip
_PREFIXES = {"se_": "standard error of ", "sd_": "standard deviation of ", "mean_": "mean of ", "r2_": "r² "}


def name_of(key: str) -> str:
    """Such as Standard error of slope, for se_slope."""
    if key in _SIGNS:
        return _SIGNS[key]
    words = (
        re.sub("^(se_|sd_|r2_|mean_(?=.$))", lambda match: _PREFIXES[match[0]], key).replace("_", " ").replace("-", " ")
    )
    return words.capitalize() if re.match("[a-z]{2}", words) else words


def named(values: Iterable[str]) -> dict[str, str]:
    return {value: name_of(value) for value in values if value}


def _flag(label: str, section: str) -> Control:
    return Control(label, read=as_flag, choices={"true": "Yes", "false": "No"}, section=section)


def _number(label: str, section: str, help: str = "") -> Control:
    return Control(label, help, as_number, section=section)


_PRECISIONS = {"2dp": "2 decimal places", "3dp": "3 decimal places", "3sf": "3 significant figures", "exact": "Exact"}
_SEVERAL = "For several, write 18; 46."
CONTROLS = {
    "title": Control("Title", section="top"),
    "instructions": Control("Instructions", rows=2, section="words"),
    "layout": Control("Layout", "Compact leaves no room for working.", choices=named(LAYOUTS), section="more"),
    "paper": Control("Paper size", choices=named(PAPER_SIZES), section="more"),
    "precision": Control("Precision", choices=_PRECISIONS, section="more"),
    "early_rounding": _flag("Accept early rounding", "more"),
    "solutions": _flag("Solutions on feedback sheets", "more"),
    "feedback": Control(
        "Feedback sheets", choices={SHORT: "Working only where marks were lost", FULL: "Every solution"}, section="more"
    ),
    "versions": _number("Versions", "more", "3 deals papers A, B and C. Leave it empty for different numbers for all."),
    "credit.follow_through": _number("Credit for following through", "more", "From 0 to 1. Usually 1."),
    "credit.imprecise": _number("Credit for rough rounding", "more", "From 0 to 1. Usually 0.5."),
    "notation": Control("Notation", choices={name: Style(name).line_form for name in NOTATIONS}, section="more"),
    "approach": Control("Solutions are worked by", choices=named(APPROACHES), section="more"),
    "difficulty": Control("Difficulty", choices=named(DIFFICULTIES), section="more"),
    "count": _number("How many like this", "top"),
    "size": _number("Number of random points", "more"),
    "grid": _flag("Print a grid", "more"),
    "at": Control("Value of x to use", f"For a prediction or a residual. {_SEVERAL}", as_numbers, section="at"),
    "at_y": _number("Value of y to use", "more", "For an estimate of x."),
    "observed": Control("Observed y", "For a residual off the table.", as_numbers, section="more"),
    "x_min": _number("Smallest x", "more", "Where there is no table."),
    "x_max": _number("Largest x", "more", "Where there is no table."),
    "confidence": _number("Confidence level", "more", "Usually 0.95."),
    "significance": _number("Significance level", "more", "Usually 0.05."),
    "alternative": Control("Alternative hypothesis", choices=named(ALTERNATIVES), section="more"),
    "given": Control("Students start from"),
    "text": Control("Opening sentence", rows=2, section="words"),
    "question": Control("Question", "In place of the usual one.", rows=2, section="words"),
    **{f"{c}_{word}": Control(f"{word.title()} of {c}", section="names") for c in "xy" for word in ("name", "unit")},
    "a": Control("Matrix A", "A row on each line.", as_matrix, rows=4, section="data"),
    "b": Control("Vector b", read=as_column, section="data"),
}
OWN_STORY = {
    "setting": Control("The story's opening sentence", rows=2),
    **{
        f"{letter}.{key}": Control(f"The story's {letter}: {word}", read=read)
        for letter in "xy"
        for key, word, read in (
            ("name", "name", str), ("unit", "unit", str), ("min", "least", as_number), ("max", "most", as_number),
            ("step", "step", as_number),
        )
    },
    "trend": Control("Trend", choices=named(("up", "down", "either"))),
}  # fmt: skip
OWN_PART = {
    "prompt": Control("What you ask", rows=2),
    "formula": Control("Formula", "Such as -intercept / slope. Leave it empty to mark this part by hand."),
    "answer": Control("Model answer", "For a part that you mark by hand.", rows=2),
    "symbol": Control("Symbol", section="more"),
    "unit": Control("Unit", section="more"),
    "places": _number("Decimal places asked for", "more"),
    "hint": Control("Hint", section="more"),
}
MISTAKE = {"formula": Control("A wrong formula"), "message": Control("What to tell the student")}


def stories_for(kind: str | None) -> dict[str, str]:
    """Whole fields first. Only those, for the whole paper."""
    stories = BANK.stories_for(kind, tuple(BANK.stories)) if kind else list(BANK.stories.values())
    fields = {story.field: f"Any from {story.field}" for story in stories if story.field}
    each = {s.name: f"{s.y.name.capitalize()} by {s.x.name}" for s in stories if kind and s.x.name}
    plain = {"plain": "None: bare numbers"} if any(story.name == "plain" for story in stories) else {}
    return {"": "Any that suits", **plain, **fields, **each}


@cache
def _usual_labels() -> dict[str, str]:
    controls = {**OWN_PART, "message": MISTAKE["message"], **CONTROLS}
    data = (key for name in kinds.names() for key in (*kinds.load(name).numbers, *kinds.load(name).optional))
    return {
        **named(data),
        "ask": "Parts",
        "points": "Points",
        "story": "Story",
        "min": "least",
        "max": "most",
        **{key: c.label for key, c in controls.items()},
    }


def reworded(fault: str, parts: Mapping[str, str] = {}) -> str:
    """A spec's error, with each key that it quotes called what the page calls it."""
    labels = {**_usual_labels(), **parts}
    text = re.sub(r"^(problem \d+: )+", "", fault.partition("\n")[0]).replace("'parts': part ", "your own part ")
    text = (
        re.sub(r"'story': ([xy]):", r"the story's \1:", text)
        .replace("not in 'ask'", "not ticked")
        .replace("Add it there", "Tick it or remove it")
    )
    text = re.sub(r"^(the )?part (?=')", "", text)
    text = re.sub(r"'ask' must name at least one quantity, none twice, and give", "tick at least one part, and", text)
    text = re.sub(r"'(\w+)'", lambda match: f"“{labels[match[1]]}”" if match[1] in labels else match[0], text)
    text = text.replace('3, 1.7 or "17/10"', "3, 1.7 or 17/10")
    return as_sentence(text)
