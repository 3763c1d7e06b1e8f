"""Uses several cores: threads for libraries that compute outside Python, and processes for Python's own work."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from time import perf_counter
from typing import Any

from grader.errors import InputError

_MOST_CORES = 8
CORES = min(_MOST_CORES, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_SECONDS_WORTH_A_PROCESS = {"fork": 0.35, "spawn": 1.0}  # a spawned one must import everything again
_SECONDS_TO_SAMPLE = 0.01
_SHARES_EACH = 16  # so that the processes finish together

_job: tuple[Callable[[Any], Any], Sequence[Any]]  # in a process that `across_cores` started


def ahead[T, R](work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`, in threads: several at a time but with few held in memory."""
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def across_cores[T, R](work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. It times the first few items, and shares out the rest if that is worth starting processes for.

    `work`, the items and the results must pickle, and no item's result may depend on an earlier one.
    """
    done = list(map(work, items[:1]))  # the first pays for late imports, so it is not timed
    start = perf_counter()
    while len(done) < len(items) and perf_counter() - start < _SECONDS_TO_SAMPLE:
        done.append(work(items[len(done)]))
    rest = items[len(done) :]
    seconds = (perf_counter() - start) / max(1, len(done) - 1) * len(rest)
    processes = min(CORES, len(rest), int(seconds / _SECONDS_WORTH_A_PROCESS[START_METHOD]))
    return chain(done, in_processes(work, rest, processes) if processes > 1 else map(work, rest))


def in_processes[T, R](work: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    """The processes start at once, before a caller's progress bar starts a thread that a fork would copy."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context(START_METHOD), _begin, (work, items))
    size = -(-len(items) // (processes * _SHARES_EACH))
    shares = pool.map(_do, [slice(start, start + size) for start in range(0, len(items), size)])

    def results() -> Iterator[R]:
        try:
            yield from chain.from_iterable(shares)
        except BrokenExecutor:
            raise InputError("the work was stopped part-way, perhaps for lack of memory. Try again.") from None
        finally:
            pool.shutdown(cancel_futures=True)

    return results()


def end_with_parent() -> None:
    """For a child process, which would otherwise outlive a killed parent, and keep a folder's lock for ever."""
    from multiprocessing import parent_process
    from threading import Thread

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _begin[T, R](work: Callable[[T], R], items: Sequence[T]) -> None:
    import signal

    global _job
    _job = work, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    end_with_parent()


def _do(share: slice) -> list[Any]:
    work, items = _job
    return list(map(work, items[share]))
