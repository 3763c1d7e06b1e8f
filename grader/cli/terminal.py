"""What the commands share: their common arguments, tables, progress bars and JSON."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from grader.errors import InputError
from grader.parallel import across_cores
from grader.progress import Progress

FolderArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `grader make` wrote.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
BankOption = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Your own stories, wording and templates.")]
SeedOption = Annotated[
    str | None, typer.Option(help="Any text. The same seed gives the same problems, so keep it secret.")
]
EncodingOption = Annotated[
    str, typer.Option(metavar="NAME", help="The file's encoding, such as cp1250, if its letters come out wrong.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="ROLE=HEADING", help="Say which column is which, such as id=Number. Can be repeated."),
]

_MOST_RULED_ROWS = 300  # rich takes about a millisecond a row


def named_columns(options: Sequence[str] | None) -> dict[str, str]:
    """['id=Number'] as {'id': 'Number'}."""
    columns = {}
    for option in options or ():
        role, _, title = (text.strip() for text in option.partition("="))
        if not role or not title:
            raise InputError(f"--column takes ROLE=HEADING, such as id=Number, not '{option}'.")
        columns[role.lower()] = title
    return columns


def printable(text: object) -> str:
    """Text from a file, without anything that a terminal would take as a command."""
    return "".join(character if character.isprintable() else " " for character in str(text))


def say(text: str = "") -> None:
    print("\n".join(map(printable, text.split("\n"))))


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"Warning: {printable(message)}", file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, check_circular=False))


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]], numeric: bool = False) -> None:
    if len(rows) > _MOST_RULED_ROWS:
        print("\n".join("\t".join(map(printable, row)) for row in (headers, *rows)))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_header=any(headers), pad_edge=False, show_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def print_files(rows: Sequence[tuple[Path, str]]) -> None:
    width = max(len(str(path)) for path, _ in rows)
    say("\n".join(f"  {path!s:{width}}   {what}" for path, what in rows))


def _bar(items: Sequence[Any], description: str) -> Iterable[Any]:
    """A bar on standard error, where someone is watching."""
    if len(items) < 5 or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)


progress = Progress(_bar, across_cores)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def leave_to_the_system(large: object) -> None:
    """Python takes a tenth of a command's time to free a large class. In a cycle, which `main` freezes, it is not."""
    cycle = [large]
    cycle.append(cycle)


def check_may_replace(out: Path, *suffixes: str) -> None:
    """--out replaces only a file of the sort that is being written, so a slip cannot lose class.csv or spec.toml."""
    if out.is_file() and out.suffix.lower() not in map(str.lower, suffixes):
        raise InputError(f"{out}: this is another sort of file, which would be lost. Choose another name for --out.")


def quoted(path: object) -> str:
    """A path as it must be typed in a command: "week 1" on Windows, and 'week 1' elsewhere."""
    text = str(path)
    if sys.platform != "win32":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.:\\/-]+", text) else f'"{text}"'
