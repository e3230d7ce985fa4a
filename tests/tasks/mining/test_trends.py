from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from janlp import apply_codes, trend_changes, trends
from janlp.errors import ArgumentError, ArgumentTypeError


def periods(dates, freq="D"):
    return trends(["猫"] * len(dates), dates, freq=freq)["period"].astype(str).tolist()


@pytest.mark.parametrize(
    "typed",
    [
        *("2024/4/1", "2024-04-01", "2024.4.1", "２０２４／４／１", " 2024/ 4/ 1 ", "20240401"),
        *("2024年4月1日", "2024 年 4 月 1 日", "2024年04月01日（月）", "2024年4月1日月曜日"),
        *("令和6年4月1日", "令和六年四月一日", "R6.4.1", "r06/04/01", "㋿6年4月1日", "R6年4月1日"),
        *("2024/4/1 9:05", "2024/04/01 午後3:05:00 GMT+9", "2024-04-01T23:59:59+09:00"),
        *("2024年4月1日15時30分", "2024/4/1(月) 9:05", "2024ー4ー1", "二〇二四年四月一日"),
        *("Apr 1, 2024", "1-Apr-24", "Mon, 01 Apr 2024 09:00:00 +0900", "45383", "45383.75"),
        *("Mon Apr 01 23:00:00 +0000 2024", "Mon Apr  1 09:00:00 JST 2024"),
        *("2024/04/01 月 15:20", "2024/4/1 月", "2024年4月1日月", "2024/4/1 月・祝", "R060401"),
        *("令和6年4月1日 正午", "2024年4月1日(月)午前", "2024/4/1 PM 3:05", "2024/4/1, 3:05 PM"),
        *("2024年4月1日 午後三時", "2024/4/1(月)15:20", "20240401T090000+0900", "202404011520"),
        *(1711897200, "1711983599", 1711929600.25, 1711929600000, 1711929600000.0),
        *(45383, 45383.75, 20240401, 20240401.0, date(2024, 4, 1), datetime(2024, 4, 1, 23)),
        *(pd.Timestamp("2024-04-01 01:00+09:00"), np.datetime64("2024-04-01T05")),
    ],
    ids=str,
)
def test_a_date_is_read_as_people_type_it(typed):
    assert periods([typed, None, "", "-"]) == ["2024-04-01"]


def test_eras_and_columns_of_times_are_read():
    assert periods(["平成三十一年四月三十日", "令和元年5月1日"]) == ["2019-04-30", "2019-05-01"]
    times = pd.Series(pd.to_datetime(["2024-04-01 01:00+09:00", None]))
    assert periods(times) == ["2024-04-01"]


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        *(("1-Apr-45", "1945-04-01"), ("1-Apr-30", "1930-04-01"), ("1-Apr-29", "2029-04-01")),
        *(("T15.1.1", "1926-01-01"), ("大15.1.1", "1926-01-01"), ("M45.7.1", "1912-07-01")),
        ("明治45年7月1日", "1912-07-01"),
    ],
)
def test_a_date_is_of_its_own_century(typed, day):
    assert periods([typed]) == [day]


@pytest.mark.parametrize(
    "typed",
    [
        *(210401, 210401.0, "240401", 201204, 190401, "60401", "24/4/1", "6年4月1日", 2104),
        *("2104011520", "210401152030", "201204101030", "2024040115"),
    ],
)
def test_digits_that_may_be_of_two_centuries_are_refused(typed):
    with pytest.raises(ArgumentError, match="is ambiguous"):
        periods([typed], "Y")


def test_the_other_dates_tell_what_digits_are():
    assert periods([201204, 201304], "M") == ["2012-04", "2013-04"]
    assert periods([1704011520, 1711929600]) == ["2023-12-31", "2024-04-01"]
    with pytest.raises(ArgumentError, match=r"row 2 .* is ambiguous"):
        periods([202404, 210401], "M")


def test_the_other_dates_tell_whether_the_day_comes_first():
    assert periods(["4/1/2024", "4/13/2024"]) == ["2024-04-01", "2024-04-13"]
    assert periods(["4/1/2024", "13/1/2024"]) == ["2024-01-04", "2024-01-13"]


@pytest.mark.parametrize(
    "typed",
    ["不明", "4/1", "24/4/1", "4/1/2024", "2024/2/30", "0224/4/1", "2024年4月", 3, "令和0年4月1日"],
)
def test_an_unreadable_date_names_its_row(typed):
    with pytest.raises(ArgumentError, match=r"row 3 \(dates\[2\]\)"):
        periods(["2024/4/1", "2024/4/1", typed])


def test_an_error_shows_a_wrong_date_but_no_phone_number():
    with pytest.raises(ArgumentError, match="'2024/2/30', is no day"):
        periods(["2024/2/30"])
    with pytest.raises(ArgumentError, match="'…', cannot be read"):
        periods(["090-1234-5678"])


def test_a_month_or_year_alone_serves_periods_that_long():
    assert periods(["2024年4月", "2024/4", 202404, "R6.4"], "month") == ["2024-04"]
    assert periods([2024, 2024.0, "2024年", "令和6年"], "y") == ["2024"]
    with pytest.raises(ArgumentError, match="row 1"):
        periods([2024.10], "M")


def test_a_week_starts_on_monday():
    assert periods(["2024/4/1", "2024/4/7"], "W") == ["2024-04-01/2024-04-07"]


def test_shares_are_of_each_periods_texts():
    texts = ["蟹と蟹", "海", None, "カニ", "カニ"]
    dates = ["2024/1/1", "2024/1/2", "2024/2/1", "2024/3/1", None]
    by_term = trends(texts, dates, terms=["カニ"])
    assert by_term.astype({"period": str}).values.tolist() == [
        ["2024-01", "カニ", 1, 0.5, 2],
        ["2024-03", "カニ", 1, 1.0, 1],
    ]
    assert by_term.equals(trends(apply_codes(texts, {"カニ": "カニ"}), dates))


def test_a_term_of_no_text_is_warned_of():
    with pytest.warns(UserWarning, match="no text has the term '犬'"):
        assert trends(["猫"], ["2024/1/1"], terms=["犬"])["texts"].tolist() == [0]


def test_changes_compare_shares_and_not_counts():
    texts = ["雪の宿"] * 30 + ["海の宿"] * 60 + ["桜の宿"]
    changes = trend_changes(trends(texts, ["2024/1/1"] * 30 + ["2024/7/1"] * 61))
    assert changes[["direction", "term", "significant"]].values.tolist() == [
        ["rising", "海", True],
        ["rising", "桜", False],
        ["falling", "雪", True],
    ]
    assert changes.iloc[0, 4:].tolist() == [0, 0, 60, 60 / 61, pd.Period("2024-07"), False]


def seasons(months, winter_share, volume):
    """Return one code and the dates of `volume(month)` texts in each month, counted from 0."""
    days = pd.date_range("2022-04-10", periods=months, freq=pd.DateOffset(months=1))
    rows = [
        (n < volume(place) * (winter_share(place) if day.month in (12, 1, 2) else 0.05), day)
        for place, day in enumerate(days)
        for n in range(volume(place))
    ]
    met, dates = zip(*rows, strict=True)
    return pd.DataFrame({"雪": met}), dates


@pytest.mark.parametrize("freq", "DWM")
@pytest.mark.parametrize("months", [22, 24, 31, 48])
def test_a_season_is_no_change_however_the_texts_grow(freq, months):
    codes, dates = seasons(months, lambda _: 0.5, lambda place: 20 * (1 + place))
    changes = trend_changes(trends(codes, dates, freq=freq))
    assert not changes["significant"].any()


def test_a_change_is_dated_to_its_year_and_told_by_the_months_that_both_parts_have():
    codes, dates = seasons(48, lambda place: 0.2 if place < 12 else 0.6, lambda _: 100)
    change = trend_changes(trends(codes, dates)).iloc[0]
    assert change[["direction", "significant", "same_months"]].tolist() == ["rising", True, True]
    assert change["since"] == pd.Period("2023-04")
    codes, dates = seasons(21, lambda place: 0.2 if place < 12 else 0.8, lambda _: 100)
    change = trend_changes(trends(codes, dates)).iloc[0]
    assert change[["earlier_texts", "later_texts"]].tolist() == [8 * 5 + 20, 8 * 5 + 80]


@pytest.mark.parametrize("freq", "DWMQY")
def test_changes_need_only_the_tables_values(tmp_path, freq):
    texts, dates = ["雪", "宿", "宿", "海"], ["2023/1/1"] * 3 + ["2024/7/1"]
    table = trends(texts, dates, freq=freq, terms=["雪", "海"])
    assert trend_changes(table)["earlier_share"].tolist() == [0, 1 / 3]
    table.to_csv(tmp_path / "trends.csv")
    joined = pd.concat([trends(texts, dates, freq=freq, terms=[term]) for term in "雪海"])
    joined.attrs = {}
    for each in pd.read_csv(tmp_path / "trends.csv"), joined:
        pd.testing.assert_frame_equal(trend_changes(each), trend_changes(table))


def test_each_code_changes_among_those_who_answered_its_question():
    codes = pd.DataFrame({"a": [True, False, True, True], "b": [True, None, False, True]})
    changes = trend_changes(trends(codes, ["2024/1/1"] * 2 + ["2024/7/1"] * 2))
    shares = changes[["term", "earlier_share", "later_share"]].values.tolist()
    assert shares == [["a", 0.5, 1], ["b", 1, 0.5]]


@pytest.mark.parametrize("dates", [[], [None], ["2024/1/1"]])
def test_nothing_changes_within_one_period(dates):
    assert trend_changes(trends(["猫"] * len(dates), dates)).empty


def test_wrong_arguments_are_refused():
    with pytest.raises(ArgumentError, match="one length"):
        trends(["猫"], [])
    with pytest.raises(ArgumentError, match="freq must"):
        trends(["猫"], ["2024/1/1"], freq="hour")
    with pytest.raises(ArgumentTypeError, match="dates must"):
        trends(["猫"], "2024/1/1")
    with pytest.raises(ArgumentError, match="from trends"):
        trend_changes(pd.DataFrame())
