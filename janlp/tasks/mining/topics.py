"""Topics: sets of terms that are used together, of which each text is a mix."""

import warnings
from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.decomposition import non_negative_factorization
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from janlp.cleaning.masks import quoter
from janlp.errors import ArgumentError, LimitError
from janlp.features.arguments import check_count
from janlp.features.nested_parameters import DefaultAnalyzerMixin
from janlp.features.ranking import best
from janlp.features.text_transformer import TextTransformerMixin
from janlp.features.weighting import idf
from janlp.params import public
from janlp.tasks.clustering.describing import typical_rows
from janlp.tasks.mining.analysis import Analysis, analyze
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_texts

MAX_TOPICS = 500
_TOP_TERMS = 10


@public
class TopicModel(DefaultAnalyzerMixin, TextTransformerMixin, BaseEstimator):
    """Find topics, by non-negative matrix factorization of TF-IDF, and each text's mix of them.

    Parameters
    ----------
    n_topics : int
    max_terms : int or None
        Use only this many terms: those that the most texts use.
    analyzer : Analyzer, optional
        By default `Analyzer.for_reading()`: content words and compounds, with negation.
    random_state : int or None
        The same texts and seed give the same topics.
    n_jobs : int, optional
        The number of workers that analyze. By default a large job uses every core.

    Attributes
    ----------
    terms_ : ndarray
    components_ : ndarray
        Topics by `terms_`: each term's weight. A row sums to 1. The largest topic is the first.
    top_terms_ : list of list of str
        Up to ten terms of each topic, heaviest first.
    typical_texts_ : list of list of str
        Up to five different texts that are most purely about each topic.
    typical_rows_ : list of list of int
        Their positions.

    Examples
    --------
    >>> texts = ["部屋が広い", "広い部屋だ", "広かった", "朝食が美味しい", "美味しい朝食", None]
    >>> model = TopicModel(2)
    >>> model.fit_transform(texts).round(1)[[0, 3, 5]].tolist()
    [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]
    >>> model.top_terms_[0]
    ['広い', '部屋']
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        max_terms: int | None = 10_000,
        analyzer: Analyzer | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.max_terms = max_terms
        self.analyzer = analyzer
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[Any], y: object = None) -> Self:
        """Find the topics of `texts`, as `fit_transform` does. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[Any], y: object = None) -> np.ndarray:
        """Find the topics of `texts`, and return each text's mix as `transform` does.

        Parameters
        ----------
        texts : iterable of str
            A missing value counts as an empty text.
        y
            Ignored.
        """
        check_count("n_topics", self.n_topics)
        check_count("max_terms", self.max_terms, optional=True)
        if self.n_topics > MAX_TOPICS:
            raise LimitError(f"n_topics is {self.n_topics:,} and the limit is {MAX_TOPICS}")
        analysis = analyze(texts, self.analyzer, self.n_jobs)
        kept = best(analysis.text_counts, self.max_terms)
        # A term of one text ties no texts together, but a handful of texts may have little else.
        if len(shared := kept[analysis.text_counts[kept] > 1]) >= 2 * self.n_topics:
            kept = shared
        rarity = idf(analysis.text_counts[kept], int(np.count_nonzero(np.diff(analysis.bounds))))
        rows, matrix = _weighted(analysis.counts[:, kept], rarity)
        if self.n_topics > min(matrix.shape):
            raise ArgumentError(
                f"{self.n_topics} topics need as many texts and terms, and there are only "
                f"{len(rows)} texts with {len(kept)} terms; ask for fewer topics"
            )
        topics = _factorize(
            matrix, n_components=self.n_topics, init="nndsvda", random_state=self.random_state
        )[1]
        self._analyzer, self._rarity = copy(analysis.analyzer), rarity
        self.terms_, self.components_ = analysis.terms[kept], normalize(topics, "l1")
        mixes = self._mixes(len(analysis), rows, matrix)
        order = best(mixes.sum(axis=0), None)
        self.components_, mixes = self.components_[order], mixes[:, order]
        self._describe(analysis, mixes)
        return mixes

    def transform(self, texts: Iterable[Any]) -> np.ndarray:
        """Return `texts` by topics. A row sums to 1, or is all 0 if no topic has its terms."""
        check_is_fitted(self)
        analysis = analyze(as_texts(texts), self._analyzer, self.n_jobs)
        return self._mixes(len(analysis), *_weighted(analysis.counts_of(self.terms_), self._rarity))

    def summary(self) -> pd.DataFrame:
        """Return a row for each `topic`, with its `size`, `share`, `top_terms` and `typical_text`.

        `size` counts the texts in whose mix it leads, and `share` is its part of all the mixes.
        """
        check_is_fitted(self)
        return pd.DataFrame(
            {
                "topic": np.arange(len(self.components_)),
                "size": self._sizes,
                "share": self._shares,
                "top_terms": ["、".join(terms) for terms in self.top_terms_],
                "typical_text": [next(iter(texts), "") for texts in self.typical_texts_],
            }
        )

    def topic_terms(self, k: int | None = _TOP_TERMS) -> pd.DataFrame:
        """Return `topic`, `term` and `weight` for the `k` heaviest terms of each topic."""
        check_is_fitted(self)
        check_count("k", k, optional=True)
        rows = [
            (topic, self.terms_[term], float(weights[term]))
            for topic, weights in enumerate(self.components_)
            for term in best(weights, k)
            if weights[term] > weights.max() / 1000  # Less is what the solver has left over.
        ]
        return pd.DataFrame(rows, columns=["topic", "term", "weight"])

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return the names of the mix's columns: topic_0 and on. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array([f"topic_{topic}" for topic in range(len(self.components_))], object)

    def _mixes(self, count: int, rows: np.ndarray, matrix: sparse.csr_matrix) -> np.ndarray:
        mixes = np.zeros((count, len(self.components_)))
        if len(rows):
            # At length 1, so that a topic of many terms gets no more than what it explains.
            weights = _factorize(matrix, H=normalize(self.components_), update_H=False)[0]
            mixes[rows] = normalize(weights, "l1")
        return mixes

    def _describe(self, analysis: Analysis, mixes: np.ndarray) -> None:
        topics, listed = range(len(self.components_)), self.topic_terms()
        leading = np.where(mixes.any(axis=1), mixes.argmax(axis=1), -1)
        self._sizes = np.bincount(leading[leading >= 0], minlength=len(topics))
        self._shares = mixes.sum(axis=0) / mixes.sum()
        self.top_terms_ = [listed["term"][listed["topic"] == topic].tolist() for topic in topics]
        self.typical_rows_ = typical_rows(analysis, leading, self.top_terms_, mixes.max(axis=1))
        quote = quoter(analysis.analyzer)
        self.typical_texts_ = [
            [quote(analysis.texts[row]) for row in rows] for rows in self.typical_rows_
        ]

    def _default_analyzer(self) -> Analyzer:
        return Analyzer.for_reading()


def _weighted(counts: sparse.csr_matrix, rarity: np.ndarray) -> tuple[np.ndarray, Any]:
    """Return the rows that have a term, and their TF-IDF."""
    rows = np.flatnonzero(np.diff(counts.indptr))
    matrix = counts[rows].astype(np.float64)
    matrix.data = (1 + np.log(matrix.data)) * rarity[matrix.indices]
    return rows, normalize(matrix) if len(rows) else matrix


def _factorize(matrix: sparse.csr_matrix, **options: Any) -> Any:
    with warnings.catch_warnings():
        # By the last round, topics have long stopped changing in ways that a reader would see.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return non_negative_factorization(matrix, tol=1e-3, **options)
