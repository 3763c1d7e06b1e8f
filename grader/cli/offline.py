"""The exports that need no server: `export --to web` and `--to scorm`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.making import spec_from
from grader.cli.terminal import check_may_replace, print_files, progress, quoted, say
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.classroom.assignment import Assignment

TARGETS = ("web", "scorm")
RuntimeOption = Annotated[Path | None, typer.Option(metavar="DIR", help="For web and scorm: a local copy of Pyodide.")]
UrlOption = Annotated[str, typer.Option(help="For web: the site's address, to print on sheets with each QR code.")]

_OURS = "runtime/python.bin"  # tells an earlier export from anyone else's folder
_ONLINE = "online"  # in the issued folder
_CHANGING = ("practice-*-*.html", "paper.html", "papers/*.bin")


def export(
    target: str,
    name: str | None,
    out: Path,
    variants: int | None,
    attempts: int | None,
    seed: str | None,
    bank: Path | None,
    runtime: Path | None,
    url: str,
) -> None:
    from grader.lms.variants import DEFAULT_VARIANTS
    from grader.offline import locking, scorm, website
    from grader.offline.runtime import load_runtime
    from grader.storing.folder import write_whole

    issued = _self_check_papers(Path(name)) if name and Path(name).is_dir() else None
    variants = DEFAULT_VARIANTS if variants is None else variants
    if attempts and target == "web":
        raise InputError("--attempts does not apply to a static site, where students check as often as they like.")
    if url and not (issued and target == "web"):
        raise InputError("--url goes on students' sheets, so it needs --to web and a folder that `grader make` wrote.")
    if name and Path(name).exists() and (Path(name) / _ONLINE).resolve().is_relative_to(out.resolve()):
        raise InputError(f"{out}: this holds what you are exporting, or its codes. Choose another name for --out.")
    check_may_replace(out, ".zip")
    if target == "scorm" and out.is_dir():
        raise InputError(f"{out}: this is a folder. Give the name of a zip file for --out.")
    address, spec = url and website.site_address(url), spec_from(name, {}, bank)
    seed = seed or (locking.secret(issued, "variants").hex() if issued else None)
    if target == "scorm":
        package = scorm.scorm_package(spec, variants, attempts, seed, load_runtime(runtime, progress), issued, progress)
        write_whole(out, package.content)
        say("\n".join([f"Wrote {out}.\n", package.advice, *package.notes]))
        return
    if out.exists() and not (out.is_dir() and ((out / _OURS).exists() or not any(out.glob("[!.]*")))):
        raise InputError(f"{out}: this holds something else, which could be lost. Choose a new folder for --out.")
    site = website.website(spec, variants, seed, load_runtime(runtime, progress), issued, bool(issued), progress)
    _replace(out, site.files, *_CHANGING)
    say("\n".join([f"Wrote {out}.\n", website.ADVICE, *site.notes]))
    say(f'\nTo see it here, run this and open http://localhost:8000:  python -m http.server -b 127.0.0.1 -d "{out}"')
    if issued and name:
        _hand_out(issued, Path(name), address)


def _self_check_papers(path: Path) -> Assignment:
    from grader.jobs.folders import Handouts
    from grader.storing.folder import Folder

    assignment = Folder(path).record(progress).assignment
    if not Handouts.of(Folder(path)).self_check:
        raise InputError(
            f"{path}: these papers were not made with --self-check, and a student could read their keys from this "
            "export. Export the spec for practice with other numbers, or run `grader make` again with --self-check."
        )
    return assignment


def _replace(folder: Path, files: Mapping[str, bytes], *stale: str) -> None:
    """Write the files, then remove any others that match `stale`, such as the paper of a student who has left."""
    from grader.storing.folder import write_whole

    for name in sorted(files, key=lambda name: name != _OURS):
        write_whole(folder / name, files[name])
    for path in [path for pattern in stale for path in folder.glob(pattern)]:
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()


def _hand_out(issued: Assignment, folder: Path, address: str) -> None:
    """Codes are private, so they go beside the issued papers and never in the site."""
    from grader import api
    from grader.offline import website

    online, files = folder / _ONLINE, {"codes.csv": website.codes_csv(issued, address)}
    rows = [(online / "codes.csv", "each student's code: give each one only their own")]
    if address and issued.papers:
        files.update(
            api.render(issued, "worksheets", "pdf", links=website.links_to(issued, address), progress=progress)
        )
        rows.append((online / "print.pdf", "the sheets, with codes and QR codes; one by one in online/students"))
    _replace(online, files, *(("print*.pdf", "students/*.pdf") if address else ()))
    say("")
    print_files(rows)
    if not address:
        say(
            "\nFor sheets that carry each code and its QR code, add the site's address:  --url https://example.org/week1"
        )
    say(f"Students save their answers as a file, to hand in. Then:  grader grade {quoted(folder)} FILE...")
