"""Sudachi's synonym source, as Works Applications publishes it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from janlp.document.spellings import match_key
from janlp.errors import FileFormatError
from janlp.files.word_lists import Rows

ALWAYS, ONE_WAY, NEVER = range(3)
"""Whether a word stands for its group. One that is too ambiguous may only be stood for."""

_NUMBERS, _WORD = 7, 8
_IS_NUMBER = re.compile(r"(?:\d[\d/.Ee+]*)?").fullmatch
# Group, noun or predicate, expand, lexemes, form, abbreviation, spelling. Only the first is needed.
_ARE_FIELDS = re.compile(r"\d+,[12]?,[012]?,[\d/]*,\d?,\d?,\d?").fullmatch
_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})")


class Synonym(NamedTuple):
    word: str
    group: int
    expand: int
    lexemes: list[int]
    """A lexeme is one word of the group, with its other forms, abbreviations and spellings."""
    form: int
    abbreviation: int
    spelling: int


def is_sudachi(rows: Rows) -> bool:
    """Tell by the first rows, which may follow a title or a header.

    No list of words opens a line with so many numbers, so a damaged file is not taken for one.
    """
    return any(
        any(cells[_NUMBERS:]) and any(cells[:_NUMBERS]) and all(map(_IS_NUMBER, cells[:_NUMBERS]))
        for _, cells in rows[:10]
    )


def _is_synonym(cells: list[str]) -> bool:
    return bool(len(cells) > _WORD and cells[_WORD] and _ARE_FIELDS(",".join(cells[:_NUMBERS])))


def read_synonyms(rows: Rows, name: str) -> Iterator[Synonym]:
    """Yield the words of the file `name`, but for those that it keeps only as deleted."""
    has_begun = False
    for line, cells in rows:
        # pandas writes 1.0 in a column that has empty cells, as the lines between groups are.
        cells[:_NUMBERS] = [cell.removesuffix(".0") for cell in cells[:_NUMBERS]]
        if not _is_synonym(cells):
            if has_begun or is_sudachi([(line, cells)]) or cells[0].isdecimal():
                raise FileFormatError(
                    f"{name}, line {line}: a line of Sudachi's synonyms has seven numbers, "
                    "a subject and a word, as in 000001,1,0,1,0,0,0,(),曖昧,,"
                )
            continue
        has_begun = True
        group, _, expand, lexemes, form, short, spelling, _, word, *_ = cells
        if "\\" in word:
            word = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), word)
        if (expands := int(expand or 0)) != NEVER:
            numbers = [int(each or 1) for each in lexemes.split("/")]
            flags = int(form or 0), int(short or 0), int(spelling or 0)
            yield Synonym(word, int(group), expands, numbers, *flags)


def synonym_groups(synonyms: Iterable[Synonym]) -> dict[str, list[str]]:
    """Return {representative: its other words}, with each word in one place.

    A word that may stand for several representatives stays as it is, since nothing tells which
    one a text means.
    """
    groups: dict[int, list[Synonym]] = {}
    for synonym in synonyms:
        groups.setdefault(synonym.group, []).append(synonym)
    heads: dict[str, str] = {}
    members: dict[str, tuple[str, set[str]]] = {}
    for group in groups.values():
        head = min(group, key=_unusualness).word
        head = heads.setdefault(match_key(head), head)
        for each in group:
            if each.expand == ALWAYS:
                members.setdefault(match_key(each.word), (each.word, set()))[1].add(head)
    listed: dict[str, list[str]] = {}
    for key, (word, own) in members.items():
        if key not in heads and len(own) == 1:
            listed.setdefault(own.pop(), []).append(word)
    return listed


def _unusualness(each: Synonym) -> tuple[int, ...]:
    return each.lexemes[0], each.form, each.abbreviation, each.spelling
