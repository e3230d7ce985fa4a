"""A vocabulary as plain text: on each line a word, and perhaps a tab and its count."""

import os
import re
from contextlib import closing
from itertools import chain

from janlp.errors import FileFormatError
from janlp.files import atomic_write, read_table
from janlp.files.cells import cell_text
from janlp.files.delimited import EXCEL_HINT
from janlp.files.formats import format_by_name, input_format
from janlp.files.header import SAMPLE_ROWS, fold
from janlp.files.source import Source

_COUNTED = re.compile(r"([^\t]+)\t *(\d{1,18})")
_LOOSELY_COUNTED = re.compile(r"(.*[^ ,;])[,; ] *(\d{1,18})")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"(?:[\t,;]"?(\d{1,18})"?)?')
_COUNT_NAMES = (
    *("count", "counts", "freq", "frequency"),
    *("頻度", "出現頻度", "回数", "出現回数", "出現数", "件数", "度数"),
)
_WORD_NAMES = ("term", "terms", "word", "words", "token", "単語", "語", "語句", "用語", "抽出語")


def write_word_list(path: str | os.PathLike[str], words: list[str], counts: list[int]) -> None:
    for word in words:
        if re.search(r"[\t\r\n]|^\s", word):
            raise FileFormatError(f"{word!r:.40} cannot stand on a line; save to a .json file")
    lines = (f"{word}\t{count}\n" for word, count in zip(words, counts, strict=True))
    with atomic_write(path) as file:
        file.write("".join(lines).encode())


def read_word_list(path: str | os.PathLike[str]) -> tuple[list[str], list[int]]:
    """Return the words and their counts, which are 0 where there is none."""
    lines = _lines(path)
    if re.match(r'\s*\{\s*"', "".join(lines[:SAMPLE_ROWS])):
        raise FileFormatError(f"{os.fspath(path)} holds JSON, so its name must end in .json")
    if name := _header_name(path, lines):
        return _read_word_table(path, name)
    lines = [line.strip() for line in lines]
    if lines and EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = ""
    filled = list(filter(None, lines))
    if all(map(_QUOTED.fullmatch, filled)):
        quoted = [_QUOTED.findall(line)[0] for line in filled]
        return [word.replace('""', '"') for word, _ in quoted], [int(n or 0) for _, n in quoted]
    has_tabs = any("\t" in line for line in filled)
    # Other tools put a comma or a space before the count, but so does "windows 10".
    if not has_tabs:
        loose = list(map(_LOOSELY_COUNTED.fullmatch, filled))
        entries = [match[1] for match in loose if match] if all(loose) else filled
        is_headed = len(loose) > 2 and not loose[0] and all(loose[1:])
        if is_headed or 2 * sum("," in each or ";" in each for each in entries) > len(entries):
            raise FileFormatError(
                f"{os.fspath(path)} looks like a table, but no header says which column holds "
                f"the words: name it 'word' or '単語'. It starts with {filled[0]!r:.60}"
            )
        if not all(loose):
            return filled, [0] * len(filled)
    words, counts = [], []
    for number, line in enumerate(lines, 1):
        if counted := (_COUNTED if has_tabs else _LOOSELY_COUNTED).fullmatch(line):
            words.append(counted[1])
            counts.append(int(counted[2]))
        elif line:
            raise FileFormatError(
                f"{os.fspath(path)}, line {number}: where a file has tabs, each line must be a "
                f"word, a tab and a whole number; got {line!r:.60}"
            )
    return words, counts


def _lines(path: str | os.PathLike[str]) -> list[str]:
    """Return the lines of a text file, or the rows of a sheet with tabs between their cells."""
    with closing(Source(path)) as source:
        if input_format(source.name, source.start, has_columns=False) not in ("xlsx", "parquet"):
            return list(chain.from_iterable(source.line_batches(None)))
    table = read_table(path)
    return ["\t".join(map(cell_text, row)) for row in (table.header, *table)]


def _header_name(path: str | os.PathLike[str], lines: list[str]) -> str | None:
    """Return the name of the column of counts, or else of words, if the lines have a header."""
    is_table = format_by_name(os.fspath(path)) not in (None, "text")
    for place, line in enumerate(list(filter(str.strip, lines))[:SAMPLE_ROWS]):
        cells = re.split(r"[\t,;]", line.replace('"', ""))
        names = {fold(cell): cell for cell in cells}
        # A word such as 単語 is no header when it stands in a plain list, or beside its count.
        if (len(cells) > 1 or (is_table and not place)) and not any(map(str.isdecimal, names)):
            for known in (*_COUNT_NAMES, *_WORD_NAMES):
                if known in names:
                    return names[known]
    return None


def _read_word_table(path: str | os.PathLike[str], column: str) -> tuple[list[str], list[int]]:
    """Read words under a header, as `janlp frequencies` writes them."""
    table = read_table(path, columns=[column])
    rows = [[cell_text(cell).strip() for cell in row] for row in table]
    rows = list(filter(any, rows))
    counted = table.index(column) if fold(column) in _COUNT_NAMES else None
    named = [place for place, name in enumerate(table.header) if fold(name) in _WORD_NAMES]
    # Row numbers and ranks may stand before the words.
    places = named or [
        place
        for place in range(len(table.header))
        if place != counted and not all(row[place].isdecimal() for row in rows)
    ]
    if not places:
        return [], []
    rows = [row for row in rows if row[places[0]]]
    words = [row[places[0]] for row in rows]
    counts = ["0" if counted is None else row[counted] for row in rows]
    for word, count in zip(words, counts, strict=True):
        if not re.fullmatch(r"\d{1,18}", count):
            raise FileFormatError(
                f"{os.fspath(path)}: the count of {word!r:.40} must be a whole number; "
                f"got {count!r:.40}"
            )
    return words, list(map(int, counts))
