"""A vocabulary as plain text: on each line a word, and perhaps a tab and its count."""

import os
import re

from janlp.errors import FileFormatError
from janlp.files import atomic_write, read_table, read_text
from janlp.files.header import fold

_COUNTED = re.compile(r"([^\t]+)\t *(\d{1,18})")
_LOOSELY_COUNTED = re.compile(r"(.*[^ ,;])[,; ] *(\d{1,18})")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"(?:[\t,;]"?(\d{1,18})"?)?')
_COUNT_NAMES = {"count", "counts", "freq", "frequency", "頻度", "回数", "出現回数"}


def write_word_list(path: str | os.PathLike[str], words: list[str], counts: list[int]) -> None:
    for word in words:
        if re.search(r"[\t\r\n]|^\s", word):
            raise FileFormatError(f"{word!r:.40} cannot stand on a line; save to a .json file")
    lines = (f"{word}\t{count}\n" for word, count in zip(words, counts, strict=True))
    with atomic_write(path) as file:
        file.write("".join(lines).encode())


def read_word_list(path: str | os.PathLike[str]) -> tuple[list[str], list[int]]:
    """Return the words and their counts, which are 0 where there is none."""
    text = read_text(path)
    if re.match(r'\s*\{\s*"', text):
        raise FileFormatError(f"{os.fspath(path)} holds JSON, so its name must end in .json")
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    filled = list(filter(None, lines))
    for name in re.split(r"[\t,;]", filled[0].replace('"', ""))[1:] if filled else ():
        if fold(name) in _COUNT_NAMES:
            return _read_count_table(path, name)
    if all(map(_QUOTED.fullmatch, filled)):
        quoted = [_QUOTED.findall(line)[0] for line in filled]
        return [word.replace('""', '"') for word, _ in quoted], [int(n or 0) for _, n in quoted]
    has_tabs = any("\t" in line for line in filled)
    # Other tools put a comma or a space before the count, but so does "windows 10".
    if not has_tabs and not all(map(_LOOSELY_COUNTED.fullmatch, filled)):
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


def _read_count_table(path: str | os.PathLike[str], column: str) -> tuple[list[str], list[int]]:
    """Read words under a header, as `janlp frequencies` writes them."""
    rows = list(read_table(path, columns=[column]).select(["#1", column]))
    for word, count in rows:
        if not re.fullmatch(r" *\d{1,18} *", count):
            raise FileFormatError(
                f"{os.fspath(path)}: the count of {word!r:.40} must be a whole number; "
                f"got {count!r:.40}"
            )
    return [word for word, _ in rows], [int(count) for _, count in rows]
