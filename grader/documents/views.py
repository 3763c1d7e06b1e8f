"""What the templates are given: problems, papers and marks, typeset but not yet laid out."""

import base64
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.classroom.assignment import Assignment, Paper, tidy_score
from grader.documents.answer_sheet import shown_answer, version_name
from grader.documents.codes import PageCode, Pattern, assignment_digits, paper_digits
from grader.documents.pictures import Board, Picture, board, needs_table, pictures
from grader.documents.plots import Plot, Point, plot
from grader.documents.solution import Maths, Step, worked_solution
from grader.grading.standing import StudentMarks
from grader.marking.answer_types import type_of
from grader.marking.answer_types.base import Input
from grader.marking.feedback import explain, hint_after, precision_rule, tone, verdict_words
from grader.marking.marker import Mark
from grader.marking.policy import BLANK, CORRECT
from grader.maths import exact, printing
from grader.maths.dialects import TYPST, Dialect
from grader.maths.formula import FRACTIONS, Equation, Quantity, Working
from grader.problems.bank import Phrases
from grader.problems.blocks.pictures import SCATTER, DrawnLine
from grader.problems.kind import Array, Compound, Item, Line
from grader.problems.problem import Part, Problem
from grader.problems.wording import fill

_TABLE_WIDTH = 64  # characters of data across a page


class DataRow(NamedTuple):
    heading: str
    symbol: Maths
    cells: list[str]


class MarkView(NamedTuple):
    typed: str
    read_as: str
    status: str
    verdict: str
    score: float
    feedback: str
    hint: str
    comment: str
    handwriting: str = ""  # a picture, as a data: address


class PartView(NamedTuple):
    label: str
    prompt: str
    points: float
    lead: Maths  # what stands before the answer box, such as "m ="
    is_wide: bool
    options: list[tuple[str, str]]
    answer: str = ""
    mark: MarkView | None = None
    is_tall: bool = False  # for a vector or a matrix
    is_written: bool = False  # in sentences, on ruled lines
    board: Board | None = None  # to draw on


class ProblemView(NamedTuple):
    number: str
    text: str
    points: str
    tables: list[list[DataRow]]  # more than one where the data is too wide for a page
    stated: list[Maths]
    parts: list[PartView]
    grid: Plot | None = None
    steps: Sequence[Step] = ()
    plot: Plot | None = None
    has_own_line: bool = False
    own_line_note: str = ""
    pictures: Sequence[Picture] = ()  # that the question prints
    is_brief: bool = False  # on short feedback, it lost no marks


# Whether feedback may show solutions: for every problem, or for each one of each student's.
Shown = bool | Callable[[StudentMarks, Problem], bool]
# What a student wrote, as a JPEG or PNG, by their paper's key and the part's label.
Pictures = Callable[[str, str], bytes | None]


class Link(NamedTuple):
    """Where a student enters answers online."""

    url: str
    sentence: str
    qr_code: Markup

    @classmethod
    def to(cls, url: str, address: str, code: str, words: Mapping[str, str]) -> "Link":
        import segno

        drawing = segno.make(url, error="m", micro=False).svg_inline(omitsize=True, border=2, light="#fff")
        drawing = drawing.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        return cls(url, fill(words["online"], {"address": address, "code": code}), Markup(drawing))


class PaperView(NamedTuple):
    id: str
    name: str
    section: str
    points: float
    problems: list[ProblemView]
    score: float | None = None
    link: Link | None = None
    code: Pattern = ()  # that a scan is known by
    version: str = ""  # such as "Version B"
    awaiting: str = ""  # a sentence, if any part awaits the teacher


def mark_view(
    mark: Mark, problem: Problem, part: Part, phrases: Phrases, with_hint: bool, comment: str = ""
) -> MarkView:
    return MarkView(
        mark.typed,
        mark.read_as.replace("-", "−"),
        tone(mark, part),
        verdict_words(mark, phrases),
        tidy_score(mark.score),
        "" if mark.status in (CORRECT, BLANK) and not mark.notes else explain(mark, phrases),
        hint_after(mark, problem, part, phrases, if_blank=True) if with_hint else "",
        comment,
    )


class Viewer:
    """Makes the views of one assignment, with maths in one dialect."""

    def __init__(self, assignment: Assignment, dialect: Dialect) -> None:
        self._assignment, self._dialect = assignment, dialect
        self.words = assignment.bank.wording["sheet"]

    @property
    def heading(self) -> dict[str, object]:
        """What every page's template needs."""
        assignment = self._assignment
        return {
            "title": assignment.title,
            "instructions": assignment.instructions,
            "rule": precision_rule(assignment.policy, assignment.bank.wording),
            "paper_size": assignment.paper_size,
            "layout": assignment.layout,
            "words": self.words,
        }

    def question(self, problem: Problem) -> ProblemView:
        """The problem as a student first sees it."""
        working = problem.working() if problem.grid or problem.method.stated else Working({})
        view = self._statement(problem, working)
        is_plotted = any(part.board for part in view.parts) or any(one.name == SCATTER for one in view.pictures)
        return view._replace(grid=plot(problem, working, blank=True)) if problem.grid and not is_plotted else view

    def solved(self, problem: Problem, own_line: Point | None = None) -> ProblemView:
        working, assignment = problem.working(), self._assignment
        view = self._statement(problem, working)
        phrases = assignment.bank.phrases(problem)
        picture = plot(problem, working, own_line=own_line, squared=any(part.board for part in view.parts))
        note = self.words[f"your-line-{picture.own_line_is}"] if picture and picture.own_line_is else ""
        return view._replace(
            parts=[
                shown._replace(answer=str(shown_answer(problem, part, assignment.policy)))
                for shown, part in zip(view.parts, problem.parts, strict=True)
            ],
            steps=worked_solution(problem, working, phrases, assignment.policy.precision, self._dialect),
            plot=picture,
            has_own_line=bool(picture and picture.own_line),
            own_line_note=self.words["your-line"] if picture and picture.own_line else note,
        )

    def marked(
        self, problem: Problem, marks: Sequence[Mark], solutions: bool, comments: dict[str, str] | None = None
    ) -> ProblemView:
        view = self.solved(problem, _own_line(problem, marks)) if solutions else self.question(problem)
        phrases = self._assignment.bank.phrases(problem)
        parts = [
            shown._replace(
                mark=mark_view(mark, problem, part, phrases, not solutions, (comments or {}).get(part.label, ""))
            )
            for shown, part, mark in zip(view.parts, problem.parts, marks, strict=True)
        ]
        return view._replace(parts=parts, grid=None)

    def worksheet(self, paper: Paper, link: Link | None = None) -> PaperView:
        code = PageCode(assignment_digits(self._assignment), paper_digits(self._assignment, paper), link is not None)
        view = self._paper(paper, list(map(self.question, paper.problems)))
        return view._replace(link=link, code=code.pattern if self._dialect is TYPST else ())

    def key(self, paper: Paper) -> PaperView:
        """A version's key is nobody's in particular."""
        view = self._paper(paper, [_without_second_scatter(self.solved(problem)) for problem in paper.problems])
        return view._replace(id="", name=view.version, section="", version="") if paper.version else view

    def feedback(
        self, student: StudentMarks, solutions: Shown, is_short: bool = False, pictures: Pictures | None = None
    ) -> PaperView:
        comments = {label: ruling.comment for label, ruling in student.rulings.items()}
        is_shown = solutions if callable(solutions) else lambda student, problem: solutions
        missed, problems = {problem.number for problem in student.missed_problems()}, []
        for problem in student.paper.problems:
            is_brief = is_short and problem.number not in missed
            marks = [student.marks[part.label] for part in problem.parts]
            view = self.marked(problem, marks, not is_brief and is_shown(student, problem), comments)
            if pictures and not (is_brief and self._dialect is TYPST):  # a web page folds away what a PDF leaves out
                parts = [_with_handwriting(part, pictures(student.paper.key, part.label)) for part in view.parts]
                view = view._replace(parts=parts)
            problems.append(_without_second_scatter(view)._replace(is_brief=is_brief) if is_short else view)
        labels = ", ".join(student.awaiting)
        awaiting = labels and fill(self.words["still-awaiting"], {"labels": labels})
        return self._paper(student.paper, problems)._replace(score=student.score, awaiting=awaiting)

    def _paper(self, paper: Paper, problems: list[ProblemView]) -> PaperView:
        student, version = paper.student, version_name(paper, self.words)
        return PaperView(student.id, student.name, student.section, paper.points, problems, version=version)

    def _statement(self, problem: Problem, working: Working) -> ProblemView:
        method, dialect, points = problem.method, self._dialect, tidy_score(problem.points)
        parts = []
        for part in problem.parts:
            answer = type_of(problem, part)
            lead = printing.symbol(f"{answer.symbol} =", dialect) if answer.symbol else ""
            options = list(part.lettered_options.items())
            is_wide = answer.input is Input.WIDE_BOX
            shown = PartView(part.label, part.prompt, part.points, Maths(lead), is_wide, options)
            grid = board(problem, answer.asked, self.words) if answer.input is Input.GRID else None
            parts.append(
                shown._replace(
                    is_tall=isinstance(answer.asked, Array), is_written=answer.input is Input.LINES, board=grid
                )
            )
        columns = method.table if needs_table(problem) else ()
        return ProblemView(
            problem.number,
            problem.text,
            self.words["point"] if points == 1 else fill(self.words["points"], {"points": points}),
            [printout(problem, self.words)] if method.shown_as == "printout" else self._tables(problem, columns),
            [Maths(printing.stated(item, working, dialect)) for item in method.stated if _is_stated(item, problem)],
            parts,
            pictures=pictures(problem, self.words),
        )

    def _tables(self, problem: Problem, columns: Sequence[Quantity]) -> list[list[DataRow]]:
        rows = []
        for column in columns:
            heading, is_word = problem.headings.get(column.name, ""), column.symbol == "year"
            symbol = "" if is_word and heading else printing.symbol(column.symbol, self._dialect)
            rows.append(
                DataRow(
                    heading,
                    Maths(symbol),
                    [cell.replace("-", "−") for cell in problem.labels.get(column.name) or problem.column(column.name)],
                )
            )
        if not rows:
            return []
        length = len(rows[0].cells)
        across = max(1, _TABLE_WIDTH // (2 + max(len(cell) for row in rows for cell in row.cells)))
        if length <= across:
            return [rows]
        across = -(-length // -(-length // across))  # tables of even length
        return [[row._replace(cells=row.cells[at : at + across]) for row in rows] for at in range(0, length, across)]


def _is_stated(item: Item, problem: Problem) -> bool:
    """Whether to print this with the question. A given, such as a standard error, only if the data has it."""
    if isinstance(item, Compound):
        return True
    return isinstance(item, Equation) or item.formula is not None or item.name in problem.data


def printout(problem: Problem, words: Mapping[str, str]) -> list[DataRow]:
    """As software prints a fit. Its columns T and P are left out if a part asks for either."""
    working, asked = problem.working(), {part.quantity for part in problem.parts}
    terms = ("intercept", "slope")
    columns = {"Coef": [str(problem.data[term]) for term in terms]}
    if any(f"se_{term}" in problem.data for term in terms):
        columns["SE Coef"] = [str(problem.data.get(f"se_{term}", "")) for term in terms]
    if asked.isdisjoint({"t", "p", "t_r"}) and working.givens["n"] > 2 and "se_slope" in problem.data:
        givens = working.givens
        ratios = [f"se_{term}" in givens and exact.ratio(givens[term], givens[f"se_{term}"]) for term in terms]
        chances = [t is not False and 2 * FRACTIONS.t_tail(abs(t), givens["n"] - 2) for t in ratios]
        for title, values, places in (("T", ratios, 2), ("P", chances, 4)):
            columns[title] = ["" if value is False else exact.decimal_text(value, places) for value in values]
    titles = (words["constant"], problem.headings.get("x", "x"))
    rows = ([cells[row].replace("-", "−") for cells in columns.values()] for row in range(2))
    return [DataRow(words["predictor"], Maths(""), list(columns)), *map(DataRow, titles, [Maths("")] * 2, rows)]


def _without_second_scatter(view: ProblemView) -> ProblemView:
    """The solution's plot has the points already."""
    return view._replace(pictures=[one for one in view.pictures if one.name != SCATTER or not view.plot])


def _with_handwriting(part: PartView, picture: bytes | None) -> PartView:
    if not picture or not part.mark:
        return part
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    return part._replace(
        mark=part.mark._replace(handwriting=f"data:image/{kind};base64,{base64.b64encode(picture).decode()}")
    )


def _own_line(problem: Problem, marks: Sequence[Mark]) -> Point | None:
    """The slope and intercept that the student gave, unless they were simply right. A drawn line comes first."""
    for part, mark in zip(problem.parts, marks, strict=True):
        drawn = problem.method.named[part.quantity]
        if isinstance(drawn, DrawnLine) and mark.values and mark.status is not CORRECT:
            across, (left, right) = problem.working()[drawn.points[0]], mark.values
            rise = exact.ratio(right - left, max(across) - min(across))
            return _in_floats(rise, left - rise * min(across))
    line = problem.method.named.get("line")
    if not isinstance(line, Line):
        return None
    wrote, used = dict[Quantity, exact.Exact](), []
    for part, mark in sorted(zip(problem.parts, marks, strict=True), key=lambda pair: pair[0].quantity == line.name):
        quantities = type_of(problem, part).quantities
        if mark.values and {line.slope, line.intercept}.issuperset(quantities):
            wrote.update(zip(quantities, mark.values, strict=True))
            used.append(mark)
    if all(mark.status is CORRECT for mark in used):
        return None
    working = problem.working().pinned(wrote)
    return _in_floats(working[line.slope], working[line.intercept])


def _in_floats(slope: exact.Exact, intercept: exact.Exact) -> Point | None:
    return (float(slope), float(intercept)) if max(map(exact.absolute, (slope, intercept))) < 10**100 else None
