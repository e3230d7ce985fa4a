"""The reading of a whole text.

>>> reading("お母さんは鉛筆を3本買った。")
'オカアサンハエンピツヲサンボンカッタ。'
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate

from janlp.errors import ArgumentTypeError
from janlp.text.characters import KANJI, KATAKANA
from janlp.text.composing import with_usual_kana
from janlp.text.inputs import as_text
from janlp.text.kana import to_katakana
from janlp.text.spoken_numbers import COUNTERS, NUMBER, say_counted, say_digits, say_number
from janlp.tokenizer import Token, Tokenizer

# Words that a dictionary cuts up, or gives a rarer reading than the everyday one.
_SET_WORD_LIST = (
    "私:ワタシ 私達:ワタシタチ 私たち:ワタシタチ 日本:ニホン 日本人:ニホンジン 日本語:ニホンゴ "
    "外国人:ガイコクジン 母さん:カアサン 父さん:トウサン 兄さん:ニイサン 姉さん:ネエサン "
    "母ちゃん:カアチャン 父ちゃん:トウチャン 兄ちゃん:ニイチャン 姉ちゃん:ネエチャン "
    "母様:カアサマ 父様:トウサマ 二十歳:ハタチ 一日中:イチニチジュウ 1日中:イチニチジュウ "
    "一年中:イチネンジュウ 1年中:イチネンジュウ 一晩中:ヒトバンジュウ 世界中:セカイジュウ "
    "日本中:ニホンジュウ 一人前:イチニンマエ 1人前:イチニンマエ 二人前:ニニンマエ "
    "2人前:ニニンマエ 何時:ナンジ 何人:ナンニン 〇〇:マルマル 日本一:ニホンイチ 七五三:シチゴサン "
    "上品:ジョウヒン 一昨日:オトトイ 祖母さん:バアサン 祖父さん:ジイサン 研究所:ケンキュウジョ "
    "0時:レイジ"
)
_SET_WORDS = dict(entry.split(":") for entry in _SET_WORD_LIST.split())
_SET_WORD = re.compile("|".join(sorted(_SET_WORDS, key=len, reverse=True)))
_NUMBER = re.compile(NUMBER)
_COUNTER = re.compile("|".join(sorted(COUNTERS, key=len, reverse=True)))
_PHONE_OR_POSTAL_CODE = re.compile(
    r"(?:0[0-9]{1,4}[-ー][0-9]{1,4}|[0-9]{3})[-ー][0-9]{3,4}(?![0-9])"
)
_NEEDS_READING = re.compile(f"[{KANJI}A-Za-z0-9ヵヶ]")
_KANJI = re.compile(f"[{KANJI}]")
_LOANWORD = re.compile(f"[{KATAKANA}A-Za-z%]")
# These only look like a number and a counter.
_NO_AMOUNT = re.compile(
    "千歳|百足|一足[先早]|(?<![時約歩])十分"
    "(?![間後前弱強]|[ほ程くぐ]|以[内上]|[おご]き|か[かけ]|で[^すしはあ]|の[0-9一])"
)
_PERSON_BEFORE = re.compile(
    "(?:[員者店宿寺館係]|スタッフ|地元|一般|受付|年配|外国|海外|ホテル|フロント|ガイド)の\\Z"
)

_Said = tuple[str, int]
"""A reading, and the index of the token after those that it covers."""


def reading(text: str, *, tokenizer: Tokenizer | None = None) -> str:
    """Return a text in katakana, with its numbers and counters as they are said.

    Particles keep their spelling (は is ハ). Punctuation, white space and words that no
    dictionary can read stay as written.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.
    tokenizer : Tokenizer, optional
        The default is Sudachi in mode C, which reads long words best. Pass
        ``Tokenizer("sudachi", user_words=...)`` to give readings of your own.

    Examples
    --------
    >>> reading("4月1日に外国人が10人来た")
    'シガツツイタチニガイコクジンガジュウニンキタ'
    """
    if not isinstance(tokenizer, Tokenizer | None):
        raise ArgumentTypeError(f"tokenizer must be a Tokenizer or None; got {tokenizer!r}")
    text = with_usual_kana(as_text(text)).text
    return "".join(_Reader(text, tokenizer or _sudachi()).pieces())


@cache
def _sudachi() -> Tokenizer:
    return Tokenizer("sudachi")


class _Reader:
    """Reads tokens one by one, except where a set word or a number spans several."""

    def __init__(self, text: str, tokenizer: Tokenizer) -> None:
        self._source, self._tokenizer = text, tokenizer
        self._tokens = tokens = tokenizer.tokenize(text)
        ends = [0, *(token.end for token in tokens)]
        self._gaps = [text[end : token.start] for end, token in zip(ends, tokens, strict=False)]
        self._gaps.append(text[ends[-1] :])
        # Rules look at the words in their usual width, each followed by its white space.
        self._words = [_usual_width(token.surface) for token in tokens]
        parts = [word + gap for word, gap in zip(self._words, self._gaps[1:], strict=True)]
        self._text = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]
        self._after = {self._starts[i] + len(word): i + 1 for i, word in enumerate(self._words)}

    def pieces(self) -> Iterator[str]:
        index = 0
        while index < len(self._tokens):
            yield self._gaps[index]
            said, index = self._set_word(index) or self._number(index) or self._word(index)
            yield said
        yield self._gaps[-1]

    def _set_word(self, index: int) -> _Said | None:
        match = _SET_WORD.match(self._text, self._starts[index])
        if match and match.end() in self._after and not self._is_listed(index):
            return _SET_WORDS[match[0]], self._after[match.end()]
        return None

    def _is_listed(self, index: int) -> bool:
        return self._tokens[index].surface in self._user_words

    @cached_property
    def _user_words(self) -> set[str]:
        return set(self._tokenizer._listed_words())

    def _number(self, index: int) -> _Said | None:
        start = self._starts[index]
        if (code := _PHONE_OR_POSTAL_CODE.match(self._text, start)) and code.end() in self._after:
            return "-".join(map(say_digits, re.split("[-ー]", code[0]))), self._after[code.end()]
        if not (match := _NUMBER.match(self._text, start)):
            return None
        token, word = self._tokens[index], self._words[index]
        if _NO_AMOUNT.match(self._text, start):
            is_enough = match[0] == "十" and start + 2 in self._after
            return ("ジュウブン", self._after[start + 2]) if is_enough else None
        # 一望 and 九州 are words of their own, but a dictionary may read 一回 as イチカイ.
        is_amount = _COUNTER.fullmatch(word, len(match[0])) and (
            token.upos != "PROPN" or word[0] == "数"
        )
        is_word = len(word) > 1 and token.upos != "NUM" and _KANJI.match(word) and not is_amount
        if token.reading and (is_word or self._is_listed(index)):
            return None
        if counted := self._counted(match):
            return counted
        if match.end() not in self._after or match[0] in ("何", "数"):
            return None
        return say_number(match[0]), self._after[match.end()]

    def _counted(self, number: re.Match[str]) -> _Said | None:
        """Read a number together with its counter, if one follows."""
        end, following = number.end(), self._after.get(number.end())
        counter = _COUNTER.match(self._text, end)
        if counter and counter.end() in self._after:
            return self._with_counter(number, counter[0]), self._after[counter.end()]
        if following is None or following == len(self._tokens) or self._gaps[following]:
            return None
        token, word = self._tokens[following], self._words[following]
        sound = self._word(following)[0]
        # A word that starts with a counter: 日間, 階建て.
        if counter and len(word) > len(counter[0]):
            for start in filter(sound.startswith, COUNTERS[counter[0]]):
                return self._with_counter(number, counter[0]) + sound[len(start) :], following + 1
        if any("助数詞" in level for level in token.pos) and token.reading:
            loanword = _LOANWORD.match(word) is not None
            return say_counted(number[0], word, sound, loanword=loanword), following + 1
        return None

    def _with_counter(self, number: re.Match[str], counter: str) -> str:
        start, end = number.start(), number.end() + len(counter)
        before, after = self._text[max(0, start - 2) : start], self._text[end : end + 2]
        is_date = re.fullmatch("[0-9一二三四五六七八九十毎今来先]月", before) and after[:1] != "間"
        if counter == "日" and number[0] in ("1", "一") and is_date:
            return "ツイタチ"
        if counter == "分" and re.fullmatch("の[0-9一二三四五六七八九]", after):
            return say_number(number[0]) + "ブン"
        if (counter, after[:1]) == ("時", "間") and number[0][-1] in "7七":
            return say_number(number[0]) + "ジ"
        # In a date, 04月 is 4月.
        figures = re.sub("^0(?=[0-9]$)", "", number[0])
        return say_counted(figures, counter, COUNTERS[counter][0], loanword=counter == "%")

    def _word(self, index: int) -> _Said:
        token, word = self._tokens[index], self._words[index]
        if not _NEEDS_READING.search(word):
            said = token.reading if token.upos == "PROPN" and not word.isalpha() else None
            return said or to_katakana(token.surface), index + 1
        if token.reading is None or token.upos in ("SYM", "PUNCT"):
            return _KANJI.sub(self._kanji, to_katakana(token.surface)), index + 1
        return self._in_context(index, token, token.reading), index + 1

    def _in_context(self, index: int, token: Token, said: str) -> str:
        """Choose among the readings of a few common words by their neighbours."""
        word, end = self._words[index], self._starts[index] + len(self._words[index])
        if word == "何":
            return "ナン" if re.match("[でだなのと]", self._text[end : end + 1]) else "ナニ"
        if word == "人" and index and "地名" in self._tokens[index - 1].pos:
            return "ジン"
        if word == "会社" and index and self._is_compound_head(index):
            return "ガイシャ"
        if word == "方" and _PERSON_BEFORE.search(self._text, max(0, end - 7), end - 1):
            return "カタ"
        if word.startswith("言") and token.upos == "VERB" and said.startswith("ユ"):
            return "イ" + said[1:]
        return said

    def _is_compound_head(self, index: int) -> bool:
        before = self._tokens[index - 1]
        return before.upos == "NOUN" and "副詞可能" not in before.pos and not self._gaps[index]

    def _kanji(self, kanji: re.Match[str]) -> str:
        """Read a kanji of an unknown word by itself."""
        return "".join(each.reading or each.surface for each in self._tokenizer.tokenize(kanji[0]))


def _usual_width(word: str) -> str:
    return re.sub("[！-～]+", lambda run: unicodedata.normalize("NFKC", run[0]), word)
