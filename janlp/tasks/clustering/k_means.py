"""Where the centres of clusters lie, and how many there should be, by scikit-learn's k-means."""

from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin, silhouette_score
from threadpoolctl import ThreadpoolController

from janlp.errors import ArgumentError
from janlp.features.unit_vectors import unit_rows

NO_CLUSTER = -1
MAX_AUTO_CLUSTERS = 20

_STARTS, _TRIAL_STARTS = 10, 2
_SEARCH_POINTS, _TRIAL_POINTS = 5000, 1000
# On texts the silhouette creeps up with every further cluster, so each has to earn this much,
# and up to twice as much among few texts, where it creeps faster.
_COST_OF_A_CLUSTER = 0.004
# Thousands of short texts have many small subjects, and a cluster with none is dropped later.
_COST_AMONG_ANSWERS, _STARTS_AMONG_ANSWERS = 0.001, 3
_FEW_COPIES = 5
# Neighbours help a small collection, and take time that grows with the square of its size.
_SMALL_COLLECTION = 3000
_OWN_WEIGHT = 0.5
_POINTS_AT_ONCE = 1024


class Centres(NamedTuple):
    """The clusters' `places`, among points that were drawn to their nearest few `anchors`."""

    places: np.ndarray
    anchors: np.ndarray
    neighbours: int

    @classmethod
    def find(
        cls,
        points: np.ndarray,
        wanted: int | None,
        neighbours: int,
        random: np.random.RandomState,
        are_short: bool,
    ) -> tuple[Self, np.ndarray]:
        """Return as many as `wanted`, or with None as many as suit them, and the points drawn."""
        placed = np.flatnonzero(points.any(axis=1))
        rows, copies = _distinct_points(points[placed])
        _check_enough(len(rows), wanted, len(points))
        varied = placed[_with_few_copies(rows, copies)]
        is_rough = are_short and len(rows) > _TRIAL_POINTS
        cost = _COST_AMONG_ANSWERS if is_rough else _COST_OF_A_CLUSTER
        with one_thread():
            count = wanted or _best_count(points[varied], len(placed), cost, random)
        anchors = points[varied if len(varied) <= _SMALL_COLLECTION else varied[:0]]
        made = cls(points[:0], anchors, min(neighbours, len(anchors) // max(12, 2 * count)))
        drawn = made.drawn(points)
        starts = _STARTS_AMONG_ANSWERS if is_rough else _STARTS
        with one_thread():
            places = _find_centres(drawn[placed[rows]], copies, count, starts, random)
        return made._replace(places=places), drawn

    def drawn(self, points: np.ndarray) -> np.ndarray:
        """Move each point towards its neighbours, which fills in what a short text leaves out."""
        if self.neighbours < 2:
            return points
        pulls = np.empty_like(points)
        for first in range(0, len(points), _POINTS_AT_ONCE):
            some = slice(first, first + _POINTS_AT_ONCE)
            likeness = points[some] @ self.anchors.T
            least = np.partition(likeness, -self.neighbours, axis=1)[:, [-self.neighbours]]
            likeness[likeness < np.maximum(least - 1e-5, 0)] = 0
            pulls[some] = likeness @ self.anchors
        return unit_rows(unit_rows(pulls) + _OWN_WEIGHT * points)

    def nearest(self, drawn: np.ndarray) -> np.ndarray:
        """Return the cluster of each point that `drawn` gave."""
        with one_thread():
            clusters = pairwise_distances_argmin(drawn, self.places)
        return np.where(drawn.any(axis=1), clusters, NO_CLUSTER)


def one_thread() -> AbstractContextManager[object]:
    """Many small steps gain nothing from threads, and on a busy machine wait long for each."""
    return _thread_pools().limit(limits=1)


_thread_pools = cache(ThreadpoolController)


def by_size(labels: np.ndarray) -> np.ndarray:
    """Return the clusters that have texts: the largest first, and among equals the earliest."""
    clusters, firsts, sizes = np.unique(
        labels[labels != NO_CLUSTER], return_index=True, return_counts=True
    )
    return clusters[np.lexsort((firsts, -sizes))]


def _check_enough(distinct: int, wanted: int | None, text_count: int) -> None:
    if not distinct:
        raise ArgumentError(
            f"there is nothing to cluster: all {text_count:,} texts are empty, hold only words "
            "that the analyzer drops, or share nothing with another text"
        )
    if wanted and distinct < wanted:
        raise ArgumentError(
            f"n_clusters is {wanted}, but only {distinct:,} of the {text_count:,} texts have terms "
            "that tell them apart; ask for fewer clusters, or for 'auto'"
        )


def _distinct_points(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows whose points differ by more than rounding, and how often each occurs."""
    factors = np.random.default_rng(0).integers(2**63, size=points.shape[1])
    scaled = points * 1000
    hashes = np.einsum("ij,j->i", np.rint(scaled, out=scaled).astype(np.int16), factors)
    _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    order = firsts.argsort()
    return firsts[order], counts[order].astype(np.float32)


def _with_few_copies(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Repeat each distinct row, but no stock answer so often that it drowns the other texts."""
    return rows.repeat(counts.clip(max=max(_FEW_COPIES, len(rows) // 10)).astype(np.intp))


def _find_centres(
    points: np.ndarray, weights: np.ndarray, count: int, starts: int, random: np.random.RandomState
) -> np.ndarray:
    """Return the best of several starts, which on many distinct points are tried on a sample."""
    chosen = random.permutation(len(points))[: max(_SEARCH_POINTS, 10 * count)]
    search = KMeans(count, n_init=max(1, min(starts, 400 // count)), random_state=random)
    centres = search.fit(points[chosen], sample_weight=weights[chosen]).cluster_centers_
    if len(chosen) == len(points):
        return centres
    return KMeans(count, init=centres).fit(points, sample_weight=weights).cluster_centers_


def _best_count(points: np.ndarray, texts: int, cost: float, random: np.random.RandomState) -> int:
    """Return the number of clusters with the best silhouette. More texts may have more."""
    sample = points[random.permutation(len(points))[:_TRIAL_POINTS]]
    rows, weights = _distinct_points(sample)
    if len(sample) < 3 or len(rows) < 2:
        return len(rows)
    most = min(MAX_AUTO_CLUSTERS, len(rows), len(sample) - 1, max(2, round(texts**0.5)))
    if most == len(rows) and np.allclose(sample[rows] @ sample[rows].T, np.eye(most), atol=1e-3):
        return most  # They share nothing, and the silhouette gives a lone text no credit for that.
    distances = euclidean_distances(sample)
    cost *= np.clip(1000 / len(sample), 1, 4) ** 0.5
    starts = int(np.clip(_TRIAL_POINTS // 2 // len(rows), _TRIAL_STARTS, _STARTS))

    @cache
    def score(count: int) -> float:
        trial = KMeans(count, n_init=starts, random_state=random)
        labels = trial.fit(sample[rows], sample_weight=weights).predict(sample)
        return round(silhouette_score(distances, labels, metric="precomputed") - cost * count, 5)

    rough = max(range(2, most + 1, 2), key=score)
    return max(range(max(2, rough - 1), min(most, rough + 1) + 1), key=score)
