import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from janlp import Analyzer, JanlpError, TextEmbedder, WordVectors

ANIMALS = ["猫が走る", "犬が走った", "猫と犬", "犬が歩く"]
DRINKS = ["紅茶を飲む", "緑茶を飲んだ", "紅茶と緑茶", "緑茶を注ぐ"]


@pytest.fixture(scope="module")
def vectors():
    words = ["が", "猫", "犬", "紅茶", "緑茶", "サーバー"]
    return WordVectors(words, [[0, 0, 4], [2, 0, 0], [4, 0, 0], [0, 2, 0], [0, 4, 0], [1, 1, 1]])


def test_the_mean_counts_each_use_of_a_known_word(vectors):
    embedder = TextEmbedder(vectors, weighting="mean", norm=None)
    rows = embedder.fit_transform(iter(["猫と猫と犬が来た", "ｻｰﾊﾞ"]))
    assert rows.tolist() == [[2, 0, 1], [1, 1, 1]]
    assert rows.dtype == np.float32


def test_sif_weighs_a_frequent_word_less(vectors):
    [[dog, _, particle]] = TextEmbedder(vectors).fit_transform(["犬が"])
    assert dog > 2 * particle > 0
    assert dog**2 + particle**2 == pytest.approx(1)


def test_sif_takes_out_what_many_texts_share(vectors):
    texts = ["猫が、" * i + "紅茶が、" * j for i in range(1, 16) for j in range(1, 30, 2)]
    animal, drink = TextEmbedder(vectors).fit(texts).transform(["猫が", "紅茶が"])
    assert animal @ drink < -0.9


def test_many_copies_of_one_text_keep_a_vector(vectors):
    rows = TextEmbedder(vectors).fit_transform(["猫が"] * 200)
    assert np.allclose(rows, TextEmbedder(vectors).fit_transform(["猫が"]))


@pytest.mark.parametrize("weighting", ["sif", "mean"])
def test_a_text_with_no_known_word_is_zeros(vectors, weighting):
    embedder = TextEmbedder(vectors, weighting=weighting).fit((ANIMALS + DRINKS) * 20)
    assert embedder.transform(pd.Series(["宇宙", None, ""])).tolist() == [[0, 0, 0]] * 3
    assert embedder.transform([]).shape == (0, 3)


def test_clone_pickle_and_search(vectors):
    embedder = TextEmbedder(vectors, analyzer=Analyzer())
    assert clone(embedder).vectors is vectors
    grid = {"textembedder__weighting": ["sif", "mean"], "textembedder__analyzer__pos": ["nouns"]}
    search = GridSearchCV(make_pipeline(embedder, LogisticRegression()), grid, cv=2)
    search.fit(ANIMALS + DRINKS, [0] * 4 + [1] * 4)
    assert pickle.loads(pickle.dumps(search)).predict(["犬だ", "紅茶だ"]).tolist() == [0, 1]
    assert search.best_estimator_[0].transform(["が"]).tolist() == [[0, 0, 0]]


def test_a_fitted_embedder_no_longer_needs_its_file(vectors, tmp_path):
    vectors.save(path := tmp_path / "vectors.vec")
    pickled = pickle.dumps(TextEmbedder(path).set_output(transform="pandas").fit(ANIMALS))
    path.unlink()
    assert pickle.loads(pickled).transform(["猫"])["textembedder0"].tolist() == [1]


def test_by_default_it_trains_its_own_vectors():
    pytest.importorskip("gensim")
    rows = TextEmbedder().fit_transform(iter((ANIMALS + DRINKS) * 20))
    assert rows[0] @ rows[1] > rows[0] @ rows[4] + 0.5


def test_fasttext_counts_unseen_words():
    pytest.importorskip("gensim")
    vectors = WordVectors.train(ANIMALS + DRINKS, method="fasttext", size=4, epochs=2)
    rows = TextEmbedder(vectors, norm=None).fit_transform(["麦茶", "宇宙"])
    assert np.allclose(rows, [vectors["麦茶"], np.zeros(4)])


def test_bad_arguments(vectors):
    with pytest.raises(NotFittedError):
        TextEmbedder(vectors).transform(["猫"])
    for name, value in ("weighting", "idf"), ("norm", "l1"), ("vectors", {}):
        with pytest.raises(JanlpError, match=name):
            TextEmbedder(vectors).set_params(**{name: value}).fit(["猫"])


def test_texts_may_be_given_by_name(vectors):
    embedder = TextEmbedder(vectors)
    rows = embedder.fit_transform(texts=ANIMALS)
    assert rows.any() and (embedder.transform(texts=ANIMALS) == rows).all()
