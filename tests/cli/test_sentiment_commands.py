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
