"""A double array over code points, in which a step costs one look at one cell.

From the node in cell ``n``, the code point ``c`` leads to cell ``cells[n, BASE] + c``, if that
cell's CHECK is ``n``. The sum wraps around at 32 bits. Cell 0 is the root.
"""

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Integers
from janlp.engines.lattice.buffers import kernel
from janlp.engines.lattice.words import WordTree

CHECK, BASE, PACK = range(3)
# As a base it leads past the end of any array, and as a check it is no cell's number.
_NOWHERE = 1 << 31
_place = kernel("placing", "place")


def build_trie(words: WordTree, packs: Integers, first_cell: int) -> NDArray[np.uint32]:
    """Return the cells for `words`, which will stand at `first_cell` of a longer array."""
    parent, code = words.parent[1:], words.code[1:]
    child_count = np.bincount(parent, minlength=len(words.parent)).astype(np.int32)
    first_child = np.cumsum(child_count, dtype=np.int32) - child_count
    # The nodes with most children are the hardest to fit, so they go first.
    order = np.argsort(-child_count, kind="stable")[: np.count_nonzero(child_count)]
    labels = code[np.lexsort((code, parent))].astype(np.int32)
    base = np.zeros(len(child_count), np.int64)
    room = 2 * len(base) + 0x10000
    while not _place(order, first_child, child_count, labels, np.zeros(room, np.bool_), base):
        room *= 2

    cell = np.concatenate([[0], base[parent] + code])
    # A step past the end is read from the last cell, so that one stays empty.
    cells = np.full((cell.max() + 2, 3), _NOWHERE, np.uint32)
    cells[cell[1:], CHECK] = cell[parent] + first_cell
    cells[cell[order], BASE] = (base[order] + first_cell).astype(np.uint32)
    cells[cell, PACK] = packs
    return cells
