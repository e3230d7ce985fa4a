"""The one reader of word lists: stop words, synonyms, user words and vocabularies.

It settles what they share: formats, encodings, comments, quotes, separators and the header.
What a row means is left to the caller, who describes its columns with a `ListKind`.

>>> import pathlib, tempfile
>>> with tempfile.TemporaryDirectory() as folder:
...     path = pathlib.Path(folder, "words.csv")
...     _ = path.write_text("# 見本\\n読み;単語\\nねこ;#猫\\n", encoding="utf-8")
...     found = read_word_list(path, ListKind({"word": "単語", "reading": "読み"}, marks=",;"))
>>> found.roles, found.rows
(['reading', 'word'], [(3, ['ねこ', '#猫'])])
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from janlp.errors import FileFormatError
from janlp.files.cells import Row, cell_text
from janlp.files.delimited import EXCEL_HINT, split_rows
from janlp.files.formats import input_format, suffix
from janlp.files.header import fold
from janlp.files.source import Location, Source

WORD_NAMES = "word words term terms 単語 語 語句 用語"

# #タグ is a word, and so is ##ing.
_COMMENT = re.compile(r'\s*"?(?:[#＃]+(?:[ \u3000]|$)|```)')
# A plain list of signs may start with [ and " too, on lines of their own.
_OPENS_JSON = re.compile(r'[\[{]\s*"[^"\n]+"\s*[,:\]]').match
_JSON_COMMENT = re.compile(r"\s*(?://|#|```)").match
_HEADER_ROWS = 10
_SAMPLE_LINES = 200

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class ListKind:
    """What the columns of one kind of list are called, and what its rows look like."""

    names: Mapping[str, str]
    """For each role that a column can have, its names with spaces between. One role is "word"."""
    marks: str
    """What may separate cells, beside a tab. The commonest that fits the file counts."""
    telling: str = ""
    """The names that show a header whatever stands beside them."""
    detail: str = ""
    """A pattern for the cell after a word, such as its count. If empty, every cell is a word."""
    weak_detail: str = ""
    """A pattern for such a cell that may also be a column's name, or the end of a word."""
    has_fixed_roles: bool = False
    """Whether each column has a role of its own, so that the names of two show a header."""
    may_be_json: bool = False
    """Whether a JSON list of words will do."""

    @cached_property
    def _roles(self) -> dict[str, str]:
        return {fold(name): role for role, names in self.names.items() for name in names.split()}

    def role(self, name: str) -> str | None:
        """Return the role of the column `name`, in any width or case. 同義語2 is 同義語."""
        return self._roles.get(fold(name)) or self._roles.get(_stem(name))

    def is_detail(self, cell: str) -> bool:
        return bool(self.detail and re.fullmatch(self.detail, cell))


class WordList(NamedTuple):
    """The rows that are not empty, each after its line number, and the header if there is one."""

    rows: Rows
    header: list[str]
    roles: list[str | None]
    header_line: int = 0
    separator: str = "\t"


def read_word_list(path: Location, kind: ListKind) -> WordList:
    """Read a text, CSV, xlsx or Parquet file. The cells have no space around them."""
    with closing(Source(Path(path))) as source:
        format, separator = input_format(source.name, source.start, has_columns=False), "\t"
        if format == "xlsx":
            from janlp.files.xlsx_reading import Sheet, sheet_rows  # openpyxl is slow to import

            def has_header(sample: list[Row]) -> bool:
                return _header_place(_filled(enumerate(sample)), kind, True) is not None

            numbered = list(enumerate(sheet_rows(source, has_header, None, Sheet()), 1))
        elif format == "parquet":
            from janlp.files import parquet

            heading, *records = parquet.read(source)
            numbered = list(enumerate([heading.names, *records], 1))
        else:
            lines = list(chain.from_iterable(source.line_batches(None)))
            if kind.may_be_json and (words := _json_words(lines, source.name)) is not None:
                return WordList(_filled((1, [word]) for word in words), [], [])
            lines, separator = _lines(lines, kind)
            numbered = list(split_rows(iter(lines), separator, source.name, spaced=True))
    rows = _filled(numbered)
    if format == "xlsx":
        rows = [row for row in rows if not _COMMENT.match(row[1][0])]
    place = _header_place(rows, kind, format != "text")
    if place is None:
        return WordList(rows, [], [], 0, separator)
    line, header = rows[place]
    return WordList(rows[place + 1 :], header, list(map(kind.role, header)), line, separator)


def _filled(numbered: Iterable[tuple[int, Row]]) -> Rows:
    rows = (
        (line, [(cell if type(cell) is str else cell_text(cell)).strip() for cell in cells])
        for line, cells in numbered
    )
    return [row for row in rows if any(row[1])]


def _json_words(lines: list[str], name: str) -> list[str] | None:
    """Return the words of a JSON list, or of the "ja" list among several. None if it is no JSON."""
    text = "\n".join("" if _JSON_COMMENT(line) else line.rstrip("\r\n") for line in lines)
    start = text.lstrip()
    if not _OPENS_JSON(start) and not (suffix(name) == ".json" and start.startswith(("[", "{"))):
        return None
    try:
        value = json.loads(text.rstrip())
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{name} cannot be read as JSON: {error}") from None
    words = value.get("ja") if isinstance(value, dict) else value
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise FileFormatError(f'{name} must hold a list of strings, as in ["あそこ", "あの"]')
    return words


def _lines(lines: list[str], kind: ListKind) -> tuple[list[str], str]:
    """Return the lines as well-formed CSV, with the comments blank, and their separator."""
    lines = ["" if _COMMENT.match(line) else line.strip(" \u3000") for line in lines]
    hint = EXCEL_HINT.fullmatch(lines[0]) if lines else None
    if hint:
        lines[0] = ""
    # A line that starts with # may be a comment after all, so other lines settle the separator.
    sample = list(filter(None, lines))[:_SAMPLE_LINES]
    sample = [line for line in sample if line[0] != "#"] or sample
    separator = hint[1] if hint else _separator(sample, kind)
    has_columns = 2 * sum(separator in line for line in sample) > len(sample)
    for place, line in enumerate(lines):
        if len(line) == 1:  # A mark alone is a word, unless it is a spreadsheet's empty row.
            line = "" if has_columns and line == separator else '"' + line.replace('"', '""') + '"'
        elif '"' in line:
            line = re.sub(rf'" +(?={re.escape(separator)})', '"', line)
        elif not kind.detail and separator not in line:  # Typed lists mix their separators.
            line = line.replace(next((m for m in kind.marks if m in line), "\t"), separator)
        lines[place] = line + "\n"
    return lines, separator


def _separator(lines: list[str], kind: ListKind) -> str:
    lines = [line.strip() for line in lines if len(line) > 1]
    if sum("\t" in line for line in lines) >= max(1, sum("," in line for line in lines)):
        return "\t"

    def rarity(mark: str) -> tuple[int, int]:
        places = [line.find(mark) for line in lines if mark in line]
        return -len(places), sum(places)

    # These are also part of words (Steins;Gate), so it takes a header or a detail for one to count.
    for mark in sorted(kind.marks, key=rarity):
        for line in lines:
            cells = [cell.strip('" ') for cell in line.split(mark)]
            if len(cells) > 1 and (
                not kind.detail or kind.is_detail(cells[1]) or len(_known(cells, kind)) > 1
            ):
                return mark
        parted = [line.split(mark) for line in lines if mark in line.strip()]
        if (
            kind.weak_detail
            and all(re.fullmatch(kind.weak_detail, cells[1].strip('" ')) for cells in parted)
            # SPECIAL EVENT is one word.
            and any(mark != " " or not cells[0].isascii() for cells in parted)
        ):
            return mark
    return ","


def _header_place(numbered: Rows, kind: ListKind, is_table: bool) -> int | None:
    """Return the place of the header, which may have a title above it."""
    rows = [cells for _, cells in numbered[:_HEADER_ROWS]]
    found, may_be_title = None, True
    for place, cells in enumerate(rows):
        names, roles = list(filter(None, cells)), _known(cells, kind)
        if roles - {"note"} and not any(map(kind.is_detail, names)):
            is_telling = not set(map(_stem, names)).isdisjoint(map(fold, kind.telling.split()))
            if kind.detail:
                is_header = len(roles) > 1 or (is_telling and len(cells) > 1)
            elif may_be_title:  # Such names are also words, so a row must hold nothing else.
                is_named = len(roles) > 1 if kind.has_fixed_roles else all(map(kind.role, names))
                # A sheet of words with their notes may have more columns, of any name.
                is_named |= (
                    is_table
                    and "note" in roles
                    and 2 * sum(map(bool, map(kind.role, names))) > len(names)
                )
                is_header = len(names) > 1 and (is_telling or is_named)
            else:
                is_header = is_telling and len(roles) > 1
            if is_header:
                return place
            # 単語 on the first line heads a table, but in a plain list it is a word like any other.
            heads_table = is_table and "word" in roles and (bool(kind.detail) or len(names) == 1)
            if place == 0 and (heads_table or (is_telling and not kind.detail)):
                found = 0
        may_be_title = may_be_title and len(names) == 1 and place < 2
    return found


def _known(cells: list[str], kind: ListKind) -> set[str]:
    return set(filter(None, map(kind.role, cells)))


def _stem(name: str) -> str:
    return fold(name).lstrip("#").rstrip("0123456789")
