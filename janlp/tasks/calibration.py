"""From scores to probabilities, by temperature scaling on texts that the model did not see.

Each predicted class has its own factor, since a rare class is predicted less reliably than a
common one. A factor never changes which class is likeliest.
"""

import numpy as np
from scipy.optimize import minimize_scalar

from janlp.engines.table import Positions
from janlp.tasks.classifier_features import Floats

# How far, in natural logarithms, a factor is expected to lie from its first guess.
_SPREAD, _SPREAD_OF_A_CLASS = 1.0, 0.3


def probabilities(scores: Floats, factors: Floats) -> Floats:
    odds = np.exp((scores - scores.max(1, keepdims=True)) * factors[scores.argmax(1), None])
    return odds / odds.sum(1, keepdims=True)


def first_guess(scores: Floats) -> float:
    """Return the factor that gives typical training texts odds of about 50 to 1."""
    ranked = np.sort(scores, axis=1)
    return 4 / (float(np.mean(ranked[:, -1] - ranked[:, :-1].mean(1))) or 1)


def fit_factors(scores: Floats, labels: Positions, guess: float) -> Floats:
    """Return a factor for each predicted class. With few texts, they stay near `guess`."""
    shared, _ = best_factor(scores, labels, guess)
    predicted = scores.argmax(1)
    groups = (predicted == label for label in range(scores.shape[1]))
    return np.array(
        [best_factor(scores[own], labels[own], shared, _SPREAD_OF_A_CLASS)[0] for own in groups]
    )


def best_factor(
    scores: Floats, labels: Positions, guess: float, spread: float = _SPREAD
) -> tuple[float, float]:
    """Return the likeliest factor, and the sum of the log loss with it."""
    gaps = scores - scores.max(1, keepdims=True)
    right = gaps[np.arange(len(labels)), labels].sum()

    def loss(step: float) -> float:
        factor = guess * np.exp(step)
        return float(np.log(np.exp(factor * gaps).sum(1)).sum() - factor * right)

    step = minimize_scalar(
        lambda step: loss(step) + (step / spread) ** 2 / 2, bounds=(-7, 7), options={"xatol": 0.01}
    ).x
    return guess * float(np.exp(step)), loss(step)
