"""Where a text has street addresses, from the prefecture down to the building and the room.

>>> addresses("港区の公園と、東京都港区芝公園4-2-8 さくら荘201です")
[(7, 28)]

The search starts from a number, since every address has one. What stands before it has to be a
town, and the less the number looks like a house's, the more of the address there has to be.
"""

import re
from collections.abc import Iterator

from janlp.text.characters import KANJI, KATAKANA
from janlp.text.finders import Span
from janlp.text.folding import KANJI_DIGITS, NUMERAL, found_when_plain
from janlp.text.patterns import compiled

_HAS_NUMBER = rf"\d|[{KANJI_DIGITS}十百千](?:[\W丁番のノー{KANJI_DIGITS}十百千])"
_SIGN = r"[市区町村郡丁番住宅先〒\0]|\d[\Wー]\d"
_LOOK_BACK = 64
_LETTER = f"{KANJI}{KATAKANA}ー○◯●△□×"  # ○○ is a name that is left out.

_PREFECTURE = (
    "(?:北海道|東京都|大阪府|京都府|(?:青森|岩手|宮城|秋田|山形|福島|茨城|栃木|群馬|埼玉|千葉|神奈川"
    "|新潟|富山|石川|福井|山梨|長野|岐阜|静岡|愛知|三重|滋賀|兵庫|奈良|和歌山|鳥取|島根|岡山|広島"
    "|山口|徳島|香川|愛媛|高知|福岡|佐賀|長崎|熊本|大分|宮崎|鹿児島|沖縄|[○◯〇●]{2})県)"
)
_CITY_IN_KANA = (
    "さいたま|つくばみらい|つくば|ひたちなか|かすみがうら|いわき|むつ|つがる|にかほ|さくら|みどり"
    "|いすみ|あきる野|ふじみ野|かほく|あわら|伊豆の国|みよし|あま|いなべ|たつの|南あわじ|紀の川"
    "|さぬき|東かがわ|うきは|みやま|えびの|いちき串木野|南さつま|うるま"
)
_CITY = f"(?:(?:{_CITY_IN_KANA})市|[{_LETTER}]{{1,6}}[市区郡町村])"
# 芝公園, みなとみらい, 北1条西, 寺町通御池上る
_TOWN_PART = rf"[{_LETTER}]|[0-9]{{1,2}}(?:条|線|区|地割|番町)"
_AFTER_NO = "丘台森原内門野山里杜宮町庄浦瀬沢谷坂島川池木"  # 竹の山, 学園の森
_PARTICLE = f"から|まで|です|ます|[をへ]|[はにで][^ぁ-ゖ丘台森原内門野]|の[^ぁ-ゖ{_AFTER_NO}]"
_TOWN = f"(?:{_TOWN_PART}|(?!{_PARTICLE})[ぁ-ゖ]| (?=[{_LETTER}]))"
_KANA_TOWN = f"[ぁ-ゖ]+[丘台野町]|の[{_AFTER_NO}]|[上下]る|入る"  # つつじが丘, あざみ野, 三条上る
_PLACE = (
    rf"(?P<prefecture>{_PREFECTURE} ?)?{_CITY}(?P<town>{_TOWN}{{0,24}})"
    r"(?<![はがにでともの約計全各第]) ?\Z"
)
_TOWN_ALONE = (
    rf"(?:{_PREFECTURE} ?)?(?:{_TOWN_PART}|(?<=[{_LETTER}])[がの](?=[{_AFTER_NO}])){{1,16}} ?\Z"
)
_HEADING = "[現新旧]?住所|所在地|(?:届け?|[配発転]送|送[付り]|宛|転居|引っ?越し?)先|自宅"
# A postal code may be masked already.
_AFTER_CUE = (
    rf"(?:{_HEADING}|新居|実家|場所|現場|\0|[0-9]{{3}}-[0-9]{{4}})(?:[\W_]|[はがを]|です){{0,6}}\Z"
)
_BEFORE_CUE = "に(?:住|引っ?越|転居)|在住|(?:に|へ|まで)(?:配[達送]|お?届け|送って|[郵発]送|集荷)"
_NO_PART = f"{_HEADING}|[去昨今来]年|[先今来][月週]|現在"

_DASH = "(?: ?- ?|[のノ])"
_MORE = f"(?:{_DASH}[A-Z]?{NUMERAL}){{0,4}}"
_KANJI_NUMBER = f"[{KANJI_DIGITS}十百千]"
_NUMBER = (
    rf"(?<![0-9])(?:(?P<block>{NUMERAL} ?丁(?:目|(?=[0-9]))"
    rf"(?:[ \-]?{NUMERAL}(?![一-龥](?<![番号])(?<={_KANJI_NUMBER}.))(?: ?番地?)?)?)"
    rf"|(?P<lot>{NUMERAL}(?:番地|番(?=[ の]?{NUMERAL})))"
    rf"|[0-9]{{1,5}}+(?![条線区]|地割|番町)"
    rf"|{_KANJI_NUMBER}{{1,5}}+(?={_DASH}{NUMERAL}|(?<={_KANJI_NUMBER}{{2}})(?![一-龥])))"
    rf"(?:(?<=[番地]) ?{NUMERAL})?{_MORE}(?:番地?{NUMERAL}?)?(?: ?号室?{_MORE})?"
)
_DATE = r"(?:19|20)[0-9]{2}-[01]?[0-9]-[0-3]?[0-9]"
# These make an amount, a time or a road of a number.
_COUNTER = (
    r"[0-9%]|[.:/~〜][0-9]|,[0-9]{3}(?![0-9\-])| ?(?i:[kcm]?m)(?![A-Za-z])|[かヶケカ箇][所月国]"
    r"|[円個件台枚点人名年月日時分秒回歳才度泊軒万億位割倍本社校館店駅線階世代期次種部組色品つ周]"
    r"|キロ|メートル|パーセント|(?<=号)車|交差点|付近|周辺"
)

_BUILDING_WORD = (
    "ビル|マンション|ハイツ|コーポ|アパート|メゾン|レジデンス|タワー|ハウス|ヒルズ|コート|パレス"
    "|ハイム|シャトー|テラス|プラザ|ヴィラ|荘|団地|住宅|社宅|宿舎|寮|館|棟"
)
_CONTACT = "(?i:tel|fax)|電話|携帯"
_BUILDING_NAME = (
    rf"(?:(?!{_CONTACT})[{_LETTER}A-Za-zⅠ-Ⅻ・'&.]|(?<=第)[0-9]{{1,2}}|[0-9]{{1,2}}(?:[番号]館|番街|号?棟)"
    rf"| (?!{_CONTACT})(?=[{KATAKANA}A-Za-z]|\w{{1,3}}棟)"
    rf"|(?!から|まで|です|[をへにはでと])[ぁ-ゖ]"
    rf"|[はにと](?=[ぁ-ゖ]{{1,5}}(?:{_BUILDING_WORD})"
    rf"|[ぁ-ゖ]{{1,4}} ?[0-9]{{3}}(?:号|\W|\Z))){{1,30}}"
)
_ROOM = (
    rf"(?:[ \-]?(?:[A-Z]-?|#)?(?:[0-9]{{1,4}}+|{_KANJI_NUMBER}{{1,4}}+(?=[号階]))"
    rf"(?:号室|[号室階]|-?[A-Z](?![A-Za-z])|(?!{_COUNTER}|-[0-9]{{2,4}}-|\([0-9]))){{1,2}}"
)
_BUILDING = (
    r"(?P<gap>[ 、,]{0,2}(?:\r?\n *)?(?P<bracket>\()?)(?![のがもやな](?![ぁ-ゖ]))"
    rf"(?P<name>{_BUILDING_NAME})?(?P<room>{_ROOM})?(?(bracket)\))"
)
# コーポ天六 and 青葉荘, but not the 前 of B棟前.
_UP_TO_ITS_NAME = (
    rf".*(?:{_BUILDING_WORD})(?:(?<=[{KATAKANA}ー])[{_LETTER}A-Za-zⅠ-Ⅻ]*)?(?:{_KANJI_NUMBER}*)"
)

_LATIN_WORDS = r"[A-Z][A-Za-zōū\-]{1,20}(?: [A-Z][A-Za-zōū\-]{1,20}){0,2}"
_IN_LATIN_LETTERS = (
    r"(?<![0-9\-])(?:(?:#|Room |Apt\.? )?[0-9]{2,4},? )?[0-9]{1,4}(?:-[0-9]{1,4}){1,3}"
    rf",? {_LATIN_WORDS},? {_LATIN_WORDS}(?:(?<=-ku)|(?<=-shi)|(?<= City)|(?=, (?:Tokyo|Japan)))"
    rf"(?:, {_LATIN_WORDS}){{0,2}}"
)


def addresses(text: str) -> list[Span]:
    """Return the spans of the street addresses in `text`. A town with no number is none."""
    may_have_one = compiled(_HAS_NUMBER).search(text) and compiled(_SIGN).search(text)
    return found_when_plain(_spans, text) if may_have_one else []


def _spans(text: str) -> Iterator[Span]:
    if ", " in text:
        yield from (match.span() for match in compiled(_IN_LATIN_LETTERS).finditer(text))
    done = position = 0
    while number := compiled(_NUMBER).search(text, position):
        position = number.end()
        if (start := _start(text, number, max(done, number.start() - _LOOK_BACK))) is not None:
            done = position = _end(text, number.end())
            yield start, done


def _start(text: str, number: re.Match[str], limit: int) -> int | None:
    """Return where the address starts that has `number`, if that is a house's."""
    at, parts = number.start(), len(compiled(NUMERAL).findall(number[0]))
    is_worded = bool(number["block"] or number["lot"])
    is_plainly_one = parts > 2 or (is_worded and parts > 1) or "番地" in number[0]
    is_amount = not is_plainly_one and compiled(_COUNTER).match(text, number.end())
    if is_amount or compiled(_DATE).fullmatch(number[0]):
        return None
    has_city = compiled("[市区郡町村]").search(text, limit, at)
    if has_city and (place := compiled(_PLACE).search(text, limit, at)):
        start = _first_of_place(text, place.start())
        is_full = place["prefecture"] or _follows_cue(text, start)
        is_prose = compiled("[ぁ-ゖ]").search(compiled(_KANA_TOWN).sub("", place["town"]))
        is_rural = compiled("[市郡].*[町村字]").search(place[0])
        if parts > 1:
            is_address = is_plainly_one or is_full or not is_prose
        else:
            has_town = is_rural or (is_full and place["town"].strip())
            is_address = is_plainly_one or (has_town and not is_prose)
        if is_address:
            return start
    if not (is_worded or parts > 1):
        return None
    town = compiled(_TOWN_ALONE).search(text, max(limit, at - 24), at)
    start = _first_of_place(text, town.start()) if town else at
    if _follows_cue(text, start) or compiled(_BEFORE_CUE).match(text, number.end()):
        return start if is_worded or start < at else None
    if compiled("[1一]丁目[1一]番地").fullmatch(number[0]) and not town:  # the first thing to do
        return None
    # With no city and no cue, 芝公園4-2-8 could be a model's number, unless a building follows.
    building = text[number.end() : _end(text, number.end())] if town and parts > 2 else ""
    has_building = compiled(f"{_BUILDING_WORD}|号室").search(building)
    is_address = (number["block"] and parts > 1) or (town and "番地" in number[0]) or has_building
    return start if is_address else None


def _first_of_place(text: str, start: int) -> int:
    """Skip a word that is written against the address."""
    word = compiled(_NO_PART).match(text, start)
    return word.end() if word else start


def _follows_cue(text: str, start: int) -> bool:
    return bool(compiled(_AFTER_CUE).search(text, max(0, start - 16), start))


def _end(text: str, end: int) -> int:
    """Return where an address ends, with its building, whose numbers do at `end`."""
    if not (building := compiled(_BUILDING).match(text, end)):
        return end
    name, room = building["name"] or "", building["room"]
    named = compiled(_UP_TO_ITS_NAME).match(name)
    is_near = not building["gap"].strip(" ") or compiled(f"[{KATAKANA}]").search(name)
    if room and (named or is_near or compiled("[号室階F]").search(room)):
        return building.end()
    return building.start("name") + named.end() if named else end
