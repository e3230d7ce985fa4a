"""What a line or sentence shows of being part of a signature or a footer.

>>> [sign.name for sign in signs_of(["iPhoneから送信", "山田太郎", "駐車場無料希望"]).values()]
['FORMULA', 'NAME', 'REQUEST']
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from unicodedata import normalize

from janlp.tasks.sentiment.tables import sentiment
from janlp.tokenizer import Tokenizer


class Sign(Enum):
    FORMULA = auto()
    """A set greeting or notice. It says nothing of the lines beside it."""
    HEADING = auto()
    """A credit, an address or the heading of links: what follows is a footer."""
    RULE = auto()
    NAME = auto()
    """A person or an office, which may as well be an answer."""
    LABEL = auto()
    """Any other line without a predicate."""
    SENTENCE = auto()
    OPINION = auto()
    """Praise or a complaint."""
    REQUEST = auto()


_RULE = re.compile(r"--|([-=_*~#+─━―‐ー・◆◇■□●○★☆])[-=_*~#+─━―‐ー・◆◇■□●○★☆]{2,}")
_GREETING = (
    r"(?:いつも|大変)*お世話になって(?:おり|い)ます|お疲れ(?:様|さま)です|敬具|以上"
    r"|(?:以上、?|今後とも|引き続き|何卒|どうぞ)*(?:よろ|宜)しくお願い(?:(?:いた|致)?し|申し上げ)ます"
    r"|[-a-z0-9]+(?:メール|スマートフォン)?から送信|sentfrommy\w+|.{0,20}(?:outlook|版).{0,10}を入手"
)
_SUBJECT = (
    "(?:本|当|この)(?:電子|e-?)?(?:メール|アドレス|メッセージ|アンケート|調査|記事|キャンペーン)"
    "|個人情報|ご(?:回答|記入)|いただいた"
)
_PROMISE = (
    "(?:(?:使わ|(?:利用|使用|活用|管理|参考に)さ)せていただき|(?:利用|使用|管理|開示|提供|公開)(?:いた|致)?し"
    "|(?:[送配]信|お送り)(?:されてい|してい|しており)|場合が(?:あり|ござい))ま(?:す|せん)"
    "|送信専用.{0,8}(?:です|ます)"
)
_FORMULA = re.compile(
    rf"^\W*(?:{_GREETING})\W*$|(?:{_SUBJECT}).{{0,80}}(?:{_PROMISE})\W*$"
    r"|(?:ご(?:了承|容赦)(?:ください|下さい)|個人の感想です)\W*$|お心当たり[のが]ない|誤って受信された"
    r"|無断(?:転載|複製).{0,20}(?:禁[じず]|禁止\W*$|お断り)|intendedrecipient|tounsubscribe"
)
_HEADING = re.compile(
    r"^\W*(?:関連(?:記事|リンク|情報|サイト|ニュース)|あわせて読みたい)\W*$"
    r"|^\W*(?:(?:記事)?執筆|文責|制作編集|編集部|発行元?|販売元|(?:情報)?提供元|出典|問い?合わ?せ先):"
    r"|もっと(?:[見み]る|読む)\W*$|はこちら(?:から|まで)?\W*$|©|copyright[(\d]|rights?reserved"
)
# An answer may hold one of these too, so they count only in a line without a predicate.
_CONTACT = re.compile(
    r"https?://|www\.|\w@\w|〒|(?:tel|fax|電話|携帯)(?:番号)?[:.]?[\d(]|株式会社|有限会社|合同会社|\([株有]\)"
)
_OFFICE = re.compile(r"(?:[部課係]|支配人|[店社部課館院所]長|担当|事務局|窓口|センター|一同)$")
_LINK = re.compile(r"[!-~]{4,}")
_PREDICATES = ("VERB", "ADJ", "AUX")


def sign_in_letters(piece: str) -> Sign | None:
    """Return the sign that the letters alone give."""
    key = _key(piece)
    if _RULE.fullmatch(key):
        return Sign.RULE
    return Sign.FORMULA if _FORMULA.search(key) else Sign.HEADING if _HEADING.search(key) else None


def may_open_footer(piece: str) -> bool:
    return sign_in_letters(piece) in (Sign.RULE, Sign.HEADING) or bool(_CONTACT.search(_key(piece)))


def signs_of(pieces: Iterable[str]) -> dict[str, Sign]:
    """Return the sign of each piece. Words are read only where the letters do not tell."""
    signs = {piece: sign_in_letters(piece) for piece in pieces}
    if unread := [piece for piece, sign in signs.items() if sign is None]:
        judged, tokenizer = sentiment([_LINK.sub(" ", piece) for piece in unread]), Tokenizer()
        for piece, label, is_request in zip(
            unread, judged["label"], judged["request"], strict=True
        ):
            if is_request or label != "neutral":
                signs[piece] = Sign.REQUEST if is_request else Sign.OPINION
            else:
                signs[piece] = _by_words(piece, tokenizer)
    return {piece: sign for piece, sign in signs.items() if sign}


def _by_words(piece: str, tokenizer: Tokenizer) -> Sign:
    words, key = tokenizer.tokenize(piece), _key(piece)
    if key.endswith(("。", "!", "?")) or any(word.upos in _PREDICATES for word in words):
        return Sign.SENTENCE
    if _CONTACT.search(key):
        return Sign.HEADING
    is_name = _OFFICE.search(key) or any("人名" in word.pos for word in words[-1:])
    return Sign.NAME if is_name else Sign.LABEL


def _key(piece: str) -> str:
    return "".join(normalize("NFKC", piece).lower().split())
