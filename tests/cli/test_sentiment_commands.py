from pathlib import Path

import pandas as pd

import janlp


def test_sentiment_adds_its_columns(run):
    rows = run("sentiment reviews.csv -c 本文").rows
    reviews = pd.read_csv("reviews.csv")
    assert list(rows[0]) == [*reviews, "label", "score", "request", "evidence"]
    assert [row["label"] for row in rows] == janlp.sentiment(reviews["本文"])["label"].tolist()


def test_evidence_is_written_as_words(run):
    [row] = run("sentiment -f csv", "狭いが快適だった\n").rows
    assert row["evidence"] == "狭い / 快適だった"


def test_opinions_take_aspects_and_words(run):
    Path("aspects.csv").write_text("風呂,温泉\n", encoding="utf-8")
    Path("words.csv").write_text("ぬるい,positive\n", encoding="utf-8")
    [row] = run("opinions -f csv --aspects aspects.csv --words words.csv", "\n温泉がぬるい\n").rows
    assert list(row.values())[:4] == ["2", "風呂", "ぬるい", "positive"]


def test_a_word_list_is_not_written_over(fails):
    Path("words.csv").write_text("ぬるい,positive\n", encoding="utf-8")
    assert "would be lost" in fails("opinions --words words.csv -o words.csv", "温泉がぬるい\n")


def test_themes_are_ranked_with_their_rows(run):
    texts = "駐車場が狭い\n朝食が美味しい\n駐車場が狭かった\n送料が高い\n"
    rows = run("themes -f csv", texts).rows
    assert list(rows[0].values()) == [
        "駐車場が狭い",
        "complaint",
        "2",
        "0.5",
        "駐車場が狭かった",
        "1 3",
    ]
    assert [row["theme"] for row in run("themes -f csv -k 1 --ignore 駐車場", texts).rows] == [
        "値段",
        "朝食が美味しい",
    ]


def test_themes_are_counted_by_group_and_over_time(run, fails):
    lines = [
        "本文,店,日",
        "駐車場が狭い,A,2024/1/5",
        "朝食が美味しい,B,2024/2/5",
        "駐車場が狭い,B,2024/2/6",
    ]
    Path("in.csv").write_text("\n".join(lines[:1] + lines[1:] * 20), encoding="utf-8")
    rows = run("crosstab in.csv -c 本文 -g 店 --themes complaint -f csv").rows
    assert [(row["code"], row["texts"], row["total"]) for row in rows] == [
        ("駐車場が狭い", "20", "20"),
        ("駐車場が狭い", "20", "40"),
    ]
    rows = run("trends in.csv -c 本文 -d 日 --themes all -f csv").rows
    assert [row["texts"] for row in rows] == ["20", "20", "0", "20"]
    assert "only one of" in fails(
        "crosstab in.csv -c 本文 -g 店 --themes all --term 駐車場", status=2
    )


def test_opinions_themes_and_entities_carry_the_ids(run):
    Path("a.csv").write_text("番号,本文\n007,朝だ\n0,東京の部屋が狭い\n", encoding="utf-8")
    for name in "opinions", "themes", "entities":
        assert run(f"{name} a.csv -c 本文 --id 番号").rows[-1]["番号"] == "0"
