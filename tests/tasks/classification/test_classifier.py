import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

from janlp import Analyzer, Classifier, Tokenizer
from janlp.errors import ArgumentError, ArgumentTypeError, LimitError
from janlp.tasks.classification import training as classifier_training
from janlp.tasks.classification.classifier import MODELS

REVIEWS = pd.read_csv(Path(__file__).parents[3] / "examples/data/reviews.csv")
TEXTS, MOODS, TOPICS = (REVIEWS[name].tolist() for name in ("本文", "評価", "話題"))
PIECES = [
    "スープ",
    "ｽﾀｯﾌ",
    "美味しく",
    "ない",
    "は",
    "高い",
    "。",
    " ",
    "\n",
    "😊",
    "㍿",
    "\0",
    "鬱",
]
PIECES += ["エレベーター", "<b>", "&amp;", "https://example.com/a", "１，０００円", "\u200b"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.fixture(scope="module")
def topics():
    return Classifier().fit(TEXTS, TOPICS)


@pytest.fixture(scope="module")
def moods():
    return Classifier().fit(TEXTS, MOODS)


@pytest.fixture(scope="module")
def cleaning():
    analyzer = Analyzer(clean=True, negation=True, ngram_range=(1, 2))
    return Classifier(analyzer=analyzer).fit(TEXTS, TOPICS)


@pytest.mark.parametrize("model", MODELS)
def test_each_named_model_learns_topics(model):
    classifier = Classifier(model).fit(TEXTS[:180], TOPICS[:180])
    assert classifier.score(TEXTS[180:], TOPICS[180:]) > 0.8
    assert "スタッフ" in dict(classifier.top_terms()["接客"])


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(C=10),
        RidgeClassifier(),
        MultinomialNB(alpha=0.1),
        BernoulliNB(alpha=0.1),
        GaussianNB(),
        SVC(kernel="linear"),
        KNeighborsClassifier(metric="cosine"),
        RandomForestClassifier(15, random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("labels", [TOPICS, MOODS], ids=["four", "two"])
def test_a_scikit_learn_classifier_keeps_its_own_predictions(model, labels):
    classifier = Classifier(model).fit(TEXTS[:80], labels[:80])
    (matrix,) = classifier._fitted.features.blocks(TEXTS[:120], 1)
    matrix = matrix.toarray() if isinstance(model, GaussianNB) else matrix
    expected = clone(model).fit(matrix[:80], labels[:80]).predict(matrix[80:])
    assert classifier.predict(TEXTS[80:120]).tolist() == expected.tolist()
    assert not hasattr(model, "classes_")


def test_a_tuned_threshold_still_decides():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.99)
    assert set(Classifier(model).fit(TEXTS[:40], MOODS[:40]).predict(TEXTS[:40])) == {"悪い"}


def test_a_model_that_refuses_small_folds_still_fits():
    classifier = Classifier(KNeighborsClassifier(6, weights="distance")).fit(TEXTS[:6], MOODS[:6])
    assert classifier.predict(TEXTS[:6]).tolist() == MOODS[:6]


def test_negation_flips_the_mood(moods):
    texts = ["料理が美味しい", "料理が美味しくない", "満足しました", "満足できませんでした"]
    assert moods.predict(texts).tolist() == ["良い", "悪い", "良い", "悪い"]


def test_spellings_of_one_text_get_one_answer(topics):
    first, second = topics.predict_proba(["ｴﾚﾍﾞｰﾀｰとＷｉ－Ｆｉ", " エレベータとwi-fi\n"])
    assert first == pytest.approx(second)


@given(TEXT)
def test_one_text_scores_as_it_does_in_a_batch(topics, cleaning, text):
    for classifier in topics, cleaning:
        batch = classifier.predict_proba([*TEXTS[:3], "", text, TEXTS[4]])
        assert classifier.predict_proba([text])[0] == pytest.approx(batch[4], abs=1e-5)
        assert batch.sum(1) == pytest.approx(1)
        assert classifier.predict([text])[0] == classifier.classes_[batch[4].argmax()]


@pytest.mark.parametrize("model", MODELS)
def test_confidence_matches_accuracy(model):
    is_right, confidence = [], []
    texts, labels = np.array(TEXTS), np.array(MOODS)
    for fold in range(4):
        held = np.arange(len(texts)) % 4 == fold
        classifier = Classifier(model).fit(texts[~held], labels[~held])
        confidence += classifier.predict_proba(texts[held]).max(1).tolist()
        is_right += (classifier.predict(texts[held]) == labels[held]).tolist()
    assert np.mean(confidence) == pytest.approx(np.mean(is_right), abs=0.09)


def test_random_labels_give_no_confidence():
    labels = np.random.default_rng(0).integers(0, 2, 200)
    assert Classifier().fit(TEXTS[:200], labels).predict_proba(TEXTS[200:]).max(1).mean() < 0.6


@pytest.mark.parametrize("model", MODELS)
def test_one_text_with_two_labels_is_a_toss_up(model):
    classifier = Classifier(model).fit(["猫", "猫"], [0, 1])
    assert classifier.predict_proba(["猫"])[0] == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_rare_class_is_found():
    prices = [text for text, topic in zip(TEXTS, TOPICS, strict=True) if topic == "価格"]
    others = [text for text in TEXTS if text not in prices]
    classifier = Classifier().fit(others + prices[:12], [False] * len(others) + [True] * 12)
    assert classifier.predict(prices[12:]).mean() > 0.4


def test_one_example_of_each_class_is_enough():
    classifier = Classifier().fit(["猫が鳴く", "電車が走る", "雨が降る"], ["動物", "交通", "天気"])
    assert classifier.predict(["子猫", "終電", "大雨"]).tolist() == ["動物", "交通", "天気"]


@pytest.mark.parametrize("as_if_huge", [False, True])
def test_classes_with_one_or_two_examples_among_many(as_if_huge, monkeypatch):
    if as_if_huge:
        monkeypatch.setattr(classifier_training, "_MANY_VALUES", 0)
    texts = [*TEXTS, "領収書を再発行してほしい", "送迎バスの時刻表", "送迎バスの乗り場"]
    classifier = Classifier().fit(texts, [*TOPICS, "事務", "送迎", "送迎"])
    found = classifier.predict(["領収書の再発行", "送迎バス", "スープの味"])
    assert found.tolist() == ["事務", "送迎", "料理"]


def test_a_text_with_nothing_known_gets_the_shares_of_the_classes():
    classifier = Classifier().fit(TEXTS[:100], ["rare"] * 20 + ["usual"] * 80)
    found = classifier.predict_proba(["", None, float("nan"), " \n", "☃", pd.NA])
    assert found == pytest.approx(np.tile([0.2, 0.8], (6, 1)), abs=0.01)
    assert classifier.predict([]).shape == (0,) and classifier.predict_proba([]).shape == (0, 2)


def test_empty_texts_can_be_a_class():
    classifier = Classifier().fit([*TEXTS[:50], "", None, " "], [*MOODS[:50], *["無回答"] * 3])
    assert classifier.predict(["", TEXTS[0]]).tolist() == ["無回答", MOODS[0]]


@pytest.mark.parametrize(
    ("texts", "labels", "error", "message"),
    [
        (["猫", "犬"], ["a", "a"], ArgumentError, "every label is 'a'"),
        (["猫", "犬"], ["a"], ArgumentError, "2 texts but 1 labels"),
        ([], [], ArgumentError, "no texts"),
        (["", None], ["a", "b"], ArgumentError, "all texts are empty"),
        (["猫", "犬"], ["a", None], ArgumentError, r"labels\[1\] is missing"),
        (["猫", "犬"], np.array([1, np.nan]), ArgumentError, r"labels\[1\] is missing"),
        (["猫", "犬"], ["a", " "], ArgumentError, r"labels\[1\] is missing"),
        (["猫", "犬"], ["1", 1], ArgumentTypeError, "mix strings and numbers"),
        (["猫", "犬"], [0, True], ArgumentTypeError, "mix numbers and booleans"),
        (["猫", "犬"], [{"a": 1}, "b"], ArgumentTypeError, r"labels\[0\] holds a dict"),
        (["猫", "犬"], "ab", ArgumentTypeError, "labels must be a list"),
        (["猫", "犬"], pd.DataFrame({"a": [1, 2]}), ArgumentTypeError, "one column"),
        ("猫犬", ["a", "b"], ArgumentTypeError, "texts must be a list"),
        (["猫", 3], ["a", "b"], ArgumentTypeError, r"texts\[1\]"),
    ],
)
def test_bad_data_names_its_cause(texts, labels, error, message):
    with pytest.raises(error, match=message):
        Classifier().fit(texts, labels)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "svn"},
        {"model": LogisticRegression},
        {"model": LinearRegression()},
        {"model": None},
        {"analyzer": str.split},
        {"characters": "no"},
        {"n_jobs": 0},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises((ArgumentError, ArgumentTypeError), match=f"^{next(iter(options))} must"):
        Classifier(**options).fit(["猫", "犬"], [0, 1])


def test_too_many_classes_are_refused(monkeypatch):
    monkeypatch.setattr(classifier_training, "MAX_CELLS", 100_000)
    with pytest.raises(LimitError, match="240 classes"):
        Classifier().fit(TEXTS, TEXTS)


@pytest.mark.parametrize("method", ["predict", "predict_proba", "explain", "save"])
def test_use_before_fit(method):
    with pytest.raises(NotFittedError, match="call fit"):
        getattr(Classifier(), method)("猫")


def test_columns_and_generators_are_taken_by_position(topics):
    table = REVIEWS.set_index(REVIEWS.index[::-1])
    classifier = Classifier().fit(iter(table["本文"]), table["話題"].astype("category"))
    assert (classifier.predict_proba(table["本文"]) == topics.predict_proba(TEXTS)).all()


def test_threads_do_not_change_the_model():
    texts = ["".join(TEXTS[i : i + 12]) for i in range(228)] * 2
    one, two = (Classifier(n_jobs=n).fit(texts, TOPICS[:228] * 2) for n in (1, 2))
    assert (one.predict_proba(TEXTS) == two.predict_proba(TEXTS)).all()


def test_changing_the_analyzer_after_fit_changes_nothing():
    analyzer = Analyzer()
    classifier = Classifier(analyzer=analyzer).fit(TEXTS[:40], MOODS[:40])
    before = classifier.predict_proba(TEXTS[40:50])
    analyzer.set_params(pos="VERB")
    assert (classifier.predict_proba(TEXTS[40:50]) == before).all()


def test_without_characters_only_the_analyzers_terms_count():
    analyzer = Analyzer(Tokenizer("sudachi"), pos="nouns", synonyms={"店員": ["クルー"]})
    classifier = Classifier(analyzer=analyzer, characters=False).fit(TEXTS, TOPICS)
    first, second = classifier.predict_proba(["クルーが来ない", "店員です"])
    assert first == pytest.approx(second) and classifier.classes_[first.argmax()] == "接客"


def test_it_is_a_scikit_learn_classifier(moods):
    for check in ("no_attributes_set_in_init", "get_params_invariance", "set_params"):
        getattr(estimator_checks, f"check_{check}")("Classifier", Classifier())
    grid = {"analyzer__pos": ["nouns", "content"], "characters": [False]}
    search = GridSearchCV(Classifier(), grid, cv=2).fit(TEXTS, MOODS)
    assert search.best_params_["analyzer__pos"] == "content"
    assert search.best_estimator_.analyzer.negation
    assert cross_val_score(Classifier(), TEXTS, MOODS, cv=2, scoring="roc_auc").mean() > 0.7
    copy = pickle.loads(pickle.dumps(moods))
    assert (copy.predict_proba(TEXTS) == moods.predict_proba(TEXTS)).all()


def test_top_terms_are_telling_words(topics, moods):
    top = topics.top_terms(5)
    assert list(top) == topics.classes_.tolist()
    for label, pairs in top.items():
        terms, weights = zip(*pairs, strict=True)
        assert len(terms) == 5 and list(weights) == sorted(weights, reverse=True)
        assert topics.predict(terms).tolist() == [label] * 5
    shown = {term for pairs in moods.top_terms(50).values() for term, _ in pairs}
    assert "美味しい_NEG" in shown and shown.isdisjoint(["が", "は", "です", "た", "する"])


def test_a_vague_word_is_shown_where_it_decides():
    things = ["店長", "作者", "監督", "選手", "先生"]
    texts = [f"{thing}は{word}ですか" for word in ("誰", "どこ") for thing in things]
    classifier = Classifier().fit(texts, ["人"] * 5 + ["場所"] * 5)
    assert (
        classifier.top_terms()["人"][0][0] == classifier.explain("犯人は誰").terms[0].term == "誰"
    )


def test_explain_points_into_the_text_as_written(moods):
    text = "㍿の ｽｰﾌﾟは美味しくなかった。"
    explanation = moods.explain(text)
    term, start, end, weight = explanation.terms[0]
    assert (explanation.label, term, text[start:end]) == (
        "悪い",
        "美味しい_NEG",
        "美味しくなかった",
    )
    assert explanation.probability == moods.predict_proba([text]).max()
    assert {"は", "の"}.isdisjoint(each.term for each in explanation.terms)
    other = moods.explain(text, label="良い", k=1)
    assert [each.weight for each in other.terms] == [pytest.approx(-weight)]
    assert "美味しい_NEG" in str(other)


@given(TEXT)
def test_an_explanation_adds_up_to_the_score(topics, cleaning, text):
    for classifier in topics, cleaning:
        explanation = classifier.explain(text)
        total = explanation.rest + sum(each.weight for each in explanation.terms)
        assert total == pytest.approx(classifier.decision_function([text]).max())
        assert all(0 <= each.start < each.end <= len(text) for each in explanation.terms)


@pytest.mark.parametrize("fixture", ["topics", "cleaning"])
def test_where_words_cover_the_text_they_carry_all_but_the_bias(request, fixture):
    classifier = request.getfixturevalue(fixture)
    explanation = classifier.explain("料理値段部屋料理", label="料理")
    bias = classifier._fitted.model.bias[classifier.classes_.tolist().index("料理")]
    assert explanation.rest == pytest.approx(bias, abs=1e-6)


def test_a_model_that_is_not_linear_explains_itself_too():
    classifier = Classifier(RandomForestClassifier(30)).fit(TEXTS, TOPICS)
    assert classifier.explain("昨日の料金です").terms[0][:3] == ("料金", 3, 5)
    assert "スタッフ" in dict(classifier.top_terms(5)["接客"])


def test_texts_and_labels_stay_text_in_a_notebook():
    texts, labels = ["<script>猫", "犬"], ['<i a="1">', "<u>"]
    classifier = Classifier().fit(texts, labels)
    explanation = classifier.explain(texts[0])._repr_html_()
    assert "&lt;" in explanation and "background:rgba" in explanation
    for page in explanation, classifier.evaluate(texts, labels)._repr_html_():
        assert "&lt;i a=" in page and "<script" not in page and "<i " not in page


def test_bad_arguments_of_explain_and_top_terms(moods):
    with pytest.raises(ArgumentError, match=r"label must be one of \['悪い', '良い'\]"):
        moods.explain("猫", label="普通")
    with pytest.raises(ArgumentError, match="k must"):
        moods.top_terms(-1)
    with pytest.raises(ArgumentTypeError, match="must be a str"):
        moods.explain(["猫"])


@pytest.mark.parametrize("model", [*MODELS, LogisticRegression()], ids=str)
def test_the_heavier_of_two_labels_for_one_text_wins(model):
    texts, labels = [*TEXTS[:40], "送迎バス", "送迎バス"], [*MOODS[:40], "良い", "悪い"]
    for weights, winner in ([9, 0.1], "良い"), ([0.1, 9], "悪い"):
        classifier = Classifier(model).fit(X=texts, y=labels, sample_weight=[1] * 40 + weights)
        assert classifier.predict(["送迎バス"]).tolist() == [winner]


def test_a_text_of_weight_zero_is_left_out_and_the_unit_of_weights_does_not_matter():
    weighted = Classifier().fit(TEXTS[:60], MOODS[:60], [7] * 40 + [0] * 20)
    plain = Classifier().fit(TEXTS[:40], MOODS[:40])
    assert (weighted.predict_proba(TEXTS) == plain.predict_proba(TEXTS)).all()


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], ["a", "b"], [[1], [1]]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ArgumentError, match="sample_weight must"):
        Classifier().fit(["猫", "犬"], [0, 1], weights)


def test_a_model_that_takes_no_weights_says_so():
    with pytest.raises(ArgumentError, match="KNeighborsClassifier takes no sample_weight"):
        Classifier(KNeighborsClassifier(1)).fit(["猫", "犬"], [0, 1], [1, 2])


def test_weights_are_routed_through_a_pipeline():
    weights = np.arange(40) % 3
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(Classifier().set_fit_request(sample_weight=True))
        pipeline.fit(TEXTS[:40], MOODS[:40], sample_weight=weights)
        assert Classifier().get_metadata_routing().predict.requests == {"min_confidence": None}
    direct = Classifier().fit(TEXTS[:40], MOODS[:40], weights)
    assert (pipeline.predict_proba(TEXTS) == direct.predict_proba(TEXTS)).all()


def test_the_spellings_of_a_word_are_one_top_term():
    texts = ["綺麗な宿", "きれいな海", "きれいな庭", "汚い床", "汚い壁"]
    top = dict(Classifier().fit(texts, [1, 1, 1, 0, 0]).top_terms()[1])
    assert next(iter(top)) == "きれい" and "綺麗" not in top
