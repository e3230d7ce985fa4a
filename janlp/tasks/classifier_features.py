"""What a classifier sees of a text: TF-IDF of its terms, term pairs and character n-grams.

Saved models depend on the weights and formulas here: a change needs a new format version.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from janlp.engines.batching import thread_count
from janlp.engines.table import Ids, Positions
from janlp.features.char_ngrams import CharNgrams
from janlp.features.ngram_trie import GAP, NgramTrie, fit_trie
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import Corpus, analyze_corpus
from janlp.text.cleaner import Cleaner
from janlp.text.offsets import Rewrite

Floats = NDArray[np.floating[Any]]

# By length. A long n-gram repeats what its parts say, and a text has many more distinct ones.
TERM_WEIGHTS = (1.0, 0.7)
CHARACTER_WEIGHTS = (1.0, 0.7, 0.5)
_KANJI_WEIGHT = 1.5  # unlike a kana or a letter, one kanji has a meaning
_PART_LENGTH = 0.5**0.5
# Past each of these sizes an n-gram must occur in one more text: rare ones add little but bulk.
_SMALL_CORPUS_CHARACTERS, _LARGE_CORPUS_CHARACTERS = 20_000, 2_000_000


class Row(NamedTuple):
    """The features of one text."""

    columns: Positions
    values: Floats


class Uses(NamedTuple):
    """Each use of a feature in one text, and where it stands."""

    columns: Positions
    starts: Positions
    ends: Positions


class Part:
    """The weighted n-grams of one kind of symbol.

    Unknown n-grams count towards a row's length, as the rarest known ones would. Otherwise the few
    familiar characters of a strange text would fill its row, and give a confident prediction.
    """

    def __init__(
        self, trie: NgramTrie, by_size: Sequence[float], weights: Floats, texts: int
    ) -> None:
        self.trie = trie
        self.weights = weights
        self.texts = texts
        self._by_size = (np.array(by_size[: trie.longest]) * _idf(1, texts)) ** 2
        self._if_unknown = self._by_size[trie.sizes() - 1]

    @classmethod
    def fit(
        cls, symbols: Ids, bounds: Positions, by_size: Sequence[float], min_df: int
    ) -> tuple[Self, sparse.csr_matrix]:
        """Return the part, and the counts that `weigh` takes."""
        trie, counts = fit_trie(symbols, bounds, len(by_size), [1, min_df, min_df])
        texts, columns = counts.shape
        weights = _idf(np.bincount(counts.indices, minlength=columns), texts)
        weights *= np.take(by_size, trie.sizes() - 1)
        return cls(trie, by_size, weights.astype(np.float32), texts), counts

    def weigh(self, counts: sparse.csr_matrix, bounds: Positions) -> sparse.csr_matrix:
        squares = self._all_unknown(np.diff(bounds)[:, None]) - counts @ self._if_unknown
        values = _saturated(counts.data.astype(np.float32))
        values *= self.weights.take(counts.indices)
        sizes = np.diff(counts.indptr)
        filled = sizes > 0
        squares = squares[filled] + np.add.reduceat(values * values, counts.indptr[:-1][filled])
        values *= _shrinking(squares).astype(np.float32).repeat(sizes[filled])
        return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)

    def transform(self, symbols: Ids, bounds: Positions) -> sparse.csr_matrix:
        return self.weigh(self.trie.count(symbols, bounds), bounds)

    def row(self, symbols: Ids) -> Row:
        columns, counts = self.trie.row(symbols)
        values = _saturated(counts) * self.weights.take(columns)
        unknown = self._all_unknown(len(symbols)) - counts @ self._if_unknown.take(columns)
        return Row(columns, values * _shrinking(unknown + values @ values))

    def _all_unknown(self, length_with_gap: Any) -> Any:
        uses = length_with_gap - np.arange(1, len(self._by_size) + 1)
        return np.maximum(uses, 0) @ self._by_size


def _idf(frequencies: Any, texts: int) -> Any:
    return np.sqrt(np.log((1 + texts) / (1 + frequencies)) + 1)


def _saturated(counts: Any) -> Any:
    return 5 * counts / (counts + 4)


def _shrinking(squares: Any) -> Any:
    return _PART_LENGTH / np.sqrt(np.maximum(squares, 1e-9))


class TextFeatures:
    """The columns are the terms in the order of `terms`, their pairs, then character n-grams."""

    def __init__(
        self, analyzer: Analyzer, terms: list[str], words: Part, characters: Part | None
    ) -> None:
        self.analyzer = analyzer
        self.terms = terms
        self.words = words
        self.characters = characters
        self._numbers = {term: number for number, term in enumerate(terms)}
        self._cleaner = _cleaner(analyzer)
        self._ngrams = _character_ngrams(analyzer, characters.trie.keys if characters else None)

    def transform(self, texts: Sequence[str], n_jobs: int | None) -> sparse.csr_matrix:
        corpus = analyze_corpus(self.analyzer, texts, n_jobs=n_jobs)
        ids = self._term_symbols(corpus.terms).take(corpus.ids)
        matrix = self.words.transform(*_with_gaps(ids, corpus.bounds))
        if self.characters is None:
            return matrix
        more = self.characters.transform(*_character_symbols(texts, self.analyzer))
        return sparse.hstack([matrix, more], format="csr")

    def row(self, text: str) -> Row:
        """Return what `transform` would for one text, without the cost of a matrix."""
        row = self.words.row(self._term_symbols(self.analyzer(text)))
        if self.characters is None:
            return row
        text = self._cleaner(text) if self._cleaner else text
        columns, values = self.characters.row(self._ngrams.text_symbols(text))
        return Row(
            np.concatenate([row.columns, columns + len(self.words.weights)]),
            np.concatenate([row.values, values]),
        )

    def uses(self, text: str, terms: list[str], starts: Positions, ends: Positions) -> Uses:
        """Return the uses of features in `text`, whose terms stand at `starts` and `ends`."""
        found = [(starts[:0], starts[:0], starts[:0])]
        for more, (firsts, columns) in enumerate(self.words.trie.find(self._term_symbols(terms))):
            found.append((columns, starts[firsts], ends[firsts + more]))
        if self.characters:
            steps = [Rewrite(text), *(self._cleaner.rewrites(text) if self._cleaner else [])]
            columns, starts, ends = self._ngrams.spans(steps[-1].text)
            for step in reversed(steps):
                starts, ends = step.source_spans(starts, ends)
            found.append((columns + len(self.words.weights), starts, ends))
        return Uses(*map(np.concatenate, zip(*found, strict=True)))

    def _term_symbols(self, terms: list[str]) -> Ids:
        find = self._numbers.get
        return np.array([*(find(term, GAP) for term in terms), GAP], np.int32)


def fit_features(
    texts: Sequence[str], analyzer: Analyzer, *, characters: bool, n_jobs: int | None
) -> tuple[TextFeatures, sparse.csr_matrix, Corpus]:
    """Learn the columns, and return them with the matrix and the analysis of `texts`."""
    size = sum(map(len, texts))
    is_small = size <= _SMALL_CORPUS_CHARACTERS
    min_df = 1 if is_small else 2 if size <= _LARGE_CORPUS_CHARACTERS else 3
    with ThreadPoolExecutor(1, thread_name_prefix="janlp") as pool:
        # Counting characters is array work, which leaves the GIL to the analysis.
        pending = pool.submit(_fit_characters, texts, analyzer, min_df) if characters else None
        if pending and (is_small or thread_count(n_jobs) == 1):
            pending.result()
        corpus = analyze_corpus(analyzer, texts, n_jobs=n_jobs, places=True)
        symbols, bounds = _with_gaps(corpus.ids, corpus.bounds)
        words, counts = Part.fit(symbols, bounds, term_weights(analyzer), min_df)
        part, matrix = None, words.weigh(counts, bounds)
        if pending:
            part, more = pending.result()
            matrix = sparse.hstack([matrix, more], format="csr")
    return TextFeatures(analyzer, corpus.terms, words, part), matrix, corpus


def _fit_characters(
    texts: Sequence[str], analyzer: Analyzer, min_df: int
) -> tuple[Part, sparse.csr_matrix]:
    symbols, bounds = _character_symbols(texts, analyzer)
    part, counts = Part.fit(symbols, bounds, CHARACTER_WEIGHTS, min_df)
    keys = part.trie.keys  # a single character's key is its code point
    part.weights[(keys >= ord("㐀")) & (keys <= ord("鿿"))] *= _KANJI_WEIGHT
    part.weights[keys == ord(" ")] = 0  # every text has the padding
    return part, part.weigh(counts, bounds)


def term_weights(analyzer: Analyzer) -> Sequence[float]:
    """Pairs of terms are added, unless the analyzer makes n-grams itself."""
    return TERM_WEIGHTS if tuple(analyzer.ngram_range) == (1, 1) else TERM_WEIGHTS[:1]


def _character_ngrams(analyzer: Analyzer, keys: Positions | None) -> CharNgrams:
    normalizer = analyzer.built.segmenter.normalizer
    return CharNgrams((1, len(CHARACTER_WEIGHTS)), normalizer=normalizer, pad=True, keys=keys)


def _cleaner(analyzer: Analyzer) -> Cleaner | None:
    return Cleaner() if analyzer.clean is True else analyzer.clean or None


def _character_symbols(texts: Sequence[str], analyzer: Analyzer) -> tuple[Ids, Positions]:
    cleaner = _cleaner(analyzer)
    return _character_ngrams(analyzer, None).symbols(map(cleaner, texts) if cleaner else texts)


def _with_gaps(ids: Ids, bounds: Positions) -> tuple[Ids, Positions]:
    return np.insert(ids, bounds[1:], GAP), bounds + np.arange(len(bounds))
