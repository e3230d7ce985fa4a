"""User words as a caller of `Tokenizer` sees them, on every engine."""

import copy
import pickle
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp.engines.user_words import load_user_words
from janlp.engines.user_words.word_classes import CLASSES
from janlp.tokenizer import Tokenizer

ENGINES = {
    "unidic": {"engine": "mecab"},
    "ipadic": {"engine": "mecab", "dictionary": "ipadic"},
    "sudachi-A": {"engine": "sudachi", "mode": "A"},
    "sudachi-B": {"engine": "sudachi", "mode": "B"},
    "sudachi-C": {"engine": "sudachi", "mode": "C"},
}
LONG_WORD = "寿限無" * 85
WORDS = [
    *[
        "鬼滅の刃",
        "ちいかわ",
        "はな",
        "京都",
        "スマ",
        "インター",
        "ピヨラボ",
        "ポケ",
        "渋谷",
        "なら",
    ],
    *["ABCクラウド", "Foo Pro", "Foo", "AI", "C++", ".NET", "Wi-Fi", "Aラン", "Éclair", "X", "Xi"],
    *["PS5", "109", "100均", "ｶﾞｼﾞｪｯﾄ館", "𠮷田屋", "モーニング娘。", 'A,"B"', "顧客満足", LONG_WORD],
    *["ほげ商店", "ほげ商店街", "ほげ", "ほげプリンタ", "ピヨサーバー"],
    *["サーバー監視", "ユーザ・サーバーラック", "★彡", "→↑", "Ken's", "L’Ami"],
    ("東京スカイツリー", "カスタム名詞", "トウキョウスカイツリー"),
    ("取説", "NOUN", "とりせつ", "取扱説明書"),
    ("渋谷", "人名", "シブタニ"),
    ("ピヨる", "動詞"),
    ("ぴえめる", "VERB"),
    ("ホゲい", "形容詞"),
    ("ピヨ活する", "動詞"),
    ("帰る", "動詞", "", "帰宅"),
]


@pytest.fixture(scope="module", params=ENGINES)
def options(request):
    if request.param == "ipadic":
        pytest.importorskip("ipadic")
    return ENGINES[request.param]


@pytest.fixture(scope="module")
def tokenizer(options):
    return Tokenizer(**options, user_words=WORDS)


@pytest.fixture(scope="module")
def plain(options):
    return Tokenizer(**options)


def token(tokenizer, text, surface):
    assert surface in tokenizer.wakati(text)
    return next(token for token in tokenizer.tokenize(text) if token.surface == surface)


@pytest.mark.parametrize(
    "marked",
    [
        "映画[鬼滅の刃]を見た",
        "[ちいかわ]が好き",
        "私は[ちいかわ]の絵を買った",
        "[はな]が来た",
        "[京都]に行く",
        "[ピヨラボ]サービスを使う",
        "[ABCクラウド]サービスを使う",
        "[ａｂｃｸﾗｳﾄﾞ]を使う",
        "[Foo Pro]と比べる",
        "新しい[ＦＯＯ　ｐｒｏ]です",
        "[Foo] Professional",
        "[ai]とMAIL",
        "[c++]で書く",
        "言語は[.net]です",
        "言語([.NET])の話",
        "[ほげプリンター]を買う",
        "[ピヨサーバ]が落ちた",
        "[サーバ監視]を任せる",
        "[ユーザー・サーバラック]を置く",
        "[★彡]",
        "今日も[★彡]です",
        "楽しかった[→↑]",
        "[WI-FI]が遅い",
        "[éCLAIR]を食べた",
        "LTEの[Xi]で",
        "[ps5]を買う",
        "[100均]で買う",
        "[ガジェット館]へ行く",
        "[𠮷田屋]の牛丼",
        "[モーニング娘。]のライブ",
        'これは[A,"B"]です',
        "[顧客満足]を高める",
        "[ほげ商店街]を歩く",
        "[ほげ商店]を開く",
        "一行目\n[ai]の話",
        pytest.param(f"[{LONG_WORD}]が来た", id="long"),
    ],
)
def test_a_listed_word_is_one_proper_noun(tokenizer, marked):
    surface = marked[marked.index("[") + 1 : marked.index("]")]
    found = token(tokenizer, marked.replace("[", "").replace("]", ""), surface)
    assert (found.start, found.upos, found.is_oov) == (marked.index("["), "PROPN", False)


@pytest.mark.parametrize(
    "text",
    [
        "東京都に住む",
        "MAILとAISTとair",
        "クリスマスにスマートな服",
        "それはない",
        "はなすのが好き",
        "インターネットを使う",
        "ポケットに入れる",
        "PS50を買う",
        "1095円と2109年",
        "Aランクの肉",
        "Food and Xylophone",
    ],
)
def test_a_longer_word_is_not_torn(tokenizer, plain, text):
    assert tokenizer.wakati(text) == plain.wakati(text)


def test_a_particle_that_is_spelt_alike_stays_a_particle(tokenizer):
    assert token(tokenizer, "君が行くなら私も行く", "なら").upos != "PROPN"


def test_text_without_the_words_is_analyzed_as_before(tokenizer, plain):
    text = "Tokyo の NASA 支部で、2024年に3.5万円の Tシャツ を買いませんでした。Mail me!"
    assert tokenizer.tokenize(text) == plain.tokenize(text)


@pytest.mark.parametrize("text", ["abcクラウド", "ＡＢＣクラウド", "ABCクラウド"])
def test_the_lemma_is_the_word_as_listed(tokenizer, text):
    assert token(tokenizer, f"{text}を使う", text).lemma == "ABCクラウド"


def test_a_hyphen_or_a_comma_stays_in_the_lemma(tokenizer):
    assert token(tokenizer, "Wi-Fiが遅い", "Wi-Fi").normalized.lower() == "wi-fi"
    assert token(tokenizer, 'これはA,"B"です', 'A,"B"').lemma == 'A,"B"'


def test_pos_reading_and_lemma_are_the_users(tokenizer):
    found = token(tokenizer, "取説を読む", "取説")
    assert (found.upos, found.reading, found.lemma) == ("NOUN", "トリセツ", "取扱説明書")
    found = token(tokenizer, "渋谷さんが来た", "渋谷")
    assert (found.pos[:3], found.reading) == (("名詞", "固有名詞", "人名"), "シブタニ")


@pytest.mark.parametrize(
    ("word", "reading"), [("ちいかわ", "チイカワ"), ("京都", "キョウト"), ("𠮷田屋", None)]
)
def test_a_reading_is_never_guessed(tokenizer, word, reading):
    assert token(tokenizer, f"{word}が好き", word).reading == reading


@pytest.mark.parametrize(
    ("text", "surface", "lemma", "upos"),
    [
        ("すぐピヨった", "ピヨっ", "ピヨる", "VERB"),
        ("まだピヨらない", "ピヨら", "ピヨる", "VERB"),
        ("彼がピヨります", "ピヨり", "ピヨる", "VERB"),
        ("これをぴえめない", "ぴえめ", "ぴえめる", "VERB"),
        ("とてもホゲかった", "ホゲかっ", "ホゲい", "ADJ"),
        ("全然ホゲくない", "ホゲく", "ホゲい", "ADJ"),
        ("毎日ピヨ活した", "ピヨ活", "ピヨ活", "NOUN"),
        ("家に帰った", "帰っ", "帰宅", "VERB"),
    ],
)
def test_verbs_and_adjectives_inflect(tokenizer, text, surface, lemma, upos):
    found = token(tokenizer, text, surface)
    assert (found.lemma, found.upos) == (lemma, upos)


def test_short_modes_keep_a_word_inside_a_compound():
    tokenizer = Tokenizer("sudachi", mode="A", user_words=WORDS)
    assert tokenizer.wakati("顧客満足度") == ["顧客満足", "度"]
    assert token(tokenizer, "東京都渋谷区", "渋谷").reading == "シブタニ"


def test_every_class_gets_its_own_tags(options):
    ipadic = options.get("dictionary") == "ipadic"
    names = [name for name in CLASSES if name[:3] not in ("動詞,", "形容詞", "名詞,数", "補助記")]
    rows = [(f"魑魅魍魎{chr(0x9B00 + index)}", name) for index, name in enumerate(names)]
    tokenizer = Tokenizer(**options, user_words=rows)
    for word, name in rows:
        expected = CLASSES[name].ipadic if ipadic else name
        assert ",".join(token(tokenizer, word, word).pos) == expected


def test_any_width_matches_without_a_normalizer(options):
    tokenizer = Tokenizer(**options, user_words=WORDS, normalizer=None)
    for word in "ａｂｃクラウド", "ｶﾞｼﾞｪｯﾄ館", "ガジェット館":
        assert tokenizer.wakati(f"{word}を使う")[0] == word


def test_the_lattice_agrees_with_the_engine(monkeypatch, options):
    text = "ちいかわが東京都でfoo proとMAILとaiをピヨった。PS50とps5"
    results = []
    for backend in "engine", "lattice":
        monkeypatch.setenv("JANLP_BACKEND", backend)
        results.append(Tokenizer(**options, user_words=WORDS).tokenize(text))
    assert results[0] == results[1]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
def test_words_outlast_the_clearing_of_the_cache(options, tmp_path, monkeypatch):
    monkeypatch.setenv("JANLP_BACKEND", "lattice")
    # Start from the compiled words, which take Sudachi seconds.
    engine = Tokenizer(**options, user_words=["ほげ商店"]).built.segmenter.engine
    for path in engine._user_dictionaries:
        for each in path, path.with_suffix(".crc"):
            shutil.copy(each, tmp_path)
    monkeypatch.setenv("JANLP_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("janlp.engines.registry._open", {})
    tokenizer = Tokenizer(**options, user_words=["ほげ商店"])
    shutil.rmtree(tmp_path)
    assert tokenizer.wakati("ほげ商店の") == ["ほげ商店", "の"]


def test_words_travel_without_their_file(options, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("鬼滅の刃\nほげ商店", encoding="utf-8")
    data = pickle.dumps(Tokenizer(**options, user_words=path))
    path.unlink()
    assert copy.deepcopy(pickle.loads(data)).wakati("ほげ商店の鬼滅の刃") == [
        "ほげ商店",
        "の",
        "鬼滅の刃",
    ]


@pytest.mark.parametrize("words", [[], ["", " "], ["\u200b"]])
def test_no_words_change_nothing(options, plain, words):
    assert Tokenizer(**options, user_words=words).tokenize("猫が好き") == plain.tokenize("猫が好き")


@pytest.mark.parametrize("name", ["user_words.txt", "user_words.csv"])
def test_every_example_word_is_found(options, name):
    path = Path(__file__).parents[3] / "dictionaries" / name
    tokenizer = Tokenizer(**options, user_words=path)
    for row in load_user_words(path).words:
        assert token(tokenizer, f"この{row.word}は", row.word).lemma == (row.lemma or row.word)


@settings(max_examples=12)
@given(
    st.lists(st.text('あのアーｶﾞ猫𠮷aZＡİß1１ ,"*\\#+。\u0301\u200b㍿😊', max_size=5), max_size=30)
)
def test_odd_words_keep_tokens_on_the_text(words):
    pytest.importorskip("ipadic")
    text = "と".join(words)
    tokens = Tokenizer(dictionary="ipadic", user_words=words).tokenize(text)
    assert all(text[token.start : token.end] == token.surface for token in tokens)
    assert "".join(token.surface for token in tokens).count("と") == text.count("と")


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
def test_a_word_that_ends_in_a_digit_cuts_no_number(engine):
    words = Tokenizer(engine, user_words=["PS5", "5G"]).wakati("PS5とPS50と15G")
    assert words[0] == "PS5"
    assert {"50", "15"} <= set(words)


@pytest.mark.parametrize("written", ["Ken's", "Ken’s", "KEN‘S", "Ｋｅｎ＇ｓ", "L'Ami", "l’ami"])
def test_any_apostrophe_matches(tokenizer, written):
    assert token(tokenizer, f"{written}で食べた", written).lemma in ("Ken's", "L’Ami")


def test_a_word_that_shares_a_name_with_a_part_breaks_no_compound():
    words = [("しょうてん", "名詞", "ショウテン", "商店"), "駅前"]
    options = {"engine": "sudachi", "mode": "A"}
    text = "駅前商店街と駅前商店"
    assert Tokenizer(**options, user_words=words).wakati(text) == Tokenizer(**options).wakati(text)
