"""The Sudachi engine."""

import json
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from unicodedata import is_normalized

import numpy as np
import sudachipy

from janlp.engines.dictionaries import Dictionary
from janlp.engines.engine import DictionaryInfo, Engine
from janlp.engines.entries import Entry, known_entry, unknown_entry
from janlp.engines.table import LINE_BREAK, EntryTable, Ids
from janlp.engines.tags import UNIDIC, without_blanks
from janlp.errors import DictionaryError
from janlp.text.characters import KATAKANA

# The dictionary is indexed by what this plug-in makes of a word. The other two default ones go:
# one swallows the ドイツ of 選手(ドイツ), and long vowels are the normalizer's job.
_INPUT_PLUGINS = [{"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}]
_FIELDS = frozenset({"pos", "normalized_form", "dictionary_form", "reading_form"})
_READING = re.compile(f"[{KATAKANA}ー・ ]+")


class SudachiEngine(Engine):
    def __init__(
        self, dictionary: Dictionary, mode: str, user_dictionaries: Sequence[Path] = ()
    ) -> None:
        super().__init__(UNIDIC)
        self._dictionary = dictionary
        self._mode = mode
        self.may_cut_numbers = bool(user_dictionaries)
        self._local = threading.local()
        config = {
            "systemDict": str(dictionary.file),
            "userDict": list(map(str, user_dictionaries)),
            "inputTextPlugin": _INPUT_PLUGINS,
        }
        try:
            self._sudachi = sudachipy.Dictionary(config=json.dumps(config))
        except sudachipy.errors.SudachiError as error:
            files = ", ".join(map(str, [dictionary.file, *user_dictionaries]))
            raise DictionaryError(f"Sudachi cannot load {files}: {error}") from None

    def dictionary_info(self) -> DictionaryInfo:
        return self._dictionary.info()

    def parse(self, text: str, table: EntryTable) -> Ids:
        if not hasattr(self._local, "tokenizer"):
            self._local.tokenizer = self._sudachi.tokenizer(self._mode, set(_FIELDS))
        tokenize, known, add = self._local.tokenizer.tokenize, table.ids.get, self._add
        ids: list[int] = []
        for line in text.split("\n"):
            # In such a line Sudachi changes only letter case, so the id of a word without cased
            # letters says what its surface is, and no string need be made.
            if line and is_normalized("NFKC", line) and line.isprintable():
                found = [known(word.word_id()) or add(word, table, True) for word in tokenize(line)]
            else:
                found = [add(word, table, False) for word in tokenize(line)] if line else []
            ids += _without_empty(found, table) if 0 in found else found
            ids.append(LINE_BREAK)
        return np.array(ids[:-1], np.int32)

    def _add(self, word: sudachipy.Morpheme, table: EntryTable, as_listed: bool) -> int:
        """Return the word's entry id, or 0 for an empty word."""
        key = word_id, surface = word.word_id(), word.surface()
        if as_listed and surface.upper() == surface.lower() and not word.is_oov():
            return table.add(word_id, self._entry(word))
        return table.ids.get(key) or (table.add(key, self._entry(word)) if surface else 0)

    def _entry(self, morpheme: sudachipy.Morpheme) -> Entry:
        surface = morpheme.surface()
        pos = without_blanks(*morpheme.part_of_speech()[:4])
        key = morpheme.normalized_form()
        if morpheme.is_oov():
            if pos != UNIDIC.numeral:
                return unknown_entry(UNIDIC, surface, pos)
            # Sudachi calls every numeral unknown, and reads 12 as イチニ.
            listed = self._sudachi.lookup(surface)
            reading = next((m for m in listed if m.part_of_speech()[:2] == pos), None)
            if reading is None:
                return unknown_entry(UNIDIC, surface, pos)._replace(spelling_key=key)
            return known_entry(UNIDIC, surface, pos, surface, key, _reading(reading))
        lemma = morpheme.dictionary_form()
        # A user word's lemma keeps the letter case that it was listed in.
        differs_in_case = lemma != surface and lemma.casefold() == surface.casefold()
        if differs_in_case and morpheme.dictionary_form_morpheme().dictionary_id() <= 0:
            lemma = surface
        return known_entry(UNIDIC, surface, pos, lemma, key, _reading(morpheme))


def _reading(morpheme: sudachipy.Morpheme) -> str | None:
    reading = morpheme.reading_form()
    return reading if _READING.fullmatch(reading) else None


def _without_empty(ids: list[int], table: EntryTable) -> list[int]:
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
