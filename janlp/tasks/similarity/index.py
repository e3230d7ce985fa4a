"""Searching and comparing texts by the cosine of their vectors."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from janlp.cleaning.masks import hidden_values, quotable, quoter
from janlp.engines.batching import worker_count
from janlp.errors import ArgumentError, LimitError, check_lengths
from janlp.features.arguments import check_count, own_analyzer
from janlp.features.encoder import EncoderMixin, encode, own_encoder
from janlp.features.nested_parameters import DefaultAnalyzerMixin
from janlp.features.ranking import best
from janlp.features.unit_vectors import (
    Vectors,
    checked_vectors,
    dense,
    given_analyzer,
    own_vectorizer,
    row_products,
)
from janlp.migrations import text_index_state
from janlp.params import public
from janlp.tasks.similarity.duplicates import find_duplicates
from janlp.tasks.similarity.likeness import LikenessVectors
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text, as_texts

MAX_MATRIX_TEXTS = 30_000

# Chosen on JSTS's and JaQuAD's training splits. A query often turns on a rare name, which an
# encoder hardly knows.
_ENCODER_SHARE, _ENCODER_SHARE_IN_SEARCH = 0.7, 0.25
_JUST_BELOW = 0.99
_CELLS_AT_ONCE = 4_000_000


@public
class TextIndex(DefaultAnalyzerMixin, EncoderMixin, BaseEstimator):
    """Compare texts with each other, and find near-duplicates. To search, see `SearchIndex`.

    A score is a cosine: 1 for equal texts, and 0 for texts that share nothing or are empty.

    Parameters
    ----------
    analyzer : Analyzer, optional
        By default `Analyzer.for_matching()`: every word in one spelling. Negation always counts.
    vectorizer : scikit-learn transformer, optional
        From texts to a sparse or dense matrix, in place of TF-IDF. A clone of it is fitted.
    encoder : Encoder or fitted transformer, optional
        Compare meanings too: it gives 70% of a score, and in a search 25%.
    n_jobs : int, optional
        The number of workers that analyze. By default a large job uses every core.

    Attributes
    ----------
    texts_ : list of str
        As given. If the analyzer has a `Cleaner`, a pickle holds them cleaned.

    Examples
    --------
    >>> index = TextIndex().fit(["部屋が狭い", "価格が高すぎる", "朝食がおいしい"])
    >>> index.search("値段", k=1)["text"].tolist()
    ['価格が高すぎる']
    """

    def __init__(
        self,
        *,
        analyzer: Analyzer | None = None,
        vectorizer: Any = None,
        encoder: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.vectorizer = vectorizer
        self.encoder = encoder
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[Any], y: object = None) -> Self:
        """Take `texts` as the ones to search and compare.

        Their words are weighed at the first `search`, `pairs` or `matrix`, which takes longer.

        Parameters
        ----------
        texts : iterable of str
            A missing value counts as an empty text.
        y
            Ignored.
        """
        model, checked = self._new_model(), list(as_texts(texts))
        if not checked:
            raise ArgumentError("texts is empty; an index needs at least one text")
        encoder = own_encoder(self.encoder)
        analyzer = own_analyzer(given_analyzer(self), Analyzer.for_matching)
        worker_count(self.n_jobs)
        # Ours wait for `_indexed`, since `duplicates` needs none. A vectorizer's errors show now.
        vectors = None if self.vectorizer is None else _word_vectors(model, checked, fit=True)
        meanings = _meanings(encoder, checked, analyzer)
        self._model, self._vectors, self._analyzer = model, vectors, analyzer
        self._encoder, self._meanings, self.texts_ = encoder, meanings, checked
        self._stand_ins: list[int] | None = None  # See __getstate__.
        self._by_feature: sparse.csc_matrix | None = None
        return self

    def search(self, query: str, k: int | None = 10) -> pd.DataFrame:
        """Find the texts that are most like `query`.

        A text that shares only characters or particles with the query is scored below all that
        have one of its words, or a synonym.

        Parameters
        ----------
        query : str
        k : int or None
            How many texts to return at most. Those that score 0 or less are left out.

        Returns
        -------
        DataFrame
            `row` (the text's position), `score` and `text`, the best first.
        """
        if not hasattr(self, "texts_"):  # The check itself is a tenth of a search.
            check_is_fitted(self)
        check_count("k", k, optional=True)
        text = as_text(query)
        scores = self._word_scores(text)
        if self._encoder is not None:
            meaning = _meanings(self._encoder, [text], self._analyzer, query=True)[0]
            scores = _mixed(scores, self._meanings @ meaning, _ENCODER_SHARE_IN_SEARCH)
        rows = (scores > 0).nonzero()[0]
        rows = rows[best(scores[rows], k)]
        found = {"row": rows, "score": _scores(scores[rows]), "text": self._texts(rows)}
        return pd.DataFrame(found, copy=False)

    def pairs(self, a: Iterable[Any], b: Iterable[Any]) -> np.ndarray:
        """Return the similarity of each `a[i]` with `b[i]`.

        Parameters
        ----------
        a, b : iterable of str
            Of one length. They need not be in the index. Before `fit`, which words are rare is
            learned from them.

        Examples
        --------
        >>> TextIndex().pairs(["ｻｰﾊﾞｰが停止", "猫"], ["サーバが停止", "株価"]).round(2).tolist()
        [1.0, 0.0]
        """
        first, second = list(as_texts(a, "a")), list(as_texts(b, "b"))
        check_lengths("a and b", len(first), len(second))
        if not first:
            return np.zeros(0)
        both, half = first + second, len(first)
        if hasattr(self, "texts_"):
            encoder, analyzer = self._encoder, self._analyzer
            self._indexed()
            vectors = _word_vectors(self._model, both)
        else:
            encoder, analyzer = own_encoder(self.encoder), given_analyzer(self)
            vectors = _word_vectors(self._new_model(), both, fit=True)
        scores = row_products(vectors[:half], vectors[half:])
        if encoder is not None:
            meanings = _meanings(encoder, both, analyzer)
            scores = _mixed(scores, row_products(meanings[:half], meanings[half:]))
        return _scores(scores)

    def matrix(self) -> np.ndarray:
        """Return the similarity of every indexed text with every other, as float32."""
        check_is_fitted(self)
        size = len(self.texts_)
        if size > MAX_MATRIX_TEXTS:
            raise LimitError(
                f"the matrix of {size:,} texts would take {size * size * 4 / 1e9:.0f} GB, and the "
                f"limit is {MAX_MATRIX_TEXTS:,} texts; use search() or duplicates()"
            )
        scores = _all_products(self._indexed())
        if self._encoder is not None:
            for rows in _row_blocks(size):
                scores[rows] = _mixed(scores[rows], self._meanings[rows] @ self._meanings.T)
        return scores.clip(-1, 1, out=scores)

    def duplicates(self, threshold: float = 0.9) -> pd.DataFrame:
        """Find the texts that nearly repeat an earlier one, word for word.

        Punctuation, width and spelling do not count. Short texts that differ in a number, a
        negation or the order of their words are never duplicates. The result may decide what is
        deleted, so no vectorizer or encoder has a say, and the analyzer cannot drop a word.

        Parameters
        ----------
        threshold : float
            The lowest score, above 0 and at most 1. A score is the share of the longer text's
            pairs of neighbouring words that the other has too, and 1 only for the same words.

        Returns
        -------
        DataFrame
            `row`, `original_row`, `score`, `text` and `original_text`, with each duplicate once.
            The original is the first match that is no duplicate itself, so dropping every `row`
            keeps an original for each.

        Examples
        --------
        >>> index = TextIndex().fit(["対応が早い", "部屋が狭い", "対応が早い！", "対応が早い"])
        >>> index.duplicates()[["row", "original_row"]].values.tolist()
        [[2, 0], [3, 0]]
        """
        check_is_fitted(self)
        texts = self.texts_
        if self._stand_ins is not None:
            pairs = zip(texts, self._stand_ins, strict=True)
            texts = [f"{text} ({number})" if number else text for text, number in pairs]
        found = find_duplicates(texts, threshold, self._analyzer, self.n_jobs)
        table = pd.DataFrame(found, columns=["row", "original_row", "score"])
        table = table.astype({"row": np.int64, "original_row": np.int64, "score": np.float64})
        rows, originals = table["row"].to_numpy(), table["original_row"].to_numpy()
        return table.assign(text=self._texts(rows), original_text=self._texts(originals))

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if isinstance(state.get("_model"), LikenessVectors):  # A pickle names no private class.
            state |= {"_vectors": self._indexed(), "_model": vars(self._model), "_by_feature": None}
        if "texts_" in state and self._stand_ins is None and quoter(self._analyzer) is not as_text:
            # A pickle holds the texts as results show them. A number stands in for what each one
            # hid, or two people's messages would become duplicates.
            numbers: dict[tuple[str, ...], int] = {(): 0}
            hidden = hidden_values(self.texts_, self._analyzer.clean)
            state["_stand_ins"] = [numbers.setdefault(each, len(numbers)) for each in hidden]
            state["texts_"] = list(quotable(self.texts_, self._analyzer))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state := {"_stand_ins": None} | text_index_state(state))
        if isinstance(model := state.get("_model"), dict):
            self._model = object.__new__(LikenessVectors)
            vars(self._model).update(model)

    def _default_analyzer(self) -> Analyzer:
        return Analyzer.for_matching()

    def _new_model(self) -> Any:
        if self.vectorizer is None:
            return LikenessVectors(self.analyzer, self.n_jobs)
        if self.analyzer is not None:
            raise ArgumentError("analyzer has no effect beside a vectorizer; pass it to that")
        return own_vectorizer(self.vectorizer)

    def _indexed(self) -> Vectors:
        """Fit the model once. Threads that meet here all get the same, so there is no lock."""
        if self._vectors is None:
            self._vectors = self._model.fit_transform(self.texts_)
        return self._vectors

    def _word_scores(self, query: str) -> np.ndarray:
        indexed = self._indexed()
        if not isinstance(self._model, LikenessVectors):
            vector = _word_vectors(self._model, [query])
            if not sparse.issparse(vector):
                return indexed @ vector[0]
            return self._columns(vector.indices) @ vector.data
        columns, values, are_words = self._model.query(query)
        cells = self._columns(columns)
        scores, has_word = cells @ values, (cells @ are_words.astype(np.float32)) > 0
        # Else 地元の本屋, being short, would outrank a longer text that has 元本.
        ceiling = _JUST_BELOW * scores[has_word].min(initial=np.inf)
        if (highest := (scores * ~has_word).max()) > ceiling:
            scores *= np.where(has_word, 1, ceiling / highest)
        return scores

    def _columns(self, columns: np.ndarray) -> sparse.csc_matrix:
        if self._by_feature is None:
            self._by_feature = self._indexed().tocsc()
        return self._by_feature[:, columns]

    def _texts(self, rows: np.ndarray) -> np.ndarray:
        texts = [self.texts_[row] for row in rows.tolist()]
        is_quoted = self._stand_ins is not None
        return np.array(texts if is_quoted else list(quotable(texts, self._analyzer)), object)


def _word_vectors(model: Any, texts: list[str], *, fit: bool = False) -> Vectors:
    made = model.fit_transform(texts) if fit else model.transform(texts)
    return (
        made if isinstance(model, LikenessVectors) else checked_vectors(made, texts, "vectorizer")
    )


def _meanings(
    encoder: Any, texts: list[str], analyzer: Analyzer | None, *, query: bool = False
) -> Any:
    """Return the encoder's vectors, or None without one."""
    if encoder is None:
        return None
    return encode(encoder, list(quotable(texts, analyzer)), query=query)


def _mixed(
    by_words: np.ndarray, by_meaning: np.ndarray, share: float = _ENCODER_SHARE
) -> np.ndarray:
    return (1 - share) * by_words + share * np.maximum(by_meaning, 0)


def _scores(cosines: np.ndarray) -> np.ndarray:
    """Drop the digits that are float32's noise, so that equal texts score 1."""
    return cosines.astype(np.float64).round(5).clip(-1, 1)


def _row_blocks(size: int) -> list[slice]:
    step = max(1, _CELLS_AT_ONCE // size)
    return [slice(first, first + step) for first in range(0, size, step)]


def _all_products(vectors: Vectors) -> np.ndarray:
    size = vectors.shape[0]
    if not sparse.issparse(vectors):
        return vectors @ vectors.T
    # Nearly all the work is in the commonest features, and dense arithmetic does it far faster.
    is_common = vectors.getnnz(axis=0) > size / 16
    common, rare = vectors[:, is_common].toarray(), vectors[:, ~is_common]
    products, by_feature = common @ common.T, rare.T.tocsr()
    for rows in _row_blocks(size):
        products[rows] += dense(rare[rows] @ by_feature)
    return products
