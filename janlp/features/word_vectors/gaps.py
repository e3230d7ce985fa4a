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
# From the nearest word outwards. Farther ones tell the topic, but blur the guess.
_WEIGHTS = np.array([3, 2, 1], np.float32)


class GapModel(NamedTuple):
    """CBOW's output layer, and the adjacent pairs of words that give it a sense of order."""

    outputs: np.ndarray
    biases: np.ndarray
    pairs: np.ndarray
    """Three rows: a word, the word after it, and how often they stood so."""

    def probabilities(
        self, vectors: np.ndarray, counts: np.ndarray, sides: list[list[int | None]]
    ) -> np.ndarray:
        """Return each word's probability, given the rows on each side, nearest first."""
        known = [[row for row in side if row is not None][: len(_WEIGHTS)] for side in sides]
        weights = np.concatenate([_WEIGHTS[: len(rows)] for rows in known])
        context = weights @ vectors[known[0] + known[1]] / weights.sum()
        scores = self.outputs @ context + self.biases
        for index, side in enumerate(sides):
            if side and side[0] is not None:
                found = self.pairs[:, self.pairs[index] == side[0]]
                rows, uses = found[1 - index], found[2]
                # Witten-Bell smoothing: a neighbour with many partners says less about each.
                scores[rows] += np.log1p(uses / (len(rows) * counts[rows] / counts.sum()))
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def head(self, count: int) -> "GapModel":
        """Return the model of the first `count` words."""
        pairs = self.pairs[:, self.pairs[:2].max(axis=0) < count]
        return GapModel(self.outputs[:count].copy(), self.biases[:count], pairs)


def sides_of_gap(analyzer: Analyzer, text: str) -> tuple[list[str], list[str]]:
    """Return the terms before and after the one [MASK] in `text`, nearest first."""
    parts = _MASK.split(as_text(text))
    if len(parts) != 2:
        raise ArgumentError(
            f"text must hold one [MASK], as in '吾輩は[MASK]である'; it holds {len(parts) - 1}"
        )
    start = len(parts[0])
    terms = analyzer.spans(_STAND_IN.join(parts))
    return (
        [term.term for term in reversed(terms) if term.end <= start],
        [term.term for term in terms if term.start >= start + len(_STAND_IN)],
    )
