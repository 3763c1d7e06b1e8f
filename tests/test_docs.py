"""The manual's examples run, its links lead somewhere, and its gallery matches the bank."""

import os
import re
import runpy
import shlex
import subprocess
from pathlib import Path

import pytest
from running_site import PASSWORD, Site
from support import GRADER, ROOT, assigned, pages, run, verdicts, write

from grader.documents.publishing import Publisher
from grader.problems import bank, kinds

PAGES = sorted((ROOT / "docs").glob("*.md"))


def example_files(page):
    """Each block that has a file's name on the line above it."""
    return re.findall(r"^`([\w/.-]+)`\n```\w+\n(.*?)```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_on_a_page_run(page):
    for name, content in example_files(page):
        write(name, content)
    for program, *arguments in commands(page):
        assert program == "grader"
        if arguments == ["serve"]:
            Site(Path("grader-site").absolute()).kill()
        elif arguments[0] == "site":  # Django is configured once in a process
            done = subprocess.run(
                [*GRADER, *arguments], env=os.environ | {"GRADER_PASSWORD": PASSWORD}, capture_output=True
            )
            assert done.returncode == 0, done.stderr
        else:
            assert run(*arguments).out


def test_the_example_kind_works_with_no_other_change(monkeypatch):
    module, entry = (write(name, content) for name, content in example_files(ROOT / "docs/contributing.md"))
    built_in = bank._built_in
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(module.parent.absolute())])
    monkeypatch.setattr(
        bank, "_built_in", lambda name: bank.read_toml(entry) if name == "kinds/level.toml" else built_in(name)
    )
    own = {"kind": "level", "x": [1, 2, 3], "y": [1, 50, 3]}
    assert verdicts(own, "18", "1538") == ["correct", "correct"]
    assert verdicts(own, "2", "2306") == ["ends-only", "follow-through"]
    html, pdf = Publisher(assigned({"kind": "level"}, students=2)).keys(["html", "pdf"])
    assert html.content.count(b"<svg") == 2
    assert " ".join(pages(pdf.content)).count("Find the constant") == 2


def test_the_gallery_matches_the_bank():
    generated = runpy.run_path(str(ROOT / "docs/make_gallery.py"))["gallery"]()
    assert (ROOT / "docs/gallery.md").read_text(encoding="utf-8") == generated


def test_links_lead_to_pages_and_headings():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES):
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            headings = re.findall(
                r"^#+ (.*)", (page.parent / (target or page.name)).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert not anchor or anchor in (
                re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
            ), (page, anchor)
