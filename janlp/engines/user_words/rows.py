"""One user word, and the checks that every row passes wherever it comes from."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from janlp.engines.user_words.labels import LABELS, label_in, label_named
from janlp.engines.user_words.word_classes import (
    ADJECTIVE,
    PROPER_NOUN,
    VERB,
    VERBAL_NOUN,
    class_named,
)
from janlp.errors import ArgumentError, LimitError
from janlp.files.word_lists import WORD_NAMES, ListKind
from janlp.text.characters import HIRAGANA, KATAKANA, LINE_BREAKS
from janlp.text.kana import to_katakana

MAX_CHARACTERS = 255
MAX_WORDS = 1_000_000
VERB_ENDINGS = tuple("うくぐすつぬぶむる")

COLUMNS = ListKind(
    {
        "word": f"{WORD_NAMES} surface 表層形 表層 表記 見出し 見出し語 index_form indexform",
        "pos": "pos upos part_of_speech partofspeech 品詞",
        "level": "pos1 pos2 pos3 pos4",
        "reading": "reading reading_form readingform yomi kana 読み よみ ヨミ 読み方 読み仮名 "
        "よみがな ふりがな フリガナ",
        "lemma": "lemma base base_form baseform normalized_form normalizedform 原形 原型 基本形 "
        "辞書形 語彙素 代表表記",
        "label": "label entity entity_label entity_type ラベル 固有表現",
    },
    marks=",;|，、\u3000 ",
    detail=r"\w*(?:名詞|動詞|形容詞|形状詞|副詞)(?:\W.*)?|人名|地名|PROPN|NOUN|VERB",
    weak_detail="|".join(name for name in LABELS if name.isascii() or name.endswith("名")),
)
_FORBIDDEN = re.compile(f"[\0-\x1f\x7f{LINE_BREAKS}\ud800-\udfff]")
_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}ー・ ]+")


class UserWord(NamedTuple):
    """A checked row. `pos` is a key of `CLASSES`; an empty `reading` or `lemma` was not given."""

    word: str
    pos: str = PROPER_NOUN
    reading: str = ""
    lemma: str = ""
    label: str = ""
    """Empty where `pos` says as much, so that a row is stored as earlier releases stored it."""

    @property
    def entity_label(self) -> str:
        return self.label or label_in(self.pos)


def column_named(name: str) -> str | None:
    """Return the field of `UserWord` that a header cell or a key stands for."""
    role = COLUMNS.role(name)
    return role if role in UserWord._fields else None


def as_katakana(text: str) -> str:
    """Return `text` in full-width katakana, or nothing unless it is all kana."""
    text = unicodedata.normalize("NFKC", text)
    return to_katakana(text) if _KANA.fullmatch(text) else ""


def checked_word(cells: Iterable[str]) -> UserWord:
    """Return the `UserWord` for a word, POS, reading, lemma and label, or raise `ArgumentError`."""
    word, *details = [cell.strip() for cell in cells] or [""]
    _check_text("word", word)
    if not word:
        raise ArgumentError("the word is empty")
    if not any(details):
        return UserWord(word)
    pos, reading, lemma, label = (
        "" if cell == "*" else cell for cell in [*details, "", "", ""][:4]
    )
    if any(details[4:]) or (label and not label_named(label)):
        raise ArgumentError(
            "a row has at most four fields, and then a label such as PERSON, ORG, PLACE, PRODUCT "
            "or EVENT. Put a field that holds a comma in double quotes"
        )
    _check_text("reading", reading)
    _check_text("lemma", lemma)
    if reading and not as_katakana(reading):
        raise ArgumentError(f"the reading of {word!r} must be in kana; got {reading!r}")
    word_class = class_named(pos)
    if word_class == ADJECTIVE and not (len(word) > 1 and word.endswith("い")):
        word_class = "形状詞,一般"  # ADJ covers the adjectives that take な too.
    if word_class == VERB and len(word) > 2 and word.endswith("する"):
        # Every dictionary reads 勉強する as a noun and する.
        stems = word[:-2], as_katakana(reading).removesuffix("スル"), lemma.removesuffix("する")
        return UserWord(stems[0], VERBAL_NOUN, *stems[1:])
    if word_class == VERB and not (len(word) > 1 and word.endswith(VERB_ENDINGS)):
        raise ArgumentError(f"list the verb {word!r} in its dictionary form, as ググる is")
    label = label_named(label) or (label_in(pos) if "固有名詞" in word_class else "")
    label = "" if label == label_in(word_class) else label
    return UserWord(word, word_class, as_katakana(reading), lemma, label)


def check_count(count: int, source: str) -> None:
    if count > MAX_WORDS:
        raise LimitError(f"{source} has more than {MAX_WORDS:,} words, which is the limit")


def _check_text(field: str, text: str) -> None:
    if _FORBIDDEN.search(text):
        raise ArgumentError(
            f"the {field} {text[:40]!r} holds a line break, a control character "
            "or a lone surrogate; is a quote left open?"
        )
    if len(text) > MAX_CHARACTERS:
        raise ArgumentError(
            f"the {field} {text[:20]!r}... has {len(text):,} characters; "
            f"the limit is {MAX_CHARACTERS}"
        )
