"""Sudachi's character classes and unknown words, from the files that come with SudachiPy."""

import json
import re
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sudachipy
from numpy.typing import NDArray

from janlp.engines.lattice.words import Words
from janlp.engines.tags import Tags, without_blanks
from janlp.text.code_points import code_points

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


class Rules(NamedTuple):
    characters: NDArray[np.uint32]
    """By code point: what Sudachi rewrites it to, above the bits of that one's classes.

    It is 0 for the few that only Sudachi can handle: those that it turns into several or joins to
    a neighbour, and marks of every class.
    """
    kinds: NDArray[np.uint32]
    """For each class: whether to try it beside listed words and as a whole run, and how far."""
    unknown: Words
    """Node i + 1 has the words of kind i."""
    joined_katakana: int
    """The unknown word that is made by joining others."""
    tags: dict[int, Tags]
    """Of each unknown word."""


def read_rules(rewrite: Callable[[str], str], first_word: int) -> Rules:
    definitions = [row for line in _lines("char.def") if (row := line.partition("#")[0].split())]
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
    return Rules(
        _character_records(rewrite, [row for row in definitions if row[0].startswith("0x")]),
        np.array([kinds[name] for name in CLASSES], np.uint32),
        Words(tree[0], tree[1], tree[2], kind + 1, words, left, right, cost),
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
