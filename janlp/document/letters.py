"""What is looser than any key: a text's bare letters, and the other names of a word.

>>> letters("03-1234-5678"), letters("Wi Fi"), letters("チェック・イン"), letters("髙橋")
('0312345678', 'wifi', 'チェックイン', '高橋')
>>> other_names("国保")
['国民健康保険']

The table comes from scripts/derive_abbreviations.py.
"""

import re
from collections.abc import Iterator
from functools import cache

from janlp.data import word_lines
from janlp.text.kana import to_katakana
from janlp.text.old_kanji import usual_kanji

_MARKS = "-‐_・ "
_KEPT = re.compile(f"[^{_MARKS}]")
_LINK_IN_A_NAME = re.compile("(?<=[一-鿿])[がヶヵケガ](?=[一-鿿])")
_IS_UNCONVERTED = re.compile("[ぁ-ゖー]{3,}").fullmatch


def letters(text: str) -> str:
    """Return a normalized text in one case and the usual kanji, without spaces and hyphens.

    No letter depends on its neighbours, so a text's letters hold those of any stretch of it.
    """
    # İ has two letters in lower case, and Σ has another at the end of a word.
    text = usual_kanji(text).replace("İ", "i").lower().replace("ς", "σ")
    for mark in _MARKS:
        text = text.replace(mark, "")
    return text


def places_of(wanted: list[str], text: str) -> Iterator[tuple[int, int]]:
    """Yield each stretch of a normalized text whose `letters` are one of `wanted`."""
    own, places = letters(text), None
    for part in wanted:
        at = own.find(part)
        while at >= 0:
            places = places or [letter.start() for letter in _KEPT.finditer(text)]
            yield places[at], places[at + len(part) - 1] + 1
            at = own.find(part, at + 1)


def other_names(word: str) -> list[str]:
    """Return the letters of what else a word's letters may stand for.

    That is its abbreviations or its full form, a name with another link, and katakana for hiragana.
    """
    names = _abbreviations().get(word, "").split()
    if _LINK_IN_A_NAME.search(word):
        names += [_LINK_IN_A_NAME.sub(link, word) for link in "がヶケ"]
    if _IS_UNCONVERTED(word):
        names.append(to_katakana(word))
    return [name for name in names if name != word]


@cache
def _abbreviations() -> dict[str, str]:
    names: dict[str, str] = {}
    for words in word_lines("abbreviations"):
        line = " ".join(words)
        for word in words:
            names[word] = f"{names[word]} {line}" if word in names else line
    return names
