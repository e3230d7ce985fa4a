"""One tokenizer over MeCab and Sudachi.

>>> [(token.surface, token.lemma) for token in Tokenizer().tokenize("猫が走った")]
[('猫', '猫'), ('が', 'が'), ('走っ', '走る'), ('た', 'た')]
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from janlp.engines import tags
from janlp.engines.batching import map_blocks
from janlp.engines.engine import DictionaryInfo
from janlp.engines.registry import open_engine
from janlp.engines.segmenter import Segmentation, Segmenter, text_starts
from janlp.engines.table import END_OF_TEXT, EntryTable, Ids, Positions
from janlp.errors import ArgumentTypeError
from janlp.params import Configurable
from janlp.text.inputs import as_text
from janlp.text.normalizer import Normalizer

if TYPE_CHECKING:
    from janlp.engines.user_words import UserWords


class Token(NamedTuple):
    """One word of a text, alike for every engine."""

    surface: str
    """As written: `text[start:end]`."""
    start: int
    end: int
    lemma: str
    """The dictionary form as people write it: 行き → 行く."""
    normalized: str
    """The dictionary's key for all of the word's spellings: おいしい → 美味しい."""
    reading: str | None
    """In katakana, or None where there is no real reading."""
    pos: tuple[str, ...]
    """The dictionary's own tags."""
    upos: str
    """The Universal Dependencies tag of the dictionary entry, whatever its context."""
    is_oov: bool
    """Whether the word is in no dictionary."""


class _TokenFields(dict[int, tuple[Any, ...]]):
    """The fields of a `Token` from `lemma` on, by entry id."""

    def __init__(self, table: EntryTable, segmenter: Segmenter) -> None:
        self.table = table
        self._unify = segmenter.unify

    def __missing__(self, number: int) -> tuple[Any, ...]:
        _, lemma, key, reading, pos, kind, is_oov = self.table.entries[number]
        fields = self[number] = lemma, self._unify(key), reading, pos, tags.UPOS[kind], is_oov
        return fields


class Words(NamedTuple):
    """The visible entries of a block of texts, with their places in the joined texts."""

    table: EntryTable
    ids: Ids
    starts: Positions
    ends: Positions
    bounds: list[int]
    """Text i has the words `bounds[i]:bounds[i + 1]`."""


class TokenMaker:
    """What a `Tokenizer` works with."""

    def __init__(self, segmenter: Segmenter, user_words: "UserWords | None") -> None:
        self.segmenter = segmenter
        self.user_words = user_words
        self._fields = _TokenFields(segmenter.engine.table(), segmenter)

    def words(self, texts: Sequence[str]) -> Words:
        segmentation = self.segmenter.segment(texts)
        visible = segmentation.visible()
        return Words(
            segmentation.table,
            segmentation.ids.take(visible),
            *segmentation.spans(visible, visible),
            _bounds(segmentation, visible, len(texts)),
        )

    def tokens(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        return self.as_tokens(texts, self.words(texts))

    def as_tokens(self, texts: Sequence[str], words: Words) -> Iterator[list[Token]]:
        fields = self._fields
        if fields.table is not words.table:
            fields = self._fields = _TokenFields(words.table, self.segmenter)
        ids, starts, ends = words.ids.tolist(), words.starts, words.ends
        if len(texts) > 1:
            shift = np.repeat(text_starts(texts), np.diff(words.bounds))
            starts, ends = starts - shift, ends - shift
        places = starts.tolist(), ends.tolist()
        new = tuple.__new__  # skips the argument handling of Token(...)
        for text, (first, stop) in zip(texts, pairwise(words.bounds), strict=True):
            rows = zip(ids[first:stop], places[0][first:stop], places[1][first:stop], strict=True)
            yield [
                new(Token, (text[start:end], start, end) + fields[number])
                for number, start, end in rows
            ]

    def as_surfaces(self, texts: Sequence[str], words: Words) -> Iterator[list[str]]:
        joined = "\n".join(texts)
        spans = zip(words.starts.tolist(), words.ends.tolist(), strict=True)
        surfaces = [joined[start:end] for start, end in spans]
        return (surfaces[first:stop] for first, stop in pairwise(words.bounds))


def _bounds(segmentation: Segmentation, visible: Positions, text_count: int) -> list[int]:
    if text_count == 1:
        return [0, len(visible)]
    separators = (segmentation.ids == END_OF_TEXT).nonzero()[0]
    return [0, *visible.searchsorted(separators).tolist(), len(visible)]


class Tokenizer(Configurable[TokenMaker]):
    """Cut Japanese text into words.

    Parameters
    ----------
    engine : {"mecab", "sudachi", "char"}
        "char" gives one token for each visible character.
    mode : {"A", "B", "C"}, optional
        Sudachi's unit, from short to long. The default is "C".
    dictionary : str or path, optional
        For MeCab: "unidic-lite" (the default), "ipadic", "unidic" or a dictionary folder.
        For Sudachi: "core" (the default), "small", "full" or a system.dic file.
    user_words : list or path, optional
        Words to keep whole: a list, a text or CSV file, or a compiled user dictionary.
    normalizer : Normalizer or False, optional
        Applied before the engine. The default is `Normalizer()`; False applies none.

    Examples
    --------
    >>> Tokenizer("sudachi", mode="B").wakati("東京都渋谷区に行きました。")
    ['東京都', '渋谷区', 'に', '行き', 'まし', 'た', '。']
    """

    def __init__(
        self,
        engine: str = "mecab",
        *,
        mode: str | None = None,
        dictionary: str | os.PathLike[str] | None = None,
        user_words: Iterable[Any] | str | os.PathLike[str] | None = None,
        normalizer: Normalizer | Literal[False] | None = None,
    ) -> None:
        self.engine = engine
        self.mode = mode
        self.dictionary = dictionary
        self.user_words = user_words
        self.normalizer = normalizer
        self._validate()

    def _build(self) -> TokenMaker:
        if not (self.normalizer in (None, False) or isinstance(self.normalizer, Normalizer)):
            raise ArgumentTypeError(
                f"normalizer must be a Normalizer, None (the default one) or False (none); "
                f"got {self.normalizer!r}"
            )
        normalizer = Normalizer() if self.normalizer is None else self.normalizer or None
        user_words = None
        if self.user_words is not None:
            from janlp.engines.user_words import load_user_words

            user_words = load_user_words(self.user_words)
        engine = open_engine(self.engine, self.mode, self.dictionary, user_words, normalizer)
        return TokenMaker(Segmenter(engine, normalizer), user_words)

    def _portable_params(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        if self.user_words is not None and (user_words := self.built.user_words) is not None:
            params["user_words"] = user_words.portable
        if isinstance(self.dictionary, os.PathLike):
            params["dictionary"] = os.path.abspath(self.dictionary)  # noqa: PTH100
        return params

    def _nested(self, name: str) -> Configurable[Any]:
        if name == "normalizer" and self.normalizer is None:
            return Normalizer()
        return super()._nested(name)

    @property
    def dictionary_info(self) -> DictionaryInfo:
        """The engine, and the name and version of its system dictionary."""
        return self.built.segmenter.engine.dictionary_info()

    def tokenize(self, text: str) -> list[Token]:
        """Return the tokens of `text`, with offsets into it. A missing value has none."""
        return next(self.built.tokens([as_text(text)]))

    def wakati(self, text: str) -> list[str]:
        """Return the words of `text` as they are written."""
        maker, texts = self.built, [as_text(text)]
        return next(maker.as_surfaces(texts, maker.words(texts)))

    def tokenize_batch(
        self, texts: Iterable[str], *, n_jobs: int | None = None
    ) -> Iterator[list[Token]]:
        """Yield `tokenize(text)` for each text, in order, reading `texts` as it goes.

        `n_jobs` is the number of threads. By default a large job uses every core.
        """
        return self._batch(self.built.as_tokens, texts, n_jobs)

    def wakati_batch(
        self, texts: Iterable[str], *, n_jobs: int | None = None
    ) -> Iterator[list[str]]:
        """Yield `wakati(text)` for each text, as `tokenize_batch` does."""
        return self._batch(self.built.as_surfaces, texts, n_jobs)

    def _batch(self, convert: Any, texts: Iterable[str], n_jobs: int | None) -> Iterator[Any]:
        # Python objects are made by the consumer's thread, as late as can be.
        maker = self.built
        blocks = map_blocks(
            lambda block: partial(convert, block, maker.words(block)),
            texts,
            maker.segmenter.engine,
            n_jobs,
        )
        return chain.from_iterable(finish() for finish in blocks)
