"""The TF-IDF vectors that `TextIndex` compares.

A term also counts as its synonym groups and its characters, so that 値段 meets 価格, and 男性
meets 男の人. The weights were chosen on JSTS's training split and on finding articles by title.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import count, repeat
from math import hypot
from typing import NamedTuple

import numpy as np
from scipy import sparse

from janlp.engines import tags
from janlp.engines.sudachi.synonym_groups import synonym_groups
from janlp.features.arguments import own_analyzer
from janlp.features.unit_vectors import unit_rows
from janlp.features.weighting import idf
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import Corpus, analyze_corpus
from janlp.terms.marks import unmarked
from janlp.terms.word_lists import built_in_stop_words
from janlp.text.characters import KATAKANA
from janlp.text.words import unify_word

# A feature's name is one of these letters, followed by what it stands for.
_MEANING, _CHARACTER, _PAIR = "mcp"
# A word's letter tells whether it has synonym groups, and whether it has telling characters.
_WORD = {(True, True): "w", (False, True): "x", (True, False): "y", (False, False): "z"}
# Each letter's weight, and the power of its rarity. A rare word is often a chance choice among
# synonyms, so its rarity counts for less. A word takes on the weight of the features that it lacks.
_KINDS = {_MEANING: (0.7, 0.5), _CHARACTER: (1.0, 1.0), _PAIR: (0.4, 1.0)} | {
    letter: (hypot(0.2, 0 if has_groups else 0.7, 0 if has_characters else 1.0), 0.5)
    for (has_groups, has_characters), letter in _WORD.items()
}
_WEIGHTS, _POWERS = np.array([_KINDS.get(chr(code), (0, 0)) for code in range(128)]).T
_REMEMBERED_TERMS = 20_000
_NEGATED = "\0"
_TELLING_CHARACTER = re.compile(r"[^\W\0-\u309f]")
_KATAKANA_PAIR = re.compile(f"(?=([{KATAKANA}ー]{{2}}))")

_FUNCTION_WORD_WEIGHT = 0.3
_SUBJECT_WEIGHT = 1.7
_CLASS_WEIGHTS = {
    tags.NOUN + tags.PROPER_NOUN + tags.ADVERB: 1.0,
    tags.VERB + tags.ADJECTIVE + tags.ADJECTIVAL_NOUN: 1.3,
    tags.NUMERAL: 1.5,
    tags.PREFIX + tags.NOUN_SUFFIX: 0.5,
}
_BY_CLASS = np.full(256, _FUNCTION_WORD_WEIGHT, np.float32)
for _classes, _weight in _CLASS_WEIGHTS.items():
    _BY_CLASS[list(_classes.encode())] = _weight


class Query(NamedTuple):
    columns: np.ndarray
    values: np.ndarray
    are_words: np.ndarray
    """Which columns are content words or their synonyms, and no particles or parts of words."""


class LikenessVectors:
    """Turns texts into unit vectors.

    A feature that `fit_transform` never saw gets a column past the known ones, and the weight of
    the rarest. Dropping it instead would make a text look like any other with which it shares
    its one known word.
    """

    def __init__(self, analyzer: Analyzer | None, n_jobs: int | None) -> None:
        self._analyzer = own_analyzer(analyzer, _with_negation)
        if not self._analyzer.negation:  # A negated word still meets the plain one, by half.
            self._analyzer.set_params(negation=True)
        self._keeps_marks = analyzer is None
        self._n_jobs = n_jobs

    def fit_transform(self, texts: list[str]) -> sparse.csr_matrix:
        amounts, self._columns = self._amounts(texts)
        self._text_count = len(texts)
        self._text_counts = np.append(amounts.getnnz(axis=0), 0)  # The last is for the unseen.
        return _weighted(amounts, self._weights(self._columns, slice(-1)))

    def transform(self, texts: list[str]) -> sparse.csr_matrix:
        amounts, names = self._amounts(texts)
        known, columns = len(self._columns), self._find(names)
        own = _weighted(amounts, self._weights(names, columns))
        columns = np.where(columns < 0, known + np.arange(len(names)), columns)
        shape = len(texts), known + len(names)
        return sparse.csr_matrix((own.data, columns[own.indices], own.indptr), shape)

    def query(self, text: str) -> Query:
        """Return the known part of `transform([text])`, with no matrix made."""
        block = self._analyzer.block([text], places=True)
        terms = next(block.lists())
        ids = np.arange(len(terms), dtype=np.int32)
        uses = _use_weights(Corpus(terms, ids, block.bounds, block.places))
        amounts: dict[str, float] = defaultdict(float)
        words = set()
        for term, use in [*zip(terms, uses.tolist(), strict=True)] or self._marks(text):
            for name, share in zip(*_features(term), strict=True):
                amounts[name] += use * share
                if use >= 1 and name[0] not in (_CHARACTER, _PAIR):
                    words.add(name)
        columns = self._find(amounts)
        values = _damped(np.array([*amounts.values()])) * self._weights(amounts, columns)
        known = columns >= 0
        values = (values[known] / np.sqrt(values @ values)).astype(np.float32)
        return Query(
            columns[known], values, np.array([name in words for name in amounts], bool)[known]
        )

    def _amounts(self, texts: list[str]) -> tuple[sparse.csr_matrix, dict[str, int]]:
        """Return these texts by their own features, and the column of each feature."""
        by_term, terms = self._by_term(texts)
        names: dict[str, int] = defaultdict(count().__next__)
        columns, shares, bounds = array("i"), array("f"), [0]
        for own_names, own_shares in map(_features, terms):
            columns.extend(map(names.__getitem__, own_names))
            shares.extend(own_shares)
            bounds.append(len(columns))
        by_feature = sparse.csr_matrix((shares, columns, bounds), (len(terms), len(names)))
        return by_term @ by_feature, dict(names)

    def _by_term(self, texts: list[str]) -> tuple[sparse.csr_matrix, list[str]]:
        corpus = analyze_corpus(self._analyzer, texts, n_jobs=self._n_jobs, places=True)
        terms, ids, bounds, uses = corpus.terms, corpus.ids, corpus.bounds, _use_weights(corpus)
        wordless = (bounds[:-1] == bounds[1:]).nonzero()[0].tolist()
        if marks := {row: mark for row in wordless for mark, _ in self._marks(texts[row])}:
            rows = list(marks)
            ids = np.insert(ids, bounds[rows], len(terms) + np.arange(len(rows)))
            uses = np.insert(uses, bounds[rows], 1)
            bounds = bounds + np.searchsorted(rows, np.arange(len(bounds)))
            terms = [*terms, *marks.values()]
        return sparse.csr_matrix((uses, ids, bounds), (len(texts), len(terms))), terms

    def _marks(self, text: str) -> list[tuple[str, float]]:
        """Make a text of punctuation alone a term of its own, so that it equals its copies."""
        return [(unify_word(text.strip()), 1.0)] if self._keeps_marks and text.strip() else []

    def _find(self, names: Collection[str]) -> np.ndarray:
        return np.fromiter(map(self._columns.get, names, repeat(-1)), np.intp, len(names))

    def _weights(self, names: Collection[str], columns: np.ndarray | slice) -> np.ndarray:
        kinds = np.frombuffer("".join([name[0] for name in names]).encode(), np.uint8)
        rarity = idf(self._text_counts[columns], self._text_count) / 5
        return (rarity ** _POWERS.take(kinds) * _WEIGHTS.take(kinds)).astype(np.float32)


def _with_negation() -> Analyzer:
    return Analyzer.for_matching(negation=True)


@cache
def _function_words() -> frozenset[str]:
    return frozenset(built_in_stop_words(["japanese"]))


def _use_weights(corpus: Corpus) -> np.ndarray:
    assert corpus.places is not None
    function_words = _function_words()
    is_function_word = np.array([term in function_words for term in corpus.terms], bool)
    weights = _BY_CLASS[corpus.places.kinds]
    weights[is_function_word[corpus.ids]] = _FUNCTION_WORD_WEIGHT
    follows_subject = np.array([term in ("が", "は") for term in corpus.terms], bool)[corpus.ids]
    follows_subject[corpus.bounds[corpus.bounds < len(weights)]] = False
    weights[:-1][follows_subject[1:]] *= _SUBJECT_WEIGHT
    return weights


@lru_cache(_REMEMBERED_TERMS)
def _features(term: str) -> tuple[list[str], list[float]]:
    """Return the names of a term's features, and its share in each."""
    word, is_negated = unmarked(term)
    if is_negated:
        # Still about the same thing, but mostly a different statement.
        names, shares = _features(word)
        return names + [name + _NEGATED for name in names], [each / 2 for each in shares] + shares
    # Hiragana, Latin letters and digits mean nothing one by one.
    groups, characters = synonym_groups(term), _TELLING_CHARACTER.findall(term)
    names = [_WORD[bool(groups), bool(characters)] + term]
    if characters:
        names += [_CHARACTER + character for character in characters]
        names += [_PAIR + pair for pair in _KATAKANA_PAIR.findall(term)]
    shares = [1.0] * len(names)
    if groups:
        names += [f"{_MEANING}{group}" for group in groups]
        shares += [len(groups) ** -0.5] * len(groups)
    return names, shares


def _weighted(amounts: sparse.csr_matrix, weights: np.ndarray) -> sparse.csr_matrix:
    amounts.data = _damped(amounts.data) * weights[amounts.indices]
    return unit_rows(amounts)


def _damped(amounts: np.ndarray) -> np.ndarray:
    return np.minimum(amounts, 1) + np.log(np.maximum(amounts, 1)) / 2
