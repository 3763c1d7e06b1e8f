"""One student's sheet for a draft, with each fault beside its problem. The work for one page is bounded."""

import logging
from time import thread_time
from typing import Any, NamedTuple

from django.core.cache import cache

from grader.documents.views import ProblemView, Viewer
from grader.errors import InputError
from grader.maths.dialects import MATHML
from grader.problems import kinds
from grader.problems.dice import OutOfTime
from grader.setting.issuing import new_assignment
from grader.setting.recipe import kind_name
from grader.setting.setter import Setter
from grader.setting.spec import Spec, with_problem, without_problems
from grader.web.builder.draft import PASTED, Draft, Table
from grader.web.builder.forms import part_labels
from grader.web.builder.pasting import read_pasted
from grader.web.builder.words import BANK, reworded
from grader.web.pages import digest

SECONDS_FOR_A_PROBLEM = 2.0  # of the processor's time
SECONDS_FOR_A_PAGE = 1.5  # after which no more problems are begun
_KEPT_FOR = 3600
_SLOW = "Numbers for this problem take too long to find for a preview. Try fewer parts, or another story."


class Shown(NamedTuple):
    """What one [[problems]] table gives."""

    views: tuple[tuple[ProblemView, ProblemView], ...] = ()  # each as it is asked, and solved
    fault: str = ""
    advice: str = ""
    is_waiting: bool = False


class Preview(NamedTuple):
    heading: dict[str, Any]
    fault: str  # in the keys for the whole paper
    problems: list[Shown]

    @property
    def has_faults(self) -> bool:
        return bool(self.fault) or any(problem.fault for problem in self.problems)


def refuse_bank(source: Table) -> None:
    if "bank" in source:
        raise InputError(
            "a bank folder works only on the command line. Issue the papers there, then publish them here."
        )


def _with_table(spec: Spec, draft: Draft, place: int) -> Spec:
    table = draft.problems[place]
    if PASTED in table and (whole := draft.whole(place)):
        read_pasted(str(table[PASTED]), kinds.load(kind_name(whole)))
    return with_problem(spec, table, f"problem {place + 1}")


def _set(setter: Setter, viewer: Viewer, number: int) -> Shown:
    try:
        problem = setter.problem(number, "preview")
        return Shown(((viewer.question(problem), viewer.solved(problem)),))
    except InputError as error:
        return Shown(fault=str(error))
    except OutOfTime:
        return Shown(advice=_SLOW)
    except Exception:  # the draft is stored, so an error page would shut the teacher out of their own work
        logging.getLogger(__name__).exception("A problem could not be previewed")
        return Shown(fault="this problem could not be set. That is our fault, not yours. Change it or remove it.")


def preview(draft: Draft, seed: str) -> Preview:
    try:
        if draft.text_fault:
            raise InputError(draft.text_fault)
        refuse_bank(draft.source)
        spec = without_problems(draft.source, BANK)
    except InputError as error:
        return Preview({}, reworded(str(error)), [Shown()] * len(draft.problems))
    shown, places = [Shown()] * len(draft.problems), list[int]()
    for place in range(len(draft.problems)):
        try:
            spec = _with_table(spec, draft, place)
            places += [place] * (len(spec.recipes) - len(places))
        except InputError as error:
            shown[place] = Shown(fault=str(error))
    setter, viewer = Setter(spec, seed, seconds=SECONDS_FOR_A_PROBLEM), Viewer(new_assignment(spec, seed), MATHML)
    paper = {key: value for key, value in draft.source.items() if key not in ("title", "instructions", "problems")}
    end = thread_time() + SECONDS_FOR_A_PAGE
    for number, place in sorted(enumerate(places, 1), key=lambda pair: pair[1] != draft.editing):
        if shown[place].fault or shown[place].advice:  # then its copies would fare no better
            continue
        key = "preview-" + digest((seed, number, paper, draft.problems[place], setter.story(number)))
        if (one := cache.get(key)) is None and thread_time() < end:
            cache.set(key, one := _set(setter, viewer, number), _KEPT_FOR)
        before, one = shown[place], one or Shown(is_waiting=True)
        shown[place] = Shown(
            before.views + one.views,
            before.fault or one.fault,
            before.advice or one.advice,
            before.is_waiting or one.is_waiting,
        )
    for place, one in enumerate(shown):
        if one.fault and not draft.is_text_view:
            shown[place] = one._replace(fault=reworded(one.fault, part_labels(draft.whole(place) or {})))
    return Preview(viewer.heading, "", shown)
