"""The score that `janlp train` prints: by cross-validation, or on a fifth of many texts."""

from typing import Any

import numpy as np
from sklearn.base import clone

from janlp.errors import ArgumentError
from janlp.tasks.classification.classifier import Classifier
from janlp.tasks.classification.evaluation import Evaluation
from janlp.tasks.classification.folds import FOLDS, deal_spare_rows, number_copies, strata
from janlp.tasks.classification.labels import number_labels

# From here on a fifth of the texts gives a steady score, and four more fits only take time.
MANY_TEXTS = 5000


def held_out_evaluation(
    classifier: Classifier, texts: list[str], labels: list[Any], *, folds: int | None = None
) -> tuple[Evaluation, str]:
    """Score the classifier's settings at a cost that suits the number of texts, and say how."""
    numbers = strata(number_labels(labels)[1])
    copies = number_copies(texts, classifier.analyzer)
    largest = np.bincount(np.unique([numbers, copies], axis=1)[0]).max()
    if largest < 2:
        raise ArgumentError("no label has two different texts, so none can be held out")
    if folds is not None or copies.max() + 1 < MANY_TEXTS:
        folds = folds or min(FOLDS, int(largest))
        evaluation = classifier.cross_validate(texts, labels, folds=folds)
        return evaluation, f"{folds}-fold cross-validation"
    held = deal_spare_rows(numbers, copies, FOLDS, classifier._seed()) == FOLDS - 1
    train, test = (
        [[column[row] for row in np.flatnonzero(rows)] for column in (texts, labels)]
        for rows in (~held, held)
    )
    return clone(classifier).fit(*train).evaluate(*test), "a fifth of the texts"
