"""Words as ids, for feeding a neural network.

>>> vocabulary = Vocabulary().fit(["猫が走った", "犬も走る"])
>>> vocabulary.decode(vocabulary.encode("鳥が走ります"))
['<unk>', 'が', '走る', '<unk>']
"""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from janlp.arrays import Positions
from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError, check_choice
from janlp.features.arguments import check_count, own_analyzer
from janlp.features.counting import TermTally
from janlp.features.word_list_files import read_word_list, write_word_list
from janlp.files import atomic_write, read_text
from janlp.files.archive import checking
from janlp.files.formats import check_suffix
from janlp.migrations import (
    TERM_RULES,
    for_old_terms,
    has_old_terms,
    is_old_term,
    unmarked,
    updated_terms,
)
from janlp.params import public
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config
from janlp.terms.corpus import TermNumbers
from janlp.text.inputs import as_text, is_missing

if TYPE_CHECKING:
    from scipy import sparse

PAD, UNKNOWN = "<pad>", "<unk>"
_KIND, _VERSION = "vocabulary", 1


@public
class Vocabulary:
    """Number the terms of a corpus: 0 is padding, 1 is unknown, then the most frequent first.

    Parameters
    ----------
    analyzer : Analyzer, optional
        Makes the terms. The default is `Analyzer()`.
    min_count : int
        Rarer terms are unknown.
    max_size : int, optional
        The most ids that there may be, padding and unknown among them.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core. No result depends on it.

    Examples
    --------
    >>> vocabulary = Vocabulary(Analyzer(pos="nouns")).fit(["猫と犬", "猫"])
    >>> vocabulary.words, vocabulary["犬"]
    (['<pad>', '<unk>', '猫', '犬'], 3)
    >>> vocabulary.pad(["犬と鳥と猫", "猫"])
    array([[3, 1, 2],
           [2, 0, 0]])
    """

    pad_id = 0
    unknown_id = 1

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        min_count: int = 1,
        max_size: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        check_count("min_count", min_count)
        check_count("max_size", max_size, least=3, optional=True)
        self.analyzer = own_analyzer(analyzer)
        self.min_count = min_count
        self.max_size = max_size
        self.n_jobs = n_jobs
        self._fill([], [0, 0])

    def fit(self, texts: Iterable[str]) -> Self:
        """Count the terms of `texts`, reading them as it goes, and number them anew."""
        self._fit(texts, keep=False)
        return self

    def fit_encode(self, texts: Iterable[str]) -> list[Positions]:
        """Fit on `texts` and return their `encode_batch`, analyzing them only once."""
        return _split(self._fit(texts, keep=True))

    def encode(self, text: str) -> Positions:
        """Return the ids of the terms of `text`."""
        ids, unknown = self._fitted_ids(), self.unknown_id
        return np.array([ids.get(term, unknown) for term in self.analyzer(text)], np.int64)

    def encode_batch(self, texts: Iterable[str]) -> list[Positions]:
        """Return an array of ids for each of `texts`."""
        return _split(self._encoded(texts))

    def pad(
        self, texts: Iterable[str], *, length: int | None = None, side: str = "right"
    ) -> Positions:
        """Return the ids of `texts` as the rows of one array, filled up with `pad_id`.

        Parameters
        ----------
        length : int, optional
            A longer text keeps its start. By default nothing is cut.
        side : {"right", "left"}
            Where the padding goes.
        """
        return padded(self._encoded(texts), self.pad_id, length, side)

    def decode(self, ids: ArrayLike) -> list[str]:
        """Return the words of one text's `ids`, without the padding."""
        return [self.words[i] for i in checked_ids(ids, len(self)).tolist() if i != self.pad_id]

    def one_hot(self, text: str | ArrayLike) -> "sparse.csr_matrix":
        """Return a sparse row for each term of `text`, which may also be ids. Padding's is empty.

        >>> Vocabulary().fit(["猫と犬"]).one_hot("犬と").toarray()
        array([[0., 0., 0., 1., 0.],
               [0., 0., 1., 0., 0.]], dtype=float32)
        """
        from scipy import sparse

        if isinstance(text, str) or is_missing(text):
            ids = self.encode(as_text(text))
        else:
            ids = checked_ids([int(text)] if isinstance(text, Integral) else text, len(self))
        is_word = ids != self.pad_id
        rows = np.append(0, is_word.cumsum())
        values = np.ones(rows[-1], np.float32)
        return sparse.csr_matrix((values, ids[is_word], rows), shape=(len(ids), len(self)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write to `path` a word and its count on each line; to a .json file, also the analyzer."""
        self._fitted_ids()
        check_suffix(path, (".json", ".txt", ".tsv", ".tab"), "end the name in .json or .txt")
        if Path(path).suffix.lower() != ".json":
            write_word_list(path, self.words, self.counts.tolist())
            return
        content = {
            "kind": _KIND,
            "version": _VERSION,
            **TERM_RULES,
            "analyzer": analyzer_to_config(self.analyzer),
            "min_count": int(self.min_count),
            "max_size": self.max_size and int(self.max_size),
            "words": self.words,
            "counts": self.counts.tolist(),
        }
        with atomic_write(path) as file:
            file.write(json.dumps(content, ensure_ascii=False).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, analyzer: Analyzer | None = None) -> Self:
        """Read from `path` what `save` wrote, a list with a word on each line, or a table.

        `analyzer` replaces the saved one. Plain text holds none, and gets `Analyzer()` by default.
        """
        name = os.fspath(path)
        if Path(path).suffix.lower() == ".json":
            return cls._from_json(read_text(path), name, analyzer)
        words, counts = read_word_list(path)
        made = cls(analyzer)
        if words[:2] == [PAD, UNKNOWN]:
            # Plain text has no mark, so only its terms tell which release saved it.
            is_old = any(is_old_term(made.analyzer, word) for word in words)
            return made._loaded(made._from_old(words[2:]) if is_old else words[2:], counts, name)
        # Typed by someone, so ＡＩ has to become the term that texts will give.
        words = [made.analyzer.spell(word).strip() for word in words]
        return made._loaded(updated_terms(made.analyzer, words), [0, 0, *counts], name)

    def __getitem__(self, word: str) -> int:
        """Return the id of a term, or of a word that the analyzer makes one term of."""
        if not isinstance(word, str):
            raise ArgumentTypeError(f"word must be a str; for the word of an id, use words[{word}]")
        ids = self._fitted_ids()
        if word in ids:
            return ids[word]
        if word == PAD:
            return self.pad_id
        terms = self.analyzer(word)
        return ids.get(terms[0], self.unknown_id) if len(terms) == 1 else self.unknown_id

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (word == UNKNOWN or self[word] != self.unknown_id)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | TERM_RULES

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unmarked(state))
        if has_old_terms(state, self.analyzer):
            self._fill(self._from_old(self.words[2:]), self.counts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} ids>"

    def _fill(self, terms: list[str], counts: ArrayLike) -> None:
        self.words = [PAD, UNKNOWN, *terms]
        """The word of each id."""
        self.counts = np.array(counts, np.int64)
        """How often `fit` met each id."""
        self._ids = dict(zip(terms, range(2, len(self.words)), strict=True))

    def _fitted_ids(self) -> dict[str, int]:
        if not self._ids:
            raise ArgumentError("this Vocabulary is empty; call fit(texts) first")
        return self._ids

    def _fit(self, texts: Iterable[str], *, keep: bool) -> Iterator[tuple[Positions, Positions]]:
        """Fit now, and return the encoded blocks if they are to be kept."""
        tally = TermTally()
        blocks = [block for block in tally.read(self.analyzer, texts, self.n_jobs) if keep]
        terms, counts, numbers = tally.ranked(self.min_count, self.max_size and self.max_size - 2)
        self._fill(terms, [0, tally.total - counts.sum(), *counts.tolist()])
        ids = np.full(len(tally), self.unknown_id, np.int64)
        ids[numbers] = np.arange(2, len(self))
        return ((ids.take(numbered), bounds) for numbered, bounds in blocks)

    def _encoded(self, texts: Iterable[str]) -> Iterator[tuple[Positions, Positions]]:
        numbers = TermNumbers(self._fitted_ids())
        for block in self.analyzer.blocks(texts, n_jobs=self.n_jobs):
            yield np.maximum(numbers(block), self.unknown_id, dtype=np.int64), block.bounds

    @classmethod
    def _from_json(cls, text: str, name: str, analyzer: Analyzer | None) -> Self:
        with checking(name):
            content = json.loads(text)
            if not isinstance(content, dict) or content.get("kind") != _KIND:
                raise FileFormatError(f"{name} is not a Vocabulary saved by janlp")
            if content["version"] > _VERSION:
                raise FileFormatError(f"{name} was saved by a newer janlp; upgrade janlp")
            words, counts = content["words"], content["counts"]
            if words[:2] != [PAD, UNKNOWN] or not all(isinstance(word, str) for word in words):
                raise ValueError(f"its words must be strings, starting with {PAD} and {UNKNOWN}")
            if np.shape(counts) != (len(words),):
                raise ValueError("its counts do not match its words")
            analyzer = analyzer or analyzer_from_config(content["analyzer"])
            made = cls(analyzer, min_count=content["min_count"], max_size=content["max_size"])
            is_old = has_old_terms(content, content["analyzer"])
            return made._loaded(made._from_old(words[2:]) if is_old else words[2:], counts, name)

    def _from_old(self, terms: list[str]) -> list[str]:
        self.analyzer = for_old_terms(self.analyzer)
        return updated_terms(self.analyzer, terms)

    def _loaded(self, terms: list[str], counts: list[int], name: str) -> Self:
        self._fill(terms, counts)
        if not self._ids:
            raise FileFormatError(f"{name} holds no words")
        if len(self._ids) < len(terms):
            twice = next(word for i, word in enumerate(terms, 2) if self._ids[word] != i)
            raise FileFormatError(f"{name} lists {twice!r:.40} twice")
        return self


def _split(blocks: Iterable[tuple[Positions, Positions]]) -> list[Positions]:
    return [ids[start:stop] for ids, bounds in blocks for start, stop in pairwise(bounds.tolist())]


def as_ids(ids: ArrayLike, argument: str = "ids") -> Positions:
    """Return one text's ids as an array."""
    try:
        array = np.asarray(ids)
    except ValueError:  # Its rows differ in length.
        array = np.empty((0, 0))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ArgumentTypeError(f"{argument} must be one text's whole numbers; got {ids!r:.60}")
    return array.astype(np.int64, copy=False)


def checked_ids(ids: ArrayLike, size: int) -> Positions:
    """Return `as_ids`, unless one is outside a vocabulary of this size."""
    array = as_ids(ids)
    if len(outside := array[(array < 0) | (array >= size)]):
        raise ArgumentError(f"ids must be from 0 to {size - 1}; got {outside[0]}")
    return array


def cut(ids: Positions, bounds: Positions, length: int | None) -> tuple[Positions, Positions]:
    """Keep the first `length` ids of each text."""
    lengths = np.diff(bounds)
    if length is None or lengths.max(initial=0) <= length:
        return ids, bounds
    kept = np.arange(len(ids)) < (bounds[:-1] + length).repeat(lengths)
    return ids[kept], np.append(0, lengths.clip(max=length).cumsum())


def padded(
    blocks: Iterable[tuple[Positions, Positions]], pad_id: int, length: int | None, side: str
) -> Positions:
    """Return a row for each text of the blocks, which are ids with their texts' bounds."""
    check_count("length", length, optional=True)
    check_choice("side", side, ("right", "left"))
    ids, sizes = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for block, bounds in blocks:
        block, bounds = cut(block, bounds, length)
        ids.append(block)
        sizes.append(np.diff(bounds))
    lengths = np.concatenate(sizes)
    width = length or int(lengths.max(initial=0))
    places = np.arange(width) if side == "right" else np.arange(width)[::-1]
    rows = np.full((len(lengths), width), pad_id, np.int64)
    rows[places < lengths[:, None]] = np.concatenate(ids)
    return rows
