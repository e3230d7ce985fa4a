"""Texts as points on a unit sphere of few dimensions, where k-means works well."""

from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from janlp.errors import ArgumentError
from janlp.tasks.analysis import Analysis


class TopicSpace:
    def __init__(self, vectorizer: Any, random_state: int | None) -> None:
        self._random_state = random_state

    def fit_transform(self, analysis: Analysis) -> np.ndarray:
        if not len(analysis.terms):
            raise ArgumentError("there is nothing to cluster: no text has a term")
        kept = analysis.text_counts >= (2 if len(analysis) > 100 else 1)
        weights = TfidfTransformer().fit_transform(analysis.counts[:, kept].sign())
        if weights.shape[1] <= 40:
            return weights.toarray()
        return normalize(TruncatedSVD(40, random_state=self._random_state).fit_transform(weights))

    def transform(self, analysis: Analysis) -> np.ndarray:
        raise NotImplementedError
