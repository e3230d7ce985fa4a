"""Which part of a word's sound belongs to each run of its kanji.

>>> kanji_sounds("取り扱い", "トリアツカイ")
[(0, 1, 'と'), (2, 3, 'あつか')]
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from janlp.readings.spoken_numbers import say_number
from janlp.readings.words import LETTER_NAMES
from janlp.text.characters import KANJI
from janlp.text.kana import TO_HIRAGANA

Ruby = tuple[int, int, str]
"""A span of a word, and its sound in hiragana."""

# The ヶ of 霞ヶ関 and the ケ of 3ケ月 stand for a kanji.
_RUNS = re.compile(f"((?:[{KANJI}]|[ヶヵケ](?=[{KANJI}])(?<![ァ-ー].))+)")
_has_kanji = re.compile(f"[{KANJI}]").search
_FIGURES = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
# A dictionary's reading may have another of the kana that sound alike.
_ALIKE = str.maketrans("はをゐゑぢづへ", "わおいえじずえ")
_NEVER_FIRST = tuple("んーっゃゅょ")
_MOST_RUNS = 12


def kanji_sounds(surface: str, sound: str) -> list[Ruby]:
    """Return the runs of kanji, or the whole word if its other letters are not in its sound."""
    parts = _RUNS.split(surface)
    if len(parts) == 1 or not sound:
        return []
    kana = sound.translate(TO_HIRAGANA)
    if parts[1] != surface and len(parts) < 2 * _MOST_RUNS:
        for lengths in _alignments(parts, kana.translate(_ALIKE), 0):
            return list(_spans(parts, lengths, kana))
    return [] if _has_kanji(kana) else [(0, len(surface), kana)]


def _alignments(parts: list[str], kana: str, at: int) -> Iterator[list[int]]:
    """Yield how many of `kana` each part takes. The parts alternate, and open with no kanji."""
    for sound in _sounds(parts[0]):
        if not kana.startswith(sound, at):
            continue
        start = at + len(sound)
        if kana.startswith(_NEVER_FIRST, start) and len(parts) > 1:
            continue
        if len(parts) == 1:
            yield from [[len(sound)]] * (start == len(kana))
            continue
        # Kanji take few kana (好き嫌い), but one each if they can, and all before の (物の怪).
        ends, usual = range(start + 1, len(kana) + 1), len(parts[1]) - 1
        is_greedy = len(parts) == 3 or parts[2] == "の"
        for end in reversed(ends) if is_greedy else [*ends[usual:], *ends[:usual]]:
            for rest in _alignments(parts[2:], kana, end):
                yield [len(sound), end - start, *rest]


@lru_cache(maxsize=4096)
def _sounds(letters: str) -> list[str]:
    """Return what a run of kana, digits or Latin letters may sound like."""
    if _FIGURES.fullmatch(letters):
        said = say_number(letters)
        sounds = [said, said[:-1] + "ッ", "イッ" + said]
    else:
        said = "".join([LETTER_NAMES.get(each, each) for each in letters.upper()])
        sounds = (
            [said, re.sub("(?<=[エェケ])ー", "イ", said), said.replace("・", "")] if said else [""]
        )
    return [sound.translate(TO_HIRAGANA).translate(_ALIKE) for sound in dict.fromkeys(sounds)]


def _spans(parts: list[str], lengths: list[int], kana: str) -> Iterator[Ruby]:
    start = at = 0
    for index, (part, length) in enumerate(zip(parts, lengths, strict=True)):
        # A kanji that nothing can read is its own sound.
        if index % 2 and not _has_kanji(sound := kana[at : at + length]):
            yield start, start + len(part), sound
        start, at = start + len(part), at + length
