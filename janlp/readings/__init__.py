"""How a text is said: in katakana, as furigana and in romaji, all from one reader."""

from janlp.readings.katakana import reading
from janlp.readings.latin import romaji
from janlp.readings.ruby import furigana

__all__ = ["furigana", "reading", "romaji"]
