"""Findings that come from grammar and not from a word: 広すぎる, トイレがない, また来たい.

The patterns run over the letters of data/words/sentiment_grammar.txt.
"""

import re

from janlp.tasks.sentiment.findings import (
    FAVOUR,
    LACK,
    NOT_BAD,
    SHORTFALL,
    STRONG,
    Finding,
    wording,
)
from janlp.tasks.sentiment.passages import Passage
from janlp.tasks.sentiment.targets import REACH, noun_phrase, subject, telling_words

_CLAUSE = 12  # words
_NO_TARGET = (0, 0)
_TOO_MUCH, _STRESSED = -1.2, 1.3
_HINTS = {"のに": -0.45, "しまう": -0.3, "よう": 0.35}
_INDULGING = ("買う", "食べる", "飲む", "頼む", "読む", "見る", "笑う", "する")
_POTENTIAL = re.compile(
    "(?!食べる|忘れる|考える|答える|述べる|認める).*[えけげせてねべめれ]る"
).fullmatch
_FAILS = re.compile("(?:(?<=[gIO])|(?<=g[BL]))(?:V|Ns)|V!st|VeV!")
_EVEN_WITHOUT = re.compile("[e&b]m")  # なくても, なくとも
_ABSENT = re.compile(r"[NGS]x?(?:[gwm],?(?:[NGPz]+[nc][wm]?)?|o(?=B*Y))?[BIL]*(?:[riY]|(?<=g)s)?!")


def of_construction(
    passage: Passage, at: int, negated: dict[int, tuple[int, int]], found: dict[int, Finding]
) -> Finding | None:
    """Judge the helper at `at`. The findings that it overrules are taken out of `found`."""
    roles = passage.roles
    match roles[at]:
        case "X":
            return _excess(passage, at, at in negated, found)
        case "!":
            return _lack(passage, at, negated.get(at), found)
        case "j":
            return _desire(passage, at, at in negated, found)
        case "%":
            return _ratio(passage, at)
        case "u" | "i" | "f":
            return _hint(passage, at, found)
    # 案内してくれた, 見学できた
    if at in negated or at - 1 in found or at - 2 in found or at < 2:
        return None
    if roles[at] == "h" and passage.words[at].name not in ("くださる", "下さる"):
        return None
    first = at - 1 - (roles[at] in "vh")
    first -= roles[first] in "gwmsx" and first > 0
    return Finding(first, first, at + 1, wording(passage, first, at), FAVOUR)


def _hint(passage: Passage, at: int, found: dict[int, Finding]) -> Finding | None:
    """Judge 解約したのに, 消えてしまった and 動くようになった, where no word says more."""
    words = passage.words
    value = _HINTS.get(words[at].name)
    if not value or (found and words[at].role != "u"):
        return None
    if any(place in found for place in range(at, at + REACH)):
        return None
    # つい買ってしまった and 初めてなのに作れた regret nothing.
    if words[at - 2].name in (_INDULGING if words[at].role == "i" else ("初めて", "初心者")):
        return None
    return Finding(at, at, at + 1, words[at].name, value)


def _excess(
    passage: Passage, at: int, is_negated: bool, found: dict[int, Finding]
) -> Finding | None:
    stem = at - 1 - (passage.roles[at - 1 : at] == "S")
    if stem < 0 or passage.roles[stem] not in "AKVEr!si":
        return None  # 昼過ぎ
    stem -= passage.roles[stem] == "E"
    known = found.pop(stem, None)
    value = known.value if known else 0
    # 美味しすぎる is praise, but 広すぎる is not.
    is_stressed = abs(value) >= STRONG and passage.words[stem].value
    value = NOT_BAD if is_negated else _STRESSED * value if is_stressed else _TOO_MUCH
    opinion, target = wording(passage, stem, at), known.target if known else None
    return Finding(stem, stem, at + 1, opinion, value, target=target, is_negated=is_negated)


def _lack(
    passage: Passage, at: int, negation: tuple[int, int] | None, found: dict[int, Finding]
) -> Finding | None:
    """Judge a negator that reverses no word of the lexicon: トイレがない, 予約できない."""
    roles, words = passage.roles, passage.words
    before = roles[max(0, at - 6) : at]
    if only := re.search("(?<![cn])O(?:B|N?[nc]?[rp]|[Vs]ei)?$", before):
        place = at - len(only[0])
        return Finding(place, at, at + 1, "しかない", SHORTFALL, target=subject(passage, place))
    if not negation or _EVEN_WITHOUT.match(roles, at + 1):
        return None
    first, stop = negation
    phrase = roles[first:stop]
    if any(place in found or words[place].denied == 0 for place in range(first, stop)):
        return None
    if "p" in phrase or "ev" in phrase:
        helper = first + max(phrase.find("p"), phrase.find("v"))
        place = helper if phrase[1:2] in ("g", "w", "m") else first  # 予約ができない is about 予約
        place -= place == helper > first and roles[helper - 1] in "VY"
        return Finding(first, place, stop, wording(passage, place, helper), LACK, is_negated=True)
    absent = _ABSENT.search(roles, first, stop)
    thing = absent and noun_phrase(roles, absent.start())
    if not thing:
        return _failure(passage, first, stop)
    if words[thing[1] - 1].denied == 0:
        return None
    more = next((word.more for word in reversed(words[slice(*thing)]) if word.more), 0)
    value = -LACK if more < 0 else LACK
    return Finding(thing[0], at, stop, "ない", value, target=thing)


def _failure(passage: Passage, first: int, stop: int) -> Finding | None:
    """Judge 電源が入らない, 光らなくなった and 全然減らない. 利用しない is only a fact."""
    roles, name = passage.roles, passage.words[first].name
    if roles[stop : stop + 1] == "N":  # あまり見かけない土産
        return None
    if _FAILS.match(roles, first) or (roles.startswith("V!", first) and _POTENTIAL(name)):
        return Finding(first, first, stop, name, SHORTFALL, is_negated=True)
    return None


def _desire(
    passage: Passage, at: int, is_negated: bool, found: dict[int, Finding]
) -> Finding | None:
    """Judge また来たい, もう来たくない and 見たかった. What is only wanted is not praised."""
    roles = passage.roles
    near = roles[max(0, at - _CLAUSE) : at]
    start = at - len(re.split("[.uk,]|e(?!i)", near)[-1])
    first = max(0, at - 1 - (roles[at - 1 : at] == "s"))
    opinion = wording(passage, first, at)
    is_again = "R" in near.rpartition(".")[2]
    if is_negated:
        return (
            None
            if first in found
            else Finding(first, first, at + 1, opinion, LACK, is_negated=True)
        )
    if is_again and first not in found and not roles.startswith("t", at + 1):
        return Finding(first, first, at + 1, opinion, STRONG, target=_NO_TARGET)
    for place in range(start, at):
        if (
            place in found
            and found[place].value > 0
            and not passage.words[place].name.startswith(("また", "リピ", "勧め"))
        ):
            del found[place]
    if re.match(r"t[dfx]*(?:[u.]|$)", roles[at + 1 : at + 8]):
        return Finding(first, first, at + 2, opinion, SHORTFALL, target=_NO_TARGET)
    return None


def _ratio(passage: Passage, at: int) -> Finding | None:
    """Judge 前期比112% and 前年比△3%, which have no word for the direction."""
    roles, words = passage.roles, passage.words
    compared = re.search(r"(?:l[N,]?|\(N)([-+]?)D$", roles[max(0, at - 5) : at])
    if not compared or any(word.scale for word in words[at + 1 : at + 4]):
        return None
    try:
        percent = float(words[at - 1].name)
    except ValueError:
        return None
    if not compared[1] and percent < 50:  # a share, or a change with no sign
        return None
    rises = compared[1] == "+" if compared[1] else percent >= 100
    thing = subject(passage, at)
    more = next((words[p].more for p in telling_words(roles, thing, at) if words[p].more), 1)
    value = more if rises else -more
    return Finding(at - len(compared[0]), at, at + 1, "増" if rises else "減", value, target=thing)
