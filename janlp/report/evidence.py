"""Which differences a report may state.

It compares thousands of things, so by chance alone some would always stand out. Each comparison has
Fisher's exact test, and each of the four families of them (subjects and terms, by group and over
time) is adjusted as Benjamini and Hochberg do, with more of the allowance for what more people say.
If nothing truly differs, at most one report in ten then states anything.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr
from scipy.stats import false_discovery_control, hypergeom

from janlp.report.facets import Facet
from janlp.tasks.mining.changes import Changes, changes_in
from janlp.tasks.mining.crosstabs import adjusted_residuals, ratio

FEWEST_TEXTS = 5
"""No finding rests on fewer."""
_LEVEL = 0.025
_COMMON = 0.05  # the share from which a subject has the full weight
_HOPELESS = 2  # standard errors, within which the exact test is not worth its time


class Comparison(NamedTuple):
    """Some subjects or terms (rows) in the largest groups of a facet (columns)."""

    facet: Facet
    groups: list[int]
    tables: "Tables"
    signs: np.ndarray
    """1 where a group surely has more than the others, -1 where less, and otherwise 0."""


def by_group(
    marks: Any, facets: Sequence[Facet], voices: Sequence[Facet], most: int
) -> list[Comparison]:
    """Compare the columns of `marks` across the `most` largest groups of each of `facets`.

    The counts are of all texts, and the test is of those that are left in `voices`.
    """
    shown = [facet.largest(most) for facet in facets]
    tested = [_tables(marks, *each) for each in zip(voices, shown, strict=True)]
    return [
        Comparison(facet, groups, _tables(marks, facet, groups), signs)
        for facet, groups, signs in zip(facets, shown, _signs(tested), strict=True)
    ]


def over_time(marks: Any, voices: Facet, periods: pd.PeriodIndex) -> tuple[Changes, np.ndarray]:
    """Return how the columns of `marks` change, and 1 or -1 for each that surely rises or falls.

    A change must hold both month for month and in the plain shares, which are what a reader sees.
    """
    counts = voices.count(marks)
    found = changes_in(periods, counts, np.broadcast_to(voices.sizes, counts.shape))
    sums = (each.sum(axis=1) for each in (found.counts, found.totals))
    table = Tables(found.counts[:, 1], found.totals[:, 1], *sums)
    chances = np.maximum(table.chances(), 2 * ndtr(-np.abs(found.scores))) * found.cuts
    signs = np.sign(found.scores).astype(int)
    chances[signs != np.sign(table.residuals())] = 1
    is_sure, is_tested = np.zeros(len(signs), bool), table.all_counts >= FEWEST_TEXTS
    is_sure[is_tested] = _are_sure(chances[is_tested], table.weights()[is_tested])
    return found, signs * is_sure


class Tables(NamedTuple):
    """Two-by-two tables: `counts` of `sizes` texts, within `all_counts` of `all_sizes`."""

    counts: np.ndarray
    sizes: np.ndarray
    all_counts: np.ndarray
    all_sizes: np.ndarray

    def shares(self) -> np.ndarray:
        return ratio(self.counts, self.sizes)

    def other_shares(self) -> np.ndarray:
        return ratio(self.all_counts - self.counts, self.all_sizes - self.sizes)

    def residuals(self) -> np.ndarray:
        return adjusted_residuals(self.counts, self.sizes, (self.all_counts, self.all_sizes))

    def weights(self) -> np.ndarray:
        """They depend on the margins alone, so they do not favour a cell for its result."""
        return np.minimum(ratio(self.all_counts, self.all_sizes), _COMMON)

    def chances(self) -> np.ndarray:
        """Return twice the chance of a count as far out on its side, or 1 for a tiny one."""
        residuals, chances = self.residuals(), np.ones(self.counts.shape)
        is_above = (residuals > _HOPELESS) & (self.counts >= FEWEST_TEXTS)
        for own, tail in (is_above, _at_least), (residuals < -_HOPELESS, hypergeom.cdf):
            cells = np.column_stack([each[own] for each in self])
            distinct, places = np.unique(cells, axis=0, return_inverse=True)
            counts, sizes, all_counts, all_sizes = distinct.T
            chances[own] = 2 * tail(counts, all_sizes, all_counts, sizes)[places.ravel()]
        return chances


def _at_least(counts: np.ndarray, *shape: np.ndarray) -> np.ndarray:
    return hypergeom.sf(counts - 1, *shape)


def _tables(marks: Any, facet: Facet, groups: list[int]) -> Tables:
    is_grouped = (facet.choices > 0).astype(np.int64)
    counts = (marks.T @ facet.members[:, groups]).toarray()
    overall = (marks.T @ is_grouped)[:, None], is_grouped.sum()
    return Tables(*np.broadcast_arrays(counts, facet.sizes[groups], *overall))


def _signs(family: list[Tables]) -> list[np.ndarray]:
    tested = [np.minimum(each.all_counts, each.sizes) >= FEWEST_TEXTS for each in family]
    chances = [each.chances()[own] for each, own in zip(family, tested, strict=True)]
    weights = [each.weights()[own] for each, own in zip(family, tested, strict=True)]
    are_sure = _are_sure(np.concatenate([[], *chances]), np.concatenate([[], *weights]))
    signs = [np.zeros(own.shape, np.int8) for own in tested]
    for table, own, sign in zip(family, tested, signs, strict=True):
        is_sure, are_sure = np.split(are_sure, [own.sum()])
        sign[own] = np.where(is_sure, np.sign(table.residuals()[own]), 0)
    return signs


def _are_sure(chances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weighted = chances * weights.sum() / (weights * len(weights))
    return false_discovery_control(np.minimum(weighted, 1)) <= _LEVEL
