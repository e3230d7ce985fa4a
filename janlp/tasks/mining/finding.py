"""Finding a word or phrase by its keys, for `kwic`, coding rules and the report.

>>> from janlp.tasks.mining.sought import sought_terms
>>> analyzer = Analyzer()
>>> finder = Finder(Documents(analyzer.documents(["安い", "おいしかった。"])), analyzer)
>>> finder.places(finder.find(*sought_terms(["美味しい"], analyzer))).T.tolist()
[[1, 0, 6]]
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from janlp.document.document import Document, Documents, Words
from janlp.document.english import english_reducer
from janlp.document.keys import FUNCTION, NOMINAL, Keys, keys_of
from janlp.engines import tags
from janlp.engines.table import END_OF_TEXT, LINE_BREAK
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.tasks.mining.sought import Sought, Target, word_analyzer
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import TermBlock
from janlp.terms.corpus import TermNumbers

Runs = np.ndarray
"""Two rows, for where each run starts and ends among the characters of a `Finder`'s texts."""

_INFLECTING = [ord(tags.VERB), ord(tags.ADJECTIVE), ord(tags.INFLECTING_SUFFIX)]
_LONGEST_ENDING = 6
_LARGEST_BATCH = 16
_NO_RUNS = np.zeros((2, 0), np.int64)


def search_analyzer(texts: Iterable[Any], analyzer: Analyzer | None) -> Analyzer:
    """Return `analyzer`, or else the one that `texts` were analyzed with, or the default."""
    given = texts.analyzer if isinstance(texts, Analysis) else None
    return analyzer_or_default(given if analyzer is None else analyzer)


def batches(documents: Iterator[Document]) -> Iterator[tuple[int, Documents]]:
    """Yield batches, each after its first row. They start small, since a search may end soon."""
    first, count = 0, 1
    while batch := Documents(islice(documents, count)):
        yield first, batch
        first, count = first + len(batch), min(8 * count, _LARGEST_BATCH)


class _Index:
    """The stretches of some documents, by their keys."""

    def __init__(self, keys: list[Keys], shifts: np.ndarray, onward: np.ndarray) -> None:
        """`onward` gives, for each place, the next one that is not in white space."""
        numbers = TermNumbers()
        ids = np.concatenate([numbers(TermBlock(each.names, each.ids, shifts)) for each in keys])
        order = np.sort(ids.astype(np.int64) << 32 | np.arange(len(ids))) & 0xFFFFFFFF
        runs = [np.stack(each[3:]) + shift for each, shift in zip(keys, shifts, strict=False)]
        starts, ends = np.concatenate(runs, axis=1).take(order, 1)
        self._runs = np.stack([starts, ends, onward.take(ends)])
        self._kinds = np.concatenate([each.kinds for each in keys]).take(order)
        bounds = pairwise([0, *np.bincount(ids).cumsum().tolist()])
        self.places = dict(zip(numbers.vocabulary, bounds, strict=True))
        self._longest = max(map(len, self.places), default=0)

    def runs(self, key: str, loosest_kind: int = FUNCTION) -> np.ndarray:
        """Return the starts and the ends of a key's stretches, and where the next words start."""
        own = slice(*self.places[key])
        runs = self._runs[:, own]
        return runs if loosest_kind == FUNCTION else runs[:, self._kinds[own] <= loosest_kind]

    def counts(self, kind: int) -> Iterator[tuple[str, int]]:
        """Yield each key that has stretches of one `kind`, with their number."""
        so_far = np.append(0, (self._kinds == kind).cumsum())
        counts = np.diff(so_far[np.array(list(self.places.values()), np.int64).reshape(-1, 2)])
        return (pair for pair in zip(self.places, counts.ravel().tolist(), strict=True) if pair[1])

    def chains(self, target: Target, *, is_spaced: bool) -> list[np.ndarray]:
        """Return the runs that meet `target`. Unless it `is_spaced`, "no te" is no note."""
        keys, size = target.keys, len(target.keys)
        # For each place in the keys, the places up to which a key goes on towards their end.
        onward: dict[int, list[int]] = {size: []}
        for at in reversed(range(size)):
            stops = (stop for stop in onward if stop - at <= self._longest)
            if own := [stop for stop in stops if keys[at:stop] in self.places]:
                onward[at] = own
        reached = {
            stop: [self.runs(keys[:stop], target.loosest_kind)]
            for stop in onward.get(0, ())
            if not (target.is_cut and stop == size)
        }
        for at in range(1, size):
            if so_far := reached.pop(at, None):
                left = so_far[0] if len(so_far) == 1 else _distinct(so_far)
                seam = 1 if keys[at - 1 : at + 1].isascii() and not is_spaced else 2
                for stop in onward[at]:
                    right = self.runs(keys[at:stop], target.loosest_kind)
                    if left.size and right.size and (both := _adjoining(left, right, seam)).size:
                        reached.setdefault(stop, []).append(both)
        return [runs for runs in reached.get(size, ()) if runs.size]


class Finder:
    """Finds words in `documents`, and counts their normalized characters through."""

    def __init__(self, documents: Documents, analyzer: Analyzer, n_jobs: int | None = None) -> None:
        self.documents, self._analyzer, self._n_jobs = documents, analyzer, n_jobs
        self.words, keys = self._read(word_analyzer(analyzer))
        edges = [np.append(0, words.table.ends(words.ids)) for words in self.words]
        self.shifts = np.cumsum([0, *(each[-1] + 1 for each in edges)])
        """Where each document starts. One character parts them, as it parts their texts."""
        shifted = zip(edges, self.shifts, strict=False)
        self._starts = np.concatenate([own + shift for own, shift in shifted])
        self._ids = self._of_words(lambda words: words.ids, END_OF_TEXT)
        is_shown = self._of_words(lambda words: words.is_visible, False)
        is_shown |= self._ids == END_OF_TEXT
        self.word_starts = self._starts[is_shown]
        """Of all but white space. What parts two texts counts as a word."""
        is_shown = is_shown.repeat(np.diff(self._starts, append=self.shifts[-1]))
        self._onward = is_shown.nonzero()[0].take(is_shown.cumsum() - is_shown)
        self._index = _Index(keys, self.shifts, self._onward)

    def find(self, sought: Sought) -> Runs:
        """Return the runs that are `sought`, in order. Of those that share an end, the longest."""
        indexes = [self._index]
        if sought.is_negated or sought.holds_negator:
            indexes.append(self._negating[0])
        found = [
            runs
            for index in indexes
            for target in sought.targets
            for runs in index.chains(target, is_spaced=" " in sought.text)
        ]
        runs = _longest(found)
        if not (sought.is_negated and runs.size):
            return runs
        heads, lasts = self._negating[1]
        at = heads.searchsorted(runs[1], "right") - 1
        runs = np.stack([runs[0], np.maximum(runs[1], lasts[at])])
        return runs[:, heads[at] > runs[0]]

    def nouns(self) -> Iterator[tuple[str, int]]:
        """Yield each key that a noun or a part of one has, with the number of its uses."""
        return self._index.counts(NOMINAL)

    def starts_of(self, part: str) -> np.ndarray:
        """Return where each "text", "sentence" or "paragraph", which is a line, starts."""
        if part == "sentence":
            blocks = zip(self.documents.blocks, self.shifts, strict=False)
            own = [document.sentence_openings + shift for document, shift in blocks]
            return np.union1d(self._text_starts, np.concatenate(own))
        if part == "text":
            return self._text_starts
        return np.union1d(self._text_starts, self._starts[self._ids == LINE_BREAK])

    def rows(self, starts: np.ndarray) -> np.ndarray:
        """Return the position of the text that holds each place."""
        return self._text_starts.searchsorted(starts, "right") - 1

    def places(self, runs: Runs) -> np.ndarray:
        """Return each run's row, and its start and end in that text, with its inflection."""
        order = runs[0].argsort(kind="stable")
        runs = np.stack([runs[0], self._with_endings(runs[1])]).take(order, 1)
        places = np.empty((3, len(order)), np.int64)
        places[0] = self.rows(runs[0])
        bounds = pairwise(runs[0].searchsorted(self.shifts).tolist())
        for document, shift, (a, b) in zip(
            self.documents.blocks, self.shifts, bounds, strict=False
        ):
            if a < b:
                places[1:, a:b] = document.written(*(runs[:, a:b] - shift))
        return places.take(order.argsort(), 1)

    def _read(self, analyzer: Analyzer) -> tuple[list[Words], list[Keys]]:
        english = english_reducer(self._analyzer.english) if self._analyzer.english else None

        def read(document: Document) -> tuple[Words, Keys]:
            return (words := analyzer.words(document)), keys_of(words, english)

        with analyzer.room_for_a_corpus():
            both = list(analyzer.map_documents(read, self.documents, n_jobs=self._n_jobs))
        return [words for words, _ in both], [keys for _, keys in both]

    def _of_words(self, layer: Callable[[Words], np.ndarray], between: int) -> np.ndarray:
        """Return a value for every word, and `between` after each document."""
        values = map(layer, self.words)
        return np.concatenate([np.append(own, own.dtype.type(between)) for own in values])

    @cached_property
    def _text_starts(self) -> np.ndarray:
        return np.append(0, self._starts[self._ids == END_OF_TEXT][:-1] + 1)

    @cached_property
    def _negating(self) -> tuple[_Index, Runs]:
        """The words as a table has them, and where each negated one and its negation end."""
        analyzer = self._analyzer
        blocks, keys = self._read(
            analyzer if analyzer.negation else analyzer.variant(negation=True)
        )
        ends = [np.zeros((2, 1), np.int64)]
        for words, shift in zip(blocks, self.shifts, strict=False):
            lasts = dict(zip(*(each.tolist() for each in words.negated), strict=True))
            lasts |= {verb: lasts[head] for head, _, verb in words.negations}
            pairs = np.array(sorted(lasts.items()), np.int64).reshape(-1, 2)
            ends.append(words.table.ends(words.ids)[pairs.T] + shift)
        return _Index(keys, self.shifts, self._onward), np.concatenate(ends, axis=1)

    def _with_endings(self, ends: np.ndarray) -> np.ndarray:
        """Move on from a verb or adjective to the end of its inflection: 食べ to 食べました."""
        inflects = self._of_words(lambda words: np.isin(words.kinds, _INFLECTING), False)
        is_ending = self._of_words(lambda words: words.are("keys", "ENDING"), False)
        following = self._starts.searchsorted(ends)
        growing = (self._starts.take(following) == ends) & inflects.take(following - 1)
        for _ in range(_LONGEST_ENDING):
            growing &= is_ending.take(following)
            following = following + growing
            ends = np.where(growing, self._starts.take(following), ends)
        return ends


def _adjoining(left: np.ndarray, right: np.ndarray, seam: int) -> np.ndarray:
    """Join the runs of `left` to those of `right` that start at their row `seam`."""
    # A rare word is looked up among a common one's uses, never the other way round.
    if right.shape[1] < left.shape[1]:
        at = np.minimum(left[seam].searchsorted(right[0]), left.shape[1] - 1)
        fits = left[seam][at] == right[0]
        both, starts = right[:, fits], left[0][at[fits]]
    else:
        at = np.minimum(right[0].searchsorted(left[seam]), right.shape[1] - 1)
        fits = right[0][at] == left[seam]
        both, starts = right[:, at[fits]], left[0][fits]
    both[0] = starts
    return both


def _distinct(found: list[np.ndarray]) -> np.ndarray:
    """Return one run for each end, in order."""
    runs = np.concatenate(found, axis=1)
    return runs.take(np.unique(runs[1], return_index=True)[1], 1)


def _longest(found: list[np.ndarray]) -> Runs:
    """Return the runs in order, without those that lie inside another."""
    if not found:
        return _NO_RUNS
    runs = found[0][:2] if len(found) == 1 else np.concatenate(found, axis=1)[:2]
    if runs.shape[1] == 1:
        return runs
    runs = runs.take(np.lexsort((-runs[1], runs[0])), 1)
    is_new = np.ones(runs.shape[1], bool)
    is_new[1:] = runs[1, 1:] > np.maximum.accumulate(runs[1, :-1])
    return runs[:, is_new]
