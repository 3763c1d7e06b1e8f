"""A static host and a SCORM player on loopback, and the npm packages that they need."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from running_site import needs


def npm_package(name):
    """GRADER_TEST_NPM names a node_modules folder with pyodide and scorm-again."""
    folder = Path(os.environ.get("GRADER_TEST_NPM", "nowhere"), name)
    return needs(f"{name} (GRADER_TEST_NPM)", folder.is_dir() and folder)


class _Handler(SimpleHTTPRequestHandler):
    """Knows as few types as an LMS might."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def wait_for_marker(page):
    page.wait_for_selector("html[data-marker=ready]", timeout=120_000)
