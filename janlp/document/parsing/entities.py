"""A block's entities: a user's words, the model's names and the rules' amounts, as one list."""

from typing import NamedTuple

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import Words
from janlp.document.parsing import names
from janlp.document.parsing.amounts import find_amounts
from janlp.document.parsing.declared import FAMILY_NAME, GIVEN_NAME, declared_labels
from janlp.engines.table import END_OF_TEXT

LABELS = (*names.LABELS, "DATE", "TIME", "MONEY", "PERCENT")
_NUMBERS = {label: number for number, label in enumerate(LABELS)}
_PERSON = _NUMBERS["PERSON"]
_DECLARABLE = (*LABELS, FAMILY_NAME, GIVEN_NAME)
_FAMILY, _GIVEN = len(LABELS), len(LABELS) + 1

Spans = Positions
"""Rows of starts, ends and labels, in the characters that `EntryTable.ends` counts. The spans are
in order, and do not overlap."""


class Entities(NamedTuple):
    """Entity i is `texts[rows[i]][starts[i]:ends[i]]`. They are in order, and do not overlap."""

    rows: Positions
    starts: Positions
    ends: Positions
    labels: Positions
    """Where `LABELS` has each one's."""


def find_entities(words: Words, places: Positions, found: names.Names) -> Entities:
    """`places` tells where the words that `found` counts are among `words`."""
    edges = words.edges()
    firsts, lasts = places.take(found.firsts), places.take(found.lasts)
    spans = np.array([edges.take(firsts), edges.take(lasts + 1), found.labels])
    text = words.document.segmentation.rewrite.text
    if amounts := [(a, b, _NUMBERS[label]) for a, b, label in find_amounts(text, edges)]:
        spans = _with_amounts(spans, np.array(amounts, np.int64).T, text)
    if (labels := declared_labels(words, _DECLARABLE)) is not None:
        at = (labels >= 0).nonzero()[0]
        declared = np.array([edges.take(at), edges.take(at + 1), labels.take(at)])
        spans = _overruled(spans, _whole_names(declared, spans, text))
    starts, ends, labels = spans
    rows = edges[:-1][words.ids == END_OF_TEXT].searchsorted(starts)
    return Entities(rows, *words.document.written(starts, ends), labels)


def _with_amounts(named: Spans, amounts: Spans, text: str) -> Spans:
    """An amount overrules a name, unless it is a part of it (2020年東京オリンピック), or is all
    of it and has no digit (明治, 五月)."""
    if not named.size:
        return amounts
    holders = _holders(amounts, named)
    is_kept = holders < 0
    for at in (~is_kept).nonzero()[0].tolist():
        start, end, _ = amounts[:, at].tolist()
        is_all = named[:2, holders[at]].tolist() == [start, end]
        is_kept[at] = is_all and any(map(str.isdigit, text[start:end]))
    return _overruled(named, amounts[:, is_kept])


def _whole_names(declared: Spans, others: Spans, text: str) -> Spans:
    """Widen each family or given name to the person's whole name, where the text has that."""
    if not (declared[2] >= _FAMILY).any():
        return declared
    whole: list[list[int]] = []
    previous = -1
    holders = _holders(declared, others).tolist()
    limits = [*declared[0, 1:].tolist(), len(text)]
    for (start, end, label), holder, limit in zip(
        declared.T.tolist(), holders, limits, strict=True
    ):
        done = whole[-1][1] if whole else 0
        if label >= _FAMILY and holder >= 0 and others[2, holder] == _PERSON:
            start, end = max(done, others.item(0, holder)), min(limit, others.item(1, holder))
        if (previous, label) == (_FAMILY, _GIVEN) and text[done:start] in ("", " ", "\u3000"):
            start = whole.pop()[0]
        whole.append([start, end, _PERSON if label >= _FAMILY else label])
        previous = label
    return np.array(whole, np.int64).T


def _holders(inner: Spans, outer: Spans) -> Positions:
    """Return which of `outer` holds the whole of each of `inner`, or -1."""
    at = outer[0].searchsorted(inner[0], "right") - 1
    return np.where(np.append(outer[1], 0).take(at) >= inner[1], at, -1)


def _overruled(weak: Spans, strong: Spans) -> Spans:
    """Return all of `strong`, and those of `weak` that overlap none of them."""
    is_clear = strong[1].searchsorted(weak[0], "right") == strong[0].searchsorted(weak[1])
    both = np.concatenate([weak[:, is_clear], strong], 1)
    return both.take(both[0].argsort(), 1)
