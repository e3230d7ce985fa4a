"""Training with gensim, on text that is analyzed once."""

from collections.abc import Iterable
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np

from janlp.engines.batching import thread_count
from janlp.errors import import_extra
from janlp.features.term_ranks import TermTally
from janlp.features.word_vectors.gaps import GapModel
from janlp.features.word_vectors.ngrams import (
    ALL_HASHES,
    JAPANESE_LENGTHS,
    NgramTable,
    ngram_buckets,
)
from janlp.features.word_vectors.spool import Epochs, Spool
from janlp.features.word_vectors.tables import Tables
from janlp.terms.analyzer import Analyzer

LEARNING_RATES = {"cbow": 0.075, "skipgram": 0.05, "fasttext": 0.05}
METHODS = tuple(LEARNING_RATES)
# Noise words take most of the time. On a large corpus, at these rates, two teach about as much
# as word2vec's five.
_NEGATIVES_IF_SMALL, _NEGATIVES_IF_LARGE = 3, 2
_NOISE_EXPONENT = 0.75
# Words more frequent than this share are thinned, unless they are rare by count.
_THINNED_SHARE, _THINNED_COUNT = 1e-4, 20
_SPOOL_MEMORY_BYTES = 64 << 20
# Up to here one thread trains, which makes the result repeatable.
_SMALL_CORPUS_WORDS = 1_000_000


class Settings(NamedTuple):
    method: str
    size: int
    window: int
    min_count: int | None
    max_size: int | None
    epochs: int | None
    n_jobs: int | None
    random_state: int | None


def train(texts: Iterable[Any], analyzer: Analyzer, settings: Settings) -> Tables:
    import_extra("gensim", "vectors")  # Fail before the corpus is read.
    random = np.random.default_rng(settings.random_state)
    tally = TermTally()
    with SpooledTemporaryFile(_SPOOL_MEMORY_BYTES) as file:
        spool = Spool(file)
        for ids, bounds in tally.read(analyzer, texts, settings.n_jobs):
            spool.add(ids, bounds)
        min_count = settings.min_count or _fitting_min_count(tally.total)
        words, counts, numbers = tally.ranked(min_count, settings.max_size)
        keep_rates = _keep_rates(counts)
        model, buckets = _untrained(words, counts * keep_rates, settings, tally.total, random)

        names, rates = np.empty(len(tally), object), np.zeros(len(tally), np.float32)
        names[numbers], rates[numbers] = words, keep_rates
        corpus = Epochs(spool, names, rates, random)
        epochs = settings.epochs or _fitting_epochs(tally.total)
        model.train(corpus, total_examples=spool.piece_count, epochs=epochs)
        if corpus.error:
            raise corpus.error

        # Negative sampling pushes all vectors the same way, which makes every pair look similar.
        centre = model.wv.vectors.mean(axis=0)
        model.wv.vectors -= centre
        ngrams = gaps = None
        if buckets is not None:
            model.wv.vectors_ngrams -= centre
            ngrams = NgramTable(model.wv.vectors_ngrams, buckets, ALL_HASHES, JAPANESE_LENGTHS)
        if settings.method == "cbow":
            # The network learns how much likelier a word is than noise, so noise is added back.
            biases = model.syn1neg @ centre + _NOISE_EXPONENT * np.log(counts * keep_rates)
            rows = np.full(len(tally), -1, np.int32)
            rows[numbers] = np.arange(len(words))
            pairs = spool.adjacent_pairs(rows, random)
            gaps = GapModel(model.syn1neg, biases.astype(np.float32), pairs)
    return Tables(words, model.wv.vectors, counts, ngrams, gaps)


def _fitting_min_count(total: int) -> int:
    return 1 if total < 10_000 else 2 if total < 100_000 else 3 if total < 1_000_000 else 5


def _fitting_epochs(total: int) -> int:
    """Five passes over a small corpus leave all its vectors nearly alike."""
    return min(max(5, round((2.5e8 / total) ** 0.5)), 100)


def _keep_rates(counts: np.ndarray) -> np.ndarray:
    """Return the share of each word's uses that an epoch trains on, by word2vec's formula."""
    ratios = max(_THINNED_SHARE * counts.sum(), _THINNED_COUNT) / counts
    return (np.sqrt(ratios) + ratios).clip(max=1).astype(np.float32)


def _untrained(
    words: list[str], uses: np.ndarray, settings: Settings, total: int, random: np.random.Generator
) -> tuple[Any, np.ndarray | None]:
    """Return gensim's model, and for fastText the bucket of each row of n-gram vectors."""
    models = import_extra("gensim.models", "vectors")
    is_small = total <= _SMALL_CORPUS_WORDS
    options = {
        "vector_size": settings.size,
        "window": settings.window,
        "sg": int(settings.method != "cbow"),
        "alpha": LEARNING_RATES[settings.method],
        "negative": _NEGATIVES_IF_SMALL if is_small else _NEGATIVES_IF_LARGE,
        "ns_exponent": _NOISE_EXPONENT,
        "workers": 1 if is_small and settings.n_jobs is None else thread_count(settings.n_jobs),
        "seed": int(random.integers(1 << 31)),
        # Choosing, ordering and thinning the words is already done.
        "min_count": 1,
        "sorted_vocab": 0,
        "sample": 0,
    }
    frequencies = dict(zip(words, np.ceil(uses).astype(np.int64).tolist(), strict=True))
    if settings.method != "fasttext":
        model = models.Word2Vec(**options)
        model.build_vocab_from_freq(frequencies)
        return model, None
    hashes = [ngram_buckets(word, JAPANESE_LENGTHS, ALL_HASHES) for word in words]
    buckets, rows = np.unique(np.fromiter(chain(*hashes), np.int64), return_inverse=True)
    shortest, longest = JAPANESE_LENGTHS
    model = models.FastText(**options, min_n=shortest, max_n=longest, bucket=len(buckets))
    model.build_vocab_from_freq(frequencies)
    ends = np.cumsum(list(map(len, hashes)))
    model.wv.buckets_word = np.split(rows.astype(np.uint32), ends[:-1])
    return model, buckets
