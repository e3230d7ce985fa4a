"""Where a query meets the texts that the index has found for it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice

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
    read = reader.read(sentences)
    return list(map(bool, _by_text(_whole(read, read.letters.places_of(names)), read.bounds)))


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
    by_key = set(zip(starts.tolist(), ends.tolist(), strict=True))
    spans = _by_text(by_key, read.bounds)
    if query.keywords or not all(spans):
        named = set(read.letters.places_of(query.names)) - by_key
        is_same = query.parts == query.names
        held = named if is_same else set(read.letters.places_of(query.parts)) - by_key
        if named or held:
            both = _by_text(_whole(read, named), read.bounds), _by_text(held, read.bounds)
            for own, names, parts in zip(spans, *both, strict=True):
                own += names
                # Where the query's ともや was read as とも and や, all three letters are the match.
                starts_there = {start for start, _ in own}
                own += [span for span in parts if not starts_there or span[0] in starts_there]
    spans = list(map(_merged, spans))
    flat = np.fromiter(chain.from_iterable(chain(*spans)), np.int64)
    starts, ends = read.words.document.written(flat[::2].copy(), flat[1::2].copy())
    written = zip(starts.tolist(), ends.tolist(), strict=True)
    return (_merged(list(islice(written, len(own)))) for own in spans)


def _whole(read: IndexWords, spans: Iterable[Span]) -> list[Span]:
    """Return the `spans` that are whole words: 中国保険 has no 国保."""
    starts, ends = np.zeros((2, read.bounds[-1]), np.bool_)
    starts[read.keys.starts] = ends[read.edges] = ends[read.keys.ends] = True
    return [span for span in spans if starts[span[0]] and ends[span[1]]]


def _by_text(spans: Iterable[Span], bounds: list[int]) -> list[list[Span]]:
    """Return the spans inside each of the texts that start at `bounds`."""
    found: list[list[Span]] = [[] for _ in bounds[1:]]
    for span in spans:
        if span[1] < bounds[after := bisect_right(bounds, span[0])]:
            found[after - 1].append(span)
    return found


def _merged(spans: list[Span]) -> list[Span]:
    if len(spans) < 2:
        return spans
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
