"""Word vectors in janlp's own file format, with all that training left."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from janlp.features.word_vectors.gaps import GapModel
from janlp.features.word_vectors.ngrams import LONGEST_NGRAM, NgramTable
from janlp.features.word_vectors.tables import Tables
from janlp.files.archive import MAGIC, Archive, read_archive, write_archive
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config

_KIND, _VERSION = "vectors", 1


def is_saved(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def save(tables: Tables, analyzer: Analyzer, path: str | os.PathLike[str]) -> None:
    metadata: dict[str, Any] = {"analyzer": analyzer_to_config(analyzer)}
    arrays = {"vectors": tables.vectors}
    if tables.counts is not None:
        arrays["counts"] = tables.counts.astype(np.int64)
    if ngrams := tables.ngrams:
        metadata |= {"bucket_count": ngrams.bucket_count, "ngram_lengths": ngrams.lengths}
        arrays |= {"ngram_vectors": ngrams.vectors, "buckets": ngrams.buckets.astype(np.int64)}
    if gaps := tables.gaps:
        arrays |= gaps._asdict()
    write_archive(path, _KIND, _VERSION, metadata, arrays, {"words": tables.words})


def load(path: Path, analyzer: Analyzer | None) -> tuple[Tables, Analyzer]:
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
    return Tables(words, vectors, counts, ngrams, gaps), analyzer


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
