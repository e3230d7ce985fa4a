"""The entity labels that a user word can declare, under every name that people give them."""

import functools
import re
import unicodedata

_NAMES = {
    "PERSON": "人名 人物 人物名 氏名 PER",
    "ORG": "組織 組織名 会社名 企業名 法人名 団体名 ORGANIZATION",
    "PLACE": "地名 地域 場所 施設 施設名 LOC LOCATION GPE",
    "PRODUCT": "商品 商品名 製品 製品名 サービス名 作品名",
    "EVENT": "イベント イベント名 行事名",
    "DATE": "日付",
    "TIME": "時刻",
    "MONEY": "金額",
    "PERCENT": "割合",
}
LABELS = {name: label for label, names in _NAMES.items() for name in (label, *names.split())}


def label_named(name: object) -> str:
    """Return the label that `name` stands for, or nothing."""
    return LABELS.get(unicodedata.normalize("NFKC", str(name)).strip(" .。").upper(), "")


@functools.lru_cache(maxsize=1024)
def label_in(pos: str) -> str:
    """Return the label that a part of speech names at its finest level, or nothing.

    >>> label_in("名詞-固有名詞-組織"), label_in("カスタム商品名"), label_in("名詞,接尾,人名")
    ('ORG', 'PRODUCT', '')
    """
    levels = [] if "接尾" in pos else re.split(r"[\s,，、・/-]+", pos)
    labels = (label_named(level.removeprefix("カスタム")) for level in reversed(levels))
    return next(filter(None, labels), "")
