import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from janlp import Analyzer, Cleaner, Tokenizer, frequencies, kwic
from janlp.engines import batching
from janlp.errors import ArgumentError, ArgumentTypeError


def test_context_and_offsets_are_in_the_original_text():
    texts = [None, "<b>㍿の</b>ｻｰﾊﾞｰが止まる。サーバも"]
    assert kwic(texts, "サーバー", width=3).values.tolist() == [
        [1, "/b>", "ｻｰﾊﾞｰ", "が止ま", 9, 14],
        [1, "まる。", "サーバ", "も", 19, 22],
    ]


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
@pytest.mark.parametrize(
    ("term", "text", "matches"),
    [
        ("食べる", "食べました。食べない。食べ物だ。", ["食べました", "食べない"]),
        ("子供", "子どもと子供とこども", ["子ども", "子供", "こども"]),
        ("分かる", "話が解った。意味がわかる。", ["解った", "わかる"]),
        ("帰る", "家に帰った。声が返る。", ["帰った"]),
        ("とる", "資格をとった", ["とった"]),
        ("京都", "東京都と京都", ["京都"]),
        ("満足", "顧客満足度が高い", ["満足"]),
        ("顧客満足度", "顧客満足度調査と顧客の満足度", ["顧客満足度"]),
        ("気に入る", "気に入った", ["気に入った"]),
        ("iphone", "ｉＰｈｏｎｅとIPHONE", ["ｉＰｈｏｎｅ", "IPHONE"]),
        ("Wi-Fi", "wi-fiが遅い", ["wi-fi"]),
        ("を", "水を飲む", ["を"]),
        ("(", "猫(ねこ)", ["("]),
        ("美味しい", "美味しい。美味しくない。", ["美味しい", "美味しくない"]),
        ("美味しい_NEG", "美味しい。おいしくなかった。", ["おいしくなかった"]),
        ("駐車場_NEG", "駐車場は広い。駐車場がない。", ["駐車場がない"]),
        ("効率的_NEG", "効率的だ。効率的ではない。", ["効率的ではない"]),
        ("お部屋", "お部屋と部屋", ["お部屋", "部屋"]),
        ("使いやすい_NEG", "使いやすい。使いやすくない。", ["使いやすくない"]),
        ("news", "https://example.com/news のnews", ["news"]),
    ],
)
def test_uses_are_found_in_any_inflection_or_spelling(engine, term, text, matches):
    analyzer = Analyzer(Tokenizer(engine, mode="A" if engine == "sudachi" else None), clean=True)
    assert kwic([text], term, analyzer=analyzer)["match"].tolist() == matches


def test_a_phrase_never_spans_two_texts():
    assert kwic(["大事な顧客", "満足度が高い"], "顧客満足度").empty


def test_synonyms_apply_and_filters_do_not():
    analyzer = Analyzer(pos="VERB", synonyms={"値段": ["価格", "販売価格"]})
    table = kwic(["値段と価格", "料金"], "価格", analyzer=analyzer)
    assert table["match"].tolist() == ["値段", "価格"]


def test_a_synonym_may_be_a_negated_word():
    analyzer = Analyzer.for_reading(synonyms={"安い": ["高い_NEG", "安価"], "書籍": ["本"]})
    texts = ["高くない店", "高い店", "安い店", "安価ではない", "本製品と本"]
    found = {
        term: kwic(texts, term, analyzer=analyzer)["match"].tolist()
        for term in ("安い", "安い_NEG", "書籍")
    }
    assert found == {
        "安い": ["高くない", "安い", "安価"],
        "安い_NEG": ["安価ではない"],
        "書籍": ["本"],
    }


def test_a_term_that_may_be_a_name_does_not_stand_for_all_masked_names():
    analyzer = Analyzer.for_reading(clean=Cleaner(names="mask"))
    texts = ["山田さんと佐藤さん"]
    assert kwic(texts, "山田", analyzer=analyzer).empty
    assert kwic(texts, "NAME", analyzer=analyzer)["row"].tolist() == [0, 0]


def test_every_term_of_a_table_is_found():
    texts = ["Wi-Fiルーターがなく、説明も分かりにくかった。", "店員さんが不親切で満足できない。"]
    for row in frequencies(texts).itertuples():
        assert len(kwic(texts, row.term)) == row.count, row.term


def test_k_keeps_the_first_uses():
    assert kwic(["犬", "猫と猫", "猫"], "猫", k=2)["start"].tolist() == [0, 2]


PIECES = [
    "猫",
    "ネコ",
    "走っ",
    "た",
    "にくい",
    "ない",
    "Wi",
    "-",
    "4",
    "㍿",
    "\n",
    " ",
    "。",
    "<br>",
]


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4))
def test_matches_quote_their_texts(texts):
    for row in kwic(texts, "猫", width=100).itertuples():
        assert row.left + row.match + row.right == texts[row.row]


@pytest.mark.parametrize(
    ("term", "error"), [("", ArgumentError), ("_NEG", ArgumentError), (["猫"], ArgumentTypeError)]
)
def test_a_term_that_is_no_word_is_refused(term, error):
    with pytest.raises(error, match="term must"):
        kwic(["猫"], term)


@pytest.mark.parametrize("k", [None, 1, 7])
def test_matches_do_not_depend_on_where_blocks_end(monkeypatch, k):
    texts = ["猫が走った", "", "猫が走って", "た", "ｶﾞｽが走る"] * 4
    expected = kwic(texts, "走る", k=k)
    assert expected["match"].tolist() == (["走った", "走って", "走る"] * 4)[:k]
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 3)
    assert kwic(texts, "走る", k=k).equals(expected)


def test_a_changed_analyzer_is_followed():
    analyzer = Analyzer(Tokenizer())
    twin = clone(analyzer)
    assert len(kwic(["鬼滅の刃"], "刃", analyzer=analyzer)) == 1
    analyzer.tokenizer.set_params(user_words=["鬼滅の刃"])
    assert kwic(["鬼滅の刃"], "刃", analyzer=analyzer).empty
    assert len(kwic(["鬼滅の刃"], "刃", analyzer=twin)) == 1


def test_uses_come_group_by_group():
    texts, groups = (
        ["猫だ", "猫と猫", "犬", "白い猫", "黒い猫"],
        ["10代", "9代", "9代", None, "9代"],
    )
    table = kwic(texts, "猫", groups=groups)
    assert table["group"].fillna("").tolist() == ["9代", "9代", "9代", "10代", ""]
    assert table[["row", "start"]].values.tolist() == [[1, 0], [1, 2], [4, 2], [0, 0], [3, 2]]
    assert kwic(texts, "猫", groups=groups, k=1)["row"].tolist() == [1, 0, 3]
    assert kwic(texts, "鳥", groups=groups).columns[0] == "group"
