"""Turns the words of a compiled search into entry ids, with Python work only for new ones."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from janlp.compiling import compiled_for, kernel_part
from janlp.engines.lattice import lanes, matrix, packs, paths, trie
from janlp.engines.lattice.tables import Tables
from janlp.engines.table import LINE_BREAK, LOCK, SPACE, EntryTable, Ids

PARTS = (lanes, matrix, packs, paths, trie)
"""The other modules whose code and constants are compiled into every search."""

LINE_TOO_LONG = -1
RESPELLED = 1 << 30
"""Marks a word that the search was shown in another spelling, such as in lower case."""

# Most unknown words are short and ASCII: numbers, symbols, Latin names. Their characters fit one
# integer, so compiled code can look them up exactly. A word whose slot is taken stays with Python.
_PACKED_CHARACTERS = 8
_SLOTS = 65521


@kernel_part
def identify(shown: Any, codes: Any, count: int, work: Any, seen: Any) -> int:
    """Fill in the ids that `seen` has, and list the places of the rest."""
    size, (by_word, by_spelling) = len(codes), seen
    words, ends = work[size:], work[2 * size :]
    start = left = 0
    for at in range(count):
        word, end = np.int64(words[at]), ends[at]
        packed = any_bits = changed = 0
        for position in range(np.uint32(start), np.uint32(end)):
            packed = packed << 8 | codes[position]
            any_bits |= codes[position]
            changed |= codes[position] ^ shown[position]
        if changed:
            words[at] = word = word | RESPELLED
        number = by_word[word] if word < len(by_word) else 0
        if number == 0 and any_bits < 128 and end - start <= _PACKED_CHARACTERS:
            slot = (packed % _SLOTS + word) % _SLOTS
            if by_spelling[slot, 0] == packed and by_spelling[slot, 1] >> 32 == word:
                number = np.int32(by_spelling[slot, 1])
        if number == 0:
            work[3 * size + left] = at
            left += 1
        work[at], start = number, end
    return left << 32 | count


class Seen(NamedTuple):
    """The entry ids that one table has for the search's words. Zero is "not yet"."""

    table: EntryTable | None
    arrays: tuple[Ids, np.ndarray]
    """By word; and by slot, with the packed characters, and the word and its id as one number."""
    by_word: memoryview
    """The first array again, in the form whose single items Python reaches fastest."""
    by_spelling: dict[tuple[int, str], int]
    series: list[Sequence[int]]
    """What the negative ids stand for: -1 for the first series of ids, and so on."""


class Parser:
    """A dictionary and the search over it. Threads and forked processes can share one.

    `search` takes the text that it is shown and the real one, which is as long, in UTF-32 with a
    byte order mark. It fills the four quarters of its `work`: ids, words, their ends, and the
    places of the ids that are still zero. It returns the number of tokens, with the number of those
    places in the upper 32 bits.

    Words above `paths.GAP` and below `first_unknown` are listed in a dictionary, and so have one
    surface. No more than `most_packs` may start at one position. `prepare` makes the text to show.
    """

    def __init__(
        self,
        search: Any,
        tables: Tables,
        rules: tuple[Any, ...],
        *,
        first_unknown: int,
        most_packs: int,
        max_line: int,
        prepare: Callable[[str], str] | None = None,
    ) -> None:
        if not 1 <= max_line <= paths.LONGEST_LINE:
            raise ValueError(f"max_line must be from 1 to {paths.LONGEST_LINE}; got {max_line}")
        self.first_unknown = first_unknown
        self._max_line = max_line
        self._new_scratch = partial(paths.make_scratch, max_line, len(tables.roots), most_packs)
        self._tables, self._rules, self._prepare = tuple(tables), rules, prepare
        self._local = threading.local()
        self._seen = self._nothing_seen(None)
        # Compiles or loads the code now, and not in several threads at once. Every call has these
        # types, so calling the code itself spares a short text the check of every array.
        work, scratch = np.empty(0, np.int32), self._new_scratch()
        self._search = compiled_for(
            search, b"", b"", work, self._seen.arrays, self._tables, rules, scratch
        )

    def words(self, text: str) -> tuple[Ids, Ids]:
        """Return the word of each token, and where it ends. The tokens cover the whole text."""
        work, count, _ = self._run(text, self._seen)
        return work[len(text) :][:count], work[2 * len(text) :][:count]

    def parse(self, text: str, table: EntryTable) -> Ids:
        """See `Engine.parse`."""
        seen = self._seen
        if seen.table is not table:
            seen = self._seen = self._nothing_seen(table)
        work, count, left = self._run(text, seen)
        if left:
            self._complete(text, work.data, left, table, seen)
        return self._expand(text, work, count, table, seen)

    def _listed(self, word: int, surface: str, table: EntryTable, seen: Seen) -> int:
        """Return a new id for a dictionary's word. `LOCK` is held."""
        raise NotImplementedError

    def _unlisted(self, word: int, text: str, span: slice, table: EntryTable, seen: Seen) -> int:
        """Return the id of a gap or an unknown word. If it is 0, `_expand` must replace it."""
        raise NotImplementedError

    def _expand(self, text: str, work: Ids, count: int, table: EntryTable, seen: Seen) -> Ids:
        """Return the ids, with entries in the place of any that are not positive."""
        return work[:count]

    def _run(self, text: str, seen: Seen) -> tuple[Ids, int, int]:
        try:
            scratch = self._local.scratch
        except AttributeError:
            scratch = self._local.scratch = self._new_scratch()
        codes, work = text.encode("utf-32"), np.empty(4 * len(text), np.int32)
        shown = self._prepare(text).encode("utf-32") if self._prepare else codes
        found = self._search(shown, codes, work, seen.arrays, self._tables, self._rules, scratch)
        if found == LINE_TOO_LONG:
            raise ValueError(f"a line is longer than {self._max_line} characters")
        return work, found & 0xFFFFFFFF, found >> 32

    def _nothing_seen(self, table: EntryTable | None) -> Seen:
        by_word = np.zeros(self.first_unknown, np.int32)
        by_word[[paths.LINE_BREAK, paths.SPACE]] = LINE_BREAK, SPACE
        return Seen(table, (by_word, np.zeros((_SLOTS, 2), np.int64)), by_word.data, {}, [])

    def _complete(self, text: str, work: Any, left: int, table: EntryTable, seen: Seen) -> None:
        size, by_word, first_unknown = len(text), seen.by_word, self.first_unknown
        with LOCK:
            for at in work[3 * size : 3 * size + left]:
                word = work[size + at]
                is_listed = paths.GAP < word < first_unknown
                if not (is_listed and (number := by_word[word])):
                    span = slice(work[2 * size + at - 1] if at else 0, work[2 * size + at])
                    if is_listed:
                        number = by_word[word] = self._listed(word, text[span], table, seen)
                    elif not (number := seen.by_spelling.get((word, text[span]))):
                        number = self._add_spelling(word, text, span, table, seen)
                work[at] = number

    def _add_spelling(
        self, word: int, text: str, span: slice, table: EntryTable, seen: Seen
    ) -> int:
        """Add a word whose surface varies."""
        surface, plain = text[span], word & ~RESPELLED
        if paths.GAP < plain < self.first_unknown:
            number = self._listed(plain, surface, table, seen)
        elif not (number := self._unlisted(plain, text, span, table, seen)):
            return 0
        seen.by_spelling[word, surface] = number
        if len(surface) <= _PACKED_CHARACTERS and surface.isascii():
            packed = int.from_bytes(surface.encode())
            slots, slot = seen.arrays[1].data, (packed + word) % _SLOTS
            # Written once, so a thread that reads half of a row finds a zero and no wrong id.
            if not slots[slot, 0]:
                slots[slot, 0], slots[slot, 1] = packed, word << 32 | number & 0xFFFFFFFF
        return number
