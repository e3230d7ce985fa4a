"""Where a text has mail addresses, phone numbers and postal codes.

>>> phones("2024-01-15に０９０ー１２３４ー５６７８へ")
[(11, 24)]

Each is looked for in a copy of the same length, with one width and one kind of hyphen.
"""

import re

from janlp.text.finders import Span, blanked
from janlp.text.folding import AS_DIGITS, FOLDED, KANJI_DIGITS
from janlp.text.numbering_plans import Fit, plan_fit
from janlp.text.patterns import compiled

# A whole number in kanji, and not the 一 of 5678一度.
_IN_KANJI = rf"(?:[{KANJI_DIGITS}][\-・の ]?){{7,}}+"

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"
_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"
_LOCAL_SIGNS = rf".%+'\-{_INVISIBLE}"
_LOCAL = f"{_LETTER}0-9_{_LOCAL_SIGNS}"
_LABEL = rf"[{_LETTER}0-9_\-{_INVISIBLE}]++"
_COMMON_END = "(?i:jp|com|net|org)(?![A-Za-z])"
# The sign in a URL, and what people write for it to keep spam away.
_OTHER_AT_SIGN = (
    r"%40|(?:[★☆●■◆]|[(（\[](?:at|AT|アット(?:マ[ー-]ク)?)[)）\]])"
    rf"(?=(?:{_LABEL}\.){{1,10}}{_COMMON_END})"
)
_EMAIL = (
    rf"(?<![{_LOCAL}])[{_LOCAL_SIGNS}]*+((?:mailto:|@)?[{_LOCAL}]++"
    # logo@2x.png is a picture.
    rf"(?:@(?!\dx\.(?:png|jpe?g|gif|webp))(?:{_LABEL}\.){{1,10}}[A-Za-z]{{2,}}+"
    # With a space or a slip of the finger in it, only a common ending shows an address.
    rf"|(?: ?@ |@)(?:{_LABEL}[.,。]){{1,10}}{_COMMON_END}))"
)

_PADDING = rf"[ \u202a-\u202e{_INVISIBLE}]{{0,3}}+"
_WRAP = r"(?:\r\n?|\n)[ >]{0,8}+"  # with a mail's indent or quote marks
_BREATH = rf"{_PADDING}(?:{_WRAP})?+"
_GAP = rf"{_BREATH}(?:\){_PADDING})?+(?:(?:--?|[./・の_~〜,、一]){_BREATH})?+(?:\({_PADDING})?+"
# Digits that may begin with a phone number. The numbering plans tell whether, and where it ends.
_GROUPS = (
    r"(?<![0-9])(?=[(+08])(?:\((?=\+?[0-9]{1,5}\)))?+(?:\+ ?\(?(?=[1-9])|(?=0|81[\- ]))"
    rf"[0-9]{{1,17}}+(?:{_GAP}[0-9]{{1,15}}+){{0,10}}+"
)
_PHONE_CUE = r"(?i:tel|fax|phone|電話|携帯|℡|☎|📞)(?:番号)?[は:. ]{0,3}"
# With no area code, only the word before it tells a phone number.
_LOCAL_PHONE = rf"{_PHONE_CUE}((?:[0-9]{{2,4}}-){{1,2}}[0-9]{{4}})(?![0-9])"
# No price or date is written like these, so they count even with a slip that no plan allows.
_PLAINLY_A_PHONE = r"(?=.{12,13}\Z)0[1-9][0-9]{0,3}-[0-9]{1,4}-[0-9]{4}"
_PLAINLY_FOREIGN = r"\(?\+(?=(?:[^0-9]*+[0-9]){10,15}\Z)[0-9\- ()]*[0-9]{3}"
# A decimal or a list; a date or a time; an amount; a postal code before a phone number.
_OTHER_DIGITS = (
    r"0[^0-9\r\n]|0[0-9][^0-9]+[0-9]{2}[^0-9\r\n]|0[0-9](?:\s+[0-9]{2}\b){2}"
    r"|\+ ?[0-9]{1,3},[0-9]{3}|\+ ?[0-9]+\.[0-9]++(?![.\-])"
    rf"|[0-9]{{3}}-[0-9]{{4}}\s+0[0-9]{{1,4}}+{_GAP}[0-9]"
)
_ANY_DIGIT = f"0-9０-９{KANJI_DIGITS}"
_SIX_DIGITS = f"[{_ANY_DIGIT}](?:[^{_ANY_DIGIT}]{{0,16}}+[{_ANY_DIGIT}]){{5}}"

_PREFECTURE = (
    r"[\s,、;|/\"]{0,3}(?:東京都|北海道|[大京][阪都]府|[一-龥]{2,3}県|[一-龥]{1,4}[市区郡])"
)
_MARKED_POSTAL_CODE = (
    r"(?:(?=〒)|(?:郵便|〒番号|住所|(?i:zip|post(?:al)? ?code))[はが:. ]{0,3}"
    r"|郵便番号(?:(?!番号)[^0-9〒]){0,40}+)"
    r"((?:〒[: ]{0,2})?[0-9]{3} ?[\-・の]? ?[0-9]{4})(?![0-9])"
)
_BARE_POSTAL_CODE = (
    rf"(?<![0-9])([0-9]{{3}}[\- ]?[0-9]{{4}}(?={_PREFECTURE})"
    # 500-1000 is a range.
    r"|(?![1-9][05]0-[1-9][0-9]00)[0-9]{3}-[0-9]{4}(?![0-9]))"
)

# What makes a number part of something else: a code, a fraction, a price or an amount.
_LOOK_BACK = 12
_CODE_CUE = (
    r"(?:型番|品番|型式|ISBN|JAN|シリアル|商品コ-ド"
    r"|(?:注文|会員|伝票|口座|製造|予約|受付|管理|追跡)番号)[はが:. ]{0,3}\Z"
)
# These have seven digits too, but never a phone number's ten.
_NO_POSTAL_CODE = (
    r"(?:(?:エラ-|ク-ポン|認証|確認|店舗|製品)(?:コ-(?:ド|ト\u3099)|番号)"
    r"|エラ-|ｴﾗ-(?:ｺ-ﾄﾞ)?|(?i:error(?: code)?))[はが:. ]{0,3}\Z"
)
_CODE_LETTER = r"[A-Z]-?\Z"
_OTHER_BEFORE = rf"{_CODE_CUE}|(?:[a-z0-9]-|(?<![0-9])0\.|[0-9],(?<![0-9]{{4}},)|[¥$])\Z"
_OTHER_AFTER = (
    r"-[0-9A-Z]|[A-Z](?![A-Za-z])|[kmc]?[gm](?![A-Za-z])|,[0-9]{3}(?![0-9\-])"
    r"|[円個件台枚点人万年](?![一-龥])|%|円[以未程前]"
)


def emails(text: str) -> list[Span]:
    """Return the spans of the mail addresses in `text`."""
    if not ("@" in text or "＠" in text or ("." in text and compiled(_OTHER_AT_SIGN).search(text))):
        return []
    spans = []
    start = 0
    for line in text.split("\n"):  # Folding is slow, and most lines of a long text need none.
        if compiled("[@＠.．%％]").search(line):
            folded = compiled(_OTHER_AT_SIGN).sub(
                lambda sign: "@".rjust(len(sign[0]), "_"), line.translate(FOLDED)
            )
            found = compiled(_EMAIL).finditer(folded)
            spans += [(start + each.start(1), start + each.end(1)) for each in found]
        start += len(line) + 1
    return spans


def phones(text: str) -> list[Span]:
    """Return the spans of the phone numbers in `text`."""
    if not compiled(_SIX_DIGITS).search(text):
        return []
    folded = _with_plain_digits(text)
    spans: list[Span] = []
    position = 0
    while groups := compiled(_GROUPS).search(folded, position):
        if end := _phone_end(folded, *groups.span()):
            spans.append((groups.start(), end))
        position = end or groups.start() + 1
    rest = blanked(folded, spans)
    return sorted(spans + [match.span(1) for match in compiled(_LOCAL_PHONE).finditer(rest)])


def _phone_end(text: str, start: int, limit: int) -> int | None:
    """Return the end of the longest number in use from `start`, or else of one that looks so."""
    has_cue = _ends_with(rf"(?:{_PHONE_CUE}-?|(?<![A-Z])[TFM])\Z", text, start)
    if not has_cue and (
        _ends_with(_CODE_CUE, text, start) or compiled(_OTHER_DIGITS).match(text, start)
    ):
        return None
    likely = None
    for group in reversed(list(compiled("[0-9]+").finditer(text, start, limit + 1))):
        written, end = text[start : group.end()], group.end()
        fit = plan_fit(written)
        is_plain = compiled(f"{_PLAINLY_A_PHONE}|{_PLAINLY_FOREIGN}").fullmatch(written)
        if (fit or is_plain) and (has_cue or _is_set_apart(text, start, end, fit)):
            if fit >= Fit.IN_USE:
                return end
            likely = likely or end
    return likely


def _is_set_apart(text: str, start: int, end: int, fit: Fit) -> bool:
    """Tell whether a number is a whole of its own, and no part of a code, an amount or a list."""
    written = text[start:end]
    if "+" in written:
        return not compiled(_OTHER_AFTER).match(text, end)
    # KX-0312345678 and A0312345678 are codes, but LINE stands before 090-1234-5678.
    letter = fit != Fit.MOBILE and _ends_with(_CODE_LETTER, text, start)
    if letter and (letter[0].endswith("-") or written.isdigit()):
        return False
    if compiled(_PLAINLY_A_PHONE).fullmatch(written):
        return True
    # In 0930~1130、13時 the gaps differ, and the last group is short.
    gaps = {
        gap.strip() or " " for gap in compiled("[^0-9]+").findall(compiled(_WRAP).sub("", written))
    }
    is_even = len(gaps) <= 1 or written[-3:].isdigit()
    return is_even and _stands_alone(text, start, end)


def postal_codes(text: str) -> list[Span]:
    """Return the spans of the postal codes in `text`, each with its 〒."""
    if not compiled(_SIX_DIGITS).search(text):
        return []
    folded = _with_plain_digits(text)
    marked = [match.span(1) for match in compiled(_MARKED_POSTAL_CODE).finditer(folded)]
    rest = blanked(folded, marked)
    if not compiled(_BARE_POSTAL_CODE).search(rest):
        return marked
    rest = blanked(rest, phones(text))
    bare = (match.span() for match in compiled(_BARE_POSTAL_CODE).finditer(rest))
    alone = (span for span in bare if _stands_alone(rest, *span))
    is_code = f"{_CODE_LETTER}|{_NO_POSTAL_CODE}"
    return sorted(marked + [(a, b) for a, b in alone if not _ends_with(is_code, rest, a)])


def _with_plain_digits(text: str) -> str:
    return compiled(_IN_KANJI).sub(lambda run: run[0].translate(AS_DIGITS), text.translate(FOLDED))


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (_ends_with(_OTHER_BEFORE, text, start) or compiled(_OTHER_AFTER).match(text, end))


def _ends_with(pattern: str, text: str, end: int) -> re.Match[str] | None:
    return compiled(pattern).search(text, max(0, end - _LOOK_BACK), end)
