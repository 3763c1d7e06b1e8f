"""What intervals, vectors and matrices share: each number is judged alone, and the worst decides."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.answers import Reading, Unreadable
from grader.marking.answer_types.base import Note, Verdict
from grader.marking.examiner import Examiner
from grader.marking.policy import INCORRECT, RANK, RIGHT_METHOD
from grader.marking.script import Finding
from grader.maths import exact
from grader.maths.calculator import calculating
from grader.maths.formula import Quantity
from grader.maths.precision import Number


class Entry(NamedTuple):
    quantity: Quantity
    typed: Number
    finding: Finding


def each_way(readings: Sequence[Reading]) -> list[list[str]]:
    """The numbers as they are likeliest to be meant, then as they may be: 3,145 is 3.145 or 3145."""
    return [[str(reading.values[place]) for reading in readings] for place in (0, -1)]


def meant(quantity: Quantity, reading: Reading, examiner: Examiner) -> Number:
    """Of several readings, one that earns marks, or else the nearest to the key: 3,145 is 3145 if the key is 3140.

    Raises Unreadable if the text is doubtful and no reading of it earns marks.
    """
    if len(reading.values) == 1 and not reading.in_other_units and not reading.doubt:
        return reading.values[0]
    key = examiner.standard(quantity).key
    by_nearness = sorted(reading.values, key=lambda number: exact.absolute(number.value - key))
    for number in (*by_nearness, *reading.in_other_units):
        if examiner.try_out(quantity, number).status in RIGHT_METHOD:
            return number
    if reading.doubt:
        raise Unreadable(reading.doubt)
    return by_nearness[0]


def judged(quantities: Sequence[Quantity], readings: Sequence[Reading], examiner: Examiner) -> list[Entry]:
    has_new_work = any(map(examiner.is_new, quantities))
    entries = []
    for quantity, reading in zip(quantities, readings, strict=True):
        typed = meant(quantity, reading, examiner)
        entries.append(Entry(quantity, typed, examiner.judge(quantity, typed, has_new_work)))
    return entries


def to_check(entries: Sequence[Entry]) -> list[int]:
    """The places of the entries that cost marks, unless they all do."""
    places = [place for place, entry in enumerate(entries) if entry.finding.status not in RIGHT_METHOD]
    return places if len(places) < len(entries) else []


def combined(entries: Sequence[Entry], read_as: str, notes: Sequence[Note], examiner: Examiner) -> Verdict:
    """A mistake is named only if it explains every entry."""
    status = max((entry.finding.status for entry in entries), key=RANK.__getitem__)
    findings = {entry.quantity: entry.finding for entry in entries if entry.finding.status is status}
    named = [finding for finding in findings.values() if finding.mistake and status is INCORRECT]
    codes = dict.fromkeys(code for finding in named for code in _codes(finding))
    mistake = next((code for code in codes if all(_explains(code, entry, examiner) for entry in entries)), None)
    return Verdict(read_as, tuple(entry.typed.value for entry in entries), status, mistake, findings, tuple(notes))


def _codes(finding: Finding) -> list[str]:
    return [*filter(None, [finding.mistake]), *(slip.code for slip in finding.slips)]


def _explains(code: str, entry: Entry, examiner: Examiner) -> bool:
    """An entry that earned marks agrees with a mistake that leaves it alone, or that gives it by chance."""
    quantity, typed, finding = entry
    if finding.status is INCORRECT:
        return code in _codes(finding)
    values = [value for slip in examiner.slips(quantity) if slip.code == code for value in slip.values]
    with calculating():
        return not values or examiner.standard(quantity).first_accepted(typed, values) is not None
