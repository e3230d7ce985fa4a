"""Reading a word list: one word a line, or a table with POS, reading and lemma."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from janlp.engines.user_words.rows import Word, check_count, checked_word, column_named
from janlp.errors import ArgumentError, FileFormatError
from janlp.files.decoding import read_text
from janlp.files.workbook import workbook_rows

_COMMENT = re.compile(r"^[ \t\u3000]*(?:#|```).*", re.MULTILINE)
_SEPARATOR_HINT = re.compile(r"\A\"?sep=(.)\"?$", re.MULTILINE | re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d+)?")
_PLAIN_POS = re.compile(r"\w*(?:名詞|動詞|形容詞|形状詞|副詞)(?:\W.*)?|人名|地名|PROPN|NOUN|VERB")
_ROWS_ABOVE_HEADER = 10
_SAMPLE_LINES = 200

_Rows = Iterator[tuple[int, list[str]]]


def read_words(path: Path) -> list[Word]:
    """Return the words of a text, CSV or xlsx file. A bad row's error has its line number."""
    sheet = workbook_rows(path)
    rows = _text_rows(path) if sheet is None else partial(_filled_rows, sheet)
    is_table = sheet is not None or path.suffix.lower() in (".csv", ".tsv")
    header_line, columns = _header(rows(), is_table)
    if columns and "word" not in columns:
        raise FileFormatError(f"{path}, line {header_line}: no column is named word or 単語")
    words = []
    for line, cells in rows():
        if line <= header_line:
            continue
        try:
            words.append(checked_word(_by_header(cells, columns) if columns else _by_place(cells)))
        except ArgumentError as error:
            message = f"{path}, line {line}: {str(error).rstrip('.')}"
            if len(cells) > 1 and not columns:
                message += " (without a header, the columns are word, POS, reading and lemma)"
            raise FileFormatError(message) from None
        check_count(len(words), str(path))
    return words


def _filled_rows(sheet: list[list[str]]) -> _Rows:
    for line, cells in enumerate(sheet, 1):
        if "".join(cells).strip() and not cells[0].startswith("# "):
            yield line, cells


def _text_rows(path: Path) -> Callable[[], _Rows]:
    text = _COMMENT.sub("", read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
    hint = _SEPARATOR_HINT.match(text)
    text = text[hint.end() :] if hint else text
    return partial(_rows, path, text, hint[1] if hint else _separator(text))


def _separator(text: str) -> str:
    lines = [line.strip() for line in text.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    if sum("\t" in line for line in lines) >= max(1, sum("," in line for line in lines)):
        return "\t"
    # These are also part of names (Steins;Gate), so it takes a header or a POS for one to count.
    for mark in ",;|，、\u3000 ":
        for line in lines:
            cells = [cell.strip('" ') for cell in line.split(mark)]
            is_header = len({column_named(cell) for cell in cells} - {None}) > 1
            if is_header or (len(cells) > 1 and _PLAIN_POS.fullmatch(cells[1])):
                return mark
    return ","


def _rows(path: Path, text: str, separator: str) -> _Rows:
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


def _header(rows: _Rows, is_table: bool) -> tuple[int, list[str | None]]:
    """Return the header's line and what each column holds, or 0 and nothing."""
    found: tuple[int, list[str | None]] = 0, []
    for index, (line, cells) in enumerate(islice(rows, _ROWS_ABOVE_HEADER)):
        columns = [column_named(cell) for cell in cells]
        is_header = len(set(columns) - {None}) > 1 and ("pos" in columns or not _has_pos(cells))
        if is_header:
            return line, columns
        # In a plain list, 単語 or Word is a word like any other.
        if is_table and index == 0 and "word" in columns and not _has_pos(cells):
            found = line, columns
    return found


def _has_pos(cells: list[str]) -> bool:
    return any(_PLAIN_POS.fullmatch(cell.strip()) for cell in cells)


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
