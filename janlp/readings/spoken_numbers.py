"""How numbers are said, alone and before a counter.

>>> say_number("3,600"), say_counted("3", COUNTERS["本"]), say_counted("20", COUNTERS["日"])
('サンゼンロッピャク', ('サン', 'ボン'), ('ハツカ',))
"""

import re
from functools import lru_cache
from typing import NamedTuple

from janlp.data import word_lines


def _table(entries: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in entries.split())


_DIGITS = "〇一二三四五六七八九"
_AS_KANJI = str.maketrans("0123456789", _DIGITS)
_GROUPS = ("", "万", "億", "兆", "京")
_SOUNDS = _table(
    "〇:ゼロ 一:イチ 二:ニ 三:サン 四:ヨン 五:ゴ 六:ロク 七:ナナ 八:ハチ 九:キュウ 十:ジュウ "
    "百:ヒャク 千:セン 万:マン 億:オク 兆:チョウ 京:ケイ 点:テン 何:ナン 数:スウ"
)
_FIGURES = r"(?:[0-9]{1,3}(?:,[0-9]{3}(?![0-9]))+|[0-9]+)(?:\.[0-9]+)*"
NUMBER = (
    rf"(?:{_FIGURES}|[{_DIGITS}十百千]|[何数](?![0-9]))"
    rf"(?:{_FIGURES}|[{_DIGITS}十百千万億兆]|(?<=[0-9])京)*"
)

# The small ヶ and the カ of カ月 stand for a kanji.
is_loanword = re.compile("[!-ÿμ]|[ァ-ヴ](?![一-鿿])").match
_NATIVE = _table("一:ヒト 二:フタ 三:ミッ 四:ヨッ 五:イツ 六:ムッ 七:ナナ 八:ヤッ 九:ココノ")
_DAYS = _table(
    "二:フツカ 三:ミッカ 四:ヨッカ 五:イツカ 六:ムイカ 七:ナノカ 八:ヨウカ 九:ココノカ "
    "十:トオカ 二十:ハツカ"
)
_K, _S_OR_T, _H, _P = "カキクケコ", "サシスセソタチツテト", "ハヒフヘホ", "パピプペポ"
_VOICED_AFTER_N = _table(
    "本:ボン 杯:バイ 匹:ビキ 票:ビョウ 軒:ゲン 足:ゾク 寸:ズン 尺:ジャク 百:ビャク 千:ゼン"
)
# Which last numerals are clipped to ッ before a loanword. Before most, only 十 is.
_CLIPPED_BY_LOANWORD = {
    "キロ": "六十百",
    "センチ": "一八十",
    "トン": "一八十",
    "パーセント": "一十百",
}


class Counter(NamedTuple):
    """What follows a number. words/counters.txt describes the fields."""

    written: str
    sounds: tuple[str, ...]
    last_digits: tuple[str, ...] = ()
    is_native: bool = False


COUNTERS = {
    written: Counter(
        written,
        tuple(field for field in fields if field[0] >= "ァ" and ":" not in field),
        tuple(field for field in fields if ":" in field),
        "native" in fields,
    )
    for written, *fields in word_lines("counters")
}


@lru_cache(maxsize=4096)
def say_number(number: str) -> str:
    """Return the reading of a match of `NUMBER`."""
    return _said(_in_kanji(number))


def say_digits(number: str) -> str:
    """Return the reading of a phone number's or a postal code's digits, one by one."""
    return _said(number.translate(_AS_KANJI))


def say_counted(number: str, counter: Counter) -> tuple[str, ...]:
    """Return the sounds of `number` and of `counter`, or one for both, as ハツカ is."""
    kanji, word, sound = _in_kanji(number), counter.written, counter.sounds[0]
    if word == "日" and kanji in _DAYS:
        return (_DAYS[kanji],)
    if word == "日" and kanji.endswith("十四"):
        return (_said(kanji[:-1]) + _DAYS["四"],)
    if word == "人" and kanji in ("一", "二"):
        return (_NATIVE[kanji] + "リ",)
    if (word == "つ" and kanji in _NATIVE) or (counter.is_native and kanji in ("一", "二")):
        return _NATIVE[kanji], sound
    for digit in counter.last_digits:
        if digit[0] == kanji[-1]:
            return _said(kanji[:-1]) + digit[2:], sound
    if counter.is_native or is_loanword(word):
        clipped = next((v for k, v in _CLIPPED_BY_LOANWORD.items() if sound.startswith(k)), "十")
        clips = kanji[-1] in clipped and sound[0] in _K + _S_OR_T + _P
        return _said(kanji)[:-1] + "ッ" if clips else _said(kanji), sound
    if (kanji[-1], word) == ("三", "階"):
        return _said(kanji), "ガイ"
    return _joined(_said(kanji), kanji[-1], word, sound)


def _joined(said: str, last: str, word: str, sound: str) -> tuple[str, str]:
    """Fit a number that ends in the numeral `last` to a word, as in イッ and ポン."""
    first = sound[0]
    hardened = _P[_H.index(first)] + sound[1:] if first in _H else sound
    if last in ("一六八十百" if first in _K + _H else "一八十" if first in _S_OR_T else ""):
        return said[:-1] + "ッ", hardened
    if said.endswith("ン"):
        if word in _VOICED_AFTER_N:
            return said, sound if last == "四" else _VOICED_AFTER_N[word]
        return said, hardened
    return said, sound


def _said(kanji: str) -> str:
    sounds = [""]
    for last, numeral in zip(f" {kanji}", kanji, strict=False):
        multiplies = numeral in "百千" and last in f"{_DIGITS}何"
        if multiplies or numeral in "兆京点":
            sounds[-1:] = _joined(sounds[-1], last, numeral, _SOUNDS[numeral])
        else:
            sounds.append(_SOUNDS[numeral])
    return "".join(sounds)


def _in_kanji(number: str) -> str:
    """Write a number as it is said: 1,200万 as 千二百万, and 二〇二四 as 二千二十四."""
    number = re.sub(
        f"[{_DIGITS}]{{3,}}|.〇", lambda run: "".join(map(_figure, run[0])), number.replace(",", "")
    )
    return re.sub(r"([0-9]+)((?:\.[0-9]+)*)", _figures_in_kanji, number)


def _figure(character: str) -> str:
    return str(_DIGITS.index(character)) if character in _DIGITS else character


def _figures_in_kanji(match: re.Match[str]) -> str:
    whole, fraction = match[1], match[2].replace(".", "点").translate(_AS_KANJI)
    if whole[0] == "0" or len(whole) > 4 * len(_GROUPS):
        return whole.translate(_AS_KANJI) + fraction
    kanji = ""
    for group, name in enumerate(_GROUPS):
        figures = f"{int(whole) // 10_000**group % 10_000:04}".translate(_AS_KANJI)
        parts = [
            unit if figure == "一" and unit else figure + unit
            for figure, unit in zip(figures, ("千", "百", "十", ""), strict=True)
            if figure != "〇"
        ]
        kanji = "".join(parts) + name * bool(parts) + kanji
    # 1000万 is イッセンマン.
    return (
        "一" * (kanji[0] == "千" and match.string.startswith(("万", "億"), match.end()))
        + kanji
        + fraction
    )
