"""Texts as points on a unit sphere of few dimensions, where k-means works well."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from janlp.cleaning.masks import quotable
from janlp.document.spellings import kanji
from janlp.features.encoder import encode
from janlp.features.ngram_trie import GAP, NgramTrie, learn_trie
from janlp.features.ranking import best
from janlp.features.unit_vectors import Vectors, checked_vectors, unit_rows
from janlp.features.weighting import idf
from janlp.tasks.clustering.k_means import one_thread
from janlp.tasks.clustering.subjects import Subjects
from janlp.tasks.mining.analysis import Analysis
from janlp.terms.marks import unmarked
from janlp.text.code_points import code_points

_AXES = 50
# Beside 1 for a term. Short texts on one subject share few words, but many parts of words.
_KANJI_WEIGHT, _PAIR_WEIGHT, _MATTER_WEIGHT = 0.7, 0.5, 0.35
_MAX_FEATURES = 50_000
_FEW_TEXTS = 50
_ITERATIONS = 4
# The subjects of short texts are their commonest words, which a rough fit on a sample finds.
_FEW_ITERATIONS, _MOST_TEXTS = 2, 10_000
_NOISE = 1e-4
# The encoder leads on short texts. Long ones have words enough, and the mean of many chunks blurs.
_ENCODER_SHARE, _TERMS_OF_A_SHORT_TEXT = 0.6, 10


@dataclass
class TopicSpace:
    """The main axes (LSA) of TF-IDF or of a vectorizer's vectors, beside those of an encoder's.

    TF-IDF has a column for each of `terms`, and then for some kanji and character pairs in terms.
    """

    vectorizer: Any = None
    encoder: Any = None
    terms: list[str] = field(default_factory=list)
    part_keys: np.ndarray = field(default_factory=partial(np.zeros, 0, np.int64))
    part_columns: np.ndarray = field(default_factory=partial(np.zeros, 0, np.int64))
    weights: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    axes: np.ndarray | None = None
    mean_meaning: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    meaning_axes: np.ndarray = field(default_factory=partial(np.zeros, (0, 0), np.float32))
    encoder_share: float = 0.0
    columns_by_key: dict[str, int] = field(default_factory=dict)
    """Made when first needed, and never stored: a later release may make its keys otherwise."""

    def fit_transform(
        self,
        analysis: Analysis,
        random: np.random.RandomState,
        clusters: int = 0,
        subjects: Subjects | None = None,
    ) -> np.ndarray:
        """Return the points of these texts, with an axis at least for each of the `clusters`.

        Short texts come with their `subjects`, and are then placed by those alone.
        """
        if self.vectorizer is None:
            vectors = self._learn_terms(analysis, subjects)
        else:
            vectors = _vectorized(self.vectorizer.fit_transform, analysis)
        if sparse.issparse(vectors) and subjects:
            widened = self._with_matters(analysis, subjects, vectors.shape[1])
            sample = vectors[np.sort(random.permutation(len(analysis))[:_MOST_TEXTS])] @ widened
            self.axes = widened @ _main_axes(sample, max(_AXES, clusters), random, _FEW_ITERATIONS)
        elif sparse.issparse(vectors):
            self.axes = _main_axes(vectors, max(_AXES, clusters), random)
        if self.encoder is None:
            return self._projected(vectors)
        meanings, lengths = self._meanings(analysis), np.diff(analysis.counts.indptr)
        # All texts of a collection have much in common, which tells no cluster from another.
        self.mean_meaning = meanings.sum(axis=0) / max(1, len(lengths.nonzero()[0]))
        centred = self._centred(meanings)
        self.meaning_axes = _main_axes(centred, max(_AXES, clusters), random)
        usual_length = float(np.median(lengths[lengths > 0])) if lengths.any() else 1
        self.encoder_share = _ENCODER_SHARE * min(1, _TERMS_OF_A_SHORT_TEXT / usual_length)
        return self._joined(self._projected(vectors), centred)

    def transform(self, analysis: Analysis) -> np.ndarray:
        if self.vectorizer is None:
            parts = NgramTrie(self.part_keys, 2).count(*_characters(analysis))
            own = self._term_columns(analysis)
            vectors = self._weighted(_uses(analysis, own, parts[:, self.part_columns]))
        else:
            vectors = _vectorized(self.vectorizer.transform, analysis)
        points = self._projected(vectors)
        if self.encoder is None:
            return points
        return self._joined(points, self._centred(self._meanings(analysis)))

    def _learn_terms(self, analysis: Analysis, subjects: Subjects | None) -> sparse.csr_matrix:
        symbols = _characters(analysis)
        trie, _ = learn_trie([symbols], longest=2)
        parts = trie.count(*symbols)
        characters = "".join(map(chr, trie.keys[: trie.shorter_than(2)].tolist()))
        are_kanji = list(map(kanji(characters).__contains__, characters))
        term_count = len(analysis.terms)
        uses = _uses(analysis, sparse.eye(term_count, dtype=bool, format="csr"), parts)
        text_counts = uses.getnnz(axis=0)
        weights = idf(text_counts, len(analysis)) * np.concatenate(
            [
                np.ones(term_count),
                _KANJI_WEIGHT * np.array(are_kanji),
                np.full(parts.shape[1] - len(characters), _PAIR_WEIGHT),
            ]
        )
        if subjects:  # One light word or one kanji would decide where such a text goes.
            weights[np.append(subjects.are_light, parts[subjects.are_light].getnnz(axis=0) > 0)] = 0
            weights[term_count : term_count + len(characters)] = 0
        # What one text alone has joins it to nothing, but among a few texts it keeps them apart.
        is_few = _different_texts(analysis) <= _FEW_TEXTS
        is_shared = text_counts > (0 if is_few else 1)
        is_shared[:term_count] |= subjects.matters > 0 if subjects else False
        useful = ((weights > 0) & is_shared).nonzero()[0]
        columns = np.sort(useful[best(text_counts[useful], _MAX_FEATURES)])
        self.terms = analysis.terms[columns[columns < term_count]].tolist()
        self.part_keys, self.part_columns = trie.keys, columns[len(self.terms) :] - term_count
        self.weights = weights[columns].astype(np.float32)
        return self._weighted(uses[:, columns])

    def _with_matters(self, analysis: Analysis, subjects: Subjects, size: int) -> sparse.csr_matrix:
        """Return what adds a column for each matter, in which 値段 and 料金 meet, to vectors."""
        terms = np.array([analysis.numbers[analysis.key(term)] for term in self.terms], np.int64)
        matters = subjects.matters[terms]
        rows = matters.nonzero()[0]
        names, columns = np.unique(matters[rows], return_inverse=True)
        weights = np.full(len(rows), _MATTER_WEIGHT, np.float32)
        added = sparse.csr_matrix((weights, (rows, columns)), (size, len(names)))
        return sparse.hstack([sparse.eye(size, dtype=np.float32), added], "csr")

    def _term_columns(self, analysis: Analysis) -> sparse.csr_matrix:
        """Flag the column of each term of `analysis`, however it is spelled."""
        if not self.columns_by_key:
            # Of an earlier release's terms that now share a key, the first is the commonest.
            numbered = reversed(list(enumerate(self.terms)))
            self.columns_by_key = {analysis.key(term): n for n, term in numbered}
        keys = map(analysis.key, analysis.terms)
        columns = np.array([self.columns_by_key.get(key, -1) for key in keys], np.int64)
        rows = (columns >= 0).nonzero()[0]
        flags = np.ones(len(rows), bool), (rows, columns[rows])
        return sparse.csr_matrix(flags, shape=(len(columns), len(self.terms)))

    def _weighted(self, uses: sparse.csr_matrix) -> sparse.csr_matrix:
        uses.data = self.weights[uses.indices]
        return unit_rows(uses)

    def _projected(self, vectors: Vectors) -> np.ndarray:
        if self.axes is None:
            return vectors
        points = vectors @ self.axes
        points[np.einsum("ij,ij->i", points, points) < _NOISE**2] = 0
        return unit_rows(points)

    def _meanings(self, analysis: Analysis) -> np.ndarray:
        """Encode the texts that have a term. The others, such as 特になし, say nothing."""
        texts = quotable(analysis.texts, analysis.analyzer)
        lengths = np.diff(analysis.bounds)
        said = [text if length else "" for text, length in zip(texts, lengths, strict=True)]
        return encode(self.encoder, said)

    def _centred(self, meanings: np.ndarray) -> np.ndarray:
        return meanings - meanings.any(axis=1, keepdims=True) * self.mean_meaning

    def _joined(self, by_words: np.ndarray, centred: np.ndarray) -> np.ndarray:
        share, by_meaning = self.encoder_share, unit_rows(centred @ self.meaning_axes)
        parts = [by_words * (1 - share) ** 0.5, by_meaning * share**0.5]
        return unit_rows(np.hstack(parts))


def _vectorized(transform: Callable[[list[str]], Any], analysis: Analysis) -> Vectors:
    """A vectorizer gets the texts masked, or its vocabulary would keep what was hidden."""
    texts = list(quotable(analysis.texts, analysis.analyzer))
    return checked_vectors(transform(texts), texts, "vectorizer")


def _uses(
    analysis: Analysis, terms: sparse.csr_matrix, parts: sparse.csr_matrix
) -> sparse.csr_matrix:
    """Flag each text's columns, given those of each term."""
    counts = analysis.counts
    flags = sparse.csr_matrix((counts.data > 0, counts.indices, counts.indptr), counts.shape)
    return flags @ sparse.hstack([terms, parts > 0], "csr")


def _different_texts(analysis: Analysis) -> int:
    """Count the texts that have terms, and those with the same terms only once."""
    fingerprints = analysis.counts @ np.random.default_rng(0).random(len(analysis.terms))
    return int(np.count_nonzero(np.unique(fingerprints)))


def _characters(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """Return the terms' code points, each term's with a gap after them, and their bounds."""
    words = [unmarked(term)[0].lower() for term in analysis.terms]
    bounds = np.append(0, (np.fromiter(map(len, words), np.int64) + 1).cumsum())
    codes = code_points(" ".join([*words, ""])).copy()
    codes[bounds[1:] - 1] = GAP
    return codes, bounds


def _main_axes(
    vectors: Vectors, most: int, random: np.random.RandomState, iterations: int = _ITERATIONS
) -> np.ndarray:
    """Return up to `most` leading right singular vectors, as columns."""
    if not vectors.size:
        return np.zeros((vectors.shape[1], 0), np.float32)
    with one_thread():
        _, spreads, axes = randomized_svd(
            vectors,
            most,
            n_iter=iterations,
            power_iteration_normalizer="LU",
            flip_sign=False,
            random_state=random,
        )
    return np.ascontiguousarray(axes[spreads**2 > _NOISE].T)
