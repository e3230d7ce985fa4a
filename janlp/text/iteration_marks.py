"""Iteration marks, written as the characters that they repeat.

>>> spelled_out("こゝろ、いすゞ、会社々長、部分々々、しみ〴〵")
'こころ、いすず、会社社長、部分部分、しみじみ'
"""

from unicodedata import normalize

from janlp.text.characters import KANJI
from janlp.text.patterns import compiled

_KANJI = KANJI.removeprefix("々〆〇")
# Each follows what it can repeat. Before a bracket, ヽ is the arm of a face: ヽ(^o^)ノ.
_FITTING = (
    rf"(?:(?<=[{_KANJI}]{{2}})[々〻]{{2}}|(?<=[{_KANJI}])[々〻]|(?<=[ぁ-ゖ])[ゝゞ]"
    rf"|(?<=[ァ-ヺ])[ヽヾ](?![(（])|(?<=[ぁ-ゖァ-ヺ{_KANJI}]{{2}})[〳〴]〵)(?![\u3099-゜ﾞﾟ])"
)


def spelled_out(text: str) -> str:
    """Return `text` with one character for each of its own. A mark with nothing to repeat stays."""
    characters: list[str] = []
    for mark in compiled("[々〻ゝゞヽヾ〳〴]").finditer(text):
        characters, at = characters or list(text), mark.start()
        first = max(0, at - 2)
        if fit := compiled(_FITTING).match("".join(characters[first : at + 3]), at - first):
            size = len(fit[0])
            characters[at : at + size] = map(_repeated, characters[at - size : at], fit[0])
    return "".join(characters) or text


def _repeated(character: str, mark: str) -> str:
    """ゝ repeats a kana without its sound mark, and ゞ with one: づゝ is づつ, and たゞ is ただ."""
    if mark not in "ゝヽゞヾ〴":
        return character
    plain = normalize("NFD", character)[0]
    return plain if mark in "ゝヽ" else normalize("NFC", plain + "\u3099")[0]
