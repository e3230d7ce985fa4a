"""Turns the words of a compiled search into entry ids, with Python work only for new ones."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from janlp.arrays import Ids
from janlp.engines import table as entry_table
from janlp.engines.lattice.buffers import (
    COUNT_MASK,
    ENDS,
    GAP,
    LINE_BREAK,
    LINE_TOO_LONG,
    LONGEST_LINE,
    PACKED_CHARACTERS,
    PARTS,
    PLACES,
    RESPELLED,
    SLOTS,
    SPACE,
    WORDS,
    make_scratch,
    part_of,
    sparse_zeros,
)
from janlp.engines.lattice.compiling.kernels import Kernel
from janlp.engines.lattice.search_tables import Tables
from janlp.engines.lattice.stored_words import StoredWords
from janlp.engines.table import LOCK, EntryTable

_INT32 = np.dtype(np.int32)
_NO_IDS = np.zeros(1, np.int32)


class Seen:
    """The entry ids that one table has for the search's words. Zero is "not yet"."""

    def __init__(self, table: EntryTable | None, first_unknown: int, stored_ids: Ids) -> None:
        self.table = table
        by_word = sparse_zeros((first_unknown,), np.int32)
        self.arrays = by_word, sparse_zeros((SLOTS, 2), np.int64), stored_ids
        """By word; by slot, with the packed characters, and the word and its id in one; and the
        ids that are the same in every table, by word."""
        self.by_word = by_word.data
        """The first array again, in the form whose single items Python reaches fastest."""
        self.by_word[LINE_BREAK], self.by_word[SPACE] = entry_table.LINE_BREAK, entry_table.SPACE
        self.by_spelling: dict[tuple[int, str], int] = {}
        self.series: list[Sequence[int]] = []
        """What the negative ids stand for: -1 for the first series of ids, and so on."""
        self.local = threading.local()
        """Has each thread's `search`, bound to these arrays."""


class Parser:
    """A dictionary and the search over it. Threads and forked processes can share one.

    `search` fills in the parts of a text's work. It returns the number of tokens, with
    `HAS_SERIES` if that holds, and the number of places in the upper 32 bits.

    Words above `GAP` and below `first_unknown` are listed in a dictionary, and so have one
    surface. No more than `most_packs` may start at one position. `prepare` makes the text to show.
    """

    def __init__(
        self,
        search: Kernel,
        tables: Tables,
        rules: tuple[Any, ...],
        *,
        stored: StoredWords | None,
        first_unknown: int,
        most_packs: int,
        max_line: int,
        prepare: Callable[[str], str] | None = None,
    ) -> None:
        if not 1 <= max_line <= LONGEST_LINE:
            raise ValueError(f"max_line must be from 1 to {LONGEST_LINE}; got {max_line}")
        self.stored, self.first_unknown = stored, first_unknown
        self._max_line = max_line
        self._new_scratch = partial(make_scratch, max_line, len(tables.roots), most_packs)
        self._search, self._tables, self._rules, self._prepare = search, tables, rules, prepare
        self._seen = Seen(None, first_unknown, _NO_IDS)
        self._run("", self._seen)  # Compiles or loads the code now, and not in several threads.

    def words(self, text: str) -> tuple[Ids, Ids]:
        """Return the word of each token, and where it ends. The tokens cover the whole text."""
        work, found = self._run(text, self._seen)
        count = found & COUNT_MASK
        return np.array(part_of(work, WORDS)[:count]), np.array(part_of(work, ENDS)[:count])

    def parse(self, text: str, table: EntryTable) -> Ids:
        """See `Engine.parse`."""
        seen = self._seen
        if seen.table is not table:
            ids = table.stored.ids if table.stored else _NO_IDS
            seen = self._seen = Seen(table, self.first_unknown, ids)
        work, found = self._run(text, seen)
        if found <= COUNT_MASK:
            return np.ndarray(found, _INT32, work)
        self._complete(text, work, found >> 32, table, seen)
        return self._expand(text, np.ndarray(found & COUNT_MASK, _INT32, work), work, table, seen)

    def _listed(self, word: int, surface: str, table: EntryTable, seen: Seen) -> int:
        """Return a new id for a dictionary's word, which may be `RESPELLED`. `LOCK` is held."""
        raise NotImplementedError

    def _unlisted(self, word: int, text: str, span: slice, table: EntryTable, seen: Seen) -> int:
        """Return the id of a gap or an unknown word. If it is 0, `_expand` must replace it."""
        raise NotImplementedError

    def _expand(self, text: str, ids: Ids, work: bytearray, table: EntryTable, seen: Seen) -> Ids:
        """Return the ids, with entries in the place of any that are not positive."""
        return ids

    def _run(self, text: str, seen: Seen) -> tuple[bytearray, int]:
        try:
            search = seen.local.search
        except AttributeError:
            fixed = seen.arrays, self._tables, self._rules, self._new_scratch()
            search = seen.local.search = self._search.bound(*fixed)
        work = bytearray(text, "utf-32") * PARTS
        if self._prepare:
            work[-len(work) // PARTS :] = self._prepare(text).encode("utf-32")
        found = search(work)
        if found == LINE_TOO_LONG:
            raise ValueError(f"a line is longer than {self._max_line} characters")
        return work, found

    def _complete(
        self, text: str, work: bytearray, left: int, table: EntryTable, seen: Seen
    ) -> None:
        numbers, part = memoryview(work).cast("i"), len(text) + 1
        words, ends, places = WORDS * part, ENDS * part, PLACES * part
        by_word, first_unknown = seen.by_word, self.first_unknown
        with LOCK:
            for at in numbers[places : places + left].tolist():
                word = numbers[words + at]
                is_listed = GAP < word < first_unknown
                if not (is_listed and (number := by_word[word])):
                    start, end = numbers[ends + at - 1] if at else 0, numbers[ends + at]
                    if is_listed:
                        number = by_word[word] = self._listed(word, text[start:end], table, seen)
                    elif not (number := seen.by_spelling.get((word, text[start:end]), 0)):
                        number = self._add_spelling(word, text, slice(start, end), table, seen)
                numbers[at] = number

    def _add_spelling(
        self, word: int, text: str, span: slice, table: EntryTable, seen: Seen
    ) -> int:
        """Add a word whose surface varies."""
        surface, plain = text[span], word & ~RESPELLED
        if GAP < plain < self.first_unknown:
            number = self._listed(word, surface, table, seen)
        elif not (number := self._unlisted(plain, text, span, table, seen)):
            return 0
        seen.by_spelling[word, surface] = number
        if len(surface) <= PACKED_CHARACTERS and surface.isascii():
            packed = int.from_bytes(surface.encode())
            slots, slot = seen.arrays[1].data, (packed + word) % SLOTS
            # Written once, so a thread that reads half of a row finds a zero and no wrong id.
            if not slots[slot, 0]:
                slots[slot, 0], slots[slot, 1] = packed, word << 32 | number & 0xFFFFFFFF
        return number
