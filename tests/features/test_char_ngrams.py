from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Normalizer, normalize
from janlp.errors import ArgumentError
from janlp.features import ngram_trie
from janlp.features.char_ngrams import CharNgrams

PIECES = [*"猫犬がaB 　\n\0ー㍿𠮷😊İ", "ｶﾞ", "コンピューター", "サーバ", "\u200b", "Ａ"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
RANGES = st.sampled_from([(1, 1), (1, 3), (2, 3), (3, 3), (2, 6)])


def slow_counts(text, low, high, pad):
    text = "".join(" " if c.isspace() else c.lower()[0] for c in normalize(text).strip())
    text = f" {text} " if pad and text else text
    return Counter(text[i : i + n] for n in range(low, high + 1) for i in range(len(text) - n + 1))


def as_counters(ngrams, matrix):
    return [Counter(dict(zip(ngrams.names(r.indices), r.data, strict=True))) for r in matrix]


@given(st.lists(TEXT, max_size=6), TEXT, RANGES, st.integers(1, 3), st.booleans())
def test_every_way_of_counting_equals_slicing_strings(texts, new, sizes, min_df, pad):
    ngrams = CharNgrams(sizes, min_df=min_df, pad=pad)
    counts = [slow_counts(text, *sizes, pad) for text in [*texts, new]]
    frequencies = Counter(gram for each in counts[:-1] for gram in each)
    expected = [Counter({g: n for g, n in c.items() if frequencies[g] >= min_df}) for c in counts]

    assert as_counters(ngrams, ngrams.fit_transform(texts)) == expected[:-1]
    ngrams = CharNgrams(sizes, pad=pad, keys=ngrams.keys)
    assert as_counters(ngrams, ngrams.transform([*texts, new])) == expected
    columns, uses = ngrams.row(new)
    assert dict(zip(ngrams.names(columns), uses, strict=True)) == expected[-1]
    columns, starts, ends = ngrams.spans(new)
    assert Counter(ngrams.names(columns)) == expected[-1]
    assert ((starts >= 0) & (starts <= ends) & (ends <= len(new))).all()


def test_spans_point_into_the_text_as_written():
    text = " ｶﾞｽとコンピューターのＡＩ"
    ngrams = CharNgrams((2, 2), pad=True)
    ngrams.fit_transform([text])
    columns, starts, ends = ngrams.spans(text)
    found = {n: text[a:b] for n, a, b in zip(ngrams.names(columns), starts, ends, strict=True)}
    assert [found[name] for name in ("ガス", "タの", "ai", "i ")] == ["ｶﾞｽ", "ターの", "ＡＩ", "Ｉ"]


def test_the_normalizer_is_the_callers():
    ngrams = CharNgrams((2, 2), normalizer=Normalizer(kana="hiragana"))
    assert ngrams.fit_transform(["ネコ", "ねこ"]).toarray().tolist() == [[1], [1]]


def test_many_blocks_give_the_same_matrix_as_fitting(monkeypatch):
    monkeypatch.setattr(ngram_trie, "_BLOCK_SYMBOLS", 3_000)
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("猫犬鳥魚"), n)) for n in [*range(90), 0, 7_000, 0]]
    ngrams = CharNgrams((1, 4), min_df=[1, 2, 2, 20])
    assert (ngrams.fit_transform(texts) != ngrams.transform(texts)).nnz == 0


def test_the_hash_table_finds_what_a_binary_search_does(monkeypatch):
    random = np.random.default_rng(0)
    texts = ["".join(map(chr, random.integers(0x4E00, 0x4E40, 50))) for _ in range(100)]
    ngrams = CharNgrams()
    ngrams.fit_transform(texts[:50])
    expected = ngrams.transform(texts)
    monkeypatch.setattr(ngram_trie, "_HASHED_SEARCH", 0)
    assert (ngrams.transform(texts) != expected).nnz == 0


def test_texts_are_counted_apart_when_keys_leave_few_bits_for_their_numbers():
    symbols = np.append(np.arange(2**31 - 70_000, 2**31), [5, 6, -1] * 40_000).astype(np.int32)
    symbols[69_999] = ngram_trie.GAP
    bounds = np.append(0, np.flatnonzero(symbols < 0) + 1)
    trie, frequencies = ngram_trie.learn_trie([(symbols, bounds)], 2, [1, 2])
    assert (trie.symbols(len(trie.keys) - 1), frequencies[-1]) == ([5, 6], 40_000)


@pytest.mark.parametrize(("most", "expected"), [(3, "ab cd ef"), (2, "ab"), (1, "ab")])
def test_the_rarest_ngrams_go_when_there_are_too_many(most, expected):
    texts = CharNgrams().symbols(["ab"] * 3 + ["cd", "ef"] * 2 + ["gh"])
    trie, _ = ngram_trie.learn_trie([texts], 2, [1, 2], most)
    assert CharNgrams(keys=trie.keys).names() == [*"abcdefgh", *expected.split()]


@pytest.mark.parametrize("keys", [[2, 1], [-1], [1 << 32 | 65], [0x110000]])
def test_keys_that_are_no_trie_are_refused(keys):
    with pytest.raises(ArgumentError, match="keys"):
        CharNgrams(keys=np.array(keys))
