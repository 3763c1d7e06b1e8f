"""Judges one number at a time, in the light of what the student has written so far."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from grader.answers import Vocabulary
from grader.marking.diagnosis import named_mistake, spells_out
from grader.marking.habits import UNROUNDED, Habit, coarse_habits, finer_roundings
from grader.marking.policy import CORRECT, FOLLOW_THROUGH, IMPRECISE, INCORRECT, RIGHT_METHOD, Policy, Status
from grader.marking.routes import Routes, gap_to, is_close
from grader.marking.script import Answer, Finding, Script
from grader.marking.slips import Slip, Slips
from grader.marking.standard import Standard, counts_things
from grader.marking.trails import Trail
from grader.maths import exact
from grader.maths.calculator import Rounding, calculating, calculator_working, entered, read_off, rounder
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Stage, Value, Working
from grader.maths.precision import Number, Precision
from grader.problems.kind import Choice, Method
from grader.problems.problem import Problem

_MOST_ALIKE = 4  # unrounded values that are kept for one answer


def carrying(problem_carry: int | None, policy: Policy) -> Precision | None:
    """The precision to which students may round on the way, or None if they may not."""
    if not policy.accepts_early_rounding:
        return None
    return Precision(problem_carry, None) if problem_carry else policy.precision


class _Question(NamedTuple):
    """One typed number, and what it should be."""

    quantity: Quantity
    typed: Number
    standard: Standard

    def reached(
        self, routes: Routes, habits: Iterable[Habit], status: Status, fits: Callable[[Habit], bool] | None = None
    ) -> Finding | None:
        """A finding with this status, if the typed number is where one of these habits ends, and that one `fits`."""
        low, high = self.standard.window(self.typed)
        for habit in habits:
            ends = [end for end in routes.ends(habit)[self.quantity] if low <= end <= high]
            accepted = self.standard.accepted(self.typed, ends) if ends else iter(())
            if (end := next(accepted, None)) is not None and (not fits or fits(habit)):
                carried = None if habit is UNROUNDED else partial(routes.carried, habit, self.quantity, end)
                return Finding(status, read_off(end), carried=carried, alike=list(islice(accepted, _MOST_ALIKE - 1)))
        return None


class Examiner:
    """Marks one student's numbers for one problem. `written` is every number that they gave for it."""

    def __init__(
        self,
        problem: Problem,
        policy: Policy,
        vocabulary: Vocabulary,
        written: Collection[tuple[Quantity, Exact]] = (),
    ) -> None:
        self._problem, self._policy, self._vocabulary = problem, policy, vocabulary
        self.script = Script(written)
        self.confirmed: dict[Quantity, str] = {}  # mistakes too near the key to name, until a later part agreed

    @cached_property
    def working(self) -> Working:
        """The right working, exactly. Most answers are settled by their key, without it."""
        return self._problem.working()

    def standard(self, quantity: Quantity) -> Standard:
        problem, column = self._problem, quantity.predicts
        is_count = bool(column) and counts_things(column, problem.headings, problem.data, self._vocabulary)
        return _standard(problem.keys[quantity.name].value, self._policy, is_count)

    @property
    def method(self) -> Method:
        return self._problem.method

    def is_new(self, quantity: Quantity) -> bool:
        return not quantity.hidden and all(answer.quantity is not quantity for answer in self.script.answers)

    def skip(self, quantities: Iterable[Quantity]) -> None:
        """Note a part left unanswered, so that its mistakes are looked for in later ones."""
        self.script.skipped += quantities

    def judge(self, quantity: Quantity, typed: Number, beside_new_work: bool = False) -> Finding:
        """`beside_new_work`: the same part has another number, which no earlier part asked for."""
        standard = self.standard(quantity)
        finding = self._finding(quantity, typed, standard, beside_new_work)
        self.script.answers.append(Answer(quantity, typed, standard, finding))
        return finding

    def try_out(self, quantity: Quantity, typed: Number) -> Finding:
        """Judge a possible reading, without taking it as the student's answer."""
        return self._finding(quantity, typed, self.standard(quantity))

    def accept(self, quantity: Quantity, typed: Number) -> Finding:
        """Record a value that is right for a reason of the caller's own."""
        standard = self.standard(quantity)
        finding = Finding(CORRECT, standard.key)
        self.script.answers.append(Answer(quantity, typed, standard, finding))
        return finding

    def _finding(self, quantity: Quantity, typed: Number, standard: Standard, beside_new_work: bool = False) -> Finding:
        """The verdicts are tried in the order of docs/marking.md."""
        if standard.accepts(typed, standard.key):
            return Finding(CORRECT, standard.key)
        key, slot = self._problem.keys[quantity.name], standard.slot(typed.value)
        is_in_reach = (
            key.reach is None
            or abs(slot - exact.units(standard.key, standard.places)) <= key.reach
            or (standard.is_count and not typed.places)
            or bool(_stand_ins(quantity))
        )
        is_rough, is_mistaken = key.may_be_rough(slot), key.may_be_mistaken(slot)
        if not (is_in_reach or is_rough or is_mistaken or self.script.bears_on(quantity)):  # most wrong answers
            right = [standard.key]
            return _coarse(typed, standard, right) or named_mistake(quantity, typed, standard, right, [])
        question = _Question(quantity, typed, standard)
        with calculating():
            if is_in_reach and not standard.is_one_figure(typed) and (finding := self._rounded_early(question)):
                return finding
            behind = self.script.behind(quantity)
            is_own = any(answer.typed.value != answer.standard.key for answer in behind)
            own = self._routes(quantity, self._wrote(behind)) if is_own else None
            if self.script.answers and (
                finding := self._restated(question, beside_new_work) or self._followed(question, behind, own)
            ):
                return finding
            right = [standard.key, *map(read_off, own.unrounded[quantity])] if own else [standard.key]
            if finding := _coarse(typed, standard, right):
                return finding
            is_shown = is_mistaken and spells_out(typed, standard, self.slips(quantity))
            if (
                (own or is_rough)
                and not is_shown
                and (finding := self._rounded_roughly(question, behind, own, is_rough))
            ):
                return finding
            return self._diagnosis(question, right, behind, is_mistaken)

    @cached_property
    def _calculator(self) -> Working:
        return calculator_working(self.working.givens)

    @cached_property
    def _carrying(self) -> Precision | None:
        return carrying(self._problem.carry, self._policy)

    @cached_property
    def _known_routes(self) -> dict[Quantity, Routes]:
        return {}

    @cached_property
    def _trails(self) -> dict[Habit, Trail]:
        return {}

    def _routes(self, quantity: Quantity, wrote: Mapping[Quantity, Sequence[Value]] = {}) -> Routes:
        if wrote:
            return Routes(self._calculator, (quantity,), wrote)
        if quantity not in self._known_routes:
            with calculating():
                self._known_routes[quantity] = Routes(self._calculator, (quantity,), trails=self._trails)
        return self._known_routes[quantity]

    def _wrote(self, behind: list[Answer]) -> dict[Quantity, list[Value]]:
        """Where the sheet asks for more places in the working, an answer may still be carried with fewer."""
        precision = self._policy.precision
        return self.script.wrote(behind, finer_roundings(precision) if self._problem.carry else ())

    def _fine_habits(self, question: _Question, routes: Routes) -> Iterator[Habit]:
        """No rounding, and then each fine habit that could end at the typed number.

        Rounding that cancels everything shows no work, so none may end at 0.
        """
        yield UNROUNDED
        quantity, typed, standard = question
        centres = routes.unrounded[quantity]
        if not (self._carrying and centres and typed.value) or isinstance(quantity, Choice):
            return
        reach, (low, high) = routes.reach(self._carrying)[quantity], standard.window(typed)
        if reach is None or any(low - reach <= centre <= high + reach for centre in centres):
            yield from routes.fine(self._carrying, quantity, partial(gap_to, low, high))

    def _rounded_early(self, question: _Question) -> Finding | None:
        """A route from the givens must also pass through each right answer that the student wrote on the way."""
        routes, behind = self._routes(question.quantity), self.script.behind(question.quantity)
        passed = [one for one in behind if one.finding.status is CORRECT and one.quantity.stage is Stage.RESULT]

        def fits(habit: Habit) -> bool:
            return all(
                standard.first_accepted(typed, self._routes(quantity).ends(habit)[quantity]) is not None
                for quantity, typed, standard, _ in passed
            )

        finding = question.reached(routes, self._fine_habits(question, routes), CORRECT, fits)
        if not finding and passed and all(one.typed.value == one.standard.key for one in behind):
            own = self._routes(question.quantity, self.script.wrote(behind))  # rounding may start from exact answers
            finding = question.reached(own, self._fine_habits(question, own), CORRECT)
        if finding or not self._problem.carry:
            return finding
        # The other unknown of a pair may have been found first, and carried as it was written.
        named, written = self._problem.method.quantities, rounder(Rounding(self._policy.precision))
        later = [q for q in _stand_ins(question.quantity) if self.script.typed_for(q.stands_for)]
        wrote = {q: [written(entered(self.standard(named[q.stands_for]).key))] for q in later}
        return question.reached(self._routes(question.quantity, wrote), [UNROUNDED], CORRECT) if later else None

    def _rounded_roughly(
        self, question: _Question, behind: list[Answer], own: Routes | None, is_indexed: bool
    ) -> Finding | None:
        """The right method with too few places kept, as in means to 1 place. Only the first loses marks."""
        quantity, typed, standard = question
        if not self._carrying or isinstance(quantity, Choice) or not typed.value or typed.places is None:
            return None
        was_rough = any(answer.finding.status is IMPRECISE for answer in self.script.answers)
        centres = own.unrounded[quantity] if own else [entered(standard.key)]
        if not was_rough and not any(is_close(entered(typed.value), centre) for centre in centres):
            # Earlier answers that showed no roughness leave little room for it here.
            if any(answer.quantity.stage is Stage.RESULT for answer in behind):
                return None
            own = None
        has_key_values = is_indexed and all(answer.finding.status is not INCORRECT for answer in behind)
        for routes in filter(None, (own, self._routes(quantity) if has_key_values else None)):
            habits = routes.distinct(coarse_habits(self._carrying, self._policy.precision))
            if finding := question.reached(routes, habits, FOLLOW_THROUGH if was_rough else IMPRECISE):
                return finding
        return None

    def _restated(self, question: _Question, beside_new_work: bool) -> Finding | None:
        """A number that repeats an earlier part, as the 1.7 of y = 1.7x + 3 repeats a slope of 1.7.

        It earns marks only beside new work or after some sign of method, so that copying a guess earns nothing.
        """
        script = self.script
        for earlier in script.answers:
            status, values = earlier.finding.status, (earlier.typed.value, earlier.finding.value)
            if (
                earlier.quantity is question.quantity
                and any(question.standard.accepts(question.typed, value) for value in values)
                and script.can_carry(earlier)
                and (beside_new_work or script.shows_method())
            ):
                return Finding(CORRECT if status is CORRECT else FOLLOW_THROUGH, earlier.finding.value)
        return None

    def _followed(self, question: _Question, behind: list[Answer], own: Routes | None) -> Finding | None:
        """The right method, applied to the student's own earlier answers or to a slip that they showed."""
        script, quantity = self.script, question.quantity
        if isinstance(quantity, Choice) and not script.shows_method():
            return None
        is_right_so_far = all(answer.finding.status is CORRECT for answer in behind)
        if own and (self._carrying or not is_right_so_far):
            status = CORRECT if is_right_so_far else FOLLOW_THROUGH
            if finding := question.reached(own, self._fine_habits(question, own), status):
                return finding
            # An answer that earned its marks may hide places that came from rounding on the way.
            wrong = [answer for answer in behind if answer.finding.status not in RIGHT_METHOD]
            if wrong and self._problem.carry and len(wrong) < len(behind):
                routes = self._routes(quantity, self._wrote(wrong))
                if finding := question.reached(routes, self._fine_habits(question, routes), status):
                    return finding
        for answer in script.answers:
            for slip in answer.finding.slips if script.can_carry(answer) else ():
                if slip.pins and not any(q.zero_removes_work and not value for q, value in slip.pins.items()):
                    routes = self._routes(quantity, {q: [v] for q, v in slip.pins.items()} | self._wrote(behind))
                    if finding := question.reached(routes, self._fine_habits(question, routes), FOLLOW_THROUGH):
                        self.confirmed[answer.quantity] = slip.code
                        return finding
        return None

    def landmarks(self, quantity: Quantity) -> set[Exact]:
        """Every value for which a first answer can be other than plain wrong: the routes' ends, and the slips."""
        routes, standard = self._routes(quantity), self.standard(quantity)
        values = {value for slip in self.slips(quantity) for value in slip.values}
        with calculating():
            if self._carrying:
                habits = (
                    *routes.fine(self._carrying, quantity, standard.gap_to_new_slot),
                    *routes.distinct(coarse_habits(self._carrying, self._policy.precision)),
                )
                values.update(end for habit in habits for end in routes.ends(habit)[quantity])
            return set(map(read_off, map(rounder(Rounding(standard.precision.in_figures, 1)), values)))

    def slips(self, quantity: Quantity) -> list[Slip]:
        """What each named mistake gives, if the answers so far are right."""
        answered = frozenset(answer.quantity for answer in self.script.answers)
        if (quantity, answered) not in self._known_slips:
            slips = Slips(self._problem.method, self._calculator, self._carrying)
            with calculating():
                self._known_slips[quantity, answered] = list(slips.of(quantity, answered))
        return self._known_slips[quantity, answered]

    @cached_property
    def _known_slips(self) -> dict[tuple[Quantity, frozenset[Quantity]], list[Slip]]:
        return {}

    def _diagnosis(self, question: _Question, right: list[Exact], behind: list[Answer], is_indexed: bool) -> Finding:
        quantity, typed, standard = question
        script = self.script
        slips: list[Slip] = []
        # The index assumes that every earlier part was answered, and with its key.
        if is_indexed or any(skipped in quantity.ancestors for skipped in script.skipped):
            slips += self.slips(quantity)
        if len(right) > 1:
            pins = {q: values[0] for q, values in self._wrote(behind).items() if values}
            answered = frozenset(answer.quantity for answer in script.answers)
            slips += Slips(self._problem.method, self._calculator.pinned(pins), self._carrying).of(quantity, answered)
        accepted = list(standard.accepted(typed, [value for slip in slips for value in slip.values]))
        matches = [slip for slip in slips if any(map(accepted.__contains__, slip.values))] if accepted else []
        finding = named_mistake(quantity, typed, standard, right, matches)
        return finding if matches else self._unrounded_by_its_pair(question, behind, finding)

    def _unrounded_by_its_pair(self, question: _Question, behind: list[Answer], finding: Finding) -> Finding:
        """Either of two unknowns may be found first, but they are marked in one order: b₁, then b₂.

        A student who slips in b₂ and finds b₁ from it loses b₁. This records the unrounded b₁ that they had,
        from which their b₂ follows exactly, so that the slip costs only one part.
        """
        quantity, typed, standard = question
        later = {q: values for q in _stand_ins(quantity) if (values := self.script.typed_for(q.stands_for))}
        ends = self._routes(quantity, self._wrote(behind) | later).unrounded[quantity] if later else ()
        value = standard.first_accepted(typed, ends)
        return finding if value is None else finding._replace(value=read_off(value))


@lru_cache(maxsize=8192)
def _standard(stored_key: str, policy: Policy, is_count: bool) -> Standard:
    key = exact.parse(stored_key)
    return Standard.of(key, policy.precision_for(key), is_count)


@cache
def _stand_ins(quantity: Quantity) -> list[Quantity]:
    """Later quantities from which some route finds this one: b₂, for the b₁ of a pair of equations."""
    return [parent for formula in quantity.formulas for parent in formula.uses if parent.stands_for]


def _coarse(typed: Number, standard: Standard, right: list[Exact]) -> Finding | None:
    """Imprecise, if the answer is one of the right values with too few places: 0.6 for 23/38."""
    for value in right:
        if standard.precision.is_coarse(typed, value):
            return Finding(IMPRECISE, value)
    return None
