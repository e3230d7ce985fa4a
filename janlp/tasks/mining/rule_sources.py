"""Finding each code's name and the lines of its rule, in a mapping, a KH Coder file or a table."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.files.decoding import read_text
from janlp.files.formats import format_by_name
from janlp.files.word_lists import WORD_NAMES, ListKind, Rows, WordList, read_word_list
from janlp.text.inputs import as_text

RuleSource = Mapping[str, str | Iterable[str]] | str | os.PathLike[str]
Lines = list[tuple[str, str]]
"""The lines of a rule, each after the words that say where it stands."""

_NAMES = """code codes name category theme topic label tag コード コード名 名前 名称 カテゴリ
    カテゴリー カテゴリ名 カテゴリー名 分類 分類名 大分類 中分類 小分類 区分 項目 項目名 テーマ
    テーマ名 トピック 話題 ラベル ラベル名 タグ 見出し 観点 ルール名"""
# These head a column whatever stands beside them.
_TELLING = """rule rules ルール 条件 コード名 keywords コーディングルール 条件式 検索式 検索語
    検索条件 検索ワード 検索キーワード 抽出語 抽出条件 該当語 該当ワード 対象語 関連語 含む語"""
_TABLE = ListKind(
    {
        "rule": f"{WORD_NAMES} {_TELLING} keyword query pattern condition キーワード ワード",
        "word": _NAMES,
        "note": """no no. id # 番号 連番 通番 項番 コード番号 コードno 備考 メモ 説明 定義 回答例
            件数 note notes memo comment description example""",
    },
    ",;",
    telling=_TELLING,
    has_fixed_roles=True,
)


class Entry(NamedTuple):
    where: str
    name: str
    lines: Lines


def rule_entries(rules: RuleSource) -> list[Entry]:
    if not isinstance(rules, Mapping | str | os.PathLike):
        raise ArgumentTypeError(
            "rules must be a mapping, such as {'風呂': '風呂 or 温泉'}, or a rule file's path; "
            f"got {type(rules).__name__}"
        )
    source = "rules"
    if isinstance(rules, Mapping):
        entries = list(_of_mapping(rules))
    elif isinstance(rules, str) and "\n" in rules:
        entries = _of_text(rules, source)
    elif format_by_name(source := os.fspath(rules)) in ("csv", "tsv", "xlsx", "parquet"):
        entries = list(_of_table(source))
    else:
        entries = _of_text(read_text(source), source)
    if not entries:
        raise ArgumentError(f"{source} holds no code")
    return entries


def heads_rules(header: Iterable[str]) -> bool:
    """Tell whether a table's header names a column of rules."""
    return "rule" in map(_TABLE.role, header)


def _of_mapping(rules: Mapping[Any, Any]) -> Iterator[Entry]:
    for name, rule in rules.items():
        where = f"the rule for {name!r:.60}"
        listed = list(rule) if isinstance(rule, list | tuple | set) else [rule]
        if not all(isinstance(each, str) for each in [name, *listed]):
            raise ArgumentTypeError(f"{where}: a name is a str, and a rule a str or a list of str")
        lines = as_text(" or ".join(listed)).splitlines()
        if len(lines) > 1:
            yield Entry(
                where, name, [(f"{where}, line {n}", line) for n, line in enumerate(lines, 1)]
            )
        else:
            yield Entry(where, name, [(where, line) for line in lines])


def _of_table(path: str) -> Iterator[Entry]:
    table = read_word_list(path, _TABLE)
    if not table.header:
        _check_headless(table.rows, path)
    name_place = _name_place(table)
    for number, row in table.rows:
        where, name = f"{path}, line {number}", "".join(row[name_place : name_place + 1])
        lines: Lines = []
        for place, (cell, role, heading) in enumerate(zip_longest(row, table.roles, table.header)):
            # Under a header that names the rules, any other named column is a remark.
            is_rule = role == "rule" or (role is None and "rule" not in table.roles)
            if cell and place != name_place and (is_rule if heading else place > name_place):
                lines += [(where, "or")] * bool(lines) + [(where, cell)]
        yield Entry(where, _as_typed(name.lstrip("*＊")), lines)


def _as_typed(name: str) -> str:
    """A file may hold バ as ハ and a mark, and no one could then ask for the column."""
    return normalize("NFC", name.strip())


def _name_place(table: WordList) -> int:
    """Return the column of the codes' names, which is not the one that numbers the rows."""

    def is_numbers(place: int) -> bool:
        return all("".join(row[place : place + 1]).isdecimal() for _, row in table.rows)

    def is_distinct(place: int) -> bool:
        names = {"".join(row[place : place + 1]) for _, row in table.rows}
        return len(names - {""}) == len(table.rows)

    places = [place for place, role in enumerate(table.roles) if role == "word"] or [
        place for place, role in enumerate(table.roles) if role is None and table.header[place]
    ]
    return min(places, key=lambda place: (not is_distinct(place), is_numbers(place)), default=0)


def _check_headless(rows: Rows, path: str) -> None:
    """Refuse a table in which no header was found, if it looks as though it had or needed one."""
    advice = "head the columns of the names and the rules with コード and 条件"
    for line, row in rows:
        if row[0].isdecimal() and any(row[2:]):
            raise ArgumentError(
                f"{path}, line {line}: the number may be the code's name or the row's; {advice}"
            )
    for line, row in rows[:1]:
        if _TABLE.role(row[0]) == "word" or list(map(_TABLE.role, row[1:])) == ["rule"]:
            raise ArgumentError(f"{path}, line {line}: this may be a header or a rule; {advice}")


def _of_text(text: str, source: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, typed in enumerate(re.split(r"\r\n?|\n", as_text(text)), 1):
        where, line = f"{source}, line {number}", typed.strip()
        if not line or line[0] in "#＃":
            continue
        if line[0] in "*＊":
            entries.append(Entry(where, _as_typed(line[1:]), []))
        elif entries:
            entries[-1].lines.append((where, line))
        else:
            raise ArgumentError(f"{where}: a rule must follow its code's name, such as *風呂")
    return entries
