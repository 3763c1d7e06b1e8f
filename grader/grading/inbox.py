"""Sorts a history into each paper's standing, and lists the rows and columns that fit nobody."""

import hashlib
from collections.abc import Sequence
from itertools import groupby, product, takewhile
from typing import NamedTuple

from grader.classroom.assignment import Assignment
from grader.classroom.submission import Submission
from grader.grading.class_list import ClassList
from grader.grading.events import (
    IGNORE,
    AnswerFile,
    Attempt,
    Event,
    ListChange,
    Ruling,
    Scan,
    Scores,
    Settlement,
    standing_actions,
)
from grader.grading.rereading import Files, Row, minute, spelling
from grader.grading.scans import with_page
from grader.grading.standing import Answer, Standing, mark_paper

# What a review item is about, and so how it is settled.
ROW, COLUMN, ANSWER, PAGE = "row", "column", "answer", "page"
SCANNED = ("scanned", "missing-page")  # the causes for which a scanned box awaits the teacher
_NOTHING = Standing()
_SHOWN_CELLS = 5


class ReviewItem(NamedTuple):
    code: str  # stays the same while the item is open
    about: str
    cause: str
    message: str
    source: str
    row: int
    student: str = ""  # their id
    label: str = ""
    typed: str = ""
    likely: str = ""  # what an unreadable answer probably says
    cells: tuple[tuple[str, str], ...] = ()  # a row's, each with its heading; a column's first, each with its row's id
    picture: str = ""  # of a scanned box or page


def code_of(*identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:6]


def _row_code(row: Submission) -> str:
    return code_of(list(row.identifiers), row.name, row.when[0] if row.when else "", *row.answers.values())


def _is_older(when: Sequence[str], other: Sequence[str]) -> bool:
    """Whether `when` is earlier however the dates are read. 05/03 is not surely before 04/04, so it gives False."""
    pairs = zip(when, other, strict=True) if len(when) == len(other) else product(when, other)
    return bool(when and other) and all(one < two for one, two in pairs)


class Inbox:
    def __init__(self, issued: Assignment, history: Sequence[Event]) -> None:
        self._issued, self._papers = issued, {paper.key: paper for paper in issued.papers}
        self.class_list = ClassList.at_first({paper.key: paper.student for paper in issued.papers}, history)
        self.standings: dict[str, Standing] = {}  # by key
        self.review: dict[str, ReviewItem] = {}
        self.scanned: dict[str, bool] = {}  # whether each page was read, by its digest
        actions = standing_actions(history)
        self.settled = {action.code: action.meaning for action in actions if isinstance(action, Settlement)}
        self._seen: dict[str, list[Sequence[tuple[str, Answer]]]] = {}  # every answer that each paper has had

        # A later version of a file can say whose a row is, so all files are read before anything counts.
        files, steps = Files(self._could_be_independent), list[list[Row] | Attempt | Ruling | Scan]()
        for action in actions:
            if isinstance(action, ListChange):
                self.class_list = self.class_list.after(action)
            elif isinstance(action, AnswerFile):
                steps.append(self._new_rows(action, files))
            elif (isinstance(action, Attempt | Ruling) and action.paper in self._papers) or isinstance(action, Scan):
                steps.append(action)
            elif isinstance(action, Scores):
                steps += (ruling for ruling in action.rulings if ruling.paper in self._papers)
        for step in steps:
            if isinstance(step, Attempt):
                self.standings[step.paper] = standing = self.standing(step.paper).after_attempt(step)
                self._seen.setdefault(step.paper, []).append([(k, standing.answers[k]) for k in step.answers])
            elif isinstance(step, Ruling):
                self.standings[step.paper] = self.standing(step.paper).after_ruling(step)
            elif isinstance(step, Scan):
                self._take(step)
            else:
                self._receive(step)

    def standing(self, key: str) -> Standing:
        return self.standings.get(key, _NOTHING)

    def _take(self, scan: Scan) -> None:
        sources: dict[tuple[str, int], str] = {}
        for page in (one for one in scan.pages if one.paper in self._papers and not self.scanned.get(one.digest)):
            self.scanned[page.digest] = True
            self.review.pop(code_of(page.digest), None)  # it was unread, as while its student was off the list
            self.standings[page.paper], passed_over = with_page(self.standing(page.paper), page)
            # The site's table of answers holds these readings. Uploaded again, it must not confirm them.
            kept = self.standings[page.paper].answers
            self._seen.setdefault(page.paper, []).append([(box.label, kept[box.label]) for box in page.boxes])
            twin, student = sources.get((page.paper, page.number)), self.class_list.everyone[page.paper]
            sources[page.paper, page.number] = page.source
            if twin or passed_over:
                message = f"Page {page.number} of {student.shown} came twice" + (f", also as {twin}." if twin else ".")
                message += f" The earlier reading of {', '.join(passed_over)} is kept." if passed_over else ""
                self._list_page(page.digest, "doubled-page", message, page.source, student.id)
        for digest, source, cause, picture in scan.unread:
            if not self.scanned.setdefault(digest, False):
                self._list_page(digest, "unread-page", cause, source, picture=picture)

    def _list_page(self, digest: str, cause: str, message: str, source: str, who: str = "", picture: str = "") -> None:
        if (code := code_of(digest)) not in self.settled:
            self.review[code] = ReviewItem(code, PAGE, cause, message, source, 0, who, picture=picture)

    def _new_rows(self, file: AnswerFile, files: Files) -> list[Row]:
        """The rows that are new or changed since the file was last read. An id means whoever had it at the upload."""
        rows = []
        for source, sheet in groupby(file.rows, lambda row: row.source):
            own = [Row(s, self.class_list.find(s.identifiers, s.zeros_kept), dict(s.answers)) for s in sheet]
            rows += files.read(source, own, file.is_all_new)
        return rows

    def _could_be_independent(self, was: Row, now: Row) -> bool:
        """Whether two students could each have given these answers: only if they are right on both papers."""
        papers = [self._papers[row.found[0]] for row in (was, now) if row.is_placed]
        marked = (mark_paper(paper, was.submission.answers, self._issued) for paper in papers)
        return len(papers) == 2 and not any(
            mark.falls_short(part) for student in marked for _, part, mark in student.parts() if mark.typed
        )

    def _receive(self, rows: list[Row]) -> None:
        """The rows of one file."""
        arrived = []
        for row in rows:
            if not (key := self._owner(row.versions[-1])) or not row.answers:
                continue
            submission, standing = row.submission, self.standing(key)
            labels = {part.label for problem in self._papers[key].problems for part in problem.parts}
            seen, answers, is_stale = self._seen_by(key), {}, False
            for title, text in row.answers.items():
                label = title if title in labels else self._label(title, text, labels, submission)
                is_repeat = seen and not row.is_new and (label, spelling(text), minute(submission.when)) in seen
                if label and not is_repeat:
                    answers[label] = Answer(text, submission.source, submission.row, submission.when)
            arrived.append((key, list(answers.items())))
            for label in answers.keys() & standing.answers.keys():
                if _is_older(submission.when, standing.answers[label].when):
                    is_stale = True
                    del answers[label]
            changed = standing.with_answers(answers)
            self.standings[key] = changed._replace(submissions=standing.submissions + 1) if is_stale else changed
        for key, answers_given in arrived:
            self._seen.setdefault(key, []).append(answers_given)

    def _seen_by(self, key: str) -> set[tuple[str, str, str]]:
        """Each earlier answer with its minute and without, so that an untimed 0.61 repeats any earlier 0.61."""
        return {
            (label, spelling(answer.text), time)
            for answers in self._seen.get(key, ())
            for label, answer in answers
            for time in ("", minute(answer.when))
        }

    def _owner(self, row: Row) -> str:
        submission, listed = row.submission, self.class_list
        for version in takewhile(lambda version: version.typed_id == row.typed_id, reversed(row.versions)):
            if version.is_placed and not submission.fault:
                return version.found[0] if version.found[0] in self._papers else IGNORE
            if (code := _row_code(version.submission)) in self.settled:
                return self.settled[code] if self.settled[code] in self._papers else IGNORE
        found = listed.find(submission.identifiers, submission.zeros_kept)  # the list may have been put right since
        if len(found) == 1 and not submission.fault and found[0] in self._papers:
            return found[0]
        who, ids = " / ".join(submission.identifiers), [listed.present[key].id for key in found]
        named = f" ({submission.name})" if submission.name else ""
        if submission.fault:
            cause = submission.fault
            message = "The row has more cells than the header. Look for a comma in an answer, then grade again."
        elif len(ids) > 1:
            cause, message = "ambiguous-student", f"'{who}'{named} could be any of {', '.join(ids)}."
        else:
            cause = "unknown-student"
            message = f"No student has the id '{who}'{named}." if who else f"The row{named} has no id."
        code, student = _row_code(submission), ids[0] if len(ids) == 1 else ""
        place, cells = (submission.source, submission.row), tuple(submission.answers.items())
        self.review[code] = ReviewItem(code, ROW, cause, message, *place, student, typed=who, cells=cells)
        return IGNORE

    def _label(self, title: str, text: str, labels: set[str], submission: Submission) -> str:
        code = code_of(title)
        if code in self.settled:
            return self.settled[code] if self.settled[code] in labels else IGNORE
        message = f"The heading '{title}' is not a part of this student's paper, so its answers were not marked."
        item = ReviewItem(code, COLUMN, "unmatched-column", message, submission.source, submission.row, "", title, text)
        item = self.review.get(code, item)
        self.review[code] = item._replace(cells=(*item.cells, ("/".join(submission.identifiers), text))[:_SHOWN_CELLS])
        return IGNORE
