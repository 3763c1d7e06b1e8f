"""Turns a student's Page into HTML, both in advance and in the browser. Every address is relative."""

from collections.abc import Mapping
from functools import partial

from jinja2 import BaseLoader, Environment, StrictUndefined

from grader.documents.rendering import add_filters
from grader.studying.page import Page

SITE = {"home": "index.html", "textbook": "textbook.html", "another": "another.html"}


def environment(loader: BaseLoader) -> Environment:
    options = dict(autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False)
    return add_filters(Environment(loader=loader, undefined=StrictUndefined, **options))  # type: ignore[arg-type]


def _url(addresses: Mapping[str, str], name: str, file: str = "") -> str:
    """start.js runs site.js, once the page holds its problem."""
    return file.replace("site.js", "start.js") if name == "static" else addresses.get(name, "")


def html(templates: Environment, page: Page, addresses: Mapping[str, str], folder: str = "web") -> str:
    return templates.get_template(f"{folder}/{page.name}.html").render(page.values, url=partial(_url, addresses))
