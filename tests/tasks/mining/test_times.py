from datetime import UTC, date, datetime

import pandas as pd
import pytest

from janlp import to_dates
from janlp.errors import ArgumentError, ArgumentTypeError


@pytest.mark.parametrize(
    ("value", "time"),
    [
        ("R6.4.1", "00:00"),
        ("２０２４／４／１　１５：０５", "15:05"),
        ("2024/04/01 午後3:05:09 GMT+9", "15:05:09"),
        ("2024/04/01 午前12:05", "00:05"),
        ("2024/04/01 12:05 PM", "12:05"),
        ("2024/04/01 3:05pm", "15:05"),
        ("令和六年四月一日 十五時三十分", "15:30"),
        ("2024年4月1日(月)夜8時半", "20:30"),
        ("2024年4月1日 深夜2時", "02:00"),
        ("2024年4月1日 正午", "12:00"),
        ("2024年4月1日 午後", "00:00"),
        ("2024/4/1 10:00〜午後3:00", "10:00"),
        ("2024/3/31 25:30", "01:30"),
        ("2024-04-01T09:00:00.25+09:00", "09:00:00.25"),
        ("20240401T0930+09:00", "09:30"),
        ("20240401093015", "09:30:15"),
        ("Mon Apr 01 10:00:00 +0900 2024", "10:00"),
        ("2024年4月", "00:00"),
        (20240401, "00:00"),
        (45383.75, "18:00"),
        (1711929600, "09:00"),
        (1711929600250, "09:00:00.25"),
        (date(2024, 4, 1), "00:00"),
        (datetime(2024, 4, 1, 23, 59, 1, 5, UTC), "23:59:01.000005"),
    ],
)
def test_the_time_of_day_is_kept(value, time):
    assert to_dates([value]).tolist() == [pd.Timestamp(f"2024-04-01 {time}")]


def test_a_series_keeps_its_index_and_name():
    dates = to_dates(pd.Series(["2024/4/1", None, "-"], index=["a", "b", "a"], name="日付"))
    assert (dates.name, dates.index.tolist()) == ("日付", ["a", "b", "a"])
    assert dates.dt.day.fillna(0).tolist() == [1, 0, 0]


def test_datetimes_lose_only_their_zone():
    stamps = pd.Series(pd.to_datetime(["2024-04-01 09:00+09:00"]), index=[5])
    assert to_dates(stamps).to_dict() == {5: pd.Timestamp("2024-04-01 09:00")}


def test_a_generator_and_an_empty_list():
    assert to_dates(iter(["2024/4/1 9:00"])).hour.tolist() == [9]
    assert to_dates([]).empty


@pytest.mark.parametrize("value", ["4/1", "2024/2/30", "2024/4/1 9:75", "2024/4/1 45:00"])
def test_an_error_names_the_row(value):
    with pytest.raises(ArgumentError, match="row 2"):
        to_dates(["2024/4/1", value])


def test_one_date_is_no_column():
    with pytest.raises(ArgumentTypeError, match="a list or one column"):
        to_dates("2024/4/1")
