"""How far a finding is the writer's own verdict: less before "but", and not at all inside a wish.

The patterns run over the letters of data/words/sentiment_grammar.txt.
"""

import re
from bisect import bisect_left
from operator import attrgetter

from janlp.tasks.sentiment.findings import SHORTFALL, STRONG, Finding, place_of
from janlp.tasks.sentiment.passages import Passage
from janlp.tasks.sentiment.targets import REACH
from janlp.tasks.sentiment.wishes import Wish

_DEGREES = {"I": 1.3, "L": 0.8}
_CONCEDED, _NOT_LAST, _DESCRIBING, _IN_PASSING, _CORRECTING = 0.27, 0.8, 0.7, 0.4, 1.2
# What follows a word that is only supposed, hoped for, aimed at or asked about.
_UNREAL = re.compile(
    r"""S? [sd!]? (?:e?i)? b                               # yasukereba
      | S? [sd]? [onzc&x]{0,2} [BI]? Z                     # kaizen ni tsutomeru
      | s?[dt]* & ,? (?: Q | Y (?:ei?t|it) [df]* u | Yb )  # oishii to kiite
      | a? Q
      | e m                                                # takakute mo
      | S?a?f? d* (?:gr)? \? (?![xm&Yb])                            # oishii desu ka
      | s? [fx][ny] [sVh] (?!t)                            # tanoshimeru you ni suru
    """,
    re.VERBOSE,
)
_PREDICATE = re.compile(r"S?(?:[gwmn]?[BIL]*[rsYip!]|[dtecxukf,?&.]|$)")
_WITHOUT = re.compile("![zc]")  # 朝食なしのプラン, 予約なしで
_NAMES = re.compile("(?<=[AK])a?[NG]+(?:[zon]|[gwm][BIL]*[AK])")  # 広い道に, 古い町並みが素敵
_NAMING = 0.25
_ASKED_FOR = re.compile("se[^ut]*eh(?!t)|a?[NG]+[gwm][BIL]*r?!")  # 整備して…ほしい, 良い便がない
_DESCRIBES = re.compile("a?[NG]")
_SOUGHT = re.compile("a?[NG]+(?:[&z][NG]+)*(?:oM?(?:V|Ns)f?$|[gwo][BI]*[Vp]b|.*(?:M|rb))")
_EARLIER_PERIOD = re.compile(r"\(l+[wNK][^)%]*$")
_PERSONAL = re.compile("です|ます|まし|でし|ませ|[!！♪]|[なねよわ][ぁあー〜]*。?$|[^。]$")
_REGRET = re.compile(r"(?:だっ|でし)?たのに[なぁあー]*(?:[。…!！\n]|$)")  # 前は美味しかったのに。
_BEFORE = re.compile("(?<![駅手目])[前昔]の.{0,6}(?:ほう|方)が$")
_IS_BUSINESS = attrgetter("is_business")
# Someone else's words, in a sentence that is not polite speech.
_QUOTED = re.compile(r"[」』](?:など)?と[^「」ま]{0,40}。$|^「[^」]*。$|[(（]\d+歳?[)）]")
_YEAR = re.compile(r"\d{3,4}年")
_SHORT_SENTENCE, _ENDING = 14, 4
# The weight of a word that is neither clear in itself nor at the end, one of those, or both.
_IN_LONG_SENTENCES = {
    "personal": (0.5, 1, 1),
    "impersonal": (0.15, 0.27, 1),
    "reported": (0.05, 0.12, 0.4),
}


def weigh(passage: Passage, found: list[Finding], first: int, stop: int) -> None:
    """Weigh the findings of one sentence by their places in it."""
    roles = passage.roles
    last_but = roles.rfind("u", first, found[-1].at + 1)
    has_trailing_but = roles.find("u", found[-1].stop, stop) >= 0
    style = _style(passage, first, stop)
    for each in found:
        weight = _DEGREES.get(roles[each.first - 1], 1) if each.first else 1
        if _UNREAL.match(roles, each.stop, stop):
            weight *= 0 if each.value > 0 else _IN_PASSING
            each.is_aside = True
        elif each.value < 0 and _WITHOUT.search(roles, each.at, each.stop + 1):
            weight = 0
        elif style != "business" and abs(each.value) < STRONG and _NAMES.match(roles, each.stop):
            each.is_aside, weight = True, weight * _NAMING
        elif style != "business" and not _PREDICATE.match(roles, each.stop, stop):
            each.is_aside = roles[each.stop - 1] == "K" and roles[each.stop] not in "ay"
            weight *= _IN_PASSING if each.is_aside else _DESCRIBING
        if each.value > 0 and _is_supposed(roles, each, first, stop):
            each.is_aside = True
        if each.value > 0 and _is_regretted(passage, each):
            each.value = SHORTFALL
        elif each.at < last_but:
            weight *= _CONCEDED
        elif has_trailing_but:
            weight *= _DESCRIBING if each.value < 0 else _CONCEDED
        elif each is not found[-1]:
            weight *= _NOT_LAST
        if roles[first] == "U":
            weight *= _CORRECTING
        if style == "business":
            is_earlier = _EARLIER_PERIOD.search(roles, max(first, each.at - REACH), each.at)
            weight *= not is_earlier or passage.words[each.at].scale != 0
        elif style != "short":
            is_clear = abs(each.value) >= STRONG
            is_last = stop - each.stop <= _ENDING
            weight *= _IN_LONG_SENTENCES[style][is_clear + is_last]
        each.weight = weight


def _is_regretted(passage: Passage, praise: Finding) -> bool:
    """Tell praise of how things were: 前は美味しかったのに, 昔の味のほうが好きだった."""
    text, start = passage.text, passage.starts[praise.first]
    return bool(
        _REGRET.match(text, passage.ends[praise.stop - 1])
        or (text[start - 1 : start] == "が" and _BEFORE.search(text, max(0, start - 16), start))
    )


def _is_supposed(roles: str, praise: Finding, first: int, stop: int) -> bool:
    """Tell praise of what might be: 掲示されていると探しやすいと思う, 静かな店を探す."""
    before = roles[max(first, praise.at - REACH) : praise.at].rpartition("u")[2]
    after = roles[praise.stop : min(stop, praise.stop + REACH)]
    if _ASKED_FOR.match(after) or ("!b" in before and "Y" in after):
        return True
    if "t" in after or ("Y" not in after and not _DESCRIBES.match(after)):
        return False
    return bool("b" in before or "M" in before or _SOUGHT.match(after))


def _style(passage: Passage, first: int, stop: int) -> str:
    """Tell what kind of sentence it is. Narrative and news name good and bad things in passing."""
    roles = passage.roles[first:stop]
    if "l" in roles or any(map(_IS_BUSINESS, passage.words[first:stop])):
        return "business"
    text = passage.text[passage.starts[first] : passage.ends[stop - 1] + 1]
    if "F" in roles or _QUOTED.search(text) or (roles[-1] in "te" and _YEAR.search(text)):
        return "reported"
    if len(roles) <= _SHORT_SENTENCE:
        return "short"
    # Polite speech, or a missing full stop, shows someone who is answering and not narrating.
    return "personal" if _PERSONAL.search(text) or "Y" in roles[-4:] else "impersonal"


def mute(passage: Passage, found: list[Finding], wish: Wish) -> None:
    """Take away the praise that is only wished for. The complaints that lead up to it stay."""
    start = bisect_left(found, wish.first, key=place_of)
    for each in found[start : start + 2 * REACH]:
        is_wished = wish.marker - 4 <= each.at < wish.stop
        is_apart = each.at > wish.stop + REACH or "u" in passage.roles[wish.stop : each.at]
        if is_wished or (each.value > 0 and not is_apart):
            each.weight = 0
