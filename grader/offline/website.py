"""A folder for any static host: practice, the textbook check, and any papers issued for self-checking."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import NamedTuple
from urllib.parse import urlsplit

from grader.classroom.assignment import Assignment
from grader.documents.views import Link
from grader.errors import InputError
from grader.offline import locking, pages
from grader.offline.bundle import shared_files
from grader.offline.drawing import KEYS_WARNING, Draws, page_file, paper_json, task_json, waiting_page
from grader.offline.runtime import Runtime
from grader.offline.tasks import OwnPaper, Practice, Textbook
from grader.problems.problem import Problem
from grader.problems.wording import plain
from grader.progress import Progress, quietly
from grader.setting.issuing import fingerprints
from grader.setting.spec import Spec
from grader.storing.folder import file_stem
from grader.studying.attempts import Release, Rules
from grader.studying.codes import LOOKALIKES, UNKNOWN_CODE, printed
from grader.studying.practice import Exercise, practice_page
from grader.studying.textbook import points_in, textbook_page
from grader.studying.topics import Topic, front_page, topics
from grader.tables.writing import csv_bytes

ADVICE = f"""To publish it, put all its files on any static host, such as GitHub Pages or your school's web space.
{KEYS_WARNING}"""
PAPER_PAGE = "paper.html"


class Website(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]


def website(
    spec: Spec,
    variants: int,
    seed: str | None,
    runtime: Runtime,
    issued: Assignment | None = None,
    with_papers: bool = False,
    progress: Progress = quietly,
) -> Website:
    """Neither practice nor the textbook check gives away the `issued` papers. `with_papers` puts them on the site."""
    draws = Draws(spec, variants, seed, issued, progress)
    if not draws.problems and not with_papers:
        raise InputError("every problem has the numbers of an issued paper, so there is nothing to practise.")
    offered = {str(number): _topic(spec, number, problems[0]) for number, problems in draws.problems.items()}
    addresses = pages.SITE | ({"code": PAPER_PAGE} if with_papers else {})
    salt = locking.secret(issued, "salt").hex() if issued else ""
    textbook = Textbook(salt, "")
    declined = {textbook.digest(one) for line in (fingerprints(issued) if issued else ()) for one in points_in(line)}
    textbook = textbook._replace(declined=" ".join(sorted(declined)))
    common = {"stamp": draws.stamp}
    lock = {"salt": salt, "rounds": locking.ROUNDS, "lookalikes": LOOKALIKES, "unknown": UNKNOWN_CODE}
    counts = {str(number): len(problems) for number, problems in draws.problems.items()}
    files = {
        **shared_files(runtime),
        addresses["home"]: page_file(front_page(offered=offered), addresses, lock=lock, **common),
        addresses["textbook"]: page_file(
            textbook_page({}, textbook.declines), addresses, task=task_json(textbook), **common
        ),
        addresses["another"]: page_file(waiting_page("Practice"), addresses, counts=counts, **common),
        **dict(_practice_files(spec, draws, offered, progress)),
    }
    if issued and with_papers:
        files[PAPER_PAGE] = page_file(waiting_page("Your paper"), addresses, lock=lock, isPaper=True, **common)
        files.update(sorted(_paper_files(issued, salt, progress)))  # so that the files' times give no order
    return Website(files, draws.notes)


def _topic(spec: Spec, number: int, sample: Problem) -> Topic:
    recipe = spec.recipes[number - 1]
    entry, is_repeated = spec.bank.entry(recipe.kind), sum(one.kind == recipe.kind for one in spec.recipes) > 1
    title = f"{entry.title} (problem {number})" if is_repeated else entry.title
    prompts = shorten("; ".join(plain(part.prompt).rstrip(".") for part in sample.parts), 120, placeholder="…")
    summary = entry.summary if recipe.ask == entry.ask else prompts
    return Topic(str(number), spec.title, title, summary, [], {}, topics()[recipe.kind].picture)


def _practice_files(
    spec: Spec, draws: Draws, offered: Mapping[str, Topic], progress: Progress
) -> Iterator[tuple[str, bytes]]:
    names = list(offered)
    for place, name in enumerate(progress(names, "Writing pages")):
        recipe, near = spec.recipes[int(name) - 1], {one: offered[one] for one in names[place : place + 2]}
        exercise = Exercise(name, recipe.difficulty, recipe.style.notation)
        for ticket, problem in enumerate(draws.problems[int(name)], 1):
            task = Practice(draws.holding(problem), exercise, str(ticket), near)
            page = practice_page(exercise, task.ticket, task.assignment, problem, {}, near)
            yield f"practice-{name}-{ticket}.html", page_file(page, pages.SITE, task=task_json(task), stamp=draws.stamp)


def _paper_files(issued: Assignment, salt: str, progress: Progress) -> Iterator[locking.Locked]:
    for paper in progress(issued.papers, "Locking papers"):
        task = OwnPaper(issued.self_check_copy(paper), Rules(release=Release.NEVER, counts_attempts=False))
        text = paper_json(task, fileName=f"answers-{file_stem(paper.student.id)}.csv")
        yield locking.locked(text, locking.code_of(issued, paper), salt)


def site_address(typed: str) -> str:
    """With no page and no closing slash: "https://example.org/week1/index.html" is https://example.org/week1."""
    try:
        parts = urlsplit(typed)
    except ValueError:
        parts = urlsplit("")
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1"))
    if not is_safe or not parts.hostname or parts.query or parts.fragment or len(typed.split()) > 1 or len(typed) > 200:
        raise InputError(f"'{typed}' is not the address of a site. Give one such as https://example.org/week1")
    return typed.removesuffix(pages.SITE["home"]).rstrip("/")


def links_to(issued: Assignment, address: str) -> dict[str, Link]:
    words, codes = issued.bank.wording["sheet"], {paper.key: locking.code_of(issued, paper) for paper in issued.papers}
    return {key: Link.to(_link(address, code), address, printed(code), words) for key, code in codes.items()}


def codes_csv(issued: Assignment, address: str) -> bytes:
    codes = ((paper.student, locking.code_of(issued, paper)) for paper in issued.papers)
    rows = ([student.id, student.name, printed(code), address and _link(address, code)] for student, code in codes)
    return csv_bytes([["id", "name", "code", "link"], *rows])


def _link(address: str, code: str) -> str:
    return f"{address}/{PAPER_PAGE}?code={code}"
