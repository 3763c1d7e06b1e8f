"""Judges one value at a time, remembering what the student has written so far."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from grader.marking import slips
from grader.marking.keys import follows_a_result, precision_for
from grader.marking.policy import CORRECT, FOLLOW_THROUGH, IMPRECISE, INCORRECT, Policy
from grader.marking.routes import Route, route_to, usual_route_to
from grader.marking.slips import BILLION, Attempt, Foresight, Slip
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Quantity, Value, Working
from grader.maths.precision import Number, Precision, is_rounding
from grader.problems.kind import Choice
from grader.problems.problem import Problem

_MOST_WORKINGS = 48  # ways to combine earlier answers, each as typed or unrounded
_MOST_SHIFTED = 6  # places by which a decimal point is taken to have slipped


class Finding(NamedTuple):
    status: str
    value: Exact  # what the student probably had before rounding it
    mistake: str | None = None
    carried: Mapping[Quantity, Value] = {}  # earlier results that were rounded on the way
    slips: tuple[Slip, ...] = ()


class _Answer(NamedTuple):
    quantity: Quantity
    typed: Number
    key: Exact
    finding: Finding


class _Option(NamedTuple):
    """A value with which the student may have carried on. None works it out again, unrounded."""

    value: Exact | None
    is_faithful: bool  # as opposed to the right value after a wrong answer, which a typing slip explains


class _OwnWorking(NamedTuple):
    status: str
    working: Working
    is_faithful: bool


class Examiner:
    __slots__ = ("_answers", "_policy", "_problem", "_skipped", "_working")

    def __init__(self, problem: Problem, policy: Policy) -> None:
        self._problem, self._policy = problem, policy
        self._answers: list[_Answer] = []
        self._skipped: list[Quantity] = []
        self._working: Working | None = None

    @property
    def working(self) -> Working:
        """The right working. Most answers are settled by their key, without it."""
        if self._working is None:
            self._working = self._problem.working()
        return self._working

    def key(self, quantity: Quantity) -> Exact:
        return exact.parse(self._problem.keys[quantity.name].value)

    def skip(self, quantity: Quantity) -> None:
        """Note a part left unanswered, so that its mistakes are looked for in later ones."""
        self._skipped.append(quantity)

    def judge(self, quantity: Quantity, typed: Number) -> Finding:
        key = self.key(quantity)
        finding = self._finding(quantity, typed, key)
        self._answers.append(_Answer(quantity, typed, key, finding))
        return finding

    def try_out(self, quantity: Quantity, typed: Number) -> Finding:
        """Judge a possible reading, without taking it as the student's answer."""
        return self._finding(quantity, typed, self.key(quantity))

    def accept(self, quantity: Quantity, typed: Number) -> Finding:
        """Record a value that is right for a reason of the caller's own."""
        finding = Finding(CORRECT, self.key(quantity))
        self._answers.append(_Answer(quantity, typed, finding.value, finding))
        return finding

    def _finding(self, quantity: Quantity, typed: Number, key: Exact) -> Finding:
        precision = precision_for(key, self._policy)
        if precision.accepts(typed, key):
            return Finding(CORRECT, key)
        if self._is_within_slack(quantity, typed, key, precision) and (
            route := route_to(typed, quantity.formulas, self.working, precision)
        ):
            return Finding(CORRECT, route.value, carried=route.carried)

        own_workings = []
        for own in self._own_workings(quantity) if self._answers else ():
            if route := self._reached(quantity, typed, own, precision):
                return Finding(own.status, route.value, carried=route.carried)
            if own.is_faithful:
                own_workings.append(own.working)
        for value in (key, *(working[quantity] for working in own_workings)):
            if precision.is_coarse(typed, value):
                return Finding(IMPRECISE, value)
        return self._diagnosis(quantity, typed, key, precision, own_workings[:2])

    def _is_within_slack(self, quantity: Quantity, typed: Number, key: Exact, precision: Precision) -> bool:
        slack = self._problem.keys[quantity.name].slack
        if not slack:
            return False
        top, bottom = typed.value.as_integer_ratio()
        key_top, key_bottom = key.as_integer_ratio()
        reach = slack + 10 ** max(0, 9 - min(precision.places(key), precision.places(typed.value)))
        return bool(abs(top * key_bottom - key_top * bottom) * BILLION <= reach * bottom * key_bottom)

    def _own_workings(self, quantity: Quantity) -> Iterator[_OwnWorking]:
        """The working redone from the student's earlier answers, in each way that they may have."""
        earlier = [a for a in self._answers if a.quantity is quantity or a.quantity in quantity.ancestors]
        beliefs = [pins for answer in self._answers if answer.finding.slips for pins in self._beliefs(answer)]
        is_wrong = bool(beliefs) or any(answer.finding.status != CORRECT for answer in earlier)
        if not is_wrong and (not self._policy.accepts_early_rounding or all(map(_is_plain, earlier))):
            return
        status = FOLLOW_THROUGH if is_wrong else CORRECT
        options: dict[Quantity, list[_Option]] = {}
        for answer in earlier:
            options[answer.quantity] = list(dict.fromkeys([*_options(answer), *options.get(answer.quantity, ())]))
        for value, is_faithful in options.pop(quantity, ()):  # a line that repeats an earlier part
            if value is not None and is_faithful:
                yield _OwnWorking(status, self.working.pinned({quantity: value}), True)
        for belief in (*beliefs, {}):
            for chosen in islice(product(*options.values()), _MOST_WORKINGS):
                pins = {q: value for q, (value, _) in zip(options, chosen, strict=True) if value is not None}
                working = self.working.pinned({**belief, **pins})
                try:
                    working[quantity]
                except ArithmeticError:  # the earlier answer leaves nothing to work out
                    continue
                yield _OwnWorking(status, working, all(option.is_faithful for option in chosen))

    def _beliefs(self, answer: _Answer) -> Iterator[dict[Quantity, Value]]:
        """What a diagnosed mistake did to the quantities that the student did not type."""
        for slip in answer.finding.slips:
            if slip.origin != answer.quantity.name:
                attempt = Foresight(self._problem.method, self.working).attempt(answer.quantity, slip)
                if attempt and not any(q.zero_removes_work and not v for q, v in attempt.pins.items()):
                    yield attempt.pins

    def _reached(self, quantity: Quantity, typed: Number, own: _OwnWorking, precision: Precision) -> Route | None:
        working = own.working
        formulas = (quantity,) if quantity in working.pins else quantity.formulas
        for formula in formulas:
            try:
                if precision.accepts(typed, value := formula.evaluate(working)):
                    return Route(value, {})
            except ArithmeticError:
                continue
        if quantity in working.pins or isinstance(quantity, Choice) or not self._policy.accepts_early_rounding:
            return None
        if own.is_faithful:
            return route_to(typed, formulas, working, precision)
        return usual_route_to(typed, formulas, working, precision) if follows_a_result(quantity) else None

    def _diagnosis(
        self, quantity: Quantity, typed: Number, key: Exact, precision: Precision, own_workings: list[Working]
    ) -> Finding:
        nearby = list(slips.near(self._problem.keys[quantity.name].slips, typed.value))
        matches = [slip for slip, _ in nearby if precision.accepts(typed, slip.value)]
        if matches and matches[0].origin == quantity.name:
            return _mistaken(matches)
        if not isinstance(quantity, Choice) and (careless := _careless(typed, key, precision)):
            return careless._replace(slips=tuple(matches))
        if not matches and any(drifts for _, drifts in nearby):
            foresight = Foresight(self._problem.method, self.working)
            attempts = ((slip, foresight.attempt(quantity, slip)) for slip, drifts in nearby if drifts)
            matches = [
                slip for slip, attempt in attempts if attempt and self._leads_to(typed, attempt, precision, finer=True)
            ]
        if matches:
            return _mistaken(matches)

        # The slips that were foreseen assume that every earlier part was answered, and rightly.
        if any(skipped in quantity.ancestors for skipped in self._skipped):
            own_workings = [*own_workings, self.working]
        for working in own_workings:
            answered = frozenset(answer.quantity for answer in self._answers)
            for slip, attempt in Foresight(self._problem.method, working).slips(quantity, answered):
                if precision.accepts(typed, slip.value) or (
                    slip.origin == quantity.name
                    and follows_a_result(quantity)
                    and self._leads_to(typed, attempt, precision)
                ):
                    return _mistaken([slip])
        return Finding(INCORRECT, typed.value)

    def _leads_to(self, typed: Number, attempt: Attempt, precision: Precision, finer: bool = False) -> bool:
        early = self._policy.accepts_early_rounding
        return early and usual_route_to(typed, [attempt.formula], attempt.working, precision, finer) is not None


def _options(answer: _Answer) -> list[_Option]:
    status = answer.finding.status
    right = _Option(answer.key, status == CORRECT)
    if answer.quantity.zero_removes_work and not answer.typed.value:
        return [right]
    redone = [_Option(None, True)] if status == FOLLOW_THROUGH else []
    return [_Option(answer.typed.value, True), *redone, _Option(answer.finding.value, True), right]


def _is_plain(answer: _Answer) -> bool:
    """Whether a right answer is simply the key or its rounding, which the usual routes cover."""
    places = answer.typed.places
    return places is None or is_rounding(answer.typed.value, answer.key, places)


def _mistaken(matches: list[Slip]) -> Finding:
    return Finding(INCORRECT, matches[0].value, matches[0].code, slips=tuple(matches))


def _careless(typed: Number, key: Exact, precision: Precision) -> Finding | None:
    """The key with the wrong sign, or with its decimal point in the wrong place."""
    top, bottom = typed.value.as_integer_ratio()
    key_top, key_bottom = key.as_integer_ratio()
    if not top or not key_top:
        return None
    if (top < 0) != (key_top < 0):
        return Finding(INCORRECT, -key, "sign") if precision.accepts(typed, -key) else None
    size, key_size = abs(top) * key_bottom, abs(key_top) * bottom
    larger, smaller = max(size, key_size), min(size, key_size)
    places = len(str(2 * larger // smaller)) - 1
    if not 0 < places <= _MOST_SHIFTED or abs(larger - smaller * 10**places) * 10 > larger:
        return None
    places = places if size > key_size else -places
    wrong = exact.shifted(key, places)
    if precision.accepts(typed, wrong) or precision.accepts(typed.shifted(-places), key):
        return Finding(INCORRECT, wrong, "decimal-point")
    return None
