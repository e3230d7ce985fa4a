"""Subwords within Japanese words, with offsets into the text as it was given.

>>> subwords = SubwordTokenizer.train(["カメラとカメラ", "ガス"])
>>> subwords.encode("ｶﾒﾗとｶﾞｽ").offsets
[(0, 3), (3, 4), (4, 6), (6, 7)]
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from janlp.arrays import Positions
from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.features.arguments import check_count, texts_or_file
from janlp.features.subwords import backends, training
from janlp.features.subwords.backends import Parts
from janlp.features.subwords.splitting import Pieces, TextSplitter, WordSplitter
from janlp.features.vocabulary import checked_ids, cut, padded
from janlp.files.formats import check_suffix
from janlp.params import public
from janlp.text.inputs import as_text
from janlp.tokenizer import Tokenizer

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωА-я가-힣"
# Japanese text has PS4 and 10kg far more often than a space between a letter and a digit.
_NEEDLESS_SPACE = re.compile(rf"(?!(?<=[{_LETTER},]) [{_LETTER}]|(?<=\d) \d) ")
_MARKERS = ("[PAD]", "[CLS]", "[SEP]", "<pad>", "<s>", "</s>")


@public
class Subwords(NamedTuple):
    """The subwords of one text."""

    tokens: list[str]
    ids: list[int]
    offsets: list[tuple[int, int]]
    """`text[start:end]` is what each was made from. An added [CLS] or [SEP] has (0, 0)."""


@public
class SubwordTokenizer:
    """Cut text into WordPiece or BPE subwords. Get one from `train` or `load`.

    It needs the "vectors" extra.

    Attributes
    ----------
    tokens : list of str
        The subword of each id.
    tokenizer : Tokenizer or None
        What cuts words first. None for a loaded model that takes raw text.

    Examples
    --------
    >>> subwords = SubwordTokenizer.train(["カメラとカメラ", "ガス"])
    >>> encoded = subwords.encode("ガスとカメラ")
    >>> encoded.tokens, subwords.decode(encoded.ids)
    (['ガ', '##ス', 'と', 'カメラ'], 'ガスとカメラ')
    """

    def __init__(self) -> None:
        raise ArgumentTypeError("use SubwordTokenizer.train(texts) or SubwordTokenizer.load(path)")

    @classmethod
    def train(
        cls,
        texts: Iterable[str] | str | os.PathLike[str],
        *,
        method: str = "wordpiece",
        tokenizer: Tokenizer | None = None,
        max_size: int = 32_000,
        min_count: int = 2,
        n_jobs: int | None = None,
    ) -> Self:
        """Learn subwords that never cross a word's edge. The same texts give the same ids.

        Parameters
        ----------
        texts : list, generator, column or path
            A path is read by `janlp.files.read_texts`, and may be larger than memory.
        method : {"wordpiece", "bpe"}
        tokenizer : Tokenizer, optional
        max_size : int
            The most ids that there may be. Characters take up to two thirds of them.
        min_count : int
            How often two subwords must stand together to be merged.
        n_jobs : int, optional
            The number of threads that cut words. By default a large job uses every core.
        """
        check_choice("method", method, training.METHODS)
        check_count("max_size", max_size, least=training.SMALLEST_SIZE)
        check_count("min_count", min_count)
        tokenizer = _own(tokenizer) or Tokenizer()
        backends.library()  # Fail before the corpus is read.
        counts = training.count_words(texts_or_file(texts), tokenizer, n_jobs)
        backend = training.train(counts, method, max_size, min_count)
        return cls._of(Parts(backend, tokenizer, plain=False))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, tokenizer: Tokenizer | None = None) -> Self:
        """Read `path`: a tokenizer.json, a vocab.txt, or a model's folder that holds one.

        Words are cut by `tokenizer` if it is given, or as saved by janlp, or as the
        tokenizer_config.json beside the file says. Failing those, a vocab.txt gets NFKC and MeCab
        with unidic-lite, and a tokenizer.json takes raw text.
        """
        return cls._of(backends.load(Path(path), _own(tokenizer)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write to `path` a tokenizer.json that also holds how words are cut."""
        check_suffix(path, (".json",), "end the name in .json")
        backends.save(self._parts, path)

    def encode(self, text: str, *, add_special_tokens: bool = False) -> Subwords:
        """Return the subwords of `text`; with `add_special_tokens`, within [CLS] and [SEP]."""
        return next(self._listed(self._splitter.block([as_text(text)]), add_special_tokens))

    def encode_batch(
        self, texts: Iterable[str], *, add_special_tokens: bool = False, n_jobs: int | None = None
    ) -> list[Subwords]:
        """Return what `encode` gives for each of `texts`, with the same `add_special_tokens`.

        `n_jobs` is the number of threads. By default a large job uses every core.
        """
        blocks = self._splitter.blocks(texts, n_jobs)
        return [each for block in blocks for each in self._listed(block, add_special_tokens)]

    def pad(
        self,
        texts: Iterable[str],
        *,
        length: int | None = None,
        side: str = "right",
        add_special_tokens: bool = False,
        n_jobs: int | None = None,
    ) -> Positions:
        """Return the ids of `texts` as the rows of one array, filled up with `pad_id`.

        A text longer than `length` keeps its start, and its special tokens. `side` is where the
        padding goes, "right" or "left". `add_special_tokens` and `n_jobs` are `encode_batch`'s.

        >>> subwords = SubwordTokenizer.train(["猫と犬"])
        >>> subwords.pad(["猫", "猫と犬"], length=4, add_special_tokens=True)
        array([[2, 7, 3, 0],
               [2, 7, 5, 3]])
        """
        if self.pad_id is None:
            raise ArgumentError("this model has no padding token; use encode_batch")
        before, after = self._frame if add_special_tokens else ([], [])
        check_count("length", length, least=len(before + after) + 1, optional=True)
        room = length and length - len(before + after)
        blocks = (cut(each.ids, each.bounds, room) for each in self._splitter.blocks(texts, n_jobs))
        return padded((_framed(*each, before, after) for each in blocks), self.pad_id, length, side)

    def decode(self, ids: ArrayLike) -> str:
        """Return the normalized text of one text's `ids`, without [PAD], [CLS] and [SEP].

        Spaces come back only between Latin words and between numbers.
        """
        kept = [i for i in checked_ids(ids, len(self)).tolist() if i not in self._markers]
        text: str = self._parts.backend.decode(kept, skip_special_tokens=False)
        return text if self.tokenizer is None else _NEEDLESS_SPACE.sub("", text)

    def __len__(self) -> int:
        return len(self.tokens)

    def __repr__(self) -> str:
        return f"<SubwordTokenizer of {len(self):,} {type(self._parts.backend.model).__name__} ids>"

    def __getstate__(self) -> tuple[Any, ...]:
        return tuple(self._parts)

    def __setstate__(self, parts: tuple[Any, ...]) -> None:
        backend, tokenizer, plain = self._parts = Parts(*parts)
        self.tokenizer = tokenizer
        self._splitter = (
            WordSplitter(backend, tokenizer, plain=plain) if tokenizer else TextSplitter(backend)
        )
        ids = backend.get_vocab()
        self.tokens = [""] * (max(ids.values()) + 1)
        for token, number in ids.items():
            self.tokens[number] = token
        self.pad_id: int | None = ids.get("[PAD]", ids.get("<pad>"))
        added = backend.get_added_tokens_decoder()
        self._markers = {number for number, token in added.items() if token.content in _MARKERS}
        probe = backend.encode("a")
        own = [index for index, text in enumerate(probe.sequence_ids) if text is not None] or [0]
        self._frame: tuple[list[int], list[int]] = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]

    @classmethod
    def _of(cls, parts: Parts) -> Self:
        made = cls.__new__(cls)
        made.__setstate__(parts)
        return made

    def _listed(self, pieces: Pieces, add_special_tokens: bool) -> Iterator[Subwords]:
        before, after = self._frame if add_special_tokens else ([], [])
        all_ids, starts, ends, bounds = map(np.ndarray.tolist, pieces)
        spans, nowhere = list(zip(starts, ends, strict=True)), [(0, 0)]
        for first, stop in pairwise(bounds):
            ids, offsets = all_ids[first:stop], spans[first:stop]
            if add_special_tokens:
                ids = before + ids + after
                offsets = nowhere * len(before) + offsets + nowhere * len(after)
            yield Subwords(list(map(self.tokens.__getitem__, ids)), ids, offsets)


def _framed(
    values: Positions, bounds: Positions, before: list[int], after: list[int]
) -> tuple[Positions, Positions]:
    """Put `before` and `after` around the values of each text."""
    if not (before or after):
        return values, bounds
    places = np.column_stack([bounds[:-1]] * len(before) + [bounds[1:]] * len(after)).ravel()
    framed = np.insert(values, places, (before + after) * (len(bounds) - 1))
    return framed, bounds + len(before + after) * np.arange(len(bounds))


def _own(tokenizer: object) -> Tokenizer | None:
    if tokenizer is None:
        return None
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError(
            f"tokenizer must be a janlp.Tokenizer or None; got {tokenizer!r:.60}"
        )
    return tokenizer.__sklearn_clone__()
