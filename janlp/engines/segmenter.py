"""The one way from texts to entries: normalize, scan, chunk, parse, join."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines.chunking import parse_in_chunks
from janlp.engines.engine import MAX_LINE, Engine
from janlp.engines.joining import ATTACHED, DISTINCT, free_stranded_suffixes, join_units, scan
from janlp.engines.table import BLANK_KINDS, END_OF_TEXT, EntryTable
from janlp.text.normalizer import Normalizer
from janlp.text.offsets import Rewrite
from janlp.text.words import unify_word

if TYPE_CHECKING:
    from janlp.engines.user_words.rows import UserWord

# No step but the engine has anything to do with a short text of these. Most short texts are such.
_PLAIN = "\nぁ-ゖァ-ー\u4e00-\u9fff、。々「-】“”!?%)\"'*=a-z"
# Except that the normalizer has rules for a ー after a digit or after another ー.
_ODD_MARK = re.compile("ー(?<=[ー0-9].)").search
IS_VISIBLE = bytes(code not in BLANK_KINDS for code in range(256))


class Segmentation(NamedTuple):
    """The entries of one text, or of several with `END_OF_TEXT` between them.

    White space has entries too, so positions follow from the entries' lengths.
    """

    table: EntryTable
    ids: Ids
    rewrite: Rewrite
    """The texts joined by line feeds, normalized."""

    def visible(self) -> Positions:
        """Return the indices of the entries that are not white space."""
        flags = self.table.kinds(self.ids).translate(IS_VISIBLE)
        return np.frombuffer(flags, np.bool_).nonzero()[0]

    def spans(self, firsts: Positions, lasts: Positions) -> tuple[Positions, Positions]:
        """Return where runs of entries start and end in the joined texts as they were given."""
        edges = self.table.edges(self.ids)
        return self.rewrite.source_spans(edges.take(firsts), edges[1:].take(lasts))


class Segmenter:
    def __init__(
        self, engine: Engine, normalizer: Normalizer | None, user_words: Sequence["UserWord"] = ()
    ) -> None:
        self.engine = engine
        self.normalizer = normalizer
        self.user_words = user_words
        """As they were listed, with their labels. The engine has them compiled."""
        self.key = engine, repr(normalizer)
        """Equal for segmenters that give equal results."""
        self._rewrite = normalizer.rewrite if normalizer else Rewrite
        capitals = "" if normalizer and normalizer.lowercase else "A-Z"
        digits = "" if engine.may_cut_numbers else "0-9"
        self._is_plain = re.compile(f"[{_PLAIN}{capitals}{digits}]{{1,{MAX_LINE}}}").fullmatch
        if normalizer and normalizer.old_kanji:  # Any kanji may change, so no text is plain.
            self._is_plain = re.compile("(?!)").fullmatch
        self.unify: Callable[[str], str] = unify_word
        """Gives a word one width and one long-vowel spelling, even with no normalizer."""
        if normalizer and (normalizer.lowercase or normalizer.kana or normalizer.old_kanji):
            self.unify = lambda word: normalizer(unify_word(word))

    def segment(self, texts: Sequence[str], table: EntryTable | None = None) -> Segmentation:
        """Segment texts that have passed `as_text`."""
        table = table or self.engine.table()
        if len(texts) > 1:
            ids, rewrite = self._through_every_step("\n".join(texts), table)
            separators = rewrite.text_positions(text_starts(texts)[1:] - 1)
            ids[table.ends(ids).searchsorted(separators, "right")] = END_OF_TEXT
            return Segmentation(table, ids, rewrite)
        ids, changes = self.one(text := "".join(texts), table)
        return Segmentation(table, ids, changes or Rewrite(text))

    def one(self, text: str, table: EntryTable) -> tuple[Ids, Rewrite | None]:
        """Return one text's entries, and its rewrite unless it is sure to be as it was."""
        if self._is_plain(text) and not ("ー" in text and _ODD_MARK(text)):
            return self.engine.parse(text, table), None
        return self._through_every_step(text, table)

    def _through_every_step(self, text: str, table: EntryTable) -> tuple[Ids, Rewrite]:
        engine, rewrite = self.engine, self._rewrite(text)
        text, units = scan(rewrite.text, numbers=engine.joins_numbers)
        if engine.may_cut_numbers:
            units += [(*digits.span(), DISTINCT) for digits in re.finditer(r"\d\d+", text)]
        if rewrite.shifts:
            units += [(a, b, ATTACHED) for _, _, a, b in rewrite.shifts if b - a > 1]
        ids = parse_in_chunks(engine, text, table)
        if units:
            ids = join_units(text, ids, units, table)
        return free_stranded_suffixes(text, ids, table), rewrite

    def segment_unjoined(self, texts: Sequence[str]) -> Segmentation:
        """Return the engine's own words, in which 3.14 may be three. Line feeds part the texts."""
        rewrite, table = self._rewrite("\n".join(texts)), self.engine.table()
        ids = parse_in_chunks(self.engine, scan(rewrite.text, numbers=False)[0], table)
        return Segmentation(table, ids, rewrite)


def text_starts(texts: Sequence[str]) -> Positions:
    """Return where each text starts once they are joined by line feeds."""
    return np.array([0, *accumulate(len(text) + 1 for text in texts[:-1])], np.int64)
