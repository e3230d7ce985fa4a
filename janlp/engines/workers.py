"""Sharing a job's blocks with other processes, where Python's lock would hold threads back.

This process is a worker too, and does whatever the others cannot, so they are only ever a speed-up.
They come from joblib's loky, which needs no `__main__` guard, and they end with the job.
"""

import gc
import math
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing import parent_process
from pathlib import Path
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_IDLE_SECONDS = 300
_BLOCKS_A_WORKER = 2  # one to work on, and one that waits for it
_WARMING_UP = ["部屋は狭い（笑）が、「朝食」が良かった！また来たい。"]
_work: Any = None  # in a worker


def may_start_workers() -> bool:
    """A worker of another pool has a core's share already, and uWSGI is no Python to start."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not getattr(sys, "frozen", False) and parent_process() is None


def on_processes(
    work: Callable[[list[str]], Result],
    portable_work: Callable[[list[str]], Result],
    blocks: Iterator[list[str]],
    others: int,
) -> Iterator[Result]:
    """Yield each block's result in order: from `work` here, or `portable_work` elsewhere."""
    pool = _Pool(portable_work, others)
    pending: deque[tuple[list[str], Future[Result]]] = deque()

    def oldest() -> Result:
        block, future = pending.popleft()
        return work(block) if future.exception() else future.result()

    try:
        for block in blocks:
            is_free = sum(not each.done() for _, each in pending) < _BLOCKS_A_WORKER * others
            if not (future := is_free and pool.submit(block)):
                future = Future()
                future.set_result(work(block))
            pending.append((block, future))
            while pending and (pending[0][1].done() or len(pending) > 4 * (others + 1)):
                yield oldest()
        while pending:
            yield oldest()
    finally:
        pool.close()


class Helpers(Generic[Result]):
    """`others` processes that start now, and do `work` while this one does something else."""

    def __init__(self, work: Callable[[list[str]], Result], others: int) -> None:
        self._pool = _Pool(work, others) if others > 0 and may_start_workers() else None
        self._futures: list[Future[Result] | None] = []

    def give(self, blocks: Iterable[list[str]]) -> None:
        self._futures += (self._pool.queue(block) if self._pool else None for block in blocks)

    def results(self, here: Callable[[int], Result]) -> list[Result]:
        """Return each block's. From the last one back, `here(number)` does those that are left."""
        found = {}
        for number, future in reversed(list(enumerate(self._futures))):
            is_left = not future or future.cancel() or future.exception()
            found[number] = future.result() if future and not is_left else here(number)
        return list(reversed(found.values()))

    def close(self) -> None:
        while self._futures:
            if future := self._futures.pop():
                future.cancel()
        if self._pool:
            self._pool.close()


class _Pool:
    def __init__(self, work: Callable[[list[str]], object], size: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self._executor = self._first = None
        with suppress(Exception):  # as where there are no semaphores, or no process may start
            self._executor = ProcessPoolExecutor(
                size, timeout=_IDLE_SECONDS, initializer=_start, initargs=[work, os.getpid()]
            )
            self._first = self._executor.submit(_do, _WARMING_UP)

    def submit(self, block: list[str]) -> Future[Any] | None:
        """Take no block until a worker has started, nor after any failure."""
        is_ready = self._first and self._first.done() and not self._first.exception()
        return self.queue(block) if is_ready else None

    def queue(self, block: list[str]) -> Future[Any] | None:
        if self._executor and self._first:
            with suppress(RuntimeError):  # A worker has died.
                return self._executor.submit(_do, block)
        return None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False)


def _start(work: Callable[[list[str]], object], parent: int) -> None:
    from joblib.externals.loky import process_executor

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    # A growing table is no leak, and is bounded. loky would start the worker again, with a warning.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _end_with(parent: int) -> None:
    """A parent that is killed closes no pool. On Windows, the time-out ends its workers."""
    while sys.platform == "win32" or os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def _do(block: list[str]) -> object:
    return _work(block)
