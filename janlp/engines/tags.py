"""Each dictionary's part-of-speech tags, mapped to word classes that mean the same on all."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from janlp.data import FOLDER

Tags = tuple[str, ...]

# A part of speech is one letter, so that those of a text are bytes.
NOUN, PROPER_NOUN, PRONOUN, NUMERAL = "N", "R", "O", "D"
VERB, ADJECTIVE, ADJECTIVAL_NOUN, ADVERB = "V", "A", "K", "B"
ADNOMINAL, CONJUNCTION, INTERJECTION, AUXILIARY = "T", "C", "I", "X"
CASE_PARTICLE, LINKING_PARTICLE, FINAL_PARTICLE = "c", "l", "f"
PREFIX, NOUN_SUFFIX, ADJECTIVAL_SUFFIX, INFLECTING_SUFFIX = "p", "s", "k", "a"
SYMBOL, PUNCTUATION, SPACE, BREAK = "y", "u", "w", "b"

NAMES = {
    name.lower(): letter
    for name, letter in dict(globals()).items()
    if name.isupper() and isinstance(letter, str)
}
"""What the files in data/grammar/ call them."""

UPOS = {
    NOUN: "NOUN",
    PROPER_NOUN: "PROPN",
    PRONOUN: "PRON",
    NUMERAL: "NUM",
    VERB: "VERB",
    ADJECTIVE: "ADJ",
    ADJECTIVAL_NOUN: "ADJ",
    ADVERB: "ADV",
    ADNOMINAL: "DET",
    CONJUNCTION: "CCONJ",
    INTERJECTION: "INTJ",
    AUXILIARY: "AUX",
    CASE_PARTICLE: "ADP",
    LINKING_PARTICLE: "SCONJ",
    FINAL_PARTICLE: "PART",
    PREFIX: "NOUN",
    NOUN_SUFFIX: "NOUN",
    ADJECTIVAL_SUFFIX: "PART",
    INFLECTING_SUFFIX: "AUX",
    SYMBOL: "SYM",
    PUNCTUATION: "PUNCT",
}

_UNIDIC = {
    NOUN: "名詞,普通名詞,一般 名詞,普通名詞,サ変可能 名詞,普通名詞,形状詞可能 "
    "名詞,普通名詞,サ変形状詞可能 名詞,普通名詞,副詞可能 名詞,普通名詞,助数詞可能 "
    "記号,文字 記号,一般",
    PROPER_NOUN: "名詞,固有名詞,一般 名詞,固有名詞,人名,一般 名詞,固有名詞,人名,姓 "
    "名詞,固有名詞,人名,名 名詞,固有名詞,地名,一般 名詞,固有名詞,地名,国",
    PRONOUN: "代名詞",
    NUMERAL: "名詞,数詞",
    VERB: "動詞,一般 動詞,非自立可能",
    ADJECTIVE: "形容詞,一般 形容詞,非自立可能",
    ADJECTIVAL_NOUN: "形状詞,一般 形状詞,タリ",
    ADVERB: "副詞",
    ADNOMINAL: "連体詞",
    CONJUNCTION: "接続詞",
    INTERJECTION: "感動詞,一般 感動詞,フィラー",
    AUXILIARY: "助動詞 形状詞,助動詞語幹 名詞,助動詞語幹",
    CASE_PARTICLE: "助詞,格助詞 助詞,係助詞 助詞,副助詞",
    LINKING_PARTICLE: "助詞,接続助詞 助詞,準体助詞",
    FINAL_PARTICLE: "助詞,終助詞",
    PREFIX: "接頭辞",
    NOUN_SUFFIX: "接尾辞,名詞的,一般 接尾辞,名詞的,サ変可能 接尾辞,名詞的,副詞可能 "
    "接尾辞,名詞的,助数詞",
    ADJECTIVAL_SUFFIX: "接尾辞,形状詞的",
    INFLECTING_SUFFIX: "接尾辞,形容詞的 接尾辞,動詞的",
    SYMBOL: "補助記号,一般 補助記号,句点 補助記号,読点 補助記号,括弧開 補助記号,括弧閉 "
    "補助記号,ＡＡ,一般 補助記号,ＡＡ,顔文字 空白",
}
_IPADIC = {
    NOUN: "名詞,一般 名詞,サ変接続 名詞,副詞可能 名詞,ナイ形容詞語幹 名詞,引用文字列 "
    "名詞,接続詞的 名詞,動詞非自立的 名詞,非自立,一般 名詞,非自立,副詞可能 記号,アルファベット",
    PROPER_NOUN: "名詞,固有名詞,一般 名詞,固有名詞,人名,一般 名詞,固有名詞,人名,姓 "
    "名詞,固有名詞,人名,名 名詞,固有名詞,地域,一般 名詞,固有名詞,地域,国 名詞,固有名詞,組織",
    PRONOUN: "名詞,代名詞,一般 名詞,代名詞,縮約",
    NUMERAL: "名詞,数",
    VERB: "動詞,自立 動詞,非自立",
    ADJECTIVE: "形容詞,自立 形容詞,非自立",
    ADJECTIVAL_NOUN: "名詞,形容動詞語幹",
    ADVERB: "副詞,一般 副詞,助詞類接続",
    ADNOMINAL: "連体詞",
    CONJUNCTION: "接続詞",
    INTERJECTION: "感動詞 フィラー その他,間投",
    AUXILIARY: "助動詞 動詞,接尾 名詞,接尾,助動詞語幹 名詞,特殊,助動詞語幹 "
    "名詞,非自立,助動詞語幹 名詞,非自立,形容動詞語幹",
    CASE_PARTICLE: "助詞,格助詞,一般 助詞,格助詞,引用 助詞,格助詞,連語 助詞,係助詞 助詞,副助詞 "
    "助詞,並立助詞 助詞,連体化 助詞,副詞化",
    LINKING_PARTICLE: "助詞,接続助詞",
    FINAL_PARTICLE: "助詞,終助詞 助詞,副助詞／並立助詞／終助詞 助詞,特殊",
    PREFIX: "接頭詞,名詞接続 接頭詞,数接続 接頭詞,動詞接続 接頭詞,形容詞接続",
    NOUN_SUFFIX: "名詞,接尾,一般 名詞,接尾,サ変接続 名詞,接尾,人名 名詞,接尾,地域 "
    "名詞,接尾,副詞可能 名詞,接尾,助数詞 名詞,接尾,特殊",
    ADJECTIVAL_SUFFIX: "名詞,接尾,形容動詞語幹",
    INFLECTING_SUFFIX: "形容詞,接尾",
    SYMBOL: "記号,一般 記号,句点 記号,読点 記号,括弧開 記号,括弧閉 記号,空白",
}
IPADIC_CLASSES = FOLDER / "words" / "ipadic_classes.tsv"
# Unicode files these as symbols or letters, and the second group as punctuation.
_PUNCTUATING = frozenset("~～ーｰ|｜`´^<>＜＞")
_MEANINGFUL = frozenset("%％‰#＃&＆@＠※〒")


@dataclass(frozen=True, eq=False)
class TagSet:
    """One dictionary family's tags, and those that janlp gives to a word it has to guess."""

    name: str
    kinds: dict[Tags, str]
    noun: Tags
    numeral: Tags
    symbol: Tags

    def kind(self, pos: Tags, lemma: str) -> str:
        """Return the word class of a word that holds letters or digits."""
        kind = self.kinds.get(pos) or self._nearest_kind(pos)
        if self is IPADIC:
            return _ipadic_exceptions().get((pos, lemma), kind)
        return kind

    @cached_property
    def usual_tags(self) -> dict[str, Tags]:
        """The plainest tags of each word class."""
        return {kind: pos for pos, kind in reversed(self.kinds.items())}

    @cached_property
    def verbal_noun(self) -> Tags:
        """The tags of a noun that takes する."""
        return next(pos for pos in self.kinds if pos[-1].startswith("サ変"))

    def _nearest_kind(self, pos: Tags) -> str:
        """Place a tag from a user's dictionary by the known one that starts most like it."""
        for depth in range(len(pos), 0, -1):
            for known, kind in self.kinds.items():
                if known[:depth] == pos[:depth]:
                    return kind
        return PROPER_NOUN


@lru_cache(maxsize=1024)
def without_blanks(*fields: str) -> Tags:
    return tuple(field for field in fields if field != "*")


def symbol_kind(surface: str) -> str:
    """Tell punctuation from symbols by the characters, since the dictionaries disagree."""
    punctuates = all(
        char in _PUNCTUATING or (unicodedata.category(char)[0] == "P" and char not in _MEANINGFUL)
        for char in surface
    )
    return PUNCTUATION if punctuates else SYMBOL


@cache
def _ipadic_exceptions() -> dict[tuple[Tags, str], str]:
    """Return the IPADIC words whose class in UniDic is not the one that their tag suggests."""
    exceptions: dict[tuple[Tags, str], str] = {}
    for line in IPADIC_CLASSES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            pos, kind, lemmas = line.split("\t")
            exceptions |= {(tuple(pos.split(",")), lemma): kind for lemma in lemmas.split()}
    return exceptions


def _by_tags(table: dict[str, str]) -> dict[Tags, str]:
    return {tuple(pos.split(",")): kind for kind, tags in table.items() for pos in tags.split()}


UNIDIC = TagSet(
    "UniDic",
    _by_tags(_UNIDIC),
    ("名詞", "普通名詞", "一般"),
    ("名詞", "数詞"),
    ("補助記号", "一般"),
)
IPADIC = TagSet("IPADIC", _by_tags(_IPADIC), ("名詞", "一般"), ("名詞", "数"), ("記号", "一般"))
