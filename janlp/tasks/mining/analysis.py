"""Texts analyzed once, for any number of tables.

>>> analysis = analyze(["猫と猫と犬", None])
>>> analysis.terms.tolist(), analysis.counts.toarray().tolist()
(['猫', '犬'], [[2, 1], [0, 0]])
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from janlp.document.document import Documents, sentences_of
from janlp.document.spellings import word_key
from janlp.engines import tags
from janlp.engines.segmenter import text_starts
from janlp.errors import ArgumentError
from janlp.features.arguments import checked_analyzer, shared_analyzer
from janlp.features.counting import Counts, count_corpus
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import Places, TermBlock
from janlp.terms.corpus import Corpus, analyze_corpus
from janlp.terms.marks import words_of
from janlp.text.inputs import as_texts

if TYPE_CHECKING:
    from scipy import sparse

_UPOS = np.array(sorted(set(tags.UPOS.values())), object)
_UPOS_OF_KIND = _UPOS.searchsorted([tags.UPOS.get(chr(code), "") for code in range(128)]).astype(
    np.uint8
)


class Analysis:
    """Texts with every use of their terms. Each table, and `Clusterer`, takes one as `texts`.

    Terms are numbered from the most frequent down, and ties in the order of first use. Spellings
    that share a `key` are one term, written in the commonest way.
    """

    def __init__(
        self,
        texts: Iterable[Any],
        analyzer: Analyzer,
        n_jobs: int | None,
        blocks: Iterable[TermBlock] | None = None,
    ) -> None:
        self.texts = list(as_texts(texts))
        self.analyzer = analyzer
        self.key: Callable[[str], str] = str.lower if analyzer.form == "surface" else word_key
        source = texts if isinstance(texts, Documents) else self.texts
        corpus = analyze_corpus(
            analyzer, source, n_jobs=n_jobs, places=True, key=self.key, blocks=blocks
        )
        if isinstance(texts, Documents):  # Other tasks need their sentences too.
            self.sentences = sentences_of(texts.blocks)
        corpus = _without_placeholders(corpus, analyzer)
        assert corpus.places is not None
        self.terms, self._keys, self.ids = _renumbered(corpus)
        """The terms, their keys, and the number of the term at each use."""
        self.bounds = corpus.bounds
        """Text i has the uses `bounds[i]:bounds[i + 1]`."""
        self.starts, self.ends, self.kinds, _ = corpus.places

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each term's number, by its key."""
        return dict(zip(self._keys.tolist(), range(len(self._keys)), strict=True))

    @cached_property
    def rows(self) -> np.ndarray:
        """The position of each use's text."""
        return np.arange(len(self), dtype=np.int32).repeat(np.diff(self.bounds))

    @cached_property
    def cells(self) -> Counts:
        """The arrays of `counts`, for the tables that need not import SciPy."""
        return count_corpus(self.ids, self.bounds)

    @cached_property
    def counts(self) -> "sparse.csr_matrix":
        """Texts by terms."""
        from scipy import sparse

        return sparse.csr_matrix(self.cells, (len(self), len(self.terms)))

    def counts_of(self, terms: Iterable[str]) -> "sparse.csr_matrix":
        """Return texts by `terms`, which these texts may lack, or spell in another way."""
        from scipy import sparse

        columns = np.array([self.numbers.get(self.key(term), -1) for term in terms], np.int64)
        # One more column, which is empty, stands for -1.
        return sparse.csr_matrix(self.cells, (len(self), len(self.terms) + 1))[:, columns]

    @cached_property
    def term_counts(self) -> np.ndarray:
        return np.bincount(self.ids, minlength=len(self.terms))

    @cached_property
    def text_counts(self) -> np.ndarray:
        """The number of texts that use each term."""
        return np.bincount(self.cells[1], minlength=len(self.terms))

    @cached_property
    def pos(self) -> np.ndarray:
        """Each term's commonest UPOS tag."""
        votes = np.zeros((len(self.terms), len(_UPOS)), np.int32)
        np.add.at(votes.ravel(), self.ids * len(_UPOS) + _UPOS_OF_KIND[self.kinds], np.int32(1))
        return _UPOS[votes.argmax(axis=1)]

    @cached_property
    def sentences(self) -> np.ndarray:
        """A row for each sentence: its text's position, its start and its end."""
        return sentences_of(self.analyzer.documents(self.texts))

    @cached_property
    def sentence_numbers(self) -> np.ndarray:
        """The sentence in which each use starts."""
        offsets = text_starts(self.texts)
        openings = offsets[self.sentences[:, 0]] + self.sentences[:, 1]
        return openings[1:].searchsorted(offsets[self.rows] + self.starts, "right")


def analyze(
    texts: Iterable[Any], analyzer: Analyzer | None = None, n_jobs: int | None = None
) -> Analysis:
    """Analyze `texts`, by default for a reader. An `Analysis` is returned as it is."""
    if not isinstance(texts, Analysis):
        return Analysis(texts, analyzer_or_default(analyzer), n_jobs)
    if analyzer is not None and analyzer is not texts.analyzer:
        raise ArgumentError("analyzer has no effect on texts that are analyzed already")
    return texts


def analyzer_or_default(analyzer: object) -> Analyzer:
    return checked_analyzer(analyzer) or shared_analyzer(Analyzer.for_reading)


def _without_placeholders(corpus: Corpus, analyzer: Analyzer) -> Corpus:
    """What stands for a masked part, such as PHONE, is no subject of a text."""
    words = analyzer.cleaner.replacements().values() if analyzer.cleaner else ()
    if not (placeholders := {analyzer.spell(word) for word in words if word}):
        return corpus
    terms, ids, bounds, places, keys = corpus
    assert places is not None
    parts = map(words_of, terms)
    is_subject = np.fromiter(map(placeholders.isdisjoint, parts), bool)
    kept = is_subject[ids].nonzero()[0]
    return Corpus(
        list(compress(terms, is_subject)),
        (is_subject.cumsum() - 1)[ids[kept]],
        kept.searchsorted(bounds),
        Places(*(column[kept] for column in places)),
        list(compress(keys, is_subject)),
    )


def _renumbered(corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms are in the order of their first use."""
    terms, ids = corpus.terms, corpus.ids
    keys: dict[str, int] = {}
    merged = np.array([keys.setdefault(key, len(keys)) for key in corpus.keys], np.int64)
    counts = np.bincount(ids, minlength=len(terms))
    by_count = np.argsort(-counts, kind="stable")
    commonest = by_count[np.unique(merged[by_count], return_index=True)[1]]
    order = np.argsort(-np.bincount(merged, counts), kind="stable")
    numbers = order.argsort().astype(np.int32)
    names, own_keys = (np.array(each, object)[commonest[order]] for each in (terms, corpus.keys))
    return names, own_keys, numbers[merged][ids]
