"""Exact n-gram counts on arrays of numbers, with no string for an n-gram until one is asked for.

>>> ngrams = CharNgrams((1, 2), min_df=2)
>>> ngrams.fit_transform(["ｶﾞｽ代", "ガスとガス"]).toarray()
array([[1, 1, 1],
       [2, 2, 2]], dtype=int32)
>>> ngrams.names()
['ガ', 'ス', 'ガス']
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from janlp.engines.table import Ids, Positions
from janlp.errors import ArgumentError
from janlp.features.counting import count_rows
from janlp.terms.ngrams import check_ngram_range
from janlp.text.normalizer import Normalizer

GAP = -1
"""A symbol that no n-gram holds. Each text ends with one."""

_BLOCK_SYMBOLS = 1 << 18
_SORTED_SEARCH = 2_000  # above this many keys, sorting them first repays itself in cache hits
_LOW_BITS = 0xFFFFFFFF
_LONG_VOWEL = ord("ー")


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
    starts = (symbols >= 0).nonzero()[0]
    wanted = symbols.take(starts).astype(np.int64)
    none = np.zeros(0, np.int32)
    keys, sizes = [np.zeros(0, np.int64)], [np.zeros(1, np.int64)]
    all_rows, all_counts = [none], [none]
    known = 0
    for size in range(1, longest + 1):
        if not len(starts):
            break
        # Sorted by n-gram and then by position, the uses are the matrix's columns in order.
        wanted, starts = _sorted_pairs(wanted, starts, len(symbols))
        in_rows = rows.take(starts)
        is_new_key = _changes(wanted)
        cells = (is_new_key | _changes(in_rows)).nonzero()[0]
        first_cells = is_new_key.take(cells).nonzero()[0]
        first_uses = cells.take(first_cells)
        frequencies = np.diff(first_cells, append=len(cells))
        kept = frequencies >= (min_df[size - 1] if isinstance(min_df, Sequence) else min_df)
        kept_cells = kept.repeat(frequencies)
        all_rows.append(in_rows.take(cells[kept_cells]))
        all_counts.append(np.diff(cells, append=len(starts))[kept_cells].astype(np.int32))
        sizes.append(frequencies[kept])
        prefixes, lasts = np.divmod(wanted.take(first_uses[kept]), alphabet)
        keys.append(prefixes << 32 | lasts)
        if size < longest:
            uses = np.diff(first_uses, append=len(starts))
            following = symbols.take(starts + size)
            numbers = np.where(kept, (known + kept.cumsum()) * alphabet, 0).repeat(uses)
            goes_on = (following >= 0) & (numbers > 0)
            numbers += following
            starts, wanted = starts[goes_on], numbers[goes_on]
        known += len(lasts)
    columns = np.concatenate(all_counts), np.concatenate(all_rows), np.concatenate(sizes).cumsum()
    counts = sparse.csc_matrix(columns, shape=(texts, known)).tocsr()
    return NgramTrie(np.concatenate(keys), longest), counts


def _sorted_pairs(keys: Positions, starts: Positions, limit: int) -> tuple[Positions, Positions]:
    shift = limit.bit_length()
    if int(keys.max()).bit_length() + shift > 63:
        order = np.lexsort((starts, keys))
        return keys.take(order), starts.take(order)
    keys <<= shift
    keys |= starts
    keys.sort()  # several times faster than argsort
    return keys >> shift, keys & ((1 << shift) - 1)


def _changes(values: Any) -> Any:
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


class CharNgrams:
    """Counts the character n-grams of texts that have passed `as_text`.

    Texts are normalized and lower-cased, and every kind of white space is one character.
    With `pad`, a space stands before and after each text that is not empty, so that n-grams tell
    how it starts and ends. To save one, keep `keys`, and pass them back with the same options.
    """

    def __init__(
        self,
        ngram_range: tuple[int, int] = (1, 3),
        *,
        min_df: int | Sequence[int] = 1,
        normalizer: Normalizer | None = None,
        pad: bool = False,
        keys: Positions | None = None,
    ) -> None:
        self._shortest, self._longest = check_ngram_range(ngram_range)
        self._min_df = min_df
        self._normalizer = normalizer or Normalizer()
        self._pad = " " if pad else ""
        keys = np.zeros(0, np.int64) if keys is None else keys
        check_keys(keys, 0x110000)
        self._use(NgramTrie(keys, self._longest))

    def _use(self, trie: NgramTrie) -> None:
        self.trie = trie
        self._skipped = trie.shorter_than(self._shortest)

    @property
    def keys(self) -> Positions:
        return self.trie.keys

    @property
    def columns(self) -> int:
        return len(self.keys) - self._skipped

    def fit_transform(self, texts: Iterable[str]) -> sparse.csr_matrix:
        """Learn the n-grams, and return the text-by-n-gram counts."""
        trie, counts = fit_trie(*self.symbols(texts), self._longest, self._min_df)
        self._use(trie)
        return counts[:, self._skipped :] if self._skipped else counts

    def transform(self, texts: Iterable[str]) -> sparse.csr_matrix:
        """Return the counts of the n-grams that were learned."""
        counts = self.trie.count(*self.symbols(texts))
        return counts[:, self._skipped :] if self._skipped else counts

    def row(self, text: str) -> tuple[Positions, Positions]:
        """Return one text's sorted columns and their counts, without the cost of a matrix."""
        indices, counts = self.trie.row(self.text_symbols(text))
        first = indices.searchsorted(self._skipped)
        return indices[first:] - self._skipped, counts[first:]

    def spans(self, text: str) -> tuple[Positions, Positions, Positions]:
        """Return the column, start and end in `text` of each use of a known n-gram."""
        rewrite = self._normalizer.rewrite(text)
        folded = self._normalizer.fold(rewrite.text)
        padded = _pad(folded, self._pad)
        levels = list(self.trie.find(_code_points(padded + "\0", ends=-1)))[self._shortest - 1 :]
        if not levels:
            none = np.zeros(0, np.int64)
            return none, none, none
        starts, indices = map(np.concatenate, zip(*levels, strict=True))
        ends = np.concatenate([at + n for n, (at, _) in enumerate(levels, self._shortest)])
        lead = len(folded) - len(folded.lstrip()) - len(self._pad)
        edges = _edges_before_folding(folded, rewrite.text)
        starts, ends = (edges.take(at + lead, mode="clip") for at in (starts, ends))
        return indices - self._skipped, *rewrite.source_spans(starts, ends)

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        """Return the n-grams of some columns, or of all."""
        indices = (c + self._skipped for c in (range(self.columns) if columns is None else columns))
        return ["".join(map(chr, self.trie.symbols(index))) for index in indices]

    def _padded(self, text: str) -> str:
        return _pad(self._normalizer(text), self._pad)

    def text_symbols(self, text: str) -> Ids:
        """Return one text as `trie` takes it."""
        return _code_points(self._padded(text) + "\0", ends=-1)

    def symbols(self, texts: Iterable[str]) -> tuple[Ids, Positions]:
        """Return many texts as `trie` takes them, and their bounds."""
        padded = list(map(self._padded, texts))
        bounds = np.cumsum([0, *(len(text) + 1 for text in padded)], dtype=np.int64)
        return _code_points("\0".join([*padded, ""]), ends=bounds[1:] - 1), bounds


def check_keys(keys: Positions, symbols: int) -> None:
    """Raise unless `keys`, perhaps from a file, are those of a trie over so many symbols."""
    if len(keys) and not (
        keys[0] >= 0
        and (keys[1:] > keys[:-1]).all()
        and (keys >> 32 <= np.arange(len(keys))).all()
        and (keys & _LOW_BITS).max() < symbols
    ):
        raise ArgumentError("the n-gram keys are out of order or out of range")


def _pad(text: str, pad: str) -> str:
    text = text.strip()
    return f"{pad}{text}{pad}" if pad and text else text


def _code_points(text: str, *, ends: Any) -> Ids:
    codes = np.frombuffer(text.encode("utf-32-le"), "<i4")
    table = _folding_table()
    symbols = np.where(codes < len(table), table.take(codes, mode="clip"), codes)
    symbols[ends] = GAP
    return symbols


@cache
def _folding_table() -> Ids:
    """Lower case and one space, by code point, since `str.lower` may change a text's length."""
    table = np.arange(0xFF3B, dtype=np.int32)
    cased = *range(0x530), *range(0x1E00, 0x2030), 0x205F, 0x3000, *range(0xFF21, 0xFF3B)
    table[list(cased)] = [32 if c.isspace() else ord(c.lower()[0]) for c in map(chr, cased)]
    return table


def _edges_before_folding(folded: str, source: str) -> Positions:
    """Map each position of `folded` to `source`. They differ in their long-vowel marks only."""
    edges = np.arange(len(folded) + 1)
    if folded == source:
        return edges
    after, before = (
        np.flatnonzero(np.frombuffer(f"\0{text}\0".encode("utf-32-le"), "<i4") != _LONG_VOWEL) - 1
        for text in (folded, source)
    )
    anchor = after.searchsorted(edges, "right") - 1
    moved = before.take(anchor, mode="clip") + edges - after[anchor]
    return np.minimum(moved, before.take(anchor + 1, mode="clip"))
