"""A finding is one piece of praise, one complaint or one request."""

from dataclasses import dataclass

from janlp.tasks.sentiment.passages import Passage
from janlp.tasks.sentiment.targets import NounSpan

LACK, SHORTFALL, FAVOUR, NOT_BAD = -0.8, -0.5, 0.4, 0.6
STRONG = 1.0
# Only these are quoted from the text. Any other word may stand for something that is masked.
_INFLECTING = "VAEYQZsrivpxtde!"


@dataclass(slots=True)
class Finding:
    """An opinion. It is the words from `first` up to `stop`, and `at` is the one that judges."""

    first: int
    at: int
    stop: int
    opinion: str
    value: float
    weight: float = 1
    target: NounSpan | None = None
    """What it is about, if that was needed to tell its value."""
    is_negated: bool = False
    is_request: bool = False
    is_aside: bool = False
    """Whether it is only supposed, or is part of a name: 自由席."""


def place_of(finding: Finding) -> int:
    return finding.at


def wording(passage: Passage, first: int, last: int) -> str:
    """Return some words as they are written, and the last in its dictionary form."""
    words = passage.words
    written = [
        passage.text[passage.starts[at] : passage.ends[at]]
        if passage.roles[at] in _INFLECTING
        else words[at].name
        for at in range(first, last)
    ]
    return "".join(written) + words[last].name
