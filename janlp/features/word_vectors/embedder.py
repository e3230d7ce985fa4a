"""Texts as the weighted means of their words' vectors, for scikit-learn."""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from janlp.errors import ArgumentTypeError, check_choice
from janlp.features.arguments import own_analyzer
from janlp.features.nested_parameters import DefaultAnalyzerMixin
from janlp.features.text_transformer import TextTransformerMixin
from janlp.features.unit_vectors import unit_rows
from janlp.features.word_vectors.model import WordVectors
from janlp.params import public
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import analyze_corpus
from janlp.text.inputs import as_texts

# Among fewer texts, what they have in common is their topic and not the language.
_TEXTS_FOR_A_CENTRE = 100


@public
class TextEmbedder(DefaultAnalyzerMixin, TextTransformerMixin, BaseEstimator):
    """Turn each text into one dense vector. A text with no known word gets zeros.

    Parameters
    ----------
    vectors : WordVectors or path, optional
        By default `fit` trains them on its texts, which needs the "vectors" extra.
    weighting : {"sif", "mean"}
        "sif" (smooth inverse frequency) gives frequent words little weight, and takes out what
        all texts have in common if `fit` sees 100 different ones. "mean" is the plain mean.
    norm : {"l2", None}
        With "l2" each row has length 1, so a dot product is a cosine.
    analyzer : Analyzer, optional
        By default that of `vectors`.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.
    random_state : int or None
        The seed for training.

    Attributes
    ----------
    vectors_ : WordVectors

    Examples
    --------
    >>> vectors = WordVectors(["猫", "走る"], [[1, 0], [0, 1]])
    >>> TextEmbedder(vectors, weighting="mean", norm=None).fit_transform(["猫が走った", "雨"])
    array([[0.5, 0.5],
           [0. , 0. ]], dtype=float32)
    """

    def __init__(
        self,
        vectors: WordVectors | str | os.PathLike[str] | None = None,
        *,
        weighting: str = "sif",
        norm: str | None = "l2",
        analyzer: Analyzer | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.vectors = vectors
        self.weighting = weighting
        self.norm = norm
        self.analyzer = analyzer
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Get the word vectors, and learn what `texts` have in common. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> np.ndarray:
        """Fit on `texts`, and return their vectors. `y` is ignored."""
        check_choice("weighting", self.weighting, ("sif", "mean"))
        check_choice("norm", self.norm, ("l2", None))
        if self.vectors is None:
            texts = list(as_texts(texts))
        vectors = self._word_vectors(texts)
        means = self._means(vectors, texts)
        self.vectors_, self.centre_ = vectors, np.zeros(means.shape[1], np.float32)
        if self.weighting == "sif":
            # Copies count once, or a text that fills the corpus would be left with nothing.
            squares, rows = np.unique(np.einsum("ij,ij->i", means, means), return_index=True)
            distinct = means[rows[squares > 0]]
            if len(distinct) >= _TEXTS_FOR_A_CENTRE:
                self.centre_ = distinct.mean(axis=0)
        return self._finished(means)

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        """Return a float32 array with a row for each of `texts`."""
        check_is_fitted(self)
        return self._finished(self._means(self.vectors_, texts))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a name for each dimension. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array([f"textembedder{i}" for i in range(len(self.centre_))], object)

    def _default_analyzer(self) -> Analyzer:
        return own_analyzer(None if self.vectors is None else self._word_vectors(()).analyzer)

    def _word_vectors(self, texts: Iterable[str]) -> WordVectors:
        if self.vectors is None:
            return WordVectors.train(
                texts, analyzer=self.analyzer, n_jobs=self.n_jobs, random_state=self.random_state
            )
        if isinstance(self.vectors, str | os.PathLike):
            return WordVectors.load(self.vectors, analyzer=self.analyzer)
        if not isinstance(self.vectors, WordVectors):
            raise ArgumentTypeError(
                f"vectors must be WordVectors, a path or None; got {self.vectors!r:.60}"
            )
        if self.analyzer is None:
            return self.vectors
        return WordVectors._of(self.vectors._tables, own_analyzer(self.analyzer))

    def _means(self, vectors: WordVectors, texts: Iterable[str]) -> np.ndarray:
        terms, ids, bounds, *_ = analyze_corpus(vectors.analyzer, texts, n_jobs=self.n_jobs)
        table, weights = vectors._lookup.table(terms)
        if self.weighting == "mean":
            weights = np.sign(weights)
        uses = sparse.csr_array((weights.take(ids), ids, bounds), (len(bounds) - 1, len(terms)))
        totals = uses.sum(axis=1)
        return uses @ table / np.where(totals, totals, 1)[:, None]

    def _finished(self, means: np.ndarray) -> np.ndarray:
        means[means.any(axis=1)] -= self.centre_
        return unit_rows(means) if self.norm else means
