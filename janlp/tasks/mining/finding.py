"""Finding a word or phrase by its keys, for `kwic`, coding rules and the report.

>>> from janlp.tasks.mining.sought import sought_terms
>>> analyzer = Analyzer()
>>> finder = Finder(Documents(analyzer.documents(["安い", "おいしかった。"])), analyzer)
>>> finder.places(*finder.find(sought_terms(["美味しい"], analyzer))).T.tolist()
[[1, 0, 6]]
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from janlp.document.document import DocumentBlock, Documents, Words
from janlp.document.english import english_reducer
from janlp.document.grammar import grammar
from janlp.document.keys import NOMINAL, Keys, keys_of
from janlp.engines import tags
from janlp.engines.table import END_OF_TEXT, LINE_BREAK
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.tasks.mining.negated import negations_in
from janlp.tasks.mining.sought import ANY_KIND, Sought, Target, word_analyzer
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import TermNumbers

Runs = np.ndarray
"""Two rows, for where each run starts and ends among the characters of a `Finder`'s texts."""

_INFLECTS = np.isin(range(256), list(map(ord, tags.VERB + tags.ADJECTIVE + tags.INFLECTING_SUFFIX)))
_LONGEST_ENDING = 6
_LARGEST_BATCH = 16
_NO_RUNS = np.zeros((2, 0), np.int64)

_Steps = dict[int, tuple[int, ...]]
"""For each place in a target's keys, the places to which a known key leads, towards their end."""


def search_analyzer(texts: Iterable[Any], analyzer: Analyzer | None) -> Analyzer:
    """Return `analyzer`, or else the one that `texts` were analyzed with, or the default."""
    given = texts.analyzer if isinstance(texts, Analysis) else None
    return analyzer_or_default(given if analyzer is None else analyzer)


def batches(documents: Iterator[DocumentBlock]) -> Iterator[tuple[int, Documents]]:
    """Yield batches, each after its first row. They start small, since a search may end soon."""
    first, count = 0, 1
    while batch := Documents(islice(documents, count)):
        yield first, batch
        first, count = first + len(batch), min(8 * count, _LARGEST_BATCH)


class _Index:
    """The stretches that have some keys."""

    def __init__(
        self, bounds: dict[str, tuple[int, int]], runs: np.ndarray, kinds: np.ndarray
    ) -> None:
        """`runs` has their starts, their ends, and where the next words start."""
        self._bounds, self._runs, self._kinds = bounds, runs, 1 << kinds
        self._of_kinds: dict[tuple[str, int], np.ndarray] = {}

    def chains(self, target: Target, steps: _Steps, *, is_spaced: bool) -> list[np.ndarray]:
        """Return the runs that meet `target`. Unless it `is_spaced`, "no te" is no note."""
        keys, size = target.keys, len(target.keys)
        reached = {
            stop: [self._of(keys[:stop], target.whole if stop == size else target.parts)]
            for stop in steps[0]
        }
        for at in range(1, size):
            if so_far := reached.pop(at, None):
                left = so_far[0] if len(so_far) == 1 else _distinct(so_far)
                seam = 1 if keys[at - 1 : at + 1].isascii() and not is_spaced else 2
                for stop in steps[at]:
                    right = self._of(keys[at:stop], target.parts)
                    if left.size and right.size and (both := _adjoining(left, right, seam)).size:
                        reached.setdefault(stop, []).append(both)
        return [runs for runs in reached.get(size, ()) if runs.size]

    def _of(self, key: str, kinds: int) -> np.ndarray:
        own = slice(*self._bounds[key])
        if kinds == ANY_KIND:
            return self._runs[:, own]
        if (runs := self._of_kinds.get((key, kinds))) is None:  # Many words have a の in them.
            runs = self._runs[:, own].compress(self._kinds[own] & kinds, 1)
            self._of_kinds[key, kinds] = runs
        return runs


class Finder:
    """Finds words in `documents`, and counts their normalized characters through."""

    def __init__(self, documents: Documents, analyzer: Analyzer, n_jobs: int | None = None) -> None:
        self.documents, self._analyzer = documents, analyzer
        by_word = word_analyzer(analyzer)
        english = english_reducer(analyzer.english) if analyzer.english else None

        def read(document: DocumentBlock) -> tuple[Words, Keys, np.ndarray]:
            names, ids, kinds, *spans = keys_of(words := by_word.words(document), english)
            # In few bytes, since there are more keys than words.
            keys = Keys(names, ids.copy(), kinds.astype(np.int8), *np.array(spans, np.int32))
            edges = words.edges()
            return words, keys, np.append(edges[:-1][words.ids == END_OF_TEXT], edges[-1]) + 1

        with analyzer.room_for_a_corpus():
            blocks = list(by_word.map_documents(read, documents, n_jobs=n_jobs))
        self.words = [words for words, _, _ in blocks]
        self._keys = [keys for _, keys, _ in blocks]
        self._numbers = _number_alike(self._keys)
        self._longest = max(map(len, self._numbers), default=0)
        self.shifts = np.cumsum([0, *(stops[-1] for _, _, stops in blocks)])
        """Where each document starts. One character parts them, as it parts their texts."""
        text_stops = self._counted_through(stops for _, _, stops in blocks)
        self._text_starts = np.append(0, text_stops[:-1])

    @cached_property
    def word_starts(self) -> np.ndarray:
        """Of all but white space. What parts two texts counts as a word."""
        return self._counted_through(words.edges()[_is_shown(words)] for words in self.words)

    def find(self, terms: Sequence[Sought]) -> list[Runs]:
        """Return the runs of each term, in order. Of those that share an end, the longest."""
        every = (target.keys for term in terms for target in term.targets + term.negated)
        steps = {keys: own for keys in set(every) if 0 in (own := self._steps(keys))}
        index = self._index(
            {keys[a:b] for keys, own in steps.items() for a, stops in own.items() for b in stops}
        )

        def runs_of(targets: list[Target], text: str) -> Runs:
            met = [target for target in targets if target.keys in steps]
            chains = (index.chains(each, steps[each.keys], is_spaced=" " in text) for each in met)
            runs = _longest([runs for own in chains for runs in own])
            return self._without_affixes(runs) if any(len(t.keys) == 1 for t in met) else runs

        found = [runs_of(term.targets, term.text) for term in terms]
        unsure = [runs_of(term.negated, term.text) if term.negated else _NO_RUNS for term in terms]
        if firsts := [runs[0] for runs in unsure if runs.size]:
            rows = self.rows(np.concatenate(firsts))
            heads, lasts = negations_in(self.documents, rows, self._text_starts, self._analyzer)
            for at, runs in enumerate(unsure):
                if runs.size:
                    own = heads.searchsorted(runs[1], "right") - 1
                    negated = np.stack([runs[0], np.maximum(runs[1], lasts[own])])
                    found[at] = _longest([found[at], negated[:, heads[own] > runs[0]]])
        return found

    def nouns(self) -> dict[str, int]:
        """Return each key that a noun or a part of one has, with its count, by first use."""
        names, counts = list(self._numbers), np.zeros(len(self._numbers), np.int64)
        is_new = np.ones(len(names), bool)
        order: list[int] = []
        for keys in self._keys:
            counts += np.bincount(keys.ids[keys.kinds == NOMINAL], minlength=len(names))
            new = keys.ids[is_new.take(keys.ids)]
            order += dict.fromkeys(new.tolist())
            is_new[new] = False
        return {
            names[n]: uses for n, uses in zip(order, counts[order].tolist(), strict=True) if uses
        }

    def starts_of(self, part: str) -> np.ndarray:
        """Return where each "text", "sentence" or "paragraph", which is a line, starts."""
        if part == "sentence":
            openings = (document.sentence_openings for document in self.documents.blocks)
            return np.union1d(self._text_starts, self._counted_through(openings))
        if part == "text":
            return self._text_starts
        breaks = (words.edges()[:-1][words.ids == LINE_BREAK] for words in self.words)
        return np.union1d(self._text_starts, self._counted_through(breaks))

    def rows(self, starts: np.ndarray) -> np.ndarray:
        """Return the position of the text that holds each place."""
        return self._text_starts.searchsorted(starts, "right") - 1

    def places(self, runs: Runs) -> np.ndarray:
        """Return each run's row, and its start and end in that text, with its inflection."""
        order, places = runs[0].argsort(kind="stable"), np.empty((3, runs.shape[1]), np.int64)
        bounds = pairwise(runs[0].take(order).searchsorted(self.shifts).tolist())
        for words, shift, (a, b) in zip(self.words, self.shifts, bounds, strict=False):
            if a < b:
                starts, ends = runs.take(own := order[a:b], 1)
                places[0, own] = self.rows(starts)
                ends = _with_endings(words, ends - shift)
                places[1:, own] = words.document.written(starts - shift, ends)
        return places

    def _steps(self, keys: str) -> _Steps:
        steps: _Steps = {len(keys): ()}
        for at in reversed(range(len(keys))):
            stops = range(at + 1, min(len(keys), at + self._longest) + 1)
            if own := [stop for stop in stops if stop in steps and keys[at:stop] in self._numbers]:
                steps[at] = tuple(own)
        return steps

    def _index(self, wanted: set[str]) -> _Index:
        ranks = np.zeros(len(self._numbers), np.min_scalar_type(len(wanted)))
        ranks[[self._numbers[key] for key in wanted]] = np.arange(1, len(wanted) + 1)
        is_wanted, sizes = ranks > 0, np.zeros(len(wanted) + 1, np.int64)
        blocks = []
        for words, keys in zip(self.words, self._keys, strict=True):
            chosen = is_wanted.take(keys.ids).nonzero()[0]
            ids, kinds, starts, ends = (column.take(chosen) for column in keys[1:])
            ids = ranks.take(ids)
            order = _by_key(ids.astype(np.int64), kinds, starts, ends)
            ids, kinds, starts, ends = (column.take(order) for column in (ids, kinds, starts, ends))
            sizes += np.bincount(ids, minlength=len(sizes))
            blocks.append(
                (ids, kinds, np.array([starts, ends, _past_spaces(words, ends)], np.int32))
            )
        stops = sizes.cumsum()
        runs = np.empty((3, stops[-1]), np.int32 if self.shifts[-1] < 2**31 else np.int64)
        all_kinds, free = np.empty(stops[-1], np.int8), stops - sizes
        # Each block's stretches of a key go after those of the blocks before it.
        for (ids, kinds, own), shift in zip(blocks, self.shifts, strict=False):
            counts = np.bincount(ids, minlength=len(sizes))
            slots = (free - counts.cumsum() + counts).take(ids) + np.arange(len(ids))
            runs[:, slots], all_kinds[slots] = own.astype(np.int64) + shift, kinds
            free += counts
        return _Index(dict(zip(wanted, pairwise(stops.tolist()), strict=True)), runs, all_kinds)

    def _without_affixes(self, runs: Runs) -> Runs:
        """The 本 of 本製品 and of 3本 is no book."""
        is_affix = self._affixes.take(self._affixes.searchsorted(runs[0])) == runs[0]
        return runs[:, ~is_affix | (runs[1] - runs[0] > 1)]

    @cached_property
    def _affixes(self) -> np.ndarray:
        find = grammar("keys").namesake_affix.finditer
        starts = (
            words.edges()[[match.start() for match in find(words.classes("keys"))]]
            for words in self.words
        )
        return np.append(self._counted_through(starts), self.shifts[-1])

    def _counted_through(self, places: Iterable[np.ndarray]) -> np.ndarray:
        """Join places in each document."""
        shifted = zip(places, self.shifts, strict=False)
        return np.concatenate([own + shift for own, shift in shifted])


def _number_alike(blocks: list[Keys]) -> dict[str, int]:
    """Renumber the keys in use, in place. Blocks may have different tables, each with its own."""
    numbers = TermNumbers()
    for names in {id(keys.names): keys.names for keys in blocks}.values():
        sharing = [keys.ids for keys in blocks if keys.names is names]
        is_used, renumbered = np.zeros(len(names), bool), np.empty(len(names), np.int32)
        for ids in sharing:
            is_used[ids] = True
        used = is_used.nonzero()[0]
        renumbered[used] = numbers.of(map(names.__getitem__, used.tolist()))
        for ids in sharing:
            ids[:] = renumbered.take(ids)
    return numbers.vocabulary


def _by_key(ids: np.ndarray, kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the order of a document's stretches by their key and then their start."""
    longest_first = 255 - np.minimum(ends - starts, 255)
    order = ((ids * ends.max(initial=0) + starts) << 10 | longest_first << 2 | kinds).argsort()
    # 祭り has its key once more in its part 祭, and `_adjoining` needs the ends in order too.
    words, ends = (ids << 2 | kinds).take(order), ends.take(order)
    is_new = np.ones(len(order), bool)
    is_new[1:] = (words[1:] != words[:-1]) | (ends[1:] > ends[:-1])
    return order[is_new]


def _is_shown(words: Words) -> np.ndarray:
    """Flag the `edges` of words at which no white space starts."""
    return np.append(words.is_visible | (words.ids == END_OF_TEXT), True)


def _past_spaces(words: Words, places: np.ndarray) -> np.ndarray:
    """Move each place at which white space starts on to the next word."""
    edges, is_shown = words.edges(), _is_shown(words)
    blanks, shown = edges[~is_shown], edges[is_shown]
    steps = np.zeros(edges[-1] + 1, np.int32)
    steps[blanks] = shown.take(shown.searchsorted(blanks)) - blanks
    return places + steps.take(places)


def _with_endings(words: Words, ends: np.ndarray) -> np.ndarray:
    """Move on from a verb or adjective to the end of its inflection: 食べ to 食べました."""
    edges, is_ending = words.edges(), np.append(words.are("keys", "ENDING"), False)
    following = edges.searchsorted(ends)
    growing = (edges.take(following) == ends) & _INFLECTS.take(words.kinds.take(following - 1))
    for _ in range(_LONGEST_ENDING):
        growing &= is_ending.take(following)
        following = following + growing
        ends = np.where(growing, edges.take(following), ends)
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
    runs = np.concatenate([each[:2] for each in found], axis=1, dtype=np.int64)
    if runs.shape[1] <= 1:
        return runs
    runs = runs.take(np.lexsort((-runs[1], runs[0])), 1)
    is_new = np.ones(runs.shape[1], bool)
    is_new[1:] = runs[1, 1:] > np.maximum.accumulate(runs[1, :-1])
    return runs[:, is_new]
