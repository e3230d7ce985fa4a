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
    cuts: int
    """How many cuts were tried."""
    same_months: bool


def changes_in(periods: pd.PeriodIndex, counts: np.ndarray, totals: np.ndarray) -> Changes:
    """Compare the last years with the same months before or, if there are none, two halves.

    `counts` and `totals` are rows by `periods`, which are in order. The score is that of Cochran,
    Mantel and Haenszel, with a stratum for each month of the year.
    """
    volumes = totals.max(axis=0, initial=0)
    parts = list(_by_years(periods, volumes))
    # A quarter or a year may have only some of its months.
    same_months = bool(parts) and periods.freqstr[0] not in "QY"
    parts = parts or [_halves(volumes)]
    found = [_compared(counts, totals, earlier, later) for earlier, later in parts]
    scores, is_testable, hits, sizes = map(np.stack, zip(*found, strict=True))
    chosen = np.lexsort((np.abs(scores), is_testable), axis=0)[-1]
    since = np.array([later.any(axis=1).argmax() if later.any() else 0 for _, later in parts])
    own = chosen, np.arange(len(counts))
    return Changes(
        scores[own], is_testable[own], hits[own], sizes[own], since[chosen], len(parts), same_months
    )


def _by_years(periods: pd.PeriodIndex, volumes: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield the earlier and the later part, as periods by months, for each year back."""
    if not len(periods):
        return
    days = periods.asfreq("D", "start")
    months = (days.month.to_numpy()[:, None] == np.arange(1, 13)).astype(np.int64)
    places = (days.year * 10_000 + days.month * 100 + days.day).to_numpy()
    ages = (places[-1] - places) // 10_000
    for age in np.unique(ages)[1:]:
        earlier, later = months * (ages >= age)[:, None], months * (ages < age)[:, None]
        in_both = earlier.any(axis=0) & later.any(axis=0)
        if (volumes @ months)[in_both].sum() >= _LEAST_MATCHED * volumes.sum():
            yield earlier[:, in_both], later[:, in_both]


def _halves(volumes: np.ndarray) -> tuple[np.ndarray, ...]:
    """With one period, or none, the later part is empty and nothing changes."""
    so_far = volumes.cumsum()
    cut = 1 + np.abs(so_far[:-1] - so_far[-1] / 2).argmin() if len(volumes) > 1 else 1
    later = (np.arange(len(volumes)) >= cut).astype(np.int64)[:, None]
    return 1 - later, later


def _compared(
    counts: np.ndarray, totals: np.ndarray, earlier: np.ndarray, later: np.ndarray
) -> tuple[np.ndarray, ...]:
    hits, sizes = (np.stack([grid @ earlier, grid @ later], axis=1) for grid in (counts, totals))
    everyone = sizes.sum(axis=1)
    overall = np.nan_to_num(ratio(hits.sum(axis=1), everyone))
    expected = overall[:, None] * sizes
    variance = expected[:, 1] * (1 - overall) * np.nan_to_num(ratio(sizes[:, 0], everyone))
    excess = (hits[:, 1] - expected[:, 1]).sum(axis=1)
    scores = np.nan_to_num(ratio(excess, np.sqrt(variance.sum(axis=1)))).round(9)
    is_testable = expected.sum(axis=2).min(axis=1) >= _LEAST_EXPECTED
    return scores, is_testable, hits.sum(axis=2), sizes.sum(axis=2)
