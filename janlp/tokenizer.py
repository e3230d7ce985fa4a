"""One tokenizer over MeCab and Sudachi.

>>> [(token.surface, token.lemma) for token in Tokenizer().tokenize("猫が走った")]
[('猫', '猫'), ('が', 'が'), ('走っ', '走る'), ('た', 'た')]
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from janlp.engines.batching import map_blocks
from janlp.engines.dictionaries import anchored
from janlp.engines.engine import DictionaryInfo
from janlp.engines.registry import MODES, open_engine
from janlp.engines.segmenter import Segmentation, Segmenter
from janlp.engines.tokens import Token, TokenMaker
from janlp.errors import ArgumentTypeError, check_choice
from janlp.params import Configurable, public
from janlp.text.inputs import as_text
from janlp.text.normalizer import Normalizer

if TYPE_CHECKING:
    from janlp.engines.user_words import UserWords

__all__ = ["Token", "Tokenizer", "warm_up"]

_Result = TypeVar("_Result")


@public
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
        user_words = self._load("user_words", _load_user_words)
        dictionary = self._load("dictionary", anchored)
        engine = open_engine(self.engine, self.mode, dictionary, user_words, normalizer)
        return TokenMaker(Segmenter(engine, normalizer, user_words.words if user_words else ()))

    def _portable_params(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        if (user_words := self._load("user_words", _load_user_words)) is not None:
            params["user_words"] = user_words.portable
        return params | {"dictionary": self._load("dictionary", anchored)}

    def _listed_words(self) -> list[str]:
        user_words = self._load("user_words", _load_user_words)
        return [row.word for row in user_words.words] if user_words else []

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
        return self.built.tokens(as_text(text))

    def wakati(self, text: str) -> list[str]:
        """Return the words of `text` as they are written."""
        return self.built.surfaces(as_text(text))

    def split(self, token: Token, mode: str = "A") -> list[Token]:
        """Return the shorter units that Sudachi has for `token`, with offsets into the same text.

        `mode` is "A" for the shortest units, or "B". A token that has none comes back alone.

        >>> tokenizer = Tokenizer("sudachi")
        >>> [part.surface for part in tokenizer.split(tokenizer.tokenize("国家公務員")[0], "A")]
        ['国家', '公務', '員']
        """
        check_choice("mode", mode, MODES)
        return self.built.split(token, mode)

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
        """Yield `wakati(text)` for each of `texts`, in order, reading them as it goes.

        `n_jobs` is the number of threads. By default a large job uses every core.
        """
        return self._batch(self.built.as_surfaces, texts, n_jobs)

    # What follows is how janlp's own features use a tokenizer.

    @property
    def segmenter(self) -> Segmenter:
        """What a `DocumentBlock` is cut with."""
        return self.built.segmenter

    @property
    def applied_normalizer(self) -> Normalizer | None:
        """The normalizer that `normalizer` stands for."""
        return self.built.segmenter.normalizer

    def segment(self, texts: Sequence[str], *, joined: bool = True) -> Segmentation:
        """Return the entries of a few checked `texts`; unless `joined`, the engine's own words."""
        segmenter = self.built.segmenter
        return segmenter.segment(texts) if joined else segmenter.segment_unjoined(texts)

    def map_blocks(
        self, work: Callable[[list[str]], _Result], texts: Iterable[Any], *, n_jobs: int | None
    ) -> Iterator[_Result]:
        """Yield `work(some)` for consecutive lists of checked `texts`, on `n_jobs` threads."""
        return map_blocks(work, texts, self.built.segmenter.engine, n_jobs)

    def _batch(self, convert: Any, texts: Iterable[str], n_jobs: int | None) -> Iterator[Any]:
        # Python objects are made by the consumer's thread, as late as can be.
        maker = self.built
        blocks = self.map_blocks(
            lambda block: partial(convert, block, maker.words(block)), texts, n_jobs=n_jobs
        )
        return chain.from_iterable(finish() for finish in blocks)


default_tokenizer = cache(Tokenizer)


def check_tokenizer(tokenizer: object) -> None:
    """Raise unless it is a `Tokenizer`, or None for the default one."""
    if not (tokenizer is None or isinstance(tokenizer, Tokenizer)):
        raise ArgumentTypeError(f"tokenizer must be a janlp.Tokenizer; got {tokenizer!r:.60}")


def warm_up(tokenizer: Tokenizer | None = None) -> bool:
    """Bring janlp to full speed now: fill the cache if need be, and load from it.

    Nothing needs this, since janlp does the same in the background. Call it while building a
    container image, or before a server takes requests.

    Parameters
    ----------
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`. Each dictionary has its own files in the cache.

    Returns
    -------
    bool
        False if the engine goes on without the compiled lattice.
    """
    if not (tokenizer is None or isinstance(tokenizer, Tokenizer)):
        raise ArgumentTypeError(
            f"tokenizer must be a janlp.Tokenizer or None; got {tokenizer!r:.60}"
        )
    tokenizer = tokenizer or Tokenizer()
    is_fast = tokenizer.built.segmenter.engine.warm_up(columns=True)
    tokenizer.tokenize("ｻｰﾊﾞｰ―😀")  # The rules for such characters load on first use.
    return is_fast


def _load_user_words(value: Any) -> "UserWords":
    from janlp.engines.user_words import load_user_words

    return load_user_words(value)
