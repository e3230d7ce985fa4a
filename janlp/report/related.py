"""What a reader who looks up a word means: every use that `kwic` finds, and its other spellings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise, tee
from typing import NamedTuple

import numpy as np

from janlp.document.document import Documents
from janlp.document.keys import kana_nouns
from janlp.document.spellings import kanji, other_spellings, word_key
from janlp.report.quotes import Passages
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.finding import Finder
from janlp.tasks.mining.sought import NOUNS, Sought, Target, sought_terms

# A rarer term has a total only if it is part of another word.
_ALWAYS_TOTALLED = 1000
_LONGEST_COMPOUND = 20


class Family(NamedTuple):
    """All the uses of a word, each as its text's position, its start and its end."""

    terms: list[int]
    """The terms of which every use is one, such as its compounds and its negation."""
    own: np.ndarray
    """Those of the word's own term, if not all that the table counts under it are found."""
    rest: np.ndarray


class Lookups:
    """The families that a report needs. Where its page holds every text, those are all of them.

    They are then found at once, while another process is still judging the texts.
    """

    def __init__(self, analysis: Analysis, documents: Documents, n_jobs: int | None) -> None:
        self._analysis, self._documents, self._n_jobs = analysis, documents, n_jobs
        self.passages = Passages(analysis)
        self._all: dict[str, Family] | None = None
        if self.passages.all_fit:
            self._all = self.families(range(len(analysis.terms)), None)

    def families(self, terms: Iterable[int], most_nouns: int | None) -> dict[str, Family]:
        """Return at least what `families` does."""
        if self._all is not None:
            return self._all
        finder = Finder(self._documents, self._analysis.analyzer, self._n_jobs)
        return families(self._analysis, finder, terms, most_nouns)


def families(
    analysis: Analysis, finder: Finder, numbers: Iterable[int], most_nouns: int | None
) -> dict[str, Family]:
    """Return the family of each of the terms `numbers` that is found more often than it is counted.

    The nouns that are only ever part of a term have one too. With `most_nouns`, only as many do,
    and only if they are as common as the term of that rank.

    >>> from janlp.tasks.mining.analysis import analyze
    >>> analysis = analyze(["京都", "東京都", "京都駅", "京都駅がない"])
    >>> documents = Documents(analysis.analyzer.documents(analysis))
    >>> found = families(analysis, Finder(documents, analysis.analyzer), [0], None)
    >>> [analysis.terms[found[word].terms].tolist() for word in ("京都", "駅")]
    [['京都', '京都駅', '京都駅_NEG'], ['京都駅', '京都駅_NEG']]
    """
    keys = list(analysis.numbers if analysis.key is word_key else map(word_key, analysis.terms))
    noun_uses = finder.nouns()
    own = {analysis.terms[n]: n for n in _likely_terms(analysis, keys, noun_uses, numbers)}
    terms, nouns = list(own), list(_other_nouns(analysis, keys, noun_uses, most_nouns))
    if not (terms or nouns):
        return {}
    sought = sought_terms(terms, analysis.analyzer)
    sought += [Sought(noun, [Target(noun, NOUNS, NOUNS)], []) for noun in nouns]
    found = finder.find(sought)
    uses = finder.places(np.concatenate(found, axis=1)).T
    owners = np.arange(len(found)).repeat([runs.shape[1] for runs in found])
    holders = _holders(analysis, uses, owners)
    pairs, which, counts = np.unique(
        owners << 32 | holders + 1, return_inverse=True, return_counts=True
    )
    held = (pairs & 0xFFFFFFFF) - 1
    is_whole = (held >= 0) & (counts == analysis.term_counts[held])
    is_left, everyone = ~is_whole[which], np.arange(len(found) + 1)
    term_bounds = pairwise((pairs[is_whole] >> 32).searchsorted(everyone).tolist())
    left_bounds = pairwise(owners[is_left].searchsorted(everyone).tolist())
    whole_terms, left, holders = held[is_whole].tolist(), uses[is_left], holders[is_left]
    firsts = owners.searchsorted(everyone).tolist()
    result = {}
    for word, first, (a, b), (c, d) in zip(
        terms + nouns, firsts, term_bounds, left_bounds, strict=False
    ):
        number = own.get(word, -2)
        inside = sorted(whole_terms[a:b], key=number.__ne__)
        if c == d and inside in ([], [number]):
            continue
        if word not in own:  # A key is not for showing.
            row, start, end = uses[first].tolist()
            written = analysis.texts[row][start:end]
            word = written if word_key(written) == word else word
        is_own = holders[c:d] == number
        result[word] = Family(inside, left[c:d][is_own], left[c:d][~is_own])
    return result


def _likely_terms(
    analysis: Analysis, keys: list[str], uses: dict[str, int], numbers: Iterable[int]
) -> list[int]:
    """Return those of the terms `numbers` that may be found more often than they are counted."""
    counts, chosen = analysis.term_counts.tolist(), sorted(numbers)
    pieces = _pieces({keys[n] for n in chosen if n >= _ALWAYS_TOTALLED} - uses.keys(), keys)
    return [
        n
        for n in chosen
        if n < _ALWAYS_TOTALLED or uses.get(keys[n], 0) > counts[n] or keys[n] in pieces
    ]


def _pieces(wanted: set[str], keys: list[str]) -> set[str]:
    """Return those of `wanted` that are part of a longer one of `keys`."""
    sizes = defaultdict(set)
    for piece in filter(None, wanted):
        sizes[piece[0]].add(len(piece))
    return wanted.intersection(
        head[start : start + size]
        for key in (keys if sizes else ())
        for head in [key[:_LONGEST_COMPOUND]]
        for start, first in enumerate(head)
        if first in sizes
        for size in sizes[first]
        if size < len(key)
    )


def _other_nouns(
    analysis: Analysis, keys: list[str], uses: dict[str, int], most: int | None
) -> Iterator[str]:
    """Yield the keys of the nouns that no term is, and that the analyzer would not drop."""
    if most == 0:
        return
    known, count = set(keys), 0
    least = analysis.term_counts[most - 1] if most and most <= len(keys) else 0
    common = sorted((key for key in uses if uses[key] >= least), key=lambda key: -uses[key])
    others = (key for key in common if key not in known and (len(key) > 1 or kanji(key)))
    nouns, copies = tee(key for key in others if word_key(key) == key)
    for noun, terms in zip(nouns, analysis.analyzer.analyze_batch(copies, n_jobs=1), strict=True):
        if terms:
            yield noun
            count += len(noun) > 1  # One kanji may prove to be only ever an affix.
            if count == most:
                return


def _holders(analysis: Analysis, uses: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return the term in which each use starts, or -1. Of a word's uses in one, only the first."""
    starts = analysis.rows.astype(np.int64) << 32 | analysis.starts
    order = starts.argsort(kind="stable")
    at = order[starts[order].searchsorted(uses[:, 0] << 32 | uses[:, 1], "right") - 1]
    is_held = (analysis.rows[at] == uses[:, 0]) & (analysis.starts[at] <= uses[:, 1])
    is_held &= uses[:, 1] < analysis.ends[at]
    is_held[1:] &= (at[1:] != at[:-1]) | (owners[1:] != owners[:-1])
    return np.where(is_held, analysis.ids[at], -1)


def spellings_of(word: str, synonyms: dict[str, list[str]]) -> list[str]:
    """Return what else a reader may type for `word`. `synonyms` are by their head's `word_key`."""
    key = word_key(word)
    return [key, *other_spellings(word), *_in_kana().get(key, ()), *synonyms.get(key, ())]


@cache
def _in_kana() -> dict[str, list[str]]:
    spelled = defaultdict(list)
    for kana, nouns in kana_nouns().items():
        for noun in nouns.split():
            spelled[word_key(noun)].append(kana)
    return dict(spelled)
