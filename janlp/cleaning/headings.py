"""What a column's heading says of its cells. Alone in a cell, 山口 or 9012345678 could be anything.

>>> [kinds_under(each) for each in ("Q1.お名前を教えてください【必須】", "TEL（自宅）", "商品名")]
[['names'], ['phones'], []]

Survey tools put numbers, notes and a whole question round the word that tells, so those go first.
"""

from functools import lru_cache
from unicodedata import normalize

from janlp.text.patterns import compiled

_LONGEST = 300
_IN_BRACKETS = r"[(\[{【〔〈《<]([^)\]}】〕〉》>]*+)[)\]}】〕〉》>]?"
_NUMBERING = (
    r"^(?:[\W\d_]|(?:[a-z]{1,2}|question)[ .\-_]?(?=\d)|[a-z][.)]|[設質]?問(?=[ \d])|必須|任意)++"
)
_NOTE = r"(?:[\W\d_]|必須|任意|required|optional|その(?=\d))++$"
_ASKS = r"ください|下さい|願い|\?|か\Z"
_ASKING = (
    r"(?:を[^を]{0,16}?(?:教え|記入|入力|記載|聞かせ|書[いき]|知らせ|答え|願い)|は(?:何|なん)).*"
    r"|(?:は|をどうぞ|ご?(?:記入|入力)欄?|欄)$"
    r"|^(?:please )?(?:what is|what's|enter|provide|type|write|tell us) "
)
# Between a question and one of its fields: 連絡先 - 名前.
_BEFORE_FIELD = r" - |[:>|](?= ?\w)"

_WHOSE = (
    "あなた|貴方|ご?本人|ご自身|お客様|お客さま|お?子様|お子さま|顧客|会員|患者|社員|従業員|生徒|学生|児童"
    "|スタッフ|ユーザー?|応募|参加|利用|宿泊|受講|購入|注文|依頼|受取人?|契約|保護|者|様|の|ご|お"
    "|your|my|first|last|full|family|given|middle|sur|nick|user|display|real|contact|customer"
    "|client|guest|member|patient|employee|student|staff|recipient|respondent|participant|applicant"
)
_ROLE = "担当|(?:回答|記入|申込み?|予約|投稿|作成|代表)者"
_SCRIPT = "漢字|カタカナ|ひらがな|カナ|かな|ローマ字|英字|よみ|ヨミ|kanji|kana|romaji|sei|mei"
_NAME = (
    "[氏姓]?名|名前|姓|[名苗]字|なまえ|ニックネーム|name"
    "|セイ|メイ|フリガナ|ふりがな|[よ読]みがな|ヨミガナ"
)
_AROUND_NAME = f"(?:{_WHOSE}|{_ROLE}|{_SCRIPT}|{_NAME}){{0,8}}"
# These are a person's, whatever stands before them.
_SURELY_NAME = (
    ".*(?:氏名|お名前|おなまえ|姓名|芳名|フルネーム|ペンネーム)"
    f"{_AROUND_NAME}(?:と?ご?(?:連絡先|住所))?"
)
_PHONE_PLACE = "自宅|携帯|会社|勤務先|日中|緊急|home|work|mobile|cell"
_FIELDS = {
    "names": f"(?=.*(?:{_NAME})){_AROUND_NAME}|{_SURELY_NAME}",
    "emails": ".*(?:(?:メール|mail)(?:アドレス|address)|メアド)",
    "phones": "(?:.*(?:電話|携帯|ケータイ|連絡先|fax|ファックス|phone|(?<!ho)tel)"
    f"|mobile|contact(?=n))(?:番号|number|num|no)?(?:{_PHONE_PLACE})?",
    "postal_codes": r".*(?:郵便番号|(?:zip|post(?:al)?)code)|zip",
    "addresses": "(?!.*(?:メール|mail|ip|web|mac|url|店|施設))"
    "(?:.*(?:住所|番地|建物名|マンション名|部屋番号|address(?:line)?)"
    "|street|お?届け先|[配送]送先|送付先)",
    "cards": ".*(?:(?<!マイナンバー)カード番号|card(?:number|no)"
    "|セキュリティコード|暗証番号)|cv[vc]|(?:credit|debit)card",
    "id_numbers": ".*(?:(?:個人|口座|免許証?|旅券|パスポート|保険[証者]|年金|証券)の?番号"
    "|マイナンバー|(?:my|account|passport|licen[cs]e)(?:number|no))",
    "birth_dates": ".*(?:生年月日|誕生日|birthday|birthdate|dateofbirth)|dob",
}
# As a field, 担当者 may be a line of a grid of ratings.
_WHOLE = _FIELDS | {"names": f"{_FIELDS['names']}|ご?(?:{_ROLE})者?様?"}
# Places are often named like people, and a column of places holds nothing else.
_PLACES = r".{0,4}(?:エリア|地域|地区|都道府県|市区?町村|店舗|支店|施設|居住地|出身地?|住まい)名?"


@lru_cache(maxsize=1024)  # Each record of JSON Lines brings its keys again.
def kinds_under(heading: str) -> list[str]:
    """Return the kinds of personal data that each cell under `heading` is, as a whole."""
    question, notes = _parts(heading)
    field = compiled(_BEFORE_FIELD).split(question)[-1]
    kinds = [
        kind for kind in _FIELDS if _says(_WHOLE[kind], question) or _says(_FIELDS[kind], field)
    ]
    # 【氏名】 and 申込者 [お名前], but not 人数(名) or 会社(フリガナ).
    if not _subject(question):
        kinds += [kind for note in notes for kind in _WHOLE if _says(_WHOLE[kind], note)]
    return kinds or ["names" for note in notes if _says(_SURELY_NAME, note)][:1]


@lru_cache(maxsize=1024)
def holds_places(heading: str) -> bool:
    return _says(_PLACES, _parts(heading)[0])


def _parts(heading: str) -> tuple[str, list[str]]:
    """Return the sentence that asks, or else the first one, and what stands in brackets."""
    plain = normalize("NFKC", heading[:_LONGEST]).lower().replace("〒", "郵便番号")
    outside = compiled(_IN_BRACKETS).sub(" ", plain).partition("※")[0]
    sentences = [each for each in compiled(r"[。\n]|(?<=\?)").split(outside) if _subject(each)]
    asking = (each for each in sentences if compiled(_ASKS).search(each))
    question = next(asking, sentences[0] if sentences else "")
    if field := compiled(r".*( - .+)").match(outside):
        question += "" if field[1] in question else field[1]  # Qualtrics puts it last.
    return question, compiled(_IN_BRACKETS).findall(plain)


def _subject(phrase: str) -> str:
    """Return what `phrase` asks for, with no number, note, verb, space or sign."""
    for extra in _NUMBERING, _NOTE, _ASKING, r"[\W\d_]+":
        phrase = compiled(extra).sub("", phrase)
    return phrase


def _says(pattern: str, phrase: str) -> bool:
    return bool(compiled(pattern).fullmatch(_subject(phrase)))
