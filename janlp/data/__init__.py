"""The grammars, word tables, report parts and licences that ship with janlp."""

from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parent


def word_lines(name: str) -> Iterator[list[str]]:
    """Yield the words on each line of a table in words/."""
    with (FOLDER / "words" / f"{name}.txt").open(encoding="utf-8") as lines:
        yield from (line.split() for line in lines if line[0] != "#")


def word_table(name: str) -> dict[str, str]:
    """Return the rest of each line of a table in words/, by the line's first word."""
    lines = (FOLDER / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if line[0] != "#")
