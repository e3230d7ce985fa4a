"""Reading stop words and synonyms from lists, mappings and the files that people keep them in."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from string import ascii_lowercase
from unicodedata import normalize

from janlp.data import word_lines
from janlp.document.spellings import match_key
from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.terms.word_tables import Rows, is_table, word_rows

BUILT_IN_STOP_WORDS = ("japanese", "english")
MAX_WORD_LENGTH = 255

_ARROW = re.compile(r"\s*(?:=>|→)\s*")


def built_in_lines(name: str) -> list[list[str]]:
    """Return the words on each line of a list that ships with janlp."""
    return list(word_lines(name))


def built_in_stop_words(listed: Iterable[str]) -> set[str]:
    """Return the words of the built-in lists that `listed` names."""
    names = set(BUILT_IN_STOP_WORDS).intersection(listed)
    return {
        word for name in names for line in built_in_lines(f"stop_words_{name}") for word in line
    }


@cache
def vague_words() -> frozenset[str]:
    """Return the Japanese function words, and the content words that tell a reader nothing."""
    return frozenset(chain(built_in_stop_words(["japanese"]), *built_in_lines("stop_words_vague")))


def reading_stop_words() -> list[str]:
    """Return function words, vague words, and the lone letters that model numbers leave behind."""
    vague = chain(*built_in_lines("stop_words_vague"))
    return ["japanese", "english", "e.g", "i.e", *vague, *ascii_lowercase]


def load_stop_words(value: object) -> list[str]:
    """Return the words of a `stop_words` argument. A built-in list stays as its name."""
    if isinstance(value, str) and value in BUILT_IN_STOP_WORDS:
        return [value]
    if is_table(value):
        rows = _rows(value, "stop_words", "'japanese', 'english', a list of words or a file")
        return [word for _, row in rows for word in row]
    return _words("stop_words", value)


def load_synonyms(value: object, argument: str = "synonyms") -> dict[str, list[str]]:
    """Return `synonyms` or `aspects` as {representative: its other words}, free of conflicts."""
    groups: Iterable[tuple[str, list[str]]]
    error = FileFormatError if isinstance(value, str | os.PathLike) else ArgumentError
    if is_table(value):
        groups = _table_groups(value, argument)
    elif isinstance(value, Mapping):
        groups = (
            (argument, _words(argument, [head]) + _words(argument, _listed(others)))
            for head, others in value.items()
        )
    else:
        raise ArgumentTypeError(
            f"{argument} must be a mapping such as {{'値段': ['価格', '料金']}} or a file; "
            f"got {value!r:.60}"
        )
    synonyms: dict[str, list[str]] = {}
    heads: dict[str, str] = {}
    for place, (head, *others) in groups:
        for word in (head, *others):
            earlier = heads.setdefault(match_key(word), head)
            if match_key(earlier) != match_key(head):
                raise error(f"{place}: {word!r} belongs to both {earlier!r} and {head!r}")
        synonyms.setdefault(heads[match_key(head)], []).extend(others)
    return synonyms


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _words(argument: str, value: object) -> list[str]:
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise ArgumentTypeError(f"{argument} must hold lists of words; got {value!r:.60}")
    words = sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
    for word in words:
        if not isinstance(word, str):
            raise ArgumentTypeError(f"{argument} must hold strings; got {word!r:.60}")
        if len(word) > MAX_WORD_LENGTH or (argument != "stop_words" and not word.strip()):
            raise ArgumentError(
                f"{argument}: a word has 1 to {MAX_WORD_LENGTH} characters; got {word!r:.60}"
            )
    return [str(word).strip() for word in words if word.strip()]


def _table_groups(table: object, argument: str) -> Iterator[tuple[str, list[str]]]:
    rows = _rows(table, argument, "a mapping or a file")
    lacking = "synonym" if argument == "synonyms" else "words"
    for index, (place, row) in enumerate(rows):
        if any(_ARROW.search(word) for word in row):
            raise FileFormatError(
                f"{place}: write the representative first and its other words after it, "
                "separated by commas, with no arrow"
            )
        if len(row) > 1:
            # Results show the representative, so its ベ must be one character however it was saved.
            yield place, [normalize("NFC", row[0]), *row[1:]]
        elif index or len(rows) == 1 or len(row[0].split()) > 1:  # else it is a title
            raise FileFormatError(
                f"{place}: {row[0]!r} has no {lacking}; separate the words with commas or tabs"
            )


def _rows(table: object, argument: str, valid: str) -> Rows:
    if isinstance(table, str | os.PathLike) and not Path(table).is_file():
        raise ArgumentError(f"{argument} must be {valid}; there is no file {os.fspath(table)!r}")
    rows = word_rows(table, argument)
    for place, words in rows:
        if any(len(word) > MAX_WORD_LENGTH or "\0" in word for word in words):
            raise FileFormatError(f"{place}: not a word of up to {MAX_WORD_LENGTH} characters")
    return rows
