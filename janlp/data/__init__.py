"""The grammars, word tables, report parts and licences that ship with janlp."""

from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parent


def word_lines(name: str) -> Iterator[list[str]]:
    """Yield the words on each line of a table in words/."""
    with (FOLDER / "words" / f"{name}.txt").open(encoding="utf-8") as lines:
        yield from (line.split() for line in lines if line[0] != "#")
