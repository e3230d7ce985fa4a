"""Rows put aside on disk, for when the header or the types depend on the last of them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_MEMORY_BYTES = 1 << 23


@contextmanager
def spooled(items: Iterable[_Item]) -> Iterator[Iterator[_Item]]:
    """Take all of `items` now, and yield an iterator that gives them again."""
    import pickle
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_MEMORY_BYTES) as file:
        count = 0
        for item in items:
            file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
            count += 1
        file.seek(0)
        again: Iterator[Any] = (pickle.load(file) for _ in range(count))
        yield again
