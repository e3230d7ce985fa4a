"""A dictionary's words with their entry ids, worked out once and kept in the cache.

These ids are the same in every table and process. So what the layers above work out for each entry
can be kept in the cache too, in *columns*, and a word costs a look-up from its first sight.
"""

import json
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.engines import entries, tags
from janlp.engines.entries import FIRST_WORD, Entry
from janlp.engines.lattice import cache, packed
from janlp.engines.lattice.packed import Packed, pack
from janlp.engines.lattice.search_tables import tables_name
from janlp.engines.lattice.words import Source, WordTree
from janlp.errors import DictionaryError
from janlp.files.cache import package_stamp, source_digest

Column = Sequence[NDArray[Any]]

# Where the code and the tables are that make columns.
_MAKERS = "text", "engines", "document", "terms", "tasks/search", "data/grammar", "data/words"
_LONGEST = 255  # A length takes one byte.
_new: Any = tuple.__new__  # quicker than a named tuple's constructor


class StoredWords:
    """What `entry_of(word, surface)` gives. `features_of` gives that entry's `features`.

    A change to `reader`, the module that makes the entries, or to `settings` renews them.
    Words of over `longest` characters are left out.
    """

    def __init__(
        self,
        source: Source,
        entry_of: Callable[[int, str], Entry],
        features_of: Callable[[int, str], dict[str, Any]],
        *,
        reader: ModuleType,
        settings: object,
        longest: int = _LONGEST,
    ) -> None:
        sources = [Path(module.__file__ or "") for module in (entries, tags, packed, reader)]
        sources += Path(__file__), tags.IPADIC_CLASSES
        self._name = f"words-{source_digest(sources, tables_name(source), settings, longest)}.bin"
        arrays = cache.load(self._name) or cache.store(
            self._name, _arrays(source.read_system(), entry_of, longest)
        )
        ids, words, self.lengths, self.kinds, tag_numbers, listed, *strings = arrays
        self.count = len(self.lengths)
        """Every id below it is a stored word's, from `FIRST_WORD` on."""
        self.ids = ids.view(np.int32)
        """By the search's word. Zero is "not stored"."""
        self.tags = [(kind, tuple(pos)) for kind, pos in json.loads(listed.tobytes())]
        self.tag_numbers = tag_numbers.view(np.uint16).data
        """By id, where `tags` has its `kind` and `pos`."""
        self.surface, self._record = Packed(*strings[:2]).string, Packed(*strings[2:]).string
        self._words = words.view(np.int32).data
        self._read = lambda number: features_of(self._words[number], self.surface(number))

    def entry(self, number: int) -> Entry:
        surface, (kind, pos) = self.surface(number), self.tags[self.tag_numbers[number]]
        lemma, key, reading = self._record(number).split("\0")
        lemma = lemma or surface
        fields = surface, lemma, key or lemma, reading or None, pos, kind, False, number, self._read
        return _new(Entry, fields)

    def column(self, name: str) -> list[NDArray[np.uint8]] | None:
        """Return the bytes of a column's arrays, if it is stored. They are the caller's own."""
        return cache.load(file) if (file := self._file(name)) in self._columns else None

    @property
    def has_columns(self) -> bool:
        return bool(self._columns)

    def store_columns(self, columns: Mapping[str, Column]) -> None:
        for name, arrays in columns.items():
            cache.store(self._file(name), arrays)
        cache.store(self._file(""), pack(map(self._file, columns)))
        self.look_again()

    def look_again(self) -> None:
        vars(self).pop("_columns", None)

    @cached_property
    def _columns(self) -> frozenset[str]:
        """The columns' files, unless the cache has dropped one."""
        with suppress(cache.NotCachedError):
            if listed := cache.load(self._file("")):
                files = frozenset(map((names := Packed(*listed)).string, range(names.count)))
                if all(map(cache.has, files)):
                    return files
        return frozenset()

    def _file(self, name: str) -> str:
        return f"column-{source_digest((), self._name, package_stamp(*_MAKERS), name)}.bin"


def _arrays(
    words: WordTree, entry_of: Callable[[int, str], Entry], longest: int
) -> list[NDArray[Any]]:
    """A record is a lemma unless it is the surface, a key unless it is the lemma, and a reading."""
    known = {(tags.BREAK, tags.Tags()): 0}
    numbers, tag_numbers = array("i", [0] * FIRST_WORD), array("H", [0] * FIRST_WORD)
    surfaces, records = [""] * FIRST_WORD, [""] * FIRST_WORD
    for word, surface in _surfaces(words, longest):
        with suppress(DictionaryError):  # It is for the text that has this word, if any does.
            _, lemma, key, reading, pos, kind, is_oov, _, _ = entry_of(word, surface)
            if key and not is_oov and (tag := known.setdefault((kind, pos), len(known))) < 2**16:
                numbers.append(word)
                tag_numbers.append(tag)
                surfaces.append(surface)
                parts = lemma * (lemma != surface), key * (key != lemma), reading or ""
                records.append("\0".join(parts))
    ids = np.zeros(max(numbers) + 1, np.int32)
    ids[numbers[FIRST_WORD:]] = np.arange(FIRST_WORD, len(numbers))
    kinds = np.array([ord(kind) for kind, _ in known], np.uint8)
    return [
        ids,
        np.array(numbers),
        np.fromiter(map(len, surfaces), np.uint8),
        kinds[tag_numbers],
        np.array(tag_numbers),
        np.frombuffer(json.dumps(list(known)).encode(), np.uint8),
        *pack(surfaces),
        *pack(records),
    ]


def _surfaces(words: WordTree, longest: int) -> Iterator[tuple[int, str]]:
    """Yield the words that are short enough, in order, each with its surface."""
    is_short = words.length <= longest
    surfaces, nodes = [""] * len(is_short), is_short.nonzero()[0][1:]
    for node, parent, code in zip(
        nodes.data, words.parent[nodes].data, words.code[nodes].data, strict=True
    ):
        surfaces[node] = surfaces[parent] + chr(code)
    order = np.unique(words.word, return_index=True)[1]
    order = order[is_short[words.node[order]]]
    for word, node in zip(words.word[order].data, words.node[order].data, strict=True):
        yield word, surfaces[node]
