"""Exact n-gram counts over arrays of numbered symbols, such as characters or words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from janlp.engines.table import Ids, Positions
from janlp.errors import ArgumentError
from janlp.features.counting import count_rows

GAP = -1
"""A symbol that no n-gram holds. Each text ends with one."""

_BLOCK_SYMBOLS = 1 << 16
_SORTED_SEARCH = 2_000  # above this many keys, sorting them first repays itself in cache hits
_LOW_BITS = 0xFFFFFFFF


class NgramTrie:
    """The known n-grams of any numbered symbols, such as characters or words.

    An n-gram's key is `(1 + the index of its first n - 1 symbols) << 32 | its last symbol`, with
    0 in the high half for a single symbol. `keys` is sorted, so shorter n-grams come first.
    """

    def __init__(self, keys: Positions, longest: int) -> None:
        self.keys = keys
        self.longest = longest

    def shorter_than(self, size: int) -> int:
        """Return how many of the n-grams have fewer than `size` symbols."""
        count = 0
        for _ in range(min(size - 1, len(self.keys))):
            count = int(self.keys.searchsorted((count + 1) << 32))
        return count

    def sizes(self) -> Positions:
        """Return how many symbols each n-gram has."""
        edges = [self.shorter_than(size) for size in range(1, self.longest + 1)]
        return np.arange(1, self.longest + 1).repeat(np.diff(edges, append=len(self.keys)))

    def find(self, symbols: Ids) -> Iterator[tuple[Positions, Positions]]:
        """Yield where known n-grams start, and their indices: for n = 1, then 2, and so on."""
        starts = (symbols >= 0).nonzero()[0]
        wanted = symbols.take(starts).astype(np.int64)
        for size in range(1, self.longest + 1):
            if not len(starts) or not len(self.keys):
                return
            if len(wanted) > _SORTED_SEARCH:
                order = wanted.argsort()
                starts, wanted = starts.take(order), wanted.take(order)
            indices = self.keys.searchsorted(wanted)
            known = self.keys.take(indices, mode="clip") == wanted
            starts, indices = starts[known], indices[known]
            yield starts, indices
            # A gap sets every bit, and no key is negative.
            wanted = (indices + 1) << 32 | symbols.take(starts + size)

    def row(self, symbols: Ids) -> tuple[Positions, Positions]:
        """Return the sorted indices of one text's n-grams, and how often each occurs."""
        found = np.concatenate([[GAP], *(indices for _, indices in self.find(symbols))])
        found.sort()
        edges = (found[1:] != found[:-1]).nonzero()[0] + 1
        counts = np.full(len(edges), len(found))
        counts[:-1] = edges[1:]
        return found.take(edges), counts - edges

    def count(self, symbols: Ids, bounds: Positions) -> sparse.csr_matrix:
        """Return the text-by-n-gram counts. Text i is `symbols[bounds[i]:bounds[i + 1]]`."""
        shape = len(bounds) - 1, len(self.keys)
        return sparse.csr_matrix(count_rows(self._blocks(symbols, bounds)), shape=shape)

    def _blocks(self, symbols: Ids, bounds: Positions) -> Iterator[tuple[Ids, Positions]]:
        first = 0
        while first < len(bounds) - 1:
            stop = min(int(bounds.searchsorted(bounds[first] + _BLOCK_SYMBOLS)), len(bounds) - 1)
            block = symbols[bounds[first] : bounds[stop]]
            levels = list(self.find(block))
            table = np.full((len(block), len(levels)), GAP, np.int32)
            for level, (starts, indices) in enumerate(levels):
                table[starts, level] = indices
            yield table.ravel(), (bounds[first : stop + 1] - bounds[first]) * len(levels)
            first = stop

    def symbols(self, index: int) -> list[int]:
        """Return the symbols of one n-gram."""
        found = []
        while index >= 0:
            prefix, symbol = divmod(int(self.keys[index]), 1 << 32)
            found.append(symbol)
            index = prefix - 1
        return found[::-1]


def fit_trie(
    symbols: Ids, bounds: Positions, longest: int, min_df: int | Sequence[int] = 1
) -> tuple[NgramTrie, sparse.csr_matrix]:
    """Return the n-grams that `min_df` texts or more hold, and their text-by-n-gram counts.

    `min_df` may be a rising sequence, with one limit for each n. Each text must end with `GAP`.
    """
    texts = len(bounds) - 1
    rows = np.arange(texts, dtype=np.int32).repeat(np.diff(bounds))
    alphabet = int(symbols.max(initial=0)) + 1
    # An n-gram is first known by its prefix's number times the alphabet, plus its last symbol.
    firsts = np.flatnonzero(symbols >= 0)
    uses = [(symbols.take(firsts), firsts)]
    none = np.zeros(0, np.int32)
    keys, sizes = [np.zeros(0, np.int64)], [np.zeros(1, np.int64)]
    all_rows, all_counts = [none], [none]
    known = 0
    for size in range(1, longest + 1):
        least = min_df[size - 1] if isinstance(min_df, Sequence) else min_df
        # Sorted by n-gram and then by position, the uses are the matrix's columns in order.
        pieces = _sorted_pieces(uses, (known + 1) * alphabet, len(symbols))
        uses = []
        for grams, starts in pieces:
            in_rows = rows.take(starts)
            is_new = _changes(grams)
            cells = (is_new | _changes(in_rows)).nonzero()[0]
            first_cells = is_new.take(cells).nonzero()[0]
            first_uses = cells.take(first_cells)
            frequencies = np.diff(first_cells, append=len(cells))
            kept = frequencies >= least
            kept_cells = kept.repeat(frequencies)
            all_rows.append(in_rows.take(cells[kept_cells]))
            all_counts.append(np.diff(cells, append=len(starts))[kept_cells].astype(np.int32))
            sizes.append(frequencies[kept])
            prefixes, lasts = np.divmod(grams.take(first_uses[kept]), alphabet)
            keys.append(prefixes << 32 | lasts)
            if size < longest:
                following = symbols.take(starts + size)
                numbers = np.where(kept, (known + kept.cumsum()) * alphabet, 0)
                numbers = numbers.repeat(np.diff(first_uses, append=len(starts)))
                goes_on = (following >= 0) & (numbers > 0)
                uses.append(((numbers + following)[goes_on], starts[goes_on]))
            known += len(lasts)
        if not uses:
            break
    columns = np.concatenate(all_counts), np.concatenate(all_rows), np.concatenate(sizes).cumsum()
    counts = sparse.csc_matrix(columns, shape=(texts, known)).tocsr()
    return NgramTrie(np.concatenate(keys), longest), counts


def _sorted_pieces(
    uses: list[tuple[Any, Positions]], gram_limit: int, start_limit: int
) -> Iterator[tuple[Positions, Positions]]:
    """Sort pairs of n-gram and start, and yield them in pieces that fit the processor's cache.

    No n-gram is in two pieces. `uses` is emptied, to free its memory.
    """
    shift = start_limit.bit_length()
    ordered = np.empty(sum(len(grams) for grams, _ in uses), np.int64)
    starts = None
    if gram_limit.bit_length() + shift < 63:
        stop = len(ordered)
        while uses:
            grams, places = uses.pop()
            part, stop = ordered[stop - len(grams) : stop], stop - len(grams)
            np.left_shift(grams, shift, out=part, dtype=np.int64)
            part |= places
        ordered.sort()  # several times faster than argsort
    else:
        grams, starts = map(np.concatenate, zip(*uses, strict=True))
        order = np.lexsort((starts, grams))
        ordered[:], starts, shift = grams.take(order), starts.take(order), 0
    first = 0
    while first < len(ordered):
        last_gram = ordered[min(first + _BLOCK_SYMBOLS, len(ordered) - 1)] >> shift
        stop = int(ordered.searchsorted((last_gram + 1) << shift))
        part = ordered[first:stop]
        yield part >> shift, (part & ((1 << shift) - 1) if starts is None else starts[first:stop])
        first = stop


def _changes(values: Any) -> Any:
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def check_keys(keys: Positions, symbols: int) -> None:
    """Raise unless `keys`, perhaps from a file, are those of a trie over so many symbols."""
    if len(keys) and not (
        keys[0] >= 0
        and (keys[1:] > keys[:-1]).all()
        and (keys >> 32 <= np.arange(len(keys))).all()
        and (keys & _LOW_BITS).max() < symbols
    ):
        raise ArgumentError("the n-gram keys are out of order or out of range")
