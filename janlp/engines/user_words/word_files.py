"""User words from a file: one a line, a table, or the source of an engine's own dictionary."""

import re
from pathlib import Path

from janlp.engines.user_words.labels import label_in, label_named
from janlp.engines.user_words.rows import COLUMNS, UserWord, as_katakana, check_count, checked_word
from janlp.engines.user_words.word_classes import nearest_class
from janlp.errors import ArgumentError, FileFormatError
from janlp.files.header import fold
from janlp.files.word_lists import read_word_list

_NUMBER = re.compile(r"(-?\d+)?")
_SUDACHI_FIELDS = 18
_UNIDIC_FIELDS = 21


def read_words(path: Path) -> list[UserWord]:
    """Return the words of a text, CSV or xlsx file. A bad row's error has its line number."""
    found = read_word_list(path, COLUMNS)
    if found.header and "word" not in found.roles:
        raise FileFormatError(f"{path}, line {found.header_line}: no column is named word or 単語")
    check_count(len(found.rows), str(path))
    words = []
    for line, cells in found.rows:
        try:
            fields = _by_header(cells, found.roles) if found.header else _by_place(cells)
            words.append(checked_word(fields))
        except ArgumentError as error:
            if cells[0].startswith("#"):  # a comment with no space after its mark
                continue
            message = f"{path}, line {line}: {str(error).rstrip('.')}"
            if len(cells) > 1 and not found.header:
                message += " (without a header, the columns are word, POS, reading and lemma)"
            raise FileFormatError(message) from None
    return words


def _by_header(cells: list[str], roles: list[str | None]) -> list[str]:
    if any(cells[len(roles) :]):
        raise ArgumentError(
            f"the row has {len(cells)} fields and the header has {len(roles)}. "
            "Put a field that holds a comma in double quotes"
        )
    pairs = list(zip(roles, cells, strict=False))
    named = dict(reversed(pairs))
    named["label"] = label_named(named.get("label"))  # It may hold labels of another kind.
    if "level" in named:
        pos = ",".join(cell for role, cell in pairs if role == "level")
        named["pos"], named["label"] = nearest_class(pos), named["label"] or label_in(pos)
    return [named.get(field, "") for field in UserWord._fields]


def _by_place(cells: list[str]) -> list[str]:
    """Also take the rows that the engines' own compilers read, less their ids, costs and splits."""
    if len(cells) == 1:
        return cells
    word, second, third, fourth, fifth, *_ = *cells, "", "", "", ""
    if len(cells) >= 11 and fifth and all(map(_NUMBER.fullmatch, cells[1:4])):
        return _from_source(cells)
    # kuromoji has the word, its parts, their readings and a POS.
    is_split = fourth and (fold(second) == fold(word) or (" " in second and as_katakana(third)))
    if is_split and not fifth:
        return _with_any_pos(word, fourth, as_katakana("".join(third.split())), "")
    if second.startswith("カスタム"):
        return [*_with_any_pos(word, second, third, fourth, fifth), *cells[5:]]
    return cells


def _with_any_pos(word: str, pos: str, reading: str, lemma: str, label: str = "") -> list[str]:
    return [word, nearest_class(pos), reading, lemma, label or label_in(pos)]


def _from_source(cells: list[str]) -> list[str]:
    count, cells = len(cells), [*cells, "", ""]
    is_pos = cells[4].endswith(("詞", "辞", "記号"))
    has_mode = count >= _SUDACHI_FIELDS and cells[14] in ("A", "B", "C", "*", "")
    if fold(cells[4]) == fold(cells[0]) or (has_mode and not is_pos):  # Sudachi's headword
        word, pos, reading, lemma = cells[4], cells[5:9], cells[11], cells[12]
    elif count >= _UNIDIC_FIELDS:
        word, pos, reading, lemma = cells[0], cells[4:8], cells[10], cells[14]
    else:
        word, pos, reading, lemma = cells[0], cells[4:8], cells[11], cells[10]
    return _with_any_pos(word, ",".join(pos), reading, lemma)
