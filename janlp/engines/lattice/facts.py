"""What an entry says of each word of a dictionary, worked out once and kept in the cache.

Getting it from the engine's data is most of the cost of seeing the word for the first time.
A word's record is its class, lemma, spelling key and reading, with a NUL between them. The lemma
is left out where it is the surface, and the key where it is the lemma.
"""

import json
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.engines import entries, tags
from janlp.engines.entries import Entry
from janlp.engines.lattice import cache
from janlp.engines.lattice.search_tables import tables_name
from janlp.engines.lattice.words import Source, WordTree
from janlp.errors import DictionaryError
from janlp.files.cache import source_digest

_new: Any = tuple.__new__  # quicker than a named tuple's constructor


def stored_entries(
    source: Source,
    entry_of: Callable[[int, str], Entry],
    features_of: Callable[[int, str], dict[str, Any]],
    *,
    reader: ModuleType,
    settings: object,
    longest: int | None = None,
) -> Callable[[int, str], Entry]:
    """Return a quicker `entry_of(word, surface)`. `features_of` gives that entry's `features`.

    A change to `reader`, the module that makes the entries, or to `settings` renews the records.
    Words of over `longest` characters get none.
    """

    def by_name(row: tuple[int, str]) -> dict[str, Any]:
        return features_of(*row)

    sources = [Path(module.__file__ or "") for module in (entries, tags, reader)]
    sources += Path(__file__), tags.IPADIC_CLASSES
    name = f"words-{source_digest(sources, tables_name(source), settings, longest)}.bin"
    arrays = cache.load(name) or cache.store(name, _arrays(source.read_system(), entry_of, longest))
    starts, records = arrays[0].view(np.uint32).data, arrays[1].data
    classes = {key: (tuple(pos), kind) for key, pos, kind in json.loads(arrays[2].tobytes())}
    stop = len(starts) - 1

    def entry(word: int, surface: str) -> Entry:
        if word >= stop or not (record := str(records[starts[word] : starts[word + 1]], "utf-8")):
            return entry_of(word, surface)
        word_class, lemma, key, reading = record.split("\0")
        (pos, kind), lemma = classes[word_class], lemma or surface
        row = word, surface
        fields = surface, lemma, key or lemma, reading or None, pos, kind, False, row, by_name
        return _new(Entry, fields)

    return entry


def _arrays(
    words: WordTree, entry_of: Callable[[int, str], Entry], longest: int | None
) -> list[NDArray[Any]]:
    """Return where each word's record starts, the records, and the classes as JSON."""
    classes: dict[tuple[tags.Tags, str], str] = {}
    starts, records = array("I"), bytearray()
    for word, surface in _surfaces(words, longest):
        while len(starts) <= word:
            starts.append(len(records))
        with suppress(DictionaryError):  # It is for the text that has this word, if any does.
            _, lemma, key, reading, pos, kind, is_oov, _, _ = entry_of(word, surface)
            if key and not is_oov:
                word_class = classes.get((pos, kind)) or classes.setdefault(
                    (pos, kind), str(len(classes))
                )
                parts = word_class, lemma * (lemma != surface), key * (key != lemma), reading or ""
                records += "\0".join(parts).encode()
    starts.append(len(records))
    listed = json.dumps([[key, *each] for each, key in classes.items()]).encode()
    return [np.frombuffer(each, np.uint8) for each in (starts, records, listed)]


def _surfaces(words: WordTree, longest: int | None) -> Iterator[tuple[int, str]]:
    """Yield the words that are short enough, in order, each with its surface."""
    is_short = words.length <= (longest or words.length.max())
    surfaces, nodes = [""] * len(is_short), is_short.nonzero()[0][1:]
    for node, parent, code in zip(
        nodes.data, words.parent[nodes].data, words.code[nodes].data, strict=True
    ):
        surfaces[node] = surfaces[parent] + chr(code)
    order = np.unique(words.word, return_index=True)[1]
    order = order[is_short[words.node[order]]]
    for word, node in zip(words.word[order].data, words.node[order].data, strict=True):
        yield word, surfaces[node]
