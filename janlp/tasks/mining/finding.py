"""Finding a word or phrase in any spelling or inflection, for `kwic` and for coding rules.

>>> sought = Sought("美味しい", Analyzer())
>>> words = KeyedWords(["安い", "おいしかった。"], sought.by_word)
>>> words.places(words.find(sought)).T.tolist()
[[1, 0, 6]]
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from janlp.document.document import Document, Documents
from janlp.document.spellings import other_spellings, word_key
from janlp.engines import tags
from janlp.engines.segmenter import text_starts
from janlp.errors import ArgumentError
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import analyze_corpus
from janlp.terms.marks import unmarked

_INFLECTING = [ord(tags.VERB), ord(tags.ADJECTIVE), ord(tags.INFLECTING_SUFFIX)]
_ENDINGS = (
    *("た", "て", "たり", "ば", "ない", "無い", "ず", "ぬ", "ん", "ます", "です", "う", "たい"),
    *("てる", "れる", "られる", "せる", "させる"),
)
_LONGEST_ENDING = 6
_FUNCTION_WORDS = ("ADP", "AUX", "SCONJ", "PART")
_LARGEST_BATCH = 16

_Parts = tuple[str, ...]
"""The keys of a phrase's words."""


def search_analyzer(texts: Iterable[Any], analyzer: Analyzer | None) -> Analyzer:
    """Return `analyzer`, or else the one that `texts` were analyzed with, or the default."""
    given = texts.analyzer if isinstance(texts, Analysis) else None
    return analyzer_or_default(given if analyzer is None else analyzer)


def word_analyzer(analyzer: Analyzer, *, negation: bool = False) -> Analyzer:
    """Return one that keeps every word and mark, under one key for all its spellings."""
    return analyzer.variant(
        pos=sorted(set(tags.UPOS.values())),
        negation=negation,
        numbers="normalize" if analyzer.numbers == "normalize" else "keep",
        english=analyzer.english,
        filters=[_key],
    )


def _key(term: str) -> str:
    return word_key(unmarked(term)[0])


def batches(documents: Iterator[Document]) -> Iterator[tuple[int, Documents]]:
    """Yield batches, each after its first row. They start small, since a search may end soon."""
    first, count = 0, 1
    while batch := Documents(islice(documents, count)):
        yield first, batch
        first, count = first + len(batch), min(8 * count, _LARGEST_BATCH)


class Sought:
    """What to look for. A `term` that ends in _NEG stands for its negated uses alone."""

    def __init__(self, term: str, analyzer: Analyzer) -> None:
        text, self.is_negated = unmarked(term.strip())
        self.text = text
        # To a table, あり得ません is the word ありえない.
        holds_negator = text.endswith("ない") and not unmarked("".join(analyzer(text)))[1]
        negation = self.is_negated or (analyzer.negation and holds_negator)
        self.by_word = word_analyzer(analyzer, negation=negation)
        """What the texts must be analyzed with."""
        if not self.by_word(text):
            raise ArgumentError(f"term must hold a word, after cleaning; got {term!r}")
        listed = _with_synonyms(analyzer, text)
        self.parses = {parts for word in listed for parts in self._parses(word)}
        self.parses |= {(analyzer.word_key(word),) for word in listed}
        # Other spellings may be cut in other places. By itself, though, かに is two particles.
        for spelling in {each for word in listed for each in other_spellings(analyzer.spell(word))}:
            if not any(word.upos in _FUNCTION_WORDS for word in self.by_word.spans(spelling)):
                self.parses |= self._parses(spelling, is_variant=True)

    def _parses(self, phrase: str, *, is_variant: bool = False) -> set[_Parts]:
        """Read the phrase alone, as a predicate, and negated.

        Alone, とる is taken for an auxiliary, and only where it is negated is 駐車場 one word.
        """
        parses = set()
        for before, after in [("", ""), ("それを", ""), ("その", "がない")][: 2 + self.is_negated]:
            start, end = len(before), len(before + phrase)
            words = self.by_word.spans(before + phrase + after)
            own = (word for word in words if word.end > start and word.start < end)
            parts = tuple(word.term for word in own)
            # Another spelling counts only if it is read as that word, and not as a form of another.
            if parts and (not is_variant or word_key("".join(parts)) == word_key(phrase)):
                parses.add(parts)
        return parses


def _with_synonyms(analyzer: Analyzer, phrase: str) -> list[str]:
    key = analyzer.word_key(phrase)
    for head, others in analyzer.listed_synonyms.items():
        if key in map(analyzer.word_key, [head, *others]):
            return [phrase, head, *others]
    return [phrase]


class KeyedWords:
    """The words of some texts, with their places in those texts joined by line feeds.

    A run of words is a column of an array with two rows: its first word and its last.
    """

    def __init__(
        self, texts: list[str] | Documents, by_word: Analyzer, n_jobs: int | None = None
    ) -> None:
        corpus = analyze_corpus(by_word, texts, n_jobs=n_jobs, places=True)
        assert corpus.places is not None
        starts, ends, self._kinds, self._is_negated = corpus.places
        self.text, self.text_starts = "\n".join(texts), text_starts(list(texts))
        self.rows = np.arange(len(texts)).repeat(np.diff(corpus.bounds))
        shifts = self.text_starts[self.rows]
        self.starts, self.ends = starts + shifts, ends + shifts
        self._numbers = {key: number for number, key in enumerate(corpus.terms)}
        self._keys = corpus.ids

    def find(self, sought: Sought) -> np.ndarray:
        """Return the runs that are `sought`, in order. Of those that share an end, the longest."""
        runs = [self._by_form(parts, sought.is_negated) for parts in sought.parses]
        if not sought.is_negated:
            runs.append(self._as_written(sought.text))
        firsts, lasts = found = np.concatenate(runs, axis=1)
        order = np.lexsort((-lasts, firsts))
        order = order[self.rows[firsts[order]] == self.rows[lasts[order]]]
        order = order[np.unique(firsts[order], return_index=True)[1]]
        return found[:, order[np.sort(np.unique(lasts[order], return_index=True)[1])]]

    def places(self, runs: np.ndarray) -> np.ndarray:
        """Return each run's row, and its start and end in that text, with its inflection."""
        firsts, lasts = runs[0], self._with_endings(runs[1])
        # A negated word's span reaches over the suffixes that follow it.
        ends, rows = np.maximum(self.ends[firsts], self.ends[lasts]), self.rows[firsts]
        shifts = self.text_starts[rows]
        return np.stack([rows, self.starts[firsts] - shifts, ends - shifts])

    def _by_form(self, parts: _Parts, is_negated: bool) -> np.ndarray:
        """Return each run that has the keys `parts`."""
        if not all(key in self._numbers for key in parts):
            return np.zeros((2, 0), np.int64)
        firsts = np.flatnonzero(self._keys == self._numbers[parts[0]])
        firsts = firsts[firsts + len(parts) <= len(self._keys)]
        for step, key in enumerate(parts[1:], 1):
            firsts = firsts[self._keys[firsts + step] == self._numbers[key]]
        runs = firsts[:, None] + np.arange(len(parts))
        if is_negated:
            runs = runs[self._is_negated[runs].any(axis=1)]
        return runs[:, [0, -1]].T

    def _as_written(self, text: str) -> np.ndarray:
        """Find a phrase letter for letter, as the engine may read it otherwise with no context."""
        hits = np.array([hit.start() for hit in re.finditer(re.escape(text), self.text)], np.int64)
        starts, ends = self._padded
        firsts, lasts = starts[:-1].searchsorted(hits), ends[:-1].searchsorted(hits + len(text))
        is_whole = (starts[firsts] == hits) & (ends[lasts] == hits + len(text))
        return np.stack([firsts, lasts])[:, is_whole]

    @cached_property
    def _padded(self) -> tuple[np.ndarray, np.ndarray]:
        return np.append(self.starts, -1), np.append(self.ends, -1)

    def _with_endings(self, lasts: np.ndarray) -> np.ndarray:
        """Move on from a verb or adjective to the end of its inflection: 食べ to 食べました."""
        growing = np.isin(self._kinds[lasts], _INFLECTING)
        endings = [self._numbers.get(word_key(ending), -1) for ending in _ENDINGS]
        for _ in range(_LONGEST_ENDING):
            if not growing.any():
                break
            following = np.minimum(lasts + 1, len(self._keys) - 1)
            growing &= np.isin(self._keys[following], endings) & ~self._is_negated[following]
            growing &= self.starts[following] == self.ends[lasts]
            lasts = lasts + growing
        return lasts
