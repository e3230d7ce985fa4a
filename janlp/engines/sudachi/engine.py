"""The Sudachi engine: Sudachi's own answers, as entry ids."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import sudachipy

from janlp.arrays import Ids
from janlp.engines.dictionaries import Dictionary
from janlp.engines.engine import LatticeEngine
from janlp.engines.entries import Entry
from janlp.engines.sudachi.morphemes import FIELD_NAMES, SudachiEntries
from janlp.engines.table import LINE_BREAK, LOCK, EntryTable
from janlp.engines.tags import UNIDIC
from janlp.errors import DictionaryError

if TYPE_CHECKING:
    from janlp.engines.lattice.parser import Parser

# The dictionary is indexed by what this plug-in makes of a word. The other two default ones go:
# one swallows the ドイツ of 選手(ドイツ), and long vowels are the normalizer's job.
_INPUT_PLUGINS = [{"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}]
# The releases that the lattice was compared with. Another may follow other rules.
_MATCHED_VERSIONS = ("0.7.0",)


class SudachiEngine(LatticeEngine):
    field_names = FIELD_NAMES

    def __init__(
        self,
        dictionary: Dictionary,
        mode: str,
        backend: str,
        user_dictionaries: Sequence[Path] = (),
    ) -> None:
        if backend == "auto" and sudachipy.__version__ not in _MATCHED_VERSIONS:
            backend = "engine"
        super().__init__(UNIDIC, dictionary, backend, user_dictionaries)
        self._files = [dictionary.file, *user_dictionaries]
        self.may_cut_numbers = bool(user_dictionaries)
        config = {
            "systemDict": str(dictionary.file),
            "userDict": list(map(str, user_dictionaries)),
            "inputTextPlugin": _INPUT_PLUGINS,
        }
        try:
            self._entries = SudachiEntries(sudachipy.Dictionary(config=json.dumps(config)), mode)
        except sudachipy.errors.SudachiError as error:
            files = ", ".join(map(str, self._files))
            raise DictionaryError(f"Sudachi cannot load {files}: {error}") from None

    def split(self, entry: Entry, mode: str, table: EntryTable) -> list[int]:
        with LOCK:
            return self._entries.split(entry, mode, table)

    def units(self, entry: Entry, table: EntryTable) -> list[int]:
        return self.split(entry, "A", table) if len(entry.surface) > 2 else []

    def _lattice(self) -> "Parser | None":
        from janlp.engines.lattice.sudachi_files import EstimatedCostsError
        from janlp.engines.lattice.sudachi_parser import SudachiParser

        with suppress(EstimatedCostsError):
            return SudachiParser(self._files, self._entries, self._dictionary.name is not None)
        return None

    def _parse(self, text: str, table: EntryTable) -> Ids:
        ids: list[int] = []
        for line in text.split("\n"):
            if line:
                ids += self._entries.line(line, table)
            ids.append(LINE_BREAK)
        return np.array(ids[:-1], np.int32)
