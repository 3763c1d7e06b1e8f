"""Words a problem: its text, and each part's prompt, unit, options and model answer."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from string import ascii_lowercase
from typing import Any

from grader.errors import InputError, located
from grader.marking.answer_types import answer_type
from grader.marking.policy import Policy
from grader.maths import exact
from grader.maths.formula import Working
from grader.problems.bank import Bank
from grader.problems.dice import Dice
from grader.problems.kind import Askable, Method, Setup, components, suffix_of, variant_text, wording_keys
from grader.problems.problem import Part
from grader.problems.stories import Axis, Story
from grader.problems.wording import fill
from grader.setting.recipe import Recipe
from grader.setting.supplying import row_of

_LOOSE_SPACE = re.compile(r" +(?=[ .,?)]|$)")  # left where a story has no unit


def reworded(story: Story, own: Story) -> Story:
    def axis(base: Axis, words: Axis) -> Axis:
        return base._replace(name=words.name or base.name, unit=words.unit or base.unit, one=words.one or base.one)

    if not (own.setting or any(own.x[:2]) or any(own.y[:2])):
        return story
    return story._replace(setting=own.setting or story.setting, x=axis(story.x, own.x), y=axis(story.y, own.y))


def headings_of(story: Story) -> dict[str, str]:
    return {letter: _heading(axis) for letter, axis in (("x", story.x), ("y", story.y)) if axis.name or axis.unit}


def _heading(axis: Axis) -> str:
    name = axis.name[:1].upper() + axis.name[1:]
    return f"{name} ({axis.unit})" if name and axis.unit and axis.unit not in axis.name.split() else name or axis.unit


class Phraser(Mapping[str, Any]):
    """As a mapping, it holds what wording can name: the story's words, any quantity, and the bank's [words]."""

    def __init__(
        self, bank: Bank, recipe: Recipe, story: Story, setup: Setup, method: Method, working: Working, dice: Dice
    ) -> None:
        self._bank, self._recipe, self._story, self._setup = bank, recipe, story, setup
        self._method, self._working, self._dice, self._entry = method, working, dice, bank.entry(recipe.kind)
        self._place, self._filling = 1, set[str]()
        letters, asked = recipe.style.letters, {q for name in recipe.ask for q in components(method.named[name])}
        slope = method.basis and method.basis.line.slope
        self._known: dict[str, Any] = {
            "x_name": story.x.name or "x",
            "y_name": story.y.name or "y",
            "x_unit": story.x.unit,
            "y_unit": story.y.unit,
            "x_one": story.x.one or "unit",
            "y_one": story.y.one or "unit",
            "slope_letter": letters.slope,
            "intercept_letter": letters.intercept,
            "line_form": recipe.style.line_form,
            "variant": variant_text(setup.variant),
            "ask": recipe.ask,
            "given": setup.variant.get("given", ""),
            "stated": sorted(setup.data.keys() - {quantity.name for quantity in asked}),
            "needs_slope": any(slope is quantity or slope in quantity.ancestors for quantity in asked),
            "is_coded": bool(method.basis and method.basis.time),
            "alternative": recipe.extras.alternative,
        }

    def __getitem__(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        if name == "variety":  # so that no right sentence is the same for everyone
            return self._known.setdefault(name, 1 if self._recipe.fixed else self._dice.integer(1, 5))
        if name == "trend":
            return "rises" if self._working[self._method.quantities["slope"]] > 0 else "falls"
        if name == "is_in_table":
            data, suffix = self._setup.data, suffix_of(self._place)
            row = None if self._method.shown_as == "plot" else row_of(data, data[f"at{suffix}"])
            return row is not None and data["y"][row] == data.get(f"observed{suffix}", data["y"][row])
        if name in self._entry.phrases["words"] and name not in self._filling:
            self._filling.add(name)
            try:
                return self._phrase("words", name)
            finally:
                self._filling.remove(name)
        own = name + suffix_of(self._place)
        return self._number(own if own in self._method.quantities else name)

    def _number(self, name: str) -> str:
        if name in self._setup.labels:
            return self._setup.labels[name][0]
        quantity, givens = self._method.quantities.get(name), {**self._setup.spare, **self._working.givens}
        value = self._working[quantity] if quantity and quantity.formula else givens[name]
        if isinstance(value, tuple):
            raise KeyError(name)
        return exact.readable_text(value).replace("-", "−")

    def __iter__(self) -> Iterator[str]:
        return iter({**self._known, **self._method.quantities, **self._entry.phrases["words"]})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _filled(self, source: str) -> str:
        return _LOOSE_SPACE.sub("", fill(source, self)).strip()

    def _phrase(self, section: str, key: str) -> str:
        try:
            return self._filled(self._entry.phrases[section][key] if section else self._entry.text)
        except InputError as error:
            raise InputError(f"{self._bank.place_of(self._recipe.kind, section, key)}: {error}") from None

    def _about(self, section: str, asked: Askable) -> str:
        key = next((key for key in wording_keys(asked) if key in self._entry.phrases[section]), None)
        return self._phrase(section, key) if key else ""

    def text(self, carry: int | None) -> str:
        self._place, self._known["places"] = 1, carry
        with located("'question'"):
            own = None if self._recipe.question is None else self._filled(self._recipe.question)
        sentences = self._story.setting, self._phrase("", "text") if own is None else own
        return " ".join(filter(None, (*sentences, self._phrase("sheet", "carry") if carry else "")))

    def parts(self, number: int, keys: Working, policy: Policy) -> Iterator[Part]:
        recipe = self._recipe
        for letter, name in zip(ascii_lowercase, recipe.ask, strict=False):
            asked, own = self._method.named[name], recipe.own_parts.get(name)
            answer = answer_type(asked)
            self._place, self._known["symbol"] = own.place if own else getattr(asked, "place", 1), answer.symbol
            with located(f"part '{name}'"):
                prompt, unit, model = map(self._filled, (own.prompt, own.unit, own.answer) if own else ("", "", ""))
                prompt = self._filled(recipe.prompts.get(name, "")) or prompt
            if not own:
                prompt, unit = prompt or self._about("prompts", asked), self._about("units", asked)
            options = answer.options(partial(self._phrase, "options"), self._dice)
            if (groups := getattr(asked, "balanced", ())) and not recipe.fixed and not getattr(asked, "shuffled", 0):
                possible = {keys[asked], *(place for group in groups for place in group)}  # type: ignore[index]
                options = tuple(option for option in options if option[0] in possible)
            part = Part(
                f"{number}{letter}", name, prompt, recipe.points[name], unit.removesuffix("per").strip(), options, model
            )
            longest = max((keys[q] for q in answer.quantities), key=lambda value: value.denominator, default=0)
            yield part._replace(answer=answer.written(keys, part, policy.precision_for(longest)))
