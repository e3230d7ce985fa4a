"""A vocabulary as plain text: on each line a word, and perhaps a tab and its count."""

import os
import re

from janlp.errors import FileFormatError
from janlp.files import atomic_write, read_text

_COUNTED = re.compile(r"(.*)\t *([0-9]{1,18}) *")
_LOOSELY_COUNTED = re.compile(r"(.*[^ ,;])[,; ] *([0-9]{1,18}) *")


def write_word_list(path: str | os.PathLike[str], words: list[str], counts: list[int]) -> None:
    for word in words:
        if "\n" in word or "\r" in word:
            raise FileFormatError(f"{word!r:.40} holds a line break; save to a .json file")
    lines = (f"{word}\t{count}\n" for word, count in zip(words, counts, strict=True))
    with atomic_write(path) as file:
        file.write("".join(lines).encode())


def read_word_list(path: str | os.PathLike[str]) -> tuple[list[str], list[int]]:
    """Return the words and their counts, which are 0 where there is none."""
    text = read_text(path)
    if re.match(r'\s*\{\s*"', text):
        raise FileFormatError(f"{os.fspath(path)} holds JSON, so its name must end in .json")
    lines = re.split(r"\r\n?|\n", text)
    # Other tools put a comma or a space before the count, but so does "windows 10".
    is_loose = "\t" not in text and all(map(_LOOSELY_COUNTED.fullmatch, filter(str.strip, lines)))
    words, counts = [], []
    for number, line in enumerate(lines, 1):
        if counted := (_LOOSELY_COUNTED if is_loose else _COUNTED).fullmatch(line):
            words.append(counted[1])
            counts.append(int(counted[2]))
        elif "\t" in (word := line.strip()):
            raise FileFormatError(
                f"{os.fspath(path)}, line {number}: expected a word, or a word, a tab and a count; "
                f"got {line!r:.60}"
            )
        elif word:
            words.append(word)
            counts.append(0)
    return words, counts
