"""Dates, times, money and percentages, by the rules of data/grammar/amounts.txt."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Positions
from janlp.document.grammar import grammar
from janlp.text.code_points import code_points

# The normalizer may be off. These keep a text's length.
_USUAL = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_USUAL |= dict(zip(map(ord, "\u3000￥￡〜−–"), map(ord, " ¥£~--"), strict=True))
_UNUSUAL = re.compile("[！-～\u3000￥￡〜−–]+")
_SLOTS, _MIXER = 1 << 16, 251


def find_amounts(text: str, edges: Positions) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and label of each. `edges` are where words start, and the text's end.

    >>> list(find_amounts("明日香は3時", np.array([0, 3, 4, 5, 6])))
    [(4, 6, 'TIME')]
    """
    text = _UNUSUAL.sub(lambda run: run[0].translate(_USUAL), text)
    codes, starts = code_points(text + "\n"), edges[:-1]
    alone, paired, signs = _openers()
    # IPADIC makes one word of the marks in (¥500).
    starts = starts - signs.take(codes.take(starts - 1), mode="clip")
    firsts = codes.take(starts)
    pairs = firsts * _MIXER + codes[1:].take(starts)
    likely = starts[alone.take(firsts, mode="clip") | paired.take(pairs & _SLOTS - 1)].tolist()
    if not likely:
        return
    rules, bounds, done = grammar("amounts"), edges.data, 0
    match = rules.amount.match
    for start in likely:
        found = match(text, start) if start >= done else None
        while found and (end := found.end()) > start:
            after = bisect_left(bounds, end)
            if bounds[after] == end or rules.tail.match(text, end, bounds[after]):
                yield start, (done := end), found.lastgroup.upper()
                break
            # It took a part of a word, as 来年春 does of 来年春日部へ.
            found = match(text, start, bounds[after - 1])


@cache
def _openers() -> NDArray[np.bool_]:
    """Flag the characters that may open an amount, the hashes of pairs that may, and the signs."""
    lists, flags = grammar("amounts").lists, np.zeros((3, _SLOTS), np.bool_)
    for name in lists["OPENERS"]:
        for word in lists.get(name, [name]):
            if len(word) == 1:
                flags[0, ord(word)] = True
            else:
                flags[1, (ord(word[0]) * _MIXER + ord(word[1])) % _SLOTS] = True
    flags[2, [ord(sign) for sign in lists["CURRENCY_SIGNS"] if len(sign) == 1]] = True
    return flags
