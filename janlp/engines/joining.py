"""The pass after every engine that makes one entry of what belongs together."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from janlp.engines import tags
from janlp.engines.scanning import ALONE, ATTACHED, Unit
from janlp.engines.table import EntryTable, Ids, Replacement, splice

_NOT_WORDS = (tags.SYMBOL, tags.PUNCTUATION, tags.SPACE)
_STRANDED_SUFFIX = (tags.SPACE + tags.NOUN_SUFFIX).encode()


def join_units(text: str, ids: Ids, units: list[Unit], table: EntryTable) -> Ids:
    """Move token boundaries so that none falls inside a unit."""
    return splice(ids, _replacements(text, ids, _without_overlaps(units), table))


def free_stranded_suffixes(ids: Ids, table: EntryTable) -> Ids:
    """Make a noun of a suffix that follows a space: MeCab looks past the space in 猫 犬."""
    kinds = table.kinds(ids)
    at = kinds.find(_STRANDED_SUFFIX)
    while at >= 0:
        suffix = table.entries[ids[at + 1]]
        follows_number = at and kinds[at - 1] == ord(tags.NUMERAL)
        # A suffix in kana, as in 田中 さん, is no word by itself.
        if not follows_number and suffix.surface >= "\u4e00":
            noun = suffix._replace(pos=table.tag_set.noun, kind=tags.NOUN)
            ids[at + 1] = table.intern(noun)
        at = kinds.find(_STRANDED_SUFFIX, at + 2)
    return ids


def _without_overlaps(units: list[Unit]) -> list[Unit]:
    merged: list[Unit] = []
    for unit in sorted(units):
        if merged and unit[0] < merged[-1][1]:
            start, end, rule = merged.pop()
            unit = start, max(end, unit[1]), max(rule, unit[2])
        merged.append(unit)
    return merged


def _replacements(
    text: str, ids: Ids, units: list[Unit], table: EntryTable
) -> Iterator[Replacement]:
    edges = np.concatenate([[0], table.ends(ids)])
    firsts = edges.searchsorted([unit[0] for unit in units], "right") - 1
    stops = edges.searchsorted([unit[1] for unit in units], "left")
    columns = firsts, stops, edges[firsts], edges[stops], ids[firsts], ids[stops - 1]

    # Each region is tokens first..stop, to be cut anew at `cuts`.
    regions: list[tuple[int, int, list[int]]] = []
    for (start, end, rule), first, stop, left, right, first_id, last_id in zip(
        units, *(column.tolist() for column in columns), strict=True
    ):
        head, tail = table.entries[first_id], table.entries[last_id]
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
    for first, stop, cuts in regions:
        yield first, stop, [table.guess(text[start:end]) for start, end in pairwise(cuts)]
