"""Picking the highest scores, with ties settled the same way on every run."""

import numpy as np


def best(scores: np.ndarray, k: int | None) -> np.ndarray:
    """Return the indices of the `k` highest scores, highest first. The earlier wins a tie."""
    if k is None or k >= len(scores):
        return np.argsort(-scores, kind="stable")
    contenders = (scores >= np.partition(scores, -k)[-k]).nonzero()[0]
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def best_of_each(groups: np.ndarray, scores: np.ndarray, k: int | None) -> np.ndarray:
    """Like `best`, within each group, and with the groups in rising order."""
    order = np.lexsort((-scores, groups))
    if k is None:
        return order
    ordered = groups[order]
    is_kept = np.ones(len(order), bool)
    is_kept[k:] = ordered[k:] != ordered[:-k]
    return order[is_kept]
