"""The words in each row of a file or a data frame of stop words, synonyms or aspects."""

import os
import re
from itertools import zip_longest
from typing import Any

from janlp.errors import ArgumentError, FileFormatError
from janlp.files.cells import cell_text
from janlp.files.word_lists import WORD_NAMES, ListKind, read_word_list
from janlp.terms.sudachi_synonyms import is_sudachi, read_synonyms, synonym_groups

Rows = list[tuple[str, list[str]]]
"""Each row's place, for messages, and its cells or words."""

# A cell may hold a list of its own (価格、料金) or a heading (値段：価格), but 1,000 is one word.
_INSIDE_CELL = re.compile(r"[、：\n\t]|: |[,，](?!\d{3})")
# No target has a space between two Japanese words.
_SPACED = re.compile(r"(?<=[^\0-\x7f])\s+(?=[^\0-\x7f])")
_MARKS = ",;，、"
_NOTES = """理由 備考 メモ コメント 説明 注記 品詞 読み 分類 カテゴリ 種類 件数 頻度 回数 出現回数
    番号 登録日 登録者 no no. id # reason note notes comment memo pos count texts term_count
    synonym_count"""
# No one would list these three groups of names as words.
_STOP = "stopword stopwords stop_word stop_words ストップワード 除外語 除外ワード 除外単語 不要語"
_HEADS = """代表語 見出し語 代表表記 統一語 統一表記 統一後 変換後 置換後 修正後 正規化後 正規形
    標準形 正しい表記 canonical representative"""
_OTHERS = """同義語 類義語 類語 表記ゆれ 表記揺れ 別表記 統一前 変換前 置換前 修正前 正規化前
    synonym synonyms variant variants"""
_ASPECTS = "観点 aspect aspects"
_SYNONYM_COLUMNS = {
    "note": _NOTES,
    "word": WORD_NAMES,
    "head": f"{_HEADS} to after target replacement 正 新",
    "other": f"{_OTHERS} from before source original 誤 旧 別名 略称",
}
_ASPECT_COLUMNS = _SYNONYM_COLUMNS | {
    "word": f"{WORD_NAMES} キーワード 対象 対象語 関連語 keyword keywords",
    "group": f"{_ASPECTS} 名前 名称 分類 カテゴリ カテゴリー テーマ 項目 name category theme group",
}
_KINDS = {
    "stop_words": ListKind(
        {"note": _NOTES, "word": f"{WORD_NAMES} {_STOP}"}, _MARKS, _STOP, may_be_json=True
    ),
    "synonyms": ListKind(_SYNONYM_COLUMNS, _MARKS, f"{_HEADS} {_OTHERS}"),
    "aspects": ListKind(_ASPECT_COLUMNS, _MARKS, f"{_HEADS} {_OTHERS} {_ASPECTS}"),
}


def is_table(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or hasattr(value, "columns")


def word_rows(table: Any, argument: str) -> Rows:
    """Return each row's words, a representative first, without the header and columns of notes."""
    kind = _KINDS[argument]
    if hasattr(table, "columns"):
        place, header = argument, list(map(str, table.columns))
        rows = [
            (f"{argument}[{at}]", [cell_text(cell).strip() for cell in row])
            for at, row in enumerate(table.to_numpy().tolist())
        ]
        if len(header) < 2 or "".join(header).isdecimal():
            header = []
    else:
        found = read_word_list(table, kind)
        if argument != "stop_words" and is_sudachi(found.rows):
            groups = synonym_groups(read_synonyms(found.rows, os.fspath(table)))
            return [(os.fspath(table), [head, *others]) for head, others in groups.items()]
        place, header = f"{os.fspath(table)}, line {found.header_line}", found.header
        rows = [(f"{os.fspath(table)}, line {line}", cells) for line, cells in found.rows]
    if header:
        rows = _by_header(rows, place, header, list(map(kind.role, header)))
    if argument == "aspects":
        rows = [
            (place, cells[:1] + [word for cell in cells[1:] for word in _SPACED.split(cell)])
            for place, cells in rows
        ]
    split = (
        (place, [word.strip() for cell in cells for word in _parts(cell) if word.strip()])
        for place, cells in rows
    )
    return [row for row in split if row[1]]


def _by_header(rows: Rows, place: str, header: list[str], roles: list[str | None]) -> Rows:
    if "group" in roles and "head" not in roles:  # Of 分類,項目,単語 the finer one names a row.
        roles[-1 - roles[::-1].index("group")] = "head"
    roles = ["note" if role == "group" else role for role in roles]
    if "other" in roles and "head" not in roles:  # word,synonym or 表記ゆれ,まとめる先
        if (stand_in := "word" if "word" in roles else None) in roles:
            roles[roles.index(stand_in)] = "head"
    elif "head" in roles and not {"other", "word"}.intersection(roles):  # 代表語,言い換え
        roles = [role or "other" for role in roles]
    if {"note", None}.issuperset(roles):
        error = ArgumentError if place in _KINDS else FileFormatError
        raise error(f"{place}: none of the columns {header!r:.200} is named word or 単語")
    chosen: Rows = []
    for row_place, cells in rows:
        role: str | None = None
        heads, others = [], []
        for cell, name, named in zip_longest(cells, header, roles, fillvalue=""):
            # A column without a name goes on from the one before it.
            role = named if name else "other" if role == "head" else role
            heads += [cell or ""] * (role == "head")
            others += [cell or ""] * (role in ("word", "other"))
        if heads and not any(heads) and any(others):
            raise FileFormatError(f"{row_place}: the representative is missing")
        chosen.append((row_place, heads + others))
    return chosen


def _parts(cell: str) -> list[str]:
    return [cell] if len(cell) == 1 else _INSIDE_CELL.split(cell)
