"""The page states a finding only where the data carries it."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import janlp
from janlp.report.evidence import Tables, by_group, over_time
from janlp.report.facets import Facet
from janlp.report.subjects import Subject, marks_of

from .reading import section, words

COPIED = "大浴場のシャワーが壊れていて、{}回もフロントに電話したのに誰も来ませんでした"


def monthly(texts_of, months=24):
    days = pd.date_range("2023-04-10", periods=months, freq=pd.DateOffset(months=1))
    rows = [(text, day) for place, day in enumerate(days) for text in texts_of(place, day.month)]
    return map(list, zip(*rows, strict=True))


def changes(page):
    return words(section(page, "trends")).split("不満・要望・好評を含む")[0]


def test_the_exact_test_is_fishers():
    tables = np.array([[15, 20, 20, 40], [2, 30, 40, 90], [6, 25, 30, 4000]])
    chances = Tables(*tables.T).chances()
    for (count, size, whole, everyone), chance in zip(tables, chances, strict=True):
        cells = [[count, size - count], [whole - count, everyone - size - whole + count]]
        sides = (fisher_exact(cells, side).pvalue for side in ("less", "greater"))
        assert chance == pytest.approx(2 * min(sides))


def test_chance_seldom_makes_a_claim_and_a_doubling_does():
    random, size = np.random.default_rng(0), 12_000
    months = pd.period_range("2023-04", periods=24, freq="M")

    def signs(shares, groups, periods):
        subjects = [Subject("code", "", np.flatnonzero(random.random(size) < n)) for n in shares]
        marks, by_age = marks_of(subjects, size), Facet.of("", list("ABCDE"), groups)
        in_time = over_time(marks, Facet.of("", list(map(str, months)), periods), months)[1]
        return by_group(marks, [by_age], [by_age], 5)[0].signs, in_time

    def lots():
        return random.choice(5, size, p=[0.4, 0.3, 0.29, 0.008, 0.002]), random.integers(
            24, size=size
        )

    shares = np.geomspace(0.0005, 0.3, 40)
    assert sum(any(each.any() for each in signs(shares, *lots())) for _ in range(30)) <= 3
    groups, periods = lots()
    doubled = [0.02 * (1 + (groups == 1)), 0.02 * (1 + (periods >= 12))]
    in_group, in_time = signs([*doubled, *shares], groups, periods)
    assert (in_group[0, 1], in_time[1]) == (1, 1)


@pytest.mark.parametrize("freq", ["M", "Q", "Y"])
def test_a_season_is_no_trend(freq):
    def texts_of(place, month):
        return ["カニが高い" if month in (12, 1, 2) else "朝だ", "宿だ"] * (5 + 2 * place)

    texts, dates = monthly(texts_of)
    page = janlp.report(texts, dates=dates, freq=freq, codes={"蟹": "カニ"})
    assert "前の年の同じ時期" in changes(page)
    assert "→" not in changes(page)


@pytest.mark.parametrize("freq", "DM")
def test_half_a_month_is_not_compared_with_a_whole_one(freq):
    days = pd.date_range("2023-01-01", "2024-12-15").repeat(5)
    texts = np.where((days.month == 12) & (days.day > 15), "クリスマスだ", "宿だ")
    assert "→" not in changes(janlp.report(texts, dates=days, freq=freq))


def test_a_change_names_its_months_if_they_are_not_all():
    def texts_of(place, _):
        return ["カニが高い"] * (0 if place < 3 else 40 if place < 12 else 10) + ["宿だ"] * 40

    texts, dates = monthly(texts_of, 15)
    assert "0% → 20%（2024年4月10日以降） 4〜6月どうしの比較" in changes(
        janlp.report(texts, dates=dates)
    )


def test_a_theme_a_code_and_a_term_that_rise_are_told_apart():
    texts, dates = monthly(
        lambda place, _: ["カニが高い"] * (1 + 5 * (place >= 12)) + ["宿だ"] * 19
    )
    shown = changes(janlp.report(texts, dates=dates, codes={"カニ": "カニ"}))
    for label in "不満：[^ ]+", "コード：カニ", "語：カニ":
        assert re.search(f"増加 .*{label} 5.0% → 24%（2024年4月10日以降）", shown)


def test_within_one_year_a_difference_is_not_called_a_trend(full_report):
    shown = changes(full_report)
    assert "季節による違いかもしれません" in shown
    assert re.search(r"後半に多い .*語：カニ 0% → \d+%.* 最高は 202(4年1[12]|5年[12])月", shown)
    assert "増加" not in shown


def test_every_ranked_theme_has_a_chart_whose_bars_tell_their_values(full_report):
    ranked = re.findall(r'row target" type="button" data-choice="(\d+)"', full_report.html)
    charted = re.findall(r'class="chart"[^>]*data-choice="(\d+)"', full_report.html)
    assert len(ranked) > 20
    assert set(ranked) <= set(charted)
    page = janlp.report(["部屋が狭い", "朝だ"] * 2, dates=["2024年4月"] * 2 + ["2024年5月"] * 2)
    assert 'title="2024年5月：50%（2 件中 1 件）"' in section(page, "trends")


def test_a_period_of_few_texts_is_no_peak_and_the_caption_says_so():
    texts = ["部屋が狭い"] + ["部屋が狭い", "部屋が広い"] * 10
    shown = words(section(janlp.report(texts, dates=["2024年4月"] + ["2024年5月"] * 20), "trends"))
    assert (
        "不満を含む回答 最高は 2024年5月の 50%（10 件） 回答が 20 件未満の期間（斜線）を除く"
        in shown
    )
    assert "好評を含む回答 最高は 2024年5月の 50%（10 件） 2024年4月" in shown


def test_near_copies_are_said_and_make_no_finding():
    texts, dates = monthly(lambda *_: ["宿だ"] * 20)
    texts += [COPIED.format(n) for n in range(30)]
    dates += [dates[-1]] * 30
    page = janlp.report(texts, ["A", "B"] * 240 + ["A"] * 30, dates=dates)
    assert "1 組、計 30 件" in words(section(page, "overview"))
    assert "（30 件） うち 30 件はほぼ同じ文面" in words(section(page, "trends"))
    assert not re.search("語：|不満：", changes(page))
    assert "シャワー" not in section(page, "groups")
    assert '<p class="lead"></p>' in page.html


def test_copies_make_no_finding_over_two_choices_or_months_or_with_a_stray():
    texts, dates = monthly(lambda *_: ["宿だ"] * 60, 6)
    texts += [COPIED.format(n) for n in range(30)]
    dates += ["2023/8/31", "2023/9/1"] * 15
    groups = [["湯"], ["食"], ["海"]] * 120 + [["湯", "食"]] * 29 + [["海"]]
    page = janlp.report(texts, groups, dates=dates)
    assert "シャワー" not in section(page, "groups") + changes(page)


def test_a_shared_opening_makes_no_copies_of_different_complaints():
    opening = "家族で週末に一泊しました。駅からの送迎バスを利用し、夕方に到着しました。"
    texts = [opening + each for each in ("部屋が狭い", "風呂がぬるい", "朝食がまずい")] * 4
    assert "3 組、計 12 件" in section(janlp.report(texts), "overview")


def test_short_or_opposite_answers_are_no_copies():
    said = "広い部屋から海と山が見えて、朝食の魚と野菜も味が{}"
    texts = ["特になし", "景色が綺麗でした", said.format("良かった"), said.format("悪かった")] * 2
    assert "ほぼ同じ" not in section(janlp.report(texts + texts[:2] * 9), "overview")


def test_a_small_group_is_marked_and_has_only_terms_that_several_wrote():
    rare = ["猫", "犬", "鳥", "馬", "牛", "羊", "熊", "鹿", "猿", "狐"]
    texts = rare + ["恐竜だ"] * 6 + ["宿だ"] * 9 + ["宿だ", "海だ"] * 500
    page = janlp.report(texts, ["子"] * 25 + ["親"] * 1000)
    assert re.search("子 ※ 25 件（2.4%） 恐竜 24% 0% 親", words(section(page, "groups")))
    assert "子 ※ 25 件" in words(section(page, "crosstab"))


@pytest.mark.parametrize(
    ("narrow", "dark", "others", "lead"),
    [
        (3, 0, 4000, ""),
        (12, 0, 4000, ""),
        (25, 3, 4000, "不満が最も多いのは「部屋が狭い」についてです。"),
        (25, 22, 4000, "不満が多いのは「部屋が狭い」「味」などについてです。"),
        (6, 0, 20, "不満が最も多いのは「部屋が狭い」についてです。"),
    ],
)
def test_a_headline_needs_enough_texts(narrow, dark, others, lead):
    page = janlp.report(["部屋が狭い"] * narrow + ["まずい"] * dark + ["朝だ"] * others)
    shown = words(re.search('<p class="lead">(.*?)</p>', page.html)[1]).replace(" ", "")
    assert shown == lead.replace("「味」", f"「{janlp.themes(['まずい'] * 22)['theme'][0]}」")


def test_the_cross_tab_marks_what_stands_out():
    texts = ["温泉"] * 24 + ["朝食"] * 30 + ["温泉"] * 5 + ["温泉と猫"]
    page = janlp.report(texts, ["冬"] * 30 + ["夏"] * 30, codes={"風呂": "温泉", "動物": "猫"})
    shown = words(section(page, "crosstab"))
    assert "全体 60 件 冬 30 件 夏 30 件" in shown
    assert (
        "コード：風呂 50% 30 件 ▲80% 24 件 ▼20% 6 件 コード：動物 1.7% 1 件 0% 0 件 3.3%" in shown
    )


def test_there_is_a_map_only_of_groups_that_differ_and_are_of_some_size():
    texts, seasons = ["雪と宿", "海と宿", "山と宿"] * 50, ["冬", "夏", "秋"] * 50
    shown = words(section(janlp.report([*texts, *["桜"] * 25], [*seasons, *["春"] * 25]), "map"))
    assert {"冬", "雪", "夏", "海", "秋", "山"} == set(shown.split()) & set("春桜冬雪夏海秋山")
    assert 'id="map"' not in janlp.report(texts, ["冬", "夏", "夏"] * 50).html
    assert 'id="map"' not in janlp.report(texts, sorted(seasons)).html
