"""Whatever is passed as `user_words`, as a checked value that needs no file."""

import base64
import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from janlp.engines.mecab import layout as mecab_files
from janlp.engines.user_words.labels import label_named
from janlp.engines.user_words.rows import UserWord, check_count, checked_word, column_named
from janlp.engines.user_words.word_files import read_words
from janlp.errors import ArgumentError, ArgumentTypeError, DictionaryError
from janlp.text.inputs import is_missing

SUDACHI_MAGIC = b"SudachiBinaryDic"
_COMPILED = "compiled_dictionary"


@dataclass(frozen=True)
class UserWords:
    """Checked words, or else the bytes of a compiled user dictionary."""

    words: tuple[UserWord, ...] = field(default=(), repr=False)
    compiled: bytes = field(default=b"", repr=False)
    source: str = field(default="user_words", compare=False)

    @property
    def portable(self) -> list[Any] | dict[str, str]:
        """Plain lists, dicts and strings that `load_user_words` reads back, and never a path."""
        if self.compiled:
            return {_COMPILED: base64.b64encode(self.compiled).decode()}
        return [
            row.word if row == UserWord(row.word) else list(row if row.label else row[:-1])
            for row in self.words
        ]

    @cached_property
    def digest(self) -> str:
        """A hash of what an engine gets, which is all but the labels."""
        content = self.compiled or "\n".join(["\t".join(row[:-1]) for row in self.words]).encode()
        return hashlib.sha256(content).hexdigest()


def load_user_words(value: object) -> UserWords:
    """Read a list of words or rows, a text or CSV file, or a compiled user dictionary.

    Examples
    --------
    >>> load_user_words(["鬼滅の刃", {"word": "ググる", "pos": "VERB"}]).portable
    ['鬼滅の刃', ['ググる', '動詞,一般', '', '']]
    """
    if isinstance(value, UserWords):
        return value
    if value is None:
        return UserWords()
    if isinstance(value, str | os.PathLike):
        return _from_file(Path(value))
    if isinstance(value, Mapping) and set(value) == {_COMPILED}:
        try:
            return _from_compiled(base64.b64decode(value[_COMPILED], validate=True), "user_words")
        except (TypeError, ValueError):
            raise DictionaryError("user_words holds a damaged compiled dictionary") from None
    if isinstance(value, bytes | bytearray | Mapping) or not isinstance(value, Iterable):
        raise ArgumentTypeError(
            f"user_words must be a list of words or rows, or a path; got {type(value).__name__}"
        )
    if hasattr(value, "columns") and hasattr(value, "to_dict"):  # It would iterate over its header.
        # As in a file, columns of counts and notes may stand beside the words.
        known = [name for name in value.columns if column_named(str(name))]
        frame: Any = value
        value = (frame[known] if known else frame).to_dict("records")
        for name in known:
            if column_named(str(name)) == "label":  # It may hold labels of another kind.
                for record in value:
                    record[name] = label_named(record[name])
    items: Any = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
    words = []
    for index, item in enumerate(items):
        try:
            cells = _cells(item)
            if "".join(cells).strip():
                words.append(checked_word(cells))
        except (ArgumentError, ArgumentTypeError) as error:
            raise type(error)(f"user_words[{index}]: {error}") from None
        check_count(len(words), "user_words")
    return UserWords(tuple(words))


def _cells(item: object) -> list[str]:
    if isinstance(item, str):
        return [str(item)]
    if isinstance(item, Mapping):
        named = {column_named(str(key)): cell for key, cell in item.items()}
        if "word" not in named or None in named:
            raise ArgumentError(
                "the keys are 'word' and optionally 'pos', 'reading', 'lemma' and 'label'; "
                f"got {list(item)}"
            )
        item = [named.get(name) for name in UserWord._fields]
    cells = item if isinstance(item, list | tuple) else [item]
    for cell in cells:
        if not isinstance(cell, str) and not is_missing(cell):
            raise ArgumentTypeError(f"expected a string; got {type(cell).__name__}")
    return [str(cell) if isinstance(cell, str) else "" for cell in cells]


def _from_file(path: Path) -> UserWords:
    path = path.expanduser()
    if not path.exists():
        raise FileNotFoundError(
            f"user_words: there is no file {str(path)!r}. To give words, pass a list of strings."
        )
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(64)
            if _is_compiled(start) or (path.suffix.lower() == ".dic" and b"\0" * 3 in start):
                return _from_compiled(start + file.read(), str(path))
    return UserWords(tuple(read_words(path)), source=str(path))


def _is_compiled(data: bytes) -> bool:
    return data.startswith(SUDACHI_MAGIC) or data[4:8] == mecab_files.VERSION.to_bytes(4, "little")


def _from_compiled(data: bytes, source: str) -> UserWords:
    if not _is_compiled(data):
        raise DictionaryError(
            f"{source} is not a compiled user dictionary of MeCab or of SudachiPy 0.7. "
            "Pass the CSV file that it was built from."
        )
    return UserWords(compiled=data, source=source)
