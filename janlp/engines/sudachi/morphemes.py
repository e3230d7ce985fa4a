"""Turns Sudachi's morphemes into entries, for the engine and for the lattice."""

import re
import threading
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any
from unicodedata import is_normalized

import sudachipy

from janlp.engines.entries import Entry, known_entry, unknown_entry
from janlp.engines.table import EntryTable
from janlp.engines.tags import UNIDIC, without_blanks
from janlp.errors import DictionaryError
from janlp.text.characters import KATAKANA

_FIELDS = ("dictionary_form", "normalized_form", "reading_form")
FIELD_NAMES = (
    *("pos1", "pos2", "pos3", "pos4", "conjugation_type", "conjugation_form"),
    *(*_FIELDS, "synonym_group_ids", "word_id"),
)
_READING = re.compile(f"[{KATAKANA}ー・ ]+")


class SudachiEntries:
    """Threads can share one."""

    def __init__(self, dictionary: sudachipy.Dictionary, mode: str) -> None:
        self._dictionary, self._mode = dictionary, mode
        self._local = threading.local()

    def rewrite(self, text: str) -> str:
        """Return the text as Sudachi looks it up."""
        return self._dictionary.text_normalizer().normalize(text)

    def line(self, line: str, table: EntryTable) -> list[int]:
        known, add, words = table.ids.get, self._add, self._tokenize(line)
        # In such a line Sudachi changes only letter case, so the id of a word without cased
        # letters says what its surface is, and no string need be made.
        if is_normalized("NFKC", line) and line.isprintable():
            ids = [known(word.word_id()) or add(word, table, True) for word in words]
        else:
            ids = [add(word, table, False) for word in words]
        return _without_empty(ids, table) if 0 in ids else ids

    def between(self, line: str, start: int, stop: int, table: EntryTable) -> list[int]:
        """Return the words that start in a stretch of a line. The last line's are kept."""
        if getattr(self._local, "last", ("",))[0] != line:
            words = list(self._tokenize(line))
            self._local.last = line, words, [word.begin() for word in words]
        _, words, starts = self._local.last
        inside = words[bisect_left(starts, start) : bisect_left(starts, stop)]
        return _without_empty([self._add(word, table, False) for word in inside], table)

    @property
    def keeps_words_whole(self) -> bool:
        return self._mode == "C"

    def whole(self, word_ids: range, surface: str) -> Entry:
        """Return the word with one of these ids."""
        return self._entry(self._word(word_ids, surface), surface)

    def in_parts(self, word_ids: range, surface: str, table: EntryTable) -> list[int]:
        """Return the word with one of these ids, or its parts in this mode. Needs `LOCK`."""
        word = self._word(word_ids, surface)
        if len(parts := word.split(self._mode)) <= 1:
            return [table.append(self._entry(word, surface))]
        return self._parts(parts, surface, table)

    def split(self, entry: Entry, mode: str, table: EntryTable) -> list[int]:
        """See `Engine.split`. Needs `LOCK`."""
        if "word_id" not in entry.features:
            return []
        word_id, surface = entry.features["word_id"], entry.surface
        listed = (word for word in self._dictionary.lookup(surface) if word.word_id() == word_id)
        # A word that exists only as a part of others cannot be looked up.
        word = next(listed, None)
        parts = word.split(mode) if word else self._dictionary.tokenizer(mode).tokenize(surface)
        return self._parts(parts, surface, table) if len(parts) > 1 else []

    def _word(self, word_ids: range, surface: str) -> sudachipy.Morpheme:
        for word in self._dictionary.lookup(surface):
            if word.word_id() in word_ids:
                return word
        raise DictionaryError(f"Sudachi's dictionary is damaged: it cannot find {surface!r}")

    def _parts(self, parts: sudachipy.MorphemeList, surface: str, table: EntryTable) -> list[int]:
        return [
            table.intern(self._entry(part, piece))
            for part in parts
            if (piece := surface[part.begin() : part.end()])
        ]

    def _tokenize(self, line: str) -> sudachipy.MorphemeList:
        if not hasattr(self._local, "tokenize"):
            fields = {"pos", "synonym_group_ids", *_FIELDS}
            self._local.tokenize = self._dictionary.tokenizer(self._mode, fields).tokenize
        return self._local.tokenize(line)

    def _add(self, word: sudachipy.Morpheme, table: EntryTable, as_listed: bool) -> int:
        """Return the word's entry id, or 0 for an empty word."""
        key = word_id, surface = word.word_id(), word.surface()
        if as_listed and surface.upper() == surface.lower() and not word.is_oov():
            return table.add(word_id, self._entry(word, surface))
        return table.ids.get(key) or (table.add(key, self._entry(word, surface)) if surface else 0)

    def _entry(self, morpheme: sudachipy.Morpheme, surface: str) -> Entry:
        tags, key = morpheme.part_of_speech(), morpheme.normalized_form()
        pos = without_blanks(*tags[:4])
        if morpheme.is_oov():
            if pos != UNIDIC.numeral:
                return unknown_entry(UNIDIC, surface, pos)
            # Sudachi calls every numeral unknown, and reads 12 as イチニ.
            listed = self._dictionary.lookup(surface)
            numeral = next((m for m in listed if m.part_of_speech()[:2] == pos), None)
            if numeral is None:
                return unknown_entry(UNIDIC, surface, pos)._replace(spelling_key=key)
            morpheme, lemma = numeral, surface
        else:
            lemma = morpheme.dictionary_form()
        reading, groups = morpheme.reading_form(), tuple(morpheme.synonym_group_ids())
        row = (*tags, lemma, key, reading, groups, morpheme.word_id())
        # A user word's lemma keeps the letter case that it was listed in.
        differs_in_case = lemma != surface and lemma.casefold() == surface.casefold()
        if differs_in_case and morpheme.dictionary_form_morpheme().dictionary_id() <= 0:
            lemma = surface
        kana = reading if _READING.fullmatch(reading) else None
        return known_entry(UNIDIC, surface, pos, lemma, key, kana, row, _by_name)


def _by_name(row: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(FIELD_NAMES, row, strict=True))


def _without_empty(ids: Iterable[int], table: EntryTable) -> list[int]:
    """Drop the zeros of empty morphemes, which Sudachi emits where it has expanded a character.

    The morpheme before holds that character, but describes only the first of its pieces.
    """
    kept: list[int] = []
    for number in ids:
        if number:
            kept.append(number)
        elif kept:
            kept[-1] = table.guess(table.entries[kept[-1]].surface)
    return kept
