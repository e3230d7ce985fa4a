"""What a classifier sees of a text: TF-IDF of its terms, term pairs and character n-grams.

Saved models depend on the weights and formulas here: a change needs a new format version.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from janlp.engines.batching import map_blocks, thread_count
from janlp.engines.table import Ids, Positions
from janlp.features.char_ngrams import CharNgrams
from janlp.features.ngram_trie import GAP, NgramTrie, learn_trie, some_texts, text_ranges
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import TermNumbers
from janlp.text.cleaner import Cleaner
from janlp.text.offsets import Rewrite

Floats = NDArray[np.floating[Any]]
Symbols = tuple[Ids, Positions]
"""Texts as a trie takes them, and their bounds."""

# By length. A long n-gram repeats what its parts say, and a text has many more distinct ones.
TERM_WEIGHTS = (1.0, 0.7)
CHARACTER_WEIGHTS = (1.0, 0.7, 0.5)
_KANJI_WEIGHT = 1.5  # unlike a kana or a letter, one kanji has a meaning
_PART_LENGTH = 0.5**0.5
# Past each of these sizes an n-gram must occur in one more text: rare ones add little but bulk.
_SMALL_CORPUS_CHARACTERS, _LARGE_CORPUS_CHARACTERS = 20_000, 2_000_000
_BLOCK_SYMBOLS = 60_000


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

    def transform(self, symbols: Ids, bounds: Positions) -> sparse.csr_matrix:
        counts = self.trie.count(symbols, bounds)
        squares = self._all_unknown(np.diff(bounds)[:, None]) - counts @ self._if_unknown
        values = _saturated(counts.data.astype(np.float32))
        values *= self.weights.take(counts.indices)
        sizes = np.diff(counts.indptr)
        filled = sizes > 0
        squares = squares[filled] + np.add.reduceat(values * values, counts.indptr[:-1][filled])
        values *= _shrinking(squares).astype(np.float32).repeat(sizes[filled])
        counts.data = values
        return counts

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
        self, analyzer: Analyzer, terms: list[str], words: Part, characters: Part | None = None
    ) -> None:
        self.analyzer = analyzer
        self.terms = terms
        self.words = words
        self.characters = characters
        self.parts = [words, characters] if characters else [words]
        self.columns = sum(len(part.weights) for part in self.parts)
        self._numbers = {term: number for number, term in enumerate(terms)}
        self._cleaner = _cleaner(analyzer)
        self._ngrams = _character_ngrams(analyzer, characters.trie.keys if characters else None)

    def blocks(self, texts: Sequence[str], n_jobs: int | None) -> Iterator[sparse.csr_matrix]:
        """Yield the features of consecutive blocks of texts."""
        built, numbers, lock = self.analyzer.built, TermNumbers(self._numbers), Lock()

        def transform(some: list[str]) -> sparse.csr_matrix:
            block = built.block(some)
            with lock:
                symbols = [_with_gaps(numbers(block), block.bounds)]
            if self.characters:
                symbols.append(_character_symbols(some, self.analyzer))
            return self.matrix(symbols)

        return map_blocks(transform, texts, built.segmenter.engine, n_jobs)

    def matrix(self, symbols: Sequence[Symbols]) -> sparse.csr_matrix:
        """Return the features of some texts, from the symbols for each of `parts`."""
        matrices = [part.transform(*own) for part, own in zip(self.parts, symbols, strict=True)]
        return sparse.hstack(matrices, format="csr")

    def row(self, text: str) -> Row:
        """Return what `blocks` would for one text, without the cost of a matrix."""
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


class _Fit(NamedTuple):
    """A part, the texts that it was learned from, and how many values it gives for them."""

    part: Part
    symbols: Symbols
    values: int


def fit_features(
    texts: Sequence[str], analyzer: Analyzer, *, characters: bool, n_jobs: int | None
) -> tuple[TextFeatures, sparse.csr_matrix, list[int]]:
    """Learn the columns, and return them with the matrix of `texts` and each term's word class."""
    size = sum(map(len, texts))
    is_small = size <= _SMALL_CORPUS_CHARACTERS
    min_df = 1 if is_small else 2 if size <= _LARGE_CORPUS_CHARACTERS else 3
    threads = 1 if is_small else thread_count(n_jobs)
    # Counting is array work, which leaves the GIL to the analysis and to other counting.
    with ThreadPoolExecutor(threads, thread_name_prefix="janlp") as pool:
        run = pool.map if threads > 1 else map
        pending = run(lambda _: _fit_characters(texts, analyzer, min_df), range(characters))
        terms, kinds, symbols = _analyze(texts, analyzer, n_jobs)
        fits = [_fit_part(symbols, term_weights(analyzer), min_df), *pending]
        features = TextFeatures(analyzer, terms, *(fit.part for fit in fits))
        blocks = run(
            lambda rows: features.matrix([some_texts(*fit.symbols, *rows) for fit in fits]),
            text_ranges(fits[-1].symbols[1], _BLOCK_SYMBOLS),
        )
        return features, _stacked(blocks, sum(fit.values for fit in fits), features.columns), kinds


def _analyze(
    texts: Sequence[str], analyzer: Analyzer, n_jobs: int | None
) -> tuple[list[str], list[int], Symbols]:
    """Return the terms, the word class of each one's last use, and the texts as their numbers."""
    numbers, ids, sizes = TermNumbers(), [], [np.zeros(1, np.int64)]
    kinds = np.zeros(0, np.uint8)
    for block in analyzer.built.blocks(texts, n_jobs=n_jobs, places=True):
        assert block.places is not None
        found = numbers(block)
        kinds = np.pad(kinds, (0, len(numbers.vocabulary) - len(kinds)))
        kinds[found] = block.places.kinds
        ids.append(found)
        sizes.append(np.diff(block.bounds))
    symbols = _with_gaps(np.concatenate(ids), np.concatenate(sizes).cumsum())
    return list(numbers.vocabulary), kinds.tolist(), symbols


def _fit_part(symbols: Symbols, by_size: Sequence[float], min_df: int) -> _Fit:
    trie, frequencies = learn_trie(*symbols, len(by_size), [1, min_df, min_df])
    texts = len(symbols[1]) - 1
    weights = _idf(frequencies, texts) * np.take(by_size, trie.sizes() - 1)
    part = Part(trie, by_size, weights.astype(np.float32), texts)
    return _Fit(part, symbols, int(frequencies.sum()))


def _fit_characters(texts: Sequence[str], analyzer: Analyzer, min_df: int) -> _Fit:
    fit = _fit_part(_character_symbols(texts, analyzer), CHARACTER_WEIGHTS, min_df)
    keys, weights = fit.part.trie.keys, fit.part.weights  # a character's key is its code point
    weights[(keys >= ord("㐀")) & (keys <= ord("鿿"))] *= _KANJI_WEIGHT
    weights[keys == ord(" ")] = 0  # every text has the padding
    return fit


def _stacked(blocks: Iterator[sparse.csr_matrix], values: int, columns: int) -> sparse.csr_matrix:
    """Like `sparse.vstack`, but without holding every value twice."""
    data, indices = np.empty(values, np.float32), np.empty(values, np.int32)
    pointers, filled = [np.zeros(1, np.int64)], 0
    for block in blocks:
        own = slice(filled, filled + block.nnz)
        data[own], indices[own] = block.data, block.indices
        pointers.append(block.indptr[1:].astype(np.int64) + filled)
        filled = own.stop
    bounds = np.concatenate(pointers)
    return sparse.csr_matrix((data, indices, bounds), (len(bounds) - 1, columns))


def term_weights(analyzer: Analyzer) -> Sequence[float]:
    """Pairs of terms are added, unless the analyzer makes n-grams itself."""
    return TERM_WEIGHTS if tuple(analyzer.ngram_range) == (1, 1) else TERM_WEIGHTS[:1]


def _character_ngrams(analyzer: Analyzer, keys: Positions | None) -> CharNgrams:
    normalizer = analyzer.built.segmenter.normalizer
    return CharNgrams((1, len(CHARACTER_WEIGHTS)), normalizer=normalizer, pad=True, keys=keys)


def _cleaner(analyzer: Analyzer) -> Cleaner | None:
    return Cleaner() if analyzer.clean is True else analyzer.clean or None


def _character_symbols(texts: Sequence[str], analyzer: Analyzer) -> Symbols:
    cleaner = _cleaner(analyzer)
    return _character_ngrams(analyzer, None).symbols(map(cleaner, texts) if cleaner else texts)


def _with_gaps(ids: Ids, bounds: Positions) -> Symbols:
    return np.insert(ids, bounds[1:], GAP), bounds + np.arange(len(bounds))
