"""`word_pairs` and `entities`. The sentences are model-written, and plain enough for any model."""

import pytest

import janlp
from janlp import Analyzer, Cleaner, JanlpError, entities, word_pairs
from janlp.engines import batching
from janlp.engines.segmenter import Segmenter


def pairs(*texts, **options):
    return ["-".join(row[:3]) for row in word_pairs(texts, **options).values.tolist()]


@pytest.mark.parametrize(
    "text", ["部屋が狭い", "部屋は狭い", "部屋も狭い", "部屋狭い", "狭い部屋", "部屋は綺麗だが狭い"]
)
def test_a_subject_has_ga_however_it_is_written(tokenizer, text):
    assert "部屋-が-狭い" in pairs(text, analyzer=Analyzer.for_reading(tokenizer))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("部屋は広くなかった", ["部屋-が-広い_NEG"]),
        ("朝食を食べてみた", ["朝食-を-食べる"]),
        ("ホテルを予約しました", ["ホテル-を-予約"]),
        ("ホテルを予約しなかった", ["ホテル-を-予約_NEG"]),
        ("電車で温泉に行った", ["電車-で-行く", "温泉-に-行く"]),
        ("駅からは遠い", ["駅-から-遠い"]),
        ("無料駐車場が広い", ["無料駐車場-が-広い"]),
        ("店員が不親切でした", ["店員-が-不親切"]),
        ("部屋と風呂が狭い", ["部屋-が-狭い", "風呂-が-狭い"]),
        ("部屋も風呂も狭い", ["部屋-が-狭い", "風呂-が-狭い"]),
        ("バス・電車が少ない", ["バス-が-少ない", "電車-が-少ない"]),
        ("蕎麦が食べられた", ["蕎麦-を-食べる"]),
        ("蕎麦が食べたい", ["蕎麦-を-食べる"]),
        ("データが公開されていない", ["データ-を-公開_NEG"]),
        ("子供が蕎麦を食べられた", ["子供-が-食べる", "蕎麦-を-食べる"]),
        ("売店がない", ["売店-が-ある_NEG"]),
        ("売店がありませんでした", ["売店-が-ある_NEG"]),
        ("係員がいない", ["係員-が-いる_NEG"]),
        ("予約をしていない", ["予約-を-する_NEG"]),
        ("予約ができない", ["予約-が-できる_NEG"]),
        ("手順が不明のため", ["手順-が-不明"]),
        ("海鮮と温泉です", []),
        ("売店ではない", []),
        ("これは狭い", []),
        ("部屋。狭い", []),
    ],
)
def test_pairs(tokenizer, text, expected):
    assert pairs(text, analyzer=Analyzer.for_reading(tokenizer)) == expected


def test_texts_are_counted_and_the_commonest_comes_first():
    texts = ["風呂が広い。風呂が広い。風呂が広い", "部屋が狭い", None, "部屋は狭い", "駅が近い"]
    table = word_pairs(texts)
    assert list(table) == ["word", "particle", "predicate", "texts"]
    assert table.values.tolist() == [
        ["部屋", "が", "狭い", 2],
        ["風呂", "が", "広い", 1],
        ["駅", "が", "近い", 1],
    ]
    assert word_pairs(iter(texts), k=2).equals(table[:2])
    assert word_pairs(texts, min_count=2).equals(table[:1])


def test_words_are_spelled_as_in_frequencies():
    texts = ["ご飯がおいしい", "ご飯が美味しい", "美味しい", "ﾄｲﾚがない", "トイレがない"]
    assert word_pairs(texts).values.tolist() == [
        ["ご飯", "が", "美味しい", 2],
        ["トイレ", "が", "ある_NEG", 2],
    ]
    assert "美味しい" in janlp.frequencies(texts)["term"].tolist()


def test_the_analyzer_s_options_hold():
    def using(*texts, **options):
        return pairs(*texts, analyzer=Analyzer.for_reading(**options))

    assert using("客室が狭い", "部屋が狭い", synonyms={"部屋": ["客室"]}) == ["部屋-が-狭い"]
    assert using("部屋が狭い", "風呂が広い", "駅が近い", stop_words=["部屋", "広い"]) == [
        "駅-が-近い"
    ]
    assert using("売店がない", stop_words=["ある_NEG"]) == []
    assert using("部屋が狭い", ngram_range=(2, 2)) == using("部屋が狭い", cache=True) != []
    assert using("部屋は広くない", negation=False) == ["部屋-が-広い"]
    assert using("<p>部屋が<b>狭い</b></p>") == ["部屋-が-狭い"]
    masks = Cleaner(names="mask", phones="mask")
    assert using("佐々木さんが親切だ。090-1234-5678に掛けた。駅が近い", clean=masks) == [
        "駅-が-近い"
    ]


def test_blocks_change_nothing_and_each_text_is_cut_once(monkeypatch, reviews):
    expected, cut, segment = word_pairs(reviews["本文"]), [], Segmenter.segment
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 500)
    monkeypatch.setattr(
        Segmenter,
        "segment",
        lambda self, texts, *rest: cut.extend(texts) or segment(self, texts, *rest),
    )
    assert word_pairs(reviews["本文"], n_jobs=2).equals(expected)
    assert len(cut) == len(reviews)


@pytest.mark.parametrize("texts", [[], [None], ["", " \n"], ["😀", "https://example.com"]])
def test_nothing_found_gives_the_columns(texts):
    table = word_pairs(texts)
    assert (len(table), list(table)) == (0, ["word", "particle", "predicate", "texts"])
    table = entities(texts[:1])
    assert (len(table), list(table)) == (0, ["row", "text", "label", "start", "end"])
    assert table["row"].dtype == table["end"].dtype == "int64"


def test_wrong_arguments_are_refused():
    for call in (
        lambda: word_pairs("部屋が狭い"),
        lambda: word_pairs([], k=0),
        lambda: word_pairs([], min_count=0),
        lambda: word_pairs([], analyzer=janlp.Tokenizer()),
        lambda: entities("東京"),
        lambda: entities([], tokenizer=Analyzer()),
    ):
        with pytest.raises(JanlpError):
            call()


def test_entities_are_those_of_each_document(tokenizer, monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 30)
    texts = ["部屋が狭い", None, "ﾊﾟﾊﾟは東京に住んでいる"] * 3
    table = entities(texts, tokenizer=tokenizer)
    assert [8, "東京", "PLACE", 5, 7] in table.values.tolist()
    assert table.values.tolist() == [
        [row, each.text, each.label, each.start, each.end]
        for row, text in enumerate(texts)
        for each in janlp.parse(text, tokenizer).entities
    ]
