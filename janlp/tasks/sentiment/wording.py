"""Names for targets and predicates, from their words and never from a text that may be masked."""

from collections.abc import Sequence
from itertools import pairwise

from janlp.document.classes import is_of
from janlp.document.spellings import standard_spelling, usual_lemma
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.text.words import unify_word

# Where the standard spelling, which is in lower case and has no polite prefix, would look odd.
_AS_SHOWN = {
    "wi-fi": "Wi-Fi",
    "有る": "ある",
    "無い": "ない",
    "勧め": "おすすめ",
    "見晴": "見晴らし",
}
_AS_SHOWN |= {"当地": "ご当地"} | {word: word for word in ("しやすい", "しにくい", "しづらい")}
_AS_SHOWN["よく"] = "良い"
_BEFORE_ZU = {"せ": "し", "おら": "い"}
_NOUNS = tags.NOUN + tags.ADJECTIVAL_NOUN
_BEFORE_NAI = dict(zip("いきぎしちにびみり", "わかがさたなばまら", strict=True))
_PLAIN_ENDINGS = {"くださる": "ください", "下さる": "ください", "おる": "いる"}
# It is the writer who does these, and their cause takes に: 駐車場に困る.
FELT = {"驚く", "困る", "戸惑う", "迷う", "疲れる", "飽きる", "呆れる", "癒される", "癒やされる"}
FELT |= {f"{noun}する" for noun in ("満足", "大満足", "感動", "感激", "感心", "感謝", "安心")}
FELT |= {f"{noun}する" for noun in ("苦労", "苦戦", "がっかり", "びっくり", "うんざり", "イライラ")}


def spelled(word: str) -> str:
    """Return a word in its usual spelling."""
    usual = _AS_SHOWN.get(word) or standard_spelling(word := unify_word(word))
    return _AS_SHOWN.get(usual, word if word.lower() == usual else usual)


def written(words: Sequence[Entry]) -> str:
    return "".join([each.surface for each in words])


def noun(words: Sequence[Entry]) -> str:
    """Like `name`, for a target, whose last word is a noun whatever the engine took it for."""
    *others, last = words
    return name([*others, last._replace(lemma=last.surface)] if last.kind == tags.VERB else words)


def name(words: Sequence[Entry]) -> str:
    """Name a run of words, with the last in its dictionary form: 子供用メニュー, 狭すぎる."""
    *others, last = words
    parts = [spelled(each.surface) if each.kind in _NOUNS else each.surface for each in others]
    if others and last.kind in (tags.NOUN_SUFFIX, tags.NUMERAL):
        return spelled("".join(parts) + last.surface)
    lemma = spelled(last.surface if last.kind == tags.PROPER_NOUN else usual_lemma(last))
    return spelled(_joined([*parts, lemma])) if others else lemma


def _joined(words: list[str]) -> str:
    """Two words in Latin letters had a space between them."""
    spaced = (
        " " * (one[-1].isascii() and other[0].isascii() and (one[-1] + other[0]).isalpha()) + other
        for one, other in pairwise(words)
    )
    return words[0] + "".join(spaced)


def idiom(words: Sequence[Entry]) -> str:
    return spelled(plain(words))


def asked(words: Sequence[Entry]) -> str:
    """Like `plain`, for a request, which may break off: 増やして, 広く."""
    last = words[-1]
    if last.kind == tags.ADJECTIVE and last.surface[-1] == "く":
        return written(words) + "してほしい"
    return written(words) + "ほしい" if is_of(last, "clauses", "TE_LINK") else plain(words)


def plain(words: Sequence[Entry]) -> str:
    """Say a predicate in plain style: 動きませんでした is 動かない.

    >>> from janlp import Analyzer
    >>> words = Analyzer().document(["動きませんでした"]).words()
    >>> plain([words.entry(at) for at in words.visible])
    '動かない'
    """
    stop = len(words)
    while stop > 1 and is_of(words[stop - 1], "clauses", "LEFT_UNSAID"):
        stop -= 1
    *others, last = words[:stop]
    if not is_of(last, "clauses", "NOT_NAI"):
        ending = _PLAIN_ENDINGS.get(last.lemma) or usual_lemma(last)
        ending = (
            last.surface
            if last.lemma == "べし" or (last.kind == tags.AUXILIARY and last.surface[-1] == "ら")
            else ending
        )
        return written(others) + ending
    stems = [each.surface for each in others]
    if others[1:] and others[-1].lemma == "ます":
        verb, _ = others[-2], stems.pop()
        if is_of(verb, "clauses", "STAYS"):
            stems.pop()
        elif "五段" in (verb.conjugation_type or ""):
            stems[-1] = verb.surface[:-1] + _BEFORE_NAI.get(verb.surface[-1], verb.surface[-1])
    elif stems:
        stems[-1] = _BEFORE_ZU.get(stems[-1], stems[-1])
    return "".join(stems) + "ない"
