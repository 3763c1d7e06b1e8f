"""The record of a class's assignment: its papers and its history, and all that follows from them."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

from grader.classroom.assignment import Assignment, Paper, in_order
from grader.classroom.students import Directory
from grader.grading.class_list import ClassList
from grader.grading.events import (
    ID_LENGTH,
    Action,
    AnswerFile,
    Event,
    FeedbackLength,
    History,
    ListChange,
    MarkChange,
    Ruling,
    Scan,
    Scores,
    Solutions,
    Undo,
    Upgrade,
    new_event,
    standing_actions,
    to_undo,
    union,
)
from grader.grading.inbox import ANSWER, SCANNED, Inbox, ReviewItem, code_of
from grader.grading.standing import HANDWRITTEN, Standing, StudentMarks, mark_change, mark_paper, mark_standing
from grader.importing.submissions import read_submissions
from grader.marking.feedback import explain
from grader.marking.policy import RULES, UNREADABLE
from grader.problems.wording import plain
from grader.progress import Progress, quietly
from grader.tables.reading import Upload


class ClassMarks(NamedTuple):
    students: list[StudentMarks]
    review: list[ReviewItem]

    @property
    def present(self) -> list[StudentMarks]:
        return [student for student in self.students if not student.absent]

    @property
    def awaiting(self) -> Counter[str]:
        """How many students await the teacher's mark for each part, where any do."""
        labels = (label for student in self.students for label in student.awaiting)
        return Counter(in_order(labels))


def answers_to_review(
    student: StudentMarks, standing: Standing, assignment: Assignment, settled: Container[str]
) -> Iterator[ReviewItem]:
    """Scanned boxes to check, unreadable answers, and answers that replaced one for which the teacher gave more."""
    paper, lapsed = student.paper, {ruling.label: ruling for ruling in standing.current_rulings if ruling.sets_the_mark}
    for label, answer in standing.answers.items():
        mark, ruling = student.marks[label], student.rulings.get(label)
        if (mark.is_awaiting and not answer.is_scanned) or (ruling and ruling.settles):
            continue
        likely = mark.likely
        if mark.is_awaiting:
            cause, likely = SCANNED[answer.is_missing], "" if answer.text == HANDWRITTEN else answer.text
            message = f"Scanned: {answer.doubt or 'to confirm'}."
            message += f" It replaces the typed answer '{answer.replaced}'." if answer.replaced else ""
        elif mark.status is UNREADABLE:
            cause, message = "unreadable", plain(explain(mark, assignment.bank.wording))
        elif old := lapsed.get(label):
            gave = mark_paper(paper, standing.typed | {label: old.typed}, assignment, (old,)).marks[label].score
            if gave <= mark.score:
                continue
            cause, ruled = "answer-changed", f"'{old.typed}'" if old.typed else "the empty answer"
            message = f"This later answer earns less than you gave for {ruled}."
        else:
            continue
        if (code := code_of(paper.key, label, answer.text)) not in settled:
            place = answer.source, answer.row, paper.student.id, label
            yield ReviewItem(code, ANSWER, cause, message, *place, answer.text, likely, picture=answer.picture)


def _marks_alone(assignment: Assignment, due: tuple[Paper, Standing]) -> tuple[Any, ...]:
    """The fields of StudentMarks after its paper, which another process need not send back."""
    return mark_standing(*due, assignment)[1:]


class Record:
    """Papers and their history. It never changes: `record.undoing()` gives a new record, with one more event."""

    def __init__(self, issued: Assignment, history: History = (), progress: Progress = quietly) -> None:
        self.issued, self.history, self._progress = issued, history, progress
        self._marked: dict[str, tuple[Standing, StudentMarks]] = {}  # shared with the records that follow

    @cached_property
    def inbox(self) -> Inbox:
        return Inbox(self.issued, self.history)

    @cached_property
    def class_list(self) -> ClassList:
        return ClassList.now({paper.key: paper.student for paper in self.issued.papers}, self.history)

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """Those of the students who are in the class now, with their details as they are now, by key."""
        present = self.class_list.present
        return {p.key: p._replace(student=present[p.key]) for p in self.issued.papers if p.key in present}

    @cached_property
    def assignment(self) -> Assignment:
        return self.issued._replace(papers=tuple(self.papers.values()))

    @property
    def shows_solutions(self) -> bool:
        chosen = [action.shown for action in standing_actions(self.history) if isinstance(action, Solutions)]
        return chosen[-1] if chosen else self.issued.solutions

    @property
    def feedback_length(self) -> str:
        chosen = [action.length for action in standing_actions(self.history) if isinstance(action, FeedbackLength)]
        return chosen[-1] if chosen else self.issued.feedback

    def student(self, key: str) -> StudentMarks:
        return self._students([key])[key]

    def _students(self, keys: Collection[str]) -> dict[str, StudentMarks]:
        """A paper is marked again only if its answers, its rulings or its student's details have changed."""
        known, due = self._marked, []
        for key in keys:
            paper, standing = self.papers[key], self.inbox.standing(key)
            if key not in known or known[key][0] != standing or known[key][1].paper.student != paper.student:
                due.append((paper, standing))
        progress = self._progress if len(due) > 1 else quietly
        marked = progress.map(partial(_marks_alone, self.issued._replace(papers=())), due, "Marking")
        for (paper, standing), fields in zip(due, marked, strict=True):
            known[paper.key] = standing, StudentMarks(paper, *fields)
        return {key: known[key][1] for key in keys}

    @cached_property
    def marks(self) -> ClassMarks:
        students = list(self._students(self.papers).values())
        answers = (item for student in students for item in self.to_review(student))
        return ClassMarks(students, [*self.inbox.review.values(), *answers])

    def to_review(self, student: StudentMarks) -> Iterator[ReviewItem]:
        return answers_to_review(student, self.inbox.standing(student.paper.key), self.issued, self.inbox.settled)

    def after(self, action: Action, issued: Assignment | None = None) -> "Record":
        """With one more event, which notes the marks that it changed. `issued` has papers for any students it adds."""
        event = new_event(self._with_pictures(action), self.history[-1].time if self.history else "")
        following = self.following((*self.history, event), issued)
        if isinstance(action, ListChange | Undo):
            following.class_list.check()
        following.history = (*self.history, event._replace(changes=self.changes_to(following)))
        return following

    def _with_pictures(self, action: Action) -> Action:
        def stamped(ruling: Ruling) -> Ruling:
            return self.inbox.standing(ruling.paper).with_picture(ruling)

        if isinstance(action, Scores):
            return action._replace(rulings=tuple(map(stamped, action.rulings)))
        return stamped(action) if isinstance(action, Ruling) else action

    def following(self, history: History, issued: Assignment | None = None) -> "Record":
        record = Record(issued or self.issued, history, self._progress)
        record._marked = self._marked
        return record

    def changes_to(self, later: "Record") -> tuple[MarkChange, ...]:
        differing = [
            key
            for key in {**self.papers, **later.papers}
            if self.inbox.standing(key) != later.inbox.standing(key) or (key in self.papers) != (key in later.papers)
        ]
        before, after = (
            record._students([key for key in differing if key in record.papers and key in record.inbox.standings])
            for record in (self, later)
        )
        return tuple(filter(None, (mark_change(key, before.get(key), after.get(key)) for key in differing)))

    def since(self, earlier: History) -> list[Event]:
        known = {event.id for event in earlier}
        return [event for event in self.history if event.id not in known]

    def reading(self, uploads: Iterable[Upload]) -> "Record":
        """A file that is just as it was when last read adds no event."""
        record, directory, labels = self, Directory(self.assignment.students), self.assignment.labels
        for upload in uploads:
            file = AnswerFile(upload.name, tuple(read_submissions(upload, labels, directory)))
            read = [a for a in standing_actions(record.history) if isinstance(a, AnswerFile) and a.name == file.name]
            if file.rows and read[-1:] != [file]:
                record = record.after(file)
        return record

    def scanning(self, scan: Scan) -> "Record":
        """Pages that have all been read before add no event."""
        known = self.inbox.scanned
        is_new = any(not known.get(p.digest) for p in scan.pages) or any(p.digest not in known for p in scan.unread)
        return self.after(scan) if is_new else self

    def handwriting(self, load: Callable[[str], bytes | None]) -> Callable[[str, str], bytes | None]:
        """For feedback: the picture of a paper's answer, by key and label. `load` gives a picture by its name."""
        return lambda key, label: self.inbox.standing(key).handwriting(label, load)

    def picture_names(self) -> set[str]:
        """The picture of every scanned box and page. Undone scans count, since an undo can be taken back."""
        scans = [event.action for event in self.history if isinstance(event.action, Scan)]
        boxes = (box.picture for scan in scans for page in scan.pages for box in page.boxes)
        return {*boxes, *(page.picture for scan in scans for page in scan.unread)} - {""}

    def undoing(self, event_id: str | None = None) -> "Record":
        return self.after(Undo(to_undo(self.history, event_id).id))

    def upgraded(self, old_scores: Mapping[str, float | None]) -> "Record":
        """With an event that lists whose marks differ from those that an earlier release gave, by key."""
        scores = {key: one.score for key, one in self._students([k for k in self.papers if k in old_scores]).items()}
        changes = tuple(MarkChange(key, old_scores[key], new) for key, new in scores.items() if new != old_scores[key])
        event = new_event(Upgrade(RULES), self.history[-1].time if self.history else "")
        # The id is the same, however often it is made.
        event = event._replace(id=code_of(RULES, changes).ljust(ID_LENGTH, "0"), changes=changes)
        return self.following(union(self.history, [event])) if changes else self
