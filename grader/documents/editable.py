"""Word and LaTeX files, converted by pandoc from the same views, so their equations are native."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from grader.classroom.assignment import Assignment
from grader.documents import pdf
from grader.documents.answer_sheet import different_papers
from grader.documents.plots import Plot
from grader.documents.publishing import File, Publisher, volumes
from grader.documents.rendering import Renderer
from grader.documents.views import Viewer
from grader.errors import InputError, needs_extra
from grader.maths.dialects import MATHML
from grader.progress import Progress
from grader.storing.folder import STUDENTS, TEACHER, file_stem

_SUFFIXES = {"docx": ".docx", "latex": ".tex"}
_PAGE_BREAK = {"t": "Div", "c": [["", ["page-break"], []], []]}
_RAW_BREAKS = {"docx": ["openxml", '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'], "latex": ["latex", r"\newpage"]}


def pandoc_path() -> str:
    try:
        import pypandoc
    except ImportError:
        raise needs_extra("writing Word or LaTeX", "editable") from None
    return str(pypandoc.get_pandoc_path())


def _pandoc(source: bytes, folder: Path, *arguments: str) -> bytes:
    done = subprocess.run([pandoc_path(), *arguments, "--output=-"], input=source, cwd=folder, capture_output=True)
    if done.returncode:
        raise InputError(f"pandoc could not convert the page: {done.stderr.decode(errors='replace')[:300]}")
    return done.stdout


def editable_files(assignment: Assignment, formats: Collection[str], progress: Progress) -> Iterator[File]:
    """Each worksheet, and the key. A LaTeX file finds its pictures in a folder `figures` beside it."""
    pandoc_path()
    viewer, publisher, renderer = Viewer(assignment, MATHML), Publisher(assignment), Renderer(assignment.bank)
    drawings: dict[str, str] = {}

    def page(stem: str, figure_stem: str, **values: object) -> tuple[str, str]:
        folder, numbers = stem.partition("/")[0], count(1)

        def picture(plot: Plot) -> str:
            path = f"figures/{figure_stem}-{next(numbers)}.png"
            drawings[f"{folder}/{path}"] = renderer.svg(plot)
            return path

        html = publisher.page("editable.html", picture=picture, **values)
        return stem, re.sub(r"√(\d+)(?![^<]*>)", r"<math><msqrt><mn>\1</mn></msqrt></math>", html)

    pages = [
        page(
            f"{STUDENTS}/{file_stem(paper.student.id, paper.student.name)}",
            file_stem(paper.student.id),
            papers=[viewer.worksheet(paper)],
            is_key=False,
        )
        for paper in assignment.papers
    ]
    for stem, papers in volumes(different_papers(assignment.papers), f"{TEACHER}/key"):
        pages.append(page(stem, Path(stem).name, papers=list(map(viewer.key, papers)), is_key=True))

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        for folder in (STUDENTS, TEACHER):
            Path(scratch, folder, "figures").mkdir(parents=True)
        for name, image in zip(drawings, pdf.svgs_to_png(list(drawings.values())), strict=True):
            Path(scratch, name).write_bytes(image)
            if "latex" in formats:
                yield File(name, image)

        def convert(stem: str, html: str, wanted: str) -> File:
            folder = Path(scratch, stem).parent
            html = html.replace("−", "-") if wanted == "latex" else html  # pdfLaTeX has no minus sign in text
            document = json.loads(_pandoc(html.encode(), folder, "--from=html", "--to=json"))
            blocks = [
                {"t": "RawBlock", "c": _RAW_BREAKS[wanted]} if b == _PAGE_BREAK else b for b in document["blocks"]
            ]
            source = json.dumps({**document, "meta": {}, "blocks": blocks}).encode()
            layout = (f"--variable=papersize:{assignment.paper_size}", "--variable=geometry:margin=2cm")
            return File(
                stem + _SUFFIXES[wanted],
                _pandoc(source, folder, "--from=json", f"--to={wanted}", "--standalone", *layout),
            )

        jobs = [
            pool.submit(convert, stem, html, wanted)
            for stem, html in pages
            for wanted in _SUFFIXES
            if wanted in formats
        ]
        yield from (job.result() for job in progress(jobs, "Editable files"))
