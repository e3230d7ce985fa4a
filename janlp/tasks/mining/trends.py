"""Terms or codes over time, and those that rise and fall most."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, check_lengths
from janlp.features.arguments import check_count
from janlp.features.ranking import best
from janlp.tasks.mining.changes import changes_in
from janlp.tasks.mining.crosstabs import ratio
from janlp.tasks.mining.dates import read_periods
from janlp.tasks.mining.mentions import mentions_in
from janlp.tasks.mining.old_tables import upgraded
from janlp.terms.analyzer import Analyzer

_LEVEL = 0.05


def trends(
    texts_or_codes: Any,
    dates: Iterable[Any],
    *,
    freq: str = "M",
    k: int | None = 1000,
    terms: Iterable[str] | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count, in each period, the texts that have each term or code.

    Parameters
    ----------
    texts_or_codes : iterable of str, or DataFrame
        Texts, a table from `themes`, or columns of booleans such as those from `apply_codes`.
    dates : iterable
        Each text's date: a date or time, Excel's number, or text such as 2024/4/1, 2024年4月1日 or
        令和6年4月1日. A row whose text or date is missing or blank is left out.
    freq : {"D", "W", "M", "Q", "Y"}
        By day, week (from Monday), month, quarter or year. Those words work too.
    k : int or None
        How many terms or themes, from the one that the most texts use. Codes are all counted.
    terms : list of str, optional
        Count these terms, in any spelling, and no others.
    analyzer, n_jobs
        As in `frequencies`.

    Returns
    -------
    DataFrame
        `period` (a pandas Period), `term` (or the code), `texts`, their `share`, and `total`
        (the period's texts). Each term has a row for every period that has a text.
        `attrs["totals"]` maps each period, as a str, to its number of texts.

    Examples
    --------
    >>> dates = ["2024/1/5", "2024年1月9日", "R6.7.1"]
    >>> table = trends(["カニ", "蟹と海", "海"], dates, terms=["海"])
    >>> table.astype({"period": str}).values.tolist()
    [['2024-01', '海', 1, 0.5, 2], ['2024-07', '海', 1, 1.0, 1]]
    """
    column = read_periods(dates, freq)
    mentions = mentions_in(
        texts_or_codes, len(column), k=k, terms=terms, analyzer=analyzer, n_jobs=n_jobs
    )
    check_lengths("texts and dates", len(mentions.is_blank), len(column))
    numbers, periods = column.where(~mentions.is_blank).factorize(sort=True)
    counts = mentions.count_by(numbers, len(periods))
    totals = mentions.totals_by(numbers, len(periods))
    table = pd.DataFrame(
        {
            "period": periods.take(np.tile(np.arange(len(periods)), len(counts))),
            "term": mentions.names.repeat(len(periods)),
            "texts": counts.ravel(),
            "share": ratio(counts, totals).ravel(),
            "total": totals.ravel(),
        }
    )
    sizes = np.bincount(numbers[numbers >= 0]).tolist()
    table.attrs["totals"] = dict(zip(map(str, periods), sizes, strict=True))
    return table


def trend_changes(table: pd.DataFrame, *, k: int | None = 10) -> pd.DataFrame:
    """Find the terms that rise and fall most, from the earlier periods to the later ones.

    Over more than a year, the last years are compared with the same months before them, so that a
    season is no change. Otherwise the periods are cut in two where that best halves the texts.

    Parameters
    ----------
    table : DataFrame
        From `trends`. To compare two chosen periods, keep only their rows.
    k : int or None
        How many terms to return for each direction.

    Returns
    -------
    DataFrame
        `direction` ("rising", then "falling"), `term`, `score` (the adjusted residual of the later
        part), `significant` (at 5%, allowing for the number of terms), `earlier_texts`,
        `earlier_share`, `later_texts`, `later_share`, `since` (the first later period), and
        `same_months` (if False, the change may be only the season).

    Examples
    --------
    >>> table = trends(["雪の宿", "海の宿"], ["2024/1/5", "2024/7/1"])
    >>> trend_changes(table)[["direction", "term"]].values.tolist()
    [['rising', '海'], ['falling', '雪']]
    """
    check_count("k", k, optional=True)
    terms, periods, counts, totals = trend_grid(table)
    found = changes_in(periods, counts, totals)
    rising, falling = np.flatnonzero(found.scores > 0), np.flatnonzero(found.scores < 0)
    strength = np.abs(found.scores)
    kept = np.concatenate([rising[best(strength[rising], k)], falling[best(strength[falling], k)]])
    halves, sizes = found.counts[kept], found.totals[kept]
    least_score = NormalDist().inv_cdf(1 - _LEVEL / 2 / max(len(terms) * found.cuts, 1))
    return pd.DataFrame(
        {
            "direction": np.where(found.scores[kept] > 0, "rising", "falling").astype(object),
            "term": terms[kept],
            "score": found.scores[kept],
            "significant": (strength[kept] > least_score) & found.is_testable[kept],
            "earlier_texts": halves[:, 0],
            "earlier_share": halves[:, 0] / sizes[:, 0],
            "later_texts": halves[:, 1],
            "later_share": halves[:, 1] / sizes[:, 1],
            "since": periods.take(found.since[kept]),
            "same_months": np.full(len(kept), found.same_months),
        }
    )


def trend_grid(table: pd.DataFrame) -> tuple[np.ndarray, pd.PeriodIndex, np.ndarray, np.ndarray]:
    """Return a `trends` table's terms and periods, and its texts and totals by both."""
    needed = {"period", "term", "texts", "total"}
    if not (isinstance(table, pd.DataFrame) and needed <= set(table := upgraded(table))):
        raise ArgumentError(
            "table must come from trends(), with the columns period, term, texts and total"
        )
    rows, terms = pd.factorize(table["term"])
    columns, periods = _periods(table["period"]).factorize(sort=True)
    if len(table) != len(terms) * len(periods) or table.duplicated(["period", "term"]).any():
        raise ArgumentError("table must hold the same periods for each term, each once")
    counts, totals = np.zeros((2, len(terms), len(periods)), np.int64)
    counts[rows, columns], totals[rows, columns] = table["texts"], table["total"]
    return terms.to_numpy(object), periods, counts, totals


def _periods(column: pd.Series) -> pd.PeriodIndex:
    """Read them also as text, as a table has them that was written to a file."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return pd.PeriodIndex(column)
    numbers, written = pd.factorize(column.astype(str), use_na_sentinel=False)
    try:
        periods = [
            pd.Period(text[:10], "W") if "/" in text[10:] else pd.Period(text) for text in written
        ]
        return pd.PeriodIndex(periods).take(numbers)
    except (TypeError, ValueError):
        raise ArgumentError("table must hold periods of one length, as from trends()") from None
