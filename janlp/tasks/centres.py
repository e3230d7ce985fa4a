"""k-means on unit vectors: where the centres lie, and how many there should be."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from janlp.tasks.ranking import best
from janlp.tasks.unit_vectors import unit_rows

MAX_AUTO_CLUSTERS = 20

_STARTS, _TRIAL_STARTS = 20, 3
_SEARCH_POINTS, _TRIAL_POINTS = 5000, 1500
# On texts the silhouette creeps up with every further cluster, so each has to earn this much,
# and up to twice as much among few texts, where it creeps faster.
_COST_OF_A_CLUSTER = 0.004
_OWN_WEIGHT = 0.5


def distinct_points(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the points that differ by more than rounding, and how often each occurs."""
    rounded = np.ascontiguousarray(points.round(3) + 0.0)  # -0.0 has other bytes than 0.0
    rows = rounded.view(f"V{rounded.strides[0]}").ravel()
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    order = firsts.argsort()
    return points[firsts[order]], counts[order]


def find_centres(points: np.ndarray, count: int, random: np.random.RandomState) -> np.ndarray:
    """Return the best of several starts, which on many points are tried on a sample."""
    points, weights = distinct_points(points)
    count = min(count, len(points))
    sample = random.permutation(len(points))[: max(_SEARCH_POINTS, 10 * count)]
    means = KMeans(count, n_init=max(1, min(_STARTS, 400 // count)), random_state=random)
    means.fit(points[sample], sample_weight=weights[sample])
    if len(sample) < len(points):
        means = KMeans(count, init=means.cluster_centers_, n_init=1)
        means.fit(points, sample_weight=weights)
    return means.cluster_centers_


def best_count(points: np.ndarray, random: np.random.RandomState) -> int:
    """Return the number of clusters with the best silhouette. More texts may have more."""
    sample = points[random.permutation(len(points))[:_TRIAL_POINTS]]
    distinct, weights = distinct_points(sample)
    if len(sample) < 3 or len(distinct) < 2:
        return len(distinct)
    most = min(MAX_AUTO_CLUSTERS, len(distinct), max(2, round(len(sample) ** 0.5)))
    distances = np.sqrt(np.maximum(0, 2 - 2 * sample @ sample.T))
    np.fill_diagonal(distances, 0)
    cost = _COST_OF_A_CLUSTER * np.clip(1000 / len(sample), 1, 4) ** 0.5
    scores = []
    for count in range(2, most + 1):
        means = KMeans(count, n_init=_TRIAL_STARTS, random_state=random)
        labels = means.fit(distinct, sample_weight=weights).predict(sample)
        silhouette = silhouette_score(distances, labels, metric="precomputed")
        scores.append(silhouette - cost * count)
    return 2 + int(best(np.array(scores), 1)[0])


def drawn_to_neighbours(points: np.ndarray, anchors: np.ndarray, neighbours: int) -> np.ndarray:
    """Move each point towards its nearest anchors, which fills in what a short text leaves out."""
    if neighbours < 2:
        return points
    pulls = np.empty_like(points)
    for first in range(0, len(points), 1024):
        likeness = points[first : first + 1024] @ anchors.T
        least = np.partition(likeness, -neighbours, axis=1)[:, [-neighbours]]
        likeness[likeness < np.maximum(least - 1e-5, 0)] = 0
        pulls[first : first + 1024] = likeness @ anchors
    return unit_rows(unit_rows(pulls) + _OWN_WEIGHT * points)
