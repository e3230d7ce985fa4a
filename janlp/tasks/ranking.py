"""Checking how many results are wanted, and picking the best."""

from numbers import Integral

import numpy as np

from janlp.errors import ArgumentError


def check_count(argument: str, value: object, *, optional: bool = False, least: int = 1) -> None:
    """Raise unless `value` is a whole number from `least` up or, if `optional`, None."""
    if optional and value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        valid = f"a whole number from {least} up{', or None for all' if optional else ''}"
        raise ArgumentError(f"{argument} must be {valid}; got {value!r}")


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
    return order[np.arange(len(order)) - ordered.searchsorted(ordered) < k]
