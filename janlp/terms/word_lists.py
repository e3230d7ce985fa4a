"""Reading stop words and synonyms from lists, mappings and the files that people keep them in."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.terms.phrases import match_key

BUILT_IN_STOP_WORDS = ("japanese", "english")
MAX_WORD_LENGTH = 255

_DATA = Path(__file__).parents[1] / "data"
_LINE_END = re.compile(r"\r\n?|\n")
_COMMENT = re.compile(r'"?[#＃](?:\s|$|[#＃])')
_SEPARATORS = ("\t", ",", ";", "，", "、")
# A cell may hold a list of its own (価格、料金) or a heading (値段：価格), but 1,000 is one word.
_INSIDE_CELL = re.compile(r"[、：]|: |[,，](?!\d{3})")
_ARROW = re.compile(r"\s*(?:=>|→)\s*")
_HEADERS = {
    *("word", "words", "stopword", "stopwords", "stop_word", "stop_words", "term", "synonym"),
    *("synonyms", "ストップワード", "除外語", "単語", "代表語", "見出し語", "同義語", "類義語"),
}


def built_in_lines(name: str) -> list[list[str]]:
    """Return the words on each line of a list that ships with janlp."""
    lines = (_DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def built_in_stop_words(listed: Iterable[str]) -> set[str]:
    """Return the words of the built-in lists that `listed` names."""
    names = set(BUILT_IN_STOP_WORDS).intersection(listed)
    return {
        word for name in names for line in built_in_lines(f"stop_words_{name}") for word in line
    }


def load_stop_words(value: object) -> list[str]:
    """Return the words of a `stop_words` argument. A built-in list stays as its name."""
    if isinstance(value, str) and value in BUILT_IN_STOP_WORDS:
        return [value]
    if isinstance(value, str | os.PathLike):
        rows = _rows(value, "stop_words must be 'japanese', 'english', a list of words or a file")
        return [word for _, row in rows for word in row]
    return _words("stop_words", value)


def load_synonyms(value: object) -> dict[str, list[str]]:
    """Return a `synonyms` argument as {representative: its other words}, free of conflicts."""
    groups: Iterable[tuple[str, list[str]]]
    if isinstance(value, str | os.PathLike):
        error: type[Exception] = FileFormatError
        groups = _file_groups(value)
    elif isinstance(value, Mapping):
        error = ArgumentError
        groups = (
            ("synonyms", _words("synonyms", [head]) + _words("synonyms", _listed(others)))
            for head, others in value.items()
        )
    else:
        raise ArgumentTypeError(
            f"synonyms must be a mapping such as {{'値段': ['価格', '料金']}} or a file; "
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
        if len(word) > MAX_WORD_LENGTH or (argument == "synonyms" and not word.strip()):
            raise ArgumentError(
                f"{argument}: a word has 1 to {MAX_WORD_LENGTH} characters; got {word!r:.60}"
            )
    return [str(word).strip() for word in words if word.strip()]


def _file_groups(path: str | os.PathLike[str]) -> Iterator[tuple[str, list[str]]]:
    rows = _rows(path, "synonyms must be a mapping or a file")
    for index, (place, row) in enumerate(rows):
        if any(_ARROW.search(word) for word in row):
            raise FileFormatError(
                f"{place}: write the representative first and its synonyms after it, "
                "separated by commas, with no arrow"
            )
        if len(row) > 1:
            yield place, row
        elif index or len(rows) == 1 or len(row[0].split()) > 1:  # else it is a title
            raise FileFormatError(
                f"{place}: {row[0]!r} has no synonym; separate the words with commas or tabs"
            )


def _rows(path: str | os.PathLike[str], valid: str) -> list[tuple[str, list[str]]]:
    """Return each row's words with its place, leaving out comments, empty rows and a header."""
    from janlp.files.decoding import read_text

    if not Path(path).is_file():
        raise ArgumentError(f"{valid}; there is no file {os.fspath(path)!r}")
    rows = []
    for number, line in enumerate(_LINE_END.split(read_text(path)), 1):
        place = f"{os.fspath(path)}, line {number}"
        line = line.strip()
        if _COMMENT.match(line) or line.lower().startswith("sep="):
            continue
        separator = next((s for s in _SEPARATORS if s in line), "\t")
        try:
            reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            cells = [line] if len(line) == 1 else next(reader, [])
        except csv.Error as error:
            raise FileFormatError(f"{place}: a quotation mark is out of place ({error})") from None
        parts = cells if len(line) == 1 else chain.from_iterable(map(_INSIDE_CELL.split, cells))
        words = [word for part in parts if (word := part.strip())]
        if any(len(word) > MAX_WORD_LENGTH or "\0" in word for word in words):
            raise FileFormatError(f"{place}: not a word of up to {MAX_WORD_LENGTH} characters")
        if words:
            rows.append((place, words))
    # A header may have a title above it.
    for index, (_, words) in enumerate(rows[:3]):
        is_header = all(match_key(word).rstrip("0123456789") in _HEADERS for word in words)
        if is_header and (index == 0 or len(words) > 1):
            return rows[index + 1 :]
        if len(words) > 1:
            break
    return rows
