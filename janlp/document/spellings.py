"""A word's identity: what all its spellings share. Tables, word lists and searches go by it.

>>> word_key("わかりにくい") == word_key("分かりにくい"), word_key("お部屋") == word_key("部屋")
(True, True)
>>> word_key("辛い") == word_key("つらい"), word_key("タイマ") == word_key("大麻")
(False, False)

The tables come from scripts/derive_words.py and scripts/derive_keys.py.
"""

import re
from functools import cache, lru_cache
from itertools import chain
from unicodedata import normalize

from janlp.data import word_lines
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.text.old_kanji import usual_kanji
from janlp.text.words import unify_word

_NEGATED, _NEGATED_KEY = "_NEG", "_neg"
_LONGEST_PART, _LONGEST_COMPOUND = 7, 40
_KANJI = re.compile("[㐀-鿿豈-﫿\U00020000-\U0003ffff]")
# A polite prefix, but not where the word means something else without it: お金, ご飯, お守り.
_POLITE = re.compile(
    "[おご](?=[ァ-ヺ一-鿿])(?!(?:[金飯盆腹宅前袋冷代陰手上産役礼節玉供腰宮札]|守り|釣り|笑い|化け|造り|通し"
    "|返し|手洗い|中元|使い|決まり|手製|年玉|坊さん|世辞|機嫌|主人|握り|絞り|洒落|代わり|開き)$)"
).match
_POLITE_KANA = re.compile("[おご]([ぁ-ゖ]{2,})").match
EASE = {"難い": "にくい", "辛い": "づらい", "ずらい": "づらい", "易い": "やすい"}
_SUFFIXED_VERB = re.compile("(.+)(にくい|づらい|やすい|難い|辛い|ずらい|易い)").fullmatch
TO_STEM = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))
FROM_STEM = {stem: ending for ending, stem in TO_STEM.items()}
# 霞が関 and 霞ヶ関, チェック・イン, café
_VARYING = re.compile(
    """(?x) [がヶヵガ・À-ɏ] (?: (?<=[一-鿿][がヶヵガ])(?=[一-鿿]) | (?<=^[ヶヵ])$
                              | (?<=[ァ-ー]・)(?=[ァ-ー]) | (?<=[À-ɏ]) )"""
)
# The engines make names and particles of 高っ, おいしー and 広ーい.
_EXCLAIMED = """
    高い 安い 狭い 広い 遅い 早い 速い 近い 遠い 寒い 暑い 熱い 古い 汚い 臭い 重い 軽い 長い 短い
    暗い 怖い 甘い 薄い 多い 少ない 凄い 酷い 旨い 美味い 不味い 美味しい 楽しい 嬉しい 可愛い
    おいしい たのしい うれしい かわいい すごい まずい ひどい せまい さむい やばい でかい
    うるさい""".split()  # noqa: SIM905
EXCLAMATIONS = {
    word[:-1] + ending: word for word in _EXCLAIMED for ending in ("っ", "ッ", "ー", "ーい", "ぃ")
}


@lru_cache(maxsize=16384)  # Several rules ask about each new word.
def match_key(word: str) -> str:
    """Return what two spellings share if they differ only in width, case, long vowels or spaces."""
    key = unify_word(word).casefold().replace(" ", "")
    return word if key == word else key  # no second copy of most words


def plain_key(word: str) -> str:
    """Like `match_key`, and also without old kanji, accents, and marks that names vary in.

    >>> plain_key("慶應"), plain_key("自由が丘"), plain_key("チェック・イン"), plain_key("Café")
    ('慶応', '自由ケ丘', 'チェックイン', 'cafe')
    """
    return _VARYING.sub(_plain_letter, usual_kanji(match_key(word)))


def _plain_letter(letter: re.Match[str]) -> str:
    return "" if letter[0] == "・" else "ケ" if letter[0] > "ぁ" else normalize("NFD", letter[0])[0]


def word_key(term: str) -> str:
    """Return what all spellings of a term share. It is for comparing, and not for showing."""
    return _recent_key(term) if len(term) <= _LONGEST_COMPOUND else _key(term)


def _key(term: str) -> str:
    if " " in term:
        return " ".join(map(word_key, term.split(" ")))
    word, mark = match_key(term), ""
    if word.endswith(_NEGATED_KEY):
        word, mark = word.removesuffix(_NEGATED_KEY), _NEGATED
    word = standard_spelling(EXCLAMATIONS.get(word, word))
    if not word.isascii() and (plain := _VARYING.sub(_plain_letter, usual_kanji(word))) != word:
        word = standard_spelling(plain)
    word = _same_words().get(word, word)
    if word.isascii() or len(word) > _LONGEST_COMPOUND:
        return word + mark
    if "そば" not in word:
        if word in _standards():
            return word + mark
    elif word != "そば":  # which alone may mean "beside"
        word = word.replace("そば", "蕎麦")
    return _without_polite_prefix(_with_standard_parts(word)) + mark


# Stop words are looked up by it, and then a table asks about each of its terms again.
_recent_key = lru_cache(maxsize=2**18)(_key)


def family_key(key: str) -> str:
    """Return what a `word_key` shares with that of its noun, if it is a verb's.

    >>> family_key(word_key("申込む")) == family_key(word_key("申込"))
    True
    """
    if ending := TO_STEM.get(key[-1:]):
        for stem in (key[:-1] + ending, key[:-1])[: 1 + (ending == "り")]:
            if stem in verbal_nouns():
                return word_key(stem)
    return key


def standard_spelling(word: str) -> str:
    """Return the usual spelling of a word, without a polite prefix.

    >>> standard_spelling("お問合せ"), standard_spelling("つかい易い"), standard_spelling("お金")
    ('問い合わせ', '使いやすい', 'お金')
    """
    standards = _standards()
    word = standards.get(word.lower(), word)
    if word[:1] in "おご":
        word = _without_polite_prefix(word)
        word = standards.get(word, word)
    if word[-1:] == "い" and word not in standards and (verb := _SUFFIXED_VERB(word)):
        return _standard_stem(verb[1]) + EASE.get(verb[2], verb[2])
    return word


def is_listed(word: str) -> bool:
    """Tell whether the table of spellings has `word`."""
    return word in _standards()


def other_spellings(word: str) -> list[str]:
    """Return the listed spellings of `word`, the standard one first."""
    standard = standard_spelling(word)
    heads = {standard, _standards().get(word, standard), _same_words().get(standard, standard)}
    return [standard, *(each for head in sorted(heads) for each in _spellings().get(head, ()))]


def usual_lemma(entry: Entry) -> str:
    """Return the dictionary form that people know: 感じる for 感ずる, and 見る for 見れる."""
    lemma = entry.lemma
    return verb_lemmas().get(lemma, lemma) if entry.kind == tags.VERB else lemma.replace("’", "'")


def has_kanji_spelling(word: str) -> bool:
    """Tell whether a word in kana is a common one that kanji can write too, as エビ is."""
    return word in _standards() and _standards()[word] in _words_with_kanji()


def kanji(word: str) -> frozenset[str]:
    """Return the kanji in `word`."""
    return frozenset(_KANJI.findall(word))


@cache
def verbal_nouns() -> frozenset[str]:
    """Return the forms of verbs that are common nouns too, as 引っ越し is."""
    return frozenset(chain.from_iterable(word_lines("verbal_nouns")))


@cache
def verb_lemmas() -> dict[str, str]:
    """From a verb's dictionary form, as an engine may give it, to the usual one."""
    return {other: usual for usual, other in word_lines("lemmas")}


@cache
def _standards() -> dict[str, str]:
    return {word: words[0] for words in word_lines("spellings") for word in words}


@cache
def _same_words() -> dict[str, str]:
    """From a standard spelling to another that is the same word, as 周る is 回る."""
    return {word: words[0] for words in word_lines("same_words") for word in words[1:]}


@cache
def _spellings() -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for word, head in chain(_standards().items(), _same_words().items()):
        listed.setdefault(_same_words().get(head, head), []).append(word)
    return listed


@cache
def _openings() -> frozenset[str]:
    return frozenset([word[:2] for word in _standards()])


@cache
def _words_with_kanji() -> frozenset[str]:
    return frozenset(head for word, head in _standards().items() if max(word) >= "一")


def _without_polite_prefix(word: str) -> str:
    if word[:1] not in "おご":
        return word
    if _POLITE(word):
        return word[1:]
    # Before kana only a known word tells おみやげ from おもちゃ.
    kana = _POLITE_KANA(word)
    return word[1:] if kana and kana[1] in _standards() and kana[0] not in _standards() else word


def _standard_stem(stem: str) -> str:
    """Spell the わかり of わかりにくい as its verb is spelled."""
    if verb := _standards().get(stem[:-1] + FROM_STEM.get(stem[-1], "?")):
        return verb[:-1] + TO_STEM.get(verb[-1], verb[-1])
    return _standards().get(stem + "る", stem + "る")[:-1]


def _with_standard_parts(compound: str) -> str:
    """Respell the longest listed word at each place, so that カニ料理 meets 蟹料理.

    A cut in the wrong place does no harm, since no other word has the key that comes of it.
    """
    standards, openings, respelled, at = _standards(), _openings(), "", 0
    while at < len(compound):
        part = compound[at]
        if compound[at : at + 2] in openings:
            part = compound[at : at + _LONGEST_PART]
            while len(part) > 1 and part not in standards:
                part = part[:-1]
        respelled += standards.get(part, part)
        at += len(part)
    return compound if respelled == compound else respelled  # no second copy of most words
