"""Groups as a reader expects them: ratings in their order, and no two names alike."""

import re
from collections import Counter, defaultdict
from os.path import commonprefix
from unicodedata import normalize

from janlp.plot.style import one_line

_RATING = re.compile(
    "(?:(?P<very>とても|非常に|大変|たいへん|大|かなり|すごく|全く|まったく|ぜひ)"
    "|(?P<rather>やや|少し|まあ(?:まあ)?|あまり|おおむね|概ね|どちらかと(?:[い言]えば|[い言]うと)))?"
    "(?:(?P<bad>不満足?|悪い|悪かった|そう思わない|(?:良|よ)くな(?:い|かった)|満足していない)"
    "|満足(?:している|した)?|(?:良|よ)(?:い|かった)|そう思う)"
).fullmatch
_MIDDLE = re.compile("普通|ふつう|どちらでもない|どちらとも[い言]えない").fullmatch
_NO_RATING = re.compile("わからない|分からない|無回答|未回答|不明|その他|回答しない").fullmatch


def rating_order(names: list[str]) -> list[int]:
    """Return the places of `names` from the best rating to the worst, if they are a scale in words.

    >>> names = ["とても不満", "とても満足", "どちらでもない", "やや不満", "不満", "満足"]
    >>> [names[place] for place in rating_order(names)]
    ['とても満足', '満足', 'どちらでもない', 'やや不満', '不満', 'とても不満']
    """
    ranks = [_rank(normalize("NFKC", name)) for name in names]
    places = list(range(len(names)))
    return places if None in ranks else sorted(places, key=lambda place: ranks[place] or 0)


def _rank(name: str) -> int | None:
    if rating := _RATING(name):
        strength = 3 if rating["very"] else 1 if rating["rather"] else 2
        return strength if rating["bad"] else -strength
    return 0 if _MIDDLE(name) else 4 if _NO_RATING(name) else None


def shortened(names: list[str], ems: int) -> list[str]:
    """Cut `names` to a width of about `ems` kanji, keeping the part that tells them apart.

    >>> shortened(["道の駅あおぞら物産館の東口", "道の駅あおぞら物産館の西口", "駅前"], 8)
    ['道の駅…館の東口', '道の駅…館の西口', '駅前']
    """
    alike = defaultdict(list)
    for name in names:
        alike[one_line(name, ems)].append(name)
    shown = {}
    for cut, own in alike.items():
        shared = len(commonprefix(own))  # noqa: RUF071 (letters are meant, not folders)
        for name in own:
            is_told = len(own) == 1 or cut == one_line(name)
            shown[name] = cut if is_told else "…" * (shared > 0) + one_line(name[shared:], ems - 1)
    seen: Counter[str] = Counter()
    numbered = []
    for name in map(shown.__getitem__, names):
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered
