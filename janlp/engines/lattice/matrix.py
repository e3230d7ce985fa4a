"""The connection costs, laid out so that one vector load serves all the entries of a surface.

Columns are left ids, in such an order, and with such repeats, that the left ids of a common
surface stand side by side. Rows are right ids. The columns are cut into tiles, and each tile is
stored whole, with common rows and columns first, so that most text touches few pages of memory.

What counts as common is guessed from the dictionary alone, and affects speed only.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Integers
from janlp.engines.lattice.buffers import LANES
from janlp.engines.lattice.words import Source, WordTree
from janlp.errors import LimitError

TILE_BITS = 5
_TILE = 1 << TILE_BITS  # Columns in a tile: one of its rows fills a cache line.
_REPEATED_COLUMNS = 4000  # More would gain little speed, and each takes room on disk.
_MOST_COSTS = 1 << 31  # With the repeats, a place in the matrix then fits in 32 bits.
_NO_ID = 0xFFFF
_BLANK = chr(_NO_ID)


class Layout(NamedTuple):
    """The cost of `right` before a column is at ``offset(column) + (rows[right] << TILE_BITS)``."""

    columns: Integers  # the left id of each column
    rows: Integers  # the row of each right id

    def offset(self, column: Integers) -> Integers:
        return column // _TILE * _TILE * len(self.rows) + column % _TILE

    def find_columns(self, words: WordTree) -> Integers:
        """Return a column for each entry, adjacent to the previous entry's where possible."""
        lane, runs, run_of = _runs(words)
        # The blanks keep a match from reaching across two tiles.
        spelled = _BLANK.join(map(_spell, self.columns.reshape(-1, _TILE)))
        columns = np.zeros((len(runs), LANES), np.int64)
        for index, run in enumerate(runs):
            done = 0
            while done < len(run):
                stop = len(run)
                while (found := spelled.find(run[done:stop])) < 0:
                    stop -= 1
                first = found - found // (_TILE + 1)
                columns[index, done:stop] = range(first, first + stop - done)
                done = stop
        return columns[run_of, lane]


def choose_layout(system: WordTree, source: Source) -> Layout:
    if source.costs.size > _MOST_COSTS:
        raise LimitError(f"{source.files[0]} has more than {_MOST_COSTS:,} connection costs")
    unknown, (left_ids, right_ids) = source.unknown, source.costs.shape
    lane, runs, run_of = _runs(system)
    chance = _chance(system)[system.node]
    by_chance = np.argsort(-np.bincount(run_of[lane == 0], chance[lane == 0]), kind="stable")
    wanted = [*_runs(unknown)[1], *(runs[index] for index in by_chance)]

    tiles = [""]
    placed: set[str] = set()
    spelled = ""
    for run in wanted:
        if len(spelled) - len(placed) > _REPEATED_COLUMNS:
            break
        if run not in spelled:
            _add_run(tiles, run)
            placed.update(run)
            spelled = _BLANK.join(tiles)
    for left in map(chr, range(left_ids)):
        if left not in placed:
            _add_run(tiles, left)
    columns = [ord(left) for tile in tiles for left in tile.ljust(_TILE, "\0")]

    weight = np.bincount(system.right, chance, right_ids).astype(float)
    weight[unknown.right] = weight[0] = np.inf
    rows = np.argsort(np.argsort(-weight, kind="stable"))
    return Layout(np.array(columns, np.uint32), rows.astype(np.uint32))


def build_matrix(layout: Layout, costs: NDArray[np.int16]) -> NDArray[np.int16]:
    right_ids = costs.shape[1]
    # A vector that is read at the last cost must still lie within the array.
    matrix = np.zeros(len(layout.columns) * right_ids + LANES, np.int16)
    tiles = matrix[:-LANES].reshape(-1, right_ids, _TILE)
    for tile, left_ids in zip(tiles, layout.columns.reshape(-1, _TILE), strict=True):
        tile[layout.rows] = costs[left_ids].T
    return matrix


def _add_run(tiles: list[str], run: str) -> None:
    """Put `run` into the first of the last few tiles that has room, or else into a new one."""
    for index in range(max(0, len(tiles) - 4), len(tiles)):
        if len(tiles[index]) + len(run) <= _TILE:
            tiles[index] += run
            return
    tiles.append(run)


def _chance(words: WordTree) -> NDArray[np.float64]:
    """Return each node's chance in a text of random characters from the dictionary."""
    share = np.bincount(words.code)[words.code] / len(words.code)
    chance = np.ones(len(share))
    for length in range(1, 6):
        nodes = np.flatnonzero(words.length == length)
        chance[nodes] = chance[words.parent[nodes]] * share[nodes]
    return np.where(words.length < 6, chance, 0)


def _runs(words: WordTree) -> tuple[Integers, list[str], Integers]:
    """Cut each surface's entries into runs of up to `LANES`.

    Returns each entry's place in its run, the distinct runs of left ids, and each entry's run.
    """
    lane = (np.arange(len(words.node)) - np.searchsorted(words.node, words.node)) % LANES
    row = np.cumsum(lane == 0) - 1
    ids = np.full((np.count_nonzero(lane == 0), LANES), _NO_ID, np.uint16)
    ids[row, lane] = words.left
    distinct, run_of = np.unique(ids.view(f"V{2 * LANES}").ravel(), return_inverse=True)
    runs = [_spell(run).rstrip(_BLANK) for run in distinct.view(np.uint16).reshape(-1, LANES)]
    return lane, runs, run_of[row]


def _spell(ids: Integers) -> str:
    """Turn ids into characters, so that a run can be searched for as a substring."""
    return "".join(map(chr, ids.tolist()))
