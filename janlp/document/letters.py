"""What is looser than any key: a text's bare letters, and the other names of a word.

>>> letters("03-1234-5678"), letters("Wi Fi"), letters("チェック・イン"), letters("髙橋")
('0312345678', 'wifi', 'チェックイン', '高橋')
>>> other_names("国保")
['国民健康保険']

The table comes from scripts/derive_abbreviations.py.
"""

import re
from bisect import bisect_right
from functools import cache, reduce
from itertools import pairwise
from operator import or_

import numpy as np

from janlp.arrays import Positions
from janlp.data import word_lines
from janlp.document.document import layer
from janlp.text.kana import to_katakana
from janlp.text.old_kanji import usual_kanji

_MARKS = "-‐_・ "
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


class Letters:
    """The `letters` of a normalized text, and the way back to its places.

    >>> Letters("A-b a b").places_of(["ab"]), Letters("A-b\\nc").between([0, 4, 6])
    ([(0, 3), (4, 7)], ['ab', 'c'])
    """

    def __init__(self, text: str) -> None:
        self._text, self._letters = text, letters(text)

    @layer
    def _marks(self) -> Positions:
        """Where the characters stood that are left out."""
        codes = np.frombuffer(self._text.encode("utf-32-le"), np.uint32)
        return reduce(or_, [codes == ord(mark) for mark in _MARKS]).nonzero()[0]

    def places_of(self, wanted: list[str]) -> list[tuple[int, int]]:
        """Return each stretch whose letters are one of `wanted`."""
        found = []
        for part in wanted:
            at = -1
            while (at := self._letters.find(part, at + 1)) >= 0:
                found.append((at, at + len(part) - 1))
        if found and len(self._letters) < len(self._text):
            before = (self._marks - np.arange(len(self._marks))).tolist()  # letters, of each mark
            found = [(a + bisect_right(before, a), b + bisect_right(before, b)) for a, b in found]
        return [(first, last + 1) for first, last in found]

    def between(self, bounds: list[int]) -> list[str]:
        """Return the letters of the texts that start at `bounds`, one character apart."""
        own = (bounds - self._marks.searchsorted(bounds)).tolist()
        return [self._letters[start : end - 1] for start, end in pairwise(own)]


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
