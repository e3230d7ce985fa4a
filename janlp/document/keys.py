"""Under which keys each stretch of a text is found: the one answer to "is this the same word?".

There are four levels, each of which takes in the one before:

| Level | The same word is | Made by | For |
|---|---|---|---|
| written | in any width, letter case or long vowels | `spellings.match_key` | users' lists |
| word | in any spelling | `spellings.word_key` | tables, duplicates, sentiment |
| inside | also in a compound, or in kana that may be it | `keys_of` | `kwic`, codes, searches |
| family | also the noun of a verb | `spellings.family_key` | `SearchIndex` |

>>> from janlp import Analyzer
>>> keys = keys_of(Analyzer().document(["地酒"]).words())
>>> [(keys.names[key], start) for key, start in zip(keys.ids, keys.starts.tolist())]
[('地酒', 0), ('酒', 1)]
"""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from janlp.arrays import Ids, Positions, ranges
from janlp.data import word_table
from janlp.document.classes import is_of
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
from janlp.document.stored_keys import Key as Key
from janlp.document.stored_keys import key_columns, stored_keys
from janlp.engines import tags
from janlp.engines.engine import Engine
from janlp.engines.entries import Entry
from janlp.engines.table import LOCK, Columns, EntryTable, Lookup

NOMINAL, CONTENT, FUNCTION, INFLECTED = range(4)
"""What kind of word has a key. Hiragana that spell a noun may as well be particles, or a form of a
verb or adjective, as いか is."""

_KINDS = dict.fromkeys(tags.NAMES.values(), NOMINAL)
_KINDS |= dict.fromkeys(tags.VERB + tags.ADJECTIVE + tags.INFLECTING_SUFFIX, CONTENT)
_KINDS |= dict.fromkeys(tags.AUXILIARY + tags.CASE_PARTICLE + tags.LINKING_PARTICLE, FUNCTION)
_KINDS[tags.FINAL_PARTICLE] = FUNCTION
_IS_KATAKANA = re.compile("[ァ-ー]{4,30}").fullmatch
_VOICED = "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ"
_LONGEST_RUN = 4  # in words
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 3, 4  # of an unknown word in katakana

Reducer = Callable[[str], str]


class Keys(NamedTuple):
    """Stretch i has the key `names[ids[i]]`."""

    names: list[str]
    ids: Ids
    kinds: Ids
    starts: Positions
    """In the characters that `EntryTable.ends` counts."""
    ends: Positions


def keys_of(words: Words, english: Reducer | None = None) -> Keys:
    """Return every key of `words`. With `english`, a word also has that of its base."""
    return entry_keys(words.table, words.document.engine, english).of(words, words.edges())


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
    return word_table("kana_nouns")


@cache
def _parts() -> dict[str, str]:
    return word_table("parts")


@cache
def _common_nouns() -> tuple[frozenset[str], frozenset[str]]:
    nouns = " ".join(kana_nouns().values())
    return frozenset(nouns.split()), frozenset(nouns.replace("ー", "").split())


def _is_common_noun(katakana: str) -> bool:
    nouns, without_marks = _common_nouns()  # The first test is the quick one.
    return katakana.replace("ー", "") in without_marks and match_key(katakana) in nouns


class EntryKeys:
    """The keys of each entry of one table, in one array. The cache may have them as `column`."""

    def __init__(
        self, table: EntryTable, engine: Engine, english: Reducer | None, column: str | None
    ) -> None:
        self._column, self._stored = column, stored_keys(column, table)
        self._table: EntryTable = proxy(table)  # which must be free to go
        self._engine, self._english = engine, english
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}
        self._keys = array("i", [0] * 4)
        self._rows = Lookup(self._row, np.int64)
        """Where an entry's keys start, times 256, plus how many they are."""
        self._run_row = cache(self._of_run)

    def of(self, words: Words, edges: Positions) -> Keys:
        """Return the keys of each word, its own first, and after all of those the keys of runs."""
        rows, shifts, letters = self._rows(words.ids), edges[:-1], words.classes("keys")
        # A position keeps its own key, and is none of the nouns that its kana may be.
        for match in grammar("keys").position.finditer(letters):
            rows[match.start()] -= max(0, (rows[match.start()] & 255) - 1)
        if runs := list(self._runs(words, letters)):
            firsts, more = np.array(runs).T
            rows, shifts = np.concatenate([rows, more]), np.concatenate([shifts, edges[firsts]])
        owners, places = ranges(rows >> 8, rows & 255)
        with LOCK:  # The array cannot grow while NumPy looks at it.
            found = np.frombuffer(self._keys, np.int32).reshape(-1, 4).take(places, 0)
        shifts = shifts.take(owners)
        return Keys(
            self.names, found[:, 0], found[:, 1], found[:, 2] + shifts, found[:, 3] + shifts
        )

    def columns(self) -> Columns:
        return key_columns(self._column, self.of_entry, self._table)

    def _row(self, number: int) -> int:
        if (keys := self._stored(number)) is None:
            keys = self.of_entry(self._table.entries[number])
        return self._added(keys[:255])

    def _added(self, keys: Sequence[Key]) -> int:
        """Store `keys` for a caller that holds the lock, and return their row."""
        row, numbers, names = len(self._keys) << 6 | len(keys), self.numbers, self.names
        for key, kind, start, end in keys:
            if (number := numbers.setdefault(key, len(names))) == len(names):
                names.append(key)
            self._keys.extend((number, kind, start, end))
        return row

    def _runs(self, words: Words, letters: bytes) -> Iterator[tuple[int, int]]:
        """Yield the first word and the row of each run that is read as one word as well."""
        rules, raw, row_of = grammar("keys"), words.ids.tobytes(), self._run_row
        for match in rules.katakana_run.finditer(letters):
            first, stop = match.span()
            is_scraps = not set(match[0]).isdisjoint(rules.KATAKANA_SCRAP)
            yield first, row_of(_scrap_keys if is_scraps else _loan_keys, raw[4 * first : 4 * stop])
        for match in rules.word_ending.finditer(letters):
            first = max(0, match.start() - 1)
            for stop in {match.start() + 1, match.end()}:
                yield first, row_of(_ending_keys, raw[4 * first : 4 * stop])
        for match in rules.stray_kana.finditer(letters):
            for first, stop in _kana_runs(letters, match.start()):
                if row := row_of(_kana_keys, raw[4 * first : 4 * stop]):
                    yield first, row
                    break

    def _of_run(self, read: Callable[[str, Entry], list[Key]], ids: bytes) -> int:
        entries = [self._table.entries[number] for number in array("i", ids)]
        written = "".join([entry.surface for entry in entries])
        keys = self.of_run(read(written, entries[-1]))[:255]
        with LOCK:
            self._table.count_key(written)
            return self._added(keys) if keys else 0

    def of_run(self, keys: list[Key]) -> list[Key]:
        return keys

    def of_entry(self, entry: Entry) -> list[Key]:
        surface, kind = entry.surface, _KINDS[entry.kind]
        if surface.isspace():
            return []
        size, written = len(surface), plain_key(surface)
        kinds = {own_key(entry): kind}
        kinds.setdefault(EXCLAMATIONS.get(written, written), INFLECTED if kind == CONTENT else kind)
        if kind == NOMINAL or surface in verbal_nouns():
            kinds[written] = kinds[word_key(surface)] = NOMINAL
        kinds |= self.meanings(entry, kind, written)
        if self._english and is_english(surface):
            kinds.setdefault(word_key(self._english(surface)), kind)
        return [(key, own, 0, size) for key, own in kinds.items()] + self.inside(entry, kind)

    @staticmethod
    def meanings(entry: Entry, kind: int, written: str) -> dict[str, int]:
        """Return the keys and kinds of the other words that an entry, so `written`, may be."""
        if kind == NOMINAL:
            return dict.fromkeys(nouns_spelled(written), NOMINAL) if written in kana_nouns() else {}
        if entry.surface in verbal_nouns():  # 乗り換えなし is taken for the verb
            return dict.fromkeys([word_key(entry.surface), *nouns_spelled(written)], NOMINAL)
        return {EXCLAMATIONS[written]: kind} if written in EXCLAMATIONS else {}

    def inside(self, entry: Entry, kind: int) -> list[Key]:
        """Return the keys of the words inside an entry."""
        if kind != NOMINAL or len(entry.surface) == 1:
            return []
        if not (units := self._engine.units(entry, self._table)):
            return _part_keys(entry.surface, is_unknown=entry.is_oov)
        shift, keys = 0, []
        for unit in map(self._table.entries.__getitem__, units):
            if shift or len(unit.surface) > 1 or not is_of(unit, "keys", "OPENING_NAMESAKE"):
                keys += [(key, own, shift + a, shift + b) for key, own, a, b in self.of_entry(unit)]
            shift += len(unit.surface)
        return keys


_OF_TABLES: WeakKeyDictionary[EntryTable, dict[Reducer | None, EntryKeys]] = WeakKeyDictionary()


def entry_keys(table: EntryTable, engine: Engine, english: Reducer | None = None) -> EntryKeys:
    """Return those of a table's entries, which every task shares."""
    with LOCK:
        known = _OF_TABLES.setdefault(table, {})
        if english not in known:
            known[english] = EntryKeys(table, engine, english, None if english else "keys")
        return known[english]


def _part_keys(word: str, *, is_unknown: bool) -> list[Key]:
    """Return the words inside a word: those that the table lists, or else a guess."""
    listed = _parts().get(match_key(word), "").split()
    if not listed and is_unknown and _IS_KATAKANA(word):
        listed = _guessed_parts(word)
    keys = []
    for at, part in enumerate(listed):
        written, _, meant = part.partition("=")
        start = word.rfind(written) if at else word.find(written)
        if start >= 0:
            end = start + len(written)
            end += word[end:] == "ー"
            keys += [(key, NOMINAL, start, end) for key in _keys_of_part(written, meant)]
    return keys


@lru_cache(maxsize=16384)
def _keys_of_part(written: str, meant: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([plain_key(written), word_key(written), word_key(meant or written)]))


def _guessed_parts(word: str) -> list[str]:
    """Find a long noun at either end of a word in katakana, or one with rendaku: セイコ + ガニ."""
    heads = (word[at:] for at in range(2, len(word) - 1))
    modifiers = (word[:at] for at in range(len(word) - 2, _SHORTEST_MODIFIER - 1, -1))
    parts = [next((each for each in modifiers if _is_common_noun(each)), "")]
    for head in heads:
        meant = word_key(head) if head[0] in _VOICED else head
        is_voiced = meant[0] != head[0] and not kanji(meant) and len(meant) == len(head)
        if is_voiced or (len(head) >= _SHORTEST_HEAD and _is_common_noun(head)):
            return [*filter(None, parts), head]
    return list(filter(None, parts))


def _loan_keys(word: str, _: Entry, is_unknown: bool = False) -> list[Key]:
    return [(word_key(word), NOMINAL, 0, len(word)), *_part_keys(word, is_unknown=is_unknown)]


def _scrap_keys(word: str, last: Entry) -> list[Key]:
    return _loan_keys(word, last, is_unknown="・" not in word)


def _ending_keys(word: str, last: Entry) -> list[Key]:
    return [(word_key(word.removesuffix(last.surface) + last.lemma), CONTENT, 0, len(word))]


def _kana_keys(kana: str, _: Entry) -> list[Key]:
    nouns = nouns_spelled(kana)
    return [(key, NOMINAL, 0, len(kana)) for key in (kana, *nouns)] if nouns else []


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
