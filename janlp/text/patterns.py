"""Regular expressions that are compiled on first use, so that importing stays quick."""

import re
from functools import cache
from typing import Any

_POSSESSIVE_GROUP_END = r"(?<!\\)\)(?=(?:[*+?]|\{[\d,]+\})\+)"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(safe(pattern))


def safe(pattern: str) -> str:
    """Mend a pattern that may repeat a group possessively, as in `(?:ab)*+`."""
    # Early releases of Python 3.11, Debian 12's among them, go on from wherever such a group's
    # last try failed. A last alternative that fails at once puts the position back.
    return re.sub(_POSSESSIVE_GROUP_END, "|(?!))", pattern)


@cache
def compiled_with_properties(pattern: str) -> Any:
    """Compile a pattern that names Unicode properties, which `re` does not know."""
    import regex

    return regex.compile(pattern, regex.VERSION1)
