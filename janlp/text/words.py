"""One spelling for a single word, as terms and `Token.normalized` have it."""

import re
from functools import lru_cache

from janlp.text.characters import KATAKANA
from janlp.text.long_vowels import unify_compound, unify_final_marks
from janlp.text.normalizer import normalize
from janlp.text.patterns import compiled

# No rule changes these. The hyphen and the tilde are left out, since they may stand for ー.
_SETTLED = " -,.-}々ぁ-ゖ\u4e00-\u9fff"
is_unified = re.compile(f"[{_SETTLED}]+").fullmatch
"""Tells that `unify_word` leaves a word, and any part of it, as it is."""
_NEEDS_FINAL_MARKS = f"[{_SETTLED}{KATAKANA}ー・]+"
_KATAKANA_WORD = re.compile(f"[{KATAKANA}][{KATAKANA}ー]*").fullmatch


def unify_word(word: str) -> str:
    """Normalize a word. Unlike `normalize`, also look at the parts of a katakana compound.

    >>> unify_word("ｺﾝﾋﾟｭｰﾀｰ"), unify_word("コンピューターウイルス")
    ('コンピュータ', 'コンピュータウイルス')
    """
    return word if is_unified(word) else _unified(word)


@lru_cache(maxsize=4096)
def _unified(word: str) -> str:
    if "ーー" in word or not compiled(_NEEDS_FINAL_MARKS).fullmatch(word):
        word = normalize(word) or word
    return unify_compound(word) if _KATAKANA_WORD(word) else unify_final_marks(word)
