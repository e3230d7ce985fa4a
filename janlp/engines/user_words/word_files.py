"""Reading a word list: one word a line, or a table with POS, reading and lemma."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from janlp.engines.user_words.rows import Word, checked_word, column_named
from janlp.errors import ArgumentError, FileFormatError
from janlp.files.decoding import read_text

_COMMENT = re.compile(r"^[ \t\u3000]*#.*", re.MULTILINE)
_SEPARATOR_HINT = re.compile(r"\A\"?sep=(.)\"?$", re.MULTILINE | re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d+)?")
_ROWS_ABOVE_HEADER = 10


def read_words(path: Path) -> list[Word]:
    """Return the words of a text or CSV file. A bad row's error has its line number."""
    text = _COMMENT.sub("", read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
    hint = _SEPARATOR_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else _separator(text)
    is_table = path.suffix.lower() in (".csv", ".tsv")
    header_line, columns = _header(_rows(path, text, separator), is_table)
    words = []
    for line, cells in _rows(path, text, separator):
        if line <= header_line:
            continue
        try:
            words.append(checked_word(_by_header(cells, columns) if columns else _by_place(cells)))
        except ArgumentError as error:
            raise FileFormatError(f"{path}, line {line}: {error}") from None
    return words


def _separator(text: str) -> str:
    if re.search(r"\S\t+\S", text):
        return "\t"
    # A semicolon is also part of names (Steins;Gate), so it takes a header or a POS to count.
    for line in text.split("\n", 200)[:200]:
        cells = [cell.strip('" ') for cell in line.split(";")]
        if len(cells) > 1 and (
            any(map(column_named, cells))
            or re.fullmatch(r"[^,]*詞.*|人名|地名|PROPN|NOUN", cells[1])
        ):
            return ";"
    return ","


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, after the number of its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileFormatError(f"{path}, line {line}: {error}. Is a quote left open?") from None


def _header(rows: Iterator[tuple[int, list[str]]], is_table: bool) -> tuple[int, list[str | None]]:
    """Return the header's line and what each column holds, or 0 and nothing."""
    found: tuple[int, list[str | None]] = 0, []
    for index, (line, cells) in enumerate(islice(rows, _ROWS_ABOVE_HEADER)):
        columns = [column_named(cell) for cell in cells]
        if "word" not in columns:
            continue
        if "pos" in columns or ("reading" in columns) or ("lemma" in columns and index == 0):
            return line, columns
        # In a plain list, 単語 or Word is a word like any other.
        if is_table and index == 0 and not any(cell.endswith("詞") for cell in cells):
            found = line, columns
    return found


def _by_header(cells: list[str], columns: list[str | None]) -> list[str]:
    if any(cell.strip() for cell in cells[len(columns) :]):
        raise ArgumentError(
            f"the row has {len(cells)} fields and the header has {len(columns)}. "
            "Put a field that holds a comma in double quotes"
        )
    named = dict(reversed(list(zip(columns, cells, strict=False))))
    return [named.get(field, "") for field in Word._fields]


def _by_place(cells: list[str]) -> list[str]:
    """Also take the rows that the engines' own compilers read, without their ids and costs."""
    if len(cells) < 11 or not cells[4] or not all(map(_NUMBER.fullmatch, cells[1:4])):
        return cells
    cells = cells + [""] * 2
    if not cells[4].endswith(("詞", "辞", "記号")):  # Sudachi has the headword before the POS.
        word, pos, reading, lemma = cells[4], cells[5:9], cells[11], cells[12]
    elif len(cells) >= 23:
        word, pos, reading, lemma = cells[0], cells[4:8], cells[10], cells[14]
    else:
        word, pos, reading, lemma = cells[0], cells[4:8], cells[11], cells[10]
    return [word, ",".join(pos), reading, lemma]
