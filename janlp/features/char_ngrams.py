"""Exact counts of character n-grams, with no string for an n-gram until one is asked for.

>>> ngrams = CharNgrams((1, 2), min_df=2)
>>> ngrams.fit_transform(["ｶﾞｽ代", "ガスとガス"]).toarray()
array([[1, 1, 1],
       [2, 2, 2]], dtype=int32)
>>> ngrams.names()
['ガ', 'ス', 'ガス']
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from janlp.engines.table import Ids, Positions
from janlp.features.ngram_trie import GAP, NgramTrie, check_keys, fit_trie
from janlp.terms.ngrams import check_ngram_range
from janlp.text.normalizer import Normalizer

__all__ = ["CODE_POINTS", "GAP", "CharNgrams", "fit_trie"]

CODE_POINTS = 0x110000
_LONG_VOWEL = ord("ー")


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
        check_keys(keys, CODE_POINTS)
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
        levels = list(self.trie.find(self.text_symbols(text)))[self._shortest - 1 :]
        if not levels:
            none = np.zeros(0, np.int64)
            return none, none, none
        starts, indices = map(np.concatenate, zip(*levels, strict=True))
        ends = np.concatenate([at + n for n, (at, _) in enumerate(levels, self._shortest)])
        return indices - self._skipped, *self.source_spans(text, starts, ends)

    def source_spans(
        self, text: str, starts: Positions, ends: Positions
    ) -> tuple[Positions, Positions]:
        """Return where spans of `text_symbols(text)` stand in `text`."""
        rewrite = self._normalizer.rewrite(text)
        folded = self._normalizer.fold(rewrite.text)
        lead = len(folded) - len(folded.lstrip()) - len(self._pad)
        edges = _edges_before_folding(folded, rewrite.text)
        starts, ends = (edges.take(at + lead, mode="clip") for at in (starts, ends))
        return rewrite.source_spans(starts, ends)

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


def _pad(text: str, pad: str) -> str:
    text = text.strip()
    return f"{pad}{text}{pad}" if pad and text else text


def _code_points(text: str, *, ends: Any) -> Ids:
    codes = np.frombuffer(text.encode("utf-32-le"), "<i4")
    symbols = _folding_table()[codes]
    symbols[ends] = GAP
    return symbols


@cache
def _folding_table() -> Ids:
    """Lower case and one space, by code point, since `str.lower` may change a text's length."""
    table = np.arange(CODE_POINTS, dtype=np.int32)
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
