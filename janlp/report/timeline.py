"""The texts' dates, in periods of a length that suits them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd

from janlp.errors import check_lengths
from janlp.report.facets import Facet
from janlp.tasks.mining.dates import read_dates, read_periods

_FEWEST_PERIODS, MOST_PERIODS = 4, 72


class Timeline:
    """`dates` has one for each text, and `filled` flags the texts that are not blank."""

    def __init__(
        self, dates: Iterable[Any], filled: np.ndarray, freq: str | None, words: dict[str, str]
    ) -> None:
        dates = list(dates) if isinstance(dates, Iterator) else dates  # It is read twice.
        self.days = read_dates(dates, "Y")
        check_lengths("texts and dates", len(filled), len(self.days))
        counted = np.where(filled, self.days, np.datetime64("NaT", "D"))
        known = np.unique(counted[~np.isnat(counted)])
        self.unit: Literal["Y", "M", "D"] = "D"
        """How exact the dates are. A month or a year alone was read as its first day."""
        for unit in ("M", "Y"):
            if len(known) and (known == known.astype(f"datetime64[{unit}]")).all():
                self.unit = unit
        column = read_periods(dates, freq or _fitting_freq(known, self.unit))
        self.periods, periods = _periods(column.where(filled), words)
        self.places = periods.asi8 - periods.asi8[:1]
        """Each period's distance from the first. Periods without a text leave gaps."""
        self.span = self.written(known[[0, -1]]) if len(known) else []
        self.compared = _periods(read_periods(counted, self.unit), words)
        """Changes are tested on the dates themselves. A period of which the texts cover only a part
        would bring the season back."""

    def written(self, days: np.ndarray) -> list[str]:
        """Return `days` as 2024/04/01, and as exactly as they were given. A blank is ""."""
        texts = np.datetime_as_string(days, self.unit).tolist()
        return ["" if text == "NaT" else text.replace("-", "/") for text in texts]


def _periods(column: pd.PeriodIndex, words: dict[str, str]) -> tuple[Facet, pd.PeriodIndex]:
    codes, periods = column.factorize(sort=True)
    days = zip(periods.asfreq("D", "start"), periods.asfreq("D", "end"), strict=True)
    name = words[f"period_{column.freqstr[0]}"].format
    names = [name(day.year, day.month, day.day, last.month) for day, last in days]
    return Facet.of(words["periods_scope"], names, codes), periods


def _fitting_freq(days: np.ndarray, unit: str) -> str:
    """Months, unless the different `days` would fill too few or too many of them."""
    sizes = {freq: read_periods(days, freq).nunique() for freq in "WMQ"}
    if unit == "Y" or sizes["Q"] > MOST_PERIODS:
        return "Y"
    if sizes["M"] > MOST_PERIODS:
        return "Q"
    if unit == "M" or sizes["M"] >= _FEWEST_PERIODS:
        return "M"
    return "W" if sizes["W"] >= _FEWEST_PERIODS else "D"
