"""Serves a folder's scanned boxes to this computer's browser, with no account. The address is the secret."""

import mimetypes
import secrets
import threading
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode

from waitress.server import create_server

from grader.documents.rendering import Renderer
from grader.errors import InputError, as_sentence
from grader.grading.inbox import PAGE, SCANNED
from grader.grading.record import Record
from grader.jobs import folders
from grader.problems.bank import Bank
from grader.scanning import checking
from grader.storing.folder import Folder

_HEADERS = [
    ("Content-Security-Policy", "default-src 'self' data: 'unsafe-inline'; frame-ancestors 'none'"),
    ("Referrer-Policy", "no-referrer"),
]
_HTML = [("Content-Type", "text/html; charset=utf-8"), ("Cache-Control", "no-store")]


class ScanPage:
    """It is listening as soon as this is made."""

    def __init__(self, folder: Folder, port: int) -> None:
        self._folder, self._path, self._message = folder, f"/{secrets.token_urlsafe(16)}/", ""
        self.finished = threading.Event()
        try:
            server: Any = create_server(self._respond, host="127.0.0.1", port=port, max_request_body_size=100_000)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error}. Try another --port.") from None
        self.address = f"http://127.0.0.1:{server.getsockname()[1]}{self._path}"
        threading.Thread(target=server.run, daemon=True).start()

    def _respond(self, request: dict[str, Any], start: Callable[..., object]) -> Iterable[bytes]:
        path, query = request["PATH_INFO"], dict(parse_qsl(request.get("QUERY_STRING", ""), keep_blank_values=True))
        name = path.removeprefix(self._path)
        if name != path and (picture := self._folder.picture(name)):
            kind = mimetypes.guess_type(name)[0] or "image/jpeg"
            start("200 OK", [("Content-Type", kind), ("Cache-Control", "private, max-age=3600"), *_HEADERS])
            return [picture]
        if path != self._path:
            start("404 Not Found", _HTML)
            return [b"Open the address that grader printed."]
        posted, error = dict(parse_qsl(request["wsgi.input"].read().decode(errors="replace"))), ""
        if "which" in posted:
            try:
                folders.note(self._folder, lambda record: self._saved(record, posted))
                start("303 See Other", [("Location", f"{self._path}?{urlencode(query)}")])
                return []
            except InputError as refusal:
                error = str(refusal)
            except OSError as failure:  # such as a full disk
                error = f"nothing was saved. {failure.strerror or failure}."
        start("200 OK", [*_HTML, *_HEADERS])
        page = self._page(self._folder.record(), query, posted, as_sentence(error))
        if "finish" in posted:
            self.finished.set()
        return [page.encode()]

    def _saved(self, record: Record, posted: dict[str, str]) -> Record:
        key, entry = posted["which"], (posted.get(name, "").strip() for name in ("label", "seen", "reading", "score"))
        if key not in record.papers:
            raise InputError("that student is no longer in the class.")
        standing = record.inbox.standing(key)
        ruling, self._message = checking.decided(record.issued, record.student(key), standing, *entry)
        return record.after(ruling) if standing.is_changed_by(ruling) else record

    def _page(self, record: Record, query: dict[str, str], posted: dict[str, str], error: str) -> str:
        items = record.marks.review
        waiting = checking.waiting_parts(items)
        label, shows_all = checking.part_to_show(waiting, record.assignment.labels, query)
        ids = {item.student for item in items if item.cause in SCANNED and item.label == label}
        keys = [
            key
            for key, paper in record.papers.items()
            if paper.student.id in ids or (shows_all and record.inbox.standing(key).has_picture(label))
        ]
        boxes = [
            checking.box_of(record.issued, record.student(key), record.inbox.standing(key), label, key)
            for key in (keys if shows_all else keys[: checking.ON_A_PAGE])
        ]
        message, self._message = "" if error else self._message, ""
        return Renderer(Bank()).render(
            "scans.html",
            title=record.issued.title,
            labels=record.assignment.labels,
            waiting=waiting,
            label=label,
            shows_all=shows_all,
            boxes=boxes,
            pages=[item for item in items if item.about == PAGE],
            message=message,
            error=error,
            posted=posted,
        )
