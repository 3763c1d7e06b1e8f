"""Sets problems: draws fair data, and works out the exact key."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from grader.errors import InputError, located
from grader.marking.fairness import Fairness, Unfair
from grader.marking.keys import Keys, marked_quantities, work_out_keys
from grader.marking.standard import counts_things
from grader.maths import exact
from grader.maths.formula import Working
from grader.problems import kinds
from grader.problems.dice import Dice
from grader.problems.kind import Brief, Choice, Look, Method, Setup, components
from grader.problems.points import BY_HAND
from grader.problems.problem import Data, Problem, data_of, fingerprint_of, givens_of
from grader.problems.stories import Story
from grader.setting.phrasing import Phraser, headings_of, reworded
from grader.setting.recipe import Recipe
from grader.setting.spec import Spec
from grader.setting.supplying import places_for, with_drawn_needs, with_needs

_MOST_DRAWS = 20_000
_MOST_EMPTY_DRAWS = 2000  # before a story that has never given a problem is taken not to fit
_MOST_REJECTIONS = 1000  # for a kind's usual parts
_MOST_FOR_ANY_PARTS = 150  # some mixtures of parts are never fair, and each draw of them is slow to judge
_MOST_CROWDED = 60  # rejections, in significant figures, before a dropped point may meet a route
_MOST_MISSES = 150  # before the last wish is given up
_MOST_DIGITS = 20  # before or after the point, in a key
_MOST_REPEATS = 200  # a very large class can use up the tidy problems of a story

# How far points stray, for the parts that need more than usual. Near r = 1, every mistake would round alike.
_SCATTER = {"r": (0.45, 0.45), "r2": (0.45, 0.45), "p": (0.4, 0.9)}
_TIGHT_OR_LOOSE = (0.15, 1.4)


class Setter:
    """Sets the problems of one spec. `taken` are the fingerprints of problems not to set again.

    With `seconds`, the search for any one problem's numbers raises OutOfTime after that much of the processor's time.
    """

    def __init__(self, spec: Spec, seed: str, taken: Iterable[str] = (), seconds: float | None = None) -> None:
        self._spec, self._seed, self._seconds = spec, seed, seconds
        self._taken = set(taken)
        self._fixed: dict[int, Problem] = {}
        self._stories: dict[int, Story] = {}
        self._samples: dict[int, Method] = {}
        # The fairness of problems for which no draw told every mistake apart, as at a coarse precision.
        self.lowered: dict[int, Fairness] = {}

    def problem(self, number: int, *whose: object) -> Problem:
        """The problem with this number, drawn from the seed and `whose` alone."""
        recipe = self._spec.recipes[number - 1]
        with located(recipe.place):
            if recipe.fixed is None:
                dice = Dice(self._seed, *whose, number)
                if self._seconds is not None:
                    dice.limit_to(self._seconds)
                return self._drawn(number, recipe, dice)
            if number not in self._fixed:
                self._fixed[number] = self._own(number, recipe, recipe.fixed)
            return self._fixed[number]

    def story(self, number: int) -> Story:
        """The whole class shares a problem's story. Of those that suit it, it is the one used least so far."""
        for earlier in range(len(self._stories) + 1, number + 1):
            recipe = self._spec.recipes[earlier - 1]
            suitable = recipe.stories or self._spec.bank.stories_for(recipe.kind)
            roomy = [story for story in suitable if suits(story, recipe)] or suitable
            shuffled = Dice(self._seed, "story", earlier).shuffled(roomy)
            self._stories[earlier] = min(shuffled, key=list(self._stories.values()).count)
        return self._stories[number]

    def _own(self, number: int, recipe: Recipe, setup: Setup) -> Problem:
        method = recipe.method(setup)
        setup = with_needs(setup, recipe, method)
        data = data_of(setup)
        working = Working(givens_of(data))
        _check_answers(recipe, method, working)
        story = reworded(Story(), recipe.own_words)
        keys = self._keys(recipe, story, method, data, working, Fairness.ANY)
        return self._worded(number, recipe, story, setup, data, working, keys, Dice(self._seed, number))

    def _sample(self, number: int, recipe: Recipe, brief: Brief) -> Method:
        """The method of one draw, which shows what the parts will ask of the others."""
        if number not in self._samples:
            dice, draw = Dice("sample"), kinds.load(recipe.kind).draw
            setup = next(filter(None, (draw(dice, brief) for _ in range(_MOST_EMPTY_DRAWS))), None)
            if setup is None:
                raise _no_fit(recipe, brief.story)
            self._samples[number] = recipe.method(setup)
        return self._samples[number]

    def _candidates(self, number: int, recipe: Recipe, dice: Dice) -> Iterator[tuple[Setup, Method, Working]]:
        """Believable data. So that no option is right for most of a class, each choice has a wish: the group of
        options, picked by this student's dice, that is to hold the right one. After many misses a wish is given up."""
        kind, story = kinds.load(recipe.kind), self.story(number)
        brief = Brief(story, recipe.difficulty, recipe.size, recipe.options)
        sample = self._sample(number, recipe, brief)
        choices = [asked for name in recipe.ask if isinstance(asked := sample.named[name], Choice)]
        for choice in choices:
            if recipe.size < choice.fewest_points:
                raise InputError(f"'{choice.name}' needs a 'size' of {choice.fewest_points} or more to show in a plot.")
        wishes = [(choice.name, dice.choice(choice.balanced)) for choice in choices if choice.balanced]
        scatter = max((_SCATTER[name] for name in recipe.ask if name in _SCATTER), default=None)
        scatter = _TIGHT_OR_LOOSE if any(choice.follows_scatter for choice in choices) else scatter
        places, misses, doubts = places_for(recipe, dice), 0, 0
        for _ in range(_MOST_DRAWS):
            kept = dict(wishes[: max(0, len(wishes) - misses // _MOST_MISSES)])
            looks = [
                one.looks[one.balanced.index(kept[one.name])] if one.name in kept else dice.choice(one.looks)
                for one in choices
                if one.looks
            ]
            if looks:  # one part may settle the pattern, and another r
                pattern = next((look.pattern for look in looks if look.pattern), "")
                sizes = [look.r for look in sorted(looks, key=lambda look: look.pattern) if look.r]
                brief = brief._replace(look=Look(pattern, sizes[0] if sizes else None))
            drawn = kind.draw(dice, brief._replace(scatter=dice.between(*scatter)) if scatter else brief)
            if drawn is None:
                continue
            method = recipe.method(drawn)
            try:
                if (setup := with_drawn_needs(drawn, recipe, method, story, places, dice)) is None:
                    continue
                working = Working(givens_of(data_of(setup)) if kind.placeholder else setup.data)
                drawn_choices = (method.named[choice.name] for choice in choices)
                if not _is_as_wished(method, recipe, working, wishes, misses // _MOST_MISSES):
                    misses += 1
                elif all(one.is_clear(working) for one in drawn_choices if isinstance(one, Choice)):
                    doubts = 0
                    yield setup, method, working
                elif (doubts := doubts + 1) > _MOST_MISSES * (len(wishes) + 2):
                    names = " and ".join(f"'{choice.name}'" for choice in choices if choice.clarity)
                    raise InputError(
                        f"no random plot gives a clear answer to {names}. "
                        "Ask each in a problem of its own, or choose a larger 'size' or another story."
                    )
                else:
                    misses += 1
            except ArithmeticError:
                continue

    def _drawn(self, number: int, recipe: Recipe, dice: Dice) -> Problem:
        story, repeats, rejections, faults = reworded(self.story(number), recipe.own_words), 0, 0, 0
        patience = _MOST_REJECTIONS if recipe.ask == self._spec.bank.entry(recipe.kind).ask else _MOST_FOR_ANY_PARTS
        for setup, method, working in self._candidates(number, recipe, dice):
            data = data_of(setup)
            if fingerprint_of(data) in self._taken and (repeats := repeats + 1) < _MOST_REPEATS:
                continue
            # In significant figures, so many routes can end near the key that some dropped point must meet one.
            is_crowded = self._spec.policy.precision.decimals is None and rejections >= _MOST_CROWDED
            fairness = self.lowered.get(number, Fairness.POINTS_SHOW if is_crowded else Fairness.ALL_SHOW)
            try:
                if recipe.own_parts:
                    _check_answers(recipe, method, working)
                if fairness != Fairness.ANY and recipe.difficulty == "easy" and not _is_tidy(method, recipe, working):
                    raise Unfair
                keys = self._keys(recipe, story, method, data, working, fairness)
            except Unfair:
                if (rejections := rejections + 1) % patience == 0:
                    self.lowered[number] = Fairness(min(fairness, Fairness.POINTS_SHOW) - 1)
                continue
            except InputError:
                if (faults := faults + 1) == _MOST_MISSES:
                    raise
                continue
            except ArithmeticError:
                continue
            self._taken.add(fingerprint_of(data))
            return self._worded(number, recipe, story, setup, data, working, keys, dice)
        raise _no_fit(recipe, story)

    def _keys(
        self, recipe: Recipe, story: Story, method: Method, data: Data, working: Working, fairness: Fairness
    ) -> Keys:
        headings = headings_of(story)
        counts = [name for name in headings if counts_things(name, headings, data, self._spec.bank.vocabulary)]
        return work_out_keys(method, working, recipe.ask, self._spec.policy, counts, fairness)

    def _worded(
        self,
        number: int,
        recipe: Recipe,
        story: Story,
        setup: Setup,
        data: Data,
        working: Working,
        keys: Keys,
        dice: Dice,
    ) -> Problem:
        from grader.maths import symbolic

        method, exactly = recipe.method(setup), symbolic.Exactly(working)
        marked = marked_quantities(method, recipe.ask)
        phraser = Phraser(self._spec.bank, recipe, story, setup, method, working, dice)
        parts = (
            part._replace(answer=exactly.surd_text(method.named[part.quantity]) or part.answer)
            for part in phraser.parts(number, exactly, self._spec.policy)
        )
        return Problem(
            recipe.kind,
            *recipe.style,
            setup.variant,
            data,
            phraser.text(keys.carry),
            headings_of(story),
            tuple(parts),
            {q.name: keys.by_name[q.name]._replace(value=str(exactly[q])) for q in marked},
            recipe.grid and method.figure is not None and method.shown_as != "plot",
            keys.carry,
            recipe.extras_for(setup),
            setup.labels,
        )


def _no_fit(recipe: Recipe, story: Story) -> InputError:
    return InputError(
        f"no {recipe.difficulty} '{recipe.kind}' problem with {recipe.size} points fits the story "
        f"'{story.name}'. Widen its ranges, or change 'size' or 'difficulty'."
    )


def _check_answers(recipe: Recipe, method: Method, working: Working) -> None:
    for name in recipe.ask:
        try:
            values = [working[quantity] for quantity in components(method.named[name])]
        except OverflowError:
            values = [10**_MOST_DIGITS]
        except ArithmeticError as error:
            cause = "divides by zero" if isinstance(error, ZeroDivisionError) else "needs a value that does not exist"
            raise InputError(f"'{name}' has no value for this data: its formula {cause}.") from None
        if any(abs(exact.magnitude(value)) >= _MOST_DIGITS for value in values):
            raise InputError(
                f"'{name}' is too large or too small for a student to write: it has {_MOST_DIGITS} digits or more. "
                "Change the units, or count x from its first value, such as 0, 1, 2 for 2015, 2016, 2017."
            )


def _is_as_wished(
    method: Method, recipe: Recipe, working: Working, wishes: Sequence[tuple[str, Sequence[int]]], given_up: int
) -> bool:
    """Whether each choice has its wished answer, and the data meet `Method.wants`.

    The last `given_up` wishes are ignored; if that is more than all of them, so are the wants.
    """
    if given_up > len(wishes):
        return True
    is_granted = (working[method.quantities[name]] in right for name, right in islice(wishes, len(wishes) - given_up))
    return all(is_granted) and all(want.evaluate(working) > 0 for name, want in method.wants if name in recipe.ask)


def suits(story: Story, recipe: Recipe) -> bool:
    """Whether the story has enough x values, and the decimals that a hard problem needs."""
    if recipe.size > BY_HAND:
        return story.x.measured and story.y.measured
    low, high = story.x.at(recipe.difficulty).steps
    return high - low > recipe.size and (recipe.difficulty != "hard" or story.y.measured)


def _is_tidy(method: Method, recipe: Recipe, working: Working) -> bool:
    """Whether each answer is whole or a short decimal; but for roots, logarithms and the teacher's own parts."""
    keyed = marked_quantities(method, recipe.ask) if recipe.size <= BY_HAND else ()
    return all(q.may_be_irrational or q.hidden or q.is_own or 1000 % working[q].denominator == 0 for q in keyed)
