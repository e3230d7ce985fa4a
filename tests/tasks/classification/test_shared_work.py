"""Work that several models share must leave each of them as it would be alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from janlp import Classifier
from janlp.tasks.classification import models
from janlp.tasks.classification.folds import deal_folds, number_copies

REVIEWS = pd.read_csv(Path(__file__).parents[3] / "examples/data/reviews.csv")


@pytest.fixture
def fits(monkeypatch):
    made, fit = [], LinearSVC.fit
    monkeypatch.setattr(LinearSVC, "fit", lambda svm, *data: made.append(svm) or fit(svm, *data))
    return made


def joined_reviews(count):
    """Return different texts, each made of two reviews of one topic, and the topics."""
    pairs = REVIEWS.merge(REVIEWS, on="話題").sample(count, random_state=0, ignore_index=True)
    return pairs["本文_x"] + pairs["本文_y"], pairs["話題"].copy()


@pytest.mark.parametrize("classes", [2, 5])
def test_svms_that_share_a_fit_are_those_fitted_alone(monkeypatch, fits, classes):
    random = np.random.default_rng(0)
    values = random.random((30, 50), np.float32) * (random.random((30, 50)) < 0.2)
    values[[0, 7, 8, 29]] = values[:, -1] = 0
    labels, weights = np.arange(30) % 7 % classes, random.uniform(0.5, 1.5, 30)
    examples = models.Examples(sparse.csr_matrix(values), labels, weights)
    monkeypatch.setattr(models, "_TOLERANCE", 1e-6)
    together = models.fit_svms(examples, [0.7, 4], 0)
    assert len(fits) == 1
    monkeypatch.setattr(models, "_FEW_VALUES", 0)
    for own, alone in zip(together, models.fit_svms(examples, [0.7, 4], 0), strict=True):
        assert own.weights == pytest.approx(alone.weights, abs=1e-4)
        assert own.bias == pytest.approx(alone.bias, abs=1e-4)
    assert len(fits) > 2


@pytest.mark.parametrize("count", [60, 6000])
def test_cross_validation_gives_what_a_fit_on_each_fold_would(count):
    texts, labels = joined_reviews(count)
    classifier = Classifier()
    numbers = np.unique(labels, return_inverse=True)[1]
    dealt = deal_folds(numbers, number_copies(texts.tolist(), None), 2, classifier._seed())
    confidences = np.array(classifier.cross_validate(texts, labels, folds=2).confidences)
    for held in dealt == 0, dealt == 1:
        alone = classifier.fit(texts[~held], labels[~held]).predict_proba(texts[held])
        assert confidences[held] == pytest.approx(alone.max(1), abs=1e-3)


def test_many_texts_get_their_label_issues_from_fewer_fits_than_one_cross_validation(fits):
    texts, labels = joined_reviews(1500)
    changed = [3, 500, 990, 1400]
    labels[changed] = np.where(labels[changed] == "価格", "料理", "価格")
    labels[77] = "科理"  # so one fold lacks a class
    issues = Classifier().label_issues(texts, labels)
    assert set(issues["row"][:5]) == {*changed, 77}
    for_issues = len(fits)
    Classifier().cross_validate(texts, labels)
    assert for_issues < len(fits) - for_issues
