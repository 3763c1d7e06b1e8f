"""Draws believable data for a recipe. The setter then keeps the first draw that is fair."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from grader.errors import InputError
from grader.maths.formula import Working
from grader.problems import kinds
from grader.problems.dice import Dice
from grader.problems.kind import Brief, Choice, Look, Method, Setup
from grader.problems.problem import data_of, givens_of
from grader.problems.stories import Story
from grader.setting.recipe import Recipe
from grader.setting.supplying import places_for, with_drawn_needs

_MOST_DRAWS = 20_000
_MOST_EMPTY_DRAWS = 2000  # before a story that has never given a problem is taken not to fit
MOST_MISSES = 150  # before the last wish is given up

# How far points stray, for the parts that need more than usual. Near r = 1, every mistake would round alike.
_SCATTER = {"r": (0.45, 0.45), "r2": (0.45, 0.45), "p": (0.4, 0.9)}
_TIGHT_OR_LOOSE = (0.15, 1.4)

# So that no option is right for most of a class, each student's dice pick the group of options that is to hold a
# choice's right one. They are by the choice's name, such as {"strength": (0, 1)}.
Wishes = Mapping[str, Sequence[int]]


class Candidate(NamedTuple):
    setup: Setup
    method: Method
    working: Working


class Candidates:
    def __init__(self, recipe: Recipe, story: Story) -> None:
        self._recipe, self._kind = recipe, kinds.load(recipe.kind)
        self._brief = Brief(story, recipe.difficulty, recipe.size, recipe.options)

    @cached_property
    def _choices(self) -> list[Choice]:
        """Those among the parts, going by the method of a sample draw."""
        recipe, dice = self._recipe, Dice("sample")
        setup = next(filter(None, (self._kind.draw(dice, self._brief) for _ in range(_MOST_EMPTY_DRAWS))), None)
        if setup is None:
            raise no_fit(recipe, self._brief.story)
        named = recipe.method(setup).named
        choices = [asked for name in recipe.ask if isinstance(asked := named[name], Choice)]
        for choice in choices:
            if recipe.size < choice.fewest_points:
                raise InputError(f"'{choice.name}' needs a 'size' of {choice.fewest_points} or more to show in a plot.")
        return choices

    @cached_property
    def _scatter(self) -> tuple[float, float] | None:
        if any(choice.follows_scatter for choice in self._choices):
            return _TIGHT_OR_LOOSE
        return max((_SCATTER[name] for name in self._recipe.ask if name in _SCATTER), default=None)

    def drawn(self, dice: Dice) -> Iterator[Candidate]:
        """After many misses the last wish is given up; and once none is left, so is `Method.wants`."""
        recipe, choices = self._recipe, self._choices
        wishes = [(choice.name, dice.choice(choice.balanced)) for choice in choices if choice.balanced]
        places, misses, doubts = places_for(recipe, dice), 0, 0
        for _ in range(_MOST_DRAWS):
            left = len(wishes) - misses // MOST_MISSES
            kept = dict(wishes[: max(0, left)])
            if (drawn := self._kind.draw(dice, self._brief_for(kept, dice))) is None:
                continue
            method = recipe.method(drawn)
            try:
                if (setup := with_drawn_needs(drawn, recipe, method, self._brief.story, places, dice)) is None:
                    continue
                working = Working(givens_of(data_of(setup)) if self._kind.placeholder else setup.data)
                candidate = Candidate(setup, method, working)
                if left >= 0 and not self._is_as_wished(candidate, kept):
                    misses += 1
                elif self._is_clear(candidate):
                    doubts = 0
                    yield candidate
                else:
                    misses, doubts = misses + 1, doubts + 1
            except ArithmeticError:
                continue
            if doubts > MOST_MISSES * (len(wishes) + 2):
                names = " and ".join(f"'{choice.name}'" for choice in choices if choice.clarity)
                raise InputError(
                    f"no random plot gives a clear answer to {names}. "
                    "Ask each in a problem of its own, or choose a larger 'size' or another story."
                )

    def _brief_for(self, wishes: Wishes, dice: Dice) -> Brief:
        brief = self._brief
        looks = [
            one.looks[one.balanced.index(wishes[one.name])] if one.name in wishes else dice.choice(one.looks)
            for one in self._choices
            if one.looks
        ]
        if looks:  # one part may settle the pattern, and another r
            pattern = next((look.pattern for look in looks if look.pattern), "")
            sizes = [look.r for look in sorted(looks, key=lambda look: look.pattern) if look.r]
            brief = brief._replace(look=Look(pattern, sizes[0] if sizes else None))
        return brief._replace(scatter=dice.between(*self._scatter)) if self._scatter else brief

    def _is_as_wished(self, candidate: Candidate, wishes: Wishes) -> bool:
        _, method, working = candidate
        wants = (want for name, want in method.wants if name in self._recipe.ask)
        is_granted = all(working[method.quantities[name]] in right for name, right in wishes.items())
        return is_granted and all(want.evaluate(working) > 0 for want in wants)

    def _is_clear(self, candidate: Candidate) -> bool:
        """Whether each choice has one plainly right option."""
        asked = (candidate.method.named[choice.name] for choice in self._choices)
        return all(one.is_clear(candidate.working) for one in asked if isinstance(one, Choice))


def no_fit(recipe: Recipe, story: Story) -> InputError:
    return InputError(
        f"no {recipe.difficulty} '{recipe.kind}' problem with {recipe.size} points fits the story "
        f"'{story.name}'. Widen its ranges, or change 'size' or 'difficulty'."
    )
