"""Sets problems: draws fair data, and works out the exact key."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from grader.errors import InputError, located
from grader.marking.fairness import Fairness, Unfair
from grader.marking.keys import Keys, marked_quantities, work_out_keys
from grader.marking.standard import counts_things
from grader.maths import exact
from grader.maths.formula import Working
from grader.problems.dice import Dice
from grader.problems.kind import Method, Setup, components
from grader.problems.points import BY_HAND
from grader.problems.problem import Data, Problem, data_of, fingerprint_of, givens_of
from grader.problems.stories import Story
from grader.progress import Progress
from grader.setting.candidates import MOST_MISSES, Candidate, Candidates, no_fit
from grader.setting.phrasing import Phraser, headings_of, reworded
from grader.setting.recipe import Recipe
from grader.setting.spec import Spec
from grader.setting.supplying import with_needs

_MOST_REJECTIONS = 1000  # for a kind's usual parts
_MOST_FOR_ANY_PARTS = 150  # some mixtures of parts are never fair, and each draw of them is slow to judge
_MOST_CROWDED = 60  # rejections, in significant figures, before the sheet may say how many places to carry
_MOST_WITH_CARRY = 500  # and before a dropped point may meet a route all the same
_MOST_DIGITS = 20  # before or after the point, in a key
_MOST_REPEATS = 200  # a very large class can use up the tidy problems of a story


class Order(NamedTuple):
    """Problems to set for one paper or variant, by number. Order((1, 2), ("007",)) is two for the student 007."""

    numbers: Sequence[int]
    whose: tuple[object, ...]


class _Proposal(NamedTuple):
    """A problem, with what its search relied on. It stands unless an earlier problem has changed that since."""

    number: int
    problem: Problem
    tried: Sequence[str] = ()  # fingerprints
    lowered_before: Fairness | None = None
    lowered_after: Fairness | None = None


class Setter:
    """Sets the problems of one spec. `taken` are the fingerprints of problems not to set again.

    With `seconds`, the search for any one problem's numbers raises OutOfTime after that much of the processor's time.
    """

    def __init__(self, spec: Spec, seed: str, taken: Iterable[str] = (), seconds: float | None = None) -> None:
        self._spec, self._seed, self._seconds = spec, seed, seconds
        self._taken = set(taken)
        self._fixed: dict[int, Problem] = {}
        self._stories: dict[int, Story] = {}
        self._candidates: dict[int, Candidates] = {}
        # The fairness of problems for which no draw told every mistake apart, as at a coarse precision.
        self.lowered: dict[int, Fairness] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Another process makes its own formulas."""
        return self.__dict__ | {"_candidates": {}}

    def problem(self, number: int, *whose: object) -> Problem:
        """The problem with this number, drawn from the seed and `whose`. It repeats none that was set before."""
        return self._kept(self._proposal(number, whose))

    def problems(self, orders: Sequence[Order], progress: Progress, description: str) -> Iterator[tuple[Problem, ...]]:
        """What `problem` would give for each order in turn, though other cores may draw them all at once."""
        for order in orders[:1]:  # alone, since it may lower a problem's fairness, which spares the rest a long search
            yield tuple(self.problem(number, *order.whose) for number in order.numbers)
        for order, proposals in zip(orders[1:], progress.map(self._proposals, orders[1:], description), strict=True):
            yield tuple(
                self._kept(proposal) if self._stands(proposal) else self.problem(proposal.number, *order.whose)
                for proposal in proposals
            )

    def variants(self, number: int, count: int, progress: Progress) -> list[Problem]:
        """For an export. The teacher's own data has only one."""
        places = range(1 if self._spec.recipes[number - 1].fixed else count)
        orders = [Order((number,), ("variant", place + 1)) for place in places]
        return [problem for (problem,) in self.problems(orders, progress, f"Problem {number}")]

    def _proposals(self, order: Order) -> list[_Proposal]:
        return [self._proposal(number, order.whose) for number in order.numbers]

    def _proposal(self, number: int, whose: tuple[object, ...]) -> _Proposal:
        recipe = self._spec.recipes[number - 1]
        with located(recipe.place):
            if recipe.fixed is None:
                dice = Dice(self._seed, *whose, number)
                if self._seconds is not None:
                    dice.limit_to(self._seconds)
                return self._drawn(number, recipe, dice)
            if number not in self._fixed:
                self._fixed[number] = self._own(number, recipe, recipe.fixed)
            return _Proposal(number, self._fixed[number])

    def _stands(self, proposal: _Proposal) -> bool:
        return self._taken.isdisjoint(proposal.tried) and self.lowered.get(proposal.number) == proposal.lowered_before

    def _kept(self, proposal: _Proposal) -> Problem:
        self._taken.update(proposal.tried[-1:])
        if proposal.lowered_after is not None:
            self.lowered[proposal.number] = proposal.lowered_after
        return proposal.problem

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

    def _drawn(self, number: int, recipe: Recipe, dice: Dice) -> _Proposal:
        if number not in self._candidates:
            self._candidates[number] = Candidates(recipe, self.story(number))
        story, repeats, rejections, faults = reworded(self.story(number), recipe.own_words), 0, 0, 0
        patience = _MOST_REJECTIONS if recipe.ask == self._spec.bank.entry(recipe.kind).ask else _MOST_FOR_ANY_PARTS
        lowered, tried = self.lowered.get(number), []
        for candidate in self._candidates[number].drawn(dice):
            data = data_of(candidate.setup)
            fingerprint = fingerprint_of(data)
            if fingerprint in self._taken and (repeats := repeats + 1) < _MOST_REPEATS:
                continue
            tried.append(fingerprint)
            # In significant figures, so many routes can end near the key that some dropped point must meet one.
            is_crowded = self._spec.policy.precision.decimals is None and rejections >= _MOST_CROWDED
            usual = Fairness.POINTS_SHOW if is_crowded and rejections >= _MOST_WITH_CARRY else Fairness.ALL_SHOW
            fairness = usual if lowered is None else lowered
            try:
                keys = self._fair_keys(recipe, story, candidate, data, fairness, is_crowded)
            except Unfair:
                if (rejections := rejections + 1) % patience == 0:
                    lowered = Fairness(min(fairness, Fairness.POINTS_SHOW) - 1)
            except InputError:
                if (faults := faults + 1) == MOST_MISSES:
                    raise
            except ArithmeticError:
                pass
            else:
                problem = self._worded(number, recipe, story, candidate.setup, data, candidate.working, keys, dice)
                return _Proposal(number, problem, tried, self.lowered.get(number), lowered)
        raise no_fit(recipe, story)

    def _fair_keys(
        self, recipe: Recipe, story: Story, candidate: Candidate, data: Data, fairness: Fairness, is_crowded: bool
    ) -> Keys:
        _, method, working = candidate
        if recipe.own_parts:
            _check_answers(recipe, method, working)
        if fairness != Fairness.ANY and recipe.difficulty == "easy" and not _is_tidy(method, recipe, working):
            raise Unfair
        return self._keys(recipe, story, method, data, working, fairness, is_crowded)

    def _keys(
        self,
        recipe: Recipe,
        story: Story,
        method: Method,
        data: Data,
        working: Working,
        fairness: Fairness,
        is_crowded: bool = False,
    ) -> Keys:
        headings = headings_of(story)
        counts = [name for name in headings if counts_things(name, headings, data, self._spec.bank.vocabulary)]
        return work_out_keys(method, working, recipe.ask, self._spec.policy, counts, fairness, is_crowded)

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
