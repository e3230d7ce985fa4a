"""Predicting the word in a gap from the words around it, as CBOW was trained to."""

import re
from typing import NamedTuple

import numpy as np

from janlp.errors import ArgumentError
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text

_MASK = re.compile(r"[\[［【<＜]\s*[MＭ][AＡ][SＳ][KＫ]\s*[\]］】>＞]", re.IGNORECASE)
# With a noun in the gap, the words after it are cut as in a sentence, not as at its start.
_STAND_IN = "彼女"


class GapModel(NamedTuple):
    """A word's log-probability is `outputs @ context + biases`, up to a constant."""

    outputs: np.ndarray
    biases: np.ndarray
    keep_rates: np.ndarray
    window: int

    def probabilities(self, vectors: np.ndarray, before: list[int], after: list[int]) -> np.ndarray:
        """Return each word's probability, given the rows of the words on each side."""
        rows = before[::-1] + after
        weights = np.concatenate([self._weights(before[::-1]), self._weights(after)])
        scores = self.outputs @ (weights @ vectors[rows] / weights.sum()) + self.biases
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def _weights(self, rows: list[int]) -> np.ndarray:
        """Return how often training would have had each word in the window, nearest first."""
        kept = self.keep_rates[rows]
        distances = kept.cumsum() - kept
        return kept * (1 - distances / self.window).clip(min=0)


def sides_of_gap(analyzer: Analyzer, text: str) -> tuple[list[str], list[str]]:
    """Return the terms before and after the one [MASK] in `text`."""
    parts = _MASK.split(as_text(text))
    if len(parts) != 2:
        raise ArgumentError(
            f"text must hold one [MASK], as in '吾輩は[MASK]である'; it holds {len(parts) - 1}"
        )
    start = len(parts[0])
    terms = analyzer.spans(_STAND_IN.join(parts))
    return (
        [term.term for term in terms if term.end <= start],
        [term.term for term in terms if term.start >= start + len(_STAND_IN)],
    )
