"""Compounds and English words."""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from janlp import Analyzer, Tokenizer
from janlp.document.english import english_reducer


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("昨日顧客満足度調査を行った", ["昨日", "顧客満足度調査"]),
        ("猫と犬", ["猫", "犬"]),
        ("お問い合わせ窓口", ["お問い合わせ窓口"]),
        ("営業時間と調査結果", ["営業時間", "調査結果"]),
        ("再生可能エネルギーの話", ["再生可能エネルギー", "話"]),
        ("2012年発売の新製品", ["年", "発売", "新製品"]),
        ("顧客 調査\n結果", ["顧客", "調査", "結果"]),
        ("AI開発者が集まる", ["ai開発者"]),
        ("サーバエラー", ["サーバーエラー"]),
        ("Ｗｉ－Ｆｉルーターと新型PS4", ["wi-fiルーター", "新型ps4"]),
        ("A320とR&B、Wi - Fi", ["a320", "r&b", "wi", "fi"]),
        ("GE製CF34-8C5の話", ["ge製cf34-8c5", "話"]),
        ("Android2.3搭載", ["android2.3", "搭載"]),
        ("PS4本体発売", ["ps4", "本体発売"]),
        ("3店舗と5GB回線", ["店舗", "gb", "回線"]),
        ("シーズン2放送開始", ["シーズン", "放送開始"]),
        ("Google二段階認証と2段階認証", ["google", "二段階認証", "2段階認証"]),
        ("C++とC#の経験", ["c++", "c#", "経験"]),
        ("C#、F#。C++言語", ["c#", "f#", "c++言語"]),
        ("xyz-" * 11 + "xyz", ["xyz"] * 12),
    ],
)
def test_compounds(tokenizer, text, terms):
    assert Analyzer(tokenizer, pos="nouns", compounds=True)(text) == terms


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("おすすめです", ["おすすめ"]),
        ("これはオススメです", ["オススメ"]),
        ("お勧めできません", ["お勧め_NEG"]),
        ("お気に入りのおまかせコース", ["お気に入り", "おまかせコース"]),
        ("結果をお知らせします", ["結果", "お知らせ"]),
        ("本をお読みください", ["本"]),
    ],
)
def test_an_honorific_makes_a_noun_of_a_verb(tokenizer, text, terms):
    assert Analyzer(tokenizer, pos="nouns", compounds=True, negation=True)(text) == terms


@pytest.mark.parametrize("numbers", ["keep", "normalize"])
def test_a_word_may_start_with_a_numeral(tokenizer, numbers):
    words = ["5G回線", "4Kテレビ", "3Dプリンター", "2LDK", "二段階認証", "一眼レフカメラ"]
    words += ["第三者委員会", "3歳児", "二重請求", "5つ星ホテル", "第3四半期", "一戸建て住宅"]
    options = {"compounds": True, "lowercase": False, "numbers": numbers}
    assert Analyzer(tokenizer, pos="nouns", **options)("と".join(words)) == words


def test_english(tokenizer):
    assert Analyzer(tokenizer, english="lemma")("runningとran") == ["run", "と", "run"]
    assert Analyzer(tokenizer, english="stem")("Ｒｕｎｎｉｎｇとruns") == ["run", "と", "run"]
    keeping_case = Analyzer(tokenizer, english="stem", lowercase=False)
    assert keeping_case("AWSとRunning") == ["AWS", "と", "Run"]


@pytest.mark.parametrize("english", ["stem", "lemma"])
def test_names_that_look_like_plurals_stay(tokenizer, english):
    analyzer = Analyzer(tokenizer, pos="nouns", english=english)
    assert analyzer("WindowsとTeamsとDocsとteams") == ["windows", "teams", "docs", "team"]


def test_english_without_its_extra(monkeypatch):
    english_reducer.cache_clear()
    monkeypatch.setitem(sys.modules, "simplemma", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[english\]"'):
        Analyzer(english="lemma")


def test_english_words_in_lists_match_in_any_inflection(tokenizer):
    options = {"english": "stem", "stop_words": ["study"], "synonyms": {"会社": ["company"]}}
    assert Analyzer(tokenizer, **options)("studies companies games") == ["会社", "game"]


@pytest.mark.parametrize("english", ["stem", "lemma"])
def test_the_last_english_word_of_a_phrase_may_inflect(tokenizer, english):
    synonyms = {"NN": ["neural network"], "メール": ["e-mails"], "SaaS": ["クラウドservice"]}
    analyzer = Analyzer(tokenizer, english=english, synonyms=synonyms, stop_words=["use case"])
    text = "Neural Networks、e-mail、use cases、クラウドservices、neural network、networks"
    assert analyzer(text) == ["nn", "メール", "saas", "nn", "network"]


def test_a_listed_word_wins_over_the_base_form_of_another():
    synonyms = {"ガラス": ["glass"], "眼鏡": ["glasses"]}
    assert Analyzer(english="stem", synonyms=synonyms)("glass glasses") == ["ガラス", "眼鏡"]


@pytest.mark.parametrize("numbers", ["keep", "normalize", "mask", "drop"])
def test_the_digits_of_a_latin_name_are_no_number(tokenizer, numbers):
    analyzer = Analyzer(tokenizer, pos="nouns", compounds=True, negation=True, numbers=numbers)
    assert analyzer("v1.20ではPS4がない") == ["v1.20", "ps4_NEG"]


def test_user_words_are_not_stemmed():
    assert Analyzer(Tokenizer(user_words=["kubernetes"]), english="stem")("kubernetes") == [
        "kubernetes"
    ]


def test_stemming_on_many_threads():
    stems = ["".join(letters) + "ark" for letters in product("bcdfgp", "lr", "aiou", "bdmnt")]
    texts = [" ".join(f"{stem}{end}ing" for stem in stems) for end in "bcdfgmnp"]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(Analyzer(english="stem"), texts))
    finally:
        sys.setswitchinterval(interval)
    assert found == list(map(Analyzer(english="stem"), texts))
