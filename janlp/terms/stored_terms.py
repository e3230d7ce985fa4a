"""The terms of a dictionary's words, as the cache keeps them for janlp's presets."""

from array import array
from collections.abc import Callable

import numpy as np

from janlp.engines.entries import FIRST_WORD
from janlp.engines.lattice.packed import Packed, pack
from janlp.engines.table import Columns, EntryTable
from janlp.terms.naming import Namer

_SURFACE = -1  # in place of the number of a term that is the word as it is written


def term_columns(namer: Namer, table: EntryTable) -> Columns:
    """Every word has its term there, so that one column serves any choice of parts of speech."""

    def make() -> list[np.ndarray]:
        terms, numbers = {"": 0}, array("i", [0] * FIRST_WORD)
        for entry in map(table.entries.__getitem__, table.stored_ids.tolist()):
            term = namer.term(entry) or ""
            numbers.append(
                _SURFACE if term == entry.surface else terms.setdefault(term, len(terms))
            )
        return [np.array(numbers), *pack(terms)]

    return {namer.column: make} if namer.column else {}


def entry_namer(namer: Namer, table: EntryTable) -> Callable[[int], str | None]:
    """Return the function from an entry's id to its term, or to None if it has none."""
    entries, name, stored = table.entries, namer.name, table.stored
    if not (stored and (known := table.column(namer.column))):
        return lambda number: name(entries[number])
    numbers, string = known[0].view(np.int32).data, Packed(*known[1:]).string
    count, tag_numbers, surface = stored.count, stored.tag_numbers, stored.surface
    is_kept = [namer.keeps(*each) for each in stored.tags]

    def term(number: int) -> str | None:
        if number >= count:
            return name(entries[number])
        if not is_kept[tag_numbers[number]]:
            return None
        return surface(number) if (own := numbers[number]) == _SURFACE else string(own) or None

    return term
