"""The compiled search for MeCab's best path.

A line takes several passes, each a tight loop. Few branches are then mispredicted, and no load
has to wait for a store whose address is still unknown, so the cache misses overlap.

A *step* is a pack of entries with the positions that it leads from and to. Each of its entries is
a *node*, named ``step * LANES + lane``. The nodes that end at one position stand together.

Among paths of equal cost, MeCab prefers the node that starts last, and then the one that it made
first: system words, user words, unknown words, each in file order. Nodes are listed here so that
the last one wins.

Indexes are kept unsigned in the hot loops, which spares Numba's test for negative ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.compiling import kernel_part, kernel_using
from janlp.engines import lattice_lanes as lanes
from janlp.engines import lattice_matrix, lattice_packs, lattice_trie, mecab_files
from janlp.engines.lattice_lanes import LANES
from janlp.engines.lattice_matrix import TILE_BITS
from janlp.engines.lattice_packs import COLUMN, COUNT, ENTRIES, LENGTH, NEXT
from janlp.engines.lattice_trie import BASE, CHECK, PACK
from janlp.engines.mecab_files import CLASS_BITS, CLASS_MASK

LINE_BREAK, SPACE, GAP = range(3)
# MeCab looks at most 65,535 bytes ahead. A path's cost also stays far below `_NEVER`.
LONGEST_LINE = 16_000
# A cost that loses to any path's, and to which a connection cost can still be added.
_NEVER = 0x7FFF0000
_NODES_AT_ONCE = 4
_STEPS_AHEAD = 5

# The rows of `positions`. From `_CHAINS` on there is one for each dictionary.
_RECORD, _RUN_END, _WORD_START, _FIRST_NODE, _NODE_COUNT, _ACTIVE, _CELL, _CHAINS = range(8)
# The columns of `steps`. `_NODE` is where the step's first node stands.
_STEP_PACK, _FROM, _TO, _NODE = range(4)
# The rows of `nodes`. `_BEFORE` is indexed by a node's name, and names the best node before it.
_COST, _ROW, _NAME, _BEFORE = range(4)


def make_scratch(max_line: int, dictionaries: int, most_packs: int) -> list[NDArray[np.uint32]]:
    """Return `positions`, `steps` and `nodes` for one thread, large enough for any line."""
    steps = max_line * most_packs
    # Each position's nodes are followed by a vector of padding; the line's start is a node too.
    nodes = LANES * (steps + max_line + 1) + 1
    shapes = (_CHAINS + dictionaries, max_line + 1), (steps, 4), (4, nodes)
    return [np.empty(shape, np.uint32) for shape in shapes]


@kernel_part
def _classify(line: Any, characters: Any, positions: Any) -> int:
    """Note each character's classes and runs. Return the length without trailing white space."""
    space = characters[32] & CLASS_MASK
    size = len(line)
    while size and line[size - 1] <= 0xFFFF and characters[line[size - 1]] & space:
        size -= 1
    following = run_end = np.uint32(0)
    for back in range(size):
        position = np.uint32(size - 1 - back)
        # MeCab takes every character above U+FFFF for U+0000.
        record = characters[line[position] if line[position] <= 0xFFFF else np.uint32(0)]
        # A run goes on for as long as each character shares a class with the one before it.
        run_end = run_end if record & following & CLASS_MASK else np.uint32(position + 1)
        positions[_RECORD, position] = following = record
        positions[_RUN_END, position] = run_end
        positions[_WORD_START, position] = run_end if record & space else position
        positions[_NODE_COUNT, position] = 0
    positions[_NODE_COUNT, size] = 0
    return size


@kernel_part
def _look_up(line: Any, cells: Any, root: int, packs: Any, positions: Any, chains: Any) -> None:
    """Find the chain of words at each position, walking the trie from all of them at once."""
    active, reached = positions[_ACTIVE], positions[_CELL]
    count = len(line)
    for position in range(count):
        active[position], reached[position], chains[position] = position, root, 0
    last_cell = np.uint32(len(cells) - 1)
    depth = 0
    while count:
        if active[count - 1] + depth == len(line):
            count -= 1
        for index in range(count):
            parent, code = reached[index], line[np.uint32(active[index] + depth)]
            cell = min(np.uint32(cells[parent, BASE] + code), last_cell)
            reached[index] = cell * (cells[cell, CHECK] == parent)
        kept = np.uint32(0)
        for index in range(count):
            cell = reached[index]
            active[kept], reached[kept] = active[index], cell
            kept = np.uint32(kept + (cell != 0))
        count = int(kept)
        for index in range(count):
            chains[active[index]] = pack = cells[reached[index], PACK]
            lanes.prefetch(packs, pack)
        depth += 1


@kernel_part
def _add_step(
    steps: Any, step: Any, pack: Any, start: int, end: Any, packs: Any, nodes: Any
) -> Any:
    steps[step, _STEP_PACK], steps[step, _FROM], steps[step, _TO] = pack, start, end
    steps[step, _NODE] = nodes[end]
    nodes[end] += packs[pack + COUNT]
    return np.uint32(step + 1)


@kernel_part
def _list_steps(size: int, packs: Any, unknown: Any, positions: Any, steps: Any) -> Any:
    """List the steps from each position that a path reaches, and count the nodes at their ends."""
    nodes, records = positions[_NODE_COUNT], positions[_RECORD]
    nodes[0] = 1
    count = np.uint32(0)
    for position in range(size):
        start = positions[_WORD_START, position]
        if nodes[position] == 0 or start == size:
            continue
        known = False
        for row in range(_CHAINS, len(positions)):
            known |= positions[row, start] != 0
        record = records[start]
        always, group, lengths = record >> 31, record >> 30 & 1, record >> 26 & 0xF
        if always or not known:
            run_end = np.uint32(positions[_RUN_END, start] * group)
            if not (known or group or lengths):
                lengths = 1
            pack = unknown[record >> CLASS_BITS & 0xFF]
            while pack:
                if group:
                    count = _add_step(steps, count, pack, position, run_end, packs, nodes)
                for length in range(lengths):
                    end = np.uint32(start + length + 1)
                    if end == run_end:
                        break
                    count = _add_step(steps, count, pack, position, end, packs, nodes)
                    if end == size or not records[end] & record & CLASS_MASK:
                        break
                pack = packs[pack + NEXT]
        for row in range(_CHAINS, len(positions)):
            pack = positions[row, start]
            while pack:
                end = np.uint32(start + packs[pack + LENGTH])
                count = _add_step(steps, count, pack, position, end, packs, nodes)
                pack = packs[pack + NEXT]
    return count


@kernel_part
def _lay_out(size: int, steps: Any, packs: Any, edge_row: int, positions: Any, nodes: Any) -> None:
    """Give each node its place, its row in the matrix and its name."""
    first_node, node_count = positions[_FIRST_NODE], positions[_NODE_COUNT]
    costs, rows, names = nodes[_COST], nodes[_ROW], nodes[_NAME]
    total = 0
    for position in range(size + 1):
        first_node[position] = total
        total += node_count[position] + LANES
    costs[0], rows[0] = 0, edge_row << TILE_BITS
    for step in range(len(steps)):
        steps[step, _NODE] += first_node[steps[step, _TO]]
    # Lanes past a pack's count spill onto the next step's nodes or the padding, written later.
    for step in range(len(steps)):
        node = steps[step, _NODE]
        row = lanes.mask(lanes.load(packs, steps[step, _STEP_PACK] + ENTRIES), lanes.repeat(0xFFFF))
        lanes.store(rows, node, lanes.shift_left(row, lanes.repeat(TILE_BITS)))
        lanes.store(names, node, lanes.add(lanes.repeat(step * LANES), lanes.lane_numbers()))
    for position in range(size + 1):
        padding = first_node[position] + node_count[position]
        lanes.store(costs, padding, lanes.repeat(_NEVER))
        lanes.store(rows, padding, lanes.repeat(0))


@kernel_part
def _connect(position: Any, column: Any, matrix: Any, positions: Any, nodes: Any) -> Any:
    """Return the cheapest way from `position` into each of `LANES` columns: costs and names."""
    costs, rows, names = nodes[_COST], nodes[_ROW], nodes[_NAME]
    best = winner = lanes.repeat(_NEVER)
    node = np.uint64(positions[_FIRST_NODE, position])
    stop = node + positions[_NODE_COUNT, position]
    while True:
        for _ in range(_NODES_AT_ONCE):
            cost = lanes.add(lanes.load(matrix, rows[node] + column), lanes.repeat(costs[node]))
            winner = lanes.if_less(best, cost, winner, lanes.repeat(names[node]))
            best = lanes.minimum(best, cost)
            node += np.uint64(1)
        if node >= stop:
            return best, winner


@kernel_part
def _prefetch_costs(step: Any, packs: Any, matrix: Any, positions: Any, nodes: Any) -> None:
    """Start to fetch the first connection costs that `step` will need."""
    column, first = packs[step[_STEP_PACK] + COLUMN], positions[_FIRST_NODE, step[_FROM]]
    for node in range(LANES):
        lanes.prefetch(matrix, nodes[_ROW, first + node] + column)


@kernel_part
def _add_costs(steps: Any, packs: Any, matrix: Any, positions: Any, nodes: Any) -> None:
    """Find the best path to each node."""
    costs, before = nodes[_COST], nodes[_BEFORE]
    best = winner = never = lanes.repeat(_NEVER)
    pack = start = np.uint32(0)
    for step in range(len(steps)):
        # Unknown words of several lengths share a pack and a start, and so their best paths.
        if pack != steps[step, _STEP_PACK] or start != steps[step, _FROM]:
            pack, start = steps[step, _STEP_PACK], steps[step, _FROM]
            _prefetch_costs(
                steps[min(step + _STEPS_AHEAD, len(steps) - 1)], packs, matrix, positions, nodes
            )
            best, winner = _connect(start, packs[pack + COLUMN], matrix, positions, nodes)
            own = lanes.shift_right(lanes.load(packs, pack + ENTRIES), lanes.repeat(16))
            count = lanes.repeat(packs[pack + COUNT])
            best = lanes.if_less(lanes.lane_numbers(), count, lanes.add(best, own), never)
        lanes.store(costs, steps[step, _NODE], best)
        lanes.store(before, step * LANES, winner)


@kernel_part
def _trace_back(
    line: Any,
    position: int,
    name: Any,
    steps: Any,
    packs: Any,
    positions: Any,
    before: Any,
    words: Any,
    ends: Any,
) -> int:
    """Write the tokens of the path that ends with the node `name` at `position`, last first."""
    count, next_start = 0, len(line)
    while True:
        if next_start > position:
            one_space = next_start == position + 1 and line[position] == 32
            words[count], ends[count] = SPACE if one_space else GAP, next_start
            count += 1
        if position == 0:
            return count
        step, lane = name // LANES, name % LANES
        pack = steps[step, _STEP_PACK]
        words[count], ends[count] = packs[pack + ENTRIES + packs[pack + COUNT] + lane], position
        count += 1
        name, position = before[name], steps[step, _FROM]
        next_start = positions[_WORD_START, position]


PARTS = (lanes, lattice_matrix, lattice_packs, lattice_trie, mecab_files)
"""The modules whose code and constants are compiled into the search."""


@kernel_using(*PARTS)
def search(
    text: bytes,
    words: Any,
    ends: Any,
    cells: Any,
    roots: Any,
    packs: Any,
    matrix: Any,
    characters: Any,
    unknown: Any,
    edge_row: int,
    edge_column: int,
    positions: Any,
    steps: Any,
    nodes: Any,
) -> int:
    """Write the tokens of a UTF-32 text, and return their number, or -1 if a line is too long."""
    codes = np.frombuffer(text, np.uint32)[1:]  # without the byte order mark
    count = start = 0
    while start < len(codes):
        stop = start
        while stop < len(codes) and codes[np.uint64(stop)] != 10:
            stop += 1
        if stop - start >= positions.shape[1]:
            return -1
        if stop > start:
            line = codes[start:stop]
            size = _classify(line, characters, positions)
            for index in range(len(roots)):
                chains = positions[_CHAINS + index]
                _look_up(line[:size], cells, roots[index], packs, positions, chains)
            listed = steps[: _list_steps(size, packs, unknown, positions, steps)]
            _lay_out(size, listed, packs, edge_row, positions, nodes)
            _add_costs(listed, packs, matrix, positions, nodes)
            # Skipping white space can run on to the end, through characters of several classes.
            while positions[_NODE_COUNT, size] == 0:
                size -= 1
            last = _connect(np.uint32(size), np.uint32(edge_column), matrix, positions, nodes)[1]
            added = _trace_back(
                line,
                size,
                lanes.first(last),
                steps,
                packs,
                positions,
                nodes[_BEFORE],
                words[count:],
                ends[count:],
            )
            for front in range(count, count + (added + 1) // 2):
                back = 2 * count + added - 1 - front
                words[front], words[back] = words[back], words[front]
                ends[front], ends[back] = start + ends[back], start + ends[front]
            count += added
        if stop < len(codes):
            words[count], ends[count] = LINE_BREAK, stop + 1
            count += 1
        start = stop + 1
    return count
