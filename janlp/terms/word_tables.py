"""The rows of a file or a data frame of stop words or synonyms, by what its header says."""

import csv
import os
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from janlp.errors import ArgumentError, FileFormatError
from janlp.terms.phrases import match_key

Rows = list[tuple[str, list[str]]]
"""Each row's place, for messages, and its cells or words."""

_LINE_END = re.compile(r"\r\n?|\n")
_COMMENT = re.compile(r'"?[#＃](?:\s|$|[#＃])')
_SEPARATORS = ("\t", ",", ";", "，", "、")
# A cell may hold a list of its own (価格、料金) or a heading (値段：価格), but 1,000 is one word.
_INSIDE_CELL = re.compile(r"[、：\n]|: |[,，](?!\d{3})")

# What a column holds: w words, h representatives, s their synonyms, n notes. A capital marks a
# name that no one would list as a word, so that it shows a header whatever stands beside it.
_NOTES = """理由 備考 メモ コメント 説明 注記 品詞 読み 分類 カテゴリ 種類 件数 頻度 回数 出現回数
    番号 登録日 登録者 no no. id # reason note notes comment memo pos count texts term_count
    synonym_count"""
_WORDS = "word words term terms 単語 語 語句 用語"
_NAMES = {
    "stop_words": {
        "n": _NOTES,
        "w": _WORDS,
        "W": "stopword stopwords stop_word stop_words ストップワード 除外語 "
        "除外ワード 除外単語 不要語",
    },
    "synonyms": {
        "n": _NOTES,
        "w": _WORDS,
        "h": "to after target replacement 正 新",
        "H": "代表語 見出し語 代表表記 統一語 統一表記 統一後 変換後 置換後 修正後 正規化後 正規形 "
        "標準形 正しい表記 canonical representative",
        "s": "from before source original 誤 旧 別名 略称",
        "S": "同義語 類義語 類語 表記ゆれ 表記揺れ 別表記 統一前 変換前 置換前 修正前 正規化前 "
        "synonym synonyms variant variants",
    },
}


def is_table(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or hasattr(value, "columns")


def word_rows(table: Any, argument: str) -> Rows:
    """Return each row's words, a representative first, without the header and columns of notes."""
    names = {
        match_key(name): letter
        for letter, listed in _NAMES[argument].items()
        for name in listed.split()
    }

    def letters(cells: list[str]) -> str:
        return "".join(names.get(match_key(cell).rstrip("0123456789"), "?") for cell in cells)

    if hasattr(table, "columns"):
        header, rows = list(map(str, table.columns)), _frame_rows(table, argument)
        is_named = len(header) > 1 and not "".join(header).isdecimal()
        return _by_header(rows, argument, header, letters(header)) if is_named else _words(rows)
    rows = [row for row in _file_rows(table) if any(row[1])]
    at = None
    for index, (_, cells) in enumerate(rows[:3]):  # a header may have a title above it
        found = letters(list(filter(None, cells)))
        is_header = found != found.lower() or ("?" not in found and bool(found.strip("n")))
        if is_header and (index == 0 or len(found) > 1):
            at = index
        if len(found) > 1:
            break
    if at is None:
        return _words(rows)
    place, header = rows[at]
    return _by_header(rows[at + 1 :], place, header, letters(header))


def _by_header(rows: Rows, place: str, header: list[str], letters: str) -> Rows:
    letters = letters.lower()
    if "s" in letters and "h" not in letters:  # word,synonym or 表記ゆれ,まとめる先
        letters = letters.replace("w" if "w" in letters else "?", "h", 1)
    elif "h" in letters and not {"s", "w"}.intersection(letters):  # 代表語,言い換え
        letters = letters.replace("?", "s")
    if not letters.strip("n?"):
        error = ArgumentError if place in _NAMES else FileFormatError
        raise error(f"{place}: none of the columns {header!r:.200} is named word or 単語")
    # A column without a name goes on from the one before it.
    chosen: Rows = []
    for row_place, cells in rows:
        letter, heads, others = "n", [], []
        for cell, name, named in zip_longest(cells, header, letters, fillvalue=""):
            letter = named if name else letter.replace("h", "s")
            heads += [cell] * (letter == "h")
            others += [cell] * (letter in "ws")
        if heads and not any(heads) and any(others):
            raise FileFormatError(f"{row_place}: the representative is missing")
        chosen.append((row_place, heads + others))
    return _words(chosen)


def _words(rows: Rows) -> Rows:
    split = (
        (place, [word.strip() for cell in cells for word in _parts(cell) if word.strip()])
        for place, cells in rows
    )
    return [row for row in split if row[1]]


def _parts(cell: str) -> list[str]:
    return [cell] if len(cell) == 1 else _INSIDE_CELL.split(cell)


def _frame_rows(frame: Any, argument: str) -> Rows:
    from janlp.files.cells import cell_text

    rows = frame.to_numpy().tolist()
    return [
        (f"{argument}[{at}]", [cell_text(c).strip() for c in row]) for at, row in enumerate(rows)
    ]


def _file_rows(path: str | os.PathLike[str]) -> Iterator[tuple[str, list[str]]]:
    from janlp.files.decoding import read_text
    from janlp.files.workbook import workbook_rows

    sheet = workbook_rows(Path(path))
    for number, row in enumerate(_LINE_END.split(read_text(path)) if sheet is None else sheet, 1):
        place = f"{os.fspath(path)}, line {number}"
        start = "".join(row).strip()
        if not (_COMMENT.match(start) or start.lower().startswith("sep=")):
            yield place, _cells(place, row) if isinstance(row, str) else [c.strip() for c in row]


def _cells(place: str, line: str) -> list[str]:
    if len(line.strip()) == 1:  # a comma or a quotation mark may be a stop word
        return [line.strip()]
    separator = next((s for s in _SEPARATORS if s in line.strip()), "\t")
    try:
        reader = csv.reader(
            [line.rstrip()], delimiter=separator, skipinitialspace=True, strict=True
        )
        return [cell.strip() for cell in next(reader, [])]
    except csv.Error as error:
        raise FileFormatError(f"{place}: a quotation mark is out of place ({error})") from None
