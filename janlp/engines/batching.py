"""Running a stream of texts in blocks: in order, in bounded memory, and on several cores."""

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from contextlib import contextmanager
from itertools import chain, islice
from numbers import Integral
from operator import length_hint
from typing import Any, TypeVar

from janlp.engines.engine import Engine
from janlp.errors import ArgumentError
from janlp.text.inputs import as_texts

Result = TypeVar("Result")
Block = TypeVar("Block", bound=Sized)

BLOCK_CHARACTERS = 125_000
_SMALL_JOB_BLOCKS = 4  # A job with more repays threads.
_BLOCKS_A_PROCESS = 8  # Each further process needs as many to repay its start.
_PROCESSES_OF_A_STREAM = 4  # whose length is not known
# By then the engine has worked for as long as building the lattice takes, so waiting for it pays.
_BLOCKS_BEFORE_WAITING = 40
_COST_OF_A_TEXT = 8  # in characters, so that a block of empty texts is bounded too
_PROGRESS_DELAY_SECONDS = 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def worker_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs` as scikit-learn does, except that None is every core."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ArgumentError(
            f"n_jobs must be None (all cores), a positive number, or negative (-1 is all cores, "
            f"-2 all but one); got {n_jobs!r}"
        )
    if n_jobs is not None and n_jobs > 0:
        return int(n_jobs)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) + 1 + (n_jobs or -1))


def helper_count(texts: Collection[str], n_jobs: int | None) -> int:
    """Return how many further processes repay their start, if that is hidden behind other work."""
    blocks = (sum(map(len, texts)) + _COST_OF_A_TEXT * len(texts)) // BLOCK_CHARACTERS
    most = worker_count(n_jobs) - 1
    return 0 if blocks < _SMALL_JOB_BLOCKS else min(most, 1 + blocks // _BLOCKS_A_PROCESS)


def map_blocks(
    work: Callable[[list[str]], Result],
    texts: Iterable[Any],
    engine: Engine,
    n_jobs: int | None,
    portable_work: Callable[[list[str]], Result] | None = None,
) -> Iterator[Result]:
    """Check the arguments now, and lazily yield `work(block)` for consecutive blocks of texts.

    A large job runs on threads, or on processes if there is `portable_work`. That does the same as
    `work`, but can be pickled, as can its results.
    """
    blocks, total = text_blocks(texts), length_hint(texts)
    return _run(work, blocks, engine, worker_count(n_jobs), total, portable_work)


def text_blocks(texts: Iterable[Any]) -> Iterator[list[str]]:
    """Yield consecutive lists of checked `texts`."""
    return in_blocks(as_texts(texts), BLOCK_CHARACTERS)


def run_blocks(
    work: Callable[[Block], Result],
    blocks: Iterable[Block],
    engine: Engine,
    n_jobs: int | None,
    total: int,
) -> Iterator[Result]:
    """Like `map_blocks`, for `total` texts that are in blocks already. Zero is "not known"."""
    return _run(work, iter(blocks), engine, worker_count(n_jobs), total)


def in_blocks(texts: Iterator[str], characters: int) -> Iterator[list[str]]:
    """Yield consecutive lists of texts, each with about that many characters."""
    block: list[str] = []
    size = 0
    for text in texts:
        block.append(text)
        size += len(text) + _COST_OF_A_TEXT
        if size >= characters:
            yield block
            block, size = [], 0
    if block:
        yield block


def _run(
    work: Callable[[Any], Result],
    blocks: Iterator[Any],
    engine: Engine,
    workers: int,
    total: int,
    portable_work: Callable[[list[str]], Result] | None = None,
) -> Iterator[Result]:
    may_spread = portable_work and workers > 1
    first = deque(islice(blocks, 2 * _BLOCKS_A_PROCESS if may_spread else _SMALL_JOB_BLOCKS + 1))
    if (count := len(first)) <= _SMALL_JOB_BLOCKS:
        yield from map(work, first)
        return
    shares = total * count // sum(map(len, first)) // _BLOCKS_A_PROCESS or _PROCESSES_OF_A_STREAM
    blocks = chain((first.popleft() for _ in range(count)), blocks)
    blocks = _with_progress(_warming_up(blocks, engine), total or None)
    with _seldom_collecting():
        if portable_work and count == 2 * _BLOCKS_A_PROCESS:
            from janlp.engines.workers import may_start_workers, on_processes

            if may_start_workers():
                yield from on_processes(work, portable_work, blocks, min(workers, shares + 1) - 1)
                return
        yield from map(work, blocks) if workers == 1 else _on_threads(work, blocks, workers)


def _on_threads(
    work: Callable[[Block], Result], blocks: Iterator[Block], threads: int
) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor

    # Where every core is ours, a spare thread takes the core of one that waits for the GIL.
    threads += threads >= worker_count(None)
    pool = ThreadPoolExecutor(threads, thread_name_prefix="janlp")
    try:
        pending = deque(pool.submit(work, block) for block in islice(blocks, 2 * threads))
        while pending:
            pending.extend(pool.submit(work, block) for block in islice(blocks, 1))
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A large job makes many entries and no garbage, and each collection would walk them all."""
    usual = gc.get_threshold()[0]
    if not 0 < usual < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if gc.get_threshold()[0] == _OBJECTS_BETWEEN_COLLECTIONS:
            gc.set_threshold(usual)


def _warming_up(blocks: Iterator[Block], engine: Engine) -> Iterator[Block]:
    for count, block in enumerate(blocks):
        if count == _BLOCKS_BEFORE_WAITING:
            engine.warm_up()
        yield block


def _with_progress(blocks: Iterator[Block], total: int | None) -> Iterator[Block]:
    if not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        yield from blocks
        return
    from tqdm import tqdm

    with tqdm(
        desc="Analyzing", total=total, unit=" texts", delay=_PROGRESS_DELAY_SECONDS, leave=False
    ) as bar:
        for block in blocks:
            yield block
            bar.update(len(block))
