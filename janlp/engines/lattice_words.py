"""The words of one .dic file, read into arrays and checked in full."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.engines.mecab_files import DictionaryFiles, WordFile, damaged, map_file

Integers = NDArray[np.integer[Any]]

_ENTRY = np.dtype(
    {
        "names": ["left", "right", "pos", "cost", "feature", "compound"],
        "formats": ["<u2", "<u2", "<u2", "<i2", "<u4", "<u4"],
    }
)
# The number of bytes in a UTF-8 character, by its first byte; 0 for one that cannot be first.
_UTF8_SIZE = np.repeat(np.array([1, 0, 2, 3, 4, 0], np.int32), [0x80, 0x42, 0x1E, 0x10, 5, 11])


class Words(NamedTuple):
    """A tree with a node for each prefix of a surface, and the entries of the surfaces.

    Node 0 is the empty prefix, and a node comes after its parent.
    """

    parent: Integers
    code: Integers  # the last code point of the prefix
    length: Integers  # in code points
    # The rest have an item for each entry, ordered by node, and then last in the file first.
    node: Integers
    word: Integers  # the place in the file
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


def _spread(starts: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Return the members of several ranges, and the range that each comes from."""
    source = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    shift = starts - (np.cumsum(counts, dtype=np.int32) - counts)
    return np.arange(len(source), dtype=np.int32) + shift[source], source


def read_words(file: WordFile, files: DictionaryFiles) -> Words:
    """Read `file`, without the entries that can never be on a best path."""
    data = memoryview(map_file(file.path))
    trie = np.frombuffer(data[file.trie_start : file.entries_start], "<i4")
    entries = np.frombuffer(data[file.entries_start : file.features_start], _ENTRY)
    if np.any(entries["left"] >= files.left_ids) or np.any(entries["right"] >= files.right_ids):
        raise damaged(file.path, "a word's connection id is not in matrix.bin")
    if np.any(entries["feature"] >= file.size - file.features_start) or (len(entries) and data[-1]):
        raise damaged(file.path, "a word's features are outside the file")

    parent, code, length, value = _read_trie(trie[0::2], trie[1::2], file.path)
    first, count = value >> 8, value & 0xFF
    if count[0] or count.sum() > len(entries) or np.any(first + count > len(entries)):
        raise damaged(file.path, "its index does not fit its words")
    word, node = _spread(first, count)
    left, right, cost = (entries[field][word] for field in ("left", "right", "cost"))

    # Of the entries that share a surface and both ids, only the first of the cheapest can win.
    group = node.astype(np.int64) << 32 | left.astype(np.int64) << 16 | right
    order = np.lexsort((cost, group))
    kept = order[np.diff(group[order], prepend=-1) != 0]
    kept = kept[np.lexsort((-kept, node[kept]))]
    return Words(parent, code, length, *(part[kept] for part in (node, word, left, right, cost)))


def _read_trie(base: Integers, check: Integers, path: Path) -> list[Integers]:
    """Walk a Darts double array over UTF-8 bytes, all keys at once, a byte at a time.

    A state is a base. Cell ``base + byte + 1`` holds the next state and cell ``base`` holds
    ``~value``, each only if its check equals the base. Returns the parent, code point, length
    and value (0 for none) of each node of the tree over code points.
    """
    size = len(base)
    byte_of = np.arange(-1, size - 1, dtype=np.int32) - check
    edges = np.flatnonzero((check > 0) & (byte_of >= 0) & (byte_of <= 0xFF)).astype(np.int32)
    edges = edges[np.argsort(check[edges], kind="stable")]
    edge_count = np.bincount(check[edges], minlength=size).astype(np.int32)
    first_edge = np.cumsum(edge_count, dtype=np.int32) - edge_count

    levels = []
    nodes = steps = 0
    state = base[:1]
    # For each state: its last whole character's node, and how far it is into the next character.
    node, length, code, missing = np.zeros((4, 1), np.int32)
    while len(state):
        if state.min() <= 0 or state.max() >= size:
            raise damaged(path, "its index points outside itself")
        value = np.where((check[state] == state) & (base[state] < 0), ~base[state], 0)
        whole = missing == 0
        if value[~whole].any():
            raise damaged(path, "a word is not UTF-8")
        levels.append((node[whole], code[whole], length[whole], value[whole]))
        node[whole] = np.arange(nodes, nodes + whole.sum())
        nodes += int(whole.sum())

        steps += int(edge_count[state].sum())
        if steps > len(edges) or len(levels) > 0xFFFF:  # MeCab counts a word's bytes in 16 bits.
            raise damaged(path, "its index runs in a circle")
        edge, source = _spread(first_edge[state], edge_count[state])
        state, byte, starts = base[edges[edge]], byte_of[edges[edge]], whole[source]
        code = np.where(starts, byte & 0x7F >> _UTF8_SIZE[byte] - 1, code[source] << 6 | byte & 63)
        missing = np.where(starts, _UTF8_SIZE[byte], missing[source]) - 1
        overlong = ~starts & (missing > 0) & (code < 64 >> missing)
        if np.any((missing < 0) | ~starts & (byte >> 6 != 2) | overlong):
            raise damaged(path, "a word is not UTF-8")
        node, length = node[source], length[source] + starts
    return [np.concatenate(part) for part in zip(*levels, strict=True)]
