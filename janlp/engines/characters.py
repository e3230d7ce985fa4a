"""The engine of `Tokenizer("char")`: one entry for each character as a reader sees it."""

import numpy as np
import regex

from janlp.engines.engine import DictionaryInfo, Engine
from janlp.engines.table import EntryTable, Ids
from janlp.engines.tags import UNIDIC

_GRAPHEME = regex.compile(r"[ \n]|\X")


class CharacterEngine(Engine):
    joins_numbers = False

    def __init__(self) -> None:
        super().__init__(UNIDIC)

    def parse(self, text: str, table: EntryTable) -> Ids:
        known = table.ids.get
        return np.array([known(c) or table.guess(c) for c in _GRAPHEME.findall(text)], np.int32)

    def dictionary_info(self) -> DictionaryInfo:
        return DictionaryInfo("char", "none", "")
