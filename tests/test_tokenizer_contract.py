"""What every engine, dictionary and mode must do alike."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

from janlp import Analyzer, Normalizer, Tokenizer, nouns

INVISIBLE = regex.compile(r"[\s\p{Z}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\ufffe\uffff]*")
AWKWARD = [
    *"猫犬のはがアー～ｶﾞﾟ゛゜aZ09０.,．。 \n\r\t\0\u3000\xa0\u200b\u200d\ufeff\ufe0f\u20e3\u0301",
    *"㍿…①²½¨\ufdfa👍🏽🇯🇵👨❤𠮷\U000e0100한Ð(*\uffff\u3164İß",
    *["東京都", "行きました", "コンピューター", "3.14", "1,000", "New York", "(^_^)"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=25).map("".join)


def check_offsets(text, tokens):
    position = 0
    for token in tokens:
        assert position <= token.start < token.end
        assert text[token.start : token.end] == token.surface
        assert INVISIBLE.fullmatch(text[position : token.start])
        assert token.surface.strip()
        assert token.lemma
        assert token.normalized
        position = token.end
    assert INVISIBLE.fullmatch(text[position:])


@settings(max_examples=300)
@given(texts)
@example(" ¨猫")
@example("1.5\u0301")
def test_offsets_hold_on_any_text(tokenizer, text):
    tokens = tokenizer.tokenize(text)
    check_offsets(text, tokens)
    assert tokenizer.wakati(text) == [token.surface for token in tokens]


@pytest.mark.parametrize("engine", ["mecab", "sudachi", "char"])
@pytest.mark.parametrize("normalizer", [False, Normalizer(lowercase=True, kana="hiragana")])
@settings(max_examples=150)
@given(text=texts)
def test_offsets_hold_with_any_normalizer(engine, normalizer, text):
    check_offsets(text, Tokenizer(engine, normalizer=normalizer).tokenize(text))


@settings(max_examples=60)
@given(st.lists(texts, max_size=5))
def test_a_batch_equals_its_texts_one_by_one(tokenizer, batch):
    assert list(tokenizer.tokenize_batch(batch)) == list(map(tokenizer.tokenize, batch))
    assert list(tokenizer.wakati_batch(batch)) == list(map(tokenizer.wakati, batch))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("猫\0犬", ["猫", "犬"]),
        pytest.param("猫" + " " * 70000 + "犬", ["猫", "犬"], id="many spaces"),
        ("1234567890" * 3, ["1234567890" * 3]),
        ("qwzxv" * 8, ["qwzxv" * 8]),
        ("3.14", ["3.14"]),
        ("３．１４", ["３．１４"]),
        ("1,000円", ["1,000", "円"]),
        ("1,234,567.5円", ["1,234,567.5", "円"]),
        ("平均2.1人", ["平均", "2.1", "人"]),
        ("14,15,16番", ["14", ",", "15", ",", "16", "番"]),
        ("猫\u3164犬", ["猫", "犬"]),
        ("…", ["…"]),
        ("㍿", ["㍿"]),
        ("👨\u200d👩\u200d👧", ["👨\u200d👩\u200d👧"]),
        ("👍🏽🇯🇵", ["👍🏽", "🇯🇵"]),
        ("🇯🇵🇺🇸", ["🇯🇵", "🇺🇸"]),
        ("12\ufe0f\u20e3", ["1", "2\ufe0f\u20e3"]),
        ("𩸽😊", ["𩸽", "😊"]),
        ("選手(ドイツ)", ["選手", "(", "ドイツ", ")"]),
        ("\ufeff猫\u200b", ["猫"]),
        ("", []),
    ],
)
def test_words(tokenizer, text, words):
    assert tokenizer.wakati(text) == words


@pytest.mark.parametrize(
    "text",
    ["a " * 20000, "㍿" * 6000, "\ufdfa" * 2000, "ア" * 6000, "a" * 6000, "1," * 3000],
    ids=lambda text: ascii(text[:2]),
)
def test_long_lines_lose_nothing(tokenizer, text):
    check_offsets(text, tokenizer.tokenize(text))


def test_a_pile_of_marks_is_one_token(tokenizer):
    text = "a" + "\u0301\u0323" * 20000
    assert tokenizer.wakati(text) == [text]


def test_a_long_line_is_cut_at_sentence_ends(tokenizer):
    sentence = "国立国会図書館で本を読みました。"
    assert tokenizer.wakati(sentence * 4000) == tokenizer.wakati(sentence) * 4000


@pytest.mark.parametrize("text", ["①②", "10²", "1②月", "1½"])
def test_no_field_becomes_another_number(tokenizer, text):
    fields = [field for t in tokenizer.tokenize(text) for field in (t.lemma, t.normalized)]
    for value in fields + Analyzer(tokenizer, numbers="normalize")(text):
        assert not any(other in value for other in ("12", "102", "11"))


@pytest.mark.parametrize("word", ["東京", "帰る", "パン", "私", "iPhone", "*", "Tokyo", "tokyo"])
def test_a_word_is_its_own_lemma(tokenizer, word):
    assert [token.lemma for token in tokenizer.tokenize(word)] == [word]


def test_a_name_of_two_words_keeps_its_case(tokenizer):
    assert " ".join(token.lemma for token in tokenizer.tokenize("New York")) == "New York"


def test_fields(tokenizer):
    went, *_, stop = tokenizer.tokenize("駅に行きました。")[2:]
    assert (went.surface, went.lemma, went.reading, went.upos) == ("行き", "行く", "イキ", "VERB")
    assert went.pos[0] == "動詞"
    assert "*" not in went.pos
    assert not went.is_oov
    assert (stop.reading, stop.upos) == (None, "PUNCT")
    (unknown,) = tokenizer.tokenize("Xqzv")
    assert (unknown.lemma, unknown.reading, unknown.is_oov) == ("Xqzv", None, True)
    assert not tokenizer.tokenize("三")[0].is_oov


def test_normalized_has_one_width_and_one_long_vowel(tokenizer):
    spellings = ["ｺﾝﾋﾟｭｰﾀｰ", "コンピューター", "コンピュータ"]
    assert {tokenizer.tokenize(text)[0].normalized for text in spellings} == {"コンピュータ"}


def test_upos_is_the_same_on_every_dictionary(tokenizer):
    tokens = tokenizer.tokenize("私は京都でとても静かな宿を3日探した。しかし高い😊")
    assert " ".join(token.upos for token in tokens).replace("NUM NOUN", "NOUN") == (
        "PRON ADP PROPN ADP ADV ADJ AUX NOUN ADP NOUN VERB AUX PUNCT CCONJ ADJ SYM"
    )


@pytest.mark.parametrize("gap", ["\n\n", "\r\n", "\u2028", " ", "\u3000", "\t", ",", "/"])
def test_a_separator_parts_two_nouns(tokenizer, gap):
    assert nouns(f"猫{gap}犬", tokenizer=tokenizer) == ["猫", "犬"]


@pytest.mark.parametrize("text", ["\r", "\u3000", "\xa0", "\u2028", "\u200b", "❤\ufe0f", "%", "ー"])
def test_never_a_noun(tokenizer, text):
    assert nouns(text, tokenizer=tokenizer) == []
    assert nouns(f"猫と{text}", tokenizer=tokenizer) == ["猫"]


@pytest.mark.parametrize("word", ["𠮷野家", "𩸽", "한국어", "Ðe", "café"])
def test_rare_letters_make_nouns(tokenizer, word):
    assert "".join(nouns(word, tokenizer=tokenizer)) == word


def test_a_variation_selector_stays_inside_its_word(tokenizer):
    selected, plain = tokenizer.tokenize("葛\U000e0100飾区"), tokenizer.tokenize("葛飾区")
    assert [token.lemma for token in selected] == [token.lemma for token in plain]
    assert selected[0].surface.startswith("葛\U000e0100飾")


def test_decomposed_text_is_analyzed_as_composed(tokenizer):
    text = "がっこうでパンを食べた"
    decomposed = tokenizer.tokenize(unicodedata.normalize("NFD", text))
    assert [t.lemma for t in decomposed] == [t.lemma for t in tokenizer.tokenize(text)]


def test_bad_texts_name_the_cause(tokenizer):
    with pytest.raises(ValueError, match=r"surrogate, U\+D800, at position 1"):
        tokenizer.tokenize("猫\ud800犬")
    with pytest.raises(TypeError, match=r"not bytes.*decode"):
        tokenizer.wakati(b"abc")
    with pytest.raises(TypeError, match=r"texts\[1\].*not int"):
        list(tokenizer.tokenize_batch(["猫", 3]))
    with pytest.raises(TypeError, match="not a str"):
        tokenizer.wakati_batch("猫と犬")


def test_missing_values_are_empty_texts(tokenizer):
    column = [None, "猫", float("nan"), pd.NA, np.float32("nan"), "犬"]
    assert list(tokenizer.wakati_batch(column)) == [[], ["猫"], [], [], [], ["犬"]]
    assert tokenizer.tokenize(None) == []


def test_tokens_are_immutable_copies(tokenizer):
    tokens = tokenizer.tokenize("猫が走る")
    before = [tuple(token) for token in tokens]
    tokenizer.tokenize("まったく別の長い文章を解析します。" * 50)
    assert tokens == before
    with pytest.raises(AttributeError):
        tokens[0].lemma = "犬"


@settings(max_examples=200)
@given(st.text("あがゔアヴヺ・ー猫犬々、。「』!?%azAZ09", max_size=12))
def test_plain_texts_take_a_shorter_way_to_the_same_tokens(tokenizer, text):
    assert tokenizer.tokenize(text) == next(tokenizer.tokenize_batch([text, ""]))
