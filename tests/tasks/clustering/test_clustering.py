import io
import pickle
import random

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from janlp import Analyzer, Cleaner, Clusterer, TfidfVectorizer
from janlp.errors import ArgumentError
from janlp.tasks.clustering import k_means
from janlp.tasks.mining.analysis import analyze

SUBJECTS = [
    ["野球", "投手", "試合", "監督", "優勝", "打者"],
    ["料理", "スープ", "野菜", "味噌", "朝食", "豆腐"],
    ["株価", "円安", "金利", "銀行", "景気", "為替"],
]
SIZES = [40, 30, 20]
LABELS = np.repeat([0, 1, 2], SIZES).tolist()
CHANCE = random.Random(0)
TEXTS = ["と".join(CHANCE.sample(SUBJECTS[label], 4)) for label in LABELS]


@pytest.mark.parametrize("n_clusters", [3, "auto"])
def test_subjects_are_found_and_described(n_clusters):
    clusterer = Clusterer(n_clusters).fit([*TEXTS, None, "これです"])
    assert clusterer.labels_.tolist() == [*LABELS, -1, -1]
    assert list(map(set, clusterer.top_terms_)) == list(map(set, SUBJECTS))
    for label, rows in enumerate(clusterer.typical_rows_):
        assert {LABELS[row] for row in rows} == {label}
        assert clusterer.typical_texts_[label] == [TEXTS[row] for row in rows]
        assert len(set(clusterer.typical_texts_[label])) == 5
    assert clusterer.summary()["size"].tolist() == [*SIZES, 1]
    assert clusterer.summary().values[-1, :3].tolist() == [-1, 1, "other"]


def test_the_most_typical_text_is_the_one_that_the_others_share():
    texts = ["猫と鳥", "猫と魚", "猫", "猫と馬", "株価", "株価と金利"]
    assert Clusterer(2).fit(texts).typical_texts_[0][0] == "猫"


def test_predict_repeats_the_labels_and_places_new_texts():
    clusterer = pickle.loads(pickle.dumps(Clusterer(3).fit(TEXTS)))
    assert clusterer.predict(TEXTS).tolist() == LABELS
    assert clusterer.predict(["銀行の金利", "野菜スープ", "恐竜", None]).tolist() == [2, 1, -1, -1]
    assert clusterer.predict([None]).tolist() == [-1]
    assert clusterer.predict([]).tolist() == []


def test_a_seed_repeats_a_result_that_depends_on_it():
    results = [Clusterer(12, random_state=seed).fit_predict(TEXTS).tolist() for seed in (0, 0, 1)]
    assert results[0] == results[1] != results[2]
    assert clone(Clusterer(12)).fit_predict(analyze(TEXTS)).tolist() == results[0]


def test_starts_tried_on_a_sample_still_place_every_text(monkeypatch):
    monkeypatch.setattr(k_means, "_SEARCH_POINTS", 10)
    assert Clusterer(3).fit_predict(TEXTS).tolist() == LABELS


@pytest.mark.parametrize(
    "vectorizer",
    [TfidfVectorizer(), make_pipeline(TfidfVectorizer(), TruncatedSVD(5, random_state=0))],
)
def test_a_vectorizer_places_the_texts_and_terms_describe_them(vectorizer):
    clusterer = Clusterer(3, vectorizer=vectorizer).fit([*TEXTS, None])
    assert clusterer.labels_.tolist() == [*LABELS, -1]
    assert set(clusterer.top_terms_[2]) == set(SUBJECTS[2])
    assert clusterer.predict(["銀行と金利"]).tolist() == [2]


def test_an_analyzer_chooses_what_counts():
    texts = ["猫が走る", "猫が眠る", "犬が走る", "犬が眠る"]
    assert Clusterer(2, analyzer=Analyzer(pos="nouns")).fit_predict(texts).tolist() == [0, 0, 1, 1]
    assert Clusterer(2, analyzer=Analyzer(pos="VERB")).fit_predict(texts).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["猫"], [0]),
        (["猫"] * 70, [0] * 70),
        (["猫", "犬"], [0, 1]),
        (["猫", "犬", "犬"], [1, 0, 0]),
        (["部屋が狭い", "朝食が旨い", "狭い部屋だ", "朝食が少ない", "部屋が寒い"], [0, 1, 0, 1, 0]),
    ],
)
def test_auto_on_very_few_different_texts(texts, labels):
    clusterer = Clusterer().fit(texts)
    assert clusterer.labels_.tolist() == labels
    assert all(clusterer.top_terms_)


@pytest.mark.parametrize("copies", [100, 8000])
def test_copies_of_one_text_do_not_hide_the_subjects_of_the_rest(copies):
    clusterer = Clusterer().fit(["温泉です"] * copies + TEXTS)
    assert clusterer.labels_.tolist() == [0] * copies + [label + 1 for label in LABELS]


@pytest.mark.parametrize("n_clusters", [3, "auto"])
@pytest.mark.parametrize("seed", range(3))
def test_copies_count_as_one_text_among_few(n_clusters, seed):
    copies = ["満足です" + "！" * (number % 70) for number in range(4000)]
    clusterer = Clusterer(n_clusters, random_state=seed)
    assert clusterer.fit_predict([*copies, "犬", "株価"])[-3:].tolist() == [0, 1, 2]


def test_copies_do_not_pull_the_texts_that_share_a_word_with_them():
    texts = ["温泉です"] * 2000 + [f"温泉と{text}" for text in TEXTS[32:48] + TEXTS[-8:]]
    assert Clusterer(4).fit_predict(texts)[-25:].tolist() == [0, *np.repeat([1, 2, 3], 8)]


def test_as_many_clusters_as_texts():
    assert Clusterer(3).fit_predict(["猫", "犬", "鳥"]).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("n_clusters", "texts", "message"),
    [
        (2, [], "nothing to cluster"),
        ("auto", [None, " "], "nothing to cluster"),
        ("auto", ["これ", "。"], "nothing to cluster"),
        (3, ["猫", "猫だ", "犬", None], "n_clusters is 3, but only 2 of the 4 texts"),
        (0, ["猫"], "n_clusters must be a whole number"),
        (2.5, ["猫"], "n_clusters must be a whole number"),
        ("3", ["猫"], "n_clusters must be 'auto' or"),
    ],
)
def test_what_cannot_be_clustered_is_named(n_clusters, texts, message):
    with pytest.raises(ArgumentError, match=message):
        Clusterer(n_clusters).fit(texts)


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        Clusterer().predict(["猫"])


def short_answers():
    """Three subjects, and many answers that each have a subject nearly to themselves."""
    chance = random.Random(0)
    subjects = ["駐車場が{}", "トイレが{}", "バスが{}"]
    endings = ["少ない", "狭い", "古い", "遠い", "高い", "汚い"]
    common = [subject.format(chance.choice(endings)) for subject in subjects for _ in range(60)]
    rare = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(150)]
    return common + [" ".join(chance.sample(rare, 2)) for _ in range(200)]


def with_chatter(chatter):
    """Three subjects, and answers that each have another beside one of the `chatter`."""
    chance = random.Random(0)
    rare = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(120)]
    return [*short_answers()[:180], *(f"{word}は{chance.choice(chatter)}" for word in rare)]


@pytest.mark.parametrize("n_clusters", [3, "auto"])
@pytest.mark.parametrize(
    "chatter",
    [
        ["良い商品だと思う", "良かった", "良くない", "買って良かった", "商品が欲しい"],
        ["気に入った", "気になる", "気がする", "気持ちだ"],
        ["十分", "自分", "多分"],
    ],
)
def test_light_words_make_no_cluster(chatter, n_clusters):
    clusterer = Clusterer(n_clusters).fit(texts := with_chatter(chatter))
    assert (clusterer.labels_[:180] >= 0).mean() > 0.9
    assert (clusterer.labels_[180:] == -1).all()
    assert clusterer.predict(texts).tolist() == clusterer.labels_.tolist()


def test_words_that_share_a_character_are_not_one_cluster():
    words = ["天気", "電気", "人気", "空気"]
    labels = Clusterer().fit_predict(texts := with_chatter(words))
    for cluster in set(labels[180:]) - {-1}:
        assert len({text[-2:] for text in np.array(texts)[labels == cluster]}) == 1


def test_texts_of_light_words_alone_still_have_clusters():
    assert Clusterer().fit_predict(["良い", "良かった", "残念", "残念だ"]).tolist() == [0, 0, 1, 1]


def test_the_words_of_one_matter_are_one_cluster():
    texts = TEXTS + ["値段です", "料金です", "価格です"] * 15
    labels = Clusterer().fit_predict(texts)
    assert labels[len(TEXTS) :].tolist() == [0] * 45


def by_opening(texts):
    """Encode texts alike if they start with the same word."""
    seeds = [[0, *text[:7].partition("が")[0].encode()] for text in texts]
    return np.array([np.random.default_rng(seed).normal(size=64) for seed in seeds])


@pytest.mark.parametrize(
    "encoder", [None, FunctionTransformer(by_opening)], ids=["words", "with an encoder"]
)
def test_leftovers_are_in_no_cluster_and_are_counted(encoder):
    texts = short_answers()
    clusterer = Clusterer(4, encoder=encoder).fit([*texts, None])
    labels = clusterer.labels_[:-1]
    assert (labels[:180] >= 0).all()
    assert (labels[180:] == -1).mean() > 0.6
    for cluster, terms in enumerate(clusterer.top_terms_):
        members = np.array(texts)[labels == cluster]
        assert np.mean([any(term in text for term in terms) for text in members]) > 0.9
    assert clusterer.summary()["size"].sum() == len(texts)
    assert clusterer.predict(texts).tolist() == labels.tolist()


def test_a_shared_character_neither_joins_a_cluster_nor_is_typical_of_it():
    places = ["駅", "港", "空港", "会場", "旅館", "温泉", "市内", "郊外", "海岸", "山道"]
    texts = [f"{place}の交通が不便" for place in places] * 2 + ["交換"] + TEXTS
    clusterer = Clusterer(4).fit(texts)
    typical = clusterer.typical_texts_[clusterer.labels_[0]]
    assert clusterer.labels_[20] == -1
    assert len(typical) == 5
    assert all("交通" in text for text in typical)


def test_the_real_encoder_joins_texts_that_share_no_word(encoder):
    food = ["ラーメンがうまい", "寿司を堪能した", "夕飯はごちそうだった", "パンがおいしい"]
    transit = ["電車が遅れた", "バスを乗り継いだ", "タクシーで移動", "鉄道の切符"]
    labels = Clusterer(2, encoder=encoder).fit_predict([*food, *transit, None])
    assert labels.tolist() == [0] * 4 + [1] * 4 + [-1]


def test_a_clone_keeps_a_fitted_transformer_fitted():
    fitted = make_pipeline(TfidfVectorizer(), TruncatedSVD(5, random_state=0)).fit(TEXTS)
    assert clone(Clusterer(3, encoder=fitted)).fit_predict(TEXTS).tolist() == LABELS


def test_typical_texts_hide_what_the_analyzer_masks():
    analyzer = Analyzer.for_reading(clean=Cleaner(emails="mask"))
    clusterer = Clusterer(3, analyzer=analyzer).fit([f"{text} a@example.jp" for text in TEXTS])
    assert "EMAIL" in clusterer.summary()["typical_text"][0]
    assert b"example.jp" not in pickle.dumps(clusterer)


def test_a_vectorizer_sees_nothing_that_is_masked():
    texts = [f"{text} 090-1234-5678" for text in TEXTS]
    analyzer = Analyzer.for_reading(clean=Cleaner(phones="mask"))
    clusterer = Clusterer(3, analyzer=analyzer, vectorizer=TfidfVectorizer()).fit(texts)
    assert b"5678" not in pickle.dumps(clusterer)
    assert clusterer.predict(texts).tolist() == LABELS


@pytest.mark.parametrize("vectorizer", [None, TfidfVectorizer()])
def test_a_pickle_names_only_public_classes(vectorizer):
    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            assert name == "_unpickled" or not module.startswith("janlp")
            return super().find_class(module, name)

    data = pickle.dumps(Clusterer(3, vectorizer=vectorizer).fit(TEXTS))
    assert Unpickler(io.BytesIO(data)).load().predict(TEXTS).tolist() == LABELS
