"""The system dictionary's tables, which take seconds to build and so are kept on disk."""

import os
import struct
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from janlp.engines.lattice import matrix, packs, trie, words, work
from janlp.engines.lattice.matrix import Layout
from janlp.files.atomic import atomic_write
from janlp.files.cache import cache_file, source_digest

# A file holds a checksum of the rest, the longest chain, the lengths of the five arrays, and them.
_CRC = struct.Struct("<I")
_HEADER = struct.Struct("<6Q")
_SUMMED_NUMBERS = 1024
_BYTES_KEPT = 1 << 30
# The largest table, which the modes and the user words of one dictionary share.
_MATRICES: WeakValueDictionary[Path, NDArray[np.int16]] = WeakValueDictionary()


class SystemTables(NamedTuple):
    layout: Layout
    cells: NDArray[np.uint32]
    packs: NDArray[np.uint32]  # for a place at index 1
    matrix: NDArray[np.int16]
    longest_chain: int


def system_tables(source: words.Source) -> SystemTables:
    """Load the tables from the cache folder, after building them if need be."""
    path = cache_file(f"lattice-{_key(source)}.bin")
    tables = _load(path) or _build(source, path)
    with suppress(OSError):
        os.utime(path)
    return tables._replace(matrix=_MATRICES.setdefault(path, tables.matrix))


def _key(source: words.Source) -> str:
    builders = [matrix, packs, trie, words, work, source.reader, sys.modules[__name__]]
    statuses = [(path.resolve(), path.stat()) for path in source.files]
    facts = [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]
    return source_digest([Path(module.__file__ or "") for module in builders], facts)


def _build(source: words.Source, path: Path) -> SystemTables:
    system = source.read_system()
    layout = matrix.choose_layout(system, source)
    packed = packs.build_packs(system, layout, first_number=1)
    cells = trie.build_trie(system, packed.chain, first_cell=0)
    costs = matrix.build_matrix(layout, source.costs)

    arrays = [*layout, cells, packed.numbers, costs]
    pieces: list[Any] = [
        _HEADER.pack(packed.longest_chain, *(array.size for array in arrays)),
        *arrays,
    ]
    # A full disk, say, costs only the time to build the tables in each process.
    with suppress(OSError), atomic_write(path) as file:
        file.writelines([_checksum(pieces), *pieces])
    _remove_oldest(path.parent)
    return SystemTables(layout, cells, packed.numbers, costs, packed.longest_chain)


def _load(path: Path) -> SystemTables | None:
    """Return the tables in `path` if it is intact: the search follows their indexes unchecked.

    They are read and not mapped, since the search is faster in the large pages that NumPy gets.
    """
    with suppress(OSError, struct.error), path.open("rb") as file:
        checksum, header = file.read(_CRC.size), file.read(_HEADER.size)
        longest_chain, *sizes, matrix_size = _HEADER.unpack(header)
        if file.tell() + 4 * sum(sizes) + 2 * matrix_size != path.stat().st_size:
            return None
        columns, rows, cells, numbers = (np.empty(size, np.uint32) for size in sizes)
        costs = matrix.empty_matrix(matrix_size)
        for array in columns, rows, cells, numbers, costs:
            file.readinto(array.data)
        if checksum == _checksum([header, columns, rows, cells, numbers, costs]):
            layout = Layout(columns, rows)
            return SystemTables(layout, cells.reshape(-1, 3), numbers, costs, longest_chain)
    return None


def _checksum(pieces: list[Any]) -> bytes:
    """Return a CRC-32 of the sums of short stretches, which is much quicker than one of all."""
    crc = 0
    for piece in pieces:
        numbers = np.frombuffer(piece, np.uint32)
        starts = np.arange(0, len(numbers), _SUMMED_NUMBERS)
        crc = zlib.crc32(np.add.reduceat(numbers, starts, dtype=np.uint32).data, crc)
    return _CRC.pack(crc)


def _remove_oldest(folder: Path) -> None:
    """Each install of a dictionary gets a large file, so keep only those that were used last."""
    with suppress(OSError):  # Another process may be using them, or removing them too.
        paths = sorted(folder.glob("lattice-*.bin"), key=lambda path: path.stat().st_mtime_ns)
        while len(paths) > 1 and sum(path.stat().st_size for path in paths) > _BYTES_KEPT:
            paths.pop(0).unlink()
