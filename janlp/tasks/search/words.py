"""What the index holds of a text: the keys of its words without the particles, and its letters."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import Words
from janlp.document.keys import FUNCTION, EntryKeys, Key, Keys, edges_of, kind_of
from janlp.document.letters import letters
from janlp.document.spellings import family_key, word_key
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import END_OF_TEXT, LOCK, EntryTable
from janlp.terms.analyzer import Analyzer


class IndexWords(NamedTuple):
    """The words of a few texts. Places count the characters of `text`."""

    words: Words
    keys: Keys
    numbers: dict[str, int]
    """Where each key is in `keys.names`."""
    edges: Positions
    """Where each word starts, and the last one ends."""
    bounds: list[int]
    """Where each text starts, and where one more would."""

    @property
    def text(self) -> str:
        """The normalized texts, with one character between them."""
        return self.words.document.segmentation.rewrite.text

    def rows(self, starts: Positions) -> Positions:
        return np.searchsorted(self.bounds[1:], starts, "right")

    def have(self, wanted: list[str]) -> Positions:
        """Return the places in `keys` that have one of the `wanted` ones."""
        with LOCK:  # Other threads add keys.
            is_wanted = np.zeros(len(self.keys.names), np.bool_)
            is_wanted[[self.numbers[key] for key in wanted if key in self.numbers]] = True
        return is_wanted.take(self.keys.ids).nonzero()[0]

    def counted(self) -> list[str]:
        """Return each text's keys, twice at most: a third use says no more of its subject."""
        rows = np.arange(len(self.bounds), dtype=np.int64) << 32
        uses = np.sort(self.rows(self.keys.starts) << 32 | self.keys.ids)
        uses = np.concatenate([uses[:2], uses[2:][uses[2:] != uses[:-2]]])
        keys = list(map(self.keys.names.__getitem__, (uses & 0xFFFFFFFF).tolist()))
        return [" ".join(keys[a:b]) for a, b in pairwise(uses.searchsorted(rows).tolist())]

    def letters(self) -> list[str]:
        """Return each text's letters, and a space, so that the last one opens a pair too."""
        text = self.text
        return [letters(text[start : end - 1]) + " " for start, end in pairwise(self.bounds)]


class _FamilyKeys(EntryKeys):
    """A word's own key is that of its term, so the analyzer's synonyms and stop words apply."""

    def __init__(self, table: EntryTable, analyzer: Analyzer) -> None:
        super().__init__(table, analyzer.built.segmenter.engine, None)
        self.table, self._term = table, analyzer.built.namer.name

    def of_entry(self, entry: Entry) -> list[Key]:
        kind, surface = kind_of(entry), entry.surface
        if kind == FUNCTION or not (term := self._term(entry)):
            return []
        keys = [(own := index_key(word_key(term)), kind, 0, len(surface))]
        if entry.kind == tags.NUMERAL:
            return keys
        others = self.inside(entry, kind)
        if meanings := self.meanings(entry, kind, surface):
            others += [(key, each, 0, len(surface)) for key, each in meanings.items()]
        return keys + [key for key in self.of_run(others) if key[0] != own] if others else keys

    def of_run(self, keys: list[Key]) -> list[Key]:
        return list(dict.fromkeys([(index_key(key), kind, a, b) for key, kind, a, b in keys]))


def index_key(key: str) -> str:
    """Return a `word_key` as the index has it."""
    return family_key(key).replace(" ", "")


class IndexAnalyzer:
    """Finds the words of texts with `analyzer`."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self._keys: _FamilyKeys | None = None

    def read(self, texts: list[str]) -> IndexWords:
        """Return the words of a few checked texts."""
        words = self.analyzer.words(self.analyzer.document(texts))
        with LOCK:
            if (keys := self._keys) is None or keys.table is not words.table:
                keys = self._keys = _FamilyKeys(words.table, self.analyzer)
        edges = edges_of(words)
        seconds = edges[1:][words.ids == END_OF_TEXT].tolist() if len(texts) > 1 else []
        return IndexWords(
            words, keys.of(words, edges), keys.numbers, edges, [0, *seconds, int(edges[-1]) + 1]
        )
