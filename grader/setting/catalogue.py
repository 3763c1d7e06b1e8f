"""The kinds of problem as users choose among them."""

from functools import cache
from typing import NamedTuple

from grader.problems import kinds
from grader.problems.bank import Bank
from grader.problems.blocks.pictures import PlotChoice
from grader.problems.dice import Dice
from grader.problems.kind import Brief, Style
from grader.setting.own_data import data_keys
from grader.setting.supplying import USUAL


class Listing(NamedTuple):
    name: str
    title: str
    summary: str
    difficulties: list[str]
    ask: list[str]  # the default parts
    quantities: list[str]  # all that can be asked
    own_data: list[str]  # the spec keys for a teacher's own data
    options: dict[str, list[str]]
    by_eye: list[str]  # of the quantities, those read from a plot, which cannot all be clear in the same one


def _listing(name: str, bank: Bank) -> Listing:
    kind, entry = kinds.load(name), bank.entry(name)
    brief = Brief(bank.stories_for(name)[0], "medium", entry.size["medium"], kind.usual_options)
    dice = Dice("catalogue")
    while (setup := kind.draw(dice, brief)) is None:
        continue
    method = kinds.method(name, *Style(), setup.variant)
    givens = {*setup.data, *setup.spare, *USUAL, "at", "observed"}
    quantities = [quantity for quantity in method.named if method.givens_for(quantity) <= givens]
    options = {key: list(filter(None, values)) for key, values in kind.options.items()}
    own_data = [*data_keys(kind), *(["at"] if method.basis or "at" in kind.numbers else [])]
    by_eye = [quantity for quantity in quantities if isinstance(method.named[quantity], PlotChoice)]
    sizes, ask = list(entry.size), list(entry.ask)
    return Listing(name, entry.title, entry.summary, sizes, ask, quantities, own_data, options, by_eye)


@cache
def catalogue() -> list[Listing]:
    """In the order in which a course meets them."""
    bank = Bank()
    return [_listing(name, bank) for name in sorted(kinds.names(), key=lambda name: bank.entry(name).rank)]
