"""Texts as vectors of length 1, sparse or dense, whose dot products are cosines."""

from typing import Any

import numpy as np
from scipy import sparse

from janlp.errors import ArgumentError, ArgumentTypeError

Vectors = Any
"""A float32 CSR matrix or 2-D array. A row of zeros is a text that is like no other."""


class UserVectors:
    """Unit vectors from a clone of the caller's scikit-learn transformer."""

    def __init__(self, vectorizer: Any) -> None:
        from sklearn.base import clone

        is_transformer = hasattr(vectorizer, "fit_transform") and hasattr(vectorizer, "transform")
        if not is_transformer or isinstance(vectorizer, type):
            raise ArgumentTypeError(
                "vectorizer must be a scikit-learn transformer from texts to a matrix, such as "
                f"janlp.TfidfVectorizer(), or None; got {vectorizer!r:.80}"
            )
        self._vectorizer = clone(vectorizer, safe=False)

    def fit_transform(self, texts: list[str]) -> Vectors:
        return _checked(self._vectorizer.fit_transform(texts), texts)

    def transform(self, texts: list[str]) -> Vectors:
        return _checked(self._vectorizer.transform(texts), texts)


def unit_rows(matrix: Vectors) -> Vectors:
    """Scale each row to length 1, in place."""
    lengths = np.sqrt(row_products(matrix, matrix))
    return _scaled(matrix, 1 / np.where(lengths > 0, lengths, 1))


def row_products(a: Vectors, b: Vectors) -> np.ndarray:
    """Return the dot product of each row of `a` with the same row of `b`."""
    if not sparse.issparse(a):
        return np.einsum("ij,ij->i", a, b, dtype=np.float64)
    products, bounds = (a.data**2, a.indptr) if a is b else _products(a.multiply(b))
    sums = np.zeros(a.shape[0])
    filled = bounds[:-1] < bounds[1:]
    sums[filled] = np.add.reduceat(products, bounds[:-1][filled], dtype=np.float64)
    return sums


def dense(matrix: Vectors) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _products(matrix: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    return matrix.data, matrix.indptr


def _scaled(matrix: Vectors, factors: np.ndarray) -> Vectors:
    factors = factors.astype(np.float32)
    if sparse.issparse(matrix):
        matrix.data *= factors.repeat(np.diff(matrix.indptr))
    else:
        matrix *= factors[:, None]
    return matrix


def _checked(matrix: Any, texts: list[str]) -> Vectors:
    if sparse.issparse(matrix):
        matrix = sparse.csr_matrix(matrix, dtype=np.float32, copy=True)
        matrix.sum_duplicates()
    else:
        matrix = np.array(matrix, np.float32)
    if matrix.ndim != 2 or matrix.shape[0] != len(texts):
        raise ArgumentError(
            f"vectorizer must give one row for each text; got the shape {matrix.shape} "
            f"for {len(texts):,} texts"
        )
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise ArgumentError("vectorizer gave NaN or infinity; it must give finite numbers")
    # Some models give an empty text a vector, and every unanswered row would match every other.
    return unit_rows(_scaled(matrix, np.array([bool(text.strip()) for text in texts])))
