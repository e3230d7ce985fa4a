"""Comparing later periods with earlier ones, so that a season is not taken for a trend."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from janlp.tasks.mining.crosstabs import ratio

_LEAST_EXPECTED = 5
# A few days of overlap, in 13 months of texts, would leave nearly all of them uncompared.
_LEAST_MATCHED = 0.25


class Changes(NamedTuple):
    """For each row of counts, the cut in time at which it changes most clearly."""

    scores: np.ndarray
    """By how many standard errors the later part has more than its seasons would give."""
    is_testable: np.ndarray
    counts: np.ndarray
    """Rows by the earlier and the later part."""
    totals: np.ndarray
    since: np.ndarray
    """The place of the later part's first period."""
    months: np.ndarray
    """Rows by the twelve months: those of which both parts have some."""
    cuts: int
    """How many cuts were tried."""
    same_months: bool


def changes_in(periods: pd.PeriodIndex, counts: np.ndarray, totals: np.ndarray) -> Changes:
    """Compare the last years with the same months before or, if there are none, two halves.

    `counts` and `totals` are rows by `periods`, which are in order. The score is that of Cochran,
    Mantel and Haenszel, with a stratum for each month of the year.
    """
    volumes = totals.max(axis=0, initial=0)
    days = periods.asfreq("D", "start")
    dates = (days.year * 10_000 + days.month * 100 + days.day).to_numpy()
    parts = list(_by_years(dates, volumes))
    # A quarter or a year may have only some of its months.
    same_months = bool(parts) and periods.freqstr[0] not in "QY"
    parts = parts or [_halves(volumes)]
    found = [_compared(counts, totals, *part) for part in parts]
    scores, is_testable, hits, sizes = map(np.stack, zip(*found, strict=True))
    chosen = np.lexsort((np.abs(scores), is_testable), axis=0)[-1]
    since = np.array(
        [np.append(np.flatnonzero(later & (strata >= 0)), 0)[0] for strata, later in parts]
    )
    months = np.array([np.isin(range(1, 13), days.month[strata >= 0]) for strata, _ in parts])
    own = chosen, np.arange(len(counts))
    figures = scores[own], is_testable[own], hits[own], sizes[own]
    return Changes(*figures, since[chosen], months[chosen], len(parts), same_months)


def _by_years(dates: np.ndarray, volumes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each year back, each period's stratum or -1, and whether it is in the later part.

    `dates` are numbers such as 20240401.
    """
    if not len(dates):
        return
    # The months in which the texts begin and end are cut there, or half of one December would be
    # compared with the whole of another.
    edges = np.unique([*range(101, 1300, 100), dates[0] % 10_000, dates[-1] % 10_000 + 1])
    strata, ages = edges.searchsorted(dates % 10_000, "right"), (dates[-1] - dates) // 10_000
    for age in np.unique(ages)[1:]:
        is_later = ages < age
        in_both = np.isin(strata, np.intersect1d(strata[is_later], strata[~is_later]))
        if volumes[in_both].sum() >= _LEAST_MATCHED * volumes.sum():
            yield np.where(in_both, strata, -1), is_later


def _halves(volumes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With one period, or none, the later part is empty and nothing changes."""
    so_far = volumes.cumsum()
    cut = 1 + np.abs(so_far[:-1] - so_far[-1] / 2).argmin() if len(volumes) > 1 else 1
    return np.zeros(len(volumes), np.int64), np.arange(len(volumes)) >= cut


def _compared(
    counts: np.ndarray, totals: np.ndarray, strata: np.ndarray, is_later: np.ndarray
) -> tuple[np.ndarray, ...]:
    # As floats, which NumPy multiplies many times faster.
    members = (strata[:, None] == np.arange(strata.max(initial=0) + 1)).astype(float)
    parts = members * ~is_later[:, None], members * is_later[:, None]
    hits, sizes = (
        np.stack([grid @ part for part in parts], axis=1).astype(np.int64)
        for grid in (counts.astype(float), totals.astype(float))
    )
    everyone = sizes.sum(axis=1)
    overall = np.nan_to_num(ratio(hits.sum(axis=1), everyone))
    expected = overall[:, None] * sizes
    variance = expected[:, 1] * (1 - overall) * np.nan_to_num(ratio(sizes[:, 0], everyone))
    excess = (hits[:, 1] - expected[:, 1]).sum(axis=1)
    scores = np.nan_to_num(ratio(excess, np.sqrt(variance.sum(axis=1)))).round(9)
    is_testable = expected.sum(axis=2).min(axis=1) >= _LEAST_EXPECTED
    return scores, is_testable, hits.sum(axis=2), sizes.sum(axis=2)
