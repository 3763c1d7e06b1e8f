"""Reads the teacher's own scores and comments, in columns such as "1c score" and "1c comment", or just 1c."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.classroom.students import Directory
from grader.errors import InputError, located, unknown
from grader.importing.columns import Columns, check_roles, has_leading_zeros
from grader.importing.headings import find
from grader.tables.reading import ColumnsNeeded, Table, Upload, heading, read_tables

ANSWER, SCORE, COMMENT, CHECK = ROLES = ("answer", "score", "comment", "check")
NOT_NEEDED = "n/a"  # in place of a score
_HEADING = re.compile(rf"(\d\d?[a-z])[ _]+({'|'.join(ROLES)})")  # so never a form's "1c [Score]"
_WITH_ROLE = re.compile(rf"\d\d?[a-z][\W_]+({'|'.join(ROLES)})")
_PLAIN = re.compile(r"(?:(?:q|question|problem|part) ?)?(\d\d?)(?: ?\(?([a-z])\)?| total| score)?")  # 1a, Q1(a), 2


class ScoreCells(NamedTuple):
    """What one row says about one part."""

    place: str  # such as "to-mark.csv, row 3"
    student: str  # their id
    label: str
    score: str
    comment: str
    check: str  # stands for the answer that the table showed
    answer: str | None  # None where the table has no column for it


def score_columns(header: Sequence[str]) -> dict[int, tuple[str, str]]:
    """By place: {3: ("1c", "score")}."""
    matches = enumerate(_HEADING.fullmatch(" ".join(title.casefold().split())) for title in header)
    return {place: (match[1], match[2]) for place, match in matches if match}


def is_our_marks(header: Sequence[str]) -> bool:
    """Whether this is the header of results.csv, which holds neither answers nor the teacher's own scores."""
    return {"score", "out of", "status"} <= set(map(heading, header))


def _plain_columns(header: Sequence[str]) -> dict[int, str]:
    """Those headed by only a part or a problem: {2: "1a", 3: "2"}. Beside "1a [Score]" they may be answers."""
    titles = [" ".join(title.casefold().split()) for title in header]
    matches = enumerate(() if any(map(_WITH_ROLE.match, titles)) else map(_PLAIN.fullmatch, titles))
    return {place: match[1] + (match[2] or "") for place, match in matches if match}


def _roles(header: Sequence[str], labels: Collection[str]) -> dict[int, tuple[str, str]]:
    """As score_columns, with the plain columns as scores."""
    roles, plain = score_columns(header), _plain_columns(header)
    if plain and is_our_marks(header):
        raise InputError("this is the table of marks that grader wrote. Type your own scores into scores.csv.")
    for place, title in plain.items():
        parts = [label for label in labels if label[:-1] == title]
        if set(parts) & set(plain.values()):  # a total, beside the scores that it adds up
            continue
        if len(parts) > 1:
            raise InputError(
                f"a total for problem {title} does not say which parts earned it. "
                f"Give a column each to {', '.join(parts)}."
            )
        roles[place] = (parts[0] if parts else title, SCORE)
    return roles


def read_scores(upload: Upload, labels: Collection[str], directory: Directory) -> list[ScoreCells]:
    def header_score(cells: list[str]) -> int:
        plain = _plain_columns(cells).values()
        has_id = bool(plain and Columns(cells, upload.columns).identifying)  # without one, a bare number is a score
        named = sum(role in (SCORE, COMMENT) for _, role in score_columns(cells).values())
        return named + sum(has_id or title in labels for title in plain)

    check_roles(upload)
    wanted = (
        f"a column headed id, and columns headed like {min(labels)}, '{min(labels)} score' or '{min(labels)} comment'"
    )
    tables = read_tables(upload, header_score, wanted)
    return [cells for table in tables for cells in _cells(table, upload, labels, directory)]


def _cells(table: Table, upload: Upload, labels: Collection[str], directory: Directory) -> Iterator[ScoreCells]:
    header = table.header.cells
    with located(table.source):
        roles = _roles(header, labels)
        places = {role: place for place, role in roles.items()}
        if find(header, "time", "started", "completed"):
            raise InputError(
                "it has times, as a form's responses do, so students may have typed these scores. "
                "Copy your own scores to a table with no column of times."
            )
        for place, (label, role) in roles.items():
            if label not in labels:
                raise unknown("part", label, labels)
            if places[label, role] != place:
                raise InputError(f"two columns are headed '{label} {role}'.")
        columns = Columns.of(table, upload.columns, directory, set(roles))
        if not columns.identifying:
            raise ColumnsNeeded("no column says whose scores these are. Head one column id, email or username.")
    rows = [row for row in table.rows if not columns.is_summary(row)]
    zeros_kept = has_leading_zeros(map(columns.identifiers, rows))
    for row in rows:
        where, identifiers = f"{table.source}, row {row.number}", columns.identifiers(row)
        if row.is_wider_than(table.header):
            raise InputError(f"{where}: it has more cells than the header. Look for a comma in a score or comment.")
        for label in dict.fromkeys(label for label, _ in places):
            answer, score, comment, check = (row.get(places.get((label, role))) for role in ROLES)
            score = "" if score.casefold() == NOT_NEEDED else score
            if not (score or comment):
                continue
            if len(found := directory.find(identifiers, zeros_kept)) != 1:
                whose = "more than one student has" if found else "no student has"
                raise InputError(f"{where}: {whose} the id '{' / '.join(identifiers)}'.")
            yield ScoreCells(
                where, found[0], label, score, comment, check, answer if (label, ANSWER) in places else None
            )
