import errno
import os
import sqlite3
from contextlib import closing

import pytest

from grader.errors import as_sentence, lacking


def test_a_shortage_is_told_from_a_bug():
    with closing(sqlite3.connect("full.sqlite3")) as database, pytest.raises(sqlite3.OperationalError) as full:
        database.executescript("PRAGMA max_page_count = 2; CREATE TABLE t AS SELECT zeroblob(100000)")
    errors = full.value, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), MemoryError(), KeyError("disk")
    assert list(map(lacking, errors)) == ["disk", "disk", "memory", ""]


def test_a_sentence_starts_with_a_capital_but_a_file_keeps_its_name():
    assert as_sentence("choose a file first.") == "Choose a file first."
    assert as_sentence("class.csv: it is empty.") == "class.csv: it is empty."
