"""Turns the compiled lattice's word numbers into entry ids, with Python work only for new ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from janlp.compiling import compiled_for, kernel_using
from janlp.engines import lattice, lattice_search
from janlp.engines.engine import MAX_LINE
from janlp.engines.lattice_search import search
from janlp.engines.mecab_features import Layout, tags_of
from janlp.engines.table import LINE_BREAK, LOCK, SPACE, EntryTable, Ids

# Most unknown words are short and ASCII: numbers, symbols, Latin names. Their characters fit one
# integer, so compiled code can look them up exactly. A word whose slot is taken stays with Python.
_PACKED_CHARACTERS = 8
_SLOTS = 65521


class _Seen(NamedTuple):
    """The entry ids that one table has for the lattice's words. Zero is "not yet"."""

    table: EntryTable | None
    by_word: Ids
    by_spelling: np.ndarray
    """A row for each slot: the packed characters, and the word and its id as one number."""
    slots: memoryview
    """`by_word` again, in the form whose single items Python reaches fastest."""


@kernel_using(lattice_search, *lattice_search.PARTS)
def _search_entries(
    shown: bytes, text: bytes, work: Any, by_word: Any, by_spelling: Any, arguments: Any
) -> int:
    """Fill the four quarters of `work`: ids, words, ends, and the places of the ids still zero.

    Return the number of tokens, with the number of those places in the upper 32 bits.
    """
    codes = np.frombuffer(text, np.uint32)[1:]
    size = len(codes)
    words, ends = work[size : 2 * size], work[2 * size : 3 * size]
    count = search(shown, words, ends, *arguments)
    start = left = 0
    for at in range(count):
        word, end = words[at], ends[at]
        number = by_word[word]
        if number == 0 and end - start <= _PACKED_CHARACTERS:
            packed = any_bits = 0
            for position in range(start, end):
                packed = packed << 8 | codes[position]
                any_bits |= codes[position]
            if any_bits < 128:
                slot = packed % _SLOTS + word
                key, value = by_spelling[slot % _SLOTS, 0], by_spelling[slot % _SLOTS, 1]
                if key == packed and value >> 32 == word:
                    number = value & 0xFFFFFFFF
        if number == 0:
            work[3 * size + left] = at
            left += 1
        work[at], start = number, end
    return left << 32 | count


class CompiledParser:
    def __init__(self, folder: Path, user_dictionaries: Sequence[Path], layout: Layout) -> None:
        self._lattice = lattice.Lattice(folder, user_dictionaries, MAX_LINE)
        self._layout = layout
        self._seen = seen = self._nothing_seen(None)
        # Compiles or loads the code now, and not in several threads at once. Every call has these
        # types, so calling the code itself spares a short text the check of every array.
        empty, arguments = "".encode("utf-32"), self._lattice.arguments()
        self._search = compiled_for(
            _search_entries, empty, empty, np.empty(0, np.int32), *seen[1:3], arguments
        )

    def parse(self, shown: str, text: str, table: EntryTable) -> Ids:
        """Analyze `shown`, and take the surfaces from `text`, which is as long."""
        seen = self._seen
        if seen.table is not table:
            seen = self._seen = self._nothing_seen(table)
        size, codes = len(text), text.encode("utf-32")
        work = np.empty(4 * size, np.int32)
        shown_codes = codes if shown is text else shown.encode("utf-32")
        found = self._search(shown_codes, codes, work, seen[1], seen[2], self._lattice.arguments())
        if found < 0:
            raise ValueError(f"a line is longer than {MAX_LINE} characters")
        if found >> 32:
            self._complete(text, work.data, found >> 32, table, seen)
        return work[: found & 0xFFFFFFFF]

    def _nothing_seen(self, table: EntryTable | None) -> _Seen:
        by_word = np.zeros(self._lattice.size, np.int32)
        by_word[[lattice.LINE_BREAK, lattice.SPACE]] = LINE_BREAK, SPACE
        return _Seen(table, by_word, np.zeros((_SLOTS, 2), np.int64), by_word.data)

    def _complete(self, text: str, work: Any, left: int, table: EntryTable, seen: _Seen) -> None:
        size, by_word, first_user = len(text), seen.slots, self._lattice.first_user
        features, entry = self._lattice.features, self._layout.entry
        has_user_words = first_user < self._lattice.first_unknown
        with LOCK:
            for at in work[3 * size : 3 * size + left]:
                word = work[size + at]
                if not (number := by_word[word]):
                    surface = text[work[2 * size + at - 1] if at else 0 : work[2 * size + at]]
                    # With user words, letters may have been shown to the lattice in another case.
                    keeps_case = not has_user_words or surface.upper() == surface.lower()
                    if lattice.GAP < word < first_user and keeps_case:
                        number = by_word[word] = table.append(entry(surface, features(word)))
                    else:
                        key = word, surface
                        number = table.ids.get(key) or self._add_spelling(key, table, seen)
                work[at] = number

    def _add_spelling(self, key: tuple[int, str], table: EntryTable, seen: _Seen) -> int:
        """Add a word whose surface varies: an unknown one, a user's, or one with letters."""
        word, surface = key
        if word == lattice.GAP:
            number = table.guess(surface)
        elif word >= self._lattice.first_unknown:
            number = table.guess(surface, tags_of(self._lattice.features(word)))
        else:
            number = table.append(self._layout.entry(surface, self._lattice.features(word)))
        table.ids[key] = number
        if len(surface) <= _PACKED_CHARACTERS and surface.isascii():
            packed = int.from_bytes(surface.encode())
            slots, slot = seen.by_spelling.data, (packed + word) % _SLOTS
            # Written once, so a thread that reads half of a row finds a zero and no wrong id.
            if not slots[slot, 0]:
                slots[slot, 0], slots[slot, 1] = packed, word << 32 | number
        return number
