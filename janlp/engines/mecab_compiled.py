"""Turns the compiled lattice's word numbers into entry ids."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from janlp.engines import lattice
from janlp.engines.engine import MAX_LINE
from janlp.engines.mecab_features import Layout, unknown_tags
from janlp.engines.table import LINE_BREAK, SPACE, EntryTable, Ids


class CompiledParser:
    def __init__(self, folder: Path, user_dictionaries: Sequence[Path], layout: Layout) -> None:
        self._lattice = lattice.Lattice(folder, user_dictionaries, MAX_LINE)
        self._lattice.parse("")  # loads the compiled code now, and not in several threads at once
        self._layout = layout
        self._by_word: tuple[EntryTable | None, Ids] = None, np.zeros(0, np.int32)

    def parse(self, shown: str, text: str, table: EntryTable) -> Ids:
        """Analyze `shown`, and take the surfaces from `text`, which is as long."""
        words, ends = self._lattice.parse(shown)
        known_table, by_word = self._by_word
        if known_table is not table:
            by_word = np.zeros(self._lattice.size, np.int32)
            by_word[[lattice.LINE_BREAK, lattice.SPACE]] = LINE_BREAK, SPACE
            self._by_word = table, by_word
        ids = by_word.take(words)
        # What is left is new, or is a word whose surface varies: unknown, or a user's.
        if left := np.logical_not(ids).nonzero()[0].tolist():
            # Memory views reach single items several times faster than arrays do.
            slots, word_at, end_at, known = ids.data, words.data, ends.data, table.ids.get
            for at in left:
                key = word_at[at], text[end_at[at - 1] if at else 0 : end_at[at]]
                slots[at] = known(key) or self._add(key, table, by_word)
        return ids

    def _add(self, key: tuple[int, str], table: EntryTable, by_word: Ids) -> int:
        word, surface = key
        if word == lattice.GAP:
            return table.guess(surface)
        features = self._lattice.features(word)
        if word >= self._lattice.first_unknown:
            number = table.ids[key] = table.guess(surface, unknown_tags(features))
            return number
        number = table.add(key, self._layout.entry(surface, features))
        # Letters may have been shown to the lattice in another case.
        if word < self._lattice.first_user and surface.upper() == surface.lower():
            by_word[word] = number
        return number
