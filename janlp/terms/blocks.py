"""The terms of a block of texts as arrays, and their n-grams, which stay within a sentence."""

from collections.abc import Callable, Iterator
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.errors import ArgumentError


class Places(NamedTuple):
    """Where each term stands in its own text, and the part of speech and negation of its word."""

    starts: Positions
    ends: Positions
    kinds: np.ndarray
    is_negated: np.ndarray


class TermBlock(NamedTuple):
    """Text i has the terms `names[n]` for n in `ids[bounds[i]:bounds[i + 1]]`.

    Blocks may share one growing `names`, which may hold unused strings, and a string twice.
    """

    names: list[str]
    ids: Ids
    bounds: Positions
    places: Places | None = None
    keys: list[str] | None = None
    """In a `portable` block, the key of each of `names` if those were asked for, and else none."""

    def portable(self, key: Callable[[str], str] | None) -> "TermBlock":
        """Return the block with only the names that it uses, in the order of their first use."""
        firsts = np.full(self.ids.max(initial=0) + 1, len(self.ids), np.int32)
        uses = np.arange(len(self.ids), dtype=np.int32)
        np.minimum.at(firsts, self.ids, uses)
        used = self.ids[firsts.take(self.ids) == uses]
        firsts[used] = uses[: len(used)]
        names = list(map(self.names.__getitem__, used.tolist()))
        keys = list(map(key, names)) if key else []
        return self._replace(names=names, ids=firsts.take(self.ids), keys=keys)

    def lists(self) -> Iterator[list[str]]:
        terms = list(map(self.names.__getitem__, self.ids.tolist()))
        return (terms[first:stop] for first, stop in pairwise(self.bounds.tolist()))


def check_ngram_range(value: object) -> tuple[int, int]:
    match value:
        case (int() | np.integer() as low, int() | np.integer() as high) if 1 <= low <= high:
            return int(low), int(high)
    raise ArgumentError(f"ngram_range must be (low, high) with 1 <= low <= high; got {value!r}")


def with_ngrams(block: TermBlock, stretches: Positions, low: int, high: int) -> TermBlock:
    """Return each text's n-grams, shortest first. `stretches` numbers each word's sentence."""
    words = list(map(block.names.__getitem__, block.ids.tolist()))
    names = list(words) if low == 1 else []
    firsts = [np.arange(len(names))]
    sizes = [1]
    for size in range(max(2, low), min(high, len(words)) + 1):
        is_whole = stretches[: 1 - size] == stretches[size - 1 :]
        runs = zip(*[words[shift:] for shift in range(size)], strict=False)
        names += map(" ".join, compress(runs, is_whole.tolist()))
        firsts.append(is_whole.nonzero()[0])
        sizes.append(size)
        if not len(firsts[-1]):
            break
    if len(block.bounds) == 2 and block.places is None:  # They are in order already.
        return TermBlock(names, np.arange(len(names), dtype=np.int32), np.array([0, len(names)]))
    starts = np.concatenate(firsts)
    texts = block.bounds[1:].searchsorted(starts, "right")
    order = texts.argsort(kind="stable")
    bounds = texts.take(order).searchsorted(np.arange(len(block.bounds)))
    if (places := block.places) is not None:
        lasts = (starts + np.repeat(sizes, list(map(len, firsts))) - 1)[order]
        of_firsts = Places(*(column[starts[order]] for column in places))
        places = of_firsts._replace(ends=places.ends[lasts])
    return TermBlock(names, order.astype(np.int32), bounds, places)
