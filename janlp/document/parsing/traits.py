"""What the models know of a word by itself, as one array that entry ids index."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from janlp.arrays import Ids
from janlp.document.classes import classifier
from janlp.document.grammar import grammar
from janlp.document.parsing.name_list import BASE, spelled
from janlp.document.scorer import MODELS, Facts, code
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import LOCK, EntryTable, Lookup

TRAITS = (
    *("word", "lemma", "pos", "kind", "role", "shape", "size"),
    *("first", "last", "end", "group", "cluster", "letter", "spelled", "power"),
)
"""`role` is a function word itself, and else the word's tags and form. `end` is two letters.
`letter` is its class in data/grammar/phrases.txt. `spelled` and `power` give a run's hash."""

_FUNCTION = {
    *(tags.AUXILIARY, tags.CASE_PARTICLE, tags.LINKING_PARTICLE, tags.FINAL_PARTICLE),
    *(tags.PUNCTUATION, tags.INFLECTING_SUFFIX, tags.ADNOMINAL, tags.CONJUNCTION),
}
_INFLECTING = {tags.VERB, tags.ADJECTIVE, tags.AUXILIARY, tags.INFLECTING_SUFFIX}
_SCRIPTS = re.compile(
    r"([ぁ-ゖ]+)|([ァ-ヺー]+)|([一-鿿々]+)|(\d+)|([A-Z]+)|([a-z]+)|(.)", re.DOTALL
)
_LONGEST = 6
_recent_code = lru_cache(maxsize=8192)(code)


def traits_of(entry: Entry) -> tuple[int, ...]:
    surface, kind, short = entry.surface, entry.kind, _recent_code
    pos, lemma = ",".join(entry.pos), code(entry.lemma)
    form = (entry.conjugation_form or "")[:2] if kind in _INFLECTING else ""
    shape = 0
    for run in _SCRIPTS.finditer(surface[:_LONGEST]):
        shape = shape * 8 + (run.lastindex or 0)
    cluster = _cluster(lemma)
    return (
        *(code(surface), lemma, short(pos), ord(kind)),
        short(f"{entry.lemma if kind in _FUNCTION else ''}{pos}{form}"),
        *(shape * 2 + entry.is_oov, min(len(surface), _LONGEST), ord(surface[0])),
        *(ord(surface[-1]), code(surface[-2:]), cluster >> 10, cluster),
        *(
            ord(_letter()(entry)),
            spelled(lowered := surface.lower()),
            pow(BASE, len(lowered), 2**32),
        ),
    )


@cache
def _letter() -> Callable[[Entry], str]:
    return classifier(grammar("phrases"))


def _cluster(lemma: int) -> int:
    """Return the group and the cluster of words that are used like this one, or 0."""
    lemmas, clusters = _clusters()
    at = bisect_left(lemmas, lemma, 0, len(lemmas) - 1)
    return clusters[at] if lemmas[at] == lemma else 0


@cache
def _clusters() -> list[memoryview]:
    return [row.data for row in np.load(MODELS / "clusters.npy", allow_pickle=False)]


class Traits:
    """The traits of each entry of one table."""

    def __init__(self, table: EntryTable) -> None:
        entries, rows = table.entries, array("I", [0] * len(TRAITS))

        def add(number: int) -> int:
            rows.extend(traits_of(entries[number]))
            return len(rows) // len(TRAITS) - 1

        self._rows, self._places = rows, Lookup(add)

    def __call__(self, ids: Ids) -> Facts:
        """Return a row for each trait."""
        places = self._places(ids)
        with LOCK:  # The array cannot grow while NumPy looks at it.
            return np.frombuffer(self._rows, np.uint32).reshape(-1, len(TRAITS)).take(places, 0).T


_OF_TABLES: WeakKeyDictionary[EntryTable, Traits] = WeakKeyDictionary()


def word_traits(table: EntryTable) -> Traits:
    return _OF_TABLES.get(table) or _OF_TABLES.setdefault(table, Traits(table))
