"""Going through a text line by line, and giving its words the entry ids that they have already."""

from collections.abc import Callable
from typing import Any

import numpy as np

from janlp.engines.lattice.buffers import (
    ENDS,
    HAS_SERIES,
    LINE_BREAK,
    LINE_TOO_LONG,
    PACKED_CHARACTERS,
    PARTS,
    PLACES,
    RESPELLED,
    SHOWN,
    SLOTS,
    TEXT,
    WORDS,
)
from janlp.engines.lattice.compiling.lowering import kernel_part


def search_by_lines(search_line: Callable[..., int]) -> Any:
    """Return the search of a whole text, as `Parser` calls it.

    `search_line` writes the words and ends of a line that is not empty, and returns their number.
    """

    @kernel_part
    def search(work: Any, seen: Any, tables: Any, rules: Any, scratch: Any) -> int:
        part = len(work) // PARTS
        words, ends = work[WORDS * part :], work[ENDS * part :]
        codes = work[TEXT * part + 1 : SHOWN * part].view(np.uint32)
        shown = work[SHOWN * part + 1 :].view(np.uint32)
        count = start = 0
        while start < len(codes):
            stop = start
            while stop < len(codes) and codes[np.uint64(stop)] != 10:
                stop += 1
            if stop - start >= scratch[0].shape[1]:
                return LINE_TOO_LONG
            if stop > start:
                added = search_line(
                    shown[start:stop], words[count:], ends[count:], tables, rules, scratch
                )
                for at in range(count, count + added):
                    ends[at] += start
                count += added
            start = stop + 1
            if stop < len(codes):
                words[count], ends[count] = LINE_BREAK, start
                count += 1
        return _identify(shown, codes, words[:count], ends, seen, work, work[PLACES * part :])

    return search


@kernel_part
def _identify(
    shown: Any, codes: Any, words: Any, ends: Any, seen: Any, ids: Any, places: Any
) -> int:
    """Fill in the ids that `seen` has, and list the places of the rest. Return as `search` does."""
    by_word, by_spelling, stored = seen
    # By characters and not by words, whose uneven lengths the processor would mispredict.
    at = 0
    for position in range(len(codes)):
        if codes[position] != shown[position]:
            while ends[at] <= position:
                at += 1
            words[at] |= RESPELLED
    left = has_series = 0
    for at in range(len(words)):
        word = np.int64(words[at])
        number = stored[word] if word < len(stored) else 0
        if number == 0 and word < len(by_word):
            number = by_word[word]
        if number == 0:
            number = _by_spelling(codes[ends[at - 1] if at else 0 : ends[at]], word, by_spelling)
        if number == 0:
            places[left] = at
            left += 1
        has_series |= number < 0
        ids[at] = number
    return left << 32 | has_series * HAS_SERIES | len(words)


@kernel_part
def _by_spelling(codes: Any, word: int, slots: Any) -> Any:
    """Return the id of a word whose surface varies, if it is short and has its slot; else 0."""
    packed = any_bits = 0
    for code in codes[:PACKED_CHARACTERS]:
        packed, any_bits = packed << 8 | code, any_bits | code
    slot = (packed % SLOTS + word) % SLOTS
    fits = any_bits < 128 and len(codes) <= PACKED_CHARACTERS
    is_there = fits and slots[slot, 0] == packed and slots[slot, 1] >> 32 == word
    return np.int32(slots[slot, 1] if is_there else 0)
