"""A `cooccurrence` table as numbered terms, edges and communities. Needs no extra."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Network(NamedTuple):
    """Edge i joins the terms numbered `edges[i]`."""

    terms: list[str]
    prominence: np.ndarray
    """For each term, from 0 for the rarest to 1 for the most frequent."""
    communities: np.ndarray
    """For each term, from 0 for the largest community."""
    edges: np.ndarray
    strengths: np.ndarray
    """For each edge, from 0 for the weakest to 1 for the strongest."""


def network_of(pairs: pd.DataFrame) -> Network:
    ends, terms = pd.factorize(pairs[["source", "target"]].to_numpy(object).ravel())
    edges = ends.reshape(-1, 2)
    counts = np.ones(len(terms))
    counts[ends] = pairs[["source_count", "target_count"]].to_numpy(float).ravel()
    strengths = _spread(pairs["score"].to_numpy(float))
    communities = find_communities(len(terms), edges, 1 + strengths)
    return Network(list(map(str, terms)), _spread(np.sqrt(counts)), communities, edges, strengths)


def _spread(values: np.ndarray) -> np.ndarray:
    span = np.ptp(values)
    return (values - values.min()) / span if span else np.full(len(values), 0.5)


def find_communities(size: int, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Merge communities for as long as modularity rises, as Clauset, Newman and Moore do.

    >>> edges = np.array([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)])
    >>> find_communities(6, edges, np.ones(7)).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    shares = np.zeros((size, size))
    np.add.at(shares, tuple(edges.T), weights / (2 * weights.sum()))
    shares += shares.T
    owners = np.arange(size)
    while True:
        totals = shares.sum(axis=1)
        gains = np.triu(shares - np.outer(totals, totals), 1)
        kept, merged = divmod(int(gains.argmax()), size)
        if gains[kept, merged] <= 0:
            break
        for side in shares, shares.T:
            side[kept] += side[merged]
            side[merged] = 0
        owners[owners == merged] = kept
    return np.argsort(-np.bincount(owners), kind="stable").argsort()[owners]
