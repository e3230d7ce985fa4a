"""Filters, forms, n-grams and spans, alike on every engine."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from janlp import Analyzer, Cleaner, Tokenizer

TEXT = "私は京都でとても静かな宿を3つ探した。"


def test_by_default_only_punctuation_and_white_space_go(tokenizer):
    terms = Analyzer(tokenizer)("「猫」が、走った！ 50% 😊…")
    assert terms == ["猫", "が", "走る", "た", "50", "%", "😊"]


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({"pos": "nouns"}, ["京都", "宿"]),
        ({"pos": "content"}, ["京都", "とても", "静か", "宿", "探す"]),
        ({"pos": "PROPN"}, ["京都"]),
        ({"pos": ["PRON", "VERB"]}, ["私", "探す"]),
        ({"pos": "名詞,固有名詞"}, ["京都"]),
        ({"pos": "名詞-固有名詞"}, ["京都"]),
        ({"pos": "content", "exclude_pos": ["ADV", "名詞,固有名詞"]}, ["静か", "宿", "探す"]),
    ],
)
def test_pos_filters(tokenizer, options, terms):
    assert Analyzer(tokenizer, **options)(TEXT.replace("3つ", "")) == terms


def test_exclude_alone_starts_from_every_word(tokenizer):
    assert Analyzer(tokenizer, exclude_pos=["ADP", "AUX"])("猫が走った。") == ["猫", "走る"]


def test_presets_bridge_the_dictionaries_own_classes(tokenizer):
    nouns = Analyzer(tokenizer, pos="nouns")
    assert nouns("田中さんが健康なのは500円の薬のおかげ") == ["田中", "健康", "円", "薬", "おかげ"]


@pytest.mark.parametrize(
    ("form", "terms"),
    [
        ("surface", ["コンピュータ", "が", "動い", "た"]),
        ("lemma", ["コンピュータ", "が", "動く", "た"]),
        ("normalized", ["コンピュータ", "が", "動く", "た"]),
        ("reading", ["コンピュータ", "ガ", "ウゴイ", "タ"]),
    ],
)
def test_every_form_has_width_and_long_vowels_unified(tokenizer, form, terms):
    assert Analyzer(tokenizer, form=form)("ｺﾝﾋﾟｭｰﾀｰが動いた") == terms


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("サーバーエラー", "サーバエラー"),
        ("メールサーバー", "メールサーバ"),
        ("コンピューターウイルス", "コンピュータウイルス"),
        ("ユーザーインターフェース", "ユーザインターフェース"),
    ],
)
def test_long_vowels_are_unified_inside_compounds(tokenizer, long, short):
    analyzer = Analyzer(tokenizer)
    assert "".join(analyzer(long)) == "".join(analyzer(short))


@pytest.mark.parametrize(
    "word", ["インタビュー", "インターネット", "プラセンタ", "モニタリング", "ブロードウェイ"]
)
def test_words_that_only_look_like_compounds_stay(tokenizer, word):
    assert "".join(Analyzer(tokenizer)(word)) == word


def test_lowercase(tokenizer):
    assert Analyzer(tokenizer)("ＡＩとTokyo") == ["ai", "と", "tokyo"]
    assert Analyzer(tokenizer, lowercase=False)("ＡＩとTokyo") == ["AI", "と", "Tokyo"]


@pytest.mark.parametrize("end", ["。", "！", "?", "\n"])
def test_no_ngram_spans_a_sentence_end(tokenizer, end):
    terms = Analyzer(tokenizer, ngram_range=(1, 2))(f"猫だ{end}犬だ{end}")
    assert terms == ["猫", "だ", "犬", "だ", "猫 だ", "犬 だ"]


def test_ngrams_step_over_dropped_words():
    analyzer = Analyzer(pos="nouns", ngram_range=(2, 3))
    assert analyzer("猫と犬と鳥") == ["猫 犬", "犬 鳥", "猫 犬 鳥"]
    assert analyzer("猫") == analyzer("") == []
    assert Analyzer(ngram_range=(1, 10**9))("猫だ") == ["猫", "だ", "猫 だ"]


def test_cleaning_comes_first_and_spans_point_into_the_original():
    text = "<p>ｶﾞｲﾄﾞは https://example.com/a の&lt;地図&gt;です</p>"
    found = Analyzer(pos="nouns", clean=True).spans(text)
    assert [(t.term, text[t.start : t.end]) for t in found] == [("ガイド", "ｶﾞｲﾄﾞ"), ("地図", "地図")]
    assert Analyzer(clean=Cleaner(digits="remove"))("猫12犬") == ["猫", "犬"]


PIECES = [*"猫犬度お3万。は😊㍿\n", "美味しく", "ない", "ありません", "顧客", "満足"]
PIECES += ["5千", "ｻｰﾊﾞｰ", "<b>", "run"]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join)


@settings(max_examples=60)
@given(st.lists(texts, max_size=4), st.booleans(), st.booleans())
def test_every_way_to_the_terms_agrees(tokenizer, batch, bigrams, cache):
    analyzer = Analyzer(
        tokenizer,
        clean=True,
        compounds=True,
        negation=True,
        numbers="normalize",
        stop_words=["は", "顧客満足"],
        synonyms={"動物": ["猫", "犬", "犬は猫"]},
        ngram_range=(1, 1 + bigrams),
        cache=cache,
    )
    expected = [analyzer(text) for text in batch]
    assert list(analyzer.analyze_batch(batch)) == expected
    for text, terms in zip(batch, expected, strict=True):
        spans = analyzer.spans(text)
        assert [each.term for each in spans] == terms
        assert all(0 <= each.start < each.end <= len(text) for each in spans)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pos": "noun"}, "pos='noun' matches nothing.*Did you mean 'NOUN'"),
        ({"pos": "名刺"}, "Did you mean '名詞'"),
        ({"exclude_pos": "名詞,固有"}, "exclude_pos=.*'名詞,固有名詞'"),
        ({"pos": []}, "pos is empty"),
        ({"pos": 3}, "pos takes one or several of: a preset"),
        ({"form": "stem"}, "form must be one of 'surface', 'lemma', 'dictionary', 'normalized'"),
        ({"numbers": True}, "numbers must be one of 'keep'"),
        ({"english": "porter"}, "english must be one of None, 'stem', 'lemma'"),
        ({"lowercase": "no"}, "lowercase must be one of True, False"),
        ({"ngram_range": (2, 1)}, "ngram_range must be"),
        ({"ngram_range": 2}, "ngram_range must be"),
        ({"tokenizer": "sudachi"}, r"tokenizer must be a janlp\.Tokenizer"),
        ({"clean": "urls"}, "clean must be True, False or a Cleaner"),
        ({"stop_words": "ja"}, "stop_words must be 'japanese', 'english'"),
        ({"synonyms": ["値段", "価格"]}, "synonyms must be a mapping"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Analyzer(**options)


def test_a_japanese_prefix_belongs_to_its_dictionary():
    assert Analyzer(pos="名詞,普通名詞")("静かな夜") == ["夜"]
    with pytest.raises(ValueError, match="matches nothing in IPADIC"):
        Analyzer(Tokenizer(dictionary="ipadic"), pos="名詞,普通名詞")


def test_adjectival_nouns_go_by_either_name(tokenizer):
    assert Analyzer(tokenizer, pos="形状詞")("静かで親切な宿") == ["静か"]
    assert Analyzer(tokenizer, pos="形容動詞")("静かで親切な宿") == ["静か", "親切"]


def test_a_sentence_end_parts_ngrams_inside_a_symbol_and_when_it_is_kept(tokenizer):
    assert Analyzer(tokenizer, pos="nouns", ngram_range=(2, 2))("料理♪。店員") == []
    assert Analyzer(tokenizer, pos=["nouns", "PUNCT"], ngram_range=(2, 2))("猫。犬") == []


def test_characters_keep_their_long_vowels():
    assert Analyzer(Tokenizer("char"))("ビール。") == ["ビ", "ー", "ル"]


def test_the_cache_tells_cleaners_apart():
    masks = dict.fromkeys(["digits", "emails", "emoji", "hashtags"], "印")
    for word in ("リンク", "住所"):
        cleaner = Cleaner(urls="mask", placeholders=masks | {"urls": word})
        assert Analyzer(clean=cleaner, cache=True)("https://example.com") == [word]


class LongWords(Analyzer):
    def __init__(self, shortest=2, **options):
        super().__init__(**{"filters": [self.if_long]} | options)
        self.shortest = shortest

    def if_long(self, term):
        return term if len(term) >= self.shortest else None


def test_a_subclass_keeps_its_own_and_its_parents_parameters():
    analyzer = LongWords(3, pos="nouns")
    assert clone(analyzer)("猫とカメラがあります") == ["カメラ"]
    assert deepcopy(analyzer).get_params()["shortest"] == 3
