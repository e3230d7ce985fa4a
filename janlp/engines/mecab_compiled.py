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
        self._layout = layout
        self._known: tuple[EntryTable, Ids] | None = None

    def parse(self, shown: str, text: str, table: EntryTable) -> Ids:
        """Analyze `shown`, and take the surfaces from `text`, which is as long."""
        words, ends = self._lattice.parse(shown)
        by_word = self._ids_by_word(table)
        ids = by_word.take(words)
        if np.count_nonzero(ids) == len(ids):
            return ids
        # What is left is new, or is a word whose surface varies: unknown, or a user's.
        left = (ids == 0).nonzero()[0]
        starts = ends.take(left - 1).tolist()
        if left[0] == 0:
            starts[0] = 0
        known = table.ids.get
        ids[left] = [
            known(key := (word, text[start:end])) or self._add(key, table, by_word)
            for word, start, end in zip(
                words.take(left).tolist(), starts, ends.take(left).tolist(), strict=True
            )
        ]
        return ids

    def _ids_by_word(self, table: EntryTable) -> Ids:
        known = self._known
        if known is None or known[0] is not table:
            by_word = np.zeros(self._lattice.size, np.int32)
            by_word[[lattice.LINE_BREAK, lattice.SPACE]] = LINE_BREAK, SPACE
            known = self._known = table, by_word
        return known[1]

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
