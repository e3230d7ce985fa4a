"""Every kind of word list is read by the same rules."""

from unicodedata import normalize

import pandas as pd
import pytest

import janlp
from janlp import Analyzer, Table, Vocabulary, write_table
from janlp.engines.user_words import load_user_words
from janlp.terms.word_lists import load_stop_words, load_synonyms

READERS = {
    "stop words": load_stop_words,
    "user words": lambda path: [row.word for row in load_user_words(path).words],
    "vocabulary": lambda path: Vocabulary.load(path).words[2:],
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "# 注, その1\n#\n## 見出し\n#タグ\n猫\n", ["#タグ", "猫"]),
        ("a.txt", "単語\n猫\n", ["単語", "猫"]),
        ("a.csv", "単語\n猫\n", ["猫"]),
        ("a.csv", "猫,\n犬,\n,\n,\n", ["猫", "犬"]),
        ("a.txt", '猫\n,\n"\n"1,000"\n犬\n', ["猫", ",", '"', "1,000", "犬"]),
        ("a.csv", 'sep=;\nＷｏｒｄ;メモ\n猫;"一行目\n二行目"\n', ["猫"]),
    ],
    ids=range(6),
)
def test_one_file_means_the_same_to_all(saved, kind, name, content, words):
    assert READERS[kind](saved(name, content)) == words


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "xlsx", "parquet"])
def test_a_table_that_janlp_wrote(tmp_path, kind, suffix):
    write_table(tmp_path / f"a.{suffix}", Table(["term", "count"], [["@猫", 5], ["#犬", 3]]))
    assert READERS[kind](tmp_path / f"a.{suffix}") == ["@猫", "#犬"]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_synonyms_may_end_in_a_spreadsheets_empty_rows(saved, name):
    path = saved(name, "値段,価格\r\n#タグ,タグ\r\n,\r\n,\r\n", "cp932")
    assert load_synonyms(path) == {"値段": ["価格"], "#タグ": ["タグ"]}


def test_a_comment_with_no_space_does_not_stop_user_words(saved):
    assert READERS["user words"](saved("a.txt", "#店名,商品名など,一覧\n猫\n")) == ["猫"]
    assert READERS["user words"](saved("a.txt", "#店名\t説明\n猫,名詞\n")) == ["猫"]


def test_a_saved_vocabulary_keeps_words_that_look_like_markup(saved):
    words = ["<pad>", "<unk>", "#", "# 1", '"', ",", "単語", "'=", "```"]
    path = saved("a.txt", "".join(f"{word}\t1\n" for word in words))
    assert Vocabulary.load(path, analyzer=Analyzer()).words == words


def test_counts_as_a_spreadsheet_shows_them(saved):
    loaded = Vocabulary.load(saved("a.csv", '単語,件数\n猫,"1,500"\n犬,30.0\n合計,"1,530"\n'))
    assert (loaded.words[2:], loaded.counts[2:].tolist()) == (["猫", "犬"], [1500, 30])


@pytest.mark.parametrize("header", ["コード;条件\n", ""])
def test_a_comma_inside_a_cell_is_not_taken_for_the_separator(tmp_path, header):
    path = tmp_path / "rules.csv"
    path.write_text(f"{header}風呂;風呂, 温泉\n食事;朝食, 夕食\n", encoding="utf-8")
    codes = janlp.apply_codes(["温泉", "朝食"], path)
    assert codes.to_dict("list") == {"風呂": [True, False], "食事": [False, True]}


def test_a_list_is_found_behind_a_sheet_of_notes(tmp_path):
    with pd.ExcelWriter(tmp_path / "words.xlsx") as book:
        pd.DataFrame({"使い方": ["次のシートに語を足す"]}).to_excel(
            book, sheet_name="説明", index=False
        )
        pd.DataFrame({"単語": ["越前ガニ"]}).to_excel(book, sheet_name="辞書", index=False)
    assert janlp.Analyzer(janlp.Tokenizer(user_words=tmp_path / "words.xlsx"))("越前ガニ") == [
        "越前ガニ"
    ]


def test_columns_of_any_name_may_stand_beside_words_and_their_notes(tmp_path):
    path = tmp_path / "stop.csv"
    path.write_text("単語,備考,担当\n温泉,多い,佐藤\n", encoding="utf-8")
    assert janlp.Analyzer(stop_words=path, pos="nouns")("温泉の担当は佐藤") == ["担当", "佐藤"]


def test_decomposed_lists_mean_the_same(tmp_path):
    def saved(text):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(normalize("NFD", text), encoding="utf-8")
        return path

    tokenizer = janlp.Tokenizer(user_words=saved("単語,読み\n越前ガニ,エチゼンガニ\n"))
    analyzer = janlp.Analyzer(
        tokenizer, stop_words=saved("バス、が"), synonyms=saved("ベッド,寝台")
    )
    assert analyzer("越前ガニ、バス、寝台") == ["越前ガニ", "ベッド"]
    assert janlp.sentiment(["やばい"], words=saved("やばい,-2"))["label"].tolist() == ["negative"]
    assert janlp.opinions(["寝台が硬い"], aspects=saved("ベッド,寝台"))["target"].tolist() == [
        "ベッド"
    ]
    assert janlp.apply_codes(["バス"], saved("バス,バス")).to_dict("list") == {"バス": [True]}
