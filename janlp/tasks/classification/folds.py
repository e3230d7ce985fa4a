"""Which texts are held out, so that a model is judged on texts that it has not seen."""

import re
from collections.abc import Sequence

import numpy as np

from janlp.arrays import Positions
from janlp.tasks.classification.labels import Targets
from janlp.terms.analyzer import Analyzer
from janlp.text.normalizer import normalize

FOLDS = 5
NO_FOLD = -1
_NO_LETTERS = re.compile(r"[\W_]+")


def number_copies(texts: Sequence[str], analyzer: Analyzer | None) -> Positions:
    """Number the texts, giving copies one number.

    Copies differ only in width, letter case, spaces, punctuation, or what the analyzer cleans away.

    >>> number_copies(["特になし", "良い", "特に なし。", "😊", "😡"], None).tolist()
    [0, 1, 0, 2, 3]
    """
    cleaner = analyzer.cleaner if analyzer else None
    numbers: dict[str, int] = {}

    def number(text: str) -> int:
        text = normalize(cleaner(text) if cleaner else text).lower()
        return numbers.setdefault(_NO_LETTERS.sub("", text) or text.strip(), len(numbers))

    return np.array(list(map(number, texts)), np.int64)


def deal_folds(labels: Positions, copies: Positions, folds: int, seed: int) -> Positions:
    """Return each row's fold. Copies share one, and every class is spread evenly.

    scikit-learn's splitters refuse a set whose classes are all small, and the one for groups takes
    seconds where this takes milliseconds.
    """
    rarest_first = np.bincount(labels)[labels].argsort(kind="stable")
    _, firsts, text_of_row = np.unique(copies[rarest_first], return_index=True, return_inverse=True)
    classes = labels[rarest_first[firsts]]  # Copies that disagree go by their rarest label.
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    dealt = shuffled[classes[shuffled].argsort(kind="stable")].argsort() % folds
    return dealt[text_of_row][rarest_first.argsort()]


def deal_spare_rows(labels: Positions, copies: Positions, folds: int, seed: int) -> Positions:
    """Like `deal_folds`, but a class that lies in one fold gets `NO_FOLD`, to be always learned."""
    dealt = deal_folds(labels, copies, folds, seed)
    spread = np.bincount(np.unique(labels * folds + dealt) // folds)
    dealt[np.isin(copies, copies[spread[labels] == 1])] = NO_FOLD
    return dealt


def strata(targets: Targets) -> Positions:
    """Return the class by which each text is spread over folds: with several labels, its rarest."""
    if targets.ndim == 1:
        return targets
    rarest = np.where(targets, targets.sum(0), np.inf).argmin(1)
    return np.where(targets.any(1), rarest, targets.shape[1])
