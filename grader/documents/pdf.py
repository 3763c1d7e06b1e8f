"""Compiles Typst to PDF, and splits and joins the result."""

import io
import json
import subprocess
import sys
import tempfile
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import pypdfium2
import typst

from grader.documents.rendering import TYPEFACES
from grader.errors import InputError
from grader.maths.dialects import typst_string
from grader.parallel import CORES, ahead

MAX_TRIAL_SECONDS = 15
_WORKERS = min(4, CORES)
PDFIUM = threading.RLock()  # the library allows one thread at a time
_PICTURES_PER_COMPILE = 50
_THREAD = threading.local()
_AGEING = 3  # Typst keeps a document in its cache for ten compiles, so empty ones free it sooner
_CJK = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC")


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


@cache
def _empty_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="grader-")


def _compile(source: str, **options: Any) -> Any:
    """Each thread keeps one compiler. Its root is an empty folder, so that a template can read no file."""
    if not hasattr(_THREAD, "compiler"):
        _THREAD.compiler = typst.Compiler(root=_empty_folder().name, font_paths=_fonts())
    return _THREAD.compiler.compile(source.encode(), **options)


def _age() -> None:
    for _ in range(_AGEING):
        _compile("", format="svg")


def compile_pdf(source: str) -> bytes:
    try:
        content: bytes = _compile(source, format="pdf", pdf_tags=False)
    except typst.TypstError as error:
        raise InputError(f"a PDF template could not be typeset: {error.message}") from None
    _age()
    return content


def evaluate(source: str, expression: str) -> Any:
    """What a Typst expression comes to once the source is laid out, such as query(heading).len()."""
    try:
        compiler = typst.Compiler(source.encode(), root=_empty_folder().name, font_paths=_fonts())
        value = json.loads(compiler.eval(expression))
    except (typst.TypstError, RuntimeError) as error:
        raise InputError(f"a PDF template could not be typeset: {error}") from None
    _age()
    return value


def check_it_finishes(source: str) -> None:
    """Typst cannot be interrupted, so a teacher's own template is tried first in a process that can be."""
    script = "import sys; from grader.documents.pdf import compile_pdf; compile_pdf(sys.stdin.buffer.read().decode())"
    try:
        trial = subprocess.run(
            [sys.executable, "-c", script], input=source.encode(), capture_output=True, timeout=MAX_TRIAL_SECONDS
        )
        has_run_away = trial.returncode not in (0, 1)  # 1 is an ordinary fault, which the real run will word
    except subprocess.TimeoutExpired:
        has_run_away = True
    if has_run_away:
        raise InputError("your PDF template runs out of time or memory. Look for a loop that runs away.")


def svgs_to_png(drawings: Sequence[str]) -> Iterator[bytes]:
    """Each drawing as a PNG 600 pixels wide."""
    for start in range(0, len(drawings), _PICTURES_PER_COMPILE):
        images = (
            f'#image(bytes({typst_string(svg)}), format: "svg", width: 300pt)'
            for svg in drawings[start : start + _PICTURES_PER_COMPILE]
        )
        source = "#set page(width: auto, height: auto, margin: 0pt)\n" + "#pagebreak()".join(images)
        pages = _compile(source, format="png", ppi=144)
        yield from pages if isinstance(pages, list) else [pages]


def compile_all(sources: Iterable[str]) -> Iterator[bytes]:
    """Each source as a PDF, in order, several at a time but with few held in memory."""
    _fonts(), _empty_folder()
    return ahead(compile_pdf, sources, _WORKERS)


def _saved(document: pypdfium2.PdfDocument) -> bytes:
    output = io.BytesIO()
    document.save(output)
    document.close()
    return output.getvalue()


def _papers(document: pypdfium2.PdfDocument) -> list[list[int]]:
    """The pages of each paper. A paper starts at a top-level bookmark."""
    starts = [mark.get_dest().get_index() for mark in document.get_toc(max_depth=1)]
    return [list(range(start, end)) for start, end in zip(starts, [*starts[1:], len(document)], strict=False)]


def split(pdf: bytes, count: int) -> list[bytes]:
    """A file for each of the `count` papers in a PDF."""
    with PDFIUM, pypdfium2.PdfDocument(pdf) as whole:
        if len(papers := _papers(whole)) != count:
            raise InputError("a PDF template must start each paper with one bookmarked, top-level heading.")
        files = []
        for pages in papers:
            single = pypdfium2.PdfDocument.new()
            single.import_pages(whole, pages)
            files.append(_saved(single))
        return files


def join(pdfs: Iterable[bytes], double_sided: bool = False) -> bytes:
    """One file. If `double_sided`, a blank page follows each paper that would end on the front of a sheet."""
    with PDFIUM:
        joined = pypdfium2.PdfDocument.new()
        for pdf in pdfs:
            with pypdfium2.PdfDocument(pdf) as part:
                offset = len(joined)
                joined.import_pages(part)
                for pages in reversed(_papers(part)) if double_sided else ():
                    if len(pages) % 2:
                        joined.new_page(*part.get_page_size(0), index=offset + pages[-1] + 1).close()
        return _saved(joined)


def _can_print(characters: str, script: str) -> bool:
    fonts = ", ".join(map(typst_string, TYPEFACES))
    source = (
        f"#set text(font: ({fonts}), fallback: {str(script != 'Devanagari').lower()})\n"
        f"#set document(date: datetime.today())\n#{typst_string(characters)}"
    )
    try:  # PDF/A refuses a character that no font has, where plain PDF prints an empty box
        _compile(source, format="pdf", pdf_standards=["a-2b"])
    except typst.TypstError:
        return False
    return True


def missing_fonts(texts: Iterable[str]) -> list[str]:
    """A message for each script in these texts that no font on this computer covers."""
    scripts: dict[str, dict[str, str]] = {}
    for text in texts:
        for character in text if not text.isascii() else ():
            if character > "\u024f" and unicodedata.category(character)[0] in "LNS":
                script = unicodedata.name(character, "Symbols").split()[0]
                script = "CJK" if script.startswith(_CJK) else script.title() if character.isalpha() else "Symbols 2"
                scripts.setdefault(script, {}).setdefault(character, text)
    messages = []
    for script, found in scripts.items():
        if not _can_print(" ".join(found), script):
            example = next((text for character, text in found.items() if not _can_print(character, script)), "")
            messages.append(
                f"No font on this computer can print '{example[:40]}', so the PDFs do not show it properly. "
                f"Install the free font Noto Sans {script}, then try again."
            )
    return messages
