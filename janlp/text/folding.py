"""A copy of a text with one width and one hyphen, in which personal data is looked for.

>>> plain("ｶｰﾄﾞ　４１１１ー１１１１").text
'カード 4111-1111'
"""

from collections.abc import Callable, Iterable

from janlp.text.composing import with_usual_kana
from janlp.text.finders import Span
from janlp.text.invisibles import INVISIBLE, remove_invisibles
from janlp.text.offsets import Rewrite, chain
from janlp.text.patterns import compiled

KANJI_DIGITS = "〇一二三四五六七八九"
AS_DIGITS = str.maketrans(f"{KANJI_DIGITS}零", "01234567890")
DIGIT = f"[0-9{KANJI_DIGITS}零]"
NUMERAL = f"(?:[0-9]{{1,5}}+|[{KANJI_DIGITS}十百千]{{1,7}}+)"
"""A small number, also as 二十三."""

_HYPHENS = "−‐‑‒–—―─━ーｰ﹣⁃﹘⁻˗➖"
FOLDED = (
    {code + 0xFEE0: code for code in range(0x21, 0x7F)}
    | dict.fromkeys(map(ord, _HYPHENS), ord("-"))
    | dict.fromkeys(map(ord, "\u3000\u00a0\u2002\u2003\u2007\u2009\u202f"), ord(" "))
    | str.maketrans("･’〶﹢➕", "・'〒++")
)
"""For `str.translate`. It keeps a text's length, and makes a hyphen of ー too."""
_FOLDABLE = "".join(map(chr, FOLDED))
_NOT_PLAIN = rf"[{_FOLDABLE}\-\u3099\u309aｦ-ﾝ{INVISIBLE.pattern[1:-1]}](?<![ぁ-ヺ]ー)(?<![^ぁ-ヺ]-)"


def plain(text: str) -> Rewrite:
    """Fold `text`, give its kana their usual form and a ー after them, and drop what is unseen."""
    if not compiled(_NOT_PLAIN).search(text):
        return Rewrite(text)
    usual = with_usual_kana(text)
    folded, shifts = chain(usual, remove_invisibles(usual.text))
    folded = compiled(f"[{_FOLDABLE}]+").sub(lambda run: run[0].translate(FOLDED), folded)
    return Rewrite(compiled("-(?<=[ぁ-ヺ]-)").sub("ー", folded), shifts)


def found_when_plain(find: Callable[[str], Iterable[Span]], text: str) -> list[Span]:
    """Return where `text` has what `find` gives for its plain copy, in order and not touching."""
    copy = plain(text)
    return joined(copy.listed_source_spans(list(find(copy.text))))


def joined(spans: Iterable[Span]) -> list[Span]:
    """Return `spans` in order, with those that overlap or touch as one."""
    whole: list[Span] = []
    for start, end in sorted(spans):
        if whole and start <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((start, end))
    return whole
