import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock
from support import BANK, assigned

from grader import parallel
from grader.errors import InputError
from grader.grading.record import Record
from grader.progress import Progress, quietly
from grader.setting.setter import Order, Setter
from grader.setting.spec import read_spec
from grader.tables.reading import Upload

in_two_processes = Progress(share=partial(parallel.in_processes, processes=2))


@pytest.fixture(params=["fork", "spawn"])
def _either_start_method(request, monkeypatch):
    if request.param == "fork" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(parallel, "START_METHOD", request.param)


def slowly(item):
    time.sleep(0.02)
    return item, os.getpid()


def test_only_long_work_leaves_this_process_and_results_keep_their_order(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)
    monkeypatch.setitem(parallel._SECONDS_WORTH_A_PROCESS, parallel.START_METHOD, 0.1)
    assert {process for _, process in parallel.across_cores(slowly, range(3))} == {os.getpid()}
    if sys.platform == "linux":  # a spawned process cannot import a test
        items, processes = zip(*parallel.across_cores(slowly, range(20)), strict=True)
        assert items == tuple(range(20))
        assert set(processes) > {os.getpid()}


@pytest.mark.usefixtures("_either_start_method")
def test_an_error_reaches_the_caller_and_a_process_that_dies_is_named():
    with pytest.raises(ValueError, match="'x'"):
        list(parallel.in_processes(int, ["1", "x"], 2))
    with pytest.raises(InputError, match="stopped part-way"):
        list(parallel.in_processes(os._exit, [1, 1], 2))


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork inherits a lock")
def test_a_killed_command_leaves_no_process_holding_its_lock():
    script = (
        "import time, filelock; from grader.parallel import in_processes\n"
        "with filelock.FileLock('lock'):\n"
        "    results = in_processes(time.sleep, [60, 60], 2); print(flush=True); list(results)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        command.stdout.readline()
        command.kill()
        assert command.communicate(timeout=30)[0] == b""  # the pipe closes when the last process has ended
    with FileLock(Path("lock"), timeout=30) as lock:
        assert lock.is_locked


@pytest.mark.usefixtures("_either_start_method")
def test_marks_are_the_same_from_other_processes():
    issued = assigned({"kind": "line"}, {"kind": "forecast"}, students=6)
    rows = [
        [paper.key, *(part.answer if (row + place) % 3 else "1.5" for place, part in enumerate(paper.parts))]
        for row, paper in enumerate(issued.papers)
    ]
    upload = Upload("a.csv", "\n".join(map(",".join, [["id", *issued.labels], *rows])).encode())
    alone, shared = (Record(issued, progress=way).reading([upload]).marks for way in (quietly, in_two_processes))
    assert shared == alone
    assert {mark.status for student in shared.students for mark in student.marks.values()} >= {"correct", "incorrect"}


@pytest.mark.usefixtures("_either_start_method")
@pytest.mark.parametrize(
    ("problem", "students"),
    [
        ({"kind": "origin", "difficulty": "easy", "count": 2}, 150),  # so few are tidy that some draws repeat
        ({"kind": "slope", "x": [1, 2, 4], "y": [2, 3, 7]}, 3),
        (
            {
                "kind": "line",
                "ask": ["slope", "root"],
                "parts": [{"name": "root", "prompt": "Root", "formula": "-intercept / slope"}],
            },
            3,
        ),
    ],
)
def test_papers_are_the_same_from_other_processes(problem, students):
    spec = read_spec({"problems": [problem]}, BANK)
    setter, numbers = Setter(spec, "seed"), range(1, len(spec.recipes) + 1)
    one_by_one = [tuple(setter.problem(number, who) for number in numbers) for who in range(students)]
    orders = [Order(numbers, (who,)) for who in range(students)]
    assert list(Setter(spec, "seed").problems(orders, in_two_processes, "")) == one_by_one
