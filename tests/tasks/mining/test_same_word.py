"""One answer to "is this the same word?", for kwic, coding rules, tables and the report."""

import pandas as pd
import pytest

import janlp
from janlp import Analyzer, apply_codes, code_matches, frequencies, kwic
from janlp.engines import batching
from janlp.engines.engine import Engine
from janlp.engines.table import EntryTable

# A word, texts that have it, and texts that only have its letters or its sound.
WORDS = [
    ("蕎麦", "おろしそば 越前蕎麦 そばが美味しい", "駅のそばに すぐそばの店"),
    ("そば", "おろしそば 越前蕎麦 おそば", "そばかす"),
    (
        "カニ",
        "蟹 越前がに 越前かにミュージアム セイコガニ ズワイガニ かにを食べた 夕食はかにでした",
        "確かに カニバリズム",
    ),
    ("かに", "蟹 カニ 美味しいかにが", "確かに 誰かに聞く"),
    ("土産", "土産物 おみやげ", "土木"),
    ("寿司", "鯖寿司 回転寿司 押し寿司", "寿命"),
    ("酒", "地酒 日本酒", "お洒落"),
    ("バス", "マイクロバス 路線バス", "バスケット"),
    ("駐車場", "無料駐車場", "駐車する場合"),
    ("京都", "京都駅", "東京都"),
    ("乗り換え", "乗り換えなし 乗換", "乗り物"),
    ("チェックイン", "チェック・イン", "チェックアウト"),
    ("チェック・イン", "チェックイン", "チェック"),
    ("自由が丘", "自由ヶ丘 自由ケ丘", "自由な丘"),
    ("霞ヶ関", "霞が関", "霞の関"),
    ("桜井", "櫻井", "桜"),
    ("横浜", "橫浜", "横"),
    ("慶応", "慶應", "慶事"),
    ("髙橋", "高橋", "高い橋"),
    ("トイレ", "といれが汚い", "水をといれる"),
    ("cafe", "caféで CAFÉ", "cafeteria"),
    ("埃っぽい", "ほこりっぽい", "水っぽい"),
    ("高い", "高っ たかい", "いたかい"),
    ("分かりづらい", "わかりづらかった", "分かりやすい"),
    ("良い", "いい よかった", "山田といいます"),
    ("カー", "レンタカー", "良い スピーカー"),
    ("ビル", "駅ビル", "ビール"),
    ("note", "NOTE", "no\u3000te"),
    ("ない", "高くない 行かなかった 看板がない 看板が無い", "少ない 内容"),
    ("無い", "看板がない 看板が無かった", "行かない"),
    ("たい", "また来たい 食べたかった", "冷たい"),
    ("よう", "倉庫のようだ", "ようやく着いた"),
    ("ぬ", "知らぬ人", "犬が死ぬ"),
    ("ます", "行きます 食べました", "ますます良い"),
    ("を", "水を飲む", "水が出る"),
    ("かえる", "家にかえりたい", "かえって悪い"),
    ("いか", "いかを食べた イカ", "学校にいかない"),
    ("本", "本を読む 文庫本", "本製品は良い バスが3本ある"),
    ("元", "元に戻す", "元社長が来た"),
    ("本製品", "本製品は良い", "製品の本"),
    ("新", "新製品が出た", "新聞"),
    ("わかる_NEG", "わからない よくわかりません。", "わかる"),
    ("食べない", "何も食べない", "何も食べません"),
]


@pytest.mark.parametrize(("word", "with_it", "without"), WORDS, ids=range(len(WORDS)))
def test_kwic_and_a_rule_find_a_word_in_any_spelling_or_compound(tokenizer, word, with_it, without):
    analyzer, wanted = Analyzer.for_reading(tokenizer), with_it.split(" ")
    texts = wanted + without.split(" ")
    assert [texts[row] for row in kwic(texts, word, analyzer=analyzer)["row"]] == wanted
    met = apply_codes(texts, {"code": f'"{word}"'}, analyzer=analyzer)["code"]
    assert met.tolist() == [text in wanted for text in texts]


def test_a_match_inside_a_word_is_the_part_as_it_is_written():
    texts = ["<b>ﾏｲｸﾛﾊﾞｽ</b>で", "地酒と鯖寿司"]
    assert kwic(texts, "バス").values.tolist() == [[0, "<b>ﾏｲｸﾛ", "ﾊﾞｽ", "</b>で", 7, 10]]
    assert kwic(texts, "寿司")[["row", "start", "end"]].values.tolist() == [[1, 4, 6]]


def test_no_word_of_a_rule_is_lost_to_a_stop_list(tokenizer):
    analyzer = Analyzer.for_reading(tokenizer)
    met = apply_codes(["看板がない", "看板がある"], {"a": "near(看板-ない)"}, analyzer=analyzer)
    assert met["a"].tolist() == [True, False]


@pytest.mark.parametrize(
    "texts",
    [
        ["店を回る", "店を周る"],
        ["店を回れる", "店をまわれる"],
        ["人が多い", "ひとが多い"],
        ["自由が丘に行く", "自由ヶ丘に行く"],
        ["髙橋に聞く", "高橋に聞く"],
    ],
)
def test_a_table_gives_one_word_one_row(texts):
    assert set(frequencies(texts)["count"]) == {2}


@pytest.mark.parametrize(
    "texts",
    [
        ["お土産屋さんがある", "お土産やさんがある"],
        ["ご飯屋さんがある", "ごはんやさんがある"],
        ["出入口前にある", "出入り口前にある"],
        ["食べるところがない", "食べる所がなかった", "食べるとこがない"],
        ["欲しいものがない", "欲しい物が無かった"],
        ["回りきれない", "町を回りきれません", "回りきれず", "回りきれていない"],
        ["ありえない", "あり得ません"],
        ["意見をきく", "道をきいた", "人がおおい", "人のおおさ"],
        ["地元の産物祭りイベント", "たまに行く", "つまらなかった"],
        ["", "店は広い", "駅に駐車場がない", None, "駐車場は広い。\n売店もない", "売店だ"],
    ],
    ids=range(10),
)
def test_every_use_that_a_table_counts_is_found(tokenizer, texts):
    analyzer = Analyzer.for_reading(tokenizer)
    for row in frequencies(texts, analyzer=analyzer).itertuples():
        assert len(kwic(texts, row.term, analyzer=analyzer)) >= row.count, row.term


def test_words_are_found_in_blocks_that_have_different_tables(monkeypatch):
    texts = [f"{name}は地酒が高くない。寿司も高い" for name in "山川海空森林村町"] * 3
    rules = {"酒": "酒", "安い": "near(酒-高い_NEG)", "高い": "高い >= 2", "山": "山"}
    expected = apply_codes(texts, rules)
    assert expected.sum().tolist() == [24, 24, 24, 3]
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 40)
    monkeypatch.setattr(Engine, "table", lambda engine: EntryTable(engine.tag_set))
    assert apply_codes(texts, rules).equals(expected)
    assert kwic(texts, "高い_NEG")["match"].tolist() == ["高くない"] * 24


def test_the_reports_totals_are_kwics(reviews, tmp_path):
    texts = [*reviews["本文"], *["地酒と日本酒", "酒がない", "酒だ", "3人で来た", "人が多い"] * 9]
    janlp.report(texts, language="en").save(tmp_path / "report.xlsx")
    sheets = pd.read_excel(tmp_path / "report.xlsx", None)
    [totals] = [sheet for sheet in sheets.values() if "Uses with compounds" in sheet]
    terms = frequencies(texts)["term"][:200]
    assert totals["Uses with compounds"][:200].tolist() == [
        len(kwic(texts, term)) for term in terms
    ]


def test_code_matches_shows_forms_and_near_misses():
    texts = [
        "回転寿司と鯖寿司",
        "お寿司、お寿司",
        "回転寿司",
        None,
        "バスケット",
        "バスとバスケット",
    ]
    table = code_matches(texts, {"食事": "寿司 and not 'まずい'", "交通": "near(バス-遅れる)"})
    assert table.values.tolist() == [
        ["食事", "寿司", "回転寿司", 2, True],
        ["食事", "寿司", "鯖寿司", 1, True],
        ["食事", "寿司", "お寿司", 1, True],
        ["交通", "バス", "バス", 1, True],
        ["交通", "バス", "バスケット", 1, False],
    ]


def test_code_matches_names_a_verb_by_its_dictionary_form_and_takes_no_texts():
    table = code_matches(["食べた", "食べない", "たべます"], {"a": "食べる"})
    assert table[["form", "texts"]].values.tolist() == [["食べる", 2], ["たべる", 1]]
    empty = code_matches([], {"a": "猫"})
    assert empty.empty and list(empty) == ["code", "word", "form", "texts", "matched"]


def test_code_matches_shows_enough_of_a_form_to_judge_it():
    texts = ["道の駅に寄る", "バスが3本", "本製品", "越前がにを食べた", "夜は、かにを食べた"]
    table = code_matches(texts, {"a": "駅 or 本 or カニ"})
    assert table[["form", "matched"]].values.tolist() == [
        ["道の駅", True],
        ["3本", False],
        ["本製品", False],
        ["越前がに", True],
        ["かに", True],
    ]


def test_code_matches_shows_nothing_that_is_masked():
    analyzer = Analyzer.for_reading(clean=janlp.Cleaner(names="mask"))
    table = code_matches(["山田さんは山が好き", "山田さん"], {"a": "山"}, analyzer=analyzer)
    assert table["form"].tolist() == ["山"]
