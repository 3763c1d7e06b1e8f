"""Reads tables of answers, as teachers and form tools lay them out."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase

from grader.classroom.students import Directory
from grader.classroom.submission import Submission
from grader.errors import InputError, located
from grader.importing.columns import Columns, check_roles, has_leading_zeros, named_places
from grader.importing.headings import find, means, opens_with
from grader.importing.scores import ANSWER, COMMENT, is_our_marks, score_columns
from grader.importing.timestamps import read_times
from grader.marking.answer_types.written import LONGEST_WRITTEN
from grader.tables.reading import ColumnsNeeded, Row, Table, Upload, heading, read_tables

_PREFIX = r"[\[(#]?(?:(?:question|problem|part|answer|response|ans|q)[ .:_#]*)?0*"
_LABEL = re.compile(_PREFIX + r"(\d{1,2})(?:[._-]?([a-z])(?![^\W_])|[ .]*\(([a-z])\)|[ ._-]+([a-z])(?:$|[).:]))")
_NUMBER_ONLY = re.compile(_PREFIX + r"(\d{1,2})(?:$|[ .:)\]])")
_DATE_AND_TIME = re.compile(r"(?:\d+[-/.] ?\d+[-/.] ?\d+\.?,?[ T].{0,4}|\d\d?\.? \D{3,20} \d{4}\D{1,5})\d:\d\d")
_NUMBERED = re.compile(r"(\D+?) ?(\d{1,2})")  # Response 1
_CLOZE_PART = re.compile(r"(?:^|;\s*)[^\W\d_]+ (\d{1,2})\s?:")  # part 1: 0.61; part 2: 0.26
_MARK_COLUMN = re.compile(r"(?:\D+|\D{1,3}\. ?\d+ )/ ?\d+[.,]\d\d")  # Grade/10.00, Q. 1 /5.00
_QUIZ_SCORE = re.compile(r"[\d.,]+ / \d+")


def label_of(title: str, labels: Collection[str]) -> str | None:
    """The label that a title starts with: 1a, Q1(a), '1a. Find m'; or 2, if 2a is its only part."""
    text = " ".join(title.casefold().split())
    if match := _LABEL.match(text):
        label = match[1] + (match[2] or match[3] or match[4])
        return label if label in labels else None
    match = _NUMBER_ONLY.match(text)
    return f"{match[1]}a" if match and f"{match[1]}a" in labels and f"{match[1]}b" not in labels else None


def _numbered(title: str, meaning: str) -> str:
    """The number in a heading such as 'Response 2'."""
    match = _NUMBERED.fullmatch(title.strip())
    return match[2] if match and means(match[1], meaning) else ""


def _lettered(title: str, labels: Collection[str]) -> str | None:
    """The label that a title spells out, even after a form's own numbering: '3. 1a Slope'."""
    text = re.sub(r"^\d{1,2}[.)] (?=\D{0,2}\d)", "", " ".join(title.casefold().split()))
    return label_of(text, labels) if _LABEL.match(text) else None


def _labelled(titles: Mapping[int, str], labels: Collection[str]) -> dict[int, str]:
    """Each column's label. '2. Your class' is not 2a if another title spells that out."""
    lettered = {place: label for place, title in titles.items() if (label := _lettered(title, labels))}
    implied = {place: label_of(_numbered(title, "response") or title, labels) for place, title in titles.items()}
    return {place: label for place, label in implied.items() if label and label not in lettered.values()} | lettered


def read_submissions(upload: Upload, labels: Collection[str], directory: Directory) -> list[Submission]:
    labels = frozenset(labels)
    check_roles(upload, labels)

    def header_score(cells: list[str]) -> int:
        if not upload.columns and not any(map(str.isalpha, "".join(cells))):  # most rows are only numbers
            return 0
        is_long = find(cells, "part") and find(cells, "answer")
        named = len(named_places(cells, upload.columns).keys() & labels)
        parts = [
            cell for cell in cells if _lettered(cell, labels) or label_of(cell, labels) or _numbered(cell, "response")
        ]
        if not (is_long or named or parts):
            return 0
        known = len(Columns(cells, upload.columns).known)
        if is_long:
            return 1000 + known
        # A bare number heads a column only beside a student column; elsewhere it is an answer.
        count = named + sum(bool(known or _lettered(cell, labels)) for cell in parts)
        return count + 100 * bool(known) if count and len(cells) > 1 else 0

    wanted = (
        f"a column headed id, email or username, and columns headed by part labels such as {min(labels)}. "
        f"Or say which is which: --column id=HEADING --column {min(labels)}=HEADING"
    )
    submissions = []
    for table in read_tables(upload, header_score, wanted):
        with located(table.source):
            submissions += _submissions(table, upload.columns, labels, directory)
    return submissions


def _submissions(
    table: Table, named: Mapping[str, str], labels: Collection[str], directory: Directory
) -> list[Submission]:
    header = [" ".join(cell.split()) for cell in table.header.cells]
    if is_our_marks(header):
        raise InputError(
            "this is the table of marks that grader wrote: its cells are scores, not answers. "
            "Give the table of what the students answered."
        )
    # A form's headings may be translated, but its times can be told by their look.
    clocks = [place for place, title in enumerate(header) if _holds_times(table, place) and not label_of(title, labels)]
    time = next(iter(find(header, "completed", "time")), clocks[:2][-1] if clocks else None)
    chosen = {label: place for label, place in named_places(header, named).items() if label in labels}
    extras = _extras(table, header) - set(chosen.values())
    parts, typed = find(header, "part"), find(header, "answer")
    is_long = bool(parts and typed)
    labelled = _labelled({place: title for place, title in enumerate(header) if place not in extras}, labels)
    _refuse_scores(header, {place: label for place, label in labelled.items() if place not in chosen.values()})
    counts_rows = clocks[:2] == [1, 2] or (find(header, "started")[:1], time) == ([1], 2)
    counts_rows = counts_rows or "completion time" in map(heading, header)
    columns = Columns.of(
        table,
        named,
        directory,
        {*chosen.values(), *labelled, *extras, *clocks, *(parts + typed if is_long else ())},
        counts_rows,
    )
    if not columns.identifying:
        raise ColumnsNeeded(
            "no column says whose answers these are. Head one column id, email or username. "
            "Or say which it is: --column id=HEADING."
        )
    taken = {*columns.known, *clocks, time, *extras, *chosen.values()}
    headed = {} if is_long else _answer_columns(table, header, taken, labels)
    headed |= {label: [place] for label, place in chosen.items()}
    if not is_long and not headed:
        raise ColumnsNeeded("it has marks or notes, but no column of answers. Export the students' responses.")
    responses = {place: number for place, title in enumerate(header) if (number := _numbered(title, "response"))}
    rows = [row for row in table.rows if not columns.is_summary(row)]
    who = [columns.identifiers(row) for row in rows]
    zeros_kept = has_leading_zeros(who)
    times = read_times([row.get(time) for row in rows], who) if time is not None else [()] * len(who)

    submissions = []
    for row, identifiers, when in zip(rows, who, times, strict=True):
        fault = "too-many-cells" if row.is_wider_than(table.header) else ""
        if is_long:
            part, text = row.get(parts[0]), row.get(typed[0])
            answers = {label_of(part, labels) or part: text} if text else {}
        else:
            answers = _answers(row, headed, responses)
        if answers or fault:
            answers = {key: text[:LONGEST_WRITTEN] for key, text in answers.items()}
            submissions.append(
                Submission(
                    table.source, row.number, tuple(identifiers), columns.name(row), when, answers, zeros_kept, fault
                )
            )
    return submissions


def _refuse_scores(header: Sequence[str], labelled: Mapping[int, str]) -> None:
    """Refuse a column such as "1c score". "1c Comment" passes if it is 1c's only column: it may be the question."""
    for place, (label, role) in score_columns(header).items():
        is_question = role == ANSWER or (role == COMMENT and list(labelled.values()).count(label) == 1)
        if place in labelled and not is_question:
            raise InputError(
                f"the column '{header[place]}' is for your marking, so this was not read as a table of answers. "
                "Give scores to `grader scores`, or on the site to Mark by hand. If it does hold answers, "
                f"head it {label}."
            )


def _holds_times(table: Table, place: int) -> bool:
    cells = [cell for row in table.rows[:20] if (cell := row.get(place))]
    return bool(cells) and all(map(_DATE_AND_TIME.match, cells))


def _extras(table: Table, header: Sequence[str]) -> set[int]:
    """The columns that a form or quiz adds of its own: scores, feedback, and the questions' text and keys."""
    titles, extras, questions = set(header), set(), set()
    responses = {_numbered(title, "response") for title in header} - {""}
    for place, title in enumerate(header):
        # "Q [Score]" and "Points - Q"
        about = {re.sub(r" \[[^\]]*\]$", "", title), re.split(r" [-–—] ", title, maxsplit=1)[-1]} - {title, ""}
        questions |= about & titles
        if (
            about & titles
            or _numbered(title, "question") in responses
            or _numbered(title, "right answer")
            or _MARK_COLUMN.fullmatch(title)
            or means(title, "bookkeeping", "started", "completed")
            or opens_with(title, "bookkeeping start")
        ):
            extras.add(place)
    if table.rows and _holds_times(table, 0):  # a Google quiz's total, in any language, follows the time or email
        totals = (at for at in (1, 2) if all(_QUIZ_SCORE.fullmatch(row.get(at)) for row in table.rows))
        extras |= {at for at in totals if at < len(header) and not re.search(r"\d", header[at])}
    if questions and _holds_times(table, 1) and _holds_times(table, 2):  # a Microsoft quiz's total follows the name
        extras |= {at for at in (5, 6) if at < len(header) and header[at] not in questions}
    return extras


def _answer_columns(
    table: Table, header: Sequence[str], taken: set[int | None], labels: Collection[str]
) -> dict[str, list[int]]:
    """The columns that hold answers, by label or else by heading."""
    headed = defaultdict(list)
    free = {place: title for place, title in enumerate(header) if place not in taken}
    labelled = _labelled(free, labels)
    for place, title in free.items():
        if place in labelled:
            headed[labelled[place]].append(place)
        elif (
            _LABEL.match(title.lower())
            or _numbered(title, "response")
            or any(re.search(r"\d", row.get(place)) for row in table.rows)
        ):
            headed[title or f"column {place + 1}"].append(place)
    return headed


def _answers(row: Row, headed: Mapping[str, list[int]], responses: Mapping[int, str]) -> dict[str, str]:
    """`responses` gives the problem's number for each column such as Moodle's 'Response 1'."""
    given: list[tuple[str, str]] = []
    for key, places in headed.items():
        for place in places:
            text = row.get(place)
            if place in responses and _CLOZE_PART.match(text):
                pieces = _CLOZE_PART.split(text)[1:]
                for number, piece in zip(pieces[::2], pieces[1::2], strict=True):
                    letter = ascii_lowercase[int(number) - 1 : int(number)]
                    given.append((responses[place] + letter, piece.strip()))
            elif not (place in responses and text == "-"):
                given.append((key, text))
    answers: dict[str, str] = {}
    for key, text in dict.fromkeys(given):
        if text:  # two columns for one part that disagree are two answers, which the marker sends to review
            answers[key] = f"{answers[key]} or {text}" if key in answers else text
    return answers
