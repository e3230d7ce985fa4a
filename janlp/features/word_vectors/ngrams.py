"""fastText's vectors of character n-grams, which answer for unseen words."""

from typing import NamedTuple

import numpy as np

from janlp.errors import import_extra

# A kanji carries meaning alone, and most words have two or three characters. fastText's own
# 3 to 6 would leave them with hardly an n-gram to share.
JAPANESE_LENGTHS = (1, 3)
# With a bucket for every hash, and rows only for those in use, n-grams hardly ever collide.
ALL_HASHES = 1 << 32
LONGEST_NGRAM = 64


def ngram_buckets(word: str, lengths: tuple[int, int], bucket_count: int) -> list[int]:
    fasttext = import_extra("gensim.models.fasttext", "vectors")
    return fasttext.ft_ngram_hashes(word, *lengths, bucket_count)


class NgramTable(NamedTuple):
    """Row i of `vectors` belongs to bucket `buckets[i]`; those are sorted."""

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
