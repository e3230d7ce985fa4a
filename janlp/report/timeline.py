"""The texts' dates, in periods of a length that suits them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError
from janlp.plot.groups import Groups
from janlp.tasks.mining.dates import read_dates, read_periods
from janlp.tasks.mining.trends import trend_changes, trend_grid, trends

_FEWEST_PERIODS, _MOST_PERIODS = 4, 72


class Timeline:
    """`dates` has one for each text, and `filled` flags the texts that are not blank."""

    def __init__(
        self, dates: Iterable[Any], filled: np.ndarray, freq: str | None, words: dict[str, str]
    ) -> None:
        dates = list(dates) if isinstance(dates, Iterator) else dates  # It is read twice.
        self.days = read_dates(dates, "Y")
        if len(self.days) != len(filled):
            raise ArgumentError(
                f"texts and dates must be of one length; got {len(filled):,} and {len(self.days):,}"
            )
        self._counted = np.where(filled, self.days, np.datetime64("NaT", "D"))
        known = np.unique(self._counted[~np.isnat(self._counted)])
        self.unit: Literal["Y", "M", "D"] = "D"
        """How exact the dates are. A month or a year alone was read as its first day."""
        for unit in ("M", "Y"):
            if len(known) and (known == known.astype(f"datetime64[{unit}]")).all():
                self.unit = unit
        column = read_periods(dates, freq or _fitting_freq(known, self.unit))
        self._freq = column.freqstr[0]
        codes, periods = column.where(filled).factorize(sort=True)
        self.periods = Groups(codes, [self._name(period, words) for period in periods])
        self.places = periods.asi8 - periods.asi8[:1]
        """Each period's distance from the first. Periods without a text leave gaps."""
        self.span = self.written(known[[0, -1]]) if len(known) else []
        self._names = dict(zip(periods, self.periods.names, strict=True))

    def written(self, days: np.ndarray) -> list[str]:
        """Return `days` as 2024/04/01, and as exactly as they were given. A blank is ""."""
        texts = np.datetime_as_string(days, self.unit).tolist()
        return ["" if text == "NaT" else text.replace("-", "/") for text in texts]

    def counts(self, codes: pd.DataFrame) -> pd.DataFrame:
        """Return how many texts have each of `codes` (rows) in each period (columns)."""
        return _grid(self._trends(codes))

    def changes(self, texts: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the terms of `texts` that clearly rise or fall, and their `counts`."""
        table = self._trends(texts)
        changes = trend_changes(table, k=None)
        changes = changes[changes["significant"]]
        changes = changes.assign(since=[self._names[period] for period in changes["since"]])
        return changes, _grid(table).loc[changes["term"]]

    def _trends(self, texts_or_codes: Any) -> pd.DataFrame:
        return trends(texts_or_codes, self._counted, freq=self._freq)

    def _name(self, period: pd.Period, words: dict[str, str]) -> str:
        day, last = period.asfreq("D", "start"), period.asfreq("D", "end")
        return words[f"period_{self._freq}"].format(day.year, day.month, day.day, last.month)


def _grid(table: pd.DataFrame) -> pd.DataFrame:
    terms, _, counts, _ = trend_grid(table)
    return pd.DataFrame(counts, terms)


def _fitting_freq(days: np.ndarray, unit: str) -> str:
    """Months, unless the different `days` would fill too few or too many of them."""
    sizes = {freq: read_periods(days, freq).nunique() for freq in "WMQ"}
    if unit == "Y" or sizes["Q"] > _MOST_PERIODS:
        return "Y"
    if sizes["M"] > _MOST_PERIODS:
        return "Q"
    if unit == "M" or sizes["M"] >= _FEWEST_PERIODS:
        return "M"
    return "W" if sizes["W"] >= _FEWEST_PERIODS else "D"
