"""Putting texts in order: by BM25 in tiers, and by meaning. The weights were chosen on JaQuAD's
training questions.

Each tier comes before the next, whatever BM25 says:

1. texts with all of the query's keywords, each in one piece;
2. texts that have them all, but some under another name;
3. texts with any of its words;
4. texts with another name for any of them;
5. texts that only hold its letters.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, islice
from math import log, sqrt
from typing import Any

import numpy as np

from janlp.features.ranking import best
from janlp.tasks.search.layout import PAIRS, WORDS, schema, tantivy
from janlp.tasks.search.matches import holding, naming
from janlp.tasks.search.query import Keyword, Query, pairs_of
from janlp.tasks.search.store import Snapshot

Hit = tuple[float, Any]
"""A score, and the text's address in its snapshot."""
_Check = Callable[[list[Hit]], list[Hit]]
"""Keeps the hits that belong in a tier."""

_PAIR_WEIGHT = 0.35
# Commoner pairs hardly change the order, and would take most of the time.
_COMMON = 10  # times the root of the number of texts
_JUST_BELOW = 0.99
_MOST_FALSE_HITS, _CHECKED_TOGETHER = 200, 16
_ENCODER_SHARE = 0.25
_CANDIDATES = 100
_DEEPER = 4  # times as many pieces, until enough texts are among them

_Query, _SHOULD, _MUST = tantivy.Query, tantivy.Occur.Should, tantivy.Occur.Must


def few_of_each(
    snapshot: Snapshot, rank: Callable[[int], list[Hit]], k: int, per_id: int
) -> list[Hit]:
    """Return the best `k` of what `rank` gives, with at most `per_id` pieces of one text."""
    depth = k
    while True:
        hits, seen, kept = rank(depth := min(depth * _DEEPER, snapshot.pieces)), Counter[int](), []
        for hit, owner in zip(hits, snapshot.owners([at for _, at in hits]), strict=True):
            seen[owner] += 1
            if seen[owner] <= per_id:
                kept.append(hit)
        if len(kept) >= k or len(hits) < depth or depth == snapshot.pieces:
            return kept[:k]


def by_words(snapshot: Snapshot, query: Query, only: Any, k: int) -> list[Hit]:
    """Return the best `k` records, of those that match the query `only` if there is one."""
    hits: list[Hit] = []
    for tier, checks in _tiers(snapshot, query, only, k):
        if seen := set(map(_place, hits)):
            tier = [hit for hit in tier if _place(hit) not in seen]
        new = list(islice(_checked(tier, checks), k - len(hits))) if checks else tier
        if hits and new:
            scale = min(1.0, _JUST_BELOW * hits[-1][0] / new[0][0])
            new = [(score * scale, at) for score, at in new]
        hits += new
        if len(hits) >= k:
            break
    return hits[:k]


def _place(hit: Hit) -> tuple[int, int]:
    return hit[1].segment_ord, hit[1].doc


def _checked(hits: list[Hit], checks: list[_Check]) -> Iterator[Hit]:
    """A text may have all the pairs of a name, but in different places."""
    for first in range(0, len(hits), _CHECKED_TOGETHER):
        few = hits[first : first + _CHECKED_TOGETHER]
        for check in checks:
            few = few and check(few)
        yield from few


def _tiers(
    snapshot: Snapshot, query: Query, only: Any, k: int
) -> Iterator[tuple[list[Hit], list[_Check]]]:
    """Yield each tier's candidates, and the tests that they must pass."""
    searcher, more = snapshot.searcher, k + _MOST_FALSE_HITS

    def top(required: Any, optional: list[Any], count: int) -> list[Hit]:
        if only is not None:
            required = _all([required, only])
        if optional:
            clauses = [(_MUST, required), *[(_SHOULD, each) for each in optional]]
            required = _Query.boolean_query(clauses)
        return searcher.search(required, count, False).hits

    def passing(test: Any, wanted: list[str], hits: list[Hit], sure: Iterable[Hit] = ()) -> Any:
        passed = set(map(_place, sure))
        if unsure := [hit for hit in hits if _place(hit) not in passed]:
            texts = [snapshot.record(at).searched for _, at in unsure]
            passed.update(map(_place, compress(unsure, test(query.reader, wanted, texts))))
        return [hit for hit in hits if _place(hit) in passed]

    common = _COMMON * sqrt(snapshot.pieces)
    pairs = [
        _Query.boost_query(_term(PAIRS, pair), _PAIR_WEIGHT)
        for pair in query.pairs
        if 0 < searcher.doc_freq(PAIRS, pair) <= common
    ]
    if keywords := query.keywords:
        exact = list(map(_with_keyword, keywords))
        yield top(_all(exact), pairs, k), []
        named = _all(
            _any([own, *map(_with_letters, keyword.names)])
            for own, keyword in zip(exact, keywords, strict=True)
        )
        if found := top(named.and_must_not_match(_all(exact)), [], more):
            checks: list[_Check] = []
            for own, keyword in zip(exact, keywords, strict=True):
                # Beside other keywords, it may be this one that a text has as it was typed.
                with_own = _all([named, _Query.const_score_query(own, 0)])
                sure = top(with_own.and_must_not_match(_all(exact)), [], more) if exact[1:] else []
                test = naming if keyword.is_read else holding
                checks.append(partial(passing, test, keyword.names, sure=sure))
            yield found, checks
    words = [_term(WORDS, key) for key in query.keys]
    words += [_term(WORDS, key) for key in query.others if searcher.doc_freq(WORDS, key)]
    groups = [_Query.const_score_query(_with(WORDS, group), 0) for group in query.groups]
    fragments = [_term(WORDS, key) for key in query.fragments]
    yield top(_any(words + groups), pairs + fragments, k), []
    if len(keywords) != 1 or query.names != keywords[0].names:
        found = top(_any(map(_with_letters, query.names)), [], more)
        yield found, [partial(passing, naming, query.names)]
    found = top(_any(map(_with_letters, query.parts)), [], more)
    yield found, [partial(passing, holding, query.parts)]


def _with_keyword(keyword: Keyword) -> Any:
    ways = [_term(WORDS, key) for key in keyword.wholes]
    if keyword.keys:
        seams = [_any([_term(PAIRS, pair) for pair in seam]) for seam in keyword.seams]
        words = [_term(WORDS, key) for key in keyword.keys]
        ways.append(_all([*words, *(_Query.const_score_query(seam, 0) for seam in seams)]))
    return _any(ways)


def _term(field: str, term: str) -> Any:
    return _Query.term_query(schema(), field, term, "freq")


def _with(field: str, terms: list[str]) -> Any:
    return _all([_term(field, term) for term in terms])


def _joined(occur: Any, queries: Iterable[Any]) -> Any:
    clauses = [(occur, query) for query in queries]
    return clauses[0][1] if len(clauses) == 1 else _Query.boolean_query(clauses)


_all, _any = partial(_joined, _MUST), partial(_joined, _SHOULD)


def _with_letters(part: str) -> Any:
    if len(part) > 1:
        return _with(PAIRS, pairs_of([part]))
    return _Query.regex_query(schema(), PAIRS, rf"\x{{{ord(part):x}}}(?s:.)")


class Meanings:
    """The vectors of a snapshot's texts. Those that `earlier` holds are not read again."""

    def __init__(self, snapshot: Snapshot, earlier: "Meanings | None") -> None:
        self.snapshot = snapshot
        self._addresses = snapshot.addresses()
        serials = snapshot.serials(self._addresses)
        self._rows = {serial: row for row, serial in enumerate(serials)}
        known = earlier._rows if earlier and earlier.snapshot.source is snapshot.source else {}
        self._vectors: np.ndarray = np.array(
            [
                earlier._vectors[known[serial]]
                if earlier and serial in known
                else np.frombuffer(snapshot.record(at).vector, "<f4")
                for serial, at in zip(serials, self._addresses, strict=True)
            ]
        )

    def mixed(self, query: Query, vector: np.ndarray, only: Any, k: int) -> list[Hit]:
        """Return the best `k` texts by their words and their likeness to `vector` together."""
        snapshot = self.snapshot
        scores = _ENCODER_SHARE * np.maximum(self._vectors @ vector, 0)
        if only is not None:
            is_allowed = np.zeros(len(scores), np.bool_)
            is_allowed[self._rows_of(snapshot.addresses(only))] = True
            scores *= is_allowed
        if hits := by_words(snapshot, query, only, max(k, _CANDIDATES)):
            rows = self._rows_of([at for _, at in hits])
            # Against what a text with every word would score, so that where the texts have little
            # of the query's wording, its meaning leads.
            full = max(hits[0][0], _score_of_every_word(snapshot, query))
            scores[rows] += np.array([score for score, _ in hits]) * (1 - _ENCODER_SHARE) / full
        found = scores.nonzero()[0]
        return [(float(scores[row]), self._addresses[row]) for row in found[best(scores[found], k)]]

    def _rows_of(self, addresses: list[Any]) -> list[int]:
        return [self._rows[serial] for serial in self.snapshot.serials(addresses)]


def _score_of_every_word(snapshot: Snapshot, query: Query) -> float:
    def rarity(field: str, term: str) -> float:
        count = min(snapshot.searcher.doc_freq(field, term), snapshot.pieces)
        return log(1 + (snapshot.pieces - count + 0.5) / (count + 0.5))

    words = sum(rarity(WORDS, key) for key in query.keys + query.fragments)
    pairs = sum(rarity(PAIRS, pair) for pair in query.pairs)
    return words + _PAIR_WEIGHT * pairs
