"""What a word sounds like by itself, worked out once for each entry."""

import re
from collections.abc import Callable

from janlp.data import word_lines
from janlp.document.classes import classifier
from janlp.document.grammar import grammar
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.text.characters import HIRAGANA, KANJI, KATAKANA
from janlp.text.kana import TO_KATAKANA

RULES = grammar("readings")
SET_READINGS = dict(word.split(":") for line in word_lines("readings") for word in line)
COMPOUND_READINGS = {word: sounds for word, *sounds in word_lines("compound_readings")}
LETTER_NAMES = dict(word.split(":") for line in word_lines("letter_names") for word in line)

_letter_of = classifier(RULES)
_needs_reading = re.compile(f"[{KANJI}A-Za-z0-9ヵヶ]").search
_is_japanese = re.compile(f"[{HIRAGANA}{KATAKANA}ー{KANJI}]").search
_is_capitals = re.compile("[A-Z]{1,2}").fullmatch
_SIGNS = (tags.SYMBOL, tags.PUNCTUATION)


class Word:
    """An entry with its `sound` in katakana, which is empty if it stays as written."""

    __slots__ = ("entry", "is_unsettled", "letter", "romaji", "ruby", "size", "sound", "surface")

    def __init__(self, entry: Entry, sound: str) -> None:
        self.entry, self.surface, self.sound = entry, entry.surface, sound
        self.size = len(entry.surface)
        self.letter = ord(_letter_of(entry))
        """Its class in the grammar."""
        self.is_unsettled = False
        """Whether the words around it may change its sound."""
        # These are filled in when they are first asked for.
        self.romaji = ""
        self.ruby: list[tuple[int, int, str]] | None = None


def made_word(surface: str, sound: str, kind: str = tags.NOUN, pos: tags.Tags = ()) -> Word:
    """Return a word that a rule has put together."""
    return Word(Entry(surface, surface, surface, sound, pos, kind, False), sound)


def own_sound(entry: Entry, guess: Callable[[str], str]) -> str:
    """Return an entry's sound out of context. `guess` reads kanji that the dictionary does not."""
    surface, said, kind = entry.surface, entry.reading, entry.kind
    if not _needs_reading(surface):
        if said and kind == tags.PROPER_NOUN and not surface.isalpha():  # モーニング・ムスメ
            return said
        return surface.translate(TO_KATAKANA) if _is_japanese(surface) else ""
    if said is None or kind in _SIGNS:
        return guess(surface) if _is_japanese(surface) else ""
    if surface[0] == "言" and kind == tags.VERB and said[0] == "ユ":
        return "イ" + said[1:]
    # A dictionary takes the G of 5G for grams. Real units are read with their number.
    if "助数詞可能" in entry.pos and _is_capitals(surface):
        return "".join(map(LETTER_NAMES.__getitem__, surface))
    return said
