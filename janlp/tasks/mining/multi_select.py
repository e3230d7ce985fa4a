"""Telling a column of multi-select answers from one whose choices hold a comma.

>>> split_choices(["温泉, 食事", "温泉", "食事", ""])
[['温泉', '食事'], ['温泉'], ['食事'], []]
>>> split_choices(["はい、満足です", "はい、まあまあです", "いいえ"]) is None
True
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any
from unicodedata import normalize

# What stands in brackets is of one choice, and so is the comma of 1,000円.
_WHOLE = r"[(（「『【\[][^(（「『【\[)）」』】\]]*[)）」』】\]]|(?<=\d)[,，](?=\d{3}(?!\d))"
# The marks of forms come first, since a choice between them may hold one that people type.
_MARKS = [re.compile(f"{_WHOLE}|({mark})") for mark in (r"[\r\n]+", "[;；]", ", ", "[,，、､]")]
_SEMICOLON, _TYPED = _MARKS[1], _MARKS[3]
# Fewer of a piece's uses than this may be what someone wrote under "other".
_LEAST_SHARE = 0.02

_Pieces = dict[str, list[str]]


def split_choices(cells: Sequence[str], *, always: bool = False) -> list[list[str]] | None:
    """Return the choices in each cell, or None if each cell seems to be one choice.

    `always` splits at every mark, whatever the column looks like.
    """
    uses = Counter(cells)
    choices = _as_lists(uses)
    if choices is None:
        choices = whole = {cell: [cell.strip()] * bool(cell.strip()) for cell in uses}
        marks = [mark for mark in _MARKS if any(map(mark.search, uses))]
        # One mark's pieces can be the evidence for another's.
        for mark in marks + marks[:-1]:
            units = _count(choices, uses, lambda own: own)
            if pieces := _split(units, mark, always):
                choices = {
                    cell: [piece for unit in own for piece in pieces[unit]]
                    for cell, own in choices.items()
                }
        if choices == whole:
            return None
    return [choices[cell] for cell in cells]


def shares_pieces(cells: Iterable[str]) -> bool:
    """Tell whether different cells have a piece in common, as multi-select answers would."""
    distinct = list({cell.strip() for cell in cells})
    pieces = list(chain.from_iterable(map(set, split_choices(distinct, always=True) or ())))
    return len(set(pieces)) < len(pieces)


def _as_lists(cells: Iterable[str]) -> _Pieces | None:
    """Read lists as JSON Lines and Parquet have them, and as pandas writes them to CSV."""
    lists = {}
    for cell in cells:
        if cell and not (cell.startswith(("['", '["')) or re.fullmatch(r"\[([\d, ]*)\]", cell)):
            return None
        try:
            lists[cell] = [str(choice) for choice in ast.literal_eval(cell or "[]")]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    return lists if any(lists.values()) else None


def _split(units: Counter[str], mark: re.Pattern[str], always: bool) -> _Pieces | None:
    """Return the pieces of each of `units`, which has their uses, if `mark` separates choices."""
    pieces = {unit: _cut(unit, mark) for unit in units}
    # Microsoft Forms ends every answer with its mark.
    if always or (mark is _SEMICOLON and all(unit.endswith(";") for unit in units)):
        return pieces
    if mark is _TYPED:
        pieces = _without_false_cuts(pieces, units)
    return pieces if _are_choices(pieces, units) else None


def _cut(unit: str, mark: re.Pattern[str]) -> list[str]:
    cuts = chain.from_iterable(hit.span() for hit in mark.finditer(unit) if hit[1])
    edges = [0, *cuts, len(unit)]
    pieces = (unit[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return list(filter(None, pieces))


def _without_false_cuts(pieces: _Pieces, uses: Counter[str]) -> _Pieces:
    """Join again what never comes apart, as 会社員、公務員 does not if it is one choice."""
    singles, pairs = _count(pieces, uses, lambda own: own), _count(pieces, uses, pairwise)
    joined: _Pieces = {}
    for unit, own in pieces.items():
        joined[unit], start, end = [], 0, 0
        for place, piece in enumerate(own):
            before, at = own[place - 1], unit.index(piece, end)
            if place and 1 < pairs[before, piece] == singles[before] == singles[piece]:
                joined[unit].pop()
            else:
                start = at
            end = at + len(piece)
            joined[unit].append(unit[start:end])
    return joined


def _are_choices(pieces: _Pieces, uses: Counter[str]) -> bool:
    """Tell whether most cells of several pieces have two that occur alone, or one that moves.

    The はい of はい、とても may occur alone, but とても does not, and each keeps its place.
    """
    pieces = {unit: [normalize("NFKC", each) for each in own] for unit, own in pieces.items()}
    several = {unit: own for unit, own in pieces.items() if len(own) > 1}
    total = _count(pieces, uses, lambda own: own)

    def found(among: _Pieces, part: slice) -> set[str]:
        counts = _count(among, uses, itemgetter(part))
        return {piece for piece, count in counts.items() if count > _LEAST_SHARE * total[piece]}

    alone = found({unit: pieces[unit] for unit in pieces.keys() - several.keys()}, slice(None))
    moving = found(several, slice(1)) & found(several, slice(1, None))
    moving |= found(several, slice(-1, None)) & found(several, slice(-1))
    lists = (unit for unit, own in several.items() if moving & {*own} or len(alone & {*own}) > 1)
    return 2 * sum(uses[unit] for unit in lists) >= sum(uses[unit] for unit in several) > 0


def _count(
    pieces: _Pieces, uses: Counter[str], take: Callable[[list[str]], Iterable[Any]]
) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for unit, own in pieces.items():
        for each in take(own):
            counts[each] += uses[unit]
    return counts
