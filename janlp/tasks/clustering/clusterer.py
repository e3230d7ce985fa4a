"""Grouping texts by what they say. docs/clustering.md describes the file that `save` writes."""

import os
from collections import Counter
from collections.abc import Iterable
from copy import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from janlp.cleaning.masks import quoter
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.features.arguments import check_count, own_analyzer
from janlp.features.encoder import EncoderMixin, encoder_from_config, encoder_to_config, own_encoder
from janlp.features.nested_parameters import DefaultAnalyzerMixin
from janlp.features.ngram_trie import CODE_POINTS, check_keys
from janlp.features.unit_vectors import given_analyzer, own_vectorizer
from janlp.files.archive import Archive, read_archive, write_archive
from janlp.migrations import TERM_RULES, clusterer_state
from janlp.params import public
from janlp.tasks.clustering import describing
from janlp.tasks.clustering.k_means import NO_CLUSTER, Centres, by_size
from janlp.tasks.clustering.subjects import Subjects, without_leftovers
from janlp.tasks.clustering.topic_space import TopicSpace
from janlp.tasks.mining.analysis import Analysis, analyze
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config
from janlp.text.inputs import as_texts

OTHER = "other"
"""What `summary` calls the texts that are in no cluster."""

# An encoder finds truer neighbours than words do, so fewer serve better.
_NEIGHBOURS, _NEIGHBOURS_BY_MEANING = 20, 10

KIND, VERSION = "clusterer", 1


@public
class Clusterer(DefaultAnalyzerMixin, EncoderMixin, ClusterMixin, BaseEstimator):
    """Group texts by k-means over TF-IDF, and say what each group is about.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" picks up to 20, by the silhouette.
    analyzer : Analyzer, optional
        By default `Analyzer.for_reading()`: content words and compounds, with negation.
    vectorizer : scikit-learn transformer, optional
        From texts to a sparse or dense matrix, in place of TF-IDF. A clone of it is fitted.
        `analyzer` then only supplies the top terms, and its `Cleaner` if it has one.
    encoder : Encoder or fitted transformer, optional
        Go by meaning too. It leads on short texts, and the words do on long ones.
    random_state : int or None
        The same texts and seed give the same clusters.
    n_jobs : int, optional
        The number of workers that analyze. By default a large job uses every core.

    Attributes
    ----------
    labels_ : ndarray
        Each text's cluster, numbered from the largest down. It is -1 for a text that fits none,
        or that has nothing to go by, such as an empty one.
    n_clusters_ : int
    top_terms_ : list of list of str
        Up to ten terms that set each cluster apart.
    typical_texts_ : list of list of str
        Up to five different texts of each cluster, which use those terms and lie near its centre.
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
        encoder: Any = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.analyzer = analyzer
        self.vectorizer = vectorizer
        self.encoder = encoder
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[Any], y: object = None) -> Self:
        """Find the clusters of `texts`.

        Parameters
        ----------
        texts : iterable of str
            A missing value counts as an empty text.
        y
            Ignored.
        """
        wanted, random = self._wanted(), check_random_state(self.random_state)
        space = TopicSpace(own_vectorizer(self.vectorizer), own_encoder(self.encoder))
        analysis = analyze(texts, self.analyzer, self.n_jobs)
        subjects, points = Subjects(analysis, wanted), np.zeros((len(analysis), 0), np.float32)
        if any(map(str.strip, analysis)):
            of_short = subjects if subjects.are_short else None
            points = space.fit_transform(analysis, random, wanted or 0, of_short)
        neighbours = _NEIGHBOURS if space.encoder is None else _NEIGHBOURS_BY_MEANING
        is_strict = subjects.are_short and space.encoder is None and space.vectorizer is None
        centres, drawn = Centres.find(points, wanted, neighbours, random, is_strict)
        while True:
            labels, required = subjects.narrowed(drawn, centres, is_strict)
            if wanted or (kept := subjects.worth_keeping(labels, required)).all():
                break
            centres = centres._replace(places=centres.places[kept])

        order = by_size(labels)
        numbers = np.full(len(required) + 1, NO_CLUSTER)  # The last is that of NO_CLUSTER itself.
        numbers[order] = np.arange(len(order))
        self._analyzer, self._space = copy(analysis.analyzer), space
        self._centres = centres._replace(places=centres.places[order])
        self._required = [required[cluster] for cluster in order]
        self.labels_, self.n_clusters_ = numbers[labels], len(order)
        self._describe(analysis, points, subjects.are_light)
        return self

    def fit_predict(self, texts: Iterable[Any], y: object = None) -> np.ndarray:
        """Find the clusters of `texts`, as `fit` does, and return `labels_`. `y` is ignored."""
        return self.fit(texts).labels_

    def predict(self, texts: Iterable[Any]) -> np.ndarray:
        """Return the cluster of each of `texts`, or -1 for one that fits none."""
        check_is_fitted(self)
        analysis = analyze(as_texts(texts), self._analyzer, self.n_jobs)
        if not len(analysis):
            return np.zeros(0, np.int64)
        nearest = self._centres.nearest(self._centres.drawn(self._space.transform(analysis)))
        return without_leftovers(analysis, nearest, self._required)

    def summary(self) -> pd.DataFrame:
        """Return a row for each `cluster`, with its `size`, `top_terms` and `typical_text`.

        If texts that are not blank are in no cluster, a last row counts them as -1, "other",
        with the commonest of them.
        """
        check_is_fitted(self)
        sizes = np.bincount(self.labels_[self.labels_ != NO_CLUSTER]).tolist()
        rows = [
            (cluster, size, "、".join(self.top_terms_[cluster]), self.typical_texts_[cluster][0])
            for cluster, size in enumerate(sizes)
        ]
        if self._other_count:
            rows.append((NO_CLUSTER, self._other_count, OTHER, self._other_text))
        return pd.DataFrame(rows, columns=["cluster", "size", "top_terms", "typical_text"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted clusterer to one file, which holds no code.

        It holds the typical texts, the analyzer with its word lists, and the encoder's name and
        revision. A `vectorizer` cannot be saved.

        Parameters
        ----------
        path : str or path
            A file that is there is replaced, once the new one is whole.
        """
        check_is_fitted(self)
        space, centres, seed = self._space, self._centres, self.random_state
        if space.vectorizer is not None:
            raise ArgumentTypeError(
                "a clusterer with a vectorizer cannot be saved, since a file holds no code; "
                "store the whole object with pickle"
            )
        assert space.axes is not None
        metadata = {
            "n_clusters": self._wanted() or "auto",
            "random_state": int(seed) if isinstance(seed, Integral) else None,
            **TERM_RULES,
            "analyzer": analyzer_to_config(self._analyzer),
            "encoder": encoder_to_config(space.encoder),
            "encoder_share": space.encoder_share,
            "neighbours": centres.neighbours,
            "other_count": self._other_count,
            "other_text": self._other_text,
            "required_terms": self._required,
            "top_terms": self.top_terms_,
            "typical_rows": self.typical_rows_,
            "typical_texts": self.typical_texts_,
        }
        arrays = {
            "part_keys": space.part_keys,
            "part_columns": space.part_columns.astype(np.int64),
            "weights": space.weights,
            "axes": space.axes,
            "mean_meaning": space.mean_meaning,
            "meaning_axes": space.meaning_axes,
            "anchors": centres.anchors,
            "centres": centres.places,
            "labels": self.labels_.astype(np.int32),
        }
        write_archive(path, KIND, VERSION, metadata, arrays, {"terms": space.terms})

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        dictionary: str | os.PathLike[str] | None = None,
        encoder: Any = None,
    ) -> Self:
        """Read a clusterer that `save` wrote.

        Parameters
        ----------
        path : str or path
        dictionary : str or path, optional
            The new place of a dictionary that was given by its path, and has moved.
        encoder : Encoder, optional
            The one that it was fitted with, if that has moved or must be downloaded. Any other is
            refused.
        """
        clusterer = cls()
        archive = read_archive(path, KIND, VERSION)
        metadata = archive.metadata
        with archive.checking():
            analyzer = analyzer_from_config(metadata["analyzer"], dictionary=dictionary)
            space, centres = _space_and_centres(archive)
            count, labels = len(centres.places), archive.array("labels", np.int32, [None])
            if not count or set(labels.tolist()) - {NO_CLUSTER} != set(range(count)):
                raise ValueError("its labels are not those of its clusters")
            clusterer.labels_, clusterer.n_clusters_ = labels.astype(np.int64), count
            clusterer._required = _lists(metadata, "required_terms", count, str)
            clusterer.top_terms_ = _lists(metadata, "top_terms", count, str)
            clusterer.typical_rows_ = _lists(metadata, "typical_rows", count, int)
            clusterer.typical_texts_ = _lists(metadata, "typical_texts", count, str)
            clusterer._other_count = int(metadata["other_count"])
            clusterer._other_text = str(metadata["other_text"])
            if not all(clusterer.typical_texts_):
                raise ValueError("a cluster has no typical text")
            if (metadata["encoder"] is None) != (not len(space.mean_meaning)):
                raise ValueError("its encoder does not fit its arrays")
            clusterer.n_clusters = metadata["n_clusters"]
            clusterer.random_state = metadata["random_state"]
        clusterer.encoder = encoder_from_config(metadata["encoder"], encoder)
        space.encoder = own_encoder(clusterer.encoder)
        clusterer.analyzer, clusterer._analyzer = analyzer, own_analyzer(analyzer)
        clusterer._space, clusterer._centres = space, centres
        return clusterer

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__() | TERM_RULES
        if "_space" in state:  # As plain data, so that a pickle names no private class.
            space: dict[str, Any] = vars(self._space) | {"columns_by_key": {}}
            state |= {"_space": space, "_centres": tuple(self._centres)}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state := clusterer_state(state))
        if "_space" in state:
            self._space, self._centres = TopicSpace(**state["_space"]), Centres(*state["_centres"])

    def _describe(self, analysis: Analysis, points: np.ndarray, are_light: np.ndarray) -> None:
        labels, places = self.labels_, self._centres.places
        closeness = np.einsum("ij,ij->i", points, places[labels])
        self.top_terms_ = describing.top_terms(analysis, labels, self.n_clusters_, are_light)
        self.typical_rows_ = describing.typical_rows(analysis, labels, self.top_terms_, closeness)
        quote = quoter(given_analyzer(self) or analysis.analyzer)
        self.typical_texts_ = [
            [quote(analysis.texts[row]) for row in rows] for rows in self.typical_rows_
        ]
        unplaced = (analysis.texts[row] for row in (labels == NO_CLUSTER).nonzero()[0])
        others = Counter(filter(str.strip, unplaced))
        self._other_count = others.total()
        self._other_text = quote(max(others, key=others.__getitem__, default=""))

    def _wanted(self) -> int | None:
        if isinstance(self.n_clusters, str):
            if self.n_clusters != "auto":
                raise ArgumentError(
                    f"n_clusters must be 'auto' or a whole number; got {self.n_clusters!r}"
                )
            return None
        check_count("n_clusters", self.n_clusters)
        return int(self.n_clusters)

    def _default_analyzer(self) -> Analyzer:
        return Analyzer.for_reading()


def _space_and_centres(archive: Archive) -> tuple[TopicSpace, Centres]:
    terms, keys = archive.strings("terms"), archive.array("part_keys", np.int64, [None])
    check_keys(keys, CODE_POINTS)
    columns = archive.array("part_columns", np.int64, [None])
    weights = archive.array("weights", np.float32, [len(terms) + len(columns)])
    axes = archive.array("axes", np.float32, [len(weights), None])
    mean = archive.array("mean_meaning", np.float32, [None])
    meaning_axes = archive.array("meaning_axes", np.float32, [len(mean), None])
    anchors, places = (
        archive.array(name, np.float32, [None, axes.shape[1] + meaning_axes.shape[1]])
        for name in ("anchors", "centres")
    )
    share, neighbours = float(archive.metadata["encoder_share"]), archive.metadata["neighbours"]
    are_in_range = 0 <= share <= 1 and ((columns >= 0) & (columns < len(keys))).all()
    if not are_in_range or not 0 <= int(neighbours) <= len(anchors):
        raise ValueError("one of its numbers is out of range")
    space = TopicSpace(None, None, terms, keys, columns, weights, axes, mean, meaning_axes, share)
    return space, Centres(places, anchors, int(neighbours))


def _lists(metadata: dict[str, Any], name: str, count: int, kind: type) -> list[list[Any]]:
    lists = [list(own) for own in metadata[name]]
    if len(lists) != count or not all(isinstance(each, kind) for own in lists for each in own):
        raise ValueError(f"its {name} are not those of its clusters")
    return lists
