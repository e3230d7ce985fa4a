"""janlp's vectorizers against scikit-learn's, and an Analyzer inside scikit-learn."""

import io
import pickle
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.base import clone
from sklearn.feature_extraction import text as reference
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.utils import estimator_checks

import janlp
from janlp import Analyzer, Tokenizer
from janlp.document import document, memo
from janlp.engines import batching
from janlp.engines.segmenter import Segmenter

FOOD = [
    "料理が美味しかった。",
    "スープの味が薄い",
    "ﾗｰﾒﾝと餃子を食べた",
    "料理の味は普通。味が濃い",
]
ROOMS = [
    "部屋が広くて静かだった",
    "部屋のWi-Fiが遅い",
    "New Yorkの部屋は狭い。",
    "ベッドと部屋の掃除",
]
TEXTS = [*FOOD, "", *ROOMS, "。"] * 9
LABELS = [0] * 5 + [1] * 5
KINDS = ["CountVectorizer", "TfidfVectorizer"]


def assert_same(ours, theirs):
    assert (type(ours), ours.dtype, ours.shape) == (type(theirs), theirs.dtype, theirs.shape)
    assert (ours != theirs).nnz == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options", [{}, {"ngram_range": (1, 2), "tokenizer": Tokenizer("sudachi")}]
)
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"min_df": 10, "max_df": 0.45},
        {"max_features": 7},
        {"binary": True, "dtype": np.float32},
        {"vocabulary": ["部屋", "味", "未知"]},
        {"vocabulary": {"味": 1, "料理": 0}},
    ],
)
def test_same_vocabulary_and_matrix(kind, options, params):
    ours = getattr(janlp, kind)(analyzer=Analyzer(**options), **params)
    theirs = getattr(reference, kind)(analyzer=Analyzer(**options), **params)
    assert_same(ours.fit_transform(TEXTS), theirs.fit_transform(TEXTS))
    assert ours.vocabulary_ == theirs.vocabulary_
    for new in (["未知の味の部屋", ""], ["未知の味の部屋"] * 50):
        assert_same(ours.transform(new), theirs.transform(new))
    assert_same(ours.fit(TEXTS).transform(TEXTS), theirs.fit(TEXTS).transform(TEXTS))


def test_tfidf_weighting_parameters():
    params = {"analyzer": Analyzer(), "norm": "l1", "sublinear_tf": True, "smooth_idf": False}
    ours, theirs = janlp.TfidfVectorizer(**params), reference.TfidfVectorizer(**params)
    assert_same(ours.fit_transform(TEXTS), theirs.fit_transform(TEXTS))


@pytest.mark.parametrize("n_jobs", [1, 3, -1])
def test_blocks_and_threads_change_nothing(monkeypatch, n_jobs):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 400)
    texts = [f"{text}Xq{number}" for number, text in enumerate(TEXTS * 3)]
    ours = janlp.TfidfVectorizer(n_jobs=n_jobs).fit_transform(text for text in texts)
    assert_same(ours, reference.TfidfVectorizer(analyzer=Analyzer()).fit_transform(texts))


@pytest.mark.parametrize("kind", KINDS)
def test_missing_values_keep_rows_aligned(kind):
    column = pd.Series(["猫", None, "犬", np.nan, pd.NA], dtype=object)
    matrix = getattr(janlp, kind)().fit_transform(column)
    assert matrix.toarray().tolist() == [[0, 1], [0, 0], [1, 0], [0, 0], [0, 0]]


def test_files_and_bytes_are_decoded_as_in_scikit_learn():
    vectorizer = janlp.CountVectorizer(input="file", encoding="cp932")
    vectorizer.fit([io.BytesIO("猫".encode("cp932"))])
    assert vectorizer.vocabulary_ == {"猫": 0}


def test_own_parameters_configure_the_default_analyzer():
    vectorizer = janlp.CountVectorizer(ngram_range=(1, 2), stop_words=["と"], lowercase=False)
    assert set(vectorizer.fit(["AIと猫"]).vocabulary_) == {"AI", "猫", "AI 猫"}
    assert vectorizer.build_analyzer()("AIと猫") == ["AI", "猫", "AI 猫"]
    vectorizer.set_params(analyzer__pos="ADP", stop_words=None)
    assert set(vectorizer.fit(["猫と犬が"]).vocabulary_) == {"と", "が", "と が"}


def test_a_stop_word_file_travels_with_the_fitted_vectorizer(tmp_path):
    (tmp_path / "stop.txt").write_text("と\n", encoding="utf-8")
    fitted = janlp.CountVectorizer(stop_words=tmp_path / "stop.txt", ngram_range=(2, 2))
    pickled = pickle.dumps(fitted.fit(["猫と犬"]))
    (tmp_path / "stop.txt").unlink()
    assert pickle.loads(pickled).transform(["猫と犬"]).toarray().tolist() == [[1]]


@pytest.mark.parametrize(
    "params",
    [
        {"analyzer": Analyzer(), "ngram_range": (1, 2)},
        {"analyzer": Analyzer(), "stop_words": ["の"]},
        {"analyzer": Analyzer(), "lowercase": False},
        {"token_pattern": r"\w+"},
        {"strip_accents": "unicode"},
        {"preprocessor": str.lower},
        {"tokenizer": str.split},
        {"analyzer": "char"},
        {"n_jobs": 0},
    ],
)
def test_no_parameter_is_ignored(params):
    with pytest.raises(ValueError, match=list(params)[-1]):
        janlp.TfidfVectorizer(**params).fit(TEXTS)


def test_build_tokenizer_gives_terms():
    assert janlp.TfidfVectorizer().build_tokenizer()("猫が走った") == ["猫", "が", "走る", "た"]


def test_any_callable_is_honoured():
    assert janlp.CountVectorizer(analyzer=str.split).fit(["a", None]).vocabulary_ == {"a": 0}


def test_bad_input():
    with pytest.raises(ValueError, match="empty vocabulary"):
        janlp.TfidfVectorizer().fit(["", "。"])
    with pytest.raises(TypeError, match="one column of texts, not a DataFrame"):
        janlp.TfidfVectorizer().fit(pd.DataFrame({"本文": TEXTS}))


@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_parameter_checks(kind):
    vectorizer = getattr(janlp, kind)()
    estimator_checks.check_no_attributes_set_in_init(kind, vectorizer)
    estimator_checks.check_parameters_default_constructible(kind, vectorizer)
    estimator_checks.check_get_params_invariance(kind, vectorizer)
    estimator_checks.check_set_params(kind, vectorizer)
    assert set(vectorizer.get_params()) == {*getattr(reference, kind)().get_params(), "n_jobs"}


def test_hashing_vectorizer():
    hashing = reference.HashingVectorizer(analyzer=Analyzer(pos="nouns"), norm=None)
    assert abs(hashing.transform(["猫と犬と猫"]).data).sum() == 3


def test_parameters_take_effect_at_once_and_clones_are_independent():
    analyzer = Analyzer(Tokenizer("sudachi"))
    twin = clone(analyzer).set_params(tokenizer__mode="A")
    assert (analyzer("東京都"), twin("東京都")) == (["東京都"], ["東京", "都"])
    analyzer.tokenizer.mode = "A"
    assert analyzer("東京都") == ["東京", "都"]
    with pytest.raises(ValueError, match="form must be"):
        analyzer.set_params(pos="VERB", form="stem")
    assert analyzer.pos is None
    assert Analyzer().set_params(tokenizer__engine="char")("東京") == ["東", "京"]


def model(vectorizers, **options):
    vectorizer = vectorizers.TfidfVectorizer(analyzer=Analyzer(**options))
    return Pipeline([("tfidf", vectorizer), ("nb", MultinomialNB())])


@pytest.mark.parametrize("vectorizers", [reference, janlp])
def test_grid_search_in_two_processes(vectorizers):
    grid = {
        "tfidf__analyzer__pos": ["nouns", "AUX"],
        "tfidf__analyzer__tokenizer": [Tokenizer(), Tokenizer("sudachi", mode="A")],
    }
    search = GridSearchCV(model(vectorizers), grid, n_jobs=2, cv=2, error_score="raise")
    search.fit(TEXTS, LABELS * 9)
    assert search.best_params_["tfidf__analyzer__pos"] == "nouns"
    assert search.predict(["部屋が寒い", "味が良い"]).tolist() == [1, 0]


@pytest.mark.parametrize("vectorizers", [reference, janlp])
def test_a_fitted_pipeline_loads_in_another_process(tmp_path, vectorizers):
    options = {"tokenizer": Tokenizer("sudachi"), "synonyms": {"部屋": ["客室"]}, "clean": True}
    fitted = model(vectorizers, **options).fit(TEXTS, LABELS * 9)
    (tmp_path / "pickle").write_bytes(pickle.dumps(fitted))
    joblib.dump(fitted, tmp_path / "joblib")
    skops.io.dump(fitted, tmp_path / "skops")
    code = f"""if True:
        import joblib, pickle, skops.io as sk
        trusted = sk.get_untrusted_types(file="skops")
        models = pickle.load(open("pickle", "rb")), joblib.load("joblib"), sk.load("skops", trusted)
        print([each.predict_proba({["客室"]!a}).tolist() for each in models])"""
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert output.strip() == str([fitted.predict_proba(["部屋"]).tolist()] * 3)


@pytest.mark.parametrize("vectorizers", [reference, janlp])
def test_with_a_cache_a_search_tokenizes_each_text_once(monkeypatch, vectorizers):
    seen, segment = [], Segmenter.segment

    def counting(self, texts, table=None):
        seen.extend(texts)
        return segment(self, texts, table)

    grid = {"nb__alpha": [0.1, 1], "tfidf__analyzer__pos": ["nouns", None]}
    plain = GridSearchCV(model(vectorizers), grid, cv=3).fit(TEXTS, LABELS * 9)
    monkeypatch.setattr(document, "MEMO", memo.Memo(memo.MAX_BYTES))
    monkeypatch.setattr(Segmenter, "segment", counting)
    cached = GridSearchCV(model(vectorizers, cache=True), grid, cv=3).fit(TEXTS, LABELS * 9)
    assert sorted(seen) == sorted(set(TEXTS))
    assert_same(*(each.best_estimator_[0].transform(TEXTS) for each in (cached, plain)))


def test_the_cache_is_bounded(monkeypatch):
    small = memo.Memo(5000)
    monkeypatch.setattr(document, "MEMO", small)
    texts = [f"猫{number}" for number in range(200)] * 2
    assert list(map(Analyzer(cache=True), texts)) == list(map(Analyzer(), texts))
    assert 4000 < small.bytes <= 5000


def test_get_stop_words_gives_those_in_use():
    words = janlp.CountVectorizer(stop_words=["japanese", "店"]).get_stop_words()
    assert {"する", "店"} <= words
    assert janlp.CountVectorizer().get_stop_words() is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vectorizer", [janlp.CountVectorizer, janlp.TfidfVectorizer])
@pytest.mark.parametrize(
    ("analyzer", "term"),
    [
        (Analyzer(lowercase=False), "AI"),
        (Analyzer(negation=True), "高い_NEG"),
        (Analyzer(numbers="mask"), "<NUM>"),
        (str.split, "AI"),
    ],
)
def test_capitals_that_the_analyzer_gives_are_welcome_in_a_vocabulary(vectorizer, analyzer, term):
    texts = ["AI は高くない 3円"]
    made = vectorizer(analyzer=analyzer, vocabulary=[term])
    assert made.fit_transform(texts).toarray().tolist() == [[1]]
    assert made.fit(texts).transform(texts).toarray().tolist() == [[1]]


@pytest.mark.parametrize("vectorizer", [janlp.CountVectorizer, janlp.TfidfVectorizer])
def test_a_given_word_matches_its_term_however_it_is_spelled(vectorizer):
    words = ["AI", "コンピューター", "サーバ", "ｺｰﾋｰ 豆", "犬"]
    made = vectorizer(vocabulary=words, ngram_range=(1, 2))
    for matrix in made.fit_transform, made.transform:
        found = matrix(["AIとコンピューターとサーバとコーヒー豆"]).toarray()
        assert (found > 0).tolist() == [[True, True, True, True, False]]
    assert made.get_feature_names_out().tolist() == words
