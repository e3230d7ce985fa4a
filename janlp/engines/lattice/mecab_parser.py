"""MeCab's dictionary files as arrays, and its result, entry for entry, from the compiled search."""

import struct
import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Integers
from janlp.engines.lattice.buffers import GAP, RESPELLED, UNKNOWN_LENGTHS, kernel
from janlp.engines.lattice.parser import Parser, Seen
from janlp.engines.lattice.search_tables import load_tables
from janlp.engines.lattice.stored_words import StoredWords
from janlp.engines.lattice.words import ByteTrie, Source, WordTree, character_tree, spread
from janlp.engines.mecab import features
from janlp.engines.mecab.features import Layout, tags_of
from janlp.engines.mecab.layout import (
    CLASS_BITS,
    ENTRY_BYTES,
    MATRIX_HEADER_BYTES,
    DictionaryFiles,
    WordFile,
    damaged,
    dictionary_files,
    map_file,
    read_characters,
)
from janlp.engines.table import EntryTable
from janlp.engines.tags import Tags

_feature_offset = struct.Struct("<8xI").unpack_from


class MecabParser(Parser):
    """Words are numbered by their place in the system, user and unknown-word files.

    A stretch that MeCab skips is `SPACE` if it is one U+0020, and else `GAP`. `max_line` is also
    MeCab's max-grouping-size. A text must hold no surrogate and no NUL.
    """

    def __init__(
        self,
        folder: Path,
        user_dictionaries: Sequence[Path],
        layout: Layout,
        max_line: int,
        prepare: Callable[[str], str] | None = None,
        is_packaged: bool = False,
    ) -> None:
        files = dictionary_files(folder, user_dictionaries)
        word_files = [*files.words, files.unknown]
        firsts = list(accumulate((file.entry_count for file in word_files), initial=GAP + 1))
        self._firsts = firsts
        self._tags: dict[int, Tags] = {GAP: ()}
        self._sources = [
            (map_file(file.path), file.entries_start - ENTRY_BYTES * first, file)
            for file, first in zip(word_files, firsts, strict=False)
        ]
        source = read_source(files, firsts, is_packaged)
        characters, class_nodes = read_classes(files, source.unknown)
        tables, most_packs, unknown = load_tables(source)
        self._entry = lambda word, surface: layout.entry(surface, self.features(word))
        stored = StoredWords(
            source,
            self._entry,
            lambda word, _: layout.by_name(self.features(word)),
            reader=features,
            settings=layout.names,
        )
        super().__init__(
            kernel("mecab_steps", "search"),
            tables,
            (characters, unknown.chain[class_nodes]),
            stored=stored,
            first_unknown=firsts[-2],
            most_packs=most_packs + UNKNOWN_LENGTHS * unknown.longest_chain,
            max_line=max_line,
            prepare=prepare,
        )

    def features(self, word: int) -> str:
        """Return the dictionary's comma-separated features for a word above `GAP`."""
        data, entries, file = self._sources[bisect_right(self._firsts, word) - 1]
        start = file.features_start + _feature_offset(data, entries + ENTRY_BYTES * word)[0]
        try:
            return data[start : data.find(b"\0", start)].decode()
        except UnicodeDecodeError as error:
            raise damaged(file.path, "a word's features are not UTF-8") from error

    def _listed(self, word: int, surface: str, table: EntryTable, seen: Seen) -> int:
        return table.append(self._entry(word & ~RESPELLED, surface))

    def _unlisted(self, word: int, text: str, span: slice, table: EntryTable, seen: Seen) -> int:
        if word not in self._tags:
            self._tags[word] = tags_of(self.features(word))
        return table.guess(text[span], self._tags[word])


_ENTRY = np.dtype(
    {
        "names": ["left", "right", "pos", "cost", "feature", "compound"],
        "formats": ["<u2", "<u2", "<u2", "<i2", "<u4", "<u4"],
    }
)


def read_source(files: DictionaryFiles, first_words: Sequence[int], is_packaged: bool) -> Source:
    """`first_words` numbers the first word of each of ``files.words``, and then of unk.dic."""
    system, *users, unknown = (
        partial(_read_words, file, first, files)
        for file, first in zip([*files.words, files.unknown], first_words, strict=False)
    )
    costs = np.frombuffer(map_file(files.matrix), "<i2", offset=MATRIX_HEADER_BYTES)
    return Source(
        [files.words[0].path, files.matrix],
        is_packaged,
        sys.modules[__name__],
        costs.reshape(files.left_ids, files.right_ids),
        cache(system),
        [file.path for file in files.words[1:]],
        lambda: [read() for read in users],
        unknown(),
    )


def read_classes(files: DictionaryFiles, unknown: WordTree) -> tuple[NDArray[np.uint32], list[int]]:
    """Return char.bin's record for each code point up to U+FFFF, and each class's unknown node."""
    names, records = read_characters(files.characters)
    nodes = [unknown.find(name.decode(errors="replace")) for name in names]
    if not np.isin(nodes, unknown.node).all():
        raise damaged(files.unknown.path, "it lacks a character class of char.bin")
    # char.bin ends before U+FFFF, for which MeCab reads zeros.
    characters = np.frombuffer(records + bytes(4), np.uint32)
    if np.max(characters >> CLASS_BITS & 0xFF) >= len(names):
        raise damaged(files.characters, "a character's class does not exist")
    return characters, nodes


def _read_words(file: WordFile, first_word: int, files: DictionaryFiles) -> WordTree:
    data = memoryview(map_file(file.path))
    trie = np.frombuffer(data[file.trie_start : file.entries_start], "<i4")
    entries = np.frombuffer(data[file.entries_start : file.features_start], _ENTRY)
    if np.any(entries["left"] >= files.left_ids) or np.any(entries["right"] >= files.right_ids):
        raise damaged(file.path, "a word's connection id is not in matrix.bin")
    if np.any(entries["feature"] >= file.size - file.features_start) or (len(entries) and data[-1]):
        raise damaged(file.path, "a word's features are outside the file")

    try:
        parent, code, length, value = character_tree(_byte_trie(trie[0::2], trie[1::2]))
    except ValueError as error:
        raise damaged(file.path, str(error)) from None
    first, count = value >> 8, value & 0xFF
    if count[0] or count.sum() > len(entries) or np.any(first + count > len(entries)):
        raise damaged(file.path, "its index does not fit its words")
    word, node = spread(first, count)
    left, right, cost = (entries[field][word] for field in ("left", "right", "cost"))
    words = WordTree(parent, code, length, node, first_word + word, left, right, cost)
    return words.winners(last_first=True)


def _byte_trie(base: Integers, check: Integers) -> ByteTrie:
    """Read a Darts double array, in which a state is a base.

    Cell ``base + byte + 1`` holds the next state and cell ``base`` holds ``~value``, each only if
    its check equals the base.
    """
    cell = np.arange(len(base), dtype=np.int32)
    byte = cell - 1 - check
    edges = np.flatnonzero((check > 0) & (byte >= 0) & (byte <= 0xFF))
    values = np.where((check == cell) & (base < 0), ~base, 0)
    return ByteTrie(int(base[0]), check[edges], byte[edges], base[edges], values)
