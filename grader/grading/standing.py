"""Where one paper stands: the answers that count, the rulings on them, and so its marks."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from grader.classroom.assignment import Assignment, Paper, tidy_score
from grader.grading.events import Attempt, MarkChange, PartChange, Ruling
from grader.marking.marker import Mark
from grader.marking.policy import AWAITING, BLANK
from grader.problems.problem import Part, Problem

ONLINE = "online"
HANDWRITTEN = "(handwritten)"  # stands for a scanned drawing, sentences, or whatever else has no reading


class Answer(NamedTuple):
    text: str
    source: str
    row: int = 0
    when: tuple[str, ...] = ()
    is_scanned: bool = False  # then `row` is its page
    picture: str = ""
    doubt: str = ""
    replaced: str = ""  # the typed answer that a scanned one took the place of

    @property
    def is_missing(self) -> bool:
        """Its page was not among those of the paper that were scanned."""
        return self.is_scanned and not self.picture


class Standing(NamedTuple):
    answers: Mapping[str, Answer] = {}  # by label
    rulings: tuple[Ruling, ...] = ()  # one for each answer that was ruled on, the latest last
    attempts: Mapping[str, int] = {}  # made online, by problem
    submissions: int = 1  # more than one where a later submission replaced an earlier

    @property
    def typed(self) -> dict[str, str]:
        return {label: answer.text for label, answer in self.answers.items()}

    def handwriting(self, label: str, load: Callable[[str], bytes | None]) -> bytes | None:
        return load(self.answers[label].picture) if self.has_picture(label) and self.answers[label].text else None

    def has_picture(self, label: str) -> bool:
        return bool(self._picture(label))

    def with_picture(self, ruling: Ruling) -> Ruling:
        """Every drawing reads "(handwritten)", so a ruling on one must name the picture that it was made on."""
        if ruling.typed != HANDWRITTEN or ruling.picture:
            return ruling
        return ruling._replace(picture=self._picture(ruling.label))

    @property
    def current_rulings(self) -> tuple[Ruling, ...]:
        """Without those that were made on another picture, such as one whose scan was undone."""
        return tuple(one for one in self.rulings if one.typed != HANDWRITTEN or one.picture == self._picture(one.label))

    def _picture(self, label: str) -> str:
        return self.answers[label].picture if label in self.answers else ""

    def with_answers(self, answers: Mapping[str, Answer]) -> "Standing":
        """A table or a page that sends "(handwritten)" back replaces nothing."""
        if not (old := self.answers):
            return self._replace(answers=answers)
        answers = {label: one for label, one in answers.items() if one.text != HANDWRITTEN or label not in old}
        is_again = any(k in old and (old[k].text, old[k].when) != (a.text, a.when) for k, a in answers.items())
        return Standing({**old, **answers}, self.rulings, self.attempts, self.submissions + is_again)

    def after_attempt(self, attempt: Attempt) -> "Standing":
        when, problem = (attempt.when,) if attempt.when else (), next(iter(attempt.answers))[:-1]
        number = self.attempts.get(problem, 0) + (not attempt.is_free)
        changed = self.with_answers({k: Answer(text, ONLINE, number, when) for k, text in attempt.answers.items()})
        if attempt.is_free:
            return self._replace(answers=changed.answers)
        return changed._replace(attempts={**self.attempts, problem: number})

    def after_ruling(self, ruling: Ruling) -> "Standing":
        ruling = self.with_picture(ruling)
        blank = Ruling(*ruling[:3], picture=ruling.picture)
        earlier = next((one for one in self.rulings if one[:3] == ruling[:3] and one.picture == ruling.picture), blank)
        fields = zip(Ruling._fields, blank, earlier, ruling._replace(clears=()), strict=True)
        merged = Ruling(*(new if new != none or name in ruling.clears else old for name, none, old, new in fields))  # type: ignore[arg-type]
        others = tuple(one for one in self.rulings if one is not earlier)
        return self._replace(rulings=others if merged == blank else (*others, merged))

    def is_changed_by(self, ruling: Ruling) -> bool:
        return set(self.after_ruling(ruling).rulings) != set(self.rulings)


class StudentMarks(NamedTuple):
    paper: Paper
    marks: Mapping[str, Mark]  # by label, with the teacher's rulings applied
    rulings: Mapping[str, Ruling]  # those on the answers that count, by label
    absent: bool
    submissions: int = 1

    @property
    def score(self) -> float | None:
        """So far, if any part is awaiting."""
        return None if self.absent else tidy_score(sum([mark.score for mark in self.marks.values()]))

    @property
    def awaiting(self) -> list[str]:
        """The labels of the parts that await the teacher."""
        return [label for label, mark in self.marks.items() if mark.status is AWAITING]

    @property
    def awaiting_points(self) -> float:
        labels = self.awaiting
        return tidy_score(sum(part.points for part in self.paper.parts if part.label in labels)) if labels else 0

    @property
    def shown_score(self) -> str:
        """Such as "absent", "2 / 3", or "2 / 3 so far; awaiting 1c"."""
        if self.absent:
            return "absent"
        labels = ", ".join(self.awaiting)
        if len(self.awaiting) == len(self.marks):
            return f"awaiting {labels}"
        return f"{self.score} / {self.paper.points}" + (f" so far; awaiting {labels}" if labels else "")

    @property
    def overrides(self) -> Mapping[str, Ruling]:
        """The name that a teacher's report template uses, where it is frozen with papers of format 1."""
        return self.rulings

    def parts(self) -> Iterator[tuple[Problem, Part, Mark]]:
        return ((problem, part, self.marks[part.label]) for problem in self.paper.problems for part in problem.parts)

    def missed_problems(self) -> list[Problem]:
        return [p for p in self.paper.problems if any(self.marks[part.label].falls_short(part) for part in p.parts)]


def mark_paper(
    paper: Paper, typed: Mapping[str, str], assignment: Assignment, rulings: tuple[Ruling, ...] = ()
) -> StudentMarks:
    """Mark what was typed, then apply the rulings made on it. With no answers and no score, a student is absent."""
    holding = {ruling.label: ruling for ruling in rulings if ruling.typed == typed.get(ruling.label, "")}
    meant = {**typed, **{label: ruling.read_as for label, ruling in holding.items() if ruling.read_as}}
    marks = {mark.label: mark for problem in paper.problems for mark in assignment.mark(problem, meant)}
    for label, ruling in holding.items():
        mark = marks[label]._replace(typed=ruling.typed)
        marks[label] = mark if ruling.score is None else mark.with_teachers_score(ruling.score)
    if is_absent := not typed and not any(ruling.sets_the_mark for ruling in holding.values()):
        marks = {label: mark._replace(status=BLANK) if mark.is_awaiting else mark for label, mark in marks.items()}
    return StudentMarks(paper, marks, holding, is_absent)


def score_of(mark: Mark) -> float | None:
    """None while it awaits the teacher."""
    return None if mark.is_awaiting else tidy_score(mark.score)


def mark_standing(paper: Paper, standing: Standing, assignment: Assignment) -> StudentMarks:
    if all(one.is_scanned and not (one.text or one.doubt) for one in standing.answers.values()):
        standing = standing._replace(answers={})  # an absent student's sheet may be left in the stack
    student = mark_paper(paper, standing.typed, assignment, standing.current_rulings)
    if scanned := {label: answer for label, answer in standing.answers.items() if answer.is_scanned}:
        student = student._replace(marks={**student.marks, **dict(_unsettled(student, scanned))})
    return student if standing.submissions == 1 else student._replace(submissions=standing.submissions)


def _unsettled(student: StudentMarks, scanned: Mapping[str, Answer]) -> Iterator[tuple[str, Mark]]:
    """A misreading never costs a mark: unless a box is empty or clearly earns full marks, it awaits the teacher."""
    for _, part, mark in student.parts():
        answer, ruling = scanned.get(part.label), student.rulings.get(part.label)
        if answer is None or (ruling and ruling.settles):
            continue
        if not answer.doubt and not answer.text:
            yield part.label, mark._replace(status=BLANK)
        elif answer.doubt or mark.falls_short(part):
            yield part.label, Mark(part.label, mark.typed, "", AWAITING, 0)


def mark_change(key: str, before: StudentMarks | None, after: StudentMarks | None) -> MarkChange | None:
    """None stands for a student who has handed in nothing, or is not in the class."""
    parts = []
    for label, old in before.marks.items() if before and after else ():
        new = after.marks[label]  # type: ignore[union-attr]
        if new.score < old.score or (old.typed and old.typed != new.typed):
            parts.append(PartChange(label, (old.typed, new.typed), (score_of(old), score_of(new))))
    old_score, new_score = (None if one is None else one.score for one in (before, after))
    return MarkChange(key, old_score, new_score, tuple(parts)) if parts or old_score != new_score else None
