"""Training with gensim, on text that is analyzed once and replayed in each epoch."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines.batching import worker_count
from janlp.errors import import_extra
from janlp.features.counting import TermTally
from janlp.features.word_vectors.tables import (
    ALL_HASHES,
    JAPANESE_LENGTHS,
    GapModel,
    NgramTable,
    Tables,
    ngram_buckets,
)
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

# gensim silently drops whatever follows a sentence's 10,000th word.
PIECE_WORDS = 2_000
_SHUFFLED_WORDS = 1_000_000
_PAIRED_WORDS = 20_000_000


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
        "workers": 1 if is_small and settings.n_jobs is None else worker_count(settings.n_jobs),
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


class Spool:
    """An analyzed corpus on disk, in pieces that never hold parts of two texts."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._blocks: list[tuple[int, int, int]] = []
        self.piece_count = 0

    def add(self, ids: Ids, bounds: Positions) -> None:
        lengths = np.diff(bounds)
        parts = -(-lengths // PIECE_WORDS)
        sizes = np.full(parts.sum(), PIECE_WORDS, np.int32)
        sizes[parts.cumsum()[parts > 0] - 1] = (lengths[parts > 0] - 1) % PIECE_WORDS + 1
        self._blocks.append((self._file.tell(), len(sizes), len(ids)))
        self._file.write(sizes.tobytes() + ids.astype(np.int32, copy=False).tobytes())
        self.piece_count += len(sizes)

    def shuffled(self, random: np.random.Generator) -> Iterator[tuple[Ids, Ids]]:
        """Yield the piece sizes and term numbers of a few blocks at a time, in random order."""
        sizes, ids, held = [], [], 0
        for index in random.permutation(len(self._blocks)).tolist():
            offset, pieces, words = self._blocks[index]
            self._file.seek(offset)
            block = np.frombuffer(self._file.read(4 * (pieces + words)), np.int32)
            sizes.append(block[:pieces])
            ids.append(block[pieces:])
            held += words
            if held >= _SHUFFLED_WORDS:
                yield np.concatenate(sizes), np.concatenate(ids)
                sizes, ids, held = [], [], 0
        if held:
            yield np.concatenate(sizes), np.concatenate(ids)

    def adjacent_pairs(self, rows: Ids, random: np.random.Generator) -> np.ndarray:
        """Count neighbours by the `rows` of their terms, where those are not negative.

        A random part of a very large corpus stands for it, which bounds the result.
        """
        parts = []
        for sizes, ids in islice(self.shuffled(random), _PAIRED_WORDS // _SHUFFLED_WORDS):
            words = rows.take(ids).astype(np.int64)
            # A negative row on either side makes the whole key negative.
            keys = words[:-1] << 32 | words[1:]
            keys[sizes.cumsum()[:-1] - 1] = -1
            parts.append(keys[keys >= 0])
        keys, counts = np.unique(np.concatenate(parts), return_counts=True)
        return np.array([keys >> 32, keys & 0xFFFFFFFF, counts], np.int32)


class Epochs:
    """Each iteration is one epoch of word lists, shuffled and thinned anew.

    Thinning frequent words here, on arrays, spares gensim a look-up of each under the GIL.
    """

    def __init__(
        self, spool: Spool, names: np.ndarray, keep_rates: np.ndarray, random: np.random.Generator
    ) -> None:
        self._spool = spool
        self._names = names
        self._keep_rates = keep_rates
        self._random = random
        self.error: Exception | None = None
        """What went wrong in gensim's reading thread, where raising would hang the training."""

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for sizes, ids in self._spool.shuffled(self._random):
                draws = self._random.random(len(ids), np.float32)
                kept = (draws < self._keep_rates.take(ids)).nonzero()[0]
                words = self._names.take(ids.take(kept)).tolist()
                spans = list(pairwise([0, *kept.searchsorted(sizes.cumsum()).tolist()]))
                for index in self._random.permutation(len(spans)).tolist():
                    start, stop = spans[index]
                    yield words[start:stop]
        except Exception as error:
            self.error = error
