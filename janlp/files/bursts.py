"""Cutting a stream of texts where its source pauses."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain

_PAUSE_SECONDS = 0.02


def bursts(batches: Iterable[list[str]]) -> Iterator[Iterator[str]]:
    """Yield the texts from standard input in runs, each of which ends when no more has arrived.

    Work that reads ahead can then answer a typed line at once, and still see a piped file whole.
    Each run must be read to its end before the next is asked for.
    """
    batches = iter(batches)

    def until_pause() -> Iterator[list[str]]:
        while _has_more() and (batch := next(batches, None)) is not None:
            yield batch

    for first in batches:
        yield chain(first, chain.from_iterable(until_pause()))


def _has_more() -> bool:
    from select import select

    try:
        return bool(select([sys.stdin], [], [], _PAUSE_SECONDS)[0])
    except (OSError, ValueError):
        # Windows can only ask this of a socket.
        return not sys.stdin.isatty()
