"""Dates as people type them, and the period that each falls in.

>>> read_dates(["2024/4/1", "令和6年4月1日(月)", 45383, None]).astype(str).tolist()
['2024-04-01', '2024-04-01', '2024-04-01', 'NaT']
"""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.files.cells import cell_text, without_contacts
from janlp.text.inputs import plain_value

FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}

_ERAS = {
    "令和 令 r": 2018,
    "平成 平 h": 1988,
    "昭和 昭 s": 1925,
    "大正 大 t": 1911,
    "明治 明 m": 1867,
}
_YEAR_BEFORE_ERA = {name: year for names, year in _ERAS.items() for name in names.split()}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEARS = range(1868, 2200)
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_EXCEL_CENTURY_ENDS = 30
JAPAN = timezone(timedelta(hours=9))
_LONGEST = 100

_WEEKDAY = r"\([^()]{1,9}\)|[月火水木金土日]曜日?|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,]?"
_BARE_WEEKDAY = r"^(\D*\d+\D+\d+\D+\d+(?: ?日)?) ?[月火水木金土日](?:・祝)?(?= |\d|$)"
_PART_OF_DAY = "午[前後]中?|正午|早?朝|昼|夕方|深?夜|未明|[ap]m"
_TIME = re.compile(
    rf"(?:(?:,? |[t_]|(?<=日))\d\d?(?::\d\d|時).*|(?<=\d)t\d{{4,6}}(?:z|[-+][\d:]+)?"
    rf"|(?<=[\d日)]) ?(?:{_PART_OF_DAY})(?: ?\d\d?(?::\d\d|時).*)?)$"
)
_TIME_BEFORE_YEAR = re.compile(r" \d\d:\d\d:\d\d(?: [-+]\d{4}| [a-z]{3,4})?(?= \d{4}$)")
_MARK, _NAME = r" ?[-/. ] ?", rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:西暦|(?P<era>{'|'.join(_YEAR_BEFORE_ERA)})\.? ?)?(?P<year>(?(era)\d\d?|\d{{4}}))"
        rf"(?: ?年|(?:{_MARK}| ?年 ?)(?P<month>\d\d?)"
        rf"(?: ?月|(?:{_MARK}| ?月 ?){_DAY}(?: ?日|\.)?)?)?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?:(?P<day>\d\d)(?:\d{4}|\d{6})?)?(?:\.0)?",
        r"(?P<era>[rhstm])(?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<first>\d\d?){_MARK}(?P<second>\d\d?){_MARK}(?P<year>\d{{4}})",
        rf"{_NAME}[- ](?:{_DAY},? )?(?P<year>\d{{4}})",
        rf"{_DAY}[- ]{_NAME},?[- ](?P<year>\d{{4}}|\d\d)",
    )
]
_MONTH_DAY, _HOUR = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])", r"(?:[01]\d|2[0-3])"
_DIGITS = re.compile(r"(\d+)(?:\.\d+)?")
# Digits that also read as a date of another century: 210401 with a short year, 60401 with an era's,
# and a Unix time with an hour.
_OTHER_READING = re.compile(
    rf"\d\d{_MONTH_DAY}(?:{_HOUR}(?:[0-5]\d){{1,2}})?|[5-7]{_MONTH_DAY}|(?:19|20)\d\d{_MONTH_DAY}{_HOUR}"
)
_AMBIGUOUS = "is ambiguous; write it with its whole year, as 2024/4/1, 2024/4 or 令和6年4月1日"


def read_periods(dates: Iterable[Any], freq: str = "M") -> pd.PeriodIndex:
    """Return the day, week, month, quarter or year of each of `dates`, or NaT for a blank."""
    freq = FREQUENCIES.get(freq.lower(), freq.upper()) if isinstance(freq, str) else freq
    check_choice("freq", freq, list(FREQUENCIES.values()))
    return pd.DatetimeIndex(read_dates(dates, freq).astype("datetime64[s]")).to_period(freq)


def read_dates(dates: Iterable[Any], freq: str = "D") -> np.ndarray:
    """Return `dates` as days, with NaT for a blank. An error names the row.

    A time and its zone are dropped, and a Unix time gives the day in Japan. A month or year alone
    is read, as its first day, only if the periods of `freq` are that long.
    """
    if isinstance(dates, pd.Series | pd.Index | np.ndarray) and dates.dtype.kind == "M":
        return pd.DatetimeIndex(dates).tz_localize(None).to_numpy().astype("datetime64[D]")
    cells = date_cells(dates)
    numbers, typed = pd.factorize(np.array(cells, object))
    # Time stamps all differ, but their days are few.
    renumbered, days = pd.factorize(np.array(list(map(_without_time, typed)), object))
    numbers, bare = renumbered[numbers], list(map(_bare, days))
    day_first, plain_lengths, read = _is_day_first(bare), _plain_lengths(bare), []
    for number, text in enumerate(bare):
        try:
            read.append(_date(text, freq, day_first, plain_lengths))
        except ValueError as error:
            row = int((numbers == number).argmax())
            raise unreadable(row, cells[row], str(error)) from None
    return np.array(read, "datetime64[D]")[numbers]


def read_days(cell: str) -> tuple[date, date]:
    """Return the first and last day of the day, month or year in one cell, or raise ValueError."""
    text = _bare(_without_time(cell))
    if not (fields := _fields(text)) or not (first := _date(text, "Y", None, set())):
        raise ValueError("cannot be read")
    if "day" in fields or "first" in fields:
        return first, first
    month = first.month if "month" in fields or "name" in fields else 12
    return first, first.replace(month=month, day=monthrange(first.year, month)[1])


def date_cells(dates: Iterable[Any]) -> list[str]:
    """Check a column of dates, and return each as text."""
    is_column = isinstance(dates, Iterable) and not hasattr(dates, "columns")
    if not is_column or isinstance(dates, str | bytes | dict | set):
        raise ArgumentTypeError("dates must be a list or one column, with a value for each row")
    values = dates.tolist() if isinstance(dates, pd.Series) else dates
    return [each if isinstance(each, str) else cell_text(plain_value(each)) for each in values]


def unreadable(row: int, cell: str, reason: str) -> ArgumentError:
    # The digits of 2024/2/30 would be hidden as a phone number's.
    bare = _bare(_without_time(cell))
    shown = bare if _fields(bare) else without_contacts(cell)
    return ArgumentError(f"the date in row {row + 1} (dates[{row}]), {shown!r:.60}, {reason}")


def in_digits(text: str) -> str:
    """Write the kanji numerals of a date or a time as digits."""
    return re.sub("[〇一二三四五六七八九十]+", _digits, text)


def _without_time(typed: str) -> str:
    text = " ".join(normalize("NFKC", typed[:_LONGEST]).lower().split())
    return _TIME.sub("", _TIME_BEFORE_YEAR.sub("", text))


def _bare(text: str) -> str:
    """Return a date in digits and plain marks, without its weekday."""
    text = re.sub("[‐‑–—―−ー]", "-", re.sub(_WEEKDAY, " ", text)).replace("元年", "1年")
    text = re.sub(_BARE_WEEKDAY, r"\1 ", " ".join(in_digits(text).split()))
    return _without_time(text).strip(" ,'")


def _digits(kanji: re.Match[str]) -> str:
    tens, ten, ones = (
        kanji[0].translate(str.maketrans("〇一二三四五六七八九", "0123456789")).partition("十")
    )
    return f"{tens or 1}{ones or 0}" if ten else tens


def _fields(text: str) -> dict[str, str]:
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return {name: value for name, value in match.groupdict().items() if value} if match else {}


def _is_day_first(texts: list[str]) -> bool | None:
    """Tell 1/4/2024 from 4/1/2024 by the column's other dates, if they agree."""
    pairs = [(int(f["first"]), int(f["second"])) for f in map(_fields, texts) if "first" in f]
    verdicts = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return verdicts.pop() if len(verdicts) == 1 else None


def _plain_lengths(texts: list[str]) -> set[int]:
    """Return how long the column's runs of digits are that read in one way, as 202404 does.

    They tell that 201204 is a month too.
    """
    runs = (match[1] for match in map(_DIGITS.fullmatch, texts) if match)
    return {len(run) for run in runs if not _OTHER_READING.fullmatch(run)}


def _date(text: str, freq: str, day_first: bool | None, plain_lengths: set[int]) -> date | None:
    """Raise a ValueError whose message goes on from the date."""
    if not text.strip("-"):
        return None
    if number := _DIGITS.fullmatch(text):
        digits = number[1]
        if _OTHER_READING.fullmatch(digits) and len(digits) not in plain_lengths:
            raise ValueError(_AMBIGUOUS)
        if len(digits) == 5 and digits[0] in "1234567":
            return _EXCEL_DAY_ZERO + timedelta(int(digits))
        if len(digits) in (10, 13) and digits[0] in "12":  # Unix's seconds or milliseconds
            return datetime.fromtimestamp(int(digits[:10]), JAPAN).date()
        # As a number, October's 2024.10 would have become January's 2024.1.
        if re.fullmatch(r"21\d\d(\d\d)*(\.0)?|\d{4}\.1", text):
            raise ValueError(_AMBIGUOUS)
    fields = _fields(text.removesuffix(".0") if len(text) == 6 else text)
    if not fields:
        lacks_year = re.fullmatch(r"\d\d?(?:[-/.年月] ?\d\d?){1,2}[日月]?", text)
        raise ValueError(
            _AMBIGUOUS if lacks_year else "cannot be read; write it as 2024/4/1 or 令和6年4月1日"
        )
    if "first" in fields:
        first, second = fields["first"], fields["second"]
        if day_first is None and int(first) != int(second):
            raise ValueError("may have its day or its month first; write it as 2024/4/1")
        fields["day"], fields["month"] = (first, second) if day_first else (second, first)
    if "name" in fields:
        fields["month"] = str(_MONTHS.index(fields["name"]) + 1)
    if "month" not in fields and freq != "Y":
        raise ValueError("has no month, so it can only be counted by year")
    if "day" not in fields and freq in "DW":
        raise ValueError("has no day, so it can only be counted by month, quarter or year")
    year = int(fields["year"])
    if "era" in fields:
        year = year and year + _YEAR_BEFORE_ERA[fields["era"]]
    elif len(fields["year"]) == 2:  # Excel's 1-Apr-24, with Excel's century
        year += 2000 if year < _EXCEL_CENTURY_ENDS else 1900
    if year not in _YEARS:
        raise ValueError(f"is not in the years {_YEARS[0]} to {_YEARS[-1]}")
    try:
        return date(year, int(fields.get("month", 1)), int(fields.get("day", 1)))
    except ValueError:
        raise ValueError("is no day of the calendar") from None
