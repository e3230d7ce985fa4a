from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from janlp import Analyzer, Classifier, Cleaner
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.tasks.classification.evaluation import Evaluation
from janlp.tasks.classification.folds import deal_spare_rows

REVIEWS = pd.read_csv(Path(__file__).parents[3] / "examples/data/reviews.csv")


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_the_figures_are_those_of_scikit_learn(pairs):
    labels, predictions = zip(*pairs, strict=True)
    result = Evaluation([""] * len(pairs), labels, predictions)
    expected = metrics.precision_recall_fscore_support(
        labels, predictions, average=None, zero_division=0
    )
    assert result.report.to_numpy() == pytest.approx(np.transpose(expected))
    assert result.macro_f1 == pytest.approx(expected[2].mean())
    assert result.accuracy == pytest.approx(metrics.accuracy_score(labels, predictions))
    assert (result.confusion.to_numpy() == metrics.confusion_matrix(labels, predictions)).all()


def test_the_printed_columns_line_up_under_wide_characters():
    result = Evaluation(["猫", "犬", "子猫"], ["良い", "bad", "良い"], ["良い", "bad", "bad"])
    assert str(result).splitlines()[-3:] == [
        "label \\ predicted  bad  良い",
        "bad                  1     0",
        "良い                 1     1",
    ]
    assert result.mistakes.to_dict("index") == {
        2: {"text": "子猫", "label": "良い", "predicted": "bad"}
    }


def test_cross_validation_never_predicts_a_text_that_it_learned():
    classifier = Classifier()
    assert classifier.cross_validate(REVIEWS["本文"], REVIEWS["話題"]).accuracy > 0.9
    shuffled = REVIEWS["話題"].sample(frac=1, random_state=1)
    assert classifier.cross_validate(REVIEWS["本文"], shuffled).accuracy < 0.4
    assert not hasattr(classifier, "classes_")


def test_a_class_with_one_text_counts_as_a_miss():
    result = Classifier().cross_validate(["猫だ", "猫です", "猫かも", "電車"], [1, 1, 1, 2])
    assert result.predictions == [1, 1, 1, 1]


def test_a_label_that_was_never_learned_is_reported():
    classifier = Classifier().fit(["猫", "犬"], ["1", "2"])
    assert classifier.evaluate(["猫", "鳥"], ["1", "3"]).report.loc["3", "recall"] == 0
    with pytest.raises(ArgumentTypeError, match=r"labels are numbers.*learned strings"):
        classifier.evaluate(["猫", "犬"], [1, 2])
    with pytest.raises(ArgumentError, match="folds must"):
        classifier.cross_validate(["猫", "犬"], [1, 2], folds=1)


@pytest.mark.parametrize("retype", [str, lambda text: f" {text.rstrip('。')}！"])
def test_copies_of_a_text_share_a_fold(retype):
    texts = REVIEWS["本文"][:200].tolist()
    labels = np.random.default_rng(0).integers(0, 2, 200).tolist()
    twice = texts + list(map(retype, texts)), labels * 2
    assert Classifier().cross_validate(*twice).accuracy == pytest.approx(0.5, abs=0.1)
    assert Classifier().fit(*twice).predict_proba(REVIEWS["本文"]).max(1).mean() < 0.7


def test_a_class_of_one_repeated_answer_is_learned():
    texts, labels = [*REVIEWS["本文"], *["特になし"] * 300], [*REVIEWS["話題"], *["なし"] * 300]
    classifier = Classifier().fit(texts, labels)
    assert classifier.score(texts, labels) > 0.99
    with pytest.raises(ArgumentError, match="all texts are copies"):
        classifier.cross_validate(["猫", "猫。"], [0, 1])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1), st.integers(2, 5))
def test_no_fold_splits_copies_or_takes_a_whole_class(rows, folds):
    labels, copies = (np.unique(column, return_inverse=True)[1] for column in np.transpose(rows))
    dealt = deal_spare_rows(labels, copies, folds, 0)
    assert len(set(zip(copies, dealt, strict=True))) == len(set(copies))
    assert all(set(labels[dealt != fold]) == set(labels) for fold in range(folds))


def test_a_mistake_comes_with_its_confidence():
    classifier = Classifier().fit(REVIEWS["本文"], REVIEWS["話題"])
    texts = ["スープが美味しい", "料金が高い"]
    mistakes = classifier.evaluate(texts, ["料理", "料理"]).mistakes
    assert mistakes["confidence"].to_dict() == {1: classifier.predict_proba(texts)[1].max()}


def test_changed_labels_lead_the_label_issues():
    labels, changed = REVIEWS["話題"].tolist(), [3, 50, 99, 140, 201]
    for row in changed:
        labels[row] = "価格" if labels[row] != "価格" else "料理"
    issues = Classifier().label_issues(REVIEWS["本文"].set_axis(REVIEWS.index + 7), labels)
    assert list(issues.columns) == ["row", "label", "suggested", "score", "text"]
    assert issues["score"].is_monotonic_decreasing and len(issues) < 30
    top = issues[:7].set_index("row").loc[changed]
    assert top["suggested"].tolist() == REVIEWS["話題"][changed].tolist()
    assert top["text"].tolist() == REVIEWS["本文"][changed].tolist()


def test_no_result_quotes_what_the_analyzer_masks():
    texts = [f"{text} taro@example.jp" for text in REVIEWS["本文"][:20]]
    labels = [0, 1] * 10
    analyzer = Analyzer.for_classifying(clean=Cleaner(emails="mask"))
    classifier = Classifier(analyzer=analyzer).fit(texts, labels)
    for shown in (
        classifier.evaluate(texts, labels[::-1]).mistakes.to_csv(),
        classifier.cross_validate(texts, labels).mistakes.to_csv(),
        classifier.label_issues(texts, labels).to_csv(),
        classifier.explain(texts[0])._repr_html_(),
    ):
        assert "EMAIL" in shown and "taro" not in shown
