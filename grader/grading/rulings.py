"""The teacher's decisions, checked: rulings on answers, and settlements of the review list."""

from collections.abc import Iterable, Mapping, Sequence

from grader.answers import Unreadable
from grader.classroom.assignment import Assignment, Paper, tidy_score
from grader.errors import InputError
from grader.grading.events import IGNORE, Ruling, Scores, Settlement
from grader.grading.inbox import ANSWER, PAGE, ROW, ReviewItem
from grader.grading.record import Record
from grader.importing.submissions import label_of
from grader.marking.marker import echo

THE_MARK = ("score", "read_as")
EVERYTHING = (*THE_MARK, "comment", "stands")


def one_label(title: str, labels: Sequence[str]) -> str:
    label = label_of(title, labels)
    if label is None:
        raise InputError(f"there is no part '{title}'. The parts are {', '.join(labels)}.")
    return label


def checked(ruling: Ruling, paper: Paper, assignment: Assignment) -> Ruling:
    problem, part = next((p, part) for p in paper.problems for part in p.parts if part.label == ruling.label)
    if ruling.score is not None and not 0 <= ruling.score <= part.points:
        raise InputError(f"the score for part {part.label} must be from 0 to {part.points}.")
    try:
        echo(problem, part, ruling.read_as, assignment.bank.vocabulary)
    except Unreadable:
        raise InputError(f"'{ruling.read_as}' cannot be read as an answer to part {part.label} either.") from None
    return ruling if ruling.score is None else ruling._replace(score=tidy_score(ruling.score))


def override(
    record: Record, who: str, part: str, score: float | None = None, read_as: str = "", comment: str = ""
) -> Record:
    """Rule on the answer that counts now. With no score, reading or comment, the ruling on it is withdrawn."""
    paper = record.papers[record.class_list.one(who)]
    label, student = one_label(part, [part.label for part in paper.parts]), record.student(paper.key)
    ruling = Ruling(paper.key, label, student.marks[label].typed, score, read_as, comment)
    if not (ruling.sets_the_mark or comment or label in student.rulings):
        raise InputError(f"there is no ruling on the answer to {label} that {paper.student.shown} has now.")
    clears = THE_MARK if ruling.sets_the_mark else () if comment else EVERYTHING
    return record.after(checked(ruling._replace(clears=clears), paper, record.issued))


def open_item(items: Iterable[ReviewItem], code: str) -> ReviewItem:
    item = next((item for item in items if item.code == code.lower()), None)
    if item is None:
        raise InputError(f"no open review item has the code '{code}'. It may have been settled, or replaced.")
    return item


def ruling_on(item: ReviewItem, paper: Paper, assignment: Assignment, meaning: str | None, comment: str = "") -> Ruling:
    """What an answer under review says. With no meaning, its mark stands."""
    ruling = Ruling(paper.key, item.label, item.typed, None, meaning or "", comment, stands=not meaning)
    return checked(ruling, paper, assignment)


def settle_many(record: Record, meanings: Mapping[str, str | None]) -> Record:
    """By code. The answers are settled in one event, so that one undo takes them all back."""
    items = [open_item(record.marks.review, code) for code in meanings]
    answers = tuple(
        ruling_on(item, record.papers[record.class_list.one(item.student)], record.issued, meanings[item.code])
        for item in items
        if item.about == ANSWER
    )
    record = record.after(Scores("", answers)) if answers else record
    for item in items:
        if item.about != ANSWER and item.code in record.inbox.review:  # leaving a row out may close its column
            record = settle(record, item.code, meanings[item.code])
    return record


def settle(record: Record, code: str, meaning: str | None, comment: str = "") -> Record:
    """Say which student a row is, which part a column is, or what an answer says. None leaves it as it is."""
    item = open_item(record.marks.review, code)
    if item.about == ANSWER:
        paper = record.papers[record.class_list.one(item.student)]
        return record.after(ruling_on(item, paper, record.issued, meaning, comment))
    if item.about == PAGE:
        if meaning:
            raise InputError("a page cannot be given a meaning. Scan it again, or leave it out.")
        return record.after(Settlement(item.code, IGNORE, f"Left out {item.source}"))
    what = f"row {item.row} of {item.source} ('{item.typed}')" if item.about == ROW else f"the column '{item.label}'"
    if not meaning:
        return record.after(Settlement(item.code, IGNORE, f"Left out {what}"))
    if item.about == ROW:
        key = record.class_list.one(meaning)
        return record.after(Settlement(item.code, key, f"Gave {what} to {record.papers[key].student.shown}"))
    label = one_label(meaning, record.assignment.labels)
    return record.after(Settlement(item.code, label, f"Took {what} as part {label}"))
