"""Sudachi's dictionaries, character classes and unknown words, read into arrays and checked."""

import json
import re
import struct
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sudachipy
from numpy.typing import NDArray

from janlp.arrays import Integers
from janlp.engines.lattice import cache
from janlp.engines.lattice.words import ByteTrie, Source, WordTree, character_tree, spread
from janlp.engines.mecab.layout import map_file
from janlp.engines.sudachi.layout import USER_BIT, Binary
from janlp.engines.tags import Tags, without_blanks
from janlp.engines.user_words.double_array import sudachi_nodes
from janlp.errors import DictionaryError
from janlp.files.cache import source_digest
from janlp.text.code_points import code_points

SEPARATORS = (ord(","), ord("."))
_FIRST_WORD = 4
_SPACING = 4  # No two entries' references are closer.
# Where an entry has these fields, in 32-bit numbers.
_IDS, _COST, _HEADWORD, _NORMALIZED_FORM = 0, 1, 2, 4
_COST_TO_BE_ESTIMATED = -0x8000


class EstimatedCostsError(Exception):
    """A user dictionary leaves costs for Sudachi to work out on loading, so only it has them."""


class Dictionaries:
    """The system dictionary and the user dictionaries.

    A word's number follows from its entry's place. It is odd if the word is normalized to one of
    `SEPARATORS`, since those may stand inside a number.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._binaries = []
        for path in paths:
            with _reading(path):
                self._binaries.append(Binary(map_file(path)))
        sizes = (len(file.blocks["Entries"]) // 8 // _SPACING * 2 + 2 for file in self._binaries)
        *self._firsts, self.first_unknown = accumulate(sizes, initial=_FIRST_WORD)

    def word_ids(self, word: int) -> range:
        """Return ids of Sudachi's, of which this word's is the only one in use."""
        dictionary = bisect_right(self._firsts, word) - 1
        first = dictionary * USER_BIT + (word - self._firsts[dictionary]) // 2 * _SPACING
        return range(first, first + _SPACING)

    def source(self, unknown: WordTree, is_packaged: bool) -> Source:
        with _reading(self._paths[0]):
            block = np.frombuffer(self._binaries[0].blocks["ConnMatrix"], "<i2")
            costs = block[2:].reshape(block[1], block[0])
            _check_ids(unknown, costs)
        return Source(
            [self._paths[0]],
            is_packaged,
            sys.modules[__name__],
            costs,
            partial(self._read, 0, costs),
            list(self._paths[1:]),
            partial(self._read_users, costs),
            unknown,
        )

    def _read_users(self, costs: NDArray[np.int16]) -> list[WordTree]:
        users = [self._read(index, costs) for index in range(1, len(self._paths))]
        if any(_COST_TO_BE_ESTIMATED in words.cost for words in users):
            raise EstimatedCostsError
        return users

    def _read(self, index: int, costs: NDArray[np.int16]) -> WordTree:
        binary = self._binaries[index]
        with _reading(self._paths[index]):
            parent, code, length, value = character_tree(_byte_trie(binary))
            if value[0]:
                raise ValueError("a word is empty")
            ends = np.flatnonzero(value)
            entries, key = _listed_entries(binary, value[ends] - 1)
            ids = _field(binary, entries, _IDS)
            cost = _field(binary, entries, _COST).astype(np.int16)
            forms = _field(binary, entries, _NORMALIZED_FORM)
            is_own = forms >= USER_BIT
            word = self._firsts[index] + entries // _SPACING * 2
            word[is_own] += _are_separators(binary, forms[is_own] % USER_BIT)
            word[~is_own] += _are_separators(self._binaries[0], forms[~is_own])
            words = WordTree(parent, code, length, ends[key], word, ids & 0xFFFF, ids >> 16, cost)
            _check_ids(words, costs)
        return words.winners(last_first=False)


def _byte_trie(binary: Binary) -> ByteTrie:
    """A state is a base. Its edges are the slots ``base ^ byte``."""
    labels, bases, ends, found = sudachi_nodes(binary.blocks["TrieIndex"])
    values = np.zeros(len(bases), np.int64)
    values[bases[ends]] = found + 1
    edges = np.flatnonzero(labels).astype(np.int32)
    labels = labels[edges].astype(np.int32)
    return ByteTrie(int(bases[0]), edges ^ labels, labels, bases[edges], values)


def _listed_entries(binary: Binary, offsets: Integers) -> tuple[Integers, Integers]:
    """Return the entries in the lists at `offsets`, and the list that each is from.

    A list is its length and then the steps between its entries, all as variable-length integers.
    """
    data = np.frombuffer(binary.blocks["WordPointers"], np.uint8)
    starts = np.flatnonzero(np.roll(data, 1) < 0x80)
    place = np.arange(len(data)) - np.repeat(starts, np.diff(starts, append=len(data)))
    numbers = np.add.reduceat((data & 0x7F) << 7 * place, starts)
    heads = starts.searchsorted(offsets)
    if np.any(starts[heads] != offsets) or not 0 <= numbers[heads].sum() <= len(numbers):
        raise ValueError("its index does not fit its words")
    at, key = spread(heads + 1, numbers[heads])
    totals = numbers.cumsum()
    return totals[at] - totals[heads[key]], key


def _field(binary: Binary, entries: Integers, field: int) -> Integers:
    block = binary.blocks["Entries"]
    return np.frombuffer(block, "<u4", len(block) // 4)[2 * entries + field]


def _are_separators(binary: Binary, entries: Integers) -> NDArray[np.bool_]:
    length, start = np.divmod(_field(binary, entries, _HEADWORD), 1 << 27)
    strings = np.frombuffer(binary.blocks["Strings"], "<u2")
    found = length == 1
    found[found] = np.isin(strings[start[found]], SEPARATORS)
    return found


def _check_ids(words: WordTree, costs: NDArray[np.int16]) -> None:
    if np.any(words.left >= costs.shape[0]) or np.any(words.right >= costs.shape[1]):
        raise ValueError("a word's connection id is not in its matrix")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, struct.error) as error:
        raise DictionaryError(
            f"{path} is damaged or is not a Sudachi dictionary: {error}. "
            "Install or compile the dictionary again."
        ) from error


# In the order in which Sudachi tries them. Each is a bit of a character's record.
CLASSES = (
    *("DEFAULT", "SPACE", "KANJI", "SYMBOL", "NUMERIC", "ALPHA"),
    *("HIRAGANA", "KATAKANA", "KANJINUMERIC", "GREEK", "CYRILLIC"),
)
_BITS = {name: 1 << index for index, name in enumerate([*CLASSES, "NOOOVBOW"])}
NUMERAL = _BITS["NUMERIC"] | _BITS["KANJINUMERIC"]
LETTER = _BITS["ALPHA"] | _BITS["GREEK"] | _BITS["CYRILLIC"]
KATAKANA = _BITS["KATAKANA"]
STARTS_NO_UNKNOWN = _BITS["NOOOVBOW"]
CODE_SHIFT = len(_BITS)

LAST_RESORT = len(CLASSES)
"""The kind of unknown word that stands where no class has one."""

_RESOURCES = Path(sudachipy.__file__).with_name("resources")
_CHARACTERS = 0x20000
_CHARACTERS_AT_ONCE = 1024  # Sudachi takes 65,535 bytes, and may make 33 of one character.
_SOUND_MARKS = "\u3099\u309a゛゜ﾞﾟ"  # Sudachi joins them to the kana before.


class CharacterSettings(NamedTuple):
    characters: NDArray[np.uint32]
    """By code point: what Sudachi rewrites it to, above the bits of that one's classes.

    It is 0 for the few that only Sudachi can handle: those that it turns into several or joins to
    a neighbour, and marks of every class.
    """
    kinds: NDArray[np.uint32]
    """For each class: whether to try it beside listed words and as a whole run, and how far."""
    unknown: WordTree
    """Node i + 1 has the words of kind i."""
    joined_katakana: int
    """The unknown word that is made by joining others."""
    tags: dict[int, Tags]
    """Of each unknown word."""


def read_character_settings(rewrite: Callable[[str], str], first_word: int) -> CharacterSettings:
    definitions = [row for line in _lines("char.def") if (row := line.partition("#")[0].split())]
    ranges = [row for row in definitions if row[0].startswith("0x")]
    sources = [Path(__file__), *sorted(_RESOURCES.glob("*.def"))]
    name = f"characters-{source_digest(sources, sudachipy.__version__)}.bin"
    [records] = cache.load(name) or cache.store(name, [_character_records(rewrite, ranges)])
    kinds = {name: list(map(int, rest)) for name, *rest in definitions if name in CLASSES}

    rows = [line.split(",") for line in _lines("unk.def") if line]
    listed: list[list[Any]] = [[CLASSES.index(name), *rest] for name, *rest in rows]
    listed.sort(key=itemgetter(0))
    settings = json.loads("".join(_lines("sudachi.json")))
    simple, katakana = settings["oovProviderPlugin"][-1], settings["pathRewritePlugin"][-1]
    listed += [
        [LAST_RESORT, simple["leftId"], simple["rightId"], simple["cost"], *simple["oovPOS"]]
    ]
    kind, left, right, cost = np.array([list(map(int, row[:4])) for row in listed]).T
    words = first_word + 2 * np.arange(len(listed))  # An odd word would be a separator.
    tags = {int(word): without_blanks(*row[4:8]) for word, row in zip(words, listed, strict=True)}
    joined_katakana = max(tags) + 2
    tree = np.zeros((3, LAST_RESORT + 2), np.int32)
    return CharacterSettings(
        records.view(np.uint32),
        np.array([kinds[name] for name in CLASSES], np.uint32),
        WordTree(tree[0], tree[1], tree[2], kind + 1, words, left, right, cost),
        joined_katakana,
        tags | {joined_katakana: without_blanks(*katakana["oovPOS"][:4])},
    )


def _character_records(
    rewrite: Callable[[str], str], ranges: list[list[str]]
) -> NDArray[np.uint32]:
    classes = np.zeros(0x110000, np.uint32)
    usable = np.ones(len(classes), np.bool_)
    for codes, *names in ranges:
        first, *last = (int(code, 16) for code in codes.split(".."))
        span = slice(first, (last or [first])[0] + 1)
        classes[span] |= sum(_BITS.get(name, 0) for name in set(names))
        usable[span] &= set(names) <= _BITS.keys()
    classes[classes == 0] = _BITS["DEFAULT"]
    usable[[0, *map(ord, _SOUND_MARKS)]] = False

    # Each character stands before a line feed, which keeps it apart from the next.
    pairs = np.full((_CHARACTERS, 2), ord("\n"), np.uint32)
    pairs[:, 0] = np.arange(_CHARACTERS)
    pairs[ord("\n"), 0] = pairs[0xD800:0xE000, 0] = 0
    parts = pairs.reshape(-1, 2 * _CHARACTERS_AT_ONCE).astype("<u4")
    text = "".join([rewrite(part.tobytes().decode("utf-32-le")) for part in parts])
    single = re.sub("(?m)^.{2,}$", "\0", text)
    shown = code_points(single)[::2].astype(np.uint32)
    records = shown << CODE_SHIFT | classes[shown]
    fits = shown < 1 << 32 - CODE_SHIFT
    return np.where(usable[shown] & usable[:_CHARACTERS] & fits, records, 0).astype(np.uint32)


def _lines(name: str) -> list[str]:
    return (_RESOURCES / name).read_text(encoding="utf-8").splitlines()
