"""What the index holds of a text: the keys of its words without the particles, and its letters."""

from array import array
from itertools import accumulate, pairwise

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import Words, layer
from janlp.document.keys import FUNCTION, EntryKeys, Key, kind_of
from janlp.document.letters import Letters
from janlp.document.spellings import family_key, word_key
from janlp.engines import tags
from janlp.engines.engine import Engine
from janlp.engines.entries import Entry
from janlp.engines.table import END_OF_TEXT, LOCK, EntryTable
from janlp.terms.analyzer import Analyzer


class IndexWords:
    """The words of a few texts. Places count the characters of `text`."""

    def __init__(self, words: Words, known: "FamilyKeys") -> None:
        self.words, self._known = words, known
        self.edges = edges = words.edges()
        """Where each word starts, and the last one ends."""
        self.keys = known.of(words, edges)
        has_several = len(words.document) > 1
        seconds = edges[1:][words.ids == END_OF_TEXT].tolist() if has_several else []
        self.bounds: list[int] = [0, *seconds, int(edges[-1]) + 1]
        """Where each text starts, and where one more would."""

    @property
    def text(self) -> str:
        """The normalized texts, with one character between them."""
        return self.words.document.segmentation.rewrite.text

    @layer
    def letters(self) -> Letters:
        return Letters(self.text)

    def have(self, wanted: list[str]) -> Positions:
        """Return the places in `keys` that have one of the `wanted` ones."""
        numbers = self._known.numbers
        with LOCK:  # Other threads add keys.
            is_wanted = np.zeros(len(self.keys.names), np.bool_)
            is_wanted[[numbers[key] for key in wanted if key in numbers]] = True
        return is_wanted.take(self.keys.ids).nonzero()[0]

    def counted(self) -> list[str]:
        """Return each text's keys, twice at most: a third use says no more of its subject."""
        rows = np.arange(len(self.bounds), dtype=np.int64) << 32
        uses = rows[:-1].repeat(np.diff(self.bounds)).take(self.keys.starts) | self.keys.ids
        uses.sort()
        uses = np.concatenate([uses[:2], uses[2:][uses[2:] != uses[:-2]]])
        text, starts = self._known.written(uses & 0xFFFFFFFF)
        return [text[a:b] for a, b in pairwise(starts.take(uses.searchsorted(rows)).tolist())]


class FamilyKeys(EntryKeys):
    """A word's own key is that of its term, so the analyzer's synonyms and stop words apply."""

    def __init__(self, table: EntryTable, analyzer: Analyzer) -> None:
        namer, chosen = analyzer.built.namer, (analyzer.pos, analyzer.exclude_pos)
        column = namer.column and f"family keys of {chosen} {namer.column}"
        super().__init__(table, analyzer.built.segmenter.engine, None, column)
        self.table, self._term = table, namer.name
        self._characters, self._starts = bytearray(), array("q", [0])
        """The `names` in UTF-32, each with a space after it, and where they start."""

    def written(self, ids: Positions) -> tuple[str, Positions]:
        """Return keys with a space after each, and where they start and the last one ends."""
        with LOCK:  # The arrays cannot grow while NumPy looks at them.
            new = [name + " " for name in self.names[len(self._starts) - 1 :]]
            self._characters += "".join(new).encode("utf-32-le")
            self._starts.extend(accumulate(map(len, new), initial=self._starts.pop()))
            firsts, stops = np.frombuffer(self._starts, np.int64).take([ids, ids + 1])
            starts = np.append(0, (sizes := stops - firsts).cumsum())
            places = (firsts - starts[:-1]).repeat(sizes) + np.arange(starts[-1])
            characters = np.frombuffer(self._characters, np.uint32).take(places)
        return characters.tobytes().decode("utf-32-le"), starts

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
        self._keys: FamilyKeys | None = None

    @layer
    def synonyms(self) -> dict[str, list[str]]:
        """From the key of each group of the analyzer's synonyms to its words."""
        groups = self.analyzer.listed_synonyms.items()
        return {index_key(word_key(head)): [head, *others] for head, others in groups}

    def synonym_keys(self, key: str) -> list[str]:
        """Return the keys that the synonyms of `key` have inside a word, or in kana."""
        return [index_key(word_key(word)) for word in self.synonyms.get(key, ())]

    @property
    def engine(self) -> Engine:
        return self.analyzer.built.segmenter.engine

    def terms(self, texts: list[str]) -> tuple[list[str], list[str]]:
        """Return what the index holds of each of a few checked texts: its keys, and its letters."""
        words = self.read(texts)
        return words.counted(), words.letters.between(words.bounds)

    def read(self, texts: list[str]) -> IndexWords:
        """Return the words of a few checked texts."""
        words = self.analyzer.words(self.analyzer.document(texts))
        with LOCK:
            if (keys := self._keys) is None or keys.table is not words.table:
                keys = self._keys = FamilyKeys(words.table, self.analyzer)
        return IndexWords(words, keys)
