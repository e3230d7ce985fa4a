"""Texts with labelled opinions. scripts/training/samples/opinions/labelling.md has the formats."""

import re
from pathlib import Path
from typing import NamedTuple

LABELS = {"P": "positive", "N": "negative", "0": "neutral"}
KINDS = {"+": "praise", "-": "complaint", "!": "request"}
SAMPLES = Path(__file__).parents[1] / "scripts/training/samples/opinions"
HELD_OUT = (
    "banks",
    "clinics",
    "dvds",
    "fitness",
    "housing",
    "pets",
    "sandals",
    "cosmetics",
    "deliveries",
    "games",
    "kitchenware",
    "schools",
    "toys",
    "watches",
)
"""The trades that no model learns from."""
_OPINION = re.compile(r"([-+!])(\S+) ([^>]*)>(.+)")

Span = tuple[int, int]


class Opinion(NamedTuple):
    kind: str
    category: str
    predicate: Span
    targets: list[Span]


class Labelled(NamedTuple):
    text: str
    label: str
    opinions: list[Opinion] | None
    """None is "not labelled"."""
    weight: float = 1


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line[:2] != "# "]


def written(line: str) -> Labelled:
    """Read a line that quotes its words. Where one repeats, the order of the opinions tells."""
    text, label, *listed = line.split(" | ")
    opinions, done = [], 0
    for kind, category, targets, said in (_OPINION.fullmatch(each).groups() for each in listed):
        start = text.find(said, done) if said in text[done:] else text.rindex(said)
        done, spans = start + len(said), []
        for target in filter(None, targets.split("&")):
            at = text.rfind(target, 0, start) if target in text[:start] else text.index(target)
            spans.append((at, at + len(target)))
        opinions.append(Opinion(KINDS[kind], category, (start, done), spans))
    return Labelled(text, LABELS[label], opinions)


def samples(*, held_out: bool) -> list[Labelled]:
    paths = [path for path in sorted(SAMPLES.glob("*.txt")) if (path.stem in HELD_OUT) == held_out]
    return [written(line) for path in paths for line in _lines(path)]


def by_offsets(path: Path, texts: list[str]) -> list[Labelled]:
    """Read labels that point into `texts`."""
    found = []
    for row, label, *listed in (line.split("\t") for line in _lines(path)):
        opinions = []
        for kind, category, *offsets in map(str.split, listed):
            numbers = iter(map(int, offsets))
            predicate, *targets = zip(numbers, numbers, strict=True)
            opinions.append(Opinion(kind, category, predicate, targets))
        found.append(Labelled(texts[int(row)], label, opinions))
    return found
