"""What a classifier sees of a text: TF-IDF of term n-grams, character n-grams and kanji pairs.

Saved models depend on the weights and formulas here: a change needs a new format version.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from janlp.arrays import Floats, Ids, Positions
from janlp.document.document import DocumentBlock
from janlp.engines.batching import worker_count
from janlp.features.ngram_trie import GAP, NgramTrie, Symbols, learn_trie, with_gaps
from janlp.features.weighting import idf
from janlp.tasks.classification.characters import FIRST_KANJI, PAST_KANJI, Characters, kanji_pairs
from janlp.tasks.classification.reading import ReadTexts
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import TermNumbers

# By length. A long n-gram repeats what its parts say, and a text has many more distinct ones.
_TERM_WEIGHTS, _CHARACTER_WEIGHTS, _PAIR_WEIGHTS = (1.0, 0.7), (1.0, 0.7, 0.5), (1.1,)
_SHARE_OF_TERMS = 1 / 3  # of a row's squared length

_KANJI_WEIGHT = 1.5  # unlike a kana or a letter, one kanji has a meaning
# Past each of these sizes an n-gram must occur in one more text: rare ones add little but bulk.
_SMALL_CORPUS_CHARACTERS, _LARGE_CORPUS_CHARACTERS = 20_000, 2_000_000
# Of each kind and length. With more, weights outgrow the cache, and time grows faster than texts.
_MOST_NGRAMS = 500_000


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
        self._by_size = np.square(by_size[: trie.longest]) * idf(1, texts)
        self._if_unknown = self._by_size[trie.sizes() - 1]

    def matrix(self, symbols: Ids, bounds: Positions) -> tuple[sparse.csr_matrix, Floats]:
        """Return the values of some texts, and each row's squared length."""
        matrix = self.trie.count(symbols, bounds)
        squares = self._all_unknown(np.diff(bounds)[:, None]) - matrix @ self._if_unknown
        matrix.data = values = _saturated(matrix.data.astype(np.float32))
        values *= self.weights.take(matrix.indices)
        filled = np.diff(matrix.indptr) > 0
        squares[filled] += np.add.reduceat(values * values, matrix.indptr[:-1][filled])
        return matrix, squares

    def row(self, symbols: Ids) -> tuple[Row, float]:
        """Return the values of one text, and their squared length."""
        columns, counts = self.trie.row(symbols)
        values = _saturated(counts) * self.weights.take(columns)
        unknown = self._all_unknown(len(symbols)) - counts @ self._if_unknown.take(columns)
        return Row(columns, values), unknown + values @ values

    def _all_unknown(self, length_with_gap: Any) -> Any:
        uses = length_with_gap - np.arange(1, len(self._by_size) + 1)
        return np.maximum(uses, 0) @ self._by_size


class TextFeatures:
    """The parts are term n-grams, and then either nothing or character n-grams and kanji pairs.

    The first columns are the terms in the order of `terms`, if the texts had them all.
    """

    def __init__(self, analyzer: Analyzer, terms: list[str], parts: Sequence[Part]) -> None:
        self.analyzer = analyzer
        self.terms = terms
        self.parts = parts
        self.texts = parts[0].texts
        self.characters = Characters(analyzer) if len(parts) > 1 else None
        *self._firsts, self.columns = accumulate((len(part.weights) for part in parts), initial=0)
        self._numbers = {term: number for number, term in enumerate(terms)}

    def blocks(self, texts: Sequence[str], n_jobs: int | None) -> Iterator[sparse.csr_matrix]:
        """Yield the features of consecutive blocks of texts."""
        numbers, lock = TermNumbers(self._numbers), Lock()

        def transform(some: DocumentBlock) -> sparse.csr_matrix:
            block = self.analyzer.block(some)
            with lock:
                ids = numbers(block)
            others = self.characters.symbols(some.texts) if self.characters else []
            return self.matrix([with_gaps(ids, block.bounds), *others])

        return self.analyzer.map_documents(transform, texts, n_jobs=n_jobs)

    def matrix(self, symbols: Sequence[Symbols]) -> sparse.csr_matrix:
        """Return the features of some texts, from their symbols for each part."""
        found = [part.matrix(*own) for part, own in zip(self.parts, symbols, strict=True)]
        matrices, squares = zip(*found, strict=True)
        for matrix, factors in zip(matrices, _shrinking(squares), strict=True):
            matrix.data *= factors.astype(np.float32).repeat(np.diff(matrix.indptr))
        return sparse.hstack(matrices, format="csr")

    def row(self, text: str) -> Row:
        """Return what `blocks` would for one text, without the cost of a matrix."""
        others = self.characters.text_symbols(text) if self.characters else []
        symbols = self._term_symbols(self.analyzer(text)), *others
        rows, squares = zip(*map(Part.row, self.parts, symbols), strict=True)
        columns = [row.columns + first for row, first in zip(rows, self._firsts, strict=True)]
        values = [row.values * by for row, by in zip(rows, _shrinking(squares), strict=True)]
        return Row(np.concatenate(columns), np.concatenate(values))

    def uses(self, text: str, terms: list[str], starts: Positions, ends: Positions) -> Uses:
        """Return the uses of features in `text`, whose terms stand at `starts` and `ends`."""
        columns, firsts, lasts = self._found(0, self._term_symbols(terms))
        uses = Uses(columns, starts[firsts], ends[lasts])
        if not self.characters:
            return uses
        codes, pairs = self.characters.text_symbols(text)
        found = [self._found(1, codes)]
        columns, known, _ = self._found(2, pairs)
        # A pair is used by each of its kanji, and not by what lies between them.
        for halves in kanji_pairs(codes, np.array([0, len(codes)]))[1:]:
            is_kanji = codes[halves[known]] >= FIRST_KANJI
            places = halves[known[is_kanji]]
            found.append((columns[is_kanji], places, places))
        columns, firsts, lasts = np.hstack(found)
        return Uses(
            *np.hstack([uses, (columns, *self.characters.source_spans(text, firsts, lasts + 1))])
        )

    def plain_characters(self) -> Floats:
        """Return factors for the columns that keep only character n-grams, all lengths alike."""
        factors = np.zeros(self.columns)
        by_size = np.take(_CHARACTER_WEIGHTS, self.parts[1].trie.sizes() - 1)
        factors[self._firsts[1] : self._firsts[2]] = 1 / by_size
        return factors

    def _found(self, part: int, symbols: Ids) -> tuple[Positions, Positions, Positions]:
        """Return the column, first symbol and last symbol of each use of a part's n-grams."""
        found = [np.zeros((3, 0), np.int64)]
        for more, (firsts, columns) in enumerate(self.parts[part].trie.find(symbols)):
            found.append(np.array([columns + self._firsts[part], firsts, firsts + more]))
        columns, firsts, lasts = np.hstack(found)
        return columns, firsts, lasts

    def _term_symbols(self, terms: list[str]) -> Ids:
        find = self._numbers.get
        return np.array([*(find(term, GAP) for term in terms), GAP], np.int32)


def part_weights(analyzer: Analyzer) -> list[Sequence[float]]:
    """Return each part's weights by length. An analyzer's own n-grams are not paired again."""
    terms = _TERM_WEIGHTS if tuple(analyzer.ngram_range) == (1, 1) else _TERM_WEIGHTS[:1]
    return [terms, _CHARACTER_WEIGHTS, _PAIR_WEIGHTS]


def _saturated(counts: Any) -> Any:
    return 5 * counts / (counts + 4)


def _shrinking(squares: Sequence[Any]) -> list[Any]:
    """Return each part's factor, from its squared length.

    Characters and pairs shrink as one, so that the few pairs of a text in kana weigh little.
    """
    terms = np.sqrt(_SHARE_OF_TERMS / np.maximum(squares[0], 1e-9))
    others = np.sqrt((1 - _SHARE_OF_TERMS) / np.maximum(sum(squares[1:]), 1e-9))
    return [terms, others, others][: len(squares)]


def fit_features(texts: ReadTexts, n_jobs: int | None) -> tuple[TextFeatures, sparse.csr_matrix]:
    """Learn the columns, and return them with the matrix of `texts`."""
    analyzer, terms, _, blocks, lengths = texts
    count, size = len(lengths), int(lengths.sum())
    min_df = 1 + (size > _SMALL_CORPUS_CHARACTERS) + (size > _LARGE_CORPUS_CHARACTERS)
    by_size = part_weights(analyzer)

    def learn(part: int) -> tuple[Part, int]:
        is_of_pairs = part == 2
        least = min_df if is_of_pairs else [1, min_df, min_df]
        symbols = [block[part] for block in blocks]
        trie, frequencies = learn_trie(symbols, len(by_size[part]), least, _MOST_NGRAMS)
        weights = np.sqrt(idf(frequencies, count)) * np.take(by_size[part], trie.sizes() - 1)
        return Part(trie, by_size[part], weights.astype(np.float32), count), frequencies.sum()

    threads = min(worker_count(n_jobs), len(blocks))
    with ThreadPoolExecutor(threads, thread_name_prefix="janlp") as pool:
        run = pool.map if threads > 1 else map
        parts, values = zip(*run(learn, range(len(blocks[0]))), strict=True)
        if len(parts) > 1:
            keys, weights = parts[1].trie.keys, parts[1].weights  # a character's key is its code
            weights[(keys >= FIRST_KANJI) & (keys < PAST_KANJI)] *= _KANJI_WEIGHT
            weights[keys == ord(" ")] = 0  # every text has the padding
        features = TextFeatures(analyzer, terms, parts)
        matrix = _stacked(run(features.matrix, blocks), sum(values), features.columns)
    for part in parts:
        part.trie.release_table()
    return features, matrix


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
