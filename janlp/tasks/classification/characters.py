"""A text's characters and its kanji pairs, as the symbols of an `NgramTrie`."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.features.ngram_trie import CODE_POINTS, GAP, Symbols, with_gaps
from janlp.terms.analyzer import Analyzer
from janlp.text.code_points import code_points
from janlp.text.normalizer import Normalizer
from janlp.text.offsets import Rewrite

FIRST_KANJI, PAST_KANJI = ord("㐀"), ord("鿿") + 1
PAIR_SYMBOLS = PAST_KANJI**2

_STEPS = np.arange(1, 4)
# The end of a text is enough: in a long one, pairs add only bulk and noise.
_LAST_CHARACTERS = 100

_DIGIT, _MARK, _KANJI, _MAGNITUDE = 1, 2, 3, 4
_ROLES = np.zeros(PAST_KANJI + 1, np.uint8)
_ROLES[FIRST_KANJI:PAST_KANJI] = _KANJI
for _role, _members in (_DIGIT, "0123456789"), (_MARK, " 、。"), (_MAGNITUDE, "十百千万億兆"):
    _ROLES[list(map(ord, _members))] = _role
_LONG_VOWEL = ord("ー")


class Characters:
    """Reads texts that have passed `as_text`, after an analyzer's cleaning.

    They are normalized and lower-cased, and every kind of white space is one character. A space
    stands before and after each text that is not empty, so that n-grams see its start and end.
    """

    def __init__(self, analyzer: Analyzer) -> None:
        self._cleaner = analyzer.cleaner
        self._normalizer = analyzer.normalizer or Normalizer()

    def symbols(self, texts: Iterable[str]) -> list[Symbols]:
        """Return the characters of some texts, and their kanji pairs."""
        padded = list(map(self._padded, texts))
        bounds = np.cumsum([0, *(len(text) + 1 for text in padded)], dtype=np.int64)
        codes = _folding_table()[code_points("\0".join([*padded, ""]))]
        codes[bounds[1:] - 1] = GAP
        pairs, firsts, _ = kanji_pairs(codes, bounds)
        return [(codes, bounds), with_gaps(pairs, firsts.searchsorted(bounds))]

    def text_symbols(self, text: str) -> list[Ids]:
        return [symbols for symbols, _ in self.symbols([text])]

    def source_spans(
        self, text: str, starts: Positions, ends: Positions
    ) -> tuple[Positions, Positions]:
        """Return where spans of a text's character symbols stand in the text as written."""
        steps = [Rewrite(text), *(self._cleaner.built.rewrites([text])[0] if self._cleaner else [])]
        rewrite = self._normalizer.rewrite(steps[-1].text)
        folded = self._normalizer.fold(rewrite.text)
        lead = len(folded) - len(folded.lstrip()) - 1
        edges = _edges_before_folding(folded, rewrite.text)
        starts, ends = (edges.take(at + lead, mode="clip") for at in (starts, ends))
        for step in rewrite, *reversed(steps):
            starts, ends = step.source_spans(starts, ends)
        return starts, ends

    def _padded(self, text: str) -> str:
        text = self._normalizer(self._cleaner(text) if self._cleaner else text).strip()
        return text and f" {text} "


def kanji_pairs(characters: Ids, bounds: Positions) -> tuple[Ids, Positions, Positions]:
    """Return a symbol for each pair in some texts' code points, and where its two halves stand.

    A pair is two kanji that stand near each other once kana and amounts are skipped. In
    費用は前期比11億円減少, 費 and 減 say together what neither says alone, and no run of characters
    or terms holds both. One kanji also stands for many words: 費用 and 経費, 減少 and 削減.
    One half may be a comma, a full stop or a space, which tells how a clause starts or ends.
    """
    roles = _ROLES.take(characters, mode="clip")
    in_number, is_magnitude = roles == _DIGIT, roles[1:] == _MAGNITUDE
    for _ in range(2):  # as in 3百万
        in_number[1:] |= is_magnitude & in_number[:-1]
    is_kept = roles >= _MARK
    is_kept[1:] &= ~(in_number[:-1] & (roles[1:] >= _KANJI))  # magnitudes, and a unit such as 円
    places = is_kept.nonzero()[0]
    edges = places.searchsorted(bounds)
    following = edges[1:].repeat(edges[1:] - edges[:-1]) - np.arange(1, len(places) + 1)
    late = (following < _LAST_CHARACTERS).nonzero()[0]
    rows, steps = (following.take(late)[:, None] >= _STEPS).nonzero()
    rows = late.take(rows)
    firsts, seconds = places.take(rows), places.take(rows + steps + 1)
    has_kanji = (roles.take(firsts) != _MARK) | (roles.take(seconds) != _MARK)
    firsts, seconds = firsts[has_kanji], seconds[has_kanji]
    return characters.take(firsts) * PAST_KANJI + characters.take(seconds), firsts, seconds


@cache
def _folding_table() -> Ids:
    """Lower case and one space, by code point, since `str.lower` may change a text's length."""
    table = np.arange(CODE_POINTS, dtype=np.int32)
    cased = *range(0x530), *range(0x1E00, 0x2030), 0x205F, 0x3000, *range(0xFF21, 0xFF3B)
    table[list(cased)] = [32 if c.isspace() else ord(c.lower()[0]) for c in map(chr, cased)]
    return table


def _edges_before_folding(folded: str, source: str) -> Positions:
    """Map each position of `folded` to `source`. They differ in their long-vowel marks only."""
    edges = np.arange(len(folded) + 1)
    if folded == source:
        return edges
    after, before = (
        np.flatnonzero(code_points(f"\0{text}\0") != _LONG_VOWEL) - 1 for text in (folded, source)
    )
    anchor = after.searchsorted(edges, "right") - 1
    moved = before.take(anchor, mode="clip") + edges - after[anchor]
    return np.minimum(moved, before.take(anchor + 1, mode="clip"))
