"""From scores to probabilities, and from several models to one, by texts that they did not see.

Probabilities come from temperature scaling. Each predicted class has its own factor, since a rare
class is predicted less reliably than a common one. A factor never changes which class is likeliest.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from janlp.arrays import Floats, Positions

# How far, in natural logarithms, a factor is expected to lie from its first guess.
_SPREAD, _SPREAD_OF_A_CLASS = 1.0, 0.3
_SPREAD_OF_AN_OFFSET = 2.0
_MOST_STEPS = 7


class Answers(NamedTuple):
    """The class numbers of held-out texts, and how much each text counts."""

    labels: Positions
    weights: Floats


def first_guess(scores: Floats, labels: Positions) -> float:
    """Return the factor that, by least squares, gives the right labels odds of about 50 to 1."""
    classes = scores.shape[1]
    leads = (scores[np.arange(len(labels)), labels] - scores.mean(1)) * classes / (classes - 1)
    size = float(np.sqrt(np.mean(leads**2))) or 1
    return 4 * max(float(leads.mean()) / size, 0.01) / size


def fit_factors(scores: Floats, answers: Answers, guess: float) -> Floats:
    """Return a factor for each predicted class. With few texts, they stay near `guess`."""
    shared = _best_factor(scores, answers, guess, _SPREAD)
    predicted, factors = scores.argmax(1), []
    for label in range(scores.shape[1]):
        own = predicted == label
        some = Answers(answers.labels[own], answers.weights[own])
        factors.append(_best_factor(scores[own], some, shared, _SPREAD_OF_A_CLASS))
    return np.array(factors)


def fit_mix(scores: Floats, answers: Answers, guesses: Floats) -> tuple[Floats, Floats]:
    """Return a factor for each model, and what to add to each class's score in their sum.

    `scores` is models by texts by classes. With few texts, the factors stay near `guesses`.

    The offsets let rare classes be found. A model fits a rare class's few texts closely and scores
    its other texts too low, which only held-out texts show. Weighing a text by the inverse root of
    its class's size aims at F1.
    """
    models, _, classes = scores.shape
    seen, labels = np.unique(answers.labels, return_inverse=True)
    if len(seen) < 2:
        return guesses, np.zeros(classes)
    sizes = np.bincount(labels, answers.weights)
    weights = answers.weights * sizes[labels] ** -0.5
    weights *= sizes.sum() / weights.sum()
    scores = scores[..., seen]
    spreads = np.repeat([_SPREAD, _SPREAD_OF_AN_OFFSET], [models, len(seen)])

    def cost(point: Floats) -> tuple[float, Floats]:
        scaled = scores * (guesses * np.exp(point[:models]))[:, None, None]
        mixed = scaled.sum(0) + point[models:]
        errors = softmax(mixed, axis=1)
        errors[np.arange(len(labels)), labels] -= 1
        slopes = np.append((errors * scaled).sum(2) @ weights, weights @ errors)
        prior = point / spreads**2
        return weights @ _losses(mixed, labels) + prior @ point / 2, slopes + prior

    bounds = [(-_MOST_STEPS, _MOST_STEPS)] * models + [(None, None)] * len(seen)
    # L-BFGS-B wakes BLAS's threads at each step. On a busy machine that outlasts a small fit.
    best = minimize(cost, np.zeros(len(spreads)), method="TNC", jac=True, bounds=bounds).x
    # A class too small to have a text held out gets the offset of the smallest that has.
    offsets = np.full(classes, best[models + sizes.argmin()])
    offsets[seen] = best[models:]
    return guesses * np.exp(best[:models]), offsets - offsets.mean()


def is_clearly_better(scores: Floats, others: Floats, answers: Answers) -> bool:
    """Compare log losses, counting all classes alike. A gain must exceed its standard error."""
    labels, weights = answers
    if not len(labels):
        return False
    own, other = (
        _losses(each * _best_factor(each, answers, first_guess(each, labels), _SPREAD), labels)
        for each in (scores, others)
    )
    gains = (other - own) * weights / np.bincount(labels, weights)[labels]
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))


def _best_factor(scores: Floats, answers: Answers, guess: float, spread: float) -> float:
    def cost(step: float) -> float:
        losses = _losses(scores * guess * np.exp(step), answers.labels)
        return float(answers.weights @ losses) + (step / spread) ** 2 / 2

    best = minimize_scalar(cost, bounds=(-_MOST_STEPS, _MOST_STEPS), options={"xatol": 0.01})
    return guess * float(np.exp(best.x))


def _losses(scores: Floats, labels: Positions) -> Floats:
    gaps = scores - scores.max(1, keepdims=True)
    return np.log(np.exp(gaps).sum(1)) - gaps[np.arange(len(labels)), labels]
