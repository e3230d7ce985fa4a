"""All that the search reads, put together from the system, user and unknown-word dictionaries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.engines.lattice_cache import system_tables
from janlp.engines.lattice_lanes import LANES
from janlp.engines.lattice_packs import build_packs
from janlp.engines.lattice_trie import build_trie
from janlp.engines.lattice_words import read_words
from janlp.engines.mecab_files import (
    CLASS_BITS,
    DictionaryFiles,
    damaged,
    read_characters,
)

# An unknown word is a whole run of characters, or its first 1 to 15.
_UNKNOWN_LENGTHS = 16


class Tables(NamedTuple):
    cells: NDArray[np.uint32]
    roots: NDArray[np.uint32]  # the root cell of each dictionary, the system dictionary's last
    packs: NDArray[np.uint32]
    matrix: NDArray[np.int16]
    characters: NDArray[np.uint32]  # char.bin's record for each code point up to U+FFFF
    unknown: NDArray[np.uint32]  # the chain of packs for each character class
    edge_row: int  # where the matrix has id 0, which stands for the start and the end of a line
    edge_column: int


def load_tables(files: DictionaryFiles, first_words: Sequence[int]) -> tuple[Tables, int]:
    """Return the tables, and an upper bound on the packs that can start at one position.

    `first_words` numbers the first word of each of ``files.words``, and then of unk.dic.
    """
    system = system_tables(files, first_words[0])
    layout, most_packs = system.layout, system.longest_chain
    cells, roots, numbers = [system.cells], [0], [np.zeros(1, np.uint32), system.packs]
    for index, file in enumerate(files.words[1:], 1):
        words = read_words(file, files)
        packs = build_packs(words, layout, first_words[index], sum(map(len, numbers)))
        roots.append(sum(map(len, cells)))
        cells.append(build_trie(words, packs.chain, roots[-1]))
        numbers.append(packs.numbers)
        most_packs += packs.longest_chain

    words = read_words(files.unknown, files)
    # The keys are class names, so KANJINUMERIC's chain must not run on into KANJI's.
    unrelated = words._replace(parent=np.zeros_like(words.parent))
    packs = build_packs(unrelated, layout, first_words[len(files.words)], sum(map(len, numbers)))
    names, records = read_characters(files.characters)
    unknown = packs.chain[[words.find(name.decode(errors="replace")) for name in names]]
    if not unknown.all():
        raise damaged(files.unknown.path, "it lacks a character class of char.bin")
    # char.bin ends before U+FFFF, for which MeCab reads zeros.
    characters = np.frombuffer(records + bytes(4), np.uint32)
    if np.max(characters >> CLASS_BITS & 0xFF) >= len(names):
        raise damaged(files.characters, "a character's class does not exist")

    tables = Tables(
        np.concatenate(cells),
        np.array(roots[::-1], np.uint32),
        # A vector that is read at the last pack must still lie within the array.
        np.concatenate([*numbers, packs.numbers, np.zeros(LANES, np.uint32)]),
        system.matrix,
        characters,
        unknown.astype(np.uint32),
        int(layout.rows[0]),
        int(layout.offset(np.flatnonzero(layout.columns == 0))[0]),
    )
    return tables, most_packs + _UNKNOWN_LENGTHS * packs.longest_chain
