"""Where a query meets the texts that the index has found for it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from janlp.document.letters import Letters
from janlp.tasks.search.query import Query
from janlp.tasks.search.words import IndexAnalyzer, IndexWords

Span = tuple[int, int]


def holding(reader: IndexAnalyzer, parts: list[str], texts: list[str]) -> list[bool]:
    """Tell for each text whether it holds the letters of one of `parts`."""
    return list(map(bool, _sentences_with(reader, parts, texts)))


def naming(reader: IndexAnalyzer, names: list[str], texts: list[str]) -> list[bool]:
    """Like `holding`, but only whole words count. Only the sentences in question are read."""
    sentences = list(map("\n".join, _sentences_with(reader, names, texts)))
    if not any(sentences):
        return [False] * len(texts)
    return list(map(bool, _named(reader.read(sentences), names)))


def _sentences_with(reader: IndexAnalyzer, parts: list[str], texts: list[str]) -> list[list[str]]:
    texts = list(map(reader.analyzer.normalizer or str, texts))
    text, bounds = "。".join(texts) + "。", [0, *accumulate(len(own) + 1 for own in texts)]
    found = []
    for spans in _by_text(Letters(text).places_of(parts), bounds):
        around = [(text.rfind("。", 0, a) + 1, text.find("。", b) + 1) for a, b in spans]
        found.append([text[start:end] for start, end in _merged(around)])
    return found


def matched_spans(texts: list[str], query: Query) -> Iterator[list[Span]]:
    """Yield where each text has the query's words or their names, or else its letters."""
    read = query.reader.read(texts)
    found = read.have(query.marked)
    starts, ends = read.keys.starts[found], read.keys.ends[found]
    spans = _by_text(list(zip(starts.tolist(), ends.tolist(), strict=True)), read.bounds)
    if query.keywords or not all(spans):
        for own, named in zip(spans, _named(read, query.names), strict=True):
            own += named
        parts = _by_text(read.letters.places_of(query.parts), read.bounds)
        for own, held in zip(spans, parts, strict=True):
            # Where the query's ともや was read as とも and や, all three letters are the match.
            starts_there = {start for start, _ in own}
            own += [span for span in held if not starts_there or span[0] in starts_there]
    spans = list(map(_merged, spans))
    flat = np.array([span for own in spans for span in own], np.int64).reshape(-1, 2)
    starts, ends = read.words.document.written(flat[:, 0].copy(), flat[:, 1].copy())
    written = zip(starts.tolist(), ends.tolist(), strict=True)
    return (_merged([next(written) for _ in own]) for own in spans)


def _named(read: IndexWords, names: list[str]) -> list[list[Span]]:
    """Return where each text has one of `names` as whole words: 中国保険 has no 国保."""
    if spans := read.letters.places_of(names):
        starts, ends = np.zeros((2, read.bounds[-1]), np.bool_)
        starts[read.keys.starts] = ends[read.edges] = ends[read.keys.ends] = True
        spans = [span for span in spans if starts[span[0]] and ends[span[1]]]
    return _by_text(spans, read.bounds)


def _by_text(spans: list[Span], bounds: list[int]) -> list[list[Span]]:
    """Return the spans inside each of the texts that start at `bounds`."""
    found: list[list[Span]] = [[] for _ in bounds[1:]]
    for span in spans:
        if span[1] < bounds[after := bisect_right(bounds, span[0])]:
            found[after - 1].append(span)
    return found


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
