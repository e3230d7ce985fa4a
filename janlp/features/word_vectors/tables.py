"""The arrays that a set of word vectors consists of, and janlp's own file of them."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from janlp.errors import import_extra
from janlp.files.archive import MAGIC, Archive, read_archive, write_archive
from janlp.migrations import TERM_RULES, for_old_terms, has_old_terms, updated_terms
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config

# A kanji carries meaning alone, and most words have two or three characters. fastText's own
# 3 to 6 would leave them with hardly an n-gram to share.
JAPANESE_LENGTHS = (1, 3)
# With a bucket for every hash, and rows only for those in use, n-grams hardly ever collide.
ALL_HASHES = 1 << 32
LONGEST_NGRAM = 64

# From the nearest word outwards. Farther ones tell the topic, but blur the guess.
_GAP_WEIGHTS = np.array([3, 2, 1], np.float32)

_KIND, _VERSION = "vectors", 1


def ngram_buckets(word: str, lengths: tuple[int, int], bucket_count: int) -> list[int]:
    fasttext = import_extra("gensim.models.fasttext", "vectors")
    return fasttext.ft_ngram_hashes(word, *lengths, bucket_count)


class NgramTable(NamedTuple):
    """fastText's answer for unseen words. Row i of `vectors` is that of the sorted `buckets[i]`."""

    vectors: np.ndarray
    buckets: np.ndarray
    bucket_count: int
    lengths: tuple[int, int]

    def vector(self, word: str) -> np.ndarray | None:
        """Return the mean of the word's known n-grams, or None if it has none."""
        buckets = np.array(ngram_buckets(word, self.lengths, self.bucket_count), np.int64)
        rows = self.buckets.searchsorted(buckets).clip(max=len(self.buckets) - 1)
        rows = rows[self.buckets[rows] == buckets]
        return self.vectors[rows].mean(axis=0) if len(rows) else None


class GapModel(NamedTuple):
    """CBOW's output layer, and the adjacent pairs of words that give it a sense of order."""

    outputs: np.ndarray
    biases: np.ndarray
    pairs: np.ndarray
    """Three rows: a word, the word after it, and how often they stood so."""

    def probabilities(
        self, vectors: np.ndarray, counts: np.ndarray, sides: list[list[int | None]]
    ) -> np.ndarray:
        """Return each word's probability, given the rows on each side, nearest first."""
        known = [[row for row in side if row is not None][: len(_GAP_WEIGHTS)] for side in sides]
        weights = np.concatenate([_GAP_WEIGHTS[: len(rows)] for rows in known])
        context = weights @ vectors[known[0] + known[1]] / weights.sum()
        scores = self.outputs @ context + self.biases
        for index, side in enumerate(sides):
            if side and side[0] is not None:
                found = self.pairs[:, self.pairs[index] == side[0]]
                rows, uses = found[1 - index], found[2]
                # Witten-Bell smoothing: a neighbour with many partners says less about each.
                scores[rows] += np.log1p(uses / (len(rows) * counts[rows] / counts.sum()))
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def head(self, count: int) -> "GapModel":
        """Return the model of the first `count` words."""
        pairs = self.pairs[:, self.pairs[:2].max(axis=0) < count]
        return GapModel(self.outputs[:count].copy(), self.biases[:count], pairs)


class Tables(NamedTuple):
    words: list[str]
    vectors: np.ndarray
    counts: np.ndarray | None = None
    ngrams: NgramTable | None = None
    gaps: GapModel | None = None

    def as_tuples(self) -> tuple[Any, ...]:
        """Return the same as plain tuples, so that a pickle names none of these classes."""
        return *self[:3], self.ngrams and tuple(self.ngrams), self.gaps and tuple(self.gaps)

    @classmethod
    def from_tuples(cls, *fields: Any) -> "Tables":
        words, vectors, counts, ngrams, gaps = fields
        return cls(words, vectors, counts, ngrams and NgramTable(*ngrams), gaps and GapModel(*gaps))

    def head(self, count: int | None) -> "Tables":
        """Return the tables of the first `count` words."""
        if count is None or count >= len(self.words):
            return self
        gaps = None if self.gaps is None else self.gaps.head(count)
        counts = None if self.counts is None else self.counts[:count]
        return Tables(self.words[:count], self.vectors[:count].copy(), counts, self.ngrams, gaps)


def first_broken_row(vectors: np.ndarray) -> int | None:
    """Return the first row whose length is not a finite number, if there is one."""
    with np.errstate(all="ignore"):
        is_broken = ~np.isfinite(np.einsum("ij,ij->i", vectors, vectors))
    return int(is_broken.argmax()) if is_broken.any() else None


def is_saved(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def write_tables(tables: Tables, analyzer: Analyzer, path: str | os.PathLike[str]) -> None:
    metadata: dict[str, Any] = {"analyzer": analyzer_to_config(analyzer), **TERM_RULES}
    arrays = {"vectors": tables.vectors}
    if tables.counts is not None:
        arrays["counts"] = tables.counts.astype(np.int64)
    if ngrams := tables.ngrams:
        metadata |= {"bucket_count": ngrams.bucket_count, "ngram_lengths": ngrams.lengths}
        arrays |= {"ngram_vectors": ngrams.vectors, "buckets": ngrams.buckets.astype(np.int64)}
    if gaps := tables.gaps:
        arrays |= gaps._asdict()
    write_archive(path, _KIND, _VERSION, metadata, arrays, {"words": tables.words})


def read_tables(path: Path, analyzer: Analyzer | None) -> tuple[Tables, Analyzer]:
    """Return the tables with the saved analyzer, unless `analyzer` replaces it."""
    archive = read_archive(path, _KIND, _VERSION)
    with archive.checking():
        words = archive.strings("words")
        vectors = archive.array("vectors", np.float32, [len(words), None])
        counts = archive.array("counts", np.int64, [len(words)]) if "counts" in archive else None
        if not vectors.size or len(set(words)) < len(words):
            raise ValueError("its words are missing or repeated")
        if counts is not None and counts.min() < 0:
            raise ValueError("a count is negative")
        ngrams = _ngrams(archive, vectors.shape[1]) if "buckets" in archive else None
        gaps = _gaps(archive, vectors.shape, counts) if "outputs" in archive else None
        analyzer = analyzer or analyzer_from_config(archive.metadata["analyzer"])
        is_old = has_old_terms(archive.metadata, archive.metadata["analyzer"])
    tables = Tables(words, vectors, counts, ngrams, gaps)
    return updated(tables, analyzer) if is_old else (tables, analyzer)


def updated(tables: Tables, analyzer: Analyzer) -> tuple[Tables, Analyzer]:
    """Bring the terms that 0.1.0 trained on up to date. Other people's words stay as they are."""
    if tables.counts is None:
        return tables, analyzer
    analyzer = for_old_terms(analyzer)
    return tables._replace(words=updated_terms(analyzer, tables.words)), analyzer


def _ngrams(archive: Archive, size: int) -> NgramTable:
    buckets = archive.array("buckets", np.int64, [None])
    shortest, longest = map(int, archive.metadata["ngram_lengths"])
    count = int(archive.metadata["bucket_count"])
    if not (len(buckets) and count > 0 and 0 <= shortest <= longest <= LONGEST_NGRAM):
        raise ValueError("its n-gram settings are impossible")
    vectors = archive.array("ngram_vectors", np.float32, [len(buckets), size])
    return NgramTable(vectors, buckets, count, (shortest, longest))


def _gaps(archive: Archive, shape: tuple[int, ...], counts: np.ndarray | None) -> GapModel:
    outputs = archive.array("outputs", np.float32, shape)
    pairs = archive.array("pairs", np.int32, [3, None])
    if counts is None or counts.min() < 1:
        raise ValueError("its counts are missing")
    if pairs.min(initial=0) < 0 or pairs[:2].max(initial=0) >= shape[0]:
        raise ValueError("its pairs name words that it lacks")
    return GapModel(outputs, archive.array("biases", np.float32, shape[:1]), pairs)
