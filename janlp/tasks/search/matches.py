"""Where a query meets the texts that the index has found for it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from janlp.document.letters import letters, places_of
from janlp.tasks.search.query import Query
from janlp.tasks.search.words import IndexWords

Span = tuple[int, int]


def have_keywords(query: Query, texts: list[str]) -> Iterator[bool]:
    """Tell for each text whether it has every keyword, by its keys or under one of its names."""
    read = query.reader.read(texts)
    has_keys = [set(own.split()) for own in read.counted()]
    answers = []
    for each in query.keywords:
        found = _named(read, each.names) if each.is_read else _held(read, each.names)
        # Beside other keywords, it may be this one that a text has as it was typed.
        may_be_exact = len(query.keywords) > 1
        answers.append(
            [
                bool(spans) or (may_be_exact and each.is_among(keys))
                for spans, keys in zip(found, has_keys, strict=True)
            ]
        )
    return map(all, zip(*answers, strict=True))


def have_a_name(query: Query, texts: list[str]) -> Iterator[bool]:
    return map(bool, _named(query.reader.read(texts), query.names))


def hold_letters(query: Query, texts: list[str]) -> Iterator[bool]:
    normalize = query.reader.analyzer.normalizer or str
    return (any(part in own for part in query.parts) for own in map(letters, map(normalize, texts)))


def matched_spans(texts: list[str], query: Query) -> Iterator[list[Span]]:
    """Yield where each text has the query's words or their names, or else its letters."""
    read = query.reader.read(texts)
    keys, found = read.keys, read.have([*query.keys, *query.others, *query.fragments])
    starts, ends = keys.starts[found], keys.ends[found]
    spans: list[list[Span]] = [[] for _ in texts]
    for row, start, end in zip(
        read.rows(starts).tolist(), starts.tolist(), ends.tolist(), strict=True
    ):
        spans[row].append((start, end))
    if query.keywords or not all(spans):
        for own, named in zip(spans, _named(read, query.names), strict=True):
            own += named
        for own, held in zip(spans, _held(read, query.parts), strict=True):
            # Where the query's ともや was read as とも and や, all three letters are the match.
            starts_there = {start for start, _ in own}
            own += [span for span in held if not starts_there or span[0] in starts_there]
    spans = list(map(_merged, spans))
    flat = np.array([span for own in spans for span in own], np.int64).reshape(-1, 2)
    starts, ends = read.words.document.written(flat[:, 0].copy(), flat[:, 1].copy())
    written = zip(starts.tolist(), ends.tolist(), strict=True)
    return (_merged([next(written) for _ in own]) for own in spans)


def _held(read: IndexWords, wanted: list[str]) -> list[list[Span]]:
    """Return where each text holds the letters of one of `wanted`."""
    return [
        [
            (first + start, first + end)
            for start, end in places_of(wanted, read.text[first : stop - 1])
        ]
        for first, stop in pairwise(read.bounds)
    ]


def _named(read: IndexWords, names: list[str]) -> list[list[Span]]:
    """Like `_held`, but only whole words count: 中国保険 has no 国保."""
    held = _held(read, names)
    if not any(held):
        return held
    starts = set(read.keys.starts.tolist())
    ends = {*read.edges.tolist(), *read.keys.ends.tolist()}
    return [[span for span in own if span[0] in starts and span[1] in ends] for own in held]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
