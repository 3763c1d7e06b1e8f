"""The kinds of problem. Each module here defines KIND, and is found by its name."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from grader.errors import unknown
from grader.problems.blocks import with_blocks
from grader.problems.kind import Extras, Kind, Method, Style, Variant

OWN_TABLE = "own-table"  # the solver's method: not a kind to set, but marked and explained like one
_NO_EXTRAS = Extras()


def names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in iter_modules(__path__) if module.name != "own_table")


@cache
def load(name: str) -> Kind:
    if name != OWN_TABLE and name not in names():
        raise unknown("kind", name, names())
    kind: Kind = import_module(f"{__name__}.{name.replace('-', '_')}").KIND
    return kind


def method(name: str, notation: str, approach: str, variant: Variant, extras: Extras = _NO_EXTRAS) -> Method:
    """The kind's own method, with the blocks and the teacher's parts."""
    return _method(name, notation, approach, extras, *variant.items())


@cache
def _method(name: str, notation: str, approach: str, extras: Extras, *variant: tuple[str, object]) -> Method:
    whole = with_blocks(load(name).method(Style(notation, approach), **dict(variant)), extras)
    if not extras.parts:
        return whole
    from grader.problems.own_parts import with_own_parts  # few problems need Python's parser loaded

    return with_own_parts(whole, extras.parts)
