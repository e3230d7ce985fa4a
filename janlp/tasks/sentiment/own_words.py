"""Reading the user's own words, from a mapping or a file."""

import math
import os
from collections.abc import Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from janlp.document.spellings import match_key
from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.files.header import fold
from janlp.files.word_lists import WORD_NAMES, ListKind, read_word_list
from janlp.terms.word_lists import MAX_WORD_LENGTH

OwnWords = Mapping[str, str | float] | str | os.PathLike[str]

_STRONGEST = 2
_NAMED: list[tuple[str, dict[str, float]]] = [
    ("positive pos p + ポジティブ ポジ 肯定 肯定的 好評 良い", {"value": 1}),
    ("negative neg n - ネガティブ ネガ 否定 否定的 不評 悪い", {"value": -1}),
    ("neutral ニュートラル 中立", {"value": 0}),
    ("more_is_better 多いほど良い", {"more": 1}),
    ("less_is_better 少ないほど良い", {"more": -1}),
]
_MEANINGS = {fold(name): meaning for names, meaning in _NAMED for name in names.split()}
_COLUMNS = "polarity label sentiment score value 極性 評価 感情 ラベル スコア 値 判定"
_KIND = ListKind(
    {"word": f"{WORD_NAMES} 表現 言葉", "polarity": _COLUMNS, "note": "note memo 備考 メモ"},
    marks=",;，、:： \u3000",
    telling="polarity 極性",
    detail=r"(?i)[-+−－＋]?[\d.．]+|"
    + "|".join(n.replace("+", r"\+") for ns, _ in _NAMED for n in ns.split()),
)


def load_words(words: OwnWords) -> dict[str, dict[str, float]]:
    """Return each word of a `words` argument with its meaning, as fields of `Lexeme`."""
    is_file = isinstance(words, str | os.PathLike)
    error = FileFormatError if is_file else ArgumentError
    meanings: dict[str, dict[str, float]] = {}
    by_key: dict[str, dict[str, float]] = {}
    for place, word, polarity in _rows(words):
        if not isinstance(word, str) or not 0 < len(word.strip()) <= MAX_WORD_LENGTH:
            raise error(f"{place}: a word has 1 to {MAX_WORD_LENGTH} characters; got {word!r:.60}")
        if (meaning := _meaning(polarity)) is None:
            raise error(
                f"{place}: {word!r} needs positive, negative, neutral, more_is_better, "
                f"less_is_better or a number from -{_STRONGEST} to {_STRONGEST}; "
                f"got {polarity!r:.60}"
            )
        if by_key.setdefault(match_key(word), meaning) != meaning:
            raise error(f"{place}: {word!r} is listed twice, with different polarities")
        meanings[word.strip()] = meaning
    return meanings


def _rows(words: OwnWords) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(words, Mapping):
        yield from (("words", word, polarity) for word, polarity in words.items())
        return
    if not isinstance(words, str | os.PathLike):
        raise ArgumentTypeError(
            f"words must be a mapping such as {{'沼る': 'positive'}} or a file; got {words!r:.60}"
        )
    if not Path(words).is_file():
        raise ArgumentError(
            f"words must be a mapping or a file; there is no file {os.fspath(words)!r}"
        )
    found = read_word_list(words, _KIND)
    word = (
        found.roles.index("word") if "word" in found.roles else int(found.roles[:1] == ["polarity"])
    )
    polarity = found.roles.index("polarity") if "polarity" in found.roles else word + 1
    for line, cells in found.rows:
        padded = cells + [""] * (max(word, polarity) + 1)
        yield f"{os.fspath(words)}, line {line}", padded[word], padded[polarity]


def _meaning(polarity: object) -> dict[str, float] | None:
    if isinstance(polarity, str):
        if named := _MEANINGS.get(fold(polarity)):
            return named
        try:
            polarity = float(fold(polarity).replace("−", "-"))
        except ValueError:
            return None
    if isinstance(polarity, bool) or not isinstance(polarity, Real):
        return None
    value = float(polarity)
    return {"value": value} if math.isfinite(value) and abs(value) <= _STRONGEST else None
