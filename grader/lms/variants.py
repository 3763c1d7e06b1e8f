"""Variants of each problem, broken into the single numbers, choices and essays that an LMS can ask for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.documents.plots import plot
from grader.documents.publishing import Publisher
from grader.documents.rendering import Renderer
from grader.documents.solution import Maths, Result, Step, worked_solution
from grader.documents.views import ProblemView, Viewer
from grader.errors import InputError
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.marking.examiner import Examiner
from grader.marking.feedback import precision_rule
from grader.marking.intervals import Interval, intervals
from grader.maths import exact, printing
from grader.maths.dialects import MATHML, Dialect
from grader.maths.exact import Exact
from grader.maths.formula import Quantity
from grader.maths.precision import Precision
from grader.problems.kind import Line
from grader.problems.problem import Part, Problem
from grader.problems.wording import fill, plain
from grader.progress import Progress
from grader.setting.issuing import new_assignment
from grader.setting.setter import Setter
from grader.setting.spec import Spec

DEFAULT_VARIANTS = 20
MAX_VARIANTS = 1000
MAX_QUESTIONS = 10_000


class Gap(NamedTuple):
    """One thing to type or choose."""

    quantity: Quantity | None  # None for an essay, which the teacher marks
    part: Part
    prompt: str
    lead: Maths
    points: float

    @property
    def name(self) -> str:
        return self.quantity.name if self.quantity else self.part.quantity


class Variant(NamedTuple):
    problem: Problem
    view: ProblemView
    gaps: list[Gap]
    intervals: Mapping[str, list[Interval]] = {}  # for each number, by its gap's name


def _intervals(assignment: Assignment, asked: tuple[Problem, Sequence[str]]) -> dict[str, list[Interval]]:
    problem, names = asked
    examiner = Examiner(problem, assignment.policy, assignment.bank.vocabulary)
    return {name: intervals(examiner, problem.method.quantities[name]) for name in names}


class QuestionBank:
    """What the writers share. With no `count`, a writer may keep fewer variants than the default."""

    def __init__(self, spec: Spec, count: int | None, seed: str | None, progress: Progress) -> None:
        self.count, self.is_count_chosen = DEFAULT_VARIANTS if count is None else count, count is not None
        if not 1 <= self.count <= MAX_VARIANTS or self.count * len(spec.recipes) > MAX_QUESTIONS:
            raise InputError(f"the limit is 1 to {MAX_VARIANTS:,} variants, and {MAX_QUESTIONS:,} questions in all.")
        self.notes: list[str] = []
        if spec.policy.precision.is_exact:
            spec = spec._replace(policy=spec.policy._replace(precision=Precision()))
            self.note("A decimal cannot always be exact, so these questions use the default precision.")
        self._spec, self._progress = spec, progress
        self.assignment: Assignment = new_assignment(spec, seed)
        self.publisher, self._renderer = Publisher(self.assignment), Renderer(spec.bank)
        wording = spec.bank.wording
        self.rule = f"{wording['sheet']['decimals-only']} {precision_rule(spec.policy, wording, decimals_only=True)}"

    def note(self, text: str) -> None:
        """Tell the teacher, once."""
        if text not in self.notes:
            self.notes.append(text)

    def leave_out(self, problem: Problem, part: Part, why: str) -> None:
        self.note(f"Problem {problem.number}, '{part.quantity}', is left out: {why}.")

    def nothing_to_export(self) -> InputError:
        return InputError(" ".join(["there is nothing here that this LMS can ask.", *self.notes]))

    def problems(self, dialect: Dialect = MATHML) -> Iterator[tuple[str, list[Variant]]]:
        """Each problem's name and variants. The teacher's own data has one variant."""
        assignment = self.assignment
        setter, viewer = Setter(self._spec, assignment.seed), Viewer(assignment, dialect)
        for number, recipe in enumerate(self._spec.recipes, 1):
            problems = setter.variants(number, self.count, self._progress)
            variants = [Variant(one, viewer.question(one), self._gaps(one, dialect)) for one in problems]
            yield f"{number:02} {assignment.bank.entry(recipe.kind).title}", variants

    def steps(self, problem: Problem, parts: Sequence[Part], dialect: Dialect = MATHML) -> list[Step]:
        """The working for these parts. A choice is given by its words alone, since an LMS shows no letters."""
        phrases, precision = self.assignment.bank.phrases(problem), self.assignment.policy.precision
        chosen = {p.label: Result([], p.label, p.lettered_options[p.answer]) for p in parts if p.options}
        steps = worked_solution(problem._replace(parts=tuple(parts)), problem.working(), phrases, precision, dialect)
        return [step._replace(results=[chosen.get(one.label, one) for one in step.results]) for step in steps]

    def drawing(self, problem: Problem) -> str:
        """The solution's plot as SVG, if it has one."""
        drawn = plot(problem, problem.working())
        return self._renderer.svg(drawn) if drawn else ""

    def question(self, variant: Variant, gaps: Sequence[Gap], marker: str = "") -> str:
        """As HTML, with `marker` where each gap goes."""
        values = {"problem": variant.view, "lms_rule": self.rule, "gaps": gaps, "marker": marker}
        return self.publisher.page("lms/question.html", **values)

    def solution(self, steps: Sequence[Step], picture: str, is_plain: bool = False) -> str:
        values = {"problem": {"steps": steps}, "picture": picture, "is_plain": is_plain, "plain": plain}
        return self.publisher.page("lms/solution.html", **values)

    def _gaps(self, problem: Problem, dialect: Dialect) -> list[Gap]:
        """A line is asked for as its slope and intercept, unless they are parts already."""
        words = self.assignment.bank.wording["sheet"]
        forms = [(part, type_of(problem, part).gaps()) for part in problem.parts]
        asked_alone = {gap.quantity for _, form in forms for gap in form if not gap.word}
        gaps = []
        for part, form in forms:
            entry = type_of(problem, part).input
            if entry is Input.LINES:
                gaps.append(Gap(None, part, part.prompt, Maths(), part.points))
                self.note(f"Problem {problem.number}, '{part.quantity}', is an essay question, for you to mark there.")
            elif not form:
                why = "has no grid to draw on" if entry is Input.GRID else "cannot mark an equation"
                self.leave_out(problem, part, f"an LMS {why}")
            elif all(gap.word and gap.quantity in asked_alone for gap in form):
                self.leave_out(problem, part, "its numbers are asked for already")
            for quantity, word in form:
                lead = Maths(printing.symbol(f"{quantity.symbol} =", dialect) if quantity.symbol else "")
                if not word:
                    gaps.append(Gap(quantity, part, part.prompt, lead, part.points))
                elif quantity not in asked_alone:
                    key, _, value = word.partition(" ")  # "gap-entry 2" is worded as "entry 2"
                    prompt = f"{part.prompt}: {fill(words[key], {'value': value})}"
                    share, is_line = part.points / len(form), isinstance(problem.method.named[part.quantity], Line)
                    gaps.append(Gap(quantity, part, prompt, lead, ceil(share) if is_line else share))
        return gaps

    def with_intervals(self, variants: Sequence[Variant]) -> list[Variant]:
        """Asking the marker for these is most of an export's work."""
        asked = [(v.problem, [gap.name for gap in v.gaps if gap.quantity and not gap.part.options]) for v in variants]
        found = self._progress.map(partial(_intervals, self.assignment), asked, "Finding the answers to accept")
        return [variant._replace(intervals=own) for variant, own in zip(variants, found, strict=True)]


def by_gap(name: str, variants: Sequence[Variant]) -> dict[str, list[tuple[Variant, Gap]]]:
    """For questions that ask one thing each: {"01 Line (a): slope": [each variant, with that gap], ...}."""
    groups: dict[tuple[str, str], list[tuple[Variant, Gap]]] = {}
    for variant in variants:
        for gap in variant.gaps:
            groups.setdefault((gap.part.label, gap.name), []).append((variant, gap))
    return {f"{name} ({label[-1]}): {asked}": group for (label, asked), group in groups.items()}


def decimal(value: Exact) -> str:
    return exact.decimal_text(value, exact.decimal_places(value, 60) or 0)
