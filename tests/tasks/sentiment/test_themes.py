import pickle
import random

import pandas as pd
import pytest

from janlp import Analyzer, Cleaner, crosstab, opinions, themes, trends
from janlp.errors import ArgumentError, ArgumentTypeError

BUSES = ["バスの本数が少ない", "便数を増やして", "バスが1時間に1本"]
DIRT = ["掃除が行き届いていない", "髪の毛が落ちていた", "ホコリがたまっていた"]
PARKING = ["駐車場が狭い", "駐車場が狭くて困った"]
TEXTS = [*DIRT, "", *PARKING, "朝食が美味しかった", "駅から歩いた"]


def ranked(texts, *args, **options):
    table = themes(texts, *args, **options)
    return {(theme, kind): rows for theme, kind, rows in table[["theme", "kind", "rows"]].values}


def test_the_table():
    table = themes(TEXTS)
    assert " ".join(table) == "theme kind texts share example rows"
    assert table[["theme", "kind", "texts", "rows"]].to_numpy().tolist() == [
        ["汚れ・清掃", "complaint", 3, [0, 1, 2]],
        ["駐車場が狭い", "complaint", 2, [4, 5]],
        ["朝食が美味しい", "praise", 1, [6]],
    ]
    assert table["share"].tolist() == [3 / 7, 2 / 7, 1 / 7]
    assert all(each.example in [TEXTS[row] for row in each.rows] for each in table.itertuples())


def test_a_lack_and_the_request_to_mend_it_are_one_subject():
    name = "バスの本数が少ない"
    assert ranked(BUSES) == {(name, "complaint"): [0, 2], (name, "request"): [1]}


def test_one_target_has_a_theme_for_each_quality():
    texts = [*PARKING, "駐車場が遠い", "駐車場が遠かったです", "駐車場が広い"]
    assert ranked(texts) == {
        ("駐車場が狭い", "complaint"): [0, 1],
        ("駐車場が遠い", "complaint"): [2, 3],
        ("駐車場が広い", "praise"): [4],
    }


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["電源が入りませんでした"], "電源が入らない"),
        (["売店がありません"], "売店がない"),
        (["ベンチを増やしてほしいです"], "ベンチを増やしてほしい"),
        (
            ["食べるところが少ない", "食べる場所がない", "食べるところが少なかった"],
            "食べるところが少ない",
        ),
        (["チェックインに時間がかかった"], "チェックインに時間がかかる"),
        (["廊下で騒がないでほしい"], "廊下で騒がないでほしい"),
        (["商店街が閑散としており"], "商店街が閑散としている"),
        (["駐車場を探すのに苦労しました"], "駐車場に苦労する"),
        (["庭園を見て感動しました"], "庭園に感動する"),
        (["部屋を広く"], "部屋を広くしてほしい"),
        (["コンビニがあると便利"], "コンビニがあると便利"),
        (["Wi-Fiがつながらない", "Wi-Fiが繋がりませんでした"], "Wi-Fiがつながらない"),
        (["商品が壊れていた", "すぐ壊れた"], "故障"),
        (["人が多すぎる", "混んでいた"], "混雑"),
    ],
)
def test_a_name_says_what_is_wrong(texts, name):
    assert themes(texts)["theme"].tolist() == [name]


def test_a_category_is_a_theme_only_where_most_targets_are_rare():
    rare = [f"{thing}が狭い" for thing in ("通路", "浴室", "ロビー")]
    assert list(ranked(rare)) == [("広さ", "complaint")]
    assert [theme for theme, _ in ranked(PARKING * 3 + rare)] == ["駐車場が狭い", *rare]


def test_opposite_complaints_stay_apart():
    texts = ["量が多すぎる", "量が少ない", "量が少なかった", "量を減らしてほしい", "量が多すぎた"]
    assert ranked([*texts, "部屋が暑い", "部屋が寒い"]) == {
        ("量が多すぎる", "complaint"): [0, 4],
        ("量が少ない", "complaint"): [1, 2],
        ("量が多すぎる", "request"): [3],
        ("部屋が暑い", "complaint"): [5],
        ("部屋が寒い", "complaint"): [6],
    }


def test_many_of_a_kind_are_named_with_that_kind():
    assert "閉まっている店が多い" in themes(["閉まっている店が多い"])["theme"].tolist()


def test_ignore_matches_as_aspects_do_and_a_blank_matches_nothing():
    texts = ["送迎バスが来ない", "大浴場の脱衣所が狭い", "最悪", "すぐ壊れた"]
    assert list(ranked(texts, ignore=["バス", "大浴場", "", None]).values()) == [[2], [3]]


def test_an_aspect_revives_no_afterthought():
    assert list(ranked(["部屋が狭くて残念"], {"その他": ["全般"]})) == [("部屋が狭い", "complaint")]


def test_aspects_rename_and_merge_targets_themes_and_categories():
    assert ranked(TEXTS, {"設備": ["駐車場", "汚れ・清掃"], "食事": ["朝食が美味しい"]}) == {
        ("設備", "complaint"): [0, 1, 2, 4, 5],
        ("食事", "praise"): [6],
    }


@pytest.mark.parametrize("name", ["駐車場", "駐車場が狭い", "広さ"])
def test_ignore_drops_a_target_a_theme_or_a_category(name):
    assert [theme for theme, _ in ranked(TEXTS, ignore=[name])] == ["汚れ・清掃", "朝食が美味しい"]
    assert ranked(TEXTS, ignore=name) == ranked(TEXTS, ignore=[name])


@pytest.mark.parametrize("texts", [[], [None, ""], ["駅から歩いた"]])
def test_no_opinion_gives_an_empty_table(texts):
    assert themes(texts).shape == (0, 6)
    assert themes(texts, {"値段": ["料金"]}, ignore=["駅"]).empty


def test_bad_arguments_are_named():
    with pytest.raises(ArgumentTypeError, match="texts must be a list"):
        themes("狭い")
    with pytest.raises(ArgumentTypeError, match="ignore"):
        themes(TEXTS, ignore=5)


def test_themes_are_codes_in_crosstab_and_trends():
    table = pickle.loads(pickle.dumps(themes(TEXTS)))
    with pytest.warns(UserWarning, match="too small"):
        crossed = crosstab(table[table["kind"] == "complaint"], list("aaaabbbb"))
    assert crossed[["code", "group", "texts", "total"]].to_numpy().tolist() == [
        ["汚れ・清掃", "a", 3, 3],
        ["汚れ・清掃", "b", 0, 4],
        ["駐車場が狭い", "a", 0, 3],
        ["駐車場が狭い", "b", 2, 4],
    ]
    moved = trends(table, ["2024/1/5"] * 5 + ["2024/2/5"] * 3, k=2)
    assert moved["texts"].tolist() == [3, 0, 1, 1]
    both = trends(themes(BUSES), ["2024/1/5"] * 3)["term"].tolist()
    assert both == ["バスの本数が少ない (complaint)", "バスの本数が少ない (request)"]


def test_themes_that_do_not_fit_their_groups_are_refused():
    table = themes(TEXTS)
    with pytest.raises(ArgumentError, match="does not fit 9 groups"):
        crosstab(table, list("aaaabbbbb"))
    with pytest.raises(ArgumentError, match="as themes\\(\\) gave it"):
        crosstab(pd.DataFrame(table.to_dict()), list("aaaabbbb"))
    with pytest.raises(ArgumentError, match="lists of positions"):
        crosstab(table.astype({"rows": str}), list("aaaabbbb"))


def test_masks_hold_in_names_and_examples():
    analyzer = Analyzer(clean=Cleaner(phones="mask", names="mask"))
    texts = ["090-1234-5678が繋がりにくい", "山田さんの態度が悪い"]
    table = themes(texts, analyzer=analyzer)
    assert len(table) == 2
    assert not table["theme"].str.contains("NAME|PHONE").any()
    assert not any(secret in table.to_csv() for secret in ("1234", "山田"))


def test_every_theme_counts_texts_with_an_opinion_of_its_kind():
    draw, parts = random.Random(0), [*BUSES, *DIRT, *PARKING, "景色が最高", "残念", "高い", "。"]
    texts = ["、".join(draw.sample(parts, 3)) for _ in range(200)]
    found, table = opinions(texts), themes(texts)
    kinds = found["polarity"].map({"positive": "praise", "negative": "complaint"})
    pairs = set(zip(kinds.mask(found["request"], "request"), found["row"], strict=True))
    assert {(each.kind, row) for each in table.itertuples() for row in each.rows} <= pairs
    assert table["texts"].is_monotonic_decreasing
    assert not table.duplicated(["theme", "kind"]).any()


def test_praise_is_not_named_for_a_fault():
    texts = ["床が清潔", "部屋が清潔だった", "掃除が行き届いていた", "トイレが清潔"]
    assert themes(texts)[["theme", "kind"]].values.tolist() == [["清潔さ", "praise"]]
    assert themes(texts, ignore=["汚れ・清掃"]).empty
