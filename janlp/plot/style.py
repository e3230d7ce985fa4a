"""The colours and wording that the plots and the report share."""

import json
import re
from functools import cache
from importlib.resources import files
from unicodedata import east_asian_width

from janlp.errors import check_choice
from janlp.terms.marks import unmarked
from janlp.text.excerpts import without_middle

LANGUAGES = ("ja", "en")
INK, FAINT = "#1c2430", "#aab2bd"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_COLOURS = (
    *("#2a72c8", "#e07b1a", "#1f9d6b", "#d1495b", "#8557c9", "#12a0b5"),
    *("#b59410", "#d158a7", "#6a9a23", "#96603c", "#4a55a2", "#6b7785"),
)


def colour(number: int, tint: float = 0) -> str:
    """Return the colour of a group or community, mixed with that much white.

    >>> colour(0), colour(0, tint=1)
    ('#2a72c8', '#ffffff')
    """
    channels = bytes.fromhex(_COLOURS[number % len(_COLOURS)][1:])
    return "#" + bytes(round(value + (255 - value) * tint) for value in channels).hex()


def asset(name: str) -> str:
    return files("janlp").joinpath("data", "report", name).read_text(encoding="utf-8")


def wording(language: str) -> dict[str, str]:
    """Return every fixed phrase, by its key."""
    check_choice("language", language, LANGUAGES)
    return {key: versions[language] for key, versions in _phrases().items()}


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return json.loads(asset("wording.json"))


def term_label(term: object, words: dict[str, str], ems: float = float("inf")) -> str:
    """Return a term as readers see it: with its negation spelled out, and cut to a width.

    >>> term_label("美味しい_NEG", wording("ja")), term_label("顧客満足度調査", wording("ja"), 5)
    ('美味しい（否定）', '顧客…調査')
    """
    text = str(term)
    word, is_negated = unmarked(text)
    return one_line(word, ems) + words["negated"] * is_negated


def one_line(value: object, ems: float = float("inf")) -> str:
    """Return a value as printable text, without its middle if it is wider than `ems` kanji."""
    text = " ".join(_UNPRINTABLE.sub(" ", str(value)).split())
    if len(text) <= ems:  # no character is wider than a kanji
        return text
    lengths = range(min(len(text), int(3 * ems)), 0, -1)
    shorter = (without_middle(text, length) for length in lengths)
    return next((each for each in shorter if width_in_ems(each) <= ems), "…")


def width_in_ems(text: str) -> float:
    """Estimate the width of a text in any sans-serif font."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if east_asian_width(character) in "WF" or character in "MWmw@%…":
        return 1.0
    if character in " fijlrtI.,:;!'|()":
        return 0.34
    return 0.68 if character.isupper() else 0.58


def percent(share: float) -> str:
    """Write a share so that a few does not read as none, nor most as all.

    >>> [percent(share) for share in (0, 0.0001, 0.034, 0.5, 0.999, 1)]
    ['0%', '<0.1%', '3.4%', '50%', '>99%', '100%']
    """
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.99 < share < 1:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"
