"""Reading a MeCab system dictionary, and writing user dictionaries for it.

mecab-python3 has no compiler, and MeCab's own ends the process on a bad row.
"""

import csv
import functools
import mmap
import os
import re
import shlex
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from janlp.engines.mecab_files import _HEADER as HEADER
from janlp.engines.mecab_files import _MAGIC as MAGIC
from janlp.engines.mecab_files import _VERSION as VERSION
from janlp.engines.mecab_files import (
    MATRIX_HEADER_BYTES,
    USER,
    dictionary_files,
)
from janlp.engines.user_words.double_array import Keys, mecab_keys, mecab_trie
from janlp.engines.user_words.entries import Entry, Guard, SystemEntry
from janlp.engines.user_words.rows import MAX_CHARACTERS, as_katakana
from janlp.engines.user_words.word_classes import WordClass
from janlp.errors import DictionaryError

_ENTRY = struct.Struct("<HHHhII")
_COST = struct.Struct("<h")
_MAX_ENTRIES_PER_KEY = 255
_UNIDIC_FIELDS = 17
_NEEDS_QUOTES = re.compile('[," ]')
_CONTROL = re.compile("[\0-\x1f]")

_Row = tuple[int, int, int, bytes]  # left id, right id, cost, features


class MecabDictionary:
    """See `SystemDictionary`. `normalize` is applied to the keys of a compiled dictionary."""

    def __init__(self, folder: Path, normalize: Callable[[str], str]) -> None:
        self._folder = folder
        self._normalize = normalize
        files = dictionary_files(folder, [])
        self._parts = files.words[0]
        self._shape = files.right_ids, files.left_ids
        self._data = map_file(self._parts.path)
        self._matrix = map_file(files.matrix)
        self._field_count = len(self._fields(0))
        self._is_unidic = self._field_count >= _UNIDIC_FIELDS
        unidic_reading = {26: 17, 29: 20}.get(self._field_count, 9)
        self._lemma_field, self._reading_field = (10, unidic_reading) if self._is_unidic else (6, 7)

    def keys(self) -> Keys:
        return mecab_keys(self._data[self._parts.trie_start : self._parts.entries_start])

    def entries(self, trie_value: int) -> list[SystemEntry]:
        entries = []
        first, count = divmod(trie_value, 256)
        for number in range(first, first + count):
            left_id, right_id, cost, features = self._row(number)
            tags = (features + b",*" * 5).decode().split(",", 6)[:6]
            entries.append(SystemEntry(number, left_id, right_id, cost, tuple(tags)))
        return entries

    def lemma_and_reading(self, entry: SystemEntry) -> tuple[str, str]:
        fields = self._fields(entry.number) + ["*"] * 20
        return fields[self._lemma_field], as_katakana(fields[self._reading_field])

    def tags_of(self, word_class: WordClass) -> tuple[str, ...]:
        return tuple((word_class.unidic if self._is_unidic else word_class.ipadic).split(","))

    def connection(self, right_id: int, left_id: int) -> int:
        cell = right_id + self._shape[0] * left_id
        return _COST.unpack_from(self._matrix, MATRIX_HEADER_BYTES + 2 * cell)[0]

    def path_cost(self, text: str) -> int:
        return int(self._tagger.parse(text))

    @functools.cached_property
    def _tagger(self) -> Any:
        import MeCab

        # An empty format would be taken for none, so each word is written as a space.
        options = ["-r", os.devnull, "-d", str(self._folder), "-O", "", "-F", r"\s", "-U", r"\s"]
        return MeCab.Tagger(shlex.join([*options, "-E", "%pc"]))

    def compile(self, entries: list[Entry], guards: list[Guard]) -> bytes:
        rows: dict[bytes, list[_Row]] = {}
        for entry in entries:
            row = entry.model.left_id, entry.model.right_id, entry.cost, self._features(entry)
            rows.setdefault(entry.key.encode(), []).append(row)
        for guard in guards:
            left_id, right_id, _, features = self._row(guard.model.number)
            rows.setdefault(guard.key.encode(), []).append(
                (left_id, right_id, guard.cost, features)
            )
        return self._write(rows)

    def recompile(self, data: bytes) -> bytes:
        magic, _, kind, _, *shape, trie, entries, features, _, charset = HEADER.unpack_from(data)
        if not magic ^ MAGIC == len(data) == HEADER.size + trie + entries + features:
            raise ValueError("its size is not the one in its header")
        if kind != USER:
            raise DictionaryError("it is not a user dictionary")
        if tuple(shape) != self._shape:
            raise DictionaryError(f"it was compiled for another dictionary than {self._folder}")
        encoding = {"euc": "euc-jp", "sjis": "cp932", "shift-jis": "cp932"}.get(
            name := charset.partition(b"\0")[0].decode().lower(), name
        )
        keys, values = mecab_keys(data[HEADER.size : HEADER.size + trie])
        table = list(_ENTRY.iter_unpack(data[HEADER.size + trie : len(data) - features]))
        texts = data[len(data) - features :]
        if int((values & 0xFF).sum()) > len(table):
            raise ValueError("its keys share entries")
        rows: dict[bytes, list[_Row]] = {}
        for key, value in zip(keys.decode(encoding).split("\n")[1:], values.tolist(), strict=False):
            key = self._normalize(key)
            for number in range(value >> 8, (value >> 8) + (value & 0xFF)):
                left_id, right_id, _, cost, start, _ = table[number]
                text = texts[start : texts.index(0, start, start + 8000)].decode(encoding)
                if right_id >= shape[0] or left_id >= shape[1] or _CONTROL.search(key + text):
                    raise ValueError("an entry is impossible")
                if len(key) > MAX_CHARACTERS:
                    raise DictionaryError(f"a word has more than {MAX_CHARACTERS} characters")
                if key.strip():
                    rows.setdefault(key.encode(), []).append(
                        (left_id, right_id, cost, text.encode())
                    )
        return self._write(rows)

    def _features(self, entry: Entry) -> bytes:
        tags = entry.model.tags if entry.inflects else self.tags_of(entry.word_class)
        fields = [*tags, *["*"] * (max(self._field_count, 9) - len(tags))]
        lemma = entry.lemma
        if _NEEDS_QUOTES.search(lemma):
            lemma = '"' + lemma.replace('"', '""') + '"'
        fields[self._lemma_field] = lemma
        fields[self._reading_field] = entry.reading or "*"
        if self._is_unidic:
            fields[7] = lemma
        return ",".join(fields).encode()

    def _write(self, rows: dict[bytes, list[_Row]]) -> bytes:
        if not rows:
            return b""
        keys = sorted(rows)
        values = []
        table, texts = bytearray(), bytearray()
        for key in keys:
            kept = rows[key][:_MAX_ENTRIES_PER_KEY]
            values.append(len(table) // _ENTRY.size << 8 | len(kept))
            for left_id, right_id, cost, features in kept:
                table += _ENTRY.pack(left_id, right_id, 0, cost, len(texts), 0)
                texts += features + b"\0"
        parts = mecab_trie(keys, values), table, texts
        sizes = [len(part) for part in parts]
        magic = MAGIC ^ (HEADER.size + sum(sizes))
        count = len(table) // _ENTRY.size
        header = HEADER.pack(magic, VERSION, USER, count, *self._shape, *sizes, 0, b"utf8")
        return b"".join([header, *parts])

    def _row(self, number: int) -> _Row:
        position = self._parts.entries_start + number * _ENTRY.size
        left_id, right_id, _, cost, offset, _ = _ENTRY.unpack_from(self._data, position)
        start = self._parts.features_start + offset
        return left_id, right_id, cost, self._data[start : self._data.find(b"\0", start)]

    def _fields(self, number: int) -> list[str]:
        return next(csv.reader([self._row(number)[3].decode()]))


def map_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
