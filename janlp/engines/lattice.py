"""MeCab's best path, entry for entry, found by compiled code over the same dictionary files.

The modules beside this one, in the order of their work:

- lattice_words reads and checks a .dic file.
- lattice_matrix, lattice_packs and lattice_trie lay the costs, entries and surfaces out anew.
- lattice_cache keeps that on disk, and lattice_tables adds user words and unknown words.
- lattice_search is the search, and lattice_lanes gives it vector instructions.
"""

import struct
import threading
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from janlp.engines.lattice_search import GAP, LINE_BREAK, LONGEST_LINE, SPACE, make_scratch, search
from janlp.engines.lattice_tables import load_tables
from janlp.engines.mecab_files import ENTRY_BYTES, damaged, dictionary_files, map_file

__all__ = ["GAP", "LINE_BREAK", "SPACE", "Lattice"]

_feature_offset = struct.Struct("<8xI").unpack_from


class Lattice:
    """A dictionary and the search over it. Threads and forked processes can share one.

    Words are numbered: `LINE_BREAK`, `SPACE` and `GAP`, then the system words, the user words
    from `first_user`, and the entries of unk.dic from `first_unknown` up to `size`.

    Parameters
    ----------
    folder : Path
        A compiled UTF-8 MeCab dictionary.
    user_dictionaries : sequence of Path
        Compiled user dictionaries for it.
    max_line : int
        The most code points that a line may have. It is also MeCab's max-grouping-size.

    Examples
    --------
    >>> import unidic_lite
    >>> lattice = Lattice(Path(unidic_lite.DICDIR), [], max_line=100)
    >>> words, ends = lattice.parse("猫が 鳴く")
    >>> ends.tolist(), lattice.features(words[0]).split(",")[0], bool(words[2] == SPACE)
    ([1, 2, 3, 5], '名詞', True)
    """

    def __init__(self, folder: Path, user_dictionaries: Sequence[Path], max_line: int) -> None:
        if not 1 <= max_line <= LONGEST_LINE:
            raise ValueError(f"max_line must be from 1 to {LONGEST_LINE}; got {max_line}")
        self.max_line = max_line
        files = dictionary_files(folder, user_dictionaries)
        word_files = [*files.words, files.unknown]
        firsts = list(accumulate((file.entry_count for file in word_files), initial=GAP + 1))
        self.first_user, self.first_unknown, self.size = firsts[1], firsts[-2], firsts[-1]
        self._firsts = firsts
        self._sources = [
            (
                map_file(file.path, whole=True),
                file.entries_start - ENTRY_BYTES * first,
                file.features_start,
                file,
            )
            for file, first in zip(word_files, firsts, strict=False)
        ]
        self._tables, self._most_packs = load_tables(files, firsts)
        self._local = threading.local()

    def parse(self, text: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Return the word of each token, and where it ends in code points.

        Each line is analyzed on its own, without the white space at its end. The tokens cover
        the whole text: a newline is `LINE_BREAK`, and a stretch that MeCab skips is `SPACE` if
        it is one U+0020 and else `GAP`. `text` must hold no surrogate and no NUL.
        """
        words, ends = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
        count = search(text.encode("utf-32"), words, ends, *self.arguments())
        if count < 0:
            raise ValueError(f"a line is longer than max_line, {self.max_line} characters")
        return words[:count], ends[:count]

    def arguments(self) -> tuple[object, ...]:
        """Return what `search` takes after its outputs: the tables, and this thread's scratch."""
        try:
            return self._local.arguments
        except AttributeError:
            scratch = make_scratch(self.max_line, len(self._tables.roots), self._most_packs)
            self._local.arguments = (*self._tables, *scratch)
            return self._local.arguments

    def features(self, word: int) -> str:
        """Return the dictionary's comma-separated features for `word`."""
        if not GAP < word < self.size:
            raise IndexError(f"{word} is not a dictionary word")
        index = 0 if word < self.first_user else bisect_right(self._firsts, word) - 1
        data, entries, features, file = self._sources[index]
        start = features + _feature_offset(data, entries + ENTRY_BYTES * word)[0]
        try:
            return data[start : data.find(b"\0", start)].decode()
        except UnicodeDecodeError as error:
            raise damaged(file.path, "a word's features are not UTF-8") from error
