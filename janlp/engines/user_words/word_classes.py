"""The parts of speech that a user word can have, under every name that people give them."""

import functools
import re
import unicodedata
from typing import NamedTuple

from janlp.engines.user_words.labels import label_named
from janlp.errors import ArgumentError, did_you_mean


class WordClass(NamedTuple):
    """A part of speech. A user word connects to its neighbours as the `example` does."""

    unidic: str
    ipadic: str
    example: str
    other_names: str = ""


PROPER_NOUN = "名詞,固有名詞,一般"
VERB = "動詞,一般"
ADJECTIVE = "形容詞,一般"
VERBAL_NOUN = "名詞,普通名詞,サ変可能"

# Keyed by UniDic's name, which is what saved models hold. Where classes share a name, the first
# has it.
CLASSES = {
    word_class.unidic: word_class
    for word_class in (
        WordClass(
            PROPER_NOUN,
            PROPER_NOUN,
            "東芝",
            "PROPN カスタム名詞 名詞,固有名詞 名詞,固有名詞,組織 固有名詞,組織名 組織名 商品名",
        ),
        WordClass("名詞,普通名詞,一般", "名詞,一般", "野菜", "NOUN 名詞 名詞,普通名詞 一般名詞"),
        WordClass(VERBAL_NOUN, "名詞,サ変接続", "勉強", "サ変名詞 名詞,普通名詞,サ変形状詞可能"),
        WordClass("名詞,普通名詞,形状詞可能", "名詞,形容動詞語幹", "健康"),
        WordClass("名詞,普通名詞,副詞可能", "名詞,副詞可能", "昨日"),
        WordClass("名詞,普通名詞,助数詞可能", "名詞,接尾,助数詞", "メートル", "助数詞"),
        WordClass("名詞,固有名詞,人名,一般", "名詞,固有名詞,人名,一般", "ナポレオン", "人名"),
        WordClass("名詞,固有名詞,人名,姓", "名詞,固有名詞,人名,姓", "佐藤"),
        WordClass("名詞,固有名詞,人名,名", "名詞,固有名詞,人名,名", "太郎"),
        WordClass("名詞,固有名詞,地名,一般", "名詞,固有名詞,地域,一般", "横浜", "地名"),
        WordClass("名詞,固有名詞,地名,国", "名詞,固有名詞,地域,国", "フランス"),
        WordClass("名詞,数詞", "名詞,数", "百", "NUM"),
        WordClass("代名詞", "名詞,代名詞,一般", "彼女", "PRON"),
        WordClass(VERB, "動詞,自立", "走る", "VERB"),
        WordClass(ADJECTIVE, "形容詞,自立", "高い", "ADJ"),
        WordClass("形状詞,一般", "名詞,形容動詞語幹", "静か", "形容動詞"),
        WordClass("副詞", "副詞,一般", "とても", "ADV 副詞,助詞類接続"),
        WordClass("連体詞", "連体詞", "あらゆる", "DET"),
        WordClass("接続詞", "接続詞", "しかし", "CCONJ"),
        WordClass("感動詞,一般", "感動詞", "こんにちは", "INTJ フィラー 感動詞,フィラー"),
        WordClass("接頭辞", "接頭詞,名詞接続", "超"),
        WordClass("接尾辞,名詞的,一般", "名詞,接尾,一般", "たち"),
        WordClass("助詞,終助詞", "助詞,終助詞", "ね", "PART"),
        WordClass("補助記号,一般", "記号,一般", "※", "SYM 記号 顔文字 補助記号,ＡＡ,顔文字"),
    )
}


def _levels(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFKC", name).upper()
    return tuple(level for level in re.split(r"[\s,、・/-]+", name) if level not in ("", "*"))


@functools.cache
def _names() -> dict[tuple[str, ...], str]:
    """Map whole names, and then their beginnings and ends (固有名詞,人名), to a class."""
    whole: dict[tuple[str, ...], str] = {}
    for key, word_class in CLASSES.items():
        for name in (key, word_class.ipadic, *word_class.other_names.split()):
            whole.setdefault(_levels(name), key)
    names = dict(whole)
    for levels, key in whole.items():
        for start in range(len(levels)):
            for end in range(start + 1, len(levels) + 1):
                if levels[start] != "一般":
                    names.setdefault(levels[start:end], key)
    return names


@functools.lru_cache(maxsize=1024)
def class_named(name: str) -> str:
    """Return the key in `CLASSES` for a UniDic, IPADIC, UPOS or Janome name."""
    if found := _listed_class(name):
        return found
    if label := label_named(name):
        return _names()[{"PERSON": ("人名",), "PLACE": ("地名",)}.get(label, ("PROPN",))]
    hint = did_you_mean(name, (",".join(known) for known in _names()))
    hint = hint or " In a file, put a word that holds a comma in double quotes."
    raise ArgumentError(
        f"{name[:60]!r} is not a part of speech that a user word can have, "
        f"such as 固有名詞, 普通名詞, 人名, 商品名, 動詞, 形容詞, PROPN or ORG.{hint}"
    )


@functools.lru_cache(maxsize=1024)
def nearest_class(name: str) -> str:
    """Return the key in `CLASSES` for a name from an engine's own file, where people make some up.

    >>> nearest_class("カスタム人名"), nearest_class("ユーザー定義,製品")
    ('名詞,固有名詞,人名,一般', '名詞,固有名詞,一般')
    """
    ending = re.search("(?:人名|地名|形容動詞|形容詞|副詞|普通名詞|一般名詞)(?![^,])", name)
    return _listed_class(name) or (class_named(ending[0]) if ending else PROPER_NOUN)


def _listed_class(name: str) -> str | None:
    levels = _levels(name)
    if not levels:
        return PROPER_NOUN
    # A finer level than is listed (名詞,固有名詞,作品名) belongs to the class above it.
    for depth in range(len(levels), 0, -1):
        if levels[:depth] in _names():
            return _names()[levels[:depth]]
    return None
