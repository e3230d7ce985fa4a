"""Dates with their times of day, for a user's own work."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from janlp.tasks.mining.dates import JAPAN, date_cells, in_digits, read_dates, read_days, unreadable

_MICROSECONDS = 10**6
_DAY = 24 * 3600
_LAST_HOUR = 30  # 25:30 is half past one, on the night of the day named
_CLOCKS = [
    re.compile(form)
    for form in (
        r"(?:\dt|^\d{8})(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?(?!\d)",
        r"(?<![\d:])(?P<hour>\d\d?)"
        r"(?::|時 ?(?P<half>半)?)(?:(?P<minute>\d\d?)(?:[:分] ?(?P<second>\d\d?(?:\.\d+)?))?)?",
    )
]
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# Not the hours 10:00-12:00.
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:T| (?!\d\d:\d\d-))\d\d:")
_DAY_NAME = re.compile(r"\([月火水木金土日](?:曜日?)?(?:・?祝)?\)|[月火水木金土日]曜日?")
_AFTER_CLOCK = re.compile(r"[分秒]? ?(?:[ap]m|午[前後])? ?(?:jst|(?:gmt|utc)?\+0?9(?::?00)?)?")
_MORNING = re.compile(r"午前|朝|未明|(?<![a-z])a\.?m\b|am(?=\d)")
_AFTERNOON = re.compile(r"午後|夕方|(?<![a-z])p\.?m\b|pm(?=\d)")


def to_dates(values: Iterable[Any]) -> pd.Series | pd.DatetimeIndex:
    """Read dates as people type them, in every form that `trends` reads.

    A time of day is kept as it is written, without its zone. A month or a year alone becomes its
    first day, and a blank becomes NaT. Anything else is an error that names its row.

    Parameters
    ----------
    values : list or column
        Texts, Excel's or Unix's numbers, or Python's and pandas's own dates, in any mix.

    Returns
    -------
    pandas.Series or pandas.DatetimeIndex
        A Series with the same index and name for a Series, as `pandas.to_datetime` gives.

    Examples
    --------
    >>> to_dates(["令和6年4月1日(月) 午後3時半", "2024/4/2"]).astype(str).tolist()
    ['2024-04-01 15:30:00', '2024-04-02 00:00:00']
    """
    if isinstance(values, pd.Series | pd.Index | np.ndarray) and values.dtype.kind == "M":
        read = pd.DatetimeIndex(values).tz_localize(None)
    else:
        cells = date_cells(values)
        days = read_dates(cells, "Y")
        times = dict.fromkeys(cells, 0)
        for cell in times:
            if (seconds := _seconds(cell)) is None:
                raise unreadable(cells.index(cell), cell, "has no such time of day")
            times[cell] = round(seconds * _MICROSECONDS)
        read = pd.DatetimeIndex(days + np.array([times[cell] for cell in cells], "timedelta64[us]"))
    return (
        pd.Series(read, values.index, name=values.name) if isinstance(values, pd.Series) else read
    )


def read_period(cell: str) -> tuple[datetime, datetime] | None:
    """Return the first and last moment of the time, day, month or year that `cell` names, if any.

    Unlike `to_dates`, it takes no cell that says more, such as a room or a zone, but ISO 8601's.

    >>> [str(moment) for moment in read_period("令和6年2月")]
    ['2024-02-01 00:00:00', '2024-02-29 23:59:59.999999']
    """
    text = in_digits(normalize("NFKC", cell).strip())
    with suppress(ValueError):
        if _ISO_DAY.fullmatch(text):  # also past the years that a survey can have
            day = datetime.fromisoformat(text)
            return day, datetime.combine(day, datetime.max.time())
        if _ISO_TIME.match(text):
            return (moment := datetime.fromisoformat(text)), moment
    try:
        first, last = (datetime.combine(day, datetime.min.time()) for day in read_days(cell))
    except ValueError:
        return None
    text = _DAY_NAME.sub("", text).strip().lower()
    if "(" in text or (seconds := _seconds(cell)) is None:
        return None
    if clock := _CLOCKS[0].search(text) or _CLOCKS[1].search(text):
        moment = first + timedelta(seconds=seconds)
        return (moment, moment) if _AFTER_CLOCK.fullmatch(text, clock.end()) else None
    is_bare = text[-1].isdigit() or text[-1] in "年月日."
    return (first, datetime.combine(last, datetime.max.time())) if is_bare else None


def _seconds(cell: str) -> float | None:
    """Return the time since midnight in a cell that `read_dates` has accepted."""
    text = in_digits(normalize("NFKC", cell).lower().strip())
    if re.fullmatch(r"\d{5}\.\d+", text):  # Excel's fraction of a day
        return round(float(text) % 1 * _DAY)
    if unix := re.fullmatch(r"(\d{10})(\d{3}|\.\d+)?(?:\.\d+)?", text):
        time = datetime.fromtimestamp(int(unix[1]), JAPAN)
        fraction = float("0." + (unix[2] or "0").lstrip("."))
        return time.hour * 3600 + time.minute * 60 + time.second + fraction
    if not (clock := _CLOCKS[0].search(text) or _CLOCKS[1].search(text)):
        return _DAY / 2 if "正午" in text else 0
    minute = 30 if clock.groupdict().get("half") else int(clock["minute"] or 0)
    hour, second = _hour(int(clock["hour"]), text[: clock.end() + 5]), float(clock["second"] or 0)
    is_real = hour < _LAST_HOUR and minute < 60 and second < 61
    return hour * 3600 + minute * 60 + second if is_real else None


def _hour(hour: int, text: str) -> int:
    """Return the hour on a clock of 24, by the words around it."""
    text = re.split("[~〜]|から", text)[0]
    if hour > 12:
        return hour
    if _MORNING.search(text):
        return hour % 12
    if _AFTERNOON.search(text):
        return hour % 12 + 12
    is_later = ("昼" in text and 0 < hour < 6) or ("夜" in text and hour >= 6)
    return hour + 12 * is_later
