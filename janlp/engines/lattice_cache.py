"""The system dictionary's tables, which take seconds to build and so are kept on disk."""

import hashlib
import os
import struct
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.compiling import source_digest
from janlp.engines import lattice_lanes, lattice_matrix, lattice_packs, lattice_trie, lattice_words
from janlp.engines.cache import cache_folder
from janlp.engines.lattice_matrix import Layout
from janlp.engines.mecab_files import DictionaryFiles
from janlp.files.atomic import atomic_write

# A file holds a CRC-32 of the rest, the longest chain, the lengths of the five arrays, and them.
_CRC = struct.Struct("<I")
_HEADER = struct.Struct("<6Q")
_BYTES_KEPT = 1 << 30


class SystemTables(NamedTuple):
    layout: Layout
    cells: NDArray[np.uint32]
    packs: NDArray[np.uint32]  # for a place at index 1
    matrix: NDArray[np.int16]
    longest_chain: int


def system_tables(files: DictionaryFiles, first_word: int) -> SystemTables:
    """Load the tables from the cache folder, after building them if need be."""
    path = cache_folder() / f"lattice-{_key(files, first_word)}.bin"
    tables = _load(path) or _build(files, first_word, path)
    with suppress(OSError):
        os.utime(path)
    return tables


def _key(files: DictionaryFiles, first_word: int) -> str:
    builders = [lattice_lanes, lattice_matrix, lattice_packs, lattice_trie, lattice_words]
    facts: list[object] = [source_digest([*builders, sys.modules[__name__]]), first_word]
    for path in files.words[0].path, files.matrix:
        status = path.stat()
        facts += [path.resolve(), status.st_size, status.st_mtime_ns]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _build(files: DictionaryFiles, first_word: int, path: Path) -> SystemTables:
    words = lattice_words.read_words(files.words[0], files)
    unknown = lattice_words.read_words(files.unknown, files)
    layout = lattice_matrix.choose_layout(words, unknown, files)
    packs = lattice_packs.build_packs(words, layout, first_word, first_number=1)
    cells = lattice_trie.build_trie(words, packs.chain, first_cell=0)
    matrix = lattice_matrix.build_matrix(layout, files)

    arrays = [*layout, cells, packs.numbers, matrix]
    pieces: list[Any] = [
        _HEADER.pack(packs.longest_chain, *(array.size for array in arrays)),
        *arrays,
    ]
    # A full disk, say, costs only the time to build the tables in each process.
    with suppress(OSError), atomic_write(path) as file:
        file.writelines([_checksum(pieces), *pieces])
    _remove_oldest(path.parent)
    return SystemTables(layout, cells, packs.numbers, matrix, packs.longest_chain)


def _load(path: Path) -> SystemTables | None:
    """Return the tables in `path` if it is intact: the search follows their indexes unchecked.

    They are read and not mapped, since the search is faster in the large pages that NumPy gets.
    """
    with suppress(OSError, struct.error), path.open("rb") as file:
        checksum, header = file.read(_CRC.size), file.read(_HEADER.size)
        longest_chain, *sizes, matrix_size = _HEADER.unpack(header)
        if file.tell() + 4 * sum(sizes) + 2 * matrix_size != path.stat().st_size:
            return None
        columns, rows, cells, packs = (np.empty(size, np.uint32) for size in sizes)
        matrix = lattice_matrix.empty_matrix(matrix_size)
        for array in columns, rows, cells, packs, matrix:
            file.readinto(array.data)
        if checksum == _checksum([header, columns, rows, cells, packs, matrix]):
            layout = Layout(columns, rows)
            return SystemTables(layout, cells.reshape(-1, 3), packs, matrix, longest_chain)
    return None


def _checksum(pieces: list[Any]) -> bytes:
    crc = 0
    for piece in pieces:
        crc = zlib.crc32(piece, crc)
    return _CRC.pack(crc)


def _remove_oldest(folder: Path) -> None:
    """Each install of a dictionary gets a large file, so keep only those that were used last."""
    with suppress(OSError):  # Another process may be using them, or removing them too.
        paths = sorted(folder.glob("lattice-*.bin"), key=lambda path: path.stat().st_mtime_ns)
        while len(paths) > 1 and sum(path.stat().st_size for path in paths) > _BYTES_KEPT:
            paths.pop(0).unlink()
