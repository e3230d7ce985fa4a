"""Where the centres of clusters lie, and how many there should be."""

import numpy as np

from janlp.tasks.k_means import nearest, settled, spread_centres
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
    """Return the rows whose points differ by more than rounding, and how often each occurs."""
    rounded = np.rint(points * 1000).astype(np.int16, order="C")
    rows = rounded.view(f"V{rounded.strides[0]}").ravel()
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    order = firsts.argsort()
    return firsts[order], counts[order].astype(np.float32)


def has_distinct(points: np.ndarray, count: int) -> bool:
    """Tell whether that many points differ, which the first few mostly show."""
    return any(len(distinct_points(some)[0]) >= count for some in (points[: 10 * count], points))


def find_centres(points: np.ndarray, count: int, random: np.random.RandomState) -> np.ndarray:
    """Return the best of several starts, which on many points are tried on a sample."""
    rows, weights = distinct_points(points)
    count = min(count, len(rows))
    chosen = random.permutation(len(rows))[: max(_SEARCH_POINTS, 10 * count)]
    sample = points[rows[chosen]], weights[chosen]
    starts = max(1, min(_STARTS, 400 // count))
    centres = settled(*sample, spread_centres(*sample, count, starts, random))
    return centres if len(chosen) == len(rows) else settled(points[rows], weights, centres[None])


def best_count(points: np.ndarray, random: np.random.RandomState) -> int:
    """Return the number of clusters with the best silhouette. More texts may have more."""
    sample = points[random.permutation(len(points))[:_TRIAL_POINTS]]
    rows, weights = distinct_points(sample)
    if len(sample) < 3 or len(rows) < 2:
        return len(rows)
    most = min(MAX_AUTO_CLUSTERS, len(rows), max(2, round(len(sample) ** 0.5)))
    distances = np.sqrt(np.maximum(0, 2 - 2 * sample @ sample.T))
    np.fill_diagonal(distances, 0)
    cost = _COST_OF_A_CLUSTER * np.clip(1000 / len(sample), 1, 4) ** 0.5
    distinct = sample[rows], weights
    spread = spread_centres(*distinct, most, _TRIAL_STARTS, random)
    scores = []
    for count in range(2, most + 1):
        labels = nearest(sample, settled(*distinct, spread[:, :count])[None])[:, 0]
        scores.append(_silhouette(distances, labels) - cost * count)
    return 2 + int(best(np.array(scores), 1)[0])


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """Return scikit-learn's `silhouette_score`, by one product and not point by point."""
    is_member = labels[:, None] == np.unique(labels)
    sums, sizes = distances @ is_member.astype(distances.dtype), is_member.sum(axis=0)
    if len(sizes) < 2:
        return 0
    fellows = is_member @ sizes - 1
    own = sums[is_member] / np.maximum(fellows, 1)
    other = np.where(is_member, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((fellows > 0) * (other - own) / np.maximum(own, other).clip(1e-9)))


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
