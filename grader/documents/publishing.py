"""Makes the files of an assignment's folder: worksheets and keys, then feedback and the report."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from grader.classroom.assignment import SHORT, Assignment, Paper
from grader.documents.answer_sheet import different_papers, holders, strip
from grader.documents.rendering import Renderer
from grader.documents.views import Link, PaperView, Pictures, Shown, Viewer
from grader.errors import unknown
from grader.grading.analysis import analyse
from grader.grading.record import ClassMarks
from grader.grading.standing import StudentMarks
from grader.grading.tally import tally_of
from grader.maths.dialects import MATHML, TYPST
from grader.progress import Progress, quietly
from grader.storing.folder import FEEDBACK, STUDENTS, TEACHER, file_stem

T = TypeVar("T")

FORMATS = ("html", "pdf", "docx", "latex")
VOLUME = 200  # papers in one key or one file for printing
_PARTS_ON_A_SLIP = 100
_PROBLEMS_PER_COMPILE = 40  # Typst holds a whole document in memory


class File(NamedTuple):
    name: str  # within the folder
    content: bytes


def read_formats(listed: str) -> tuple[str, ...]:
    formats = tuple(dict.fromkeys(name.strip().lower() for name in listed.split(",")))
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    return formats


def _batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def volumes(items: Sequence[T], stem: str) -> Iterator[tuple[str, Sequence[T]]]:
    for number, volume in enumerate(_batches(items, VOLUME), 1):
        yield (stem if number == 1 else f"{stem}-{number}"), volume


class Publisher:
    def __init__(
        self,
        assignment: Assignment,
        progress: Progress = quietly,
        links: Mapping[str, Link] = {},
        pictures: Pictures | None = None,
    ) -> None:
        self._assignment, self._progress, self._links = assignment, progress, links
        self._pictures = pictures
        self._renderer = Renderer(assignment.bank)
        self._html, self._typst = Viewer(assignment, MATHML), Viewer(assignment, TYPST)
        self._heading = self._html.heading
        has_own_typst = any(name.endswith(".typ") for name in assignment.bank.templates)
        self._untried = {"worksheet.typ", "key.typ", "feedback.typ"} if has_own_typst else set()

    def page(self, template: str, **values: Any) -> str:
        page = self._renderer.render(template, **self._heading, **values)
        if template in self._untried and values.get("papers"):
            from grader.documents.pdf import check_it_finishes

            self._untried.remove(template)
            check_it_finishes(page)
        return page

    def worksheets(self, formats: Collection[str]) -> Iterator[File]:
        def view(viewer: Viewer, paper: Paper) -> PaperView:
            return viewer.worksheet(paper, self._links.get(paper.key))

        papers = self._assignment.papers
        return self._handouts("worksheet", papers, papers, view, formats, STUDENTS, "print")

    def feedback(self, marks: ClassMarks, formats: Collection[str], solutions: Shown, length: str) -> Iterator[File]:
        def is_slip(student: StudentMarks) -> bool:
            """Whether there is nothing to print but the marks."""
            has_comment = any(ruling.comment for ruling in student.rulings.values())
            return (
                has_slips and len(student.marks) <= _PARTS_ON_A_SLIP and not (has_comment or student.missed_problems())
            )

        has_slips = length == SHORT and "feedback.typ" not in self._assignment.bank.templates
        present = marks.present
        papers = [student.paper for student in present]
        return self._handouts(
            "feedback",
            present,
            papers,
            lambda viewer, one: viewer.feedback(one, solutions, length == SHORT, self._pictures),
            formats,
            FEEDBACK,
            "print-feedback",
            is_slip,
        )

    def keys(self, formats: Collection[str]) -> Iterator[File]:
        assignment, words = self._assignment, self._html.words
        versions = holders(assignment.papers, words)
        for stem, papers in volumes(different_papers(assignment.papers), f"{TEACHER}/key"):
            tables = [strip(paper, assignment.policy, words) for paper in papers]
            if "html" in formats:
                views = map(self._html.key, self._progress(papers, "Key (HTML)"))
                yield File(
                    f"{stem}.html", self.page("key.html", tables=tables, versions=versions, papers=views).encode()
                )
            if "pdf" in formats:
                from grader.documents import pdf

                def sources(papers: Sequence[Paper] = papers, tables: object = tables) -> Iterator[str]:
                    yield self.page("key.typ", tables=tables, versions=versions, papers=[])
                    for batch in self._progress(_batches(papers, self._batch_size), "Key (PDF)"):
                        yield self.page("key.typ", tables=[], versions=[], papers=list(map(self._typst.key, batch)))

                yield File(f"{stem}.pdf", pdf.join(list(pdf.compile_all(sources()))))

    def report(self, marks: ClassMarks) -> File:
        figures = analyse([tally_of(self._assignment, student) for student in marks.students], len(marks.review))
        return File(f"{TEACHER}/report.html", self.page("report.html", marks=marks, **figures).encode())

    def font_warnings(self, more: Sequence[str] = ()) -> list[str]:
        from grader.documents import pdf

        assignment = self._assignment
        texts = [assignment.title, assignment.instructions, *more, *self._html.words.values()]
        texts += (text for student in assignment.students for text in (student.name, student.id, student.section))
        for paper in assignment.papers[:1]:
            texts += (text for problem in paper.problems for text in (problem.text, *problem.headings.values()))
        return pdf.missing_fonts(texts)

    @property
    def _batch_size(self) -> int:
        return max(1, _PROBLEMS_PER_COMPILE // max(len(paper.problems) for paper in self._assignment.papers))

    def _handouts(
        self,
        template: str,
        items: Sequence[T],
        papers: Sequence[Paper],
        view: Callable[[Viewer, T], PaperView],
        formats: Collection[str],
        folder: str,
        print_stem: str,
        is_slip: Callable[[T], bool] = lambda item: False,
    ) -> Iterator[File]:
        """A file for each student, and for PDF one file to print, at the end of which slips share sheets."""
        named = [
            (f"{folder}/{file_stem(paper.student.id, paper.student.name)}", item)
            for paper, item in zip(papers, items, strict=True)
        ]
        if "html" in formats:
            for stem, item in self._progress(named, f"{template.title()} (HTML)"):
                yield File(f"{stem}.html", self.page(f"{template}.html", paper=view(self._html, item)).encode())
        if "pdf" not in formats:
            return
        from grader.documents import pdf

        for volume_stem, volume in volumes(named, print_stem):
            sheets, slips = ([pair for pair in volume if is_slip(pair[1]) is wanted] for wanted in (False, True))
            batches = _batches(sheets, self._batch_size) + _batches(slips, self._batch_size)
            sources = (
                self.page(f"{template}.typ", papers=[view(self._typst, item) for _, item in batch])
                for batch in self._progress(batches, f"{template.title()} (PDF)")
            )
            compiled = []
            for batch, content in zip(batches, pdf.compile_all(sources), strict=True):
                compiled += [] if is_slip(batch[0][1]) else [content]
                for (stem, _), single in zip(batch, pdf.split(content, len(batch)), strict=True):
                    yield File(f"{stem}.pdf", single)
            if views := [view(self._typst, item) for _, item in slips]:
                compiled.append(pdf.compile_pdf(self.page("slips.typ", papers=views)))
            yield File(f"{volume_stem}.pdf", pdf.join(compiled, double_sided=True))
