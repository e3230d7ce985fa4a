"""The nouns of Sudachi's dictionary as hashes, so that a run of any engine's words finds them."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Positions
from janlp.document.scorer import MODELS, Facts

BASE = 0x01000193
BITS = {"name_list": 21, "people_list": 20}
"""Each list's size. One has all nouns. The other has family and given names, and their readings."""
OTHER, FAMILY_NAME, GIVEN_NAME, PERSON, PLACE, PLACE_OR_PERSON, COMMON = range(1, 8)  # of a noun
IS_FAMILY_NAME, IS_GIVEN_NAME, IS_USUAL = 1, 2, 4  # the bits of a kind in the list of people


def spelled(text: str) -> int:
    """Return a hash of `text` that follows from those of its parts, however it is cut."""
    total = 0
    for letter in reversed(text):
        total = (total * BASE + ord(letter)) & 0xFFFFFFFF
    return total


def run_hashes(own: Facts, powers: Facts, firsts: Positions, lasts: Positions) -> Facts:
    """Return `spelled` of runs of words, from each word's `own` and `BASE` to its length.

    The first word must be a blank.
    """
    at = firsts + np.arange((lasts - firsts).max(initial=0) + 1).reshape(-1, *[1] * firsts.ndim)
    at *= at <= lasts
    terms = own.take(at)
    terms[1:] *= np.multiply.accumulate(powers.take(at[:-1]), 0, np.uint32)
    return terms.sum(0, np.uint32)


def list_places(hashes: Facts | int, name: str) -> tuple[Any, Any]:
    """Return where a list has each hash, and the bits that tell it from others there."""
    mixed: Any = hashes * 0x9E3779B1 & 0xFFFFFFFF
    mixed = (mixed ^ mixed >> 15) * 0x85EBCA6B & 0xFFFFFFFF
    return mixed >> 32 - BITS[name], mixed >> 3 & 0xF8


def listed_as(hashes: Facts | int, name: str) -> Facts:
    """Return what kind of noun a list has each as, from 1 to 7, or else 0."""
    places, checks = list_places(hashes, name)
    found = _list(name).take(places) ^ checks
    return found * (found < 8)


@cache
def _list(name: str) -> NDArray[np.uint8]:
    return np.load(MODELS / f"{name}.npy", allow_pickle=False)
