"""From a word's spelling in kana to its pronunciation: long vowels, and the particles は and へ."""

import re
from functools import cache

from janlp.data import word_lines
from janlp.engines import tags
from janlp.readings.words import Word

_A, _U = "アカガサザタダナハバパマヤラワャァ", "ウクグスズツヅヌフブプムユルュ"
_E, _O = "エケゲセゼテデネヘベペメレェ", "オコゴソゾトドノホボポモヨロョォ"
# Hepburn keeps ii and ei.
LONG_VOWEL = re.compile(f"([{_A}](?=ア)|[{_U}](?=ウ)|[{_E}](?=エ)|[{_O}](?=[ウオ])).(?![ァィェォ])")
_PARTICLES = (tags.CASE_PARTICLE, tags.LINKING_PARTICLE, tags.FINAL_PARTICLE)
_PHRASES = (tags.ADVERB, tags.CONJUNCTION, tags.INTERJECTION, tags.AUXILIARY)
# These hold the particle は, which あはは does not.
_ends_in_wa = re.compile(".*[^あいうえおはわっ]は|.*るいは|或いは").fullmatch
_BREAK = "|"


def pronounced(word: Word) -> str:
    """Return a word's sound with ー for a long vowel, as in トーキョー but not in オモウ."""
    sound, surface, kind = word.sound, word.surface, word.entry.kind
    if sound[-1] == "ハ" and (kind in _PARTICLES or (kind in _PHRASES and _ends_in_wa(surface))):
        sound = sound[:-1] + "ワ"
    elif sound == "ヘ" and kind in _PARTICLES:
        return "エ"
    elif sound == "ウ" and kind == tags.AUXILIARY:  # IPADIC cuts 行こう into 行こ and う.
        return "ー"
    if not LONG_VOWEL.search(sound):
        return sound
    if kind == tags.VERB and sound[-1] == "ウ" and surface == word.entry.lemma:
        sound = sound[:-1] + _BREAK + "ウ"
    if surface == sound:  # The ウ of ソフトウエア is a w.
        sound = re.sub("(?=ウ[イエオ])", _BREAK, sound)
    breaks = _vowel_breaks()
    for kanji in surface[1:] or surface:
        for opening in breaks.get(kanji, ()):
            sound = with_break(surface, sound, kanji, opening)
    return LONG_VOWEL.sub(lambda pair: pair[1] + "ー", sound).replace(_BREAK, "")


def with_break(surface: str, sound: str, kanji: str, opening: str) -> str:
    """Keep the vowel that `kanji` opens with apart from the one before it, as in コ|ウリ for 小売.

    An `opening` of one kana counts only at the word's end.
    """
    at = sound.rfind(opening, 1)
    is_last = surface[-1] == kanji and at == len(sound) - 1
    return sound[:at] + _BREAK + sound[at:] if at > 0 and (is_last or len(opening) > 1) else sound


@cache
def _vowel_breaks() -> dict[str, list[str]]:
    return {kanji: openings for kanji, *openings in word_lines("vowel_breaks")}
