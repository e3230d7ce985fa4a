"""Tokens: what a caller sees of an entry, and of its place in their own text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, filterfalse, pairwise, starmap
from typing import Any, NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter, text_starts
from janlp.engines.table import END_OF_TEXT, ById, EntryTable
from janlp.errors import ArgumentTypeError
from janlp.params import public
from janlp.text.code_points import code_points, gathered
from janlp.text.offsets import Rewrite

_Spans = Iterator[tuple[int, int]]
_new: Any = tuple.__new__  # quicker than a named tuple's constructor
_HUES = {"NOUN": 210, "PROPN": 270, "NUM": 180, "VERB": 130, "ADJ": 30, "ADV": 55}


class _Tags(tuple[str, ...]):
    """A token's `pos`, which also leads to the rest that the dictionary says of the word.

    One serves all tokens of an entry, so a token stays a tuple of nine and costs no more to make.
    """

    entry: Entry
    field_names: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def _tags(entry: Entry, field_names: tuple[str, ...]) -> _Tags:
    pos = _Tags(entry.pos)
    pos.entry, pos.field_names = entry, field_names
    return pos


@public
class Token(NamedTuple):
    """One word of a text, alike for every engine. It unpacks into the nine fields below."""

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

    @property
    def conjugation_type(self) -> str | None:
        """How the word inflects, in the dictionary's terms: 五段-カ行. None if it does not."""
        return self.pos.entry.conjugation_type if isinstance(self.pos, _Tags) else None

    @property
    def conjugation_form(self) -> str | None:
        """Its form here, in the dictionary's terms: 連用形-一般. None if it has none."""
        return self.pos.entry.conjugation_form if isinstance(self.pos, _Tags) else None

    @property
    def pronunciation(self) -> str | None:
        """As it is spoken: トーキョー. None for unknown words and symbols, and on Sudachi."""
        return self.pos.entry.pronunciation if isinstance(self.pos, _Tags) else None

    @property
    def features(self) -> dict[str, Any]:
        """The dictionary's own fields by name, unchanged. Those that the word lacks are None."""
        if not isinstance(self.pos, _Tags):
            return {}
        names = self.pos.field_names
        known = self.pos.entry.features or dict(zip(names, self.pos, strict=False))
        return dict.fromkeys(names) | known

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self.pos, _Tags):
            return Token, tuple(self)
        entry = *self.pos.entry[:7], self.pos.entry.features, dict
        return Token._restore, (tuple(self), entry, self.pos.field_names)

    @classmethod
    def _restore(cls, fields: Any, entry: Any, field_names: tuple[str, ...]) -> "Token":
        return cls(*fields)._replace(pos=_tags(Entry(*entry), field_names))


class Tokens(list[Token]):
    """A plain list, which a notebook shows as highlighted text."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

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


class VisibleEntries(NamedTuple):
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
        self._fields: tuple[EntryTable | None, Any] = None, None

    def words(self, texts: Sequence[str]) -> VisibleEntries:
        segmentation = table, ids, _ = self.segmenter.segment(texts)
        visible = segmentation.visible()
        breaks = visible.searchsorted((ids == END_OF_TEXT).nonzero()[0]).tolist()
        spans = segmentation.spans(visible, visible)
        return VisibleEntries(table, ids.take(visible), *spans, [0, *breaks, len(visible)])

    def tokens(self, text: str) -> list[Token]:
        table = self.segmenter.engine.table()
        ids, rewrite = self.segmenter.one(text, table)
        spans = _spans(table.surfaces(ids), rewrite) if rewrite and rewrite.shifts else None
        return self._tokens(table, ids, text, spans)

    def surfaces(self, text: str) -> list[str]:
        table = self.segmenter.engine.table()
        ids, rewrite = self.segmenter.one(text, table)
        surfaces = table.surfaces(ids)
        if rewrite and "".join(surfaces) != text:
            spans = zip(surfaces, _spans(surfaces, rewrite), strict=True)
            return [text[start:end] for surface, (start, end) in spans if not surface.isspace()]
        return list(filterfalse(str.isspace, surfaces)) if " " in text or "\n" in text else surfaces

    def split(self, token: Token, mode: str) -> list[Token]:
        if not (isinstance(token, Token) and isinstance(token.pos, _Tags)):
            raise ArgumentTypeError(f"token must be one that tokenize returned; got {token!r:.60}")
        engine, normalizer = self.segmenter.engine, self.segmenter.normalizer
        table, entry = engine.table(), token.pos.entry
        ids = engine.split(entry, mode, table)
        rewrite = normalizer.rewrite(token.surface) if normalizer else Rewrite(token.surface)
        if not ids or len(rewrite.text) != len(entry.surface):
            return Tokens([token])
        spans = _spans([table.entries[number].surface for number in ids], rewrite)
        parts = self._tokens(table, np.array(ids, np.int32), token.surface, spans)
        if any(one.end > other.start for one, other in pairwise(parts)):
            return Tokens([token])  # The cut would fall inside one character, such as ㍿.
        return Tokens(
            part._replace(start=token.start + part.start, end=token.start + part.end)
            for part in parts
        )

    def as_tokens(self, texts: Sequence[str], words: VisibleEntries) -> Iterator[list[Token]]:
        shift = np.repeat(text_starts(texts), np.diff(words.bounds))
        starts, ends = (words.starts - shift).tolist(), (words.ends - shift).tolist()
        for text, own in zip(texts, starmap(slice, pairwise(words.bounds)), strict=True):
            yield self._tokens(
                words.table, words.ids[own], text, zip(starts[own], ends[own], strict=True)
            )

    def as_surfaces(self, texts: Sequence[str], words: VisibleEntries) -> Iterator[list[str]]:
        surfaces = _as_written(texts, words)
        return (surfaces[first:stop] for first, stop in pairwise(words.bounds))

    def _tokens(self, table: EntryTable, ids: Ids, text: str, spans: _Spans | None) -> list[Token]:
        """Make the tokens of one text. Without `spans`, each entry starts where the last ended."""
        known, fields = self._fields
        if known is not table:
            entries = table.entries
            _, fields = self._fields = table, ById(lambda number: self._fields_of(entries[number]))
        tokens, end = Tokens(), 0
        for size, lemma, key, reading, pos, upos, is_oov in fields.of(ids):
            if spans:
                start, end = next(spans)
            else:
                start, end = end, end + size
            if upos:
                row = text[start:end], start, end, lemma, key, reading, pos, upos, is_oov
                tokens.append(_new(Token, row))
        return tokens

    def _fields_of(self, entry: Entry) -> tuple[Any, ...]:
        """Return an entry's length, and its token's fields from `lemma` on. A space has no tag."""
        surface, lemma, key, reading, _, kind, is_oov = entry[:7]
        upos = None if surface.isspace() else tags.UPOS[kind]
        pos = _tags(entry, self.segmenter.engine.field_names)
        return len(surface), lemma, self.segmenter.unify(key), reading, pos, upos, is_oov


def _spans(surfaces: list[str], rewrite: Rewrite) -> _Spans:
    """Return where each of one text's entries is written, white space included."""
    edges = accumulate(map(len, surfaces), initial=0)
    if not rewrite.shifts:
        return pairwise(edges)
    places = np.fromiter(edges, np.int64)
    starts, ends = rewrite.source_spans(places[:-1], places[1:])
    return zip(starts.tolist(), ends.tolist(), strict=True)


def _as_written(texts: Sequence[str], words: VisibleEntries) -> list[str]:
    """Return the words as the texts have them. Most share the string of their entry."""
    joined, surfaces = "\n".join(texts), words.table.surfaces(words.ids)
    edges = words.table.ends(words.ids)
    lengths = np.diff(edges, prepend=0)
    differs = lengths != words.ends - words.starts
    wrong = gathered(joined, words.starts, lengths) != code_points("".join(surfaces))
    differs[edges.searchsorted(wrong.nonzero()[0], "right")] = True
    changed = differs.nonzero()[0], words.starts[differs], words.ends[differs]
    for at, start, end in zip(*(column.tolist() for column in changed), strict=True):
        surfaces[at] = joined[start:end]
    return surfaces
