"""The spec: what a teacher asks for, checked key by key."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from grader.classroom.assignment import FEEDBACK_LENGTHS, LAYOUTS, SHORT
from grader.errors import InputError, located
from grader.marking.policy import Policy
from grader.maths.precision import Precision
from grader.problems import kinds
from grader.problems.bank import Bank, built_in_folder
from grader.problems.kind import DIFFICULTIES
from grader.problems.settings import Settings, read_toml
from grader.setting.recipe import SHARED_KEYS, Recipe, read_recipes, read_style

DEFAULT_SPEC = "core"
DEFAULT_TITLE = "The method of least squares"
MAX_PROBLEMS = 50
MAX_OWN_KINDS = 100
MAX_VERSIONS = 26  # A to Z
PAPER_SIZES = ("a4", "letter")

SPEC_KEYS = (
    "title", "instructions", "paper", "precision", "early_rounding", "credit", "solutions", "bank", "problems", "kinds",
    "layout", "feedback", "versions", *SHARED_KEYS,
)  # fmt: skip


class Spec(NamedTuple):
    source: Mapping[str, Any]
    bank: Bank
    title: str
    instructions: str
    paper: str
    policy: Policy
    solutions: bool  # whether feedback sheets show them
    recipes: tuple[Recipe, ...]
    feedback: str = SHORT
    versions: int = 0


def ready_specs() -> dict[str, Path]:
    return {path.stem: path for path in sorted((built_in_folder() / "specs").glob("*.toml"))}


def load_spec(name: str | Path | None, changes: Mapping[str, Any] | None = None, bank: Path | None = None) -> Spec:
    """A spec file or a ready spec, with any `changes` made to its top-level keys."""
    path = Path(name or DEFAULT_SPEC)
    if name is None or not path.is_file():
        if str(path) not in ready_specs():
            raise InputError(f"{path}: there is no such file. The ready specs are {', '.join(ready_specs())}.")
        path = ready_specs()[str(path)]
    source = {**read_toml(path), **(changes or {})}
    with located(name or "the options"):
        own_folder = Settings(source, SPEC_KEYS).get("bank", "")
        folder = bank or (path.parent / own_folder if own_folder else None)
        source.pop("bank", None)
        spec = read_spec(source, Bank.from_folder(folder) if folder else Bank())
    # Some faults show only when a problem is set, and their messages should name the file too.
    return spec._replace(recipes=tuple(r._replace(place=f"{name}: {r.place}") if name else r for r in spec.recipes))


def read_spec(source: Mapping[str, Any], bank: Bank) -> Spec:
    spec = without_problems(source, bank)
    tables = Settings(source, SPEC_KEYS).get("problems", list[Any]())
    if not tables:
        raise InputError('there are no problems. Add a line [[problems]], and under it kind = "slope".')
    for position, table in enumerate(tables, 1):
        spec = with_problem(spec, table, f"problem {position}")
    return spec


def without_problems(source: Mapping[str, Any], bank: Bank) -> Spec:
    """Only the keys for the whole paper."""
    settings = Settings(source, SPEC_KEYS)
    read_style(settings)
    settings.one_of("difficulty", DIFFICULTIES)
    settings.one_of("layout", LAYOUTS)
    own_kinds = {**bank.own_kinds, **settings.get("kinds", dict[str, Any]())}
    if len(own_kinds) > MAX_OWN_KINDS:
        raise InputError(f"there can be at most {MAX_OWN_KINDS} kinds of your own.")
    for name in own_kinds.keys() & set(kinds.names()):
        raise InputError(f"[kinds.{name}]: that is the name of a built-in kind. Choose another.")
    return Spec(
        source,
        bank,
        settings.get("title", DEFAULT_TITLE),
        settings.get("instructions", ""),
        settings.one_of("paper", PAPER_SIZES),
        _policy(settings),
        settings.get("solutions", True),
        (),
        feedback=settings.one_of("feedback", FEEDBACK_LENGTHS),
        versions=settings.whole("versions", 0, 1, MAX_VERSIONS),
    )


def with_problem(spec: Spec, table: object, place: str) -> Spec:
    """With the recipes of one more [[problems]] table."""
    shared = {key: spec.source[key] for key in SHARED_KEYS if key in spec.source}
    own_kinds = {**spec.bank.own_kinds, **spec.source.get("kinds", {})}
    with located(place):
        recipes = (*spec.recipes, *read_recipes(table, shared, own_kinds, spec.bank, place, MAX_PROBLEMS))
    if len(recipes) > MAX_PROBLEMS:
        raise InputError(f"a paper can have at most {MAX_PROBLEMS} problems.")
    return spec._replace(recipes=recipes)


def _policy(settings: Settings) -> Policy:
    policy = Policy(Precision.named(settings.get("precision", "default")), settings.get("early_rounding", True))
    with located("[credit]"):
        credit = Settings(settings.get("credit", {}), ("follow_through", "imprecise"))
        shares: dict[str, Any] = {key: float(credit.number(key)) for key in credit.table}
        if not all(0 <= share <= 1 for share in shares.values()):
            raise InputError("a credit is a share of the points, from 0 to 1.")
    return policy._replace(**shares)
