"""Finding what a sentence asks for: 増やしてほしい, あると嬉しい, もう少し広いと良かった.

The patterns run over the letters of data/words/sentiment_grammar.txt.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from janlp.tasks.sentiment.passages import Passage
from janlp.tasks.sentiment.targets import REACH

_MARKER = re.compile(
    r"""(?P<asked> h )
      | (?P<favour> (?<=[eN])v[px]?!?[dx]*\? | ev?x?(?=[.]|$) )
      | (?P<longed> (?<=[AKy])s!d?\? )
      | (?P<proposed> W )
      | (?P<needed> C )
      | (?P<better> (?<=[tV!sAa])[Gf]g[BILM]*(?=[AKV]) | (?<=e)m[BILM]*(?=A) )
      | (?P<condition> b )
      | (?P<unfinished> (?<=[NG])o(?=[.]|$) )
      | (?P<bare> (?:(?<=[oM])(?:V|[NK]s)|(?<=z)[NK])(?=[.]|$) )
    """,
    re.VERBOSE,
)
# What may follow "if" with no verdict: あればなあ, できたらと思います.
_TRAILING_OFF = re.compile(r"x*(?:[,.]*$|,*\.|&,?[Yh]|\?x*&Y|x)")
_CLAUSE_START = re.compile(r".*(?:[uk]|[AKVdt!re],(?!$))", re.DOTALL)
_WELCOME = (
    "良い",
    "嬉しい",
    "有り難い",
    "助かる",
    "幸い",
    "最高",
    "便利",
    "完璧",
    "理想",
    "ベスト",
)
_PROPOSALS = {"増やす", "拡充", "増設", "整備", "増便", "誘致", "値下げ", "見直し", "見直す"}
_OWN_MEANS = ("時間", "機会", "余裕", "お金")
_IMAGINED = re.compile(r"^,?R$|f[cde]w|u&Y|M[^u]*&Y")
_ASKING_VERBS = ("くださる", "下さる")
_REPROACHES = {"改善", "やめる", "止める", "直す", "見直す", "見直し", "修正", "勘弁", "返金"}
# An invitation or a greeting asks for no change.
_COURTESY = re.compile(
    "(?:みて|ご覧|ご了承|ご安心|お楽しみ|お試し|ご注意|ご期待|頑張って|がんばって|ごめん)(?:くだ|下)さ"
    "|(?:今後|これから|また).{0,6}(?:よろ|宜)しく|(?:^|[。、！!\\s])(?:どうぞ)?(?:よろ|宜)しくお願"
)


class Wish(NamedTuple):
    """The indices of its first word, of the word that marks it, and of the word after its last."""

    first: int
    marker: int
    stop: int
    falls_short: bool
    """Whether it says that things are not good enough as they are."""


def wishes(passage: Passage, first: int, stop: int) -> Iterator[Wish]:
    """Yield the wishes of the sentence that has the words from `first` up to `stop`."""
    roles, covered = passage.roles, first
    for marker in _MARKER.finditer(roles, first, stop):
        at = marker.start()
        if at < covered or not (end := _end(passage, marker, max(first, at - REACH), stop)):
            continue
        covered = max(covered, at - REACH)
        clause = _CLAUSE_START.match(roles, covered, at)
        start = clause.end() if clause else covered
        falls_short = (
            "M" in roles[covered:end]
            or (roles[end : end + 1] in ("t", "u") and roles[end - 1] in "AhV")
            or any(word.name in _REPROACHES for word in passage.words[start:at])
        )
        yield Wish(start, at, end, falls_short)
        covered = end


def _end(passage: Passage, marker: re.Match[str], first: int, stop: int) -> int | None:
    """Return where the wish ends, or None if the marker turns out to mark none."""
    roles, words = passage.roles, passage.words
    at, end = marker.span()
    before, after = roles[first:at], roles[end : min(stop, end + REACH)]
    match marker.lastgroup:
        case "asked":
            return end if _asks(passage, at, after) else None
        case "favour":
            is_order = "?" not in marker[0]
            names = [word.name for word in words[first:at]]
            return (
                None
                if is_order and "M" not in before and _REPROACHES.isdisjoint(names[-3:])
                else end
            )
        case "longed":  # もっと安くなりませんか
            return end if "M" in before else None
        case "proposed":
            is_question = re.match(r"[dx]*(?:\?|\.|$)", after)
            return end if is_question and before[-1:] not in ("P", "f") else None
        case "needed":
            is_urged = "M" in before or re.match(r"(?:gr)?[dx]*(?:[&?]+,?Y|f?[dec]w|\?)", after)
            return end if is_urged and not after.startswith(("!", "a", "w", "g!")) else None
        case "better":
            if roles[at] == "m":  # あっても良い, but not なくても良い or 雨でも良かった
                is_past = after[1:2] in ("t", "e") and "M" not in before and before[-2:] != "re"
                is_fact = "!" in before[-2:] or is_past
                return end + 1 if words[end].name == "良い" and not is_fact else None
            is_advice = words[at].name in ("方", "ほう") and words[end].name in _WELCOME
            return end + 1 if is_advice else None
        case "bare":  # 店を増やす, 品揃えの拡充
            is_polite = passage.text[passage.ends[end - 1] - 2 : passage.ends[end - 1]] == "ます"
            return end if words[at].name in _PROPOSALS and not is_polite else None
        case "condition":
            return _end_of_condition(passage, at, before, after)
    return end


def _asks(passage: Passage, at: int, after: str) -> bool:
    name = passage.words[at].name
    around = passage.text[max(0, passage.starts[at] - 12) : passage.ends[at]]
    if _COURTESY.search(around) or (name == "べし" and re.match(r"\?[^.&]", after)):
        return False
    if name in _ASKING_VERBS:  # 教えてください, but not 教えてくださった
        written = passage.text[passage.starts[at] : passage.ends[at]]
        return written.endswith(("さい", "ませ")) and not after.startswith(("t", "&V"))
    # 欲しいものがある, 欲しくなる, 希望の部屋, お願いしたら
    if re.match(r"t?[NGP]|[zngoc]|s[tbe](?!i[^t])|t[fk]|&Yeit[NG]", after) and not after.startswith(
        "Gd"
    ):
        return name == "べし" and after.startswith("f")
    return not (name in ("欲しい", "ほしい") and after.startswith("s")) and not (
        name in ("頼む", "望む") and after.startswith(tuple("tebpx!"))
    )


def _end_of_condition(passage: Passage, at: int, before: str, after: str) -> int | None:
    words = passage.words
    is_more = "M" in before or "M" in after
    is_plain_if = words[at].name == "と"
    # あると, 増えれば, していただけたら: something that is not so yet.
    is_unreal = is_more or before[-1:] in ("r", "v", "p", "h") or words[at - 1].scale > 0
    if before[-1:] in ("Y", "Q", "!") and not is_more:
        return None
    if before[-1:] == "V" and "M" not in before and re.match("[NGP]+gM.*b", after):
        return None  # 春になったら店がもっと増えるといい has its wish further on.
    if _TRAILING_OFF.match(after) and (
        is_more or (is_unreal and not is_plain_if) or "Y" in after[:3]
    ):
        return at + 1
    if after and words[at + 1].name in ("どう", "いかが") and re.match(r".d*(?:\?|$)", after):
        return at + 2
    if before[-1:] == "r" and (is_more or not is_plain_if):  # 店があれば人が来ると思う
        if at > 2 and words[at - 3].name in _OWN_MEANS:
            return None
        if _IMAGINED.search(after):
            return at + 1
    for place, role in enumerate(after, at + 1):
        word = words[place]
        if role in "ukb":
            break
        tail = after[place - at : place - at + 4]
        if word.name in _WELCOME and re.fullmatch(
            "[BILMRU,xK]*|[NGP]+[nc]?[wm]?[BILM]*", after[: place - at - 1]
        ):
            if (
                tail.startswith(("!", "f?", "?"))
                and not tail.startswith(("f?Y", "?x", "?m", "?&"))
                and not is_unreal
            ):
                return None  # どうすればいいか
            is_fact = tail.startswith(("t", "dt")) and not is_unreal and words[at].name == "た"
            return None if is_fact or _is_open_question(passage, at) else place + 1
        is_supposed = "t" not in tail[:2] and (
            before[-1:] in "rv" or re.search(r"Y|\?m", after[place - at :])
        )
        if is_unreal and (word.value > 0 or role == "j") and (is_more or is_supposed):
            return place + 1
    return at + 1 if "M" in before and after.endswith(("u", "ux")) else None  # 安ければ買うのに


def _is_open_question(passage: Passage, at: int) -> bool:
    return any(
        w.name in ("どう", "どこ", "何", "誰", "どちら") for w in passage.words[max(0, at - 5) : at]
    ) and ("?" in passage.roles[at : at + 5])
