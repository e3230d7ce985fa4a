"""What a classifier sees of a text: TF-IDF of its terms, term pairs and character n-grams."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from janlp.engines.table import Ids, Positions
from janlp.features.char_ngrams import GAP, CharNgrams, NgramTrie, fit_trie
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import Corpus, analyze_corpus
from janlp.text.offsets import Rewrite

Floats = NDArray[np.floating[Any]]
CHARACTER_RANGE = (1, 3)


class Row(NamedTuple):
    """The features of one text."""

    columns: Positions
    values: Floats


class Uses(NamedTuple):
    """Each use of a feature in one text, and where it stands."""

    columns: Positions
    starts: Positions
    ends: Positions


class TextFeatures:
    """The columns are the term n-grams, then the character n-grams. Each part has unit length."""

    def __init__(
        self,
        analyzer: Analyzer,
        terms: list[str],
        words: NgramTrie,
        characters: CharNgrams | None,
        idf: Floats,
    ) -> None:
        self.analyzer = analyzer
        self.terms = terms
        self.words = words
        self.characters = characters
        self.idf = idf
        self._numbers = {term: number for number, term in enumerate(terms)}

    @classmethod
    def fit(
        cls, texts: Sequence[str], analyzer: Analyzer, *, characters: bool, n_jobs: int | None
    ) -> tuple[Self, sparse.csr_matrix]:
        """Learn the columns, and return them with the matrix of `texts`."""
        corpus = analyze_corpus(analyzer, texts, n_jobs=n_jobs)
        words, counts = fit_trie(*_with_gaps(corpus.ids, corpus), longest_phrase(analyzer), [1, 2])
        ngrams = character_ngrams(analyzer) if characters else None
        parts = [counts, *([ngrams.fit_transform(_cleaned(analyzer, texts))] if ngrams else [])]
        frequencies = np.concatenate([np.bincount(p.indices, minlength=p.shape[1]) for p in parts])
        idf = (np.log((1 + len(texts)) / (1 + frequencies)) + 1).astype(np.float32)
        features = cls(analyzer, corpus.terms, words, ngrams, idf)
        return features, features._weighted(parts)

    def transform(self, texts: Sequence[str], n_jobs: int | None) -> sparse.csr_matrix:
        corpus = analyze_corpus(self.analyzer, texts, n_jobs=n_jobs)
        parts = [self.words.count(*_with_gaps(self._symbols(corpus.terms)[corpus.ids], corpus))]
        if self.characters:
            parts.append(self.characters.transform(_cleaned(self.analyzer, texts)))
        return self._weighted(parts)

    def row(self, text: str) -> Row:
        """Return what `transform` would for one text, without the cost of a matrix."""
        parts = [self.words.row(self._symbols(self.analyzer(text)))]
        if self.characters:
            columns, counts = self.characters.row(_cleaned(self.analyzer, [text])[0])
            parts.append((columns + len(self.words.keys), counts))
        values = [(np.log(counts) + 1) * self.idf.take(columns) for columns, counts in parts]
        return Row(
            np.concatenate([columns for columns, _ in parts]),
            np.concatenate([each / (np.sqrt(each @ each) or 1) for each in values]),
        )

    def uses(self, text: str, terms: list[str], starts: Positions, ends: Positions) -> Uses:
        """Return the uses of features in `text`, whose terms stand at `starts` and `ends`."""
        found = [(starts[:0], starts[:0], starts[:0])]
        for more, (firsts, columns) in enumerate(self.words.find(self._symbols(terms))):
            found.append((columns, starts[firsts], ends[firsts + more]))
        if self.characters:
            steps = _cleanings(self.analyzer, text)
            columns, starts, ends = self.characters.spans(steps[-1].text)
            for step in reversed(steps):
                starts, ends = step.source_spans(starts, ends)
            found.append((columns + len(self.words.keys), starts, ends))
        return Uses(*map(np.concatenate, zip(*found, strict=True)))

    def _symbols(self, terms: list[str]) -> Ids:
        find = self._numbers.get
        return np.array([*(find(term, GAP) for term in terms), GAP], np.int32)

    def _weighted(self, parts: list[sparse.csr_matrix]) -> sparse.csr_matrix:
        first = 0
        for part in parts:
            values = np.log(part.data, dtype=np.float32)
            values += 1
            values *= self.idf[first:].take(part.indices)
            sizes = np.diff(part.indptr)
            lengths = np.sqrt(np.add.reduceat(values * values, part.indptr[:-1][sizes > 0]))
            values /= lengths.repeat(sizes[sizes > 0])
            part.data = values
            first += part.shape[1]
        return sparse.hstack(parts, format="csr")


def longest_phrase(analyzer: Analyzer) -> int:
    """Pairs of terms are added, unless the analyzer makes n-grams itself."""
    return 2 if tuple(analyzer.ngram_range) == (1, 1) else 1


def character_ngrams(analyzer: Analyzer, keys: Positions | None = None) -> CharNgrams:
    normalizer = analyzer.built.segmenter.normalizer
    return CharNgrams(CHARACTER_RANGE, min_df=[1, 2, 2], normalizer=normalizer, pad=True, keys=keys)


def _with_gaps(ids: Ids, corpus: Corpus) -> tuple[Ids, Positions]:
    return np.insert(ids, corpus.bounds[1:], GAP), corpus.bounds + np.arange(len(corpus.bounds))


def _cleaner(analyzer: Analyzer) -> Any:
    return analyzer.built._cleaner


def _cleaned(analyzer: Analyzer, texts: Sequence[str]) -> Sequence[str]:
    cleaner = _cleaner(analyzer)
    return list(map(cleaner, texts)) if cleaner else texts


def _cleanings(analyzer: Analyzer, text: str) -> list[Rewrite]:
    cleaner = _cleaner(analyzer)
    return [Rewrite(text), *(cleaner.rewrites(text) if cleaner else [])]
