"""Classes of simulated students, and what is counted of their marks.

For example, `measure("slips", classes(20, ["line"]))["slips: another part loses marks"].share`.
"""

from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction as F
from random import Random
from typing import Any, NamedTuple

from support import BANK, assigned

from simulated.pencil import COARSE, HABITS, PRECISIONS, SLIPS, data_of, places_for, rounded
from simulated.solutions import SOLUTIONS, attempt, routes

SPREADS = ["mean_x", "mean_y", "s_xx", "s_xy", "slope", "intercept", "r"]
SETTINGS = {kind: {"kind": kind} for kind in sorted(SOLUTIONS)} | {
    "exponential/e": {"kind": "exponential", "form": "e"},
    "line/spreads": {"kind": "line", "ask": SPREADS},
    "line/normal": {"kind": "line", "notation": "a+bx", "approach": "normal-equations"},
    "line/sxx": {"kind": "line", "notation": "a+bx", "approach": "sxx"},
    "forecast/middle": {"kind": "forecast", "coding": "middle", "notation": "a+bx", "approach": "sxx"},
    "seasonal/ratio": {"kind": "seasonal", "indices": "ratio"},
    "seasonal/additive": {"kind": "seasonal", "indices": "additive"},
    "line/test": {"kind": "line", "ask": ["slope", "sse", "s", "se_slope", "t", "p"]},
    "line/intervals": {"kind": "line", "ask": ["line", "s", "slope_interval", "prediction_interval"]},
    "from-sums/normal": {"kind": "from-sums", "notation": "a+bx", "approach": "normal-equations"},
}
CONSTANTS = ("0", "1", "2", "5", "10", "-1", "0.5", "100")

# The largest share of each count that is fair. A count that is not here is only reported.
LIMITS = {
    "unrounded: a mark is lost": 0,
    "routes: a mark is lost": 0.005,
    "coarse: a part is incorrect": 0.02,
    "slips: another part loses marks": 0.005,
    "constants: a part earns follow-through": 0.01,
    "near: a mistake is named": 0.02,
    "mistakes: not named": 0.05,
    "mistakes: earns marks": 0,
}


class Sheet(NamedTuple):
    """One student's problem."""

    setting: str
    difficulty: str
    precision: str
    assignment: Any
    problem: Any

    def attempt(self, **student):
        return attempt(self.problem, self.precision, **student)

    def mark(self, answers):
        labels = [part.label for part in self.problem.parts]
        return dict(zip(labels, self.assignment.mark(self.problem, answers), strict=True))


class Cell(NamedTuple):
    kind: str
    difficulty: str
    precision: str
    route: str
    habit: str


class Tally:
    """How many trials failed in each Cell, with the failures kept to show."""

    def __init__(self):
        self.tried, self.failed, self.failures = Counter(), Counter(), []

    def add(self, failed, sheet, route, habit, answers, marks):
        cell = Cell(*sheet[:3], route, habit)
        self.tried[cell] += 1
        if failed:
            self.failed[cell] += 1
            self.failures.append((cell, sheet.problem, answers, marks))

    @property
    def share(self):
        return self.failed.total() / max(1, self.tried.total())

    def by(self, *fields):
        """(failed, tried, group) for each group of cells, worst first: by("route", "habit")."""
        failed, tried = Counter(), Counter()
        for cell, count in self.tried.items():
            group = " ".join(getattr(cell, field) for field in fields)
            failed[group] += self.failed[cell]
            tried[group] += count
        return sorted(((failed[g], tried[g], g) for g in tried), key=lambda row: (-row[0] / row[1], -row[0]))

    def examples(self, count):
        """Some failures in full: the data, and each typed answer with its verdict."""
        lines = []
        for cell, problem, answers, marks in Random(0).sample(self.failures, min(count, len(self.failures))):
            data = "; ".join(
                f"{name} = {' '.join(map(str, value)) if isinstance(value, list) else value}"
                for name, value in data_of(problem).items()
            )
            lines += [" | ".join(cell), f"  {data}; carry = {getattr(problem, 'carry', None)}"]
            for part in problem.parts:
                mark = marks[part.label]
                typed = answers.get(part.label, "")
                lines.append(f"    {part.quantity}: {typed!r} is {mark.status} {mark.mistake or ''}".rstrip())
        return "\n".join(lines)


def classes(students, names=(), seed="test"):
    """Sheets for every setting, difficulty and precision, or for the kinds and settings in `names`."""
    for setting, spec in SETTINGS.items():
        if names and setting not in names and spec["kind"] not in names:
            continue
        for difficulty in BANK.entry(spec["kind"]).size:
            for precision in PRECISIONS:
                own_seed = f"{seed} {setting} {difficulty} {precision}"
                paper = {**spec, "difficulty": difficulty}
                assignment = assigned(paper, students=students, seed=own_seed, precision=precision)
                for issued in assignment.papers:
                    yield Sheet(setting, difficulty, precision, assignment, issued.problems[0])


def route_of(pencil):
    return ",".join(pencil.ways.values()) or "-"


def loses(sheet, marks, but=()):
    return any(marks[part.label].score < part.points for part in sheet.problem.parts if part.label not in but)


def finished(sheet, habit, pick):
    """The marked work of students with one habit, by each route picked."""
    marked = {}
    for route in pick(routes(sheet.problem, sheet.precision)):
        if pencil := sheet.attempt(habit=habit, route=route):
            answers = pencil.answers()
            key = tuple(answers.values())
            if key not in marked:
                marked[key] = sheet.mark(answers)
            yield route_of(pencil), answers, marked[key]


# Each measure yields (count, failed, route, habit, answers, marks). `pick` thins a list of cases.


def unrounded(sheet, dice, pick):
    """Every route, with no rounding until the answer. This checks the students as much as the marker."""
    for route, answers, marks in finished(sheet, HABITS["unrounded"], list):
        yield "a mark is lost", loses(sheet, marks), route, "unrounded", answers, marks


def rounding(sheet, dice, pick):
    for name, habit in HABITS.items():
        for route, answers, marks in finished(sheet, habit, pick) if habit.rounds else ():
            yield "a mark is lost", loses(sheet, marks), route, name, answers, marks


def coarse(sheet, dice, pick):
    """Means to one place. Only the parts that this changes are counted."""
    right = sheet.attempt().answers()
    for route, answers, marks in finished(sheet, COARSE, list) if sheet.precision == "default" else ():
        for label in [label for label in answers if answers[label] != right[label]]:
            yield "a part is incorrect", marks[label].status == "incorrect", route, "coarse", answers, marks


def slips(sheet, dice, pick):
    """One or two slips in answers, carried on rightly. The habit's column names the slips."""
    names, ways = list(sheet.attempt().written), routes(sheet.problem, sheet.precision)
    for count in [count for count in (1, 1, 2, 2) if count <= len(names) and len(sheet.problem.parts) > count]:
        made = {name: dice.choice(SLIPS) for name in dice.sample(names, count)}
        habit = HABITS[dice.choice(("unrounded", "as-written"))]
        if pencil := sheet.attempt(habit=habit, route=dice.choice(ways), slips=made, seed=dice.random()):
            answers = pencil.answers()
            marks, own = sheet.mark(answers), {pencil.part_of(name).label for name in made}
            failed = loses(sheet, marks, but=own)
            if "other-first" in pencil.ways.values():  # nothing shows which of the pair was found first
                failed = sum(marks[part.label].score < part.points for part in sheet.problem.parts) > len(own)
            yield "another part loses marks", failed, route_of(pencil), "+".join(sorted(made)), answers, marks


def constants(sheet, dice, pick):
    """The same number in every box. The route's column names the part."""
    pencil = sheet.attempt()
    for constant in CONSTANTS:
        answers, flat = pencil.answers(**dict.fromkeys(pencil.written, Decimal(constant))), dice.random() < 0.5
        for name, part in pencil.parts.items():
            if part.options:
                answers[part.label] = "A"
            elif flat and name.startswith("line"):
                answers[part.label] = f"{pencil.forms[name][0]} = {constant}"
        marks = sheet.mark(answers)
        for name, part in pencil.parts.items():
            failed = marks[part.label].status == "follow-through"
            yield "a part earns follow-through", failed, name, constant, answers, marks


def near(sheet, dice, pick):
    """One number a little wrong, with the other parts right or blank. The route's column names the number."""
    pencil = sheet.attempt()
    for name in pick([name for name in pencil.written if name not in pencil.forms]):
        value, right, label = pencil.values[name], pencil.written[name], pencil.part_of(name).label
        places = places_for(value, sheet.precision)
        unit, side = Decimal(1).scaleb(-places), dice.choice((-1, 1))
        misses = {
            "last-place": right + side * dice.randint(1, 5) * unit,
            "per-cent": rounded(value * (1 + F(dice.choice((-1, 1)) * dice.randint(10, 100), 1000)), places),
        }
        if value.denominator == 1:
            misses["whole"] = Decimal(int(value) + side * dice.randint(1, 3))
        for how, miss in misses.items():
            if abs(F(miss) - value) <= F(unit) / 2:
                continue
            answers = pencil.answers(**{name: miss})
            answers = answers if dice.random() < 0.5 else {label: answers[label]}
            marks = sheet.mark(answers)
            mark = marks[label]
            yield "a mistake is named", bool(mark.mistake), name, how, answers, marks
            yield "earns full marks", mark.status in ("correct", "follow-through"), name, how, answers, marks
            yield "earns any marks", mark.score > 0, name, how, answers, marks


def mistakes(sheet, dice, pick):
    """One named mistake, carried on, and judged where it first shows. The last columns name the step and mistake."""
    habit, seed = HABITS[dice.choice(("unrounded", "as-written"))], dice.random()
    right, made = sheet.attempt(habit=habit), []
    for mistake in dict.fromkeys(right.offered):
        pencil = sheet.attempt(habit=habit, mistake=mistake, seed=seed)
        shown = [name for name, value in pencil.values.items() if value != right.values[name]] if pencil else []
        if shown:
            made.append((*mistake, pencil.part_of(shown[0]).label, pencil.answers()))
    for step, code, label, answers in pick(made, 3):
        marks = sheet.mark(answers)
        alike = {other for _, other, _, typed in made if typed[label] == answers[label]}  # either name is true
        yield "not named", marks[label].mistake not in alike, step, code, answers, marks
        yield "earns marks", marks[label].score > 0, step, code, answers, marks


MEASURES = {
    "unrounded": unrounded,
    "routes": rounding,
    "coarse": coarse,
    "slips": slips,
    "constants": constants,
    "near": near,
    "mistakes": mistakes,
}


def measure(name, sheets, most=None):
    """A Tally for each count of one measure. `most` limits the routes or numbers tried on each sheet."""
    tallies, dice = defaultdict(Tally), Random(name)

    def pick(cases, times=1):
        return cases if most is None else dice.sample(cases, min(len(cases), most * times))

    for sheet in sheets:
        for count, failed, *details in MEASURES[name](sheet, dice, pick):
            tallies[f"{name}: {count}"].add(failed, sheet, *details)
    return dict(tallies)
