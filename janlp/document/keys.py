"""Under which keys each stretch of a text is found: the one answer to "is this the same word?".

There are three levels, each of which takes in the one before:

| Level | The same word is | Made by | For |
|---|---|---|---|
| written | in any width, letter case or long vowels | `spellings.match_key` | users' lists |
| word | in any spelling | `spellings.word_key` | tables, duplicates, sentiment |
| inside | also in a compound, or in kana that may be it | `keys_of` | `kwic`, codes, searches |

>>> from janlp import Analyzer
>>> keys = keys_of(Analyzer().document(["地酒"]).words())
>>> [(keys.names[key], start) for key, start in zip(keys.ids, keys.starts.tolist())]
[('地酒', 0), ('酒', 1)]
"""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.data import word_lines
from janlp.document.document import Words
from janlp.document.english import is_english
from janlp.document.grammar import grammar
from janlp.document.spellings import (
    EASE,
    EXCLAMATIONS,
    kanji,
    match_key,
    plain_key,
    usual_lemma,
    verbal_nouns,
    word_key,
)
from janlp.engines import tags
from janlp.engines.engine import Engine
from janlp.engines.entries import Entry
from janlp.engines.table import LOCK, EntryTable, Lookup

NOMINAL, CONTENT, FUNCTION = range(3)
"""What kind of word has a key. Hiragana that spell a noun may as well be particles."""

_KINDS = dict.fromkeys(tags.NAMES.values(), NOMINAL)
_KINDS |= dict.fromkeys(tags.VERB + tags.ADJECTIVE + tags.INFLECTING_SUFFIX, CONTENT)
_KINDS |= dict.fromkeys(tags.AUXILIARY + tags.CASE_PARTICLE + tags.LINKING_PARTICLE, FUNCTION)
_KINDS[tags.FINAL_PARTICLE] = FUNCTION
_IS_KATAKANA = re.compile("[ァ-ー]{4,30}").fullmatch
_LONGEST_RUN = 4  # in words
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 3, 4  # of an unknown word in katakana

_Key = tuple[str, int, int, int]
"""A key, its kind, and where it starts and ends in a word."""
Reducer = Callable[[str], str]


class Keys(NamedTuple):
    """Stretch i has the key `names[ids[i]]`. They are in the order of their starts."""

    names: list[str]
    ids: Ids
    kinds: Ids
    starts: Positions
    """In the characters that `EntryTable.ends` counts."""
    ends: Positions


def keys_of(words: Words, english: Reducer | None = None) -> Keys:
    """Return every key of `words`. With `english`, an English word also has that of its base."""
    known = _known(words.table, words.document.engine, english)
    edges = np.append(0, words.table.ends(words.ids))
    rows = known.rows(words.ids)
    letters, rules = words.classes("keys"), grammar("keys")
    firsts, counts = rows >> 8, rows & 255
    # A position keeps its own key, and is none of the nouns that its kana may be.
    counts[[match.start() for match in rules.position.finditer(letters)]] = 1
    stops = counts.cumsum()
    places = (firsts - stops + counts).repeat(counts) + np.arange(stops[-1] if len(stops) else 0)
    found = known.keys_at(places)
    shifts = edges[:-1].repeat(counts)
    columns: list[np.ndarray] = [
        found[:, 0],
        found[:, 1],
        found[:, 2] + shifts,
        found[:, 3] + shifts,
    ]
    runs = [
        (known.number(key), kind, edges[first] + start, edges[first] + end)
        for first, keys in _runs(words, letters)
        for key, kind, start, end in keys
    ]
    if runs:
        columns = list(map(np.append, columns, np.array(runs).T))
    order = columns[2].argsort(kind="stable")
    ids, kinds, starts, ends = (column.take(order) for column in columns)
    return Keys(known.names, ids.astype(np.int32), kinds.astype(np.int32), starts, ends)


def own_key(entry: Entry) -> str:
    """Return the key of the word itself, in its dictionary form."""
    lemma = usual_lemma(entry)
    return word_key(EASE.get(lemma, lemma) if entry.kind == tags.INFLECTING_SUFFIX else lemma)


def kind_of(entry: Entry) -> int:
    return _KINDS[entry.kind]


def nouns_spelled(kana: str) -> list[str]:
    """Return the keys of the nouns that `kana` may stand for.

    >>> nouns_spelled("といれ")
    ['トイレ']
    """
    return [word_key(noun) for noun in kana_nouns().get(kana, "").split()]


@cache
def kana_nouns() -> dict[str, str]:
    """From kana to the nouns that they may stand for, with spaces between them."""
    return {kana: " ".join(nouns) for kana, *nouns in word_lines("kana_nouns")}


@cache
def _parts() -> dict[str, str]:
    return {word: " ".join(parts) for word, *parts in word_lines("parts")}


@cache
def _common_nouns() -> frozenset[str]:
    return frozenset(" ".join(kana_nouns().values()).split())


class _EntryKeys:
    """The keys of each entry of one table, in one array."""

    def __init__(self, table: EntryTable, engine: Engine, english: Reducer | None) -> None:
        self._table: EntryTable = proxy(table)  # which must be free to go
        self._engine, self._english = engine, english
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}
        self._keys = array("i", [0] * 4)
        self.rows = Lookup(self._row, np.int64)
        """Where an entry's keys start, times 256, plus how many they are."""

    def number(self, key: str) -> int:
        with LOCK:
            if (number := self._numbers.setdefault(key, len(self.names))) == len(self.names):
                self.names.append(key)
            return number

    def keys_at(self, places: Positions) -> Ids:
        with LOCK:  # The array cannot grow while NumPy looks at it.
            return np.frombuffer(self._keys, np.int32).reshape(-1, 4).take(places, 0)

    def _row(self, number: int) -> int:
        first, keys = len(self._keys) // 4, self._of_entry(self._table.entries[number])[:255]
        for key, kind, start, end in keys:
            self._keys.extend((self.number(key), kind, start, end))
        return first << 8 | len(keys)

    def _of_entry(self, entry: Entry) -> list[_Key]:
        surface, kind = entry.surface, _KINDS[entry.kind]
        if surface.isspace():
            return []
        size, written = len(surface), plain_key(surface)
        kinds = {own_key(entry): kind}
        if kind == NOMINAL or surface in verbal_nouns():  # 乗り換えなし is taken for the verb
            kinds |= dict.fromkeys([written, word_key(surface), *nouns_spelled(written)], NOMINAL)
        else:
            kinds.setdefault(EXCLAMATIONS.get(written, written), kind)
        if self._english and is_english(surface):
            kinds.setdefault(word_key(self._english(surface)), kind)
        keys = [(key, own, 0, size) for key, own in kinds.items()]
        if kind == NOMINAL and size > 1:
            keys += self._inside(entry)
        return keys

    def _inside(self, entry: Entry) -> Iterator[_Key]:
        units = self._engine.units(entry, self._table)
        if not units:
            yield from _part_keys(entry.surface, is_unknown=entry.is_oov)
        shift = 0
        for unit in map(self._table.entries.__getitem__, units):
            for key, kind, start, end in self._of_entry(unit):
                yield key, kind, shift + start, shift + end
            shift += len(unit.surface)


_OF_TABLES: WeakKeyDictionary[EntryTable, dict[Reducer | None, _EntryKeys]] = WeakKeyDictionary()


def _known(table: EntryTable, engine: Engine, english: Reducer | None) -> _EntryKeys:
    with LOCK:
        known = _OF_TABLES.setdefault(table, {})
        if english not in known:
            known[english] = _EntryKeys(table, engine, english)
        return known[english]


def _part_keys(word: str, *, is_unknown: bool) -> Iterator[_Key]:
    """Yield the words inside a word: those that the table lists, or else a guess."""
    listed = _parts().get(match_key(word), "").split()
    if not listed and is_unknown and _IS_KATAKANA(word):
        listed = _guessed_parts(word)
    for at, part in enumerate(listed):
        written, _, meant = part.partition("=")
        start = word.rfind(written) if at else word.find(written)
        if start >= 0:
            end = start + len(written)
            end += word[end:] == "ー"
            for key in {plain_key(written), word_key(written), word_key(meant or written)}:
                yield key, NOMINAL, start, end


def _guessed_parts(word: str) -> list[str]:
    """Find a long noun at either end of a word in katakana, or one with rendaku: セイコ + ガニ."""
    heads = (word[at:] for at in range(2, len(word) - 1))
    modifiers = (word[:at] for at in range(len(word) - 2, _SHORTEST_MODIFIER - 1, -1))
    parts = [next((each for each in modifiers if match_key(each) in _common_nouns()), "")]
    for head in heads:
        meant = word_key(head)
        is_voiced = meant[0] != head[0] and not kanji(meant) and len(meant) == len(head)
        if is_voiced or (len(head) >= _SHORTEST_HEAD and match_key(head) in _common_nouns()):
            return [*filter(None, parts), head]
    return list(filter(None, parts))


def _runs(words: Words, letters: bytes) -> Iterator[tuple[int, tuple[_Key, ...]]]:
    """Yield the first word and the keys of each run of words that is read as one word as well."""
    rules, entries, numbers = grammar("keys"), words.table.entries, words.ids.data

    def written(first: int, stop: int) -> str:
        return "".join([entries[number].surface for number in numbers[first:stop]])

    for match in rules.katakana_run.finditer(letters):
        is_scraps = any(letter in rules.KATAKANA_SCRAP for letter in match[0])
        yield match.start(), _katakana_keys(written(*match.span()), is_scraps)
    for match in rules.word_ending.finditer(letters):
        first = max(0, match.start() - 1)
        for stop in {match.start() + 1, match.end()}:
            word = written(first, stop - 1) + entries[numbers[stop - 1]].lemma
            yield first, ((word_key(word), CONTENT, 0, len(written(first, stop))),)
    for match in rules.stray_kana.finditer(letters):
        for first, stop in _kana_runs(letters, match.start()):
            if nouns := nouns_spelled(kana := written(first, stop)):
                yield first, tuple((key, NOMINAL, 0, len(kana)) for key in (kana, *nouns))
                break


@lru_cache(maxsize=16384)
def _katakana_keys(word: str, is_scraps: bool) -> tuple[_Key, ...]:
    is_unknown = is_scraps and "・" not in word
    return (word_key(word), NOMINAL, 0, len(word)), *_part_keys(word, is_unknown=is_unknown)


def _kana_runs(letters: bytes, at: int) -> Iterator[tuple[int, int]]:
    """Yield the runs of kana round a word that no inflection follows, the longest first."""
    rules, least, most = grammar("keys"), at, at + 1
    while least > max(0, at + 1 - _LONGEST_RUN) and letters[least - 1] in rules.ANY_KANA:
        least -= 1
    while most < min(len(letters), at + _LONGEST_RUN) and letters[most] in rules.ANY_KANA:
        most += 1
    for size in range(_LONGEST_RUN, 0, -1):
        for first in range(max(least, at + 1 - size), min(at, most - size) + 1):
            if first + size == len(letters) or letters[first + size] not in rules.INFLECTION:
                yield first, first + size
