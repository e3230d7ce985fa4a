"""Keeping whole what engines cut up.

`scan` finds odd white space, numbers, emoji and marks in one look at the text. After the engine,
`join_units` moves the token boundaries out of them.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from janlp.arrays import Ids
from janlp.engines import tags
from janlp.engines.table import EntryTable, Replacement, splice
from janlp.text.characters import EMOJI, LINE_BREAKS
from janlp.text.offsets import Edit, apply_edits

Unit = tuple[int, int, int]
"""A span that no token boundary may fall inside, and how it treats a word that overlaps it."""

ATTACHED = 0  # It becomes part of the word: a combining mark, the pieces of ㍿.
DISTINCT = 1  # It cuts the word, unless that is in a dictionary and holds all of it: 3.14, emoji.
ALONE = 2  # It cuts any word: ² in 10², which Sudachi would read as 102.

# Everything but these needs a look. The full stop and the comma do only between digits.
_PLAIN = (
    r"\n -+\-/-~\xc0-\u02ff\u0370-\u0482\u2010-\u2027\u2500-\u25a9\u3001-\u3029ぁ-ゖ\u309b-ヿ"
    r"\u4e00-\u9fff\uac00-\ud7a3"
)
_SEPARATORS = ".,．，"
_NOTABLE = re.compile(rf"[^{_PLAIN}](?:(?<![{_SEPARATORS}])|(?<=\d.)(?=\d))")
_NUMBER = re.compile(r"(?:\d{1,3}(?:[,，]\d{3}(?!\d))+|\d+)(?:[.．]\d+)*")
_ALSO_BLANK = "\u115f\u1160\u3164\uffa0\ufffe\uffff"  # Hangul fillers and non-characters
_BLANK, _MARK, _PICTURE, _NUMERAL, _ORDINARY = range(5)

_NOT_WORDS = (tags.SYMBOL, tags.PUNCTUATION, tags.SPACE)
# A suffix in kana, as in 田中 さん, is no word by itself.
_SEPARATOR_BEFORE_KANJI = re.compile(r"[ ,/(\[&+|:;~-][^\0-\u4dff]")
_STRANDED_SUFFIX = re.compile(f"{tags.NOUN_SUFFIX}(?<=[{''.join(_NOT_WORDS)}].)".encode())


def scan(text: str, *, numbers: bool) -> tuple[str, list[Unit]]:
    """Return the text with U+0020 or a line feed for all that is not visible, and its units."""
    found = _NOTABLE.search(text)
    if not found:
        return text, []
    blanks: list[Edit] = []
    units: list[Unit] = []
    covered = 0
    while found:
        start, end = found.span()
        char = text[start]
        role = _role(char)
        if char in _SEPARATORS:
            while start > covered and text[start - 1].isdecimal():
                start -= 1
            # Either one number spans the separator, or there is one on each side of it, and
            # Sudachi cuts those of 14,15日 into single digits.
            for at in (start, end):
                if numbers and at >= covered and (number := _NUMBER.match(text, at)):
                    covered = number.end()
                    units.append((at, covered, DISTINCT))
            end = max(end, covered)
        elif role == _BLANK:
            blanks.append((start, end, "\n" if char in LINE_BREAKS else " "))
        elif role == _NUMERAL:
            units.append((start, end, ALONE))
        elif role == _PICTURE:
            end = _pattern(EMOJI)(text, start).end()
            units.append((start, end, DISTINCT))
        elif role == _MARK:
            end = _pattern(r"\p{M}+|.")(text, start).end()
            if start and _role(text[start - 1]) != _BLANK:
                is_keycap = text[end - 1] == "\u20e3"
                units.append((start - 1, end, DISTINCT if is_keycap else ATTACHED))
            elif _pattern(r"\p{Default_Ignorable_Code_Point}+")(text, start):
                end = start + 1
                blanks.append((start, end, " "))
        found = _NOTABLE.search(text, end)
    return apply_edits(text, blanks).text, units


@lru_cache(maxsize=8192)
def _role(char: str) -> int:
    category = unicodedata.category(char)
    if category[0] == "M":
        return _MARK
    if category in ("Cc", "Cf", "Zs", "Zl", "Zp") or char in _ALSO_BLANK:
        return _BLANK
    if category in ("So", "Sk", "Sm", "Cn") or char in "‼⁉〰〽ℹ":
        return _PICTURE if _pattern(EMOJI)(char) else _ORDINARY
    return _NUMERAL if category == "No" else _ORDINARY


@cache
def _pattern(source: str) -> Callable[..., Any]:
    import regex  # slow to import, and most short texts never need it

    return regex.compile(source).match


def join_units(text: str, ids: Ids, units: list[Unit], table: EntryTable) -> Ids:
    """Move token boundaries so that none falls inside a unit."""
    replacements = _replacements(text, ids, _without_overlaps(units), table)
    return splice(ids, replacements) if replacements else ids


def free_stranded_suffixes(text: str, ids: Ids, table: EntryTable) -> Ids:
    """Make a noun of a suffix that has nothing to attach to, as MeCab's 犬 in 猫 犬 and 猫/犬."""
    if not _SEPARATOR_BEFORE_KANJI.search(text):
        return ids
    kinds = table.kinds(ids)
    for match in _STRANDED_SUFFIX.finditer(kinds):
        at = match.start()
        before, suffix = table.entries[ids.item(at - 1)], table.entries[ids.item(at)]
        follows_number = at > 1 and kinds[at - 2] == ord(tags.NUMERAL)
        seam = before.surface[-1] + suffix.surface[0]
        if not follows_number and _SEPARATOR_BEFORE_KANJI.match(seam):
            ids[at] = table.intern(suffix._replace(pos=table.tag_set.noun, kind=tags.NOUN))
    return ids


def _without_overlaps(units: list[Unit]) -> list[Unit]:
    merged: list[Unit] = []
    for unit in sorted(units):
        if merged and unit[0] < merged[-1][1]:
            start, end, rule = merged.pop()
            unit = start, max(end, unit[1]), max(rule, unit[2])
        merged.append(unit)
    return merged


def _replacements(text: str, ids: Ids, units: list[Unit], table: EntryTable) -> list[Replacement]:
    ends, numbers = table.ends(ids).data, ids.data
    # Each region is tokens first..stop, to be cut anew at `cuts`.
    regions: list[tuple[int, int, list[int]]] = []
    for start, end, rule in units:
        first = bisect_right(ends, start)
        stop = bisect_left(ends, end, first, min(first + end - start, len(ends))) + 1
        left, right = ends[first - 1] if first else 0, ends[stop - 1]
        head, tail = table.entries[numbers[first]], table.entries[numbers[stop - 1]]
        if stop - first == 1 and rule != ALONE:
            holds_it_well = not head.is_oov or (rule == ATTACHED and head.kind not in _NOT_WORDS)
            if holds_it_well or (left == start and right == end):
                continue
        if regions and first < regions[-1][1]:
            first, _, cuts = regions.pop()
            cuts.pop()
        else:
            cuts = [left]
        if start > cuts[-1] and (rule != ATTACHED or head.kind in _NOT_WORDS):
            cuts.append(start)
        if end < right and (rule != ATTACHED or tail.kind in _NOT_WORDS):
            cuts.append(end)
        cuts.append(right)
        regions.append((first, stop, cuts))
    return [
        (first, stop, [table.guess(text[start:end]) for start, end in pairwise(cuts)])
        for first, stop, cuts in regions
    ]
