"""The problem bank: the built-in wording and stories, with a teacher's own laid over them."""

import json
from collections.abc import Mapping
from functools import cache, cached_property, reduce
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from grader.answers.vocabulary import Vocabulary, check_vocabulary
from grader.errors import InputError, located, unknown
from grader.problems import kinds
from grader.problems.kind import DIFFICULTIES
from grader.problems.problem import Problem
from grader.problems.settings import Settings, read_toml
from grader.problems.stories import SHAPES, Story, read_story

Phrases = Mapping[str, Mapping[str, str]]  # section, then key

# The sections of wording.toml that a kind's own file can add to.
KIND_SECTIONS = ("words", "prompts", "units", "options", "notes", "hints", "mistakes")
_ENTRY_KEYS = ("title", "summary", "rank", "text", "ask", "stories", "size", "grid", "points", *KIND_SECTIONS)


class Entry(NamedTuple):
    """A kind's bank file."""

    title: str
    summary: str
    rank: int  # its place in lists of kinds
    text: str
    ask: tuple[str, ...]
    shape: str  # of the stories that suit it
    size: Mapping[str, int]  # the number of points at each difficulty that it has
    grid: bool
    points: Mapping[str, Any]
    phrases: Phrases


def built_in_folder() -> Path:
    return Path(str(files("grader.problem_bank")))


@cache
def _built_in(name: str) -> dict[str, Any]:
    return read_toml(built_in_folder() / name)


@cache
def _built_in_wording() -> dict[str, Any]:
    """A teacher's one wording.toml lies over all of these."""
    blocks = (_built_in(f"blocks/{path.name}") for path in sorted((built_in_folder() / "blocks").glob("*.toml")))
    return reduce(_merged, blocks, _built_in("wording.toml"))


@cache
def _built_in_vocabulary() -> Vocabulary:
    return Vocabulary(lambda: [_built_in("vocabulary.toml")])


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = {**base[key], **value} if both_tables else value
    return merged


class Bank:
    """`own` is a teacher's folder, by file name. It is frozen into the papers that use it."""

    def __init__(self, own: Mapping[str, Any] | None = None) -> None:
        self.own = own or {}
        self._entries: dict[str, Entry] = {}

    def __reduce__(self) -> tuple[type["Bank"], tuple[Mapping[str, Any]]]:
        """Another process needs only the teacher's files."""
        return Bank, (self.own,)

    @classmethod
    def from_folder(cls, folder: Path) -> "Bank":
        if not folder.is_dir():
            raise InputError(f"{folder}: there is no such bank folder.")
        own: dict[str, Any] = {}
        for pattern in ("wording.toml", "vocabulary.toml", "kinds/*.toml", "stories*.toml", "stories/*.toml"):
            for path in sorted(folder.glob(pattern)):
                table = json.loads(json.dumps(read_toml(path), default=str))  # as stored, with no place for dates
                if pattern.startswith("kinds") and path.stem not in kinds.names() and "kind" not in table:
                    advice = 'For a kind of your own, say what it builds on: kind = "line".'
                    raise InputError(f"{path}: {unknown('kind', path.stem, kinds.names())} {advice}")
                own[path.relative_to(folder).as_posix()] = table
        for path in sorted(folder.glob("templates/**/*.*")):
            try:
                own[path.relative_to(folder).as_posix()] = path.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                raise InputError(f"{path}: a template must be UTF-8 text.") from None
        if not own:
            raise InputError(f"{folder}: it has no wording.toml, vocabulary.toml, stories/, kinds/ or templates/.")
        with located("vocabulary.toml"):
            check_vocabulary(own.get("vocabulary.toml", {}))
        return cls(own)

    @cached_property
    def wording(self) -> Phrases:
        built_in, own = _built_in_wording(), self.own.get("wording.toml", {})
        with located("wording.toml"):
            for section, phrases in Settings(own, built_in).table.items():
                with located(f"[{section}]"):
                    _check_phrases(Settings(phrases, built_in[section]))
        return _merged(built_in, own)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        own = self.own.get("vocabulary.toml")
        if not own:
            return _built_in_vocabulary()
        with located("vocabulary.toml"):
            check_vocabulary(own)
        return Vocabulary(lambda: [_built_in("vocabulary.toml"), own])

    @property
    def templates(self) -> dict[str, str]:
        return {
            name.removeprefix("templates/"): source
            for name, source in self.own.items()
            if name.startswith("templates/")
        }

    def entry(self, kind: str) -> Entry:
        if kind not in self._entries:
            kinds.load(kind)
            name, wording = f"kinds/{kind}.toml", self.wording
            with located(name):
                own = Settings(self.own.get(name, {}), _ENTRY_KEYS).table
                self._entries[kind] = _entry(Settings(_merged(_built_in(name), own), _ENTRY_KEYS), wording)
        return self._entries[kind]

    @property
    def own_kinds(self) -> dict[str, Mapping[str, Any]]:
        """The teacher's named kinds: each is the keys of a problem."""
        named = {
            name.removeprefix("kinds/").removesuffix(".toml"): table
            for name, table in self.own.items()
            if name.startswith("kinds/")
        }
        return {name: table for name, table in named.items() if name not in (*kinds.names(), kinds.OWN_TABLE)}

    def phrases(self, problem: Problem) -> Phrases:
        return with_own_phrases(self.entry(problem.kind).phrases, problem)

    def place_of(self, kind: str, section: str, key: str) -> str:
        """The file and key that a kind's phrase comes from."""
        name = f"kinds/{kind}.toml"
        is_in_kind = not section or any(
            key in file.get(section, {}) for file in (self.own.get(name, {}), _built_in(name))
        )
        return f"{name if is_in_kind else 'wording.toml'}: {f'[{section}] ' if section else ''}{key}"

    @cached_property
    def story_files(self) -> dict[str, Mapping[str, Any]]:
        paths = sorted((built_in_folder() / "stories").glob("*.toml"))
        built_in = {f"built-in stories/{path.name}": _built_in(f"stories/{path.name}") for path in paths}
        return built_in | {name: tables for name, tables in self.own.items() if name.startswith("stories")}

    @cached_property
    def stories(self) -> dict[str, Story]:
        stories = {}
        for file, tables in self.story_files.items():
            for name, table in tables.items():
                with located(f"{file}: [{name}]"):
                    stories[name] = read_story(name, table)
        return stories

    def stories_for(self, kind: str, wanted: tuple[str, ...] = ()) -> list[Story]:
        """The stories that suit a kind, narrowed to the names or fields that are wanted."""
        shape = self.entry(kind).shape
        names = {*self.stories, *(story.field for story in self.stories.values())} - {""}
        for name in wanted:
            if name not in names:
                raise unknown("story", name, sorted(names))
        shapes = {shape, "linear", "plain"} if wanted and shape in ("linear", "plain") else {shape}
        suitable = [story for story in self.stories.values() if story.shape in shapes]
        return [story for story in suitable if not wanted or story.name in wanted or story.field in wanted]


def with_own_phrases(phrases: Phrases, problem: Problem) -> Phrases:
    """With the hints and messages of the teacher's own parts."""
    parts = problem.extras.parts
    messages = {code: text for part in parts for code, (_, text) in zip(part.mistake_codes, part.mistakes, strict=True)}
    return _merged(phrases, {"mistakes": messages, "hints": {p.name: p.hint for p in parts}}) if parts else phrases


def _check_phrases(phrases: Settings) -> None:
    for key in phrases.table:
        phrases.get(key, "")


def _entry(settings: Settings, wording: Phrases) -> Entry:
    own = {section: settings.get(section, dict[str, str]()) for section in KIND_SECTIONS}
    for section, phrases in own.items():
        with located(f"[{section}]"):
            _check_phrases(Settings(phrases, phrases))
    with located("[size]"):
        sizes = Settings(settings.get("size", {}), DIFFICULTIES)
        size = {difficulty: sizes.whole(difficulty, 0, 2, 40) for difficulty in sizes.table}
    return Entry(
        settings.get("title", ""),
        settings.get("summary", ""),
        settings.get("rank", 100),
        settings.get("text", wording["sheet"]["question"]),
        settings.names("ask"),
        settings.one_of("stories", SHAPES),
        size,
        settings.get("grid", False),
        settings.get("points", {}),
        _merged(wording, own),
    )
