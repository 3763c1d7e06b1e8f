"""The worker processes, which run the site's long jobs so that no page waits for them."""

import logging
import multiprocessing
import os
import threading
import time
from pathlib import Path

import django
from django.core.management import call_command
from django.db import close_old_connections

from grader.parallel import end_with_parent
from grader.web.startup import configure

_POLL_SECONDS = 0.1
_SWEEP_SECONDS = 3
_NICENESS = 5


def work() -> None:
    """Run jobs until this process is stopped."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_sweep, daemon=True).start()
    call_command("db_worker", "--no-startup-delay", interval=_POLL_SECONDS, verbosity=0, skip_checks=True)


def _sweep() -> None:
    from grader.web import jobs

    while True:
        try:
            close_old_connections()
            jobs.sweep()
        except Exception:  # the database may be away for a moment
            logging.getLogger(__name__).exception("Jobs could not be looked over this time")
        time.sleep(_SWEEP_SECONDS)


def start_workers(count: int, data: Path, database: str | None, url: str | None) -> None:
    """Each ends with this process, and is replaced if it ends sooner."""

    def keep_one() -> None:
        while threading.main_thread().is_alive():
            process = multiprocessing.get_context("spawn").Process(
                target=_child, args=(data, database, url), daemon=True
            )
            process.start()
            process.join()
            time.sleep(1)

    for _ in range(count):
        threading.Thread(target=keep_one, daemon=True).start()


def _child(data: Path, database: str | None, url: str | None) -> None:
    end_with_parent()
    configure(data, database, url)
    django.setup()
    work()
