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
    """A word's log-probability is `outputs @ context + biases`, up to a constant."""

    outputs: np.ndarray
    biases: np.ndarray

    def probabilities(self, vectors: np.ndarray, before: list[int], after: list[int]) -> np.ndarray:
        """Return each word's probability, given the rows of the words on each side."""
        sides = before[::-1][: len(_WEIGHTS)], after[: len(_WEIGHTS)]
        weights = np.concatenate([_WEIGHTS[: len(side)] for side in sides])
        context = weights @ vectors[sides[0] + sides[1]] / weights.sum()
        scores = self.outputs @ context + self.biases
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()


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
