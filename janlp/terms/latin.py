"""Joining Latin names such as Wi-Fi and PS4, which the engines cut up."""

import re

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable
from janlp.terms.merging import RunJoiner, merged

_LETTER, _DIGIT, _LINKS = "A-Za-zＡ-Ｚａ-ｚ", "0-9０-９", "-‐－.&＆"
_LONGEST_NAME = 40
_KINDS = tags.NOUN + tags.PROPER_NOUN + tags.ADJECTIVAL_NOUN
_PART = rf"[{_LETTER}{_DIGIT}]+(?:[{_LINKS}][{_LETTER}{_DIGIT}]+)*"
# A word's role is the name of its group: d digits, L Latin (Wi, MP3), k a link,
# x Latin at both ends (GE製CF), b at its beginning (Fiルーター), e at its end (新型PS).
_SHAPE = re.compile(
    rf"(?P<d>[{_DIGIT}]+(?:\.[{_DIGIT}]+)*$)|(?P<L>{_PART}$)|(?P<k>[{_LINKS}]$)"
    rf"|[{_LETTER}{_DIGIT}](?:(?P<x>.*+(?<=[{_LETTER}]))|(?P<b>))|(?P<e>.*+(?<=[{_LETTER}]))"
)
_NAME = re.compile(rb"[Lxe](?=k?[Ldxb])((?:k?[Ldx])*(?:k?b)?)")


def latin_joiner(table: EntryTable) -> RunJoiner:
    return RunJoiner(table, _role, _NAME, _latin_name)


def _role(entry: Entry) -> str:
    shape = _SHAPE.match(entry.surface)
    return (shape and shape.lastgroup) or "."


def _latin_name(table: EntryTable, parts: list[Entry]) -> Entry | None:
    if sum([len(part.surface) for part in parts]) > _LONGEST_NAME:
        return None
    kinds = [part.kind for part in parts if part.kind in _KINDS]
    if parts[-1].kind == tags.NUMERAL:  # the 1.20 of v1.20 is not the number 1.2
        parts[-1] = parts[-1]._replace(lemma=parts[-1].surface)
    return merged(table, parts, kinds[-1] if kinds else tags.NOUN)
