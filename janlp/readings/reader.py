"""The one way from a text to its words as they are said."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from janlp.engines import tags
from janlp.engines.segmenter import Segmenter
from janlp.engines.table import EntryTable
from janlp.engines.tokens import TokenMaker
from janlp.errors import ArgumentTypeError
from janlp.readings.context import Context, needs_context
from janlp.readings.words import Word, own_sound
from janlp.text.characters import KANJI
from janlp.text.inputs import as_text
from janlp.text.iteration_marks import spelled_out
from janlp.text.kana import to_katakana
from janlp.text.normalizer import Normalizer
from janlp.text.offsets import Rewrite
from janlp.text.old_kanji import usual_kanji
from janlp.tokenizer import Tokenizer

Span = tuple[int, int]

_KANJI = re.compile(f"[{KANJI}]")
_has_mark = re.compile("[々〻ゝゞヽヾ〳〴〵]").search


class SpokenText(NamedTuple):
    """A text as it was given, and the words that tile its normalized form."""

    text: str
    words: list[Word]
    rewrite: Rewrite | None

    def starts(self) -> Iterator[int]:
        return accumulate([word.size for word in self.words], initial=0)

    def as_written(self, spans: list[Span]) -> Iterable[Span]:
        """Move spans of the words' characters to the text as it was given."""
        if not (spans and self.rewrite and self.rewrite.shifts):
            return spans
        starts, ends = self.rewrite.source_spans(*np.array(spans).T)
        return zip(starts.tolist(), ends.tolist(), strict=True)


def spoken(text: str, tokenizer: Tokenizer | None) -> SpokenText:
    """Check the arguments of `reading` and its like, and read the text."""
    if tokenizer is None:
        return _default_reader().read(as_text(text))
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError(f"tokenizer must be a Tokenizer or None; got {tokenizer!r}")
    if (reader := _READERS.get(tokenizer.built)) is None:
        reader = _READERS[tokenizer.built] = TextReader(tokenizer)
    return reader.read(as_text(text))


class TextReader:
    """Looks up each word's own sound, and lets `Context` settle the few that need it."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        normalizer = tokenizer.applied_normalizer or Normalizer()
        self._segmenter = Segmenter(tokenizer.segmenter.engine, normalizer)
        self._user_words = {normalizer.rewrite(word).text for word in tokenizer._listed_words()}
        self._known = _KnownWords(self._segmenter, self._segmenter.engine.table())

    def read(self, text: str) -> SpokenText:
        known, table = self._known, self._segmenter.engine.table()
        if known.table is not table:
            known = self._known = _KnownWords(self._segmenter, table)
        words, rewrite = known.of(text)
        if places := _unsettled(words):
            if not known.illegible.isdisjoint(map(words.__getitem__, places)):
                places = _unsettled(words := self._respelled(words, known))
            words = Context(words, self._user_words).settled(places)
        return SpokenText(text, words, rewrite)

    def _respelled(self, words: list[Word], known: "_KnownWords") -> list[Word]:
        """Cut the text again, with 社長 for 々長 and 高橋 for 髙橋. 人々 and 烏龍茶 stay."""
        text = "".join([word.surface for word in words])
        usual, parts, start = spelled_out(usual_kanji(text)), [], 0
        for word in words:
            is_odd = word in known.illegible and word.surface not in self._user_words
            parts.append(usual[start : start + word.size] if is_odd else word.surface)
            start += word.size
        if (respelled := "".join(parts)) == text:
            return words
        others, rewrite = known.of(respelled)
        return words if rewrite and rewrite.shifts else others


def _unsettled(words: list[Word]) -> list[int]:
    return [at for at, word in enumerate(words) if word.is_unsettled]


class _KnownWords(dict[int, Word]):
    """The words of one table, by entry id."""

    def __init__(self, segmenter: Segmenter, table: EntryTable) -> None:
        self._segmenter, self.table = segmenter, table
        self.illegible: set[Word] = set()
        """Those whose old kanji or iteration marks the dictionary cannot read."""

    def of(self, text: str) -> tuple[list[Word], Rewrite | None]:
        ids, rewrite = self._segmenter.one(text, self.table)
        return list(map(self.__getitem__, ids.tolist())), rewrite

    def __missing__(self, number: int) -> Word:
        entry = self.table.entries[number]
        word, surface = Word(entry, own_sound(entry, self._guess)), entry.surface
        is_doubtful = not entry.reading or word.size == 1
        if _has_mark(word.sound or surface) or (
            is_doubtful and (_has_mark(surface) or usual_kanji(surface) != surface)
        ):
            self.illegible.add(word)
        word.is_unsettled = word in self.illegible or needs_context(word)
        self[number] = word
        return word

    def _guess(self, surface: str) -> str:
        """Read an unknown word: by its parts, as for the (株) of ㈱, or else kanji by kanji."""
        parts = self._parts(surface)
        return _KANJI.sub(lambda kanji: "".join(self._parts(kanji[0])), "".join(parts))

    def _parts(self, text: str) -> Iterator[str]:
        for number in self._segmenter.one(text, self.table)[0].tolist():
            entry = self.table.entries[number]
            is_read = entry.kind != tags.SYMBOL and _KANJI.search(entry.surface) and entry.reading
            yield is_read or to_katakana(entry.surface)


_READERS: WeakKeyDictionary[TokenMaker, TextReader] = WeakKeyDictionary()


@cache
def _default_reader() -> TextReader:
    return TextReader(Tokenizer("sudachi"))
