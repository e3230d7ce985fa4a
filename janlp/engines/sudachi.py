"""The Sudachi engine."""

import json
import re
import threading
from array import array
from collections.abc import Sequence
from functools import cached_property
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
_DEFAULT_INPUT_PLUGIN = {"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}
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
        self._files = [dictionary.file, *user_dictionaries]
        self._sudachi = self._open([])

    def _open(self, input_plugins: list[dict[str, str]]) -> sudachipy.Dictionary:
        system, *user = map(str, self._files)
        config = {"systemDict": system, "userDict": user, "inputTextPlugin": input_plugins}
        try:
            return sudachipy.Dictionary(config=json.dumps(config))
        except sudachipy.errors.SudachiError as error:
            files = ", ".join([system, *user])
            raise DictionaryError(f"Sudachi cannot load {files}: {error}") from None

    @cached_property
    def _normalizing(self) -> sudachipy.Dictionary:
        return self._open([_DEFAULT_INPUT_PLUGIN])

    def dictionary_info(self) -> DictionaryInfo:
        return self._dictionary.info()

    def parse(self, text: str, table: EntryTable) -> Ids:
        if not hasattr(self._local, "tokenizer"):
            self._local.tokenizer = self._sudachi.tokenizer(self._mode, set(_FIELDS))
        tokenize, known, add = self._local.tokenizer.tokenize, table.ids.get, self._add
        ids = array("i")
        for line in text.split("\n"):
            # On such a line the plug-in would only lower the case, which is quicker done here.
            # The id of a word without cased letters then says what its surface is.
            if line and is_normalized("NFKC", line) and len(lowered := line.lower()) == len(line):
                ids.fromlist([known(w.word_id()) or add(w, line, table) for w in tokenize(lowered)])
            elif line:
                ids.fromlist(self._parse_normalizing(line, table))
            ids.append(LINE_BREAK)
        return np.frombuffer(ids, np.int32)[:-1]

    def _add(self, word: sudachipy.Morpheme, line: str, table: EntryTable) -> int:
        key = word_id, surface = word.word_id(), line[word.begin() : word.end()]
        if number := table.ids.get(key):
            return number
        is_fixed = surface.upper() == surface.lower() and not word.is_oov()
        return table.add(word_id if is_fixed else key, self._entry(word, surface))

    def _parse_normalizing(self, line: str, table: EntryTable) -> list[int]:
        if not hasattr(self._local, "normalizing"):
            self._local.normalizing = self._normalizing.tokenizer(self._mode, set(_FIELDS))
        ids: list[int] = []
        for word in self._local.normalizing.tokenize(line):
            key = _, surface = word.word_id(), word.surface()
            if surface:
                ids.append(table.ids.get(key) or table.add(key, self._entry(word, surface)))
            elif ids:
                # Sudachi has expanded a character. The word before holds it, but describes only
                # the first of its pieces.
                ids[-1] = table.guess(table.entries[ids[-1]].surface)
        return ids

    def _entry(self, morpheme: sudachipy.Morpheme, surface: str) -> Entry:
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
        if (lemma := morpheme.dictionary_form()) == surface:
            lemma = surface  # one string in memory
        # A user word's lemma keeps the letter case that it was listed in.
        differs_in_case = lemma != surface and lemma.casefold() == surface.casefold()
        if differs_in_case and morpheme.dictionary_form_morpheme().dictionary_id() <= 0:
            lemma = surface
        key = lemma if key == lemma else key
        return known_entry(UNIDIC, surface, pos, lemma, key, _reading(morpheme))


def _reading(morpheme: sudachipy.Morpheme) -> str | None:
    reading = morpheme.reading_form()
    return reading if _READING.fullmatch(reading) else None
