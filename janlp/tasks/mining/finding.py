"""Finding a word or phrase by its keys, for `kwic`, coding rules and the report.

>>> from janlp.tasks.mining.sought import sought_terms
>>> analyzer = Analyzer()
>>> finder = Finder(Documents(analyzer.documents(["安い", "おいしかった。"])), analyzer)
>>> finder.places(*finder.find(sought_terms(["美味しい"], analyzer))).T.tolist()
[[1, 0, 6]]
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from janlp.document.document import Document, Documents, Words
from janlp.document.english import english_reducer
from janlp.document.grammar import grammar
from janlp.document.keys import NOMINAL, Keys, keys_of
from janlp.engines import tags
from janlp.engines.table import END_OF_TEXT, LINE_BREAK
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.tasks.mining.negated import negations_in
from janlp.tasks.mining.sought import ANY_KIND, Sought, Target, word_analyzer
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import TermBlock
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


def batches(documents: Iterator[Document]) -> Iterator[tuple[int, Documents]]:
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
        return self._runs.take((self._kinds[own] & kinds).nonzero()[0] + own.start, 1)


class Finder:
    """Finds words in `documents`, and counts their normalized characters through."""

    def __init__(self, documents: Documents, analyzer: Analyzer, n_jobs: int | None = None) -> None:
        self.documents, self._analyzer = documents, analyzer
        by_word, numbers = word_analyzer(analyzer), TermNumbers()
        english = english_reducer(analyzer.english) if analyzer.english else None

        def read(document: Document) -> tuple[Words, Keys]:
            return (words := by_word.words(document)), keys_of(words, english)

        self.words: list[Words] = []
        self._keys: list[Keys] = []
        with analyzer.room_for_a_corpus():
            for words, keys in by_word.map_documents(read, documents, n_jobs=n_jobs):
                self.words.append(words)
                # Blocks may have different tables, each with its own numbers.
                ids = numbers(TermBlock(keys.names, keys.ids, _NO_RUNS))
                self._keys.append(keys._replace(ids=ids))
        self._numbers = numbers.vocabulary
        self._longest = max(map(len, self._numbers), default=0)
        edges = [np.append(0, words.table.ends(words.ids)) for words in self.words]
        self.shifts = np.cumsum([0, *(each[-1] + 1 for each in edges)])
        """Where each document starts. One character parts them, as it parts their texts."""
        shifted = zip(edges, self.shifts, strict=False)
        self._starts = np.concatenate([own + shift for own, shift in shifted])
        self._ids = self._of_words(lambda words: words.ids, END_OF_TEXT)
        self._is_shown = self._of_words(lambda words: words.is_visible, False)
        self._is_shown |= self._ids == END_OF_TEXT
        self.word_starts = self._starts[self._is_shown]
        """Of all but white space. What parts two texts counts as a word."""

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
        """Return each key that a noun or a part of one has, with the number of its uses."""
        ids = np.concatenate([keys.ids[keys.kinds == NOMINAL] for keys in self._keys])
        counts = zip(self._numbers, np.bincount(ids).tolist(), strict=False)
        return {key: count for key, count in counts if count}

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

    def _steps(self, keys: str) -> _Steps:
        steps: _Steps = {len(keys): ()}
        for at in reversed(range(len(keys))):
            stops = range(at + 1, min(len(keys), at + self._longest) + 1)
            if own := [stop for stop in stops if stop in steps and keys[at:stop] in self._numbers]:
                steps[at] = tuple(own)
        return steps

    def _index(self, wanted: set[str]) -> _Index:
        numbers = np.array([self._numbers[key] for key in wanted], np.int64)
        is_wanted = np.zeros(len(self._numbers), bool)
        is_wanted[numbers] = True
        columns = []
        for keys, shift in zip(self._keys, self.shifts, strict=False):
            chosen = is_wanted.take(keys.ids).nonzero()[0]
            ids, kinds, starts, ends = (column.take(chosen) for column in keys[1:])
            ends = ends + shift
            columns.append([ids, kinds, starts + shift, ends, self._past_spaces(ends)])
        ids, kinds, *runs = map(np.concatenate, zip(*columns, strict=True))
        longest_first = 255 - np.minimum(runs[1] - runs[0], 255)
        order = ((ids * self.shifts[-1] + runs[0]) << 10 | longest_first << 2 | kinds).argsort()
        # 祭り has its key once more in its part 祭, and `_adjoining` needs the ends in order too.
        is_repeated = np.diff((ids << 2 | kinds).take(order), prepend=-1) == 0
        order = order[~is_repeated | (np.diff(runs[1].take(order), prepend=0) > 0)]
        bounds = ids.take(order).searchsorted([numbers, numbers + 1]).tolist()
        return _Index(
            dict(zip(wanted, zip(*bounds, strict=True), strict=True)),
            np.stack(runs).take(order, 1),
            kinds.take(order),
        )

    def _past_spaces(self, places: np.ndarray) -> np.ndarray:
        """Move each place at which white space starts on to the next word."""
        blanks, onward = self._spaces
        at = blanks.searchsorted(places)
        return np.where(blanks.take(at) == places, onward.take(at), places)

    @cached_property
    def _spaces(self) -> tuple[np.ndarray, np.ndarray]:
        blanks = np.append(self._starts[~self._is_shown], self.word_starts[-1])
        return blanks, self.word_starts.take(self.word_starts.searchsorted(blanks))

    def _without_affixes(self, runs: Runs) -> Runs:
        """The 本 of 本製品 and of 3本 is no book."""
        is_affix = self._affixes.take(self._affixes.searchsorted(runs[0])) == runs[0]
        return runs[:, ~is_affix | (runs[1] - runs[0] > 1)]

    @cached_property
    def _affixes(self) -> np.ndarray:
        letters = self._of_words(lambda words: np.frombuffer(words.classes("keys"), np.uint8), 0)
        matches = grammar("keys").namesake_affix.finditer(letters.tobytes())
        return np.append(self._starts[[match.start() for match in matches]], self.shifts[-1])

    def _of_words(self, layer: Callable[[Words], np.ndarray], between: int) -> np.ndarray:
        """Return a value for every word, and `between` after each document."""
        values = map(layer, self.words)
        return np.concatenate([np.append(own, own.dtype.type(between)) for own in values])

    @cached_property
    def _text_starts(self) -> np.ndarray:
        return np.append(0, self._starts[self._ids == END_OF_TEXT][:-1] + 1)

    def _with_endings(self, ends: np.ndarray) -> np.ndarray:
        """Move on from a verb or adjective to the end of its inflection: 食べ to 食べました."""
        inflects = self._of_words(lambda words: _INFLECTS.take(words.kinds), False)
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
    if runs.shape[1] <= 1:
        return runs
    runs = runs.take(np.lexsort((-runs[1], runs[0])), 1)
    is_new = np.ones(runs.shape[1], bool)
    is_new[1:] = runs[1, 1:] > np.maximum.accumulate(runs[1, :-1])
    return runs[:, is_new]
