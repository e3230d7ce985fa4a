"""Entries: dictionary words, and unknown words interned by surface and tag."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from janlp.engines import tags
from janlp.engines.tags import Tags, TagSet

_NUMBER = re.compile(r"\d+(?:[.,．，]\d+)*")
# The long-vowel mark counts as a letter in Unicode, but makes no word by itself.
_WORD_CHARACTER = re.compile(r"[^\W_ーｰ]")
_EMOJI_MARKS = ("\ufe0f", "\u20e3")
_KATAKANA_WORD = re.compile("[ァ-ヺｦ-ｯｱ-ﾝ][ァ-ヾｦ-ﾟ]*")
_NO_VALUE = ("*", "", None)

# The ids of entries. Zero is never used, so that a zero in a look-up means "not worked out yet".
LINE_BREAK, SPACE, END_OF_TEXT, FIRST_WORD = range(1, 5)

RowReader = Callable[[Any], dict[str, Any]]


class Entry(NamedTuple):
    """All that depends on a word alone, whatever text it stands in."""

    surface: str
    """As the engine saw it, after normalizing."""
    lemma: str
    spelling_key: str
    """The dictionary's key for all spellings of the word, not yet folded."""
    reading: str | None
    pos: Tags
    kind: str
    """The word class: one of the letters in `tags`."""
    is_oov: bool
    row: Any = None
    """Whatever leads `read_row` to the dictionary's other fields, which few callers ask for."""
    read_row: RowReader | None = None

    @property
    def features(self) -> dict[str, Any]:
        """The dictionary's own fields. A guessed or joined word has none."""
        return self.read_row(self.row) if self.read_row else {}

    @property
    def conjugation_type(self) -> str | None:
        return self._feature("cType", "conjugation_type")

    @property
    def conjugation_form(self) -> str | None:
        return self._feature("cForm", "conjugation_form")

    @property
    def pronunciation(self) -> str | None:
        return self._feature("pron", "pronunciation") if self.reading else None

    def _feature(self, in_unidic: str, elsewhere: str) -> str | None:
        features = self.features
        value = features.get(in_unidic) or features.get(elsewhere)
        return None if value in _NO_VALUE else value


def known_entry(
    tag_set: TagSet,
    surface: str,
    pos: Tags,
    lemma: str,
    spelling_key: str,
    reading: str | None,
    row: Any,
    read_row: RowReader,
) -> Entry:
    """Return the entry of a dictionary word."""
    kind = tag_set.kind(pos, lemma)
    has_letters = "一" <= surface < "\u9fff" or _WORD_CHARACTER.search(surface)
    if kind == tags.SYMBOL or not (has_letters or kind == tags.PROPER_NOUN):
        if surface.isspace():
            return unknown_entry(tag_set, surface)
        kind = tags.SYMBOL if "ＡＡ" in pos else tags.symbol_kind(surface)
        return Entry(surface, surface, surface, None, pos, kind, False, row, read_row)
    reading = reading or _own_reading(surface)
    fields = surface, lemma, spelling_key, reading, pos, kind, False, row, read_row
    return tuple.__new__(Entry, fields)


def unknown_entry(tag_set: TagSet, surface: str, pos: Tags = ()) -> Entry:
    """Return the entry of a word that no dictionary has.

    The engine's guess stands unless the characters contradict it: the engines take 𠮷 and Hangul
    for symbols, and some symbols for nouns.
    """
    if surface.isspace():
        pos, kind = (), tags.SPACE
    elif not _WORD_CHARACTER.search(surface) or surface.endswith(_EMOJI_MARKS):
        kind = tags.symbol_kind(surface)
        if not pos or "記号" not in pos[0]:
            pos = tag_set.symbol
    elif (surface.isnumeric() and not surface.isalpha()) or _NUMBER.fullmatch(surface):
        pos, kind = tag_set.numeral, tags.NUMERAL
    else:
        if not pos or "記号" in pos[0]:
            pos = tag_set.numeral if surface.isnumeric() else tag_set.noun
        kind = tag_set.kind(pos, surface)
    lemma = surface.strip()
    return Entry(surface, lemma, lemma, _own_reading(surface), pos, kind, True)


def _own_reading(surface: str) -> str | None:
    """A katakana word reads as it is written."""
    return unicodedata.normalize("NFKC", surface) if _KATAKANA_WORD.fullmatch(surface) else None
