"""Checking a user's own patterns, allowed words and placeholders."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from janlp.cleaning.kinds import CUED_NAMES, PLACEHOLDERS
from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.text.inputs import as_text

_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}


def checked_patterns(patterns: object) -> dict[str, re.Pattern[str]]:
    checked = {}
    for label, pattern in _as_dict("patterns", patterns, "{'ORDER': 'A-[0-9]+'}").items():
        if not (isinstance(label, str) and re.fullmatch(r"\w{1,40}", label)):
            raise ArgumentError(f"a key of patterns must be one word, such as ORDER; got {label!r}")
        if label in PLACEHOLDERS or label == CUED_NAMES:
            raise ArgumentError(
                f"a key of patterns is a placeholder, such as {label.upper()}, not the kind {label}"
            )
        if not isinstance(getattr(pattern, "pattern", pattern), str):
            raise ArgumentTypeError(
                f"patterns[{label!r}] must be a regular expression, not {type(pattern).__name__}"
            )
        try:
            checked[label] = re.compile(pattern)
        except (re.error, TypeError, OverflowError) as error:
            raise ArgumentError(f"patterns[{label!r}] is no regular expression: {error}") from None
    return checked


def source(pattern: re.Pattern[str]) -> str:
    """Return a pattern as a string that has its flags, which is how it is saved."""
    try:
        inline = re.compile(pattern.pattern).flags
    except re.error:  # It needs its flags, as a verbose one's comment may.
        inline = 0
    flags = "".join(letter for flag, letter in _FLAGS.items() if pattern.flags & ~inline & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


def checked_allow(allow: object) -> list[str]:
    if allow is None:
        return []
    if isinstance(allow, str | bytes | Mapping) or not isinstance(allow, Iterable):
        raise ArgumentTypeError(f"allow must be a list of words, not {type(allow).__name__}")
    return [_word("each of allow", word) for word in allow]


def checked_placeholders(placeholders: object) -> dict[str, str]:
    checked = {}
    for kind, word in _as_dict("placeholders", placeholders, "{'urls': 'リンク'}").items():
        check_choice("a key of placeholders", kind, PLACEHOLDERS)
        checked[kind] = _word(f"placeholders[{kind!r}]", word)
    return checked


def _as_dict(name: str, value: object, example: str) -> Mapping[Any, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise ArgumentTypeError(f"{name} must be a dict such as {example}; got {value!r}")
    return value


def _word(name: str, word: object) -> str:
    if not isinstance(word, str) or not as_text(word).strip():
        raise ArgumentError(f"{name} must be a word; got {word!r}")
    return word
