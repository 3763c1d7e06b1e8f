"""Tries out a bank: draws each entry many times, renders it, and reports faults by file and key."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from grader.classroom.assignment import FULL, Paper
from grader.documents.publishing import Publisher
from grader.errors import InputError, unknown
from grader.grading import sample
from grader.grading.record import ClassMarks
from grader.grading.standing import mark_paper
from grader.marking.fairness import Fairness
from grader.marking.feedback import precision_rule
from grader.marking.policy import Policy
from grader.maths.precision import Precision
from grader.problems import kinds
from grader.problems.bank import KIND_SECTIONS, Bank
from grader.problems.stories import Story, read_story
from grader.problems.wording import fill
from grader.progress import Progress
from grader.setting.catalogue import Listing, catalogue
from grader.setting.editing import CLASS_SIZE, faults_in
from grader.setting.issuing import issue, new_assignment
from grader.setting.recipe import MAX_PARTS
from grader.setting.setter import Setter, suits
from grader.setting.spec import MAX_PROBLEMS, read_spec

# The sections that are filled outside any one problem, and the values that every phrase of each may use.
_VALUES = {
    "notes": ("slope_letter", "intercept_letter"),
    "hints": (),
    "mistakes": (),
    "unreadable": ("word",),
    "feedback": ("value",),
    "sheet": (),
}
_NAMED = re.compile(r"\{\{ (\w+)")


class _Faults(list[str]):
    @contextmanager
    def noting(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            message = f"{place}: {error}" if place else str(error).removeprefix("problem 1: ")
            if message not in self:
                self.append(message)


def check_bank(bank: Bank, draws: int, progress: Progress) -> tuple[int, list[str]]:
    """How many problems were drawn, and what was wrong."""
    faults = _Faults()
    bank = Bank(_check_files(bank, faults))
    story_files = {name: file for file, tables in bank.story_files.items() for name in tables}
    trials: list[tuple[Listing, Story, str, int]] = []
    for listing in catalogue():
        with faults.noting():
            _check_phrases(bank, listing.name, faults)
            stories = bank.stories_for(listing.name)
            # A teacher's check tries only what their folder changes.
            chosen = [s for s in stories if story_files[s.name] in bank.own or not bank.own]
            if _is_reworded(bank, listing.name):
                _try_every_part(bank, listing, stories[0])
            trials += product([listing], chosen, bank.entry(listing.name).size, [max(3, draws // (len(chosen) or 1))])
    drawn = 0
    for listing, story, difficulty, share in progress(trials, "Drawing problems"):
        place = f"{story_files[story.name]}: [{story.name}]"
        if not any(fault.startswith(place) for fault in faults):
            with faults.noting(), _naming_story(place):
                drawn += _try_story(bank, listing, story, difficulty, share)
    for listing in progress(catalogue() if not faults else [], "Reading each kind across a class"):
        if _is_reworded(bank, listing.name, "options"):
            with faults.noting():
                drawn += _edit(bank, listing.name, faults)
    for name in bank.own_kinds if not faults else ():
        with faults.noting(f"kinds/{name}.toml"):
            drawn += _edit(bank, name, faults)
    if not faults:
        with faults.noting():
            _render_everything(bank)
    return drawn, faults


def _is_reworded(bank: Bank, kind: str, *sections: str) -> bool:
    """Whether the teacher's files bear on this kind: its own file, or these sections of the shared wording."""
    shared = bank.own.get("wording.toml", {}).keys() & (sections or ("sheet", *KIND_SECTIONS))
    return not bank.own or f"kinds/{kind}.toml" in bank.own or bool(shared)


def _try_every_part(bank: Bank, listing: Listing, story: Story) -> None:
    """For its wording alone, so any draw will do."""
    worked = [name for name in listing.quantities if name not in listing.by_eye]
    asks = [worked[start : start + MAX_PARTS] for start in range(0, len(worked), MAX_PARTS)]
    for ask in (*asks, *[["r"]] * ("r" in worked)):  # beside b_xy, r has other words
        problem = {"kind": listing.name, "story": story.name, "ask": ask}
        setter = Setter(read_spec({"problems": [problem], "early_rounding": False}, bank), "")
        setter.lowered[1] = Fairness.ANY
        setter.problem(1)


def _edit(bank: Bank, kind: str, faults: _Faults) -> int:
    spec = read_spec({"problems": [{"kind": kind}]}, bank)
    setter, is_fixed = Setter(spec, "bank check"), spec.recipes[0].fixed
    problems = [setter.problem(1, student) for student in range(1 if is_fixed else CLASS_SIZE)]
    faults += (f"kinds/{kind}.toml: {fault}" for fault in (() if is_fixed else faults_in(problems)))
    return len(problems)


def _try_story(bank: Bank, listing: Listing, story: Story, difficulty: str, draws: int) -> int:
    problem = {"kind": listing.name, "story": story.name, "difficulty": difficulty}
    spec = read_spec({"problems": [problem]}, bank)
    if difficulty == "hard" and not suits(story, spec.recipes[0]):  # it would not be chosen
        return 0
    setter, described = Setter(spec, "bank check"), f"{difficulty} '{listing.name}' problem"
    for draw in range(draws):
        paper = Paper("", sample.STUDENTS[0], (setter.problem(1, draw),))
        if setter.lowered:
            raise InputError(f"in a {described}, mistakes round to the right answer. Widen the range of y.")
        if mark_paper(paper, {part.label: part.answer for part in paper.parts}, new_assignment(spec)).missed_problems():
            raise InputError(f"the key of a {described} does not earn full marks.")
    return draws


@contextmanager
def _naming_story(place: str) -> Iterator[None]:
    """A draw that fails is the story's fault; a fault in wording already names its own file."""
    try:
        yield
    except InputError as error:
        message = str(error).removeprefix("problem 1: ")
        raise InputError(message if ".toml" in message else f"{place}: {message}") from None


def _check_files(bank: Bank, faults: _Faults) -> dict[str, object]:
    """Check each file's keys, and return the files without any story that cannot be read."""
    usable = dict(bank.own)
    for file, tables in bank.own.items():
        if file.startswith("stories"):
            usable[file] = {}
            for name, table in tables.items():
                with faults.noting(f"{file}: [{name}]"):
                    read_story(name, table)
                    usable[file][name] = table
    with faults.noting():
        wording = bank.wording
        for precision in (Precision(), Precision(2, None), Precision(None, 3), Precision(None, None)):
            with faults.noting("wording.toml: [precision]"):
                precision_rule(Policy(precision), wording)
    return usable


def _check_phrases(bank: Bank, kind: str, faults: _Faults) -> None:
    phrases, built_in = bank.entry(kind).phrases, Bank().entry(kind).phrases
    for section, names in _VALUES.items():
        for key, source in phrases[section].items() if section != "sheet" or bank.own else ():
            usual = built_in[section].get(key, "")
            if key != "question" and (source != usual or not bank.own):  # the question is tried with each problem
                with faults.noting(bank.place_of(kind, section, key)):
                    fill(source, dict.fromkeys((*names, *_NAMED.findall(usual)), "1,1"))
    for section in ("mistakes", "options"):
        for key in phrases[section].keys() - built_in[section].keys():
            faults.append(f"{bank.place_of(kind, section, key)}: {unknown('key', key, built_in[section])}")


def _render_everything(bank: Bank) -> None:
    spec = read_spec({"problems": [{"kind": name} for name in (*kinds.names(), *bank.own_kinds)][-MAX_PROBLEMS:]}, bank)
    assignment = issue(new_assignment(spec, "bank check"), {"": sample.STUDENTS[0]})
    paper = assignment.papers[0]
    marks = ClassMarks([mark_paper(paper, {part.label: "1" for part in paper.parts}, assignment)], [])
    publisher, formats = Publisher(assignment), ("html", "pdf")
    [
        *publisher.worksheets(formats),
        *publisher.keys(formats),
        *publisher.feedback(marks, formats, True, FULL),
        publisher.report(marks),
    ]
