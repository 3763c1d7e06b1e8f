"""Completes a problem's data with whatever else its parts need: Σy², a value of x to predict at, a level."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from grader.errors import InputError, located
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Value, Working
from grader.problems import periods
from grader.problems.dice import Dice
from grader.problems.kind import Method, Setup, suffix_of
from grader.problems.stories import Story
from grader.setting.recipe import Recipe

USUAL = {"confidence": Fraction(95, 100)}
_FURTHEST = 3  # steps beyond the data, for an extrapolation


@lru_cache(maxsize=1024)
def _needed(method: Method, ask: tuple[str, ...]) -> list[str]:
    return sorted(frozenset[str]().union(*map(method.givens_for, ask)))


def row_of(data: Mapping[str, Value], at: Exact | None) -> int | None:
    """The one row of the table that has this x, if there is just one."""
    x = data.get("x", ())
    return int(x.index(at)) if x.count(at) == 1 and "y" in data else None


def _places(recipe: Recipe) -> list[str]:
    return ["at" + suffix_of(place) for place in range(1, recipe.extras.places + 1)]


def _labelled(setup: Setup, recipe: Recipe, data: Mapping[str, Value]) -> Setup:
    """With this data, and with a name for each quarter or month at which the line is read."""
    period = str(setup.variant.get("period", ""))
    labels = {at: (periods.label(data[at], period),) for at in _places(recipe) if at in data} if period else {}
    return setup._replace(data=data, labels={**setup.labels, **labels})


def _completed(setup: Setup, recipe: Recipe, needed: Sequence[str]) -> dict[str, Value]:
    spare = {**USUAL, **setup.spare}
    data = {**{name: spare[name] for name in needed if name in spare}, **setup.data, **recipe.stated}
    period = str(setup.variant.get("period", "year"))
    for at in recipe.stated.keys() & _places(recipe):
        with located("'at'"):
            if period != "year":
                data[at] = periods.time_of(data[at], data["x"], period)
            elif isinstance(data[at], str):
                raise InputError(f"'{data[at]}' is a quarter or a month, but this problem's x values are not.")
    for suffix in map(suffix_of, range(1, recipe.extras.places + 1)):
        if f"observed{suffix}" in needed and (row := row_of(data, data.get(f"at{suffix}"))) is not None:
            data.setdefault(f"observed{suffix}", data["y"][row])
    return data


def _check(data: Mapping[str, Value], recipe: Recipe, method: Method) -> None:
    for name in recipe.ask:
        if missing := [given for given in _needed(method, (name,)) if given not in data]:
            keys = " and ".join(f"'{key}'" for key in missing)
            why = " The table has no single point at that x." * (missing[0].startswith("observed") and "y" in data)
            raise InputError(f"'{name}' needs {keys}, which this problem does not give.{why}")


def with_needs(setup: Setup, recipe: Recipe, method: Method) -> Setup:
    """The data with what the parts need, where none of that has to be drawn. Raises InputError if any is missing."""
    data = _completed(setup, recipe, _needed(method, recipe.ask))
    _check(data, recipe, method)
    return _labelled(setup, recipe, data)


def places_for(recipe: Recipe, dice: Dice) -> list[str]:
    """Where each random `at` is to lie, such as "inside". It is chosen before the data, so no place is favoured."""
    has_residual = "residual" in recipe.ask
    return [
        "data" if has_residual and not where else dice.choice(("inside", "outside")) if where in ("", "any") else where
        for where in recipe.where
    ]


def with_drawn_needs(
    setup: Setup, recipe: Recipe, method: Method, story: Story, places: Sequence[str], dice: Dice
) -> Setup | None:
    """For random data. None if a drawn value is unusable, such as a prediction outside the story's range."""
    needed, basis = _needed(method, recipe.ask), method.basis
    if basis is None or ("at" in setup.data and not basis.time):
        if any(recipe.where) or "at" in recipe.stated:
            raise InputError(f"with random data, the kind '{recipe.kind}' chooses 'at' for itself.")
        return with_needs(setup, recipe, method)
    data = _completed(setup, recipe, needed)
    story = setup.story or story
    for place, where in enumerate(places, 1):
        at, observed = (name + suffix_of(place) for name in ("at", "observed"))
        is_asked_for = bool(recipe.where[place - 1])
        if at not in needed and not is_asked_for:
            continue
        if at not in recipe.stated and (is_asked_for or at not in data or observed in needed):
            is_forecast = basis.time and recipe.where[place - 1] in ("", "any") and where != "data"
            data[at] = _drawn_x(
                {**setup.spare, **data}, story, "outside" if is_forecast else where, dice, bool(basis.time)
            )
        others = [data[name] for k in range(1, place) if (name := "at" + suffix_of(k)) in data]
        if data[at] is None or (at not in recipe.stated and data[at] in others):
            return None
        predicted = method.quantities[("forecast" if basis.time else "prediction") + suffix_of(place)]
        value = Working({**setup.spare, **data})[predicted]
        if at not in recipe.stated and not story.y.holds(value):
            return None
        if observed in needed and observed not in recipe.stated:
            row = row_of(data, data[at])
            near = story.y.value(round(value / story.y.step) + dice.signed(1, 4))
            data[observed] = near if row is None else data["y"][row]
            if not story.y.holds(data[observed]):
                return None
    if "at_y" in needed and "at_y" not in data:
        data["at_y"] = _drawn_y({**setup.spare, **data}, method, story, dice)
        if data["at_y"] is None:
            return None
    _check(data, recipe, method)
    return _labelled(setup, recipe, data)


def _drawn_y(data: Mapping[str, Value], method: Method, story: Story, dice: Dice) -> Exact | None:
    """A y within the data but away from its mean, at which the estimate of x is believable."""
    assert method.basis and method.basis.line.through
    mean, (low, high) = Working(data)[method.basis.line.through[1]], story.y.steps
    at = story.y.value(round(mean / story.y.step) + dice.signed(2, max(2, (high - low) // 5)))
    y = data.get("y", (story.y.low, story.y.high))
    estimate = Working({**data, "at_y": at})[method.quantities["estimate"]]
    return at if min(y) < at < max(y) and at not in (0, 1, *y) and story.x.holds(estimate) else None


def _drawn_x(data: Mapping[str, Value], story: Story, where: str, dice: Dice, is_time: bool) -> Exact | None:
    """Never 1 or the mean, at which mistakes would not show."""
    low, high = story.x.steps
    x = data.get("x") or (data.get("x_min", story.x.value(low)), data.get("x_max", story.x.value(high - _FURTHEST)))
    if where == "data" and "x" in data:
        at: Exact = dice.choice(x)
    elif is_time:
        at = max(x) + (x[1] - x[0]) * dice.integer(1, _FURTHEST) if where == "outside" else dice.choice(x[1:-1])
    else:
        first, last = min(x) // story.x.step, max(x) // story.x.step
        free = [step for step in range(first + 1, min(last + 1, first + 500)) if story.x.value(step) not in x]
        at = story.x.value(last + dice.integer(1, _FURTHEST) if where == "outside" else dice.choice(free or [last]))
    mean = exact.ratio(data["sum_x"], data["n"]) if "sum_x" in data else exact.ratio(sum(x), len(x))
    return None if at in (1, data.get("mean_x", mean)) else at
