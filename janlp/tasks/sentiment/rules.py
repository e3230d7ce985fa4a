"""From a passage to its findings, sentence by sentence.

A word's own value is changed by what it is said of (待ち時間が減った) and by negation.
The patterns run over the letters of data/words/sentiment_grammar.txt.
"""

import re
from bisect import bisect_left, bisect_right
from operator import itemgetter

from janlp.tasks.sentiment.constructions import of_construction
from janlp.tasks.sentiment.findings import LACK, NOT_BAD, SHORTFALL, Finding, place_of, wording
from janlp.tasks.sentiment.lexicon import Lexeme
from janlp.tasks.sentiment.passages import Passage
from janlp.tasks.sentiment.quoting import predicate_stop
from janlp.tasks.sentiment.targets import (
    REACH,
    NounSpan,
    modified,
    noun_phrase,
    subject,
    telling_words,
)
from janlp.tasks.sentiment.weights import mute, weigh
from janlp.tasks.sentiment.wishes import Wish, wishes

_SENTENCE = re.compile(r"[^.]+")
_CONSTRUCTION = re.compile(
    r"[X!j%]|(?<=e)(?:v|h(?=[te]))|p(?=i?[te])|(?<=[tadi])u|(?<=e)i(?=t)|(?<=V)f(?=yst)"
)
_HAPPENS = re.compile("[gm](?:[BIL]|D[NG]P?)*$")
_NO_SUCH_THING = re.compile("[at]?[fG][gwm](?:[BIL]|DS?m)*r?!")  # 不満な点はない


def findings(passage: Passage) -> list[Finding]:
    """Return the findings of a text, in order."""
    negated = _negated(passage) if passage.negations else {}
    found = []
    for sentence in _SENTENCE.finditer(passage.roles):
        first, stop = sentence.span()
        own = _judgements(passage, first, stop, negated)
        asked = list(wishes(passage, first, stop))
        if own:
            weigh(passage, own, first, stop)
        for wish in asked:
            mute(passage, own, wish)
        own = [each for each in own if each.value and each.weight]
        if asked:
            own = sorted([*own, *(_request(passage, wish) for wish in asked)], key=place_of)
        found += own
    return found


def _negated(passage: Passage) -> dict[int, tuple[int, int]]:
    """From the index of each word in a negated phrase to the bounds of that phrase."""
    negated = {}
    for start, end in passage.negations:
        first, stop = bisect_right(passage.ends, start), bisect_left(passage.starts, end)
        negated.update(dict.fromkeys(range(first, stop), (first, stop)))
    return negated


def _judgements(
    passage: Passage, first: int, stop: int, negated: dict[int, tuple[int, int]]
) -> list[Finding]:
    words = passage.words
    found: dict[int, Finding] = {}
    for at in range(first, stop):
        if words[at].judges and (finding := _of_word(passage, at, negated.get(at), found)):
            found[at] = finding
    for match in _CONSTRUCTION.finditer(passage.roles, first, stop):
        if finding := of_construction(passage, match.start(), negated, found):
            found[finding.at] = finding
    return sorted(found.values(), key=place_of)


def _of_word(
    passage: Passage, at: int, negation: tuple[int, int] | None, found: dict[int, Finding]
) -> Finding | None:
    """Judge one word. The findings of the words that it is said of are taken out of `found`."""
    words, roles = passage.words, passage.roles
    word = words[at]
    finding = Finding(at, at, at + 1, word.name, word.value)
    if roles[at] == "E" and negation and "!" not in roles[at : negation[1]]:
        return None  # It is itself the negator: 清潔とは言い難い
    if roles[at] == "E" and at:  # 使いやすい, 壊れにくい
        finding.first = finding.at = at - 1 - (roles[at - 2 : at] in ("Ns", "Ks"))
        verb = words[finding.at]
        finding.opinion = wording(passage, finding.at, at)
        finding.value *= -1 if verb.value < 0 or verb.more < 0 else 1
        found.pop(finding.at, None)
    elif roles[at] == "s" and not _HAPPENS.search(roles, max(0, at - 6), at):
        return None  # する judges only in 匂いがする.
    elif word.scale or word.pairs:
        _apply_to_thing(passage, finding, found)
    elif found and word.value and roles[at - 1] in "gwmoIL":
        # In 混雑がひどい and 不具合が改善, the noun is what is judged.
        thing = subject(passage, at)
        if thing and thing[1] >= at - 2 and found.pop(thing[1] - 1, None):
            finding.target = thing
    if at and words[at - 1].name in ("不", "無", "非", "未") and finding.value > 0:
        finding.first, finding.value = at - 1, -finding.value
        finding.opinion = words[at - 1].name + word.name
    if finding.value and (denied := _NO_SUCH_THING.match(roles, at + 1)):
        negation = at, denied.end()
    # An idiom such as 文句なし holds its own negator.
    if negation and (
        "!" in roles[at : negation[1]]
        or not word.name.endswith(("ない", "なし", "なかった", "ません", "ず"))
    ):
        finding.stop, finding.is_negated = negation[1], True
        finding.value = _denied_value(word, finding.value)
        for earlier in range(negation[0], at) if finding.value else ():
            found.pop(earlier, None)
    return finding if finding.value else None


def _denied_value(word: Lexeme, value: float) -> float:
    if word.denied is not None and value == word.value:
        return word.denied
    # 悪くない praises less than 良くない complains.
    return min(-value, LACK) if value > 0 else min(-value, NOT_BAD)


def _apply_to_thing(passage: Passage, finding: Finding, found: dict[int, Finding]) -> None:
    """Give 多い or 早い the value that it has for the thing that it is said of."""
    words, roles, at = passage.words, passage.roles, finding.at
    word = words[at]
    is_change = roles[at] != "A"
    near = subject(passage, at, takes_object=is_change)
    if at and roles[at - 1] in "KS" and is_change:  # 赤字縮小
        near = noun_phrase(roles, at - 1)
    has_own_subject = near is not None and near[1] >= at - 2
    thing = near if has_own_subject or is_change else modified(passage, at) or near
    places = telling_words(roles, thing, at)
    for place in places:
        other = words[place]
        if word.pairs and other.key in word.pairs:
            finding.value = word.pairs[other.key]
        elif word.scale and (
            more := other.more or (roles[place] == "K" and not other.scale and other.value)
        ):
            finding.value = word.scale * (1 if more > 0 else -1)
        elif word.scale and other.scale and place in found:  # 利益の減少が大きい
            finding.value = word.scale * found[place].value
        else:
            continue
        found.pop(place, None)
        if thing and thing[0] <= place < thing[1]:
            finding.target = thing
        if 0 < at - place <= 4:
            finding.first = place
        return
    if thing and word.scale > 0 and (quality := _described_as(roles, thing, found)):
        finding.value = quality.value  # 古い施設が多い
    elif word.scale and not is_change and thing and _only_describes(roles, thing, at, word.scale):
        finding.value = 0
    elif word.scale and is_change and not word.value and _compares_periods(roles, at):
        finding.value = word.scale


def _only_describes(roles: str, thing: NounSpan, at: int, scale: int) -> bool:
    """Tell 大きい車には and 閉めている店も多い, where much of the thing is neither good nor bad."""
    if thing[0] > at:
        return roles[thing[1] : thing[1] + 1] in tuple("nocwgz") and roles[at + 1] in "NG"
    return scale > 0 and roles[max(0, thing[0] - 2) : thing[0]] == "ei"


def _described_as(roles: str, thing: NounSpan, found: dict[int, Finding]) -> Finding | None:
    before = (found.get(place) for place in range(thing[0] - 4, thing[0]))
    return next(
        (each for each in before if each and roles[each.stop : thing[0]] in ("", "a", "t", "ei")),
        None,
    )


def _compares_periods(roles: str, at: int) -> bool:
    return "l" in roles[max(0, at - REACH) : at + REACH] or "%" in roles[max(0, at - 3) : at]


def _request(passage: Passage, wish: Wish) -> Finding:
    """Name what is asked for: the 増やす of 増やしてほしい."""
    roles, at = passage.roles, wish.marker
    lead = re.search(
        "(?:[AK][yn]?s|[VN]Es?|[NKG]s?p?|[VYs]p?|[AKrp])[xdt!]*(?:e[ivh]*p?)?m?$",
        roles[wish.first : at],
    )
    opinion = passage.words[at].name if roles[at] in "hC" else "欲しい"
    if lead and lead[0] not in ("N", "G"):
        at = wish.first + lead.start()
        opinion = wording(passage, at, at + (lead[0][1:2] == "E"))
    # 捨てないでほしい and 捨てるべきではない ask for the opposite of 捨てる.
    stop = predicate_stop(passage, wish.stop)
    if roles[wish.marker] != "h" or "?" in roles[wish.marker : stop]:  # 捨てるべきではないのか
        stop = wish.marker + 1
    before, through = (
        bisect_right(passage.negations, place, key=itemgetter(1))
        for place in (passage.starts[at], passage.ends[stop - 1])
    )
    value = SHORTFALL if wish.falls_short else 0
    first, is_negated = min(at, wish.stop - 1), bool((through - before) % 2)
    return Finding(first, at, wish.stop, opinion, value, is_negated=is_negated, is_request=True)
