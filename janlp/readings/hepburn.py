"""Kana in Hepburn's letters. Each word is spelled alone, and then what spans words is finished.

>>> finished(spelled("マッチャ") + spelled("キン") + spelled("ヨー"))
"matchakin'yō"
"""

import re

_ROWS = (
    ":アイウエオ k:カキクケコ s:サシスセソ t:タチツテト n:ナニヌネノ h:ハヒフヘホ "
    "m:マミムメモ y:ヤ-ユ-ヨ r:ラリルレロ w:ワ g:ガギグゲゴ z:ザジズゼゾ d:ダヂヅデド "
    "b:バビブベボ p:パピプペポ v:ヷヸヴヹヺ :ァィゥェォ y:ャ-ュ-ョ w:ヮ k:ヵ--ヶ"
)
_IRREGULAR = "シ:shi チ:chi ツ:tsu フ:fu ジ:ji ヂ:ji ヅ:zu ヰ:i ヱ:e ヲ:o"
_KANA = {
    kana: consonant + vowel
    for consonant, row in (row.split(":") for row in _ROWS.split())
    for kana, vowel in zip(row, "aiueo", strict=False)
    if kana != "-"
} | dict(pair.split(":") for pair in _IRREGULAR.split())
# What a kana's consonant is before a small vowel, in the sounds of other languages.
_FOREIGN = "イ:y ウ:w ク:kw グ:gw シ:sh ジ:j ス:s ズ:z チ:ch ツ:ts テ:t デ:d ト:t ド:d フ:f ヴ:v"
_BEFORE_VOWEL = dict(pair.split(":") for pair in _FOREIGN.split())
_SIGNS = {"、": ",", "。": ".", "…": "...", "‥": "..", "―": "-"} | dict(
    zip("「」『』“”‘’【】〔〕〈〉《》", '""""""\'\'[][]<><>', strict=True)
)
_LONG = {f"{plain}ー": long for plain, long in zip("aiueo", "āīūēō", strict=True)}


def _with_small(kana: str, small: str) -> str:
    first, second = _KANA[kana], _KANA[small]
    if small in "ャュョ":
        return first[:-1] + second.removeprefix("y" * first.endswith(("shi", "chi", "ji")))
    if first[-1] == second:  # まぁ, ねぇ
        return first + "ー"
    return _BEFORE_VOWEL.get(kana, first) + second


_SYLLABLES = {
    kana + small: _with_small(kana, small) for kana in _KANA for small in "ァィゥェォャュョ"
}
_SYLLABLES |= _KANA | _SIGNS
_split = re.compile("(?s)[^ンッー][ァィゥェォャュョ](?<=[ァ-ヺ].)|.").findall
_ACROSS_WORDS = re.compile(
    "[ッン・](?:(?<=ン)(?=[aiueoy])|(?<=ッ)ッ*([b-df-hj-np-tv-z])?|(?<=・)・*)"
)


def spelled(sound: str) -> str:
    """Return katakana in letters, but for ッ, ン and ー, which depend on their neighbours."""
    return "".join([_SYLLABLES.get(each, each) for each in _split(sound)])


def finished(text: str) -> str:
    """Write what `spelled` has left."""
    text = _ACROSS_WORDS.sub(_across, text).replace("ン", "n")
    if "ー" in text:
        for marked, long in _LONG.items():
            text = text.replace(marked, long)
        text = text.replace("ー", "")
    return text


def _across(match: re.Match[str]) -> str:
    if match[0] == "ン":
        return "n'"
    if match[0][0] == "・":
        is_bullet = not match.string[match.start() - 1 : match.start()].strip()
        return "..." if len(match[0]) > 1 else "- " if is_bullet else " "
    consonant = match[1] or ""
    return "tc" if consonant == "c" else consonant * 2
