"""The jinja2 environments. Whatever a template prints is escaped for its language unless it is Maths."""

import base64
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.documents.codes import CORNER_MARKS, page_flips
from grader.documents.plots import Plot
from grader.documents.solution import Maths
from grader.errors import located
from grader.maths import printing
from grader.maths.dialects import MATHML, TYPST, typst_string
from grader.problems.bank import Bank
from grader.problems.sandbox import MAX_PAGE_STEPS, Sandbox, bounded_rendering
from grader.problems.wording import CLOSE, OPEN, fill

# Typst finds a font for any other script by itself. For Devanagari it would take a maths font that
# has the letters but cannot join them, and for Arabic a typewriter font.
TYPEFACES = (
    "Libertinus Serif",
    "Noto Serif Devanagari",
    "Noto Sans Devanagari",
    "Nirmala UI",
    "Kohinoor Devanagari",
    "Lohit Devanagari",
    "Noto Naskh Arabic",
    "Noto Sans Arabic",
    "Arial",
)

_INLINE_MATHS = re.compile(f"{OPEN}(.*?){CLOSE}")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def mathml(maths: str, display: bool = False) -> Markup:
    return Markup(f'<math displaystyle="true">{maths}</math>' if display else f"<math>{maths}</math>")


@lru_cache(maxsize=4096)
def prose(wording: str) -> Markup:
    """Filled wording as HTML."""
    pieces = _INLINE_MATHS.split(_CONTROL.sub("", wording))
    return Markup("".join(mathml(printing.symbol(p, MATHML)) if at % 2 else escape(p) for at, p in enumerate(pieces)))


def cells(texts: Sequence[str]) -> Markup:
    """The inside of a row of table cells, escaped in one go."""
    return Markup(html.escape("\n".join(texts)).replace("\n", "</td><td>"))


def data_address(svg: str) -> str:
    """A drawing as the source of an <img>, which an LMS keeps where it would strip an <svg>."""
    return "data:image/svg+xml;base64," + base64.b64encode(_CONTROL.sub("", str(svg)).strip().encode()).decode()


def _typst_text(text: str) -> str:
    pieces = _INLINE_MATHS.split(_CONTROL.sub("", text))
    if len(pieces) == 1:
        return typst_string(str(pieces[0]))
    joined = ";".join(
        f"box(${printing.symbol(p, TYPST)}$)" if at % 2 else typst_string(p) for at, p in enumerate(pieces)
    )
    return f"{{{joined}}}"


def add_filters(environment: Environment) -> Environment:
    environment.filters.update(
        math=mathml,
        prose=prose,
        cells=cells,
        data_address=data_address,
        fill=lambda source, **values: fill(source, values),
    )
    return environment


class _Environments:
    """One environment for each language, which keeps the templates that it has compiled."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = own

    def _environment(self, **options: Any) -> Environment:
        loader = ChoiceLoader([DictLoader(self._own), PackageLoader("grader.templates", "")])
        options |= {"loader": loader, "trim_blocks": True, "lstrip_blocks": True, "auto_reload": False}
        return add_filters(Sandbox(**options) if self._own else Environment(undefined=StrictUndefined, **options))

    @cached_property
    def html(self) -> Environment:
        return self._environment(autoescape=True)

    @cached_property
    def typst(self) -> Environment:
        typst = self._environment(finalize=self._typst_value, comment_start_string="{##", comment_end_string="##}")
        typst.globals.update(corner_marks=CORNER_MARKS, page_flips=page_flips())
        return typst

    def svg(self, plot: Plot) -> str:
        """A plot as a file of its own, in the PDF's typeface."""
        drawing = self.html.get_template("plot.svg").module.svg(plot, "", "Libertinus Serif")  # type: ignore[attr-defined]
        return _CONTROL.sub("", str(drawing))

    def _typst_value(self, value: Any) -> str:
        """A view as Typst data, in which text is a string and so can never be markup."""
        if isinstance(value, str):
            if isinstance(value, Maths):
                return f"${value.strip()}$" if value else "none"
            return _typst_text(str(value))
        if isinstance(value, Plot):
            return typst_string(self.svg(value))
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            value = dict(zip(value._fields, value, strict=True))
        if isinstance(value, list | tuple):
            return "(" + "".join([self._typst_value(item) + "," for item in value]) + ")"
        if isinstance(value, dict):
            return (
                "(" + (",".join([f"{typst_string(k)}:{self._typst_value(v)}" for k, v in value.items()]) or ":") + ")"
            )
        return "none" if value is None else str(value).lower()


_BUILT_IN = _Environments({})


class Renderer:
    """Renders templates, a teacher's own before the built-in ones. A teacher's run in the sandbox."""

    def __init__(self, bank: Bank) -> None:
        self._own = bank.templates
        self._environments = _Environments(self._own) if self._own else _BUILT_IN

    def svg(self, plot: Plot) -> str:
        return self._environments.svg(plot)

    @contextmanager
    def _guarded(self, name: str) -> Iterator[None]:
        if not self._own:
            yield
            return
        with located(f"your templates, while making {name}"), bounded_rendering(MAX_PAGE_STEPS):
            yield

    def render(self, name: str, **values: Any) -> str:
        environment = self._environments.typst if name.endswith(".typ") else self._environments.html
        with self._guarded(name):
            page = environment.get_template(name).render(values, typefaces=TYPEFACES)
        return _CONTROL.sub("", page) if name.endswith(".xml") else page
