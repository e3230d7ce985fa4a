import json
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from janlp import Analyzer, JanlpError, Vocabulary
from janlp.errors import FileFormatError
from janlp.files import Table, write_table

TEXTS = ["猫と犬と鳥", "猫と犬", None, "猫"]


@pytest.fixture
def nouns():
    return Vocabulary(Analyzer(pos="nouns")).fit(TEXTS)


def test_ids_follow_frequency(nouns):
    assert nouns.words == list(nouns) == ["<pad>", "<unk>", "猫", "犬", "鳥"]
    assert nouns.counts.tolist() == [0, 0, 3, 2, 1]
    assert [nouns[word] for word in nouns.words] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("limit", [{"min_count": 2}, {"max_size": 4}])
def test_what_a_limit_leaves_out_is_counted_as_unknown(limit):
    vocabulary = Vocabulary(Analyzer(pos="nouns"), **limit).fit(TEXTS)
    assert vocabulary.words == ["<pad>", "<unk>", "猫", "犬"]
    assert vocabulary.counts.tolist() == [0, 1, 3, 2]
    assert vocabulary.encode("鳥と犬").tolist() == [1, 3]


def test_ids_do_not_depend_on_the_order_of_texts():
    texts = ["鳥", "猫", "犬"]
    assert Vocabulary().fit(texts).words == Vocabulary().fit(reversed(texts)).words


def test_a_word_is_found_through_the_analyzer():
    vocabulary = Vocabulary().fit(["コンピュータが走る"])
    assert vocabulary["ｺﾝﾋﾟｭｰﾀｰ"] == vocabulary["コンピュータ"] > 1
    assert vocabulary["象"] == vocabulary.unknown_id
    assert "走る" in vocabulary
    assert "象" not in vocabulary
    assert 2 not in vocabulary


def test_many_blocks_agree_with_one_text_at_a_time():
    texts = [f"第{i % 700}回の大会で猫が{'とても' * (i % 3)}走った。" for i in range(7500)]
    vocabulary = Vocabulary(min_count=11)
    encoded = vocabulary.fit_encode(iter(texts))
    counts = Counter(term for terms in Analyzer().analyze_batch(texts) for term in terms)
    kept = {term: count for term, count in counts.items() if count >= 11}
    assert len(kept) < len(counts)
    assert dict(zip(vocabulary.words[2:], vocabulary.counts[2:], strict=True)) == kept
    assert all(map(np.array_equal, encoded, vocabulary.encode_batch(pd.Series(texts))))
    assert all(np.array_equal(encoded[i], vocabulary.encode(texts[i])) for i in range(0, 7500, 97))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [[2, 3, 4], [2, 3, 0], [0, 0, 0], [2, 0, 0]]),
        ({"side": "left"}, [[2, 3, 4], [0, 2, 3], [0, 0, 0], [0, 0, 2]]),
        ({"length": 2, "side": "left"}, [[2, 3], [2, 3], [0, 0], [0, 2]]),
        ({"length": 4}, [[2, 3, 4, 0], [2, 3, 0, 0], [0, 0, 0, 0], [2, 0, 0, 0]]),
    ],
)
def test_padding(nouns, options, expected):
    assert nouns.pad(TEXTS, **options).tolist() == expected


def test_nothing_to_encode(nouns):
    assert nouns.pad([], length=3).shape == (0, 3)
    assert nouns.encode_batch([]) == nouns.decode([]) == []
    assert nouns.one_hot(None).shape == (0, 5)


def test_decoding_and_one_hot_rows_skip_padding(nouns):
    assert nouns.decode([3, 1, 0]) == ["犬", "<unk>"]
    assert nouns.one_hot([3, 0]).toarray().tolist() == [[0, 0, 0, 1, 0], [0] * 5]
    assert nouns.one_hot("鳥と象").indices.tolist() == [4, 1]
    assert nouns.one_hot(2).indices.tolist() == [2]


def test_json_and_pickle_keep_the_analyzer(nouns, tmp_path):
    nouns.save(tmp_path / "words.JSON")
    for copy in Vocabulary.load(tmp_path / "words.JSON"), pickle.loads(pickle.dumps(nouns)):
        assert copy.encode("犬と猫").tolist() == [3, 2]
        assert copy.counts.tolist() == nouns.counts.tolist()


def test_plain_text_keeps_ids_and_counts(tmp_path):
    analyzer = Analyzer(ngram_range=(1, 2))
    vocabulary = Vocabulary(analyzer).fit(["猫が12匹"])
    vocabulary.save(tmp_path / "words.txt")
    loaded = Vocabulary.load(tmp_path / "words.txt", analyzer=analyzer)
    assert "が 12" in loaded.words
    assert loaded.words == vocabulary.words
    assert loaded.counts.tolist() == vocabulary.counts.tolist()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_typed_list_of_words(tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("東京 \r\n\r\n大阪\t\r\nさくら".encode(encoding))
    assert Vocabulary.load(tmp_path / "words.txt").words[2:] == ["東京", "大阪", "さくら"]


@pytest.mark.parametrize("separator", ["\t", ",", ", ", " "])
def test_a_typed_list_matches_the_terms_of_texts(tmp_path, separator):
    path = tmp_path / "words.csv"
    path.write_text(f"ＡＩ{separator}7\nｺﾝﾋﾟｭｰﾀｰ{separator}3\n", encoding="utf-8")
    vocabulary = Vocabulary.load(path)
    assert vocabulary.encode("コンピューターとAI").tolist() == [3, 1, 2]
    assert vocabulary.counts.tolist() == [0, 0, 7, 3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "猫\n犬\n猫\n", "lists '猫' twice"),
        ("a.txt", "猫\t1\n犬\t多い\n", "line 2"),
        ("a.txt", "単語の一覧\n猫\t1\n", "line 1"),
        ("a.txt", "\n", "no words"),
        ("a.txt", '{"kind": 1}', "must end in .json"),
        ("a.json", '{"猫": 0}', "not a Vocabulary"),
        ("a.json", "[" * 100_000, "damaged"),
        ("a.json", '{"kind": "vocabulary", "version": 2}', "upgrade"),
    ],
    ids=range(8),
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(FileFormatError, match=message):
        Vocabulary.load(tmp_path / name)


@pytest.mark.parametrize("key", ["words", "counts", "analyzer", "version", "min_count"])
@pytest.mark.parametrize("value", [None, "猫", [1], {"a": 1}])
def test_damaged_json(nouns, tmp_path, key, value):
    nouns.save(path := tmp_path / "words.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {key: value}))
    with pytest.raises(FileFormatError, match="damaged"):
        Vocabulary.load(path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda v: Vocabulary().encode("猫"), "call fit"),
        (lambda v: Vocabulary(["猫"]), "analyzer must be"),
        (lambda v: Vocabulary(max_size=2), "max_size"),
        (lambda v: Vocabulary(min_count=9).fit(TEXTS), "min_count is 9.* 3"),
        (lambda v: v.fit(["。"]), "no term"),
        (lambda v: v.fit("猫"), "not a str"),
        (lambda v: v.decode([5]), "from 0 to 4"),
        (lambda v: v.decode([-1]), "from 0 to 4"),
        (lambda v: v.decode([[1], [1, 2]]), "one text's"),
        (lambda v: v.one_hot([1.5]), "whole numbers"),
        (lambda v: v.pad(TEXTS, side="both"), "side"),
        (lambda v: v[2], r"words\[2\]"),
    ],
)
def test_bad_arguments_change_nothing(nouns, call, message):
    with pytest.raises(JanlpError, match=message):
        call(nouns)
    assert len(nouns) == 5


@pytest.mark.parametrize(
    "content",
    [
        "word,count\n猫,5\n犬,3\n",
        "単語\t頻度\r\n猫\t5\r\n犬\t3\r\n",
        "term,pos,count,texts\n猫,NOUN,5,2\n犬,NOUN,3,1\n",
        '"word";"Count"\n"猫";"5"\n"犬";"3"\n',
        ",term,count\n0,猫,5\n1,犬,3\n",
        ",count\n猫,5\n犬,3\n",
        "単語,件数\n猫,5\n,\n犬,3\n",
        "頻出語の一覧\n\n順位,見出し,回数\n1,猫,5\n2,犬,3\n",
        "count,term\n5,猫\n3,犬\n",
        "sep=;\nterm;count\n猫;5\n犬;3\n",
        "sep=,\n猫,5\n犬,3\n",
        '"猫","5"\n"犬",3\n',
        '"猫"\t"5"\n"犬"\t"3"\n',
    ],
)
def test_a_list_saved_from_a_spreadsheet(tmp_path, content):
    path = tmp_path / "words.csv"
    path.write_bytes(content.encode("cp932"))
    loaded = Vocabulary.load(path)
    assert (loaded.words[2:], loaded.counts[2:].tolist()) == (["猫", "犬"], [5, 3])


def test_a_table_with_a_wrong_count(tmp_path):
    path = tmp_path / "words.csv"
    path.write_bytes("word,count\n猫,多い\n".encode())
    with pytest.raises(FileFormatError, match="count of '猫'"):
        Vocabulary.load(path)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv.gz"])
@pytest.mark.parametrize(
    "rows",
    [[["単語", "件数"], ["猫", 5], ["犬", 3]], [["猫", 5], ["犬", 3]], [["語"], ["猫"], ["犬"]]],
)
def test_a_table_in_another_format(tmp_path, name, rows):
    write_table(tmp_path / name, Table(rows[0], rows[1:]))
    assert Vocabulary.load(tmp_path / name).words[2:] == ["猫", "犬"]


@pytest.mark.parametrize(
    "content", ["名,数\n猫,5\n", "5,猫\n3,犬\n", "0,猫,5\n1,犬,3\n", "名 数\n猫 5\n犬 3\n"]
)
def test_a_table_whose_words_cannot_be_told(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content.encode())
    with pytest.raises(FileFormatError, match="which column holds the words"):
        Vocabulary.load(tmp_path / "a.csv")


@pytest.mark.parametrize("content", ["単語\n件数\n", "単語\t5\n件数\t3\n"])
def test_words_that_could_name_a_column(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content.encode())
    assert Vocabulary.load(tmp_path / "a.txt").words[2:] == ["単語", "件数"]


@pytest.mark.parametrize("name", ["v.xlsx", "v.csv", "v.json.gz"])
def test_a_name_that_promises_another_format_is_refused(nouns, tmp_path, name):
    with pytest.raises(JanlpError, match=r"\.json or \.txt"):
        nouns.save(tmp_path / name)
