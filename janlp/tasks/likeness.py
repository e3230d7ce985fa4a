"""The TF-IDF vectors that `TextIndex` compares.

A term also counts as its synonym groups and its characters, so that 値段 meets 価格, and 男性
meets 男の人. The weights were chosen on JSTS's training split and on finding articles by title.
"""

import re
from collections.abc import Iterator
from copy import copy
from functools import cache
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from janlp.engines import tags
from janlp.engines.synonym_groups import synonym_groups
from janlp.tasks.unit_vectors import unit_rows
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import Corpus, analyze_corpus
from janlp.terms.negation import SUFFIX
from janlp.terms.word_lists import built_in_lines
from janlp.text.characters import KATAKANA
from janlp.text.words import unify_word

# A feature's name is one of these letters, followed by what it stands for.
_TERM, _MEANING, _WHOLE, _CHARACTER, _PAIR = "tmwcp"
_WEIGHTS = {_TERM: 0.2, _MEANING: 0.7, _WHOLE: 1.0, _CHARACTER: 1.0, _PAIR: 0.4}
_NEGATED = "\0"
_TELLING_CHARACTER = re.compile(r"[^\W\0-\u309f]")
_KATAKANA_RUN = re.compile(f"[{KATAKANA}ー]+")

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


class LikenessVectors:
    """Turns texts into unit vectors.

    A feature that `fit_transform` never saw gets a column past the known ones, and the weight of
    the rarest. Dropping it instead would make a text look like any other with which it shares
    its one known word.
    """

    def __init__(self, analyzer: Analyzer | None, n_jobs: int | None) -> None:
        self._analyzer = copy(analyzer) or default_analyzer()
        self._keeps_marks = analyzer is None
        self._n_jobs = n_jobs

    def fit_transform(self, texts: list[str]) -> sparse.csr_matrix:
        amounts, self._columns = self._amounts(texts)
        self._text_count = len(texts)
        self._text_counts = np.bincount(amounts.indices, minlength=len(self._columns))
        return _weighted(amounts, self._weights(self._columns, self._text_counts))

    def transform(self, texts: list[str]) -> sparse.csr_matrix:
        amounts, names = self._amounts(texts)
        known = len(self._columns)
        columns = np.array([self._columns.get(name, known + n) for name, n in names.items()], int)
        text_counts = np.zeros(len(names))
        text_counts[columns < known] = self._text_counts[columns[columns < known]]
        own = _weighted(amounts, self._weights(names, text_counts))
        shape = len(texts), known + len(names)
        return sparse.csr_matrix((own.data, columns[own.indices], own.indptr), shape)

    def _amounts(self, texts: list[str]) -> tuple[sparse.csr_matrix, dict[str, int]]:
        """Return these texts by their own features, and the column of each feature."""
        corpus = analyze_corpus(self._analyzer, texts, n_jobs=self._n_jobs, places=True)
        terms, uses = corpus.terms, _use_weights(corpus)
        by_term = sparse.csr_matrix((uses, corpus.ids, corpus.bounds), (len(texts), len(terms)))
        if self._keeps_marks:
            by_term, terms = _with_wordless_texts(by_term, terms, texts)
        by_term.sum_duplicates()
        names: dict[str, int] = {}
        columns, shares, bounds = [], [], [0]
        for term in terms:
            for name, share in _features(term):
                columns.append(names.setdefault(name, len(names)))
                shares.append(share)
            bounds.append(len(columns))
        shape = len(terms), len(names)
        return by_term @ sparse.csr_matrix((shares, columns, bounds), shape, np.float32), names

    def _weights(self, names: dict[str, int], text_counts: np.ndarray) -> np.ndarray:
        kinds = [name[0] for name in names]
        rarity = (1 + np.log((1 + self._text_count) / (1 + text_counts))) / 5
        # A rare word is often a chance choice among synonyms, so its rarity counts for less.
        powers = [1.0 if kind in (_CHARACTER, _PAIR) else 0.5 for kind in kinds]
        return (rarity**powers * [_WEIGHTS[kind] for kind in kinds]).astype(np.float32)


@cache
def default_analyzer() -> Analyzer:
    return Analyzer(form="normalized", negation=True, numbers="normalize")


@cache
def _function_words() -> frozenset[str]:
    return frozenset(chain.from_iterable(built_in_lines("stop_words_japanese")))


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


def _with_wordless_texts(
    by_term: sparse.csr_matrix, terms: list[str], texts: list[str]
) -> tuple[sparse.csr_matrix, list[str]]:
    """Make each text of punctuation alone a term of its own, so that it equals its copies."""
    rows = [row for row in (np.diff(by_term.indptr) == 0).nonzero()[0] if texts[row].strip()]
    if not rows:
        return by_term, terms
    own = sparse.csr_matrix(
        (np.ones(len(rows), np.float32), (rows, range(len(rows)))), (len(texts), len(rows))
    )
    marks = [unify_word(texts[row].strip()) for row in rows]
    return sparse.hstack([by_term, own], "csr"), terms + marks


def _features(term: str) -> Iterator[tuple[str, float]]:
    word = term.removesuffix(SUFFIX)
    if word != term:
        # Still about the same thing, but mostly a different statement.
        for name, share in _features(word):
            yield from ((name, share / 2), (name + _NEGATED, share))
        return
    yield _TERM + word, 1.0
    groups = [f"#{group}" for group in synonym_groups(word)] or [word]
    for group in groups:
        yield _MEANING + group, len(groups) ** -0.5
    # Hiragana, Latin letters and digits mean nothing one by one.
    characters = _TELLING_CHARACTER.findall(word)
    if not characters:
        yield _WHOLE + word, 1.0
    for character in characters:
        yield _CHARACTER + character, 1.0
    for run in _KATAKANA_RUN.findall(word):
        for first, second in pairwise(run):
            yield _PAIR + first + second, 1.0


def _weighted(amounts: sparse.csr_matrix, weights: np.ndarray) -> sparse.csr_matrix:
    repeated = amounts.data > 1
    amounts.data[repeated] = 1 + np.log(amounts.data[repeated]) / 2
    amounts.data *= weights[amounts.indices]
    return unit_rows(amounts)
