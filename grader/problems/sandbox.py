"""The jinja2 environment for a teacher's own wording and templates: sandboxed, and bounded."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, UndefinedError, meta, nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from grader.errors import InputError

MAX_WORDING_STEPS = 10_000
MAX_PAGE_STEPS = 4_000_000
_MAX_SIZE = 1_000_000
_LOOPS = "it repeats too many times or builds too much text. Look for a loop that runs away."

_steps_left: ContextVar[list[int]] = ContextVar("steps_left")


def _spend(steps: int = 1) -> None:
    left = _steps_left.get()
    left[0] -= steps
    if left[0] < 0:
        raise InputError(_LOOPS)


def _counted(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        _spend()
        yield item


def _bounded(value: Any) -> Any:
    size = len(value) if isinstance(value, Sized) else value.bit_length() if isinstance(value, int) else 0
    _check_widths(size)
    _spend(size // 100)
    return value


def _check_widths(*arguments: Any) -> None:
    if any(isinstance(argument, int) and argument > _MAX_SIZE for argument in arguments):
        raise InputError(_LOOPS)


def _with_checked_width(pad: Callable[..., str]) -> Callable[..., str]:
    def checked(text: str, *args: Any, **kwargs: Any) -> str:
        _check_widths(*args, *kwargs.values())
        return pad(text, *args, **kwargs)

    return checked


class _CountingGenerator(CodeGenerator):
    """Compiles a template so that each turn of a loop, and the size of each value set, is paid for."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        for loop in list(node.find_all(nodes.For)):
            loop.iter = nodes.Filter(loop.iter, "counted", [], [], None, None, lineno=loop.lineno)
        for assignment in list(node.find_all(nodes.Assign)):
            assignment.node = nodes.Filter(assignment.node, "bounded", [], [], None, None, lineno=assignment.lineno)
        super().visit_Template(node.set_environment(self.environment), frame)  # type: ignore[arg-type]


class Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _CountingGenerator
    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"undefined": StrictUndefined, "optimized": False, **options})
        # pass_context keeps jinja2 from running these as it compiles.
        self.filters["counted"] = pass_context(lambda context, items: _counted(items))
        self.filters["bounded"] = pass_context(lambda context, value: _bounded(value))
        self.filters.update({name: _with_checked_width(self.filters[name]) for name in ("center", "indent")})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(side) if isinstance(side, Sized) else abs(side) for side in (left, right)]
        repeats = isinstance(left, Sized) or isinstance(right, Sized)
        if (operator == "**" and sizes[1] > 100) or (repeats and sizes[0] * sizes[1] > _MAX_SIZE):
            raise InputError(_LOOPS)
        return _bounded(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        _spend()
        _check_widths(*args)
        return super().call(context, function, *args, **kwargs)


@contextmanager
def bounded_rendering(steps: int) -> Iterator[None]:
    """Limit a teacher's template to so many steps, and report its faults as the teacher's."""
    token = _steps_left.set([steps])
    try:
        yield
    except (RecursionError, OverflowError, MemoryError):
        raise InputError(_LOOPS) from None
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(f"{error}{f' (line {line})' if line else ''}") from None
    finally:
        _steps_left.reset(token)


_WORDING = Sandbox(keep_trailing_newline=True)


@lru_cache(maxsize=512)
def _compiled(source: str) -> tuple[Template, list[str]]:
    """The template, and the names that it uses."""
    with bounded_rendering(MAX_WORDING_STEPS):
        return _WORDING.from_string(source), sorted(meta.find_undeclared_variables(_WORDING.parse(source)))


def _rendered(source: str, /, **values: Any) -> str:
    template, names = _compiled(source)
    with bounded_rendering(MAX_WORDING_STEPS):
        try:
            return str(_bounded(template.render(values)))
        except UndefinedError as error:
            for name in names:
                if name not in values and repr(name) in str(error):
                    raise InputError(f"the wording uses '{name}', which has no value here.") from None
            raise


_remembered = lru_cache(maxsize=4096, typed=True)(_rendered)


def render_wording(source: str, values: Mapping[str, Any]) -> str:
    """A class's papers repeat most of their wording, so the result for plain values is remembered."""
    used = {name: value for name in _compiled(source)[1] if (value := values.get(name, ...)) is not ...}
    is_plain = all(isinstance(value, str | int | float | None) for value in used.values())
    return (_remembered if is_plain else _rendered)(source, **used)
