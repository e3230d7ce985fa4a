"""Old and variant kanji in their usual forms.

>>> usual_kanji("櫻井さんと髙橋さんの學校")
'桜井さんと高橋さんの学校'
"""

import re
from collections.abc import Callable
from functools import cache, partial


def usual_kanji(text: str) -> str:
    """Return `text` with one character for each of its own, so that offsets hold."""
    return _replacer()(text)


def old_forms(text: str) -> dict[str, str]:
    """Return the usual form of each old kanji that stands for one in `text`."""
    used = set(usual_kanji(text))
    return {old: new for old, new in _usual_forms().items() if new in used}


@cache
def _usual_forms() -> dict[str, str]:
    from janlp.data import word_lines  # The normalizer starts sooner without pathlib.

    return {old: new for new, *forms in word_lines("old_kanji") for old in forms}


@cache
def _replacer() -> Callable[[str], str]:
    usual = _usual_forms()
    # `re` tests a class by table only below U+10000, so one range stands for all above it.
    basic = "".join(old for old in usual if old <= "\uffff")
    found = re.compile(f"[{basic}\U00020000-\U0003ffff]")
    return partial(found.sub, lambda kanji: usual.get(kanji[0], kanji[0]))
