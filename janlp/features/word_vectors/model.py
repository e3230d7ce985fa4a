"""Word vectors that are asked in plain Japanese.

>>> vectors = WordVectors(["走る", "歩く", "猫"], [[1, 0], [4, 3], [0, 1]])
>>> [word for word, similarity in vectors.most_similar("走った")]
['歩く', '猫']
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.features.arguments import check_count, own_analyzer, texts_or_file
from janlp.features.ranking import best
from janlp.features.word_vectors import published, training
from janlp.features.word_vectors.lookup import WordLookup, sides_of_gap
from janlp.features.word_vectors.tables import (
    Tables,
    first_broken_row,
    is_saved,
    read_tables,
    updated,
    write_tables,
)
from janlp.files.formats import check_suffix, suffix
from janlp.migrations import TERM_RULES, has_old_terms
from janlp.params import public
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text, as_texts

_File = str | os.PathLike[str]
_FORMATS = ("janlp", "word2vec", "word2vec-binary")
_BY_SUFFIX = {".txt": "word2vec", ".vec": "word2vec", ".bin": "word2vec-binary"}


@public
class WordVectors:
    """A vector for each word. Get one from `WordVectors.train` or `WordVectors.load`.

    Every query goes through the analyzer, so that ｺﾝﾋﾟｭｰﾀｰ and 走った are found. A phrase is the
    weighted mean of its words. An unknown word raises a `KeyError` that names near ones.

    Parameters
    ----------
    words : list of str
        Most frequent first.
    vectors : array of shape (words, size)
    analyzer : Analyzer, optional

    Examples
    --------
    >>> vectors = WordVectors(["コンピュータ", "猫"], [[3, 4], [0, 1]])
    >>> vectors["ｺﾝﾋﾟｭｰﾀｰ"], "犬" in vectors
    (array([3., 4.], dtype=float32), False)
    """

    def __init__(
        self, words: Iterable[str], vectors: ArrayLike, *, analyzer: Analyzer | None = None
    ) -> None:
        words, matrix = list(as_texts(words, "words")), np.array(vectors, np.float32)
        if matrix.ndim != 2 or len(matrix) != len(words) or not matrix.size:
            raise ArgumentError(
                f"vectors must have a row for each of the {len(words)} words; "
                f"got the shape {matrix.shape}"
            )
        if (row := first_broken_row(matrix)) is not None:
            raise ArgumentError(f"the vector of {words[row]!r} holds NaN or infinity")
        if len(set(words)) < len(words):
            raise ArgumentError(f"words holds {Counter(words).most_common(1)[0][0]!r} twice")
        self._hold(Tables(words, matrix), own_analyzer(analyzer))

    @classmethod
    def train(
        cls,
        texts: Iterable[str] | _File,
        *,
        method: str = "cbow",
        analyzer: Analyzer | None = None,
        size: int = 100,
        window: int = 5,
        min_count: int | None = None,
        max_size: int | None = None,
        epochs: int | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> Self:
        """Train on raw text, which is read once. Needs the "vectors" extra.

        Parameters
        ----------
        texts : list, generator, column or path
            A path is read by `janlp.files.read_texts`, and may be larger than memory.
        method : {"cbow", "skipgram", "fasttext"}
            CBOW is the fastest and can `fill_blank`. fastText answers for unseen words.
        analyzer : Analyzer, optional
        size : int
            The number of dimensions.
        window : int
            How many words on each side count as context.
        min_count : int, optional
            Rarer words get no vector. By default 5, and down to 1 for a small corpus.
        max_size : int, optional
            Keep only this many of the most frequent words.
        epochs : int, optional
            By default 5, and up to 100 for a small corpus.
        n_jobs : int, optional
            The number of threads. By default a corpus of over a million words uses every core.
        random_state : int or None
            With one thread, the same seed gives the same vectors.

        Examples
        --------
        >>> WordVectors.train(["猫が走った", "犬も走る"], size=8).words
        ['走る', 'が', 'た', 'も', '犬', '猫']
        """
        check_choice("method", method, training.METHODS)
        check_count("size", size)
        check_count("window", window)
        for name, value in ("min_count", min_count), ("max_size", max_size), ("epochs", epochs):
            check_count(name, value, optional=True)
        check_count("random_state", random_state, least=0, optional=True)
        analyzer = own_analyzer(analyzer)
        settings = training.Settings(
            method, size, window, min_count, max_size, epochs, n_jobs, random_state
        )
        return cls._of(training.train(texts_or_file(texts), analyzer, settings), analyzer)

    @classmethod
    def load(
        cls,
        path: _File,
        *,
        analyzer: Analyzer | None = None,
        max_size: int | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Read what `save` wrote, or a word2vec, GloVe or fastText file. No code in it is run.

        Parameters
        ----------
        path : str or path-like
            A file, perhaps gzipped, or the folder of an unpacked download.
        analyzer : Analyzer, optional
            For queries. By default the saved one, or else `Analyzer()`.
        max_size : int, optional
            Keep only this many words from the top, where the frequent ones are.
        encoding : str, optional
            Needed only for a binary file whose words are not in UTF-8.
        """
        check_count("max_size", max_size, optional=True)
        file = published.file_in(Path(path)) if Path(path).is_dir() else Path(path)
        if is_saved(file):
            tables, analyzer = read_tables(file, analyzer)
            return cls._of(tables.head(max_size), own_analyzer(analyzer))
        analyzer = own_analyzer(analyzer)
        return cls._of(published.read(file, max_size, encoding), analyzer)

    def save(self, path: _File, *, format: str | None = None) -> None:
        """Write one file at `path`, without pickle.

        The `format` "janlp" keeps everything. "word2vec" and "word2vec-binary" are for other tools,
        and keep only the words and their vectors. By default a name that ends in .txt or .vec gets
        "word2vec" and one in .bin "word2vec-binary", packed if .gz follows, and any other "janlp".
        A name that promises another format, such as .csv, is refused.
        """
        check_choice("format", format, (None, *_FORMATS))
        format = format or format_for(path)
        if format == "janlp":
            write_tables(self._tables, self._analyzer, path)
        else:
            published.write(self._tables, path, binary=format == "word2vec-binary")

    @property
    def words(self) -> list[str]:
        """The words, most frequent first."""
        return self._tables.words

    @property
    def vectors(self) -> np.ndarray:
        """A read-only float32 array, with a row for each of `words`."""
        return self._tables.vectors

    @property
    def analyzer(self) -> Analyzer:
        """What turns texts and queries into words."""
        return self._analyzer

    def most_similar(self, word: str | ArrayLike, k: int = 10) -> list[tuple[str, float]]:
        """Return the `k` other words nearest to `word` (or a phrase or vector), with cosines."""
        if isinstance(word, str):
            vector, rows = self._find(word)
            return self._best(self._cosines(vector), k, without=rows)
        given = np.asarray(word)
        size = self.vectors.shape[1]
        if given.dtype.kind not in "iuf" or given.shape != (size,) or not np.isfinite(given).all():
            raise ArgumentTypeError(
                f"word must be a str or a vector of {size} numbers; got {word!r:.60}"
            )
        return self._best(self._cosines(given), k)

    def similarity(self, first: str, second: str) -> float:
        """Return the cosine of the words or phrases `first` and `second`, from -1 to 1.

        >>> round(WordVectors(["走る", "歩く"], [[1, 0], [4, 3]]).similarity("走った", "歩く"), 2)
        0.8
        """
        return float(np.clip(_unit(self[first]) @ _unit(self[second]), -1, 1))

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[tuple[str, float]]:
        """Return the `k` best answers to "`a` is to `b` as `c` is to what?".

        >>> vectors = WordVectors(["男", "王", "女", "女王"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
        >>> vectors.analogy("男", "王", "女")[0][0]
        '女王'
        """
        vectors, rows = zip(*map(self._find, (a, b, c)), strict=True)
        target = _unit(vectors[1]) - _unit(vectors[0]) + _unit(vectors[2])
        return self._best(self._cosines(target), k, without=[row for own in rows for row in own])

    def fill_blank(self, text: str, k: int = 10) -> list[tuple[str, float]]:
        """Return the `k` likeliest words for the [MASK] in `text`, with their probabilities.

        It needs vectors that `train` made with CBOW.

        >>> vectors = WordVectors.train(["吾輩は猫である", "空を鳥が飛ぶ"] * 20, size=16)
        >>> vectors.fill_blank("吾輩は[MASK]である")[0][0]
        '猫'
        """
        gaps, counts = self._tables.gaps, self._tables.counts
        if gaps is None or counts is None:
            raise ArgumentError(
                "fill_blank needs vectors from WordVectors.train(method='cbow'); "
                "other methods and word2vec files lack the layer that predicts a word"
            )
        sides = [
            list(map(self._lookup.rows.get, side)) for side in sides_of_gap(self._analyzer, text)
        ]
        if all(row is None for side in sides for row in side):
            raise ArgumentError(f"no word around the gap has a vector: {text!r:.60}")
        return self._best(gaps.probabilities(self.vectors, counts, sides), k)

    def __getitem__(self, word: str) -> np.ndarray:
        return self._find(word)[0].copy()

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lookup.find(as_text(word)) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self):,} words in {self.vectors.shape[1]} dimensions>"

    def __sklearn_clone__(self) -> Self:
        return self  # Nothing changes it, and a copy may take gigabytes.

    def __getstate__(self) -> tuple[Any, ...]:
        return self._tables.as_tuples(), self._analyzer, TERM_RULES

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        tables, analyzer = Tables.from_tuples(*state[0]), state[1]
        if has_old_terms(dict(*state[2:]), analyzer):
            tables, analyzer = updated(tables, analyzer)
        self._hold(tables, analyzer)

    def _hold(self, tables: Tables, analyzer: Analyzer) -> None:
        self._tables, self._analyzer = tables, analyzer
        self._tables.vectors.flags.writeable = False

    @classmethod
    def _of(cls, tables: Tables, analyzer: Analyzer) -> Self:
        made = cls.__new__(cls)
        made._hold(tables, analyzer)
        return made

    @cached_property
    def _lookup(self) -> WordLookup:
        return WordLookup(self._tables, self._analyzer)

    @cached_property
    def _inverse_lengths(self) -> np.ndarray:
        lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)

    def _find(self, word: Any) -> tuple[np.ndarray, list[int]]:
        word = as_text(word)
        found = self._lookup.find(word)
        if found is None:
            raise self._lookup.error(word)
        return found

    def _cosines(self, vector: np.ndarray) -> np.ndarray:
        cosines = self.vectors @ _unit(vector)
        cosines *= self._inverse_lengths
        return cosines

    def _best(
        self, scores: np.ndarray, k: int, without: Iterable[int] = ()
    ) -> list[tuple[str, float]]:
        check_count("k", k)
        left_out = list(set(without))
        scores[left_out] = -np.inf
        rows = best(scores, k)[: len(scores) - len(left_out)]
        words = map(self.words.__getitem__, rows.tolist())
        return list(zip(words, scores[rows].clip(-1, 1).tolist(), strict=True))


def format_for(path: _File) -> str:
    """Return the format in which vectors are saved under a name."""
    format = _BY_SUFFIX.get(suffix(os.fspath(path)), "janlp")
    if format == "janlp":
        check_suffix(path, (), "end the name in .janlp, or for word2vec's formats in .vec or .bin")
    return format


def _unit(vector: np.ndarray) -> np.ndarray:
    return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32, copy=False)
