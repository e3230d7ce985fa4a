"""Where a text has the numbers of payment cards, and of accounts and official papers.

>>> id_numbers("注文番号 1234567、普通 ７６５４３２１")
[(16, 23)]

A number counts by its shape together with a word nearby that says what it is. With no such word,
only a check digit tells it, or a shape that little else has.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from janlp.text.finders import Span
from janlp.text.folding import AS_DIGITS, DIGIT, KANJI_DIGITS, found_when_plain
from janlp.text.patterns import compiled

_TWO_DIGITS = rf"[\d{KANJI_DIGITS}零][\d{KANJI_DIGITS}零]"
_REACH, _CLOSE = 200, 14  # the characters between a number and its cue, and another thing's cue

_GAP = r"(?: ?[\-・.] ?| {1,2}|[\- ]?\r?\n|の)"
_OPENS = (
    rf"(?=[0-9A-Za-z{KANJI_DIGITS}零*×●○])"  # which is quicker to rule out than the rest
    r"(?<![0-9A-Za-z¥$])(?<![0-9A-Za-z]-)(?<![0-9][.:/])"
    rf"(?!(?<=[{KANJI_DIGITS}])[{KANJI_DIGITS}])"
)
_UNIT = r"円|万|億|%|[個件台枚点人名年月日時回歳才桁](?![一-龥])|[年月日時][0-9]|ポイント|マイル"
_CLOSES = (
    # A table may write a whole number as 4111111111111111.0.
    rf"(?![0-9A-Za-z]|(?!\.0\Z)[\-.:][0-9]|,[0-9]{{3}}(?![0-9\-])| ?(?:{_UNIT})"
    rf"|(?<=[{KANJI_DIGITS}])[{KANJI_DIGITS}])"
)
# Only these stand between a heading and its value.
_LINK = r"(?:\([^()0-9]{1,12}\)|[\W_]|番号|ナンバー|(?i:no|number)|[はがも第の欄]|です){0,10}+"

# A number after one of these is of the order or the goods.
_OTHER_CUE = (
    r"(?:注文|会員|伝票|製造|予約|受付|管理|追跡|問い?合わ?せ|送り状|請求書?|整理|取引|承認|照会|荷物"
    r"|配送|顧客|お?客(?:様|さま)|社員|学籍|株主|チケット|法人|商品|郵便|見積書?|[発受]注|申込|決済"
    r"|端末|車体|預か?り) ?(?:番号|コード|ナンバー|ID|No)"
    r"|型番|品番|型式|ロット|シリアル|エラーコード|金額|残高|合計|伝票|診察券|(?:電話|(?<!証)携帯)(?![でにを])|〒"
    r"|(?<![A-Za-z])(?i:ISBN|JAN|IMEI|TEL|FAX|S/N|order|tracking)"
)


def _digits(least: int, most: int) -> str:
    """Return the pattern of so many digits, in any groups."""
    return f"{DIGIT}(?:{_GAP}?{DIGIT}){{{least - 1},{most - 1}}}"


def _groups(*sizes: int, digit: str = DIGIT) -> str:
    return f"{_GAP}?".join(f"{digit}{{{size}}}" for size in sizes)


def _digits_of(written: str) -> str:
    return compiled("[^0-9]").sub("", written.translate(AS_DIGITS))


def _is_card(written: str) -> bool:
    from stdnum import luhn

    # Visa, Mastercard, JCB, Discover and UnionPay; American Express; Diners Club.
    issued = r"(?=.{16}\Z)(?:4|5[1-5]|2[2-7]|35|6)|(?=.{15}\Z)3[47]|(?=.{14}\Z)3[0689]"
    return bool(compiled(issued).match(digits := _digits_of(written))) and luhn.is_valid(digits)


def _is_my_number(written: str) -> bool:
    from stdnum.jp import in_

    return len(set(digits := _digits_of(written))) > 1 and in_.is_valid(digits)


def _is_passport(written: str) -> bool:
    """A Japanese one opens with M if it is for five years, and with T if for ten."""
    return bool(compiled("[MT][A-Z] ?[0-9]{7}").fullmatch(written))


def _is_of_pension_or_employment(written: str) -> bool:
    """With a 0 in front it is a phone number, and with a year an order's."""
    return bool(compiled("(?!0|20[0-3])[0-9]{4}-[0-9]{6}(?:-[0-9])?").fullmatch(written))


class _Number(NamedTuple):
    """One kind of number."""

    cue: str
    usual: str
    """The shape that counts some sentences away from the `cue`, or if it `is_valid`."""
    heading: str
    loose: str
    """The shape that counts straight after the `heading`, slips and all."""
    is_valid: Callable[[str], bool] | None = None
    short: str = ""
    """What stands before the `usual` shape, if that has under six characters."""


_CARD = (
    r"(?<!マイナンバー)(?<!マイナ)(?<!通知)(?<!在留)カード|クレジット|クレカ|デビット|アメックス"
    r"|ダイナース|マスター|(?i:card|visa|master|jcb|amex|diners)"
)
_IN_NUMBER = f"[0-9{KANJI_DIGITS}零A-Z*x×●○]"
_LONG_NUMBER = f"{_IN_NUMBER}(?:{_GAP}?{_IN_NUMBER}){{5}}"
_PARTLY_HIDDEN = _groups(4, 4, 4, 4, digit="[0-9*xX×●○]")
_PASSPORT = "パスポート|旅券|在留カード|(?i:passport)|(?<![A-Z])PP(?= ?N[Oo]|#)"
_RUN = f"{DIGIT}{{1,12}}+"
_CODE = rf"(?:[A-Z]{{1,4}}[\- ]?)?{_RUN}(?:[\-・][A-Z]{{0,2}}{_RUN}){{0,4}}[A-Z]{{0,2}}"
_INSURANCE = (
    "保険|健保|けんぽ|国保|社保|共済|被保|組合員証|年金|ねんきん|資格[確取喪]|受給者証|医療証"
    "|後期高齢|介護|離職票|社労士|労災"
)
# Any of these papers may be meant.
_PAPERS = "身分証|本人確認"

_CARDS = (
    _Number(
        _CARD,
        f"{_groups(4, 4, 4, 4)}|{_groups(4, 6, 5)}|{_groups(4, 6, 4)}|{_groups(4, 4, 4, 3)}"
        f"|(?=[^0-9]{{0,15}}[0-9]{{4}}){_PARTLY_HIDDEN}",
        _CARD,
        _digits(13, 19),
        _is_card,
    ),
    _Number(
        _CARD,
        rf"(?:(?<=[4四]桁|末尾)|(?<=[4四]桁[はが:( ]|末尾[はが:( ])){DIGIT}{{4}}",
        "セキュリティー?・?コード|暗証番号|(?i:cv[vc]2?)",
        f"{DIGIT}{{3,6}}",
        short="桁|末尾",
    ),
)
_IDS = (
    _Number(
        "マイナ|個人番号|通知カード|12桁|年末調整|源泉徴収|扶養|確定申告|支払調書|(?i:my ?number)",
        _groups(4, 4, 4),
        "マイナンバー(?:カード)?|個人番号|住民票コード",
        _digits(10, 13),
        _is_my_number,
    ),
    _Number(
        r"口座|普通(?![にのはで])|当座|貯蓄|\([普当]\)|銀行|信金|信用金庫|信用組合|労金|支店|振り?込"
        r"|返金先|ゆうちょ|通帳|バンク|農協|信組|引き?落|振替|送金|給与|(?i:account)",
        # But not a postal code.
        rf"(?:[1-9][0-9]{{2}}-)?{DIGIT}{{7}}(?![\W_]{{0,3}}\w{{2,3}}[都道府県])"
        rf"|1{DIGIT}{{4}}{_GAP}(?:{DIGIT}{_GAP})?{DIGIT}{{6,8}}",
        r"口座|(?:普通|当座|貯蓄)(?:預金)?|(?<![^\W\d])[普当]",
        rf"(?:{DIGIT}{{3}}{_GAP})?{DIGIT}{{5,8}}|{_groups(3, 4)}|{_groups(4, 3)}",
    ),
    _Number(
        f"免許|外免|運転|ドライバー|公安委員会|{_PAPERS}|レンタカー|カーシェア|代車|試乗|教習|点呼"
        "|自動車|原付|更新|[一二]種|AT限定|ゴールド|違反"
        "|(?i:licen[cs]e)|(?<![A-Z])DL(?![A-Z])",
        f"{_groups(4, 4, 4)}|(?!0){_groups(2, 2, 6, 1, 1)}",
        "免許証?",
        _digits(10, 13),
    ),
    _Number(
        f"{_PASSPORT}|{_PAPERS}|渡航|[出入帰]国|搭乗|国籍|査証|ビザ|海外|国際線|航空券|留学"
        "|民泊|免税|ESTA|APIS|JPN",
        rf"[A-Za-z]{{1,2}}[\- ]?(?:{DIGIT}{{6,8}}(?:[A-Z]{{2}})?|{_groups(3, 4)})"
        rf"|(?=[A-Z]{{0,4}}[0-9])[A-Z0-9]{{9}}",
        _PASSPORT,
        rf"[A-Za-z]{{0,2}} ?{_digits(6, 9)}",
        _is_passport,
    ),
    _Number(
        _INSURANCE,
        # But not a postal code, a phone number, or a year and its month or the next year.
        rf"(?![0-9]{{3}}-[0-9]{{4}}(?![0-9])|0[0-9]{{9}}|20[0-9]{{2}}-(?:20)?[0-9]{{2}}(?![0-9]))"
        rf"(?:{_groups(4, 6)}(?:-{DIGIT})?|{DIGIT}{{6,12}}"
        rf"|(?=[0-9\-・]{{7}})[0-9]{{2,8}}[\-・][0-9]{{1,8}})",
        r"(?:保険者?|保険の?契約|年金|受給者証?)(?=の?番号| ?No)|保険証券?|健康保険証?|証券"
        r"|保険(?=\()|被保険者証?|被保番号?|記号[・\- ]?番号",
        # A card's 記号 may be a word: め12・3456, 公立東京 123456.
        rf"(?=(?:[^0-9]{{0,9}}{DIGIT}){{3}})"
        rf"(?:[^\W\d](?=[0-9]+[\-・])|(?<=番号|号[は: ])[一-龥ァ-ヺ]{{1,6}}[ \-・]?)?{_CODE}"
        rf"(?: {DIGIT}{{1,8}}(?=[^\w\-]|[ぁ-ゖ]|\Z)){{0,2}}",
        _is_of_pension_or_employment,
    ),
)
# A post office account and a health insurance card both have a 記号 and a 番号.
_MARK_AND_NUMBER = (
    rf"記号{_LINK}((?:[^\W\d]{{1,3}}[\- ]?)?{_CODE})(?:[\W_]|で|と){{0,4}}番号{_LINK}({_CODE})"
    rf"(?:\W{{0,4}}枝番{_LINK}({DIGIT}{{1,2}}))?"
)


# Near a word of insurance, any one of its card's fields counts.
_FIELD = rf"(?:記号|枝番|(?<![一-龥ァ-ー])番号)(?:のほう|の方)?{_LINK}({_CODE}){_CLOSES}"


def cards(text: str) -> list[Span]:
    """Return the spans of the card numbers in `text`, and of their security codes and PINs."""
    return found_when_plain(partial(_spans, _CARDS), text) if _has_digits(text) else []


def id_numbers(text: str) -> list[Span]:
    """Return the spans of My Numbers, and of account, licence, passport and insurance numbers."""
    return found_when_plain(_id_spans, text) if _has_digits(text) else []


def _has_digits(text: str) -> bool:
    return bool(compiled(_TWO_DIGITS).search(text))


def _id_spans(text: str) -> Iterator[Span]:
    yield from _spans(_IDS, text)
    for both in compiled(_MARK_AND_NUMBER).finditer(text):
        yield from (both.span(part) for part in (1, 2, 3) if both[part])
    for field in compiled(_FIELD).finditer(text):
        if compiled(_INSURANCE).search(text, max(0, field.start() - _REACH), field.start()):
            yield field.span(1)


def _spans(numbers: tuple[_Number, ...], text: str) -> Iterator[Span]:
    long = compiled(_LONG_NUMBER).search(text)
    for number in numbers:
        if first := compiled(number.short).search(text) if number.short else long:
            usual = compiled(f"{_OPENS}(?:{number.usual}){_CLOSES}")
            for match in usual.finditer(text, max(0, first.start() - 3)):
                if _is_of_kind(number, text, match):
                    yield match.span()
        for heading in compiled(number.heading).finditer(text):
            under = compiled(f"{_LINK}({number.loose}){_CLOSES}").match(text, heading.end())
            yield from [under.span(1)] if under else []


def _is_of_kind(number: _Number, text: str, match: re.Match[str]) -> bool:
    start, end = match.span()
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    own, other = _last_end(number.cue, before), _last_end(_OTHER_CUE, before, 2 * _CLOSE)
    if other > max(own, len(before) - _CLOSE) and not compiled(r"[0-9\0。]").search(before, other):
        return False
    if " " in match[0] and len(match[0]) < 16 and _is_among_groups(before, after):
        return False
    has_cue = own or compiled(number.cue).search(after)
    return bool(has_cue or (number.is_valid and number.is_valid(match[0])))


def _is_among_groups(before: str, after: str) -> bool:
    """Twelve digits of a card's sixteen are no number of their own."""
    earlier = compiled(r"(?<![\-0-9])[0-9]{4} \Z").search(before[-6:])
    return bool(earlier or compiled(r" [0-9]{4}(?![0-9\-/年円])").match(after))


def _last_end(cue: str, text: str, within: int = _REACH) -> int:
    found = compiled(cue).finditer(text, max(0, len(text) - within))
    return max((each.end() for each in found), default=0)
