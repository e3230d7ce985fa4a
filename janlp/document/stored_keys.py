"""The keys of a dictionary's words, as the cache keeps them."""

from array import array
from collections.abc import Callable

import numpy as np

from janlp.engines.entries import FIRST_WORD, Entry
from janlp.engines.lattice.packed import Packed, pack
from janlp.engines.table import Columns, EntryTable

Key = tuple[str, int, int, int]
"""A key, its kind, and where it starts and ends in a word."""


def key_columns(name: str | None, keys: Callable[[Entry], list[Key]], table: EntryTable) -> Columns:
    def make() -> list[np.ndarray]:
        names: dict[str, int] = {}
        firsts, numbers, places = array("I", [0] * (FIRST_WORD + 1)), array("I"), bytearray()
        for entry in map(table.entries.__getitem__, table.stored_ids.tolist()):
            for key, kind, start, end in keys(entry):
                numbers.append(names.setdefault(key, len(names)))
                places.extend((kind, start, end))
            firsts.append(len(numbers))
        return [np.array(firsts), np.array(numbers), np.array(places), *pack(names)]

    return {name: make} if name else {}


def stored_keys(name: str | None, table: EntryTable) -> Callable[[int], list[Key] | None]:
    """Return the function from an entry's id to its keys, or to None if those are not stored."""
    if not (known := table.column(name)):
        return lambda number: None
    firsts, numbers = (each.view(np.uint32).data for each in known[:2])
    places, string, count = known[2].data, Packed(*known[3:]).string, len(firsts) - 1

    def keys(number: int) -> list[Key] | None:
        if not FIRST_WORD <= number < count:
            return None
        return [
            (string(numbers[at]), places[3 * at], places[3 * at + 1], places[3 * at + 2])
            for at in range(firsts[number], firsts[number + 1])
        ]

    return keys
