"""Each text's probabilities from models that were trained without it."""

import numpy as np

from janlp.arrays import Floats, Positions
from janlp.errors import ArgumentError
from janlp.tasks.classification.fitted import encode_cleaned
from janlp.tasks.classification.folds import deal_folds, number_copies, strata
from janlp.tasks.classification.labels import Label, Targets
from janlp.tasks.classification.training import Trainer

_CLEAR_ODDS = 10  # against a label, for it to be left out of a second round


def held_out_probabilities(
    trainer: Trainer,
    texts: list[str],
    classes: list[Label],
    targets: Targets,
    folds: int,
    *,
    distrust: bool = False,
) -> Floats:
    """Return each text's probabilities from models that learned neither it nor a copy of it.

    With `distrust`, a second round learns without the labels that the first finds clearly wrong,
    and the two rounds are averaged.
    """
    copies = number_copies(texts, trainer.analyzer)
    if not copies.any():
        raise ArgumentError("all texts are copies of one, or empty, so none can be held out")
    column = np.array(texts, object)
    vectors = encode_cleaned(trainer.encoder, trainer.analyzer, texts)

    def predict(held: Positions, rest: Positions) -> Floats:
        if targets.ndim == 1:
            seen, known = np.unique(targets[rest], return_inverse=True)
        else:
            seen = np.flatnonzero(targets[rest].any(0))
            known = targets[np.ix_(rest, seen)]
        probabilities = np.zeros((len(held), len(classes)))
        probabilities[:, seen] = 1
        if (known != known[:1]).any():
            learned, asked = (None if vectors is None else vectors[rows] for rows in (rest, held))
            weights = np.ones(len(rest))
            fitted = trainer.learn(list(column[rest]), learned, seen.tolist(), known, weights)
            scores = fitted.scores(list(column[held]), trainer.n_jobs, asked)
            probabilities[:, seen] = fitted.probabilities(scores)
        return probabilities

    def one_round(is_trusted: np.ndarray, seed: int) -> Floats:
        dealt = deal_folds(strata(targets), copies, folds, seed)
        probabilities = np.zeros((len(texts), len(classes)))
        for fold in np.unique(dealt):
            held, rest = np.flatnonzero(dealt == fold), np.flatnonzero((dealt != fold) & is_trusted)
            probabilities[held] = predict(held, rest)
        return probabilities

    first = one_round(np.ones(len(texts), bool), trainer.seed)
    if not distrust:
        return first
    likeliest = first.max(1) if targets.ndim == 1 else 1
    is_trusted = label_probabilities(first, targets) * _CLEAR_ODDS >= likeliest
    return (first + one_round(is_trusted, trainer.seed + 1)) / 2


def label_probabilities(probabilities: Floats, targets: Targets) -> Floats:
    """Return the probability of each text's label: with several, of its least likely yes or no."""
    if targets.ndim == 1:
        return probabilities[np.arange(len(targets)), targets]
    return np.where(targets, probabilities, 1 - probabilities).min(1)
