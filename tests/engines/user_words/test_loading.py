"""Lists and files of user words, as people write them."""

import json
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp.engines.user_words import load_user_words
from janlp.errors import (
    ArgumentError,
    ArgumentTypeError,
    DictionaryError,
    FileFormatError,
    LimitError,
)

ROWS = [
    ["鬼滅の刃", "名詞,固有名詞,一般", "キメツノヤイバ", ""],
    ["取説", "名詞,普通名詞,一般", "", "説明書"],
]
CSV = "鬼滅の刃,固有名詞,キメツノヤイバ\n取説,名詞,,説明書\n"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", name="words.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_user_words(tmp_path / name).portable

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc-jp", "utf-16"])
def test_encodings(load, encoding):
    assert load(CSV, encoding) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ";"),
        CSV.replace(",", " , "),
        CSV.replace(",", "，"),
        CSV.replace(",", "、"),
        f"```csv\n{CSV}```\n",
        CSV.replace("\n", ",,\n,,,\n\n"),
        "sep=;\n" + CSV.replace(",", ";"),
        '# a "comment\twith a tab\n' + CSV,
        "word,pos,reading,lemma\n" + CSV,
        "用語集 2024年版\n\n単語,品詞,読み,原形\n" + CSV,
        "Lemma,メモ,READING,Surface,POS\n,漫画,きめつのやいば,鬼滅の刃,\n説明書,,,取説,NOUN",
        '鬼滅の刃,カスタム名詞,ｷﾒﾂﾉﾔｲﾊﾞ\n"取説","名詞,一般,*,*",*,説明書',
        "鬼滅の刃,1288,1288,-5,名詞,固有名詞,一般,*,*,*,*,キメツノヤイバ,キメツノヤイバ\n"
        "取説,,,10,名詞,一般,*,*,*,*,説明書,*,*",
        "鬼滅の刃,4786,4786,50,鬼滅の刃,名詞,固有名詞,一般,*,*,*,キメツノヤイバ,*,*,*,*,*,*\n"
        "取説,5146,5146,50,取説,名詞,普通名詞,一般,*,*,*,,説明書,*,*,*,*,*",
    ],
)
def test_layouts(load, text):
    assert load(text) == ROWS


@pytest.mark.parametrize("text", ["", "\ufeff", "\n \n", "# nothing yet", "word,pos\n"])
def test_a_file_without_words(load, text):
    assert load(text) == []


def test_a_plain_list_keeps_every_word(load):
    words = ["単語", "Steins;Gate", "C#", "Microsoft Word", "歌、作詞", '12"レコード']
    assert load("\n".join(words) + '\n"#新商品"\n"1,000円"', name="words.txt") == [
        *words,
        "#新商品",
        "1,000円",
    ]


@pytest.mark.parametrize(
    ("row", "word"),
    [
        (
            "青空中央病院,青空 中央 病院,アオゾラ チュウオウ ビョウイン,カスタム名詞",
            ["青空中央病院", "名詞,固有名詞,一般", "アオゾラチュウオウビョウイン", ""],
        ),
        (
            "青空山,青空山,アオゾラヤマ,カスタム人名",
            ["青空山", "名詞,固有名詞,人名,一般", "アオゾラヤマ", ""],
        ),
        (
            "青空山,カスタム地名,アオゾラヤマ",
            ["青空山", "名詞,固有名詞,地名,一般", "アオゾラヤマ", ""],
        ),
        (
            "青空丸,4786,4786,50,青空丸,ユーザー定義,製品,*,*,*,*,アオゾラマル,青空号,*,A,*,*,*",
            ["青空丸", "名詞,固有名詞,一般", "アオゾラマル", "青空号", "PRODUCT"],
        ),
        (
            "替え歌詞,5146,5146,50,替え歌詞,名詞,普通名詞,一般,*,*,*,カエカシ,*,*,A,*,*,*",
            ["替え歌詞", "名詞,普通名詞,一般", "カエカシ", ""],
        ),
        (
            "青空丸,,,10,製品,船,*,*,*,*,青空号,アオゾラマル,アオゾラマル",
            ["青空丸", "名詞,固有名詞,一般", "アオゾラマル", "青空号", "PRODUCT"],
        ),
        (
            "IndexForm,LeftId,RightId,Cost,POS1,POS2,POS3,POS4,ReadingForm\n"
            "青空丸,1,1,50,名詞,固有名詞,人名,姓,アオゾラマル",
            ["青空丸", "名詞,固有名詞,人名,姓", "アオゾラマル", ""],
        ),
    ],
    ids=range(7),
)
def test_the_files_of_other_tools(load, row, word):
    assert load(row) == [word]


def test_a_header_without_the_word_column(load):
    with pytest.raises(FileFormatError, match="line 1: no column is named word"):
        load("名前,品詞,読み\n猫,名詞,ネコ\n")


def test_too_many_words(load, monkeypatch):
    monkeypatch.setattr("janlp.engines.user_words.rows.MAX_WORDS", 1)
    with pytest.raises(LimitError, match=r"words\.csv has more than 1 words"):
        load(CSV)
    with pytest.raises(LimitError, match="user_words has more than 1 words"):
        load_user_words(ROWS)


def test_a_table_of_one_column_may_have_a_header(load):
    assert load("単語\n鬼滅の刃\n") == ["鬼滅の刃"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("猫,名刺", "not a part of speech"),
        ("1,000円", "double quotes"),
        ("猫,名詞,cat", "must be in kana"),
        (",名詞", "is empty"),
        ("猫,名詞,ネコ,猫,余り", "at most four"),
        ("ググ,動詞", "dictionary form"),
        ('"猫\n犬', "a quoted cell"),
        ('"猫\n犬"', "line break"),
        ("猫\x01", "control"),
        pytest.param("猫" * 256, "limit is 255", id="long"),
        pytest.param('"' + "猫\n" * 70000, "quote", id="open quote"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(load, row, cause):
    with pytest.raises(FileFormatError, match=rf"words\.csv, line 4: .*{cause}"):
        load(f"犬\n# comment\n\n{row}\n鳥\n")


@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        iter(map(tuple, ROWS)),
        [
            {"word": "鬼滅の刃", "reading": "きめつのやいば"},
            None,
            {"単語": "取説", "pos": "noun", "lemma": "説明書"},
        ],
        pd.DataFrame(ROWS, columns=["word", "pos", "reading", "lemma"]).replace("", None),
    ],
)
def test_rows_in_memory(value):
    assert load_user_words(value).portable == ROWS


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("名詞,固有名詞,組織", "名詞,固有名詞,一般"),
        ("名詞-固有名詞-地域-一般", "名詞,固有名詞,地名,一般"),
        ("名詞,固有名詞,人名", "名詞,固有名詞,人名,一般"),
        ("名詞,サ変接続", "名詞,普通名詞,サ変可能"),
        ("普通名詞", "名詞,普通名詞,一般"),
        ("姓", "名詞,固有名詞,人名,姓"),
        ("接尾辞", "接尾辞,名詞的,一般"),
        ("ADJ", "形状詞,一般"),
    ],
)
def test_pos_names(name, tags):
    assert load_user_words([("豪華", name)]).words[0].pos == tags


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (3, ArgumentTypeError, "got int"),
        (b"words.txt", ArgumentTypeError, "got bytes"),
        ({"猫": "名詞"}, ArgumentTypeError, "got dict"),
        (["猫", 3], ArgumentTypeError, "user_words[1]"),
        (["猫\ud800"], ArgumentError, "user_words[0]"),
        ([{"word": "猫", "cost": "1"}], ArgumentError, "'cost'"),
        ("鬼滅の刃", FileNotFoundError, "pass a list"),
        ({"compiled_dictionary": "words.txt"}, DictionaryError, "damaged"),
        ({"compiled_dictionary": 3}, DictionaryError, "damaged"),
    ],
)
def test_bad_values(value, error, message):
    with pytest.raises(error, match=re.escape(message)):
        load_user_words(value)


@pytest.mark.parametrize(
    "text",
    [
        *(f"青空商事{mark}組織名\n青空丸{mark}PRODUCT\n青空\n" for mark in ",\t;、 \u3000"),
        "青空商事,org\n青空丸,ＰＲＯＤＵＣＴ\n青空",
        "青空商事,名詞-固有名詞-組織\n青空丸,カスタム商品名\n青空,固有名詞",
        "単語,品詞,商品名\n青空商事,会社名,\n青空丸,商品名,青空丸\n青空,,",
        "label,word\nORG,青空商事\n商品名,青空丸\npositive,青空",
        "青空商事,,,,ORG\n青空丸,*,*,*,PRODUCT\n青空",
        "青空商事,,,10,名詞,固有名詞,組織,*,*,*,*,*,*\n青空丸,青空丸,,カスタム商品名\n青空",
    ],
)
def test_labels_in_a_file(load, text):
    plain = ["名詞,固有名詞,一般", "", ""]
    assert load(text) == [["青空商事", *plain, "ORG"], ["青空丸", *plain, "PRODUCT"], "青空"]


def test_a_word_may_end_in_a_labels_name(load):
    for words in ["SPECIAL EVENT", "猫"], ["渋谷 PLACE", "Foo Pro"]:
        assert load("\n".join(words), name="words.txt") == words


@pytest.mark.parametrize(
    ("row", "pos", "label"),
    [
        (("青空", "PERSON"), "名詞,固有名詞,人名,一般", "PERSON"),
        (("青空", "姓"), "名詞,固有名詞,人名,姓", "PERSON"),
        (("青空", "国"), "名詞,固有名詞,地名,国", "PLACE"),
        (("青空", "イベント名"), "名詞,固有名詞,一般", "EVENT"),
        (("青空", "名詞,接尾,人名"), "名詞,普通名詞,助数詞可能", ""),
        (("青空", "固有名詞"), "名詞,固有名詞,一般", ""),
        ({"word": "青空", "label": "PERSON"}, "名詞,固有名詞,一般", "PERSON"),
        ({"word": "青空", "pos": "名詞", "label": "product"}, "名詞,普通名詞,一般", "PRODUCT"),
    ],
)
def test_a_label_survives_saving(row, pos, label):
    words = load_user_words([row])
    assert (words.words[0].pos, words.words[0].entity_label) == (pos, label)
    assert load_user_words(json.loads(json.dumps(words.portable))) == words


def test_a_frames_column_of_other_labels_is_ignored():
    frame = pd.DataFrame({"word": ["猫", "犬", "鳥"], "label": [1, None, "ORG"]})
    assert [row.label for row in load_user_words(frame).words] == ["", "", "ORG"]
    with pytest.raises(ArgumentError, match="a label such as PERSON"):
        load_user_words([{"word": "猫", "label": "PRODCT"}])


def test_the_digest_follows_the_content():
    assert load_user_words(["猫"]).digest == load_user_words([("猫", "PROPN")]).digest
    assert load_user_words(["猫"]).digest == load_user_words([("猫", "組織名")]).digest
    assert load_user_words(["猫"]).digest != load_user_words([("猫", "NOUN")]).digest


PIECES = [*'猫るい,,;"\t\n\r #*1ア', "名詞", "動詞", "ADJ", "ORG", "する", "word", "pos", "sep="]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_file_is_refused_or_survives_saving(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes("".join(pieces).encode())
    try:
        words = load_user_words(path)
    except FileFormatError as error:
        assert "fuzz.csv, line" in str(error)
    else:
        assert load_user_words(json.loads(json.dumps(words.portable))) == words
