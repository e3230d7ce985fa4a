"""Part-of-speech filters: presets, UPOS tags and Japanese prefixes."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from janlp.engines import tags
from janlp.engines.tags import Tags, TagSet
from janlp.errors import ArgumentError, ArgumentTypeError, did_you_mean

_NOUNS = {tags.NOUN, tags.PROPER_NOUN}
PRESETS = {
    "nouns": _NOUNS,
    "content": _NOUNS | {tags.VERB, tags.ADJECTIVE, tags.ADJECTIVAL_NOUN, tags.ADVERB},
}
_NAMED = PRESETS | {
    upos: {kind for kind, tag in tags.UPOS.items() if tag == upos} for upos in tags.UPOS.values()
}
# Classes that only some dictionaries have a tag for. School grammar's also takes in 親切 and 健康.
_ALIASES = {
    "形状詞": ({tags.ADJECTIVAL_NOUN}, []),
    "形容動詞": (
        {tags.ADJECTIVAL_NOUN},
        ["名詞,普通名詞,形状詞可能", "名詞,普通名詞,サ変形状詞可能", "名詞,形容動詞語幹"],
    ),
    "代名詞": ({tags.PRONOUN}, []),
    "接頭辞": ({tags.PREFIX}, []),
    "接頭詞": ({tags.PREFIX}, []),
    "接尾辞": ({tags.NOUN_SUFFIX, tags.ADJECTIVAL_SUFFIX, tags.INFLECTING_SUFFIX}, []),
}
_EVERY_WORD = set(tags.UPOS) - {tags.PUNCTUATION}
_SEPARATOR = re.compile(r"\s*[,，、-]\s*")


class _Patterns(NamedTuple):
    kinds: set[str]
    prefixes: list[Tags]

    def match(self, kind: str, pos: Tags) -> bool:
        return kind in self.kinds or any(pos[: len(prefix)] == prefix for prefix in self.prefixes)


class PosFilter:
    """Keeps what matches `pos`, which by default is all but punctuation, less `exclude_pos`."""

    def __init__(self, pos: object, exclude_pos: object, tag_set: TagSet) -> None:
        self._keep = _Patterns(_EVERY_WORD, []) if pos is None else _compile("pos", pos, tag_set)
        self._exclude = _compile("exclude_pos", () if exclude_pos is None else exclude_pos, tag_set)
        self.keeps = cache(self._keeps)
        if not any(self._keep):
            raise ArgumentError("pos is empty and would keep nothing; pass None to keep every word")

    def _keeps(self, kind: str, pos: Tags) -> bool:
        return self._keep.match(kind, pos) and not self._exclude.match(kind, pos)


def _compile(argument: str, value: object, tag_set: TagSet) -> _Patterns:
    patterns = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
    compiled = _Patterns(set(), [])
    for pattern in patterns:
        if not isinstance(pattern, str):
            raise ArgumentTypeError(f"{argument} takes {_valid(tag_set)}; got {pattern!r}")
        prefix = tuple(tag for tag in _SEPARATOR.split(pattern.strip()) if tag != "*")
        if pattern in _NAMED:
            compiled.kinds.update(_NAMED[pattern])
        elif prefix and any(known[: len(prefix)] == prefix for known in tag_set.kinds):
            compiled.prefixes.append(prefix)
        elif alias := _ALIASES.get(pattern.strip()):
            compiled.kinds.update(alias[0])
            compiled.prefixes.extend(tuple(each.split(",")) for each in alias[1])
        else:
            raise ArgumentError(
                f"{argument}={pattern!r} matches nothing in {tag_set.name}'s tags."
                f"{_near(pattern, tag_set)} It takes {_valid(tag_set)}"
            )
    return compiled


def _near(pattern: str, tag_set: TagSet) -> str:
    prefixes = {",".join(known[:n]) for known in tag_set.kinds for n in range(1, len(known) + 1)}
    if pattern.upper() in _NAMED:
        return f" Did you mean {pattern.upper()!r}?"
    return did_you_mean(pattern.lower(), [*_NAMED, *sorted(prefixes)])


def _valid(tag_set: TagSet) -> str:
    upos = ", ".join(name for name in _NAMED if name not in PRESETS)
    japanese = ", ".join(dict.fromkeys(known[0] for known in tag_set.kinds))
    return (
        f"one or several of: a preset ({', '.join(PRESETS)}), a UPOS tag ({upos}), "
        f"or a prefix of the dictionary's tags such as '名詞,固有名詞' ({japanese})"
    )
