"""`parse` and its Document. The sentences are model-written, and plain enough for any model."""

import copy
import gc
import pickle
import unicodedata
import weakref
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import janlp
from janlp import Tokenizer, parse, parse_batch
from janlp.document.document import DocumentBlock
from janlp.engines import batching
from janlp.errors import ArgumentError, ArgumentTypeError

TEXTS = ["東京の宿は狭い。朝食は美味しい。", "", "田中さんが大阪へ行った", "ｻｰﾊﾞｰが止まった😭"]


def test_phrases_heads_and_subjects(tokenizer):
    document = parse("この宿は狭い。猫が魚を食べた。", tokenizer)
    assert document.phrases == [
        ("この", 0, 2, 1, -1),
        ("宿は", 2, 4, 2, -1),
        ("狭い。", 4, 7, -1, 1),
        ("猫が", 7, 9, 5, -1),
        ("魚を", 9, 11, 5, -1),
        ("食べた。", 11, 15, -1, 3),
    ]
    assert document.sentences == ["この宿は狭い。", "猫が魚を食べた。"]
    assert document.tokens == tokenizer.tokenize(document.text)


def test_offsets_are_into_the_text_as_written(tokenizer):
    document = parse("ｶﾞｲﾄﾞが東京に住んでいる", tokenizer)
    assert document.phrases[0][:3] == ("ｶﾞｲﾄﾞが", 0, 6)
    assert document.entities[-1] == ("東京", 6, 8, "PLACE")


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, ""])
def test_a_missing_value_is_an_empty_text(missing):
    document = parse(missing)
    assert document.text == ""
    assert document.phrases == document.entities == document.sentences == document.tokens == []
    assert list(parse_batch([missing])) == [document]


def test_wrong_arguments_are_refused_at_once():
    for call in (
        lambda: parse(["猫"]),
        lambda: parse("猫", "sudachi"),
        lambda: parse_batch("猫"),
        lambda: parse_batch(["猫"], janlp.Analyzer()),
    ):
        with pytest.raises(ArgumentTypeError):
            call()
    with pytest.raises(ArgumentError, match="n_jobs"):
        parse_batch(["猫"], n_jobs=0)


PARTS = [
    *("部屋が", "狭い", "東京の", "田中さんは", "食べなかった", "です", "けど", "を", "3月5日に"),
    *("。", "、", "！", "？", "「", "」", "（", "）", "…", "♪", "(^^)", "ー", "1,000円"),
    *("ＡＢＣ", "１２３", "ｶﾞｲﾄﾞ", "ｻｰﾊﾞｰ", "｡", "㈱", "㍿", "Wi-Fi", "https://example.com/?a=1"),
    unicodedata.normalize("NFD", "ガイドがべんり"),
    *("😀", "👨‍👩‍👧", "❤️", "𠮷", "\n", "\r\n", "\n\n", " ", "　", "\t", "\u200b", "\0"),
]
ANY_TEXT = st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=30).map("".join)


def assert_well_formed(document):
    text, phrases, tokens = document.text, document.phrases, document.tokens
    for each in phrases, document.entities:
        assert all(one.text == text[one.start : one.end] and one.text for one in each)
        assert all(one.end <= other.start for one, other in pairwise(each))
    # The phrases tile the words, which are all that can be seen of a text.
    assert {phrase.start for phrase in phrases} <= {token.start for token in tokens}
    assert {phrase.end for phrase in phrases} <= {token.end for token in tokens}
    assert all(any(p.start <= t.start and t.end <= p.end for p in phrases) for t in tokens)
    roots = [at for at, phrase in enumerate(phrases) if phrase.head == -1]
    assert len(roots) == len(document.sentences)
    assert roots[-1:] == [len(phrases) - 1] * bool(phrases)
    for before, root in pairwise([-1, *roots]):
        own = range(before + 1, root + 1)
        assert all(at < phrases[at].head <= root for at in own[:-1])
        assert all(phrases[at].subject in {-1, *own} - {at} for at in own)
        for one, other in combinations(own[:-1], 2):
            assert not other < phrases[one].head < phrases[other].head


@settings(max_examples=60)
@given(st.lists(ANY_TEXT, max_size=4))
def test_any_text_has_one_tree_a_sentence_alone_or_in_a_batch(tokenizer, texts):
    documents = [parse(text, tokenizer) for text in texts]
    for document in documents:
        assert_well_formed(document)
    assert list(parse_batch(texts, tokenizer)) == documents


def test_sentences_are_those_of_the_splitter(tokenizer, reviews):
    texts = [*reviews["本文"], "本当！？すごい😊また\n来ます\n\n「はい。」と言った"]
    found = [document.sentences for document in parse_batch(texts, tokenizer)]
    assert found == list(map(janlp.split_sentences, texts))


@pytest.mark.parametrize(
    "options", [{"engine": "char"}, {"normalizer": False}, {"user_words": ["鬼滅の刃"]}]
)
def test_other_tokenizers(options):
    document = parse("昨日ﾃﾚﾋﾞで鬼滅の刃を見た。面白い", Tokenizer(**options))
    assert_well_formed(document)
    assert len(document.sentences) == 2


def test_a_sentence_that_never_ends_is_one_tree():
    document = parse("部屋が狭くて朝食は冷たく" * 2000)
    assert len(document.phrases) > 4000
    assert len(document.sentences) == 1


@pytest.mark.parametrize("count", [40, 160], ids=["threads", "processes"])
def test_workers_change_nothing(monkeypatch, count):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 200)
    monkeypatch.setattr(batching, "_BLOCKS_BEFORE_WAITING", -1)
    expected = list(map(parse, TEXTS)) * count
    assert list(parse_batch(iter(TEXTS * count), n_jobs=2)) == expected


def test_a_kept_document_holds_nothing_of_its_block(monkeypatch):
    blocks, make = [], DocumentBlock.__init__

    def noted(self, *arguments):
        blocks.append(weakref.ref(self))
        make(self, *arguments)

    monkeypatch.setattr(DocumentBlock, "__init__", noted)
    kept = next(parse_batch(TEXTS))
    gc.collect()
    assert [block() for block in blocks] == [None]
    assert kept == parse(TEXTS[0])


def test_a_later_change_to_the_tokenizer_reaches_no_document():
    tokenizer = Tokenizer()
    document, documents = parse(TEXTS[0], tokenizer), parse_batch(TEXTS, tokenizer)
    tokenizer.set_params(engine="char")
    assert document == next(documents) == parse(TEXTS[0])


def test_equality_copies_and_pickles():
    document = next(parse_batch(TEXTS))
    assert document != parse(TEXTS[2])
    assert document != document.text
    for twin in copy.copy(document), copy.deepcopy(document), pickle.loads(pickle.dumps(document)):
        assert (twin, twin.sentences, repr(twin)) == (document, document.sentences, repr(document))
        assert twin.tokens[0].features == document.tokens[0].features
    assert "田中".encode() not in pickle.dumps(document)


def test_the_repr_is_short():
    assert repr(parse("東京に住んでいる")) == "<Document '東京に|住んでいる' PLACE='東京'>"
    assert len(repr(parse("東京に住んでいる。" * 1000))) < 200


def picture(text):
    return ElementTree.fromstring(parse(text)._repr_html_())


def test_a_notebook_draws_each_sentence():
    first, second = picture("東京に住んでいる。猫が魚を食べた").iter("svg")
    assert list(first.itertext()) == ["PLACE", "東京", "に", "住んでいる。"]
    assert list(second.itertext()) == ["猫が", "魚を", "食べた"]
    assert ["stroke-dasharray" in arc.attrib for arc in second.iter("g")] == [False, False, True]
    assert list(picture("")) == []


def test_markup_is_drawn_as_text():
    text = '</text><script>&amp;"$x$が\x01怖い'
    drawn = picture(text)
    assert {each.tag for each in drawn.iter()} == {"div", "svg", "g", "path", "rect", "text"}
    shown = [each.text for each in drawn.iter("text") if "textLength" in each.attrib]
    assert "<script>" in "".join(shown)


@pytest.mark.parametrize("piece", ["猫が走った。", "猫が走って", "ア", "東京・"])
def test_a_long_text_is_drawn_in_part(piece):
    document = parse(piece * 5000)
    html = document._repr_html_()
    assert len(html) < 400_000
    assert ("more phrases" in html) == (len(document.phrases) > 300)
