"""The system dictionary's tables, which take seconds to build and so are kept on disk."""

import hashlib
import os
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from mmap import ACCESS_READ, mmap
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

# A file holds this header (the longest chain, and the lengths of four arrays), the matrix, the
# four arrays, and a CRC-32. The header's size keeps the rows of the matrix within cache lines.
_HEADER = struct.Struct("<5Q24x")
_CRC_BYTES = 4
# The CRC-32 of any bytes that end with their own CRC-32.
_INTACT = 0x2144DF1C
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
    try:
        if not _is_intact(path):
            with atomic_write(path) as file:
                file.writelines(_build(files, first_word))
            _remove_oldest(path.parent)
        with suppress(OSError):
            os.utime(path)
        with path.open("rb") as file:
            return _parse(mmap(file.fileno(), 0, access=ACCESS_READ))
    except OSError:  # A full disk, say, costs only the time to build them in each process.
        return _parse(b"".join(_build(files, first_word)))


def _key(files: DictionaryFiles, first_word: int) -> str:
    builders = [lattice_lanes, lattice_matrix, lattice_packs, lattice_trie, lattice_words]
    facts: list[object] = [source_digest([*builders, sys.modules[__name__]]), first_word]
    for path in files.words[0].path, files.matrix:
        status = path.stat()
        facts += [path.resolve(), status.st_size, status.st_mtime_ns]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _build(files: DictionaryFiles, first_word: int) -> Iterator[Any]:
    """Yield the pieces of a cache file."""
    words = lattice_words.read_words(files.words[0], files)
    unknown = lattice_words.read_words(files.unknown, files)
    layout = lattice_matrix.choose_layout(words, unknown, files)
    packs = lattice_packs.build_packs(words, layout, first_word, first_number=1)
    cells = lattice_trie.build_trie(words, packs.chain, first_cell=0)
    arrays = [*layout, cells, packs.numbers]
    header = _HEADER.pack(packs.longest_chain, *(array.size for array in arrays))
    crc = 0
    pieces: Iterator[Any] = chain([header], lattice_matrix.matrix_parts(layout, files), arrays)
    for piece in pieces:
        crc = zlib.crc32(piece, crc)
        yield piece
    yield crc.to_bytes(_CRC_BYTES, "little")


def _is_intact(path: Path) -> bool:
    """Check the whole file, since the search follows its indexes without checking them."""
    crc = size = 0
    # Reading it, unlike mapping it, leaves the unused parts out of this process's memory.
    block = memoryview(bytearray(1 << 18))
    with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        while count := file.readinto(block):
            crc, size = zlib.crc32(block[:count], crc), size + count
    return crc == _INTACT and size > _HEADER.size


def _parse(data: bytes | mmap) -> SystemTables:
    longest_chain, *sizes = _HEADER.unpack_from(data)
    arrays_start = len(data) - _CRC_BYTES - 4 * sum(sizes)
    matrix = np.frombuffer(memoryview(data)[_HEADER.size : arrays_start], np.int16)
    arrays = np.frombuffer(data, np.uint32, sum(sizes), arrays_start)
    columns, rows, cells, packs = np.split(arrays, np.cumsum(sizes[:-1]))
    return SystemTables(Layout(columns, rows), cells.reshape(-1, 3), packs, matrix, longest_chain)


def _remove_oldest(folder: Path) -> None:
    """Each install of a dictionary gets a large file, so keep only those that were used last."""
    with suppress(OSError):  # Another process may be using them, or removing them too.
        paths = sorted(folder.glob("lattice-*.bin"), key=lambda path: path.stat().st_mtime_ns)
        while len(paths) > 1 and sum(path.stat().st_size for path in paths) > _BYTES_KEPT:
            paths.pop(0).unlink()
