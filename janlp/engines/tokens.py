"""Tokens: what a caller sees of an entry, and of its place in their own text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from janlp.engines import tags
from janlp.engines.segmenter import Segmenter, text_starts
from janlp.engines.table import END_OF_TEXT, EntryTable, Ids, Positions
from janlp.text.offsets import Rewrite

Span = tuple[int, int, int]
"""An entry's id, start and end."""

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
    """The fields of a `Token` from `lemma` on, by entry id. White space has none."""

    def __init__(self, table: EntryTable, segmenter: Segmenter) -> None:
        self.table = table
        self._unify = segmenter.unify

    def __missing__(self, number: int) -> tuple[Any, ...]:
        surface, lemma, key, reading, pos, kind, is_oov = self.table.entries[number]
        if surface.isspace():
            return self.setdefault(number, ())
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
        segmentation = table, ids, _ = self.segmenter.segment(texts)
        visible = segmentation.visible()
        breaks = visible.searchsorted((ids == END_OF_TEXT).nonzero()[0]).tolist()
        spans = segmentation.spans(visible, visible)
        return Words(table, ids.take(visible), *spans, [0, *breaks, len(visible)])

    def tokens(self, text: str) -> list[Token]:
        table, ids, rewrite = self.segmenter.segment([text])
        return self._tokens(text, table, _spans(table, ids, rewrite))

    def surfaces(self, text: str) -> list[str]:
        table, ids, rewrite = self.segmenter.segment([text])
        entries = table.entries
        if rewrite.text == text:
            words = [entries[number][0] for number in ids.tolist()]
            if "".join(words) == text:
                return list(filterfalse(str.isspace, words))
        spans = _spans(table, ids, rewrite)
        return [text[start:end] for number, start, end in spans if not entries[number][0].isspace()]

    def as_tokens(self, texts: Sequence[str], words: Words) -> Iterator[list[Token]]:
        shift = np.repeat(text_starts(texts), np.diff(words.bounds))
        columns = words.ids, words.starts - shift, words.ends - shift
        spans = zip(*(column.tolist() for column in columns), strict=True)
        for text, (first, stop) in zip(texts, pairwise(words.bounds), strict=True):
            yield self._tokens(text, words.table, islice(spans, stop - first))

    def as_surfaces(self, texts: Sequence[str], words: Words) -> Iterator[list[str]]:
        # Most words are written as their entry is, and can share its string.
        joined, entries = "\n".join(texts), words.table.entries
        surfaces = [entries[number][0] for number in words.ids.tolist()]
        places = _written_otherwise(joined, "".join(surfaces), words)
        starts, ends = words.starts[places].tolist(), words.ends[places].tolist()
        for at, start, end in zip(places.tolist(), starts, ends, strict=True):
            surfaces[at] = joined[start:end]
        return (surfaces[first:stop] for first, stop in pairwise(words.bounds))

    def _tokens(self, text: str, table: EntryTable, spans: Iterable[Span]) -> list[Token]:
        fields = self._fields
        if fields.table is not table:
            fields = self._fields = _TokenFields(table, self.segmenter)
        new = tuple.__new__  # skips the argument handling of Token(...)
        return Tokens(
            [
                new(Token, (text[start:end], start, end) + rest)  # noqa: RUF005 (* is slower)
                for number, start, end in spans
                if (rest := fields[number])
            ]
        )


def _spans(table: EntryTable, ids: Ids, rewrite: Rewrite) -> Iterable[Span]:
    """Return the entries of one text, white space included, with their places in it."""
    if rewrite.shifts:
        edges = np.append(0, table.ends(ids))
        starts, ends = (each.tolist() for each in rewrite.source_spans(edges[:-1], edges[1:]))
    else:
        ends = table.ends(ids).tolist()
        starts = [0, *ends]
    return zip(ids.tolist(), starts, ends)  # noqa: B905 (a keyword slows a short text down)


def _written_otherwise(source: str, surfaces: str, words: Words) -> Positions:
    """Return the words whose place in `source` differs from theirs in their joined `surfaces`."""
    ends = words.table.ends(words.ids)
    lengths = np.diff(ends, prepend=0)
    places = np.repeat(words.ends - ends, lengths) + np.arange(len(surfaces))
    written = _code_points(source).take(places, mode="clip")
    differs = lengths != words.ends - words.starts
    differs[ends.searchsorted(np.flatnonzero(written != _code_points(surfaces)), "right")] = True
    return np.flatnonzero(differs)


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)
