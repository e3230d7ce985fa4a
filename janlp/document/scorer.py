"""The one scorer of trained weights: a look-up and a sum for each of many decisions at once.

A *fact* is a row with a number for each decision, such as the word before it. A *feature* is a
combination of facts, whose hash is its place among the weights. So the weights hold no text.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Floats, Positions
from janlp.data import FOLDER

MODELS = FOLDER / "models"
Facts = NDArray[np.uint32]
FactsOf = Callable[..., Facts]
"""Gives the facts of some decisions, from arrays that say what each is about."""

STEPS = 256
"""A weight of 1 is stored as so many."""
_AT_ONCE = 2048  # decisions, whose features fit the processor's cache
_ODD = np.uint32(0x9E3779B1)


def code(text: str) -> int:
    """Return a string as a fact."""
    return crc32(text.encode())


class Model:
    """A linear model in data/models/`name`.npy, which scripts/training/ makes.

    `facts` names the rows that it is given. `features` has a `fact+fact` for each combination.
    """

    def __init__(self, name: str, facts: Sequence[str], features: str, bits: int) -> None:
        self.path, self.bits = MODELS / f"{name}.npy", bits
        self.features = sorted(features.split(), key=lambda each: -each.count("+"))
        rows = {fact: row for row, fact in enumerate(facts)}
        parts = [[rows[fact] for fact in each.split("+")] for each in self.features]
        self._parts = [
            np.array([own[at] for own in parts if at < len(own)]) for at in range(len(parts[0]))
        ]
        self._factors = np.array(
            [[code(fact) * int(_ODD) % 2**32 | 1] for fact in facts], np.uint32
        )
        self._seeds = np.array([[code(each)] for each in self.features], np.uint32)

    @cached_property
    def weights(self) -> NDArray[np.int8]:
        """A row for each place, and a column for each answer."""
        return np.load(self.path, allow_pickle=False)

    def places(self, facts: Facts) -> NDArray[np.uint32]:
        """Return a row for each feature, with its place among the weights in each decision."""
        mixed = facts * self._factors
        mixed ^= mixed >> 15
        hashes = mixed.take(self._parts[0], 0)
        hashes += self._seeds
        for rows in self._parts[1:]:
            hashes[: len(rows)] += mixed.take(rows, 0)
        hashes *= _ODD
        hashes >>= 32 - self.bits
        return hashes

    def scores(self, facts_of: FactsOf, *decisions: Positions) -> Floats:
        """Return a row for each decision, and a column for each answer.

        Facts are asked for a slice of `decisions` at a time, so that they take little memory.
        """
        weights = self.weights
        sums = np.empty((len(decisions[0]), weights.shape[1]), np.int16)
        for start in range(0, len(sums), _AT_ONCE):
            own = slice(start, start + _AT_ONCE)
            places = self.places(facts_of(*[each[own] for each in decisions]))
            np.add.reduce(weights.take(places, 0, None, "wrap"), 0, np.int16, out=sums[own])
        return sums * np.float32(1 / STEPS)
