"""The entries, in the form that the search reads.

A *pack* is up to `LANES` entries of one surface whose columns in the matrix are adjacent. It is
stored as 32-bit numbers:

    NEXT, COLUMN, LENGTH, COUNT, COUNT x (cost << 16 | row), COUNT x word

NEXT leads to the surface's next pack, and then on to those of its prefixes, so that one *chain*
holds all the words that start at a place. A chain ends at 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Integers
from janlp.engines.lattice.buffers import LANES
from janlp.engines.lattice.matrix import Layout
from janlp.engines.lattice.words import WordTree

NEXT, COLUMN, LENGTH, COUNT, ENTRIES = range(5)


class Packs(NamedTuple):
    numbers: NDArray[np.uint32]
    chain: Integers  # for each node: the first pack of its chain
    longest_chain: int  # an upper bound, in packs


def build_packs(words: WordTree, layout: Layout, first_number: int) -> Packs:
    """Pack `words`, for a place at `first_number` (not 0) of a longer array."""
    column = layout.offset(layout.find_columns(words))
    entry = np.arange(len(column))
    adjacent = (np.diff(words.node, prepend=-1) == 0) & (np.diff(column, prepend=0) == 1)
    lane = (entry - np.maximum.accumulate(np.where(adjacent, 0, entry))) % LANES

    first = np.flatnonzero(lane == 0)
    count = np.diff(first, append=len(lane))
    size = ENTRIES + 2 * count
    start = np.cumsum(size) - size
    node = words.node[first]
    opens, closes = np.diff(node, prepend=-1) != 0, np.diff(node, append=-1) != 0
    chain = np.zeros(len(words.parent), np.uint32)
    chain[node[opens]] = first_number + start[opens]
    chain = chain[_nearest_marked(words.parent, chain != 0)]

    numbers = np.empty(size.sum(), np.uint32)
    numbers[start + NEXT] = np.where(closes, chain[words.parent[node]], first_number + start + size)
    numbers[start + COLUMN] = column[first]
    numbers[start + LENGTH] = words.length[node]
    numbers[start + COUNT] = count
    at = np.repeat(start + ENTRIES, count) + lane
    numbers[at] = words.cost.astype(np.uint32) << 16 | layout.rows[words.right]
    numbers[at + np.repeat(count, count)] = words.word

    most_packs = np.zeros(words.length.max() + 1, np.int64)
    np.maximum.at(most_packs, words.length, np.bincount(node, minlength=len(chain)))
    return Packs(numbers, chain, int(most_packs.sum()))


def _nearest_marked(parent: Integers, marked: NDArray[np.bool_]) -> Integers:
    """Return for each node the first marked one on its way to the root, or else the root."""
    nearest = np.where(marked, np.arange(len(parent), dtype=np.int32), parent)
    while not np.array_equal(further := nearest[nearest], nearest):
        nearest = further
    return nearest
