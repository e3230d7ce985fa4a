"""Numbering terms across blocks, and a whole corpus as arrays of those numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines.table import Lookup
from janlp.terms.blocks import Places, TermBlock

if TYPE_CHECKING:
    from janlp.terms.analyzer import Analyzer

ABSENT = -1


class TermNumbers:
    """Numbers terms in the order of their first use, or by a fixed vocabulary. For one thread."""

    def __init__(self, fixed: Mapping[str, int] | None = None) -> None:
        self._fixed = fixed
        self.vocabulary: dict[str, int] = {}
        """The terms seen so far, unless a fixed vocabulary was given."""
        self._shared: tuple[list[str], Lookup] | None = None

    def __call__(self, block: TermBlock) -> Ids:
        """Return the number of each term, or `ABSENT` where a fixed vocabulary lacks it."""
        names = block.names
        if block.keys is not None:
            return np.array(self.of(names), np.int32).take(block.ids)
        # N-grams and short texts: too few uses of each name to repay a look-up.
        if len(names) == len(block.ids) or len(block.ids) < 100:
            return np.array(self.of(map(names.__getitem__, block.ids.tolist())), np.int32)
        if self._shared is None or self._shared[0] is not names:
            self._shared = names, Lookup(self._numbering(names))
        return self._shared[1](block.ids) - 2

    def _numbering(self, names: list[str]) -> Callable[[int], int]:
        """Return numbers that are 2 too high, since a look-up has no room for 0."""
        fixed, vocabulary = self._fixed, self.vocabulary
        if fixed is not None:
            return lambda term: fixed.get(names[term], ABSENT) + 2
        return lambda term: vocabulary.setdefault(names[term], len(vocabulary)) + 2

    def of(self, terms: Iterable[str]) -> list[int]:
        if self._fixed is not None:
            find = self._fixed.get
            return [find(term, ABSENT) for term in terms]
        vocabulary = self.vocabulary
        return [vocabulary.setdefault(term, len(vocabulary)) for term in terms]


class Corpus(NamedTuple):
    """Text i has the terms `terms[n]` for n in `ids[bounds[i]:bounds[i + 1]]`."""

    terms: list[str]
    ids: Ids
    bounds: Positions
    places: Places | None
    keys: Sequence[str] = ()
    """Each term's, if those were asked for."""


def analyze_corpus(
    analyzer: "Analyzer",
    texts: Iterable[Any],
    *,
    n_jobs: int | None = None,
    places: bool = False,
    key: Callable[[str], str] | None = None,
    blocks: Iterable[TermBlock] | None = None,
) -> Corpus:
    """Analyze all texts into arrays, making no string for each use of a term.

    A caller that reads more from the same words gives the texts' `blocks` itself.
    """
    numbers = TermNumbers()
    none = np.zeros(0, np.int32)
    ids, sizes = [none], [np.zeros(1, np.int64)]
    found: list[tuple[Any, ...]] = [(none, none, none.astype(np.uint8), none.astype(bool))]
    terms: list[str] = []
    keys: list[str] = []
    with analyzer.room_for_a_corpus():
        for block in blocks or analyzer.blocks(texts, n_jobs=n_jobs, places=places, key=key):
            ids.append(numbers(block))
            new = list(islice(reversed(numbers.vocabulary), len(numbers.vocabulary) - len(terms)))
            new.reverse()
            terms += new
            if block.keys:  # from another process, which has worked them out
                keys += map(dict(zip(block.names, block.keys, strict=True)).__getitem__, new)
            elif key:
                keys += map(key, new)
            sizes.append(np.diff(block.bounds))
            if block.places is not None:
                starts, ends, *others = block.places  # any place in one text fits 32 bits
                found.append((starts.astype(np.int32), ends.astype(np.int32), *others))
    return Corpus(
        terms,
        np.concatenate(ids),
        np.concatenate(sizes).cumsum(),
        Places(*map(np.concatenate, zip(*found, strict=True))) if places else None,
        keys,
    )
