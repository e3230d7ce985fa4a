"""Tokens: what a caller sees of an entry, and of its place in their own text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from janlp.engines import tags
from janlp.engines.segmenter import Segmentation, Segmenter, text_starts
from janlp.engines.table import END_OF_TEXT, EntryTable, Ids, Positions

Span = tuple[int, int, int]
"""An entry's id, start and end."""

_MANY_WORDS = 200
_HUES = {"NOUN": 210, "PROPN": 270, "NUM": 180, "VERB": 130, "ADJ": 30, "ADV": 55}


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


class Tokens(list[Token]):
    """A plain list, which a notebook shows as highlighted text."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from janlp.text.highlight import highlight_html

        parts: list[str] = []
        spans, position = [], 0
        for token in self:
            parts += " " * (token.start - position), token.surface
            position = token.end
            hue = _HUES.get(token.upos)
            colour = "#8882" if hue is None else f"hsla({hue},80%,55%,.3)"
            tooltip = f"{token.lemma} {token.upos} {','.join(token.pos)}"
            spans.append((token.start, token.end, colour, tooltip))
        return highlight_html("".join(parts), spans)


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

    def __init__(self, segmenter: Segmenter) -> None:
        self.segmenter = segmenter
        self._fields = _TokenFields(segmenter.engine.table(), segmenter)

    def words(self, texts: Sequence[str]) -> Words:
        return _words(self.segmenter.segment(texts), len(texts))

    def one(self, text: str) -> tuple[EntryTable, Iterable[Span]]:
        """Return the words of one text. Most need no mapping back, and so no array work."""
        segmentation = table, ids, rewrite = self.segmenter.segment([text])
        if len(ids) < _MANY_WORDS and not rewrite.shifts:
            return table, table.visible_spans(ids)
        _, ids, starts, ends, _ = _words(segmentation, 1)
        return table, zip(ids.tolist(), starts.tolist(), ends.tolist(), strict=True)

    def tokens(self, text: str, table: EntryTable, spans: Iterable[Span]) -> list[Token]:
        fields = self._fields
        if fields.table is not table:
            fields = self._fields = _TokenFields(table, self.segmenter)
        new = tuple.__new__  # skips the argument handling of Token(...)
        return Tokens(
            [
                new(Token, (text[start:end], start, end) + fields[number])
                for number, start, end in spans
            ]
        )

    def as_tokens(self, texts: Sequence[str], words: Words) -> Iterator[list[Token]]:
        shift = np.repeat(text_starts(texts), np.diff(words.bounds))
        columns = words.ids, words.starts - shift, words.ends - shift
        spans = zip(*(column.tolist() for column in columns), strict=True)
        for text, (first, stop) in zip(texts, pairwise(words.bounds), strict=True):
            yield self.tokens(text, words.table, islice(spans, stop - first))

    def as_surfaces(self, texts: Sequence[str], words: Words) -> Iterator[list[str]]:
        joined = "\n".join(texts)
        spans = zip(words.starts.tolist(), words.ends.tolist(), strict=True)
        surfaces = [joined[start:end] for start, end in spans]
        return (surfaces[first:stop] for first, stop in pairwise(words.bounds))


def _words(segmentation: Segmentation, text_count: int) -> Words:
    table, ids, _ = segmentation
    visible = segmentation.visible()
    bounds = [0, len(visible)]
    if text_count > 1:
        bounds[1:1] = visible.searchsorted((ids == END_OF_TEXT).nonzero()[0]).tolist()
    return Words(table, ids.take(visible), *segmentation.spans(visible, visible), bounds)
