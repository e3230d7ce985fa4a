"""Each text's probabilities from models that were trained without it."""

import numpy as np

from janlp.arrays import Floats
from janlp.errors import ArgumentError
from janlp.tasks.classification.features import fit_features
from janlp.tasks.classification.fitted import encode_cleaned
from janlp.tasks.classification.folds import deal_folds, number_copies, strata
from janlp.tasks.classification.labels import Label, Targets
from janlp.tasks.classification.training import Trainer, Trials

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
    and the two rounds are averaged. All folds then share their trials. That saves most fits,
    but lets a label reach its own text's calibration, so it is not for scoring a model.
    """
    copies = number_copies(texts, trainer.analyzer)
    if not copies.any():
        raise ArgumentError("all texts are copies of one, or empty, so none can be held out")
    read = trainer.read(texts)
    vectors = encode_cleaned(trainer.encoder, trainer.analyzer, texts)
    shared: dict[bytes, Trials] = {}  # by the classes that a fold has

    def predict(held: np.ndarray, rest: np.ndarray) -> Floats:
        if targets.ndim == 1:
            seen, known = np.unique(targets[rest], return_inverse=True)
        else:
            seen = np.flatnonzero(targets[rest].any(0))
            known = targets[rest][:, seen]
        probabilities = np.zeros((held.sum(), len(classes)))
        probabilities[:, seen] = 1
        if (known != known[:1]).any():
            learned, asked = (None if vectors is None else vectors[rows] for rows in (rest, held))
            features, matrix = fit_features(read.take(rest), trainer.n_jobs)
            weights = np.ones(len(known))
            trials = shared.setdefault(seen.tobytes(), {}) if distrust else {}
            fitted = trainer.train(
                features, matrix, learned, copies[rest], seen.tolist(), known, weights, trials
            )
            blocks = map(features.matrix, read.take(held).blocks)
            scores = fitted.block_scores(blocks, len(probabilities), asked)
            probabilities[:, seen] = fitted.probabilities(scores)
        return probabilities

    def one_round(is_trusted: np.ndarray, seed: int) -> Floats:
        dealt = deal_folds(strata(targets), copies, folds, seed)
        probabilities = np.zeros((len(texts), len(classes)))
        for fold in np.unique(dealt):
            held = dealt == fold
            probabilities[held] = predict(held, ~held & is_trusted)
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
