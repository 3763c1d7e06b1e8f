"""What the marks say about the class: the figures behind the report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb, prod
from statistics import fmean, median
from typing import Any, NamedTuple

from grader.classroom.assignment import in_order
from grader.classroom.students import Student
from grader.grading.tally import Stage, Tally
from grader.marking.policy import AWAITING

_BANDS = 10
_VALUES_IN_PLAY = 500  # about how many different answers a part has, over all possible papers
_CHANCE = 0.05  # a resemblance is listed only if chance would give it less often than this


class Spread(NamedTuple):
    """Scores, as percentages of the points that have been marked."""

    size: int
    mean: float
    median: float
    bands: list[int]  # how many scored 0–9, 10–19, ... 90–100


class PartSuccess(NamedTuple):
    label: str
    title: str
    share: float  # of the points on offer, leaving out those that await the teacher
    statuses: Counter[str]

    @property
    def is_marked(self) -> bool:
        return self.statuses[AWAITING] < self.statuses.total()


class CommonMistake(NamedTuple):
    code: str
    sentence: str
    who: list[tuple[Student, list[str]]]  # each student, and the parts where they made it


class Resemblance(NamedTuple):
    student: Student
    other: Student
    labels: list[str]
    version: str = ""  # the other's, which is then all that is known


def analyse(tallies: Sequence[Tally], to_review: int) -> dict[str, Any]:
    """The values that analysis.html shows."""
    present = [tally for tally in tallies if tally.stage is not Stage.NOT_STARTED]
    parts = part_success(present)
    return {
        "stages": {stage.value: [one.student for one in tallies if one.stage is stage] for stage in Stage},
        "to_review": to_review,
        "awaiting": sum(part.statuses[AWAITING] for part in parts),
        "spread": spread(present),
        "parts": parts,
        "mistakes": common_mistakes(present),
        "resemblances": resemblances(tallies),
        "sections": [
            (name, spread(own), part_success(own), common_mistakes(own)) for name, own in by_section(present).items()
        ],
    }


def spread(tallies: Sequence[Tally]) -> Spread:
    percentages = [percentage for tally in tallies if (percentage := tally.percentage) is not None]
    bands = Counter(min(_BANDS - 1, int(percentage // 10)) for percentage in percentages)
    return Spread(
        len(tallies), fmean(percentages or [0]), median(percentages or [0]), [bands[band] for band in range(_BANDS)]
    )


def by_section(tallies: Sequence[Tally]) -> dict[str, list[Tally]]:
    sections = defaultdict(list)
    for tally in tallies:
        sections[tally.student.section].append(tally)
    return dict(sorted(sections.items())) if any(sections) else {}


def part_success(tallies: Sequence[Tally]) -> list[PartSuccess]:
    by_label = defaultdict(list)
    for tally in tallies:
        for part in tally.parts:
            by_label[part.label].append(part)
    return [
        PartSuccess(
            label,
            parts[0].title,
            sum([part.score for part in parts]) / (sum([p.points for p in parts if p.status is not AWAITING]) or 1),
            Counter([part.status for part in parts]),
        )
        for label, parts in ((label, by_label[label]) for label in in_order(by_label))
    ]


def common_mistakes(tallies: Sequence[Tally]) -> list[CommonMistake]:
    """The named mistakes, the most widespread first."""
    made: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for place, tally in enumerate(tallies):
        for part in tally.parts:
            if part.mistake:
                made[part.mistake][place].append(part.label)
    mistakes = [
        CommonMistake(code, sentence, [(tallies[place].student, labels) for place, labels in who.items()])
        for (code, sentence), who in made.items()
    ]
    return sorted(mistakes, key=lambda mistake: -len(mistake.who))


def resemblances(tallies: Sequence[Tally]) -> list[Resemblance]:
    """Students whose answers fit another student's paper or another version, and not their own, beyond chance."""
    different = list({tally.version or place: tally for place, tally in enumerate(tallies)}.values())
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for place, tally in enumerate(different):
        for part in tally.parts:
            holders[part.label, part.key].add(place)

    found, size = [], len(different)
    for tally in tallies:
        wrong = [part for part in tally.parts if part.wrong]
        fits = {part: papers for part in wrong if (papers := holders.get((part.label, part.wrong)))}
        # A paper that fits half of these answers must fit one of the rarer half.
        rarest = sorted(fits.values(), key=len)[: max(0, len(fits) - (len(wrong) - 1) // 2)]
        counts = {place: sum(place in papers for papers in fits.values()) for place in set[int]().union(*rarest)}
        if not counts:
            continue
        best = max(sorted(counts), key=counts.__getitem__)
        parts = [part for part, papers in fits.items() if best in papers]
        shares = (len(fits[part]) / max(size, _VALUES_IN_PLAY) for part in parts)
        by_chance = size * comb(len(wrong), len(parts)) * prod(shares)
        is_explained = all(part.is_explained for part in parts)
        if 2 * len(parts) >= len(wrong) and by_chance < _CHANCE and (len(parts) > 2 or not is_explained):
            other = different[best]
            found.append(Resemblance(tally.student, other.student, [part.label for part in parts], other.version))
    return found
