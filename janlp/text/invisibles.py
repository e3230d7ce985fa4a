"""Removing the characters that show nothing, except where they shape an emoji or a word."""

import re
from collections.abc import Iterator

from janlp.text.characters import EMOJI
from janlp.text.offsets import Edit, Rewrite, apply_edits
from janlp.text.patterns import compiled, compiled_with_properties

_SELECTORS = "\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef"
INVISIBLE = re.compile(
    f"[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff{_SELECTORS}"
    "\U000e0001\U000e0020-\U000e007f]"
)
_MAY_BE_NEEDED = "[\u200c\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]"
_SELECTOR = f"[{_SELECTORS}]"
# Persian and the scripts of India spell with the joiner and the non-joiner.
_NEEDED = rf"{EMOJI}|[\u0620-\u06ef\u0900-\u0dff][\u200c\u200d]"


def remove_invisibles(text: str) -> Rewrite:
    """Delete invisible characters. A variation selector merges into the character it selects."""
    return apply_edits(text, _edits(text)) if INVISIBLE.search(text) else Rewrite(text)


def _edits(text: str) -> Iterator[Edit]:
    needed: set[int] = set()
    if compiled(_MAY_BE_NEEDED).search(text):
        matches = compiled_with_properties(_NEEDED).finditer(text)
        needed = {at for match in matches for at in range(*match.span())}
    for match in INVISIBLE.finditer(text):
        at = match.start()
        if at in needed:
            continue
        base = text[at - 1 : at]
        if compiled(_SELECTOR).match(match[0]) and base.strip() and not INVISIBLE.match(base):
            yield at - 1, at + 1, base
        else:
            yield at, at + 1, ""
