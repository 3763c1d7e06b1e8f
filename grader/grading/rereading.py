"""What has changed in a file of answers since it was last read."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from grader.classroom.students import folded
from grader.classroom.submission import Submission

_MOST_FILES = 20  # of one name, among which to look for the one that this is a new version of
_TRAILING_ZEROS = re.compile(r"(-?\d+)(?:(\.\d*[1-9])0*|\.0*)")


def spelling(text: str) -> str:
    """An answer as it is after a spreadsheet has saved it: 0.80 is 0.8."""
    match = _TRAILING_ZEROS.fullmatch(text) if text[-1:] == "0" else None
    return match[1] + (match[2] or "") if match else text


def minute(when: Sequence[str]) -> str:
    """A time as a spreadsheet saves it, without seconds: 2026-03-05T10:00. Of two readings, it is the earlier."""
    return min(when, default="")[:16]


@dataclass(eq=False)
class Row:
    """One version of a row. Its answers count from when they arrived, for whoever its latest version names."""

    submission: Submission
    found: list[str]  # the keys of the students that it could be about
    answers: dict[str, str]  # those that this version brought
    is_new: bool = False  # they count even if they were seen before
    versions: list["Row"] = field(default_factory=list)  # shared by them all, the latest last

    def __post_init__(self) -> None:
        self.versions.append(self)

    @property
    def typed_id(self) -> tuple[str, ...]:
        return tuple(map(folded, self.submission.identifiers))

    @property
    def who(self) -> Hashable:
        return self.found[0] if len(self.found) == 1 else self.typed_id

    @property
    def cells(self) -> frozenset[tuple[str, str]]:
        return frozenset((key, spelling(text)) for key, text in self.submission.answers.items())

    @property
    def is_placed(self) -> bool:
        return len(self.found) == 1 and not self.submission.fault


def _pairs(
    old: list[Row], new: list[Row], key: Callable[[Row], Hashable], fits: Callable[[Row, Row], bool] | None = None
) -> Iterator[tuple[Row, Row]]:
    """Pair off rows with the same key, in order, and take them out of both lists."""
    waiting = defaultdict(list)
    for row in reversed(old) if new else ():
        waiting[key(row)].append(row)
    paired = set()
    for row in new if waiting else ():
        candidates = waiting.get(key(row), [])
        if before := next((one for one in reversed(candidates) if not fits or fits(one, row)), None):
            candidates.remove(before)
            paired |= {before, row}
            yield before, row
    old[:], new[:] = ([row for row in rows if row not in paired] for rows in (old, new))


class Files:
    """The latest version of each file that has been read. Several files may have one name."""

    def __init__(self, could_be_independent: Callable[[Row, Row], bool]) -> None:
        """`could_be_independent` says whether two students might each have given these very answers."""
        self._could_be_independent = could_be_independent
        self._files: dict[str, list[list[Row]]] = defaultdict(list)

    def read(self, source: str, rows: list[Row], is_all_new: bool = False) -> list[Row]:
        """The rows that are new or changed, each with only the answers that it brings."""
        files = self._files[source]
        if is_all_new or not files:
            for row in rows:
                row.is_new = is_all_new
            files.append(rows)
            return rows
        people = {name for row in rows for name in _names(row)}
        last = max(reversed(files), key=lambda file: len(_among(file, people)))
        before = {name for row in last for name in _names(row)}
        is_same_file = 2 * len(_among(last, people)) >= len(last)
        old, new = list(last), list(rows)

        def is_moved_and_edited(was: Row, now: Row) -> bool:
            is_alike = 2 * len(was.cells & now.cells) > max(len(was.cells), len(now.cells))
            is_replaced = people.isdisjoint(_names(was)) and before.isdisjoint(_names(now))
            return is_same_file and is_alike and is_replaced and not self._could_be_independent(was, now)

        unchanged = {now: was for sender in _SENDERS for was, now in _pairs(old, new, sender, _is_unchanged)}
        changed = self._moves(old, new, is_same_file, bool(unchanged))
        for sender, fits in product(_SENDERS, (_share_a_column, None)):
            changed += _pairs(old, new, sender, fits)
        changed += _pairs(old, new, lambda row: row.submission.row, is_moved_and_edited)
        for was, now in changed:
            _follow(was, now)
        for row in new:
            row.is_new = row.who in before  # the student has handed in again
        # Rows that are not here stay on record, in case their own file is read again.
        last[:] = old
        files[:] = [*filter(None, files), [unchanged.get(row, row) for row in rows]][-_MOST_FILES:]
        return [row for row in rows if row not in unchanged]

    def _moves(self, old: list[Row], new: list[Row], is_same_file: bool, has_unchanged: bool) -> list[tuple[Row, Row]]:
        """Pair off the rows whose id was corrected. Equal answers alone do not show that: students agree by chance."""
        moves = list(_pairs([*old], [*new], _contents, lambda was, now: was.who != now.who))
        while len(kept := _without_edits(moves, old, new)) < len(moves):
            moves = kept
        is_whole_file = len(moves) == len(old) and all(was.submission.row == now.submission.row for was, now in moves)
        if not (is_same_file or is_whole_file):
            return []
        if not (is_same_file and has_unchanged) and all(self._could_be_independent(*move) for move in moves):
            return []
        paired = {row for move in moves for row in move}
        old[:], new[:] = ([row for row in rows if row not in paired] for rows in (old, new))
        return moves


def _without_edits(moves: list[tuple[Row, Row]], old: list[Row], new: list[Row]) -> list[tuple[Row, Row]]:
    """Drop each move that an edit explains: the receiver's own row changed, or the giver's was typed over."""
    paired = {row for move in moves for row in move}
    staying = {_sender(row) for row in old if row not in paired}
    arriving = {(_sender(row), row.submission.row): row.answers.keys() for row in new if row not in paired}
    return [
        (was, now)
        for was, now in moves
        if _sender(now) not in staying
        and not was.submission.answers.keys() <= arriving.get((_sender(was), was.submission.row), set())
    ]


def _names(row: Row) -> tuple[Hashable, Hashable]:
    """The class list may have changed between two readings, so the id as it was typed names a row too."""
    return row.who, row.typed_id


def _among(rows: list[Row], names: set[Hashable]) -> list[Row]:
    return [row for row in rows if not names.isdisjoint(_names(row))]


def _sender(row: Row) -> Hashable:
    return row.who, minute(row.submission.when)


def _typed_sender(row: Row) -> Hashable:
    return row.typed_id, row.submission.name, minute(row.submission.when)


_SENDERS = (_sender, _typed_sender)


def _contents(row: Row) -> Hashable:
    return minute(row.submission.when), row.cells


def _is_unchanged(was: Row, now: Row) -> bool:
    return (was.cells, was.submission.fault) == (now.cells, now.submission.fault)


def _share_a_column(was: Row, now: Row) -> bool:
    return not was.submission.answers.keys().isdisjoint(now.submission.answers)


def _follow(was: Row, now: Row) -> None:
    """Make `now` the next version of `was`."""
    cells = now.submission.answers
    if was.submission.fault:  # its cells were out of place
        was.answers = {}
    else:
        edited = {key for key, _ in now.cells - was.cells}
        now.answers, now.is_new = {key: text for key, text in cells.items() if key in edited}, True
    # An answer that has moved to another column was under the wrong heading. An emptied cell erases nothing.
    arrived = {text for key, text in now.cells if key not in was.submission.answers}
    misplaced = {key for key, text in was.cells if key not in cells and text in arrived}
    for version in was.versions:
        version.answers = {key: text for key, text in version.answers.items() if key not in misplaced}
    now.versions = was.versions
    now.versions.append(now)
