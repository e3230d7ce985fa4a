"""Grouping texts by what they say."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.utils.validation import check_is_fitted

from janlp.errors import ArgumentError
from janlp.features.arguments import check_count
from janlp.tasks.analysis import Analysis, analyze
from janlp.tasks.ranking import best
from janlp.tasks.term_tables import contrast
from janlp.tasks.topic_space import TopicSpace
from janlp.terms.analyzer import Analyzer

NO_CLUSTER = -1

_TOP_TERMS = 10
_TYPICAL_TEXTS = 5


class Clusterer(ClusterMixin, BaseEstimator):
    """Group texts by k-means over TF-IDF, and say what each group is about.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" picks from 2 to 20, by the silhouette.
    analyzer : Analyzer, optional
        By default content words and compounds, with negation and without stop words.
    vectorizer : scikit-learn transformer, optional
        From texts to a sparse or dense matrix, in place of TF-IDF. A clone of it is fitted.
        `analyzer` then only supplies the top terms.
    random_state : int or None
    n_jobs : int, optional
        The number of threads that analyze. By default a large job uses every core.

    Attributes
    ----------
    labels_ : ndarray
        Each text's cluster, numbered from the largest down, or -1 for a text with no term.
    n_clusters_ : int
    top_terms_ : list of list of str
        Up to ten terms that set each cluster apart.
    typical_texts_ : list of list of str
        Up to five different texts that are nearest to each cluster's centre.
    typical_rows_ : list of list of int
        Their positions.

    Examples
    --------
    >>> texts = ["部屋が広い", "広い部屋だ", "朝食が美味しい", "広かった", "美味しい朝食", None]
    >>> clusterer = Clusterer(2)
    >>> clusterer.fit_predict(texts).tolist()
    [0, 0, 1, 0, 1, -1]
    >>> clusterer.top_terms_
    [['広い', '部屋'], ['朝食', '美味しい']]
    """

    def __init__(
        self,
        n_clusters: int | str = "auto",
        *,
        analyzer: Analyzer | None = None,
        vectorizer: Any = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.analyzer = analyzer
        self.vectorizer = vectorizer
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[Any], y: object = None) -> Self:
        """Find the clusters of `texts`. `y` is ignored."""
        if self.n_clusters != "auto":
            check_count('n_clusters, unless it is "auto",', self.n_clusters)
        analysis = analyze(texts, self.analyzer, self.n_jobs)
        space = TopicSpace(self.vectorizer, 50, np.random.RandomState(self.random_state))
        points = space.fit_transform(analysis)
        rows = points.any(axis=1).nonzero()[0]
        self._space, self._analyzer = space, analysis.analyzer
        self._centres = self._find_centres(points[rows])
        self.labels_ = self._nearest(points)
        self.n_clusters_ = len(self._centres)
        self._describe(analysis, points)
        return self

    def fit_predict(self, texts: Iterable[Any], y: object = None) -> np.ndarray:
        """Find the clusters of `texts`, and return `labels_`."""
        return self.fit(texts).labels_

    def predict(self, texts: Iterable[Any]) -> np.ndarray:
        """Return the nearest cluster of each text, or -1 for one with no known term."""
        check_is_fitted(self)
        return self._nearest(self._space.transform(analyze(texts, self._analyzer, self.n_jobs)))

    def summary(self) -> pd.DataFrame:
        """Return a row for each `cluster`, with its `size`, `top_terms` and `typical_text`."""
        check_is_fitted(self)
        return pd.DataFrame(
            {
                "cluster": np.arange(self.n_clusters_),
                "size": np.bincount(self.labels_[self.labels_ != NO_CLUSTER]),
                "top_terms": ["、".join(terms) for terms in self.top_terms_],
                "typical_text": [texts[0] for texts in self.typical_texts_],
            }
        )

    def _find_centres(self, points: np.ndarray) -> np.ndarray:
        distinct = len(np.unique(points.round(4), axis=0))
        if isinstance(self.n_clusters, str):
            count = self._best_count(points, distinct)
        else:
            count = self.n_clusters
        if count > distinct:
            raise ArgumentError(f"n_clusters={count}, but only {distinct} texts differ")
        means = KMeans(count, n_init=10, random_state=self.random_state).fit(points)
        return means.cluster_centers_[best(np.bincount(means.labels_), None)]

    def _best_count(self, points: np.ndarray, distinct: int) -> int:
        points = points[:: len(points) // 2000 + 1]
        counts = range(2, min(20, distinct, len(points) // 2) + 1)
        fits = (KMeans(n, n_init=2, random_state=self.random_state).fit(points) for n in counts)
        scores = [silhouette_score(points, fit.labels_) for fit in fits]
        return counts[int(np.argmax(scores))] if scores else 1

    def _nearest(self, points: np.ndarray) -> np.ndarray:
        closeness = points @ self._centres.T - (self._centres**2).sum(axis=1) / 2
        return np.where(points.any(axis=1), closeness.argmax(axis=1), NO_CLUSTER)

    def _describe(self, analysis: Analysis, points: np.ndarray) -> None:
        terms = contrast(analysis, self.labels_, _TOP_TERMS, 1)
        self.top_terms_: list[list[str]] = []
        self.typical_rows_: list[list[int]] = []
        for cluster, centre in enumerate(self._centres):
            self.top_terms_.append(terms["term"][terms["group"] == cluster].tolist())
            members = (self.labels_ == cluster).nonzero()[0]
            first_rows: dict[str, int] = {}
            for row in members[best(points[members] @ centre, None)].tolist():
                first_rows.setdefault(analysis.texts[row], row)
                if len(first_rows) == _TYPICAL_TEXTS:
                    break
            self.typical_rows_.append(list(first_rows.values()))
        self.typical_texts_ = [[analysis.texts[row] for row in rows] for rows in self.typical_rows_]
