"""From scores to probabilities, by temperature scaling on texts that the model did not see.

Each predicted class has its own factor, since a rare class is predicted less reliably than a
common one. A factor never changes which class is likeliest.
"""

import numpy as np

from janlp.engines.table import Positions
from janlp.tasks.classifier_features import Floats

# How far, in natural logarithms, a factor is expected to lie from its first guess.
_SPREAD, _SPREAD_OF_A_CLASS = 1.0, 0.3


def first_guess(scores: Floats) -> float:
    """Return the factor that gives typical training texts odds of about 50 to 1."""
    ranked = np.sort(scores, axis=1)
    return 4 / (float(np.mean(ranked[:, -1] - ranked[:, :-1].mean(1))) or 1)


def fit_factors(scores: Floats, labels: Positions, guess: float) -> Floats:
    """Return a factor for each predicted class. With few texts, they stay near `guess`."""
    shared = _best_factor(scores, labels, guess, _SPREAD)
    predicted = scores.argmax(1)
    groups = (predicted == label for label in range(scores.shape[1]))
    return np.array(
        [_best_factor(scores[own], labels[own], shared, _SPREAD_OF_A_CLASS) for own in groups]
    )


def calibrated_losses(scores: Floats, labels: Positions) -> Floats:
    """Return each text's log loss at the one factor that suits all best."""
    return _losses(scores * _best_factor(scores, labels, first_guess(scores), _SPREAD), labels)


def _best_factor(scores: Floats, labels: Positions, guess: float, spread: float) -> float:
    from scipy.optimize import minimize_scalar

    def cost(step: float) -> float:
        return (
            float(_losses(scores * guess * np.exp(step), labels).sum()) + (step / spread) ** 2 / 2
        )

    return guess * float(np.exp(minimize_scalar(cost, bounds=(-7, 7), options={"xatol": 0.01}).x))


def _losses(scores: Floats, labels: Positions) -> Floats:
    gaps = scores - scores.max(1, keepdims=True)
    return np.log(np.exp(gaps).sum(1)) - gaps[np.arange(len(labels)), labels]
