"""A dictionary's words as arrays, whichever engine it is for."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Integers

# The number of bytes in a UTF-8 character, by its first byte; 0 for one that cannot be first.
_UTF8_SIZE = np.repeat(np.array([1, 0, 2, 3, 4, 0], np.int32), [0x80, 0x42, 0x1E, 0x10, 5, 11])
_LONGEST_WORD = 0xFFFF  # The engines count a word's bytes in 16 bits.


class WordTree(NamedTuple):
    """A tree with a node for each prefix of a surface, and the entries of the surfaces.

    Node 0 is the empty prefix, and a node comes after its parent.
    """

    parent: Integers
    code: Integers  # the last code point of the prefix
    length: Integers  # in code points
    # The rest have an item for each entry, by node, and then in the order that the search needs.
    node: Integers
    word: Integers  # the number that the search reports
    left: Integers
    right: Integers
    cost: Integers

    def find(self, surface: str) -> int:
        """Return the node of `surface`, or 0. For small trees only."""
        node = 0
        for character in surface:
            node = int(np.argmax((self.parent == node) & (self.code == ord(character))))
            if not node:
                break
        return node

    def winners(self, *, last_first: bool) -> "WordTree":
        """Drop the entries that are on no best path. They must be in their file's order."""
        # Of the entries that share a surface and both ids, only the first of the cheapest can win.
        group = self.node.astype(np.int64) << 32 | self.left.astype(np.int64) << 16 | self.right
        order = np.lexsort((self.cost, group))
        kept = order[np.diff(group[order], prepend=-1) != 0]
        kept = kept[np.lexsort((-kept if last_first else kept, self.node[kept]))]
        return WordTree(*self[:3], *(part[kept] for part in self[3:]))


class Source(NamedTuple):
    """All that the tables are made from."""

    files: list[Path]
    """The system dictionary's. A change to one, or to `reader`, renews the tables."""
    is_packaged: bool
    """Whether pip put them there, so that their sizes and times tell of any change."""
    reader: ModuleType
    costs: NDArray[np.int16]
    """Of each connection, by the next word's left id and the previous word's right id."""
    read_system: Callable[[], WordTree]
    user_files: list[Path]
    read_users: Callable[[], Sequence[WordTree]]
    unknown: WordTree
    """A node for each kind of unknown word."""


class ByteTrie(NamedTuple):
    """A trie over UTF-8 bytes, as a list of edges between numbered states."""

    root: int
    sources: Integers
    labels: Integers
    targets: Integers
    values: Integers
    """For each state, and 0 where no word ends."""


def spread(starts: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Return the members of several ranges, and the range that each comes from."""
    source = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    shift = starts - (np.cumsum(counts, dtype=np.int32) - counts)
    return np.arange(len(source), dtype=np.int32) + shift[source], source


def character_tree(trie: ByteTrie) -> list[Integers]:
    """Return the parent, code point, length and value of each node of the tree over code points.

    It walks all keys at once, a byte at a time. Damage raises `ValueError`.
    """
    size = len(trie.values)
    edges = np.argsort(trie.sources, kind="stable").astype(np.int32)
    edge_count = np.bincount(trie.sources, minlength=size).astype(np.int32)
    first_edge = np.cumsum(edge_count, dtype=np.int32) - edge_count

    levels = []
    nodes = steps = 0
    state: Integers = np.array([trie.root])
    # For each state: its last whole character's node, and how far it is into the next character.
    node, length, code, missing = np.zeros((4, 1), np.int32)
    while len(state):
        if state.min() < 0 or state.max() >= size:
            raise ValueError("its index points outside itself")
        value = trie.values[state]
        whole = missing == 0
        if value[~whole].any():
            raise ValueError("a word is not UTF-8")
        levels.append((node[whole], code[whole], length[whole], value[whole]))
        node[whole] = np.arange(nodes, nodes + whole.sum())
        nodes += int(whole.sum())

        steps += int(edge_count[state].sum())
        if steps > len(edges) or len(levels) > _LONGEST_WORD:
            raise ValueError("its index runs in a circle")
        edge, source = spread(first_edge[state], edge_count[state])
        state, byte, starts = trie.targets[edges[edge]], trie.labels[edges[edge]], whole[source]
        code = np.where(starts, byte & 0x7F >> _UTF8_SIZE[byte] - 1, code[source] << 6 | byte & 63)
        missing = np.where(starts, _UTF8_SIZE[byte], missing[source]) - 1
        overlong = ~starts & (missing > 0) & (code < 64 >> missing)
        if np.any((missing < 0) | ~starts & (byte >> 6 != 2) | overlong):
            raise ValueError("a word is not UTF-8")
        node, length = node[source], length[source] + starts
    return [np.concatenate(part) for part in zip(*levels, strict=True)]
