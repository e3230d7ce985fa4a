import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import JanlpError, Vocabulary, context_windows


def by_loops(texts, method, window, pad_id):
    for text in texts:
        text = [word for word in text if word != pad_id]
        line = [None] * window + text + [None] * window
        for i, word in enumerate(text):
            before, after = line[i : i + window], line[i + window + 1 : i + 2 * window + 1]
            row = before if method == "next" else before + after
            if method == "skipgram":
                yield from ((word, other) for other in row if other is not None)
            elif set(row) != {None} and (pad_id is not None or None not in row):
                yield [pad_id if other is None else other for other in row], word


@given(
    st.lists(st.lists(st.integers(0, 9), max_size=9), max_size=5),
    st.sampled_from(["cbow", "skipgram", "next"]),
    st.integers(1, 4),
    st.sampled_from([0, 3, -100, None]),
)
def test_pairs_are_those_of_plain_loops(texts, method, window, pad_id):
    inputs, targets = context_windows(iter(texts), method=method, window=window, pad_id=pad_id)
    pairs = list(zip(inputs.tolist(), targets.tolist(), strict=True))
    assert pairs == list(by_loops(texts, method, window, pad_id))
    assert inputs.shape[1:] == {"cbow": (2 * window,), "next": (window,), "skipgram": ()}[method]
    assert inputs.dtype == targets.dtype == np.int64


def test_texts_ids_and_a_padded_batch_give_the_same_pairs():
    texts = ["猫が走る", None, "犬も外を歩く"]
    vocabulary = Vocabulary().fit(texts)
    inputs, targets = context_windows(texts, vocabulary, method="next", window=1)
    assert vocabulary.decode(inputs[:, 0]) == ["猫", "が", "犬", "も", "外", "を"]
    assert vocabulary.decode(targets) == ["が", "走る", "も", "外", "を", "歩く"]
    for ids in vocabulary.encode_batch(texts), vocabulary.pad(texts, side="left"):
        assert np.array_equal(context_windows(ids, method="next", window=1)[0], inputs)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([["猫が走る"]], {}, "needs a vocabulary"),
        ([[1, 2, 3]], {}, r"texts\[0\] must be one text's"),
        ([[["猫", "犬"]]], {}, "whole numbers"),
        ([[[1]]], {"window": 0}, "window"),
        ([[[1]]], {"method": "glove"}, "'cbow', 'skipgram', 'next'"),
        ([[[1]], 2], {}, "vocabulary must be"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(JanlpError, match=message):
        context_windows(*arguments, **options)
