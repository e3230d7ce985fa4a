"""The words and idioms of data/words/sentiment_words.txt and of the user, found in a block.

An entry is found by a hash of its words' keys put together, so it does not matter how they are cut.
"""

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import chain, pairwise, starmap
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.data import word_lines
from janlp.document.keys import FUNCTION, kind_of, own_key
from janlp.document.spellings import FROM_STEM, TO_STEM, word_key
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import LOCK, EntryTable, Lookup
from janlp.tasks.sentiment.categories import CATEGORY_NUMBERS
from janlp.terms.analyzer import Analyzer

PERSON, TIME, VAGUE, ATTRIBUTE, FEELING = range(1, 6)
"""Sorts of words that make no theme by themselves: 息子, 先日, 部分, 本数, 残念."""
EASY, HARD, LACKING = range(1, 4)
"""What makes a word of another: 使いやすい, 使いにくい, 不親切."""

_FIELDS = np.dtype(
    [(name, np.float32) for name in ("value", "denied")]
    + [
        (name, np.int8)
        for name in ("more", "scale", "pole", "sort", "category", "has_pairs", "is_own")
    ]
)
_NAMED = {
    "person": PERSON,
    "time": TIME,
    "vague": VAGUE,
    "attribute": ATTRIBUTE,
    "feeling": FEELING,
} | CATEGORY_NUMBERS
# An idiom is the same in polite speech, and with any negator.
_PLAIN = {"ます": "", "です": "だ", "ぬ": "ない", "ず": "ない", "ん": "ない", "てる": "ている"}
_NO_SUCH = dict.fromkeys(["無い", "無し", "なし"], "ない")
_DERIVED = re.compile("(.+)(?:(やすい)|(にくい|づらい|がたい))|[不未無非](..+)").fullmatch
_HAS_KANA = re.compile("[ぁ-ゖ].|.[ぁ-ゖ]{2}").search  # Only these can have a word that inflects.
_ENDINGS = {
    "る": (("った", "って", "ります", "りました"), ("らない", "らなかった", "りません")),
    "い": (("かった", "くて"), ("くない", "くなかった")),
}
_BASE, _MASK = 0x9E3779B97F4A7C15, 2**64 - 1
_LONGEST_IDIOM = 12  # in words


class Marks(NamedTuple):
    """What is listed of each word. An idiom stands at its last word, and its others are blank."""

    entries: Positions
    """Places in `Lexicon.fields`. The first is blank."""
    firsts: Positions
    keys: np.ndarray
    """A hash of the word's key, or of the idiom's."""
    affixes: np.ndarray
    """What makes it of the word in `stems`, where only that one is listed."""
    stems: Positions


class Lexicon:
    """The entries, keyed as `analyzer` cuts them.

    `fields` has a row for each. sentiment_words.txt says what its columns mean.
    """

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._numbers: dict[str, int] = {}
        self.names = [""]
        self.fields = np.zeros(1, _FIELDS)
        groups: list[tuple[list[str], Mapping[str, Any]]] = []
        pairs = []
        for meaning, words in sections():
            if "pair" in meaning:
                said, things = words[: words.index(":")], words[words.index(":") + 1 :]
                groups += (said, {"has_pairs": 1}), (things, {})
                pairs.append((said, things, meaning["pair"]))
            else:
                groups.append((words, meaning))
        numbers = self._add(groups)
        values = {
            numbers[word] << 32 | numbers[thing]: value
            for said, things, value in pairs
            for word in said
            for thing in things
        }
        self._pairs = _Sorted(np.array(list(values)), np.array(list(values.values()), np.float32))

    def with_words(self, meanings: Mapping[str, Mapping[str, Any]]) -> Self:
        """Return a copy in which each of the user's words has just the given fields."""
        own = copy(self)
        own._numbers, own.names = dict(self._numbers), list(self.names)
        listed = dict(chain.from_iterable(starmap(_inflected, meanings.items()))) | dict(meanings)
        blank = dict.fromkeys(("value", "denied", "more", "scale", "has_pairs"), 0) | {"is_own": 1}
        own._add([([word], blank | dict(meaning)) for word, meaning in listed.items()])
        return own

    def pair_values(self, said: Positions, things: Positions) -> np.ndarray:
        """Return the value that entries have when said of others, or 0."""
        return self._pairs.get(said << 32 | things)

    def marks(self, table: EntryTable, ids: Ids, sentences: Positions) -> Marks:
        """Find the entries among some visible words. The longest wins."""
        hashes, powers, stems, affixes, is_plain = _word_hashes(table)(ids)
        keys, firsts = hashes.copy(), np.arange(len(ids))
        entries = self._entries.get(hashes)
        entries[(is_plain == 0) & (self.fields["is_own"].take(entries) == 0)] = 0
        starts = ((powers != 1) & self._beginnings.get(hashes)).nonzero()[0]
        run, sentences = hashes.take(starts), np.append(sentences, -1)
        for size in range(1, _LONGEST_IDIOM):
            goes_on = sentences.take(starts + size) == sentences.take(starts)
            starts, lasts = starts[goes_on], starts[goes_on] + size
            if not len(starts):
                break
            run = run[goes_on] * powers.take(lasts) + hashes.take(lasts)
            found = self._entries.get(run) * (powers.take(lasts) != 1)
            at = found.nonzero()[0]
            entries[lasts[at]], firsts[lasts[at]], keys[lasts[at]] = found[at], starts[at], run[at]
            goes_on = self._beginnings.get(run)
            starts, run = starts[goes_on], run[goes_on]
        later_firsts = np.minimum.accumulate(firsts[::-1])[::-1]
        entries[:-1][later_firsts[1:] < np.arange(1, len(ids))] = 0
        affixes = np.where(self.fields["value"].take(entries), 0, affixes.astype(np.int64))
        return Marks(entries, firsts, keys, affixes, self._entries.get(stems))

    def _add(self, groups: Sequence[tuple[list[str], Mapping[str, Any]]]) -> dict[str, int]:
        """Give each group's words its meaning, and return the entry of each word."""
        words = list(dict.fromkeys(chain.from_iterable(words for words, _ in groups)))
        numbers, cut = {}, self._cut([word for word in words if _HAS_KANA(word)])
        for word in words:
            keys = [_NO_SUCH.get(key := word_key(word), key), *_idiom_keys(cut.get(word, []))]
            number = numbers[word] = self._numbers.get(keys[0], len(self.names))
            self.names += [word] * (number == len(self.names))
            self._numbers |= {key: number for key in keys[1:] if key not in self._numbers}
            self._numbers[keys[0]] = number
        self.fields = np.append(self.fields, np.zeros(len(self.names) - len(self.fields), _FIELDS))
        for own, meaning in groups:
            rows = [numbers[word] for word in own]
            for name, value in meaning.items():
                if name == "name":
                    self.names[rows[0]] = value
                else:
                    self.fields[name][rows] = value
        for word in words:  # ぐらつく stands for ぐらつき too.
            if (stem := _stem(word)) and self.fields["value"][numbers[word]] < 0:
                self._numbers.setdefault(word_key(stem), numbers[word])
        beginnings, wholes = _running_hashes(list(self._numbers))
        self._entries = _Sorted(wholes, np.array(list(self._numbers.values())))
        self._beginnings = _Sorted(beginnings, np.ones(len(beginnings), np.bool_))
        return numbers

    def _cut(self, listed: list[str]) -> dict[str, list[str]]:
        """Return the keys of the words that each listed one is cut into."""
        if not listed:
            return {}
        words = self._analyzer.words(self._analyzer.document(listed))
        visible = words.visible
        keys = [_key(words.entry(at)) for at in visible.tolist()]
        bounds = pairwise(words.bounds(visible).tolist())
        return {word: keys[first:stop] for word, (first, stop) in zip(listed, bounds, strict=True)}


@lru_cache(maxsize=4)
def built_in_lexicon(analyzer: Analyzer) -> Lexicon:
    return Lexicon(analyzer)


class _Sorted:
    """A mapping for arrays of numbers. What it lacks is zero."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        order = keys.argsort()
        self._keys, self._values = keys.take(order), values.take(order)

    def get(self, keys: np.ndarray) -> np.ndarray:
        places = self._keys.searchsorted(keys)
        return self._values.take(places, mode="clip") * (
            self._keys.take(places, mode="clip") == keys
        )


class _WordHashes:
    """For each entry of one table: its key's hash, what a hash before it is multiplied by, its
    stem's hash, its affix, and whether it is neither a particle nor a name."""

    def __init__(self, table: EntryTable) -> None:
        entries, rows = table.entries, array("Q", [0] * 5)

        def add(number: int) -> int:
            key, stem, affix = _key(entry := entries[number]), "", 0
            if derived := _DERIVED(key):
                stem, affix = derived[4] or derived[1], (derived.lastindex or 0) - 1
            is_plain = kind_of(entry) != FUNCTION and entry.kind != tags.PROPER_NOUN
            stem = word_key(_verb(stem)) if affix in (EASY, HARD) else stem
            rows.extend((_hash(key), pow(_BASE, len(key), 2**64), _hash(stem), affix, is_plain))
            return len(rows) // 5 - 1

        self._rows, self._places = rows, Lookup(add)

    def __call__(self, ids: Ids) -> np.ndarray:
        places = self._places(ids)
        with LOCK:  # The array cannot grow while NumPy looks at it.
            return np.frombuffer(self._rows, np.uint64).reshape(-1, 5).take(places, 0).T


_OF_TABLES: WeakKeyDictionary[EntryTable, _WordHashes] = WeakKeyDictionary()


def _word_hashes(table: EntryTable) -> _WordHashes:
    return _OF_TABLES.get(table) or _OF_TABLES.setdefault(table, _WordHashes(table))


def _stem(verb: str) -> str:
    return verb[:-1] + TO_STEM[verb[-1]] if verb[-1] in TO_STEM and len(verb) > 2 else ""


def _verb(stem: str) -> str:
    return stem[:-1] + FROM_STEM[stem[-1]] if stem[-1] in FROM_STEM else stem + "る"


def _key(entry: Entry) -> str:
    if kind_of(entry) == FUNCTION:
        return _PLAIN.get(entry.lemma, entry.lemma) if entry.kind == tags.AUXILIARY else entry.lemma
    if entry.kind == tags.PREFIX and entry.surface in ("お", "ご", "御"):
        return ""
    return _NO_SUCH.get(key := own_key(entry), key)


def _hash(key: str) -> int:
    number = 0
    for letter in key:
        number = (number * _BASE + ord(letter)) & _MASK
    return number


def _running_hashes(keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the `_hash` of every proper beginning of `keys`, and of each whole key."""
    letters = np.array(keys).view(np.uint32).reshape(len(keys), -1)
    hashes, beginnings = np.zeros(len(keys), np.uint64), []
    for column in letters.T:
        goes_on = column.nonzero()[0]
        beginnings.append(hashes.take(goes_on))
        hashes[goes_on] = beginnings[-1] * np.uint64(_BASE) + column.take(goes_on)
    return np.unique(np.concatenate(beginnings)), hashes


def _idiom_keys(parts: list[str]) -> Iterator[str]:
    if len(parts) > 1:
        yield "".join(parts)
        if parts[-1] == "ない":  # 文句ない, 文句ありません
            yield "".join(parts[:-1]) + word_key("ある") + "ない"
    if "が" in parts[1:-1]:  # 腹が立つ, 腹も立つ, 腹立つ
        at = parts.index("が", 1)
        yield from ("".join([*parts[:at], own, *parts[at + 1 :]]) for own in ("は", "も", "の", ""))


def _inflected(word: str, meaning: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Spell out the forms of a new verb or adjective, such as 沼る, which no engine can inflect."""
    affirmed, denied = _ENDINGS.get(word[-1], ((), ())) if len(word) > 1 else ((), ())
    if not word.endswith("ない") and (value := meaning.get("value", 0)):
        yield from ((word[:-1] + ending, {**meaning, "name": word}) for ending in affirmed)
        yield from ((word[:-1] + ending, {"value": -value}) for ending in denied)


def sections() -> Iterator[tuple[dict[str, float], list[str]]]:
    """Yield the words of each line, after the fields of the [heading] that it is under."""
    meaning: dict[str, float] = {}
    for words in filter(None, word_lines("sentiment_words")):
        if words[0][0] == "[":
            heading = " ".join(words)[1:-1].split()
            values = (_NAMED.get(each) or float(each) for each in heading[1::2])
            meaning = dict(zip(heading[::2], values, strict=True))
        else:
            yield meaning, words
