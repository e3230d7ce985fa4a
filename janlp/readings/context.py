"""Sounds that depend on several words: set readings, numbers with their counters, and 何 or 方."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from janlp.engines import tags
from janlp.readings.spoken_numbers import (
    COUNTERS,
    NUMBER,
    Counter,
    is_loanword,
    say_counted,
    say_digits,
    say_number,
)
from janlp.readings.words import COMPOUND_READINGS, RULES, SET_READINGS, Word, made_word
from janlp.text.characters import KANJI

_OPENINGS = {word[:size] for word in SET_READINGS for size in range(1, len(word) + 1)}
_NUMERALS = frozenset("0123456789〇一二三四五六七八九十百千何数")

_Said = tuple[Sequence[Word], int]
"""Words, and the index of the word after those that they replace."""


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_SET_READING = re.compile(_any_of(SET_READINGS))
_SOUNDS = dict(pair.split(":") for pair in RULES.SOUNDS_OF_GROUPS)
_NUMBER = re.compile(NUMBER)
_COUNTER = re.compile(_any_of(word for word in COUNTERS if word[0] > "あ"))
_UNIT = re.compile(
    f" ?({_any_of(word for word in COUNTERS if word[0] < 'あ')})(?!(?<=[A-Za-z])[A-Za-z])"
)
_opens_in_kanji = re.compile(f"[{KANJI}]").match
_ends_in_letter = re.compile("[A-Za-wyz]").fullmatch  # but for the x of 3x5cm
_BU, _BUN = Counter("分", ("ブ",), ("七:シチ", "九:ク")), Counter("分", ("ブン",))
_REACH = 3  # the most words on either side that a rule reads
_UNCHANGED = "-"
_UNIT_TAGS = ("unit",)
_HOURS = Counter("時", ("ジ",), ("四:ヨ", "九:ク"))
_word = lru_cache(maxsize=4096)(made_word)


def needs_context(word: Word) -> bool:
    """Tell whether a rule may apply from this word on."""
    surface = word.surface
    is_listed = surface in _OPENINGS or surface in COMPOUND_READINGS
    return is_listed or surface[0] in _NUMERALS or word.letter in RULES.DEPENDS_ON_NEIGHBOURS


class Context:
    """One text's words. Rules read its characters, since each dictionary cuts them otherwise."""

    def __init__(self, words: list[Word], user_words: Collection[str]) -> None:
        self._words, self._user_words = words, user_words
        self._text = "".join([word.surface for word in words])
        self._starts = list(accumulate([word.size for word in words], initial=0))

    def settled(self, places: Iterable[int]) -> list[Word]:
        """Return all the words, with the rules applied at each of `places`."""
        words, said, done = self._words, [], 0
        for at in places:
            is_open = at >= done and words[at].surface not in self._user_words
            if is_open and (found := self._set_reading(at) or self._number(at) or self._choice(at)):
                said += words[done:at]
                said += found[0]
                done = found[1]
        return said + words[done:] if done else words

    def _word_at(self, position: int) -> int:
        """Return the index of the word that starts at `position`, or 0 if none does."""
        at = bisect_left(self._starts, position)
        return at if self._starts[at] == position else 0

    def _set_reading(self, at: int) -> _Said | None:
        match = _SET_READING.match(self._text, self._starts[at])
        if match and (stop := self._word_at(match.end())):
            return [_word(match[0], SET_READINGS[match[0]])], stop
        return None

    def _choice(self, at: int) -> _Said | None:
        word = self._words[at]
        around = bytes([each.letter for each in self._words[max(0, at - _REACH) : at + _REACH]])
        place, sound = min(at, _REACH), _UNCHANGED
        if match := RULES.read_by_neighbours.match(around, place):
            sound = _SOUNDS[match.lastgroup]
        elif word.surface in COMPOUND_READINGS:
            alone, in_compound = COMPOUND_READINGS[word.surface]
            if RULES.in_compound.match(around, place):
                sound = in_compound
            elif RULES.stands_alone.match(around, place):
                sound = alone
        if sound in (_UNCHANGED, word.sound):
            return None
        return [_word(word.surface, sound, word.entry.kind)], at + 1

    def _number(self, at: int) -> _Said | None:
        text, start, word = self._text, self._starts[at], self._words[at]
        if not (number := _NUMBER.match(text, start)):
            return None
        if (code := RULES.digit_by_digit.match(text, start)) and (
            stop := self._word_at(code.end())
        ):
            return [made_word(code[0], "-".join(map(say_digits, re.split("[-ー]", code[0]))))], stop
        if RULES.no_amount.match(text, start):
            stop = RULES.enough.match(text, start) and self._word_at(start + 2)
            return ([_word("十分", "ジュウブン")], stop) if stop else None
        if (day := RULES.first_of_month.match(text, start)) and (stop := self._word_at(day.end())):
            return [_word(day[0], "ツイタチ")], stop
        if _is_a_word(word, len(number[0])):
            return None
        if counted := self._with_unit(number) or self._with_counter(number):
            return counted
        if (stop := self._word_at(number.end())) and number[0] not in ("何", "数"):
            return [_word(number[0], say_number(number[0]), tags.NUMERAL)], stop
        return None

    def _with_unit(self, number: re.Match[str]) -> _Said | None:
        text, start = self._text, number.start()
        unit = _UNIT.match(text, number.end())
        if not unit or _ends_in_letter(text[start - 1 : start]):
            return None
        if not (stop := self._word_at(unit.end())):
            return None
        if unit[0] == unit[1]:
            return _counted(number[0], COUNTERS[unit[1]]), stop
        alone = _word(number[0], say_number(number[0]), tags.NUMERAL)
        sound = COUNTERS[unit[1]].sounds[0]
        return [
            alone,
            _word(" ", "", tags.SPACE),
            _word(unit[1], sound, tags.NOUN, _UNIT_TAGS),
        ], stop

    def _with_counter(self, number: re.Match[str]) -> _Said | None:
        match = _COUNTER.match(self._text, number.end())
        if match and (stop := self._word_at(match.end())):
            return _counted(number[0], self._counter(match)), stop
        following = self._word_at(number.end())
        if not 0 < following < len(self._words):
            return None
        word = self._words[following]
        # A word that starts with a counter: 日間, 階建て.
        if match and word.size > len(match[0]):
            for sound in filter(word.sound.startswith, COUNTERS[match[0]].sounds):
                rest = word.surface[len(match[0]) :], word.sound[len(sound) :], tags.NOUN_SUFFIX
                return [*_counted(number[0], self._counter(match)), _word(*rest)], following + 1
        is_counter = any("助数詞" in level for level in word.entry.pos)
        if is_counter and word.entry.reading and word.sound and not word.surface.isascii():
            return _counted(number[0], Counter(word.surface, (word.sound,))), following + 1
        return None

    def _counter(self, match: re.Match[str]) -> Counter:
        text, start = self._text, match.start()
        if match[0] == "分" and RULES.fraction.match(text, start):
            return _BUN
        if match[0] == "分" and RULES.tenths.match(text, start):
            return _BU
        return _HOURS if text.startswith("時間", start) else COUNTERS[match[0]]


def _is_a_word(word: Word, digits: int) -> bool:
    """Tell 一望 and 九州 from an amount such as 一回, which a dictionary may read as イチカイ."""
    entry = word.entry
    is_amount = _COUNTER.fullmatch(word.surface, digits) and (
        entry.kind != tags.PROPER_NOUN or word.surface[0] == "数"
    )
    is_longer = word.size > 1 and entry.kind != tags.NUMERAL and _opens_in_kanji(word.surface)
    return bool(entry.reading and is_longer and not is_amount)


@lru_cache(maxsize=4096)
def _counted(number: str, counter: Counter) -> tuple[Word, ...]:
    # In a date, 04月 is 4月.
    *sounds, last = say_counted(re.sub("^0(?=[0-9]$)", "", number), counter)
    if not sounds:
        return (made_word(number + counter.written, last),)
    is_unit = is_loanword(counter.written)
    kind = tags.NOUN if is_unit and not sounds[0].endswith("ッ") else tags.NOUN_SUFFIX
    after = _word(counter.written, last, kind, _UNIT_TAGS if is_unit else ())
    return made_word(number, sounds[0], tags.NUMERAL), after
