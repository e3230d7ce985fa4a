"""Where a text has URLs, mentions, hashtags, emoji, numbers and punctuation.

Texts are not normalized yet, so each pattern takes both widths. Each is linear: a run of
characters is tried from its start only, and is never given back.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from janlp.text.characters import EMOJI, HIRAGANA, KANJI, KATAKANA
from janlp.text.offsets import apply_edits
from janlp.text.patterns import compiled, compiled_with_properties

Span = tuple[int, int]


def _wide(ascii_text: str) -> str:
    return "".join(chr(ord(character) + 0xFEE0) for character in ascii_text)


def _either_width(word: str) -> str:
    return "".join(f"[{c}{c.upper()}{_wide(c + c.upper())}]" for c in word)


_LETTER = "A-Za-zＡ-Ｚａ-ｚ"
_ALNUM = f"{_LETTER}0-9０-９"
_NOT_HIRAGANA = f"{KATAKANA}ー{KANJI}"

_URL_SIGNS = "_~/#@$%&+="  # these may end a URL
_URL_STOPS = ".,:;!?'*|"  # these belong to the sentence unless more of the URL follows
_URL_PART = rf"[A-Za-z0-9{_URL_SIGNS}\-]"
_WIDE_URL_PART = rf"[{_ALNUM}{_URL_SIGNS}{_wide(_URL_SIGNS)}〜－−‐\-]"
_URL_REST = (
    rf"(?:[{_URL_STOPS}]*+{_URL_PART}++"
    rf"|\([A-Za-z0-9_%,.\-]*+\)(?<![A-Za-z0-9/]\(.\))|\[[a-z0-9_:]*+\]"
    r"|(?<=/)[～〜‾](?=[A-Za-z])"
    # Japanese is part of a URL only where the URL plainly goes on after it.
    rf"|(?<=[/=])[{_NOT_HIRAGANA}][\w・%+\-]{{0,200}}+(?=/[a-z]|[?&]\w{{1,30}}=|\.(?:html?|pdf)\b)"
    r")*+"
)
_WIDE_URL_REST = rf"(?:[{_URL_STOPS}．：？]*+{_WIDE_URL_PART}++)++"
_SCHEME = "|".join(map(_either_width, ["https", "http", "ttps", "ttp", "ftps", "ftp", "file"]))
_HOST_ENDS = "com|net|org|jp|co|io|ly|gl|gd|be|me|to|tv|info|biz|app|dev|gov|edu|ee|gle"
# Every URL has one of these near its start, and `re` finds them much faster.
_URL_SIGN = rf"[:：.．](?:[/／]{{2}}|(?<=[wWｗ]{{3}}.)|(?:{_HOST_ENDS})/)"
_LONGEST_HOST = 253
_URL = (
    rf"(?=[{_ALNUM}])(?:(?:{_SCHEME})[:：][/／]{{2}}"
    rf"(?:(?=[Ａ-Ｚａ-ｚ０-９]){_WIDE_URL_REST}|(?:\w{{1,63}}+(?=\.(?:jp|com|net)\b))?{_URL_REST})"
    rf"|(?<![A-Za-z0-9@＠.\-_])(?:(?:www|WWW)\.(?=[A-Za-z0-9\-]++\.[A-Za-z])"
    rf"|(?:[a-z0-9\-]++\.){{1,5}}(?:{_HOST_ENDS})/(?=[A-Za-z0-9@~?#_])){_URL_REST}"
    rf"|(?<![{_ALNUM}＠．－])ｗｗｗ[.．](?=[{_ALNUM}－]++[.．][{_LETTER}]){_WIDE_URL_REST})"
)

_NAME = f"[{_ALNUM}_＿]"
_MENTION = (
    # Not a face (@_@), nor a price, time or floor: @100, @3pm, @2F.
    rf"[@＠](?=[_＿]*+[{_LETTER}]|[\d_＿]++(?:[{_LETTER}]{{3}}|[{_LETTER}]++[\d_＿]))"
    rf"{_NAME}++(?:[.\-]{_NAME}++)*+"
)
_HASHTAG = r"[#＃](?<!［＃)(?=[\d_]*+[^\W\d_])(?:[\w\u3099\u309a゛゜]++|[・･〜～](?=\w))++"
_MAY_BE_EMOJI = "[©®\u203c-\u2b55〰〽㊗㊙\U0001f000-\U0001ffff]"
_NUMBER = r"\d++(?:[.．]\d++|[,，]\d{3}(?!\d))*+"
_KANA = f"{HIRAGANA}{KATAKANA}ｦ-ﾟ"
_PUNCTUATION = (
    r"(?:[\p{P}\p{Sm}^`＾｀´￣\u2190-\u21ff\u2500-\u27bf]"
    # What stays is part of a word: 3.14, don't, すご～い, コ―ヒ―.
    rf"(?<!\d[.,．，](?=\d)|[{_LETTER}]['’](?=[{_LETTER}])|[{_KANA}][~～〜](?=[{_KANA}])"
    rf"|[{KATAKANA}ｦ-ﾟ][―—－−─](?![―—－−─])))++"
)


def _spans(pattern: Any, text: str) -> list[Span]:
    return [match.span(match.lastindex or 0) for match in pattern.finditer(text)]


def urls(text: str) -> list[Span]:
    spans: list[Span] = []
    if not ("/" in text or "／" in text or "www." in text or "WWW." in text or "ｗｗｗ" in text):
        return spans
    position = 0
    while (sign := compiled(_URL_SIGN).search(text, position)) and (
        url := compiled(_URL).search(text, max(position, sign.start() - _LONGEST_HOST))
    ):
        spans.append(url.span())
        position = url.end()
    return spans


def _standing_alone(pattern: str, text: str) -> Iterator[Span]:
    """Skip a sign that is part of a word, as in C#, but not the second of #a#b."""
    previous_end = 0
    in_word = compiled(rf"(?<=[{_ALNUM}&])(?<!RT)").match
    for match in compiled(pattern).finditer(text):
        if match.start() == previous_end or not in_word(text, match.start()):
            previous_end = match.end()
            yield match.span()


def mentions(text: str) -> list[Span]:
    return list(_standing_alone(_MENTION, text)) if "@" in text or "＠" in text else []


def hashtags(text: str) -> list[Span]:
    return list(_standing_alone(_HASHTAG, text)) if "#" in text or "＃" in text else []


def emoji(text: str) -> list[Span]:
    if not compiled(_MAY_BE_EMOJI).search(text):
        return []
    return _spans(compiled_with_properties(EMOJI), text)


def digits(text: str) -> list[Span]:
    return _spans(compiled(_NUMBER), text)


def punctuation(text: str) -> list[Span]:
    return _spans(compiled_with_properties(_PUNCTUATION), text)


def word(placeholder: str, text: str) -> list[Span]:
    return _spans(compiled(re.escape(placeholder)), text)


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Return `text` at the same length, with nothing left to find in `spans`."""
    return apply_edits(text, ((start, end, "\0" * (end - start)) for start, end in spans)).text
