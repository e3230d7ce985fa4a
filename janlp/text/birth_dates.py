"""Where a text has dates of birth. Only the words round it tell one from any other date.

>>> birth_dates("3月1日に届いた。生年月日：S55.3.14")
[(14, 22)]
"""

import re
from collections.abc import Iterator

from janlp.text.finders import Span
from janlp.text.folding import KANJI_DIGITS, NUMERAL, found_when_plain
from janlp.text.patterns import compiled

_SIGN = rf"[\d{KANJI_DIGITS}十元]\s?[年月]|\d[\W_ーｰ]{{1,3}}\d|\d{{4}}"
_REACH = 120

_OLD_ERA = r"明治|大正|昭和|平成|[㍾㍽㍼㍻]|(?<![A-Za-z])[MTSHsh]\.?|[明大昭平](?=[0-9])"
_ERA = rf"(?:{_OLD_ERA}|令和?|㋿|(?<![A-Za-z])[Rr]\.?)"
_ASIDE = r"(?: ?\([^()]{2,8}\))?"  # 1980(昭和55)年
_YEAR = rf"(?:{_ERA} ?(?:元|{NUMERAL})|(?:西暦 ?)?'?{NUMERAL}){_ASIDE} ?年{_ASIDE}"
_DAY = f"{NUMERAL} ?月 ?{NUMERAL} ?日"
_MONTH_NAME = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DIGIT = f"[0-9{KANJI_DIGITS}]"
_SMALL = f"{_DIGIT}{{1,2}}"
_MARK = r"(?: ?[\-/.・] ?| )"
_WHOLE_DATE = (
    rf"{_YEAR}[ の]?{NUMERAL} ?月 ?{NUMERAL}(?: ?日|(?![一-龥0-9]))"
    rf"|(?:{_ERA} ?(?:元|{_SMALL})|{_DIGIT}{{4}}){_MARK}{_SMALL}{_MARK}{_SMALL}"
    rf"|{_SMALL}[\-/.]{_SMALL}[\-/.][0-9]{{2}}(?:[0-9]{{2}})?"
    rf"|(?:19|20|{_ERA})[0-9]{{2}}[01][0-9][0-3][0-9]"
    rf"|(?:{_MONTH_NAME} [0-9]{{1,2}}(?:st|nd|rd|th)?|[0-9]{{1,2}}[ \-]{_MONTH_NAME})"
    r",?[ \-][0-9]{4}"
)
_DATE = (
    rf"(?=[0-9A-Za-z{KANJI_DIGITS}十百千'西明大昭平令㍾㍽㍼㍻㋿])"  # quick to rule out
    rf"(?<![0-9])(?:(?P<whole>{_WHOLE_DATE})|{_YEAR}(?: ?{NUMERAL} ?月)?|{_DAY}"
    rf"|{_SMALL}/{_SMALL}|(?P<bare>[0-9]{{2}}[01][0-9][0-3][0-9]))(?![0-9])"
)
# No order or visit that a ticket speaks of lies so far back.
_LONG_AGO = rf"{_OLD_ERA}|(?:19[0-9]|20[01])[0-9]|一九"
_LAST_CENTURY = r"\A(?:19|一九|[明大昭MTS])"

_HEADING = r"生年月日|出生日|(?i:date of birth|birth ?date|(?<![a-z])d\.?o\.?b(?![a-z]))"
_CUE = (
    rf"{_HEADING}|誕生日|バースデー|生年|(?<![一-龥])生(?:日|(?=:))|[生産]まれ(?:たの)?(?=は)"
    r"|(?i:birthday|born(?: on)?)"
)
_JUST_BEFORE = rf"(?:{_CUE})(?:\([^()]{{1,12}}\)|[\W_]|[はがもを]|です|である){{0,8}}+\Z"
_JUST_AFTER = (
    r"[ )」]{0,2}(?:の?[生産う]まれ(?!変)|に[生産]まれ|に?出生|に(?:誕生|出産)し"
    r"|で満?[0-9]{1,3}[歳才]|(?:[がは(]|、[こそ]れが)[^、。0-9]{0,5}?(?:誕生日|生年月日|生まれた日))"
)
# Only after a whole date or a year of the calendar: 3年生 is a pupil.
_IN_BRIEF = r" ?生(?![一-龥ァ-ヺ]|[きけじかえみむん])|[ (]{1,2}満?[0-9]{1,3}[歳才]"
# A date of the matter in hand, though 生年月日 stands in the sentence before.
_OTHER_BEFORE = (
    r"(?:(?<!生年月)(?<!誕生)(?<!出生)日|日時|期限|期間|予定|納期|発行|交付|取得|入社|設立|創業|契約"
    r"|購入|製造|加入|登録|開設|竣工)"
    r"[\Wはがを]{0,3}\Z"
)
_OTHER_AFTER = (
    r" ?(?:\([月火水木金土日]|付|まで|から|以降|追記|更新|の|[0-9]{1,2}[時:]|に(?!な|[訂修変直]))"
)
# A date that is one item of a person's particulars: 山田花子／女／S52.12.8／保険証あり
_FIELD_BEFORE, _FIELD_AFTER = (
    r"(?:\A|[^\W\d](?<![はがもにでてをとのらりし])[)]?[、,;/|(・:。 \t\n]{1,3}|\0\W{0,3})\Z",
    r" ?(?:[、,;/|()・。 \t\r\n]|で|\Z)",
)
_PARTICULARS = (
    r"独身|既婚|会社員|初診|[♀♂]|\W[MF](?!\w)"
    r"|氏名|名前|本人|患者|保険証|免許|続柄|性別|扶養|息子|娘|[長次][男女]|\W[男女]性?(?!\w)"
    r"|(?<![一-龥])[一-龥]{1,3} [一-龥ぁ-ヺ]{1,4}[ 、,/(][0-9MTSH明大昭平]"  # 山田 花子 1980/3/14
    r"|(?<![お皆客])(?:様|さま|さん)[ (、]|[\0@]|(?<![0-9])0[0-9]{1,4}-?[0-9]{1,4}-?[0-9]{4}"
)
_RELATIVE = (
    r"(?<![一-龥])(?:[夫妻父母娘孫子]|息子|[長次][男女]|祖[父母]|子ども|子供|本人|配偶者"
    r"|第[一二三1-3]子)"
    r"[はが:( ]?\Z"
)


def birth_dates(text: str) -> list[Span]:
    """Return the spans of the dates of birth in `text`, without their 生 or 生まれ."""
    return found_when_plain(_spans, text) if compiled(_SIGN).search(text) else []


def _spans(text: str) -> Iterator[Span]:
    if compiled(
        f"{_CUE}|生|[産う]まれ|[歳才齢]|[夫妻父母孫子産]|19[0-9]|昭|S[0-9]|{_PARTICULARS}"
    ).search(text):
        yield from (date.span() for date in compiled(_DATE).finditer(text) if _is_of_birth(date))


def _is_of_birth(date: re.Match[str]) -> bool:
    def has(pattern: str, text: str) -> bool:
        return bool(compiled(pattern).search(text))

    before = date.string[max(0, date.start() - _REACH) : date.start()]
    after = date.string[date.end() : date.end() + _REACH]
    if has(_JUST_BEFORE, before[-32:]) or compiled(_JUST_AFTER).match(after):
        return True
    if date["bare"]:
        return False
    if (date["whole"] or has(f"{_ERA}|[0-9]{{4}}", date[0])) and compiled(_IN_BRIEF).match(after):
        return True
    if has(_OTHER_BEFORE, before[-8:]) or compiled(_OTHER_AFTER).match(after):
        return False
    if not date["whole"]:  # 誕生日の特典が届きません。7月7日なのですが
        return has(_CUE, before) and has(r"[。、]\Z", before) and has(r"\A(?:です|な[のん])", after)
    if has(_RELATIVE, before[-6:]):
        return True
    if not has(_LONG_AGO, date[0]):
        # 生年月日が違います。正しくは…; 生年月日は…ではなく…
        return has(f"(?:{_HEADING})[^0-9]*(?:[0-9][^。、]*(?:ではなく|でなく|から|→))?\\Z", before)
    is_field = has(_FIELD_BEFORE, before[-6:]) and compiled(_FIELD_AFTER).match(after)
    around = f"{before}0{after}"
    if is_field and ((before and has(_LAST_CENTURY, date[0])) or has(_PARTICULARS, around)):
        return True
    return has(f"{_CUE}|年齢", around)
